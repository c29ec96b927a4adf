//===- LocationModRef.cpp - What ops do to one location -------------------===//
//
// Points-to does not know the order of ops. To it, `buffer` has escaped from
// the start of this function, so `step` may read it:
//
//     char buffer[64] = {0};
//     if (step())
//       report(buffer);
//
// So a shared stack slot counts as *uncaptured* until an op has given away its
// address. A `noalias` argument that is never given away counts so too.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/LocationModRef.h"

#include "memopt/Analysis/ControlFlow/Phis.h"
#include "memopt/Analysis/Library/Behavior.h"
#include "memopt/Utils/Speculation.h"

using namespace mlir;
using namespace memopt;

/// The most uses of an address, and the most blocks before an op, that are
/// searched for a capture.
static constexpr unsigned kMaxCaptureSearch = 128;

std::optional<Access> memopt::getPlainAccess(Operation *op, bool writes,
                                             const AliasQueries &queries,
                                             bool mustCover) {
  if (!mem::isForeign(op))
    return writes ? queries.getWrite(op) : queries.getRead(op);
  MemoryModel model = getMemoryModel(op);
  auto uses = llvm::make_filter_range(model.uses, [&](const BufferUse &use) {
    return writes ? use.writes : use.reads;
  });
  if (!model.onlyAccesses() || !llvm::hasSingleElement(uses) ||
      (mustCover && uses.begin()->coverage != BufferUse::Coverage::All))
    return std::nullopt;
  return queries.getAccess(*uses.begin());
}

Value memopt::getRoot(Value address) {
  return isBuffer(address) ? getUnderlyingBuffer(address)
                           : findUnderlyingPointer(address);
}

Value memopt::getRoot(const Access &access) {
  Value address = access.view ? access.view : access.pointer;
  return address ? getRoot(address) : Value();
}

/// What `access` may touch in any iteration. It has no base if that is unknown.
static Access widenToRoot(Access access, const AliasQueries &queries) {
  if (!access.view) {
    Value root = getRoot(access);
    access.address = root ? queries.decompose(root) : Address();
  }
  return access;
}

LocationModRef::LocationModRef(Access access, const FieldSet &fields,
                               Operation *start, const ModRefAnalysis &modRef,
                               const AliasQueries &queries)
    : access(std::move(access)), fields(fields), start(start), modRef(modRef),
      queries(queries), root(getRoot(this->access)),
      whole(widenToRoot(this->access, queries)) {
  for (FieldId field : fields)
    if (field <= kErrno || modRef.getPointsTo()
                               .getObjects()[modRef.getFields()[field].object]
                               .shared) {
      shared = true;
      break;
    }
}

bool LocationModRef::endsWithFunction() const {
  if (AliasQueries::isOnOwnStack(whole.address))
    return true;
  auto function = start->getParentOfType<FunctionOpInterface>();
  if (shared)
    return false;
  for (FieldId field : fields)
    if (modRef.outlives(modRef.getFields()[field].object, function))
      return false;
  return true;
}

/// Fills `users` and `captures`. Fails if there are too many.
bool LocationModRef::findUses() const {
  const detail::Symbols &symbols = modRef.getPointsTo().getSymbols();
  llvm::SmallSetVector<Value, 8> derived;
  derived.insert(root);
  for (size_t next = 0; next < derived.size(); ++next)
    for (OpOperand &use : derived[next].getUses()) {
      Operation *op = use.getOwner();
      if (isDebugOp(op))
        continue;
      users.insert(op);
      if (users.size() > kMaxCaptureSearch)
        return false;
      SmallVector<Value, 2> receivers = getReceivers(use);
      if (isa<LLVM::GEPOp, LLVM::SelectOp>(op))
        receivers = {op->getResult(0)};
      derived.insert_range(receivers);
      unsigned index = use.getOperandNumber();
      bool isLent =
          isa<LLVM::CallOp, LLVM::InvokeOp>(op) && !getCalleeName(op).empty() &&
          detail::hasArgumentAttr(
              op, index, LLVM::LLVMDialect::getNoCaptureAttrName(), symbols);
      bool isAddress =
          isa<LLVM::LoadOp, LLVM::MemcpyOp, LLVM::MemmoveOp, LLVM::MemsetOp,
              LLVM::LifetimeStartOp, LLVM::LifetimeEndOp, LLVM::ICmpOp>(op) ||
          (isa<LLVM::StoreOp>(op) && index == 1);
      if (receivers.empty() && !isLent &&
          (!isAddress || isVolatileOrAtomic(op)))
        captures.insert(op);
    }
  return true;
}

/// Whether a capture may lie between the start of the slot's life and `start`.
bool LocationModRef::isCapturedBeforeStart() const {
  Region *body = Value(root).getParentRegion();
  if (start->getParentRegion() != body ||
      llvm::any_of(captures, [&](Operation *op) {
        return op->getParentRegion() != body;
      }))
    return true;
  // The last op of `block` before `end` that captures or starts a life.
  auto findLast = [&](Block *block, Operation *end) {
    Operation *last = nullptr;
    for (Operation *op : users)
      if (op->getBlock() == block &&
          (captures.contains(op) || isa<LLVM::LifetimeStartOp>(op)) &&
          (!end || op->isBeforeInBlock(end)) &&
          (!last || last->isBeforeInBlock(op)))
        last = op;
    return last;
  };
  if (Operation *last = findLast(start->getBlock(), start))
    return captures.contains(last);
  llvm::SmallSetVector<Block *, 8> blocks;
  blocks.insert_range(start->getBlock()->getPredecessors());
  for (size_t next = 0; next < blocks.size(); ++next) {
    Operation *last = findLast(blocks[next], nullptr);
    if (next == kMaxCaptureSearch || captures.contains(last))
      return true;
    if (!last)
      blocks.insert_range(blocks[next]->getPredecessors());
  }
  return false;
}

bool LocationModRef::isUncaptured() const {
  if (uncaptured)
    return *uncaptured;
  bool isSlot = root && root.getDefiningOp<LLVM::AllocaOp>();
  uncaptured =
      shared && !modRef.mayResume(start->getParentOfType<LLVM::LLVMFuncOp>()) &&
      (isSlot ||
       isParameterWith(root, LLVM::LLVMDialect::getNoAliasAttrName())) &&
      findUses() && (captures.empty() || (isSlot && !isCapturedBeforeStart()));
  return *uncaptured;
}

bool LocationModRef::mayTouch(Operation *op, bool writes,
                              bool inAnyIteration) const {
  if (mayCapture(op))
    return true;
  const Effects *effects = modRef.getEffects(op);
  if (!effects || !modRef.mayOverlap(fields, writes ? *effects->writtenFields
                                                    : *effects->readFields))
    return false;
  if (isUncaptured() && !users.contains(op) && !isa<LLVM::StackRestoreOp>(op))
    return false;
  if (mem::isForeign(op))
    return !access.view ||
           queries.mayTouch(getMemoryModel(op), writes, access, inAnyIteration);
  std::optional<Access> own = getPlainAccess(op, writes, queries);
  if (!own || access.view)
    return true;
  // A write of another type may reuse the storage.
  if (writes)
    own->tbaa = nullptr;
  if (own->address.hasSameBase(access.address) && !inAnyIteration)
    return !queries.areDisjoint(*own, access);
  Access other = widenToRoot(*own, queries);
  auto hasBase = [](const Access &each) {
    return each.address.base || each.address.global;
  };
  return !hasBase(whole) || !hasBase(other) ||
         whole.address.hasSameBase(other.address) ||
         !queries.areAlwaysDisjoint(whole, other);
}

/// Whether an exception from `op` may leave its function without taking an edge
/// of it.
static bool mayUnwindAtOnce(Operation *op, const CallGraph &calls) {
  if (auto invoke = dyn_cast<LLVM::InvokeOp>(op)) {
    auto pad = dyn_cast<LLVM::LandingpadOp>(invoke.getUnwindDest()->front());
    return !pad || !pad.getCleanup();
  }
  auto call = dyn_cast<LLVM::CallOp>(op);
  auto cannotUnwind = [](Operation *function) {
    auto typed = dyn_cast_if_present<LLVM::LLVMFuncOp>(function);
    return typed && typed.getNoUnwind();
  };
  return !(call && call.getNoUnwind()) && !cannotUnwind(calls.getCallee(op)) &&
         !cannotUnwind(op->getParentOfType<FunctionOpInterface>());
}

bool LocationModRef::mayBeSeenDuring(Operation *op) const {
  const Effects *effects = modRef.getEffects(op);
  if (!effects || (!effects->mayExit && !effects->observable))
    return false;
  if (isShared())
    return true;
  // A caller's handler or `setjmp` sees no part of our frame.
  if (!effects->mayExit || endsWithFunction())
    return modRef.mayResume(start->getParentOfType<FunctionOpInterface>());
  return shared || modRef.mayResume() ||
         mayUnwindAtOnce(op, modRef.getPointsTo().getSymbols().getCallGraph());
}
