//===- MarkParallelLoops.cpp - Tell LLVM which loops are independent ------===//

#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Analysis/Loops.h"
#include "memopt/Analysis/ModRef/MemoryAnalysis.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Dialect/Mem/Utils/LoopHints.h"
#include "memopt/Utils/ModulePass.h"
#include "memopt/Utils/Remarks.h"
#include "mlir/IR/Threading.h"

namespace memopt::mem {
#define GEN_PASS_DEF_MARKPARALLELLOOPSPASS
#include "memopt/Dialect/Mem/Transforms/Passes.h.inc"
} // namespace memopt::mem

using namespace mlir;
using namespace memopt;
using mem::detail::kLoopAnnotation;

static constexpr StringLiteral kAccessGroups = "access_groups";

static bool isInGroup(Operation *access, Attribute group) {
  auto groups = access->getAttrOfType<ArrayAttr>(kAccessGroups);
  return groups && llvm::is_contained(groups, group);
}

static void mark(const ParallelLoop &loop) {
  MLIRContext *context = loop.op->getContext();
  bool isStructured = loop.op->getNumRegions();
  NamedAttrList hints(loop.op->getAttrDictionary());
  if (isStructured)
    hints = mem::detail::takeHints(loop.op);
  auto old =
      dyn_cast_if_present<LLVM::LoopAnnotationAttr>(hints.get(kLoopAnnotation));
  if (!old)
    old = LLVM::LoopAnnotationAttr::get(context, {}, {}, {}, {}, {}, {}, {}, {},
                                        {}, {}, {}, {}, {}, {}, {});

  SmallVector<LLVM::AccessGroupAttr> parallel(old.getParallelAccesses());
  if (llvm::none_of(parallel, [&](Attribute group) {
        return llvm::all_of(loop.accesses, [&](Operation *access) {
          return isInGroup(access, group);
        });
      })) {
    parallel.push_back(LLVM::AccessGroupAttr::get(context));
    for (Operation *access : loop.accesses) {
      SmallVector<Attribute> groups{parallel.back()};
      if (auto others = access->getAttrOfType<ArrayAttr>(kAccessGroups))
        llvm::append_range(groups, others);
      access->setAttr(kAccessGroups, ArrayAttr::get(context, groups));
    }
  }
  auto annotation = LLVM::LoopAnnotationAttr::get(
      context, old.getDisableNonforced(), old.getVectorize(),
      old.getInterleave(), old.getUnroll(), old.getUnrollAndJam(),
      old.getLicm(), old.getDistribute(), old.getPipeline(), old.getPeeled(),
      old.getUnswitch(), old.getMustProgress(), old.getIsVectorized(),
      old.getStartLoc(), old.getEndLoc(), parallel);
  if (!isStructured)
    return loop.op->setAttr(kLoopAnnotation, annotation);
  hints.set(kLoopAnnotation, annotation);
  mem::detail::attachHints(loop.op, hints);
}

namespace {

struct MarkParallelLoopsPass
    : memopt::HostOrDevicePass<
          mem::impl::MarkParallelLoopsPassBase<MarkParallelLoopsPass>> {
  void runOnModule(ModuleOp module) override {
    mem::PhaseTimer timer(&getContext(), getArgument());
    auto functions = llvm::filter_to_vector(
        module.getOps<LLVM::LLVMFuncOp>(), [](LLVM::LLVMFuncOp function) {
          return !function.isExternal() && mem::mayOptimize(function);
        });

    if (functions.empty() || getVisit().isDevice)
      return preserveAnalyses();
    // Tokens already say what these would.
    const ModRefAnalysis *modRef = nullptr;
    if (llvm::none_of(functions, [](FunctionOpInterface function) {
          return mem::getEntry(function);
        }))
      modRef = &getModuleAnalysis<MemoryAnalysis>().getModRef();
    LoopAnalysis analysis(getModuleAnalysis<AliasQueries>(), modRef);
    std::vector<SmallVector<ParallelLoop>> found(functions.size());
    parallelFor(&getContext(), 0, functions.size(), [&](size_t index) {
      found[index] = analysis.findParallelLoops(functions[index]);
    });
    for (ArrayRef<ParallelLoop> loops : found)
      for (const ParallelLoop &loop : loops)
        if (getReporter().mayRewrite(loop.op))
          mark(loop);
  }
};

} // namespace
