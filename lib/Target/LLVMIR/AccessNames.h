//===- AccessNames.h - What the source calls a load or store ----*- C++ -*-===//

#ifndef MEMOPT_LIB_TARGET_LLVMIR_ACCESSNAMES_H
#define MEMOPT_LIB_TARGET_LLVMIR_ACCESSNAMES_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instruction.h"

namespace memopt::detail {

/// Spells addresses as the source would, by the types of debug info. Those
/// types do not enter MLIR, so this works on LLVM IR.
class AccessNamer {
public:
  explicit AccessNamer(const llvm::Module &module) : module(module) {}

  /// If `instruction` is a load or store, adds its names to the location of
  /// `op`, where the functions of `SourceNames.h` find them.
  void attach(llvm::Instruction &instruction, mlir::Operation *op);

private:
  class Lvalue;
  struct Variable {
    const llvm::DIVariable *info = nullptr;
    /// It lives at the address. Otherwise the address is its value.
    bool isInMemory = false;
    bool isInlined = false;
  };

  Variable findVariable(llvm::Value *value);
  std::optional<Lvalue> findLvalue(llvm::Value *address, uint64_t size,
                                   unsigned depth);
  const llvm::DICompositeType *findRecord(llvm::StringRef name);

  const llvm::Module &module;
  llvm::DenseMap<llvm::Value *, Variable> variables;
  /// By the name that TBAA uses. Null where different structs share a name.
  std::optional<llvm::StringMap<const llvm::DICompositeType *>> records;
};

} // namespace memopt::detail

#endif // MEMOPT_LIB_TARGET_LLVMIR_ACCESSNAMES_H
