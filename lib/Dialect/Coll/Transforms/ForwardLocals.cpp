//===- ForwardLocals.cpp - Take copies of elements out of memory ----------===//
//
// `Edge edge = edges[i]` is a `memcpy` when LLVM promotes locals, and becomes a
// store for each field only when the container is lifted. The layout passes
// cannot follow a field through such a local, so this forwards its stores.
//
// A local qualifies if it is only loaded and stored, at constant offsets. A
// load then gets the value of the store before it in its block, or of the only
// store to its bytes if that dominates it.
//
//===----------------------------------------------------------------------===//

#include "ForwardLocals.h"

#include "memopt/Dialect/Coll/Analysis/LayoutAnalysis.h"
#include "memopt/Utils/GEPOffset.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;

namespace memopt::coll {

/// Each load is compared with each store.
constexpr size_t kMostUsers = 256;

namespace {
struct Access {
  Operation *op;
  Value value;
  uint64_t begin, end;
};

struct Local {
  /// Returns false if some use of `address` is not understood.
  bool addUsers(Value address, uint64_t offset, const Layout &layout);
  Value findStored(const Access &load, const DominanceInfo &dominance) const;

  SmallVector<Access> loads, stores;
  /// Each comes before the ops that use it.
  SmallVector<Operation *> users;
};
} // namespace

bool Local::addUsers(Value address, uint64_t offset, const Layout &layout) {
  auto addAccess = [&](auto op, Value value, SmallVector<Access> &list) {
    if (op.getVolatile_() ||
        op.getOrdering() != LLVM::AtomicOrdering::not_atomic ||
        value == address || !layout.get(value.getType()))
      return false;
    list.push_back(
        {op, value, offset, offset + layout.get(value.getType())->storeSize});
    return true;
  };
  return llvm::all_of(address.getUsers(), [&](Operation *user) {
    users.push_back(user);
    if (users.size() > kMostUsers || !isa<FunctionOpInterface>(getScope(user)))
      return false;
    if (auto store = dyn_cast<LLVM::StoreOp>(user))
      return addAccess(store, store.getValue(), stores);
    if (auto load = dyn_cast<LLVM::LoadOp>(user))
      return addAccess(load, load.getResult(), loads);
    if (auto gep = dyn_cast<LLVM::GEPOp>(user)) {
      std::optional<GEPOffset> step = getGEPOffset(gep, layout);
      return step && step->terms.empty() && llvm::isUInt<31>(step->constant) &&
             addUsers(gep, offset + step->constant, layout);
    }
    return isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp, LLVM::DbgDeclareOp>(
        user);
  });
}

Value Local::findStored(const Access &load,
                        const DominanceInfo &dominance) const {
  auto overlapping = llvm::filter_to_vector(stores, [&](const Access &store) {
    return store.begin < load.end && load.begin < store.end;
  });
  const Access *last = nullptr;
  if (overlapping.size() == 1 &&
      dominance.properlyDominates(overlapping[0].op, load.op))
    last = &overlapping[0];
  for (const Access &store : overlapping) {
    Operation *place = load.op->getBlock()->findAncestorOpInBlock(*store.op);
    if (place && place != store.op)
      return {};
    if (place && place->isBeforeInBlock(load.op) &&
        (!last || last->op->isBeforeInBlock(place)))
      last = &store;
  }
  if (!last || last->begin != load.begin ||
      last->value.getType() != load.value.getType())
    return {};
  // An earlier step may have replaced what it stores.
  return cast<LLVM::StoreOp>(last->op).getValue();
}

bool forwardLocals(FunctionOpInterface function, const Layout &layout) {
  DominanceInfo dominance;
  bool changed = false;
  for (auto alloca :
       llvm::to_vector(function.front().getOps<LLVM::AllocaOp>())) {
    Local local;
    if (!local.addUsers(alloca, 0, layout))
      continue;
    for (const Access &load : local.loads) {
      if (Value stored = local.findStored(load, dominance)) {
        load.op->getResult(0).replaceAllUsesWith(stored);
        changed = true;
      }
    }
    if (llvm::all_of(local.loads,
                     [](const Access &load) { return load.op->use_empty(); })) {
      for (Operation *user : llvm::reverse(local.users))
        user->erase();
      alloca.erase();
      changed = true;
    }
  }
  return changed;
}

} // namespace memopt::coll
