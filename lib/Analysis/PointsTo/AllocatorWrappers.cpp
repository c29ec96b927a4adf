//===- AllocatorWrappers.cpp - Functions that allocate for their callers --===//
//
// A wrapper is a small function that returns or stores what it has got from an
// allocator or another wrapper, or that hands an argument to a wrapper to fill.
//
//===----------------------------------------------------------------------===//

#include "AllocatorWrappers.h"
#include "memopt/Analysis/ControlFlow/Phis.h"
#include "memopt/Analysis/Library/Behavior.h"
#include "memopt/Utils/Speculation.h"

#include "memopt/Dialect/Mem/IR/Tokens.h"

using namespace mlir;
using namespace memopt;
using memopt::detail::AllocatorWrappers;
using memopt::detail::Behavior;

static constexpr unsigned kMaxOps = 250, kMaxCandidates = 4;
/// Copies may add this many ops, and a quarter of those in the module.
static constexpr unsigned kFreeOps = 20000;

/// Debug info must not change the result.
static bool counts(Operation *op) {
  return !op->hasTrait<OpTrait::ConstantLike>() && !isDebugOp(op);
}

/// Whether `fresh` is returned or, if `orStored`, put into memory.
static bool isHandedOn(Value fresh, bool orStored) {
  llvm::SmallSetVector<Value, 8> values;
  values.insert(fresh);
  for (size_t next = 0; next < values.size(); ++next)
    for (OpOperand &use : values[next].getUses()) {
      Operation *user = use.getOwner();
      if (isa<LLVM::ReturnOp, mem::ReturnOp>(user) ||
          (isBuffer(fresh) && user->hasTrait<OpTrait::ReturnLike>()) ||
          (orStored && isa<LLVM::StoreOp, mem::StoreOp>(user) &&
           use.getOperandNumber() == 0))
        return true;
      if (isa<LLVM::GEPOp, LLVM::SelectOp, LLVM::InsertValueOp>(user) ||
          (user->getNumResults() && getViewSource(user->getResult(0))))
        values.insert(user->getResult(0));
      else if (Value argument = getReceivingArgument(use))
        values.insert(argument);
    }
  return false;
}

static Type getType(MLIRContext *context, TypeRange arguments,
                    TypeRange results) {
  return FunctionType::get(context, arguments, results);
}

ArrayRef<FunctionOpInterface>
AllocatorWrappers::getCandidates(const Behavior &call) const {
  if (byType.empty() || !call.functionPointer || !call.result)
    return {};
  auto found =
      byType.find(getType(call.result.getContext(), call.arguments.getTypes(),
                          call.result.getType()));
  if (found == byType.end() || found->second.size() > kMaxCandidates)
    return {};
  return found->second;
}

bool AllocatorWrappers::isWrapper(FunctionOpInterface function,
                                  ArrayRef<Behavior> calls) const {
  bool takesPointer = llvm::any_of(function.getArguments(), isPointer);
  return llvm::any_of(calls, [&](const Behavior &call) {
    if (!call.allocates && !getSize(call.function) &&
        getCandidates(call).empty())
      return false;
    if (call.result && !call.result.getType().isIntOrFloat())
      return isHandedOn(call.result, takesPointer);
    return llvm::any_of(call.arguments, isPointer) &&
           (takesPointer || !function.getResultTypes().empty());
  });
}

AllocatorWrappers::AllocatorWrappers(ModuleOp module, const Symbols &symbols) {
  struct Candidate {
    FunctionOpInterface function;
    unsigned size = 0;
    SmallVector<Behavior, 0> calls;
  };
  std::vector<Candidate> candidates;
  const CallGraph &graph = symbols.getCallGraph();
  size_t total = 0;
  for (Operation &top : module.getOps()) {
    Candidate candidate{dyn_cast<FunctionOpInterface>(top)};
    SmallVector<Operation *> calls;
    top.walk([&](Operation *op) {
      candidate.size += counts(op);
      if (mem::isAnyCall(op) || (mem::isForeign(op) && op->getNumResults() &&
                                 isBuffer(op->getResult(0)) && hasBehavior(op)))
        calls.push_back(op);
    });
    total += candidate.size;
    if (!candidate.function || candidate.size > kMaxOps ||
        !symbols.isExact(candidate.function))
      continue;
    for (Operation *call : calls)
      if (Behavior each = describe(call, symbols);
          each.allocates || each.function || each.functionPointer)
        candidate.calls.push_back(std::move(each));
    candidates.push_back(std::move(candidate));
  }
  budget = kFreeOps + total / 4;

  // Each round finds the wrappers of those before it.
  SmallVector<const Candidate *> found;
  for (unsigned round = 0; round < kDepth; ++round) {
    size_t known = found.size();
    for (const Candidate &candidate : candidates)
      if (!getSize(candidate.function) &&
          isWrapper(candidate.function, candidate.calls))
        found.push_back(&candidate);
    for (const Candidate *candidate : llvm::drop_begin(found, known)) {
      FunctionOpInterface function = candidate->function;
      sizes[function] = candidate->size;
      if (graph.isAddressTaken(function))
        byType[getType(module.getContext(), function.getArgumentTypes(),
                       function.getResultTypes())]
            .push_back(function);
    }
  }

  // A function that runs in one context needs no copy.
  for (const Candidate *candidate : llvm::reverse(found)) {
    FunctionOpInterface function = candidate->function;
    ArrayRef<Operation *> from = graph.getCallers(function);
    if (!graph.isAddressTaken(function) &&
        from.size() + symbols.isVisibleOutside(function) <= 1 &&
        (from.empty() ||
         !getSize(from[0]->getParentOfType<FunctionOpInterface>())))
      sizes.erase(function);
  }
}
