//===- DetachTokens.cpp - Take tokens off the edges, and put them back ----===//
//
// Restructuring adds paths that never run, on which upstream would pass poison
// or stale tokens. But once no token is stale, the order of the ops says all
// that the tokens do. So they are taken off the edges first, and threaded anew
// at the end. A region passes on those that it writes, and uses from above
// those that it only reads.
//
//===----------------------------------------------------------------------===//

#include "Structurize.h"

#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "memopt/Dialect/Mem/Utils/TokenOrder.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt;
using mem::TokenMask;

static TokenMask getMask(ValueRange values) {
  TokenMask mask = 0;
  for (Value token : llvm::make_filter_range(values, mem::isToken))
    mask |= mem::bit(mem::getTokenIndex(token));
  return mask;
}

/// Rebuilds an op that only passes tokens on without them, or erases it.
static void removePassedTokens(Operation *op) {
  for (unsigned index : llvm::reverse(llvm::seq(op->getNumOperands())))
    if (mem::isToken(op->getOperand(index)))
      op->eraseOperand(index);
  if (!getMask(op->getResults()))
    return;
  if (op->getNumRegions()) {
    SmallVector<Value> kept(op->getResults());
    llvm::erase_if(kept, mem::isToken);
    OpBuilder builder(op);
    Operation *bare = moveToNewOp(builder, op, ValueRange(kept).getTypes());
    for (auto [index, value] : llvm::enumerate(kept))
      value.replaceAllUsesWith(bare->getResult(index));
  }
  op->erase();
}

TokenMask mem::detail::detachTokens(LLVM::LLVMFuncOp function) {
  EntryOp entry = getEntry(function);
  entry->moveBefore(&function.front(), function.front().begin());
  auto reset = [&](ValueRange values) {
    for (Value token : llvm::make_filter_range(values, isToken))
      token.replaceAllUsesWith(entry.getResult(
          std::min(getTokenIndex(token), entry.getNumResults() - 1)));
  };
  function->walk([&](Block *block) {
    reset(block->getArguments());
    for (Operation &op : *block)
      if (&op != entry)
        reset(op.getResults());
  });
  eraseBlockArguments(function.getBody(), isToken);

  TokenMask returned = 0;
  function.getBody().walk([&](Operation *op) {
    for (Region &region : op->getRegions())
      if (!region.empty())
        region.front().eraseArguments(isToken);
    if (auto exit = dyn_cast<ReturnOp>(op)) {
      returned |= getMask(exit.getAllTokens());
      OpBuilder builder(exit);
      LLVM::ReturnOp::create(builder, exit.getLoc(), exit.getValueOperands());
      exit.erase();
    } else if (!isa<TokenOpInterface, EntryOp>(op)) {
      removePassedTokens(op);
    }
  });
  return returned;
}

void mem::detail::attachTokens(LLVM::LLVMFuncOp function, TokenMask returned) {
  EntryOp entry = getEntry(function);
  entry->moveBefore(&function.front(), function.front().begin());
  if (auto exit = dyn_cast<LLVM::ReturnOp>(function.front().back())) {
    SmallVector<Value> operands(exit->getOperands());
    llvm::copy_if(
        entry.getTokens(), std::back_inserter(operands),
        [&](Value token) { return returned & bit(getTokenIndex(token)); });
    OpBuilder builder(exit);
    ReturnOp::create(builder, exit.getLoc(), operands);
    exit.erase();
  }
  EditableFlowGraph graph(function.getBody());
  threadTokens(graph);
}
