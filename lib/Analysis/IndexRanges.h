//===- IndexRanges.h - The offsets that a GEP may add -----------*- C++ -*-===//

#ifndef MEMOPT_LIB_ANALYSIS_INDEXRANGES_H
#define MEMOPT_LIB_ANALYSIS_INDEXRANGES_H

#include "memopt/Analysis/Layout.h"
#include "memopt/Analysis/Offsets.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace memopt::detail {

/// The values of `number`, read as signed.
Offsets getValues(mlir::Value number);

/// How far the result of `gep` may lie from its base.
Offsets getOffsets(mlir::LLVM::GEPOp gep, const Layout &layout);

/// The bytes that an op touches if `length` counts them.
Extent getExtentOfLength(mlir::Value length);

/// The bytes that a load or store of `type` touches.
Extent getExtentOfType(mlir::Type type, const Layout &layout);

} // namespace memopt::detail

#endif // MEMOPT_LIB_ANALYSIS_INDEXRANGES_H
