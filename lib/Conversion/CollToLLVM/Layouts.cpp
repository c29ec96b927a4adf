//===- Layouts.cpp - How coll values lie in memory ------------------------===//

#include "Layouts.h"

#include "memopt/Dialect/Coll/IR/Coll.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "llvm/IR/DerivedTypes.h"

using namespace mlir;

namespace memopt::coll {

Layouts::Layouts(MLIRContext *context, StringRef dataLayout)
    : converter(context), translator(llvmContext), dataLayout(dataLayout) {
  converter.addConversion([this](Type type) -> std::optional<Type> {
    if (!isa<CollDialect>(type.getDialect()))
      return std::nullopt;
    return isBoxed(type) ? LLVM::LLVMPointerType::get(type.getContext())
                         : getMemoryType(type);
  });
}

Type Layouts::getMemoryType(Type type) {
  MLIRContext *context = type.getContext();
  Type pointer = LLVM::LLVMPointerType::get(context);
  if (isa<RefType, OpaqueType>(type))
    return pointer;
  if (auto array = dyn_cast<ArrayType>(type))
    return LLVM::LLVMArrayType::get(getMemoryType(array.getElementType()),
                                    array.getSize());
  SmallVector<Type> fields;
  if (auto tuple = dyn_cast<TupleType>(type)) {
    for (Type field : tuple.getFieldTypes())
      fields.push_back(getMemoryType(field));
  } else if (isCollection(type)) {
    fields.assign(getImplementation(type).headerWords,
                  IntegerType::get(context, 64));
    fields.front() = pointer;
  } else if (!isa<NoneType>(type)) {
    return converter.convertType(type);
  }
  return LLVM::LLVMStructType::getLiteral(context, fields);
}

Type Layouts::getStoredType(Type key) {
  MLIRContext *context = key.getContext();
  if (isa<SeqType>(key))
    return TupleType::get(context,
                          SmallVector<Type>(2, IntegerType::get(context, 64)));
  if (!isa<TupleType>(key) || isFlat(key))
    return key;
  return withChildTypes(key,
                        llvm::map_to_vector(getChildTypes(key), getStoredType));
}

llvm::Type *Layouts::translate(Type type) {
  return translator.translateType(getMemoryType(type));
}

uint64_t Layouts::getSize(Type type) {
  return dataLayout.getTypeAllocSize(translate(type));
}

uint64_t Layouts::getFieldOffset(Type tuple, unsigned field) {
  return dataLayout.getStructLayout(cast<llvm::StructType>(translate(tuple)))
      ->getElementOffset(field);
}

Layouts::Slot Layouts::getSlot(Type key, Type value) {
  const llvm::StructLayout *layout = dataLayout.getStructLayout(
      llvm::StructType::get(translate(key), translate(value)));
  return {layout->getElementOffset(1), layout->getSizeInBytes()};
}

} // namespace memopt::coll
