//===- Frequencies.cpp - How often each node of a function runs -----------===//
//
// Loops are summed up from the inside out, as in Wu and Larus, "Static Branch
// Frequency and Program Profile Analysis". One unit of mass starts at a loop's
// header and is split at each branch. An inner loop passes all that enters it
// on to its exits. If a tenth of the mass leaves the loop, its trip count is
// ten.
//
// Where the exits have no weights, the trip count is a guess. Mass on an
// irreducible back edge is dropped.
//
// Complexity: linear in the edges, and in the exits of each loop.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/ControlFlow/Frequencies.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace memopt;

/// The weight of an edge that is hardly ever taken, beside one of weight 1.
static constexpr double kColdWeight = 1e-3;
/// Keeps the frequencies in a deep nest finite.
static constexpr double kMaxFrequency = 1e30;

std::optional<double> memopt::getBranchWeight(Operation *branch,
                                              unsigned index) {
  unsigned count = isa<scf::IfOp>(branch) ? 2 : branch->getNumSuccessors();
  if (count < 2)
    return std::nullopt;
  auto weights = branch->getAttrOfType<DenseI32ArrayAttr>("branch_weights");
  if (!weights || weights.size() != count)
    return std::nullopt;
  return uint32_t(weights[index]);
}

std::optional<double> memopt::getEntryCount(Operation *function) {
  auto count = function->getAttrOfType<IntegerAttr>("function_entry_count");
  return count
             ? std::optional(count.getValue().roundToDouble(/*isSigned=*/false))
             : std::nullopt;
}

bool memopt::stopsOrThrows(Operation *end) {
  // A call that throws is an invoke whose normal successor cannot be reached.
  if (end->getNumSuccessors() == 2 && !isConditionalBranch(end) &&
      isa<LLVM::LandingpadOp>(end->getSuccessor(1)->front()))
    end = &end->getSuccessor(0)->front();
  return isa<LLVM::UnreachableOp>(end);
}

/// Whether control goes from `node` only to a stop or to an exception handler.
static bool isCold(FlowNode *node) {
  return stopsOrThrows(node->end) ||
         (!node->after && isa<LLVM::LandingpadOp>(node->block->front()));
}

/// The weight of `edge` beside the other edges of its source.
double Frequencies::getWeight(FlowEdge edge) const {
  Operation *end = edge.from->end;
  if (std::optional<double> weight = getBranchWeight(end, edge.index))
    return *weight + kColdWeight;
  if (edge.isBranch() && isCold(edge.to))
    return kColdWeight;
  // A loop op is taken to run its body.
  if (!edge.isBranch() && edge.to->after == end &&
      llvm::any_of(edge.from->outgoing, [&](FlowEdge other) {
        const Loop *entered = loops.getLoopFor(other.to);
        return entered && entered->getRegionOp() == end;
      }))
    return 0;
  if (const Loop *loop = loops.getLoopFor(edge.from);
      loop && !loop->contains(edge.to))
    return 1 / (kGuessedTripCount - 1);
  // Two numbers are more often different than equal, unless one is a bit.
  std::optional<Comparison> test;
  if (std::optional<Guard> guard = edge.getGuard())
    test = getComparison(*guard);
  bool needsEquality = test && test->kind == Comparison::Kind::Equal &&
                       !test->left.getDefiningOp<LLVM::AndOp>();
  return needsEquality ? 0.6 : 1;
}

/// Sends a mass of 1 from the header of `loop`, or from the function's entry if
/// that is null, through its outline.
void Frequencies::propagate(const Loop *loop, TripCountGuess guess) {
  ArrayRef<FlowNode *> outline = loop ? loop->getOutline() : loops.getOutline();
  DenseMap<FlowNode *, double> masses{{outline.front(), 1}};
  llvm::SmallMapVector<FlowNode *, double, 2> exits;
  // The nodes that some path reaches by guesses alone.
  DenseSet<FlowNode *> guessed{outline.front()};
  bool hasWeights = false, hasGuess = false;
  auto send = [&](FlowNode *from, FlowNode *to, double mass, bool isWeighted) {
    if (loop && !loop->contains(to)) {
      exits[to] += mass;
      hasWeights |= isWeighted;
      hasGuess |= !isWeighted && !isCold(to);
    } else if (to->order > from->order) {
      masses[to] += mass;
      if (!isWeighted && mass > 0 && !isCold(to) && guessed.contains(from))
        guessed.insert(to);
    }
  };
  for (FlowNode *node : outline) {
    double mass = masses.lookup(node);
    double share = guessed.contains(node) ? std::max(mass, leastShare) : mass;
    if (const Loop *inner = loops.getLoopFor(node); inner != loop) {
      LoopFlow &flow = flows[inner];
      flow.entries = share;
      for (auto [target, share] : flow.exits)
        send(node, target, mass * share, flow.isProfiled);
      continue;
    }
    local[node->number] = share;
    auto weights = llvm::map_to_vector(
        node->outgoing, [&](FlowEdge edge) { return getWeight(edge); });
    double total = llvm::sum_of(weights);
    for (auto [edge, weight] : llvm::zip_equal(node->outgoing, weights))
      send(node, edge.to, mass * weight / total,
           getBranchWeight(node->end, edge.index).has_value());
  }
  if (!loop)
    return;

  LoopFlow &flow = flows[loop];
  double leaving = llvm::sum_of(llvm::make_second_range(exits));
  for (auto [target, mass] : exits)
    flow.exits.emplace_back(target, leaving > 0 ? mass / leaving : 0);
  // In a deep nest, each loop would otherwise list the exits of all within it.
  constexpr size_t kMostExits = 64;
  if (loop->getHeight() > kMostExits && flow.exits.size() > kMostExits) {
    llvm::sort(flow.exits, [](auto a, auto b) {
      return std::pair(a.second, a.first->order) >
             std::pair(b.second, b.first->order);
    });
    flow.exits.truncate(kMostExits);
  }
  Operation *op = loop->getRegionOp();
  auto given = op ? op->getAttrOfType<FloatAttr>(kTripCountAttr) : nullptr;
  flow.isProfiled = given || (hasWeights && !hasGuess && leaving > 0);
  if (flow.isProfiled)
    flow.trips = given ? given.getValueAsDouble() : 1 / leaving;
  else
    flow.trips = guess ? guess(*loop) : kGuessedTripCount;
  LDBG("frequencies") << "loop at " << loop->getAnchor()->getLoc() << " runs "
                      << flow.trips << " times, "
                      << (flow.isProfiled ? "by its weights" : "at a guess");
}

Frequencies::Frequencies(const LoopInfo &loops, TripCountGuess guess,
                         double leastShare)
    : loops(loops), leastShare(leastShare),
      local(loops.getGraph().getNumberLimit()), absolute(local.size()) {
  for (const Loop *loop : llvm::reverse(loops.getLoops()))
    propagate(loop, guess);
  propagate(nullptr, guess);
  for (FlowNode *node : loops.getGraph().getNodes()) {
    const Loop *loop = loops.getLoopFor(node);
    double share = local[node->number];
    if (loop && node == loop->getHeader()) {
      share = flows[loop].entries * flows[loop].trips;
      loop = loop->getParent();
    }
    absolute[node->number] =
        std::min(share * (loop ? get(loop->getHeader()) : 1), kMaxFrequency);
  }
}

double Frequencies::getPerIteration(FlowNode *node, const Loop &loop) const {
  if (!loop.contains(node))
    return 0;
  double frequency = local[node->number];
  for (const Loop *inner = loops.getLoopFor(node); inner != &loop;
       inner = inner->getParent())
    frequency *= flows.at(inner).entries * flows.at(inner).trips;
  return frequency;
}

std::optional<double>
Frequencies::getProfiledTripCount(const Loop &loop) const {
  const LoopFlow &flow = flows.at(&loop);
  return flow.isProfiled ? std::optional(flow.trips) : std::nullopt;
}
