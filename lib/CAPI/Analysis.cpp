//===- Analysis.cpp - The C interface to the memory analyses --------------===//

#include "memopt-c/Analysis.h"

#include "memopt/Analysis/AliasAnalysis.h"
#include "memopt/Analysis/Dependence/LoopReport.h"
#include "memopt/Dialect/Mem/Utils/Clobber.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"

using namespace mlir;
using namespace memopt;

namespace {
struct AllAnalyses {
  AllAnalyses(ModuleOp module, bool wholeProgram)
      : aliases(module, {.wholeProgram = wholeProgram}), queries(module),
        modRef(aliases.getModRefAnalysis()), pointsTo(modRef.getPointsTo()) {}

  PointsToAliasAnalysis aliases;
  AliasQueries queries;
  const ModRefAnalysis &modRef;
  const PointsToAnalysis &pointsTo;
  DominanceInfo dominance;
  std::optional<LoopAnalysis> loops;
};
} // namespace

DEFINE_C_API_PTR_METHODS(MemOptAnalysis, AllAnalyses)

MemOptAnalysis memoptAnalysisCreate(MlirModule module, bool wholeProgram) {
  // The analyses take these for granted.
  unwrap(module)
      .getContext()
      ->loadDialect<LLVM::LLVMDialect, mem::MemDialect>();
  return wrap(new AllAnalyses(unwrap(module), wholeProgram));
}

void memoptAnalysisDestroy(MemOptAnalysis analysis) { delete unwrap(analysis); }

bool memoptAnalysisSurvivesErasing(MlirOperation op) {
  return isa<mem::LoadOp, mem::StoreOp, mem::MemsetOp, mem::MemcpyOp,
             mem::MemmoveOp, LLVM::LoadOp, LLVM::StoreOp, LLVM::MemsetOp,
             LLVM::MemcpyOp, LLVM::MemmoveOp>(unwrap(op));
}

MemOptAliasResult memoptAnalysisAlias(MemOptAnalysis analysis, MlirValue first,
                                      MlirValue second) {
  AliasResult result =
      unwrap(analysis)->aliases.alias(unwrap(first), unwrap(second));
  return result.isNo()     ? MemOptNoAlias
         : result.isMust() ? MemOptMustAlias
                           : MemOptMayAlias;
}

MemOptModRef memoptAnalysisGetModRef(MemOptAnalysis analysis, MlirOperation op,
                                     MlirValue pointer) {
  AllAnalyses &all = *unwrap(analysis);
  if (!all.modRef.getEffects(unwrap(op)) && !unwrap(op)->getNumRegions())
    return MemOptNoModRef;
  ModRefResult result = all.aliases.getModRef(unwrap(op), unwrap(pointer));
  return MemOptModRef((result.isMod() ? MemOptMod : MemOptNoModRef) |
                      (result.isRef() ? MemOptRef : MemOptNoModRef));
}

MlirValue memoptAnalysisGetClobber(MemOptAnalysis analysis,
                                   MlirOperation reader) {
  AllAnalyses &all = *unwrap(analysis);
  return wrap(mem::findClobber(unwrap(reader), all.queries, all.dominance));
}

intptr_t memoptAnalysisGetNumObjects(MemOptAnalysis analysis) {
  return unwrap(analysis)->pointsTo.getObjects().size();
}

MemOptObject memoptAnalysisGetObject(MemOptAnalysis analysis, intptr_t object) {
  const Object &found = unwrap(analysis)->pointsTo.getObjects()[object];
  return {wrap(mem::stringifyObjectKind(found.kind)),
          wrap(StringRef(found.label)), wrap(found.site), found.escaped,
          found.shared};
}

intptr_t memoptAnalysisGetNumFields(MemOptAnalysis analysis) {
  return unwrap(analysis)->modRef.getFields().size();
}

MemOptField memoptAnalysisGetField(MemOptAnalysis analysis, intptr_t field) {
  const Field &found = unwrap(analysis)->modRef.getFields()[field];
  return {found.object, found.offset, found.stride};
}

void memoptSetForEach(MemOptSet set, void (*callback)(intptr_t, void *),
                      void *userData) {
  for (unsigned member : *static_cast<const ObjectSet *>(set.ptr))
    callback(member, userData);
}

MemOptSet memoptAnalysisGetPointsTo(MemOptAnalysis analysis,
                                    MlirValue pointer) {
  return {&unwrap(analysis)->pointsTo.getPointsTo(unwrap(pointer))};
}

MemOptSet memoptAnalysisGetContents(MemOptAnalysis analysis, intptr_t object) {
  return {&unwrap(analysis)->pointsTo.getContents(object)};
}

bool memoptAnalysisGetEffects(MemOptAnalysis analysis, MlirOperation op,
                              MemOptEffects *effects) {
  const Effects *found = unwrap(analysis)->modRef.getEffects(unwrap(op));
  if (found)
    *effects = {{found->readFields},
                {found->writtenFields},
                found->mayExit,
                found->observable,
                found->returnsTwice};
  return found;
}

void memoptAnalysisPrintLoops(MemOptAnalysis analysis, MlirOperation function,
                              MlirStringCallback callback, void *userData) {
  AllAnalyses &all = *unwrap(analysis);
  if (!all.loops)
    all.loops.emplace(all.queries, &all.modRef);
  mlir::detail::CallbackOstream stream(callback, userData);
  stream << llvm::json::Value(describeLoops(
      cast<FunctionOpInterface>(unwrap(function)), *all.loops, all.pointsTo));
}
