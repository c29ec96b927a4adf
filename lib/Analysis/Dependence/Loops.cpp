//===- Loops.cpp - The footprint and dependences of each loop -------------===//
//
// `LoopAnalysis::summarize` gives each loop of a function its counter, the
// bytes that it reads and writes, and the dependences between its iterations.
// The loop report prints that.
//
// A call is summed up by its callee's footprint, with the arguments put in. So
// callees come first. Within a cycle of calls, mod/ref sets stand in.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/Loops.h"
#include "llvm/Support/DebugLog.h"

#include "Dependences.h"
#include "Footprints.h"
#include "Reductions.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::loops;

/// How many dependences are listed for a loop.
static constexpr unsigned kMaxDependences = 4;
/// A callee with more subsets than this counts by its mod/ref sets.
static constexpr unsigned kMaxCalleeSubsets = 32;

StringRef memopt::stringify(Dependence::Kind kind) {
  constexpr StringLiteral names[] = {"flow",  "anti",    "output",
                                     "value", "control", "effect"};
  return names[unsigned(kind)];
}

StringRef memopt::stringify(Reduction::Kind kind) {
  constexpr StringLiteral names[] = {"add", "multiply", "and",    "or",
                                     "xor", "minimum",  "maximum"};
  return names[unsigned(kind)];
}

StringRef memopt::stringify(Verdict verdict) {
  constexpr StringLiteral names[] = {"independent", "reduction", "dependent"};
  return names[unsigned(verdict)];
}

LoopAnalysis::LoopAnalysis(const AliasQueries &queries,
                           const ModRefAnalysis *modRef)
    : program(std::make_unique<Program>(queries, modRef)) {}

LoopAnalysis::~LoopAnalysis() = default;

/// The footprint of `callee` in terms that a caller can use: its arguments and
/// globals. Its own stack slots are left out, and a range that depends on other
/// values is widened to whole objects. None if its mod/ref sets must stand in.
static std::optional<Footprint> describeForCallers(const Program &program,
                                                   LLVM::LLVMFuncOp callee) {
  Function function(program, callee);
  if (llvm::any_of(function.nest.getOps(), hidesRegions))
    return std::nullopt;
  Evaluator evaluator(function, nullptr);
  Footprint footprint = findFootprint(evaluator, /*ofOneIteration=*/false);
  auto isArgument = [&](Value value) {
    return value && llvm::is_contained(callee.getArguments(), value);
  };
  auto isInArguments = [&](const Polynomial &polynomial) {
    return llvm::all_of(polynomial.terms, [&](const Polynomial::Term &term) {
      return llvm::all_of(term.factors, [&](Polynomial::Variable variable) {
        return isArgument(variable.value);
      });
    });
  };
  auto areOwnSlots = [&](const ObjectSet &set) {
    ArrayRef<Object> objects = program.modRef->getPointsTo().getObjects();
    for (ObjectId id : set)
      if (objects[id].kind != mem::ObjectKind::Stack ||
          program.modRef->outlives(id, callee))
        return false;
    return true;
  };
  for (auto *subsets : {&footprint.reads, &footprint.writes}) {
    llvm::erase_if(*subsets, [&](const Subset &subset) {
      return subset.objects && !subset.global && !isArgument(subset.base) &&
             areOwnSlots(*subset.objects);
    });
    for (Subset &subset : *subsets) {
      if (!isArgument(subset.base))
        subset.base = nullptr;
      if (subset.range && ((!subset.base && !subset.global) ||
                           !isInArguments(subset.range->begin) ||
                           !isInArguments(subset.range->end)))
        subset.range.reset();
    }
  }
  if (footprint.reads.size() + footprint.writes.size() > kMaxCalleeSubsets)
    return std::nullopt;
  return footprint;
}

static void describeCallees(Program &program, FunctionOpInterface root) {
  // Each function, and whether its own callees are done.
  SmallVector<std::pair<LLVM::LLVMFuncOp, bool>> worklist;
  auto addCallees = [&](FunctionOpInterface caller) {
    caller.walk([&](Operation *op) {
      if (LLVM::LLVMFuncOp callee = program.getTransparentCallee(op))
        worklist.emplace_back(callee, false);
    });
  };
  addCallees(root);
  while (!worklist.empty()) {
    auto [function, isReady] = worklist.pop_back_val();
    if (isReady) {
      program.callees[function] = describeForCallers(program, function);
    } else if (program.callees.try_emplace(function).second) {
      worklist.emplace_back(function, true);
      addCallees(function);
    }
  }
}

FunctionSummary LoopAnalysis::summarize(FunctionOpInterface op) {
  describeCallees(*program, op);
  Function function(*program, op);
  Evaluator whole(function, nullptr);
  FunctionSummary summary{findFootprint(whole, /*ofOneIteration=*/false)};
  DenseMap<const Loop *, unsigned> indices;
  for (const Loop *each : function.nest.loops.getLoops()) {
    const Loop &loop = *each;
    indices[&loop] = summary.loops.size();
    LoopSummary &result = summary.loops.emplace_back(
        LoopSummary{loop.getAnchor(), loop.getHeaderBlock()});
    if (loop.getParent())
      result.parent = indices.at(loop.getParent());
    if (const InductionVariables &counters = function.getCounters(loop);
        counters.hasMain)
      result.counter = counters.all[0].value;

    Evaluator evaluator(function, &loop);
    result.eachIteration = findFootprint(evaluator, /*ofOneIteration=*/true);
    result.allIterations = findFootprint(evaluator, /*ofOneIteration=*/false);
    DependenceFinder finder(evaluator, {.questions = 1000, .wraps = 10});
    result.verdict = finder.run(kMaxDependences);
    LDBG("dependence") << "loop at " << loop.getAnchor()->getLoc() << " is "
                       << stringify(result.verdict);
    result.dependences = std::move(finder.dependences);
    result.reductions = std::move(finder.reductions);
  }
  return summary;
}

void LoopAnalysis::findIndependentLoops(
    FunctionOpInterface op, function_ref<bool(IndependentLoop)> accept,
    function_ref<void(Operation *, const Dependence &)> reject) {
  describeCallees(*program, op);
  Function function(*program, op);
  DenseSet<const Loop *> taken;
  for (const Loop *loop : function.nest.loops.getLoops()) {
    if (taken.contains(loop->getParent())) {
      taken.insert(loop);
      continue;
    }
    Operation *counted = loop->getRegionOp();
    if (!counted || !isCountedLoop(counted))
      continue;
    Evaluator evaluator(function, loop);
    DependenceFinder finder(evaluator, {.questions = 1000, .wraps = 10});
    finder.run(/*limit=*/1);
    // Updates of one place in memory commute, but must not run at once.
    for (const Reduction &reduction : finder.reductions)
      if (reduction.load)
        finder.dependences.push_back(
            {Dependence::Kind::Flow, reduction.store, reduction.load});

    IndependentLoop found{counted, {}};
    for (const Recurrence &recurrence : loop->getRecurrences().drop_front()) {
      DenseSet<Value> results;
      if (std::optional<Reduction> reduction =
              matchReduction(function, *loop, recurrence, results))
        found.reductions.push_back(*reduction);
      else
        finder.dependences.push_back(
            {Dependence::Kind::Value, counted, counted});
    }
    if (!finder.dependences.empty())
      reject(counted, finder.dependences.front());
    else if (accept(std::move(found)))
      taken.insert(loop);
  }
}
