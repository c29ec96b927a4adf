//===- Tokens.h - Sets of tokens --------------------------------*- C++ -*-===//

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

} // namespace memopt::mem

#endif // MEMOPT_DIALECT_MEM_IR_TOKENS_H
