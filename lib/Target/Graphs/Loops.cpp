//===- Loops.cpp - The loops of a function, numbered ----------------------===//

#include "Loops.h"

#include "Labels.h"
#include "memopt/Analysis/Cost.h"
#include "mlir/Analysis/CFGLoopInfo.h"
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

Loops::Loops(Operation *function) {
  DominanceInfo dominance(function);
  for (Region &region : function->getRegions())
    collect(region, dominance);
}

void Loops::collect(Region &region, DominanceInfo &dominance) {
  if (region.empty())
    return;
  std::optional<CFGLoopInfo> info;
  if (!region.hasOneBlock())
    info.emplace(dominance.getDomTree(&region));
  DenseMap<CFGLoop *, unsigned> indices;
  for (Block &block : region) {
    CFGLoop *innermost = info ? info->getLoopFor(&block) : nullptr;
    SmallVector<CFGLoop *> unnumbered;
    for (CFGLoop *loop = innermost; loop && !indices.contains(loop);
         loop = loop->getParentLoop())
      unnumbered.push_back(loop);
    for (CFGLoop *loop : llvm::reverse(unnumbered)) {
      indices[loop] = loops.size();
      loops.push_back({nullptr, llvm::to_vector(loop->getBlocks()),
                       indices.lookup_or(loop->getParentLoop(), kNone)});
    }
    if (innermost)
      ofBlock[&block] = indices.at(innermost);

    for (Operation &op : block) {
      if (auto branch = dyn_cast<RegionBranchOpInterface>(op);
          branch && branch.hasLoop()) {
        ofOp[&op] = loops.size();
        loops.push_back({&op});
      }
      for (Region &nested : op.getRegions())
        collect(nested, dominance);
    }
  }
}

Location Loops::getLoc(unsigned index) const {
  const Loop &loop = loops[index];
  if (loop.op)
    return loop.op->getLoc();
  for (Block *block : loop.blocks)
    if (!describePlace(block->back().getLoc()).empty())
      return block->back().getLoc();
  return loop.blocks.front()->back().getLoc();
}

std::string Loops::describe(unsigned index) const {
  const Loop &loop = loops[index];
  uint64_t cost = 0;
  auto addCost = [&](Operation *op) { cost += estimateCost(op); };
  if (loop.op)
    loop.op->walk(addCost);
  for (Block *block : loop.blocks)
    block->walk(addCost);
  Registers across =
      (loop.op ? estimatePressure(loop.op) : estimatePressure(loop.blocks))
          .across;
  return joinParts({"loop " + llvm::utostr(index + 1),
                    describePlace(getLoc(index)), "cost " + llvm::utostr(cost),
                    llvm::utostr(across.integer) + "+" +
                        llvm::utostr(across.floating) + " registers"});
}
