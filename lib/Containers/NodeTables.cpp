//===- NodeTables.cpp - Give tables pooled nodes and a flat index ---------===//
//
// NodeTables.h says when a type may change. Each inline function that then
// reaches changed code is made private, so that the linker cannot mix it with
// another file's unchanged copy.
//
//===----------------------------------------------------------------------===//

#include "memopt/Containers/NodeTables.h"

#include "Exposure.h"
#include "Purity.h"
#include "Sharing.h"
#include "memopt/Containers/ModuleSummary.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace __memopt;

namespace memopt::containers {

static constexpr StringLiteral kLinkMetadata = "memopt.summaries",
                               kModePrefix = "memopt.mode.",
                               kSummarized = "memopt-summarized";

//===----------------------------------------------------------------------===//
// The choice
//===----------------------------------------------------------------------===//

static void refuse(TypeSummary &type, const Twine &reason) {
  if (type.nodeObstacle.empty())
    type.nodeObstacle = reason.str();
}

/// Returns the function `symbol` if it can stand in for `member`, or null.
static Function *getThunk(Function &member, StringRef symbol) {
  Function *thunk = member.getParent()->getFunction(symbol);
  return thunk && thunk->getFunctionType() == member.getFunctionType()
             ? thunk
             : nullptr;
}

/// The functions of `TreeIndex` call the library's own members.
static bool isTreeModel(const Function *function) {
  return function && isModelSymbol(function->getName()) &&
         function->getName()
             .split("8__memopt")
             .second.starts_with("9TreeIndex");
}

/// Finds out which members of `type` the program uses, and how.
static void findUses(Module &module, const Summary &summary,
                     TypeSummary &type) {
  type.isOrderWaived = true;
  for (const MemberSummary &member : type.members) {
    for (const std::string &symbol : member.symbols) {
      Function *function = module.getFunction(symbol);
      if (!function)
        continue;
      if (!function->isDeclaration() && !function->isDiscardableIfUnused())
        refuse(type, "it is instantiated explicitly");
      Function *thunk = module.getFunction(type.has(IsTree) ? member.treeThunk
                                                            : member.nodeThunk);
      // Clang keeps each parameter in a stack slot. If those are gone, some
      // calls of members may have been inlined too.
      if (thunk && !thunk->empty() && !isa<AllocaInst>(thunk->front().front()))
        refuse(type, "its IR has already been optimized");
      for (User *user : function->users()) {
        auto *instruction = dyn_cast<Instruction>(user);
        Function *caller = instruction ? instruction->getFunction() : nullptr;
        if (getMember(caller, summary).type == &type || isTreeModel(caller))
          continue;
        type.isUsed = true;
        type.roles |= member.roles;
        std::string where = getPlace(instruction).inParentheses();
        bool hasThunk = getThunk(*function, member.nodeThunk);
        // A tree that needs one of the library's members keeps its nodes.
        if (!hasThunk && type.has(IsTree) && type.traversal.empty())
          type.traversal = "its member '" + member.name + "' is used" + where;
        if (type.has(IsTree) ? member.roles & MemberSummary::ChangesThird
                             : !hasThunk)
          refuse(type, "its member '" + member.name + "' is used" + where);
        if (member.roles & MemberSummary::CountsBuckets)
          type.traversal = "its buckets are counted" + where;
        if (member.roles & MemberSummary::Traverses && type.traversal.empty())
          type.traversal = "it is traversed" + where;
        if (member.roles & MemberSummary::Constructs &&
            !(caller && isOurSymbol(caller->getName())))
          type.isOrderWaived = false;
      }
    }
  }
  type.isOrderWaived |= summary.allowsAnyOrder;
}

static void refuseImpureKeys(Module &module, Summary &summary) {
  SmallVector<const Function *> probes;
  for (const TypeSummary &type : summary.types)
    if (const Function *probe = module.getFunction(type.probe);
        probe && type.isUsed)
      probes.push_back(probe);
  SmallPtrSet<const Function *, 4> impure = findImpure(module, probes);
  for (TypeSummary &type : summary.types) {
    if (!impure.contains(module.getFunction(type.probe)))
      continue;
    type.valueObstacle = "its hash or equality may write memory or throw, or "
                         "is defined in another file";
    refuse(type, type.valueObstacle);
  }
}

/// Sets the mode of a type whose uses are all known.
static void chooseMode(TypeSummary &type) {
  bool isErased = type.roles & MemberSummary::Erases;
  bool keepsOrder =
      !type.has(IsTree) && !type.traversal.empty() &&
      (!type.isOrderWaived || type.roles & MemberSummary::CountsBuckets);
  // The library's order depends on the erased elements too, and to keep that
  // history would cost more than the flat index saves.
  if (keepsOrder && (isErased || type.roles & MemberSummary::ChangesOrder))
    refuse(type,
           type.traversal + ", and " +
               (isErased ? "elements are erased" : "its load factor is set") +
               (type.roles & MemberSummary::CountsBuckets
                    ? ""
                    : "; if the order does not matter, use -fcoll-any-order"));
  if (!type.nodeObstacle.empty() || !type.isUsed)
    type.mode = 0;
  else if (type.traversal.empty())
    type.mode = IsEnabled;
  else if (type.has(IsTree))
    type.mode = IsIndexedTree;
  else
    type.mode = IsEnabled | IsTraversed | (keepsOrder ? KeepsOrder : 0) |
                (isErased ? HasBackLinks : 0);
}

/// Returns true if code outside a module that is not linked yet may use
/// `symbol`, or may define it.
static bool isShared(const GlobalValue *symbol, const Summary &summary) {
  if (!symbol || symbol->hasLocalLinkage())
    return false;
  if (symbol->isDeclarationForLinker())
    return !symbol->use_empty();
  return !summary.isWholeProgram && !canBeUnshared(*symbol);
}

//===----------------------------------------------------------------------===//
// The rewrite
//===----------------------------------------------------------------------===//

/// Replaces the body of `NodeStore::getMode`.
static void defineMode(Function &function, const TypeSummary &type,
                       bool isForLTO) {
  Module &module = *function.getParent();
  IRBuilder<> code(restartBody(function));
  Value *mode = code.getInt32(type.mode);
  if (isForLTO) {
    // The linkage keeps LLVM from using the zero before the link.
    auto *global = new GlobalVariable(
        module, code.getInt32Ty(), true, GlobalValue::LinkOnceAnyLinkage,
        code.getInt32(0), kModePrefix + type.name);
    global->setVisibility(GlobalValue::HiddenVisibility);
    mode = code.CreateLoad(code.getInt32Ty(), global);
  }
  code.CreateRet(mode);
}

/// Gives all uses of `function` another that does the same to the tables of
/// `type`. With `getMode`, that has the code for each mode that the link may
/// choose. It is added to `changed`.
static void redirect(Function &function, const MemberSummary &member,
                     const TypeSummary &type, Function *getMode,
                     SmallVectorImpl<GlobalValue *> &changed) {
  Module &module = *function.getParent();
  LLVMContext &context = module.getContext();
  Function *nodeThunk =
      type.mode & IsEnabled ? getThunk(function, member.nodeThunk) : nullptr;
  Function *treeThunk = getThunk(function, member.treeThunk);
  bool changesTree = type.has(IsTree) &&
                     (treeThunk || member.roles & (MemberSummary::Constructs |
                                                   MemberSummary::ChangesSelf));
  if (!nodeThunk && !changesTree)
    return;
  Function *front = Function::Create(
      function.getFunctionType(),
      function.hasLocalLinkage() ? Function::InternalLinkage
                                 : Function::LinkOnceODRLinkage,
      function.getName() + (nodeThunk ? ".nodes" : ".tree"), module);
  changed.push_back(front);
  front->setAttributes(function.getAttributes());
  front->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  function.replaceUsesWithIf(front, [](Use &use) {
    auto *call = dyn_cast<CallBase>(use.getUser());
    return !call || !isTreeModel(call->getFunction());
  });

  IRBuilder<> code(BasicBlock::Create(context, "", front));
  auto forwardTo = [&](Function &callee, function_ref<void()> finish) {
    SmallVector<Value *> arguments(make_pointer_range(front->args()));
    CallInst *call = code.CreateCall(&callee, arguments);
    call->setAttributes(callee.getAttributes().removeFnAttributes(context));
    if (finish)
      finish();
    if (call->getType()->isVoidTy())
      code.CreateRetVoid();
    else
      code.CreateRet(call);
  };
  // Returns true if no other mode is left.
  auto inMode = [&](Mode mode, function_ref<void()> build) {
    if (!getMode) {
      if (type.mode & mode)
        build();
      return bool(type.mode & mode);
    }
    BasicBlock *chosen = BasicBlock::Create(context, "", front),
               *rest = BasicBlock::Create(context, "", front);
    code.CreateCondBr(
        code.CreateIsNotNull(code.CreateAnd(code.CreateCall(getMode), mode)),
        chosen, rest);
    code.SetInsertPoint(chosen);
    build();
    code.SetInsertPoint(rest);
    return false;
  };
  auto buildTree = [&] {
    if (treeThunk)
      return forwardTo(*treeThunk, nullptr);
    Function *drop = module.getFunction(type.dropIndex);
    Value *self = front->getArg(front->hasStructRetAttr());
    if (member.roles & MemberSummary::ChangesOther)
      code.CreateCall(drop, front->getArg(front->arg_size() - 1));
    code.CreateCall(member.roles & MemberSummary::Constructs
                        ? module.getFunction(type.initIndex)
                        : drop,
                    self);
    forwardTo(function, [&] {
      // An element's constructor or destructor may have searched the tree.
      if (member.roles & MemberSummary::ChangesSelf &&
          !StringRef(member.name).starts_with("~"))
        code.CreateCall(drop, self);
    });
  };
  if (!(nodeThunk &&
        inMode(IsEnabled, [&] { forwardTo(*nodeThunk, nullptr); })) &&
      !(changesTree && inMode(IsIndexedTree, buildTree)))
    forwardTo(function, nullptr);
}

void redirectTables(Module &module, Summary &summary) {
  if (!summary.obstacle.empty())
    return;
  for (TypeSummary &type : summary.types)
    findUses(module, summary, type);
  refuseImpureKeys(module, summary);
  Exposure exposure(summary);
  for (const Exit &exit : summary.exits)
    if (exit.symbol.empty() ||
        (!summary.isForLTO &&
         isShared(module.getNamedValue(exit.symbol), summary)))
      exposure.open(exit);

  SmallVector<GlobalValue *> changed;
  for (TypeSummary &type : summary.types) {
    if (definesOperatorNew(module))
      type.nodeObstacle = type.valueObstacle =
          "the program defines its own operator new";
    if (type.has(IsVector))
      continue;
    if (const Exit *exit = exposure.findExit(type.name))
      refuse(type, explain(*exit, /*isLinking=*/false));
    // This file's share of the uses may already rule the type out.
    chooseMode(type);
    Function *getMode = module.getFunction(type.modeFunction);
    if (!type.mode || !getMode)
      continue;
    defineMode(*getMode, type, summary.isForLTO);
    changed.push_back(getMode);
    for (const MemberSummary &member : type.members)
      for (const std::string &symbol : member.symbols)
        if (Function *function = module.getFunction(symbol))
          redirect(*function, member, type,
                   summary.isForLTO ? getMode : nullptr, changed);
  }
  if (changed.empty() && !summary.hasValueThunks && !summary.isForLTO)
    return;
  redirectSteps(module);
  if (Function *step = module.getFunction(kStepFunction);
      step && (summary.isForLTO || !changed.empty()))
    changed.push_back(step);

  // No object of a class that leads to a changed table is shared, so its table
  // of virtual functions need not be. At link time that is checked instead.
  StringSet<> privateClasses;
  Exposure own(summary);
  for (const Exit &exit : summary.exits) {
    if (summary.isForLTO || !StringRef(exit.symbol).starts_with("_ZTV") ||
        !module.getNamedValue(exit.symbol))
      continue;
    own.closeAll();
    own.open(exit);
    if (any_of(summary.types, [&](const TypeSummary &type) {
          return type.mode && own.findExit(type.name);
        }))
      privateClasses.insert(exit.symbol);
  }
  SmallVector<Function *> thunks;
  for (TypeSummary &type : summary.types)
    for (MemberSummary &member : type.members)
      thunks.push_back(module.getFunction(member.valueThunk));
  unshareUsers(changed, privateClasses, summary.isForLTO);
  Function **thunk = thunks.begin();
  for (TypeSummary &type : summary.types)
    for (MemberSummary &member : type.members)
      if (Function *renamed = *thunk++)
        member.valueThunk = renamed->getName();
}

//===----------------------------------------------------------------------===//
// Link time
//===----------------------------------------------------------------------===//

void saveForLink(Module &module, Summary summary) {
  if (!summary.isForLTO || !summary.obstacle.empty())
    return;
  for (Function &function : module)
    if (!function.empty())
      function.addFnAttr(kSummarized);
  for (GlobalVariable &global : module.globals())
    if (global.hasInitializer())
      global.addAttribute(kSummarized);
  summary.algorithms.clear();
  for (TypeSummary &type : summary.types)
    type.members.clear();
  LLVMContext &context = module.getContext();
  module.getOrInsertNamedMetadata(kLinkMetadata)
      ->addOperand(
          MDNode::get(context, MDString::get(context, printSummary(summary))));
}

static bool isSummarized(const GlobalValue &symbol) {
  const GlobalObject *object = symbol.getAliaseeObject();
  if (const auto *function = dyn_cast_if_present<Function>(object))
    return function->hasFnAttribute(kSummarized);
  const auto *global = dyn_cast_if_present<GlobalVariable>(object);
  return global && global->hasAttribute(kSummarized);
}

/// Returns true if code that has no summary may use `symbol`, or defines it.
static bool isSharedAtLink(GlobalValue *symbol) {
  if (!symbol || (symbol->isDeclarationForLinker() && symbol->use_empty()))
    return false;
  return !symbol->hasLocalLinkage() || !isSummarized(*symbol) ||
         !all_of(findUsers(*symbol),
                 [](GlobalValue *user) { return isSummarized(*user); });
}

std::vector<Summary> chooseAtLink(Module &module) {
  NamedMDNode *saved = module.getNamedMetadata(kLinkMetadata);
  if (!saved)
    return {};
  std::vector<Summary> summaries;
  for (MDNode *node : saved->operands())
    if (std::optional<Summary> summary =
            parseSummary(cast<MDString>(node->getOperand(0))->getString()))
      summaries.push_back(std::move(*summary));
  bool isComplete = summaries.size() == saved->getNumOperands();
  saved->eraseFromParent();

  Exposure exposure(summaries);
  StringMap<TypeSummary> types;
  for (const Summary &summary : summaries) {
    for (const Exit &exit : summary.exits)
      if (exit.symbol.empty() ||
          isSharedAtLink(module.getNamedValue(exit.symbol)))
        exposure.open(exit);
    for (const TypeSummary &part : summary.types) {
      TypeSummary &whole = types.try_emplace(part.name, part).first->second;
      refuse(whole, part.nodeObstacle);
      // These two say nothing about the nodes.
      if ((whole.facts ^ part.facts) & ~(StartsAsZero | IsCxx17))
        refuse(whole, "two files disagree on its keys or elements");
      if (whole.traversal.empty())
        whole.traversal = part.traversal;
      whole.isUsed |= part.isUsed;
      whole.isOrderWaived &= part.isOrderWaived;
      whole.roles |= part.roles;
    }
  }
  for (const Summary &summary : summaries)
    for (const Exit &step : summary.steps)
      for (StringRef table : exposure.getSuccessors(step.nodes.front()))
        if (auto type = types.find(table);
            type != types.end() && type->second.traversal.empty())
          type->second.traversal =
              "it is traversed" + step.place.inParentheses();

  // In a relocatable link, or after one, other code has our symbols too.
  isComplete &= all_of(module.global_values(), [](const GlobalValue &each) {
    return each.hasLocalLinkage() || each.use_empty() ||
           !(isUnshared(each) || each.getName().starts_with(kModePrefix));
  });
  for (auto &[name, type] : types) {
    if (const Exit *exit = exposure.findExit(name))
      refuse(type, explain(*exit, /*isLinking=*/true));
    if (!isComplete)
      refuse(type, "a part of the program was linked on its own");
    if (definesOperatorNew(module))
      refuse(type, "the program defines its own operator new");
    chooseMode(type);
    if (GlobalVariable *global =
            module.getNamedGlobal((kModePrefix + name).str()))
      if (type.mode)
        global->setInitializer(
            ConstantInt::get(global->getValueType(), type.mode));
  }
  for (Summary &summary : summaries)
    for (TypeSummary &type : summary.types)
      type = types[type.name];
  return summaries;
}

} // namespace memopt::containers
