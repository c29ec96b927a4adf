//===- Hooks.cpp - Watch upstream's translations at work ------------------===//

#include "Hooks.h"

#include "memopt/Target/LLVMIR.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/LLVMImportInterface.h"
#include "mlir/Target/LLVMIR/LLVMTranslationInterface.h"

using namespace mlir;
using memopt::detail::exportHook;
using memopt::detail::importHook;

thread_local memopt::detail::ImportHook memopt::detail::importHook;
thread_local memopt::detail::ExportHook memopt::detail::exportHook;

namespace {

struct ImportInterface : LLVMImportDialectInterface {
  using LLVMImportDialectInterface::LLVMImportDialectInterface;

  SmallVector<unsigned>
  getSupportedMetadata(llvm::LLVMContext &context) const override {
    return {context.getMDKindID(memopt::detail::kHookMetadata)};
  }
  LogicalResult setMetadataAttrs(OpBuilder &, unsigned, llvm::MDNode *node,
                                 Operation *,
                                 LLVM::ModuleImport &import) const override {
    if (importHook)
      importHook(node, import);
    return success();
  }
};

struct ExportInterface : LLVMTranslationDialectInterface {
  using LLVMTranslationDialectInterface::LLVMTranslationDialectInterface;

  LogicalResult
  amendOperation(Operation *op, ArrayRef<llvm::Instruction *> instructions,
                 NamedAttribute attribute,
                 LLVM::ModuleTranslation &translation) const override {
    if (exportHook)
      exportHook(op, attribute, instructions, translation);
    return success();
  }
};

struct HookDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(HookDialect)
  static StringRef getDialectNamespace() { return "memopt"; }

  explicit HookDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<HookDialect>()) {
    addInterfaces<ImportInterface, ExportInterface>();
  }
};

} // namespace

void memopt::registerLLVMIRTranslations(DialectRegistry &registry) {
  registry.insert<DLTIDialect>();
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectImport(registry);
  registerLLVMDialectTranslation(registry);
  registry.addExtension(+[](MLIRContext *context, LLVM::LLVMDialect *) {
    context->loadDialect<HookDialect>();
  });
}
