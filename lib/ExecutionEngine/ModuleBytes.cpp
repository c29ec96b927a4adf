//===- ModuleBytes.cpp - Modules from bytes, and to bytes -----------------===//

#include "memopt/ExecutionEngine/ModuleBytes.h"

#include "Entries.h"
#include "memopt/IO/Bytecode.h"
#include "memopt/Target/LLVMIR.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Parser/Parser.h"
#include "llvm-c/Core.h"
#include "llvm-c/TargetMachine.h"
#include "llvm-c/Transforms/PassBuilder.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

#include <mutex>

using namespace mlir;
using memopt::detail::LLVMFormat;

static llvm::Error runLLVMPasses(llvm::Module &module, const char *pipeline,
                                 LLVMTargetMachineRef machine = nullptr) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetLoopVectorization(options, true);
  LLVMPassBuilderOptionsSetSLPVectorization(options, true);
  LLVMErrorRef error = LLVMRunPasses(wrap(&module), pipeline, machine, options);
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
  // The caller wants no more than that if it says so in clang's debug flags.
  if (llvm::any_of((*module)->debug_compile_units(), [](auto *unit) {
        return unit->getFlags() == "lines-and-signatures";
      }))
    jit::keepLinesAndSignatures(**module);
  std::string promoted;
  llvm::raw_string_ostream stream(promoted);
  llvm::WriteBitcodeToFile(**module, stream);
  return importLLVMIR({promoted, name}, context);
}

LogicalResult memopt::detail::writeBytecode(ModuleOp module,
                                            raw_ostream &stream) {
  OwningOpRef<ModuleOp> copy = module.clone();
  nameScopeDomains(*copy);
  return writeBytecodeToFile(*copy, stream);
}

OwningOpRef<ModuleOp> memopt::detail::readOwnBytecode(StringRef bytecode,
                                                      MLIRContext *context) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(bytecode),
                             SMLoc());
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(
      sources, ParserConfig(context, /*verifyAfterParse=*/false));
  if (module)
    unnameScopeDomains(*module);
  return module;
}

void memopt::detail::printPortable(ModuleOp module, raw_ostream &stream) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([](DenseResourceElementsAttr resource) -> Attribute {
    bool isSplat = false;
    if (!resource.getRawHandle().getBlob() ||
        !DenseElementsAttr::isValidRawBuffer(resource.getType(),
                                             resource.getData(), isSplat))
      return resource;
    return DenseElementsAttr::getFromRawBuffer(resource.getType(),
                                               resource.getData());
  });
  OwningOpRef<ModuleOp> copy = module.clone();
  replacer.recursivelyReplaceElementsIn(*copy);
  copy->print(stream, OpPrintingFlags().printGenericOpForm().useLocalScope());
}

/// Takes over a message from LLVM's C interface.
static llvm::Error takeMessage(char *message) {
  llvm::Error error = llvm::createStringError(Twine(message));
  LLVMDisposeMessage(message);
  return error;
}

static llvm::Error compile(llvm::Module &module, raw_ostream &stream,
                           LLVMFormat format, bool optimize) {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    llvm::InitializeAllAsmParsers();
  });
  if (module.getTargetTriple().empty())
    module.setTargetTriple(llvm::Triple(llvm::sys::getProcessTriple()));
  std::string triple = module.getTargetTriple().str();
  LLVMTargetRef target = nullptr;
  char *message = nullptr;
  if (LLVMGetTargetFromTriple(triple.c_str(), &target, &message))
    return takeMessage(message);
  // Never the level None, at which FastISel miscompiles a forwarded pointer.
  std::unique_ptr<LLVMOpaqueTargetMachine, void (*)(LLVMTargetMachineRef)>
      machine(LLVMCreateTargetMachine(target, triple.c_str(), "", "",
                                      LLVMCodeGenLevelDefault, LLVMRelocPIC,
                                      LLVMCodeModelDefault),
              LLVMDisposeTargetMachine);
  if (module.getDataLayout().isDefault()) {
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine.get());
    LLVMSetModuleDataLayout(wrap(&module), layout);
    LLVMDisposeTargetData(layout);
  }
  if (optimize)
    if (llvm::Error error = runLLVMPasses(module, "default<O2>", machine.get()))
      return error;
  if (format != LLVMFormat::Object)
    return llvm::Error::success();

  LLVMMemoryBufferRef object = nullptr;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine.get(), wrap(&module),
                                          LLVMObjectFile, &message, &object))
    return takeMessage(message);
  stream
      << std::unique_ptr<llvm::MemoryBuffer>(llvm::unwrap(object))->getBuffer();
  return llvm::Error::success();
}

namespace {
/// Without one, LLVM ends the process at an error, as in inline assembly.
struct ErrorForwarder : llvm::DiagnosticHandler {
  explicit ErrorForwarder(Location loc) : loc(loc) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
    if (info.getSeverity() == llvm::DS_Error) {
      std::string message;
      llvm::raw_string_ostream stream(message);
      llvm::DiagnosticPrinterRawOStream printer(stream);
      info.print(printer);
      emitError(loc, StringRef(message).trim());
    }
    return true;
  }

  Location loc;
};
} // namespace

/// Says which pass is missing, where the export would only name an op.
static LogicalResult checkLowered(ModuleOp module) {
  return failure(
      module
          .walk<WalkOrder::PreOrder>([](Operation *op) {
            StringRef dialect = op->getName().getDialectNamespace();
            if (dialect != "mem" && dialect != "coll" && dialect != "func")
              return WalkResult::advance();
            emitError(op->getLoc())
                << "'" << op->getName() << "' is not in the LLVM dialect; run "
                << (dialect == "mem" ? "convert-mem-to-llvm" : "coll-lower")
                << " first";
            return WalkResult::interrupt();
          })
          .wasInterrupted());
}

LogicalResult memopt::detail::writeLLVM(ModuleOp module, raw_ostream &stream,
                                        LLVMFormat format, bool optimize) {
  if (failed(checkLowered(module)))
    return failure();
  llvm::LLVMContext llvmContext;
  llvmContext.setDiagnosticHandler(
      std::make_unique<ErrorForwarder>(module.getLoc()));
  std::unique_ptr<llvm::Module> exported = exportLLVMIR(module, llvmContext);
  if (!exported)
    return failure();
  if (optimize || format == LLVMFormat::Object)
    if (llvm::Error error = compile(*exported, stream, format, optimize))
      return emitError(module.getLoc(), toString(std::move(error)));
  if (format == LLVMFormat::Text)
    exported->print(stream, nullptr);
  if (format == LLVMFormat::Bitcode)
    llvm::WriteBitcodeToFile(*exported, stream);
  return failure(llvmContext.getDiagHandlerPtr()->HasErrors);
}
