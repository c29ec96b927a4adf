//===- Annotate.cpp - Tell LLVM what the analyses have proved -------------===//

#include "Facts.h"

#include "memopt/Conversion/MemConversions.h"
#include "memopt/Support/Bisect.h"
#include "memopt/Support/ModulePass.h"
#include "mlir/IR/Remarks.h"
#include "mlir/IR/Threading.h"

namespace memopt {
#define GEN_PASS_DEF_MEMANNOTATEPASS
#include "memopt/Conversion/MemConversions.h.inc"
} // namespace memopt

using namespace mlir;
using namespace memopt;
using namespace memopt::detail;
using LLVM::LLVMFuncOp;

namespace {
/// What was done to a function.
struct Outcome {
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

static void annotate(Outcome &outcome, const ModRefAnalysis &modRef,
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

static void report(const Outcome &outcome) {
  LLVMFuncOp function = outcome.function;
  auto named = [&](StringRef name) {
    return remark::RemarkOpts::name(name)
        .category("mem-annotate")
        .function(function.getName());
  };
  if (outcome.scoped || outcome.arguments)
    remark::passed(function.getLoc(), named("Annotated"))
        << llvm::formatv("accesses with scopes: {0}, noalias arguments: {1}",
                         outcome.scoped, outcome.arguments)
               .str();
  for (Block *header : outcome.crowded)
    remark::missed(header->back().getLoc(), named("RegisterPressure"))
        << "this loop gets no alias facts: what they would let LLVM hoist "
           "would not fit in registers";
}

void memopt::annotateForLLVM(ModuleOp module,
                             const MemAnnotatePassOptions &options) {
  PointsToAnalysis pointsTo(module, {.wholeProgram = options.wholeProgram});
  ModRefAnalysis modRef(module, pointsTo);
  mem::PhaseTimer timer(module.getContext(), "mem-annotate");

  Surroundings surroundings = findSurroundings(module, modRef);
  std::vector<Outcome> outcomes;
  for (auto function : module.getOps<LLVMFuncOp>()) {
    bool returnsTwice = false;
    if (surroundings.mayResume)
      function.getBody().walk([&](Operation *op) {
        const Effects *effects = modRef.getEffects(op);
        returnsTwice |= effects && effects->returnsTwice;
      });
    if (!function.isExternal() && !returnsTwice && !mem::getEntry(function) &&
        mem::mayOptimize(function) &&
        !mem::hasLLVMAttribute(function, "naked") &&
        mayRewrite("mem-annotate", function))
      outcomes.push_back({function});
  }
  parallelForEach(module.getContext(), outcomes, [&](Outcome &outcome) {
    annotate(outcome, modRef, surroundings);
  });
  if (module.getContext()->getRemarkEngine())
    llvm::for_each(outcomes, report);
}

namespace {
struct MemAnnotatePass
    : memopt::detail::ModulePass<
          memopt::impl::MemAnnotatePassBase<MemAnnotatePass>> {
  using Base::Base;
  void runOnModule(ModuleOp module) override {
    annotateForLLVM(module, {getVisit().isWholeProgram(wholeProgram)});
  }
};
} // namespace
