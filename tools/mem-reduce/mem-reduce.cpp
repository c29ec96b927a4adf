//===- mem-reduce.cpp - The reducer's command line ------------------------===//

#include "memopt/Pipelines/Registration.h"
#include "memopt/Tools/Reduce/ReduceMain.h"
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
  return memopt::reduceMain(argc, argv, registry);
}
