//===- Counters.h - Values that move by a fixed step ------------*- C++ -*-===//

#ifndef MEMOPT_LIB_ANALYSIS_LOOPS_COUNTERS_H
#define MEMOPT_LIB_ANALYSIS_LOOPS_COUNTERS_H

#include "Invariants.h"

namespace memopt::loops {

/// An integer or a pointer that is `first` plus a step for each iteration.
struct Counter {
  mlir::Value value, first;
  /// Null for the induction variable of an `scf.for`.
  mlir::Value next;
  /// Null for a pointer, whose step is the offset of `next`.
  mlir::Value step;
  bool subtracts = false;
  /// What is added, or zero if that is no constant.
  int64_t constantStep = 0;
  /// It stays in the signed range; in the unsigned range.
  bool staysSigned = false, staysUnsigned = false;

  bool staysIn(bool isUnsigned) const {
    return isUnsigned ? staysUnsigned : staysSigned;
  }
};

/// The test that stops the main counter of a loop.
struct Limit {
  enum class Kind { Before, UpTo, Until } kind;
  mlir::Value value;
  /// It tests the counter's value for the next iteration.
  bool testsNext;
  /// Absent for an `scf.for`.
  std::optional<Guard> stays;
};

struct Counters {
  llvm::SmallVector<Counter, 2> all;
  /// The first is the main counter, whose step is constant.
  bool hasMain = false;
  /// The range in which the main counter and its limit are read.
  bool isUnsigned = false;
  std::optional<Limit> limit;

  const Counter *find(mlir::Value value) const;
  /// The main counter, if it never wraps.
  const Counter *getExactMain() const {
    return hasMain && all[0].staysIn(isUnsigned) ? all.data() : nullptr;
  }
};

Counters findCounters(const Loop &loop, Invariants &invariants);

/// A comparison that is known to hold.
struct Comparison {
  enum class Kind { Less, LessOrEqual, Equal, Unequal } kind;
  mlir::Value left, right;
  bool isUnsigned;
};
std::optional<Comparison> getComparison(const Guard &guard);

/// Also for an `index`, and for a constant that is frozen.
std::optional<llvm::APInt> getConstant(mlir::Value value);

} // namespace memopt::loops

#endif // MEMOPT_LIB_ANALYSIS_LOOPS_COUNTERS_H
