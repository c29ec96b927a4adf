//===- TemporaryCopies.cpp - Remove a temporary and its copy --------------===//
//
// Front ends and bufferization leave temporaries of two kinds, whose other
// object can often take their place:
//
//     struct s t = *source;               struct s t;
//     ... reads of t ...                  ... writes and reads of t ...
//                                         *target = t;
//
// On the left, nothing may write or free the source while the temporary is in
// use. On the right, nothing else may touch the target from the first access
// on, and nothing may see it half written. A call that synchronizes touches all
// that another thread could, so it counts too.
//
// The temporary may be lent to callees, as long as no op can tell its address
// from the other one's. Such a callee still has the object to itself, or
// nothing writes it during the call. So what was proved in the callee stays
// true.
//
// Complexity: at most `kMaxOpsBetween` steps for each of a few searches, for
// each of two copies of a temporary.
//
//===----------------------------------------------------------------------===//

#include "Uses.h"

#include "memopt/Analysis/ControlFlow/EndlessLoops.h"
#include "memopt/Analysis/ControlFlow/Phis.h"
#include "memopt/Analysis/LocationModRef.h"
#include "memopt/Utils/Speculation.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

/// How many ops one search looks at.
static constexpr unsigned kMaxOpsBetween = 4000;
/// How far up the dominator tree the start of a temporary's use is sought.
static constexpr unsigned kMaxStartSteps = 6;

namespace {
using OpTest = function_ref<bool(Operation *)>;

/// A copy of one whole object to another.
struct WholeCopy {
  Operation *op;
  Value source, target;
};

/// What is known of the control flow of one function.
struct FunctionFlow {
  DominanceInfo dominance;
  /// The terminators of the loops that may never end, once they are needed.
  std::optional<DenseSet<Operation *>> spins;
};

/// A temporary, and one copy into or out of it. Ops in regions count as the op
/// that holds them in the region of the temporary.
class CopyRemover {
public:
  CopyRemover(const AddressUses &uses, WholeCopy copy,
              const ObjectContext &context, FunctionFlow &flow)
      : uses(uses), copy(copy.op), isFilled(copy.target == uses.address),
        other(isFilled ? copy.source : copy.target),
        region(*copy.op->getParentRegion()), context(context),
        dominance(flow.dominance), spins(flow.spins), start(copy.op) {}

  /// Returns why the rewrite cannot be made, or nothing.
  std::string check() {
    return isFilled ? checkReadingSource() : checkWritingTarget();
  }
  void apply(MemoryAnalysis &memory, SmallVectorImpl<Operation *> &erased);

private:
  Operation *getOuter(Operation *op) const {
    return region.findAncestorOpInRegion(*op);
  }
  const FieldSet &getFields() const {
    const Effects *effects = context.modRef.getEffects(copy);
    return isFilled ? *effects->readFields : *effects->writtenFields;
  }
  uint64_t getAlignment() const { return getArgumentAlignment(copy, isFilled); }
  LocationModRef watchOther() const;
  Operation *findOnPaths(ArrayRef<Operation *> from, bool goesForward,
                         OpTest endsPath, OpTest isSought) const;
  Operation *findWriteBeforeReads(ArrayRef<Operation *> reads) const;
  bool canStandIn() const;
  bool makeAvailable();
  bool findStart(ArrayRef<Operation *> before);
  bool isSureToBeWritable() const;
  std::string checkReadingSource();
  std::string checkWritingTarget();

  const AddressUses &uses;
  Operation *copy;
  bool isFilled;
  /// What is to stand for the temporary.
  Value other;
  Region &region;
  const ObjectContext &context;
  DominanceInfo &dominance;
  std::optional<DenseSet<Operation *>> &spins;
  /// It dominates all accesses, and the temporary holds nothing of use before.
  Operation *start;
  /// A copy of the target that the temporary starts with.
  Operation *copyIn = nullptr;
  /// The ops that must move to just before `place`, each after those it needs.
  llvm::SmallSetVector<Operation *, 4> moved;
  Operation *place = nullptr;
};
} // namespace

/// What `op` copies, if that is all of the temporary `own`.
static std::optional<WholeCopy> matchWholeCopy(Operation *op, Value own,
                                               const Layout &layout) {
  WholeCopy copy{op, {}, {}};
  if (isa<LLVM::MemcpyOp, LLVM::MemmoveOp>(op)) {
    std::optional<uint64_t> size =
        memopt::detail::getAllocatedSize(own.getDefiningOp(), layout);
    if (size && *size && getConstantInt(op->getOperand(2)) == *size)
      copy = {op, op->getOperand(1), op->getOperand(0)};
  } else if (MemoryModel model =
                 isForeign(op) ? getMemoryModel(op) : MemoryModel();
             model.kind == MemoryModel::Kind::Copy) {
    copy = {op, model.uses[0].buffer, model.uses[1].buffer};
  }
  if ((copy.source == own) == (copy.target == own) ||
      op->getParentRegion() != own.getParentRegion())
    return std::nullopt;
  return copy;
}

LocationModRef CopyRemover::watchOther() const {
  Access access = *getPlainAccess(copy, /*writes=*/!isFilled, context.queries);
  // The temporary may be accessed with another type.
  access.tbaa = nullptr;
  return {access, getFields(), start, context.modRef, context.queries};
}

/// The ops that may run just before `op` in its region.
static SmallVector<Operation *, 2> getOpsBefore(Operation *op) {
  if (Operation *previous = op->getPrevNode())
    return {previous};
  return llvm::map_to_vector<2>(op->getBlock()->getPredecessors(),
                                [](Block *block) { return &block->back(); });
}

/// The first op that `isSought` on a path from one of `from`, which are
/// included, or one within such an op. It is `copy` if there are too many.
Operation *CopyRemover::findOnPaths(ArrayRef<Operation *> from,
                                    bool goesForward, OpTest endsPath,
                                    OpTest isSought) const {
  SmallVector<Operation *> worklist(from);
  DenseSet<Operation *> seen;
  unsigned steps = 0;
  Operation *found = nullptr;
  while (!worklist.empty() && !found) {
    Operation *outer = worklist.pop_back_val();
    if (!seen.insert(outer).second || endsPath(outer))
      continue;
    outer->walk([&](Operation *op) {
      steps += !isDebugOp(op);
      found = steps > kMaxOpsBetween ? copy : isSought(op) ? op : nullptr;
      return WalkResult(failure(found));
    });
    if (!goesForward)
      llvm::append_range(worklist, getOpsBefore(outer));
    else if (Operation *next = outer->getNextNode())
      worklist.push_back(next);
    else
      for (Block *block : outer->getSuccessors())
        worklist.push_back(&block->front());
  }
  return found;
}

/// An op between the copy and one of `reads` that may change the other object.
Operation *
CopyRemover::findWriteBeforeReads(ArrayRef<Operation *> reads) const {
  LocationModRef location = watchOther();
  return findOnPaths(
      reads, /*goesForward=*/false, [&](Operation *op) { return op == copy; },
      [&](Operation *op) { return location.mayWrite(op); });
}

/// Whether each user of the temporary is as valid on the other object.
bool CopyRemover::canStandIn() const {
  Value own = uses.address;
  if (getRoot(other) == own)
    return false;
  if (!isBuffer(own))
    return other.getType() == own.getType() &&
           getAlignment() >= uses.neededAlignment;
  auto type = dyn_cast<MemRefType>(other.getType());
  auto ownType = cast<MemRefType>(own.getType());
  if (!type || type.getShape() != ownType.getShape() || type.getMemorySpace() ||
      context.queries.getAccess({other}).address.kind != Address::Kind::Box)
    return false;
  // A view's type follows from its source's. An affine op may need to know
  // where a size comes from, and an assumption may hold of the temporary alone.
  bool isNested = !isa<FunctionOpInterface>(region.getParentOp());
  for (Operation *op : uses.others)
    if (!op->getNumResults() || op->getResultTypes()[0].isIndex()
            ? isNested
            : type != ownType || !keepsElements(op))
      return false;
  // A vector needs a unit stride, and one that overruns needs the same padding.
  return type == ownType || llvm::all_of(uses.accesses, [&](Operation *op) {
           return !isAnyCall(op) &&
                  llvm::all_of(
                      getMemoryModel(op).uses, [&](const BufferUse &use) {
                        return getUnderlyingBuffer(use.buffer) != own ||
                               (use.coverage != BufferUse::Coverage::Beyond &&
                                (type.isLastDimUnitStride() ||
                                 op->getNumRegions() ||
                                 isa<memref::CopyOp>(op) ||
                                 (use.type == ownType.getElementType() &&
                                  !isa<VectorType>(use.type))));
                      });
         });
}

/// Plans the moves by which the other object comes to dominate all uses of the
/// temporary. Its own ops move up, and the views of the temporary down.
bool CopyRemover::makeAvailable() {
  auto isView = [](Operation *op) {
    return isa<LLVM::GEPOp>(op) || keepsElements(op);
  };
  place = start;
  for (Operation *op : uses.others)
    if (Operation *outer = getOuter(op);
        !isView(op) && outer->getBlock() == place->getBlock() &&
        outer->isBeforeInBlock(place))
      place = outer;

  auto reach = [&](auto &self, Value value, unsigned depth) -> bool {
    if (dominance.properlyDominates(value, place))
      return true;
    Operation *op = value.getDefiningOp();
    if (!op || !depth || isFilled || uses.others.contains(op) ||
        !((canSpeculate(op) && !needsTokens(op)) ||
          (isa<memref::AllocOp, memref::AllocaOp>(op) &&
           op->getBlock() == place->getBlock())) ||
        !llvm::all_of(op->getOperands(), [&](Value operand) {
          return self(self, operand, depth - 1);
        }))
      return false;
    moved.insert(op);
    return true;
  };
  // A pointer that is carried to the next run of `place` would still point into
  // the other object of this one.
  if (!reach(reach, other, 4) ||
      llvm::any_of(uses.phis, [&](BlockArgument phi) {
        return !dominance.properlyDominates(place->getBlock(), phi.getOwner());
      }))
    return false;
  return llvm::all_of(uses.others, [&](Operation *op) {
    if (dominance.dominates(place, op))
      return true;
    moved.insert(op);
    return isView(op) && op->getParentRegion() == &region &&
           dominance.properlyDominates(op, place);
  });
}

std::string CopyRemover::checkReadingSource() {
  SmallVector<Operation *> reads;
  for (Operation *op : uses.accesses) {
    if (op == copy)
      continue;
    if (!dominance.properlyDominates(copy, op))
      return "it is used before the copy";
    if (uses.writers.contains(op))
      return describeOp(op) + " writes it";
    reads.push_back(getOuter(op));
  }
  if (!makeAvailable())
    return "it is used before the copy";
  if (!canStandIn())
    return "the source has another layout";
  if (Operation *conflict = findWriteBeforeReads(reads))
    return describeOp(conflict) + " may change the source";
  return "";
}

/// Sets `start` for the accesses that may run `before` the copy.
bool CopyRemover::findStart(ArrayRef<Operation *> before) {
  Block *block = copy->getBlock();
  for (Operation *op : before) {
    block = dominance.findNearestCommonDominator(block, op->getBlock());
    if (!block)
      return false;
  }
  start = block == copy->getBlock() ? copy : &block->back();
  for (Operation *op : before)
    if (op->getBlock() == block && op->isBeforeInBlock(start))
      start = op;
  const AliasQueries &queries = context.queries;
  if (std::optional<WholeCopy> first =
          matchWholeCopy(start, uses.address, queries.getLayout());
      first && first->target == uses.address &&
      (isBuffer(other)
           ? first->source == other
           : queries.decompose(first->source) == queries.decompose(other))) {
    copyIn = start;
    other = first->source;
    return true;
  }

  // The temporary must not carry a value into `start`, as round a loop.
  auto isNew = [&](Operation *op) {
    return op == uses.address.getDefiningOp() || uses.markers.contains(op);
  };
  for (unsigned step = 0; step < kMaxStartSteps; ++step) {
    if (!findOnPaths(getOpsBefore(start), /*goesForward=*/false, isNew,
                     [&](Operation *op) { return uses.accesses.contains(op); }))
      return true;
    if (start->getBlock()->isEntryBlock())
      break;
    start =
        &dominance.getNode(start->getBlock())->getIDom()->getBlock()->back();
  }
  return false;
}

/// Whether the target can be written even if the copy never runs.
bool CopyRemover::isSureToBeWritable() const {
  if (copyIn || isBuffer(other))
    return copyIn;
  Access access = *context.queries.getWrite(copy);
  Operation *slot =
      access.address.base ? access.address.base.getDefiningOp() : nullptr;
  if (!isa_and_present<LLVM::AllocaOp>(slot))
    return isParameterWith(other, LLVM::LLVMDialect::getStructRetAttrName());
  uint64_t size =
      memopt::detail::getAllocatedSize(slot, context.queries.getLayout())
          .value_or(0);
  return access.address.terms.empty() && access.address.offset <= size &&
         access.address.offset + *access.size <= size;
}

std::string CopyRemover::checkWritingTarget() {
  SmallVector<Operation *> before, after;
  for (Operation *op : uses.accesses) {
    if (op == copy)
      continue;
    bool isAfter = dominance.properlyDominates(copy, op);
    if (isAfter && uses.writers.contains(op))
      return describeOp(op) + " writes it after the copy";
    (isAfter ? after : before).push_back(getOuter(op));
  }
  if (!findStart(before))
    return "it keeps a value from an earlier iteration";
  if (!makeAvailable())
    return "the target does not exist yet";
  if (!canStandIn())
    return "the target has another layout";

  // No path leads from the copy to an earlier access, but through the start.
  SmallVector<Operation *> ends(before);
  if (copy != start)
    llvm::append_range(ends, getOpsBefore(copy));
  if (findOnPaths(
          ends, /*goesForward=*/false,
          [&](Operation *op) { return op == start; },
          [&](Operation *op) { return op == copy; }))
    return "it is used again after the copy";

  LocationModRef target = watchOther();
  if (!spins)
    spins.emplace(
        llvm::from_range,
        findEndlessLoops(copy->getParentOfType<FunctionOpInterface>()));
  auto mayNotReachCopy = [&](Operation *op) {
    const Effects *effects = context.modRef.getEffects(op);
    return (effects && (effects->mayExit || effects->observable)) ||
           spins->contains(op) || isa<LLVM::UnreachableOp>(op);
  };
  // A path that leaves the region, or starts again, has missed the copy.
  auto missesCopy = [&](Operation *op) {
    return op->getParentRegion() == &region && !op->getNextNode() &&
           (op->getNumSuccessors()
                ? llvm::any_of(op->getSuccessors(),
                               [&](Block *next) {
                                 return dominance.dominates(next,
                                                            start->getBlock());
                               })
                : !isa<LLVM::UnreachableOp>(op));
  };
  bool isWritable = isSureToBeWritable();
  Operation *conflict = findOnPaths(
      start, /*goesForward=*/true, [&](Operation *op) { return op == copy; },
      [&](Operation *op) {
        return op != copyIn &&
               (target.mayRead(op) || target.mayWrite(op) || missesCopy(op) ||
                (mayNotReachCopy(op) && (!isWritable || target.isShared() ||
                                         target.mayBeSeenDuring(op))));
      });
  if (conflict && missesCopy(conflict))
    return "some path does not make the copy";
  if (conflict)
    return describeOp(conflict) + " may use the target meanwhile";
  // After the copy, the two must stay equal for as long as the temporary is
  // read.
  if (Operation *writer = findWriteBeforeReads(after))
    return describeOp(writer) + " may change the target";
  return "";
}

void CopyRemover::apply(MemoryAnalysis &memory,
                        SmallVectorImpl<Operation *> &erased) {
  const FieldSet &fields = getFields();
  for (Operation *op : uses.accesses)
    memory.notifyTouches(op, fields, uses.writers.contains(op));
  uses.forgetObject(getAlignment(), context.queries.getLayout(), erased);
  for (OpOperand *use : uses.debugUses) {
    OpBuilder builder(use->getOwner());
    use->set(buildPoison(builder, use->getOwner()->getLoc(), other.getType()));
  }
  for (Operation *op : moved)
    op->moveBefore(place);
  for (Operation *op : uses.markers)
    detach(op, erased);
  detach(copy, erased);
  if (copyIn)
    detach(copyIn, erased);
  Value(uses.address).replaceAllUsesWith(other);
  detach(uses.address.getDefiningOp(), erased);
}

static bool removeTemporary(Operation *allocation, const ObjectContext &context,
                            MemoryAnalysis &memory, FunctionFlow &flow,
                            SmallVectorImpl<Operation *> &erased) {
  Value own = allocation->getResult(0);
  const DominanceInfo &dominance = flow.dominance;
  SmallVector<WholeCopy> copies;
  for (Operation *user : own.getUsers())
    if (auto copy = matchWholeCopy(user, own, context.queries.getLayout());
        copy && dominance.isReachableFromEntry(user->getBlock()) &&
        context.modRef.getEffects(user) &&
        !context.modRef.getEffects(user)->observable)
      copies.push_back(*copy);
  if (copies.empty())
    return false;
  // Only the first copy can fill it, and the last is the likeliest to empty it.
  WholeCopy first = copies[0], last = first;
  for (const WholeCopy &copy : copies) {
    first = dominance.properlyDominates(copy.op, first.op) ? copy : first;
    last = dominance.properlyDominates(last.op, copy.op) ? copy : last;
  }
  copies = {first, last};
  copies.truncate(first.op == last.op ? 1 : 2);

  const Reporter &reporter = isBuffer(own) ? kBufferReporter : kObjectReporter;
  std::optional<AddressUses> uses =
      AddressUses::findWithBorrowers(own, context.pointsTo.getSymbols());
  for (const WholeCopy &copy : copies) {
    std::optional<CopyRemover> remover;
    if (uses)
      remover.emplace(*uses, copy, context, flow);
    std::string obstacle =
        uses ? remover->check() : "its address may be kept or compared";
    if (!obstacle.empty()) {
      reporter.missed(copy.op, "CopyStays",
                      "copy of a temporary stays: " + Twine(obstacle));
    } else if (reporter.mayRewrite(copy.op)) {
      reporter.passed(copy.op, "CopyRemoved",
                      copy.target == own
                          ? "copy removed: its source is read instead"
                          : "copy removed: its target is written directly");
      remover->apply(memory, erased);
      return true;
    }
  }
  return false;
}

void memopt::mem::detail::removeTemporaries(
    SmallVectorImpl<Operation *> &allocations, const ObjectContext &context,
    MemoryAnalysis &memory, SmallVectorImpl<Operation *> &erased) {
  FunctionFlow flow;
  llvm::erase_if(allocations, [&](Operation *allocation) {
    return removeTemporary(allocation, context, memory, flow, erased);
  });
}
