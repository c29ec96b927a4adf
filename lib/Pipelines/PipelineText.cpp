//===- PipelineText.cpp - Run any pipeline of mem-opt's -------------------===//

#include "memopt/Pipelines/PipelineText.h"

#include "memopt/Pipelines/LLVMRemarks.h"
#include "memopt/Pipelines/Registration.h"
#include "memopt/Target/LLVMIR.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;
using memopt::detail::Remark;

const DialectRegistry &memopt::detail::getFullRegistry() {
  // Never destroyed: another thread may use it while the process ends.
  static const DialectRegistry *const registry = [] {
    auto *all = new DialectRegistry;
    registerAllDialects(*all);
    registerAllExtensions(*all);
    registerAllPasses();
    registerAll(*all);
    registerLLVMIRTranslations(*all);
    return all;
  }();
  return *registry;
}

namespace {
struct Collector : remark::detail::MLIRRemarkStreamerBase {
  explicit Collector(std::vector<Remark> &remarks) : remarks(remarks) {}

  void streamOptimizationRemark(const remark::detail::Remark &remark) override {
    using llvm::remarks::Type;
    Type type = remark.getRemarkType();
    StringRef function = remark.getFunction();
    if (function == "<unknown function>")
      function = "";
    remarks.push_back({type == Type::Passed     ? "passed"
                       : type == Type::Analysis ? "analysis"
                                                : "missed",
                       remark.getCategoryName().str(),
                       remark.getRemarkName().str(), function.str(),
                       memopt::detail::getMessage(remark),
                       remark.getLocation()});
  }

  std::vector<Remark> &remarks;
};
} // namespace

static LogicalResult parse(StringRef pipeline, PassManager &passes) {
  pipeline = pipeline.trim();
  if (pipeline.ends_with(")") && pipeline.consume_front("builtin.module("))
    pipeline = pipeline.drop_back();
  std::string errors;
  llvm::raw_string_ostream stream(errors);
  if (succeeded(parsePassPipeline(pipeline, passes, stream)))
    return success();
  // The parser starts with a made-up file name.
  StringRef message = StringRef(errors).trim();
  if (message.starts_with("MLIR Textual"))
    message = message.split("error: ").second;
  return emitError(UnknownLoc::get(passes.getContext()), message);
}

LogicalResult memopt::detail::runPipeline(ModuleOp module, StringRef pipeline,
                                          std::vector<Remark> &remarks) {
  MLIRContext *context = module.getContext();
  auto passes = PassManager::on<ModuleOp>(context);
  const char *all = ".*";
  if (failed(parse(pipeline, passes)) ||
      failed(remark::enableOptimizationRemarks(
          *context, std::make_unique<Collector>(remarks),
          std::make_unique<remark::RemarkEmittingPolicyAll>(),
          {all, all, all, all, all})))
    return failure();
  LogicalResult result = passes.run(module);
  context->setRemarkEngine(nullptr);
  return result;
}
