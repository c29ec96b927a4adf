//===- LLVMPasses.h - Our pipelines within LLVM's ---------------*- C++ -*-===//

#ifndef MEMOPT_PIPELINES_LLVMPASSES_H
#define MEMOPT_PIPELINES_LLVMPASSES_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace memopt {

/// Adds our pipelines to those that `builder` makes for -O1 and above, and
/// makes `mem-optimize` the name of a module pass.
void registerLLVMPasses(llvm::PassBuilder &builder);

} // namespace memopt

#endif // MEMOPT_PIPELINES_LLVMPASSES_H
