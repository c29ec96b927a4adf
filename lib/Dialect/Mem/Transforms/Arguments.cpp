//===- Arguments.cpp - Merges that merge nothing --------------------------===//
//
// An argument that only ever receives `v` or itself is `v`, which therefore
// dominates it. Replacing it may show the same of others (Braun et al., "Simple
// and Efficient Construction of Static Single Assignment Form").
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"

#include "FlowGraph.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

#include <map>

using namespace mlir;
using namespace memopt;

static bool removeInRegion(Region &region, function_ref<bool(Value)> filter) {
  llvm::ReversePostOrderTraversal<Block *> order(&region.front());
  DenseSet<Block *> reachable(order.begin(), order.end());
  SmallVector<Block *> blocks = llvm::filter_to_vector(order, [](Block *block) {
    return block->getNumArguments() && mem::hasEditableArguments(block);
  });

  DenseSet<Value> replaced;
  // A block is looked at again when a value that is passed to it is replaced.
  DenseSet<Block *> editable(blocks.begin(), blocks.end()), queued = editable;
  for (size_t next = 0; next < blocks.size(); ++next) {
    Block *block = blocks[next];
    queued.erase(block);
    // By what each edge passes, with null for the argument itself.
    std::map<SmallVector<void *>, Value> merges;
    for (BlockArgument argument : block->getArguments()) {
      if (!filter(argument) || replaced.contains(argument))
        continue;
      SmallVector<void *> passed;
      llvm::SmallSetVector<Value, 2> distinct;
      for (BlockOperand &edge : block->getUses()) {
        if (!reachable.contains(edge.getOwner()->getBlock()))
          continue;
        Value value = mem::getIncomingValue(edge, argument);
        passed.push_back(value == argument ? nullptr
                                           : value.getAsOpaquePointer());
        if (value != argument)
          distinct.insert(value);
      }
      Value same = distinct.size() == 1
                       ? distinct.front()
                       : merges.try_emplace(passed, argument).first->second;
      if (same == argument)
        continue;
      for (OpOperand &use : argument.getUses())
        if (BlockArgument receiver = mem::getReceivingArgument(use))
          if (Block *target = receiver.getOwner();
              editable.contains(target) && queued.insert(target).second)
            blocks.push_back(target);
      argument.replaceAllUsesWith(same);
      replaced.insert(argument);
    }
  }
  mem::eraseBlockArguments(
      region, [&](Value argument) { return replaced.contains(argument); });
  return !replaced.empty();
}

bool mem::detail::removeRedundantArguments(LLVM::LLVMFuncOp function,
                                           function_ref<bool(Value)> filter) {
  bool changed = false;
  function->walk([&](Region *region) {
    if (!region->empty() && !region->hasOneBlock())
      changed |= removeInRegion(*region, filter);
  });
  function.walk([&](Operation *op) {
    if (op->getNumRegions() && isStructured(op))
      changed |= removeRedundantRegionInputs(op, filter);
  });
  return changed;
}

void mem::pruneTokens(LLVM::LLVMFuncOp function) {
  detail::removeRedundantArguments(function, isToken);
}
