//===- SetPool.h - One copy of each set of objects --------------*- C++ -*-===//

#ifndef MEMOPT_SUPPORT_SETPOOL_H
#define MEMOPT_SUPPORT_SETPOOL_H

#include "llvm/ADT/SparseBitVector.h"

#include <unordered_set>

namespace memopt::detail {

/// Interns sets of numbers, so that equal sets can be compared by their
/// address.
class SetPool {
public:
  using Set = llvm::SparseBitVector<>;

  /// The pool's own copy of `set`, which lives as long as the pool.
  const Set *intern(const Set &set) { return &*sets.insert(set).first; }

private:
  struct Hash {
    size_t operator()(const Set &set) const {
      size_t hash = 0;
      for (unsigned member : set)
        hash = (hash + member + 1) * 0x9e3779b97f4a7c15;
      return hash;
    }
  };
  std::unordered_set<Set, Hash> sets;
};

} // namespace memopt::detail

#endif // MEMOPT_SUPPORT_SETPOOL_H
