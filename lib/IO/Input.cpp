//===- Input.cpp - Read a module of any kind ------------------------------===//

#include "memopt/Target/Input.h"

#include "memopt/Support/DeepStack.h"
#include "memopt/Target/LLVMIR.h"
#include "memopt/Utils/CrashGuard.h"
#include "memopt/Utils/NestingLimits.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace memopt::detail;

static constexpr StringLiteral kByteOrderMark = "\xEF\xBB\xBF";

static FileLineColLoc getLocation(StringRef file, MLIRContext *context) {
  return FileLineColLoc::get(context, file, 0, 0);
}

static bool isCSource(StringRef text) {
  for (text = text.ltrim(); text.starts_with("//") || text.starts_with("/*");)
    text = text.split(text[1] == '*' ? "*/" : "\n").second.ltrim();
  static const llvm::Regex start(
      "^(#[ \t]*(include|define|if|ifdef|ifndef|pragma|[0-9]+)"
      "([<\"]|[ \t]+[^= \t])"
      "|(typedef|struct|union|enum|class|namespace|template|using|extern|static"
      "|inline|const|void|char|short|int|long|unsigned|float|double)"
      "[[:space:]*<])");
  return start.match(text.take_front(100));
}

/// Says why `contents`, which is not bitcode or bytecode, is no IR text either.
static StringRef findWrongKind(StringRef contents) {
  if (contents.trim().empty())
    return "the file is empty";
  if (StringRef("ML\xEFR").starts_with(contents) ||
      StringRef("BC\xC0\xDE").starts_with(contents))
    return "the file is cut short";
  if (llvm::hasUTF16ByteOrderMark({contents.data(), contents.size()}))
    return "this is UTF-16 or UTF-32 text; save it as UTF-8";
  switch (llvm::identify_magic(contents)) {
  case llvm::file_magic::archive:
    return "this is an archive, not MLIR or LLVM IR; if it holds bitcode, join "
           "that with llvm-link";
  case llvm::file_magic::elf_relocatable:
  case llvm::file_magic::macho_object:
    return "this is an object file, not MLIR or LLVM IR; compile with "
           "-emit-llvm";
  case llvm::file_magic::elf_executable:
  case llvm::file_magic::elf_shared_object:
    return "this is a program or a shared library, not MLIR or LLVM IR";
  default:
    break;
  }
  if (contents.take_front(256).contains('\0'))
    return "this is not MLIR bytecode, LLVM bitcode or UTF-8 text";
  if (StringRef text = contents.ltrim();
      text.consume_front("{") && text.ltrim().starts_with("\""))
    return "this is JSON, not MLIR or LLVM IR";
  if (isCSource(contents))
    return "this is C or C++ source, not MLIR or LLVM IR; compile it with "
           "mem-cc, or with clang -emit-llvm";
  return "";
}

LogicalResult memopt::detail::screenInput(llvm::MemoryBufferRef input,
                                          MLIRContext *context) {
  StringRef text = input.getBuffer();
  if (isBytecode(input) ||
      llvm::identify_magic(text) == llvm::file_magic::bitcode)
    return success();
  text.consume_front(kByteOrderMark);
  FileLineColLoc file = getLocation(input.getBufferIdentifier(), context);
  if (StringRef fault = findWrongKind(text); !fault.empty())
    return emitError(file) << fault;
  // `importLLVMIR` checks its own limits.
  return isLLVMIR(text) ? success()
                        : checkLimits(text, Language::MLIR, file.getFilename());
}

/// Runs `job` on bytecode that may be damaged, and returns why it failed, if it
/// did. That is its first error: upstream follows the cause with what each of
/// its callers was doing, and sometimes gives none.
static std::optional<std::string> findFault(Location file,
                                            function_ref<LogicalResult()> job) {
  std::string cause;
  // Outside the guard, since a crash would not unregister it.
  ScopedDiagnosticHandler listen(file.getContext(), [&](Diagnostic &diag) {
    if (cause.empty() && diag.getSeverity() == DiagnosticSeverity::Error)
      cause = diag.str();
  });
  if (succeeded(guard(file, "use it", Process::Ours, job)))
    return std::nullopt;
  StringRef text = cause;
  text.consume_front("cannot use it: ");
  return text.empty() ? "it is damaged" : text.str();
}

LogicalResult memopt::detail::readBytecode(llvm::MemoryBufferRef input,
                                           Block &block, MLIRContext *context) {
  Location file = getLocation(input.getBufferIdentifier(), context);
  std::optional<std::string> cause = findFault(file, [&] {
    return readBytecodeFile(input, &block,
                            ParserConfig(context, /*verifyAfterParse=*/false));
  });
  if (!cause)
    return checkLimits(block, file);
  bool isCut = cause->starts_with("attempting to parse") ||
               cause->starts_with("missing data");
  return emitError(file) << "cannot read MLIR bytecode: "
                         << (isCut ? "it is cut short or damaged: " : "")
                         << *cause;
}

/// The locations in bytecode name other files, or none, so this reports at
/// `file`.
static LogicalResult verifyBytecode(ModuleOp module, Location file) {
  if (auto cause = findFault(file, [&] { return verify(module); }))
    return emitError(file) << "the MLIR bytecode is invalid or damaged: "
                           << *cause;
  return success();
}

static OwningOpRef<ModuleOp> readMLIR(llvm::MemoryBufferRef input,
                                      MLIRContext *context) {
  StringRef name = input.getBufferIdentifier(), text = input.getBuffer();
  Location file = getLocation(name, context);
  text.consume_front(kByteOrderMark);
  Block block;
  auto parseText = [&] {
    return parseSourceString(
        text, &block, ParserConfig(context, /*verifyAfterParse=*/false), name);
  };
  if (failed(isBytecode(input)
                 ? readBytecode(input, block, context)
                 : guard(file, "read MLIR text", Process::Ours, parseText)))
    return nullptr;
  OwningOpRef<ModuleOp> module;
  if (llvm::hasSingleElement(block) && isa<ModuleOp>(block.front())) {
    module = cast<ModuleOp>(block.front());
    module.get()->remove();
  } else {
    module = ModuleOp::create(file);
    module->getBody()->getOperations().splice(module->getBody()->end(),
                                              block.getOperations());
  }
  return succeeded(isBytecode(input) ? verifyBytecode(*module, file)
                                     : verify(*module))
             ? std::move(module)
             : nullptr;
}

/// `input` is aligned, and ends in a null byte.
static OwningOpRef<ModuleOp> read(const llvm::MemoryBuffer &input,
                                  MLIRContext *context) {
  OwningOpRef<ModuleOp> module;
  runOnDeepStack([&] {
    if (succeeded(screenInput(input, context)))
      module = memopt::isLLVMIR(input.getBuffer())
                   ? memopt::importLLVMIR(input, context)
                   : readMLIR(input, context);
  });
  return module;
}

OwningOpRef<ModuleOp> memopt::readModule(llvm::MemoryBufferRef input,
                                         MLIRContext *context) {
  return read(*llvm::MemoryBuffer::getMemBufferCopy(
                  input.getBuffer(), input.getBufferIdentifier()),
              context);
}

OwningOpRef<ModuleOp> memopt::readModuleFile(StringRef path,
                                             MLIRContext *context) {
  auto input = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (input)
    return read(**input, context);
  emitError(getLocation(path, context))
      << "cannot open the file: " << input.getError().message();
  return nullptr;
}
