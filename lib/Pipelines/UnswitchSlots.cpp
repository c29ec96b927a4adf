//===- UnswitchSlots.cpp - Take the allocator's test out of loops ---------===//

#include "UnswitchSlots.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/SimpleLoopUnswitch.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;

/// Whether `function` may have a slot, and tests the allocator in a loop. No
/// function with a slot may be inlined.
static bool testsAllocatorInLoop(Function &function,
                                 FunctionAnalysisManager &analyses) {
  Function *glibcFree = function.getParent()->getFunction("__libc_free");
  if (!glibcFree || !function.hasFnAttribute(Attribute::NoInline))
    return false;
  return any_of(function, [&](BasicBlock &block) {
    return any_of(block,
                  [&](Instruction &each) {
                    return isa<ICmpInst>(each) &&
                           is_contained(each.operands(), glibcFree);
                  }) &&
           analyses.getResult<LoopAnalysis>(function).getLoopFor(&block);
  });
}

PreservedAnalyses
memopt::detail::UnswitchSlotsPass::run(Function &function,
                                       FunctionAnalysisManager &analyses) {
  if (!testsAllocatorInLoop(function, analyses))
    return PreservedAnalyses::all();
  LoopPassManager loops;
  loops.addPass(LICMPass(LICMOptions()));
  loops.addPass(SimpleLoopUnswitchPass(/*NonTrivial=*/true));
  FunctionPassManager passes;
  passes.addPass(
      createFunctionToLoopPassAdaptor(std::move(loops), /*UseMemorySSA=*/true));
  passes.addPass(SimplifyCFGPass());
  passes.addPass(InstCombinePass());
  passes.addPass(SimplifyCFGPass());
  return passes.run(function, analyses);
}
