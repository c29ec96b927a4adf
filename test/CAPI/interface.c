// RUN: sh -c 'clang -std=c11 -Wall -Werror -I%root/include -isystem $(llvm-config --includedir) %s -o %t -L%build/lib -Wl,-rpath,%build/lib -lMemOptC'
// RUN: %t 2>&1 | FileCheck %s

// The Python package's tests reach the rest of the interface.

#include <memopt-c/Analysis.h>
#include <memopt-c/Dialect/Coll.h>
#include <memopt-c/Dialect/Mem.h>
#include <memopt-c/IR.h>
#include <memopt-c/Module.h>
#include <memopt-c/Registration.h>
#include <mlir-c/BuiltinTypes.h>

#include <assert.h>
#include <stdio.h>

#define TEXT mlirStringRefCreateFromCString

static void print(MlirStringRef text, void *unused) {
  fwrite(text.data, 1, text.length, stderr);
}

static MlirType show(MlirType type) {
  mlirTypeDump(type);
  return type;
}

static void testTypes(void) {
  MlirContext context = mlirContextCreateWithThreading(false);
  MlirDialectHandle handles[] = {mlirGetDialectHandle__mem__(),
                                 mlirGetDialectHandle__coll__()};
  for (int i = 0; i < 2; ++i) {
    mlirDialectHandleRegisterDialect(handles[i], context);
    print(mlirDialectHandleGetNamespace(handles[i]), NULL);
  }
  // CHECK: memcoll!mem.state<3>
  MlirType state = show(memoptMemStateTypeGet(context, 3));
  assert(memoptTypeIsAMemState(state) && !memoptTypeIsAMemIO(state));
  assert(memoptMemStateTypeGetPartition(state) == 3);
  // CHECK-NEXT: !mem.io
  assert(memoptTypeIsAMemIO(show(memoptMemIOTypeGet(context))));

  MlirType i8 = mlirIntegerTypeGet(context, 8);
  // CHECK-NEXT: !coll.seq<i8, deque>
  MlirType seq = show(memoptCollSeqTypeGet(i8, TEXT("deque")));
  assert(memoptTypeIsACollSeq(seq) && !memoptTypeIsACollAssoc(seq));
  assert(mlirTypeEqual(memoptCollSeqTypeGetElementType(seq), i8));
  assert(mlirStringRefEqual(memoptCollSeqTypeGetImplementation(seq),
                            TEXT("deque")));
  // CHECK-NEXT: !coll.assoc<i8, !coll.seq<i8, deque>>
  MlirType map = show(memoptCollAssocTypeGet(i8, seq, TEXT("")));
  assert(mlirTypeEqual(memoptCollAssocTypeGetKeyType(map), i8));
  assert(mlirTypeEqual(memoptCollAssocTypeGetValueType(map), seq));
  assert(!memoptCollAssocTypeGetImplementation(map).length);
  // CHECK-NEXT: !coll.array<4 x i8>
  MlirType array = show(memoptCollArrayTypeGet(4, i8));
  assert(memoptTypeIsACollArray(array) &&
         memoptCollArrayTypeGetSize(array) == 4);
  assert(mlirTypeEqual(memoptCollArrayTypeGetElementType(array), i8));
  // CHECK-NEXT: !coll.tuple<"list", i8, !coll.ref<!coll.self<"list">>>
  MlirType fields[] = {
      i8, memoptCollRefTypeGet(memoptCollSelfTypeGet(context, TEXT("list")))};
  MlirType list =
      show(memoptCollTupleTypeGet(context, 2, fields, TEXT("list")));
  assert(memoptTypeIsACollTuple(list) &&
         memoptCollTupleTypeGetNumFields(list) == 2);
  MlirType next = memoptCollTupleTypeGetField(list, 1);
  assert(memoptTypeIsACollRef(next) &&
         mlirTypeEqual(memoptCollRefTypeGetObjectType(next), list));
  assert(memoptTypeIsACollOpaque(
      mlirTypeParseGet(context, TEXT("!coll.opaque<size = 8>"))));

  // CHECK-NEXT: error: {{.*}}partition
  assert(mlirTypeIsNull(memoptMemStateTypeGet(context, MemOptIOPartition)));
  // CHECK-NEXT: error: {{.*}}rope
  assert(mlirTypeIsNull(memoptCollSeqTypeGet(i8, TEXT("rope"))));
  mlirContextDestroy(context);
}

static void testQueries(void) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  memoptRegisterAllDialects(registry);
  // Unlike the Python package, it has threads, and loads no dialect itself.
  MlirContext context = mlirContextCreateWithRegistry(registry, true);
  mlirDialectRegistryDestroy(registry);
  // CHECK-NEXT: "broken.ll":1:{{.*}}error
  assert(mlirModuleIsNull(
      memoptModuleRead(context, TEXT("define i32 @f("), TEXT("broken.ll"))));
  MlirModule module = memoptModuleRead(context,
                                       TEXT("define i32 @f(ptr %p, i32 %x) {\n"
                                            "  store i32 %x, ptr %p\n"
                                            "  %y = load i32, ptr %p\n"
                                            "  ret i32 %y\n"
                                            "}"),
                                       TEXT("f.ll"));
  assert(mlirLogicalResultIsSuccess(
      memoptModuleRunPipeline(module, TEXT("convert-to-mem"), NULL, NULL)));
  MlirOperation f = mlirBlockGetFirstOperation(mlirModuleGetBody(module));
  MlirBlock body = mlirRegionGetFirstBlock(mlirOperationGetRegion(f, 0));
  MlirOperation entry = mlirBlockGetFirstOperation(body);
  MlirOperation store = mlirOperationGetNextInBlock(entry);
  MlirOperation load = mlirOperationGetNextInBlock(store);
  MlirValue p = mlirBlockGetArgument(body, 0);

  MemOptAnalysis analysis = memoptAnalysisCreate(module, false);
  assert(memoptAnalysisAlias(analysis, p, p) == MemOptMustAlias);
  assert(memoptAnalysisGetModRef(analysis, store, p) == MemOptMod);
  MlirValue token = memoptAnalysisGetClobber(analysis, load);
  assert(mlirOperationEqual(mlirOpResultGetOwner(token), store));
  assert(mlirValueIsNull(memoptAnalysisGetClobber(analysis, store)));
  token = memoptMemGetTokenBefore(token);
  assert(mlirOperationEqual(mlirOpResultGetOwner(token), entry));
  assert(mlirValueIsNull(memoptMemGetTokenBefore(token)));
  memoptAnalysisDestroy(analysis);

  // CHECK: ret i32 %x
  assert(mlirLogicalResultIsSuccess(memoptModuleRunPipeline(
      module, TEXT("mem-simplify, convert-from-mem"), NULL, NULL)));
  assert(mlirLogicalResultIsSuccess(
      memoptModuleWrite(module, MemOptFormatLLVMText, false, print, NULL)));
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
}

int main(void) {
  testTypes();
  testQueries();
  return 0;
}
