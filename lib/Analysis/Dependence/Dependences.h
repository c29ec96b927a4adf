//===- Dependences.h - What the iterations of a loop share ------*- C++ -*-===//

#ifndef MEMOPT_LIB_ANALYSIS_DEPENDENCE_DEPENDENCES_H
#define MEMOPT_LIB_ANALYSIS_DEPENDENCE_DEPENDENCES_H

#include "AtomSystem.h"

namespace memopt::loops {

/// Answers for the evaluator's scope, which is a loop.
class DependenceFinder {
public:
  /// Past these limits, two accesses are taken to meet.
  struct Effort {
    /// How many questions the solver is asked.
    unsigned questions;
    /// How many values may wrap in one. Each makes it much slower.
    unsigned wraps;
  };
  DependenceFinder(Evaluator &evaluator, Effort effort);

  /// Stops once it has found `limit` dependences.
  Verdict run(unsigned limit);

  enum class When { InOneIteration, FirstEarlier };
  /// Whether the two may touch the same byte.
  bool mayMeet(const MemoryAccess &first, const MemoryAccess &second,
               When when);

  llvm::SmallVector<Dependence, 0> dependences;
  llvm::SmallVector<Reduction, 0> reductions;

private:
  bool isInside(mlir::Block *block) const;
  bool dependsOnCountersOnly(mlir::Value value);
  bool isPrivate(const MemoryAccess &access) const;
  /// Where each of two accesses lies in one dimension. An address has one.
  using SpanPair = std::array<Span, 2>;
  llvm::SmallVector<SpanPair, 2> getSpans(const MemoryAccess &first,
                                          const MemoryAccess &second);
  bool mayOverlap(const MemoryAccess &first, const MemoryAccess &second,
                  When when);
  void boundIterations(AtomSystem &system, const Poly &iteration);
  void findInMemory(unsigned limit);
  void findInValues();
  void findInControl();

  Evaluator &evaluator;
  Function &function;
  const Loop &loop;
  /// By slot, the ops in the loop that start its lifetime.
  llvm::DenseMap<mlir::Value, llvm::SmallVector<mlir::Operation *, 1>> starts;
  bool declaresScopes = false;
  Effort left;
};

} // namespace memopt::loops

#endif // MEMOPT_LIB_ANALYSIS_DEPENDENCE_DEPENDENCES_H
