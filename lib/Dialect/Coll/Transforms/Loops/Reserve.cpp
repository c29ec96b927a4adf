//===- Reserve.cpp - Make room before a loop that fills a collection ------===//
//
// Puts a `coll.reserve` before a loop that fills a collection, which then does
// not grow step by step.
//
// The loop must have a known trip count, leave early only to unwind or to stop
// the program, and add an element in each iteration: at the end of a seq, or
// under a key that no other iteration has. A program may still stop halfway
// through a huge count, so no more than a bounded block is asked for.
//
//===----------------------------------------------------------------------===//

#include "LoopUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLRESERVE
#include "memopt/Dialect/Coll/Transforms/LoopPasses.h.inc"

constexpr uint64_t kMostBytes = uint64_t(1) << 27;

/// Returns true if control goes from `block` straight to a stop or a throw.
static bool isDeadEnd(Block *block) {
  Operation *end = &block->back();
  if (isa<LLVM::InvokeOp>(end))
    end = &end->getSuccessor(0)->back();
  return isa<LLVM::UnreachableOp>(end) ||
         isa<LLVM::LandingpadOp>(block->front());
}

static bool mayEndEarly(const Loop &loop) {
  if (loop.getRegionOp()) {
    auto yield = dyn_cast<YieldOp>(getLatches(loop).front());
    return yield && yield.getUntil();
  }
  SetVector<Block *> blocks;
  blocks.insert(loop.getHeaderBlock());
  for (size_t next = 0; next < blocks.size(); ++next) {
    for (Block *successor : blocks[next]->getSuccessors()) {
      if (loop.contains(&successor->back()))
        blocks.insert(successor);
      else if (next && !isDeadEnd(successor))
        return true;
    }
  }
  return false;
}

namespace {
struct Filling {
  const Loop &loop;
  /// The operand by which the collection enters the loop.
  OpOperand *start;
  Path path;
  Type type;
  /// The elements that one round adds.
  int64_t count;
};

struct ReservePass : LayoutPass<impl::CollReserveBase<ReservePass>> {
  const char *plan(InsertOp insert, const Loop &loop,
                   const LayoutAnalysis &layouts,
                   const OpFrequencies &frequencies);
  void reserve(const Filling &filling);

  bool rewrite(LayoutEditor &editor) override {
    const LayoutAnalysis &layouts = editor.getLayouts();
    const OpFrequencies &frequencies = editor.getFrequencies();
    for (FunctionOpInterface function : layouts.getFunctions()) {
      function.walk([&](InsertOp insert) {
        const Loop *loop = frequencies.getLoop(insert);
        if (!isSimple(loop) || !existsWherever(getRequiredPath(insert), {}))
          return;
        if (const char *obstacle = plan(insert, *loop, layouts, frequencies))
          reportMissed(insert, obstacle);
        else
          reportPassed(insert, "reserved room before the loop");
      });
    }
    bool changed = !fillings.empty();
    for (const Filling &filling : std::exchange(fillings, {}))
      reserve(filling);
    fillingsByStart.clear();
    endsEarly.clear();
    return changed;
  }

  std::vector<Filling> fillings;
  DenseMap<OpOperand *, SmallVector<size_t, 1>> fillingsByStart;
  /// By the header of a loop.
  DenseMap<Block *, bool> endsEarly;
};
} // namespace

/// Returns true if `op` runs once in each iteration of `loop`, its innermost.
static bool runsEachRound(Operation *op, const Loop &loop,
                          const DominanceInfo &dominance) {
  for (; op->getParentRegion() != loop.getHeaderBlock()->getParent();
       op = op->getParentOp())
    if (!isa<scf::ExecuteRegionOp>(op->getParentOp()) ||
        llvm::any_of(
            op->getParentRegion()->getOps<scf::YieldOp>(),
            [&](Operation *end) { return !dominance.dominates(op, end); }))
      return false;
  return llvm::all_of(getLatches(loop), [&](Operation *latch) {
    return dominance.dominates(op, latch);
  });
}

const char *ReservePass::plan(InsertOp insert, const Loop &loop,
                              const LayoutAnalysis &layouts,
                              const OpFrequencies &frequencies) {
  Path path = getRequiredPath(insert);
  Type type = insert.getTypeAt(path.size());
  std::optional<UnitCounter> counter = getCounter(loop);
  if (!counter && !isa<FoldOp, UpdateOp>(loop.getEntryOp()))
    return "the number of rounds is not known";
  auto [ends, isNew] = endsEarly.try_emplace(loop.getHeaderBlock());
  if (isNew)
    ends->second = mayEndEarly(loop);
  if (ends->second)
    return "the loop may end early";
  if (!runsEachRound(insert, loop, frequencies.getDominance()))
    return "it may not run in each round";
  if (isa<AssocType>(type) &&
      stripIndexCasts(insert.getPath().back().value) !=
          (counter ? counter->value : loop.getHeaderBlock()->getArgument(0)))
    return "keys may repeat";

  Value origin = findOrigin(
      insert.getBase(), layouts,
      [&](Value each) { return !loop.contains(each); },
      [&](PathOpInterface update) {
        return keepsShape(update, path) ||
               (isa<InsertOp>(*update) &&
                isSamePath(getRequiredPath(update), path));
      });
  auto starts = llvm::filter_to_vector(
      llvm::make_pointer_range(loop.getEntryOp()->getOpOperands()),
      [&](OpOperand *use) {
        return use->get() == origin && layouts.getPhiWeb(use);
      });
  if (starts.size() != 1)
    return "the loop does more than add to the collection";
  // Otherwise some of the keys may be there already.
  if (isa<AssocType>(type) && !isKnownEmpty(origin, path))
    return "keys may repeat";
  if (origin.getDefiningOp<ReserveOp>())
    return "room is reserved already";
  for (size_t index : fillingsByStart[starts[0]]) {
    if (Filling &known = fillings[index]; isSamePath(known.path, path)) {
      known.count += isa<SeqType>(type);
      return nullptr;
    }
  }
  fillingsByStart[starts[0]].push_back(fillings.size());
  fillings.push_back({loop, starts[0], path, type, 1});
  return nullptr;
}

void ReservePass::reserve(const Filling &filling) {
  Operation *entry = filling.loop.getEntryOp();
  Location loc = entry->getLoc();
  ImplicitLocOpBuilder builder(loc, entry);
  Value rounds;
  if (std::optional<UnitCounter> counter = getCounter(filling.loop)) {
    Value start = castToIndex(builder, loc, counter->start, counter->isSigned);
    Value end =
        castToIndex(builder, loc, hoist(filling.loop, builder, counter->end),
                    counter->isSigned);
    end = counter->isSigned
              ? Value(arith::MaxSIOp::create(builder, start, end))
              : Value(arith::MaxUIOp::create(builder, start, end));
    rounds = arith::SubIOp::create(builder, end, start);
  } else {
    rounds = SizeOp::create(builder, entry->getOperand(0),
                            cast<PathOpInterface>(entry).getPath());
  }
  uint64_t bytes =
      estimateBytes(getElementType(filling.type)) +
      (isa<AssocType>(filling.type) ? estimateBytes(getKeyType(filling.type))
                                    : 0);
  rounds = arith::MinUIOp::create(
      builder, rounds,
      arith::ConstantIndexOp::create(
          builder, kMostBytes / std::max<uint64_t>(bytes, 1) / filling.count));
  Value added = builder.createOrFold<arith::MulIOp>(
      rounds, arith::ConstantIndexOp::create(builder, filling.count));
  Value collection = filling.start->get();
  Value total = arith::AddIOp::create(
      builder, SizeOp::create(builder, collection, filling.path), added);
  filling.start->set(
      ReserveOp::create(builder, collection, filling.path, ArrayRef(total)));
}

} // namespace memopt::coll
