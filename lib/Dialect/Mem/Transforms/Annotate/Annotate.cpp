//===- Annotate.cpp - Tell LLVM what the analyses have proved -------------===//

#include "Annotations.h"

#include "memopt/Analysis/ModRef/MemoryAnalysis.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Utils/ModulePass.h"
#include "memopt/Utils/Remarks.h"
#include "mlir/IR/Threading.h"

namespace memopt::mem {
#define GEN_PASS_DEF_ANNOTATEPASS
#include "memopt/Dialect/Mem/Transforms/Passes.h.inc"
} // namespace memopt::mem

using namespace mlir;
using namespace memopt;
using namespace memopt::detail;
using LLVM::LLVMFuncOp;

static constexpr Reporter kAnnotate{"mem-annotate"};

namespace {
/// What was done to a function.
struct AnnotatedFunction {
  LLVMFuncOp function;
  SmallVector<Block *> crowded = {};
  unsigned scoped = 0, arguments = 0;
};
} // namespace

/// `known`, which may be null, with no writes but perhaps through arguments.
static LLVM::MemoryEffectsAttr withoutWrites(MLIRContext *context,
                                             LLVM::MemoryEffectsAttr known,
                                             bool writesArguments) {
  using enum LLVM::ModRefInfo;
  if (!known)
    known = LLVM::MemoryEffectsAttr::get(context, ModRef, ModRef, ModRef,
                                         ModRef, ModRef, ModRef);
  auto onlyRead = [](LLVM::ModRefInfo info) {
    return info == Ref || info == ModRef ? Ref : NoModRef;
  };
  return LLVM::MemoryEffectsAttr::get(
      context, onlyRead(known.getOther()),
      writesArguments ? known.getArgMem() : onlyRead(known.getArgMem()),
      onlyRead(known.getInaccessibleMem()), onlyRead(known.getErrnoMem()),
      onlyRead(known.getTargetMem0()), onlyRead(known.getTargetMem1()));
}

/// No caller sees a write to a `byval` copy, but to LLVM it is one: it inlines
/// a function that only reads without making the copy.
static bool hasCopiedArgument(ArrayAttr attributes) {
  return attributes && llvm::any_of(attributes, [](Attribute each) {
           return cast<DictionaryAttr>(each).contains(
               LLVM::LLVMDialect::getByValAttrName());
         });
}

/// The sets leave out memory that never changes, so they cannot rule out reads.
static void addMemoryEffects(LLVMFuncOp function,
                             const ModRefAnalysis &modRef) {
  MLIRContext *context = function.getContext();
  auto isPlain = [](const Effects *effects) {
    return effects && !effects->observable && !effects->mayExit;
  };
  const Effects *own = modRef.getEffects(function);
  if (isPlain(own) && modRef.getPointsTo().isExact(function) &&
      modRef.writesOnlyThroughArguments(function))
    function.setMemoryEffectsAttr(
        withoutWrites(context, function.getMemoryEffectsAttr(),
                      !own->writes->empty() ||
                          hasCopiedArgument(function.getArgAttrsAttr())));
  function.walk([&](LLVM::CallOp call) {
    const Effects *effects =
        call.getCallee() ? nullptr : modRef.getEffects(call);
    if (isPlain(effects) && effects->writes->empty())
      call.setMemoryEffectsAttr(
          withoutWrites(context, call.getMemoryEffectsAttr(),
                        hasCopiedArgument(call.getArgAttrsAttr())));
  });
}

static void annotate(AnnotatedFunction &outcome, const ModRefAnalysis &modRef,
                     const Surroundings &surroundings) {
  LLVMFuncOp function = outcome.function;
  addMemoryEffects(function, modRef);
  LoopChoice loops = chooseLoops(function, modRef);
  outcome.scoped = addScopes(function, loops.blocks, modRef);
  outcome.crowded = std::move(loops.crowded);
  // An argument's fact cannot be kept from one of the loops.
  if (!outcome.crowded.empty())
    return;
  for (unsigned index : findNoAliasArguments(function, modRef, surroundings)) {
    function.setArgAttr(index, LLVM::LLVMDialect::getNoAliasAttrName(),
                        UnitAttr::get(function.getContext()));
    ++outcome.arguments;
  }
}

static void report(const AnnotatedFunction &outcome) {
  if (outcome.scoped || outcome.arguments)
    kAnnotate.passed(outcome.function, "Annotated",
                     "accesses with scopes: " + Twine(outcome.scoped) +
                         ", noalias arguments: " + Twine(outcome.arguments));
  for (Block *header : outcome.crowded)
    kAnnotate.missed(&header->back(), "RegisterPressure",
                     "this loop gets no alias facts: what they would let LLVM "
                     "hoist would not fit in registers");
}

static void annotateModule(ModuleOp module, const ModRefAnalysis &modRef) {
  mem::PhaseTimer timer(module.getContext(), "mem-annotate");

  Surroundings surroundings = findSurroundings(module, modRef);
  std::vector<AnnotatedFunction> outcomes;
  for (auto function : module.getOps<LLVMFuncOp>()) {
    if (!function.isExternal() && !modRef.mayResume(function) &&
        !mem::getEntry(function) && mem::mayOptimize(function) &&
        !mem::hasLLVMAttribute(function, "naked") &&
        kAnnotate.mayRewrite(function))
      outcomes.push_back({function});
  }
  parallelForEach(module.getContext(), outcomes,
                  [&](AnnotatedFunction &outcome) {
                    annotate(outcome, modRef, surroundings);
                  });
  if (wantsRemarks(module.getContext()))
    llvm::for_each(outcomes, report);
}

namespace {
struct AnnotatePass
    : memopt::HostOrDevicePass<mem::impl::AnnotatePassBase<AnnotatePass>> {
  using Base::Base;
  void runOnModule(ModuleOp module) override {
    if (getVisit().isDevice)
      return preserveAnalyses();
    auto options = getLinkOptions<PointsToOptions>();
    auto &memory = getModuleAnalysis<MemoryAnalysis>();
    bool changed = mem::definesLLVMFunction(module);
    if (changed)
      annotateModule(module, memory.getModRef(options));
    for (auto function : module.getOps<FunctionOpInterface>())
      if (mayGainFromDistinctBuffers(function))
        changed |= markDistinctBuffers(function, memory.getPointsTo(options),
                                       getModuleAnalysis<AliasQueries>(),
                                       memory, kAnnotate);
    if (!changed)
      preserveAnalyses();
    markAnalysesPreserved<MemoryAnalysis>();
  }
};
} // namespace
