//===- Mem.h - The mem dialect ------------------------------------*- C -*-===//

#ifndef MEMOPT_C_DIALECT_MEM_H
#define MEMOPT_C_DIALECT_MEM_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Mem, mem);

/// Partitions are numbered below this. Where a number may also name the I/O
/// token, this one does.
enum { MemOptIOPartition = 63 };

MLIR_CAPI_EXPORTED bool memoptTypeIsAMemState(MlirType type);
/// Returns `!mem.state<partition>`, or null after an error.
MLIR_CAPI_EXPORTED MlirType memoptMemStateTypeGet(MlirContext context,
                                                  unsigned partition);
MLIR_CAPI_EXPORTED unsigned memoptMemStateTypeGetPartition(MlirType type);

MLIR_CAPI_EXPORTED bool memoptTypeIsAMemIO(MlirType type);
MLIR_CAPI_EXPORTED MlirType memoptMemIOTypeGet(MlirContext context);

/// Returns the token that a writer consumed to produce `token`. It is null for
/// any other value, such as a result of `mem.entry` or a block argument.
MLIR_CAPI_EXPORTED MlirValue memoptMemGetTokenBefore(MlirValue token);

/// Receives one partition of a function, with the labels of its objects.
// NOLINTNEXTLINE(modernize-use-using): this is C.
typedef void (*MemOptPartitionCallback)(MlirStringRef function,
                                        intptr_t partition, intptr_t numLabels,
                                        const MlirStringRef *labels,
                                        void *userData);

/// Calls `callback` for each partition of each encoded function.
MLIR_CAPI_EXPORTED void
memoptMemForEachPartition(MlirModule module, MemOptPartitionCallback callback,
                          void *userData);

/// Prints the JSON that `--mem-stats` writes for the encoded functions.
MLIR_CAPI_EXPORTED void memoptMemPrintStatistics(MlirModule module,
                                                 MlirStringCallback callback,
                                                 void *userData);

#ifdef __cplusplus
}
#endif

#endif // MEMOPT_C_DIALECT_MEM_H
