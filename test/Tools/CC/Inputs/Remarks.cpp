//===- Remarks.cpp - Emits MLIR remarks on a module of LLVM IR ------------===//
//
// Usage: memopt-test-remarks FILE [-pass-remarks=REGEX]...
//
//===----------------------------------------------------------------------===//

#include "memopt/Pipelines/LLVMRemarks.h"
#include "memopt/Target/LLVMIR.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

int main(int argc, char **argv) {
  llvm::cl::opt<std::string> path(llvm::cl::Positional);
  llvm::cl::ParseCommandLineOptions(argc, argv);
  llvm::LLVMContext host;
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> module = llvm::parseIRFile(path, error, host);
  if (!module)
    return 1;

  DialectRegistry registry;
  memopt::registerLLVMIRTranslations(registry);
  MLIRContext context(registry);
  memopt::detail::forwardRemarks(context, *module);
  auto emit = [](ModuleOp view) {
    view.walk([](LLVM::StoreOp store) {
      auto options = remark::RemarkOpts::name("Store");
      remark::passed(store.getLoc(), options.category("first")) << "done";
      remark::missed(store.getLoc(), options.category("second"))
          << "not done" << remark::reason("it is {0}", "hard");
    });
    return success();
  };
  return memopt::transformLLVMIR(*module, &context, emit) !=
         memopt::TransformResult::Done;
}
