//===- Purity.cpp - Whether functions on keys have effects ----------------===//

#include "Purity.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace memopt::containers {

static SetVector<const Function *> findCallees(const Function *function) {
  SetVector<const Function *> reached;
  reached.insert(function);
  for (size_t next = 0; next < reached.size(); ++next)
    for (const Instruction &instruction : instructions(reached[next]))
      if (const auto *call = dyn_cast<CallBase>(&instruction);
          call && call->getCalledFunction())
        reached.insert(call->getCalledFunction());
  return reached;
}

/// Has LLVM inline all that it can, and infer attributes.
static void inferAttributes(Module &module) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(
      passes,
      "inferattrs,always-inline,cgscc(function(sroa,early-cse,"
      "simplifycfg,sroa,instcombine<no-verify-fixpoint>),function-attrs)"));
  passes.run(module, modules);
}

SmallPtrSet<const Function *, 4>
findImpure(const Module &module, ArrayRef<const Function *> functions) {
  if (functions.empty())
    return {};
  DenseSet<const GlobalValue *> needed;
  for (const Function *function : functions)
    needed.insert_range(findCallees(function));

  ValueToValueMapTy copies;
  std::unique_ptr<Module> scratch =
      CloneModule(module, copies, [&](const GlobalValue *each) {
        return needed.contains(each) && !each->isInterposable();
      });
  StripDebugInfo(*scratch);
  for (Function &function : *scratch) {
    if (function.getName() == "_ZSt11_Hash_bytesPKvmm") {
      function.setOnlyReadsMemory();
      function.setDoesNotThrow();
    }
    if (function.empty())
      continue;
    function.setComdat(nullptr);
    function.setLinkage(Function::ExternalLinkage);
    for (Attribute::AttrKind kind :
         {Attribute::NoInline, Attribute::OptimizeNone})
      function.removeFnAttr(kind);
    function.addFnAttr(Attribute::AlwaysInline);
  }
  // The scratch module's remarks are none of the user's business.
  LLVMContext &context = module.getContext();
  std::unique_ptr<DiagnosticHandler> handler = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  inferAttributes(*scratch);
  context.setDiagnosticHandler(std::move(handler));

  SmallPtrSet<const Function *, 4> impure;
  for (const Function *function : functions)
    if (const auto *copy = cast<Function>(copies[function]);
        !copy->onlyReadsMemory() || !copy->doesNotThrow())
      impure.insert(function);
  return impure;
}

} // namespace memopt::containers
