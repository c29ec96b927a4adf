//===- Invariants.h - Equal values, and ones that a loop keeps --*- C++ -*-===//

#ifndef MEMOPT_LIB_ANALYSIS_DEPENDENCE_INVARIANTS_H
#define MEMOPT_LIB_ANALYSIS_DEPENDENCE_INVARIANTS_H

#include "LoopNest.h"
#include "MemoryAccesses.h"

#include <unordered_map>

namespace memopt::loops {

/// Answers for one run of a loop, or of the function if that is null. It sees
/// what CSE and hoisting would, so that neither needs to have run.
class Invariants {
public:
  Invariants(const LoopNest &nest, MemoryAccesses &accesses, const Loop *scope);

  /// One value for all that compute the same from the same operands.
  mlir::Value getCanonical(mlir::Value value) { return get(value).canonical; }
  bool isInvariant(mlir::Value value) { return get(value).isInvariant; }
  /// Whether `op` is arithmetic, or a load of what the scope does not write.
  bool isRepeatable(mlir::Operation *op);

private:
  struct Info {
    mlir::Value canonical;
    bool isInvariant;
  };
  Info get(mlir::Value value);
  Info compute(mlir::Value value);

  const LoopNest &nest;
  MemoryAccesses &accesses;
  const Loop *scope;
  std::optional<llvm::SmallVector<const MemoryAccess *>> writes;
  llvm::DenseMap<mlir::Value, Info> known;
  std::unordered_multimap<size_t, mlir::Operation *> byHash;
  unsigned depth = 0;
};

} // namespace memopt::loops

#endif // MEMOPT_LIB_ANALYSIS_DEPENDENCE_INVARIANTS_H
