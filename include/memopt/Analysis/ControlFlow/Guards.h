//===- Guards.h - The conditions that hold where a block runs ---*- C++ -*-===//

#ifndef MEMOPT_ANALYSIS_CONTROLFLOW_GUARDS_H
#define MEMOPT_ANALYSIS_CONTROLFLOW_GUARDS_H

#include "mlir/IR/Dominance.h"

namespace memopt {

/// A condition, and the value that it is known to have.
struct Guard {
  mlir::Value condition;
  bool holds;
  bool operator==(const Guard &) const = default;
};

/// Whether `op` takes its first edge if its first operand is true, and
/// otherwise its second.
bool isConditionalBranch(mlir::Operation *op);

/// The tests that control has passed to reach `block`, the nearest first. Only
/// the nearest few dominators are looked at.
llvm::SmallVector<Guard> getGuards(mlir::Block *block,
                                   const mlir::DominanceInfo &dominance);

/// `guard`, and then the parts of it that are known too: both sides of an `and`
/// that holds or of an `or` that does not, and the operand of a negation.
llvm::SmallVector<Guard> splitGuard(Guard guard);

/// A comparison of two integers or pointers that is known to hold.
struct Comparison {
  enum class Kind { Less, LessOrEqual, Equal, Unequal } kind;
  mlir::Value left, right;
  bool isUnsigned;
  bool operator==(const Comparison &) const = default;
};

/// What `guard` says, if its condition is an `llvm.icmp` or an `arith.cmpi`.
/// For example, where `a >= b` does not hold, `a` is less than `b`.
std::optional<Comparison> getComparison(const Guard &guard);

} // namespace memopt

#endif // MEMOPT_ANALYSIS_CONTROLFLOW_GUARDS_H
