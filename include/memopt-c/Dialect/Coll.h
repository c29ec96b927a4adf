//===- Coll.h - The coll dialect ----------------------------------*- C -*-===//
//
// A function that makes a type loads the dialect. If the type would be invalid,
// it emits an error and returns null. An empty `implementation` leaves the
// choice to the compiler. Use `mlirTypeParseGet` for `!coll.opaque`.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_C_DIALECT_COLL_H
#define MEMOPT_C_DIALECT_COLL_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Coll, coll);

MLIR_CAPI_EXPORTED bool memoptTypeIsACollSeq(MlirType type);
MLIR_CAPI_EXPORTED MlirType memoptCollSeqTypeGet(MlirType element,
                                                 MlirStringRef implementation);
MLIR_CAPI_EXPORTED MlirType memoptCollSeqTypeGetElementType(MlirType type);
MLIR_CAPI_EXPORTED MlirStringRef
memoptCollSeqTypeGetImplementation(MlirType type);

MLIR_CAPI_EXPORTED bool memoptTypeIsACollAssoc(MlirType type);
/// A set has the type `none` for `value`.
MLIR_CAPI_EXPORTED MlirType memoptCollAssocTypeGet(
    MlirType key, MlirType value, MlirStringRef implementation);
MLIR_CAPI_EXPORTED MlirType memoptCollAssocTypeGetKeyType(MlirType type);
MLIR_CAPI_EXPORTED MlirType memoptCollAssocTypeGetValueType(MlirType type);
MLIR_CAPI_EXPORTED MlirStringRef
memoptCollAssocTypeGetImplementation(MlirType type);

MLIR_CAPI_EXPORTED bool memoptTypeIsACollTuple(MlirType type);
/// With a `name`, the fields may hold the `!coll.self` of that name.
MLIR_CAPI_EXPORTED MlirType memoptCollTupleTypeGet(MlirContext context,
                                                   intptr_t numFields,
                                                   const MlirType *fields,
                                                   MlirStringRef name);
MLIR_CAPI_EXPORTED intptr_t memoptCollTupleTypeGetNumFields(MlirType type);
/// The result has the tuple itself in place of its `!coll.self`.
MLIR_CAPI_EXPORTED MlirType memoptCollTupleTypeGetField(MlirType type,
                                                        intptr_t position);
MLIR_CAPI_EXPORTED MlirType memoptCollSelfTypeGet(MlirContext context,
                                                  MlirStringRef name);

MLIR_CAPI_EXPORTED bool memoptTypeIsACollArray(MlirType type);
MLIR_CAPI_EXPORTED MlirType memoptCollArrayTypeGet(int64_t size,
                                                   MlirType element);
MLIR_CAPI_EXPORTED int64_t memoptCollArrayTypeGetSize(MlirType type);
MLIR_CAPI_EXPORTED MlirType memoptCollArrayTypeGetElementType(MlirType type);

MLIR_CAPI_EXPORTED bool memoptTypeIsACollRef(MlirType type);
MLIR_CAPI_EXPORTED MlirType memoptCollRefTypeGet(MlirType object);
MLIR_CAPI_EXPORTED MlirType memoptCollRefTypeGetObjectType(MlirType type);

MLIR_CAPI_EXPORTED bool memoptTypeIsACollOpaque(MlirType type);

#ifdef __cplusplus
}
#endif

#endif // MEMOPT_C_DIALECT_COLL_H
