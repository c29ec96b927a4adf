//===- Bitcode.h - The parts of runtime/ that the compiler carries -*- C++
//-*-===//
//
// The build compiles them to bitcode, which it embeds here.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIMELIBRARY_BITCODE_H
#define MEMOPT_RUNTIMELIBRARY_BITCODE_H

#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace memopt {

/// The part that all implementations of collections share.
inline constexpr llvm::StringLiteral kSupportRuntime = "support";
/// Sorting, and heaps.
inline constexpr llvm::StringLiteral kOrderRuntime = "order";
/// The part that `--mem-instrument` puts into a program.
inline constexpr llvm::StringLiteral kCheckRuntime = "check";

/// `name` is one of those above, or that of an implementation. With `Portable`
/// after it, the first or an implementation has no code that is particular to a
/// machine.
std::unique_ptr<llvm::Module> loadRuntime(llvm::StringRef name,
                                          llvm::LLVMContext &context);

/// Translates a part that `loadRuntime` has returned into the LLVM dialect.
mlir::OwningOpRef<mlir::ModuleOp>
importRuntime(std::unique_ptr<llvm::Module> part, mlir::MLIRContext *context);

/// The functions of libc that the runtime calls, or that LLVM makes calls of
/// from it. ISO C reserves them all, but only as external names.
inline constexpr llvm::StringLiteral kLibraryNames[] = {
    "malloc", "calloc", "realloc", "free",   "fflush",  "fputs", "abort",
    "strlen", "memchr", "memcmp",  "memcpy", "memmove", "memset"};

/// The machine that the embedded runtime was compiled for.
struct RuntimeTarget {
  std::string triple, dataLayout;
};
RuntimeTarget getRuntimeTarget();
bool fitsTarget(mlir::ModuleOp module, const RuntimeTarget &target);

} // namespace memopt

#endif // MEMOPT_RUNTIMELIBRARY_BITCODE_H
