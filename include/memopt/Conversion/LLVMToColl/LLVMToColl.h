//===- LLVMToColl.h - From the LLVM dialect to coll -------------*- C++ -*-===//

#ifndef MEMOPT_CONVERSION_LLVMTOCOLL_LLVMTOCOLL_H
#define MEMOPT_CONVERSION_LLVMTOCOLL_LLVMTOCOLL_H

#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class Module;
} // namespace llvm

namespace memopt::coll::detail {

/// The category of the pass's remarks.
inline constexpr llvm::StringLiteral kLiftRemarks = "coll-lift";

/// Returns true if `module` uses the containers of our headers.
bool usesContainers(const llvm::Module &module);

/// Returns true if it was compiled with `-fcoll-require-lift`.
bool requiresLifting(const llvm::Module &module);

/// Returns true if collections can be lowered for its target.
bool canLowerFor(const llvm::Module &module);

/// Inlines what would hide a container's uses, and promotes locals.
void prepareForLifting(llvm::Module &module);

/// Replaces the containers of a prepared module with `coll` values, and says in
/// remarks which it could not. That is an error if `isRequired`. With
/// `raiseLoops`, loops over them become folds.
mlir::LogicalResult liftContainers(mlir::ModuleOp module, bool isRequired,
                                   bool raiseLoops);

/// Makes the calls that lifting left as cheap as a template's.
void finishLifting(llvm::Module &module);

} // namespace memopt::coll::detail

#endif // MEMOPT_CONVERSION_LLVMTOCOLL_LLVMTOCOLL_H
