//===- Copies.cpp - Transformations that add a temporary and its copy -----===//
//
// The two ends of a temporary lie apart where they can, with the program's own
// code between them. That code decides whether the copy may go again:
//
//     x = *p;              t = *p;
//     *q = 1;      =>      *q = 1;      // If q may be p, the copy must stay.
//     use(x);              use(t);
//
//===----------------------------------------------------------------------===//

#include "Editing.h"

using namespace llvm;
using namespace memopt;
using namespace memopt::fuzz;

namespace {

/// Copies the bytes of a load when it runs, and reads the copy at a use.
struct ReadFromCopy : Transformation {
  /// The third and the last can tell the copy from its source.
  static constexpr StringLiteral kReaders[] = {
      "load", "callee", "comparing-callee", "byval", "clobbering-byval"};
  /// A smaller argument is not worth passing by its address.
  static constexpr uint64_t kByValueBytes = 64;

  void describe(Fields &fields) override {
    operand.describe(fields);
    fields.choice("reader", reader, kReaders);
  }
  void choose(const Variant &variant, Random &random) override {
    operand.chooseIf(variant, random,
                     [](Value &value) { return isa<LoadInst>(value); });
    reader = random.pick(kReaders);
  }
  Refusal check(const Variant &variant) const override {
    if (Refusal refusal = operand.check(variant))
      return refusal;
    auto *load = dyn_cast<LoadInst>(operand.get(variant));
    if (!load)
      return "the operand is not the result of a load";
    if (Refusal refusal = checkPlainAccess(load))
      return refusal;
    return checkSpill(operand.get(variant));
  }
  void apply(Variant &variant) const override {
    Use &use = operand.get(variant);
    auto *load = cast<LoadInst>(use.get());
    Editor editor(variant, load);
    Type *type = load->getType(), *pointer = editor.getPtrTy();
    Value *source = load->getPointerOperand();
    Align align = load->getAlign();
    bool isByValue = StringRef(reader).ends_with("byval");
    AllocaInst *copy = editor.createSlot(
        isByValue ? ArrayType::get(editor.getInt8Ty(), kByValueBytes) : type);
    copy->setAlignment(std::max({copy->getAlign(), align, Align(8)}));
    editor.CreateMemCpy(copy, align, source, align,
                        editor.getLayout().getTypeStoreSize(type));

    editor.SetInsertPoint(variant.find(operand.at));
    if (reader == "load")
      return use.set(editor.CreateAlignedLoad(type, copy, align));
    SmallVector<Value *> arguments = {copy};
    if (reader == "comparing-callee" || reader == "clobbering-byval")
      arguments.push_back(isByValue ? copy : source);
    Function *callee = editor.createHelper(
        "read", type, SmallVector<Type *>(arguments.size(), pointer),
        [&](Function &helper) { return emitRead(editor, helper, align); });
    CallInst *call = editor.CreateCall(callee, arguments);
    if (isByValue) {
      AttrBuilder attributes(editor.getContext());
      attributes.addByValAttr(copy->getAllocatedType());
      attributes.addAlignmentAttr(copy->getAlign());
      callee->addParamAttrs(0, attributes);
      call->addParamAttrs(0, attributes);
    }
    use.set(call);
  }

  Value *emitRead(Editor &editor, Function &helper, Align align) const {
    Type *type = helper.getReturnType();
    bool clobbers = reader == "clobbering-byval";
    if (clobbers)
      editor.CreateAlignedStore(getJunk(type), helper.getArg(1), align);
    Value *value = editor.CreateAlignedLoad(type, helper.getArg(0), align);
    if (clobbers)
      editor.CreateAlignedStore(value, helper.getArg(1), align);
    if (reader != "comparing-callee")
      return value;
    return editor.CreateSelect(
        editor.CreateICmpEQ(helper.getArg(0), helper.getArg(1)), getJunk(type),
        value);
  }

  Operand operand;
  std::string reader;
};

/// Turns `*p = v` into `t = v; memcpy(p, &t)`.
struct BuildInTemporary : Transformation {
  /// The temporary is written where the value is defined, or at the store. With
  /// `copy`, it first gets the target's old bytes.
  static constexpr StringLiteral kStarts[] = {"definition", "store", "copy"};
  /// The last also writes junk to the target, which the copy then replaces.
  static constexpr StringLiteral kBuilders[] = {"store", "callee",
                                                "clobbering-callee"};

  void describe(Fields &fields) override {
    fields.text("at", at);
    fields.choice("start", start, kStarts);
    fields.choice("builder", builder, kBuilders);
  }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pick<StoreInst>(random);
    start = random.oneIn(2) ? kStarts[0] : random.pick(kStarts);
    builder = random.pick(kBuilders);
  }
  Refusal check(const Variant &variant) const override {
    auto *store = variant.find<StoreInst>(at);
    if (Refusal refusal = checkStore(store))
      return refusal;
    if (start != "definition")
      return nullptr;
    if (builder == "clobbering-callee")
      return "the target must not change before the store";
    return checkSpill(store->getOperandUse(0));
  }
  void apply(Variant &variant) const override {
    auto *store = variant.find<StoreInst>(at);
    Editor editor(variant, store);
    Value *value = store->getValueOperand();
    Value *target = store->getPointerOperand();
    Type *type = value->getType();
    Align align = store->getAlign();
    uint64_t size = editor.getLayout().getTypeStoreSize(type);
    AllocaInst *temporary = editor.createSlot(type);
    temporary->setAlignment(std::max(temporary->getAlign(), align));
    if (start == "definition")
      editor.moveAfterDefinition(value, temporary);
    else if (start == "copy")
      editor.CreateMemCpy(temporary, align, target, align, size);

    if (builder == "store") {
      editor.CreateAlignedStore(value, temporary, align);
    } else {
      SmallVector<Value *> arguments = {value, temporary};
      if (builder == "clobbering-callee")
        arguments.push_back(target);
      auto fill = [&](Function &helper) {
        editor.CreateAlignedStore(helper.getArg(0), helper.getArg(1), align);
        if (helper.arg_size() == 3)
          editor.CreateAlignedStore(getJunk(type), helper.getArg(2), align);
        return nullptr;
      };
      auto types = map_to_vector(arguments, std::mem_fn(&Value::getType));
      editor.CreateCall(
          editor.createHelper("build", editor.getVoidTy(), types, fill),
          arguments);
    }
    editor.SetInsertPoint(store);
    editor.CreateMemCpy(target, align, temporary, align, size);
    store->eraseFromParent();
  }

  Site at;
  std::string start, builder;
};

/// After a store to `p`, puts `x = *p` before the next `length` instructions,
/// and after them `y = *p; *p = x; check(p, x); *p = y`. The new stores are
/// redundant unless those instructions write there. The check traps.
struct StoreBack : Transformation {
  /// Whether `p` is as much this thread's to write after `next` as before.
  static bool canSpan(Instruction *next) {
    return !next->isTerminator() && !next->isAtomic() && !next->isVolatile() &&
           !isa<CallBase, AllocaInst>(next);
  }
  /// How many instructions after `store` may be spanned.
  static uint32_t getMaxLength(Instruction *store) {
    uint32_t count = 0;
    while (canSpan(store = store->getNextNode()))
      ++count;
    return count;
  }

  void describe(Fields &fields) override {
    fields.text("at", at);
    fields.number("length", length);
  }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pick<StoreInst>(random);
    if (Instruction *store = variant.find(at))
      length = std::min(random.below(24), getMaxLength(store));
  }
  Refusal check(const Variant &variant) const override {
    auto *store = variant.find<StoreInst>(at);
    if (Refusal refusal = checkStore(store))
      return refusal;
    if (!getLoadStoreType(store)->isIntOrPtrTy())
      return "the value is not an integer or a pointer";
    return length <= getMaxLength(store)
               ? nullptr
               : "the block has no such run of instructions";
  }
  void apply(Variant &variant) const override {
    auto *store = variant.find<StoreInst>(at);
    Instruction *end = &*std::next(store->getIterator(), 1 + length);
    Editor editor(variant, store);
    Value *place = store->getPointerOperand();
    Type *type = getLoadStoreType(store);
    Align align = store->getAlign();
    // The check would branch on poison. And a store with other tags than its
    // source's is never redundant.
    store->setOperand(0, editor.CreateFreeze(store->getValueOperand()));
    store->setAAMetadata(AAMDNodes());
    editor.SetInsertPoint(store->getNextNode());
    Value *old = editor.CreateAlignedLoad(type, place, align);

    editor.SetInsertPoint(end);
    Function *checker = editor.createHelper(
        "check", editor.getVoidTy(), {place->getType(), type},
        [&](Function &helper) {
          Value *found =
              editor.CreateAlignedLoad(type, helper.getArg(0), align);
          editor.createIf(editor.CreateICmpNE(found, helper.getArg(1)),
                          [&] { editor.CreateIntrinsic(Intrinsic::trap, {}); });
          return nullptr;
        });
    // The instructions may have written poison to some of the bytes, which a
    // load of them all would spread.
    uint64_t size = editor.getLayout().getTypeStoreSize(type);
    Value *saved = editor.createSlot(type);
    editor.CreateMemCpy(saved, Align(1), place, align, size);
    editor.CreateAlignedStore(old, place, align);
    editor.CreateCall(checker, {place, old});
    editor.CreateMemCpy(place, align, saved, Align(1), size);
  }

  Site at;
  uint32_t length = 0;
};

} // namespace

ArrayRef<Kind> fuzz::getCopyKinds() {
  static constexpr Kind kinds[] = {
      {"read-from-copy", 3, create<ReadFromCopy>},
      {"build-in-temporary", 3, create<BuildInTemporary>},
      {"store-back", 1, create<StoreBack>},
  };
  return kinds;
}
