// Asks mlir::AliasAnalysis, with our implementation added, about the ops that
// have a `name` attribute. With a second argument, asks our implementation
// alone.

#include "memopt/Analysis/AliasAnalysis.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

template <typename Analysis>
static void ask(Analysis &analysis, ModuleOp module) {
  SmallVector<Operation *> named;
  module->walk([&](Operation *op) {
    if (op->hasAttr("name"))
      named.push_back(op);
  });
  auto isPointer = [](Operation *op) {
    return op->getNumResults() &&
           isa<LLVM::LLVMPointerType, MemRefType>(op->getResultTypes()[0]);
  };
  for (Operation *op : named)
    for (Operation *pointer : llvm::make_filter_range(named, isPointer)) {
      llvm::outs() << op->getAttr("name") << ' ' << pointer->getAttr("name")
                   << ": ";
      if (isPointer(op))
        llvm::outs() << analysis.alias(op->getResult(0), pointer->getResult(0))
                     << '\n';
      else
        llvm::outs() << analysis.getModRef(op, pointer->getResult(0)) << '\n';
    }
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  registry.insert<func::FuncDialect, memref::MemRefDialect>();
  memopt::registerUpstreamMemoryModels(registry);
  MLIRContext context(registry);
  context.loadDialect<memopt::mem::MemDialect>();
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(argv[1], &context);
  if (!module)
    return 1;
  memopt::PointsToAliasAnalysis ours(*module);
  if (argc > 2) {
    ask(ours, *module);
    return 0;
  }
  AliasAnalysis combined(*module);
  combined.addAnalysisImplementation(std::move(ours));
  ask(combined, *module);
}
