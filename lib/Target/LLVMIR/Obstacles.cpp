//===- Obstacles.cpp - What cannot pass through MLIR ----------------------===//
//
// Finds the definitions that would not survive the trip through MLIR, such as a
// function with `asm goto`. They are set aside, and MLIR sees only a
// declaration.
//
// What upstream refuses is also found by trying. What it accepts and changes is
// found only here, so kinds of constant and instruction must be known to pass.
//
// Each check returns the obstacle, or an empty string.
//
//===----------------------------------------------------------------------===//

#include "memopt/Target/LLVMIR/Obstacles.h"

#include "LargeData.h"
#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using memopt::detail::SetAside;

/// Upstream takes quadratic time to export an aggregate of aggregates.
static constexpr unsigned kMaxElements = 4096;

namespace {

class Checker {
public:
  StringRef check(const GlobalValue &symbol);

private:
  StringRef checkFunction(const Function &function);
  StringRef checkInstruction(const Instruction &instruction);
  StringRef checkConstant(const Constant *constant);

  SmallPtrSet<const Constant *, 32> passed;
};

} // namespace

static bool isKnown(CallingConv::ID convention) {
  return mlir::LLVM::cconv::symbolizeCConv(convention).has_value();
}

StringRef Checker::checkConstant(const Constant *constant) {
  if (isa<ConstantData, GlobalValue, BlockAddress>(constant) ||
      passed.contains(constant))
    return "";
  if (!isa<ConstantAggregate, ConstantExpr>(constant))
    return "a kind of constant that MLIR lacks";
  if (constant->getNumOperands() > kMaxElements)
    return "a very large aggregate";
  for (const Value *operand : constant->operands())
    if (StringRef found = checkConstant(cast<Constant>(operand));
        !found.empty())
      return found;
  passed.insert(constant);
  return "";
}

static StringRef checkCall(const CallBase &call) {
  if (isa<CallBrInst>(call))
    return "asm goto";
  if (call.isStrictFP())
    return "strict floating point";
  if (call.hasOperandBundles() && !isa<AssumeInst>(call))
    return "an operand bundle";
  if (!isKnown(call.getCallingConv()))
    return "a calling convention that MLIR lacks";
  if (auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand()))
    if (assembly->canThrow() || isa<InvokeInst>(call))
      return "assembly that may unwind";
  if (call.getIntrinsicID() == Intrinsic::not_intrinsic)
    return "";
  if (isa<InvokeInst>(call))
    return "an intrinsic that may unwind";
  // Its name would change with that of the type.
  if (call.getCalledFunction()->getName().contains(".s_"))
    return "an intrinsic on a named structure";
  // It names a frame's slots from another function.
  if (call.getIntrinsicID() == Intrinsic::localescape)
    return "escaped locals";
  if (!isa<NoAliasScopeDeclInst>(call) &&
      any_of(call.args(), IsaPred<MetadataAsValue>))
    return "an intrinsic that takes metadata";
  return "";
}

StringRef Checker::checkInstruction(const Instruction &instruction) {
  if (instruction.getType()->isTokenTy() ||
      any_of(instruction.operands(),
             [](const Value *value) { return value->getType()->isTokenTy(); }))
    return "a token, as in a coroutine or a funclet";
  for (const Value *operand : instruction.operands())
    if (auto *constant = dyn_cast<Constant>(operand))
      if (StringRef found = checkConstant(constant); !found.empty())
        return found;

  if (auto *call = dyn_cast<CallBase>(&instruction))
    return checkCall(*call);
  if (auto *slot = dyn_cast<AllocaInst>(&instruction))
    return slot->isSwiftError() ? "a swifterror slot" : "";
  if (auto *choice = dyn_cast<SwitchInst>(&instruction))
    return choice->getCondition()->getType()->getIntegerBitWidth() > 64
               ? "a switch on more than 64 bits"
               : "";
  // Upstream would put a block on the second edge, which the jump then misses.
  if (isa<IndirectBrInst>(instruction)) {
    SmallPtrSet<const BasicBlock *, 16> targets;
    for (const BasicBlock *target : successors(&instruction))
      if (!targets.insert(target).second && !target->phis().empty())
        return "an indirect branch that lists a target twice";
  }
  return "";
}

StringRef Checker::checkFunction(const Function &function) {
  if (!isKnown(function.getCallingConv()))
    return "a calling convention that MLIR lacks";
  if (function.hasPrefixData() || function.hasPrologueData())
    return "prefix or prologue data";
  if (function.hasPersonalityFn() &&
      !isa<Function>(function.getPersonalityFn()))
    return "a personality that is no function";
  if (!function.empty() && function.hasFnAttribute(Attribute::StrictFP))
    return "strict floating point";
  for (const Instruction &instruction : instructions(function))
    if (StringRef found = checkInstruction(instruction); !found.empty())
      return found;
  return "";
}

StringRef Checker::check(const GlobalValue &symbol) {
  if (auto *function = dyn_cast<Function>(&symbol))
    return checkFunction(*function);
  if (auto *variable = dyn_cast<GlobalVariable>(&symbol))
    return variable->hasInitializer()
               ? checkConstant(variable->getInitializer())
               : "";
  auto *alias = dyn_cast<GlobalAlias>(&symbol);
  if (!alias || isa_and_present<GlobalIFunc>(alias->getAliaseeObject()))
    return "an ifunc";
  return checkConstant(alias->getAliasee());
}

SetVector<Function *> memopt::detail::findLowLevelCode(Module &module) {
  SetVector<Function *> found;
  auto add = [&](Value *callee) {
    auto *function = dyn_cast_if_present<Function>(
        callee ? callee->stripPointerCastsAndAliases() : nullptr);
    if (function && !function->isDeclarationForLinker())
      found.insert(function);
  };
  for (GlobalIFunc &ifunc : module.ifuncs())
    add(ifunc.getResolver());
  for (StringRef name : {"memcpy", "memmove", "memset"})
    add(module.getNamedValue(name));
  for (size_t i = 0; i < found.size(); ++i)
    for (Instruction &instruction : instructions(*found[i]))
      if (auto *call = dyn_cast<CallBase>(&instruction))
        add(call->getCalledOperand());
  return found;
}

SetAside memopt::detail::findObstacles(Module &module) {
  Checker checker;
  SetAside result;
  for (GlobalValue &symbol : module.global_values())
    if (StringRef found = checker.check(symbol); !found.empty())
      result[&symbol] = ("it uses " + found).str();
  for (Function *function : findLowLevelCode(module))
    result.try_emplace(function,
                       "the loader or the code generator may call it");
  setAsideLargeData(module, result);
  closeOverBlockAddresses(module, result);
  return result;
}

/// `function`, and the symbols that hold the address of one of its blocks.
static SetVector<GlobalValue *> getBlockAddressUsers(Function &function) {
  SetVector<User *> users;
  for (BasicBlock &block : function)
    if (BlockAddress *address = BlockAddress::lookup(&block))
      users.insert(address);
  SetVector<GlobalValue *> result;
  result.insert(&function);
  for (size_t i = 0; i < users.size(); ++i) {
    if (auto *instruction = dyn_cast<Instruction>(users[i]))
      result.insert(instruction->getFunction());
    else if (auto *symbol = dyn_cast<GlobalValue>(users[i]))
      result.insert(symbol);
    else
      users.insert_range(users[i]->users());
  }
  return result;
}

void memopt::detail::closeOverBlockAddresses(Module &module,
                                             SetAside &setAside) {
  std::vector<SetVector<GlobalValue *>> groups;
  for (Function &function : module)
    if (auto group = getBlockAddressUsers(function); group.size() > 1)
      groups.push_back(std::move(group));
  auto isSetAside = [&](GlobalValue *each) { return setAside.contains(each); };
  for (size_t known = 0;
       std::exchange(known, setAside.size()) != setAside.size();)
    for (const auto &group : groups)
      if (any_of(group, isSetAside))
        for (GlobalValue *symbol : group)
          setAside.try_emplace(
              symbol, "it shares a label's address with what is set aside");
}
