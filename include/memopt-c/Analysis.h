//===- Analysis.h - Points-to, alias and mod/ref queries ----------*- C -*-===//
//
// An analysis describes a verified module as it was when the analysis was made.
// It stays right while the only changes erase ops for which
// `memoptAnalysisSurvivesErasing` holds. After any other, make a new one.
//
// Ask only about ops and values in the bodies of the module's own functions,
// and from one thread at a time. docs/analysis.md explains the terms.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_C_ANALYSIS_H
#define MEMOPT_C_ANALYSIS_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using): this is C.

typedef struct MemOptAnalysis {
  void *ptr;
} MemOptAnalysis;

/// `wholeProgram` says that outside code names nothing but `main`.
MLIR_CAPI_EXPORTED MemOptAnalysis memoptAnalysisCreate(MlirModule module,
                                                       bool wholeProgram);
MLIR_CAPI_EXPORTED void memoptAnalysisDestroy(MemOptAnalysis analysis);

/// Whether `op` is a plain load, store, fill or copy of the `mem` or the LLVM
/// dialect. Erasing one leaves the answers safe, though less precise than those
/// of a new analysis. Only `memoptAnalysisPrintLoops` then needs a new one.
MLIR_CAPI_EXPORTED bool memoptAnalysisSurvivesErasing(MlirOperation op);

//===----------------------------------------------------------------------===//
// Aliases
//===----------------------------------------------------------------------===//

typedef enum MemOptAliasResult {
  MemOptNoAlias,
  MemOptMayAlias,
  MemOptMustAlias
} MemOptAliasResult;

/// Whether two pointers may point into one object, at whatever offsets, or
/// whether two memrefs may share an element.
MLIR_CAPI_EXPORTED MemOptAliasResult
memoptAnalysisAlias(MemOptAnalysis analysis, MlirValue first, MlirValue second);

typedef enum MemOptModRef {
  MemOptNoModRef = 0,
  MemOptRef = 1,
  MemOptMod = 2,
  MemOptModAndRef = 3
} MemOptModRef;

/// What `op` may do to the objects that `pointer` may point into.
MLIR_CAPI_EXPORTED MemOptModRef memoptAnalysisGetModRef(MemOptAnalysis analysis,
                                                        MlirOperation op,
                                                        MlirValue pointer);

/// For a `mem.load`, `mem.memcpy` or `mem.memmove`: the earliest token in whose
/// state the bytes that it reads are known to be the same. That is a result of
/// the last op that may write them, of `mem.entry`, or a phi where paths with
/// different writers meet. It is null for other ops, and for memory that never
/// changes.
MLIR_CAPI_EXPORTED MlirValue memoptAnalysisGetClobber(MemOptAnalysis analysis,
                                                      MlirOperation reader);

//===----------------------------------------------------------------------===//
// Objects, fields and effects
//===----------------------------------------------------------------------===//

/// A global, a function, or all that one allocation site makes. Object 0 stands
/// for all that have escaped. The strings live as long as the analysis.
typedef struct MemOptObject {
  /// `stack`, `heap`, `global`, `import`, `function` or `external`.
  MlirStringRef kind;
  MlirStringRef label;
  /// The op that defines or allocates it, or null.
  MlirOperation site;
  bool isEscaped, isShared;
} MemOptObject;

MLIR_CAPI_EXPORTED intptr_t
memoptAnalysisGetNumObjects(MemOptAnalysis analysis);
MLIR_CAPI_EXPORTED MemOptObject memoptAnalysisGetObject(MemOptAnalysis analysis,
                                                        intptr_t object);

/// The bytes of an object from `offset` up to its next field. If `stride` is
/// not zero, the field is in each element of an array with that stride.
typedef struct MemOptField {
  intptr_t object;
  int64_t offset, stride;
} MemOptField;

MLIR_CAPI_EXPORTED intptr_t memoptAnalysisGetNumFields(MemOptAnalysis analysis);
MLIR_CAPI_EXPORTED MemOptField memoptAnalysisGetField(MemOptAnalysis analysis,
                                                      intptr_t field);

/// A set of the numbers of objects or of fields, which its analysis owns.
typedef struct MemOptSet {
  const void *ptr;
} MemOptSet;

/// Calls `callback` on each member, in rising order.
MLIR_CAPI_EXPORTED void memoptSetForEach(MemOptSet set,
                                         void (*callback)(intptr_t member,
                                                          void *userData),
                                         void *userData);

/// The objects that `pointer` may point into. A set that holds object 0 lists
/// no other escaped object.
MLIR_CAPI_EXPORTED MemOptSet memoptAnalysisGetPointsTo(MemOptAnalysis analysis,
                                                       MlirValue pointer);
/// The objects that the pointers stored in `object` may point into.
MLIR_CAPI_EXPORTED MemOptSet memoptAnalysisGetContents(MemOptAnalysis analysis,
                                                       intptr_t object);

typedef struct MemOptEffects {
  MemOptSet readFields, writtenFields;
  /// It may unwind, `longjmp` or end the process.
  bool mayExit;
  /// It cannot be erased, merged or moved, whatever it reads and writes.
  bool isObservable;
  bool returnsTwice;
} MemOptEffects;

/// Gives what `op` does with all that it calls or, for a function, what its
/// callers see it do. Returns false if the op itself touches no memory, though
/// the ops in its regions may.
MLIR_CAPI_EXPORTED bool memoptAnalysisGetEffects(MemOptAnalysis analysis,
                                                 MlirOperation op,
                                                 MemOptEffects *effects);

/// Prints the JSON that `--mem-print-loops=json` writes for `function`, which
/// has a body.
MLIR_CAPI_EXPORTED void memoptAnalysisPrintLoops(MemOptAnalysis analysis,
                                                 MlirOperation function,
                                                 MlirStringCallback callback,
                                                 void *userData);

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}
#endif

#endif // MEMOPT_C_ANALYSIS_H
