// Counts the pairs of a plain load and a plain store in one function, and how
// many of them LLVM's BasicAA with TBAA proves disjoint, and how many we do.
//
// Usage: memopt-test-disjoint-pairs FILE [whole-program]

#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Analysis/ModRef.h"
#include "memopt/Conversion/ToMem/ToMem.h"
#include "memopt/Target/LLVMIR.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace memopt;

namespace {
struct Count {
  int64_t pairs = 0, disjoint = 0;
};
} // namespace

static Count countByLLVM(Module &module) {
  FunctionAnalysisManager analyses;
  analyses.registerPass([] {
    AAManager manager;
    manager.registerFunctionAnalysis<BasicAA>();
    manager.registerFunctionAnalysis<TypeBasedAA>();
    return manager;
  });
  PassBuilder().registerFunctionAnalyses(analyses);

  Count count;
  for (Function &function : module) {
    if (function.empty())
      continue;
    SmallVector<MemoryLocation> loads, stores;
    for (BasicBlock *block : depth_first(&function))
      for (Instruction &each : *block)
        if (isa<LoadInst, StoreInst>(each) && !each.isVolatile() &&
            !each.isAtomic())
          (isa<LoadInst>(each) ? loads : stores)
              .push_back(MemoryLocation::get(&each));
    BatchAAResults results(analyses.getResult<AAManager>(function));
    for (const MemoryLocation &load : loads)
      for (const MemoryLocation &store : stores) {
        ++count.pairs;
        count.disjoint += results.isNoAlias(load, store);
      }
  }
  return count;
}

static Count countByUs(mlir::ModuleOp module, bool wholeProgram) {
  PointsToAnalysis pointsTo(module, {wholeProgram});
  ModRefAnalysis modRef(module, pointsTo);
  AliasQueries queries(module);
  Count count;
  for (mlir::FunctionOpInterface function : mem::getEncodedFunctions(module)) {
    SmallVector<std::pair<Access, const FieldSet *>> loads, stores;
    function.walk([&](mlir::Operation *op) {
      std::optional<Access> read = queries.getRead(op),
                            written = queries.getWrite(op);
      if (read && isa<mem::LoadOp>(op))
        loads.emplace_back(*read, modRef.getEffects(op)->readFields);
      if (written && isa<mem::StoreOp>(op))
        stores.emplace_back(*written, modRef.getEffects(op)->writtenFields);
    });
    for (auto &[load, read] : loads)
      for (auto &[store, written] : stores) {
        ++count.pairs;
        count.disjoint += !modRef.mayOverlap(*read, *written) ||
                          queries.areDisjoint(load, store);
      }
  }
  return count;
}

int main(int argc, char **argv) {
  auto input = MemoryBuffer::getFile(argc > 1 ? argv[1] : "");
  if (!input) {
    errs() << "cannot read the input: " << input.getError().message() << '\n';
    return 1;
  }
  mlir::DialectRegistry registry;
  registerLLVMIRTranslations(registry);
  mlir::MLIRContext context(registry);
  context.loadDialect<mem::MemDialect>();
  mlir::OwningOpRef<mlir::ModuleOp> module = importLLVMIR(**input, &context);
  if (!module || failed(convertLLVMToMem(*module)))
    return 1;
  LLVMContext llvmContext;
  SMDiagnostic error;
  Count theirs = countByLLVM(*parseIR(**input, error, llvmContext));
  Count ours = countByUs(*module, argc > 2);
  // An access that we treat as volatile is in no disjoint pair.
  if (ours.pairs > theirs.pairs) {
    errs() << "LLVM has " << theirs.pairs << " pairs, but the import has "
           << ours.pairs << '\n';
    return 1;
  }
  outs() << json::Value(json::Object{{"pairs", theirs.pairs},
                                     {"llvm", theirs.disjoint},
                                     {"ours", ours.disjoint}})
         << '\n';
}
