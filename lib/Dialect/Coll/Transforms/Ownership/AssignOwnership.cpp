//===- AssignOwnership.cpp - Insert copies and frees ----------------------===//
//
// Afterwards, on every path:
//
// 1. each owner is consumed or freed exactly once, and then neither it nor
//    anything that borrows from it is used;
// 2. no borrower is consumed;
// 3. nothing borrowed from a heap object is used after the object may change.
//
// So every update can work in place. An owner's live range includes the uses of
// its borrowers. A use that consumes it at the end of that range gets the value
// itself, and any other gets a copy. Where the range ends in another way, a
// free goes after the last use, or on the edge that leaves the range.
//
// If only a borrower keeps an owner alive past a consumer, the borrower is
// copied instead, since it is the smaller.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Coll/Analysis/LiveRange.h"
#include "memopt/Dialect/Coll/Transforms/Passes.h"
#include "memopt/Dialect/Coll/Transforms/Utils.h"
#include "memopt/Utils/ModulePass.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLASSIGNOWNERSHIP
#include "memopt/Dialect/Coll/Transforms/Passes.h.inc"

namespace {
/// Why a value is copied.
struct Reason {
  StringRef summary;
  Location loc;
  StringRef note;
};

class FunctionOwnership {
public:
  FunctionOwnership(FunctionOpInterface function, Ownership &ownership,
                    bool remarks)
      : function(function), ownership(ownership), remarks(remarks),
        builder(function.getContext()) {}

  void run();

private:
  bool lendsTo(Operation *op, Value value);
  std::optional<Location> findNeedAfter(Operation *op, Value value,
                                        const LiveRange &range);
  bool detachBorrowers(Value owner, ArrayRef<Value> borrowers);
  bool detachFromObject(RefReadOp read, ArrayRef<Value> borrowers);
  void detach(Value borrower, Location use, StringRef summary);

  Reason explainBorrow(OpOperand &use);
  Value createCopy(Value value, Location loc, const Reason &reason);
  void copyBefore(OpOperand &use, const Reason &reason);
  void freeAtStart(Block *block, Value value);
  void settleOwner(Value owner, ArrayRef<Value> borrowers);

  FunctionOpInterface function;
  Ownership &ownership;
  bool remarks;
  OpBuilder builder;
  /// Block arguments that became owners to end a loan.
  DenseMap<Value, Reason> detached;
};
} // namespace

Value FunctionOwnership::createCopy(Value value, Location loc,
                                    const Reason &reason) {
  if (isZeroValue(value))
    return builder.clone(*value.getDefiningOp())->getResult(0);
  if (remarks && !value.getDefiningOp<ConstantOp>()) {
    InFlightDiagnostic diag = emitRemark(loc) << "copies a " << value.getType()
                                              << ", since " << reason.summary;
    diag.attachNote(reason.loc) << reason.note;
  }
  return CopyOp::create(builder, loc, value, {});
}

void FunctionOwnership::copyBefore(OpOperand &use, const Reason &reason) {
  builder.setInsertionPoint(use.getOwner());
  use.set(createCopy(use.get(), use.getOwner()->getLoc(), reason));
}

//===----------------------------------------------------------------------===//
// Ending loans
//===----------------------------------------------------------------------===//

/// Returns true if `op` needs the storage of `value` while it runs.
bool FunctionOwnership::lendsTo(Operation *op, Value value) {
  return llvm::any_of(op->getOpOperands(), [&](OpOperand &use) {
    return use.get() == value && !ownership.consumes(use);
  });
}

/// Returns where `value` is needed once `op` has started.
std::optional<Location>
FunctionOwnership::findNeedAfter(Operation *op, Value value,
                                 const LiveRange &range) {
  if (range.isLiveAfter(op))
    return range.getUsesAfter(op, 1).front()->getOwner()->getLoc();
  if (lendsTo(op, value))
    return op->getLoc();
  return std::nullopt;
}

void FunctionOwnership::detach(Value borrower, Location use,
                               StringRef summary) {
  Reason reason = {summary, use, "the later use is here"};
  if (auto argument = dyn_cast<BlockArgument>(borrower)) {
    ownership.makeOwner(argument);
    detached.try_emplace(argument, reason);
    return;
  }
  builder.setInsertionPointAfterValue(borrower);
  Value copy = createCopy(borrower, borrower.getLoc(), reason);
  borrower.replaceAllUsesExcept(copy, copy.getDefiningOp());
}

bool FunctionOwnership::detachBorrowers(Value owner,
                                        ArrayRef<Value> borrowers) {
  LiveRange ownRange(owner);
  SmallVector<Operation *> consumers;
  for (OpOperand &use : owner.getUses())
    if (ownership.consumes(use) && !ownRange.isLiveAfter(use.getOwner()) &&
        !lendsTo(use.getOwner(), owner))
      consumers.push_back(use.getOwner());
  if (consumers.empty())
    return false;

  bool changed = false;
  for (Value borrower : borrowers) {
    LiveRange range(borrower);
    for (Operation *consumer : consumers) {
      if (std::optional<Location> use =
              findNeedAfter(consumer, borrower, range)) {
        detach(borrower, *use,
               "it is used after the value that it came from has changed");
        changed = true;
        break;
      }
    }
  }
  return changed;
}

bool FunctionOwnership::detachFromObject(RefReadOp read,
                                         ArrayRef<Value> borrowers) {
  LiveRange range(read, borrowers);
  auto findUse = [&](Operation *op) {
    std::optional<Location> use = findNeedAfter(op, read, range);
    if (!use &&
        llvm::any_of(borrowers, [&](Value part) { return lendsTo(op, part); }))
      use = op->getLoc();
    return use;
  };
  for (Block *block : range.getBlocks()) {
    Operation *last =
        range.isLiveOut(block) ? &block->back() : range.getLastUser(block);
    Operation *op = block == read->getBlock() ? read : &block->front();
    for (; last && op != last->getNextNode(); op = op->getNextNode()) {
      if (!ownership.getCalls().mayAccess(op, read, Calls::Access::Write))
        continue;
      std::optional<Location> use = findUse(op);
      if (!use)
        continue;
      // A part that is still needed is smaller than the whole.
      Value needed = read;
      if (!findNeedAfter(op, read, LiveRange(read)))
        for (Value part : borrowers)
          if (findNeedAfter(op, part, LiveRange(part)))
            needed = part;
      detach(needed, *use, "it is used after its object may have changed");
      return true;
    }
  }
  return false;
}

//===----------------------------------------------------------------------===//
// Copies and frees
//===----------------------------------------------------------------------===//

Reason FunctionOwnership::explainBorrow(OpOperand &use) {
  if (auto branch = dyn_cast<BranchOpInterface>(use.getOwner()))
    if (auto argument =
            branch.getSuccessorBlockArgument(use.getOperandNumber()))
      if (auto found = detached.find(*argument); found != detached.end())
        return found->second;
  Value value = use.get();
  if (value.getDefiningOp<RefReadOp>())
    return {"its object keeps it", value.getLoc(),
            "read here; 'coll.ref.take' would move it"};
  PathOpInterface load = asLoad(value.getDefiningOp());
  if (!load)
    return {"it is only borrowed", value.getLoc(), "borrowed here"};
  for (Operation *after : {use.getOwner(), load.getOperation()})
    for (OpOperand *later : LiveRange(load.getBase()).getUsesAfter(after, 1))
      return {"the value that holds it is used later",
              later->getOwner()->getLoc(), "the later use is here"};
  return {"the value that holds it is only borrowed, or has changed",
          load.getBase().getLoc(), "that value is defined here"};
}

void FunctionOwnership::freeAtStart(Block *block, Value value) {
  builder.setInsertionPointToStart(block);
  if (isa<LLVM::LandingpadOp>(block->front()))
    builder.setInsertionPointAfter(&block->front());
  FreeOp::create(builder, value.getLoc(), value);
}

void FunctionOwnership::settleOwner(Value owner, ArrayRef<Value> borrowers) {
  LiveRange range(owner, borrowers);
  SmallVector<std::pair<OpOperand *, Location>> copies;
  SmallPtrSet<Operation *, 4> takers;
  for (OpOperand &use : owner.getUses()) {
    if (!ownership.consumes(use))
      continue;
    std::optional<Location> later = findNeedAfter(use.getOwner(), owner, range);
    if (later || !takers.insert(use.getOwner()).second)
      copies.emplace_back(&use, later.value_or(use.getOwner()->getLoc()));
  }
  for (auto [use, later] : llvm::reverse(copies))
    copyBefore(*use, {"it is used later", later, "the later use is here"});

  for (Block *block : range.getBlocks()) {
    Operation *last = range.getLastUser(block);
    if (takers.contains(last))
      continue;
    if (range.isLiveOut(block) || (last && last->getNumSuccessors() > 1)) {
      for (Block *successor : block->getSuccessors())
        if (!range.isLiveIn(successor))
          freeAtStart(successor, owner);
      continue;
    }
    if (!last && !owner.getDefiningOp()) {
      freeAtStart(block, owner);
      continue;
    }
    // A branch can only lend the value to an argument that nothing uses.
    if (last && last->hasTrait<OpTrait::IsTerminator>())
      builder.setInsertionPoint(last);
    else
      builder.setInsertionPointAfter(last ? last : owner.getDefiningOp());
    FreeOp::create(builder, owner.getLoc(), owner);
  }
}

/// A copy of a value that is freed next is that value.
static void elideCopy(CopyOp copy) {
  auto free = dyn_cast<FreeOp>(copy->getNextNode());
  if (!free || free.getValue() != copy.getBase() || !copy.getSteps().empty() ||
      copy.getFrom() || copy.getTo())
    return;
  copy.replaceAllUsesWith(copy.getBase());
  free.erase();
  copy.erase();
}

void FunctionOwnership::run() {
  for (bool changed = true; changed;) {
    changed = false;
    Ownership::Loans loans = ownership.computeLoans(function);
    for (Value value : getStorageValues(function)) {
      ArrayRef<Value> borrowers;
      if (auto *found = loans.find(value); found != loans.end())
        borrowers = found->second;
      if (auto read = value.getDefiningOp<RefReadOp>())
        changed |= detachFromObject(read, borrowers);
      else if (!borrowers.empty() && ownership.isOwner(value))
        changed |= detachBorrowers(value, borrowers);
    }
  }

  Ownership::Loans loans = ownership.computeLoans(function);
  SmallVector<Value> values = getStorageValues(function);
  for (Value value : values)
    if (!ownership.isOwner(value))
      for (OpOperand &use : llvm::make_early_inc_range(value.getUses()))
        if (ownership.consumes(use))
          copyBefore(use, explainBorrow(use));
  for (Value value : values)
    if (ownership.isOwner(value))
      settleOwner(value, loans.lookup(value));

  for (Value value : values)
    if (auto argument = dyn_cast<BlockArgument>(value);
        argument && argument.getOwner()->isEntryBlock() &&
        !ownership.isOwner(argument))
      function.setArgAttr(argument.getArgNumber(), kBorrowedAttrName,
                          builder.getUnitAttr());
  for (auto copy : llvm::to_vector(function.getFunctionBody().getOps<CopyOp>()))
    elideCopy(copy);
}

/// Sums up the ops that make or use storage, and which values they use.
static Attribute takeFingerprint(ModuleOp module) {
  DenseMap<Value, unsigned> numbers;
  std::string text;
  llvm::raw_string_ostream stream(text);
  module.walk([&](Operation *op) {
    for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults()))
      if (hasStorage(value.getType()))
        stream << op->getName()
               << numbers.try_emplace(value, numbers.size()).first->second;
  });
  return Builder(module.getContext())
      .getI64IntegerAttr(llvm::xxh3_64bits(text));
}

LogicalResult assignOwnership(ModuleOp module,
                              const CollAssignOwnershipOptions &options) {
  if (Attribute assigned = module->getAttr(kOwnershipAttrName)) {
    // Without a fingerprint, the module's author has placed the frees.
    if (isa<UnitAttr>(assigned) || assigned == takeFingerprint(module))
      return success();
    return emitError(module.getLoc(),
                     "the collections have changed since "
                     "'coll-assign-ownership'; only lowering may follow it");
  }
  WalkResult search = module.walk([](FreeOp free) -> WalkResult {
    return free.emitOpError("belongs to lowering; use 'coll.delete'");
  });
  if (search.wasInterrupted() || failed(flatten(module)) ||
      failed(prepareCalls(module, options.cleanups)))
    return failure();

  SmallVector<FunctionOpInterface> functions;
  for (auto function : module.getOps<FunctionOpInterface>())
    if (!getStorageValues(function).empty() ||
        !function.getFunctionBody().getOps<InvokeOp>().empty())
      functions.push_back(function);
  auto splitAllEdges = [&] {
    return success(llvm::all_of(functions, [](FunctionOpInterface function) {
      return succeeded(splitEdges(function));
    }));
  };
  auto runStep = [&](auto step) {
    Ownership ownership(module);
    for (FunctionOpInterface function : functions)
      step(function, ownership);
  };

  if (failed(splitAllEdges()))
    return failure();
  runStep(hoistReads);
  if (failed(flatten(module)) || failed(splitAllEdges()))
    return failure();
  runStep(moveParts);
  runStep([&](FunctionOpInterface function, Ownership &ownership) {
    FunctionOwnership(function, ownership, options.remarks).run();
  });
  module->setAttr(kOwnershipAttrName, takeFingerprint(module));
  return success();
}

namespace {
struct AssignOwnershipPass
    : memopt::ModulePass<impl::CollAssignOwnershipBase<AssignOwnershipPass>> {
  using Base::Base;

  void runOnModule(ModuleOp module) override {
    if (failed(assignOwnership(module, {remarks, cleanups})))
      signalPassFailure();
  }
};
} // namespace

} // namespace memopt::coll
