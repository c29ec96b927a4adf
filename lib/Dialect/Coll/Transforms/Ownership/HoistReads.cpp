//===- HoistReads.cpp - Read the old value before it is updated -----------===//
//
// Avoids a copy by reordering:
//
//     %new = coll.write %old[%i], %x    // would copy, since %old is still used
//     %y = coll.read %old[%j]           // so this moves above the write
//
// Idea: if all that still needs a value after an op consumes it is a few reads,
// do them first. The value is then dead, and the op works in place.
//
// A read gives the same result anywhere, but may fault. If the consumer walks
// the same path, the read can simply move. Otherwise it moves under a `has` for
// each step, and a `coll.require` stays behind, so that the program faults if
// and where it did before.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Coll/Analysis/LiveRange.h"
#include "memopt/Dialect/Coll/Transforms/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memopt::coll {

/// The most reads, and the most ops in all, that move to save one copy.
constexpr size_t kMostReads = 64, kMostOps = 256;

Value createZero(OpBuilder &builder, Location loc, Type type) {
  if (type.isIntOrIndexOrFloat())
    return arith::ConstantOp::create(builder, loc, builder.getZeroAttr(type));
  if (isa<RefType>(type))
    return RefNullOp::create(builder, loc, type);
  if (isa<LLVM::LLVMPointerType>(type))
    return LLVM::ZeroOp::create(builder, loc, type);
  return NewOp::create(builder, loc, type, ValueRange());
}

Value freeze(OpBuilder &builder, Location loc, Value value) {
  Type type = value.getType();
  if (hasStorage(type))
    return value;
  if (auto tuple = dyn_cast<TupleType>(type)) {
    Value frozen = createZero(builder, loc, type);
    for (int64_t number : llvm::seq<int64_t>(tuple.getFieldTypes().size())) {
      Path field = {Step{number}};
      Value part = ReadOp::create(builder, loc, value, field);
      frozen = WriteOp::create(builder, loc, frozen, field,
                               {freeze(builder, loc, part)});
    }
    return frozen;
  }
  // Poison and undef are constants too.
  Attribute constant;
  if ((matchPattern(value, m_Constant(&constant)) &&
       isa<IntegerAttr, FloatAttr, LLVM::ZeroAttr, FlatSymbolRefAttr>(
           constant)) ||
      isa<RefType>(type) ||
      isa_and_present<LLVM::FreezeOp>(value.getDefiningOp()))
    return value;
  if (!type.isIndex())
    return LLVM::FreezeOp::create(builder, loc, value);
  Value word =
      arith::IndexCastOp::create(builder, loc, builder.getI64Type(), value);
  return arith::IndexCastOp::create(builder, loc, type,
                                    LLVM::FreezeOp::create(builder, loc, word));
}

/// Runs `read` if the steps of `path` from `depth` on exist. Returns its result
/// or zero, whether all positions exist, and whether all keys do.
static SmallVector<Value> buildGuarded(OpBuilder &builder, PathOpInterface read,
                                       PathRef path, size_t depth) {
  Location loc = read.getLoc();
  auto flag = [&](bool value) -> Value {
    return arith::ConstantIntOp::create(builder, loc, value, 1);
  };
  while (depth < path.size() && path[depth].isField())
    ++depth;
  if (depth == path.size())
    return {builder.clone(*read)->getResult(0), flag(true), flag(true)};

  bool isKey = isa<AssocType>(read.getTypeAt(depth));
  Value present =
      HasOp::create(builder, loc, read.getBase(), path.take_front(depth + 1));
  return scf::IfOp::create(
             builder, loc, present,
             [&](OpBuilder &, Location) {
               scf::YieldOp::create(
                   builder, loc, buildGuarded(builder, read, path, depth + 1));
             },
             [&](OpBuilder &, Location) {
               Value zero =
                   createZero(builder, loc, read->getResult(0).getType());
               scf::YieldOp::create(builder, loc,
                                    {zero, flag(isKey), flag(!isKey)});
             })
      .getResults();
}

static void hoistGuarded(PathOpInterface read, Operation *point) {
  OpBuilder builder(point);
  Location loc = read.getLoc();
  for (OpOperand &index : read.getIndicesMutable())
    index.set(freeze(builder, loc, index.get()));
  SmallVector<Value> results =
      buildGuarded(builder, read, getRequiredPath(read), 0);
  builder.setInsertionPoint(read);
  RequireOp::create(builder, loc, results[1], /*key=*/false);
  RequireOp::create(builder, loc, results[2], /*key=*/true);
  read->getResult(0).replaceAllUsesWith(results[0]);
  read->erase();
}

namespace {
/// Decides which ops must move for one consumer, and then moves them.
class Hoisting {
public:
  Hoisting(Operation *consumer, DominanceInfo &dominance)
      : consumer(consumer), point(consumer), dominance(dominance) {}

  LogicalResult plan(ArrayRef<OpOperand *> uses);
  void apply();

private:
  LogicalResult planOp(Operation *op);
  bool needsGuard(PathOpInterface read);

  Operation *consumer;
  /// Everything moves to just before this op.
  Operation *point;
  DominanceInfo &dominance;
  SmallPtrSet<Operation *, 8> reads;
  /// Operands come before their users.
  SetVector<Operation *> ops;
};
} // namespace

bool Hoisting::needsGuard(PathOpInterface read) {
  Path walked;
  if (PathOpInterface update = asUpdate(point);
      update && update.getBase() == read.getBase())
    walked = getRequiredPath(update);
  return !existsWherever(getRequiredPath(read), walked);
}

LogicalResult Hoisting::planOp(Operation *op) {
  if (ops.contains(op))
    return success();
  bool isSimple =
      canSpeculate(op) && llvm::none_of(op->getOperandTypes(), hasStorage);
  if (!isSimple && !reads.contains(op))
    return failure();
  // The count also bounds the depth of this recursion.
  if (reads.insert(op); reads.size() > kMostOps)
    return failure();
  for (Value operand : op->getOperands())
    if (!dominance.properlyDominates(operand, point) &&
        (!operand.getDefiningOp() || failed(planOp(operand.getDefiningOp()))))
      return failure();
  ops.insert(op);
  return success();
}

LogicalResult Hoisting::plan(ArrayRef<OpOperand *> uses) {
  Block *common = consumer->getBlock();
  for (OpOperand *use : uses) {
    Operation *read = use->getOwner();
    if (!isa<ReadOp, GetOp, SizeOp, HasOp, CursorFirstOp, CursorLastOp,
             CursorFindOp>(read) ||
        read->getParentRegion() != consumer->getParentRegion() ||
        dominance.dominates(read, consumer))
      return failure();
    reads.insert(read);
    common = dominance.findNearestCommonDominator(common, read->getBlock());
  }
  if (common != consumer->getBlock())
    point = common->getTerminator();
  for (OpOperand *use : uses) {
    auto read = cast<PathOpInterface>(use->getOwner());
    bool hasCursor = llvm::any_of(
        read.getSteps(), [](int64_t kind) { return kind < Step::kEnd; });
    if ((hasCursor && needsGuard(read)) || failed(planOp(read)))
      return failure();
  }
  return success();
}

void Hoisting::apply() {
  for (Operation *op : ops) {
    auto read = dyn_cast<PathOpInterface>(op);
    if (read && needsGuard(read)) {
      hoistGuarded(read, point);
      continue;
    }
    op->moveBefore(point);
    if (!read)
      continue;
    // A key that is only looked for may be poison where the read did not run.
    // One that the update uses is not: the update runs next, and to index with
    // poison is undefined.
    OpBuilder builder(op);
    PathOpInterface update = asUpdate(point);
    for (OpOperand &index : read.getIndicesMutable())
      if (!update || !llvm::is_contained(update.getIndices(), index.get()))
        index.set(freeze(builder, op->getLoc(), index.get()));
  }
}

/// Returns the parts of `value` that are loaded from it, at any depth.
static SmallVector<Value> getLoadedParts(Value value) {
  SmallVector<Value> parts = {value};
  for (size_t next = 0; next < parts.size(); ++next)
    for (Operation *user : Value(parts[next]).getUsers())
      if (asBorrow(user) && user->getOperand(0) == parts[next] &&
          hasStorage(user->getResult(0).getType()))
        parts.push_back(user->getResult(0));
  parts.erase(parts.begin());
  return parts;
}

void hoistReads(FunctionOpInterface function, const Ownership &ownership) {
  DominanceInfo dominance;
  // Moving a read erases it, but never a consumer.
  SmallVector<OpOperand *> consumers;
  for (Value value : getStorageValues(function))
    for (OpOperand &use : value.getUses())
      if (ownership.consumes(use))
        consumers.push_back(&use);

  // Each case of a switch may consume one value, so its ranges are kept until
  // something moves.
  Value measured;
  std::optional<LiveRange> withParts, alone;
  for (OpOperand *use : consumers) {
    Operation *consumer = use->getOwner();
    Value value = use->get();
    if (value.hasOneUse() || isZeroValue(value))
      continue;
    if (std::exchange(measured, value) != value) {
      withParts.emplace(value, getLoadedParts(value));
      alone.reset();
    }
    auto hoistUsesIn = [&](const LiveRange &range) {
      SmallVector<OpOperand *> later =
          range.getUsesAfter(consumer, kMostReads + 1);
      Hoisting hoisting(consumer, dominance);
      if (later.size() > kMostReads || failed(hoisting.plan(later)))
        return failure();
      hoisting.apply();
      if (!later.empty())
        measured = nullptr;
      return success();
    };
    // If a part must outlive the update, then at least only that is copied.
    if (failed(hoistUsesIn(*withParts)))
      (void)hoistUsesIn(alone ? *alone : alone.emplace(value));
  }
}

} // namespace memopt::coll
