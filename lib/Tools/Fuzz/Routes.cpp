//===- Routes.cpp - Ways for a value to travel unchanged ------------------===//
//
// A route is over before the program's next instruction. So neither recursion,
// nor an exception, nor `longjmp` can come between its store and its load.
// Threads and signal handlers can, which decides who may use a global.
//
//===----------------------------------------------------------------------===//

#include "Editing.h"

using namespace llvm;
using namespace memopt;
using namespace memopt::fuzz;

constexpr size_t kNumValueRoutes = 11;
constexpr StringLiteral kRoutes[] = {
    // For any value.
    "stack", "heap", "realloc", "global", "thread-local", "memcpy", "bytes",
    "array", "call", "select", "phi",
    // For pointers.
    "integer", "distance", "offset", "struct", "aggregate", "vector", "atomic",
    "outside", "outside-memory", "callback"};

Choices Route::all() { return kRoutes; }
Choices Route::forValues() { return all().take_front(kNumValueRoutes); }
Choices Route::forPointers() { return all().drop_front(kNumValueRoutes); }

void Route::describe(Fields &fields, Choices choices) {
  fields.choice("via", via, choices);
  fields.text("decoy", decoy);
}

void Route::choose(const Variant &variant, Random &random, Instruction *at,
                   Type *type, Choices choices) {
  via = random.pick(choices);
  if (is_contained<StringRef>({"memcpy", "array", "select", "phi", "distance",
                               "struct", "aggregate", "vector", "atomic"},
                              via))
    decoy = pickAvailable(variant, random, at, type);
}

Refusal Route::check(const Variant &variant, Instruction *at,
                     Type *type) const {
  if (Refusal refusal = checkType(type, at->getDataLayout()))
    return refusal;
  if (is_contained(forPointers(), via) && !type->isPointerTy())
    return "the value is not a pointer";
  if (via == "heap" || via == "realloc")
    if (Refusal refusal = checkHeap(*at->getFunction()))
      return refusal;
  if (via == "global" && !runsOnlyUnderMain(*at->getFunction()))
    return "another thread or a signal handler may run the function";
  return checkAvailable(variant, decoy, at, type);
}

static Function *createIdentity(Editor &editor, Type *type) {
  return editor.createHelper("identity", type, type,
                             [](Function &helper) { return helper.getArg(0); });
}

static Value *emitValueRoute(Editor &editor, StringRef via, Value *value,
                             Value *decoy) {
  Type *type = value->getType();
  uint64_t size = editor.getLayout().getTypeStoreSize(type);
  auto storeAndLoad = [&](Value *place) {
    editor.CreateStore(value, place);
    return editor.CreateLoad(type, place);
  };
  if (via == "stack")
    return storeAndLoad(editor.createSlot(type));
  if (via == "global")
    return storeAndLoad(editor.createGlobal(type, /*isThreadLocal=*/false));
  if (via == "thread-local") {
    // A signal handler that runs this code leaves the variable as it found it.
    Value *place = editor.CreateThreadLocalAddress(
        editor.createGlobal(type, /*isThreadLocal=*/true));
    Value *old = editor.CreateLoad(type, place);
    Value *result = storeAndLoad(place);
    editor.CreateStore(old, place);
    return result;
  }
  if (via == "heap" || via == "realloc") {
    Align align = std::min(editor.getLayout().getABITypeAlign(type), Align(8));
    Value *block = editor.createMalloc(size);
    editor.CreateAlignedStore(value, block, align);
    if (via == "realloc")
      block = editor.callOutside("realloc", editor.getPtrTy(),
                                 {block, editor.createSize(size + 64)});
    Value *result = editor.CreateAlignedLoad(type, block, align);
    editor.callOutside("free", editor.getVoidTy(), block);
    return result;
  }
  if (via == "bytes") {
    Value *from = editor.createSlot(type), *to = editor.createSlot(type);
    editor.CreateStore(value, from);
    for (uint64_t i = 0; i < size; ++i) {
      Value *byte =
          editor.CreateLoad(editor.getInt8Ty(), editor.createOffset(from, i));
      editor.CreateStore(byte, editor.createOffset(to, i));
    }
    return editor.CreateLoad(type, to);
  }
  if (via == "memcpy" || via == "array") {
    int64_t stride = editor.getLayout().getTypeAllocSize(type);
    Value *pair = editor.createSlot(ArrayType::get(type, 2));
    Value *second = editor.createOffset(pair, stride);
    editor.CreateStore(decoy, pair);
    if (via == "array") {
      editor.CreateStore(decoy, second);
      Value *index = editor.CreateAdd(editor.createZero(), editor.getInt64(1));
      editor.CreateStore(value, editor.CreateGEP(type, pair, index));
      return editor.CreateLoad(type, second);
    }
    editor.CreateStore(value, second);
    Value *copy = editor.createSlot(ArrayType::get(type, 3));
    editor.CreateMemCpy(editor.createOffset(copy, stride), Align(1), pair,
                        Align(1), 2 * stride);
    return editor.CreateLoad(type, editor.createOffset(copy, 2 * stride));
  }
  if (via == "call")
    return editor.CreateCall(createIdentity(editor, type), value);
  if (via == "select")
    return editor.CreateSelect(editor.createFalse(), decoy, value);

  assert(via == "phi" && "unknown route");
  Value *never = editor.createFalse();
  BasicBlock *head = editor.GetInsertBlock();
  BasicBlock *dead = editor.createIf(never, [] {});
  PHINode *phi = editor.CreatePHI(type, 2);
  phi->addIncoming(decoy, dead);
  phi->addIncoming(value, head);
  return phi;
}

static Value *emitPointerRoute(Editor &editor, StringRef via, Value *value,
                               Value *decoy) {
  Type *type = value->getType();
  Type *number = editor.getIntPtrTy(editor.getLayout());
  auto *pair = StructType::get(type, type);
  auto hide = [&](Value *address) {
    Value *zero = editor.CreateZExtOrTrunc(editor.createZero(), number);
    return editor.CreateXor(address, zero);
  };
  if (via == "integer")
    return editor.CreateIntToPtr(hide(editor.CreatePtrToInt(value, number)),
                                 type);
  if (via == "distance") {
    // The decoy may be poison.
    Value *base = editor.CreatePtrToInt(editor.CreateFreeze(decoy), number);
    Value *gap = editor.CreateSub(editor.CreatePtrToInt(value, number), base);
    // If LLVM saw the base, it would make this an offset within the decoy.
    return editor.CreateIntToPtr(editor.CreateAdd(hide(base), gap), type);
  }
  if (via == "offset") {
    Value *moved = editor.createOffset(value, 8);
    return editor.CreatePtrAdd(
        moved, editor.CreateSub(editor.createZero(), editor.getInt64(8)));
  }
  if (via == "struct") {
    Value *slot = editor.createSlot(pair);
    editor.CreateStore(value, editor.CreateStructGEP(pair, slot, 1));
    editor.CreateStore(decoy, slot);
    Function *getter =
        editor.createHelper("field", type, type, [&](Function &helper) {
          return editor.CreateLoad(
              type, editor.CreateStructGEP(pair, helper.getArg(0), 1));
        });
    return editor.CreateCall(getter, slot);
  }
  if (via == "aggregate") {
    Value *both = editor.CreateInsertValue(PoisonValue::get(pair), decoy, 0);
    both = editor.CreateInsertValue(both, value, 1);
    return editor.CreateExtractValue(
        editor.CreateCall(createIdentity(editor, pair), both), 1);
  }
  if (via == "vector") {
    Value *both = editor.CreateVectorSplat(2, decoy);
    both = editor.CreateInsertElement(both, value, 1);
    Value *slot = editor.createSlot(both->getType());
    editor.CreateStore(both, slot);
    return editor.CreateLoad(type, editor.CreateConstGEP1_32(type, slot, 1));
  }
  if (via == "atomic") {
    Value *slot = editor.createSlot(type);
    editor.CreateStore(decoy, slot);
    auto exchange = [&](Value *next) {
      return editor.CreateAtomicRMW(AtomicRMWInst::Xchg, slot, next, {},
                                    AtomicOrdering::Monotonic);
    };
    return exchange(exchange(value));
  }
  if (via == "outside")
    return editor.callOutside("memfuzz.identity", type, value);
  if (via == "outside-memory")
    return editor.callOutside("memfuzz.swap", type,
                              editor.callOutside("memfuzz.swap", type, value));
  assert(via == "callback" && "unknown route");
  return editor.callOutside("memfuzz.apply", type,
                            {createIdentity(editor, type), value});
}

Value *Route::emit(Editor &editor, Value *value) const {
  Value *other = editor.getAvailable(decoy, value->getType());
  return is_contained(forValues(), via)
             ? emitValueRoute(editor, via, value, other)
             : emitPointerRoute(editor, via, value, other);
}
