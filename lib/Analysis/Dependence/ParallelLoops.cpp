//===- ParallelLoops.cpp - The loops that LLVM may be told are parallel ---===//
//
// `llvm.loop.parallel_accesses` promises only that no dependence crosses
// iterations. But LLVM does three things that need more:
//
// - Its vectorizer then looks for no dependence at all, and so lets loads with
//   a small stride rise, and such stores sink, past any other access. Unrolling
//   can give any access such a stride, and under LTO it may come first. So two
//   accesses that may meet within an iteration must be a read and then a write.
// - Rotation moves the ops before the exit's test to the end of the iteration
//   before. So they must meet no access after the test.
// - The mark is on a branch, which may be or become the back edge of two nested
//   loops. So it must be true of the loops inside, and the exit must not lead
//   straight to the next iteration of a loop outside.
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

/// The tests are quadratic in these.
static constexpr unsigned kMaxAccesses = 64;

/// Whether marks could be of any use: it has one exit and one back edge, and
/// writes memory, by plain stores alone.
static bool isCandidate(const Loop &loop, const Program &program) {
  if (loop.getBackEdges().size() != 1 ||
      isa<LLVM::SwitchOp, LLVM::IndirectBrOp, LLVM::InvokeOp, mem::InvokeBrOp>(
          loop.getAnchor()) ||
      (!isa<scf::ForOp>(loop.getAnchor()) &&
       (loop.getExits().size() != 1 || !loop.getExits()[0].stays)))
    return false;
  unsigned loads = 0, stores = 0;
  for (Operation *op : loop.getOps()) {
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

/// The first op from `op` on that takes an instruction, or a terminator.
static Operation *skipIdleOps(Operation *op) {
  while (isDebugOp(op) || isa<mem::SpinOp>(op) ||
         op->hasTrait<OpTrait::ConstantLike>())
    op = op->getNextNode();
  return op;
}

/// Whether nothing runs between its exit and the back edge of a loop round it.
static bool mayShareBackEdge(const Loop &loop, const LoopNest &nest) {
  if (loop.getAnchor()->getNumRegions()) {
    Operation *next = skipIdleOps(loop.getAnchor()->getNextNode());
    return isa<scf::YieldOp>(next) && isa<scf::WhileOp>(next->getParentOp());
  }
  const LoopExit &exit = loop.getExits()[0];
  Block *block = exit.branch->getSuccessor(exit.stays->holds ? 1 : 0);
  // A cycle has a header, so this ends.
  for (const Loop *around; (around = nest.loops.getLoopFor(block));
       block = block->getSuccessor(0)) {
    if (around->getHeaderBlock() == block)
      return LoopNest::contains(around, &loop);
    if (skipIdleOps(&block->front())->getNumSuccessors() != 1)
      break;
  }
  return false;
}

namespace {

class ParallelLoopFinder {
public:
  ParallelLoopFinder(const Program &program, FunctionOpInterface op)
      : function(program, op) {}
  SmallVector<ParallelLoop> run();

private:
  bool staysOrdered(const Loop &loop, const MemoryAccess &first,
                    const MemoryAccess &second) const;
  bool isParallel(const Loop &loop);

  Function function;
};

} // namespace

/// Whether LLVM keeps these in order within an iteration. `first` does not come
/// after `second` in the loop's ops. Any inner loop that writes is parallel.
bool ParallelLoopFinder::staysOrdered(const Loop &loop,
                                      const MemoryAccess &first,
                                      const MemoryAccess &second) const {
  const LoopNest &nest = function.nest;
  if (!loop.getExits().empty()) {
    auto isAfterTest = [&](const MemoryAccess &access) {
      return nest.dominance.properlyDominates(loop.getExits()[0].branch,
                                              access.op) ||
             (isa<scf::WhileOp>(loop.getAnchor()) &&
              loop.getAnchor()->getRegion(1).isAncestor(
                  access.op->getParentRegion()));
    };
    if (isAfterTest(first) != isAfterTest(second))
      return false;
  }
  return !first.writes || &first == &second;
}

bool ParallelLoopFinder::isParallel(const Loop &loop) {
  if (!isCandidate(loop, function.program) ||
      mayShareBackEdge(loop, function.nest))
    return false;
  Evaluator evaluator(function, &loop);
  // This runs in every compilation, so it gives up early.
  DependenceFinder finder(evaluator, {.questions = 64, .wraps = 4});
  if (finder.run(/*limit=*/1) != Verdict::Independent)
    return false;
  SmallVector<const MemoryAccess *> all = function.accesses.get(loop.getOps());
  for (auto [index, first] : llvm::enumerate(all))
    for (const MemoryAccess *second : ArrayRef(all).drop_front(index))
      if ((first->writes || second->writes) &&
          function.accesses.mayAlias(*first, *second) &&
          !staysOrdered(loop, *first, *second) &&
          finder.mayMeet(*first, *second,
                         DependenceFinder::When::InOneIteration))
        return false;
  return true;
}

SmallVector<ParallelLoop> ParallelLoopFinder::run() {
  SmallVector<ParallelLoop> found;
  if (function.nest.loops.hasOtherCycle())
    return found;
  // The loops round one that writes memory and is not parallel.
  DenseSet<const Loop *> excluded;
  for (const Loop *each : llvm::reverse(function.nest.loops.getLoops())) {
    const Loop &loop = *each;
    if (!excluded.contains(&loop) && isParallel(loop))
      found.push_back({loop.getAnchor(),
                       llvm::filter_to_vector(loop.getOps(), [](Operation *op) {
                         return isPlainLoad(op) || isPlainStore(op);
                       })});
    else if (llvm::any_of(loop.getOps(), isPlainStore))
      excluded.insert(loop.getParent());
  }
  return found;
}

SmallVector<ParallelLoop>
LoopAnalysis::findParallelLoops(FunctionOpInterface function) const {
  if (!mayHaveLoop(function.getFunctionBody()))
    return {};
  return ParallelLoopFinder(*program, function).run();
}
