//===- Edges.h - Branches, and what they say beside their targets -*- C++
//-*-===//

#ifndef MEMOPT_LIB_CONVERSION_STRUCTURIZE_EDGES_H
#define MEMOPT_LIB_CONVERSION_STRUCTURIZE_EDGES_H

#include "memopt/Analysis/ControlFlow/Guards.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Dialect/Mem/Utils/LoopHints.h"
#include "memopt/Transforms/BlockArguments.h"
#include "memopt/Utils/Constants.h"

namespace memopt::mem::detail {

inline constexpr llvm::StringLiteral kBranchWeights = "branch_weights";
/// Marks the `llvm.intr.assume` that does the job of `mem.spin` in a function
/// that is not encoded.
inline constexpr llvm::StringLiteral kSpinAttr = "memopt.spin";

/// The target of an edge, with the values for its arguments.
struct Jump {
  mlir::Block *target;
  llvm::SmallVector<mlir::Value> operands;
};

Jump getEdge(mlir::Operation *branch, unsigned index);

/// These make the LLVM dialect's op if that can carry the operands, and
/// otherwise that of `mem` or `cf`.
mlir::Operation *createBranch(mlir::OpBuilder &builder, mlir::Location loc,
                              const Jump &edge);
mlir::Operation *createBranch(mlir::OpBuilder &builder, mlir::Location loc,
                              mlir::Value condition, const Jump &onTrue,
                              const Jump &onFalse);

/// Makes a block before `model`, with the same kinds of arguments.
mlir::Block *createBlockLike(mlir::OpBuilder &builder, mlir::Block *model);

/// Makes each constant once, at the start of a function.
class Constants {
public:
  explicit Constants(mlir::LLVM::LLVMFuncOp function);

  mlir::Value get(const llvm::APInt &value);
  mlir::Value getBool(bool value) { return get(llvm::APInt(1, value)); }
  mlir::Value getPoison(mlir::Type type);

private:
  mlir::LLVM::LLVMFuncOp function;
  llvm::DenseMap<mlir::Attribute, mlir::Value> integers;
  llvm::DenseMap<mlir::Type, mlir::Value> poisons;
};

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_CONVERSION_STRUCTURIZE_EDGES_H
