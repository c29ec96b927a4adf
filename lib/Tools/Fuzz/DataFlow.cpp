//===- DataFlow.cpp - Transformations of values and accesses --------------===//
//
// These reroute values and accesses, and keep what the program does. They
// expose an optimizer that loses track of a pointer.
//
//===----------------------------------------------------------------------===//

#include "Editing.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace memopt;
using namespace memopt::fuzz;

namespace {

/// Sends an operand along a route.
template <bool IsForPointers>
struct PassOperand : Transformation {
  static Choices getRoutes() {
    return IsForPointers ? Route::forPointers() : Route::forValues();
  }

  void describe(Fields &fields) override {
    operand.describe(fields);
    route.describe(fields, getRoutes());
  }
  void choose(const Variant &variant, Random &random) override {
    operand.choose(variant, random, IsForPointers || !random.oneIn(3));
    if (Instruction *user = variant.find(operand.at))
      route.choose(variant, random, user, operand.get(variant)->getType(),
                   getRoutes());
  }
  Refusal check(const Variant &variant) const override {
    if (Refusal refusal = operand.check(variant))
      return refusal;
    return route.check(variant, variant.find(operand.at),
                       operand.get(variant)->getType());
  }
  void apply(Variant &variant) const override {
    Editor editor(variant, variant.find(operand.at));
    Use &use = operand.get(variant);
    use.set(route.emit(editor, use.get()));
  }

  Operand operand;
  Route route;
};

/// Stores an operand where it is defined, and loads it where it is used.
struct SpillValue : Transformation {
  void describe(Fields &fields) override { operand.describe(fields); }
  void choose(const Variant &variant, Random &random) override {
    operand.choose(variant, random, random.oneIn(2));
  }
  Refusal check(const Variant &variant) const override {
    if (Refusal refusal = operand.check(variant))
      return refusal;
    return checkSpill(operand.get(variant));
  }
  void apply(Variant &variant) const override {
    Instruction *user = variant.find(operand.at);
    Use &use = operand.get(variant);
    Value *value = use.get();
    Editor editor(variant, user);
    AllocaInst *slot = editor.createSlot(value->getType());
    use.set(editor.CreateLoad(value->getType(), slot));
    editor.moveAfterDefinition(value, slot);
    editor.CreateStore(value, slot);
  }

  Operand operand;
};

/// Replaces a stack slot with a block that is freed at each return. An exit of
/// another kind leaks it.
struct MoveToHeap : Transformation {
  void describe(Fields &fields) override { fields.text("at", at); }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pick<AllocaInst>(random);
  }
  Refusal check(const Variant &variant) const override {
    auto *slot = variant.find<AllocaInst>(at);
    if (!slot)
      return "there is no such instruction";
    std::optional<TypeSize> size =
        slot->getAllocationSize(slot->getDataLayout());
    if (!slot->isStaticAlloca() || !size || size->isScalable() ||
        size->isZero() || slot->getAlign() > 16 || slot->isSwiftError() ||
        slot->getAddressSpace() != 0)
      return "malloc cannot stand in for the slot";
    for (User *user : slot->users())
      if (isa<IntrinsicInst>(user) &&
          !isa<LifetimeIntrinsic, MemIntrinsic>(user))
        return "an intrinsic may need the slot";
    Function &function = *slot->getFunction();
    for (BasicBlock &block : function)
      if (block.getTerminatingMustTailCall() ||
          block.getTerminatingDeoptimizeCall())
        return "the function has a call that must come last";
    if (Refusal refusal = checkFunction(function))
      return refusal;
    return checkHeap(function);
  }
  void apply(Variant &variant) const override {
    auto *slot = variant.find<AllocaInst>(at);
    Editor editor(variant, slot);
    // A smaller block need not be aligned as well.
    Value *block = editor.createMalloc(
        alignTo(slot->getAllocationSize(editor.getLayout())->getFixedValue(),
                slot->getAlign()));
    for (BasicBlock &each : *slot->getFunction())
      if (isa<ReturnInst>(each.getTerminator())) {
        editor.SetInsertPoint(each.getTerminator());
        editor.callOutside("free", editor.getVoidTy(), block);
      }
    for (User *user : make_early_inc_range(slot->users()))
      if (auto *marker = dyn_cast<LifetimeIntrinsic>(user))
        marker->eraseFromParent();
    slot->replaceAllUsesWith(block);
    slot->eraseFromParent();
  }

  Site at;
};

/// Cuts a load, store, `memcpy` or `memset` in two, `offset` bytes in.
struct SplitAccess : Transformation {
  static uint64_t getSize(Instruction *access) {
    if (auto *call = dyn_cast<MemIntrinsic>(access)) {
      auto *length = dyn_cast<ConstantInt>(call->getLength());
      return length ? length->getLimitedValue() : 0;
    }
    return access->getDataLayout()
        .getTypeStoreSize(getLoadStoreType(access))
        .getKnownMinValue();
  }

  void describe(Fields &fields) override {
    fields.text("at", at);
    fields.number("offset", offset);
  }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pick<LoadInst, StoreInst, MemCpyInst, MemSetInst>(random);
    if (Instruction *access = variant.find(at)) {
      uint64_t size = std::max<uint64_t>(getSize(access), 1);
      offset = random.oneIn(2) ? size / 2 : random.below(size);
      if (isa<MemIntrinsic>(access))
        offset &= ~7;
    }
  }
  Refusal check(const Variant &variant) const override {
    Instruction *access = variant.find(at);
    if (Refusal refusal = checkPoint(access))
      return refusal;
    if (isa<MemCpyInst, MemSetInst>(access)) {
      if (access->isVolatile())
        return "the access is volatile or atomic";
      // The analysis assumes that no copy does so. See docs/analysis.md.
      if (offset % 8 ||
          cast<MemIntrinsic>(access)->getDestAlign().valueOrOne() < 8)
        return "the second part may start in the middle of a pointer";
    } else if (!isa<LoadInst, StoreInst>(access)) {
      return "it is not an access";
    } else if (Refusal refusal = checkPlainAccess(access)) {
      return refusal;
    } else if (getLoadStoreType(access)->isVectorTy()) {
      return "poison in one lane would spread";
    }
    return offset && offset < getSize(access)
               ? nullptr
               : "the offset is not inside the access";
  }
  void apply(Variant &variant) const override {
    Instruction *access = variant.find(at);
    Editor editor(variant, access);
    if (auto *call = dyn_cast<MemIntrinsic>(access))
      splitCall(editor, call);
    else
      splitScalar(editor, access);
    access->eraseFromParent();
  }

  void splitCall(Editor &editor, MemIntrinsic *call) const {
    for (auto [start, size] : getParts(call)) {
      Value *to = editor.createOffset(call->getRawDest(), start);
      if (auto *copy = dyn_cast<MemCpyInst>(call))
        editor.CreateMemCpy(to, Align(8),
                            editor.createOffset(copy->getRawSource(), start),
                            Align(1), size);
      else
        editor.CreateMemSet(to, cast<MemSetInst>(call)->getValue(), size,
                            Align(8));
    }
  }

  void splitScalar(Editor &editor, Instruction *access) const {
    uint64_t total = getSize(access);
    Type *bits = editor.getIntNTy(8 * total);
    auto *store = dyn_cast<StoreInst>(access);
    Value *whole =
        store ? editor.CreateBitOrPointerCast(store->getValueOperand(), bits)
              : nullptr;
    for (auto [start, size] : getParts(access)) {
      Type *type = editor.getIntNTy(8 * size);
      Value *place =
          editor.createOffset(getLoadStorePointerOperand(access), start);
      Align align = commonAlignment(getLoadStoreAlignment(access), start);
      uint64_t shift =
          8 * (editor.getLayout().isBigEndian() ? total - start - size : start);
      if (store) {
        Value *moved = shift ? editor.CreateLShr(whole, shift) : whole;
        editor.CreateAlignedStore(editor.CreateTrunc(moved, type), place,
                                  align);
        continue;
      }
      Value *part =
          editor.CreateZExt(editor.CreateAlignedLoad(type, place, align), bits);
      part = shift ? editor.CreateShl(part, shift) : part;
      whole = whole ? editor.CreateOr(whole, part) : part;
    }
    if (!store)
      access->replaceAllUsesWith(
          editor.CreateBitOrPointerCast(whole, access->getType()));
  }

  /// The start and size of each part.
  std::array<std::pair<uint64_t, uint64_t>, 2>
  getParts(Instruction *access) const {
    return {{{0, offset}, {offset, getSize(access) - offset}}};
  }

  Site at;
  uint32_t offset = 0;
};

/// Turns `*p = v` into `*p = junk; *route(p) = v; *p = *p`. An optimizer that
/// loses track of the pointer or of the writer leaves the junk there.
struct DetourStore : Transformation {
  static constexpr StringLiteral kWriters[] = {"store",   "callee",   "memcpy",
                                               "outside", "callback", "later"};

  void describe(Fields &fields) override {
    fields.text("at", at);
    route.describe(fields, Route::all());
    fields.choice("writer", writer, kWriters);
  }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pick<StoreInst>(random);
    if (auto *store = variant.find<StoreInst>(at))
      route.choose(variant, random, store, store->getPointerOperandType(),
                   Route::all());
    writer = random.oneIn(2) ? kWriters[0] : random.pick(kWriters);
  }
  Refusal check(const Variant &variant) const override {
    auto *store = variant.find<StoreInst>(at);
    if (Refusal refusal = checkStore(store))
      return refusal;
    return route.check(variant, store, store->getPointerOperandType());
  }
  void apply(Variant &variant) const override {
    auto *store = variant.find<StoreInst>(at);
    Editor editor(variant, store);
    Value *value = store->getValueOperand(),
          *place = store->getPointerOperand();
    Type *type = value->getType(), *pointer = editor.getPtrTy();
    auto storeLike = [&](Value *what, Value *where) {
      editor.CreateAlignedStore(what, where, store->getAlign())
          ->copyMetadata(*store, LLVMContext::MD_tbaa);
    };
    auto storeJunk = [&] { storeLike(getJunk(type), place); };

    Value *alias = route.emit(editor, place);
    if (writer == "store") {
      storeJunk();
      storeLike(value, alias);
    } else if (writer == "callee") {
      Function *setter = editor.createHelper(
          "write", editor.getVoidTy(), {type, pointer}, [&](Function &helper) {
            storeLike(helper.getArg(0), helper.getArg(1));
            return nullptr;
          });
      storeJunk();
      editor.CreateCall(setter, {value, alias});
    } else if (writer == "memcpy" || writer == "outside") {
      Value *slot = editor.createSlot(type);
      Value *size = editor.getInt64(editor.getLayout().getTypeStoreSize(type));
      editor.CreateStore(value, slot);
      storeJunk();
      if (writer == "memcpy")
        editor.CreateMemCpy(alias, Align(1), slot, Align(1), size);
      else
        editor.callOutside("memfuzz.copy", editor.getVoidTy(),
                           {alias, slot, size});
    } else {
      // Outside code calls back with a record of the place and the value.
      auto *layout = StructType::get(pointer, type);
      Function *callback =
          editor.createHelper("write", pointer, pointer, [&](Function &helper) {
            Value *record = helper.getArg(0);
            Value *where = editor.CreateLoad(pointer, record);
            storeLike(editor.CreateLoad(
                          type, editor.CreateStructGEP(layout, record, 1)),
                      where);
            return record;
          });
      Value *record = editor.createSlot(layout);
      editor.CreateStore(alias, record);
      editor.CreateStore(value, editor.CreateStructGEP(layout, record, 1));
      if (writer == "callback") {
        storeJunk();
        editor.callOutside("memfuzz.apply", pointer, {callback, record});
      } else {
        Value *old = editor.callOutside("memfuzz.swap", pointer, record);
        storeJunk();
        editor.callOutside("memfuzz.apply_to_held", editor.getVoidTy(),
                           {callback, old});
      }
    }
    LoadInst *load = editor.CreateAlignedLoad(type, place, store->getAlign());
    load->copyMetadata(*store, LLVMContext::MD_tbaa);
    store->setOperand(0, load);
  }

  Site at;
  Route route;
  std::string writer;
};

} // namespace

ArrayRef<Kind> fuzz::getDataFlowKinds() {
  static constexpr Kind kinds[] = {
      {"pass-value", 3, create<PassOperand<false>>},
      {"pass-pointer", 3, create<PassOperand<true>>},
      {"spill-value", 2, create<SpillValue>},
      {"move-to-heap", 1, create<MoveToHeap>},
      {"split-access", 2, create<SplitAccess>},
      {"detour-store", 5, create<DetourStore>},
  };
  return kinds;
}
