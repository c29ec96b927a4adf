//===- TokenNames.h - The names under which tokens print --------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_MEM_IR_TOKENNAMES_H
#define MEMOPT_DIALECT_MEM_IR_TOKENNAMES_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace memopt::mem {

/// Makes the tokens that upstream's ops define print like those of ours: `%s2`
/// for partition 2, and `%io`. Those are the arguments of a function's blocks,
/// and the results and region arguments of `scf` and `affine` ops.
void registerTokenNames(mlir::DialectRegistry &registry);

} // namespace memopt::mem

#endif // MEMOPT_DIALECT_MEM_IR_TOKENNAMES_H
