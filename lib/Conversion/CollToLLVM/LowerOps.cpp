//===- LowerOps.cpp - The code for each op --------------------------------===//
//
// Ownership has been assigned, so every update works in place, and probes have
// been shared, so paths hold cursors instead of keys. An op puts its base in
// memory, follows its path to an address, and works there. Once the runtime is
// inlined, LLVM keeps the base in registers.
//
//===----------------------------------------------------------------------===//

#include "OpLowering.h"
#include "memopt/Dialect/Coll/Transforms/LoopPasses.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace memopt::coll {

using runtime::Fault;
using Predicate = LLVM::ICmpPredicate;

constexpr uint64_t kNoCursor = ~uint64_t(0);

Value OpLowering::castTo(Type type, Value value) {
  if (value.getType() == type)
    return value;
  return UnrealizedConversionCastOp::create(*this, type, value).getResult(0);
}

Value OpLowering::callLarge(Type type, StringRef name, ValueRange arguments) {
  Value result = call(type, name, arguments);
  result.getDefiningOp<LLVM::CallOp>().setNoInline(coldSlots != nullptr);
  return result;
}

//===----------------------------------------------------------------------===//
// Paths
//===----------------------------------------------------------------------===//

Value OpLowering::load(Place place) {
  Value value = borrow(place.type, place.address);
  if (place.isElement && isCollection(place.type))
    value.getDefiningOp<LLVM::LoadOp>().setAliasScopesAttr(
        runtime.getHeaderScopes());
  return value;
}

/// Returns the place of the same container, whose header must not be changed.
OpLowering::Place OpLowering::readOnly(Place container) {
  if (!container.isElement || !isCollection(container.type))
    return container;
  return {container.type, spill(container.type, load(container))};
}

Value OpLowering::sizeOf(Place container) {
  if (auto array = dyn_cast<ArrayType>(container.type))
    return word(array.getSize());
  return call(container.type, "size", container.address);
}

Value OpLowering::holds(Place container, Step step) {
  Value index = lowered(step.value);
  if (!isa<AssocType>(container.type))
    return compare(Predicate::ult, index, sizeOf(container));
  assert(step.kind != Step::kIndex && "probes were not shared");
  if (step.kind == Step::kFound)
    return compare(Predicate::ne, index, word(kNoCursor));
  return call(container.type, "holds", {container.address, index});
}

void OpLowering::checkStep(Place container, Step step) {
  if (runtime.getOptions().checks && !isProved)
    check(holds(container, step), step.kind == Step::kAt ? Fault::BadCursor
                                  : step.kind == Step::kFound
                                      ? Fault::AbsentKey
                                      : Fault::BadPosition);
}

OpLowering::Place OpLowering::enter(Place place, Step step) {
  Type part = getPartType(place.type, step.kind);
  if (step.isField())
    return {part, getField(place.type, place.address, step.kind),
            place.isElement};
  place = readOnly(place);
  checkStep(place, step);
  Value index = lowered(step.value);
  if (isa<ArrayType>(place.type))
    return {part, getElement(place.type, place.address, index),
            place.isElement};
  return {part, call(place.type, "value", {place.address, index}), true};
}

OpLowering::Place OpLowering::follow(PathOpInterface op, size_t rest) {
  Value base = lowered(op.getBase());
  root.type = op.getTypeAt(0);
  if (isa<RefType>(op.getBase().getType())) {
    check(isNotNull(base), Fault::NullRef);
    root.address = base;
  } else {
    root.address = spill(root.type, base);
  }
  Place place = root;
  Path path = op.getPath();
  for (Step step : PathRef(path).drop_back(rest))
    place = enter(place, step);
  return place;
}

std::pair<Value, Value> OpLowering::checkRange(Place seq, Value from,
                                               Value to) {
  Value size = sizeOf(seq);
  from = from ? lowered(from) : word(0);
  to = to ? lowered(to) : size;
  check(compare(Predicate::ule, from, to), Fault::BadPosition);
  check(compare(Predicate::ule, to, size), Fault::BadPosition);
  return {from, to};
}

//===----------------------------------------------------------------------===//
// Making and freeing
//===----------------------------------------------------------------------===//

OpLowering::Place OpLowering::createZero(Type type) {
  if (isBoxed(type))
    return {type, allocate(type, /*zeroed=*/true)};
  Value slot = createSlot(type);
  setZero(type, slot);
  return {type, slot};
}

/// Below a level of size 0, no size can fault.
OpLowering::Place OpLowering::createSized(Type type, ValueRange sizes,
                                          Value isNeeded) {
  Place seq = createZero(type);
  Value size = lowered(sizes.front());
  if (isNeeded)
    size = LLVM::SelectOp::create(*this, isNeeded, size, word(0));
  if (sizes.size() == 1) {
    call(type, "fillZeros", {seq.address, size, getSite()});
    return seq;
  }
  Place model = createSized(getElementType(type), sizes.drop_front(),
                            compare(Predicate::ne, size, word(0)));
  call(type, "fillCopies", {seq.address, size, model.address, getSite()});
  drop(model.type, model.address);
  return seq;
}

Values OpLowering::lower(NewOp op) {
  Type type = op.getType();
  if (!op.getSizes().empty())
    return {borrow(type, createSized(type, op.getSizes(), {}).address)};
  if (isBoxed(type))
    return {createZero(type).address};
  return {LLVM::ZeroOp::create(*this, layouts.getValueType(type))};
}

Values OpLowering::lower(CopyOp op) {
  auto [type, source, isElement] = follow(op);
  if (!op.getFrom() && !op.getTo()) {
    Value home = createHome(type);
    copyBytes(type, source, home);
    unshare(type, home);
    return {borrow(type, home)};
  }
  auto [from, to] = checkRange({type, source}, op.getFrom(), op.getTo());
  Value home = createZero(type).address;
  call(type, "insertRange", {home, word(0), source, from, to, getSite()});
  return {borrow(type, home)};
}

/// The default seq keeps its elements in one block.
Values OpLowering::lower(KeysOp op) {
  Place assoc = follow(op), keys = createZero(op.getType());
  call(keys.type, "fillZeros", {keys.address, sizeOf(assoc), getSite()});
  call(assoc.type, "keys",
       {assoc.address, call(keys.type, "value", {keys.address, word(0)})});
  return {borrow(keys.type, keys.address)};
}

Values OpLowering::lower(FreeOp op) {
  Type type = op.getValue().getType();
  Value address = spill(type, lowered(op.getValue()));
  drop(type, address);
  if (isBoxed(type))
    call({}, "collRelease", address);
  return {};
}

Values OpLowering::lower(RefNewOp op) {
  Type type = op.getType().getObjectType();
  Value object = allocate(type, /*zeroed=*/!op.getValue());
  if (op.getValue())
    moveIn(type, lowered(op.getValue()), object);
  return {object};
}

//===----------------------------------------------------------------------===//
// Updates
//===----------------------------------------------------------------------===//

void OpLowering::overwrite(PathOpInterface op, Value value) {
  Place place = follow(op);
  drop(place.type, place.address);
  moveIn(place.type, lowered(value), place.address);
  if (place.isElement && !hasStorage(place.type) && layouts.getSize(place.type))
    cast<LLVM::StoreOp>(*std::prev(getInsertionPoint()))
        .setNoaliasScopesAttr(runtime.getHeaderScopes());
}

Values OpLowering::take(PathOpInterface op) {
  auto [type, address, isElement] = follow(op);
  Value element = moveOut(type, address);
  setZero(type, address);
  return isa<TakeOp>(*op) ? Values{updated(), element} : Values{element};
}

Values OpLowering::lower(InsertOp op) {
  Place seq = follow(op, 1);
  assert(isa<SeqType>(seq.type) && "probes were not shared");
  Value address;
  if (Value index = getLastStep(op).value) {
    Value position = lowered(index);
    check(compare(Predicate::ule, position, sizeOf(seq)), Fault::BadPosition);
    address = call(seq.type, "insert", {seq.address, position, getSite()});
  } else {
    address = callLarge(seq.type, "append", {seq.address, getSite()});
  }
  if (op.getValue())
    moveIn(getElementType(seq.type), lowered(op.getValue()), address);
  else
    setZero(getElementType(seq.type), address);
  return {updated()};
}

Values OpLowering::lower(ClaimOp op) {
  auto [type, address, isElement] = follow(op, 1);
  Value key = spillKey(getKeyType(type), lowered(getLastStep(op).value));
  Value cursor =
      callLarge(type, "claim", {address, key, op.getFound(), getSite()});
  return {updated(), cursor};
}

Values OpLowering::lower(RemoveOp op) {
  Place place = follow(op, 1);
  Step step = getLastStep(op);
  if (step.kind != Step::kFound)
    checkStep(place, step);
  Value index = lowered(step.value);
  if (isa<AssocType>(place.type))
    call(place.type, "erase", {place.address, index});
  else
    call(place.type, "removeRange",
         {place.address, index, LLVM::AddOp::create(*this, index, word(1))});
  return {updated()};
}

/// Without `at`, returns the size.
Value OpLowering::checkGap(Place seq, Value at) {
  Value size = sizeOf(seq);
  at = at ? lowered(at) : size;
  check(compare(Predicate::ule, at, size), Fault::BadPosition);
  return at;
}

Values OpLowering::lower(InsertZerosOp op) {
  Place seq = follow(op);
  call(seq.type, "insertZeros",
       {seq.address, checkGap(seq, op.getAt()), lowered(op.getCount()),
        getSite()});
  return {updated()};
}

Values OpLowering::lower(InsertRangeOp op) {
  auto [type, address, isElement] = follow(op);
  Value source = spill(type, lowered(op.getSource()));
  if (isa<AssocType>(type)) {
    call(type, "merge", {address, source, createKeySlot(type), getSite()});
    return {updated()};
  }
  auto [from, to] = checkRange({type, source}, op.getFrom(), op.getTo());
  Value at = checkGap({type, address}, op.getAt());
  call(type, "insertRange", {address, at, source, from, to, getSite()});
  return {updated()};
}

Values OpLowering::lower(RemoveRangeOp op) {
  Place seq = follow(op);
  auto [from, to] = checkRange(seq, op.getFrom(), op.getTo());
  call(seq.type, "removeRange", {seq.address, from, to});
  call(seq.type, "trim", {seq.address, getSite()});
  return {updated()};
}

Values OpLowering::lower(ClearOp op) {
  auto [type, address, isElement] = follow(op);
  call(type, "clear", address);
  return {updated()};
}

Values OpLowering::lower(ReserveOp op) {
  auto [type, address, isElement] = follow(op);
  call(type, "reserve", {address, lowered(op.getCount()), getSite()});
  return {updated()};
}

//===----------------------------------------------------------------------===//
// Cursors
//===----------------------------------------------------------------------===//

/// With a null `cursor`, returns the first or last.
Value OpLowering::moveCursor(PathOpInterface op, Value cursor, bool forward) {
  Place place = follow(op);
  if (cursor)
    checkStep(place, {Step::kAt, cursor});
  if (isa<AssocType>(place.type))
    return call(place.type, forward ? "next" : "previous",
                {place.address, cursor ? cursor : word(kNoCursor)});
  Value size = sizeOf(place);
  if (!forward)
    return LLVM::SubOp::create(*this, cursor ? cursor : size, word(1));
  Value next = cursor ? LLVM::AddOp::create(*this, cursor, word(1)) : word(0);
  Value exists = compare(Predicate::ult, next, size);
  return LLVM::SelectOp::create(*this, exists, next, word(kNoCursor));
}

Values OpLowering::lower(CursorFindOp op) {
  // A tree that only has to insert the key can search for it on the way.
  auto claim = op->hasOneUse() ? dyn_cast<ClaimOp>(*op->user_begin()) : nullptr;
  if (claim && claim.getFound() == op &&
      isOrdered(claim.getTypeAt(claim.getSteps().size() - 1)))
    return {word(kNoCursor)};
  auto [type, address, isElement] = follow(op, 1);
  return {callLarge(
      type, "find",
      {address, spillKey(getKeyType(type), lowered(getLastStep(op).value))})};
}

Values OpLowering::lower(CursorLowerBoundOp op) {
  auto [type, address, isElement] = follow(op);
  return {call(type, "lowerBound",
               {address, spillKey(getKeyType(type), lowered(op.getKey()))})};
}

Values OpLowering::lower(CursorKeyOp op) {
  Place assoc = follow(op, 1);
  Step step = getLastStep(op);
  checkStep(assoc, step);
  return {unpackKey(op.getType(), call(assoc.type, "keyAddress",
                                       {assoc.address, step.value,
                                        createKeySlot(assoc.type)}))};
}

Values OpLowering::lower(ScanOp op) {
  auto [type, address, isElement] = follow(op);
  Value ahead = spill(getI64Type(), op.getAhead());
  Value next = call(type, "scan", {address, op.getCursor(), ahead});
  return {next, borrow(getI64Type(), ahead)};
}

//===----------------------------------------------------------------------===//
// Unwinding
//===----------------------------------------------------------------------===//

// The values of a resume go through a record that the caller owns. A callee
// that has such a resume takes its address as a last argument.

static Type getUnwindRecordType(Layouts &layouts, MLIRContext *context,
                                TypeRange types) {
  return LLVM::LLVMStructType::getLiteral(
      context, llvm::map_to_vector(types, [&](Type type) {
        return layouts.getMemoryType(type);
      }));
}

Value OpLowering::getUnwindField(Value record, TypeRange types,
                                 unsigned number) {
  return getField(getUnwindRecordType(layouts, context, types), record, number);
}

Values OpLowering::lower(InvokeOp op) {
  SmallVector<Value> arguments = llvm::map_to_vector(
      op.getArgs(), [&](Value argument) { return lowered(argument); });
  auto types = llvm::to_vector(op.getUnwindTypes().getAsValueRange<TypeAttr>());
  // A boxed value may be too large for the stack.
  Type onHeap =
      llvm::any_of(types, isBoxed) ? TupleType::get(context, types) : Type();
  Value record;
  if (onHeap)
    record = allocate(onHeap, /*zeroed=*/true);
  else if (!types.empty())
    record = createZero(getUnwindRecordType(layouts, context, types)).address;
  LLVM::LLVMFuncOp callee = runtime.lookup(op.getCalleeAttr());
  if (callee.getNumArguments() > arguments.size())
    arguments.push_back(record);
  Block *normal = op.getNormalDest(), *unwind = op.getUnwindDest();
  auto invoke = LLVM::InvokeOp::create(*this, callee, arguments, normal,
                                       ValueRange(), unwind, ValueRange());
  invoke.setCConv(callee.getCConv());

  auto replaceArguments = [&](Block *block, function_ref<Value(unsigned)> get) {
    for (BlockArgument argument : block->getArguments())
      argument.replaceAllUsesWith(
          castTo(argument.getType(), get(argument.getArgNumber())));
    block->eraseArguments(0, block->getNumArguments());
  };
  setInsertionPointToStart(normal);
  replaceArguments(normal, [&](int64_t number) -> Value {
    if (normal->getNumArguments() == 1)
      return invoke.getResult();
    return LLVM::ExtractValueOp::create(*this, invoke.getResult(), number);
  });
  if (onHeap)
    freeObject(onHeap, record);
  // Lowering a call may have put a cast of an argument first.
  Operation *pad = *unwind->getOps<LLVM::LandingpadOp>().begin();
  pad->moveBefore(unwind, unwind->begin());
  setInsertionPointAfter(pad);
  replaceArguments(unwind, [&](unsigned number) {
    return moveOut(types[number], getUnwindField(record, types, number));
  });
  if (onHeap) {
    setZero(onHeap, record);
    freeObject(onHeap, record);
  }
  return {};
}

Values OpLowering::lower(ResumeOp op) {
  for (auto [number, value] : llvm::enumerate(op.getValues()))
    moveIn(value.getType(), lowered(value),
           getUnwindField(function.getArguments().back(),
                          op.getValues().getTypes(), number));
  LLVM::ResumeOp::create(*this, op.getException());
  return {};
}

//===----------------------------------------------------------------------===//
// Entry point
//===----------------------------------------------------------------------===//

Values OpLowering::dispatch(Operation *operation) {
  return TypeSwitch<Operation *, Values>(operation)
      .Case<NewOp, CopyOp, KeysOp, FreeOp, InsertOp, ClaimOp, RemoveOp,
            InsertRangeOp, RemoveRangeOp, ClearOp, ReserveOp, CursorFindOp,
            CursorKeyOp, ScanOp, RefNewOp, InvokeOp, ResumeOp, InsertZerosOp,
            CursorLowerBoundOp, ConstantOp, SliceOp, FindOp, EqualOp, CompareOp,
            ReverseOp, SortOp, LowerBoundOp, HeapPushOp, HeapPopOp, OpaqueNewOp,
            ExposeOp, ApplyOp>([&](auto op) { return lower(op); })
      .Case<IntersectOp, SubtractOp>(
          [&](auto op) { return filter(op, op.getOther()); })
      .Case([&](OwnOp op) -> Values { return {lowered(op.getValue())}; })
      .Case<ReadOp, GetOp, RefReadOp>(
          [&](PathOpInterface op) -> Values { return {load(follow(op))}; })
      .Case([&](SizeOp op) -> Values { return {sizeOf(readOnly(follow(op)))}; })
      .Case([&](HasOp op) -> Values {
        return {holds(follow(op, 1), getLastStep(op))};
      })
      .Case([&](WriteOp op) -> Values {
        overwrite(op, op.getValue());
        return {updated()};
      })
      .Case([&](RefWriteOp op) -> Values {
        overwrite(op, op.getValue());
        return {};
      })
      .Case<TakeOp, RefTakeOp>([&](PathOpInterface op) { return take(op); })
      .Case<CursorFirstOp, CursorLastOp>([&](PathOpInterface op) -> Values {
        return {moveCursor(op, {}, isa<CursorFirstOp>(*op))};
      })
      .Case<CursorNextOp, CursorPreviousOp>([&](auto op) -> Values {
        return {moveCursor(op, op.getCursor(), isa<CursorNextOp>(*op))};
      })
      .Case([&](RefNullOp) -> Values { return {null()}; })
      .Case([&](RefEqualOp op) -> Values {
        Value lhs = lowered(op.getLhs());
        return {compare(Predicate::eq, lhs, lowered(op.getRhs()))};
      })
      .Case([&](RefFreeOp op) -> Values {
        freeObject(op.getRef().getType().getObjectType(), lowered(op.getRef()));
        return {};
      })
      .Case([&](RequireOp op) -> Values {
        check(op.getCondition(),
              op.getKey() ? Fault::AbsentKey : Fault::BadPosition);
        return {};
      })
      .DefaultUnreachable("flattening leaves no other op");
}

void OpLowering::run(Operation *op, ColdSlots *slots) {
  coldSlots = slots;
  isProved = op->hasAttr(kUncheckedAttrName);
  for (auto [result, value] : llvm::zip_equal(op->getResults(), dispatch(op)))
    result.replaceAllUsesWith(castTo(result.getType(), value));
  if (slots)
    slots->free.append(std::exchange(slots->inUse, {}));
  op->erase();
}

void lowerOp(Runtime &runtime, Operation *op, ColdSlots *coldSlots) {
  OpLowering(runtime, op).run(op, coldSlots);
}

} // namespace memopt::coll
