//===- PassPlugin.cpp - What clang, linkers and opt load ------------------===//

#include "llvm/Plugins/PassPlugin.h"
#include "memopt/Pipelines/LLVMPasses.h"
#include "llvm/Config/llvm-config.h"

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "MemOpt", LLVM_VERSION_STRING,
          memopt::registerLLVMPasses};
}
