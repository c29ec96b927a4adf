//===- DeadAllocations.cpp - Erase objects that are only written ----------===//
//
// If an address is only offset, written through, freed and tested for null, no
// op can tell whether the object exists. C lets us assume that an allocation
// succeeds, but a program that asks for a huge one is testing that it fails.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/Library/LibraryModels.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Dialect/Mem/Utils/OpNames.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;

static constexpr Reporter kDeadAllocations{"mem-eliminate-dead-allocations"};

static bool isSureToSucceed(Operation *allocation) {
  // aligned_alloc also fails for a bad alignment.
  const auto *model =
      memopt::detail::findLibraryModel(getCalleeName(allocation));
  if (!isa<AllocOp>(allocation) || !model || !model->takesOnlySizes())
    return false;
  uint64_t size = memopt::detail::getConstantProduct(
                      memopt::detail::getSizeFactors(allocation))
                      .value_or(0);
  return size > 0 && size < (1 << 30);
}

static bool isNullTest(Operation *op, Operation *allocation) {
  auto compare = dyn_cast<LLVM::ICmpOp>(op);
  if (!compare || (compare.getPredicate() != LLVM::ICmpPredicate::eq &&
                   compare.getPredicate() != LLVM::ICmpPredicate::ne))
    return false;
  Value pointer = allocation->getResult(0);
  Value other =
      compare.getLhs() == pointer ? compare.getRhs() : compare.getLhs();
  return llvm::is_contained(op->getOperands(), pointer) &&
         other.getDefiningOp<LLVM::ZeroOp>() && isSureToSucceed(allocation);
}

/// Collects all that goes with `allocation`. Fails if it must stay.
static bool collectUsers(Operation *allocation,
                         llvm::SetVector<Operation *> &users) {
  for (SmallVector<Value> pointers{allocation->getResult(0)};
       !pointers.empty();)
    for (OpOperand &use : pointers.pop_back_val().getUses()) {
      Operation *op = use.getOwner();
      bool isTarget = use.getOperandNumber() == (isa<StoreOp>(op) ? 1 : 0);
      bool onlyWrites =
          isTarget && isa<StoreOp, MemsetOp, MemcpyOp, MemmoveOp, FreeOp,
                          LifetimeStartOp, LifetimeEndOp>(op);
      if (!onlyWrites &&
          !isa<LLVM::GEPOp, LLVM::DbgDeclareOp, LLVM::DbgValueOp>(op) &&
          !isNullTest(op, allocation))
        return false;
      if (users.insert(op) && isa<LLVM::GEPOp>(op))
        pointers.push_back(op->getResult(0));
    }
  return true;
}

/// Collects the ops that go with the buffer of `allocation`, each view before
/// its own views. Fails if it must stay.
static bool collectBufferUsers(WrapOp allocation,
                               llvm::SetVector<Operation *> &users) {
  Value buffer = allocation.getResult(0);
  for (SmallVector<Value> views{buffer}; !views.empty();) {
    Value view = views.pop_back_val();
    for (OpOperand &use : view.getUses()) {
      Operation *op = use.getOwner();
      auto wrap = dyn_cast<WrapOp>(op->getParentOp());
      MemoryModel model = wrap ? wrap.getModel() : MemoryModel();
      auto isOwn = [&](const BufferUse &each) {
        return !each.writes || getUnderlyingBuffer(each.buffer) == buffer;
      };
      if (isa<ElementOp>(op) && use.getOperandNumber() == 0 &&
          llvm::all_of(op->getUsers(), llvm::IsaPred<StoreOp>)) {
        users.insert(op);
        users.insert_range(op->getUsers());
      } else if ((model.onlyAccesses() ||
                  model.kind == MemoryModel::Kind::Free) &&
                 !op->getNumResults() && !wrap.takesIO() &&
                 llvm::all_of(model.uses, isOwn)) {
        users.insert(wrap);
      } else if (!wrap && op->getNumResults() == 1 &&
                 getViewSource(op->getResult(0)) == view) {
        if (users.insert(op))
          views.push_back(op->getResult(0));
      } else {
        return false;
      }
    }
  }
  return true;
}

static bool eraseBufferIfDead(WrapOp allocation, RewriterBase &rewriter) {
  llvm::SetVector<Operation *> users;
  if (!collectBufferUsers(allocation, users) ||
      !kDeadAllocations.mayRewrite(allocation))
    return false;
  kDeadAllocations.passed(allocation, "Unread", [&] {
    return mem::detail::describeKind(allocation) +
           " removed: the buffer is only written";
  });
  SmallVector<Operation *> addresses;
  for (Operation *op : users)
    if (auto writer = dyn_cast<TokenOpInterface>(op))
      replaceTokenOp(rewriter, writer);
    else
      addresses.push_back(op);
  for (Operation *op : llvm::reverse(addresses))
    rewriter.eraseOp(op);
  rewriter.replaceAllUsesWith(allocation.getProducedTokens(),
                              allocation.getConsumedTokens());
  rewriter.eraseOp(allocation);
  return true;
}

static bool eraseIfDead(TokenOpInterface allocation, RewriterBase &rewriter) {
  if (auto wrap = dyn_cast<WrapOp>(*allocation))
    return eraseBufferIfDead(wrap, rewriter);
  llvm::SetVector<Operation *> users;
  if (!collectUsers(allocation, users) ||
      !kDeadAllocations.mayRewrite(allocation))
    return false;
  kDeadAllocations.passed(allocation, "Unread", [&] {
    return mem::detail::describeKind(allocation) +
           " removed: the object is only written";
  });
  rewriter.setInsertionPoint(allocation);
  Type pointerType = allocation->getResult(0).getType();
  Value poison =
      LLVM::PoisonOp::create(rewriter, allocation.getLoc(), pointerType);
  for (Operation *op : llvm::reverse(users)) {
    if (isa<LLVM::GEPOp>(op) && op->use_empty()) {
      rewriter.eraseOp(op);
    } else if (auto writer = dyn_cast<TokenOpInterface>(op)) {
      replaceTokenOp(rewriter, writer);
    } else if (auto compare = dyn_cast<LLVM::ICmpOp>(op)) {
      rewriter.setInsertionPoint(compare);
      rewriter.replaceOpWithNewOp<LLVM::ConstantOp>(
          compare, rewriter.getBoolAttr(compare.getPredicate() ==
                                        LLVM::ICmpPredicate::ne));
    }
  }
  // Only debug info may be left to use it.
  replaceTokenOp(rewriter, allocation, poison);
  if (poison.use_empty())
    rewriter.eraseOp(poison.getDefiningOp());
  return true;
}

void mem::eliminateDeadAllocations(FunctionOpInterface function) {
  SmallVector<TokenOpInterface> allocations;
  function.walk([&](TokenOpInterface op) {
    auto wrap = dyn_cast<WrapOp>(*op);
    MemoryModel model = wrap ? wrap.getModel() : MemoryModel();
    if (isa<AllocaOp, AllocOp>(op) || (model.allocates() && model.uses.empty()))
      allocations.push_back(op);
  });
  // An object may be kept only by a store of its address into a dead one.
  IRRewriter rewriter(function.getContext());
  for (size_t before = 0;
       std::exchange(before, allocations.size()) != allocations.size();)
    llvm::erase_if(allocations, [&](TokenOpInterface op) {
      return eraseIfDead(op, rewriter);
    });
}
