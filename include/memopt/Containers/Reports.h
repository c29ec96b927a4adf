//===- Reports.h - Tell the user what became of each container --*- C++ -*-===//

#ifndef MEMOPT_CONTAINERS_REPORTS_H
#define MEMOPT_CONTAINERS_REPORTS_H

#include "memopt/Containers/Summary.h"
#include "llvm/ADT/ArrayRef.h"

namespace memopt::containers {

/// The categories of the remarks.
inline constexpr llvm::StringLiteral kLiftRemarks = "coll-lift",
                                     kNodeRemarks = "coll-nodes";

struct Report {
  enum Kind { Passed, Missed, Error };

  Kind kind;
  llvm::StringRef category;
  SourcePlace place;
  std::string message;

  auto operator<=>(const Report &other) const {
    return std::tie(place, message) <=> std::tie(other.place, other.message);
  }
  bool operator==(const Report &other) const = default;
};

/// What came of trying to lift the containers of one variable or temporary.
struct LiftOutcome {
  SourcePlace place;
  bool isLifted = false;
  /// It holds a container of <memopt/collections.hpp>.
  bool isOurs = false;
  /// The types that it was lifted to, or why it was not.
  std::string text;
};

/// Returns "'name': " if `place` is in the declaration of a local variable with
/// containers, and otherwise nothing.
std::string introduce(const Summary &summary, const SourcePlace &place);

/// Reports on lifting, and on the nodes of the tables that were not lifted
/// unless those are chosen at link time. The result is in the source's order.
std::vector<Report> reportFile(const Summary &summary,
                               llvm::ArrayRef<LiftOutcome> outcomes);

/// Removes the declarations that were lifted, which the link need not report.
void forgetLifted(Summary &summary, llvm::ArrayRef<LiftOutcome> outcomes);

std::vector<Report> reportLink(llvm::ArrayRef<Summary> summaries);

} // namespace memopt::containers

#endif // MEMOPT_CONTAINERS_REPORTS_H
