//===- LLVMToColl.cpp - Lift containers into values -----------------------===//

#include "memopt/Conversion/LLVMToColl/LLVMToColl.h"

#include "memopt/Analysis/Library/Symbols.h"
#include "memopt/Containers/ModuleSummary.h"
#include "memopt/Conversion/LLVMToColl/Rewrite/Functions.h"
#include "memopt/Utils/Constants.h"
#include "memopt/Utils/Remarks.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace memopt::coll {

using namespace lift;

namespace {
/// Says what the plan does, once for each container in the source.
class PlanReporter {
public:
  explicit PlanReporter(bool isRequired) : isRequired(isRequired) {}

  LogicalResult run(const Plan &plan, const FieldLayouts &layouts);

private:
  bool isNew(Operation *site, const std::string &message);
  void reportMissed(Operation *site, const ContainerType *type,
                    const Twine &reason);

  bool isRequired, hasFailed = false;
  std::set<std::pair<const void *, std::string>> seen;
};
} // namespace

static constexpr Reporter kReporter{detail::kLiftRemarks};

static FileLineColLoc getLine(Operation *op) {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  return place && place.getLine() ? place : nullptr;
}

/// Gives the reason, and the innermost place that is not in the library.
static std::string explain(const Refusal &refusal) {
  std::string where;
  refusal.op->getLoc()->walk([&](Location each) {
    auto place = dyn_cast<FileLineColLoc>(each);
    if (place && !containers::getLibraryHeader(place.getFilename()) &&
        !place.getFilename().getValue().ends_with("memopt/collections.hpp"))
      where = getSourcePosition(place);
    return where.empty() ? WalkResult::advance() : WalkResult::interrupt();
  });
  return refusal.reason + (where.empty() ? "" : " (" + where + ")");
}

bool PlanReporter::isNew(Operation *site, const std::string &message) {
  FileLineColLoc line = getLine(site);
  return seen.emplace(line ? line.getAsOpaquePointer() : site, message).second;
}

void PlanReporter::reportMissed(Operation *site, const ContainerType *type,
                                const Twine &reason) {
  std::string message = ("container is not lifted: " + reason).str();
  if (!isNew(site, message))
    return;
  if (isRequired || (type && type->mustLift)) {
    hasFailed = true;
    emitError(site->getLoc(), message);
  } else {
    kReporter.missed(site, "NotLifted", Twine(message));
  }
}

LogicalResult PlanReporter::run(const Plan &plan, const FieldLayouts &layouts) {
  DenseSet<Operation *> functions;
  for (Instance *instance : plan.live) {
    if (!plan.reported.contains(instance))
      continue;
    functions.insert(instance->function);
    for (const Root &root :
         llvm::drop_begin(instance->roots, instance->numPassed)) {
      if (root.type->isStandard)
        continue;
      std::string message;
      llvm::raw_string_ostream(message)
          << "container is lifted to " << layouts.getCollectionType(root.type);
      if (isNew(root.site, message))
        kReporter.passed(root.site, "Lifted", Twine(message));
    }
    for (const Root &root : instance->refused.values()) {
      if (!root.type->isStandard)
        reportMissed(root.site, root.type, explain(root.refusal));
    }
  }
  for (const UnliftableContainer &container : plan.containers.unliftable)
    if (Operation *function = container.site->getParentOp();
        functions.contains(function) || !isa<LLVM::LLVMFuncOp>(function))
      reportMissed(container.site, container.type, container.reason);
  return failure(hasFailed);
}

/// Returns the numbers that the calls of `kSeedFunction` give to `slot`.
static SmallVector<int64_t, 1> getSeeds(Operation *slot) {
  SmallVector<int64_t, 1> numbers;
  for (Operation *user : slot->getUsers())
    if (getCalleeName(user) == kSeedFunction)
      numbers.push_back(getConstantInt(user->getOperand(1))->getSExtValue());
  return numbers;
}

/// Notes in `trial` what the plan does with each seed.
static void judge(const Plan &plan, const FieldLayouts &layouts,
                  detail::Trial &trial) {
  for (Instance *instance : plan.live) {
    for (const Root &root : instance->refused.values())
      if (root.type->isStandard)
        for (int64_t number : getSeeds(root.slot))
          trial.refused.try_emplace(number, explain(root.refusal));
    llvm::MapVector<Operation *, std::string> types;
    for (const Root &root :
         llvm::drop_begin(instance->roots, instance->numPassed)) {
      std::string &text = types[root.slot];
      llvm::raw_string_ostream(text)
          << (text.empty() ? "" : ", ") << layouts.getCollectionType(root.type);
    }
    for (auto &[slot, text] : types)
      for (int64_t number : getSeeds(slot))
        trial.lifted.try_emplace(number, text);
  }
}

namespace {
/// A call that may show the order of the tables of some seeds, which must then
/// stay the library's.
struct Traversal {
  SmallVector<int64_t, 1> seeds;
  std::string reason;
};
} // namespace

/// Gives each such call its position in the result, as `kTraversalAttr`.
static SmallVector<Traversal> markTraversals(const Plan &plan,
                                             const detail::Trial &trial) {
  llvm::MapVector<Operation *, Traversal> traversals;
  for (Instance *instance : plan.live)
    for (const Root &root :
         llvm::drop_begin(instance->roots, instance->numPassed))
      for (int64_t number : getSeeds(root.slot))
        if (!trial.allowsAnyOrder && !trial.waived.contains(number))
          for (Operation *op : root.traversals)
            traversals[op].seeds.push_back(number);
  for (auto [number, entry] : llvm::enumerate(traversals)) {
    entry.first->setDiscardableAttr(kTraversalAttr,
                                    Builder(entry.first).getIndexAttr(number));
    entry.second.reason =
        explain({entry.first, "its order may show"}) +
        "; if the order does not matter, use -fcoll-any-order";
  }
  return llvm::to_vector(traversals.values());
}

/// Returns false if the module still needs a function that has no body.
static bool isComplete(ModuleOp module) {
  bool result = true;
  module.walk([&](Operation *op) {
    auto address = dyn_cast<LLVM::AddressOfOp>(op);
    StringRef name = address ? address.getGlobalName() : getCalleeName(op);
    if (name.starts_with(kStandardPrefix) && name != kPrecedesFunction &&
        name != containers::kStepFunction)
      result = false;
  });
  return result;
}

LogicalResult detail::liftContainers(ModuleOp module, bool isRequired,
                                     bool raiseLoops, Trial &trial) {
  Program program(module);
  program.mustLift = isRequired || trial.mustLift;
  bool isAnySetAside = llvm::any_of(trial.dependents, [&](StringRef name) {
    auto function = program.symbols.lookup<LLVM::LLVMFuncOp>(name);
    return !function || memopt::detail::isSetAside(function);
  });
  IRRewriter rewriter(module.getContext());
  for (LLVM::LLVMFuncOp function : program.getFunctions())
    if (function.getOps<LLVM::BlockTagOp>().empty())
      (void)eraseUnreachableBlocks(rewriter, function.getBody());
  Plan plan(program, findContainers(program));
  FieldLayouts layouts(plan);
  judge(plan, layouts, trial);
  if (!trial.refused.empty() || isAnySetAside ||
      failed(PlanReporter(isRequired).run(plan, layouts)))
    return failure();
  SmallVector<Traversal> traversals = markTraversals(plan, trial);
  rewriteFunctions(plan, layouts, raiseLoops);
  module.walk([&](Operation *op) {
    if (auto mark = dyn_cast_if_present<IntegerAttr>(
            op->removeDiscardableAttr(kTraversalAttr)))
      for (int64_t number : traversals[mark.getInt()].seeds)
        trial.refused.try_emplace(number, traversals[mark.getInt()].reason);
  });
  return success(trial.refused.empty() && isComplete(module));
}

} // namespace memopt::coll
