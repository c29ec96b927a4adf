//===- NumberingGrowth.cpp - Keep a numbering from growing without bound --===//
//
// A numbering does not learn that a key has left the program's collections. A
// cache that sees a billion keys but holds a thousand would make it huge. So
// each loop or recursion round an op that may add a key needs one of two
// arguments:
//
// - The program keeps what is added. The key goes into an assoc, or an element
//   onto a seq, that the loop carries and never shrinks or makes anew. The
//   numbering is then no larger than that collection.
// - The loop carries no number from one iteration to the next. In SSA form only
//   the arguments of its header, and heap objects, could. Each iteration then
//   starts by forgetting the keys that were added since the loop was entered.
//
// Only the second matters for correctness. The first trusts that the loop
// carries on with the version that it has added to.
//
//===----------------------------------------------------------------------===//

#include "Numbering.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace memopt::coll {

namespace {
using Cycles = SetVector<Cycle>;

struct Growth {
  Cycles getCyclesRound(ArrayRef<Operation *> ops) const;
  void addKeepers(OpOperand &store, SetVector<Part *> &keepers) const;
  bool keeps(Part *collection, Cycle cycle);
  bool carriesNumbers(BlockArgument argument, const Loop *loop) const;
  bool canForget(const Loop *loop) const;
  void check(OpOperand &addition);

  Numbering &plan;
  const DenseMap<OpOperand *, Part *> &slotOf;
  const LayoutAnalysis &layouts;
  const OpFrequencies &frequencies;
  /// For a collection, the cycles in which it may lose elements.
  DenseMap<Part *, Cycles> shrinking = DenseMap<Part *, Cycles>();
};
} // namespace

/// Goes out to the functions that make the numbering.
Cycles Growth::getCyclesRound(ArrayRef<Operation *> ops) const {
  Cycles cycles;
  SmallVector<Operation *> worklist(ops);
  DenseSet<Operation *> seen;
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    for (Cycle cycle = frequencies.getCycle(op); cycle;
         cycle = frequencies.getParent(cycle))
      cycles.insert(cycle);
    Operation *function = op->getParentOfType<FunctionOpInterface>();
    if (plan.takers.contains(function) && seen.insert(function).second)
      llvm::append_range(worklist, layouts.getCalls().getCallers(function));
  }
  return cycles;
}

/// Adds the collections that have one more element for each key that is stored.
void Growth::addKeepers(OpOperand &store, SetVector<Part *> &keepers) const {
  Part *slot = slotOf.lookup(&store);
  if (auto insert = dyn_cast<InsertOp>(store.getOwner())) {
    Part *collection = layouts.trace(insert).end()[-2];
    if (isa<AssocType>(collection->type) && collection->getKey() == slot &&
        insert.getPath().back().value == store.get())
      keepers.insert(collection);
  }
  for (Part *holder : slot->getHolders())
    if (isa<SeqType>(holder->type) &&
        llvm::any_of(holder->visits, [&](Part::Visit visit) {
          return visit.getRest() == 1 && isa<InsertOp>(*visit.op) &&
                 visit.op->getBlock() == store.getOwner()->getBlock();
        }))
      keepers.insert(holder);
}

static SmallVector<Operation *> getShrinkers(Part *collection) {
  SmallVector<Operation *> ops;
  for (Part *holder : collection->getHolders()) {
    for (Value value : holder->values)
      if (isa_and_present<NewOp, RefNewOp>(value.getDefiningOp()))
        ops.push_back(value.getDefiningOp());
    for (Part::Visit visit : holder->visits) {
      auto insert = dyn_cast<InsertOp>(*visit.op);
      bool replaces = insert ? bool(insert.getValue())
                             : isa<ClearOp, CopyOp, IntersectOp, RemoveRangeOp,
                                   SubtractOp, TakeOp, WriteOp>(*visit.op);
      if (visit.getRest() == 0
              ? replaces
              : visit.getRest() == 1 && isa<RemoveOp>(*visit.op))
        ops.push_back(visit.op);
    }
  }
  return ops;
}

/// Returns the arguments through which a iteration can hand values to the next.
static Block::BlockArgListType getCarried(const Loop *loop) {
  if (Operation *op = loop->getRegionOp()) {
    if (auto fold = dyn_cast<FoldOp>(op))
      return fold.getAccumulators();
    if (isa<UpdateOp>(op))
      return loop->getHeaderBlock()->getArguments().drop_front();
  }
  return loop->getHeaderBlock()->getArguments();
}

bool Growth::keeps(Part *collection, Cycle cycle) {
  auto [entry, isNew] = shrinking.try_emplace(collection);
  if (isNew)
    entry->second = getCyclesRound(getShrinkers(collection));
  if (entry->second.contains(cycle))
    return false;
  SetVector<Part *> holders = collection->getHolders();
  const auto *loop = dyn_cast<const Loop *>(cycle);
  return !loop || collection->isInObject ||
         llvm::any_of(getCarried(loop), [&](Value argument) {
           return holders.contains(layouts.getPart(argument));
         });
}

static bool clearsAll(Operation *op) {
  return isa_and_present<ClearOp>(op) && cast<ClearOp>(op).getSteps().empty();
}

/// A collection that is kept only for its storage holds no numbers that count.
bool Growth::carriesNumbers(BlockArgument argument, const Loop *loop) const {
  if (!plan.holders.contains(layouts.getPart(argument)))
    return plan.getForm(argument) != Numbering::Form::Key;
  const PhiWeb *web = layouts.getPhiWeb(argument);
  return !web || (!llvm::all_of(argument.getUsers(), clearsAll) &&
                  !llvm::all_of(web->inputs, [&](OpOperand *input) {
                    return input->getOwner() == loop->getEntryOp() ||
                           clearsAll(input->get().getDefiningOp());
                  }));
}

bool Growth::canForget(const Loop *loop) const {
  if (!loop || !loop->getEntryOp() ||
      isa<LLVM::LandingpadOp>(loop->getHeaderBlock()->front()) ||
      !isa<FunctionOpInterface>(getScope(&loop->getHeaderBlock()->front())) ||
      isa<InvokeOp>(loop->getEntryOp()))
    return false;
  return llvm::none_of(plan.slots,
                       [](Part *slot) { return slot->isInObject; }) &&
         llvm::none_of(getCarried(loop), [&](BlockArgument argument) {
           return carriesNumbers(argument, loop);
         });
}

void Growth::check(OpOperand &addition) {
  constexpr double kForget = 15;
  Operation *op = addition.getOwner();
  SetVector<Part *> keepers;
  for (OpOperand &use : addition.get().getUses())
    if (slotOf.contains(&use) && use.getOwner()->getBlock() == op->getBlock())
      addKeepers(use, keepers);
  bool forgets = false;
  for (Cycle cycle : getCyclesRound(op)) {
    if (llvm::any_of(keepers, [&](Part *part) { return keeps(part, cycle); }))
      continue;
    forgets = true;
    if (const auto *loop = dyn_cast<const Loop *>(cycle); canForget(loop))
      plan.forgetful.insert(loop);
    else
      plan.unbounded.insert(slotOf.at(&addition));
  }
  // What travels in either form is mostly a number.
  if (forgets && plan.getForm(addition.get()) == Numbering::Form::Key)
    plan.newCost += frequencies.get(op) * kForget;
}

void boundGrowth(Numbering &numbering, ArrayRef<OpOperand *> additions,
                 const DenseMap<OpOperand *, Part *> &slotOf,
                 const LayoutAnalysis &layouts,
                 const OpFrequencies &frequencies) {
  Growth growth = {numbering, slotOf, layouts, frequencies};
  for (OpOperand *addition : additions)
    growth.check(*addition);
}

} // namespace memopt::coll
