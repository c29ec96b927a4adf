//===- Read.cpp - From a file of LLVM IR to a module of MLIR --------------===//

#include "../Limits.h"
#include "Translations.h"
#include "memopt/Target/LLVMIR.h"
#include "memopt/Target/Stack.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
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
  auto module = llvm::parseBitcodeFile(input, llvmContext);
  if (module)
    return std::move(*module);
  bool isWhole =
      !contents->Mods.empty() && !contents->Mods[0].getStrtab().empty();
  return fail((isWhole ? "" : "the bitcode is cut short or damaged: ") +
              toString(module.takeError()));
}

static std::unique_ptr<llvm::Module>
readText(StringRef text, FileLineColLoc file, llvm::LLVMContext &llvmContext) {
  text.consume_front("\xEF\xBB\xBF");
  if (failed(checkLimits(text, Language::LLVM, file.getFilename())))
    return nullptr;
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> module =
      llvm::parseIR({text, file.getFilename()}, error, llvmContext);
  if (module)
    return module;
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

static std::unique_ptr<llvm::Module> read(llvm::MemoryBufferRef input,
                                          FileLineColLoc file,
                                          llvm::LLVMContext &llvmContext) {
  std::unique_ptr<llvm::Module> module =
      llvm::identify_magic(input.getBuffer()) == llvm::file_magic::bitcode
          ? readBitcode(input, file, llvmContext)
          : readText(input.getBuffer(), file, llvmContext);
  if (!module || failed(checkLimits(*module, file)))
    return nullptr;
  std::string faults;
  llvm::raw_string_ostream stream(faults);
  if (llvm::verifyModule(*module, &stream)) {
    emitError(file) << "invalid LLVM IR: " << StringRef(faults).trim();
    return nullptr;
  }
  return module;
}

static OwningOpRef<ModuleOp> importBuffer(llvm::MemoryBufferRef input,
                                          MLIRContext *context) {
  auto file = FileLineColLoc::get(context, input.getBufferIdentifier(), 0, 0);
  auto llvmContext = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> module;
  bool hasEnded = false;
  if (failed(guard(file, "read this module", Process::Ours, [&] {
        module = read(input, file, *llvmContext);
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
