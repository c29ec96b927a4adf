//===- Cuts.cpp - Read a file cut at every length -------------------------===//
//
// Usage: memopt-test-cuts FILE. Prints each length that reads as a module, and
// fails if another gets no error that names the file, or crashed a reader.
//
//===----------------------------------------------------------------------===//

#include "memopt/Pipelines/Registration.h"
#include "memopt/Target/Input.h"
#include "memopt/Target/LLVMIR.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

int main(int argc, char **argv) {
  auto file = llvm::MemoryBuffer::getFile(argc == 2 ? argv[1] : "");
  if (!file)
    return EXIT_FAILURE;
  DialectRegistry registry;
  registry.insert<func::FuncDialect>();
  memopt::registerAll(registry);
  memopt::registerLLVMIRTranslations(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  bool isReported = false;
  ScopedDiagnosticHandler listen(&context, [&](Diagnostic &diag) {
    auto place = dyn_cast<FileLineColLoc>(diag.getLocation());
    isReported |= diag.getSeverity() == DiagnosticSeverity::Error && place &&
                  place.getFilename() == "cut" &&
                  !StringRef(diag.str()).contains("crashed");
  });

  StringRef whole = (*file)->getBuffer();
  for (size_t length = 0; length <= whole.size(); ++length) {
    isReported = false;
    if (memopt::readModule({whole.take_front(length), "cut"}, &context)) {
      llvm::outs() << "reads without its last " << whole.size() - length
                   << " bytes\n";
    } else if (!isReported) {
      llvm::errs() << "no good error at length " << length << '\n';
      return EXIT_FAILURE;
    }
  }
  return EXIT_SUCCESS;
}
