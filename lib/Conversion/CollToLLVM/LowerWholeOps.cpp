//===- LowerWholeOps.cpp - The code for ops on whole collections ----------===//

#include "OpLowering.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace memopt::coll {

/// Every seq keeps its elements side by side.
Value OpLowering::getData(Place seq) {
  return call(seq.type, "value", {seq.address, word(0)});
}

Values OpLowering::lower(ConstantOp op) {
  Type type = op.getType();
  if (!op.getSize())
    return {borrow(type, createZero(type).address)};
  Value data = LLVM::AddressOfOp::create(
      *this,
      runtime.getConstant(op.getValue(), getElementType(type), op.getSize()));
  return {borrow(type, createView(type, data, word(op.getSize())))};
}

Values OpLowering::lower(SliceOp op) {
  Place seq = readOnly(follow(op));
  auto [from, to] = checkRange(seq, op.getFrom(), op.getTo());
  Value data = call(seq.type, "value", {seq.address, from});
  return {borrow(seq.type, createView(seq.type, data,
                                      LLVM::SubOp::create(*this, to, from)))};
}

Values OpLowering::lower(FindOp op) {
  Place seq = readOnly(follow(op));
  Value from = op.getFrom() ? checkGap(seq, op.getFrom()) : word(0);
  return {
      call(seq.type, "findValue",
           {seq.address,
            spill(getElementType(seq.type), lowered(op.getValue())), from})};
}

Values OpLowering::lower(EqualOp op) {
  Type type = op.getLhs().getType();
  Value lhs = spill(type, lowered(op.getLhs()));
  return {isEqual(type, lhs, spill(type, lowered(op.getRhs())), Form::Value)};
}

Values OpLowering::lower(CompareOp op) {
  Type type = op.getLhs().getType();
  Value lhs = spill(type, lowered(op.getLhs()));
  Value sign = order(type, lhs, spill(type, lowered(op.getRhs())), Form::Value);
  return {LLVM::SCmpOp::create(*this, getI32Type(), sign,
                               constant(getI32Type(), APInt(32, 0)))};
}

Values OpLowering::filter(PathOpInterface op, Value other) {
  auto [type, address, isElement] = follow(op);
  call(type, "filter",
       {address, spill(type, lowered(other)), flag(isa<IntersectOp>(*op)),
        createKeySlot(type)});
  return {updated()};
}

Values OpLowering::lower(ReverseOp op) {
  Place seq = follow(op);
  call(seq.type, "reverse", seq.address);
  return {updated()};
}

//===----------------------------------------------------------------------===//
// Order
//===----------------------------------------------------------------------===//

Value OpLowering::saveCaptures(ValueRange captures) {
  return Emitter::saveCaptures(
      llvm::to_vector(captures.getTypes()),
      llvm::map_to_vector(captures, [&](Value each) { return lowered(each); }));
}

std::pair<const Order *, Value> OpLowering::getOrder(OrderOpInterface op) {
  TypeAttr key = op.getKeyTypeAttr();
  return {runtime.intern({cast<PathOpInterface>(*op).getTargetType(),
                          op.getDescending(), op.getCalleeAttr(),
                          key ? key.getValue() : Type(),
                          llvm::to_vector(op.getCaptures().getTypes())}),
          saveCaptures(op.getCaptures())};
}

Values OpLowering::lower(SortOp op) {
  Place seq = follow(op);
  auto [order, saved] = getOrder(op);
  call(order, "sort",
       {getData(seq), sizeOf(seq), saved, flag(op.getStable()), getSite()});
  return {updated()};
}

Values OpLowering::lower(LowerBoundOp op) {
  Place seq = readOnly(follow(op));
  auto [order, saved] = getOrder(op);
  return {call(order, "lowerBound",
               {getData(seq), sizeOf(seq), saved,
                spill(getElementType(seq.type), lowered(op.getValue()))})};
}

Values OpLowering::lower(HeapPushOp op) {
  Place seq = follow(op);
  auto [order, saved] = getOrder(op);
  Type element = getElementType(seq.type);
  Value last = sizeOf(seq), value = lowered(op.getValue());
  call(seq.type, "append", {seq.address, getSite()});
  moveIn(element, value,
         call(order, "raiseHole",
              {getData(seq), last, saved, spill(element, value)}));
  return {updated()};
}

Values OpLowering::lower(HeapPopOp op) {
  Place seq = follow(op);
  auto [order, saved] = getOrder(op);
  Value size = sizeOf(seq), data = getData(seq);
  check(compare(LLVM::ICmpPredicate::ne, size, word(0)),
        runtime::Fault::BadPosition);
  Value first = moveOut(getElementType(seq.type), data);
  call(order, "refill", {data, size, saved});
  call(seq.type, "forgetLast", seq.address);
  return {updated(), first};
}

//===----------------------------------------------------------------------===//
// Buffers, opaque values and parallel loops
//===----------------------------------------------------------------------===//

Values OpLowering::lower(OpaqueNewOp op) {
  OpaqueType type = op.getType();
  StringAttr construct =
      op.getMove() && type.getMove() ? type.getMove() : type.getCopy();
  return {call({}, "collOpaqueNew",
               {op.getAddress(), word(type.getSize()),
                getUserFunction(construct, {}, 2), getSite()})};
}

Values OpLowering::lower(ExposeOp op) {
  Type type = op.getValue().getType();
  if (isa<OpaqueType>(type))
    return {lowered(op.getValue())};
  Place seq = {type, spill(type, lowered(op.getValue()))};
  auto memref = dyn_cast<MemRefType>(op.getType());
  if (!memref)
    return {getData(seq)};
  Value data = getData(seq);
  return {MemRefDescriptor::pack(*this, getLoc(), layouts.getConverter(),
                                 memref,
                                 {data, data, word(0), sizeOf(seq), word(1)})};
}

/// The step is a function, so that each thread has stack slots of its own.
Values OpLowering::lower(ApplyOp op) {
  Type type = op.getType(), element = getElementType(type);
  Place seq = {type, spill(type, lowered(op.getBase()))};
  Value saved = saveCaptures(op.getCaptures()), data = getData(seq);
  auto buildStep = [&](Emitter &emitter, ValueRange) {
    emitter.buildApplyStep(op.getCalleeAttr(), element,
                           llvm::to_vector(op.getCaptures().getTypes()));
    return Value();
  };
  Value zero = arith::ConstantIndexOp::create(*this, 0),
        one = arith::ConstantIndexOp::create(*this, 1);
  Value size = arith::IndexCastOp::create(*this, getIndexType(), sizeOf(seq));
  auto loop = scf::ParallelOp::create(*this, zero, size, one);
  setInsertionPointToStart(loop.getBody());
  Value position = arith::IndexCastOp::create(*this, getI64Type(),
                                              loop.getInductionVars()[0]);
  callHelper(type, op.getCallee(), {}, {data, position, saved}, buildStep);
  setInsertionPointAfter(loop);
  return {borrow(type, seq.address)};
}

} // namespace memopt::coll
