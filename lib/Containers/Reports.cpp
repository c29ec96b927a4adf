//===- Reports.cpp - Tell the user what became of each container ----------===//

#include "memopt/Containers/Reports.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

using namespace llvm;
using namespace __memopt;

namespace memopt::containers {

static std::string describeMode(const TypeSummary &type) {
  if (type.mode & IsIndexedTree)
    return "is the library's tree, with a hash index once it is searched often";
  return std::string("is a flat index over pooled nodes, ") +
         (type.mode & KeepsOrder    ? "in the library's order"
          : type.mode & IsTraversed ? "in the order of insertion"
                                    : "with no order");
}

static void reportNodes(const Summary &summary, const Declaration &declaration,
                        std::vector<Report> &reports) {
  for (auto [depth, number] : enumerate(declaration.types)) {
    const TypeSummary &type = summary.types[number];
    if (type.has(IsVector) || (!type.isUsed && summary.obstacle.empty()))
      continue;
    std::string subject =
        "'" + declaration.name + "': " + (depth ? "inner table " : "table ");
    if (type.mode)
      reports.push_back({Report::Passed, kNodeRemarks, declaration.place,
                         subject + describeMode(type)});
    else
      reports.push_back({Report::Missed, kNodeRemarks, declaration.place,
                         subject + "stays the library's: " +
                             (summary.obstacle.empty() ? type.nodeObstacle
                                                       : summary.obstacle)});
  }
}

/// Returns why lifting was not even tried, or nothing if that is no news.
static std::string explainUntried(const Summary &summary,
                                  const Declaration &declaration) {
  if (declaration.types.empty())
    return "";
  const TypeSummary &type = summary.types[declaration.types.front()];
  // The remark on a table's nodes says enough.
  if (!declaration.isOurs && !type.has(IsVector))
    return "";
  if (!summary.obstacle.empty())
    return summary.obstacle;
  if (!type.valueObstacle.empty())
    return type.valueObstacle;
  if (declaration.storage == Declaration::Static)
    return "it is a global";
  return declaration.isOurs ? ""
         : declaration.storage == Declaration::Field
             ? "a member is lifted only with a local variable that holds it"
             : "lifting would not make it faster";
}

static std::vector<Report> sortReports(std::vector<Report> reports) {
  sort(reports);
  reports.erase(unique(reports), reports.end());
  return reports;
}

/// An outcome has the place of a constructor's call, which is the variable's
/// name, or its initializer further along the line.
static const Declaration *findDeclaration(const Summary &summary,
                                          const SourcePlace &place) {
  const Declaration *found = nullptr;
  for (const Declaration &each : summary.declarations)
    if (each.place.line == place.line && each.place.column <= place.column &&
        each.storage == Declaration::Local &&
        StringRef(each.place.file).ends_with(place.file) &&
        (!found || each.place.column > found->place.column))
      found = &each;
  return found;
}

std::string introduce(const Summary &summary, const SourcePlace &place) {
  const Declaration *declaration = findDeclaration(summary, place);
  return declaration ? "'" + declaration->name + "': " : "";
}

void forgetLifted(Summary &summary, ArrayRef<LiftOutcome> outcomes) {
  std::map<SourcePlace, bool> isLifted;
  for (const LiftOutcome &outcome : outcomes)
    if (const Declaration *named = findDeclaration(summary, outcome.place))
      isLifted.try_emplace(named->place, true).first->second &=
          outcome.isLifted;
  erase_if(summary.declarations, [&](const Declaration &declaration) {
    return isLifted[declaration.place];
  });
}

std::vector<Report> reportFile(const Summary &summary,
                               ArrayRef<LiftOutcome> outcomes) {
  std::vector<Report> reports;
  // Whether all that was tried at a place was lifted.
  std::map<SourcePlace, bool> isLifted;
  for (const LiftOutcome &outcome : outcomes) {
    const Declaration *declaration = findDeclaration(summary, outcome.place);
    if (!declaration && !outcome.isOurs)
      continue;
    SourcePlace place = declaration ? declaration->place : outcome.place;
    isLifted.try_emplace(place, true).first->second &= outcome.isLifted;
    reports.push_back({outcome.isLifted                     ? Report::Passed
                       : outcome.isOurs && summary.mustLift ? Report::Error
                                                            : Report::Missed,
                       kLiftRemarks, place,
                       introduce(summary, outcome.place) +
                           (outcome.isLifted ? "container is lifted to "
                                             : "container is not lifted: ") +
                           outcome.text});
  }
  for (const Declaration &declaration : summary.declarations) {
    auto tried = isLifted.find(declaration.place);
    if (tried != isLifted.end() && tried->second)
      continue;
    if (std::string reason = explainUntried(summary, declaration);
        tried == isLifted.end() && !reason.empty())
      reports.push_back(
          {declaration.isOurs && summary.mustLift &&
                   !summary.types[declaration.types.front()].isExempt
               ? Report::Error
               : Report::Missed,
           kLiftRemarks, declaration.place,
           "'" + declaration.name + "': container is not lifted: " + reason});
    if (!summary.isForLTO || !summary.obstacle.empty())
      reportNodes(summary, declaration, reports);
  }
  return sortReports(std::move(reports));
}

std::vector<Report> reportLink(ArrayRef<Summary> summaries) {
  std::vector<Report> reports;
  for (const Summary &summary : summaries)
    for (const Declaration &declaration : summary.declarations)
      reportNodes(summary, declaration, reports);
  return sortReports(std::move(reports));
}

} // namespace memopt::containers
