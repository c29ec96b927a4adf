//===- Phis.h - The values that meet where paths do -------------*- C++ -*-===//
//
// A phi is a block argument, or a result or region argument of an `scf` op.
// Each receives one operand from each edge that leads to it.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_ANALYSIS_CONTROLFLOW_PHIS_H
#define MEMOPT_ANALYSIS_CONTROLFLOW_PHIS_H

#include "mlir/IR/Block.h"
#include "mlir/IR/Value.h"

namespace memopt {

/// Whether `op` is one of the ops whose results and region arguments are phis:
/// `if`, `for`, `while`, `index_switch` and `execute_region` of `scf`, and `if`
/// and `for` of `affine`.
bool isStructured(mlir::Operation *op);

/// The same for the `scf` dialect alone.
bool isStructuredSCF(mlir::Operation *op);

/// Whether `op` is an `scf.for` or an `affine.for`. The first argument of its
/// body is the induction variable, and its last operands are the initial values
/// of the others.
bool isCountedLoop(mlir::Operation *op);

/// Whether `op` is an `scf.if` or an `affine.if`. Its second region may be
/// empty.
bool isIfElse(mlir::Operation *op);

/// Whether `op` is an `scf.yield` or an `affine.yield`.
bool isYield(mlir::Operation *op);

/// The value that the edge `edge` passes for the argument `argument` of its
/// target, or null if the branch does not say.
mlir::Value getIncomingValue(mlir::BlockOperand &edge,
                             mlir::BlockArgument argument);

/// The block argument that receives the operand `use`, or null if it is not
/// passed along an edge.
mlir::BlockArgument getReceivingArgument(mlir::OpOperand &use);

/// Whether every edge into `block` says what it passes, so that arguments can
/// be added and removed. False for the first block of a region.
bool hasEditableArguments(mlir::Block *block);

/// The operands that `phi` merges. It is empty for any other value.
llvm::SmallVector<mlir::OpOperand *> getIncoming(mlir::Value phi);
/// The phis that `use` passes its value to.
llvm::SmallVector<mlir::Value, 2> getReceivers(mlir::OpOperand &use);
/// Looks through the phis that receive one value on all edges. The result may
/// be defined in a region, and so be out of scope where `value` is used.
mlir::Value lookThroughPhis(mlir::Value value);

/// The one value that `pointer` is derived from, by GEPs and phis, on every
/// path. It is null if there are several.
mlir::Value findUnderlyingPointer(mlir::Value pointer);

} // namespace memopt

#endif // MEMOPT_ANALYSIS_CONTROLFLOW_PHIS_H
