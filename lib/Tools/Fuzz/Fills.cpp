//===- Fills.cpp - Transformations that add a fill ------------------------===//
//
// To delete a dead fill shows nothing. So beside each dead one there is a form
// that looks alike, and whose bytes the program needs.
//
//===----------------------------------------------------------------------===//

#include "Editing.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace memopt;
using namespace memopt::fuzz;

namespace {

/// Turns a store into a fill of its bytes, and a loop that copies them.
struct FillAndOverwrite : Transformation {
  static constexpr StringLiteral kWriters[] = {"loop", "callee"};
  static constexpr StringLiteral kSizes[] = {"constant", "run-time"};
  /// The bytes that the loop writes. The fill supplies the others.
  static constexpr StringLiteral kCovers[] = {"all", "all-but-first",
                                              "all-but-last", "nonzero"};

  void describe(Fields &fields) override {
    fields.text("at", at);
    fields.choice("writer", writer, kWriters);
    fields.choice("size", size, kSizes);
    fields.choice("cover", cover, kCovers);
  }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pick<StoreInst>(random);
    writer = random.pick(kWriters);
    size = random.pick(kSizes);
    cover = random.pick(kCovers);
  }
  Refusal check(const Variant &variant) const override {
    auto *store = variant.find<StoreInst>(at);
    if (Refusal refusal = checkStore(store))
      return refusal;
    return store->getDataLayout().getTypeStoreSize(getLoadStoreType(store)) > 1
               ? nullptr
               : "the store has only one byte";
  }
  void apply(Variant &variant) const override {
    auto *store = variant.find<StoreInst>(at);
    Editor editor(variant, store);
    Type *type = getLoadStoreType(store), *byte = editor.getInt8Ty();
    Value *target = store->getPointerOperand();
    Value *source = editor.createSlot(type);
    // The loop may branch on the bytes.
    editor.CreateStore(editor.CreateFreeze(store->getValueOperand()), source);
    int64_t bytes = editor.getLayout().getTypeStoreSize(type);
    Value *count = editor.getInt64(bytes);
    if (size == "run-time")
      count = editor.CreateAdd(editor.createZero(), count);

    Value *filler = cover == "all" ? getJunk(byte) : editor.getInt8(0);
    if (StringRef(cover).starts_with("all-but"))
      filler = editor.CreateLoad(
          byte,
          editor.createOffset(source, cover == "all-but-last" ? bytes - 1 : 0));
    editor.CreateMemSet(target, filler, count, store->getAlign());
    if (writer == "loop") {
      emitLoop(editor, target, source, count);
    } else {
      auto fill = [&](Function &helper) {
        emitLoop(editor, helper.getArg(0), helper.getArg(1), helper.getArg(2));
        return nullptr;
      };
      Type *pointer = editor.getPtrTy();
      editor.CreateCall(
          editor.createHelper("overwrite", editor.getVoidTy(),
                              {pointer, pointer, count->getType()}, fill),
          {target, source, count});
    }
    store->eraseFromParent();
  }

  void emitLoop(Editor &editor, Value *target, Value *source,
                Value *count) const {
    Value *one = editor.getInt64(1);
    if (StringRef(cover).starts_with("all-but"))
      count = editor.CreateSub(count, one);
    editor.createLoop(count, [&](Value *index) {
      if (cover == "all-but-first")
        index = editor.CreateAdd(index, one);
      Value *byte = editor.CreateLoad(
          editor.getInt8Ty(), editor.CreateInBoundsPtrAdd(source, index));
      auto write = [&] {
        editor.CreateStore(byte, editor.CreateInBoundsPtrAdd(target, index));
      };
      if (cover == "nonzero")
        editor.createIf(editor.CreateIsNotNull(byte), write);
      else
        write();
    });
  }

  Site at;
  std::string writer, size, cover;
};

/// Fills an object with junk just before it is freed, or its lifetime ends.
struct FillBeforeFree : Transformation {
  /// The name of the library's function that `value` calls, if it does.
  static StringRef getLibraryName(Value *value) {
    auto *call = dyn_cast<CallBase>(value);
    Function *callee = call ? call->getCalledFunction() : nullptr;
    return callee && callee->empty() && !call->isNoBuiltin() &&
                   call->arg_size() && !checkHeap(*call->getFunction())
               ? callee->getName()
               : "";
  }
  /// The size of the object that `end` ends, or null if that is unknown.
  static Value *findSize(Value &end) {
    if (auto *marker = dyn_cast<LifetimeIntrinsic>(&end)) {
      auto *slot = dyn_cast<AllocaInst>(marker->getArgOperand(0));
      // A slot may be ended twice, or without a start, by cleanups that share
      // a block. So the start must be just above.
      if (marker->getIntrinsicID() != Intrinsic::lifetime_end || !slot ||
          !isStartedInBlock(slot, marker))
        return nullptr;
      std::optional<TypeSize> size =
          slot->getAllocationSize(slot->getDataLayout());
      return size && size->isFixed()
                 ? ConstantInt::get(Type::getInt64Ty(end.getContext()), *size)
                 : nullptr;
    }
    StringRef name = getLibraryName(&end);
    if (!is_contained({"free", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm"}, name))
      return nullptr;
    auto &call = cast<CallBase>(end);
    Value *block = call.getArgOperand(0), *size = nullptr;
    if (call.arg_size() == 2)
      size = call.getArgOperand(1);
    else if (is_contained({"malloc", "_Znwm", "_Znam"}, getLibraryName(block)))
      size = cast<CallBase>(block)->getArgOperand(0);
    return size && size->getType()->isIntegerTy() &&
                   block->getType()->isPointerTy()
               ? size
               : nullptr;
  }
  static bool isStartedInBlock(AllocaInst *slot, Instruction *end) {
    for (Instruction *each = end; (each = each->getPrevNode());)
      if (auto *marker = dyn_cast<LifetimeIntrinsic>(each);
          marker && marker->getArgOperand(0) == slot)
        return marker->getIntrinsicID() == Intrinsic::lifetime_start;
    return false;
  }

  void describe(Fields &fields) override { fields.text("at", at); }
  void choose(const Variant &variant, Random &random) override {
    at =
        variant.pickValue(random, [](Value &value) { return findSize(value); });
  }
  Refusal check(const Variant &variant) const override {
    Instruction *end = variant.find(at);
    if (Refusal refusal = checkPoint(end))
      return refusal;
    return findSize(*end) ? nullptr : "it ends no object of a known size";
  }
  void apply(Variant &variant) const override {
    auto *end = variant.find<CallBase>(at);
    Value *object = end->getArgOperand(0), *size = findSize(*end);
    Editor editor(variant, end);
    auto fill = [&] {
      editor.CreateMemSet(object, getJunk(editor.getInt8Ty()), size, Align(1));
    };
    if (isa<AllocaInst>(object))
      fill();
    else
      editor.createIf(editor.CreateIsNotNull(object), fill);
  }

  Site at;
};

/// Fills a table where an operand is defined. At the use, a branch that is
/// marked as rare spoils the operand unless it finds the table filled.
struct FillForRarePath : Transformation {
  static constexpr StringLiteral kPaths[] = {"taken", "not-taken"};
  static constexpr uint64_t kTableBytes = 96;

  void describe(Fields &fields) override {
    operand.describe(fields);
    fields.choice("path", path, kPaths);
  }
  void choose(const Variant &variant, Random &random) override {
    operand.choose(variant, random, /*wantsPointer=*/false);
    path = random.oneIn(4) ? kPaths[1] : kPaths[0];
  }
  Refusal check(const Variant &variant) const override {
    if (Refusal refusal = operand.check(variant))
      return refusal;
    return checkSpill(operand.get(variant));
  }
  void apply(Variant &variant) const override {
    Use &use = operand.get(variant);
    Value *value = use.get();
    Editor editor(variant, variant.find(operand.at));
    Type *byte = editor.getInt8Ty();
    AllocaInst *table = editor.createSlot(ArrayType::get(byte, kTableBytes));
    Value *zero = editor.createZero(), *checked = nullptr;
    Value *isRare = path == "taken" ? editor.CreateIsNull(zero)
                                    : editor.CreateIsNotNull(zero);
    BasicBlock *head = editor.GetInsertBlock();
    BasicBlock *rare = editor.createIf(isRare, [&] {
      Value *entry =
          editor.CreateLoad(byte, editor.CreateInBoundsPtrAdd(table, zero));
      checked = editor.CreateSelect(editor.CreateICmpEQ(entry, getJunk(byte)),
                                    value, getJunk(value->getType()));
    });
    setBranchWeights(*head->getTerminator(), {1, 1000}, /*IsExpected=*/false);
    PHINode *phi = editor.CreatePHI(value->getType(), 2);
    phi->addIncoming(checked, rare);
    phi->addIncoming(value, head);
    use.set(phi);
    editor.moveAfterDefinition(value, table);
    editor.CreateMemSet(table, getJunk(byte), kTableBytes, Align(1));
  }

  Operand operand;
  std::string path;
};

} // namespace

ArrayRef<Kind> fuzz::getFillKinds() {
  static constexpr Kind kinds[] = {
      {"fill-and-overwrite", 2, create<FillAndOverwrite>},
      {"fill-before-free", 1, create<FillBeforeFree>},
      {"fill-for-rare-path", 1, create<FillForRarePath>},
  };
  return kinds;
}
