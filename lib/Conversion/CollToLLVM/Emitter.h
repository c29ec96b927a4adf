//===- Emitter.h - LLVM dialect code that handles values --------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_COLLTOLLVM_EMITTER_H
#define MEMOPT_LIB_CONVERSION_COLLTOLLVM_EMITTER_H

#include "RuntimeInstances.h"
#include "memopt/RuntimeLibrary/Fault.h"
#include "mlir/IR/Builders.h"

namespace memopt::coll {

/// The leading scalars of a value that fit in one word, by which a radix sort
/// can order it. A string gives its first bytes.
struct SortWord {
  SortWord() = default;
  explicit SortWord(mlir::Type type);

  struct Part {
    /// The fields that lead to it.
    llvm::SmallVector<unsigned, 2> fields;
    /// How many of its top bits count.
    unsigned bits;
  };
  llvm::SmallVector<Part, 2> parts;
  /// Whether the word decides the whole order.
  bool isExact = false;
};

/// The address of a cold op's slot escapes, so each would add to the frame. The
/// cold ops of a function therefore use the same slots, one op after another.
struct ColdSlots {
  llvm::SmallVector<mlir::LLVM::AllocaOp> free, inUse;
};

/// A `type` below is a coll element type, a `value` is of its lowered type, and
/// an `address` points to one in memory.
class Emitter : public mlir::ImplicitLocOpBuilder {
public:
  /// Emits before `op`.
  Emitter(Runtime &runtime, mlir::Operation *op);
  /// Emits the body of a new function.
  Emitter(Runtime &runtime, mlir::LLVM::LLVMFuncOp function);

  /// Emits the body of the function `name` of Export.h, or of ExportOrder.cpp.
  void buildHook(Subject subject, llvm::StringRef name);
  /// Emits the body of a function of the elements' address, a position and the
  /// captures, which has `callee` update that element.
  void buildApplyStep(mlir::FlatSymbolRefAttr callee, mlir::Type element,
                      llvm::ArrayRef<mlir::Type> captures);

protected:
  using Value = mlir::Value;
  using Type = mlir::Type;

  Type getPointerType() { return getType<mlir::LLVM::LLVMPointerType>(); }
  Value constant(Type type, const llvm::APInt &bits);
  Value word(uint64_t bits) { return constant(getI64Type(), {64, bits}); }
  Value compare(mlir::LLVM::ICmpPredicate predicate, Value lhs, Value rhs);
  Value flag(bool holds) { return constant(getI1Type(), {1, holds}); }
  Value null() { return mlir::LLVM::ZeroOp::create(*this, getPointerType()); }
  Value isNotNull(Value pointer);

  /// Calls what `Runtime::getFunction` gives.
  Value call(Subject subject, llvm::StringRef name, mlir::ValueRange arguments);
  /// Calls a function that `buildBody` emits, once for each `subject` and
  /// `name`. That gets the new function's arguments, and returns its result or
  /// null.
  using BuildBody = llvm::function_ref<Value(Emitter &, mlir::ValueRange)>;
  Value callHelper(Subject subject, llvm::StringRef name, Type result,
                   mlir::ValueRange arguments, BuildBody buildBody);
  /// Returns the address of the program's function `name`, or null without one.
  Value getUserFunction(mlir::StringAttr name, Type result, unsigned pointers);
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
  /// Returns the address of a header that borrows `count` elements at `data`.
  Value createView(Type seq, Value data, Value count);

  /// Returns the address of a record of `values`, which have `types`.
  Value saveCaptures(llvm::ArrayRef<Type> types, mlir::ValueRange values);
  /// Calls an outlined function with `arguments`, and then the captures at
  /// `saved`.
  Value callOutlined(mlir::FlatSymbolRefAttr callee, mlir::ValueRange arguments,
                     llvm::ArrayRef<Type> types, Value saved);

  /// Frees what the value at `address` owns.
  void drop(Type type, Value address) { visitOwned(type, address, {}, {}); }
  /// Gives a bytewise copy at `address` storage of its own.
  void unshare(Type type, Value address);
  /// Frees the heap object at `address`, which may be null.
  void freeObject(Type type, Value address);

  /// Returns the address of the key in the form that a table stores. It
  /// borrows.
  Value spillKey(Type type, Value key);
  /// Returns a key that borrows from the stored one at `address`.
  Value unpackKey(Type type, Value address);

  /// How values lie in memory: as SSA values do, or as a table stores keys.
  enum class Form { Value, Stored };
  /// `pending` is as in Nesting.h, or null.
  Value isEqual(Type type, Value lhs, Value rhs, Form form, Value pending = {});
  /// Returns an `i32` with the sign of the comparison.
  Value order(Type type, Value lhs, Value rhs, Form form);

  Runtime &runtime;
  Layouts &layouts;
  mlir::LLVM::LLVMFuncOp function;
  /// If the op is cold, the slots that its function's cold ops share.
  ColdSlots *coldSlots = nullptr;

private:
  mlir::LLVM::LLVMFuncOp getHelper(Subject subject, llvm::StringRef name,
                                   Type result, mlir::TypeRange inputs,
                                   BuildBody buildBody);
  /// Emits a loop over the positions of `array`, and goes on after it.
  void forEachPosition(Type array, llvm::function_ref<void(Value)> buildStep);

  /// Drops what the value owns, or with a `site` clones that.
  void visitOwned(Type type, Value address, Value site, Value pending);
  /// The same, for a stored key.
  void visitKey(Type type, Value address, Value site);
  /// Calls "drop", "clone" or "equal" on a collection. `operand` is what they
  /// take after the header.
  Value callVisit(Type collection, llvm::StringRef name, Value header,
                  Value operand, Value pending);
  Value buildOrderHook(const Order &order, llvm::StringRef name);

  // Keys.cpp
  Value makeCanonical(Type type, Value key);
  void packKey(Type type, Value from, Value to);
  void unpackKey(Type type, Value from, Value to);
  /// Returns the address of a seq's header, in either form.
  Value getHeader(Type seq, Value address, Form form);
  Value getField(Type tuple, Value address, unsigned field, Form form);
  /// A scalar of a key, as an integer. What owns memory gives its digest.
  struct KeyPart {
    Type type;
    Value bits;
  };
  void loadKeyParts(Type type, Value address, Form form,
                    llvm::SmallVectorImpl<KeyPart> &parts);
  Value digestKey(Type type, Value address, Form form);

  // Compare.cpp
  /// Returns an integer whose unsigned order is that of the scalar.
  Value toOrdered(const KeyPart &part);
  Value compareFlat(Type type, Value lhs, Value rhs, Form form, bool less);
  /// Compares a tuple or an array, part by part.
  Value compareParts(Type type, Value lhs, Value rhs, Form form, Value pending,
                     bool orders);
  Value isLess(Type type, Value lhs, Value rhs, Form form);
  Value getSortWord(Type type, Value address);
};

/// Replaces a coll op with LLVM dialect ops, between casts. With `coldSlots`,
/// it calls the runtime's code, which is otherwise inlined.
void lowerOp(Runtime &runtime, mlir::Operation *op, ColdSlots *coldSlots);

} // namespace memopt::coll

#endif // MEMOPT_LIB_CONVERSION_COLLTOLLVM_EMITTER_H
