//===- Reserve.cpp - Make room before a loop that fills a collection ------===//
//
// The loop must have a known number of rounds, leave early only to unwind or to
// stop, and add an element in each round: at the end of a seq, or under a key
// that no other round has. A program may still stop halfway through a huge
// count, so no more than a bounded block is asked for.
//
//===----------------------------------------------------------------------===//

#include "../../IR/Canonicalize.h"
#include "Loop.h"
#include "memopt/Support/Bisect.h"
#include "memopt/Support/ModulePass.h"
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
  if (loop.isOp()) {
    auto yield = dyn_cast<YieldOp>(loop.getLatches().front());
    return yield && yield.getUntil();
  }
  SetVector<Block *> blocks;
  blocks.insert(loop.getHeader());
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
  Loop loop;
  /// The operand by which the collection enters the loop.
  OpOperand *start;
  Path path;
  Type type;
  /// The elements that one round adds.
  int64_t count;
};

struct ReservePass
    : memopt::detail::ModulePass<impl::CollReserveBase<ReservePass>> {
  const char *plan(InsertOp insert, const Loop &loop, const Flow &flow,
                   const Frequency &frequency);
  void reserve(const Filling &filling);

  void runOnModule(ModuleOp module) override {
    if (!memopt::detail::mayRewrite(getArgument(), module))
      return;
    Flow flow(module);
    Frequency frequency(flow);
    for (FunctionOpInterface function : flow.getFunctions()) {
      function.walk([&](InsertOp insert) {
        Loop loop(frequency.getCycle(insert), frequency);
        if (!loop || !existsWherever(getRequiredPath(insert), {}))
          return;
        if (const char *obstacle = plan(insert, loop, flow, frequency))
          reportMissed(getArgument(), insert, obstacle);
        else
          reportPassed(getArgument(), insert, "reserved room before the loop");
      });
    }
    for (const Filling &filling : std::exchange(fillings, {}))
      reserve(filling);
    fillingsByStart.clear();
    endsEarly.clear();
  }

  std::vector<Filling> fillings;
  DenseMap<OpOperand *, SmallVector<size_t, 1>> fillingsByStart;
  /// By the header of a loop.
  DenseMap<Block *, bool> endsEarly;
};
} // namespace

/// Returns true if `op` runs once in each round of `loop`, its innermost.
static bool runsEachRound(Operation *op, const Loop &loop,
                          const DominanceInfo &dominance) {
  for (; op->getParentRegion() != loop.getHeader()->getParent();
       op = op->getParentOp())
    if (!isa<scf::ExecuteRegionOp>(op->getParentOp()) ||
        llvm::any_of(
            op->getParentRegion()->getOps<scf::YieldOp>(),
            [&](Operation *end) { return !dominance.dominates(op, end); }))
      return false;
  return llvm::all_of(loop.getLatches(), [&](Operation *latch) {
    return dominance.dominates(op, latch);
  });
}

const char *ReservePass::plan(InsertOp insert, const Loop &loop,
                              const Flow &flow, const Frequency &frequency) {
  Path path = getRequiredPath(insert);
  Type type = insert.getTypeAt(path.size());
  std::optional<Loop::Counter> counter = loop.getCounter();
  if (!counter && !isa<FoldOp, UpdateOp>(loop.getEntry()))
    return "the number of rounds is not known";
  auto [ends, isNew] = endsEarly.try_emplace(loop.getHeader());
  if (isNew)
    ends->second = mayEndEarly(loop);
  if (ends->second)
    return "the loop may end early";
  if (!runsEachRound(insert, loop, frequency.getDominance()))
    return "it may not run in each round";
  if (isa<AssocType>(type) &&
      stripIndexCasts(insert.getPath().back().value) !=
          (counter ? counter->value : loop.getHeader()->getArgument(0)))
    return "keys may repeat";

  Value origin = findOrigin(
      insert.getBase(), flow, [&](Value each) { return !loop.contains(each); },
      [&](PathOpInterface update) {
        return keepsShape(update, path) ||
               (isa<InsertOp>(*update) &&
                isSamePath(getRequiredPath(update), path));
      });
  auto starts = llvm::filter_to_vector(
      llvm::make_pointer_range(loop.getEntry()->getOpOperands()),
      [&](OpOperand *use) {
        return use->get() == origin && flow.getJunction(use);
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
  Operation *entry = filling.loop.getEntry();
  Location loc = entry->getLoc();
  ImplicitLocOpBuilder builder(loc, entry);
  Value rounds;
  if (std::optional<Loop::Counter> counter = filling.loop.getCounter()) {
    Value start = castToIndex(builder, loc, counter->start, counter->isSigned);
    Value end =
        castToIndex(builder, loc, filling.loop.hoist(builder, counter->end),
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
