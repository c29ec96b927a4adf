//===- IntegerRanges.h - The values that an integer may have ---------*- C++
//-*-===//

#ifndef MEMOPT_ANALYSIS_CONTROLFLOW_INTEGERRANGES_H
#define MEMOPT_ANALYSIS_CONTROLFLOW_INTEGERRANGES_H

#include "memopt/Support/Offsets.h"
#include "memopt/Utils/TypeLayout.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace memopt::detail {

/// The values of `number`, read as signed, where the block `at` runs.
Offsets getIntegerRange(mlir::Value number, mlir::Block *at = nullptr);

/// How far the result of `gep` may lie from its base.
Offsets getOffsets(mlir::LLVM::GEPOp gep, const Layout &layout);

/// The bytes that an op touches if `length` counts them.
Extent getExtentOfLength(mlir::Value length);

/// The bytes that a load or store of `type` touches.
Extent getExtentOfType(mlir::Type type, const Layout &layout);

} // namespace memopt::detail

#endif // MEMOPT_ANALYSIS_CONTROLFLOW_INTEGERRANGES_H
