//===- UnreadFields.cpp - Fields that are only written --------------------===//
//
// Mark and sweep over the whole module. A field is needed if outside code can
// reach it, or a needed op reads it. A write is needed if one of its fields is.
// A load is needed unless its value only flows, through arithmetic, into stores
// that are not. So a counter that is only ever incremented goes too.
//
//===----------------------------------------------------------------------===//

#include "Objects.h"

#include "memopt/Analysis/ControlFlow/Phis.h"
#include "memopt/Dialect/Mem/Utils/Accesses.h"
#include "memopt/Utils/Speculation.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

/// The value of a load is followed through this many uses.
static constexpr unsigned kUseBudget = 32;

/// Whether `op` does no harm if an operand is poison.
static bool onlyComputes(Operation *op) {
  return canSpeculate(op) && op->getNumResults() == 1 && !needsTokens(op) &&
         (isLLVMOp(op) || (llvm::all_of(op->getOperandTypes(), isNumeric) &&
                           isNumeric(op->getResultTypes()[0]) &&
                           isa<arith::ArithDialect>(op->getDialect())));
}

/// For one of the plain accesses of an `ObjectContext`.
static bool isLoad(Operation *op) { return op->getNumResults(); }

static bool isStoredValue(OpOperand &use) {
  Operation *op = use.getOwner();
  if (!isForeign(op))
    return isa<LLVM::StoreOp>(op) && use.getOperandNumber() == 0;
  return getMemoryModel(op).value == &use;
}

/// Whether the write `op` may put an address into memory.
static bool mayWriteAddress(Operation *op) {
  if (isForeign(op))
    return llvm::any_of(getMemoryModel(op).uses, [](const BufferUse &use) {
      return !isNumeric(getElementTypeOrSelf(use.buffer));
    });
  auto store = dyn_cast<LLVM::StoreOp>(op);
  return store ? !store.getValue().getType().isIntOrFloat()
               : !isa<LLVM::MemsetOp>(op);
}

/// Finds the stores that the value of `load` ends in. Fails if it has other
/// uses.
static bool findStoresFed(Operation *load,
                          SmallVectorImpl<Operation *> &stores) {
  llvm::SmallSetVector<Value, 8> values;
  values.insert(load->getResult(0));
  unsigned steps = 0;
  for (size_t next = 0; next < values.size(); ++next)
    for (OpOperand &use : Value(values[next]).getUses()) {
      Operation *user = use.getOwner();
      if (isa<LLVM::DbgValueOp>(user))
        continue;
      if (++steps > kUseBudget)
        return false;
      if (isStoredValue(use))
        stores.push_back(user);
      else if (BlockArgument argument = getReceivingArgument(use))
        values.insert(argument);
      else if (onlyComputes(user))
        values.insert(user->getResult(0));
      else
        return false;
    }
  return true;
}

/// Whether the write `op` may go if nothing reads its fields.
static bool isErasableWrite(Operation *op, const ObjectContext &context) {
  const Effects *effects = context.modRef.getEffects(op);
  if (!effects || effects->writtenFields->empty())
    return false;
  bool mayBePointer = mayWriteAddress(op);
  for (FieldId id : *effects->writtenFields) {
    ObjectId object = context.modRef.getFields()[id].object;
    // A leak checker reads the pointers that globals lead to.
    if (!context.isTracked(object) ||
        (mayBePointer && context.pointsTo.getObjects()[object].shared))
      return false;
  }
  return true;
}

SmallVector<Operation *> memopt::mem::detail::findUnreadFields(
    const ObjectContext &context, const llvm::SetVector<Operation *> &folded) {
  const ModRefAnalysis &modRef = context.modRef;
  DenseSet<Operation *> dead;
  for (Operation *op : context.accesses)
    if (!isLoad(op) && isErasableWrite(op, context))
      dead.insert(op);

  DenseMap<Operation *, SmallVector<Operation *, 1>> feeders;
  for (Operation *op : context.accesses) {
    SmallVector<Operation *> stores;
    if (!isLoad(op) || folded.contains(op) || !modRef.getEffects(op) ||
        !findStoresFed(op, stores) ||
        !llvm::all_of(stores, [&](Operation *s) { return dead.contains(s); }))
      continue;
    dead.insert(op);
    for (Operation *store : stores)
      feeders[store].push_back(op);
  }

  BitVector needed(modRef.getFields().size());
  SmallVector<FieldId> worklist;
  auto need = [&](FieldId id) {
    if (!needed[id] && context.isTracked(modRef.getFields()[id].object))
      worklist.push_back(id);
    needed.set(id);
  };
  auto revive = [&](Operation *op) {
    if (dead.erase(op))
      for (FieldId id : *modRef.getEffects(op)->readFields)
        need(id);
  };
  for (auto [id, field] : llvm::enumerate(modRef.getFields()))
    if (context.isTracked(field.object) &&
        llvm::any_of(modRef.getAccesses(id), [&](FieldAccess access) {
          return !access.writes && !dead.contains(access.op) &&
                 !folded.contains(access.op);
        }))
      need(id);
  while (!worklist.empty())
    for (FieldAccess access : modRef.getAccesses(worklist.pop_back_val()))
      if (access.writes && dead.contains(access.op)) {
        revive(access.op);
        llvm::for_each(feeders.lookup(access.op), revive);
      }

  SmallVector<Operation *> found = llvm::filter_to_vector(
      context.accesses, [&](Operation *op) { return dead.contains(op); });
  // They keep one another alive, so they go together.
  if (!found.empty() && !kObjectReporter.mayRewrite(found[0]))
    return {};
  for (Operation *op : found)
    kObjectReporter.passed(op, "Unread", [&] {
      return describeKind(op) + (isLoad(op)
                                     ? " removed: nothing needs its value"
                                     : " removed: nothing reads its field");
    });
  return found;
}
