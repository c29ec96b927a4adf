//===- Inputs.cpp - Read the program and its outside files ----------------===//

#include "Toolchain.h"
#include "memopt/Target/Input.h"
#include "memopt/Target/LLVMIR.h"
#include "memopt/Utils/NestingLimits.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace memopt;
using namespace memopt::fuzz;

static bool isC(StringRef path) {
  return is_contained<StringRef>({".c", ".i"}, sys::path::extension(path));
}

static bool isCpp(StringRef path) {
  return is_contained<StringRef>({".cpp", ".cc", ".cxx", ".c++", ".C", ".ii"},
                                 sys::path::extension(path));
}

static Expected<std::unique_ptr<MemoryBuffer>> readFile(StringRef path) {
  auto file = MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    return createStringError("cannot read '" + path +
                             "': " + file.getError().message());
  if ((*file)->getBuffer().empty())
    return createStringError("cannot read '" + path + "': the file is empty");
  return std::move(*file);
}

Error Toolchain::compile(const std::string &source, const Command &mode,
                         const std::string &output) {
  Command command = {options.clang, "-w", "-Qunused-arguments", "-idirafter",
                     options.libraries + "/memopt/include"};
  append_range(command, mode);
  // One list of flags serves both languages.
  for (StringRef flag : options.flags)
    if (!flag.starts_with("-std=") || flag.contains("++") == isCpp(source))
      command.emplace_back(flag);
  append_range(command, Command{"-c", "-o", output, "--", source});
  Expected<Ending> ending =
      runCommand(std::move(command), kBuildTimeFactor * options.timeout);
  if (!ending)
    return ending.takeError();
  if (!ending->isSuccess())
    return createStringError("cannot compile '" + source + "': clang " +
                             ending->describe() + "\n" +
                             StringRef(ending->errors).rtrim());
  return Error::success();
}

Expected<std::unique_ptr<Module>>
Toolchain::loadLLVM(const std::string &path, LLVMContext &llvmContext,
                    std::optional<Program> &collProgram) {
  auto file = readFile(path);
  bool isSource = isC(path) || isCpp(path);
  if (file && isSource) {
    std::string bitcode = getPath("input.bc");
    Command mode = {"-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm"};
    if (isCpp(path))
      append_range(mode, Command{"-fplugin=" + options.libraries +
                                     "/libMemOptFrontend.so",
                                 "-fplugin-arg-memopt-only-ours"});
    if (Error error = compile(path, mode, bitcode))
      return error;
    file = readFile(bitcode);
  }
  if (!file)
    return file.takeError();

  // The shared reader knows the limits, and has the best messages.
  MemoryBufferRef input((*file)->getBuffer(), path);
  mlir::OwningOpRef<mlir::ModuleOp> module;
  if (!isSource)
    module = readModule(input, &context);
  if (!isSource && !module)
    return createStringError("cannot read '" + path + "'");

  std::unique_ptr<Module> result;
  if (StringRef bytes = input.getBuffer(); isLLVMIR(bytes)) {
    // The reference must not have passed through our translations.
    bytes.consume_front("\xEF\xBB\xBF");
    SMDiagnostic error;
    result = parseIR({bytes, path}, error, llvmContext);
  } else if (module) {
    mlir::WalkResult search = module->walk([](mlir::Operation *op) {
      return isa<mlir::ModuleOp>(op) ||
                     isa_and_nonnull<mlir::LLVM::LLVMDialect>(op->getDialect())
                 ? mlir::WalkResult::advance()
                 : mlir::WalkResult::interrupt();
    });
    if (search.wasInterrupted()) {
      collProgram = Program::of(*module);
      return nullptr;
    }
    result = exportLLVMIR(*module, llvmContext);
  }
  if (!result)
    return createStringError("cannot make LLVM IR of '" + path + "'");
  if (isSource &&
      failed(memopt::detail::checkLimits(
          *result, mlir::FileLineColLoc::get(&context, path, 0, 0))))
    return createStringError("cannot read '" + path + "'");
  setDefaultTarget(*result);
  if (isSource)
    runLLVMPasses(*result, "sroa");
  return result;
}

Expected<Program> Toolchain::load(ArrayRef<std::string> paths) {
  LLVMContext llvmContext;
  std::string faults;
  llvmContext.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *info, void *faults) {
        raw_string_ostream stream(*static_cast<std::string *>(faults));
        DiagnosticPrinterRawOStream printer(stream);
        if (info->getSeverity() == DS_Error)
          info->print(printer);
      },
      &faults);
  std::unique_ptr<Module> whole;
  for (const std::string &path : paths) {
    std::optional<Program> collProgram;
    auto module = loadLLVM(path, llvmContext, collProgram);
    if (!module)
      return module.takeError();
    if (collProgram && paths.size() > 1)
      return createStringError("'" + path +
                               "' is not in the LLVM dialect, so the other "
                               "files must be given with --outside");
    if (collProgram)
      return std::move(*collProgram);
    if (!whole)
      whole = std::move(*module);
    else if (Linker::linkModules(*whole, std::move(*module)))
      return createStringError("cannot link '" + Twine(path) + "': " + faults);
  }
  return Program::of(*whole);
}

Error Toolchain::addOutside(const std::string &path) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  if (is_contained({file_magic::elf_relocatable, file_magic::elf_shared_object,
                    file_magic::archive},
                   identify_magic((*file)->getBuffer()))) {
    SmallString<128> absolute(path);
    // On failure it stays relative, which serves too.
    std::ignore = sys::fs::make_absolute(absolute);
    outside.emplace_back(absolute);
    return Error::success();
  }
  outside.push_back(getPath("outside" + Twine(outside.size()) + ".o"));
  if (Error error = compile(path, {}, outside.back()))
    return error;
  // clang passes over a file that it would only link.
  if (!sys::fs::exists(outside.back()))
    return createStringError("cannot use '" + path +
                             "': it is no source, object or library");
  return Error::success();
}

/// A program is whole only if no outside file can name its definitions, other
/// than `main`. In doubt, it is not.
bool Toolchain::isWhole(const Program &program) {
  for (StringRef flag : options.flags)
    if (flag == "-rdynamic" || flag.contains("export-dynamic") ||
        flag.ends_with(".o") || flag.ends_with(".a") || flag.ends_with(".so"))
      return false;
  Variant variant(program, context);
  auto isDefined = [&](StringRef name) {
    if (program.isColl) {
      auto symbol =
          variant.getColl().lookupSymbol<mlir::SymbolOpInterface>(name);
      return symbol && symbol->getNumRegions() &&
             (!symbol->getRegion(0).empty() || symbol->hasAttr("value"));
    }
    GlobalValue *symbol = variant.getLLVM()->getNamedValue(name);
    return symbol && !symbol->isDeclaration() && !symbol->hasLocalLinkage();
  };
  for (const std::string &path : outside) {
    auto object =
        expectedToOptional(object::ObjectFile::createObjectFile(path));
    if (!object || !object->getBinary()->isRelocatableObject())
      return false;
    for (const object::SymbolRef &symbol : object->getBinary()->symbols()) {
      StringRef name = expectedToOptional(symbol.getName()).value_or("");
      if (name != "main" && isDefined(name))
        return false;
    }
  }
  return true;
}
