//===- Import.cpp - From LLVM IR to the LLVM dialect ----------------------===//

#include "mlir/Target/LLVMIR/Import.h"
#include "Guard.h"
#include "memopt/Target/LLVMIR.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

void memopt::registerLLVMIRTranslations(DialectRegistry &registry) {
  registry.insert<DLTIDialect>();
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectImport(registry);
  registerLLVMDialectTranslation(registry);
}

static std::unique_ptr<llvm::Module> read(llvm::MemoryBufferRef input,
                                          FileLineColLoc file,
                                          llvm::LLVMContext &llvmContext) {
  StringRef contents = input.getBuffer();
  contents.consume_front("\xEF\xBB\xBF");
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> module = llvm::parseIR(
      {contents, input.getBufferIdentifier()}, error, llvmContext);
  if (!module) {
    emitError(error.getLineNo() <= 0
                  ? file
                  : FileLineColLoc::get(file.getFilename(), error.getLineNo(),
                                        error.getColumnNo() + 1))
        << "cannot read LLVM IR: " << error.getMessage();
    return nullptr;
  }
  std::string faults;
  llvm::raw_string_ostream stream(faults);
  if (llvm::verifyModule(*module, &stream)) {
    emitError(file) << "invalid LLVM IR: " << StringRef(faults).trim();
    return nullptr;
  }
  return module;
}

OwningOpRef<ModuleOp> memopt::importLLVMIR(llvm::MemoryBufferRef input,
                                           MLIRContext *context) {
  context->loadDialect<DLTIDialect, LLVM::LLVMDialect>();
  auto file = FileLineColLoc::get(context, input.getBufferIdentifier(), 0, 0);
  OwningOpRef<ModuleOp> result;
  LogicalResult status = detail::guard(file, "import this module", [&] {
    llvm::LLVMContext llvmContext;
    std::unique_ptr<llvm::Module> module = read(input, file, llvmContext);
    if (!module)
      return failure();
    result = translateLLVMIRToModule(
        std::move(module), context, /*emitExpensiveWarnings=*/false,
        /*dropDICompositeTypeElements=*/false, /*loadAllDialects=*/false);
    return success(static_cast<bool>(result));
  });
  if (failed(status))
    return nullptr;

  // Without debug info, a diagnostic can still name the file.
  result->getOperation()->walk([&](Operation *op) {
    if (isa<ModuleOp>(op) || isa<UnknownLoc>(op->getLoc()))
      op->setLoc(file);
  });
  return result;
}
