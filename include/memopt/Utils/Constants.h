//===- Constants.h - The values of integer constants ------------*- C++ -*-===//

#ifndef MEMOPT_UTILS_CONSTANTS_H
#define MEMOPT_UTILS_CONSTANTS_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/Value.h"
#include "llvm/ADT/APInt.h"

namespace memopt {

/// The value of an integer constant, at the width of its type. MLIR's matchers
/// give that of its attribute, which in the LLVM dialect may differ.
std::optional<llvm::APInt> getConstantInt(mlir::Value value);

/// The same, but also for an `index`, and for a constant that is frozen.
std::optional<llvm::APInt> getConstantIntOrIndex(mlir::Value value);

/// A poison value: that of the LLVM dialect within an `llvm.func`, if it has
/// the type, and otherwise that of `ub`.
mlir::Value buildPoison(mlir::OpBuilder &builder, mlir::Location loc,
                        mlir::Type type);

bool isPoison(mlir::Value value);

} // namespace memopt

#endif // MEMOPT_UTILS_CONSTANTS_H
