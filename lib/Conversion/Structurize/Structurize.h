//===- Structurize.h - The steps of structurizing, in order -----*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_STRUCTURIZE_STRUCTURIZE_H
#define MEMOPT_LIB_CONVERSION_STRUCTURIZE_STRUCTURIZE_H

#include "Edges.h"

namespace memopt::mem::detail {

/// Whether `op` is a call that nothing may part from its return.
bool isMustTailCall(mlir::Operation *op);

/// Makes every op of an encoded function use the tokens of `mem.entry`, so that
/// none flows along an edge or through a region. Its returns become
/// `llvm.return`, and the tokens that they took are the result.
TokenMask detachTokens(mlir::LLVM::LLVMFuncOp function);

/// What the back edges of a loop said of it.
struct LoopHints {
  mlir::Location loc;
  mlir::NamedAttrList attributes;
};
using HintsByHeader = llvm::DenseMap<mlir::Block *, LoopHints>;

/// Takes the hints off the back edges of `body`.
HintsByHeader takeLoopHints(mlir::Region &body);

/// Leaves a function with one return no other exit.
void closeDeadEnds(mlir::LLVM::LLVMFuncOp function, Constants &constants);

/// Makes an `scf.while` of each natural loop that has one exit, which all its
/// iterations pass. Returns their regions, which may still have branches.
llvm::SmallVector<mlir::Region *> structurizeSimpleLoops(mlir::Region &body,
                                                         HintsByHeader &hints,
                                                         Constants &constants);

/// Leaves `region` a single block.
mlir::LogicalResult structurizeBranches(mlir::Region &region,
                                        HintsByHeader &hints,
                                        Constants &constants);

/// Passes as few values through branches and do-while loops as it can.
void narrowRegions(mlir::LLVM::LLVMFuncOp function);

/// Makes an `scf.for` of each `scf.while` that counts. Tokens must be detached.
void raiseCountedLoops(mlir::LLVM::LLVMFuncOp function, Constants &constants);

/// Undoes `detachTokens` on a function of one block: each op gets the tokens
/// that are current where it stands.
void attachTokens(mlir::LLVM::LLVMFuncOp function, TokenMask returned);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_CONVERSION_STRUCTURIZE_STRUCTURIZE_H
