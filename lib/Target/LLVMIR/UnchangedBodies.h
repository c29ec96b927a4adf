//===- UnchangedBodies.h - The bodies that need not be exported -*- C++ -*-===//
//
// Inside a compiler, our passes run after most of LLVM's, and leave most
// functions as they found them. The module still has those bodies, so there is
// no need to verify, export and merge them.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_TARGET_LLVMIR_UNCHANGEDBODIES_H
#define MEMOPT_LIB_TARGET_LLVMIR_UNCHANGEDBODIES_H

#include "Remainder.h"
#include "llvm/Support/xxhash.h"

namespace memopt::detail {

class UnchangedBodies {
public:
  /// Notes the bodies of `view`, which has just been imported from `module`.
  UnchangedBodies(mlir::ModuleOp view, const llvm::Module &module);

  /// Replaces each body that is still the same with an `llvm.unreachable`, and
  /// has `remainder` keep the original.
  void leaveOut(mlir::ModuleOp view, Remainder &remainder) const;

private:
  /// By the name of the function.
  llvm::DenseMap<mlir::StringAttr, llvm::XXH128_hash_t> digests;
};

} // namespace memopt::detail

#endif // MEMOPT_LIB_TARGET_LLVMIR_UNCHANGEDBODIES_H
