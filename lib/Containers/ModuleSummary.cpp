//===- ModuleSummary.cpp - A module and its summary -----------------------===//

#include "memopt/Containers/ModuleSummary.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace memopt::containers {

/// Its value is the number of the type, plus one, and that of the member.
static constexpr StringLiteral kMemberAttribute = "memopt-member";

static StringRef getSummaryText(const GlobalVariable &global) {
  const auto *text =
      global.hasInitializer() && global.getSection() == "llvm.metadata"
          ? dyn_cast<ConstantDataArray>(global.getInitializer())
          : nullptr;
  return text && text->isCString() &&
                 text->getAsCString().starts_with(kSummaryPrefix)
             ? text->getAsCString()
             : "";
}

bool hasSummary(const Module &module) {
  return any_of(module.globals(), [](const GlobalVariable &global) {
    return !getSummaryText(global).empty();
  });
}

std::optional<Summary> takeSummary(Module &module) {
  SmallVector<GlobalVariable *> found;
  for (GlobalVariable &global : module.globals())
    if (!getSummaryText(global).empty())
      found.push_back(&global);
  if (found.empty())
    return std::nullopt;
  // Neither of two modules that were joined has a summary of the whole.
  Summary summary;
  if (found.size() == 1)
    summary = parseSummary(getSummaryText(*found.front())).value_or(Summary());
  // `#pragma comment(lib, ...)` links more than the command line shows.
  if (NamedMDNode *libraries =
          module.getNamedMetadata("llvm.dependent-libraries"))
    summary.isWholeProgram &= !libraries->getNumOperands();
  removeFromUsedLists(
      module, [&](Constant *each) { return is_contained(found, each); });
  for (GlobalVariable *global : found) {
    global->removeDeadConstantUsers();
    global->eraseFromParent();
  }

  for (const std::string &symbol : summary.exported)
    if (Function *function = module.getFunction(symbol);
        function && function->hasLinkOnceODRLinkage())
      function->setLinkage(Function::WeakODRLinkage);

  auto mark = [&](size_t type, ArrayRef<MemberSummary> members) {
    for (auto [number, member] : enumerate(members))
      for (const std::string &symbol : member.symbols)
        if (Function *function = module.getFunction(symbol))
          function->addFnAttr(kMemberAttribute,
                              utostr(type) + " " + utostr(number));
  };
  mark(0, summary.algorithms);
  for (auto [number, type] : enumerate(summary.types))
    mark(number + 1, type.members);
  return summary;
}

bool isMember(const Function &function) {
  return function.hasFnAttribute(kMemberAttribute);
}

BoundMember getMember(const Function *function, const Summary &summary) {
  if (!function || !isMember(*function))
    return {};
  auto [first, second] =
      function->getFnAttribute(kMemberAttribute).getValueAsString().split(' ');
  size_t type = 0, member = 0;
  to_integer(first, type);
  to_integer(second, member);
  if (!type)
    return {nullptr, &summary.algorithms[member]};
  return {&summary.types[type - 1], &summary.types[type - 1].members[member]};
}

SourcePlace getPlace(const Instruction *instruction) {
  const DILocation *at =
      instruction ? instruction->getDebugLoc().get() : nullptr;
  if (!at)
    return {};
  // Clang cuts off what an absolute path shares with the working directory.
  SmallString<128> path = at->getFilename();
  if (at->getDirectory() !=
      at->getScope()->getSubprogram()->getUnit()->getDirectory())
    sys::path::make_absolute(at->getDirectory(), path);
  return {std::string(path), at->getLine(), at->getColumn()};
}

/// Returns what follows the qualifiers at the start of a mangled name.
static StringRef getOutermostName(StringRef name) {
  if (!name.consume_front("_Z"))
    return "";
  name.consume_front("TV");
  // A local entity has the name of its function first.
  return name.ltrim('Z').ltrim("NKROL");
}

bool isLibrarySymbol(StringRef name) {
  name = getOutermostName(name);
  return name.starts_with("St") || name.starts_with("Sa") ||
         name.starts_with("9__gnu_cxx");
}

bool isModelSymbol(StringRef name) {
  return getOutermostName(name).starts_with("8__memopt");
}

bool isOurSymbol(StringRef name) {
  return getOutermostName(name).starts_with("6memopt");
}

bool definesOperatorNew(const Module &module) {
  const Function *allocator = module.getFunction("_Znwm");
  return allocator && !allocator->empty();
}

BasicBlock *restartBody(Function &function) {
  GlobalValue::LinkageTypes linkage =
      function.empty() ? Function::InternalLinkage : function.getLinkage();
  function.deleteBody();
  function.setLinkage(linkage);
  function.removeFnAttr(Attribute::NoInline);
  function.removeFnAttr(Attribute::OptimizeNone);
  function.addFnAttr(Attribute::AlwaysInline);
  return BasicBlock::Create(function.getContext(), "", &function);
}

void redirectSteps(Module &module) {
  PointerType *pointer = PointerType::getUnqual(module.getContext());
  for (Function &function : module) {
    StringRef name = function.getName();
    if (function.empty() ||
        !name.starts_with("_ZNSt8__detail19_Node_iterator_baseI") ||
        !name.ends_with("7_M_incrEv"))
      continue;
    auto *step = cast<Function>(
        module.getOrInsertFunction(kStepFunction, pointer, pointer)
            .getCallee());
    step->setDoesNotThrow();
    IRBuilder<> code(restartBody(function));
    code.CreateStore(
        code.CreateCall(step, code.CreateLoad(pointer, function.getArg(0))),
        function.getArg(0));
    code.CreateRetVoid();
  }
}

/// Gives `kStepFunction` its body.
static void defineStep(Module &module, const Summary &summary) {
  Function *step = module.getFunction(kStepFunction);
  if (!step || !step->empty())
    return;
  IRBuilder<> code(restartBody(*step));
  Function *stepper = nullptr;
  for (Function &each : module)
    if (!summary.stepper.empty() && each.getName().starts_with(summary.stepper))
      stepper = &each;
  bool mayBePending =
      summary.isForLTO || any_of(summary.types, [](const TypeSummary &type) {
        return type.mode & __memopt::KeepsOrder;
      });
  if (stepper && mayBePending)
    code.CreateRet(code.CreateCall(stepper, step->getArg(0)));
  else
    code.CreateRet(code.CreateLoad(step->getReturnType(), step->getArg(0)));
}

void releaseThunks(Module &module, const Summary &summary) {
  defineStep(module, summary);
  removeFromUsedLists(
      module, [](Constant *each) { return isModelSymbol(each->getName()); });
  for (Function &function : module)
    function.removeFnAttr(kMemberAttribute);
}

} // namespace memopt::containers
