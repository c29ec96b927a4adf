//===- Bitcode.cpp - The parts of runtime/ that the compiler carries ------===//

#include "memopt/RuntimeLibrary/Bitcode.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"

using namespace mlir;

namespace memopt {

namespace {
struct Bitcode {
  StringRef name;
  ArrayRef<unsigned char> bytes;
};
} // namespace

#include "memopt/Runtime/Bitcode.inc"

std::unique_ptr<llvm::Module> loadRuntime(StringRef name,
                                          llvm::LLVMContext &context) {
  const Bitcode *bitcode = llvm::find_if(
      bitcodes, [&](const Bitcode &entry) { return entry.name == name; });
  return llvm::cantFail(llvm::parseBitcodeFile(
      llvm::MemoryBufferRef(llvm::toStringRef(bitcode->bytes), name), context));
}

OwningOpRef<ModuleOp> importRuntime(std::unique_ptr<llvm::Module> part,
                                    MLIRContext *context) {
  for (llvm::GlobalObject &object : part->global_objects())
    object.setComdat(nullptr);
  OwningOpRef<ModuleOp> imported = translateLLVMIRToModule(
      std::move(part), context, /*emitExpensiveWarnings=*/false,
      /*dropDICompositeTypeElements=*/true, /*loadAllDialects=*/false);
  assert(imported && "MLIR cannot import the runtime");
  return imported;
}

RuntimeTarget getRuntimeTarget() {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> support = loadRuntime(kSupportRuntime, context);
  return {support->getTargetTriple().str(), support->getDataLayoutStr()};
}

static StringRef getText(ModuleOp module, StringRef name) {
  auto text = module->getAttrOfType<StringAttr>(name);
  return text ? text.getValue() : "";
}

bool fitsTarget(ModuleOp module, const RuntimeTarget &target) {
  StringRef triple =
      getText(module, LLVM::LLVMDialect::getTargetTripleAttrName());
  StringRef layout =
      getText(module, LLVM::LLVMDialect::getDataLayoutAttrName());
  Type index = IndexType::get(module.getContext());
  return (triple.empty() || llvm::Triple(triple).getArch() ==
                                llvm::Triple(target.triple).getArch()) &&
         (layout.empty() || layout == target.dataLayout) &&
         DataLayout(module).getTypeSizeInBits(index) == 64;
}

} // namespace memopt
