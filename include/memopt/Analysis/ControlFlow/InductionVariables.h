//===- InductionVariables.h - Values that move by a fixed step --*- C++ -*-===//

#ifndef MEMOPT_ANALYSIS_CONTROLFLOW_INDUCTIONVARIABLES_H
#define MEMOPT_ANALYSIS_CONTROLFLOW_INDUCTIONVARIABLES_H

#include "memopt/Analysis/ControlFlow/LoopInfo.h"

namespace memopt {

/// An integer or a pointer that is `first` plus a step for each iteration:
///
///     ^header(%value: i32):       // receives %first, and then %next
///       %next = llvm.add %value, %step
struct InductionVariable {
  /// For an `affine.for`, maps give the bounds, and only `value` is set.
  mlir::Value value, first;
  /// Null for the induction variable of an `scf.for`.
  mlir::Value next;
  /// Null for a pointer, whose step is the offset of `next`.
  mlir::Value step;
  bool subtracts = false;
  /// What is added, or zero if that is no constant.
  int64_t constantStep = 0;
  /// Whether it never wraps when it is read as signed, and as unsigned.
  bool staysSigned = false, staysUnsigned = false;

  bool staysIn(bool isUnsigned) const {
    return isUnsigned ? staysUnsigned : staysSigned;
  }
};

/// Matches an integer phi with two incoming values, one of which is the phi
/// plus or minus a constant. It needs no `Loop`.
std::optional<InductionVariable> matchInductionVariable(mlir::Value phi);

/// The test that stops the main induction variable of a loop.
struct LoopBound {
  /// The loop goes on while the variable has not reached `value`, has not
  /// passed it, or is not equal to it.
  enum class Kind { Before, UpTo, Until } kind;
  mlir::Value value;
  /// It tests the variable's value for the next iteration.
  bool testsNext;
  /// Absent for an `scf.for`.
  std::optional<Guard> stays;
};

/// The induction variables of one loop.
struct InductionVariables {
  llvm::SmallVector<InductionVariable, 2> all;
  /// The first is the main one, whose step is constant.
  bool hasMain = false;
  /// The range in which the main one and its bound are read.
  bool isUnsigned = false;
  std::optional<LoopBound> limit;

  const InductionVariable *find(mlir::Value value) const;
  /// The main one, if it never wraps.
  const InductionVariable *getExactMain() const {
    return hasMain && all[0].staysIn(isUnsigned) ? all.data() : nullptr;
  }
};

/// `isInvariant` says which steps and bounds are the same in every iteration.
InductionVariables
findInductionVariables(const Loop &loop,
                       llvm::function_ref<bool(mlir::Value)> isInvariant);

} // namespace memopt

#endif // MEMOPT_ANALYSIS_CONTROLFLOW_INDUCTIONVARIABLES_H
