//===- Files.cpp - Modules from bytes, and to bytes -----------------------===//

#include "Files.h"

#include "memopt/Pipelines/Registration.h"
#include "memopt/Target/LLVMIR.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm-c/Transforms/PassBuilder.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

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

OwningOpRef<ModuleOp> memopt::detail::readModule(StringRef contents,
                                                 StringRef name,
                                                 MLIRContext *context) {
  contents.consume_front("\xEF\xBB\xBF");
  // The copy is aligned, and ends in a null byte.
  auto buffer = llvm::MemoryBuffer::getMemBufferCopy(contents, name);
  if (isLLVMIR(contents))
    return importLLVMIR(*buffer, context);
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(buffer), SMLoc());
  return parseSourceFile<ModuleOp>(sources, context);
}

static llvm::Error runLLVMPasses(llvm::Module &module, const char *pipeline) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(wrap(&module), pipeline, nullptr, options);
  LLVMDisposePassBuilderOptions(options);
  return error ? llvm::unwrap(error) : llvm::Error::success();
}

OwningOpRef<ModuleOp> memopt::detail::readFrontEndIR(StringRef bitcode,
                                                     StringRef name,
                                                     MLIRContext *context) {
  llvm::LLVMContext llvmContext;
  auto module = llvm::parseBitcodeFile({bitcode, name}, llvmContext);
  if (llvm::Error error =
          module ? runLLVMPasses(**module, "sroa") : module.takeError()) {
    emitError(FileLineColLoc::get(context, name, 0, 0))
        << "cannot read clang's output: " << toString(std::move(error));
    return nullptr;
  }
  std::string promoted;
  llvm::raw_string_ostream stream(promoted);
  llvm::WriteBitcodeToFile(**module, stream);
  return importLLVMIR({promoted, name}, context);
}

LogicalResult memopt::detail::runPipeline(ModuleOp module, StringRef pipeline) {
  pipeline = pipeline.trim();
  if (pipeline.ends_with(")") && pipeline.consume_front("builtin.module("))
    pipeline = pipeline.drop_back();
  auto passes = PassManager::on<ModuleOp>(module.getContext(),
                                          PassManager::Nesting::Implicit);
  std::string message;
  llvm::raw_string_ostream stream(message);
  if (failed(parsePassPipeline(pipeline, passes, stream)))
    return emitError(UnknownLoc::get(module.getContext()))
           << StringRef(message).trim();
  return passes.run(module);
}
