//===- SetPool.h - One copy of each set of objects --------------*- C++ -*-===//

#ifndef MEMOPT_LIB_ANALYSIS_SETPOOL_H
#define MEMOPT_LIB_ANALYSIS_SETPOOL_H

#include "memopt/Analysis/PointsTo.h"

#include <unordered_set>

namespace memopt::detail {

class SetPool {
public:
  /// The pool's own copy of `set`, which lives as long as the pool.
  const ObjectSet *intern(const ObjectSet &set) {
    return &*sets.insert(set).first;
  }

private:
  struct Hash {
    size_t operator()(const ObjectSet &set) const {
      size_t hash = 0;
      for (ObjectId object : set)
        hash = (hash + object + 1) * 0x9e3779b97f4a7c15;
      return hash;
    }
  };
  std::unordered_set<ObjectSet, Hash> sets;
};

/// Whether `set` holds `kAllEscaped`. Safe on a set that threads share.
inline bool holdsAllEscaped(const ObjectSet &set) {
  return set.find_first() == static_cast<int>(kAllEscaped);
}

} // namespace memopt::detail

#endif // MEMOPT_LIB_ANALYSIS_SETPOOL_H
