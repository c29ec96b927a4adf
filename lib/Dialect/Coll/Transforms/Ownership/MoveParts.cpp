//===- MoveParts.cpp - Update nested collections without copying them -----===//
//
// A `get` borrows from its parent. To update the part, or to keep it while the
// parent changes, would take a copy. Three rewrites avoid that:
//
// - If nothing can see the part through the parent again, a `take` moves it out
//   and leaves zero. The usual case is get, update, write back.
// - If the parent changes only elsewhere, the part is fetched again from the
//   new parent.
// - A `ref.read` becomes a `ref.take` if every path overwrites what it read
//   before anything can see that.
//
// Each keeps the value of every use, so none relies on the ownership that is
// assigned later.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Coll/Analysis/LiveRange.h"
#include "memopt/Dialect/Coll/Transforms/Utils.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;

namespace memopt::coll {

/// The most ops or values that one question below looks at.
constexpr int kBudget = 256;

static bool hasCursor(PathRef path) {
  return llvm::any_of(path, [](Step step) { return step.kind < Step::kEnd; });
}

/// Returns true if nothing that follows from `use` depends on what its value
/// holds at `hole`.
static bool isBlindTo(OpOperand &use, PathRef hole, int &budget) {
  auto op = dyn_cast<PathOpInterface>(use.getOwner());
  if (!op || use.getOperandNumber() != 0 || --budget < 0)
    return false;
  Path path = op.getPath();
  if (!asUpdate(op)) {
    if (isa<SizeOp, KeysOp, ScanOp, CursorFirstOp, CursorLastOp, CursorNextOp,
            CursorPreviousOp>(*op) &&
        path.size() < hole.size())
      return true;
    if (isa<HasOp, CursorFindOp, CursorKeyOp>(*op) &&
        path.size() <= hole.size())
      return true;
    return areDisjoint(path, hole);
  }

  auto insert = dyn_cast<InsertOp>(*op);
  bool changesKey = isa<InsertOp, RemoveOp>(*op) &&
                    isa<AssocType>(op.getTypeAt(path.size() - 1));
  if (startsWith(hole, path) && (isa<WriteOp, RemoveOp, ClearOp>(*op) ||
                                 (changesKey && insert.getValue())))
    return true;
  // Otherwise the hole must stay where it is, for the result's uses to be
  // asked.
  bool appends = insert && path.back().kind == Step::kEnd;
  bool passesBy =
      path.size() <= hole.size() &&
      (isa<WriteOp>(*op) || appends || (changesKey && !hasCursor(hole)));
  if (!passesBy && !areDisjoint(getChangedPart(op), hole))
    return false;
  return llvm::all_of(op->getResult(0).getUses(), [&](OpOperand &next) {
    return isBlindTo(next, hole, budget);
  });
}

namespace {
class PartMover {
public:
  explicit PartMover(Ownership &ownership) : ownership(ownership) {}

  void takeFromParent(PathOpInterface load);
  void fetchAgain(PathOpInterface load);
  void takeFromObject(RefReadOp read);

private:
  bool dominatesAll(Operation *op, ArrayRef<OpOperand *> uses) {
    return llvm::all_of(uses, [&](OpOperand *use) {
      return dominance.properlyDominates(op, use->getOwner());
    });
  }
  bool isFreeToOwn(Value value, DenseSet<Value> &seen);
  bool canTake(TakeOp take, ArrayRef<OpOperand *> later);
  LogicalResult takeBefore(PathOpInterface load, Operation *point);

  Ownership &ownership;
  DominanceInfo dominance;
};
} // namespace

/// Returns true if to consume `value` makes nobody copy it.
bool PartMover::isFreeToOwn(Value value, DenseSet<Value> &seen) {
  if (ownership.isOwner(value) || isZeroValue(value) ||
      !seen.insert(value).second)
    return true;
  auto canGive = [&](OpOperand *use) {
    return !LiveRange(use->get()).isLiveAfter(use->getOwner()) &&
           isFreeToOwn(use->get(), seen);
  };
  if (seen.size() > kBudget)
    return false;
  if (PathOpInterface load = asLoad(value.getDefiningOp()))
    return canGive(&load->getOpOperand(0));
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && llvm::all_of(ownership.getIncoming(argument), canGive);
}

/// `later` holds the uses of the parent after `take`.
bool PartMover::canTake(TakeOp take, ArrayRef<OpOperand *> later) {
  Path hole = take.getPath();
  int budget = kBudget;
  if (!dominatesAll(take, later) || !llvm::all_of(later, [&](OpOperand *use) {
        return isBlindTo(*use, hole, budget);
      }))
    return false;

  // The rest is about profit: a copy of the parent is worse than one of the
  // part.
  Value parent = take.getBase();
  LiveRange range(parent);
  for (OpOperand &use : parent.getUses())
    if (ownership.consumes(use) &&
        llvm::is_contained(range.getUsesAfter(use.getOwner()),
                           &take.getBaseMutable()))
      return false;
  DenseSet<Value> seen;
  return llvm::any_of(
             later, [&](OpOperand *use) { return ownership.consumes(*use); }) ||
         isFreeToOwn(parent, seen);
}

LogicalResult PartMover::takeBefore(PathOpInterface load, Operation *point) {
  OpBuilder builder(point);
  auto take =
      TakeOp::create(builder, load.getLoc(), load.getBase(), load.getPath());
  Value part = load->getResult(0);
  SmallVector<OpOperand *> parentUses =
      LiveRange(load.getBase()).getUsesAfter(take);
  SmallVector<OpOperand *> partUses = LiveRange(part).getUsesAfter(take);
  if (!dominatesAll(take, partUses) || !canTake(take, parentUses)) {
    take.erase();
    return failure();
  }
  for (OpOperand *use : parentUses)
    use->set(take.getResult());
  for (OpOperand *use : partUses)
    use->set(take.getElement());
  return success();
}

void PartMover::takeFromParent(PathOpInterface load) {
  // The later the part moves, the more can still read the whole parent.
  Value part = load->getResult(0);
  SetVector<Operation *> points;
  for (OpOperand &use : part.getUses())
    if (ownership.consumes(use))
      points.insert(use.getOwner());
  LiveRange range(part);
  for (OpOperand &use : load.getBase().getUses())
    if (ownership.consumes(use) && range.isLiveAfter(use.getOwner()))
      points.insert(use.getOwner());
  if (points.empty())
    return;

  bool taken = false;
  for (Operation *point : points)
    taken |= succeeded(takeBefore(load, point));
  if (!taken)
    taken = succeeded(takeBefore(load, load->getNextNode()));
  if (taken && part.use_empty())
    load->erase();
}

void PartMover::fetchAgain(PathOpInterface load) {
  for (SmallVector<PathOpInterface> worklist = {load}; !worklist.empty();) {
    load = worklist.pop_back_val();
    Value parent = load.getBase();
    Path path = load.getPath();
    for (OpOperand &use : parent.getUses()) {
      PathOpInterface update = asUpdate(use.getOwner());
      if (!update || use.getOperandNumber() != 0 ||
          !areDisjoint(getChangedPart(update), path))
        continue;
      SmallVector<OpOperand *> later =
          LiveRange(load->getResult(0)).getUsesAfter(update);
      if (later.empty() || !dominatesAll(update, later) ||
          LiveRange(parent).isLiveAfter(update))
        continue;
      OpBuilder builder(update->getNextNode());
      Value fresh =
          createLoad(builder, load.getLoc(), update->getResult(0), path);
      for (OpOperand *laterUse : later)
        laterUse->set(fresh);
      worklist.push_back(asLoad(fresh.getDefiningOp()));
    }
  }
}

void PartMover::takeFromObject(RefReadOp read) {
  if (read.getResult().use_empty())
    return;
  Path path = read.getPath();
  auto overwrites = [&](Operation *op) {
    if (auto free = dyn_cast<RefFreeOp>(op))
      return free.getRef() == read.getBase();
    auto write = dyn_cast<RefWriteOp>(op);
    return write && write.getBase() == read.getBase() &&
           startsWith(path, write.getPath());
  };
  SmallPtrSet<Block *, 4> seen;
  for (SmallVector<Operation *> worklist = {read->getNextNode()};
       !worklist.empty();) {
    Operation *op = worklist.pop_back_val();
    if (overwrites(op))
      continue;
    if (ownership.getCalls().mayAccess(op, read, Calls::Access::Any) ||
        (!op->getNextNode() && op->getNumSuccessors() == 0))
      return;
    if (op->getNextNode())
      worklist.push_back(op->getNextNode());
    for (Block *successor : op->getSuccessors()) {
      // Such a block may define anew what the ref and the path are made from.
      if (dominance.dominates(successor, read->getBlock()))
        return;
      if (seen.insert(successor).second)
        worklist.push_back(&successor->front());
    }
  }
  OpBuilder builder(read);
  read->replaceAllUsesWith(
      RefTakeOp::create(builder, read.getLoc(), read.getBase(), path));
  read.erase();
}

void moveParts(FunctionOpInterface function, Ownership &ownership) {
  PartMover mover(ownership);
  auto forEachDefinition = [&](function_ref<void(Operation *)> visit) {
    SmallVector<Value> values = getStorageValues(function);
    for (Value value : llvm::reverse(values))
      if (Operation *op = value.getDefiningOp())
        visit(op);
  };
  forEachDefinition([&](Operation *op) {
    if (auto read = dyn_cast<RefReadOp>(op))
      mover.takeFromObject(read);
  });
  // A part whose buffer is in use must stay where it is.
  auto asMovable = [](Operation *op) {
    return llvm::any_of(op->getUsers(), llvm::IsaPred<ExposeOp>) ? nullptr
                                                                 : asLoad(op);
  };
  // Inner parts go first, since to take one consumes the part around it.
  forEachDefinition([&](Operation *op) {
    if (PathOpInterface load = asMovable(op))
      mover.takeFromParent(load);
  });
  forEachDefinition([&](Operation *op) {
    if (PathOpInterface load = asMovable(op))
      mover.fetchAgain(load);
  });
}

} // namespace memopt::coll
