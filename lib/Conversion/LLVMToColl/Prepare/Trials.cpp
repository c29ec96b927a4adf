//===- Trials.cpp - Find the standard containers that lift ----------------===//
//
// A standard container can only be judged once its members have been replaced
// with the models, and then there is no way back to the library's code. So each
// *trial* works on a copy of the module. The first puts all candidates on
// trial. If the plan refuses some, the next starts again without those, and the
// first trial in which all are lifted gives the new module.
//
//===----------------------------------------------------------------------===//

#include "Binder.h"
#include "Handlers.h"
#include "Markers.h"
#include "Prepare.h"
#include "memopt/Conversion/LLVMToColl/LLVMToColl.h"
#include "llvm/Support/DebugLog.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace memopt::coll::lift {

using containers::getPlace;

constexpr unsigned kMostTrials = 6;
/// Each use of a lifted table in a loop is inlined, which costs compile time.
constexpr size_t kMostTableUses = 200;
/// Each landing pad frees all lifted containers that are live, so the code of a
/// function grows with the square of their number.
constexpr unsigned kMostTablesInFunction = 12;

namespace {
/// A stack slot in which standard containers are constructed.
struct Candidate {
  AllocaInst *slot;
  containers::SourcePlace place;
  /// One of them is from <memopt/collections.hpp>.
  bool isOurs = false;
  /// One of them gains from being lifted on its own.
  bool pays = false;
  bool hasTable = false;
  bool waivesOrder = true;
  /// Why it is not on trial, in its own function and in the binder's copies.
  std::string refusals[2];
};

class Trials {
public:
  Trials(const Module &module, const containers::Summary &summary, bool mayStop)
      : base(CloneModule(module)), summary(summary), mayStop(mayStop) {}

  detail::TrialResults run(function_ref<bool(Module &, detail::Trial &)> lift);

private:
  void findCandidates();
  size_t countTableUses();
  void refuseCaught();
  void refuseCrowded();
  std::set<int64_t> chooseSeeds();
  std::unique_ptr<Module> prepare(const std::set<int64_t> &seeds);
  std::string &getRefusal(int64_t number) {
    Seed seed = Seed::fromNumber(number);
    return candidates[seed.slot].refusals[seed.isInCopy];
  }
  bool exclude(int64_t number, StringRef reason);
  void report(const detail::Trial &trial);

  std::unique_ptr<Module> base;
  const containers::Summary &summary;
  bool mayStop;
  std::vector<Candidate> candidates;
  detail::TrialResults results;
};
} // namespace

/// Follows each call of a constructor back to the memory that it works on.
void Trials::findCandidates() {
  candidates.clear();
  results.outcomes.clear();
  DenseMap<Value *, size_t> numbers;
  for (Function &function : *base) {
    auto [type, member] = containers::getMember(&function, summary);
    if (!type || !type->valueObstacle.empty() ||
        !(member->roles & containers::MemberSummary::Constructs))
      continue;
    for (CallBase *call : getCallsOf(function)) {
      for (auto [object, site, isOurs] :
           findOrigins(call->getArgOperand(0), call)) {
        Function *owner = site->getFunction();
        auto *slot = dyn_cast<AllocaInst>(object);
        if (containers::isLibrarySymbol(owner->getName()) ||
            isa<GlobalValue>(object))
          continue;
        if (!slot || owner->hasOptNone()) {
          // A function that is only named has no container of its own.
          if (isOurs && (!isa<Argument>(object) || owner->hasExternalLinkage()))
            results.outcomes.push_back(
                {getPlace(site), false, true,
                 slot ? "its function is not optimized"
                 : isa<Argument>(object)
                     ? "it belongs to a caller that is not known"
                     : "it is not a local variable"});
          continue;
        }
        auto [known, isNew] = numbers.try_emplace(slot, candidates.size());
        if (isNew)
          candidates.push_back({slot, getPlace(site)});
        Candidate &candidate = candidates[known->second];
        candidate.place = std::min(candidate.place, getPlace(site));
        candidate.isOurs |= isOurs;
        candidate.hasTable |= !type->has(__memopt::IsVector);
        candidate.pays |= isOurs || summary.isForced || type->paysToLift();
        candidate.waivesOrder &= !type->holdsOrderedRows &&
                                 (isOurs || type->has(__memopt::IsVector));
      }
    }
  }
}

size_t Trials::countTableUses() {
  size_t count = 0;
  for (Function &function : *base)
    if (const auto *type = containers::getMember(&function, summary).type;
        type && type->valueObstacle.empty() && !type->has(__memopt::IsVector))
      count += function.getNumUses();
  return count;
}

void Trials::refuseCaught() {
  SetVector<Function *> wanted;
  for (const Candidate &candidate : candidates)
    if (candidate.pays)
      wanted.insert(candidate.slot->getFunction());
  SetVector<Function *> uncaught;
  if (!handlesAllocation(*base))
    uncaught = isolateUncaught(wanted.getArrayRef(), summary.hasExceptions);
  eraseUnused(*base);
  findCandidates();
  for (Candidate &candidate : candidates)
    if (Function *function = candidate.slot->getFunction();
        candidate.pays && !uncaught.contains(function))
      candidate.refusals[0] = candidate.refusals[1] =
          "a caller that is not known, or a handler, may catch "
          "'std::bad_alloc'";
}

void Trials::refuseCrowded() {
  DenseMap<Function *, unsigned> counts;
  for (const Candidate &candidate : candidates)
    counts[candidate.slot->getFunction()] += candidate.hasTable;
  for (Candidate &candidate : candidates)
    for (std::string &refusal : candidate.refusals)
      if (refusal.empty() &&
          counts[candidate.slot->getFunction()] > kMostTablesInFunction)
        refusal = "its function has too many tables";
}

/// The candidates that do not pay are tried beside one that does, since keys
/// may flow through them.
std::set<int64_t> Trials::chooseSeeds() {
  std::set<int64_t> seeds;
  for (bool isInCopy : {false, true}) {
    DenseSet<Function *> paying;
    for (const Candidate &candidate : candidates)
      if (candidate.pays && candidate.refusals[isInCopy].empty())
        paying.insert(candidate.slot->getFunction());
    for (auto [number, candidate] : enumerate(candidates))
      if (candidate.refusals[isInCopy].empty() &&
          paying.contains(candidate.slot->getFunction()))
        seeds.insert(Seed{number, isInCopy}.getNumber());
  }
  return seeds;
}

/// A call of `kPrecedesFunction` that stays has two ordinary pointers.
static void definePrecedes(Module &module) {
  Function *function = module.getFunction(kPrecedesFunction);
  if (!function)
    return;
  IRBuilder<> code(containers::restartBody(*function));
  code.CreateRet(code.CreateICmpULT(function->getArg(0), function->getArg(1)));
}

std::unique_ptr<Module> Trials::prepare(const std::set<int64_t> &seeds) {
  TimeTraceScope timer("PrepareTrial");
  std::unique_ptr<Module> copy = CloneModule(*base);
  auto isOnTrial = [&](int64_t number) { return seeds.contains(number); };
  auto isRefused = [&](int64_t number) { return !getRefusal(number).empty(); };
  Binder binder(*copy, summary, mayStop, isOnTrial, isRefused);
  prepareTrial(*copy, binder);
  containers::releaseThunks(*copy, summary);
  definePrecedes(*copy);
  eraseUnused(*copy);
  restoreNames(*copy);
  return copy;
}

static std::vector<std::string> findDependents(Module &module) {
  SetVector<StringRef> names;
  for (Function &function : module)
    if (function.empty() && function.getName().starts_with(kStandardPrefix))
      for (CallBase *call : getCallsOf(function))
        names.insert(call->getFunction()->getName());
  return {names.begin(), names.end()};
}

/// Returns true if that is news.
bool Trials::exclude(int64_t number, StringRef reason) {
  if (number < 0 || !getRefusal(number).empty())
    return false;
  getRefusal(number) = reason;
  return true;
}

/// A function may stay for callers in other files while its copies are lifted.
/// Then only the copies are reported.
void Trials::report(const detail::Trial &trial) {
  std::set<containers::SourcePlace> lifted;
  for (auto &[number, types] : trial.lifted) {
    if (number < 0)
      continue;
    const Candidate &candidate = candidates[Seed::fromNumber(number).slot];
    results.outcomes.push_back(
        {candidate.place, true, candidate.isOurs, types});
    if (candidate.place.line)
      lifted.insert(candidate.place);
  }
  for (auto [number, candidate] : enumerate(candidates)) {
    const auto &[own, inCopy] = candidate.refusals;
    if (!lifted.contains(candidate.place) &&
        !trial.lifted.contains(Seed{number, false}.getNumber()) &&
        !trial.lifted.contains(Seed{number, true}.getNumber()) &&
        !(own.empty() && inCopy.empty()))
      results.outcomes.push_back({candidate.place, false, candidate.isOurs,
                                  inCopy.empty() ? own : inCopy});
  }
}

detail::TrialResults
Trials::run(function_ref<bool(Module &, detail::Trial &)> lift) {
  promoteLocals(*base);
  findCandidates();
  bool hasLimits = !summary.mustLift && !summary.isForced;
  if (hasLimits && countTableUses() > kMostTableUses) {
    for (Candidate &candidate : candidates)
      candidate.refusals[0] = "the file uses its tables in too many places";
  } else if (!mayStop) {
    refuseCaught();
  }
  if (hasLimits)
    refuseCrowded();
  detail::Trial blank = {summary.allowsAnyOrder};
  blank.mustLift = summary.mustLift;
  for (auto [number, candidate] : enumerate(candidates)) {
    Seed own = {number, false}, inCopy = {number, true};
    markSlot(candidate.slot, kSpareFunction, own.getNumber());
    if (candidate.waivesOrder)
      blank.waived.insert({own.getNumber(), inCopy.getNumber()});
  }

  for (unsigned round = 1;; ++round) {
    std::set<int64_t> seeds = chooseSeeds();
    // Copies are only made for a seed that is in none.
    if (all_of(seeds, [](int64_t number) {
          return Seed::fromNumber(number).isInCopy;
        }))
      break;
    std::unique_ptr<Module> copy = prepare(seeds);
    SmallVector<int64_t> present =
        map_to_vector(getCallsOf(*copy, kSeedFunction), getSeedNumber);
    detail::Trial trial = blank;
    trial.dependents = findDependents(*copy);
    if (lift(*copy, trial)) {
      report(trial);
      results.module = std::move(copy);
      return std::move(results);
    }
    for (auto &[number, reason] : trial.refused)
      LDBG("coll-lift") << "trial " << round << " refuses seed " << number
                        << ": " << reason;
    bool hasLearned = false;
    for (auto &[number, reason] : trial.refused)
      hasLearned |= exclude(number, reason);
    for (int64_t number : present)
      if (!hasLearned && !trial.lifted.contains(number))
        trial.refused[number] = "it is in a function that cannot pass through "
                                "MLIR, or in an array of variable length";
    for (auto &[number, reason] : trial.refused)
      hasLearned |= exclude(number, reason);
    if (!hasLearned || round == kMostTrials)
      for (int64_t number : seeds)
        exclude(
            number,
            "not all uses of the containers in this file could be followed");
  }
  report({});
  return std::move(results);
}

} // namespace memopt::coll::lift

memopt::coll::detail::TrialResults memopt::coll::detail::tryLifting(
    const Module &module, const containers::Summary &summary, bool mayStop,
    function_ref<bool(Module &, Trial &)> lift) {
  if (!summary.obstacle.empty() || !summary.hasValueThunks)
    return {};
  TimeTraceScope timer("Trials");
  return lift::Trials(module, summary, mayStop).run(lift);
}
