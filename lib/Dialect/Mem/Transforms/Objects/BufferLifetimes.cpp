//===- BufferLifetimes.cpp - Allocate a buffer once, or on the stack ------===//
//
// Both rewrites are for a buffer that is dead at the end of the block that
// makes it: that block frees it, or nothing does and its address goes nowhere.
// No two of the buffers from such an op are in use at once, so they can be one.
//
//     scf.for ... {                       %t = memref.alloc()
//       %t = memref.alloc()               scf.for ... {
//       ...                                 ...
//       memref.dealloc %t                 }
//     }                                   memref.dealloc %t
//
//===----------------------------------------------------------------------===//

#include "Uses.h"

#include "memopt/Analysis/ControlFlow/FlowGraph.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem::detail;

SmallVector<Operation *>
memopt::mem::detail::findBufferAllocations(FunctionOpInterface function) {
  SmallVector<Operation *> allocations;
  function.getFunctionBody().walk([&](Operation *op) {
    // In another memory space, a copy is made for its speed, or to be shared.
    if (isa<memref::AllocOp, memref::AllocaOp>(op) &&
        !cast<MemRefType>(op->getResultTypes()[0]).getMemorySpace())
      allocations.push_back(op);
  });
  return allocations;
}

/// The uses of `allocation`, if the buffer is dead when its block ends.
static std::optional<AddressUses> findIfScoped(Operation *allocation) {
  if (std::optional<AddressUses> local =
          AddressUses::findDirect(allocation->getResult(0));
      local && local->markers.empty())
    return local;
  std::optional<AddressUses> local =
      AddressUses::findWithCalls(allocation->getResult(0));
  bool isFreed = local && local->markers.size() == 1 &&
                 local->markers[0]->getBlock() == allocation->getBlock();
  return isFreed ? local : std::nullopt;
}

/// Whether `size` is the same in each iteration of `loop`, and is sane even if
/// there is none. Adds the op that must move out for that to `moved`.
static bool isSizeKnownBefore(Value size, Operation *loop,
                              SmallVectorImpl<Operation *> &moved) {
  auto isOutside = [&](Value value) {
    return !loop->isAncestor(value.getParentBlock()->getParentOp());
  };
  auto dimension = size.getDefiningOp<memref::DimOp>();
  if (isOutside(size))
    return dimension || (isCountedLoop(loop) && runsAtLeastOnce(loop));
  if (!dimension || !isSpeculatable(dimension) ||
      !llvm::all_of(dimension->getOperands(), isOutside))
    return false;
  moved.push_back(dimension);
  return true;
}

void memopt::mem::detail::hoistAllocation(Operation *allocation) {
  std::optional<AddressUses> local;
  while (isa<memref::AllocOp>(allocation)) {
    Operation *loop = allocation->getParentOp();
    SmallVector<Operation *> moved;
    if ((!isCountedLoop(loop) && !isa<scf::WhileOp>(loop)) ||
        !llvm::all_of(allocation->getOperands(), [&](Value size) {
          return isSizeKnownBefore(size, loop, moved);
        }))
      return;
    if (!local)
      local = findIfScoped(allocation);
    if (!local || !kBufferReporter.mayRewrite(allocation))
      return;
    kBufferReporter.passed(allocation, "Hoisted",
                           "allocation moved out of its loop");
    for (Operation *op : moved)
      op->moveBefore(loop);
    allocation->moveBefore(loop);
    for (Operation *free : local->markers)
      free->moveAfter(loop);
  }
}

uint64_t
memopt::mem::detail::planBufferSlots(ArrayRef<Operation *> allocations,
                                     bool isRecursive, uint64_t room,
                                     SmallVectorImpl<Operation *> &slots) {
  uint64_t taken = 0;
  for (Operation *op : allocations) {
    auto allocation = dyn_cast<memref::AllocOp>(op);
    if (!allocation || op->getNumOperands() ||
        !allocation.getType().getLayout().isIdentity())
      continue;
    Type element = allocation.getType().getElementType();
    uint64_t size = llvm::SaturatingMultiply<uint64_t>(
        element.isIndex() ? 8 : getElementSize(element).value_or(0),
        allocation.getType().getNumElements());
    // One slot cannot serve the threads of a parallel op.
    Operation *parent = op->getParentOp();
    while (isStructured(parent))
      parent = parent->getParentOp();
    if (!size || size > kObjectBytes || !isa<func::FuncOp>(parent) ||
        !findIfScoped(op))
      continue;
    size = llvm::alignTo(
        size, std::max<uint64_t>(allocation.getAlignment().value_or(0), 16));
    if (isRecursive || taken + size > room) {
      kBufferReporter.missed(
          op, "OnHeap",
          isRecursive
              ? "buffer stays on the heap: its function may be recursive"
              : "buffer stays on the heap: its function's frame cannot take "
                "it");
    } else if (kBufferReporter.mayRewrite(op)) {
      taken += size;
      slots.push_back(op);
    }
  }
  return taken;
}

void memopt::mem::detail::moveBufferToStack(Operation *op,
                                            const CallGraph &calls) {
  auto allocation = cast<memref::AllocOp>(op);
  kBufferReporter.passed(op, "OnStack", "buffer moved to the stack");
  AddressUses local = *findIfScoped(op);
  for (Operation *free : local.markers)
    free->erase();
  auto function = op->getParentOfType<func::FuncOp>();
  // MLIR's inliner would leave the slot in a loop of the caller, where each
  // iteration would take more of the stack.
  if (!calls.getCallers(function).empty() || calls.isAddressTaken(function))
    function.setNoInline(true);
  OpBuilder builder = OpBuilder::atBlockBegin(&function.front());
  // `malloc` aligns to 16 bytes unasked, and vector code may rely on that.
  auto slot =
      memref::AllocaOp::create(builder, op->getLoc(), allocation.getType(),
                               builder.getI64IntegerAttr(std::max<int64_t>(
                                   allocation.getAlignment().value_or(0), 16)));
  slot->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  op->replaceAllUsesWith(slot);
  op->erase();
}
