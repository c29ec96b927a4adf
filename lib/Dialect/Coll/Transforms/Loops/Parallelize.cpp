//===- Parallelize.cpp - Run folds and updates in parallel ----------------===//
//
// The steps of an update without accumulators are independent, since each sees
// the collection as it was at the start. Its region becomes a function, and the
// update a `coll.apply` of that.
//
// A fold with a combiner first becomes such an update:
//
//     %runs = coll.update %run, %zero in %empty { fold over one slice }
//     %total = coll.fold %run, %sum in %runs { call the combiner }
//
//===----------------------------------------------------------------------===//

#include "LoopUtils.h"
#include "memopt/Dialect/Coll/Transforms/Utils.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLPARALLELIZE
#include "memopt/Dialect/Coll/Transforms/Passes.h.inc"

/// The runs that a fold is cut into.
constexpr int64_t kRuns = 64;

/// Whether the ops in `loop`, and in all that they call, at most read memory.
static bool onlyReads(Operation *loop, SymbolTable &symbols) {
  SetVector<Operation *> bodies;
  bodies.insert(loop);
  auto visit = [&](Operation *op) {
    if (auto call = dyn_cast<func::CallOp>(op)) {
      auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
      bodies.insert(callee);
      return !callee.isExternal() && !isInterposable(callee);
    }
    if (op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
        isa<func::FuncOp, scf::ExecuteRegionOp>(op))
      return true;
    return isMemoryEffectFree(op) || hasSingleEffect<MemoryEffects::Read>(op) ||
           (isa_and_present<CollDialect>(op->getDialect()) &&
            hasSingleEffect<MemoryEffects::Allocate>(op));
  };
  for (size_t next = 0; next < bodies.size(); ++next)
    if (bodies[next]
            ->walk(
                [&](Operation *op) { return WalkResult(success(visit(op))); })
            .wasInterrupted())
      return false;
  return true;
}

static const char *findSerialCause(PathOpInterface loop, SymbolTable &symbols) {
  if (!isa<SeqType>(loop.getTargetType()))
    return "it does not go over a seq";
  if (cast<YieldOp>(loop->getRegion(0).front().back()).getUntil())
    return "it may end early";
  if (!getInits(loop).empty() && !loop->hasAttr(kCombinerAttrName))
    return "it has accumulators but no combiner";
  if (!llvm::all_of(loop->getResultTypes(), isElementType))
    return "a seq cannot hold its accumulators";
  if (llvm::any_of(getCaptures(loop->getRegion(0)),
                   [](Value each) { return isa<TensorType>(each.getType()); }))
    return "it uses a tensor";
  return onlyReads(loop, symbols) ? nullptr : "it may write memory";
}

static void spreadUpdate(UpdateOp update, SymbolTable &symbols) {
  ImplicitLocOpBuilder builder(update.getLoc(), update);
  Path path = update.getPath();
  Value seq = path.empty() ? update.getBase()
                           : createLoad(builder, update.getLoc(),
                                        update.getBase(), path);
  SetVector<Value> captures = getCaptures(update.getRegion());
  Value result = ApplyOp::create(
      builder, seq.getType(), seq,
      outline(update.getRegion(), "coll.step", symbols).getName(),
      captures.getArrayRef());
  if (!path.empty())
    result = WriteOp::create(builder, update.getBase(), path, result);
  update.getResult().replaceAllUsesWith(result);
  update.erase();
}

/// Moves `fold` into an update that gives the accumulators of each run.
static UpdateOp foldEachRun(FoldOp fold) {
  ImplicitLocOpBuilder builder(fold.getLoc(), fold);
  auto record = builder.getType<TupleType>(
      ArrayRef<Type>(to_vector(fold.getResultTypes())));
  Value seq =
      fold.getSteps().empty()
          ? fold.getBase()
          : createLoad(builder, fold.getLoc(), fold.getBase(), fold.getPath());
  Value size = SizeOp::create(builder, seq, PathRef());
  Value count = arith::ConstantIndexOp::create(builder, kRuns);
  Value zeros =
      NewOp::create(builder, builder.getType<SeqType>(record, ""), count);
  auto runs = UpdateOp::create(builder, zeros.getType(), TypeRange(), zeros,
                               ValueRange(), ArrayRef<int64_t>(), ValueRange(),
                               /*reverse=*/false);
  Block &body = buildLoopBody(builder, runs);
  auto getStart = [&](Value run) -> Value {
    return arith::DivUIOp::create(
        builder, arith::MulIOp::create(builder, size, run), count);
  };
  Value from = getStart(body.getArgument(0));
  Value to = getStart(
      arith::AddIOp::create(builder, body.getArgument(0),
                            arith::ConstantIndexOp::create(builder, 1)));
  auto run = FoldOp::create(
      builder, fold.getResultTypes(),
      SliceOp::create(builder, seq, PathRef(), ArrayRef{from, to}),
      ValueRange(), ArrayRef<int64_t>(), fold.getInits(), fold.getReverse());
  Value results = body.getArgument(1);
  for (OpResult result : run.getResults())
    results = WriteOp::create(
        builder, results, Step{result.getResultNumber(), {}}, Value(result));
  YieldOp::create(builder, results, Value());

  run.getRegion().takeBody(fold.getRegion());
  builder.setInsertionPointToStart(run.getBody());
  Value offset = run.getBody()->getArgument(0);
  auto position = arith::AddIOp::create(builder, from, offset);
  offset.replaceAllUsesExcept(position, position);
  return runs;
}

static void spreadFold(FoldOp fold, SymbolTable &symbols) {
  UpdateOp runs = foldEachRun(fold);
  ImplicitLocOpBuilder builder(fold.getLoc(), fold);
  auto total = FoldOp::create(builder, fold.getResultTypes(), runs.getResult(),
                              ValueRange(), ArrayRef<int64_t>(),
                              fold.getInits(), fold.getReverse());
  Block &body = buildLoopBody(builder, total);
  SmallVector<Value> arguments(total.getAccumulators());
  for (int64_t number : llvm::seq<int64_t>(total.getNumResults()))
    arguments.push_back(createLoad(builder, fold.getLoc(), body.getArgument(1),
                                   Step{number, {}}));
  auto combined = func::CallOp::create(
      builder, fold->getAttrOfType<FlatSymbolRefAttr>(kCombinerAttrName),
      fold.getResultTypes(), arguments);
  YieldOp::create(builder, combined.getResults(), Value());
  fold->replaceAllUsesWith(total);
  fold.erase();
  spreadUpdate(runs, symbols);
}

namespace {
struct ParallelizePass
    : memopt::ModulePass<impl::CollParallelizeBase<ParallelizePass>> {
  void runOnModule(ModuleOp module) override {
    SymbolTable symbols(module);
    SmallVector<Operation *> loops;
    module.walk<WalkOrder::PreOrder>([&](PathOpInterface op) {
      if (!isa<UpdateOp>(*op) && !op->hasAttr(kCombinerAttrName))
        return WalkResult::advance();
      if (const char *cause = findSerialCause(op, symbols)) {
        getReporter().missed(op, "Loop", "unchanged, since " + Twine(cause));
        return WalkResult::advance();
      }
      if (getReporter().mayRewrite(op)) {
        getReporter().passed(op, "Loop", "runs in parallel");
        loops.push_back(op);
      }
      return WalkResult::skip();
    });
    for (Operation *loop : loops) {
      if (auto fold = dyn_cast<FoldOp>(loop))
        spreadFold(fold, symbols);
      else
        spreadUpdate(cast<UpdateOp>(loop), symbols);
    }
  }
};
} // namespace

} // namespace memopt::coll
