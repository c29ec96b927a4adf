//===- Purity.cpp - Whether functions on keys have effects ----------------===//

#include "Purity.h"

#include "memopt/Support/Callees.h"
#include "memopt/Support/LLVMAnalyses.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace memopt::containers {

/// Has LLVM inline all that it can, and infer attributes.
static void inferAttributes(Module &module) {
  PassBuilder builder;
  LLVMAnalyses analyses(builder);
  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(
      passes,
      "inferattrs,always-inline,cgscc(function(sroa,early-cse,"
      "simplifycfg,sroa,instcombine<no-verify-fixpoint>),function-attrs)"));
  passes.run(module, analyses.modules);
}

SmallPtrSet<const Function *, 4>
findImpure(const Module &module, ArrayRef<const Function *> functions) {
  if (functions.empty())
    return {};
  SetVector<const Function *> needed(from_range, functions);
  addCallees(needed);

  ValueToValueMapTy copies;
  std::unique_ptr<Module> scratch =
      CloneModule(module, copies, [&](const GlobalValue *each) {
        return needed.contains(dyn_cast<Function>(each)) &&
               !each->isInterposable();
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
