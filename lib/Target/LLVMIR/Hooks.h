//===- Hooks.h - Watch upstream's translations at work ----------*- C++ -*-===//
//
// Upstream says which op stands for which instruction only to dialects. So a
// dialect without ops, `memopt`, owns our attributes and forwards what it
// hears.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_TARGET_LLVMIR_HOOKS_H
#define MEMOPT_LIB_TARGET_LLVMIR_HOOKS_H

#include "mlir/IR/Attributes.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Instruction;
class MDNode;
} // namespace llvm

namespace mlir::LLVM {
class ModuleImport;
class ModuleTranslation;
} // namespace mlir::LLVM

namespace memopt::detail {

/// The kind of metadata that `importHook` hears of.
inline constexpr llvm::StringLiteral kHookMetadata = "memopt.hook";

using ImportHook =
    llvm::function_ref<void(llvm::MDNode *, mlir::LLVM::ModuleImport &)>;
using ExportHook = llvm::function_ref<void(
    mlir::Operation *, mlir::NamedAttribute,
    llvm::ArrayRef<llvm::Instruction *>, mlir::LLVM::ModuleTranslation &)>;

/// If set, is called after an instruction with `kHookMetadata` is imported.
extern thread_local ImportHook importHook;
/// If set, is called after an op is exported, for each `memopt.` attribute.
extern thread_local ExportHook exportHook;

} // namespace memopt::detail

#endif // MEMOPT_LIB_TARGET_LLVMIR_HOOKS_H
