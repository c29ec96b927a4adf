//===- ParallelLoops.cpp - The loops that LLVM may be told are parallel ---===//
//
// `llvm.loop.parallel_accesses` promises only that no dependence crosses
// iterations. But LLVM does two things that need more:
//
// - Its vectorizer then looks for no dependence at all, and so lets loads with
//   a small stride rise, and such stores sink, past any other access. So two
//   accesses that may meet within an iteration must be a read and then a write,
//   or have no such stride.
// - Rotation moves the ops before the exit's test to the end of the iteration
//   before. So they must meet no access after the test.
//
// An outer loop is vectorized once the loops in it are unrolled, so the same
// holds for all of its accesses.
//
//===----------------------------------------------------------------------===//

#include "Dependences.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::loops;

/// LLVM interleaves strides of up to 8 elements, unless it is told otherwise.
static constexpr int64_t kWidestInterleaving = 16;
/// The tests are quadratic in these.
static constexpr unsigned kMaxAccesses = 64;

/// Whether marks could be of any use: it has one exit and one back edge, and
/// writes memory, by plain stores alone.
static bool isCandidate(const Loop &loop, const Program &program) {
  if (loop.backEdges != 1 ||
      isa<LLVM::SwitchOp, LLVM::IndirectBrOp, LLVM::InvokeOp, mem::InvokeBrOp>(
          loop.op) ||
      (!isa<scf::ForOp>(loop.op) &&
       (loop.exits.size() != 1 || !loop.exits[0].stays)))
    return false;
  unsigned loads = 0, stores = 0;
  for (Operation *op : loop.ops) {
    auto threaded = dyn_cast<mem::TokenOpInterface>(op);
    if (isPlainLoad(op))
      ++loads;
    else if (isPlainStore(op))
      ++stores;
    else if (isObservable(op, program) || mem::needsTokens(op) ||
             (threaded && !isa<mem::SpinOp>(op) &&
              !threaded.getAllTokens().empty()))
      return false;
  }
  return stores && loads + stores <= kMaxAccesses;
}

static bool mayBeInterleaved(Evaluator &evaluator, const Touch &touch) {
  std::optional<Span> span = evaluator.getSpan(touch);
  if (!span)
    return true;
  Poly stride;
  for (unsigned number : span->offset.getVariables()) {
    Atom atom = evaluator.getAtom(number);
    Poly coefficient = span->offset.divide(number).first;
    if (atom.isInvariant)
      continue;
    if (!atom.loop || !coefficient.getIfConstant())
      return true;
    if (atom.loop != evaluator.scope) {
      // An inner counter must not start from the outer one.
      if (llvm::any_of(evaluator.getFactsOf(number), [&](const Poly &fact) {
            return !evaluator.isInvariant(fact.divide(number).second);
          }))
        return true;
      continue;
    }
    const Counters &counters = evaluator.function.getCounters(*atom.loop);
    stride +=
        coefficient * (atom.isIteration() ? 1 : counters.all[0].constantStep);
  }
  Integer bytes = abs(*stride.getIfConstant());
  auto size = int64_t(*touch.size);
  return bytes > size && bytes <= size * kWidestInterleaving;
}

namespace {

class ParallelLoopFinder {
public:
  ParallelLoopFinder(const Program &program, LLVM::LLVMFuncOp op)
      : function(program, op) {}
  SmallVector<ParallelLoop> run();

private:
  bool staysOrdered(Evaluator &evaluator, const Touch &first,
                    const Touch &second);
  bool isParallel(const Loop &loop);

  Function function;
  /// The loops that carry no dependence in memory.
  DenseSet<const Loop *> independent;
};

} // namespace

/// Whether LLVM keeps these in order within an iteration. `first` does not come
/// after `second` in the loop's ops.
bool ParallelLoopFinder::staysOrdered(Evaluator &evaluator, const Touch &first,
                                      const Touch &second) {
  const Nest &nest = function.nest;
  const Loop &loop = *evaluator.scope;
  if (!loop.exits.empty()) {
    auto isAfterTest = [&](const Touch &touch) {
      return nest.dominates(loop.exits[0].branch, touch.op) ||
             (isa<scf::WhileOp>(loop.op) &&
              loop.op->getRegion(1).isAncestor(touch.op->getParentRegion()));
    };
    if (isAfterTest(first) != isAfterTest(second))
      return false;
  }
  bool onlyOverwrites = !first.writes || &first == &second;
  for (const Loop *inner = nest.getLoop(first.op->getBlock()); inner != &loop;
       inner = inner->parent)
    onlyOverwrites &= independent.contains(inner) ||
                      !nest.contains(inner, second.op->getBlock());
  return onlyOverwrites || (!mayBeInterleaved(evaluator, first) &&
                            !mayBeInterleaved(evaluator, second));
}

bool ParallelLoopFinder::isParallel(const Loop &loop) {
  if (!isCandidate(loop, function.program))
    return false;
  Evaluator evaluator(function, &loop);
  // This runs in every compilation, so it gives up early.
  DependenceFinder finder(evaluator, {.questions = 64, .wraps = 4});
  if (finder.run(/*limit=*/1) != Verdict::Independent)
    return false;
  independent.insert(&loop);
  SmallVector<const Touch *> all = function.touches.get(loop.ops);
  for (auto [index, first] : llvm::enumerate(all))
    for (const Touch *second : ArrayRef(all).drop_front(index))
      if ((first->writes || second->writes) &&
          function.touches.mayAlias(*first, *second) &&
          !staysOrdered(evaluator, *first, *second) &&
          finder.mayMeet(*first, *second,
                         DependenceFinder::When::InOneIteration))
        return false;
  return true;
}

SmallVector<ParallelLoop> ParallelLoopFinder::run() {
  SmallVector<ParallelLoop> found;
  if (function.nest.hasIrreducibleCycle())
    return found;
  for (const Loop &loop : llvm::reverse(function.nest.getLoops()))
    if (isParallel(loop))
      found.push_back(
          {loop.op, llvm::filter_to_vector(loop.ops, [](Operation *op) {
             return isPlainLoad(op) || isPlainStore(op);
           })});
  return found;
}

SmallVector<ParallelLoop>
LoopAnalysis::findParallelLoops(LLVM::LLVMFuncOp function) const {
  return ParallelLoopFinder(*program, function).run();
}
