//===- Entries.h - The ways into a compiled module --------------*- C++ -*-===//
//
// Each function that can be called gets an entry point `void(const char *)`,
// which takes the arguments and adds the results as Signature.h lays them out.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_EXECUTIONENGINE_ENTRIES_H
#define MEMOPT_LIB_EXECUTIONENGINE_ENTRIES_H

#include "memopt/ExecutionEngine/Signature.h"
#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class Module;
} // namespace llvm

namespace memopt::jit {

class Host;

inline constexpr llvm::StringLiteral kEntryPrefix = "memopt.jit.entry.";

/// An `array<i1>` on a `func.func`, which says for each integer type in its
/// signature but `i1`, from left to right, whether it is signed.
inline constexpr llvm::StringLiteral kSignedAttrName = "memopt.signed";

/// An array of `"bytes"`, `"str"` or `"list"` on a `func.func`, which says for
/// each seq of `i8` in its signature, from left to right, what it is to Python.
inline constexpr llvm::StringLiteral kStringsAttrName = "memopt.strings";

/// Nothing if NumPy has no such array.
std::optional<ValueType> describeMemRef(mlir::BaseMemRefType type);

/// Whether the function of `argument`, a memref, may write to it.
bool mayWriteThrough(mlir::BlockArgument argument, mlir::SymbolTable &symbols);

/// Whether a buffer may be reachable after the call that allocated it, other
/// than through a result, or may be freed by outside code.
bool mayKeepBuffers(mlir::ModuleOp module);

bool hasOpOfDialect(mlir::ModuleOp module,
                    llvm::function_ref<bool(llvm::StringRef)> isWanted);

/// Lowers `linalg`, vector transfers and views, which `--coll-lower` does not.
mlir::LogicalResult lowerToLoops(mlir::ModuleOp module);
/// Lowers the arithmetic that `--coll-lower` has left.
mlir::LogicalResult lowerTheRest(mlir::ModuleOp module);

/// Gives each public `func.func` an entry point, and takes `module` to the LLVM
/// dialect, so that its storage and its faults go through `host`.
mlir::LogicalResult lowerWithEntries(mlir::ModuleOp module, Host &host,
                                     std::vector<Signature> &signatures);

/// Gives an entry point to each function that `module` exports, and that is not
/// yet among `signatures`. Debug info tells what LLVM's types leave open.
void addNativeEntries(llvm::Module &module, std::vector<Signature> &signatures);

/// Reduces debug info to line tables, and to what `addNativeEntries` reads.
void keepLinesAndSignatures(llvm::Module &module);

} // namespace memopt::jit

#endif // MEMOPT_LIB_EXECUTIONENGINE_ENTRIES_H
