//===- MemCanonicalize.cpp - Rewrites that look one op along a chain ------===//
//
// These need no alias query: the addresses are the same SSA value, and the
// tokens tie the two ops together. The passes look further.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace memopt::mem;

/// The store of a `type` to `address` that produced exactly `tokens`, or null.
static StoreOp getLastStore(ValueRange tokens, Value address, Type type) {
  auto store = tokens.empty() ? StoreOp() : tokens[0].getDefiningOp<StoreOp>();
  if (store && store.getAddr() == address &&
      store.getValue().getType() == type &&
      llvm::equal(store.getNext(), tokens))
    return store;
  return {};
}

// This is no fold: `--sccp` would take the value for a constant if it is one at
// first, and not look again, since it is no operand of the load.
LogicalResult LoadOp::canonicalize(LoadOp load, PatternRewriter &rewriter) {
  StoreOp store =
      getLastStore(load.getTokens(), load.getAddr(), load.getType());
  if (!store)
    return rewriter.notifyMatchFailure(load, "follows no store to its address");
  rewriter.replaceOp(load, store.getValue());
  return success();
}

/// A store of what was just loaded from there changes nothing. With another
/// TBAA tag it changes the type of the memory, so it stays.
static LogicalResult eraseStoreOfLoaded(StoreOp store,
                                        PatternRewriter &rewriter) {
  auto load = store.getValue().getDefiningOp<LoadOp>();
  if (!load || load.getAddr() != store.getAddr() ||
      !llvm::equal(load.getTokens(), store.getTokens()) ||
      load.getTbaaAttr() != store.getTbaaAttr())
    return rewriter.notifyMatchFailure(store, "may change memory");
  replaceTokenOp(rewriter, store);
  return success();
}

static LogicalResult eraseOverwrittenStore(StoreOp store,
                                           PatternRewriter &rewriter) {
  StoreOp earlier = getLastStore(store.getTokens(), store.getAddr(),
                                 store.getValue().getType());
  if (!earlier || !llvm::all_equal(earlier->getUsers()))
    return rewriter.notifyMatchFailure(store, "overwrites no unread store");
  replaceTokenOp(rewriter, earlier);
  return success();
}

template <typename OpT>
static LogicalResult eraseEmptyRange(OpT op, PatternRewriter &rewriter) {
  if (!matchPattern(op.getLen(), m_Zero()))
    return rewriter.notifyMatchFailure(op, "the length may not be zero");
  replaceTokenOp(rewriter, op);
  return success();
}

void StoreOp::getCanonicalizationPatterns(RewritePatternSet &patterns,
                                          MLIRContext *) {
  patterns.add(eraseStoreOfLoaded);
  patterns.add(eraseOverwrittenStore);
}

void MemcpyOp::getCanonicalizationPatterns(RewritePatternSet &patterns,
                                           MLIRContext *) {
  patterns.add(eraseEmptyRange<MemcpyOp>);
}

void MemmoveOp::getCanonicalizationPatterns(RewritePatternSet &patterns,
                                            MLIRContext *) {
  patterns.add(eraseEmptyRange<MemmoveOp>);
}

void MemsetOp::getCanonicalizationPatterns(RewritePatternSet &patterns,
                                           MLIRContext *) {
  patterns.add(eraseEmptyRange<MemsetOp>);
}
