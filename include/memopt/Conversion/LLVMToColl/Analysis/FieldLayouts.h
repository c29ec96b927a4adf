//===- FieldLayouts.h - The coll type of each container type ----*- C++ -*-===//

#ifndef MEMOPT_CONVERSION_LLVMTOCOLL_ANALYSIS_FIELDLAYOUTS_H
#define MEMOPT_CONVERSION_LLVMTOCOLL_ANALYSIS_FIELDLAYOUTS_H

#include "memopt/Conversion/LLVMToColl/Analysis/Plan.h"

namespace memopt::coll::lift {

/// A scalar of a value, or an array of them.
struct Field {
  /// From the start of the value.
  int64_t offset;
  int64_t scalarSize;
  mlir::Type scalar;
  /// Zero unless it is an array.
  int64_t count = 0;

  int64_t end() const {
    return offset + scalarSize * std::max<int64_t>(count, 1);
  }
};

/// Cuts values into fields wherever an access starts or ends. Bytes that
/// nothing touches get none.
class FieldLayouts {
public:
  explicit FieldLayouts(const Plan &plan);

  llvm::ArrayRef<Field> getFields(const ContainerType *type) const;
  mlir::Type getKeyType(const ContainerType *type) const;
  /// A value of one field is that field, and one of several is a tuple.
  mlir::Type getCollectionType(const ContainerType *type) const;

private:
  mlir::MLIRContext *context;
  llvm::DenseMap<const ContainerType *, llvm::SmallVector<Field>> fields;
};

} // namespace memopt::coll::lift

#endif // MEMOPT_CONVERSION_LLVMTOCOLL_ANALYSIS_FIELDLAYOUTS_H
