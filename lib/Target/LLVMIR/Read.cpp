//===- Read.cpp - From a file of LLVM IR to a module of MLIR --------------===//

#include "Translations.h"
#include "memopt/Support/DeepStack.h"
#include "memopt/Target/LLVMIR.h"
#include "memopt/Utils/NestingLimits.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace memopt::detail;

/// If `version` starts with a later one than ours, says so.
static std::string describeIfNewer(StringRef version) {
  unsigned major = 0;
  if (version.consumeInteger(10, major) || major <= LLVM_VERSION_MAJOR)
    return "";
  return llvm::formatv("it is from LLVM {0}, which is newer than our LLVM {1}",
                       major, LLVM_VERSION_MAJOR);
}

/// Faults of debug info pass, since reading drops it.
static LogicalResult check(const llvm::Module &module, Location file) {
  if (failed(checkLimits(module, file)))
    return failure();
  std::string faults;
  llvm::raw_string_ostream stream(faults);
  bool hasBadDebugInfo = false;
  if (llvm::verifyModule(module, &stream, &hasBadDebugInfo))
    return emitError(file) << "invalid LLVM IR: " << StringRef(faults).trim();
  return success();
}

/// LLVM's upgrade drops debug info of another version. With this version, it
/// verifies the module itself, and takes a fault for a fatal error.
static LogicalResult upgradeAndCheck(const llvm::Module &module, Location file,
                                     function_ref<LogicalResult()> upgrade) {
  if (llvm::getDebugMetadataVersionFromModule(module) ==
      llvm::DEBUG_METADATA_VERSION)
    return success(succeeded(check(module, file)) && succeeded(upgrade()));
  return success(succeeded(upgrade()) && succeeded(check(module, file)));
}

/// Reads the rest of a lazy module, but does not upgrade its debug info.
static llvm::Error readBodies(llvm::Module &module) {
  if (llvm::Error error = module.materializeMetadata())
    return error;
  for (llvm::Function &function : module)
    if (llvm::Error error = function.materialize())
      return error;
  return llvm::Error::success();
}

static std::unique_ptr<llvm::Module>
readBitcode(llvm::MemoryBufferRef input, FileLineColLoc file,
            llvm::LLVMContext &llvmContext) {
  auto fail = [&](const Twine &cause) {
    emitError(file) << "cannot read LLVM IR: " << cause;
    return nullptr;
  };
  // Even if it seems to read: records that LLVM does not know are skipped.
  std::string producer =
      llvm::expectedToOptional(llvm::getBitcodeProducerString(input))
          .value_or("");
  if (StringRef version = producer; version.consume_front("LLVM"))
    if (std::string cause = describeIfNewer(version); !cause.empty())
      return fail(cause);
  auto contents = llvm::getBitcodeFileContents(input);
  if (!contents)
    return fail("the bitcode is cut short or damaged: " +
                toString(contents.takeError()));
  std::unique_ptr<llvm::Module> module;
  llvm::Error error =
      llvm::getLazyBitcodeModule(input, llvmContext).moveInto(module);
  if (!error)
    error = readBodies(*module);
  auto upgrade = [&] {
    error = module->materializeAll();
    return success(!error);
  };
  if (!error && succeeded(upgradeAndCheck(*module, file, upgrade)))
    return module;
  if (!error)
    return nullptr;
  bool isWhole =
      !contents->Mods.empty() && !contents->Mods[0].getStrtab().empty();
  return fail((isWhole ? "" : "the bitcode is cut short or damaged: ") +
              toString(std::move(error)));
}

static std::unique_ptr<llvm::Module>
readText(StringRef text, FileLineColLoc file, llvm::LLVMContext &llvmContext) {
  text.consume_front("\xEF\xBB\xBF");
  if (failed(checkLimits(text, Language::LLVM, file.getFilename())))
    return nullptr;
  llvm::SMDiagnostic error;
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(text, file.getFilename()), SMLoc());
  auto module = std::make_unique<llvm::Module>(file.getFilename(), llvmContext);
  if (!llvm::LLParser(text, sources, error, module.get(), /*Index=*/nullptr,
                      llvmContext)
           .Run(/*UpgradeDebugInfo=*/false)) {
    auto upgrade = [&] {
      llvm::UpgradeDebugInfo(*module);
      return success();
    };
    return succeeded(upgradeAndCheck(*module, file, upgrade))
               ? std::move(module)
               : nullptr;
  }
  InFlightDiagnostic diag =
      emitError(error.getLineNo() <= 0
                    ? file
                    : FileLineColLoc::get(file.getFilename(), error.getLineNo(),
                                          error.getColumnNo() + 1))
      << "cannot read LLVM IR: " << error.getMessage();
  if (std::string cause = describeIfNewer(text.rsplit("clang version ").second);
      !cause.empty())
    diag << "; " << cause;
  else if (error.getLoc().getPointer() == text.end())
    diag << "; the file may be cut short";
  return nullptr;
}

static OwningOpRef<ModuleOp> importBuffer(llvm::MemoryBufferRef input,
                                          MLIRContext *context) {
  auto file = FileLineColLoc::get(context, input.getBufferIdentifier(), 0, 0);
  auto llvmContext = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> module;
  bool hasEnded = false;
  if (failed(guard(file, "read this module", Process::Ours, [&] {
        module =
            llvm::identify_magic(input.getBuffer()) == llvm::file_magic::bitcode
                ? readBitcode(input, file, *llvmContext)
                : readText(input.getBuffer(), file, *llvmContext);
        hasEnded = true;
        return success(module != nullptr);
      }))) {
    // After a crash, it is not safe to destroy.
    if (!hasEnded)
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

OwningOpRef<ModuleOp> memopt::importLLVMIR(llvm::MemoryBufferRef input,
                                           MLIRContext *context) {
  OwningOpRef<ModuleOp> view;
  runOnDeepStack([&] { view = importBuffer(input, context); });
  return view;
}
