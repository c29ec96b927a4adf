//===- EndlessLoops.cpp - Find the loops that may never end ---------------===//
//
// Every cycle holds an edge that goes backwards in reverse post-order. LLVM's
// `mustprogress`, on that edge or on the function, lets us assume that a cycle
// with no observable op ends.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/ControlFlow/EndlessLoops.h"

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;

static bool alwaysEnds(Operation *loop) {
  return isa<scf::ForOp, scf::ForallOp, scf::ParallelOp, affine::AffineForOp>(
      loop);
}

static bool mustProgress(Operation *branch) {
  auto loop =
      branch->getAttrOfType<LLVM::LoopAnnotationAttr>("loop_annotation");
  return loop && loop.getMustProgress() && loop.getMustProgress().getValue();
}

SmallVector<Operation *>
memopt::findEndlessLoops(FunctionOpInterface function) {
  SmallVector<Operation *> found;
  if (mem::hasLLVMAttribute(function, "mustprogress"))
    return found;
  function->walk([&](Region *region) {
    if (region->empty() || !region->front().mightHaveTerminator())
      return;
    auto branch = dyn_cast<RegionBranchOpInterface>(region->getParentOp());
    if (branch && !alwaysEnds(branch) && region->getRegionNumber() == 0 &&
        branch.hasLoop() && !mustProgress(branch))
      found.push_back(region->front().getTerminator());
    if (region->hasOneBlock())
      return;
    DenseSet<Block *> finished;
    for (Block *block : llvm::post_order(&region->front())) {
      bool goesBack = llvm::any_of(block->getSuccessors(), [&](Block *next) {
        return !finished.contains(next);
      });
      if (goesBack && !mustProgress(&block->back()))
        found.push_back(&block->back());
      finished.insert(block);
    }
  });
  return found;
}
