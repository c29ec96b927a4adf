//===- IR.h - What bindings need beyond mlir-c/IR.h ---------------*- C -*-===//

#ifndef MEMOPT_C_IR_H
#define MEMOPT_C_IR_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Runs `job` on a stack that is deep enough for any module within the limits
/// of docs/limits.md. Returns false if the job crashed or met a fatal error of
/// LLVM's, after it has emitted an error in `context`. What the job was
/// changing is then not safe to use or to destroy. The job must not throw.
MLIR_CAPI_EXPORTED bool memoptRunGuarded(MlirContext context,
                                         void (*job)(void *userData),
                                         void *userData);

/// Makes errors about an op come without a note that prints the op.
MLIR_CAPI_EXPORTED void memoptContextOmitOpsInDiagnostics(MlirContext context);

/// Returns the first file, line and column within `location`, or null.
MLIR_CAPI_EXPORTED MlirLocation memoptLocationFindFile(MlirLocation location);

/// `mlirOperationVerify`, after checking what an op's verifier takes for
/// granted and may crash without: that the ops around it are valid in
/// themselves, and that no value is used outside its region.
MLIR_CAPI_EXPORTED bool memoptOperationVerify(MlirOperation op);

/// Whether `op` implements `FunctionOpInterface`.
MLIR_CAPI_EXPORTED bool memoptOperationIsFunction(MlirOperation op);

/// Whether no op in `op` may use a value from outside it.
MLIR_CAPI_EXPORTED bool memoptOperationIsIsolatedFromAbove(MlirOperation op);

/// Folds the ops in `op`, which is valid and isolated from above, and erases
/// those that are dead, by upstream's greedy driver. It merges no blocks. Each
/// callback hears of an op or a block just before that is erased. Returns
/// whether anything changed.
MLIR_CAPI_EXPORTED bool memoptOperationFoldGreedily(
    MlirOperation op, void (*erasingOp)(MlirOperation op, void *userData),
    void (*erasingBlock)(MlirBlock block, void *userData), void *userData);

MLIR_CAPI_EXPORTED MlirOperation
memoptRegionGetParentOperation(MlirRegion region);

/// Prints the source variable that holds `value` or, for a stack slot, that
/// lives in it, if debug info names one.
MLIR_CAPI_EXPORTED void
memoptValuePrintVariableName(MlirValue value, MlirStringCallback callback,
                             void *userData);

/// These two print with the names and aliases of `state`.
MLIR_CAPI_EXPORTED void memoptBlockPrintWithState(MlirBlock block,
                                                  MlirAsmState state,
                                                  MlirStringCallback callback,
                                                  void *userData);
MLIR_CAPI_EXPORTED void memoptBlockPrintAsOperand(MlirBlock block,
                                                  MlirAsmState state,
                                                  MlirStringCallback callback,
                                                  void *userData);

/// Whether `attribute` holds debug info, whose text grows exponentially unless
/// it is printed with the aliases of a state.
MLIR_CAPI_EXPORTED bool memoptAttributeHasDebugInfo(MlirAttribute attribute);
MLIR_CAPI_EXPORTED void
memoptAttributePrintWithState(MlirAttribute attribute, MlirAsmState state,
                              MlirStringCallback callback, void *userData);

#ifdef __cplusplus
}
#endif

#endif // MEMOPT_C_IR_H
