//===- FoldKeys.cpp - Store an assoc over positions as a seq --------------===//
//
// Replaces a map that is keyed by positions with a seq:
//
//     for (i = 0; i < nodes.size(); ++i) rank[i] = 1;   // `rank` needs no hash
//
// Idea: if every key that is inserted is a position of one seq, or its size,
// then indexing by the key takes no more room than that seq once did. Where the
// program never asks which keys are present, the assoc becomes a seq that grows
// with zeros. Otherwise it gets a bit for each position too, which is what the
// implementation `dense` is.
//
// A key is followed back through phi webs, slots and casts. It is a position
// if it is a fold's, a seq's size, has been used as one, or has tested below
// the size.
//
//===----------------------------------------------------------------------===//

#include "FoldRefs.h"
#include "memopt/Dialect/Coll/Analysis/OpFrequencies.h"
#include "memopt/Dialect/Coll/Transforms/LayoutPass.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLFOLDKEYS
#include "memopt/Dialect/Coll/Transforms/Passes.h.inc"

namespace {
/// Finds the seq of which a scalar is a position.
struct Positions {
  Part *getSized(Value size) const;
  Part *findByDefinition(Value value) const;
  Part *findByUse(Value value, Operation *user) const;
  Part *findForKeys(Part *assoc) const;

  const LayoutAnalysis &layouts;
  const DominanceInfo &dominance;
};
} // namespace

/// Returns the operand of a cast that keeps an unsigned value, or null.
static Value getWidened(Value value) {
  Operation *op = value.getDefiningOp();
  bool isWord = isa_and_present<arith::IndexCastOp, arith::IndexCastUIOp>(op) &&
                (value.getType().isInteger(64) ||
                 op->getOperand(0).getType().isInteger(64));
  bool isUnsigned =
      isa_and_present<arith::ExtUIOp, LLVM::ZExtOp>(op) ||
      (isa_and_present<arith::IndexCastUIOp>(op) && value.getType().isIndex());
  return isWord || isUnsigned ? op->getOperand(0) : Value();
}

/// Returns the operand of a cast whose result is no larger, or null.
static Value getCastFrom(Value value) {
  if (isa_and_present<arith::TruncIOp, arith::IndexCastUIOp, LLVM::TruncOp>(
          value.getDefiningOp()))
    return value.getDefiningOp()->getOperand(0);
  return getWidened(value);
}

Part *Positions::getSized(Value size) const {
  for (int step = 0; step < 4 && getCastFrom(size); ++step)
    size = getCastFrom(size);
  auto op = size.getDefiningOp<SizeOp>();
  return op && isa<SeqType>(op.getTargetType()) ? layouts.trace(op).back()
                                                : nullptr;
}

Part *Positions::findByDefinition(Value value) const {
  if (isa_and_present<arith::RemUIOp, LLVM::URemOp>(value.getDefiningOp()))
    return getSized(value.getDefiningOp()->getOperand(1));
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument)
    return getSized(value);
  Operation *loop = argument.getOwner()->getParentOp();
  if (argument.getArgNumber() != 0)
    return nullptr;
  if (auto counted = dyn_cast<scf::ForOp>(loop)) {
    std::optional<uint64_t> start = getConstantKey(counted.getLowerBound());
    return start && *start < 128 ? getSized(counted.getUpperBound()) : nullptr;
  }
  if (!isa<FoldOp, UpdateOp>(loop))
    return nullptr;
  Part *container = layouts.trace(cast<PathOpInterface>(loop)).back();
  return isa<SeqType>(container->type) ? container : nullptr;
}

Part *Positions::findByUse(Value value, Operation *user) const {
  SmallVector<Value> same = {value};
  for (Operation *op : value.getUsers())
    if (op->getNumResults() == 1 && getWidened(op->getResult(0)))
      same.push_back(op->getResult(0));
  for (Value alias : same) {
    for (Operation *op : alias.getUsers()) {
      if (auto access = dyn_cast<PathOpInterface>(op);
          access && dominance.properlyDominates(op, user))
        for (auto [part, step] :
             llvm::zip(layouts.trace(access), getRequiredPath(access)))
          if (step.value == alias && isa<SeqType>(part->type))
            return part;

      auto native = dyn_cast<LLVM::ICmpOp>(op);
      auto compare = dyn_cast<arith::CmpIOp>(op);
      if (!(native && native.getPredicate() == LLVM::ICmpPredicate::ult) &&
          !(compare && compare.getPredicate() == arith::CmpIPredicate::ult))
        continue;
      Part *seq =
          op->getOperand(0) == alias ? getSized(op->getOperand(1)) : nullptr;
      for (Operation *branch : op->getUsers())
        if (seq && isa<cf::CondBranchOp, LLVM::CondBrOp>(branch) &&
            branch->getOperand(0) == op->getResult(0) &&
            branch->getSuccessor(0)->hasOneUse() &&
            dominance.dominates(branch->getSuccessor(0), user->getBlock()))
          return seq;
    }
  }
  return nullptr;
}

Part *Positions::findForKeys(Part *assoc) const {
  constexpr size_t kMostUses = 256;
  constexpr uint64_t kMostConstant = 128;
  Part *only = nullptr;
  SetVector<OpOperand *> uses;
  uses.insert_range(assoc->getKey()->stores);
  for (size_t next = 0; next < uses.size(); ++next) {
    Part *seq = nullptr;
    Value value = uses[next]->get();
    if (getConstantKey(value).value_or(UINT64_MAX) <= kMostConstant)
      continue;
    for (int step = 0; step < 4; ++step) {
      seq = findByDefinition(value);
      seq = seq ? seq : findByUse(value, uses[next]->getOwner());
      if (seq || !getCastFrom(value))
        break;
      value = getCastFrom(value);
    }
    Part *slot = layouts.getSlot(value);
    if (uses.size() > kMostUses || (seq && only && seq != only))
      return nullptr;
    if (seq)
      only = seq;
    else if (const PhiWeb *web = layouts.getPhiWeb(value))
      uses.insert_range(web->inputs);
    else if (slot && !slot->pinnedBy)
      uses.insert_range(slot->stores);
    else
      return nullptr;
  }
  return only;
}

/// Returns true if an insert of the key at `depth` leads up to `op`, so that
/// the key is surely present.
static bool followsInsert(PathOpInterface op, unsigned depth) {
  constexpr int kMostUpdates = 16;
  Path path = op.getPath();
  path.truncate(depth + 1);
  Value base = op.getBase();
  for (int step = 0; step < kMostUpdates; ++step) {
    PathOpInterface update = asUpdate(base.getDefiningOp());
    if (!update || update->getResult(0) != base)
      return false;
    if (startsWith(update.getPath(), path))
      return true;
    if (!isa<InsertOp>(*update) &&
        !keepsShape(update, PathRef(path).drop_back()))
      return false;
    base = update.getBase();
  }
  return false;
}

static bool observesPresence(Part *assoc) {
  return isa<NoneType>(assoc->getElement()->type) ||
         llvm::any_of(assoc->visits, [](Part::Visit visit) {
           Operation *op = visit.op;
           if (visit.getRest() == 0)
             return !isa<ClearOp, CopyOp, GetOp, ReserveOp, TakeOp, WriteOp,
                         RefReadOp, RefTakeOp, RefWriteOp>(op);
           if (visit.getRest() == 1 && isa<InsertOp>(op))
             return false;
           return (visit.getRest() == 1 &&
                   isa<HasOp, RemoveOp, CursorFindOp, CursorKeyOp>(op)) ||
                  !followsInsert(visit.op, visit.depth);
         });
}

/// Rewrites an op whose path enters an assoc that has become a seq.
static void rewriteForSeq(Part::Visit visit) {
  PathOpInterface op = visit.op;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Path path = op.getPath();
  Value &position = path[visit.depth].value;
  if (!position.getType().isIndex())
    position =
        arith::IndexCastUIOp::create(builder, builder.getIndexType(), position);
  auto insert = dyn_cast<InsertOp>(*op);
  if (!insert || visit.getRest() > 1)
    return op.setPath(path);

  // Growing by an eighth more keeps ascending keys from allocating each time.
  PathRef seq = PathRef(path).drop_back();
  Value base = op.getBase(), size = SizeOp::create(builder, base, seq);
  auto index = [&](int64_t value) -> Value {
    return arith::ConstantIndexOp::create(builder, value);
  };
  auto branch = scf::IfOp::create(
      builder, base.getType(),
      arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, position, size),
      /*withElseRegion=*/true);
  builder.setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(builder, base);
  builder.setInsertionPointToEnd(branch.elseBlock());
  Value gap = arith::SubIOp::create(builder, position, size);
  Value spare = arith::AddIOp::create(
      builder, arith::ShRUIOp::create(builder, size, index(3)), index(1));
  Value zeros =
      NewOp::create(builder, op.getTypeAt(visit.depth),
                    Value(arith::AddIOp::create(builder, gap, spare)));
  scf::YieldOp::create(builder,
                       Value(InsertRangeOp::create(builder, base, seq, zeros)));

  builder.setInsertionPoint(op);
  Value result = branch.getResult(0);
  if (Value value = insert.getValue())
    result = WriteOp::create(builder, result, path, value);
  insert.replaceAllUsesWith(result);
  insert.erase();
}

namespace {
struct FoldKeysPass : LayoutPass<impl::CollFoldKeysBase<FoldKeysPass>> {
  bool rewrite(LayoutEditor &editor) override {
    PartReporter report(getArgument(), "FoldKeys");
    foldRefKeys(editor, report);
    const LayoutAnalysis &layouts = editor.getLayouts();
    const OpFrequencies &frequencies = editor.getFrequencies();
    Positions positions = {layouts, frequencies.getDominance()};
    SetVector<Part *> seqs, dense;
    for (Part *part : layouts.getParts()) {
      if (!isa<AssocType>(part->type) || !hasWordKeys(part->type) ||
          !report.isOpen(part))
        continue;
      Part *seq =
          part->getKey()->pinnedBy ? nullptr : positions.findForKeys(part);
      if (!seq) {
        report.missed(part,
                      "its keys are not known to be positions of one seq");
      } else if (!frequencies.isSweptOnce(part)) {
        report.missed(part, "it is made, cleared or traversed repeatedly, "
                            "and may hold few keys");
      } else if (estimateBytes(part->getElement()->type) >
                 std::max<uint64_t>(8,
                                    estimateBytes(seq->getElement()->type))) {
        report.missed(part, "its values are larger than the seq's elements");
      } else if (observesPresence(part)) {
        report.passed(part, "indexed by its keys, with a bit for each");
        dense.insert(part);
      } else {
        report.passed(part, "became a seq");
        seqs.insert(part);
      }
    }
    if (seqs.empty() && dense.empty())
      return false;
    editor.retype([&](Part *part, Type type) -> Type {
      if (seqs.contains(part))
        return SeqType::get(&getContext(), getElementType(type), "");
      return dense.contains(part) ? withImplementation(type, getIndexing(type))
                                  : type;
    });
    for (Part *part : seqs)
      for (Part::Visit visit : part->visits)
        if (visit.getRest() > 0)
          rewriteForSeq(visit);
    return true;
  }
};
} // namespace

} // namespace memopt::coll
