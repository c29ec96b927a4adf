//===- ToMem.cpp - Thread tokens through functions ------------------------===//
//
// Plan every function, then rewrite every function; both in parallel. The plans
// read the whole module, so none is made while another function changes.
//
// The rewrite first gives each op the tokens that the function starts with, and
// then constructs SSA form for them, with one variable for each partition:
//
//     llvm.store %a, %p         %s1 = mem.store %a, %p, %s0
//     %b = llvm.load %p         %b = mem.load %p, %s1
//
//===----------------------------------------------------------------------===//

#include "Encoding.h"

#include "memopt/Analysis/ControlFlow/EndlessLoops.h"
#include "memopt/Analysis/ModRef/MemoryAnalysis.h"
#include "memopt/Conversion/ToMem/ToMem.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "memopt/Dialect/Mem/Utils/TokenOrder.h"
#include "memopt/Transforms/BlockArguments.h"
#include "memopt/Utils/ModulePass.h"
#include "mlir/IR/Threading.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/Support/DebugLog.h"

namespace memopt {
#define GEN_PASS_DEF_CONVERTLLVMTOMEM
#include "memopt/Conversion/ToMem/Passes.h.inc"
} // namespace memopt

using namespace mlir;
using namespace memopt;
using mem::TokenMask;
using memopt::detail::EncodingPlan;

static void encode(const EncodingPlan &plan) {
  LLVM::LLVMFuncOp function = plan.function;
  EdgeOrderGuard keepOrder(function.getBody());
  PatternRewriter rewriter(function.getContext());
  rewriter.setInsertionPointToStart(&function.front());
  auto entry = mem::EntryOp::create(rewriter, function.getLoc(),
                                    plan.partitions.objects);
  RewritePatternSet set(function.getContext());
  memopt::detail::populateEncodingPatterns(set, plan, entry);
  FrozenRewritePatternSet patterns(std::move(set));
  PatternApplicator applicator(patterns);
  applicator.applyDefaultCostModel();

  TokenMask written = plan.spins.empty() ? 0 : mem::bit(mem::kIOIndex);
  for (auto [op, use] : plan.partitions.uses)
    written |= use.writes;
  function.getBody().walk([&](Operation *op) {
    rewriter.setInsertionPoint(op);
    if (plan.spins.contains(op) && !isa<LLVM::InvokeOp>(op)) {
      Value io = entry.getTokens().back();
      mem::SpinOp::create(rewriter, op->getLoc(), io.getType(), io);
    }
    if (op->getNumRegions() || !plan.partitions.uses.contains(op))
      return;
    [[maybe_unused]] LogicalResult result =
        applicator.matchAndRewrite(op, rewriter);
    assert(succeeded(result) && "every op has a pattern");
  });
  EditableFlowGraph graph(function.getBody());
  mem::detail::threadTokens(graph, written);
}

static bool canPassTokens(Operation *op) {
  return isStructured(op) && llvm::all_of(op->getRegions(), [](Region &region) {
           return region.empty() || region.hasOneBlock();
         });
}

/// An op that tokens would have to pass through, and cannot. It is null if
/// there is none.
static Operation *findObstacle(const EncodingPlan &plan) {
  DenseSet<Operation *> holdsUse;
  Operation *obstacle = nullptr;
  LLVM::LLVMFuncOp(plan.function).getBody().walk([&](Operation *op) {
    TokenUse use = plan.partitions.uses.lookup(op);
    bool usesTokens = use.reads || use.writes || plan.spins.contains(op) ||
                      holdsUse.contains(op);
    if (usesTokens && op->getParentOp() != plan.function)
      holdsUse.insert(op->getParentOp());
    bool hasOwnForm = isa<LLVM::InvokeOp, LLVM::ReturnOp, LLVM::ResumeOp>(op);
    if ((op->getNumRegions() && !canPassTokens(op) &&
         (usesTokens || mem::needsTokens(op))) ||
        (op->hasTrait<OpTrait::IsTerminator>() && !hasOwnForm &&
         mem::needsTokens(op)) ||
        (op->getNumSuccessors() && !isa<BranchOpInterface>(op)))
      obstacle = op;
    return WalkResult(failure(obstacle != nullptr));
  });
  return obstacle;
}

/// Completes `plan`, or warns and clears its function.
static void makePlan(EncodingPlan &plan, const ModRefAnalysis &modRef,
                     unsigned limit) {
  plan.partitions = findPartitions(plan.function, modRef, limit);
  for (auto [op, use] : plan.partitions.uses) {
    const Effects *effects = modRef.getEffects(op);
    if (effects && effects->onlyAllocates && !effects->observable)
      plan.allocations.insert(op);
    if (effects && effects->onlyFrees && !effects->observable)
      plan.frees.insert(op);
  }
  plan.spins.insert_range(findEndlessLoops(plan.function));
  if (Operation *obstacle = findObstacle(plan)) {
    emitWarning(obstacle->getLoc())
        << "tokens cannot pass through '" << obstacle->getName() << "', so '"
        << plan.function.getName() << "' is not encoded";
    plan.function = nullptr;
  }
}

static LogicalResult checkOptions(ModuleOp module,
                                  const ConvertLLVMToMemOptions &options) {
  if (options.maxPartitions >= 1 &&
      options.maxPartitions <= mem::kMaxPartitions)
    return success();
  return emitError(module.getLoc())
         << "max-partitions must be from 1 to " << mem::kMaxPartitions
         << ", but is " << options.maxPartitions;
}

static bool needsEncoding(LLVM::LLVMFuncOp function) {
  return !function.isExternal() && !mem::getEntry(function);
}

LogicalResult memopt::convertLLVMToMem(ModuleOp module,
                                       const ConvertLLVMToMemOptions &options,
                                       const ModRefAnalysis &modRef) {
  if (failed(checkOptions(module, options)))
    return failure();
  MLIRContext *context = module.getContext();
  std::vector<EncodingPlan> plans;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (needsEncoding(function))
      plans.emplace_back().function = function;
  {
    mem::PhaseTimer timer(context, "partitions");
    parallelForEach(context, plans, [&](EncodingPlan &plan) {
      makePlan(plan, modRef, options.maxPartitions);
    });
  }
  for (EncodingPlan &plan : plans)
    if (plan.function)
      LDBG("convert-llvm-to-mem")
          << plan.function.getName() << " has "
          << plan.partitions.objects.size() << " partitions";
  mem::PhaseTimer timer(context, "encode");
  parallelForEach(context, plans, [](EncodingPlan &plan) {
    if (plan.function)
      encode(plan);
  });
  return success();
}

static LogicalResult convertWith(MemoryAnalysis &memory, ModuleOp module,
                                 const ConvertLLVMToMemOptions &options) {
  if (llvm::none_of(module.getOps<LLVM::LLVMFuncOp>(), needsEncoding))
    return checkOptions(module, options);
  return convertLLVMToMem(
      module, options,
      memory.getModRef(
          {.wholeProgram = options.wholeProgram, .explain = true}));
}

LogicalResult memopt::convertLLVMToMem(ModuleOp module,
                                       const ConvertLLVMToMemOptions &options) {
  MemoryAnalysis memory(module);
  return convertWith(memory, module, options);
}

namespace {
struct ConvertLLVMToMemPass
    : memopt::ModulePass<
          memopt::impl::ConvertLLVMToMemBase<ConvertLLVMToMemPass>> {
  using Base::Base;
  void runOnModule(ModuleOp module) override {
    if (failed(convertWith(
            getModuleAnalysis<MemoryAnalysis>(), module,
            {getVisit().isWholeProgram(wholeProgram), maxPartitions})))
      signalPassFailure();
  }
};
} // namespace
