//===- ContainerPasses.cpp - LLVM's passes for containers -----------------===//

#include "ContainerPasses.h"

#include "RunInMLIR.h"
#include "memopt/Containers/ModuleSummary.h"
#include "memopt/Containers/NodeTables.h"
#include "memopt/Containers/Shortcuts.h"
#include "memopt/Conversion/LLVMToColl/LLVMToColl.h"
#include "memopt/Pipelines/CollPipelines.h"
#include "memopt/Pipelines/LLVMRemarks.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Instrumentation/InstrProfiling.h"
#include "llvm/Transforms/Instrumentation/PGOInstrumentation.h"

using namespace llvm;

namespace memopt::detail {

/// What `mem-cc` passes on for `-fprofile-generate` and `-fprofile-use`.
static cl::opt<std::string>
    generatedProfile("memopt-profile-generate", cl::Hidden,
                     cl::desc("Count the branches of code with containers "
                              "before it is lifted, into this file"));
static cl::opt<bool>
    countsAtomically("memopt-profile-atomic", cl::Hidden,
                     cl::desc("Update those counts atomically"));
static cl::opt<std::string>
    remappingPath("memopt-profile-remapping", cl::Hidden,
                  cl::desc("Match the names in a profile by this file"));
static cl::opt<std::string> profilePath(
    "memopt-profile-use", cl::Hidden,
    cl::desc("Apply this profile to code with containers before it is lifted"));

void LiftPass::applyProfile(Module &module, ModuleAnalysisManager &analyses) {
  auto runEarly = [&](auto pass) {
    analyses.invalidate(module, PreservedAnalyses::none());
    pass.run(module, analyses);
    analyses.invalidate(module, PreservedAnalyses::none());
    analyses.clear(module, module.getName());
    return pass.name();
  };
  if (generatedProfile.getNumOccurrences()) {
    *toSkip = runEarly(PGOInstrumentationGen());
    // The counters must be made while each is still in its own function.
    InstrProfOptions options;
    options.InstrProfileOutput = generatedProfile;
    options.Atomic = countsAtomically;
    runEarly(InstrProfilingLoweringPass(options));
  } else if (!profilePath.empty()) {
    *toSkip = runEarly(PGOInstrumentationUse(profilePath, remappingPath));
  }
}

static void buildCollPipeline(mlir::OpPassManager &passes, bool isStandard) {
  // C and C++ leave a bad position undefined, and clean up for themselves.
  coll::buildOptimizePipeline(passes, /*hasChecks=*/false);
  coll::ConvertCollToLLVMOptions options;
  options.checks = options.cleanups = options.remarks = false;
  if (isStandard) {
    options.allocator = containers::kAllocatorPrefix;
    options.faultHandler = options.allocator + "fault";
    options.hugePages = true;
  }
  coll::buildLowerPipeline(passes, options);
}

static bool liftAndLower(Module &module, coll::detail::Trial &trial,
                         const containers::Summary *summary = nullptr) {
  return runInMLIR(
      module, LiftPass::name(),
      coll::detail::requiresLifting(module) ? DS_Error : DS_Warning,
      [&](mlir::ModuleOp view) {
        mlir::DialectRegistry dialects;
        coll::createConvertLLVMToColl()->getDependentDialects(dialects);
        view.getContext()->appendDialectRegistry(dialects);
        for (StringRef name : dialects.getDialectNames())
          view.getContext()->getOrLoadDialect(name);
        return success(
            succeeded(coll::detail::liftContainers(
                view, /*isRequired=*/false, /*raiseLoops=*/true, trial)) &&
            succeeded(runPipeline(view, [&](mlir::OpPassManager &passes) {
              buildCollPipeline(passes, /*isStandard=*/summary);
            })));
      },
      summary);
}

/// Gives `module` the contents of `source`, which began as a copy of it.
static void replaceContents(Module &module, Module &source) {
  module.dropAllReferences();
  for (GlobalValue *each :
       to_vector(make_pointer_range(module.global_values()))) {
    each->removeDeadConstantUsers();
    each->eraseFromParent();
  }
  module.getComdatSymbolTable().clear();
  for (GlobalObject &object : source.global_objects()) {
    if (const Comdat *old = object.getComdat()) {
      Comdat *comdat = module.getOrInsertComdat(old->getName());
      comdat->setSelectionKind(old->getSelectionKind());
      object.setComdat(comdat);
    }
  }
  module.getFunctionList().splice(module.end(), source.getFunctionList());
  auto move = [&](auto range, auto insert) {
    for (auto &each : make_early_inc_range(range)) {
      each.removeFromParent();
      insert(&each);
    }
  };
  move(source.globals(),
       [&](GlobalVariable *each) { module.insertGlobalVariable(each); });
  move(source.aliases(), [&](GlobalAlias *each) { module.insertAlias(each); });
  move(source.ifuncs(), [&](GlobalIFunc *each) { module.insertIFunc(each); });
  for (NamedMDNode &list : module.named_metadata())
    list.clearOperands();
  for (NamedMDNode &list : source.named_metadata())
    for (MDNode *node : list.operands())
      module.getOrInsertNamedMetadata(list.getName())->addOperand(node);
}

static void emitReports(Module &module, ArrayRef<containers::Report> reports) {
  using containers::Report;
  using mlir::remark::RemarkKind;
  for (const Report &report : reports) {
    if (report.kind == Report::Error)
      reportError(module, report.place, report.message);
    else
      reportRemark(module,
                   report.kind == Report::Passed ? RemarkKind::RemarkPassed
                                                 : RemarkKind::RemarkMissed,
                   report.category,
                   report.kind == Report::Passed ? "Changed" : "NotChanged", "",
                   report.place, report.message);
  }
}

/// Returns true if any were lifted, and with them those of C.
bool LiftPass::liftStandard(Module &module, containers::Summary &summary,
                            ModuleAnalysisManager &analyses) {
  if (!coll::detail::canLowerFor(module))
    for (containers::TypeSummary &type : summary.types)
      type.valueObstacle = "containers are not lifted for this target";
  containers::takeShortcuts(module, summary);
  containers::redirectTables(module, summary);
  coll::detail::TrialResults results = coll::detail::tryLifting(
      module, summary, /*mayStop=*/summary.mustLift,
      [&](Module &prepared, coll::detail::Trial &trial) {
        applyProfile(prepared, analyses);
        return liftAndLower(prepared, trial, &summary);
      });
  emitReports(module, containers::reportFile(summary, results.outcomes));
  containers::forgetLifted(summary, results.outcomes);
  analyses.invalidate(module, PreservedAnalyses::none());
  if (results.module) {
    replaceContents(module, *results.module);
    return true;
  }
  *toSkip = {};
  containers::releaseThunks(module, summary);
  // LLVM would simplify the thunks before it drops them.
  analyses.invalidate(module, GlobalDCEPass().run(module, analyses));
  return false;
}

PreservedAnalyses LiftPass::run(Module &module,
                                ModuleAnalysisManager &analyses) {
  using namespace coll::detail;
  std::optional<containers::Summary> summary = containers::takeSummary(module);
  if (!summary && !usesContainers(module))
    return PreservedAnalyses::all();
  // Nothing refers to this list until LLVM lowers the counters, so it would be
  // erased as unused.
  auto setCoverageLinkage = [&](GlobalValue::LinkageTypes linkage) {
    if (GlobalVariable *names =
            module.getNamedGlobal(getCoverageUnusedNamesVarName()))
      names->setLinkage(linkage);
  };
  setCoverageLinkage(GlobalValue::ExternalLinkage);
  bool isLifted = summary && liftStandard(module, *summary, analyses);
  if (!isLifted && usesContainers(module)) {
    prepareForLifting(module);
    applyProfile(module, analyses);
    if (Trial none; canLowerFor(module))
      liftAndLower(module, none);
    else if (requiresLifting(module))
      module.getContext().emitError(
          "containers are not lifted for this target");
  }
  finishLifting(module);
  setCoverageLinkage(GlobalValue::InternalLinkage);
  if (summary)
    containers::saveForLink(module, std::move(*summary));
  return PreservedAnalyses::none();
}

/// For `ld -r`, LLVM makes inline functions internal but leaves them in their
/// groups. At the next link those would displace the groups that others call.
static void ungroupLocals(Module &module) {
  for (auto &[name, comdat] : module.getComdatSymbolTable())
    if (comdat.getSelectionKind() == Comdat::Any &&
        all_of(comdat.getUsers(), std::mem_fn(&GlobalObject::hasLocalLinkage)))
      for (GlobalObject *member : to_vector(comdat.getUsers()))
        member->setComdat(nullptr);
}

PreservedAnalyses ChooseNodesPass::run(Module &module,
                                       ModuleAnalysisManager &) {
  ungroupLocals(module);
  emitReports(module, containers::reportLink(containers::chooseAtLink(module)));
  return PreservedAnalyses::none();
}

} // namespace memopt::detail
