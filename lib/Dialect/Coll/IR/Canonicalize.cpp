//===- Canonicalize.cpp - Simplify queries and updates --------------------===//
//
// Three rules keep these rewrites safe and free of cost:
//
// - No rewrite lengthens the life of a collection, since an update of a live
//   one is a copy. So only plain values are forwarded from a write to a read,
//   and a query of the old value is placed before the update.
// - No rewrite adds a fault. A query moves up only if the update has just
//   walked the same path.
// - A query is replaced only if it cannot fault once the updates before it have
//   succeeded. A check goes only together with an op whose result is unused.
//
//===----------------------------------------------------------------------===//

#include "Canonicalize.h"

#include "memopt/Dialect/Coll/IR/Coll.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace memopt::coll {

/// The most updates that a query looks back through.
constexpr unsigned kMostSteps = 64;

/// Returns the update whose new collection is `value`.
static PathOpInterface getDefiningUpdate(Value value) {
  PathOpInterface update = asUpdate(value.getDefiningOp());
  return update && update->getResult(0) == value ? update : nullptr;
}

/// Goes back from `value` through the updates that satisfy `isIrrelevant`.
static Value skipUpdates(Value value,
                         function_ref<bool(PathOpInterface)> isIrrelevant) {
  for (unsigned step = 0; step < kMostSteps; ++step) {
    PathOpInterface update = getDefiningUpdate(value);
    if (!update || !isIrrelevant(update))
      break;
    value = update.getBase();
  }
  return value;
}

/// Returns true if `value` comes from more updates than a query looks through.
/// In a loop that has become unreachable, an update can even be its own
/// operand.
static bool hasLongHistory(Value value) {
  return bool(getDefiningUpdate(skipUpdates(value, [](auto) { return true; })));
}

static bool hasOnlyFields(PathRef path) { return existsWherever(path, {}); }

static bool entersAssocLast(PathOpInterface op) {
  return isa<AssocType>(op.getTypeAt(op.getSteps().size() - 1));
}

/// Returns true if the part at `path` in `value` exists and is zero, since the
/// op that defines `value` has just made it.
static bool isFreshZero(Value value, PathRef path) {
  if (auto fresh = value.getDefiningOp<NewOp>())
    return hasOnlyFields(path) && (fresh.getSizes().empty() ||
                                   matchPattern(fresh.getSizes()[0], m_Zero()));
  PathOpInterface update = getDefiningUpdate(value);
  if (!update)
    return false;
  Path target = update.getPath();
  if (!startsWith(path, target) || !existsWherever(path, target))
    return false;
  if (isa<ClearOp, TakeOp>(*update))
    return true;
  auto insert = dyn_cast<InsertOp>(*update);
  if (!insert || insert.getValue())
    return false;
  // A present key would keep its value.
  auto fresh = insert.getBase().getDefiningOp<NewOp>();
  return !entersAssocLast(insert) ||
         (fresh && hasOnlyFields(PathRef(target).drop_back()));
}

bool isKnownEmpty(Value value, PathRef path) {
  auto steps = llvm::map_to_vector(path, [](Step step) { return step.kind; });
  if (!isCollection(getPartType(value.getType(), steps)))
    return false;
  return isFreshZero(
      skipUpdates(value, [&](auto update) { return keepsShape(update, path); }),
      path);
}

//===----------------------------------------------------------------------===//
// read and has
//===----------------------------------------------------------------------===//

/// Returns true if `path` names the element that `op` writes or inserts.
static bool namesTarget(PathRef path, PathOpInterface op) {
  Path target = op.getPath();
  if (target.empty() || target.back().kind != Step::kEnd)
    return isSamePath(path, target);
  // An appended element is at the old size.
  PathRef parent = PathRef(target).drop_back();
  if (path.size() != target.size() || path.back().kind != Step::kIndex ||
      !startsWith(path, parent))
    return false;
  auto size = path.back().value.getDefiningOp<SizeOp>();
  return size && size.getBase() == op.getBase() &&
         isSamePath(size.getPath(), parent);
}

/// Returns the last value before `read`'s that may differ where it reads.
static Value findSource(ReadOp read, PathRef path) {
  return skipUpdates(read.getBase(), [&](PathOpInterface update) {
    return areDisjoint(getChangedPart(update), path);
  });
}

OpFoldResult ReadOp::fold(FoldAdaptor) {
  Path path = getPath();
  if (!getType().isIntOrIndexOrFloat() ||
      !isFreshZero(findSource(*this, path), path))
    return {};
  return Builder(getContext()).getZeroAttr(getType());
}

// This is no fold: `--sccp` would take the value for a constant if it is one at
// first, and not look again, since it is no operand of the read.
LogicalResult ReadOp::canonicalize(ReadOp op, PatternRewriter &rewriter) {
  Path path = op.getPath();
  Value source = findSource(op, path), known;
  if (auto write = source.getDefiningOp<WriteOp>())
    known = namesTarget(path, write) ? write.getValue() : Value();
  if (auto insert = source.getDefiningOp<InsertOp>())
    known = namesTarget(path, insert) ? insert.getValue() : Value();
  if (!known || hasStorage(op.getType()))
    return rewriter.notifyMatchFailure(op, "the element is not a known scalar");
  rewriter.replaceOp(op, known);
  return success();
}

OpFoldResult HasOp::fold(FoldAdaptor) {
  Path path = getPath();
  PathRef parent = PathRef(path).drop_back();
  auto provesPresence = [&](PathOpInterface update) {
    Path target = update.getPath();
    if (isa<InsertOp>(*update) && namesTarget(path, update))
      return true;
    return startsWith(target, path) &&
           (target.size() > path.size() || !isa<RemoveOp>(*update));
  };
  Value source = skipUpdates(getBase(), [&](PathOpInterface update) {
    return !provesPresence(update) &&
           (keepsShape(update, parent) ||
            areDisjoint(getChangedPart(update), path));
  });
  if (isKnownEmpty(source, parent))
    return BoolAttr::get(getContext(), false);
  PathOpInterface update = getDefiningUpdate(source);
  if (update && provesPresence(update))
    return BoolAttr::get(getContext(), true);
  if (update && isa<RemoveOp>(*update) && entersAssocLast(update) &&
      isSamePath(update.getPath(), path))
    return BoolAttr::get(getContext(), false);
  return {};
}

//===----------------------------------------------------------------------===//
// size
//===----------------------------------------------------------------------===//

namespace {
/// Computes the size of a part of an op's result just before that op, from its
/// operands.
class SizeBuilder {
public:
  SizeBuilder(PatternRewriter &rewriter, Operation *op, Location loc)
      : rewriter(rewriter), op(op), loc(loc) {
    rewriter.setInsertionPoint(op);
  }

  Value constant(int64_t value) {
    return arith::ConstantIndexOp::create(rewriter, loc, value);
  }

  /// Returns null, and creates nothing, if there is no formula.
  Value afterUpdate(PathOpInterface update, PathRef path);

  Value sizeOf(Value base, PathRef path);

  template <typename RangeOp>
  Value lengthOfRange(RangeOp range, Value base, PathRef path) {
    Value to = range.getTo() ? range.getTo() : sizeOf(base, path);
    return range.getFrom() ? subtract(to, range.getFrom()) : to;
  }

private:
  Value add(Value a, Value b) {
    return arith::AddIOp::create(rewriter, loc, a, b);
  }
  Value subtract(Value a, Value b) {
    return arith::SubIOp::create(rewriter, loc, a, b);
  }
  Value afterEntryChange(PathOpInterface update, PathRef path);

  PatternRewriter &rewriter;
  Operation *op;
  Location loc;
};
} // namespace

Value SizeBuilder::sizeOf(Value base, PathRef path) {
  for (Operation *user : base.getUsers())
    if (auto size = dyn_cast<SizeOp>(user);
        size && size->getBlock() == op->getBlock() &&
        size->isBeforeInBlock(op) && isSamePath(size.getPath(), path))
      return size;
  return SizeOp::create(rewriter, loc, base, path);
}

Value SizeBuilder::afterEntryChange(PathOpInterface update, PathRef path) {
  Value size = sizeOf(update.getBase(), path);
  bool inserts = isa<InsertOp>(*update);
  Value change = constant(inserts ? 1 : -1);
  if (entersAssocLast(update)) {
    Value present =
        HasOp::create(rewriter, loc, update.getBase(), update.getPath());
    Value zero = constant(0);
    change =
        arith::SelectOp::create(rewriter, loc, present, inserts ? zero : change,
                                inserts ? change : zero);
  }
  return add(size, change);
}

Value SizeBuilder::afterUpdate(PathOpInterface update, PathRef path) {
  Value base = update.getBase();
  Path target = update.getPath();
  Path walked = getRequiredPath(update);
  if (keepsShape(update, path) ||
      (isa<ReserveOp, ReverseOp, SortOp>(*update) && isSamePath(path, target)))
    return existsWherever(path, walked) ? sizeOf(base, path) : Value();
  if (isa<InsertOp, RemoveOp>(*update) && isSamePath(path, walked))
    return afterEntryChange(update, path);
  if (!startsWith(path, target) || !existsWherever(path, target))
    return {};

  PathRef inside = path.drop_front(target.size());
  if (auto write = dyn_cast<WriteOp>(*update))
    return sizeOf(write.getValue(), inside);
  if (auto insert = dyn_cast<InsertOp>(*update); insert && insert.getValue())
    return sizeOf(insert.getValue(), inside);
  if (isa<HeapPushOp, HeapPopOp>(*update))
    return add(sizeOf(base, path), constant(isa<HeapPushOp>(*update) ? 1 : -1));
  if (auto range = dyn_cast<RemoveRangeOp>(*update)) {
    Value size = sizeOf(base, path);
    return subtract(size, lengthOfRange(range, base, path));
  }
  if (auto range = dyn_cast<InsertRangeOp>(*update);
      range && isa<SeqType>(range.getTargetType())) {
    Value size = sizeOf(base, path);
    return add(size, lengthOfRange(range, range.getSource(), {}));
  }
  return {};
}

LogicalResult SizeOp::canonicalize(SizeOp op, PatternRewriter &rewriter) {
  Path path = op.getPath();
  auto array = dyn_cast<ArrayType>(op.getTargetType());
  if ((array && hasOnlyFields(path)) || isKnownEmpty(op.getBase(), path)) {
    rewriter.replaceOpWithNewOp<arith::ConstantIndexOp>(
        op, array ? array.getSize() : 0);
    return success();
  }
  Operation *source = op.getBase().getDefiningOp();
  if (!source || hasLongHistory(op.getBase()))
    return failure();

  SizeBuilder builder(rewriter, source, source->getLoc());
  Value size;
  if (PathOpInterface update = getDefiningUpdate(op.getBase()))
    size = builder.afterUpdate(update, path);
  else if (!path.empty())
    return failure();
  else if (auto fresh = dyn_cast<NewOp>(source))
    size = fresh.getSizes().front();
  else if (auto constant = dyn_cast<ConstantOp>(source))
    size = builder.constant(constant.getSize());
  else if (auto slice = dyn_cast<SliceOp>(source);
           slice && isa<SeqType>(slice.getType()))
    size = builder.lengthOfRange(slice, slice.getBase(), slice.getPath());
  else if (auto keys = dyn_cast<KeysOp>(source))
    size = builder.sizeOf(keys.getBase(), keys.getPath());
  else if (auto copy = dyn_cast<CopyOp>(source))
    size = builder.lengthOfRange(copy, copy.getBase(), copy.getPath());
  if (!size)
    return failure();
  rewriter.replaceOp(op, size);
  return success();
}

//===----------------------------------------------------------------------===//
// Whole collections
//===----------------------------------------------------------------------===//

OpFoldResult SliceOp::fold(FoldAdaptor) {
  bool startsAtFirst = !getFrom() || (isa<SeqType>(getType()) &&
                                      matchPattern(getFrom(), m_Zero()));
  return getSteps().empty() && startsAtFirst && !getTo() ? getBase() : Value();
}

/// Returns the sign of the comparison, if both are one value or known strings.
static std::optional<int> compareKnown(Value lhs, Value rhs) {
  auto getText = [](Value value) -> StringAttr {
    auto constant = value.getDefiningOp<ConstantOp>();
    return constant ? dyn_cast<StringAttr>(constant.getValue()) : nullptr;
  };
  if (getText(lhs) && getText(rhs))
    return getText(lhs).getValue().compare(getText(rhs).getValue());
  return lhs == rhs ? std::optional(0) : std::nullopt;
}

OpFoldResult EqualOp::fold(FoldAdaptor) {
  std::optional<int> sign = compareKnown(getLhs(), getRhs());
  return sign ? BoolAttr::get(getContext(), *sign == 0) : Attribute();
}

OpFoldResult CompareOp::fold(FoldAdaptor) {
  std::optional<int> sign = compareKnown(getLhs(), getRhs());
  return sign ? Builder(getContext()).getI32IntegerAttr(*sign) : Attribute();
}

LogicalResult FindOp::canonicalize(FindOp op, PatternRewriter &rewriter) {
  if (op.getFrom() || !isKnownEmpty(op.getBase(), op.getPath()))
    return failure();
  rewriter.replaceOpWithNewOp<arith::ConstantIndexOp>(op, 0);
  return success();
}

/// Erases an update that leaves an empty collection as it is.
static LogicalResult dropIfEmpty(PathOpInterface op,
                                 PatternRewriter &rewriter) {
  if (!isKnownEmpty(op.getBase(), op.getPath()))
    return failure();
  rewriter.replaceOp(op, op.getBase());
  return success();
}

template <typename Filter>
static LogicalResult simplifyFilter(Filter op, PatternRewriter &rewriter) {
  bool isSame = op.getOther() == op.getBase() && op.getSteps().empty();
  if (!isSame && !isKnownEmpty(op.getOther(), {}))
    return dropIfEmpty(op, rewriter);
  if (isSame != isa<IntersectOp>(*op))
    rewriter.replaceOpWithNewOp<ClearOp>(op, op.getBase(), op.getPath());
  else if (hasOnlyFields(op.getPath()))
    rewriter.replaceOp(op, op.getBase());
  else
    return failure();
  return success();
}

LogicalResult IntersectOp::canonicalize(IntersectOp op,
                                        PatternRewriter &rewriter) {
  return simplifyFilter(op, rewriter);
}

LogicalResult SubtractOp::canonicalize(SubtractOp op,
                                       PatternRewriter &rewriter) {
  return simplifyFilter(op, rewriter);
}

LogicalResult ReverseOp::canonicalize(ReverseOp op, PatternRewriter &rewriter) {
  auto earlier = op.getBase().getDefiningOp<ReverseOp>();
  if (!earlier || earlier == op || !earlier->hasOneUse() ||
      !hasOnlyFields(op.getPath()) ||
      !isSamePath(earlier.getPath(), op.getPath()))
    return dropIfEmpty(op, rewriter);
  rewriter.replaceOp(op, earlier.getBase());
  return success();
}

LogicalResult SortOp::canonicalize(SortOp op, PatternRewriter &rewriter) {
  auto isNatural = [](SortOp sort) {
    return sort.getRegion().empty() && !sort.getCalleeAttr();
  };
  auto earlier = op.getBase().getDefiningOp<SortOp>();
  if (!earlier || earlier == op || !isNatural(earlier) || !isNatural(op) ||
      earlier.getDescending() != op.getDescending() ||
      !isSamePath(earlier.getPath(), op.getPath()))
    return dropIfEmpty(op, rewriter);
  rewriter.replaceOp(op, earlier);
  return success();
}

//===----------------------------------------------------------------------===//
// Updates that nobody observes
//===----------------------------------------------------------------------===//

LogicalResult WriteOp::canonicalize(WriteOp op, PatternRewriter &rewriter) {
  Path path = op.getPath();
  OpOperand *use = &op.getBaseMutable();
  for (unsigned step = 0; step < kMostSteps; ++step) {
    PathOpInterface earlier = getDefiningUpdate(use->get());
    if (!earlier || !use->get().hasOneUse() ||
        earlier->getBlock() != op->getBlock() || isa<UpdateOp>(*earlier) ||
        earlier->getNumResults() > 1)
      break;
    Path changed = getChangedPart(earlier);
    if (auto insert = dyn_cast<InsertOp>(*earlier);
        insert && step == 0 && isSamePath(path, insert.getPath())) {
      // The location of the insert stays, since only it can fault.
      rewriter.replaceOp(op, InsertOp::create(rewriter, insert.getLoc(),
                                              insert.getBase(), path,
                                              ArrayRef<Value>(op.getValue())));
      return success();
    }
    // An inserted or removed key decides whether the write finds its element.
    bool changesKey = isa<InsertOp, RemoveOp>(*earlier) &&
                      earlier.getSteps().size() == path.size();
    if (startsWith(changed, path) && !changesKey) {
      rewriter.replaceOp(earlier, earlier.getBase());
      return success();
    }
    if (!areDisjoint(changed, path))
      break;
    use = &earlier->getOpOperand(0);
  }
  return failure();
}

/// Adds the values that `use` flows into, if it does nothing else with them.
static bool addFlow(OpOperand &use, SetVector<Value> &values) {
  Operation *user = use.getOwner();
  if (isa<DeleteOp>(user))
    return true;
  if (asUpdate(user) && user->getNumResults() == 1 && !isa<UpdateOp>(user)) {
    values.insert(user->getResult(0));
    return true;
  }
  if (auto branch = dyn_cast<BranchOpInterface>(user)) {
    std::optional<BlockArgument> argument =
        branch.getSuccessorBlockArgument(use.getOperandNumber());
    if (argument)
      values.insert(*argument);
    return argument.has_value();
  }
  auto parent = dyn_cast<RegionBranchOpInterface>(
      isa<RegionBranchTerminatorOpInterface>(user) ? user->getParentOp()
                                                   : user);
  if (!parent)
    return false;
  RegionBranchSuccessorMapping mapping;
  parent.getSuccessorOperandInputMapping(mapping);
  values.insert_range(mapping.lookup(&use));
  return mapping.contains(&use);
}

namespace {
/// Plain dead code elimination misses a collection that goes round a loop.
struct DropUnobservedUpdate : OpTraitRewritePattern<UpdatesBase> {
  using OpTraitRewritePattern::OpTraitRewritePattern;

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (op->getNumResults() != 1 || isa<UpdateOp>(op) ||
        !hasStorage(op->getResult(0).getType()) ||
        op->getOperand(0) == op->getResult(0))
      return failure();
    SetVector<Value> values;
    values.insert(op->getResult(0));
    for (size_t next = 0; next < values.size(); ++next)
      for (OpOperand &use : Value(values[next]).getUses())
        if (next >= kMostSteps || !addFlow(use, values))
          return rewriter.notifyMatchFailure(op, "may be observed");
    // All of them go at once: one that stayed could miss a key, and fault.
    for (Value value : values)
      if (PathOpInterface update = getDefiningUpdate(value);
          update && !isa<UpdateOp>(*update) && update->getNumResults() == 1 &&
          update.getBase() != value)
        rewriter.replaceOp(update, update.getBase());
    return success();
  }
};
} // namespace

void populateUnobservedUpdatePattern(RewritePatternSet &patterns) {
  patterns.add<DropUnobservedUpdate>(patterns.getContext());
}

} // namespace memopt::coll
