//===- mem-fuzz.cpp - The fuzzer's command line ---------------------------===//

#include "memopt/Pipelines/Registration.h"
#include "memopt/Tools/Fuzz/FuzzMain.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  mlir::registerAllPasses();
  memopt::registerAll(registry);
  return memopt::fuzzMain(argc, argv, registry, MEMOPT_CLANG);
}
