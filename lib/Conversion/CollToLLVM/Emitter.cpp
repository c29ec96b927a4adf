//===- Emitter.cpp - Move, copy and free values ---------------------------===//

#include "Emitter.h"

#include "memopt/Dialect/Coll/IR/Coll.h"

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
  return compare(LLVM::ICmpPredicate::ne, pointer,
                 LLVM::ZeroOp::create(*this, getPointerType()));
}

Value Emitter::call(Type collection, StringRef name, ValueRange arguments) {
  return LLVM::CallOp::create(*this, runtime.getFunction(collection, name),
                              arguments)
      .getResult();
}

Value Emitter::getSite() {
  return LLVM::AddressOfOp::create(*this, runtime.getSite(getLoc()));
}

void Emitter::check(Value condition, runtime::Fault fault) {
  if (runtime.getOptions().checks)
    call({}, "collCheck",
         {condition, constant(getI32Type(), APInt(32, int(fault))), getSite()});
}

/// Each op has slots of its own, so that one whose address escapes does not
/// keep the others out of registers.
Value Emitter::createSlot(Type type) {
  InsertionGuard guard(*this);
  setInsertionPointToStart(&function.front());
  return LLVM::AllocaOp::create(*this, getPointerType(),
                                layouts.getMemoryType(type), word(1));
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

void Emitter::unshare(Type type, Value address) {
  if (holdsCollection(type))
    visitCollections(type, address, getSite());
}

void Emitter::visitCollections(Type type, Value address, Value site) {
  if (!holdsCollection(type))
    return;
  if (auto tuple = dyn_cast<TupleType>(type)) {
    for (auto [number, field] : llvm::enumerate(tuple.getFieldTypes()))
      if (holdsCollection(field))
        visitCollections(field, getField(tuple, address, number), site);
    return;
  }
  SmallVector<Value, 2> arguments = {address};
  if (site)
    arguments.push_back(site);
  StringRef name = site ? "clone" : "drop";
  if (isCollection(type)) {
    call(type, name, arguments);
    return;
  }
  auto signature = LLVM::LLVMFunctionType::get(
      getType<LLVM::LLVMVoidType>(),
      llvm::to_vector(ValueRange(arguments).getTypes()));
  LLVM::CallOp::create(
      *this,
      runtime.getHelper(type, name, signature,
                        [&](LLVM::LLVMFuncOp helper) {
                          Emitter(runtime, helper).buildArrayVisitor(type);
                        }),
      arguments);
}

void Emitter::buildArrayVisitor(Type array) {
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
  visitCollections(getElementType(array),
                   getElement(array, function.getArgument(0), position),
                   function.getNumArguments() > 1 ? function.getArgument(1)
                                                  : Value());
  LLVM::BrOp::create(
      *this, Value(LLVM::AddOp::create(*this, position, word(1))), test);
  setInsertionPointToEnd(exit);
  LLVM::ReturnOp::create(*this, Value());
}

void Emitter::freeObject(Type type, Value address) {
  auto buildBody = [&](LLVM::LLVMFuncOp helper) {
    Emitter emitter(runtime, helper);
    Value object = helper.getArgument(0);
    Block *body = helper.addBlock(), *exit = helper.addBlock();
    LLVM::CondBrOp::create(emitter, emitter.isNotNull(object), body, exit);
    emitter.setInsertionPointToEnd(body);
    emitter.drop(type, object);
    LLVM::BrOp::create(emitter, exit);
    emitter.setInsertionPointToEnd(exit);
    LLVM::ReturnOp::create(emitter, Value());
  };
  if (holdsCollection(type))
    LLVM::CallOp::create(
        *this,
        runtime.getHelper(type, "dropObject",
                          LLVM::LLVMFunctionType::get(
                              getType<LLVM::LLVMVoidType>(), getPointerType()),
                          buildBody),
        address);
  call({}, "collRelease", address);
}

void Emitter::buildHook(Type collection, StringRef name) {
  Type key = getKeyType(collection), element = getElementType(collection);
  Block::BlockArgListType arguments = function.getArguments();
  Value result;
  if (name == "layoutValueDrop") {
    drop(element, arguments[0]);
  } else if (name == "layoutValueClone") {
    visitCollections(element, arguments[0], arguments[1]);
  } else if (name == "layoutKeyWord") {
    result = digestKey(key, arguments[0]);
  } else if (name == "layoutKeyFromWord") {
    Value bits = arguments[0];
    if (Type type = layouts.getMemoryType(key); type != bits.getType())
      bits = LLVM::TruncOp::create(*this, type, bits);
    LLVM::StoreOp::create(*this, bits, arguments[1]);
  } else {
    assert((name == "layoutKeyEqual" || name == "layoutKeyLess") &&
           "the runtime needs an unknown function");
    result =
        compareKeys(key, arguments[0], arguments[1], name == "layoutKeyLess");
  }
  LLVM::ReturnOp::create(*this, result);
}

} // namespace memopt::coll
