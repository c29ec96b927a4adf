//===- ModRef.h - What each function and op may read and write --*- C++ -*-===//

#ifndef MEMOPT_ANALYSIS_MODREF_H
#define MEMOPT_ANALYSIS_MODREF_H

#include "memopt/Analysis/PointsTo.h"

namespace memopt {

/// What an op does, with all that it calls. The sets leave out objects that
/// nothing can write. Equal sets are one object in memory.
struct Effects {
  const ObjectSet *reads = nullptr;
  const ObjectSet *writes = nullptr;
  /// It may unwind, `longjmp` or end the process.
  bool mayExit = false;
  /// It cannot be erased, merged or moved, whatever it reads and writes.
  bool observable = false;
  bool returnsTwice = false;
  /// It is a call that only allocates, or only frees.
  bool onlyAllocates = false;
  bool onlyFrees = false;
};

class ModRefAnalysis {
public:
  ModRefAnalysis(mlir::ModuleOp module, const PointsToAnalysis &pointsTo);
  ~ModRefAnalysis();

  /// Null for an op that touches no memory. For an `llvm.func` with a body, the
  /// effects of that body as its callers see them.
  const Effects *getEffects(mlir::Operation *op) const;

  /// Whether it is a constant, a function, or a global that nothing writes.
  bool isImmutable(ObjectId object) const;

  /// Whether anything that runs after `function` has ended can reach `object`.
  bool outlives(ObjectId object, mlir::LLVM::LLVMFuncOp function) const;

  const PointsToAnalysis &getPointsTo() const { return pointsTo; }

private:
  struct Results;
  class Builder;

  const PointsToAnalysis &pointsTo;
  std::unique_ptr<Results> results;
};

/// For each loop of `function` that may never end, a terminator that each of
/// its iterations runs. Covers irreducible loops and `scf.while`.
llvm::SmallVector<mlir::Operation *>
findEndlessLoops(mlir::LLVM::LLVMFuncOp function);

} // namespace memopt

#endif // MEMOPT_ANALYSIS_MODREF_H
