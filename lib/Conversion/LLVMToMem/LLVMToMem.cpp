//===- LLVMToMem.cpp - Thread tokens through functions --------------------===//
//
// Plan every function, then rewrite every function; both in parallel. The plans
// read the whole module, so none is made while another function changes.
//
// The rewrite goes down the dominator tree with the current tokens. A block
// starts with those of its dominator, but for the ones that it takes as
// arguments.
//
//===----------------------------------------------------------------------===//

#include "Encoding.h"

#include "memopt/Conversion/MemConversions.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "memopt/Support/ModulePass.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Threading.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/ADT/DepthFirstIterator.h"

namespace memopt {
#define GEN_PASS_DEF_CONVERTLLVMTOMEM
#include "memopt/Conversion/MemConversions.h.inc"
} // namespace memopt

using namespace mlir;
using namespace memopt;
using mem::indicesOf;
using mem::TokenMask;
using memopt::detail::CurrentTokens;
using memopt::detail::EncodingPlan;

namespace {

class FunctionEncoder {
public:
  explicit FunctionEncoder(const EncodingPlan &plan)
      : plan(plan), rewriter(plan.function->getContext()),
        patterns(makePatterns()), applicator(patterns) {
    applicator.applyDefaultCostModel();
  }
  void run();

private:
  FrozenRewritePatternSet makePatterns() {
    RewritePatternSet set(rewriter.getContext());
    memopt::detail::populateEncodingPatterns(set, plan, current);
    return set;
  }
  SmallVector<Value> getCurrent(TokenMask mask) const;
  void addArguments(Block &block, TokenMask mask);
  void encodeBlock(Block &block);
  void encodeRegions(Operation *op, TokenMask mask);
  void encodeOp(Operation *op);

  const EncodingPlan &plan;
  CurrentTokens current;
  PatternRewriter rewriter;
  FrozenRewritePatternSet patterns;
  PatternApplicator applicator;
};

} // namespace

SmallVector<Value> FunctionEncoder::getCurrent(TokenMask mask) const {
  SmallVector<Value> tokens;
  for (unsigned index : indicesOf(mask))
    tokens.push_back(current[index]);
  return tokens;
}

void FunctionEncoder::addArguments(Block &block, TokenMask mask) {
  for (unsigned index : indicesOf(mask))
    current[index] = block.addArgument(current[index].getType(),
                                       block.getParentOp()->getLoc());
}

void FunctionEncoder::encodeRegions(Operation *op, TokenMask mask) {
  bool isLoop = isa<scf::ForOp, scf::WhileOp>(op);
  if (isLoop)
    op->insertOperands(op->getNumOperands(), getCurrent(mask));
  const CurrentTokens before = current;
  for (Region &region : op->getRegions()) {
    if (mask && region.empty()) {
      rewriter.createBlock(&region);
      scf::YieldOp::create(rewriter, op->getLoc());
    }
    for (Block &block : region) {
      addArguments(block, isLoop ? mask : 0);
      encodeBlock(block);
      if (mask)
        block.back().insertOperands(block.back().getNumOperands(),
                                    getCurrent(mask));
    }
    current = before;
  }
  if (!mask)
    return;

  SmallVector<Type> types(op->getResultTypes());
  llvm::append_range(types, ValueRange(getCurrent(mask)).getTypes());
  rewriter.setInsertionPoint(op);
  ResultRange results = mem::moveToNewOp(rewriter, op, types)->getResults();
  for (Value token : results.drop_front(op->getNumResults()))
    current[mem::getTokenIndex(token)] = token;
  rewriter.replaceOp(op, results.take_front(op->getNumResults()));
}

void FunctionEncoder::encodeOp(Operation *op) {
  rewriter.setInsertionPoint(op);
  if (plan.spins.contains(op) && !isa<LLVM::InvokeOp>(op)) {
    Value &io = current[mem::kIOIndex];
    io = mem::SpinOp::create(rewriter, op->getLoc(), io.getType(), io);
  }
  if (op->getNumRegions())
    return encodeRegions(op, plan.regionTokens.lookup(op));

  Block *block = op->getBlock();
  bool passesTokens = llvm::any_of(op->getSuccessors(), [&](Block *successor) {
    return plan.blockTokens.contains(successor);
  });
  // It fails for a branch that can carry tokens as it is.
  if (passesTokens || plan.partitions.uses.contains(op))
    (void)applicator.matchAndRewrite(op, rewriter);
  if (passesTokens)
    mem::editSuccessorOperands(
        cast<BranchOpInterface>(block->back()),
        [&](Block *successor, SmallVectorImpl<Value> &operands) {
          operands.append(getCurrent(plan.blockTokens.lookup(successor)));
        });
}

void FunctionEncoder::encodeBlock(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(block))
    encodeOp(&op);
}

void FunctionEncoder::run() {
  LLVM::LLVMFuncOp function = plan.function;
  Region &body = function.getBody();
  Operation *first = &body.front().front();
  rewriter.setInsertionPoint(first);
  auto entry = mem::EntryOp::create(rewriter, function.getLoc(),
                                    plan.partitions.objects);
  for (Value token : entry.getTokens())
    current[mem::getTokenIndex(token)] = token;
  const CurrentTokens initial = current;
  if (body.hasOneBlock())
    return encodeBlock(body.front());

  mem::EdgeOrderGuard keepOrder(body);
  DominanceInfo dominance;
  auto &tree = dominance.getDomTree(&body);
  auto visit = [&](Block &block) {
    addArguments(block, plan.blockTokens.lookup(&block));
    encodeBlock(block);
  };
  // The tokens at the end of each dominator of the block at hand.
  std::vector<CurrentTokens> above{initial};
  for (DominanceInfoNode *node : llvm::depth_first(tree.getRootNode())) {
    above.resize(node->getLevel() + 1);
    current = above.back();
    visit(*node->getBlock());
    above.push_back(current);
  }
  for (Block &block : body)
    if (!tree.isReachableFromEntry(&block)) {
      current = initial;
      visit(block);
    }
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
  if (Operation *obstacle = memopt::detail::planTokenArguments(plan)) {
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
  mem::PhaseTimer timer(context, "encode");
  parallelForEach(context, plans, [](EncodingPlan &plan) {
    if (plan.function)
      FunctionEncoder(plan).run();
  });
  return success();
}

LogicalResult memopt::convertLLVMToMem(ModuleOp module,
                                       const ConvertLLVMToMemOptions &options) {
  if (llvm::none_of(module.getOps<LLVM::LLVMFuncOp>(), needsEncoding))
    return checkOptions(module, options);
  PointsToAnalysis pointsTo(
      module, {.wholeProgram = options.wholeProgram, .explain = true});
  return convertLLVMToMem(module, options, ModRefAnalysis(module, pointsTo));
}

namespace {
struct ConvertLLVMToMemPass
    : memopt::detail::ModulePass<
          memopt::impl::ConvertLLVMToMemBase<ConvertLLVMToMemPass>> {
  using Base::Base;
  void runOnModule(ModuleOp module) override {
    if (failed(convertLLVMToMem(
            module, {getVisit().isWholeProgram(wholeProgram), maxPartitions})))
      signalPassFailure();
  }
};
} // namespace
