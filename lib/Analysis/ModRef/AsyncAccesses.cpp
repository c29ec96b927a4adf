//===- AsyncAccesses.cpp - Plain variables that change unseen -------------===//

#include "AsyncAccesses.h"

#include "memopt/Analysis/ControlFlow/LoopInfo.h"
#include "memopt/Analysis/ControlFlow/Phis.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "mlir/Analysis/CFGLoopInfo.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;
using namespace memopt;

/// How many values of a condition, or of an address, are looked at.
static constexpr unsigned kMaxPolledValues = 16;
/// How many ops of a loop are searched for a store to a polled address.
static constexpr unsigned kMaxSearchedOps = 500;

/// Whether `type` is that of `sa_handler` or of `sa_sigaction`. With
/// `mayBeCast`, also whether a function of that type works as the former.
static bool isHandlerType(LLVM::LLVMFunctionType type, bool mayBeCast) {
  ArrayRef<Type> parameters = type.getParams();
  if (mayBeCast && parameters.size() <= 1 &&
      llvm::all_of(parameters, llvm::IsaPred<IntegerType>))
    return true;
  return (parameters.size() == 1 || parameters.size() == 3) &&
         isa<LLVM::LLVMVoidType>(type.getReturnType()) &&
         parameters[0].isInteger(32) &&
         llvm::all_of(parameters.drop_front(),
                      llvm::IsaPred<LLVM::LLVMPointerType>);
}

DenseSet<Operation *>
memopt::detail::findSignalHandlers(ModuleOp module,
                                   DenseSet<Attribute> addressed) {
  bool setsHandlers = llvm::any_of(
      module.getOps<LLVM::LLVMFuncOp>(), [](LLVM::LLVMFuncOp function) {
        return llvm::is_contained({"signal", "sigaction", "sigset",
                                   "bsd_signal", "sysv_signal",
                                   "__sysv_signal"},
                                  function.getName());
      });
  for (Operation &op : module.getOps())
    if (!isa<FunctionOpInterface>(op))
      op.walk([&](LLVM::AddressOfOp address) {
        addressed.insert(address.getGlobalNameAttr().getAttr());
      });
  DenseSet<Operation *> handlers;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (!function.isExternal() &&
        addressed.contains(function.getSymNameAttr()) &&
        isHandlerType(function.getFunctionType(), setsHandlers))
      handlers.insert(function);
  return handlers;
}

/// Whether `address` is the same in each iteration, unless memory changes.
static bool staysPut(Value address, const CFGLoop &loop) {
  llvm::SmallSetVector<Value, 8> values;
  values.insert(address);
  for (size_t next = 0; next < values.size(); ++next) {
    Value value = values[next];
    if (!loop.contains(value.getParentBlock()))
      continue;
    Operation *op = value.getDefiningOp();
    if (!op || mem::isCall(op) || values.size() > kMaxPolledValues)
      return false;
    values.insert_range(op->getOperands());
  }
  return true;
}

/// Whether the two addresses are computed alike, as front ends repeat them.
static bool areSpelledAlike(Value first, Value second, unsigned depth = 4) {
  if (first == second)
    return true;
  Operation *a = first.getDefiningOp(), *b = second.getDefiningOp();
  return a && b && depth &&
         isa<LLVM::GEPOp, LLVM::LoadOp, LLVM::AddressOfOp, LLVM::ConstantOp>(
             a) &&
         OperationEquivalence::isEquivalentTo(
             a, b,
             [&](Value x, Value y) {
               return success(areSpelledAlike(x, y, depth - 1));
             },
             nullptr, OperationEquivalence::IgnoreLocations);
}

/// Whether `loop` itself changes the variable at `address`, as it does a count.
static bool isStoredIn(Value address, const CFGLoop &loop) {
  unsigned budget = kMaxSearchedOps;
  for (Block *block : loop.getBlocks())
    for (Operation &op : *block) {
      if (!budget--)
        return false;
      if (auto store = dyn_cast<LLVM::StoreOp>(op);
          store && areSpelledAlike(address, store.getAddr()))
        return true;
    }
  return false;
}

/// Adds the polling loads that `condition` is computed from.
static void addPollingLoads(Value condition, const CFGLoop &loop,
                            DenseSet<Operation *> &loads) {
  auto isConstant = [](Value value) {
    return isa_and_present<LLVM::ConstantOp, LLVM::ZeroOp>(
        value.getDefiningOp());
  };
  llvm::SmallSetVector<Value, 8> values;
  values.insert(condition);
  for (size_t next = 0;
       next < std::min<size_t>(values.size(), kMaxPolledValues); ++next) {
    Value value = values[next];
    if (!loop.contains(value.getParentBlock()))
      continue;
    Operation *op = value.getDefiningOp();
    if (auto load = dyn_cast_if_present<LLVM::LoadOp>(op)) {
      if (staysPut(load.getAddr(), loop) && !isStoredIn(load.getAddr(), loop))
        loads.insert(load);
    } else if (auto argument = dyn_cast<BlockArgument>(value)) {
      // The result of `&&` or `||`, or a test that rotation has moved.
      for (BlockOperand &edge : argument.getOwner()->getUses())
        if (Value incoming = getIncomingValue(edge, argument))
          values.insert(incoming);
    } else if (isa<LLVM::ICmpOp>(op)) {
      if (llvm::any_of(op->getOperands(), isConstant))
        values.insert_range(op->getOperands());
    } else if (isa<LLVM::AndOp, LLVM::OrOp, LLVM::XOrOp, LLVM::SelectOp,
                   LLVM::TruncOp, LLVM::ZExtOp, LLVM::SExtOp, LLVM::FreezeOp,
                   LLVM::ExpectOp>(op)) {
      values.insert_range(op->getOperands());
    }
  }
}

DenseSet<Operation *>
memopt::detail::findPollingLoads(LLVM::LLVMFuncOp function) {
  DenseSet<Operation *> loads;
  Region &body = function.getBody();
  if (body.hasOneBlock() || !mayHaveLoop(body))
    return loads;
  DominanceInfo dominance;
  CFGLoopInfo loops(dominance.getDomTree(&body));
  for (Block &block : body) {
    CFGLoop *loop = loops.getLoopFor(&block);
    if (loop && isa<LLVM::CondBrOp, LLVM::SwitchOp>(block.back()) &&
        loop->isLoopExiting(&block))
      addPollingLoads(block.back().getOperand(0), *loop, loads);
  }
  return loads;
}
