//===- LLVMToColl.cpp - Lift containers into values -----------------------===//

#include "memopt/Conversion/LLVMToColl/LLVMToColl.h"

#include "memopt/Conversion/LLVMToColl/Rewrite/Functions.h"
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
      std::string message;
      llvm::raw_string_ostream(message)
          << "container is lifted to " << layouts.getCollectionType(root.type);
      if (isNew(root.site, message))
        kReporter.passed(root.site, "Lifted", Twine(message));
    }
    for (const Root &root : instance->refused.values()) {
      std::string where = getSourcePosition(root.refusal.op->getLoc());
      reportMissed(root.site, root.type,
                   root.refusal.reason +
                       (where.empty() ? "" : " (" + where + ")"));
    }
  }
  for (const UnliftableContainer &container : plan.containers.unliftable)
    if (Operation *function = container.site->getParentOp();
        functions.contains(function) || !isa<LLVM::LLVMFuncOp>(function))
      reportMissed(container.site, container.type, container.reason);
  return failure(hasFailed);
}

LogicalResult detail::liftContainers(ModuleOp module, bool isRequired,
                                     bool raiseLoops) {
  Program program(module);
  IRRewriter rewriter(module.getContext());
  for (LLVM::LLVMFuncOp function : program.getFunctions())
    if (function.getOps<LLVM::BlockTagOp>().empty())
      (void)eraseUnreachableBlocks(rewriter, function.getBody());
  Plan plan(program, findContainers(program));
  FieldLayouts layouts(plan);
  if (failed(PlanReporter(isRequired).run(plan, layouts)))
    return failure();
  rewriteFunctions(plan, layouts, raiseLoops);
  return success();
}

} // namespace memopt::coll
