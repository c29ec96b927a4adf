//===- LLVMToColl.cpp - Lift containers into values -----------------------===//

#include "memopt/Conversion/LLVMToColl/LLVMToColl.h"

#include "Conversion/CollToLLVM/Runtime.h"
#include "Rewriter.h"
#include "memopt/Support/Bisect.h"
#include "memopt/Support/ModulePass.h"
#include "memopt/Target/LLVMIR.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Remarks.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_CONVERTLLVMTOCOLL
#include "memopt/Conversion/LLVMToColl/Passes.h.inc"

using namespace lift;

/// Returns true if a wrapper of the headers is still called.
static bool needsPreparation(ModuleOp module) {
  Program program(module);
  if (!llvm::all_of(module.getOps(), [](Operation &op) {
        return isa<LLVM::LLVMDialect>(op.getDialect());
      }))
    return false;
  return llvm::any_of(program.getFunctions(), [&](LLVM::LLVMFuncOp function) {
    return function.getAlwaysInline() &&
           llvm::any_of(function.getOps<LLVM::CallOp>(), [](LLVM::CallOp call) {
             return call.getCallee() && findMember(*call.getCallee());
           });
  });
}

/// MLIR's own inliner and SROA give up on much of what clang emits.
static LogicalResult prepareInLLVM(ModuleOp module) {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> exported = exportLLVMIR(module, context);
  if (!exported)
    return failure();
  detail::prepareForLifting(*exported);
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(*exported, stream);
  OwningOpRef<ModuleOp> prepared = importLLVMIR(
      {bitcode, exported->getModuleIdentifier()}, module.getContext());
  if (!prepared)
    return failure();
  module.getBodyRegion().takeBody(prepared->getBodyRegion());
  module->setAttrs(prepared->getOperation()->getAttrDictionary());
  return success();
}

namespace {
/// Says what the plan does, once for each container in the source.
class Reporter {
public:
  explicit Reporter(bool isRequired) : isRequired(isRequired) {}

  LogicalResult run(const Plan &plan, const FieldLayouts &layouts);

private:
  bool isNew(Operation *site, const std::string &message);
  void reportMissed(Operation *site, const ContainerType *type,
                    const Twine &reason);

  bool isRequired, hasFailed = false;
  std::set<std::pair<const void *, std::string>> seen;
};
} // namespace

static remark::RemarkOpts getOptions(StringRef name, Operation *site) {
  auto function = site->getParentOfType<LLVM::LLVMFuncOp>();
  return remark::RemarkOpts::name(name)
      .category(detail::kLiftRemarks)
      .function(function ? function.getName() : "");
}

static FileLineColLoc getLine(Operation *op) {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  return place && place.getLine() ? place : nullptr;
}

bool Reporter::isNew(Operation *site, const std::string &message) {
  FileLineColLoc line = getLine(site);
  return seen.emplace(line ? line.getAsOpaquePointer() : site, message).second;
}

void Reporter::reportMissed(Operation *site, const ContainerType *type,
                            const Twine &reason) {
  std::string message = ("container is not lifted: " + reason).str();
  if (!isNew(site, message))
    return;
  if (isRequired || (type && type->mustLift)) {
    hasFailed = true;
    emitError(site->getLoc(), message);
  } else {
    remark::missed(site->getLoc(), getOptions("NotLifted", site)) << message;
  }
}

LogicalResult Reporter::run(const Plan &plan, const FieldLayouts &layouts) {
  DenseSet<Operation *> functions;
  for (Instance *instance : plan.live) {
    if (!plan.reported.contains(instance))
      continue;
    functions.insert(instance->function);
    for (const Root &root :
         llvm::drop_begin(instance->roots, instance->numPassed)) {
      std::string message;
      llvm::raw_string_ostream(message)
          << "container is lifted to " << layouts.getCollectionType(root.type);
      if (isNew(root.site, message))
        remark::passed(root.site->getLoc(), getOptions("Lifted", root.site))
            << message;
    }
    for (const Root &root : instance->refused.values()) {
      std::string where;
      if (FileLineColLoc line = getLine(root.refusal.op))
        where = llvm::formatv(" ({0}:{1}:{2})", line.getFilename().getValue(),
                              line.getLine(), line.getColumn());
      reportMissed(root.site, root.type, root.refusal.reason + where);
    }
  }
  for (const Stray &stray : plan.containers.strays)
    if (Operation *function = stray.site->getParentOp();
        functions.contains(function) || !isa<LLVM::LLVMFuncOp>(function))
      reportMissed(stray.site, stray.type, stray.reason);
  return failure(hasFailed);
}

namespace {
struct ConvertLLVMToCollPass
    : memopt::detail::ModulePass<
          impl::ConvertLLVMToCollBase<ConvertLLVMToCollPass>> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, cf::ControlFlowDialect, CollDialect,
                    DLTIDialect, func::FuncDialect, LLVM::LLVMDialect,
                    scf::SCFDialect>();
    registerLLVMIRTranslations(registry);
  }

  void runOnModule(ModuleOp module) override {
    if (llvm::none_of(
            module.getOps<LLVM::LLVMFuncOp>(),
            [](LLVM::LLVMFuncOp each) { return findMember(each.getName()); }) ||
        !memopt::detail::mayRewrite(getArgument(), module))
      return;
    if (!fitsTarget(module, getRuntimeTarget()) ||
        llvm::endianness::native != llvm::endianness::little) {
      StringRef message = "containers are not lifted for this target";
      if (!requireLift)
        return void(
            remark::missed(module.getLoc(), getOptions("NotLifted", module))
            << message);
      emitError(module.getLoc(), message);
      return signalPassFailure();
    }
    if (prepare && needsPreparation(module) && failed(prepareInLLVM(module)))
      return signalPassFailure();

    Program program(module);
    IRRewriter rewriter(&getContext());
    for (LLVM::LLVMFuncOp function : program.getFunctions())
      if (function.getOps<LLVM::BlockTagOp>().empty())
        (void)eraseUnreachableBlocks(rewriter, function.getBody());
    Plan plan(program, findContainers(program));
    FieldLayouts layouts(plan);
    if (failed(Reporter(requireLift).run(plan, layouts)))
      return signalPassFailure();
    rewriteFunctions(plan, layouts, raiseLoops);
  }
};
} // namespace

} // namespace memopt::coll
