//===- Layouts.h - How coll values lie in memory ----------------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_COLLTOLLVM_LAYOUTS_H
#define MEMOPT_LIB_CONVERSION_COLLTOLLVM_LAYOUTS_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/LLVMContext.h"

namespace memopt::coll {

/// In memory, a collection is its header, and tuples and arrays are inline. An
/// SSA value has the same form, except that a boxed one is a pointer to it.
class Layouts {
public:
  Layouts(mlir::MLIRContext *context, llvm::StringRef dataLayout);

  const mlir::LLVMTypeConverter &getConverter() const { return converter; }
  mlir::Type getValueType(mlir::Type type) {
    return converter.convertType(type);
  }
  mlir::Type getMemoryType(mlir::Type type);

  /// Returns a type with the layout that `key` has in a table, where each of
  /// its seqs is packed into two words.
  static mlir::Type getStoredType(mlir::Type key);

  /// Returns the distance between two of `type` in an array.
  uint64_t getSize(mlir::Type type);
  uint64_t getFieldOffset(mlir::Type tuple, unsigned field);

  /// A key, then a value.
  struct Slot {
    uint64_t valueOffset, size;
  };
  Slot getSlot(mlir::Type key, mlir::Type value);

private:
  llvm::Type *translate(mlir::Type type);

  mlir::LLVMTypeConverter converter;
  llvm::LLVMContext llvmContext;
  mlir::LLVM::TypeToLLVMIRTranslator translator;
  llvm::DataLayout dataLayout;
};

} // namespace memopt::coll

#endif // MEMOPT_LIB_CONVERSION_COLLTOLLVM_LAYOUTS_H
