//===- Predictions.h - The analyses' results, as tables ---------*- C++ -*-===//

#ifndef MEMOPT_LIB_INSTRUMENTATION_PREDICTIONS_H
#define MEMOPT_LIB_INSTRUMENTATION_PREDICTIONS_H

#include "memopt/Analysis/ModRef/Fields.h"
#include "memopt/Analysis/Partitions.h"
#include "memopt/RuntimeLibrary/CheckTables.h"

namespace memopt::check {

/// Whether the program can be told where `global` starts and ends.
bool isTracked(mlir::LLVM::GlobalOp global, const PointsToAnalysis &pointsTo);

/// Writes the records of RuntimeLibrary/CheckTables.h.
class Predictions {
public:
  explicit Predictions(const ModRefAnalysis &modRef);

  Ref<Object> getObject(ObjectId id);
  Ref<Function> getFunction(mlir::Operation *function);
  void setPartitions(mlir::Operation *function, const Partitions &partitions);
  Ref<Op> addOp(mlir::Operation *op, TokenUse tokens, bool mayRunOutsideCode);
  Ref<Access> addAccess(Ref<Op> op, mlir::Value pointer, Mode mode,
                        bool mayBeEmpty = false);
  /// For the objects that `pointer`, a result or a `byval` argument, is new in.
  Ref<Allocation> addAllocation(mlir::Value pointer, Ref<Access> access);

  std::string takeBytes() { return std::move(bytes); }

private:
  uint32_t append(const void *data, size_t size);
  template <typename T>
  Ref<T> add(const T &record) {
    return {append(&record, sizeof(T))};
  }
  template <typename T>
  List<T> addList(llvm::ArrayRef<T> records) {
    return {{append(records.data(), records.size() * sizeof(T))},
            uint32_t(records.size())};
  }
  Text getText(const std::string &text);
  uint32_t getFlags(ObjectId id) const;
  std::string describeOrigin(ObjectId id) const;
  Ref<Places> getPlaces(mlir::Value pointer);
  Ref<FieldSet> getFieldSet(const memopt::FieldSet *set);

  const ModRefAnalysis &modRef;
  const PointsToAnalysis &pointsTo;
  const detail::ModuleConstraints &problem;
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<ObjectId, 1>> objectsOf;
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<uint32_t, 1>> contextsOf;

  /// No record starts at zero.
  std::string bytes = std::string(4, '\0');
  llvm::StringMap<Text> texts;
  std::vector<Ref<Object>> objects;
  llvm::DenseMap<mlir::Operation *, Ref<Function>> functions;
  llvm::DenseMap<detail::Footprint::Key, Ref<Places>> places;
  llvm::DenseMap<const memopt::FieldSet *, Ref<FieldSet>> fieldSets;
};

} // namespace memopt::check

#endif // MEMOPT_LIB_INSTRUMENTATION_PREDICTIONS_H
