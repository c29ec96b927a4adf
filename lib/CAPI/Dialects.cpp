//===- Dialects.cpp - The C interface to our dialects ---------------------===//

#include "memopt-c/Dialect/Coll.h"
#include "memopt-c/Dialect/Mem.h"
#include "memopt-c/Registration.h"
#include "memopt/Dialect/Coll/IR/Coll.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Pipelines/MemPipelines.h"
#include "memopt/Pipelines/PipelineText.h"
#include "mlir/CAPI/Registration.h"
#include "mlir/CAPI/Utils.h"

using namespace mlir;
using namespace memopt;

// NOLINTBEGIN: the names are those that the macro makes.
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Mem, mem, mem::MemDialect)
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Coll, coll, coll::CollDialect)
// NOLINTEND

void memoptRegisterAllDialects(MlirDialectRegistry registry) {
  memopt::detail::getFullRegistry().appendTo(*unwrap(registry));
}

void memoptRegisterAllPasses() { memopt::detail::getFullRegistry(); }

/// Loads the dialect, and makes a type that its verifier accepts.
template <typename DialectT, typename TypeT, typename... Parameters>
static MlirType makeChecked(MLIRContext *context, Parameters... parameters) {
  context->loadDialect<DialectT>();
  auto complain = [&] { return emitError(UnknownLoc::get(context)); };
  return wrap(TypeT::getChecked(function_ref<InFlightDiagnostic()>(complain),
                                context, parameters...));
}

//===----------------------------------------------------------------------===//
// mem
//===----------------------------------------------------------------------===//

static_assert(MemOptIOPartition == mem::kIOIndex);

bool memoptTypeIsAMemState(MlirType type) {
  return isa<mem::StateType>(unwrap(type));
}

MlirType memoptMemStateTypeGet(MlirContext context, unsigned partition) {
  return makeChecked<mem::MemDialect, mem::StateType>(unwrap(context),
                                                      partition);
}

unsigned memoptMemStateTypeGetPartition(MlirType type) {
  return cast<mem::StateType>(unwrap(type)).getPartition();
}

bool memoptTypeIsAMemIO(MlirType type) {
  return isa<mem::IOType>(unwrap(type));
}

MlirType memoptMemIOTypeGet(MlirContext context) {
  unwrap(context)->loadDialect<mem::MemDialect>();
  return wrap(mem::IOType::get(unwrap(context)));
}

MlirValue memoptMemGetTokenBefore(MlirValue token) {
  Value produced = unwrap(token);
  auto writer = produced.getDefiningOp<mem::TokenOpInterface>();
  // The op need not be valid.
  if (!writer || !llvm::is_contained(writer.getProducedTokens(), produced) ||
      writer.getAllTokens().size() < writer.getProducedTokens().size())
    return {nullptr};
  return wrap(writer.getTokenBefore(produced));
}

void memoptMemForEachPartition(MlirModule module,
                               MemOptPartitionCallback callback,
                               void *userData) {
  for (FunctionOpInterface function : mem::getEncodedFunctions(unwrap(module)))
    for (auto [index, objects] : llvm::enumerate(
             mem::getEntry(function).getPartitions().getAsRange<ArrayAttr>())) {
      SmallVector<MlirStringRef> labels;
      for (auto object : objects.getAsRange<mem::ObjectAttr>())
        labels.push_back(wrap(object.getLabel().getValue()));
      callback(wrap(function.getName()), index, labels.size(), labels.data(),
               userData);
    }
}

void memoptMemPrintStatistics(MlirModule module, MlirStringCallback callback,
                              void *userData) {
  mlir::detail::CallbackOstream stream(callback, userData);
  stream << llvm::json::Value(getMemStats(unwrap(module)));
}

//===----------------------------------------------------------------------===//
// coll
//===----------------------------------------------------------------------===//

bool memoptTypeIsACollSeq(MlirType type) {
  return isa<coll::SeqType>(unwrap(type));
}

MlirType memoptCollSeqTypeGet(MlirType element, MlirStringRef implementation) {
  return makeChecked<coll::CollDialect, coll::SeqType>(
      unwrap(element).getContext(), unwrap(element), unwrap(implementation));
}

MlirType memoptCollSeqTypeGetElementType(MlirType type) {
  return wrap(cast<coll::SeqType>(unwrap(type)).getElementType());
}

MlirStringRef memoptCollSeqTypeGetImplementation(MlirType type) {
  return wrap(cast<coll::SeqType>(unwrap(type)).getImplementation());
}

bool memoptTypeIsACollAssoc(MlirType type) {
  return isa<coll::AssocType>(unwrap(type));
}

MlirType memoptCollAssocTypeGet(MlirType key, MlirType value,
                                MlirStringRef implementation) {
  return makeChecked<coll::CollDialect, coll::AssocType>(
      unwrap(key).getContext(), unwrap(key), unwrap(value),
      unwrap(implementation));
}

MlirType memoptCollAssocTypeGetKeyType(MlirType type) {
  return wrap(cast<coll::AssocType>(unwrap(type)).getKeyType());
}

MlirType memoptCollAssocTypeGetValueType(MlirType type) {
  return wrap(cast<coll::AssocType>(unwrap(type)).getValueType());
}

MlirStringRef memoptCollAssocTypeGetImplementation(MlirType type) {
  return wrap(cast<coll::AssocType>(unwrap(type)).getImplementation());
}

bool memoptTypeIsACollTuple(MlirType type) {
  return isa<coll::TupleType>(unwrap(type));
}

MlirType memoptCollTupleTypeGet(MlirContext context, intptr_t numFields,
                                const MlirType *fields, MlirStringRef name) {
  SmallVector<Type> storage;
  return makeChecked<coll::CollDialect, coll::TupleType>(
      unwrap(context), unwrapList(numFields, fields, storage), unwrap(name));
}

intptr_t memoptCollTupleTypeGetNumFields(MlirType type) {
  return cast<coll::TupleType>(unwrap(type)).getWrittenTypes().size();
}

MlirType memoptCollTupleTypeGetField(MlirType type, intptr_t position) {
  return wrap(cast<coll::TupleType>(unwrap(type)).getFieldTypes()[position]);
}

MlirType memoptCollSelfTypeGet(MlirContext context, MlirStringRef name) {
  unwrap(context)->loadDialect<coll::CollDialect>();
  return wrap(coll::SelfType::get(unwrap(context), unwrap(name)));
}

bool memoptTypeIsACollArray(MlirType type) {
  return isa<coll::ArrayType>(unwrap(type));
}

MlirType memoptCollArrayTypeGet(int64_t size, MlirType element) {
  return makeChecked<coll::CollDialect, coll::ArrayType>(
      unwrap(element).getContext(), size, unwrap(element));
}

int64_t memoptCollArrayTypeGetSize(MlirType type) {
  return cast<coll::ArrayType>(unwrap(type)).getSize();
}

MlirType memoptCollArrayTypeGetElementType(MlirType type) {
  return wrap(cast<coll::ArrayType>(unwrap(type)).getElementType());
}

bool memoptTypeIsACollRef(MlirType type) {
  return isa<coll::RefType>(unwrap(type));
}

MlirType memoptCollRefTypeGet(MlirType object) {
  return makeChecked<coll::CollDialect, coll::RefType>(
      unwrap(object).getContext(), unwrap(object));
}

MlirType memoptCollRefTypeGetObjectType(MlirType type) {
  return wrap(cast<coll::RefType>(unwrap(type)).getObjectType());
}

bool memoptTypeIsACollOpaque(MlirType type) {
  return isa<coll::OpaqueType>(unwrap(type));
}
