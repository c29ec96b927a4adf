//===- TypeLayout.h - Sizes and offsets of LLVM types -----------*- C++ -*-===//

#ifndef MEMOPT_UTILS_TYPELAYOUT_H
#define MEMOPT_UTILS_TYPELAYOUT_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/TargetParser/Triple.h"

#include <memory>
#include <shared_mutex>

namespace memopt {

/// The target that `module` names, or else the host.
llvm::Triple getTriple(mlir::ModuleOp module);

/// How LLVM lays a type out in memory.
struct TypeLayout {
  /// The bytes that a load or store touches.
  uint64_t storeSize;
  /// The distance between the elements of an array.
  uint64_t stride;
  /// Zero if unknown.
  uint64_t alignment;
  llvm::SmallVector<uint64_t, 0> fieldOffsets;
};

/// `mlir::DataLayout` has no field offsets, packs the fields after an
/// `x86_fp80` closer than LLVM does, and cannot be shared by threads. This can.
class Layout {
public:
  explicit Layout(mlir::ModuleOp module);

  /// Null if `type` has no fixed size, or if the module names no target and the
  /// answer depends on one.
  const TypeLayout *get(mlir::Type type) const;

  /// The width of address arithmetic in the default address space.
  unsigned getIndexWidth() const { return indexWidth; }
  bool isKnownLittleEndian() const { return littleEndian; }

private:
  const TypeLayout *getLocked(mlir::Type type) const;
  std::optional<TypeLayout> compute(mlir::Type type) const;
  std::optional<TypeLayout> computeScalar(mlir::Type type) const;

  mlir::DataLayout dataLayout;
  bool hasSpecification;
  bool littleEndian;
  unsigned pointerWidth = 64, indexWidth = 64;
  mutable std::shared_mutex mutex;
  mutable llvm::DenseMap<mlir::Type, std::unique_ptr<TypeLayout>> cache;
};

} // namespace memopt

#endif // MEMOPT_UTILS_TYPELAYOUT_H
