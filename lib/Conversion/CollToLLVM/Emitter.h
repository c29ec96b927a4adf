//===- Emitter.h - LLVM dialect code that handles values --------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_COLLTOLLVM_EMITTER_H
#define MEMOPT_LIB_CONVERSION_COLLTOLLVM_EMITTER_H

#include "RuntimeInstances.h"
#include "memopt/RuntimeLibrary/Fault.h"
#include "mlir/IR/Builders.h"

namespace memopt::coll {

/// A `type` below is a coll element type, a `value` is of its lowered type, and
/// an `address` points to one in memory.
class Emitter : public mlir::ImplicitLocOpBuilder {
public:
  /// Emits before `op`.
  Emitter(Runtime &runtime, mlir::Operation *op);
  /// Emits the body of a new function.
  Emitter(Runtime &runtime, mlir::LLVM::LLVMFuncOp function);

  /// Emits the body of the function `name` of Export.h, for `collection`.
  void buildHook(mlir::Type collection, llvm::StringRef name);

protected:
  using Value = mlir::Value;
  using Type = mlir::Type;

  Type getPointerType() { return getType<mlir::LLVM::LLVMPointerType>(); }
  Value constant(Type type, const llvm::APInt &bits);
  Value word(uint64_t bits) { return constant(getI64Type(), {64, bits}); }
  Value compare(mlir::LLVM::ICmpPredicate predicate, Value lhs, Value rhs);
  Value isNotNull(Value pointer);

  /// Calls what `Runtime::getFunction` gives.
  Value call(Type collection, llvm::StringRef name, mlir::ValueRange arguments);
  Value getSite();
  /// Emits nothing if checks are off.
  void check(Value condition, runtime::Fault fault);

  Value createSlot(Type type);
  Value allocate(Type type, bool zeroed);
  Value getField(Type tuple, Value address, unsigned field);
  Value getElement(Type array, Value address, Value position);

  /// Returns the address of the value, or of a bytewise copy of it.
  Value spill(Type type, Value value);
  /// Returns memory for a new value, which `borrow` then yields.
  Value createHome(Type type);
  /// Returns a value that shares the storage at `address`.
  Value borrow(Type type, Value address);
  /// Returns a value that takes over the storage at `address`.
  Value moveOut(Type type, Value address);
  /// Moves the storage of `value` to `address`.
  void moveIn(Type type, Value value, Value address);
  void copyBytes(Type type, Value from, Value to);
  void setZero(Type type, Value address);

  /// Frees the collections at `address`.
  void drop(Type type, Value address) { visitCollections(type, address, {}); }
  /// Gives a bytewise copy at `address` storage of its own.
  void unshare(Type type, Value address);
  /// Frees the heap object at `address`, which may be null.
  void freeObject(Type type, Value address);

  /// Returns the address of the key in canonical form.
  Value spillKey(Type type, Value key);

  Runtime &runtime;
  Layouts &layouts;
  mlir::LLVM::LLVMFuncOp function;

private:
  /// Drops them, or with a `site` clones them.
  void visitCollections(Type type, Value address, Value site);
  void buildArrayVisitor(Type array);

  Value makeCanonical(Type type, Value key);
  /// A scalar of a key, as an integer.
  struct KeyPart {
    Type type;
    Value bits;
  };
  void loadKeyParts(Type type, Value address,
                    llvm::SmallVectorImpl<KeyPart> &parts);
  Value digestKey(Type type, Value address);
  Value compareKeys(Type type, Value lhs, Value rhs, bool less);
};

/// Replaces a coll op with LLVM dialect ops, between casts.
void lowerOp(Runtime &runtime, mlir::Operation *op);

} // namespace memopt::coll

#endif // MEMOPT_LIB_CONVERSION_COLLTOLLVM_EMITTER_H
