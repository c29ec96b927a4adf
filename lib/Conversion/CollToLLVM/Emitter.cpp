//===- Emitter.cpp - Move, copy and free values ---------------------------===//

#include "Emitter.h"

#include "memopt/Dialect/Coll/IR/Coll.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"

using namespace mlir;

namespace memopt::coll {

Emitter::Emitter(Runtime &runtime, Operation *op)
    : ImplicitLocOpBuilder(op->getLoc(), op), runtime(runtime),
      layouts(runtime.getLayouts()),
      function(op->getParentOfType<LLVM::LLVMFuncOp>()) {}

Emitter::Emitter(Runtime &runtime, LLVM::LLVMFuncOp function)
    : ImplicitLocOpBuilder(function.getLoc(), function.getBody()),
      runtime(runtime), layouts(runtime.getLayouts()), function(function) {}

Value Emitter::constant(Type type, const APInt &bits) {
  return LLVM::ConstantOp::create(*this, type, bits);
}

Value Emitter::compare(LLVM::ICmpPredicate predicate, Value lhs, Value rhs) {
  return LLVM::ICmpOp::create(*this, predicate, lhs, rhs);
}

Value Emitter::isNotNull(Value pointer) {
  return compare(LLVM::ICmpPredicate::ne, pointer, null());
}

Value Emitter::call(Subject subject, StringRef name, ValueRange arguments) {
  return LLVM::CallOp::create(*this, runtime.getFunction(subject, name),
                              arguments)
      .getResult();
}

LLVM::LLVMFuncOp Emitter::getHelper(Subject subject, StringRef name,
                                    Type result, TypeRange inputs,
                                    BuildBody buildBody) {
  auto signature = LLVM::LLVMFunctionType::get(
      result ? result : getType<LLVM::LLVMVoidType>(), llvm::to_vector(inputs));
  return runtime.getHelper(
      subject, name, signature, [&](LLVM::LLVMFuncOp helper) {
        Emitter emitter(runtime, helper);
        LLVM::ReturnOp::create(emitter,
                               buildBody(emitter, helper.getArguments()));
      });
}

Value Emitter::callHelper(Subject subject, StringRef name, Type result,
                          ValueRange arguments, BuildBody buildBody) {
  return LLVM::CallOp::create(
             *this,
             getHelper(subject, name, result, arguments.getTypes(), buildBody),
             arguments)
      .getResult();
}

/// The runtime calls it as C would, which takes a `bool` for a whole byte.
static void returnAsInC(LLVM::LLVMFuncOp function) {
  if (function.getFunctionType().getReturnType().isInteger(1))
    function.setResultAttr(0, LLVM::LLVMDialect::getZExtAttrName(),
                           UnitAttr::get(function.getContext()));
}

Value Emitter::getUserFunction(StringAttr name, Type result,
                               unsigned pointers) {
  if (!name)
    return null();
  Operation *symbol =
      runtime.declare(name, LLVM::LLVMFunctionType::get(
                                result ? result : getType<LLVM::LLVMVoidType>(),
                                SmallVector<Type>(pointers, getPointerType())));
  if (auto callee = dyn_cast<LLVM::LLVMFuncOp>(symbol))
    returnAsInC(callee);
  return LLVM::AddressOfOp::create(*this, getPointerType(), name);
}

Value Emitter::getSite() {
  return LLVM::AddressOfOp::create(*this, runtime.getSite(getLoc()));
}

void Emitter::check(Value condition, runtime::Fault fault) {
  if (runtime.getOptions().checks)
    call({}, "collCheck",
         {condition, constant(getI32Type(), APInt(32, int(fault))), getSite()});
}

/// Each op that is not cold has slots of its own, so that one whose address
/// escapes does not keep the others out of registers.
Value Emitter::createSlot(Type type) {
  Type stored = layouts.getMemoryType(type);
  if (coldSlots) {
    auto *found = llvm::find_if(coldSlots->free, [&](LLVM::AllocaOp slot) {
      return slot.getElemType() == stored;
    });
    if (found != coldSlots->free.end()) {
      coldSlots->inUse.push_back(*found);
      coldSlots->free.erase(found);
      return coldSlots->inUse.back();
    }
  }
  InsertionGuard guard(*this);
  setInsertionPointToStart(&function.front());
  auto slot = LLVM::AllocaOp::create(*this, getPointerType(), stored, word(1));
  if (coldSlots)
    coldSlots->inUse.push_back(slot);
  return slot;
}

Value Emitter::allocate(Type type, bool zeroed) {
  return call({}, zeroed ? "collAllocateZeros" : "collAllocate",
              {word(layouts.getSize(type)), getSite()});
}

Value Emitter::getField(Type tuple, Value address, unsigned field) {
  return LLVM::GEPOp::create(*this, getPointerType(), getI8Type(), address,
                             word(layouts.getFieldOffset(tuple, field)),
                             LLVM::GEPNoWrapFlags::inbounds);
}

Value Emitter::getElement(Type array, Value address, Value position) {
  return LLVM::GEPOp::create(*this, getPointerType(),
                             layouts.getMemoryType(getElementType(array)),
                             address, position, LLVM::GEPNoWrapFlags::inbounds);
}

Value Emitter::spill(Type type, Value value) {
  if (isBoxed(type))
    return value;
  Value slot = createSlot(type);
  moveIn(type, value, slot);
  return slot;
}

Value Emitter::createHome(Type type) {
  return isBoxed(type) ? allocate(type, /*zeroed=*/false) : createSlot(type);
}

Value Emitter::borrow(Type type, Value address) {
  if (isBoxed(type))
    return address;
  // AddressSanitizer takes an access of no bytes for one of the byte before.
  if (layouts.getSize(type) == 0)
    return LLVM::ZeroOp::create(*this, layouts.getMemoryType(type));
  return LLVM::LoadOp::create(*this, layouts.getMemoryType(type), address);
}

Value Emitter::moveOut(Type type, Value address) {
  if (!isBoxed(type))
    return borrow(type, address);
  Value box = createHome(type);
  copyBytes(type, address, box);
  return box;
}

void Emitter::moveIn(Type type, Value value, Value address) {
  if (!isBoxed(type)) {
    if (layouts.getSize(type) != 0)
      LLVM::StoreOp::create(*this, value, address);
    return;
  }
  copyBytes(type, value, address);
  call({}, "collRelease", value);
}

void Emitter::copyBytes(Type type, Value from, Value to) {
  LLVM::MemcpyOp::create(*this, to, from, word(layouts.getSize(type)),
                         /*isVolatile=*/false);
}

void Emitter::setZero(Type type, Value address) {
  LLVM::MemsetOp::create(*this, address, constant(getI8Type(), APInt(8, 0)),
                         word(layouts.getSize(type)), /*isVolatile=*/false);
}

Value Emitter::createView(Type seq, Value data, Value count) {
  Value header = createSlot(seq);
  call(seq, "view", {header, data, count});
  return header;
}

static Type getCapturesType(Layouts &layouts, MLIRContext *context,
                            ArrayRef<Type> types) {
  return LLVM::LLVMStructType::getLiteral(
      context, llvm::map_to_vector(types, [&](Type type) {
        return layouts.getValueType(type);
      }));
}

Value Emitter::saveCaptures(ArrayRef<Type> types, ValueRange values) {
  if (types.empty())
    return null();
  Type record = getCapturesType(layouts, context, types);
  Value saved = createSlot(record);
  for (auto [number, value] : llvm::enumerate(values))
    moveIn(value.getType(), value, getField(record, saved, number));
  return saved;
}

Value Emitter::callOutlined(FlatSymbolRefAttr callee, ValueRange arguments,
                            ArrayRef<Type> types, Value saved) {
  Type record = getCapturesType(layouts, context, types);
  SmallVector<Value> all(arguments);
  for (auto [number, type] : llvm::enumerate(types)) {
    Value value =
        borrow(layouts.getValueType(type), getField(record, saved, number));
    if (auto memref = dyn_cast<MemRefType>(type))
      MemRefDescriptor::unpack(*this, getLoc(), value, memref, all);
    else if (isa<UnrankedMemRefType>(type))
      UnrankedMemRefDescriptor::unpack(*this, getLoc(), value, all);
    else
      all.push_back(value);
  }
  LLVM::LLVMFuncOp target = runtime.lookup(callee);
  target.setAlwaysInline(!target.isExternal());
  return LLVM::CallOp::create(*this, target, all).getResult();
}

void Emitter::forEachPosition(Type array, function_ref<void(Value)> buildStep) {
  Block *test = function.addBlock(), *body = function.addBlock();
  Block *exit = function.addBlock();
  Value position = test->addArgument(getI64Type(), getLoc());
  LLVM::BrOp::create(*this, word(0), test);
  setInsertionPointToEnd(test);
  LLVM::CondBrOp::create(*this,
                         compare(LLVM::ICmpPredicate::ult, position,
                                 word(cast<ArrayType>(array).getSize())),
                         body, exit);
  setInsertionPointToEnd(body);
  buildStep(position);
  LLVM::BrOp::create(
      *this, Value(LLVM::AddOp::create(*this, position, word(1))), test);
  setInsertionPointToEnd(exit);
}

void Emitter::unshare(Type type, Value address) {
  if (ownsMemory(type))
    visitOwned(type, address, getSite(), {});
}

Value Emitter::callVisit(Type collection, StringRef name, Value header,
                         Value operand, Value pending) {
  bool drops = !operand;
  auto callDirectly = [&](Emitter &emitter, ValueRange arguments) {
    return drops ? emitter.call(collection, name, {arguments[0], arguments[2]})
                 : emitter.call(collection, name, arguments);
  };
  operand = drops ? null() : operand;
  pending = pending ? pending : null();
  if (!mayBeDeep(collection))
    return callDirectly(*this, {header, operand, pending});
  LLVM::LLVMFuncOp visit =
      getHelper(collection, (name + "Level").str(), getI1Type(),
                SmallVector<Type>(3, getPointerType()),
                [&](Emitter &emitter, ValueRange arguments) {
                  Value goesOn = callDirectly(emitter, arguments);
                  return goesOn ? goesOn : emitter.flag(true);
                });
  returnAsInC(visit);
  return call({}, "collVisit",
              {LLVM::AddressOfOp::create(*this, visit), header, operand,
               name == "equal" ? operand : header,
               word(drops ? layouts.getSize(collection) : 0), pending});
}

void Emitter::visitOwned(Type type, Value address, Value site, Value pending) {
  if (!ownsMemory(type))
    return;
  StringRef name = site ? "clone" : "drop";
  if (auto tuple = dyn_cast<TupleType>(type)) {
    for (auto [number, field] : llvm::enumerate(tuple.getFieldTypes()))
      if (ownsMemory(field))
        visitOwned(field, getField(tuple, address, number), site, pending);
  } else if (auto opaque = dyn_cast<OpaqueType>(type)) {
    Value object = borrow(type, address);
    if (site)
      moveIn(type,
             call({}, "collOpaqueNew",
                  {object, word(opaque.getSize()),
                   getUserFunction(opaque.getCopy(), {}, 2), site}),
             address);
    else
      call({}, "collOpaqueDrop",
           {object, getUserFunction(opaque.getDestroy(), {}, 1)});
  } else if (isCollection(type)) {
    callVisit(type, name, address, site, pending);
  } else {
    callHelper(type, name, {},
               {address, site ? site : null(), pending ? pending : null()},
               [&](Emitter &emitter, ValueRange arguments) {
                 emitter.forEachPosition(type, [&](Value position) {
                   emitter.visitOwned(
                       getElementType(type),
                       emitter.getElement(type, arguments[0], position),
                       site ? arguments[1] : Value(), arguments[2]);
                 });
                 return Value();
               });
  }
}

void Emitter::freeObject(Type type, Value address) {
  if (ownsMemory(type))
    callHelper(type, "dropObject", {}, address,
               [&](Emitter &emitter, ValueRange object) {
                 Block *body = emitter.function.addBlock(),
                       *exit = emitter.function.addBlock();
                 LLVM::CondBrOp::create(emitter, emitter.isNotNull(object[0]),
                                        body, exit);
                 emitter.setInsertionPointToEnd(body);
                 emitter.drop(type, object[0]);
                 LLVM::BrOp::create(emitter, exit);
                 emitter.setInsertionPointToEnd(exit);
                 return Value();
               });
  call({}, "collRelease", address);
}

void Emitter::buildApplyStep(FlatSymbolRefAttr callee, Type element,
                             ArrayRef<Type> captures) {
  Value position = function.getArgument(1);
  Value address = getElement(SeqType::get(context, element, ""),
                             function.getArgument(0), position);
  moveIn(element,
         callOutlined(callee, {position, moveOut(element, address)}, captures,
                      function.getArgument(2)),
         address);
}

Value Emitter::buildOrderHook(const Order &order, StringRef name) {
  Type element = getElementType(order.seq),
       key = order.key ? order.key : element;
  Value saved = function.getArgument(0);
  auto locateKey = [&](Value address) {
    return order.key
               ? spill(key, callOutlined(order.callee, borrow(element, address),
                                         order.captures, saved))
               : address;
  };
  if (name == "layoutOrderWord") {
    if (order.callee && !order.key)
      return word(0);
    Value bits = getSortWord(key, locateKey(function.getArgument(1)));
    return LLVM::XOrOp::create(*this, bits, word(order.isDescending ? -1 : 0));
  }
  Value first = function.getArgument(order.isDescending ? 2 : 1);
  Value second = function.getArgument(order.isDescending ? 1 : 2);
  if (order.callee && !order.key)
    return callOutlined(order.callee,
                        {borrow(element, first), borrow(element, second)},
                        order.captures, saved);
  Value firstKey = locateKey(first);
  return isLess(key, firstKey, locateKey(second), Form::Value);
}

void Emitter::buildHook(Subject subject, StringRef name) {
  if (const auto *order = dyn_cast<const Order *>(subject)) {
    LLVM::ReturnOp::create(*this, buildOrderHook(*order, name));
    return;
  }
  Type key = getKeyType(cast<Type>(subject)),
       element = getElementType(cast<Type>(subject));
  Block::BlockArgListType arguments = function.getArguments();
  Value result;
  if (name == "layoutValueDrop") {
    visitOwned(element, arguments[0], {}, arguments[1]);
  } else if (name == "layoutValueClone") {
    visitOwned(element, arguments[0], arguments[1], arguments[2]);
  } else if (name == "layoutValueEqual") {
    result =
        isEqual(element, arguments[0], arguments[1], Form::Value, arguments[2]);
  } else if (name == "layoutValueOrder") {
    result = order(element, arguments[0], arguments[1], Form::Value);
  } else if (name == "layoutValueDigest") {
    result = digestKey(element, arguments[0], Form::Value);
  } else if (name == "layoutKeyDrop" || name == "layoutKeyClone") {
    visitKey(key, arguments[0], arguments.size() > 1 ? arguments[1] : Value());
  } else if (name == "layoutKeyWord") {
    result = digestKey(key, arguments[0], Form::Stored);
  } else if (name == "layoutKeyFromWord") {
    Value bits = arguments[0];
    if (Type type = layouts.getMemoryType(key); type != bits.getType())
      bits = LLVM::TruncOp::create(*this, type, bits);
    LLVM::StoreOp::create(*this, bits, arguments[1]);
  } else if (name == "layoutKeyEqual") {
    result = isEqual(key, arguments[0], arguments[1], Form::Stored);
  } else {
    assert(name == "layoutKeyLess" && "the runtime needs an unknown function");
    result = isLess(key, arguments[0], arguments[1], Form::Stored);
  }
  LLVM::ReturnOp::create(*this, result);
}

} // namespace memopt::coll
