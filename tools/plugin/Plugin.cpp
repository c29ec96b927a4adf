//===- Plugin.cpp - Our dialects and passes for stock mlir-opt ------------===//
//
// One library serves --load-dialect-plugin and --load-pass-plugin. The first
// alone is enough, since it registers the passes too.
//
//===----------------------------------------------------------------------===//

#include "memopt/Pipelines/Registration.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/Config/llvm-config.h"

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {
      MLIR_PLUGIN_API_VERSION, "MemOpt", LLVM_VERSION_STRING,
      [](mlir::DialectRegistry *registry) { memopt::registerAll(*registry); }};
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "MemOpt", LLVM_VERSION_STRING, [] {
            mlir::DialectRegistry unused;
            memopt::registerAll(unused);
          }};
}
