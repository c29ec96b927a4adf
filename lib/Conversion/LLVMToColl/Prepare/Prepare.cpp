//===- Prepare.cpp - Get LLVM IR ready for lifting ------------------------===//
//
// Lifting follows an address through SSA values and arguments, but not through
// memory or results. So this inlines the calls that would take it there, as
// those of lambdas, iterators' helpers and `std::max` do, and promotes the
// locals that held it. It runs nothing that merges or widens accesses.
//
// Which pointers concern a container is only a guess here. A wrong one costs an
// inlining, or leaves a container unlifted.
//
//===----------------------------------------------------------------------===//

#include "Prepare.h"

#include "Binder.h"
#include "Closures.h"
#include "Handlers.h"
#include "Markers.h"
#include "Positions.h"
#include "memopt/Conversion/LLVMToColl/Analysis/MemberCalls.h"
#include "memopt/Conversion/LLVMToColl/LLVMToColl.h"
#include "memopt/RuntimeLibrary/Bitcode.h"
#include "memopt/Support/LLVMAnalyses.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/LowerExpectIntrinsic.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace memopt::coll::lift;
namespace standard = memopt::containers;

/// Counts of instructions: a callee that is always worth inlining, and a caller
/// that takes no more.
constexpr unsigned kSmallFunction = 24, kHugeFunction = 20000;
constexpr unsigned kMostRounds = 128;
constexpr unsigned kLongestUnrolling = 64, kMostUnrolledBlocks = 1024;

static const Member *getMember(const CallBase &call) {
  const Function *callee = call.getCalledFunction();
  const Member *member = callee ? findMember(callee->getName()) : nullptr;
  return member && call.arg_size() == 2 + member->signature.size() ? member
                                                                   : nullptr;
}

namespace {
/// The pointers that may lead to a container or an element.
class Leads {
public:
  explicit Leads(Module &module);

  bool leads(const Value *value) const {
    return direct.contains(value) || holders.contains(value);
  }
  /// Whether `value` may point to memory that holds such a pointer.
  bool holds(const Value *value) const { return holders.contains(value); }
  /// Whether `value` may be what an iterator over a standard table holds.
  bool isPosition(Value *value) const {
    return positions.contains(dyn_cast<Instruction>(value));
  }
  bool isUsedIn(const Function *function) const {
    return users.contains(function);
  }
  /// Whether `function` puts one where lifting would lose it.
  bool hides(const Function *function) const {
    return hiders.contains(function);
  }

private:
  void addContainer(const Value *pointer);
  void addHolder(const Value *pointer);
  void follow(const Value *value, bool isHolder);

  SetVector<Instruction *> positions;
  SetVector<const Value *> containers, direct, holders;
  DenseSet<const Function *> hiders, users;
};
} // namespace

void Leads::addContainer(const Value *pointer) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects);
  for (const Value *object : objects)
    if (isa<AllocaInst, Argument>(object))
      containers.insert(object);
}

void Leads::addHolder(const Value *pointer) {
  const Value *object = getUnderlyingObject(pointer);
  if (const auto *argument = dyn_cast<Argument>(object))
    hiders.insert(argument->getParent());
  else if (isa<AllocaInst>(object))
    holders.insert(object);
}

void Leads::follow(const Value *value, bool isHolder) {
  SetVector<const Value *> &kind = isHolder ? holders : direct;
  for (const Use &use : value->uses()) {
    const auto *user = cast<Instruction>(use.getUser());
    const auto *call = dyn_cast<CallBase>(user);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    users.insert(user->getFunction());
    if (isa<GetElementPtrInst, PHINode, SelectInst, InsertValueInst,
            PtrToIntInst, IntToPtrInst>(user))
      kind.insert(user);
    else if (isa<ReturnInst>(user))
      hiders.insert(user->getFunction());
    else if (isa<StoreInst>(user) && use.getOperandNo() == 0)
      addHolder(user->getOperand(1));
    else if (isa<LoadInst>(user) && isHolder && user->getType()->isPointerTy())
      direct.insert(user);
    else if (isa<MemTransferInst>(user) && isHolder && use.getOperandNo() == 1)
      addHolder(user->getOperand(0));
    else if (callee && !callee->empty() && !getMember(*call) &&
             use.getOperandNo() < callee->arg_size())
      kind.insert(callee->getArg(use.getOperandNo()));
  }
}

Leads::Leads(Module &module) : positions(findPositions(module)) {
  direct.insert_range(positions);
  for (CallBase *marker : getCallsOf(module, kSeedFunction))
    addContainer(marker->getArgOperand(0));
  for (Function &function : module) {
    for (const User *user : function.users()) {
      const auto *call = dyn_cast<CallBase>(user);
      const Member *member = call ? getMember(*call) : nullptr;
      if (!member || findMember(call->getFunction()->getName()))
        continue;
      addContainer(call->getArgOperand(0));
      if (member->takesContainer())
        addContainer(call->getArgOperand(2));
      if (member->result == 'e')
        direct.insert(call);
    }
  }
  for (size_t next = 0; next < containers.size(); ++next)
    if (const auto *argument = dyn_cast<Argument>(containers[next]))
      for (const User *user : argument->getParent()->users())
        if (const auto *call = dyn_cast<CallBase>(user);
            call && call->getCalledFunction() == argument->getParent())
          addContainer(call->getArgOperand(argument->getArgNo()));
  direct.insert_range(containers);
  for (size_t plain = 0, held = 0;
       plain < direct.size() || held < holders.size();) {
    if (plain < direct.size())
      follow(direct[plain++], /*isHolder=*/false);
    else
      follow(holders[held++], /*isHolder=*/true);
  }
}

namespace {
class Preparation {
public:
  explicit Preparation(Module &module) : module(module) {}

  void promoteLocals();
  void run(Binder *binder);

private:
  void runOnModule(auto pass) {
    pass.run(module, analyses.modules);
    functions.clear();
    analyses.modules.clear();
  }
  void simplify(Function &function);
  bool simplify(const SetVector<Function *> &changed);
  void findRecursionAndUnwinding();
  bool shouldInline(CallBase &call, const Leads &leads);
  bool inlineOnce();
  bool unrollOnce();
  bool unpackOnce();
  bool dropInvokes();
  void copyByValueArguments();

  Module &module;
  PassBuilder builder;
  memopt::LLVMAnalyses analyses{builder};
  FunctionAnalysisManager &functions = analyses.functions;
  DenseSet<const Function *> recursive;
  memopt::coll::lift::ClosureUnpacker closures;
};
} // namespace

/// C++20 makes `a != b` of iterators into `!(a == b)`, which would hide the
/// test of a loop.
static void foldNegatedTests(Function &function) {
  using namespace PatternMatch;
  for (Instruction &instruction :
       make_early_inc_range(instructions(function))) {
    Value *operand = nullptr;
    if (!match(&instruction, m_Not(m_OneUse(m_Value(operand)))) ||
        !isa<ICmpInst>(operand) || operand->isUsedByMetadata())
      continue;
    auto *test = cast<ICmpInst>(operand);
    test->setPredicate(test->getInversePredicate());
    instruction.replaceAllUsesWith(test);
    instruction.eraseFromParent();
  }
}

void Preparation::simplify(Function &function) {
  if (function.empty() || function.hasOptNone())
    return;
  FunctionPassManager passes;
  passes.addPass(LowerExpectIntrinsicPass());
  passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  passes.addPass(InstSimplifyPass());
  passes.addPass(EarlyCSEPass());
  passes.addPass(SimplifyCFGPass());
  // Those may have made more locals promotable.
  passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  passes.addPass(InstSimplifyPass());
  passes.run(function, functions);
  foldNegatedTests(function);
  functions.clear(function, function.getName());
}

/// Returns true if there are any.
bool Preparation::simplify(const SetVector<Function *> &changed) {
  for (Function *function : changed)
    simplify(*function);
  return !changed.empty();
}

/// LLVM's own inference would also promise things about memory that a function
/// no longer keeps once it is lifted.
void Preparation::findRecursionAndUnwinding() {
  recursive.clear();
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    SmallPtrSet<Function *, 4> members;
    for (CallGraphNode *node : *component)
      if (Function *function = node->getFunction())
        members.insert(function);
    if (component.hasCycle())
      recursive.insert_range(members);
    auto mayUnwind = [&](Instruction &instruction) {
      auto *call = dyn_cast<CallInst>(&instruction);
      return instruction.mayThrow(/*IncludePhaseOneUnwind=*/true) &&
             !(call && members.contains(call->getCalledFunction()));
    };
    if (all_of(members, [&](Function *function) {
          return !function->empty() && function->isDefinitionExact() &&
                 none_of(instructions(function), mayUnwind);
        }))
      for_each(members, std::mem_fn(&Function::setDoesNotThrow));
  }
}

bool Preparation::shouldInline(CallBase &call, const Leads &leads) {
  Function *callee = call.getCalledFunction(), *caller = call.getFunction();
  if (!callee || callee->empty() || getMember(call) ||
      standard::isMember(*callee) || !leads.isUsedIn(caller))
    return false;
  bool isOurs = standard::isOurSymbol(callee->getName());
  auto helps = [&](Value *argument) {
    if (leads.holds(argument) || leads.isPosition(argument) ||
        (leads.leads(argument) && (isOurs || leads.hides(callee))))
      return true;
    // A local that stays in memory would hide where keys and elements go.
    return (leads.leads(argument) ||
            isa<AllocaInst>(getUnderlyingObject(argument))) &&
           callee->getInstructionCount() <= kSmallFunction;
  };
  if (none_of(call.args(), helps))
    return false;
  auto hasSame = [&](StringRef name) {
    return caller->getFnAttribute(name) == callee->getFnAttribute(name);
  };
  // `-fno-inline` is meant for the functions that the user has written.
  return (!call.isNoInline() || isOurs ||
          standard::isLibrarySymbol(callee->getName())) &&
         canStandIn(*callee) && !recursive.contains(callee) &&
         !callee->isPresplitCoroutine() && hasSame("target-cpu") &&
         hasSame("target-features") && hasSame("no-builtins") &&
         AttributeFuncs::areInlineCompatible(*caller, *callee) &&
         isInlineViable(*callee).isSuccess();
}

bool Preparation::inlineOnce() {
  SmallVector<CallBase *> calls;
  Leads leads(module);
  for (Function &function : module)
    if (!function.hasOptNone() && !function.getName().starts_with("memopt_"))
      for (Instruction &instruction : instructions(function))
        if (auto *call = dyn_cast<CallBase>(&instruction);
            call && shouldInline(*call, leads))
          calls.push_back(call);

  MapVector<Function *, unsigned> sizes;
  for (CallBase *call : calls) {
    Function *caller = call->getFunction(), *callee = call->getCalledFunction();
    unsigned size = sizes.lookup(caller);
    size = (size ? size : caller->getInstructionCount()) +
           callee->getInstructionCount();
    // An implicit constructor's lines would be those of its class, and ours are
    // of no interest.
    if (callee->getSubprogram() && (callee->getSubprogram()->isArtificial() ||
                                    standard::isOurSymbol(callee->getName())))
      stripDebugInfo(*callee);
    InlineFunctionInfo info;
    if (size < kHugeFunction &&
        InlineFunction(*call, info, /*MergeAttributes=*/true).isSuccess())
      sizes[caller] = size;
  }
  for (Function *function : sizes.keys())
    simplify(*function);
  return !sizes.empty();
}

/// Unrolls the short loops that step a pointer through an object, such as those
/// that copy and destroy an initializer list of containers.
bool Preparation::unrollOnce() {
  Leads leads(module);
  auto stepsPointer = [&](BasicBlock &block) {
    return any_of(block.phis(), [&](PHINode &phi) {
      return phi.getType()->isPointerTy() && leads.leads(&phi) &&
             any_of(phi.users(), IsaPred<GetElementPtrInst>);
    });
  };
  SmallVector<std::pair<Function *, SmallVector<WeakVH>>> headers;
  for (Function &function : module) {
    SmallVector<WeakVH> blocks(
        make_pointer_range(make_filter_range(function, stepsPointer)));
    if (!blocks.empty() && !function.hasOptNone() &&
        !function.getName().starts_with("memopt_"))
      headers.emplace_back(&function, blocks);
  }
  bool changed = false;
  for (auto &[function, blocks] : headers) {
    auto &info = functions.getResult<LoopAnalysis>(*function);
    auto &tree = functions.getResult<DominatorTreeAnalysis>(*function);
    auto &evolution = functions.getResult<ScalarEvolutionAnalysis>(*function);
    auto &assumptions = functions.getResult<AssumptionAnalysis>(*function);
    auto &target = functions.getResult<TargetIRAnalysis>(*function);
    for (Value *block : blocks) {
      Loop *loop = block ? info.getLoopFor(cast<BasicBlock>(block)) : nullptr;
      if (!loop || loop->getHeader() != block)
        continue;
      simplifyLoop(loop, &tree, &info, &evolution, &assumptions, nullptr,
                   /*PreserveLCSSA=*/false);
      UnrollLoopOptions options = {};
      options.Count = evolution.getSmallConstantTripCount(loop);
      if (!options.Count || options.Count > kLongestUnrolling ||
          options.Count * loop->getNumBlocks() > kMostUnrolledBlocks)
        continue;
      formLCSSARecursively(*loop->getOutermostLoop(), tree, &info, &evolution);
      changed |=
          UnrollLoop(loop, options, &info, &evolution, &tree, &assumptions,
                     &target, nullptr,
                     /*PreserveLCSSA=*/true) != LoopUnrollResult::Unmodified;
    }
    functions.clear(*function, function->getName());
    simplify(*function);
  }
  return changed;
}

bool Preparation::unpackOnce() {
  // A recursive closure's variant calls the original until a second step has
  // redirected that call. In between, it would look fit for inlining.
  constexpr unsigned kSteps = 2;
  for (unsigned step = 0; step < kSteps; ++step) {
    Leads leads(module);
    SetVector<Function *> changed = closures.run(
        module, [&](const Value *slot) { return leads.holds(slot); });
    if (!simplify(changed))
      return step > 0;
  }
  return true;
}

/// A function whose members have been bound may no longer throw.
bool Preparation::dropInvokes() {
  SetVector<Function *> changed;
  for (Function &function : module) {
    for (BasicBlock &block : function) {
      auto *invoke = dyn_cast<InvokeInst>(block.getTerminator());
      if (!invoke || !invoke->doesNotThrow() || function.hasOptNone())
        continue;
      changeToCall(invoke);
      changed.insert(&function);
    }
  }
  return simplify(changed);
}

/// C passes an element by value straight from where it is.
void Preparation::copyByValueArguments() {
  for (Function &function : module) {
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallBase>(&instruction);
      for (unsigned number = 0;
           call && !call->isMustTailCall() && number < call->arg_size();
           ++number) {
        Value *source = call->getArgOperand(number);
        if (!call->isByValArgument(number) || isa<AllocaInst>(source))
          continue;
        Type *type = call->getParamByValType(number);
        IRBuilder<> code(&function.front().front());
        AllocaInst *slot = code.CreateAlloca(type);
        slot->setAlignment(std::max(slot->getAlign(),
                                    call->getParamAlign(number).valueOrOne()));
        code.SetInsertPoint(call);
        code.CreateMemCpy(slot, slot->getAlign(), source, Align(1),
                          module.getDataLayout().getTypeAllocSize(type));
        call->setArgOperand(number, slot);
      }
    }
  }
}

void Preparation::promoteLocals() {
  // A local symbol would hide libc's from the runtime, and the lowering cannot
  // rename one that the import sets aside.
  for (StringRef name : memopt::kLibraryNames)
    if (GlobalValue *symbol = module.getNamedValue(name);
        symbol && symbol->hasLocalLinkage())
      symbol->setName(name + ".local");
  runOnModule(AlwaysInlinerPass());
  findRecursionAndUnwinding();
  for (Function &function : module)
    simplify(function);
}

void Preparation::run(Binder *binder) {
  findRecursionAndUnwinding();
  for (unsigned round = 0;
       round < kMostRounds &&
       ((binder && simplify(binder->run())) || inlineOnce() || unrollOnce() ||
        unpackOnce() || dropInvokes());
       ++round) {
    runOnModule(GlobalDCEPass());
    findRecursionAndUnwinding();
  }
  if (binder) {
    binder->finish();
    markUncaughtRanges(module);
    while (dropInvokes())
      findRecursionAndUnwinding();
    simplify(resolvePositions(module));
  }
  copyByValueArguments();
}

namespace memopt::coll::lift {

void promoteLocals(Module &module) { Preparation(module).promoteLocals(); }

void prepareTrial(Module &module, Binder &binder) {
  Preparation(module).run(&binder);
}

void eraseUnused(Module &module) {
  ModuleAnalysisManager none;
  GlobalDCEPass().run(module, none);
}

} // namespace memopt::coll::lift

namespace memopt::coll::detail {

bool usesContainers(const Module &module) {
  return any_of(module, [](const Function &function) {
    return findMember(function.getName()) &&
           !function.getName().starts_with(kStandardPrefix);
  });
}

bool requiresLifting(const Module &module) {
  for (const Function &function : module) {
    for (const User *user : function.users()) {
      const auto *call = dyn_cast<CallBase>(user);
      auto *type = call && getMember(*call)
                       ? dyn_cast<GlobalVariable>(call->getArgOperand(1))
                       : nullptr;
      Constant *flags =
          type && type->hasInitializer()
              ? type->getInitializer()->getAggregateElement(
                    lift::getTypeField(offsetof(memopt_type, flags)))
              : nullptr;
      if (isa_and_present<ConstantInt>(flags) &&
          cast<ConstantInt>(flags)->getLimitedValue() & MEMOPT_MUST_LIFT)
        return true;
    }
  }
  return false;
}

bool canLowerFor(const Module &module) {
  return module.getDataLayoutStr() == getRuntimeTarget().dataLayout &&
         module.getTargetTriple().getArch() ==
             Triple(getRuntimeTarget().triple).getArch();
}

void prepareForLifting(Module &module) {
  lift::eraseUnused(module);
  Preparation preparation(module);
  preparation.promoteLocals();
  preparation.run(/*binder=*/nullptr);
}

void finishLifting(Module &module) {
  removeFromUsedLists(module, [](Constant *each) {
    return each->getName().starts_with(standard::kAllocatorPrefix);
  });
  for (Function &function : module) {
    function.removeFnAttr(kBoundAttribute);
    if (findMember(function.getName()) && !function.empty() &&
        !function.hasFnAttribute(Attribute::NoInline))
      function.addFnAttr(Attribute::AlwaysInline);
  }
}

} // namespace memopt::coll::detail
