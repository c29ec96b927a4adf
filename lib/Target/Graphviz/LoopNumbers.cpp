//===- LoopNumbers.cpp - The loops of a function, numbered ----------------===//

#include "LoopNumbers.h"

#include "Labels.h"
#include "memopt/Analysis/Cost.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::graphs;

SmallVector<Block *> graphs::orderBlocks(Region &region) {
  llvm::SetVector<Block *, SmallVector<Block *>> blocks;
  if (!region.empty() && !region.hasOneBlock())
    blocks.insert_range(
        llvm::ReversePostOrderTraversal<Block *>(&region.front()));
  blocks.insert_range(llvm::make_pointer_range(region));
  return blocks.takeVector();
}

LoopNumbers::LoopNumbers(Operation *function) {
  Region &body = function->getRegion(0);
  if (body.empty())
    return;
  info.emplace(graph.emplace(body, FlowGraph::Regions::All));
  collect(body);
}

static bool isMadeOfBlocksOf(const Loop *loop, Region *region) {
  return loop && !loop->getRegionOp() &&
         loop->getHeaderBlock()->getParent() == region;
}

void LoopNumbers::collect(Region &region) {
  DenseMap<const Loop *, unsigned> indices;
  for (Block &block : region) {
    const Loop *innermost = info->getLoopFor(&block);
    SmallVector<const Loop *> unnumbered;
    for (const Loop *loop = innermost;
         isMadeOfBlocksOf(loop, &region) && !indices.contains(loop);
         loop = loop->getParent())
      unnumbered.push_back(loop);
    for (const Loop *loop : llvm::reverse(unnumbered)) {
      indices[loop] = loops.size();
      loops.push_back(loop);
    }
    if (indices.contains(innermost))
      ofBlock[&block] = indices.at(innermost);

    for (Operation &op : block)
      for (Region &nested : op.getRegions()) {
        const Loop *loop =
            nested.empty() ? nullptr : info->getLoopFor(&nested.front());
        if (loop && loop->getRegionOp() == &op &&
            isa<RegionBranchOpInterface>(op) &&
            ofOp.try_emplace(&op, loops.size()).second)
          loops.push_back(loop);
        collect(nested);
      }
  }
}

unsigned LoopNumbers::getParent(const Loop &loop) const {
  return !loop.getRegionOp() &&
                 isMadeOfBlocksOf(loop.getParent(),
                                  loop.getHeaderBlock()->getParent())
             ? find(loop.getParent()->getHeaderBlock())
             : kNone;
}

Location LoopNumbers::getLoc(unsigned index) const {
  const Loop &loop = *loops[index];
  if (Operation *op = loop.getRegionOp())
    return op->getLoc();
  for (Block *block : loop.getBlocks())
    if (!describePlace(block->back().getLoc()).empty())
      return block->back().getLoc();
  return loop.getHeaderBlock()->back().getLoc();
}

std::string LoopNumbers::describe(unsigned index) const {
  const Loop &loop = *loops[index];
  uint64_t cost = loop.getRegionOp() ? estimateCost(loop.getRegionOp()) : 0;
  for (Operation *op : loop.getOps())
    cost += estimateCost(op);
  Registers across = estimatePressure(loop).across;
  return joinParts({"loop " + llvm::utostr(index + 1),
                    describePlace(getLoc(index)), "cost " + llvm::utostr(cost),
                    llvm::utostr(across.integer) + "+" +
                        llvm::utostr(across.floating) + " registers"});
}
