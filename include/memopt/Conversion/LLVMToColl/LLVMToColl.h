//===- LLVMToColl.h - From the LLVM dialect to coll -------------*- C++ -*-===//

#ifndef MEMOPT_CONVERSION_LLVMTOCOLL_LLVMTOCOLL_H
#define MEMOPT_CONVERSION_LLVMTOCOLL_LLVMTOCOLL_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace llvm {
class Module;
} // namespace llvm

namespace memopt::coll {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "memopt/Conversion/LLVMToColl/Passes.h.inc"

namespace detail {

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

/// Makes the calls that lifting left as cheap as a template's.
void finishLifting(llvm::Module &module);

} // namespace detail
} // namespace memopt::coll

#endif // MEMOPT_CONVERSION_LLVMTOCOLL_LLVMTOCOLL_H
