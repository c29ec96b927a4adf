//===- ExpandLoops.cpp - From folds and updates to scf.while --------------===//
//
// A seq or an array is traversed by its positions, and an assoc by its cursors.
// An update takes each element out of the collection that the loop carries, and
// writes the new one back.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Coll/Transforms/Passes.h"
#include "memopt/Dialect/Coll/Transforms/Utils.h"
#include "memopt/Utils/ModulePass.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLEXPANDTENSORLOOPS
#include "memopt/Dialect/Coll/Transforms/Passes.h.inc"

SliceOp getKeyRange(Operation *op) {
  auto fold = dyn_cast<FoldOp>(op);
  return fold && fold.getSteps().empty() && isa<AssocType>(fold.getTargetType())
             ? fold.getBase().getDefiningOp<SliceOp>()
             : nullptr;
}

namespace {
/// Builds the `scf.while` for a fold or an update.
class LoopLowering {
public:
  template <typename Loop>
  LoopLowering(Loop loop, IRRewriter &rewriter)
      : op(loop), body(loop.getBody()), inits(loop.getInits()),
        reverse(loop.getReverse()), updates(bool(asUpdate(loop))),
        isAssoc(isa<AssocType>(loop.getTargetType())), loc(loop.getLoc()),
        rewriter(rewriter) {}

  void run();

private:
  /// The values that go round the loop. An update's collection, and then the
  /// accumulators, follow these.
  enum { kPlace, kAhead, kGoOn, kCollection };

  Value word(int64_t value) {
    return arith::ConstantIntOp::create(rewriter, loc, value, 64);
  }
  Value index(int64_t value) {
    return arith::ConstantIndexOp::create(rewriter, loc, value);
  }
  Value getCollection(ValueRange state) {
    return updates ? state[kCollection] : collection;
  }
  Value isNone(Value cursor) {
    return arith::CmpIOp::create(rewriter, loc, arith::CmpIPredicate::eq,
                                 cursor, word(-1));
  }
  Value enterRange(SliceOp range);
  Value stepBack(Value cursor);
  void buildTest(SmallVector<Value> state);
  void buildStep(SmallVector<Value> state);

  PathOpInterface op;
  Block *body;
  ValueRange inits;
  bool reverse, updates, isAssoc;
  Location loc;
  IRRewriter &rewriter;
  Value collection, size;
  /// For a fold over a range of keys, the cursor at which it stops.
  Value stop;
};
} // namespace

/// Sets `stop`, and returns the cursor at which the fold starts. In reverse,
/// that is the one after the first element.
Value LoopLowering::enterRange(SliceOp range) {
  auto find = [&](Value key) -> Value {
    return CursorLowerBoundOp::create(rewriter, loc, collection, {}, {key});
  };
  Value from = range.getFrom(), to = range.getTo();
  Value start =
      from ? find(from) : CursorFirstOp::create(rewriter, loc, collection, {});
  stop = to ? find(to) : word(-1);
  if (from && to) {
    Value isEmpty = arith::CmpIOp::create(
        rewriter, loc, arith::CmpIPredicate::sgt,
        CompareOp::create(rewriter, loc, rewriter.getI32Type(), from, to),
        arith::ConstantIntOp::create(rewriter, loc, 0, 32));
    start = arith::SelectOp::create(rewriter, loc, isEmpty, stop, start);
  }
  return reverse ? std::exchange(stop, start) : start;
}

/// The element before no element is the last.
Value LoopLowering::stepBack(Value cursor) {
  return scf::IfOp::create(
             rewriter, loc, isNone(cursor),
             [&](OpBuilder &builder, Location) {
               scf::YieldOp::create(
                   builder, loc,
                   Value(CursorLastOp::create(builder, loc, collection, {})));
             },
             [&](OpBuilder &builder, Location) {
               scf::YieldOp::create(
                   builder, loc,
                   Value(CursorPreviousOp::create(builder, loc, collection, {},
                                                  {cursor})));
             })
      .getResult(0);
}

void LoopLowering::buildTest(SmallVector<Value> state) {
  using arith::CmpIPredicate;
  if (isAssoc && !reverse && !stop) {
    auto scan = ScanOp::create(rewriter, loc, getCollection(state), {},
                               {state[kPlace], state[kAhead]});
    state[kPlace] = scan.getNext();
    state[kAhead] = scan.getNextAhead();
  }
  // Going backwards, a position wraps from 0 to beyond the size.
  Value more = arith::CmpIOp::create(
      rewriter, loc, isAssoc ? CmpIPredicate::ne : CmpIPredicate::ult,
      state[kPlace],
      stop      ? stop
      : isAssoc ? word(-1)
                : size);
  more = arith::AndIOp::create(rewriter, loc, more, state[kGoOn]);
  scf::ConditionOp::create(rewriter, loc, more, state);
}

void LoopLowering::buildStep(SmallVector<Value> state) {
  if (stop && reverse)
    state[kPlace] = stepBack(state[kPlace]);
  Value place = state[kPlace], current = getCollection(state);
  Step step = {isAssoc ? Step::kFound : Step::kIndex, place};
  SmallVector<Value> arguments = {place};
  Type element = getElementType(current.getType());
  if (updates && hasStorage(element)) {
    auto take = TakeOp::create(rewriter, loc, current, step);
    current = take.getResult();
    arguments.push_back(take.getElement());
  } else if (!isa<NoneType>(element)) {
    arguments.push_back(createLoad(rewriter, loc, current, step));
  }
  // A key may borrow from the collection, so it is read after the `take`.
  if (isAssoc)
    arguments[0] = CursorKeyOp::create(rewriter, loc, current, step);
  llvm::append_range(arguments, ArrayRef(state).take_back(inits.size()));

  auto yield = cast<YieldOp>(body->getTerminator());
  rewriter.mergeBlocks(body, rewriter.getInsertionBlock(), arguments);
  rewriter.setInsertionPoint(yield);
  llvm::copy(yield.getValues(), state.begin() + kCollection);
  if (updates)
    state[kCollection] = WriteOp::create(rewriter, yield.getLoc(), current,
                                         step, {state[kCollection]});
  if (yield.getUntil())
    state[kGoOn] = arith::XOrIOp::create(
        rewriter, loc, yield.getUntil(),
        arith::ConstantIntOp::create(rewriter, loc, 1, 1));
  if (!isAssoc)
    state[kPlace] =
        arith::AddIOp::create(rewriter, loc, place, index(reverse ? -1 : 1));
  else if (stop && !reverse)
    state[kPlace] =
        CursorNextOp::create(rewriter, loc, collection, {}, {place});
  else if (!stop && reverse)
    state[kPlace] = CursorPreviousOp::create(rewriter, loc,
                                             getCollection(state), {}, {place});
  rewriter.replaceOpWithNewOp<scf::YieldOp>(yield, state);
}

void LoopLowering::run() {
  rewriter.setInsertionPoint(op);
  Path path = op.getPath();
  SliceOp range = getKeyRange(op);
  PathOpInterface source = range ? range : op;
  collection =
      source.getSteps().empty()
          ? source.getBase()
          : createLoad(rewriter, loc, source.getBase(), source.getPath());
  Value first;
  if (range) {
    first = enterRange(range);
  } else if (isAssoc) {
    first = reverse ? CursorLastOp::create(rewriter, loc, collection, {})
                    : word(-1);
  } else {
    size = SizeOp::create(rewriter, loc, collection, {});
    first = reverse ? arith::SubIOp::create(rewriter, loc, size, index(1))
                    : index(0);
  }
  SmallVector<Value> state = {
      first, word(0), arith::ConstantIntOp::create(rewriter, loc, 1, 1)};
  if (updates)
    state.push_back(collection);
  llvm::append_range(state, inits);

  auto loop = scf::WhileOp::create(rewriter, loc, TypeRange(ValueRange(state)),
                                   state, nullptr, nullptr);
  rewriter.setInsertionPointToEnd(loop.getBeforeBody());
  buildTest(llvm::to_vector_of<Value>(loop.getBeforeArguments()));
  rewriter.setInsertionPointToEnd(loop.getAfterBody());
  buildStep(llvm::to_vector_of<Value>(loop.getAfterArguments()));

  SmallVector<Value> results(loop.getResults().drop_front(kCollection));
  rewriter.setInsertionPoint(op);
  if (updates && !path.empty())
    results[0] =
        WriteOp::create(rewriter, loc, op.getBase(), path, {results[0]});
  rewriter.replaceOp(op, results);
  if (range && range->use_empty())
    rewriter.eraseOp(range);
}

void expandLoop(PathOpInterface loop, IRRewriter &rewriter) {
  if (auto fold = dyn_cast<FoldOp>(*loop))
    LoopLowering(fold, rewriter).run();
  else
    LoopLowering(cast<UpdateOp>(*loop), rewriter).run();
}

namespace {
struct ExpandTensorLoopsPass
    : memopt::ModulePass<
          impl::CollExpandTensorLoopsBase<ExpandTensorLoopsPass>> {
  void runOnModule(ModuleOp module) override {
    SmallVector<PathOpInterface> loops;
    module.walk([&](PathOpInterface op) {
      if (isa<FoldOp, UpdateOp>(*op) &&
          llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>))
        loops.push_back(op);
    });
    IRRewriter rewriter(&getContext());
    for (PathOpInterface loop : loops)
      expandLoop(loop, rewriter);
  }
};
} // namespace

} // namespace memopt::coll
