//===- mem-lsp-server.cpp - MLIR's language server, with our dialects -----===//

#include "memopt/Pipelines/Registration.h"
#include "memopt/Support/DeepStack.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  memopt::registerAll(registry);
  int status = EXIT_FAILURE;
  memopt::detail::runOnDeepStack(
      [&] { status = failed(mlir::MlirLspServerMain(argc, argv, registry)); });
  return status;
}
