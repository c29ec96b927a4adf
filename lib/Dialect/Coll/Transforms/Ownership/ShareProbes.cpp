//===- ShareProbes.cpp - Look each key up once ----------------------------===//
//
// Looks each key up once. In `if (m.has(k)) m[k] += 1`, the test, the read and
// the write then share one probe of the hash table.
//
// Idea: make each lookup an explicit `coll.cursor.find`, and number these as
// values. To look a key up in a value, go back through the ops that made it and
// that leave the assoc's cursors alone, until one has a cursor for that key.
// At a merge, a cursor that every incoming edge has becomes a block argument.
// It also holds throughout a loop that leaves the assoc's cursors alone.
// An insert becomes a `coll.claim`, which supplies the key's new cursor.
//
// No collection gains a later use, so ownership stays valid.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Coll/Transforms/Passes.h"
#include "memopt/Dialect/Coll/Transforms/Utils.h"
#include "memopt/Utils/ModulePass.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLSHAREPROBES
#include "memopt/Dialect/Coll/Transforms/Passes.h.inc"

/// The most values that one search visits, and the most probes that it tries
/// for each.
constexpr int kProbeBudget = 128;
constexpr size_t kMostProbes = 32;

namespace {
class ProbeSharing {
public:
  void run(Region &body);

private:
  /// The cursor of the key that ends `path`.
  struct Probe {
    Path path;
    Value cursor;
  };

  bool moveToWhole(Value &value, Path &path);
  void record(Value value, Path path, Value cursor);
  Value search(Value value, Path path, Operation *point, bool commit);
  Value searchEdges(BlockArgument argument, PathRef path, bool commit);
  Value getCursor(PathOpInterface op, PathRef keys, PathRef path);
  void rewriteInsert(InsertOp insert, PathRef keys, Path path, Value found);
  void rewrite(PathOpInterface op);

  DominanceInfo dominance;
  DenseMap<Block *, size_t> order;
  DenseMap<Value, SmallVector<Probe, 1>> probes;
  /// For a value that is a part of another: that one, and the path by keys.
  DenseMap<Value, std::pair<Value, Path>> wholes;
  /// Ops are erased last, since paths above may hold their results.
  SmallVector<Operation *> replaced;
  int budget = 0;
};
} // namespace

bool ProbeSharing::moveToWhole(Value &value, Path &path) {
  auto found = wholes.find(value);
  if (found == wholes.end())
    return false;
  value = found->second.first;
  path.insert(path.begin(), found->second.second.begin(),
              found->second.second.end());
  return true;
}

void ProbeSharing::record(Value value, Path path, Value cursor) {
  while (moveToWhole(value, path))
    continue;
  probes[value].push_back({std::move(path), cursor});
}

/// Without `commit` nothing changes, and the result only says if there is one.
Value ProbeSharing::search(Value value, Path path, Operation *point,
                           bool commit) {
  while (--budget >= 0) {
    if (moveToWhole(value, path))
      continue;
    for (const Probe &probe : ArrayRef(probes[value]).take_back(kMostProbes))
      if (isSamePath(probe.path, path) &&
          dominance.properlyDominates(probe.cursor, point))
        return probe.cursor;
    if (auto argument = dyn_cast<BlockArgument>(value))
      return searchEdges(argument, path, commit);
    PathOpInterface update = asUpdate(value.getDefiningOp());
    if (!update || update->getResult(0) != value ||
        !keepsShape(update, PathRef(path).drop_back()))
      break;
    value = update.getBase();
  }
  return {};
}

static SuccessorOperands getOperands(BlockOperand &edge) {
  return cast<BranchOpInterface>(edge.getOwner())
      .getSuccessorOperands(edge.getOperandNumber());
}

/// Returns what `edge` gives to `argument`, or null if that is not known.
static Value getSource(BlockOperand &edge, BlockArgument argument) {
  return isa<BranchOpInterface>(edge.getOwner())
             ? getOperands(edge)[argument.getArgNumber()]
             : Value();
}

/// Returns true if `value` comes from `origin` only through updates that leave
/// the cursors of the assoc at `path` alone.
static bool keepsCursors(Value value, BlockArgument origin, PathRef path) {
  SetVector<Value> values;
  values.insert(origin);
  values.insert(value);
  for (size_t next = 1; next < values.size(); ++next) {
    if (!values[next] || next > kProbeBudget)
      return false;
    if (auto argument = dyn_cast<BlockArgument>(values[next])) {
      if (argument.getOwner()->isEntryBlock())
        return false;
      for (BlockOperand &edge : argument.getOwner()->getUses())
        values.insert(getSource(edge, argument));
      continue;
    }
    PathOpInterface update = asUpdate(values[next].getDefiningOp());
    if (!update || update->getResult(0) != values[next] ||
        !keepsShape(update, path))
      return false;
    values.insert(update.getBase());
  }
  return true;
}

Value ProbeSharing::searchEdges(BlockArgument argument, PathRef path,
                                bool commit) {
  Block *block = argument.getOwner();
  SmallVector<std::pair<BlockOperand *, Value>> cursors;
  SmallVector<BlockOperand *> backEdges;
  for (BlockOperand &edge : block->getUses()) {
    Operation *branch = edge.getOwner();
    Value source = getSource(edge, argument);
    if (!source)
      return {};
    if (order.lookup(branch->getBlock()) >= order.lookup(block)) {
      if (!dominance.dominates(block, branch->getBlock()) ||
          !keepsCursors(source, argument, path.drop_back()))
        return {};
      backEdges.push_back(&edge);
      continue;
    }
    Value cursor = search(source, Path(path), branch, commit);
    if (!cursor)
      return {};
    cursors.emplace_back(&edge, cursor);
  }
  if (cursors.empty())
    return {};
  Value merged = cursors.front().second;
  if (!commit || llvm::all_equal(llvm::make_second_range(cursors)))
    return merged;
  merged = block->addArgument(merged.getType(), argument.getLoc());
  for (auto [edge, cursor] : cursors)
    getOperands(*edge).append(cursor);
  for (BlockOperand *edge : backEdges)
    getOperands(*edge).append(merged);
  record(argument, Path(path), merged);
  return merged;
}

/// `path` equals `keys`, but has cursors before its last step.
Value ProbeSharing::getCursor(PathOpInterface op, PathRef keys, PathRef path) {
  Value cursor;
  for (bool commit : {false, true}) {
    budget = kProbeBudget;
    cursor = search(op.getBase(), Path(keys), op, commit);
    if (!cursor)
      break;
  }
  if (cursor)
    return cursor;
  OpBuilder builder(op);
  cursor = CursorFindOp::create(builder, op.getLoc(), op.getBase(), path);
  record(op.getBase(), Path(keys), cursor);
  return cursor;
}

void ProbeSharing::rewriteInsert(InsertOp insert, PathRef keys, Path path,
                                 Value found) {
  OpBuilder builder(insert);
  Location loc = insert.getLoc();
  auto claim = ClaimOp::create(builder, loc, insert.getBase(), path, {found});
  Value result = claim.getResult();
  record(result, Path(keys), claim.getCursor());
  if (Value value = insert.getValue()) {
    path.back() = {Step::kFound, claim.getCursor()};
    result = WriteOp::create(builder, loc, result, path, {value});
  }
  insert.replaceAllUsesWith(result);
}

void ProbeSharing::rewrite(PathOpInterface op) {
  const Path keys = op.getPath();
  Path path = keys;
  OpBuilder builder(op);
  auto absent = [&]() -> Value {
    return arith::ConstantIntOp::create(builder, op.getLoc(), -1, 64);
  };
  for (size_t depth = 0; depth < keys.size(); ++depth) {
    bool last = depth + 1 == keys.size();
    if (keys[depth].kind != Step::kIndex ||
        !isa<AssocType>(op.getTypeAt(depth)) || (last && isa<ClaimOp>(*op)))
      continue;
    Value cursor = getCursor(op, PathRef(keys).take_front(depth + 1),
                             PathRef(path).take_front(depth + 1));
    if (last && isa<HasOp, CursorFindOp, InsertOp>(*op)) {
      if (auto insert = dyn_cast<InsertOp>(*op))
        rewriteInsert(insert, keys, path, cursor);
      else if (isa<HasOp>(*op))
        op->replaceAllUsesWith(arith::CmpIOp::create(
            builder, op.getLoc(), arith::CmpIPredicate::ne, cursor, absent()));
      else
        op->getResult(0).replaceAllUsesWith(cursor);
      replaced.push_back(op);
      return;
    }
    if (last && isa<RemoveOp>(*op))
      record(op->getResult(0), keys, absent());
    path[depth] = {Step::kFound, cursor};
  }
  op.setPath(path);

  auto copy = dyn_cast<CopyOp>(*op);
  if (isa<GetOp, ReadOp, TakeOp>(*op) ||
      (copy && !copy.getFrom() && !copy.getTo()))
    wholes[op->getResults().back()] = {op.getBase(), keys};
}

void ProbeSharing::run(Region &body) {
  llvm::ReversePostOrderTraversal<Block *> blocks(&body.front());
  for (auto [number, block] : llvm::enumerate(blocks))
    order[block] = number;
  for (Block *block : blocks)
    for (auto op : block->getOps<PathOpInterface>())
      rewrite(op);
  for (Operation *op : replaced)
    op->erase();
}

LogicalResult shareProbes(ModuleOp module) {
  if (failed(flatten(module)))
    return failure();
  for (auto function : module.getOps<FunctionOpInterface>())
    if (!function.isExternal())
      ProbeSharing().run(function.getFunctionBody());
  return success();
}

namespace {
struct ShareProbesPass
    : memopt::ModulePass<impl::CollShareProbesBase<ShareProbesPass>> {
  void runOnModule(ModuleOp module) override {
    if (failed(shareProbes(module)))
      signalPassFailure();
  }
};
} // namespace

} // namespace memopt::coll
