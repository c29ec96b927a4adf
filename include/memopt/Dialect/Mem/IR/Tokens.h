//===- Tokens.h - Sets of tokens, and tokens on edges -----------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_MEM_IR_TOKENS_H
#define MEMOPT_DIALECT_MEM_IR_TOKENS_H

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "llvm/ADT/bit.h"

namespace memopt::mem {

constexpr TokenMask bit(unsigned index) { return TokenMask(1) << index; }

/// Iterates over the indices in a mask, in rising order.
class TokenIndexIterator
    : public llvm::iterator_facade_base<TokenIndexIterator,
                                        std::forward_iterator_tag, unsigned,
                                        std::ptrdiff_t, void, unsigned> {
public:
  explicit TokenIndexIterator(TokenMask left) : left(left) {}
  unsigned operator*() const { return llvm::countr_zero(left); }
  bool operator==(const TokenIndexIterator &other) const {
    return left == other.left;
  }
  TokenIndexIterator &operator++() {
    left &= left - 1;
    return *this;
  }

private:
  TokenMask left;
};

inline llvm::iterator_range<TokenIndexIterator> indicesOf(TokenMask mask) {
  return {TokenIndexIterator(mask), TokenIndexIterator(0)};
}

/// The value that the edge `edge` passes for the argument `argument` of its
/// target, or null if the branch does not say.
mlir::Value getIncomingValue(mlir::BlockOperand &edge,
                             mlir::BlockArgument argument);

/// The block argument that receives the operand `use`, or null if it is not
/// passed along an edge.
mlir::BlockArgument getReceivingArgument(mlir::OpOperand &use);

/// Lets `edit` change the operands that `branch` passes to each successor. It
/// takes linear time, which editing a wide switch edge by edge does not.
void editSuccessorOperands(
    mlir::BranchOpInterface branch,
    llvm::function_ref<void(mlir::Block *,
                            llvm::SmallVectorImpl<mlir::Value> &)>
        edit);

/// Whether every edge into `block` says what it passes, so that arguments can
/// be added and removed. False for the first block of a region.
bool hasEditableArguments(mlir::Block *block);

/// Erases the arguments of the blocks of `region` that `shouldErase` picks, and
/// the operands for them. Their blocks must have editable arguments, and they
/// no uses but as such operands.
void eraseBlockArguments(
    mlir::Region &region,
    llvm::function_ref<bool(mlir::BlockArgument)> shouldErase);

/// Puts the edges into each block back in their order, when it goes out of
/// scope. Replacing a branch changes that order, and export lists a phi's
/// inputs in it.
class EdgeOrderGuard {
public:
  explicit EdgeOrderGuard(mlir::Region &region);
  EdgeOrderGuard(const EdgeOrderGuard &) = delete;
  ~EdgeOrderGuard();

private:
  llvm::SmallVector<mlir::Block *> merges;
  /// By the source of an edge and its index there.
  llvm::DenseMap<std::pair<mlir::Block *, unsigned>, unsigned> positions;
};

/// Makes an op like `op` with other result types, and moves the regions to it.
/// The caller replaces `op`.
mlir::Operation *moveToNewOp(mlir::OpBuilder &builder, mlir::Operation *op,
                             mlir::TypeRange resultTypes);

} // namespace memopt::mem

#endif // MEMOPT_DIALECT_MEM_IR_TOKENS_H
