//===- Buffers.h - Views and layouts of memrefs -----------------*- C++ -*-===//

#ifndef MEMOPT_UTILS_BUFFERS_H
#define MEMOPT_UTILS_BUFFERS_H

#include "memopt/Interfaces/MemoryModel.h"
#include "memopt/Support/Offsets.h"

namespace memopt {

/// Whether `op` is of the LLVM dialect, whose ops have no `MemoryModel`.
bool isLLVMOp(mlir::Operation *op);

/// The buffer that `value` is a view of, or null. Each result of
/// `memref.distinct_objects` is a view of its operand.
mlir::Value getViewSource(mlir::Value value);

/// Looks through all views.
mlir::Value getUnderlyingBuffer(mlir::Value buffer);

/// How many bytes the first element of `view` may lie after that of its source.
Offsets getViewShift(mlir::Value view);

/// The bytes that hold the elements of `buffer`, from its first one.
Extent getBufferExtent(mlir::Value buffer);

/// The bytes that an element of `type` takes, if all lowerings agree on that.
std::optional<int64_t> getElementSize(mlir::Type type);

/// Whether different indices into `type` name different elements. MLIR demands
/// that, but does not check it, and a stride of zero is a common way to
/// broadcast. The answer is absent if it depends on dynamic strides.
std::optional<bool> hasDistinctElements(mlir::MemRefType type);

/// Whether `expr` has only sums, and products with a constant.
bool isLinear(mlir::AffineExpr expr);

/// Calls `add(operand, scale)` for each term of the linear `expr`, which is a
/// result of `map`. Returns the constant term.
int64_t forEachTerm(mlir::AffineExpr expr, mlir::AffineMap map,
                    mlir::ValueRange operands,
                    llvm::function_ref<void(mlir::Value, int64_t)> add);

} // namespace memopt

#endif // MEMOPT_UTILS_BUFFERS_H
