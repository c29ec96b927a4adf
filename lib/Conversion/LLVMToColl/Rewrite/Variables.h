//===- Variables.h - Values that are assigned, until SSA --------*- C++ -*-===//
//
// While a function is rewritten, each lifted container is a mutable variable,
// which is read and written by placeholder ops. `promoteVariables` then puts
// them into SSA form. MLIR's mem2reg cannot, since it takes only slots whose
// type has a size.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_CONVERSION_LLVMTOCOLL_REWRITE_VARIABLES_H
#define MEMOPT_LIB_CONVERSION_LLVMTOCOLL_REWRITE_VARIABLES_H

#include "mlir/IR/Builders.h"

namespace memopt::coll::lift {

/// A variable is the result of a placeholder op in its region's first block. So
/// are its reads and writes, which must be in that region and no nested one.
mlir::Value createVariable(mlir::Region &region, mlir::Type type,
                           mlir::Location loc);
mlir::Value readVariable(mlir::OpBuilder &builder, mlir::Location loc,
                         mlir::Value variable);
void writeVariable(mlir::OpBuilder &builder, mlir::Location loc,
                   mlir::Value variable, mlir::Value value);

/// Return the variable that `op` reads, or writes, or null.
mlir::Value getReadVariable(mlir::Operation *op);
mlir::Value getWrittenVariable(mlir::Operation *op);

/// Replaces the variables of `region` with SSA values. Each edge into a merge
/// must take operands of any type. A variable is zero until it is written.
void promoteVariables(mlir::Region &region);

/// Joins each block that only a branch leads to with the branch's.
void joinBlocks(mlir::Region &region);

} // namespace memopt::coll::lift

#endif // MEMOPT_LIB_CONVERSION_LLVMTOCOLL_REWRITE_VARIABLES_H
