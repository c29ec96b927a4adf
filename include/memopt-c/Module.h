//===- Module.h - Read, transform and write modules ---------------*- C -*-===//
//
// The context needs `memoptRegisterAllDialects`. Each function reports its
// errors as diagnostics.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_C_MODULE_H
#define MEMOPT_C_MODULE_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using): this is C.

/// Reads and verifies MLIR text or bytecode, or LLVM IR as text or bitcode,
/// told apart by content. Locations get `name` as their file. Returns null
/// after an error.
MLIR_CAPI_EXPORTED MlirModule memoptModuleRead(MlirContext context,
                                               MlirStringRef contents,
                                               MlirStringRef name);

/// The same for bitcode that clang wrote with its passes turned off. It runs
/// SROA first.
MLIR_CAPI_EXPORTED MlirModule memoptModuleReadFromClang(MlirContext context,
                                                        MlirStringRef bitcode,
                                                        MlirStringRef name);

/// Reads what `memoptModuleWrite` has written as bytecode in this process, and
/// so checks nothing. Together they copy a module into another context.
MLIR_CAPI_EXPORTED MlirModule
memoptModuleReadOwnBytecode(MlirContext context, MlirStringRef bytecode);

typedef enum MemOptFormat {
  MemOptFormatBytecode,
  /// The generic form, with no alias and no resource.
  MemOptFormatPortableText,
  /// These three need the LLVM dialect, and may change the module.
  MemOptFormatLLVMText,
  MemOptFormatLLVMBitcode,
  MemOptFormatObject
} MemOptFormat;

/// `optimize` runs LLVM's `-O2` first, for the formats of LLVM.
MLIR_CAPI_EXPORTED MlirLogicalResult
memoptModuleWrite(MlirModule module, MemOptFormat format, bool optimize,
                  MlirStringCallback callback, void *userData);

/// What a pass did, or why it did not. The strings end with the callback.
typedef struct MemOptRemark {
  /// `passed`, `missed` or `analysis`.
  MlirStringRef kind;
  MlirStringRef category, name, function, message;
  MlirLocation location;
} MemOptRemark;

typedef void (*MemOptRemarkCallback)(const MemOptRemark *remark,
                                     void *userData);

/// Runs passes that are written as for `--pass-pipeline`, with or without the
/// `builtin.module(...)` around them. `callback` may be null.
MLIR_CAPI_EXPORTED MlirLogicalResult
memoptModuleRunPipeline(MlirModule module, MlirStringRef pipeline,
                        MemOptRemarkCallback callback, void *userData);

typedef enum MemOptGraphFormat {
  MemOptGraphDot,
  /// These two run Graphviz's `dot`. A fragment goes into another page.
  MemOptGraphHtml,
  MemOptGraphHtmlFragment
} MemOptGraphFormat;

/// See docs/viewing.md.
typedef struct MemOptGraphOptions {
  MemOptGraphFormat format;
  /// Draw what pointers point to, and not the ops.
  bool isPointsTo;
  /// Empty stands for every function with a body.
  MlirStringRef function;
  /// Show only this loop, or this partition. Negative stands for all.
  int64_t loop, partition;
  bool wholeProgram;
  unsigned maxNodes;
} MemOptGraphOptions;

MLIR_CAPI_EXPORTED MlirLogicalResult
memoptModuleDraw(MlirModule module, const MemOptGraphOptions *options,
                 MlirStringCallback callback, void *userData);

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}
#endif

#endif // MEMOPT_C_MODULE_H
