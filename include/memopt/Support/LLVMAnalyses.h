//===- LLVMAnalyses.h - What LLVM's passes run on ---------------*- C++ -*-===//

#ifndef MEMOPT_SUPPORT_LLVMANALYSES_H
#define MEMOPT_SUPPORT_LLVMANALYSES_H

#include "llvm/Passes/PassBuilder.h"

namespace memopt {

/// LLVM's four analysis managers, with all that `builder` knows registered.
/// They must not outlive it.
struct LLVMAnalyses {
  explicit LLVMAnalyses(llvm::PassBuilder &builder) {
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
  }

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
};

} // namespace memopt

#endif // MEMOPT_SUPPORT_LLVMANALYSES_H
