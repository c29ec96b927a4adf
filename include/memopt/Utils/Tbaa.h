//===- Tbaa.h - Reading type-based alias tags -------------------*- C++ -*-===//

#ifndef MEMOPT_UTILS_TBAA_H
#define MEMOPT_UTILS_TBAA_H

#include "mlir/IR/BuiltinAttributes.h"

namespace memopt::detail {

// Each takes the `tbaa` attribute of an op, which may be null.

/// Whether the tags prove that two accesses do not overlap.
bool areDisjointByType(mlir::ArrayAttr first, mlir::ArrayAttr second);

/// Whether the tag is clang's for an arithmetic or enumeration type other than
/// `char`.
bool isNumberAccess(mlir::ArrayAttr tags);

/// Whether the tag is clang's for a pointer type.
bool isPointerAccess(mlir::ArrayAttr tags);

/// Whether the tag allows an access to a lone `int`.
bool mayAccessPlainInt(mlir::ArrayAttr tags);

} // namespace memopt::detail

#endif // MEMOPT_UTILS_TBAA_H
