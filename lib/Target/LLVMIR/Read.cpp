//===- Read.cpp - From a file of LLVM IR to a module of MLIR --------------===//

#include "Translations.h"
#include "memopt/Target/LLVMIR.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace memopt::detail;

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
  auto file = FileLineColLoc::get(context, input.getBufferIdentifier(), 0, 0);
  auto llvmContext = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> module;
  if (failed(guard(file, "read this module", Process::Ours, [&] {
        module = read(input, file, *llvmContext);
        return success(module != nullptr);
      }))) {
    // After a crash, it is not safe to destroy.
    std::ignore = llvmContext.release();
    return nullptr;
  }

  nameUnnamed(*module);
  Remainder remainder(*module);
  OwningOpRef<ModuleOp> view = importView(remainder, context, Process::Ours);
  if (view)
    remainder.saveTo(*view);
  return view;
}
