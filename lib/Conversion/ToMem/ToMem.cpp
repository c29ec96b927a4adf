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
#include "mlir/IR/Verifier.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/Support/DebugLog.h"

namespace memopt {
#define GEN_PASS_DEF_CONVERTLLVMTOMEM
#define GEN_PASS_DEF_CONVERTTOMEM
#include "memopt/Conversion/ToMem/Passes.h.inc"
} // namespace memopt

using namespace mlir;
using namespace memopt;
using mem::TokenMask;
using memopt::detail::EncodingPlan;

static void encode(const EncodingPlan &plan, Region &body) {
  EdgeOrderGuard keepOrder(body);
  MLIRContext *context = body.getContext();
  PatternRewriter rewriter(context);
  rewriter.setInsertionPointToStart(&body.front());
  auto entry =
      mem::EntryOp::create(rewriter, body.getLoc(), plan.partitions.objects);

  // Only the LLVM dialect needs patterns.
  std::optional<FrozenRewritePatternSet> patterns;
  std::optional<PatternApplicator> applicator;
  auto applyPattern = [&](Operation *op) {
    if (!patterns) {
      RewritePatternSet set(context);
      memopt::detail::populateEncodingPatterns(set, plan, entry);
      applicator.emplace(patterns.emplace(std::move(set)))
          .applyDefaultCostModel();
    }
    [[maybe_unused]] LogicalResult result =
        applicator->matchAndRewrite(op, rewriter);
    assert(succeeded(result) && "every op has a pattern");
  };

  TokenMask written = 0;
  memopt::detail::forEachThreadedOp(body, [&](Operation *op) {
    // It may have the address of an op that another body has replaced.
    if (op == entry)
      return;
    rewriter.setInsertionPoint(op);
    if (plan.spins.contains(op) && !isa<LLVM::InvokeOp>(op)) {
      Value io = entry.getTokens().back();
      mem::SpinOp::create(rewriter, op->getLoc(), io.getType(), io);
      written |= mem::bit(mem::kIOIndex);
    }
    if (isIfElse(op) && !op->getNumResults() && !op->getRegion(1).empty() &&
        llvm::hasSingleElement(op->getRegion(1).front()))
      op->setDiscardableAttr(mem::detail::kEmptyElseAttr,
                             rewriter.getUnitAttr());
    auto use = plan.partitions.uses.find(op);
    if (use == plan.partitions.uses.end())
      return;
    written |= use->second.writes;
    if (mem::isForeign(op))
      memopt::detail::encodeForeign(rewriter, op, use->second, entry);
    else
      applyPattern(op);
  });

  // What a nested body writes is all there for the code after it.
  TokenMask visible = &body == plan.bodies[0]
                          ? plan.partitions.atExit
                          : written & ~mem::bit(mem::kIOIndex);
  for (Block &block : body) {
    Operation *end = &block.back();
    if (!visible || end->getNumSuccessors() || !mem::isForeign(end))
      continue;
    OperationState state(end->getLoc(), mem::ExitOp::getOperationName());
    memopt::detail::addTokens(state, {visible}, entry);
    rewriter.setInsertionPoint(end);
    rewriter.create(state);
  }

  EditableFlowGraph graph(body);
  mem::detail::threadTokens(graph, written);
}

/// An op of `body` that tokens would have to pass through, and cannot. It is
/// null if there is none.
static Operation *findObstacle(const EncodingPlan &plan, Region &body) {
  for (Block &block : body)
    if (!block.mightHaveTerminator())
      return body.getParentOp();
  Operation *obstacle = nullptr;
  memopt::detail::forEachThreadedOp(body, [&](Operation *op) {
    bool hasOwnForm =
        isa<LLVM::InvokeOp, LLVM::ResumeOp>(op) ||
        (isa<LLVM::ReturnOp>(op) && isa<LLVM::LLVMFuncOp>(op->getParentOp()));
    bool isLast = op == &op->getBlock()->back();
    if (!obstacle &&
        ((isLast && !hasOwnForm && plan.partitions.uses.contains(op)) ||
         (op->getNumSuccessors() && !isa<BranchOpInterface>(op))))
      obstacle = op;
  });
  return obstacle;
}

static void warnNotEncoded(FunctionOpInterface function, Operation *obstacle) {
  emitWarning(obstacle->getLoc())
      << "tokens cannot pass through '" << obstacle->getName() << "', so '"
      << function.getName() << "' is not encoded";
}

static void encode(const EncodingPlan &plan) {

  for (Region *body : llvm::reverse(plan.bodies))
    encode(plan, *body);
}

/// Encodes the function of `plan`, unless that makes it invalid.
static void encodeIfValid(const EncodingPlan &plan) {
  FunctionOpInterface function = plan.function;
  Region original;
  IRMapping mapping;
  function.getFunctionBody().cloneInto(&original, mapping);
  encode(plan);

  std::optional<std::pair<Location, std::string>> fault;
  {
    // Other threads may be running passes on other modules.
    uint64_t thread = llvm::get_threadid();
    ScopedDiagnosticHandler handler(
        function.getContext(), [&](Diagnostic &diagnostic) {
          if (llvm::get_threadid() != thread)
            return failure();
          if (!fault)
            fault = {diagnostic.getLocation(), diagnostic.str()};
          return success();
        });
    // The function itself may be in a stand-in for its module.
    if (llvm::all_of(function.getFunctionBody().getOps(),
                     [](Operation &op) { return succeeded(verify(&op)); }))
      return;
  }
  function.getFunctionBody().takeBody(original);
  emitWarning(fault ? fault->first : function.getLoc())
      << "'" << function.getName() << "' is not encoded, since with tokens "
      << (fault ? fault->second : "it would be invalid");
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
  memopt::detail::planWrappedOps(plan);

  Region &body = plan.function.getFunctionBody();
  if (Operation *obstacle = findObstacle(plan, body)) {
    warnNotEncoded(std::exchange(plan.function, nullptr), obstacle);
    return;
  }
  plan.bodies.push_back(&body);
  body.walk<WalkOrder::PreOrder>([&](Region *region) {
    if (region != &body &&
        plan.partitions.uses.contains(region->getParentOp()) &&
        memopt::detail::deservesOwnTokens(*region) &&
        !findObstacle(plan, *region))
      plan.bodies.push_back(region);
  });
}

static LogicalResult checkLimit(ModuleOp module, unsigned maxPartitions) {
  if (maxPartitions >= 1 && maxPartitions <= mem::kMaxPartitions)
    return success();
  return emitError(module.getLoc())
         << "max-partitions must be from 1 to " << mem::kMaxPartitions
         << ", but is " << maxPartitions;
}

/// Encodes the functions of type `FunctionT`. `getModRef` is called only if
/// there are any.
template <typename FunctionT>
static LogicalResult convert(ModuleOp module, unsigned maxPartitions,
                             function_ref<const ModRefAnalysis &()> getModRef) {
  if (failed(checkLimit(module, maxPartitions)))
    return failure();
  MLIRContext *context = module.getContext();
  std::vector<EncodingPlan> plans;
  for (FunctionOpInterface function : module.getOps<FunctionT>())
    if (!function.isExternal() && !mem::getEntry(function))
      plans.emplace_back().function = function;
  if (plans.empty())
    return success();
  const ModRefAnalysis &modRef = getModRef();

  {
    mem::PhaseTimer timer(context, "partitions");
    parallelForEach(context, plans, [&](EncodingPlan &plan) {
      makePlan(plan, modRef, maxPartitions);
    });
  }
  for (EncodingPlan &plan : plans)
    if (plan.function)
      LDBG("convert-llvm-to-mem")
          << plan.function.getName() << " has "
          << plan.partitions.objects.size() << " partitions";
  mem::PhaseTimer timer(context, "encode");
  parallelForEach(context, plans, [](EncodingPlan &plan) {
    if (plan.function && !plan.needsCheck)
      encode(plan);
  });
  for (EncodingPlan &plan : plans)
    if (plan.function && plan.needsCheck)
      encodeIfValid(plan);
  return success();
}

template <typename FunctionT>
static LogicalResult convertWith(MemoryAnalysis &memory, ModuleOp module,
                                 unsigned maxPartitions,
                                 PointsToOptions options) {
  options.explain = true;
  return convert<FunctionT>(
      module, maxPartitions,
      [&]() -> const ModRefAnalysis & { return memory.getModRef(options); });
}

template <typename FunctionT, typename OptionsT>
static LogicalResult convertAfresh(ModuleOp module, const OptionsT &options) {
  MemoryAnalysis memory(module);
  return convertWith<FunctionT>(memory, module, options.maxPartitions,
                                {.wholeProgram = options.wholeProgram,
                                 .entryPoints = {options.entryPoints.begin(),
                                                 options.entryPoints.end()}});
}

LogicalResult memopt::convertToMem(ModuleOp module,
                                   const ConvertToMemOptions &options) {
  return convertAfresh<FunctionOpInterface>(module, options);
}

LogicalResult memopt::convertLLVMToMem(ModuleOp module,
                                       const ConvertLLVMToMemOptions &options) {
  return convertAfresh<LLVM::LLVMFuncOp>(module, options);
}

LogicalResult memopt::convertLLVMToMem(ModuleOp module,
                                       const ConvertLLVMToMemOptions &options,
                                       const ModRefAnalysis &modRef) {
  return convert<LLVM::LLVMFuncOp>(
      module, options.maxPartitions,
      [&]() -> const ModRefAnalysis & { return modRef; });
}

namespace {
template <typename PassBase, typename FunctionT>
struct EncodingPass : HostOrDevicePass<PassBase> {
  using HostOrDevicePass<PassBase>::HostOrDevicePass;

  void runOnModule(ModuleOp module) override {
    if (failed(convertWith<FunctionT>(
            this->template getModuleAnalysis<MemoryAnalysis>(), module,
            this->maxPartitions,
            this->template getLinkOptions<PointsToOptions>())))
      this->signalPassFailure();
  }
};

struct ConvertToMemPass
    : EncodingPass<memopt::impl::ConvertToMemBase<ConvertToMemPass>,
                   FunctionOpInterface> {
  using EncodingPass::EncodingPass;
};

struct ConvertLLVMToMemPass
    : EncodingPass<memopt::impl::ConvertLLVMToMemBase<ConvertLLVMToMemPass>,
                   LLVM::LLVMFuncOp> {
  using EncodingPass::EncodingPass;
};
} // namespace
