//===- Registration.h - Make mem-opt known to MLIR ----------------*- C -*-===//

#ifndef MEMOPT_C_REGISTRATION_H
#define MEMOPT_C_REGISTRATION_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Adds every dialect of `mem-opt` to `registry`: ours and upstream's, with
/// their memory models and their translations to and from LLVM IR.
MLIR_CAPI_EXPORTED void memoptRegisterAllDialects(MlirDialectRegistry registry);

/// Registers every pass and pipeline of `mem-opt`, ours and upstream's, so that
/// `mlirParsePassPipeline` knows their names. Further calls do nothing.
MLIR_CAPI_EXPORTED void memoptRegisterAllPasses(void);

#ifdef __cplusplus
}
#endif

#endif // MEMOPT_C_REGISTRATION_H
