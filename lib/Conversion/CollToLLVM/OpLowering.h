//===- OpLowering.h - Replace one op with LLVM dialect ops ------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_COLLTOLLVM_OPLOWERING_H
#define MEMOPT_LIB_CONVERSION_COLLTOLLVM_OPLOWERING_H

#include "Emitter.h"
#include "memopt/Dialect/Coll/IR/Coll.h"

namespace memopt::coll {

using Values = llvm::SmallVector<mlir::Value, 2>;

/// Each `lower` returns the op's results, with their lowered types.
class OpLowering : Emitter {
public:
  using Emitter::Emitter;

  void run(mlir::Operation *op, ColdSlots *slots);

private:
  /// A value in memory.
  struct Place {
    Type type;
    Value address;
    /// Whether it lies in a collection's own storage.
    bool isElement = false;
  };

  Value castTo(Type type, Value value);
  Value lowered(Value value) {
    return castTo(layouts.getValueType(value.getType()), value);
  }

  /// As `call`, but for a cold op the call is never inlined.
  Value callLarge(Type type, llvm::StringRef name, mlir::ValueRange arguments);

  Value load(Place place);
  Place readOnly(Place container);
  Value sizeOf(Place container);
  Value holds(Place container, Step step);
  void checkStep(Place container, Step step);
  Place enter(Place place, Step step);
  /// Follows the path of `op`, but for its last `rest` steps.
  Place follow(PathOpInterface op, size_t rest = 0);
  /// Returns the base, with the changes made since `follow`.
  Value updated() { return borrow(root.type, root.address); }
  Step getLastStep(PathOpInterface op) { return op.getPath().back(); }

  std::pair<Value, Value> checkRange(Place seq, Value from, Value to);
  Place createZero(Type type);
  Place createSized(Type type, mlir::ValueRange sizes, Value isNeeded);
  Value checkGap(Place seq, Value at);
  Value createKeySlot(Type assoc) {
    return createSlot(Layouts::getStoredType(getKeyType(assoc)));
  }
  Value moveCursor(PathOpInterface op, Value cursor, bool forward);
  Values take(PathOpInterface op);
  void overwrite(PathOpInterface op, Value value);

  Values lower(NewOp op);
  Values lower(CopyOp op);
  Values lower(KeysOp op);
  Values lower(FreeOp op);
  Values lower(InsertOp op);
  Values lower(ClaimOp op);
  Values lower(RemoveOp op);
  Values lower(InsertRangeOp op);
  Values lower(InsertZerosOp op);
  Values lower(RemoveRangeOp op);
  Values lower(ClearOp op);
  Values lower(ReserveOp op);
  Values lower(CursorFindOp op);
  Values lower(CursorLowerBoundOp op);
  Values lower(CursorKeyOp op);
  Values lower(ScanOp op);
  Values lower(RefNewOp op);
  Values lower(InvokeOp op);
  Values lower(ResumeOp op);

  // LowerWholeOps.cpp
  Value getData(Place seq);
  /// Returns the order of `op`, and the address of its captures.
  std::pair<const Order *, Value> getOrder(OrderOpInterface op);
  Value saveCaptures(mlir::ValueRange captures);
  Values filter(PathOpInterface op, Value other);
  Values lower(ConstantOp op);
  Values lower(SliceOp op);
  Values lower(FindOp op);
  Values lower(EqualOp op);
  Values lower(CompareOp op);
  Values lower(ReverseOp op);
  Values lower(SortOp op);
  Values lower(LowerBoundOp op);
  Values lower(HeapPushOp op);
  Values lower(HeapPopOp op);
  Values lower(OpaqueNewOp op);
  Values lower(ExposeOp op);
  Values lower(ApplyOp op);

  Values dispatch(mlir::Operation *op);
  Value getUnwindField(Value record, mlir::TypeRange types, unsigned number);

  Place root;
  /// Whether the path of the op is known to exist.
  bool isProved = false;
};

} // namespace memopt::coll

#endif // MEMOPT_LIB_CONVERSION_COLLTOLLVM_OPLOWERING_H
