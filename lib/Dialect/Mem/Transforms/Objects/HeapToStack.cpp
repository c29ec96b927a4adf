//===- HeapToStack.cpp - Put small, short-lived objects on the stack ------===//
//
// Idea: an allocation can be a slot of its owner's frame if nothing can reach
// the object once the owner has ended, and each free that may get it can be
// changed. What is not known at compile time is tested at run time:
//
//     isFree = isStock;
//     ...
//     p = isFree && n <= sizeof slot ? (isFree = false, slot) : malloc(n);
//     ...
//     if (q == slot) isFree = true; else free(q);
//
// The flag is needed only if the call may run again before its last object is
// freed. A buffer that grows does that, and so gets two slots to take turns.
//
// Where a wrapper allocates or frees, the owner calls a copy of it that is also
// given the slot.
//
// A function that may be in a recursion gets no slot, and one that gets any is
// never inlined, since a later link could inline it into a recursion.
//
//===----------------------------------------------------------------------===//

#include "Allocations.h"

#include "CallVersions.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

/// What `malloc` gives at most, on any target.
static constexpr unsigned kAlignment = 16;
/// The slot for an object of unknown size, if it cannot have `kObjectBytes`.
static constexpr uint64_t kSmallSlotBytes = 256;

/// Completes `slot`, whose function has `room` bytes to spare. Returns why it
/// cannot be had, or nothing.
static std::string completeSlot(StackSlot &slot, const LoopInfo &loops,
                                bool isRecursive, uint64_t room,
                                AllocationFinder &finder) {
  Operation *call = slot.allocation.getCall();
  if (std::string owner = finder.findOtherOwner(slot.allocation);
      !owner.empty())
    return owner;
  if (isRecursive)
    return "its function may be recursive";
  if (llvm::alignTo(slot.size, kAlignment) > room)
    return "its function's frame cannot take it";
  if (std::string other = finder.findAllFrees(slot.allocation, slot.frees);
      !other.empty())
    return other;
  if (!finder.canBypass(slot.allocation, slot.frees))
    return "the allocator may have been replaced";
  slot.testsUse = !slot.allocation.isReturned ||
                  finder.mayOverlapItself(call, loops.getGraph());
  // Of many objects that live together, only one would gain.
  const Loop *loop = loops.getLoopFor(call->getBlock());
  if (slot.testsUse &&
      (loop || slot.allocation.isReturned || slot.frees.empty()) &&
      llvm::none_of(slot.frees, [&](const CallPath &free) {
        return loop && loop->contains(free.getFirst());
      }))
    return "it may still be live when the next is made";
  return "";
}

uint64_t mem::detail::planSlots(ArrayRef<Allocation> allocations,
                                const LoopInfo &loops, bool isRecursive,
                                uint64_t room, AllocationFinder &finder,
                                const ObjectContext &context,
                                SmallVectorImpl<StackSlot> &slots) {
  auto function = allocations[0].getCall()->getParentOfType<LLVM::LLVMFuncOp>();
  isRecursive &= !hasLLVMAttribute(function, "norecurse");
  if (hasUnusualFrame(function, context.modRef))
    room = 0;
  uint64_t taken = 0;
  // The objects that are sure to fit come first.
  for (bool testsSize : {false, true})
    for (const Allocation &allocation : allocations) {
      Operation *call = allocation.getCall();
      Offsets sizes = allocation.getSizes();
      if (testsSize != (uint64_t(sizes.max) > kObjectBytes) || !sizes.max ||
          ((testsSize || !allocation.isReturned) &&
           function.getName() == "main" && !loops.getLoopFor(call->getBlock())))
        continue;
      StackSlot slot{allocation, {}, uint64_t(sizes.max), testsSize, false};
      if (testsSize)
        slot.size = allocations.size() <= 2 && room >= 2 * kObjectBytes
                        ? kObjectBytes
                        : kSmallSlotBytes;
      std::string obstacle =
          uint64_t(sizes.min) > slot.size
              ? "it is too large"
              : completeSlot(slot, loops, isRecursive, room - taken, finder);
      if (!obstacle.empty()) {
        kObjectReporter.missed(call, "OnHeap",
                               "object stays on the heap: " + Twine(obstacle));
        continue;
      }
      if (!kObjectReporter.mayRewrite(call))
        continue;
      kObjectReporter.passed(
          call, "OnStack",
          testsSize ? "object moved from the heap to the stack if it is small"
                    : "object moved from the heap to the stack");
      bool grows =
          testsSize && slot.testsUse &&
          llvm::any_of(slot.frees, [&](const CallPath &free) {
            return free.op->getParentOp() == allocation.path.op->getParentOp();
          });
      slot.size = grows ? kSmallSlotBytes : slot.size;
      uint64_t bytes = llvm::alignTo(slot.size, kAlignment);
      unsigned count = grows && taken + 2 * bytes <= room ? 2 : 1;
      slots.append(count, slot);
      taken += count * bytes;
    }
  return taken;
}

void mem::detail::moveToStack(const StackSlot &plan, bool isWholeProgram,
                              CallCopies &copies, SymbolTable &symbols,
                              SmallVectorImpl<Operation *> &erased) {
  const Allocation &allocation = plan.allocation;
  Operation *first = allocation.getCall();
  auto function = first->getParentOfType<LLVM::LLVMFuncOp>();
  function.walk(dropTailMark);
  function.setNoInline(true);
  function.setInlineHint(false);

  Location loc = first->getLoc();
  OpBuilder builder(first);
  Value slot = buildSlot(
      builder, first, LLVM::LLVMArrayType::get(builder.getI8Type(), plan.size),
      kAlignment);
  Type bit = builder.getI1Type();
  auto setFree = [&](OpBuilder &at, Value flag, bool value) {
    if (flag)
      LLVM::StoreOp::create(
          at, flag.getLoc(),
          LLVM::ConstantOp::create(at, flag.getLoc(), at.getBoolAttr(value)),
          flag);
  };
  Value isFree = plan.testsUse ? buildSlot(builder, first, bit) : Value();
  // The owner tests the allocator, so that the test can leave its loops. A copy
  // of a wrapper learns the result from the flag, or by getting no slot.
  if (!isFree)
    builder.setInsertionPoint(first);
  Value isStock = isWholeProgram ? Value()
                                 : buildIsStock(builder, loc, allocation,
                                                plan.frees, symbols);
  if (isFree && isStock)
    LLVM::StoreOp::create(builder, loc, std::exchange(isStock, {}), isFree);
  else
    setFree(builder, isFree, true);
  Value offered = slot;
  if (isStock && !allocation.path.isDirect())
    offered = LLVM::SelectOp::create(
        builder, loc, isStock, slot,
        LLVM::ZeroOp::create(builder, loc, slot.getType()));
  // A landing pad keeps its edge, for LLVM to remove.
  auto replace = [&](Operation *op, Value test, bool isLikely,
                     function_ref<Value(OpBuilder &)> build) {
    builder.setInsertionPoint(op);
    if (!test && isa<LLVM::InvokeOp>(op))
      test = LLVM::ConstantOp::create(builder, loc, builder.getBoolAttr(true));
    if (test)
      return bypassCall(op, test, build, isLikely);
    if (Value result = build(builder))
      op->getResult(0).replaceAllUsesWith(result);
    detach(op, erased);
  };
  auto reachFlag = [&](const CallPath &path) {
    return isFree ? copies.reach(path, isFree).second : Value();
  };
  // Only the owner can say where the slot's life starts and ends.
  bool startsInOwner = allocation.path.isDirect() || !plan.testsUse;
  if (startsInOwner && !allocation.path.isDirect()) {
    builder.setInsertionPoint(first);
    LLVM::LifetimeStartOp::create(builder, loc, slot);
  }

  auto [call, address] = copies.reach(allocation.path, offered);
  Value flag = reachFlag(allocation.path), test = isStock;
  builder.setInsertionPoint(call);
  if (offered != slot)
    test = LLVM::ICmpOp::create(
        builder, call->getLoc(), LLVM::ICmpPredicate::ne, address,
        LLVM::ZeroOp::create(builder, call->getLoc(), slot.getType()));
  if (plan.testsSize)
    test =
        buildBoth(builder, test,
                  buildIsAtMost(builder, buildSize(builder, call), plan.size));
  if (flag)
    test = buildBoth(builder, test,
                     LLVM::LoadOp::create(builder, call->getLoc(), bit, flag));
  // Few programs replace the allocator.
  bool testsOnlyAllocator = test && !plan.testsSize && !plan.testsUse;
  replace(call, test, testsOnlyAllocator, [&](OpBuilder &at) {
    if (address == slot)
      LLVM::LifetimeStartOp::create(at, loc, slot);
    else if (!startsInOwner)
      buildBarrier(at, call->getLoc());
    setFree(at, flag, false);
    buildInitialContents(at, call, address);
    return address;
  });

  for (const CallPath &path : plan.frees) {
    auto [free, own] = copies.reach(path, slot);
    // It has turned out to get only the slot of another object.
    if (!free->getBlock())
      continue;
    flag = reachFlag(path);
    builder.setInsertionPoint(free);
    Value isSlot;
    if (free->getOperand(0) != own)
      isSlot =
          LLVM::ICmpOp::create(builder, free->getLoc(), LLVM::ICmpPredicate::eq,
                               free->getOperand(0), own);
    // A free that may get other objects too is not weighted.
    bool isLikely =
        testsOnlyAllocator &&
        llvm::is_contained(
            llvm::map_range(getIncoming(free->getOperand(0)),
                            [](OpOperand *use) { return use->get(); }),
            own);
    replace(free, isSlot, isLikely, [&](OpBuilder &at) {
      if (own == slot && startsInOwner)
        LLVM::LifetimeEndOp::create(at, free->getLoc(), slot);
      setFree(at, flag, true);
      return Value();
    });
  }
}
