//===- MergePartitions.cpp - Trade precision for fewer tokens -------------===//
//
// Any merge is sound. Greedily take the one that saves most tokens for the
// fewest false conflicts, that is, pairs of a load of one partition and a
// writer of the other alone. Merging what is never written, or always touched
// together, costs nothing.
//
// Complexity: O(G * P^3) for G groups of ops and P <= 63 partitions.
//
//===----------------------------------------------------------------------===//

#include "MergePartitions.h"

#include "memopt/Dialect/Mem/IR/Tokens.h"

#include <numeric>

using namespace llvm;
using namespace memopt;
using mem::bit;
using mem::indicesOf;
using mem::TokenMask;
using memopt::detail::OpGroup;

/// A function's loads take at most this many states on average, and its calls
/// this many beside the I/O token. The slack keeps small functions precise.
static constexpr unsigned kStatesPerLoad = 2, kStatesPerCall = 4, kSlack = 4;
/// Pairwise facts can often get a load past a store, but not past a call.
static constexpr unsigned kCallWeight = 8;

namespace {
/// For each two partitions, how much of something has both.
class PairCounts {
public:
  explicit PairCounts(unsigned size) : size(size), counts(size * size) {}

  void add(TokenMask mask, unsigned amount) {
    for (unsigned a : indicesOf(mask))
      for (unsigned b : indicesOf(mask))
        counts[a * size + b] += amount;
  }
  double both(unsigned a, unsigned b) const { return counts[a * size + b]; }
  double onlyFirst(unsigned a, unsigned b) const {
    return both(a, a) - both(a, b);
  }

private:
  unsigned size;
  std::vector<unsigned> counts;
};
} // namespace

static bool isOverBudget(ArrayRef<OpGroup> groups, OpGroup::Kind kind,
                         unsigned perOp) {
  size_t used = 0, allowed = kSlack;
  for (const OpGroup &group : groups)
    if (group.kind == kind) {
      used += group.count * popcount(group.touched);
      allowed += group.count * perOp;
    }
  return used > allowed;
}

SmallVector<unsigned>
memopt::detail::mergePartitions(MutableArrayRef<OpGroup> groups, unsigned count,
                                unsigned limit) {
  SmallVector<unsigned> mergedInto(count);
  std::iota(mergedInto.begin(), mergedInto.end(), 0);
  TokenMask left = bit(count) - 1;
  while (true) {
    bool tooMany = static_cast<unsigned>(popcount(left)) > limit;
    bool costlyLoads = isOverBudget(groups, OpGroup::Load, kStatesPerLoad);
    bool costlyCalls = isOverBudget(groups, OpGroup::Call, kStatesPerCall);
    if (!tooMany && !costlyLoads && !costlyCalls)
      break;

    PairCounts loads(count), writers(count), savings(count);
    for (const OpGroup &group : groups) {
      bool isCall = group.kind == OpGroup::Call;
      if (group.kind == OpGroup::Load)
        loads.add(group.touched, group.count);
      writers.add(group.written, group.count * (isCall ? kCallWeight : 1));
      if (isCall ? costlyCalls : group.kind == OpGroup::Load && costlyLoads)
        savings.add(group.touched, group.count);
    }
    double best = HUGE_VAL;
    unsigned kept = 0, dropped = 0;
    for (unsigned b : indicesOf(left))
      for (unsigned a : indicesOf(left & (bit(b) - 1))) {
        double saved = savings.both(a, b) + tooMany;
        double conflicts = loads.onlyFirst(a, b) * writers.onlyFirst(b, a) +
                           loads.onlyFirst(b, a) * writers.onlyFirst(a, b);
        if (saved > 0 && (conflicts + 1) / saved < best)
          std::tie(best, kept, dropped) =
              std::tuple((conflicts + 1) / saved, a, b);
      }

    left &= ~bit(dropped);
    llvm::replace(mergedInto, dropped, kept);
    for (OpGroup &group : groups)
      for (TokenMask *mask : {&group.touched, &group.written})
        if (*mask & bit(dropped))
          *mask = (*mask & ~bit(dropped)) | bit(kept);
  }
  for (unsigned &partition : mergedInto)
    partition = popcount(left & (bit(partition) - 1));
  return mergedInto;
}
