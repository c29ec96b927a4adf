//===- WeighGrowth.cpp - Say that a buffer seldom grows -------------------===//
//
//     if (length == capacity)      // gets branch weights of 1 to 64
//       grow(buffer);
//     buffer->data[length++] = x;
//
// A buffer grows by a factor, so the test fails nearly always. Promotion then
// finds that it pays to keep the header in registers, and to write it back only
// before the growth. The weights are a guess, so nothing here needs a proof.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/ControlFlow/Guards.h"
#include "memopt/Analysis/Library/LibraryModels.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Utils/ModulePass.h"
#include "mlir/IR/Matchers.h"

namespace memopt::mem {
#define GEN_PASS_DEF_WEIGHGROWTHPASS
#include "memopt/Dialect/Mem/Transforms/Passes.h.inc"
} // namespace memopt::mem

using namespace mlir;
using namespace memopt;
using memopt::detail::LibraryModel;

/// The weight of the edge that needs no growth, beside 1 for the other.
static constexpr int32_t kHasRoomWeight = 64;
/// How many dominators, and how many calls, may lie between a test and a
/// growth.
static constexpr unsigned kMaxGrowthDominators = 8, kMaxGrowthCalls = 2;

static const LibraryModel *getModelByName(Operation *op) {
  return isa<LLVM::CallOp, LLVM::InvokeOp>(op)
             ? memopt::detail::findLibraryModel(getCalleeName(op))
             : nullptr;
}

/// Whether `call` is a `realloc`, or allocates the target of a copy whose
/// source is freed.
static bool replacesBlock(Operation *call) {
  const LibraryModel *model = getModelByName(call);
  if (!model || model->result != LibraryModel::Result::Fresh ||
      call->getNumResults() != 1)
    return false;
  auto isFree = [](Operation *user) {
    const LibraryModel *own = getModelByName(user);
    return own && own->discards();
  };
  return model->arguments.starts_with("x") ||
         llvm::any_of(call->getUsers(), [&](Operation *user) {
           return isa<LLVM::MemcpyOp, LLVM::MemmoveOp>(user) &&
                  user->getOperand(0) == call->getResult(0) &&
                  llvm::any_of(user->getOperand(1).getUsers(), isFree);
         });
}

/// Whether both sides of `branch` soon lead back to it. Elsewhere a guess has
/// little to gain, and a wrong one may keep LLVM from inlining.
static bool isChoiceInLoop(Operation *branch) {
  constexpr unsigned kMaxLoopBlocks = 128;
  return llvm::all_of(branch->getSuccessors(), [&](Block *side) {
    llvm::SmallSetVector<Block *, 16> reached;
    reached.insert(side);
    for (size_t next = 0; next < reached.size() && next < kMaxLoopBlocks;
         ++next)
      reached.insert_range(reached[next]->getSuccessors());
    return reached.contains(branch->getBlock());
  });
}

/// Weighs the nearest test before `growth` that compares two variables. Returns
/// whether there is one in its function.
static bool weighTestBefore(Operation *growth, DominanceInfo &dominance,
                            const Reporter &reporter) {
  Block *block = growth->getBlock();
  if (!dominance.isReachableFromEntry(block))
    return true;
  for (unsigned step = 0; step < kMaxGrowthDominators; ++step) {
    if (block->isEntryBlock())
      return false;
    Block *before = block->getSinglePredecessor();
    auto branch = before ? dyn_cast<LLVM::CondBrOp>(before->back()) : nullptr;
    auto test =
        branch ? branch.getCondition().getDefiningOp<LLVM::ICmpOp>() : nullptr;
    bool isFirst = branch && branch.getTrueDest() == block;
    // The other side of a check for overflow stops the program.
    if (test && !matchPattern(test.getRhs(), m_Constant()) &&
        !isa<LLVM::UnreachableOp>(branch.getSuccessor(isFirst)->back())) {
      if (branch.getBranchWeightsAttr() || !isChoiceInLoop(branch) ||
          !reporter.mayRewrite(branch))
        return true;
      reporter.passed(branch, "Rare", "a buffer is taken to grow seldom here");
      branch.setBranchWeights(ArrayRef<int32_t>{isFirst ? 1 : kHasRoomWeight,
                                                isFirst ? kHasRoomWeight : 1});
      return true;
    }
    block = dominance.getNode(block)->getIDom()->getBlock();
  }
  return true;
}

namespace {
struct WeighGrowthPass
    : ModulePass<mem::impl::WeighGrowthPassBase<WeighGrowthPass>> {
  void runOnModule(ModuleOp module) override {
    preserveAnalyses();
    mem::PhaseTimer timer(&getContext(), getArgument());
    SmallVector<Operation *> growths;
    llvm::StringMap<SmallVector<Operation *, 2>> callers;
    for (auto function : module.getOps<LLVM::LLVMFuncOp>())
      if (mem::mayOptimize(function) && !function.getFunctionEntryCount())
        for (Operation &op : function.getBody().getOps()) {
          if (replacesBlock(&op))
            growths.push_back(&op);
          else if (isa<LLVM::CallOp, LLVM::InvokeOp>(op))
            callers[getCalleeName(&op)].push_back(&op);
        }

    // A function that grows without a test leaves the test to its callers.
    DominanceInfo dominance;
    for (unsigned depth = 0; depth <= kMaxGrowthCalls; ++depth)
      for (Operation *growth : std::exchange(growths, {}))
        if (!weighTestBefore(growth, dominance, getReporter()))
          growths.append(std::exchange(
              callers[cast<LLVM::LLVMFuncOp>(growth->getParentOp()).getName()],
              {}));
  }
};
} // namespace
