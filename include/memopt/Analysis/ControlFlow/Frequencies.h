//===- Frequencies.h - How often each node of a function runs ---*- C++ -*-===//
//
// The estimates come from branch weights where the IR has them, as it does
// after `-fprofile-use` or `__builtin_expect`, and otherwise from a guess. Only
// cost models may rely on them.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_ANALYSIS_CONTROLFLOW_FREQUENCIES_H
#define MEMOPT_ANALYSIS_CONTROLFLOW_FREQUENCIES_H

#include "memopt/Analysis/ControlFlow/LoopInfo.h"

namespace memopt {

/// The trip count of a loop of which nothing is known.
inline constexpr double kGuessedTripCount = 24;

/// On an op that repeats its regions, and so has no branch for weights: its
/// average trip count by a profile, as an `f64`.
inline constexpr llvm::StringLiteral kTripCountAttr = "memopt.trip_count";

/// The weight of the edge with that `index`, if `branch` has branch weights.
std::optional<double> getBranchWeight(mlir::Operation *branch, unsigned index);

/// How often `function` was called, by a profile.
std::optional<double> getEntryCount(mlir::Operation *function);

/// Whether a block that ends in `end` stops the program, or throws.
bool stopsOrThrows(mlir::Operation *end);

class Frequencies {
public:
  /// Returns a better guess than `kGuessedTripCount`, or that.
  using TripCountGuess = llvm::function_ref<double(const Loop &)>;

  /// Guesses multiply, so code behind a few branches comes out as rare. A
  /// client for which it is worse to miss hot code than to overrate cold code
  /// passes `leastShare`: guesses alone then leave each node at least that
  /// share of an iteration of its innermost loop.
  explicit Frequencies(const LoopInfo &loops, TripCountGuess guess = nullptr,
                       double leastShare = 0);

  /// How often `node` runs for each call of the function.
  double get(FlowNode *node) const { return absolute[node->number]; }
  /// How often `node` runs for each iteration of `loop`. It is zero if the loop
  /// does not contain it.
  double getPerIteration(FlowNode *node, const Loop &loop) const;
  /// How often the header of `loop` runs for each entry, if a profile says.
  std::optional<double> getProfiledTripCount(const Loop &loop) const;

private:
  struct LoopFlow {
    /// How often it is entered for each iteration of the loop round it.
    double entries = 0;
    double trips = 0;
    bool isProfiled = false;
    /// The nodes that it leaves to, with shares that add up to 1.
    llvm::SmallVector<std::pair<FlowNode *, double>, 2> exits;
  };

  double getWeight(FlowEdge edge) const;
  void propagate(const Loop *loop, TripCountGuess guess);

  const LoopInfo &loops;
  double leastShare;
  llvm::DenseMap<const Loop *, LoopFlow> flows;
  /// By `FlowNode::number`: for each iteration of its innermost loop, and for
  /// each call.
  std::vector<double> local, absolute;
};

} // namespace memopt

#endif // MEMOPT_ANALYSIS_CONTROLFLOW_FREQUENCIES_H
