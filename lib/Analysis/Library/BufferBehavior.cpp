//===- BufferBehavior.cpp - What an op of another dialect does ------------===//
//
// Restates a `MemoryModel` in the terms of the analyses. A buffer counts as a
// pointer to its first element, and an access as touching all of its buffer.
//
// Unlike in C, addresses and numbers do not mix. A view that could mix them has
// no model, and an address that becomes an `index` escapes. So a buffer of
// numbers needs no flows at all.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/Library/Behavior.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace memopt;
using memopt::detail::Behavior;
using memopt::detail::PointerFlow;
using memopt::detail::Symbols;

static bool mayHoldAddresses(Value buffer) {
  return !isNumeric(getElementTypeOrSelf(buffer));
}

static Extent getExtentOfUse(const BufferUse &use) {
  return use.coverage == BufferUse::Coverage::Beyond
             ? Extent::anywhere()
             : getBufferExtent(use.buffer);
}

/// `value` is what the op loads or stores there, if that is known.
static void addUse(Behavior &b, const BufferUse &use, Value value) {
  Extent extent = getExtentOfUse(use);
  if (use.reads)
    b.reads.push_back({use.buffer, extent});
  if (use.writes)
    b.writes.push_back({use.buffer, extent});
  if (!mayHoldAddresses(use.buffer))
    return;
  if (use.reads)
    b.flows.push_back({PointerFlow::Load, value, use.buffer, extent});
  if (use.writes)
    b.flows.push_back({PointerFlow::Store, use.buffer, value, extent});
}

Behavior memopt::detail::describeElementAccess(mem::ElementOp element,
                                               Value value, bool writes) {
  BufferUse use = element.getUse();
  (writes ? use.writes : use.reads) = true;
  Behavior b;
  addUse(b, use, value);
  return b;
}

/// An indirect call has one node for its results, so they share their sets.
static bool describeForeignCall(Behavior &b, CallOpInterface call,
                                const Symbols &symbols) {
  b.function = symbols.getExactCallee(call);
  auto pointer = dyn_cast<Value>(call.getCallableForCallee());
  if (pointer && isa<FunctionType>(pointer.getType()) &&
      !call->getNumRegions() &&
      call->getNumOperands() == call.getArgOperands().size() + 1)
    b.functionPointer = pointer;
  if (!b.function && !b.functionPointer)
    return false;
  b.arguments = call.getArgOperands();
  for (Value result : call->getResults()) {
    if (isNumeric(result.getType()))
      continue;
    if (!b.result)
      b.result = result;
    else if (b.functionPointer)
      b.flows.push_back({PointerFlow::Copy, result, b.result});
  }
  return true;
}

static void addAllocation(Behavior &b, Operation *op,
                          const MemoryModel &model) {
  bool isOnStack = model.kind == MemoryModel::Kind::AllocateOnStack;
  b.allocates = isOnStack ? mem::ObjectKind::Stack : mem::ObjectKind::Heap;
  b.result = op->getResult(0);
  b.writeObject(b.result);
  if (!isOnStack)
    b.traits |= Behavior::OnlyAllocates;
  if (model.source)
    b.flows.push_back({PointerFlow::Copy, b.result, model.source});
  // In another memory space, one allocation may serve a group of threads.
  if (cast<BaseMemRefType>(b.result.getType()).getMemorySpace())
    b.escape(b.result);
}

Behavior memopt::detail::describeForeign(Operation *op,
                                         const Symbols &symbols) {
  Behavior b;
  if (auto call = dyn_cast<CallOpInterface>(op);
      call && describeForeignCall(b, call, symbols))
    return b;

  MemoryModel model = getMemoryModel(op);
  switch (model.kind) {
  case MemoryModel::Kind::Load:
    addUse(b, model.uses[0], op->getResult(0));
    return b;
  case MemoryModel::Kind::Store:
  case MemoryModel::Kind::Fill:
    addUse(b, model.uses[0], model.value->get());
    return b;
  case MemoryModel::Kind::Copy: {
    const BufferUse &from = model.uses[0], &to = model.uses[1];
    b.reads.push_back({from.buffer, getExtentOfUse(from)});
    b.writes.push_back({to.buffer, getExtentOfUse(to)});
    if (mayHoldAddresses(to.buffer))
      b.flows.push_back({PointerFlow::CopyMemory, to.buffer, from.buffer,
                         Extent::anywhere()});
    return b;
  }
  case MemoryModel::Kind::Free:
    b.writeObject(model.uses[0].buffer);
    b.traits = Behavior::OnlyFrees;
    return b;
  case MemoryModel::Kind::Allocate:
  case MemoryModel::Kind::AllocateOnStack:
    addAllocation(b, op, model);
    break;
  case MemoryModel::Kind::View:
    b.flows.push_back({.kind = PointerFlow::Copy,
                       .to = op->getResult(0),
                       .from = model.source,
                       .shift = Offsets::anywhere()});
    break;
  case MemoryModel::Kind::Atomic:
    b.traits = Behavior::Synchronizes;
    [[fallthrough]];
  case MemoryModel::Kind::Compute:
  case MemoryModel::Kind::Touch:
    // The model does not say where any other address goes.
    for (Value operand : op->getOperands())
      if (!isNumeric(operand.getType()) &&
          llvm::none_of(model.uses, [&](const BufferUse &use) {
            return use.buffer == operand;
          }))
        b.escape(operand);
    for (Value result : op->getResults())
      if (!isNumeric(result.getType()))
        b.setUnknown(result);
    break;
  default:
    b.exchangeWithOutside(op);
    b.traits = Behavior::Unknown;
  }
  for (const BufferUse &use : model.uses)
    addUse(b, use, nullptr);
  return b;
}

bool memopt::detail::mayShareWithOtherThreads(Operation *op) {
  auto maySynchronize = [](Operation *inner) {
    if (!mem::isForeign(inner))
      return hasBehavior(inner) &&
             !isa<mem::LoadOp, mem::StoreOp, mem::SpinOp>(inner);
    MemoryModel::Kind kind = getMemoryModel(inner).kind;
    return kind == MemoryModel::Kind::Atomic ||
           kind == MemoryModel::Kind::Unknown;
  };
  return op
      ->walk([&](Operation *inner) {
        return maySynchronize(inner) ? WalkResult::interrupt()
                                     : WalkResult::advance();
      })
      .wasInterrupted();
}
