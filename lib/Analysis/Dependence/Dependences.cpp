//===- Dependences.cpp - What the iterations of a loop share --------------===//
//
// Two accesses with one base depend on each other if, in two different
// iterations, each touches a byte at the same offset. That is a system of
// inequalities. For `a[i + 1] = a[i]` it is `i + 1 == j` and `i < j`, which has
// a solution, so there is a flow dependence. Accesses with different bases may
// depend on each other unless their objects or their TBAA types differ.
//
// Complexity: quadratic in the loop's accesses. Past a budget, every pair is
// taken to depend.
//
//===----------------------------------------------------------------------===//

#include "Dependences.h"

#include "Reductions.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::loops;
using DependenceKind = Dependence::Kind;

/// How many values an exit's test may be made of.
static constexpr unsigned kMaxValues = 64;
/// How many pairs of accesses are compared in one loop.
static constexpr unsigned kMaxPairs = 100000;

DependenceFinder::DependenceFinder(Evaluator &evaluator, Effort effort)
    : evaluator(evaluator), function(evaluator.function),
      loop(*evaluator.scope), left(effort) {
  for (Operation *op : loop.getOps()) {
    if (isa<LLVM::LifetimeStartOp, mem::LifetimeStartOp>(op))
      starts[op->getOperand(0)].push_back(op);
    declaresScopes |= isa<LLVM::NoAliasScopeDeclOp>(op);
  }
}

bool DependenceFinder::isInside(Block *block) const {
  return loop.contains(block);
}

/// Whether it is of a variable that each iteration has anew.
bool DependenceFinder::isPrivate(const MemoryAccess &access) const {
  if (access.root.view) {
    Operation *op = getUnderlyingBuffer(access.root.view).getDefiningOp();
    MemoryModel model =
        op && mem::isForeign(op) ? getMemoryModel(op) : MemoryModel();
    return model.allocates() && !model.source && loop.contains(op) &&
           !cast<BaseMemRefType>(op->getResultTypes()[0]).getMemorySpace();
  }
  auto found = starts.find(access.root.address.base);
  return found != starts.end() &&
         llvm::any_of(found->second, [&](Operation *start) {
           return start == access.op ||
                  function.nest.dominance.properlyDominates(start, access.op);
         });
}

/// A counter that wraps comes back to its first value after a fixed number of
/// steps. A loop that ends does so before that.
void DependenceFinder::boundIterations(AtomSystem &system,
                                       const Poly &iteration) {
  const InductionVariables &counters = function.getCounters(loop);
  if (!counters.limit || counters.getExactMain())
    return;
  const InductionVariable &main = counters.all[0];
  auto hints = loop.getAnchor()->getAttrOfType<LLVM::LoopAnnotationAttr>(
      "loop_annotation");
  bool mustEnd =
      loop.getExits().size() == 1 &&
      llvm::none_of(
          loop.getOps(),
          [&](Operation *op) { return isObservable(op, function.program); }) &&
      ((hints && loop.getBackEdges().size() == 1 && hints.getMustProgress() &&
        hints.getMustProgress().getValue()) ||
       mem::hasLLVMAttribute(
           loop.getAnchor()->getParentOfType<FunctionOpInterface>(),
           "mustprogress"));
  if (!mustEnd && (std::abs(main.constantStep) != 1 ||
                   counters.limit->kind == LoopBound::Kind::UpTo))
    return;
  Integer period = powerOfTwo(main.value.getType().getIntOrFloatBitWidth() -
                              llvm::countr_zero<uint64_t>(main.constantStep));
  system.requireAtLeastZero(Poly(period - 1) - iteration);
}

/// Decides the commonest case without the solver: both move by one constant
/// stride, from a constant distance, and stay within that stride.
static std::optional<bool> meetInStride(Evaluator &evaluator, const Span &first,
                                        const Span &second,
                                        const Poly &iteration,
                                        DependenceFinder::When when) {
  std::optional<Integer> gap = (second.offset - first.offset).getIfConstant(),
                         firstSize = first.size.getIfConstant(),
                         secondSize = second.size.getIfConstant();
  if (!gap || !firstSize || !secondSize || first.mayWrap || second.mayWrap)
    return std::nullopt;
  SmallVector<unsigned> moving =
      llvm::filter_to_vector(iteration.getVariables(), [&](unsigned number) {
        return evaluator.getAtom(number).loop == evaluator.scope;
      });
  auto [coefficient, rest] = first.offset.divide(moving[0]);
  std::optional<Integer> stride = coefficient.getIfConstant();
  if (!stride || !evaluator.isInvariant(rest))
    return std::nullopt;
  if (when == DependenceFinder::When::InOneIteration || *stride == 0)
    return *gap < *firstSize && -*gap < *secondSize;
  if (std::max(*firstSize - *gap, *secondSize + *gap) <= abs(*stride))
    return false;
  return std::nullopt;
}

/// It leaves out the dimensions of which too little is known, and is empty if
/// the two may have different bases.
auto DependenceFinder::getSpans(const MemoryAccess &first,
                                const MemoryAccess &second)
    -> SmallVector<SpanPair, 2> {
  SmallVector<SpanPair, 2> pairs;
  const Address &one = first.root.address, &other = second.root.address;
  if (!one.isInBuffer() && !other.isInBuffer()) {
    std::optional<Span> left = evaluator.getSpan(first),
                        right = evaluator.getSpan(second);
    if (left && right && left->hasSameBase(*right))
      pairs.push_back({*left, *right});
  } else if (evaluator.haveFixedBase(one, other)) {
    for (auto [own, others] : llvm::zip_equal(one.subscripts, other.subscripts))
      if (std::optional<Span> left = evaluator.getSpan(own),
          right = evaluator.getSpan(others);
          left && right)
        pairs.push_back({*left, *right});
  }
  return pairs;
}

bool DependenceFinder::mayOverlap(const MemoryAccess &first,
                                  const MemoryAccess &second, When when) {
  SmallVector<SpanPair, 2> pairs = getSpans(first, second);
  if (pairs.empty())
    return true;
  Poly iteration = evaluator.getIteration(loop);
  for (const SpanPair &spans : pairs)
    if (std::optional<bool> meet =
            meetInStride(evaluator, spans[0], spans[1], iteration, when);
        meet && (!*meet || pairs.size() == 1))
      return *meet;
  if (!left.questions)
    return true;
  --left.questions;

  AtomSystem system(evaluator);
  SmallVector<Poly, 2> distances(pairs.size());
  Poly iterations[2];
  for (unsigned side : {0, 1}) {
    for (auto [spans, distance] : llvm::zip_equal(pairs, distances)) {
      Poly within = system.addUnknown();
      system.requireAtLeastZero(within);
      system.requireAtLeastZero(system.place(spans[side].size, side) - 1 -
                                within);
      distance +=
          (system.place(spans[side].offset, side) + within) * (side ? 1 : -1);
    }
    iterations[side] = system.place(iteration, side);
    boundIterations(system, iterations[side]);
  }
  if (pairs[0][0].mayWrap || pairs[0][1].mayWrap)
    distances[0] +=
        system.addWraps(function.program.queries.getLayout().getIndexWidth());
  if (when == When::FirstEarlier)
    system.requireAtLeastZero(iterations[1] - iterations[0] - 1);
  else
    system.requireZero(iterations[1] - iterations[0]);
  for (const Poly &distance : distances)
    system.requireZeroExactly(distance);
  system.assume(evaluator.getFactsAt(first.op->getBlock()), 0);
  system.assume(evaluator.getFactsAt(second.op->getBlock()), 1);
  return system.countWraps() > left.wraps || system.maySolve();
}

bool DependenceFinder::mayMeet(const MemoryAccess &first,
                               const MemoryAccess &second, When when) {
  if (!function.accesses.mayAlias(first, second) ||
      (!declaresScopes &&
       AliasQueries::areDisjointByScopes(first.root, second.root)))
    return false;
  if (when == When::FirstEarlier && isPrivate(first) && isPrivate(second))
    return false;
  return mayOverlap(first, second, when);
}

void DependenceFinder::findInMemory(unsigned limit) {
  SmallVector<const MemoryAccess *> all = function.accesses.get(loop.getOps());
  DenseMap<Operation *, Reduction> updates;
  for (const MemoryAccess *access : all)
    if (isPlainLoad(access->op) && !access->root.view)
      if (std::optional<Reduction> update =
              matchUpdate(function, loop, access->op))
        updates[update->load] = updates[update->store] = *update;

  llvm::SetVector<Operation *> reducing;
  unsigned pairs = 0;
  auto check = [&](const MemoryAccess *source, const MemoryAccess *sink,
                   DependenceKind kind) {
    bool isSpent = ++pairs > kMaxPairs;
    if (dependences.size() >= limit ||
        (!isSpent && !mayMeet(*source, *sink, When::FirstEarlier)))
      return;
    auto one = updates.find(source->op), other = updates.find(sink->op);
    if (!isSpent && one != updates.end() && other != updates.end() &&
        commute(one->second, other->second))
      reducing.insert_range(std::array{one->second.load, other->second.load});
    else if (llvm::none_of(dependences, [&](const Dependence &old) {
               return old.source == source->op && old.sink == sink->op;
             }))
      dependences.push_back({kind, source->op, sink->op});
  };
  SmallVector<const MemoryAccess *> reads, writes;
  for (const MemoryAccess *access : all)
    (access->writes ? writes : reads).push_back(access);
  for (DependenceKind kind :
       {DependenceKind::Flow, DependenceKind::Anti, DependenceKind::Output})
    for (const MemoryAccess *source :
         kind == DependenceKind::Anti ? reads : writes)
      if (dependences.size() < limit)
        for (const MemoryAccess *sink :
             kind == DependenceKind::Flow ? reads : writes)
          check(source, sink, kind);
  for (Operation *load : reducing)
    reductions.push_back(updates.at(load));
}

bool DependenceFinder::dependsOnCountersOnly(Value value) {
  Invariants &invariants = function.getInvariants(&loop);
  llvm::SetVector<Value> parts;
  parts.insert(lookThroughPhis(value));
  for (size_t i = 0; i < parts.size(); ++i) {
    Operation *op = parts[i].getDefiningOp();
    if (invariants.isInvariant(parts[i]) ||
        function.getCounters(loop).find(parts[i]))
      continue;
    if (!op || i > kMaxValues || !isArithmetic(op))
      return false;
    parts.insert_range(llvm::map_range(op->getOperands(), lookThroughPhis));
  }
  return true;
}

void DependenceFinder::findInValues() {
  auto getDefinition = [&](Value value) {
    return value && value.getDefiningOp() ? value.getDefiningOp()
                                          : loop.getAnchor();
  };
  // The values that may be used after the loop, or that are reported already.
  DenseSet<Value> settled;
  for (const Recurrence &recurrence : loop.getRecurrences()) {
    auto users = llvm::filter_to_vector(recurrence.value.getUsers(),
                                        std::not_fn(isDebugOp));
    bool isResult =
        isCountedLoop(loop.getAnchor()) &&
        !function.getCounters(loop).find(recurrence.value) &&
        cast<BlockArgument>(recurrence.value).getArgNumber() &&
        !loop.getAnchor()
             ->getResult(cast<BlockArgument>(recurrence.value).getArgNumber() -
                         1)
             .use_empty();
    if ((users.empty() && !isResult) || recurrence.next == recurrence.value ||
        function.getCounters(loop).find(recurrence.value))
      continue;
    if (std::optional<Reduction> reduction =
            matchReduction(function, loop, recurrence, settled)) {
      reductions.push_back(*reduction);
      continue;
    }
    settled.insert_range(std::array{recurrence.value, recurrence.next});
    dependences.push_back({DependenceKind::Value,
                           getDefinition(recurrence.next),
                           users.empty() ? loop.getAnchor() : users.back()});
  }

  // What the last iteration leaves behind depends on which one that is.
  auto checkUses = [&](Value value) {
    for (OpOperand &use : value.getUses()) {
      Operation *user = use.getOwner();
      bool leaves = !isInside(user->getBlock());
      if (!leaves && !isCountedLoop(loop.getAnchor()))
        leaves = llvm::any_of(getReceivers(use), [&](Value receiver) {
          return !isInside(receiver.getParentBlock()) && !receiver.use_empty();
        });
      if (leaves && !isDebugOp(user) && !mem::isToken(value) &&
          !dependsOnCountersOnly(value) &&
          settled.insert(lookThroughPhis(value)).second)
        dependences.push_back(
            {DependenceKind::Value, getDefinition(value), user});
    }
  };
  DenseSet<Block *> blocks;
  for (Operation *op : loop.getOps()) {
    if (blocks.insert(op->getBlock()).second)
      llvm::for_each(op->getBlock()->getArguments(), checkUses);
    llvm::for_each(op->getResults(), checkUses);
  }
}

void DependenceFinder::findInControl() {
  for (const LoopExit &exit : loop.getExits())
    if (!exit.stays || !dependsOnCountersOnly(exit.stays->condition))
      dependences.push_back(
          {DependenceKind::Control, exit.branch, loop.getAnchor()});
  if (loop.getExits().empty() && !isCountedLoop(loop.getAnchor()))
    dependences.push_back(
        {DependenceKind::Control, loop.getAnchor(), loop.getAnchor()});
}

Verdict DependenceFinder::run(unsigned limit) {
  if (const auto *observable = llvm::find_if(
          loop.getOps(),
          [&](Operation *op) { return isObservable(op, function.program); });
      observable != loop.getOps().end())
    dependences.push_back({DependenceKind::Effect, *observable, *observable});
  findInValues();
  findInControl();
  size_t others = dependences.size();
  if (others < limit || limit > 1)
    findInMemory(others + limit);
  // Those in memory say the most.
  std::rotate(dependences.begin(), dependences.begin() + others,
              dependences.end());
  if (!dependences.empty()) {
    dependences.truncate(std::min<size_t>(dependences.size(), limit));
    return Verdict::Dependent;
  }
  return reductions.empty() ? Verdict::Independent : Verdict::Reduction;
}
