// Parses a module, runs `mem-optimize`, and asks which arguments may alias.

#include <memopt-c/Analysis.h>
#include <memopt-c/Registration.h>
#include <mlir-c/Pass.h>
#include <stdio.h>

static const char source[] =
    "func.func private @set(%a: memref<4xi32>, %b: memref<4xi32>,\n"
    "                       %c: memref<4xi32>, %x: i32) -> i32 {\n"
    "  %i = arith.constant 0 : index\n"
    "  %old = memref.load %c[%i] : memref<4xi32>\n"
    "  memref.store %x, %a[%i] : memref<4xi32>\n"
    "  memref.store %old, %b[%i] : memref<4xi32>\n"
    "  %new = memref.load %a[%i] : memref<4xi32>\n"
    "  return %new : i32\n"
    "}\n"
    "func.func @run(%m: memref<4xi32>, %x: i32) -> (i32, memref<4xi32>) {\n"
    "  %fresh = memref.alloc() : memref<4xi32>\n"
    "  %y = call @set(%m, %fresh, %m, %x)\n"
    "      : (memref<4xi32>, memref<4xi32>, memref<4xi32>, i32) -> i32\n"
    "  return %y, %fresh : i32, memref<4xi32>\n"
    "}\n";

static void printError(MlirStringRef part, void *unused) {
  (void)unused;
  fwrite(part.data, 1, part.length, stderr);
}

static bool optimize(MlirContext context, MlirModule module) {
  MlirPassManager passes = mlirPassManagerCreate(context);
  bool isDone =
      mlirLogicalResultIsSuccess(mlirParsePassPipeline(
          mlirPassManagerGetAsOpPassManager(passes),
          mlirStringRefCreateFromCString("builtin.module(mem-optimize)"),
          printError, NULL)) &&
      mlirLogicalResultIsSuccess(
          mlirPassManagerRunOnOp(passes, mlirModuleGetOperation(module)));
  mlirPassManagerDestroy(passes);
  return isDone;
}

int main(void) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  memoptRegisterAllDialects(registry);
  memoptRegisterAllPasses();
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  mlirDialectRegistryDestroy(registry);

  MlirModule module =
      mlirModuleCreateParse(context, mlirStringRefCreateFromCString(source));
  if (mlirModuleIsNull(module) || !optimize(context, module))
    return 1;
  MlirOperation set = mlirBlockGetFirstOperation(mlirModuleGetBody(module));
  mlirOperationDump(set);

  MlirBlock body = mlirRegionGetFirstBlock(mlirOperationGetRegion(set, 0));
  MemOptAnalysis analysis = memoptAnalysisCreate(module, false);
  for (int other = 1; other < 3; ++other) {
    MemOptAliasResult result =
        memoptAnalysisAlias(analysis, mlirBlockGetArgument(body, 0),
                            mlirBlockGetArgument(body, other));
    printf("arguments 0 and %d: %s\n", other,
           result == MemOptNoAlias ? "no alias" : "may alias");
  }

  memoptAnalysisDestroy(analysis);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  return 0;
}
