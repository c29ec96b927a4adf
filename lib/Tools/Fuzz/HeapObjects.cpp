//===- HeapObjects.cpp - Transformations that add short-lived blocks ------===//

#include "Editing.h"

using namespace llvm;
using namespace memopt;
using namespace memopt::fuzz;

/// Whether the operand may travel through a block from `malloc`.
static Refusal checkHeapTrip(const Variant &variant, const Operand &operand) {
  if (Refusal refusal = operand.check(variant))
    return refusal;
  Instruction *user = variant.find(operand.at);
  if (Refusal refusal = checkHeap(*user->getFunction()))
    return refusal;
  return checkType(operand.get(variant)->getType(), user->getDataLayout());
}

/// An alignment that each block has, and each element of an array of `type`.
static Align getHeapAlign(Editor &editor, Type *type) {
  return std::min(editor.getLayout().getABITypeAlign(type), Align(8));
}

/// `number` as a size that the optimizer cannot see.
static Value *createHiddenSize(Editor &editor, uint64_t number) {
  Value *size = editor.createSize(number);
  return editor.CreateAdd(
      editor.CreateZExtOrTrunc(editor.createZero(), size->getType()), size);
}

namespace {

/// Sends an operand through the last bytes of a new block.
struct PassThroughHeap : Transformation {
  static constexpr StringLiteral kAllocators[] = {"malloc", "calloc", "new"};
  static constexpr StringLiteral kSizes[] = {"constant", "run-time"};
  static constexpr StringLiteral kCalls[] = {"direct", "wrapped"};
  /// `block`: it lives from the value's definition, or from the start of the
  /// user's block, while the program's own code runs. `loop`: each iteration
  /// has its own, larger than the last if the size is not constant. `chain`:
  /// each iteration copies the value from the last one's, and then frees that.
  static constexpr StringLiteral kLives[] = {"short", "block", "loop", "chain"};
  /// Around the sizes at which a slot is too small.
  static constexpr uint32_t kPaddings[] = {0, 8, 248, 256, 504, 512, 4096};
  static constexpr uint32_t kMaxPadding = 1 << 16, kTrips = 3;

  void describe(Fields &fields) override {
    operand.describe(fields);
    fields.choice("allocator", allocator, kAllocators);
    fields.choice("size", size, kSizes);
    fields.number("padding", padding);
    fields.choice("calls", calls, kCalls);
    fields.choice("life", life, kLives);
  }
  void choose(const Variant &variant, Random &random) override {
    operand.choose(variant, random, random.oneIn(2));
    allocator = random.pick(kAllocators);
    size = random.pick(kSizes);
    padding = random.oneIn(2) ? 0 : random.pick(kPaddings);
    calls = random.pick(kCalls);
    life = random.pick(kLives);
  }
  Refusal check(const Variant &variant) const override {
    if (Refusal refusal = checkHeapTrip(variant, operand))
      return refusal;
    if (padding % 8 || padding > kMaxPadding)
      return "the padding is not a multiple of 8 up to 65536";
    Function *function = variant.find(operand.at)->getFunction();
    // The block would be freed again after `longjmp`.
    if (life == "block" && function->callsFunctionThatReturnsTwice())
      return "the function calls setjmp";
    if (allocator != "new")
      return checkAllocator(*function, {allocator});
    // Only then is the program sure to be linked with C++'s library.
    Function *declared = function->getParent()->getFunction("_Znwm");
    if (!declared || declared->use_empty())
      return "the program does not call operator new";
    return checkAllocator(*function, {"_Znwm", "_ZdlPv"});
  }

  void apply(Variant &variant) const override {
    Use &use = operand.get(variant);
    Instruction *user = variant.find(operand.at);
    Editor editor(variant, life == "block" ? findStart(use) : user);
    Type *type = use->getType();
    Align align = getHeapAlign(editor, type);
    uint64_t bytes = padding + editor.getLayout().getTypeStoreSize(type);
    Value *least = size == "constant" ? editor.createSize(bytes)
                                      : createHiddenSize(editor, bytes);
    auto put = [&](Value *value, Value *block, Value *offset) {
      editor.CreateAlignedStore(value, editor.CreatePtrAdd(block, offset),
                                align);
    };
    auto take = [&](Value *block, Value *offset) {
      // If the load could be forwarded, the block would just be deleted.
      offset = editor.CreateAdd(offset, createHiddenSize(editor, 0));
      Value *value = editor.CreateAlignedLoad(
          type, editor.CreatePtrAdd(block, offset), align);
      emitFree(editor, block);
      return value;
    };
    Value *offset = editor.createSize(padding), *value = use.get();

    if (life == "loop") {
      editor.createLoop(createHiddenSize(editor, kTrips), [&](Value *index) {
        Value *extra = size == "constant"
                           ? editor.createSize(0)
                           : editor.CreateMul(index, editor.createSize(64));
        Value *block = emitAllocation(editor, editor.CreateAdd(least, extra));
        offset = editor.CreateAdd(offset, extra);
        put(value, block, offset);
        value = take(block, offset);
      });
      return use.set(value);
    }
    Value *block = emitAllocation(editor, least);
    put(value, block, offset);
    if (life == "chain") {
      Value *count = createHiddenSize(editor, kTrips);
      BasicBlock *before = editor.GetInsertBlock();
      editor.createLoop(count, [&](Value *) {
        PHINode *last = editor.CreatePHI(block->getType(), 2);
        last->addIncoming(block, before);
        block = emitAllocation(editor, least);
        last->addIncoming(block, editor.GetInsertBlock());
        // If the two were one, this would hide the value.
        put(getJunk(type), block, offset);
        put(take(last, offset), block, offset);
      });
    }
    editor.SetInsertPoint(user);
    use.set(take(block, offset));
  }

  /// The first instruction of the user's block that comes after the value.
  static Instruction *findStart(Use &use) {
    auto *start = cast<Instruction>(use.getUser());
    for (Instruction *each = start->getPrevNode();
         each && each != use.get() && !isa<PHINode, AllocaInst>(each) &&
         !each->isEHPad();
         each = each->getPrevNode())
      start = each;
    return start;
  }

  /// Adds what `emit` makes of `argument`, in a wrapper if `calls` says so.
  Value *emitCall(Editor &editor, StringRef name, Type *result, Value *argument,
                  function_ref<CallInst *(Value *)> emit) const {
    auto emitAsBuiltin = [&](Value *operand) -> Value * {
      CallInst *call = emit(operand);
      // This is how clang marks the calls of a new- or delete-expression.
      if (allocator == "new") {
        call->addFnAttr(Attribute::Builtin);
        if (!result->isVoidTy())
          call->addRetAttr(Attribute::NoAlias);
      }
      return result->isVoidTy() ? nullptr : call;
    };
    if (calls == "direct")
      return emitAsBuiltin(argument);
    Function *wrapper = editor.createHelper(
        name, result, argument->getType(),
        [&](Function &helper) { return emitAsBuiltin(helper.getArg(0)); });
    return editor.CreateCall(wrapper, argument);
  }
  Value *emitAllocation(Editor &editor, Value *bytes) const {
    Type *pointer = editor.getPtrTy();
    return emitCall(editor, "allocate", pointer, bytes, [&](Value *count) {
      if (allocator == "calloc")
        return editor.callOutside("calloc", pointer,
                                  {count, editor.createSize(1)});
      return editor.callOutside(allocator == "new" ? "_Znwm" : "malloc",
                                pointer, count);
    });
  }
  void emitFree(Editor &editor, Value *block) const {
    Type *none = editor.getVoidTy();
    emitCall(editor, "release", none, block, [&](Value *own) {
      return editor.callOutside(allocator == "new" ? "_ZdlPv" : "free", none,
                                own);
    });
  }

  Operand operand;
  std::string allocator, size, calls, life;
  uint32_t padding = 0;
};

/// Pushes an operand and then junk onto a growable buffer, `count` elements in
/// all, and reads the operand back by its distance from the end.
struct PassThroughVector : Transformation {
  static constexpr StringLiteral kGrowths[] = {"realloc", "copy"};
  static constexpr uint32_t kMaxCount = 200;
  enum Field : uint8_t { Data, Length, Capacity };

  void describe(Fields &fields) override {
    operand.describe(fields);
    fields.choice("growth", growth, kGrowths);
    fields.number("count", count);
  }
  void choose(const Variant &variant, Random &random) override {
    operand.choose(variant, random, random.oneIn(2));
    growth = random.pick(kGrowths);
    count = 1 + random.below(random.oneIn(4) ? kMaxCount : 8);
  }
  Refusal check(const Variant &variant) const override {
    if (!count || count > kMaxCount)
      return "the count is not from 1 to 200";
    return checkHeapTrip(variant, operand);
  }
  void apply(Variant &variant) const override {
    Use &use = operand.get(variant);
    Editor editor(variant, variant.find(operand.at));
    Type *type = use->getType(), *pointer = editor.getPtrTy();
    Value *one = editor.createSize(1);
    Align align = getHeapAlign(editor, type);
    auto *layout = StructType::get(pointer, one->getType(), one->getType());
    auto get = [&](Value *header, Field field) {
      return editor.CreateLoad(layout->getElementType(field),
                               editor.CreateStructGEP(layout, header, field));
    };
    auto set = [&](Value *header, Field field, Value *value) {
      editor.CreateStore(value, editor.CreateStructGEP(layout, header, field));
    };
    auto getBytes = [&](Value *elements) {
      return editor.CreateMul(
          elements,
          editor.createSize(editor.getLayout().getTypeAllocSize(type)));
    };
    Function *grow = editor.createHelper(
        "grow", editor.getVoidTy(), pointer, [&](Function &helper) {
          Value *header = helper.getArg(0), *old = get(header, Capacity);
          Value *capacity = editor.CreateAdd(editor.CreateAdd(old, old), one);
          Value *data = get(header, Data), *used = getBytes(old);
          set(header, Data, emitMove(editor, data, used, getBytes(capacity)));
          set(header, Capacity, capacity);
          return nullptr;
        });

    Value *header = editor.createSlot(layout);
    for (Field field : {Data, Length, Capacity})
      set(header, field, Constant::getNullValue(layout->getElementType(field)));
    Value *total = createHiddenSize(editor, count);
    editor.createLoop(total, [&](Value *index) {
      Value *capacity = get(header, Capacity);
      editor.createIf(editor.CreateICmpEQ(get(header, Length), capacity),
                      [&] { editor.CreateCall(grow, header); });
      Value *element = editor.CreateSelect(editor.CreateIsNull(index),
                                           use.get(), getJunk(type));
      Value *length = get(header, Length);
      editor.CreateAlignedStore(
          element, editor.CreateGEP(type, get(header, Data), length), align);
      set(header, Length, editor.CreateAdd(length, one));
    });
    Value *data = get(header, Data);
    Value *first = editor.CreateSub(get(header, Length), total);
    use.set(editor.CreateAlignedLoad(type, editor.CreateGEP(type, data, first),
                                     align));
    editor.callOutside("free", editor.getVoidTy(), data);
  }

  /// Replaces the block `data`, and keeps its first `used` bytes.
  Value *emitMove(Editor &editor, Value *data, Value *used,
                  Value *bytes) const {
    if (growth == "realloc")
      return editor.callOutside("realloc", data->getType(), {data, bytes});
    Value *block = editor.callOutside("malloc", data->getType(), bytes);
    editor.CreateMemCpy(block, Align(1), data, Align(1), used);
    editor.callOutside("free", editor.getVoidTy(), data);
    return block;
  }

  Operand operand;
  std::string growth;
  uint32_t count = 0;
};

} // namespace

ArrayRef<Kind> fuzz::getHeapKinds() {
  static constexpr Kind kinds[] = {
      {"pass-through-heap", 3, create<PassThroughHeap>},
      {"pass-through-vector", 1, create<PassThroughVector>},
  };
  return kinds;
}
