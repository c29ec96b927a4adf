//===- ControlFlow.cpp - Transformations of blocks and calls --------------===//

#include "Editing.h"
#include "memopt/Analysis/Library/LibraryModels.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"

using namespace llvm;
using namespace memopt;
using namespace memopt::fuzz;

static bool returnsTwice(const Instruction &instruction) {
  auto *call = dyn_cast<CallBase>(&instruction);
  return call && call->hasFnAttr(Attribute::ReturnsTwice);
}

/// Whether the instruction means the same in a function of its own.
static bool canOutline(const Instruction &instruction) {
  auto isSpecial = [](const Value *value) {
    return value->getType()->isTokenTy() || value->isSwiftError();
  };
  if (isa<AllocaInst, VAArgInst>(instruction) || instruction.isEHPad() ||
      isSpecial(&instruction) ||
      any_of(instruction.operand_values(), isSpecial))
    return false;
  if (instruction.isTerminator())
    return isa<BranchInst, SwitchInst>(instruction);
  auto *call = dyn_cast<CallInst>(&instruction);
  if (!call)
    return true;
  // Many intrinsics ask about the frame, or mark a place in it.
  if (isa<IntrinsicInst>(call))
    return isa<MemIntrinsic>(call) ||
           (call->hasFnAttr(Attribute::Speculatable) &&
            !call->hasFnAttr(Attribute::Convergent));
  return !call->isMustTailCall() && !call->isInlineAsm() &&
         !call->hasOperandBundles() && !call->hasInAllocaArgument();
}

/// Whether the address of a label can be reached through constants.
static bool leadsToLabel(ArrayRef<Instruction *> region) {
  SetVector<const User *> found(region.begin(), region.end());
  for (size_t i = 0; i < found.size(); ++i)
    for (const Value *operand : found[i]->operand_values())
      if (auto *constant = dyn_cast_or_null<Constant>(operand))
        found.insert(constant);
  return any_of(found, IsaPred<BlockAddress>);
}

static Refusal checkOutlining(ArrayRef<Instruction *> region) {
  if (region.front()->getFunction()->callsFunctionThatReturnsTwice())
    return "the function calls setjmp";
  if (!all_of(region, [](Instruction *each) { return canOutline(*each); }) ||
      leadsToLabel(region))
    return "an instruction is tied to its function";
  // The extractor may move such a slot too, which would lose its contents
  // between two runs of the region.
  SmallPtrSet<const User *, 32> inside(region.begin(), region.end());
  for (Instruction &slot : region.front()->getFunction()->getEntryBlock()) {
    if (!isa<AllocaInst>(slot))
      continue;
    bool hasMarker = false, isUsedInside = false, isUsedOutside = false;
    for (const User *user : slot.users())
      (isa<LifetimeIntrinsic>(user) ? hasMarker
       : inside.contains(user)      ? isUsedInside
                                    : isUsedOutside) = true;
    if (hasMarker && isUsedInside && !isUsedOutside)
      return "the region has all the uses of a stack slot";
  }
  return nullptr;
}

constexpr StringLiteral kArguments[] = {"separate", "struct"};

static void outline(Variant &variant, ArrayRef<BasicBlock *> blocks,
                    StringRef arguments) {
  Editor editor(variant, blocks.front()->getTerminator());
  CodeExtractorAnalysisCache cache(*blocks.front()->getParent());
  Function *outlined =
      CodeExtractor(blocks, nullptr, /*AggregateArgs=*/arguments == "struct")
          .extractCodeRegion(cache);
  assert(outlined && "the region was checked");
  outlined->setName("memfuzz.outlined." + Twine(variant.getStep()));
}

namespace {

/// Some instructions that follow each other in a block, short of its end.
struct Run {
  void describe(Fields &fields) {
    fields.text("at", at);
    fields.number("length", length);
  }
  void choose(const Variant &variant, Random &random) {
    at = variant.pick<LoadInst, StoreInst, CallInst, GetElementPtrInst>(random);
    length = 1 + random.below(12);
    length = get(variant).size();
  }
  SmallVector<Instruction *> get(const Variant &variant) const {
    SmallVector<Instruction *> run;
    for (Instruction *next = variant.find(at);
         next && !next->isTerminator() && run.size() < length;
         next = next->getNextNode())
      run.push_back(next);
    return run;
  }
  Refusal check(const Variant &variant) const {
    if (Refusal refusal = checkPoint(variant.find(at)))
      return refusal;
    SmallVector<Instruction *> run = get(variant);
    if (run.empty() || run.size() != length)
      return "the block has no such run of instructions";
    return checkPoint(run.back()->getNextNode());
  }
  /// Gives the run a block of its own.
  BasicBlock *isolate(const Variant &variant) const {
    SmallVector<Instruction *> run = get(variant);
    BasicBlock *block = run.front()->getParent()->splitBasicBlock(run.front());
    block->splitBasicBlock(run.back()->getNextNode());
    return block;
  }

  Site at;
  uint32_t length = 0;
};

struct SplitBlockAt : Transformation {
  void describe(Fields &fields) override { fields.text("at", at); }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pick<Instruction>(random);
  }
  Refusal check(const Variant &variant) const override {
    return checkPoint(variant.find(at));
  }
  void apply(Variant &variant) const override {
    Instruction *first = variant.find(at);
    first->getParent()->splitBasicBlock(first);
  }

  Site at;
};

/// Merges the returns of the function that holds `at`.
struct MergeReturns : Transformation {
  static SmallVector<ReturnInst *> getReturns(Function &function) {
    SmallVector<ReturnInst *> returns;
    for (BasicBlock &block : function)
      if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator()))
        if (!block.getTerminatingMustTailCall() &&
            !block.getTerminatingDeoptimizeCall())
          returns.push_back(exit);
    return returns;
  }

  void describe(Fields &fields) override { fields.text("at", at); }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pick<ReturnInst>(random);
  }
  Refusal check(const Variant &variant) const override {
    Instruction *inside = variant.find(at);
    if (!inside)
      return "there is no such instruction";
    if (getReturns(*inside->getFunction()).size() < 2)
      return "the function has no two returns that can move";
    return checkFunction(*inside->getFunction());
  }
  void apply(Variant &variant) const override {
    Function &function = *variant.find(at)->getFunction();
    SmallVector<ReturnInst *> returns = getReturns(function);
    auto *merged = BasicBlock::Create(function.getContext(), "", &function);
    IRBuilder<> builder(merged);
    PHINode *result = nullptr;
    if (!function.getReturnType()->isVoidTy())
      result = builder.CreatePHI(function.getReturnType(), returns.size());
    builder.Insert(ReturnInst::Create(function.getContext(), result));
    for (ReturnInst *exit : returns) {
      if (result)
        result->addIncoming(exit->getReturnValue(), exit->getParent());
      IRBuilder<>(exit).CreateBr(merged);
      exit->eraseFromParent();
    }
  }

  Site at;
};

/// Adds code that never runs. What it does to `pointer` may well be undefined,
/// so no pass may take it out of its branch.
struct AddDeadBranch : Transformation {
  static constexpr StringLiteral kBodies[] = {"empty",  "store",  "loop",
                                              "escape", "return", "trap"};

  void describe(Fields &fields) override {
    fields.text("at", at);
    fields.choice("condition", condition, kZeros);
    fields.choice("body", body, kBodies);
    fields.text("pointer", pointer);
  }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pick<Instruction>(random);
    condition = random.pick(kZeros);
    body = random.pick(kBodies);
    if (Instruction *point = variant.find(at))
      if (body == "store" || body == "loop" || body == "escape")
        pointer = pickAvailable(variant, random, point,
                                PointerType::getUnqual(point->getContext()));
  }
  Refusal check(const Variant &variant) const override {
    Instruction *point = variant.find(at);
    if (Refusal refusal = checkPoint(point))
      return refusal;
    return checkAvailable(variant, pointer, point,
                          PointerType::getUnqual(point->getContext()));
  }
  void apply(Variant &variant) const override {
    Instruction *point = variant.find(at);
    Editor editor(variant, point);
    Value *target = editor.getAvailable(pointer, editor.getPtrTy());
    Instruction *end = SplitBlockAndInsertIfThen(
        editor.createFalse(condition), point,
        /*Unreachable=*/body == "return" || body == "trap");
    editor.SetInsertPoint(end);
    if (body == "store") {
      editor.CreateStore(editor.getInt32(90), target);
    } else if (body == "loop") {
      Value *old = editor.CreateLoad(editor.getInt32Ty(), target);
      editor.CreateStore(editor.CreateAdd(old, editor.getInt32(1)), target);
      editor.CreateCondBr(editor.createFalse(condition), end->getParent(),
                          point->getParent());
      end->eraseFromParent();
    } else if (body == "escape") {
      editor.callOutside("memfuzz.identity", editor.getPtrTy(), target);
    } else if (body == "return") {
      Type *type = point->getFunction()->getReturnType();
      editor.Insert(ReturnInst::Create(
          editor.getContext(),
          type->isVoidTy() ? nullptr : PoisonValue::get(type)));
      end->eraseFromParent();
    } else if (body == "trap") {
      editor.CreateIntrinsic(Intrinsic::trap, {});
    }
  }

  Site at, pointer;
  std::string condition, body;
};

/// Puts a run of instructions into a loop that runs once.
struct AddOneTripLoop : Transformation {
  void describe(Fields &fields) override {
    run.describe(fields);
    fields.choice("condition", condition, kZeros);
  }
  void choose(const Variant &variant, Random &random) override {
    run.choose(variant, random);
    condition = random.pick(kZeros);
  }
  Refusal check(const Variant &variant) const override {
    if (Refusal refusal = run.check(variant))
      return refusal;
    // The counter would be indeterminate after `longjmp`.
    if (any_of(run.get(variant),
               [](Instruction *each) { return returnsTwice(*each); }))
      return "the run calls setjmp";
    return nullptr;
  }
  void apply(Variant &variant) const override {
    BasicBlock *loop = run.isolate(variant);
    BasicBlock *before = loop->getSinglePredecessor();
    Editor editor(variant, before->getTerminator());
    Value *last = editor.createZero(condition);
    editor.SetInsertPoint(loop->begin());
    PHINode *counter = editor.CreatePHI(editor.getInt64Ty(), 2);
    Instruction *end = loop->getTerminator();
    editor.SetInsertPoint(end);
    counter->addIncoming(editor.getInt64(0), before);
    counter->addIncoming(editor.CreateAdd(counter, editor.getInt64(1)), loop);
    editor.CreateCondBr(editor.CreateICmpULT(counter, last), loop,
                        end->getSuccessor(0));
    end->eraseFromParent();
  }

  Run run;
  std::string condition;
};

struct OutlineInstructions : Transformation {
  void describe(Fields &fields) override {
    run.describe(fields);
    fields.choice("arguments", arguments, kArguments);
  }
  void choose(const Variant &variant, Random &random) override {
    run.choose(variant, random);
    arguments = random.pick(kArguments);
  }
  Refusal check(const Variant &variant) const override {
    if (Refusal refusal = run.check(variant))
      return refusal;
    return checkOutlining(run.get(variant));
  }
  void apply(Variant &variant) const override {
    outline(variant, run.isolate(variant), arguments);
  }

  Run run;
  std::string arguments;
};

/// Outlines the block of `at`, and up to `blocks - 1` that only it leads to.
struct OutlineBlocks : Transformation {
  static bool canMove(BasicBlock *block) {
    return !block->isEntryBlock() && !block->hasAddressTaken() &&
           all_of(*block, canOutline) &&
           none_of(predecessors(block), [](BasicBlock *from) {
             return isa<CallBrInst>(from->getTerminator());
           });
  }

  SmallVector<BasicBlock *> getRegion(BasicBlock *head) const {
    SetVector<BasicBlock *> region;
    region.insert(head);
    for (size_t i = 0; i < region.size(); ++i)
      for (BasicBlock *next : successors(region[i]))
        if (region.size() < blocks && canMove(next))
          region.insert(next);
    // Only the head may be entered from outside.
    SmallVector<BasicBlock *> suspects(region.begin(), region.end());
    while (!suspects.empty()) {
      BasicBlock *block = suspects.pop_back_val();
      auto isInside = [&](BasicBlock *each) { return region.contains(each); };
      if (block != head && !all_of(predecessors(block), isInside) &&
          region.remove(block))
        append_range(suspects, successors(block));
    }
    return {region.begin(), region.end()};
  }

  void describe(Fields &fields) override {
    fields.text("at", at);
    fields.number("blocks", blocks);
    fields.choice("arguments", arguments, kArguments);
  }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pick<BranchInst, SwitchInst>(random);
    blocks = 1 + random.below(10);
    arguments = random.pick(kArguments);
  }
  Refusal check(const Variant &variant) const override {
    Instruction *inside = variant.find(at);
    if (Refusal refusal = checkPoint(inside))
      return refusal;
    if (!canMove(inside->getParent()))
      return "the block is tied to its function";
    SmallVector<BasicBlock *> region = getRegion(inside->getParent());
    SmallVector<Instruction *> contents;
    for (BasicBlock *block : region)
      append_range(contents, make_pointer_range(*block));
    if (Refusal refusal = checkOutlining(contents))
      return refusal;
    return CodeExtractor(region).isEligible()
               ? nullptr
               : "the block is tied to its function";
  }
  void apply(Variant &variant) const override {
    outline(variant, getRegion(variant.find(at)->getParent()), arguments);
  }

  Site at;
  uint32_t blocks = 0;
  std::string arguments;
};

/// A direct call that is to become indirect.
struct CallSite {
  void choose(const Variant &variant, Random &random) {
    at = variant.pickValue(random, [](Value &value) {
      return isa<CallBase>(value) && !isa<IntrinsicInst>(value);
    });
  }
  CallBase *get(const Variant &variant) const {
    return variant.find<CallBase>(at);
  }
  Refusal check(const Variant &variant) const {
    CallBase *call = get(variant);
    if (Refusal refusal = checkPoint(call))
      return refusal;
    Function *callee = call->getCalledFunction();
    if (!callee)
      return "it is not a direct call";
    if (callee->isIntrinsic() || callee->hasAvailableExternallyLinkage())
      return "the callee may have no address";
    if (returnsTwice(*call))
      return "the callee returns twice";
    // Only a direct call is known not to be the library's.
    if (callee->empty() && call->isNoBuiltin())
      return "the callee is not the library's";
    return nullptr;
  }
  void setPointer(const Variant &variant, Value *pointer) const {
    CallBase *call = get(variant);
    // How arguments are passed may be stated on the callee alone.
    AttributeList stated = call->getCalledFunction()->getAttributes();
    AttributeList own = call->getAttributes();
    if (!call->isMustTailCall())
      call->setAttributes(AttributeList::get(
          call->getContext(),
          {stated.removeFnAttributes(call->getContext()), own}));
    call->setCalledOperand(pointer);
  }

  Site at;
};

/// Sends the callee's address along a route.
struct MakeCallIndirect : Transformation {
  void describe(Fields &fields) override {
    fields.text("at", site.at);
    route.describe(fields, Route::all());
  }
  void choose(const Variant &variant, Random &random) override {
    site.choose(variant, random);
    if (CallBase *call = site.get(variant))
      route.choose(variant, random, call, call->getCalledOperand()->getType(),
                   Route::all());
  }
  Refusal check(const Variant &variant) const override {
    if (Refusal refusal = site.check(variant))
      return refusal;
    CallBase *call = site.get(variant);
    return route.check(variant, call, call->getCalledOperand()->getType());
  }
  void apply(Variant &variant) const override {
    CallBase *call = site.get(variant);
    Editor editor(variant, call);
    site.setPointer(variant, route.emit(editor, call->getCalledFunction()));
  }

  CallSite site;
  Route route;
};

/// Gives `symbol` the linkage that C++ gives to an inline function.
void shareBetweenFiles(GlobalObject &symbol) {
  Module &module = *symbol.getParent();
  symbol.setLinkage(GlobalValue::LinkOnceODRLinkage);
  if (module.getTargetTriple().supportsCOMDAT())
    symbol.setComdat(module.getOrInsertComdat(symbol.getName()));
}

/// Makes a call virtual, on a new object whose vtable has one entry. With two
/// classes, the object starts in a base class whose method traps.
struct CallThroughVtable : Transformation {
  static constexpr StringLiteral kLinkages[] = {"internal", "linkonce_odr"};
  static constexpr StringLiteral kClasses[] = {"one", "two"};

  void describe(Fields &fields) override {
    fields.text("at", site.at);
    fields.choice("linkage", linkage, kLinkages);
    fields.choice("classes", classes, kClasses);
  }
  void choose(const Variant &variant, Random &random) override {
    site.choose(variant, random);
    linkage = random.pick(kLinkages);
    classes = random.pick(kClasses);
  }
  Refusal check(const Variant &variant) const override {
    if (Refusal refusal = site.check(variant))
      return refusal;
    CallBase *call = site.get(variant);
    return checkType(call->getCalledOperand()->getType(),
                     call->getDataLayout());
  }
  void apply(Variant &variant) const override {
    CallBase *call = site.get(variant);
    Editor editor(variant, call);
    Type *pointer = editor.getPtrTy();
    Value *object = editor.createSlot(pointer);
    auto construct = [&](Function *method) {
      // As in the Itanium ABI, an offset and the type's info come first.
      auto *type = ArrayType::get(pointer, 3);
      Constant *null = Constant::getNullValue(pointer);
      auto *vtable =
          new GlobalVariable(*call->getModule(), type, /*isConstant=*/true,
                             GlobalValue::InternalLinkage,
                             ConstantArray::get(type, {null, null, method}),
                             "_ZTVmemfuzz." + Twine(variant.getStep()));
      if (linkage == "linkonce_odr")
        shareBetweenFiles(*vtable);
      Function *constructor = editor.createHelper(
          "construct", editor.getVoidTy(), pointer, [&](Function &helper) {
            editor.CreateStore(editor.CreateConstGEP1_32(pointer, vtable, 2),
                               helper.getArg(0));
            return nullptr;
          });
      editor.CreateCall(constructor, object);
    };
    if (classes == "two")
      construct(editor.createHelper(
          "abstract", call->getType(), call->getFunctionType()->params(),
          [&](Function &) {
            editor.CreateIntrinsic(Intrinsic::trap, {});
            return nullptr;
          }));
    construct(call->getCalledFunction());
    site.setPointer(variant, editor.CreateLoad(
                                 pointer, editor.CreateLoad(pointer, object)));
  }

  CallSite site;
  std::string linkage, classes;
};

/// Makes the internal function that holds `at` `linkonce_odr`, under a name
/// that no other file has.
struct MakeInline : Transformation {
  void describe(Fields &fields) override { fields.text("at", at); }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pickValue(random, [](Value &value) {
      auto *exit = dyn_cast<ReturnInst>(&value);
      return exit && exit->getFunction()->hasLocalLinkage();
    });
  }
  Refusal check(const Variant &variant) const override {
    Instruction *inside = variant.find(at);
    if (!inside)
      return "there is no such instruction";
    Function *function = inside->getFunction();
    SmallVector<GlobalValue *> used;
    for (bool isForCompiler : {false, true})
      collectUsedGlobalVariables(*function->getParent(), used, isForCompiler);
    if (!function->hasLocalLinkage() || function->hasComdat() ||
        function->hasSection() || is_contained(used, function))
      return "other code may name the function";
    return checkFunction(*function);
  }
  void apply(Variant &variant) const override {
    Function *function = variant.find(at)->getFunction();
    function->setName("memfuzz.inline." + Twine(variant.getStep()));
    shareBetweenFiles(*function);
  }

  Site at;
};

/// Replaces the callee of one allocation, or of all like it, with a wrapper.
struct WrapAllocation : Transformation {
  static constexpr StringLiteral kWrappers[] = {"plain", "out-parameter",
                                                "keeps-copy"};
  static constexpr StringLiteral kCalls[] = {"one", "all"};

  static Refusal checkCall(Value &value) {
    auto *call = dyn_cast<CallBase>(&value);
    Function *callee = call ? call->getCalledFunction() : nullptr;
    const auto *model =
        callee ? memopt::detail::findLibraryModel(callee->getName()) : nullptr;
    if (!callee || callee->isVarArg() || !call->getType()->isPointerTy() ||
        !model || !model->isAllocator())
      return "it is not an allocation";
    if (call->isMustTailCall() || call->hasOperandBundles() ||
        call->getCallingConv() != CallingConv::C)
      return "the call has special rules";
    if (call->getAttributes().hasFnAttr(Attribute::NoBuiltin) ||
        call->getAttributes().hasFnAttr("no-builtins"))
      return "the callee is not the library's";
    return checkFunction(*call->getFunction());
  }

  void describe(Fields &fields) override {
    fields.text("at", at);
    fields.choice("wrapper", wrapper, kWrappers);
    fields.choice("calls", calls, kCalls);
  }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pickValue(random,
                           [](Value &value) { return !checkCall(value); });
    wrapper = random.pick(kWrappers);
    calls = random.pick(kCalls);
  }
  Refusal check(const Variant &variant) const override {
    Instruction *call = variant.find(at);
    return call ? checkCall(*call) : "there is no such instruction";
  }
  void apply(Variant &variant) const override {
    auto *call = variant.find<CallBase>(at);
    Function *allocator = call->getCalledFunction();
    SmallVector<CallBase *> wrapped = {call};
    if (calls == "all")
      for (Use &use : allocator->uses())
        if (auto *other = dyn_cast<CallBase>(use.getUser()))
          if (other != call && other->isCallee(&use) && !checkCall(*other))
            wrapped.push_back(other);
    Editor editor(variant, call);
    Function *helper = createWrapper(editor, allocator);
    for (CallBase *each : wrapped) {
      each->setCalledFunction(helper);
      each->setAttributes({});
    }
  }

  Function *createWrapper(Editor &editor, Function *allocator) const {
    Type *type = allocator->getReturnType();
    SmallVector<Type *> parameters(allocator->getFunctionType()->params());
    auto getArguments = [&](Function &helper) {
      SmallVector<Value *> arguments(make_pointer_range(helper.args()));
      arguments.truncate(allocator->arg_size());
      return arguments;
    };
    Function *inner = nullptr;
    if (wrapper == "out-parameter") {
      SmallVector<Type *> withSlot = parameters;
      withSlot.push_back(editor.getPtrTy());
      inner = editor.createHelper(
          "allocate", editor.getVoidTy(), withSlot, [&](Function &helper) {
            Value *block = editor.CreateCall(allocator, getArguments(helper));
            editor.CreateStore(block, helper.getArg(parameters.size()));
            return nullptr;
          });
    }
    auto fill = [&](Function &helper) -> Value * {
      SmallVector<Value *> arguments = getArguments(helper);
      if (inner) {
        arguments.push_back(editor.createSlot(type));
        editor.CreateCall(inner, arguments);
        return editor.CreateLoad(type, arguments.back());
      }
      Value *block = editor.CreateCall(allocator, arguments);
      if (wrapper == "keeps-copy")
        editor.CreateStore(
            block, editor.CreateThreadLocalAddress(
                       editor.createGlobal(type, /*isThreadLocal=*/true)));
      return block;
    };
    return editor.createHelper("wrapper", type, parameters, fill);
  }

  Site at;
  std::string wrapper, calls;
};

} // namespace

ArrayRef<Kind> fuzz::getControlFlowKinds() {
  static constexpr Kind kinds[] = {
      {"split-block", 1, create<SplitBlockAt>},
      {"merge-returns", 1, create<MergeReturns>},
      {"add-dead-branch", 2, create<AddDeadBranch>},
      {"add-one-trip-loop", 2, create<AddOneTripLoop>},
      {"outline-instructions", 2, create<OutlineInstructions>},
      {"outline-blocks", 2, create<OutlineBlocks>},
      {"make-call-indirect", 1, create<MakeCallIndirect>},
      {"wrap-allocation", 1, create<WrapAllocation>},
      {"call-through-vtable", 1, create<CallThroughVtable>},
      {"make-inline", 1, create<MakeInline>},
  };
  return kinds;
}
