//===- OpNames.h - What remarks call an op ----------------------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_MEM_UTILS_OPNAMES_H
#define MEMOPT_DIALECT_MEM_UTILS_OPNAMES_H

#include "memopt/Utils/Remarks.h"

namespace memopt::mem::detail {

/// Such as "load", "memcpy" or "call of 'puts'".
std::string describeKind(mlir::Operation *op);
/// Such as "the store at a.c:3:5".
std::string describeOp(mlir::Operation *op);

} // namespace memopt::mem::detail

#endif // MEMOPT_DIALECT_MEM_UTILS_OPNAMES_H
