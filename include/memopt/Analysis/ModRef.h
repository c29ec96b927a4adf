//===- ModRef.h - What each function and op may read and write --*- C++ -*-===//

#ifndef MEMOPT_ANALYSIS_MODREF_H
#define MEMOPT_ANALYSIS_MODREF_H

#include "memopt/Analysis/PointsTo.h"
#include "llvm/ADT/Sequence.h"

namespace memopt {
namespace detail {
class Fields;
} // namespace detail

/// `kAllEscaped`, `kAllShared` and `kErrno` are fields too.
using FieldId = unsigned;
using FieldSet = llvm::SparseBitVector<>;

/// The bytes of an object from `offset` up to its next field. Two accesses can
/// share a byte only if they share a field.
struct Field {
  ObjectId object;
  int64_t offset;
  /// If not zero, the field is in each element of an array with this stride.
  int64_t stride;
};

struct FieldAccess {
  mlir::Operation *op;
  bool writes;
  /// In this field, it always starts at the first byte and stays within.
  bool isExact;
};

/// What an op does, with all that it calls. The sets leave out memory that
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
  /// `reads` and `writes`, by field.
  const FieldSet *readFields = nullptr;
  const FieldSet *writtenFields = nullptr;
};

class ModRefAnalysis {
public:
  ModRefAnalysis(mlir::ModuleOp module, const PointsToAnalysis &pointsTo);
  ~ModRefAnalysis();

  /// Null for an op that touches no memory. For a function with a body, the
  /// effects of that body as its callers see them.
  const Effects *getEffects(mlir::Operation *op) const;

  /// Whether it is a constant, a function, or a global that nothing writes.
  bool isImmutable(ObjectId object) const;
  bool isImmutableField(FieldId field) const;

  llvm::ArrayRef<Field> getFields() const;
  llvm::iota_range<FieldId> getFieldsOf(ObjectId object) const;
  /// The label of its object, with `+OFFSET` if that has other fields.
  std::string getLabel(FieldId field) const;
  /// The ops that touch `field` themselves, not by calling a function of the
  /// module. Allocating and freeing count as writes. There may be others if the
  /// object has escaped.
  llvm::ArrayRef<FieldAccess> getAccesses(FieldId field) const;
  /// Whether a field may be in both sets.
  bool mayOverlap(const FieldSet &first, const FieldSet &second) const;

  /// Whether each write that the callers of `function` can see has an argument
  /// for its base.
  bool writesOnlyThroughArguments(mlir::FunctionOpInterface function) const;

  /// Whether anything that runs after `function` has ended can reach `object`.
  bool outlives(ObjectId object, mlir::FunctionOpInterface function) const;

  /// Whether some op of `function`, or of the module if that is null, may
  /// return twice, as `setjmp` does.
  bool mayResume(mlir::Operation *function = nullptr) const;

  const PointsToAnalysis &getPointsTo() const { return pointsTo; }
  const detail::Fields &getFieldLayout() const;

private:
  friend class MemoryAnalysis;
  struct Results;
  class Builder;

  const PointsToAnalysis &pointsTo;
  std::unique_ptr<Results> results;
};

} // namespace memopt

#endif // MEMOPT_ANALYSIS_MODREF_H
