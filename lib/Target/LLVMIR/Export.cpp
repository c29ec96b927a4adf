//===- Export.cpp - From the LLVM dialect to LLVM IR ----------------------===//

#include "mlir/Target/LLVMIR/Export.h"
#include "Guard.h"
#include "memopt/Target/LLVMIR.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/LLVMTranslationInterface.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

using namespace mlir;

/// Reports the first op that upstream would crash on, or silently leave out.
static LogicalResult checkExportable(ModuleOp module) {
  SymbolTableCollection symbols;
  WalkResult result = module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isa_and_present<LLVMTranslationDialectInterface>(op->getDialect()) ||
        (isa<ModuleOp>(op) && op != module)) {
      op->emitOpError(
          "has no LLVM IR form; lower it to the LLVM dialect first");
      return WalkResult::interrupt();
    }
    auto address = dyn_cast<LLVM::AddressOfOp>(op);
    auto alias = dyn_cast_if_present<LLVM::AliasOp>(op->getParentOp());
    if (address && alias && address.getIFunc(symbols)) {
      emitError(alias.getLoc())
          << "cannot export '" << alias.getSymName()
          << "': upstream does not support an alias of an ifunc";
      return WalkResult::interrupt();
    }
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

std::unique_ptr<llvm::Module>
memopt::exportLLVMIR(ModuleOp module, llvm::LLVMContext &llvmContext) {
  if (failed(checkExportable(module)))
    return nullptr;
  auto file = module.getLoc()->findInstanceOf<FileLineColLoc>();
  StringRef name = file ? file.getFilename().getValue() : "module";

  std::unique_ptr<llvm::Module> result;
  LogicalResult status =
      detail::guard(module.getLoc(), "export this module", [&] {
        result = translateModuleToLLVMIR(module, llvmContext, name,
                                         /*disableVerification=*/true);
        std::string faults;
        llvm::raw_string_ostream stream(faults);
        if (!result || !llvm::verifyModule(*result, &stream))
          return success(result != nullptr);
        emitError(module.getLoc())
            << "cannot export this module: the result is invalid: "
            << StringRef(faults).trim().take_front(1000);
        return failure();
      });
  return succeeded(status) ? std::move(result) : nullptr;
}
