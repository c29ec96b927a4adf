//===- WriteLiveness.cpp - Whether anything reads what an op writes -------===//
//
// Idea: go forwards from the write along every path, with the ranges of its
// bytes that are still *pending*: not yet overwritten. A path ends well when
// none is left, or when the object is freed or its frame ends. The search fails
// at an op that may read a pending byte. It follows calls into their callees.
//
// A loop is handled by induction. For
//
//     memset(a, 0, 4 * n);
//     for (i = 0; i < n; i++)
//       a[i] = f(i);
//
// the first store of the loop suggests that `4*i .. 4*n` is pending at the
// header. The search checks that one iteration leaves no more than `4*(i+1) ..
// 4*n`, and goes on from the exit, where `i + 1 == n` makes that empty.
//
// If the write is itself in a loop, its range is widened at the back edge to
// hold those of all iterations so far. Where that fails, the search knows only
// the object.
//
// Invariant: the pending ranges hold each byte that still has the written
// value, if each atom stands for its latest value. Only a back edge can define
// an atom anew, and there the ranges are restated or dropped.
//
// Complexity: at most `kSteps` ops and `kQuestions` questions to the solver for
// each search.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/WriteLiveness.h"

#include "Ranges.h"
#include "memopt/Analysis/ControlFlow/EndlessLoops.h"
#include "memopt/Analysis/Library/Behavior.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::loops;

/// The limits of one search, with all that it looks at in callees.
static constexpr unsigned kSteps = 1500, kQuestions = 48, kCallDepth = 3;
/// Ops that touch no memory take no step, but count towards this.
static constexpr unsigned kMaxOps = 6000;
/// A single store is worth less.
static constexpr unsigned kStepsForStore = 200, kQuestionsForStore = 16;
/// How many ranges may be pending, and in how many states a node is entered.
static constexpr unsigned kMaxRanges = 16, kStatesPerNode = 6;

struct WriteLiveness::FunctionInfo {
  FunctionInfo(FunctionOpInterface op, const ModRefAnalysis &modRef,
               const AliasQueries &queries)
      : op(op), program(queries, &modRef), function(program, op),
        evaluator(function, nullptr) {}

  FunctionOpInterface op;
  Program program;
  Function function;
  Evaluator evaluator;
  std::optional<DenseSet<Operation *>> endlessLoops;
  /// A search has entered it from a call, so another one well may.
  bool isCallee = false;
};

namespace {
/// What may still hold the written value at some place.
struct Pending {
  /// Offsets from the base of the search. If absent, they are unknown.
  std::optional<Intervals> ranges;
  /// Whether the root, and all values in the address, mean what they did at the
  /// write.
  bool hasRoot = true, hasAddress = true;

  bool operator==(const Pending &) const = default;
  bool isEmpty() const { return ranges && ranges->empty(); }
};

/// What all parts of one search share.
struct SearchBudget {
  unsigned steps, questions;
  /// The op that has made the search fail.
  Operation *reader = nullptr;
  unsigned ops = 0;
};
} // namespace

/// A search in one function.
class WriteLiveness::Search {
public:
  /// A *rough* search computes no ranges, and lets a path end well at any op
  /// that might overwrite the location. So it is cheap, and if it fails then
  /// the real one would.
  Search(WriteLiveness &liveness, FunctionInfo &info,
         const LocationModRef &location, SearchBudget &budget, bool isRough)
      : liveness(liveness), info(info), evaluator(info.evaluator),
        loops(info.function.nest.loops), location(location),
        root(getRoot(location.getAccess())), budget(budget), isRough(isRough) {}

  /// Searches from just after `write`, which is in `node`, or else from `edge`.
  static Operation *run(WriteLiveness &liveness, const LocationModRef &written,
                        Operation *write, FlowNode *node,
                        std::optional<FlowEdge> edge);

private:
  /// An edge that is still to be taken, and others to take after it in the same
  /// state. They share that, since a search seldom gets far into a wide switch.
  struct Branch {
    FlowEdge edge;
    Pending pending;
    ArrayRef<FlowEdge> others = {};
  };
  /// The search within one loop, or in the whole function.
  struct Scope {
    const Loop *loop = nullptr;
    /// What may be pending at a back edge, if induction needs a check there.
    std::optional<Intervals> goal = {};
    SmallVector<Branch, 2> edges = {}, exits = {};
    DenseMap<FlowNode *, SmallVector<Pending, 1>> seen =
        DenseMap<FlowNode *, SmallVector<Pending, 1>>();
  };

  bool fail(Operation *reader) {
    budget.reader = reader;
    return false;
  }
  RangeProver getProver(Block *block, Facts known = {}) {
    llvm::append_range(known, assumed);
    return {evaluator, block, budget.questions, std::move(known)};
  }
  bool hasRoot(Value value) const { return root && getRoot(value) == root; }
  std::optional<AccessRange> findOwnRange(Operation *op, bool writes);

  bool isInSameObject(Value address) const;
  bool destroys(Operation *op, const Pending &pending) const;
  bool mayBeSeenDuring(Operation *op) const;
  bool mayRead(Operation *op, const Pending &pending);
  bool translate(Operation *call, Value argument, Search &callee,
                 Pending &pending, Poly &offset);
  std::optional<Pending> searchCallee(Operation *call, const Pending &pending);
  bool visit(Operation *op, Pending &pending);
  bool visitRegions(Operation *op, const Pending &pending);
  bool visit(FlowNode *node, Operation *first, Pending pending, Scope &scope);

  void learn(FlowEdge edge, Pending &pending, const Scope &scope);
  bool reachesGoal(FlowEdge edge, const Pending &pending, const Scope &scope);
  void widen(Pending &pending, const Loop *loop);
  void extendToStart(Pending &pending, const Loop &loop);
  std::optional<Scope> guessInduction(const Loop &loop, Pending &pending);
  bool searchLoop(const Loop &loop, const Pending &pending, bool isEntered,
                  Scope &outer);
  bool take(FlowEdge edge, Pending pending, Scope &scope);
  bool finish(Scope &scope);

  WriteLiveness &liveness;
  FunctionInfo &info;
  Evaluator &evaluator;
  const LoopInfo &loops;
  const LocationModRef &location;
  Value root;
  SearchBudget &budget;
  const bool isRough;
  /// What the pending ranges count from.
  std::optional<AccessRange> origin;

  // These describe the call whose callee is searched.

  unsigned depth = 0;
  /// Whether the call may read the location, and whether it may be seen if the
  /// call does not return.
  bool callMayRead = true, callMayBeSeen = true;
  /// Whether the parameter is sure to point into the object that was written.
  bool rootIsInObject = true;
  /// What the caller knows of the arguments.
  Facts assumed;
  SmallVector<std::pair<unsigned, Poly>, 0> constants;
  /// What is pending at each return.
  SmallVector<Pending, 1> returned;
};

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

/// What `op` reads, or is sure to write, if that has the base of the search.
std::optional<AccessRange> WriteLiveness::Search::findOwnRange(Operation *op,
                                                               bool writes) {
  std::optional<Access> access =
      getPlainAccess(op, writes, liveness.queries, /*mustCover=*/writes);
  std::optional<AccessRange> found =
      access ? findRange(*access, op, evaluator) : std::nullopt;
  return found && found->hasSameBase(*origin) && (found->isDense || !writes)
             ? found
             : std::nullopt;
}

/// A variable offset may lead from a pointer to another object.
bool WriteLiveness::Search::isInSameObject(Value address) const {
  if (!rootIsInObject || !hasRoot(address))
    return false;
  if (isBuffer(address))
    return true;
  Address parts = liveness.queries.decompose(lookThroughPhis(address));
  return parts.base == root && parts.terms.empty();
}

bool WriteLiveness::Search::destroys(Operation *op,
                                     const Pending &pending) const {
  Value ended = isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(op)
                    ? op->getOperand(0)
                    : memopt::detail::getFreed(
                          op, liveness.modRef.getPointsTo().getSymbols());
  return ended && pending.hasRoot && isInSameObject(ended);
}

bool WriteLiveness::Search::mayBeSeenDuring(Operation *op) const {
  if (!depth)
    return location.mayBeSeenDuring(op);
  const Effects *effects = liveness.modRef.getEffects(op);
  return callMayBeSeen && (effects->mayExit || effects->observable);
}

bool WriteLiveness::Search::mayRead(Operation *op, const Pending &pending) {
  if (!callMayRead || !location.mayRead(op, !pending.hasAddress))
    return false;
  std::optional<AccessRange> read =
      pending.ranges ? findOwnRange(op, /*writes=*/false) : std::nullopt;
  if (!read)
    return true;
  RangeProver prover = getProver(op->getBlock());
  return !llvm::all_of(*pending.ranges, [&](const Interval &range) {
    // An address that may wrap is still known to lie just beside a range.
    auto isNear = [&](const Poly &end) {
      std::optional<Integer> gap = (end - read->range.begin).getIfConstant();
      return gap && abs(*gap) < powerOfTwo(20);
    };
    return (origin->mayWrap
                ? isNear(range.begin) && isNear(range.end)
                : !read->mayWrap || isNear(range.begin) || isNear(range.end)) &&
           prover.areDisjoint(range, read->range);
  });
}

/// Restates the ranges of `pending` for `callee`, in which they count from the
/// parameter that receives `argument`. That lies at `offset` here.
bool WriteLiveness::Search::translate(Operation *call, Value argument,
                                      Search &callee, Pending &pending,
                                      Poly &offset) {
  if (isBuffer(argument) && argument != origin->base)
    return false;
  if (!isBuffer(argument)) {
    Span span = evaluator.locate(argument);
    if (!origin->hasSameBase({span.base, span.global}))
      return false;
    offset = span.offset;
    callee.origin->mayWrap = origin->mayWrap || span.mayWrap;
  }
  // An atom of the callee is told from ours by this being added to its number.
  constexpr unsigned kInCallee = 1u << 24;
  auto renumber = [](const Poly &poly, int shift) {
    return poly.substitute(
        [&](unsigned number) { return Poly::variable(number + shift); });
  };
  for (Interval &range : *pending.ranges)
    range = {range.begin - offset, range.end - offset};
  for (auto [passed, parameter] :
       llvm::zip_equal(cast<CallOpInterface>(call).getArgOperands(),
                       callee.info.op.getArguments())) {
    if (!passed.getType().isSignlessIntOrIndex())
      continue;
    for (bool isUnsigned : {false, true}) {
      Poly here = evaluator.evaluate(passed, isUnsigned);
      Poly there = callee.evaluator.evaluate(parameter, isUnsigned);
      if (here.getIfConstant()) {
        callee.assumed.append({there - here, here - there});
        for (unsigned atom : there.getVariables())
          callee.constants.emplace_back(atom, here);
        break;
      }
      for (unsigned atom : here.getVariables()) {
        auto [factor, rest] = here.divide(atom);
        if (factor != 1)
          continue;
        substitute(*pending.ranges, atom, renumber(there, kInCallee) - rest);
        break;
      }
    }
  }
  for (Interval &range : *pending.ranges)
    for (Poly *bound : {&range.begin, &range.end}) {
      if (llvm::any_of(bound->getVariables(),
                       [](unsigned number) { return number < kInCallee; }))
        return false;
      *bound = renumber(*bound, -int(kInCallee));
    }
  return true;
}

/// What is pending when `call` returns. It is absent if the callee is not
/// known, or may read the location or let it be seen.
std::optional<Pending>
WriteLiveness::Search::searchCallee(Operation *call, const Pending &pending) {
  const memopt::detail::Symbols &symbols =
      liveness.modRef.getPointsTo().getSymbols();
  FunctionOpInterface function = memopt::detail::findPlainCallee(call, symbols);
  if (!function || depth == kCallDepth || !pending.hasRoot ||
      liveness.modRef.mayResume(function) || !mem::mayOptimize(function))
    return std::nullopt;
  OperandRange arguments = cast<CallOpInterface>(call).getArgOperands();
  auto passed = llvm::find_if(arguments, [&](Value argument) {
    return memopt::detail::isPointerOrBuffer(argument) && hasRoot(argument);
  });
  // The call itself reads what it passes by value.
  if (passed == arguments.end() ||
      llvm::any_of(llvm::seq<unsigned>(arguments.size()), [&](unsigned index) {
        return memopt::detail::hasArgumentAttr(
            call, index, LLVM::LLVMDialect::getByValAttrName(), symbols);
      }))
    return std::nullopt;
  if (isRough)
    return Pending{Intervals()};

  Value parameter = function.getArgument(passed - arguments.begin());
  // Only the fields say what may touch the bytes there. A parameter can be
  // `noalias` though the callee reads them by another way.
  LocationModRef inCallee({}, location.getFields(), &function.front().front(),
                          liveness.modRef, liveness.queries);
  Search callee(liveness, liveness.getInfo(function), inCallee, budget, false);
  callee.root = parameter;
  callee.rootIsInObject = isInSameObject(*passed);
  callee.info.isCallee = true;
  callee.origin = AccessRange{parameter};
  callee.depth = depth + 1;
  callee.callMayRead = callMayRead && location.mayRead(call);
  callee.callMayBeSeen = mayBeSeenDuring(call);
  Pending start{pending.ranges, /*hasRoot=*/true, /*hasAddress=*/false};
  Poly offset;
  if (start.ranges && !translate(call, *passed, callee, start, offset))
    start.ranges.reset();
  Scope scope;
  if (!callee.visit(&callee.loops.getGraph().front(), nullptr, start, scope) ||
      !callee.finish(scope))
    return std::nullopt;

  Pending after{Intervals(), pending.hasRoot, pending.hasAddress};
  for (Pending &each : callee.returned) {
    if (!each.ranges)
      return pending;
    for (const auto &[atom, value] : callee.constants)
      substitute(*each.ranges, atom, value);
    for (const Interval &range : *each.ranges) {
      if (!range.begin.getIfConstant() || !range.end.getIfConstant())
        return pending;
      if (Interval own{range.begin + offset, range.end + offset};
          !llvm::is_contained(*after.ranges, own))
        after.ranges->push_back(own);
    }
  }
  return after;
}

/// Updates `pending` for `op`. Fails if that may read it.
bool WriteLiveness::Search::visit(Operation *op, Pending &pending) {
  if (location.mayCapture(op))
    return fail(op);
  if (!isDebugOp(op) && ++budget.ops > kMaxOps)
    return fail(nullptr);
  if (!liveness.modRef.getEffects(op))
    return true;
  if (!budget.steps)
    return fail(nullptr);
  --budget.steps;
  if (destroys(op, pending)) {
    pending.ranges = Intervals();
    return true;
  }
  bool writes = location.mayWrite(op, !pending.hasAddress);
  bool reads = mayRead(op, pending);
  if ((reads || writes) && mem::isAnyCall(op))
    if (std::optional<Pending> after = searchCallee(op, pending)) {
      pending = *after;
      return true;
    }
  if (reads || mayBeSeenDuring(op))
    return fail(op);
  if (!writes)
    return true;
  if (isRough) {
    std::optional<Access> own = getPlainAccess(op, true, liveness.queries);
    if (own && (own->address.hasSameBase(location.getAccess().address) ||
                (root && getRoot(*own) == root)))
      pending.ranges = Intervals();
  } else if (std::optional<AccessRange> written =
                 pending.ranges ? findOwnRange(op, /*writes=*/true)
                                : std::nullopt) {
    Intervals rest =
        getProver(op->getBlock()).subtract(*pending.ranges, written->range);
    if (rest.size() <= kMaxRanges)
      pending.ranges = std::move(rest);
  }
  return true;
}

/// The ops in regions that the flow graph does not enter can only read.
bool WriteLiveness::Search::visitRegions(Operation *op,
                                         const Pending &pending) {
  return !op->walk([&](Operation *inner) {
              if (inner == op || !liveness.modRef.getEffects(inner))
                return WalkResult::advance();
              bool reads = !budget.steps ||
                           location.mayRead(inner, !pending.hasAddress) ||
                           mayBeSeenDuring(inner);
              budget.steps -= !reads;
              return WalkResult(success(!reads || fail(inner)));
            }).wasInterrupted();
}

/// Goes through `node`, from `first` or else from its start.
bool WriteLiveness::Search::visit(FlowNode *node, Operation *first,
                                  Pending pending, Scope &scope) {
  for (Operation *op = first ? first : &*node->getOps().begin();
       op != node->end; op = op->getNextNode()) {
    if ((op->getNumRegions() && !visitRegions(op, pending)) ||
        !visit(op, pending))
      return false;
    if (pending.isEmpty())
      return true;
  }
  Operation *end = node->end;
  if (end->getNumRegions() && !isStructured(end) && !visitRegions(end, pending))
    return false;
  if ((depth ? callMayBeSeen : location.isShared()) && liveness.maySpin(node))
    return fail(end);
  if (node->outgoing.empty()) {
    if (isa<LLVM::UnreachableOp>(end))
      return true;
    // What the caller does after an exception is searched from the call.
    if (depth && isa<LLVM::ResumeOp>(end))
      return !callMayBeSeen || fail(end);
    if (depth)
      returned.push_back(std::move(pending));
    return depth || location.endsWithFunction() || fail(end);
  }
  Pending before = pending;
  if (!visit(end, pending))
    return false;
  ArrayRef<FlowEdge> edges = node->outgoing;
  if (isa<LLVM::InvokeOp>(end))
    for (FlowEdge edge : edges)
      scope.edges.push_back({edge, edge.index == 1 ? before : pending});
  else
    scope.edges.push_back(
        {edges.back(), std::move(pending), edges.drop_back()});
  return true;
}

//===----------------------------------------------------------------------===//
// Edges and loops
//===----------------------------------------------------------------------===//

/// Narrows the ranges by the condition on which `edge` is taken.
void WriteLiveness::Search::learn(FlowEdge edge, Pending &pending,
                                  const Scope &scope) {
  // A constant argument may rule the edge out.
  if (!constants.empty())
    for (const Poly &fact : evaluator.getFactsOn(edge)) {
      Intervals claim{{0, fact}};
      for (const auto &[atom, value] : constants)
        substitute(claim, atom, value);
      if (std::optional<Integer> known = claim[0].end.getIfConstant();
          known && *known < 0)
        pending.ranges = Intervals();
    }
  if (!pending.ranges || edge.from->outgoing.size() < 2 ||
      llvm::all_of(*pending.ranges, [&](const Interval &range) {
        return range.begin.getIfConstant() && range.end.getIfConstant();
      }))
    return;
  Facts facts = evaluator.getFactsOn(edge);
  if (facts.empty())
    return;
  RangeProver prover = getProver(edge.from->block, facts);
  // At the exit of a loop, the test may give the counter's last value. Where a
  // loop is skipped, it may give a size of zero.
  for (const Poly &fact : facts)
    for (unsigned atom : fact.getVariables()) {
      const Loop *loop = evaluator.getAtom(atom).loop;
      auto [factor, rest] = fact.divide(atom);
      bool isWorthIt = loop ? loop->contains(edge.from) &&
                                  !loop->contains(edge.to) &&
                                  isFixedIn(rest, *loop, evaluator)
                            : rest == 0 && factor == -1;
      if (isWorthIt && (factor == 1 || factor == -1) &&
          (llvm::is_contained(facts, fact * -1) || prover.isAtMost(fact, 0)))
        substitute(*pending.ranges, atom, rest * factor * -1);
    }
  llvm::erase_if(*pending.ranges,
                 [&](const Interval &range) { return prover.isEmpty(range); });
  // The condition may not be known any more at the back edge.
  if (scope.goal && scope.loop->contains(edge.to) && !edge.goesBack() &&
      !llvm::all_of(
          *pending.ranges,
          [&](const Interval &range) {
            return (range.begin - scope.goal->front().begin).getIfConstant() &&
                   (range.end - scope.goal->front().end).getIfConstant();
          }) &&
      reachesGoal(edge, pending, scope))
    pending.ranges = scope.goal;
}

bool WriteLiveness::Search::reachesGoal(FlowEdge edge, const Pending &pending,
                                        const Scope &scope) {
  if (!pending.ranges)
    return false;
  RangeProver prover = getProver(edge.from->block, evaluator.getFactsOn(edge));
  return llvm::all_of(*pending.ranges, [&](const Interval &range) {
    return llvm::is_contained(*scope.goal, range) ||
           llvm::any_of(*scope.goal, [&](const Interval &goal) {
             return prover.contains(goal, range);
           });
  });
}

/// Restates `pending` for the header of `loop`, which holds the write, after
/// any number of iterations. `loop` is null for an irreducible cycle.
void WriteLiveness::Search::widen(Pending &pending, const Loop *loop) {
  auto isOutside = [&](Value value) {
    return loop ? !loop->contains(value)
                : value.getParentBlock() == &info.op.front();
  };
  pending.hasRoot &= root && isOutside(root);
  pending.hasAddress &=
      llvm::all_of(location.getAccess().address.getValues(), isOutside);
  if (!pending.ranges)
    return;
  if (!loop || (origin->base && !isFixedIn(origin->base, *loop, evaluator)))
    return pending.ranges.reset();
  for (Interval &range : *pending.ranges) {
    std::optional<Progression> begin =
        findProgression(range.begin, *loop, evaluator);
    std::optional<Progression> end =
        findProgression(range.end, *loop, evaluator);
    if (!begin || !end || begin->stride != end->stride)
      return pending.ranges.reset();
    if (begin->stride == 0)
      continue;
    RangeProver prover = getProver(loop->getHeaderBlock());
    // The iteration that ran last is one before the current one.
    Poly moved = begin->stride * (evaluator.getIteration(*loop) - 1);
    // Where a stride is the size of the range, neither can be negative.
    if (begin->stride == end->first - begin->first ||
        prover.isAtMost(0, begin->stride))
      range = {begin->first, end->first + moved};
    else if (prover.isAtMost(begin->stride, 0))
      range = {begin->first + moved, end->first};
    else
      return pending.ranges.reset();
  }
}

/// Adds the elements of the earlier iterations to that of the last. `0 .. 4*n`
/// is empty where a later loop over `n` is skipped, but `4*n-4 .. 4*n` is not.
void WriteLiveness::Search::extendToStart(Pending &pending, const Loop &loop) {
  if (!pending.ranges || pending.isEmpty() ||
      (origin->base && !isFixedIn(origin->base, loop, evaluator)))
    return;
  for (Interval &range : *pending.ranges) {
    std::optional<Integer> size = (range.end - range.begin).getIfConstant();
    if (!size || *size <= 0)
      continue;
    if (std::optional<Progression> begin =
            findProgression(range.begin, loop, evaluator);
        begin && begin->stride == range.end - range.begin)
      range.begin = begin->first;
  }
}

/// If a write of `loop` starts at an end of a pending range and moves into it,
/// restates `pending` for the header, and returns a scope with the goal.
std::optional<WriteLiveness::Search::Scope>
WriteLiveness::Search::guessInduction(const Loop &loop, Pending &pending) {
  if (!pending.ranges || loop.getOps().size() > kMaxOps)
    return std::nullopt;
  for (Operation *op : loop.getOps()) {
    if (!location.mayWrite(op, /*inAnyIteration=*/true))
      continue;
    std::optional<Poly> offset;
    if (std::optional<AccessRange> written = findOwnRange(op, /*writes=*/true))
      offset = written->range.begin;
    else if (mem::isAnyCall(op))
      for (Value argument : op->getOperands())
        if (memopt::detail::isPointer(argument) && hasRoot(argument))
          offset = evaluator.locate(argument).offset;
    std::optional<Progression> moves =
        offset ? findProgression(*offset, loop, evaluator, /*skipsInner=*/true)
               : std::nullopt;
    if (!moves || moves->stride == 0)
      continue;
    std::optional<Integer> step = moves->stride.getIfConstant();
    Poly Interval::*side =
        step && *step < 0 ? &Interval::end : &Interval::begin;
    // With several ranges, the last one is the likeliest to be the array.
    Intervals &ranges = *pending.ranges;
    Interval *range = llvm::find_if(ranges, [&](const Interval &each) {
      return each.begin == moves->first;
    });
    range = range == ranges.end() ? &ranges.back() : range;
    std::swap(*range, ranges.front());
    // The loop may start in the middle of it, or before it.
    if (std::optional<Integer> skipped =
            (moves->first - ranges.front().begin).getIfConstant();
        step && *step > 0 && skipped && *skipped >= *step) {
      ranges.push_back({ranges.front().begin, moves->first});
      ranges.front().begin = moves->first;
    } else if (step && *step > 0 &&
               getProver(loop.getHeaderBlock())
                   .isAtMost(moves->first + *step, ranges.front().begin)) {
      ranges.front().begin = moves->first;
    }
    ranges.front().*side += moves->stride * evaluator.getIteration(loop);
    Scope scope{&loop, ranges};
    scope.goal->front().*side += moves->stride;
    return scope;
  }
  return std::nullopt;
}

/// Searches `loop` from its header, and hands its exits to `outer`. With
/// `isEntered`, that is the start of its first iteration.
bool WriteLiveness::Search::searchLoop(const Loop &loop, const Pending &pending,
                                       bool isEntered, Scope &outer) {
  auto tryWith = [&](Scope scope, const Pending &atHeader) {
    if (!visit(loop.getHeader(), nullptr, atHeader, scope) || !finish(scope))
      return false;
    llvm::append_range(outer.edges, scope.exits);
    return true;
  };
  Pending guess = pending;
  if (isEntered)
    if (std::optional<Scope> scope = guessInduction(loop, guess);
        scope && tryWith(std::move(*scope), guess))
      return true;
  // What is pending can only shrink, so this needs no check.
  return tryWith({&loop}, pending);
}

bool WriteLiveness::Search::take(FlowEdge edge, Pending pending, Scope &scope) {
  // The write would have been undefined.
  if (pending.hasRoot && root && edge.needsNull(root) &&
      !cast<LLVM::LLVMPointerType>(root.getType()).getAddressSpace() &&
      !mem::hasLLVMAttribute(info.op, "null_pointer_is_valid"))
    return true;
  if (scope.loop && !scope.loop->contains(edge.to)) {
    scope.exits.push_back({edge, std::move(pending)});
    return true;
  }
  if (scope.loop && edge.to == scope.loop->getHeader())
    return pending.isEmpty() || !scope.goal ||
           reachesGoal(edge, pending, scope) || fail(nullptr);
  if (const Loop *left = loops.getLoopFor(edge.from);
      left && !left->contains(edge.to))
    extendToStart(pending, *left);
  learn(edge, pending, scope);
  if (pending.isEmpty())
    return true;

  const Loop *loop = loops.getLoopFor(edge.to);
  loop = loop && loop->getHeader() == edge.to ? loop : nullptr;
  bool isEntered = loop && !loop->contains(edge.from);
  if (edge.goesBack())
    widen(pending, isEntered ? nullptr : loop);
  SmallVector<Pending, 1> &states = scope.seen[edge.to];
  if (llvm::is_contained(states, pending))
    return true;
  if (states.size() == kStatesPerNode || !budget.steps)
    return fail(nullptr);
  --budget.steps;
  states.push_back(pending);
  return loop ? searchLoop(*loop, pending, isEntered, scope)
              : visit(edge.to, nullptr, std::move(pending), scope);
}

bool WriteLiveness::Search::finish(Scope &scope) {
  while (!scope.edges.empty()) {
    auto [edge, pending, others] = scope.edges.pop_back_val();
    if (!others.empty())
      scope.edges.push_back({others.back(), pending, others.drop_back()});
    if (!take(edge, std::move(pending), scope))
      return false;
  }
  return true;
}

Operation *WriteLiveness::Search::run(WriteLiveness &liveness,
                                      const LocationModRef &written,
                                      Operation *write, FlowNode *node,
                                      std::optional<FlowEdge> edge) {
  FunctionInfo &info =
      liveness.getInfo(write->getParentOfType<FunctionOpInterface>());
  bool isStore = isa<LLVM::StoreOp>(write) || written.getAccess().type;
  for (bool isRough : {true, false}) {
    if (isRough && !isStore)
      continue;
    SearchBudget budget{isStore ? kStepsForStore : kSteps,
                        isStore ? kQuestionsForStore : kQuestions};
    Search search(liveness, info, written, budget, isRough);
    Pending pending;
    if (!isRough)
      search.origin = findRange(written.getAccess(), write, info.evaluator);
    if (search.origin) {
      auto [begin, end] = search.origin->range;
      Poly size = search.getProver(write->getBlock()).openSize(end - begin);
      pending.ranges = Intervals{{begin, begin + size}};
    }
    Scope scope;
    if (edge)
      scope.edges.push_back({*edge, pending});
    if ((!edge && !search.visit(node, write->getNextNode(), pending, scope)) ||
        !search.finish(scope))
      return budget.reader ? budget.reader : write;
  }
  return nullptr;
}

//===----------------------------------------------------------------------===//
// WriteLiveness
//===----------------------------------------------------------------------===//

WriteLiveness::WriteLiveness(const ModRefAnalysis &modRef,
                             const AliasQueries &queries)
    : modRef(modRef), queries(queries) {}

WriteLiveness::~WriteLiveness() = default;

WriteLiveness::FunctionInfo &
WriteLiveness::getInfo(FunctionOpInterface function) {
  std::unique_ptr<FunctionInfo> &info = functions[function];
  if (!info)
    info = std::make_unique<FunctionInfo>(function, modRef, queries);
  return *info;
}

const LoopInfo &WriteLiveness::getLoops(FunctionOpInterface function) {
  return getInfo(function).function.nest.loops;
}

void WriteLiveness::release(FunctionOpInterface function) {
  if (!getInfo(function).isCallee)
    functions.erase(function);
}

bool WriteLiveness::maySpin(FlowNode *node) {
  if (!node->graph->hasCycle())
    return false;
  FunctionInfo &info =
      getInfo(node->end->getParentOfType<FunctionOpInterface>());
  if (!info.endlessLoops)
    info.endlessLoops.emplace(llvm::from_range, findEndlessLoops(info.op));
  if (!info.endlessLoops->contains(node->end))
    return false;
  // A loop that counts up to a limit needs no promise that it ends.
  const LoopInfo &loops = info.function.nest.loops;
  const Loop *loop = loops.getLoopFor(node);
  if (!loop || loops.hasOtherCycle() ||
      llvm::any_of(node->outgoing, [&](FlowEdge edge) {
        return edge.goesBack() && edge.to != loop->getHeader();
      }))
    return true;
  const InductionVariables &counters = info.function.getCounters(*loop);
  return !counters.limit || !counters.getExactMain();
}

Operation *WriteLiveness::findReader(const LocationModRef &written,
                                     Operation *write, FlowNode *node) {
  return Search::run(*this, written, write, node, std::nullopt);
}

Operation *WriteLiveness::findReader(const LocationModRef &written,
                                     Operation *write, FlowEdge edge) {
  return Search::run(*this, written, write, nullptr, edge);
}
