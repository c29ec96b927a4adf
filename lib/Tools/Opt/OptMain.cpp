//===- OptMain.cpp - The body of mem-opt ----------------------------------===//
//
// MlirOptMain only parses and prints MLIR, and MLIR text would lose some of
// what LLVM IR holds. So for LLVM IR it is given an empty module, which a first
// pass fills; and a last pass exports the result. Every flag of mlir-opt still
// works.
//
//===----------------------------------------------------------------------===//

#include "memopt/Driver/OptMain.h"

#include "RemarkOptions.h"
#include "memopt/IO/Bytecode.h"
#include "memopt/Pipelines/MemPipelines.h"
#include "memopt/Support/DeepStack.h"
#include "memopt/Support/OutputFiles.h"
#include "memopt/Target/Input.h"
#include "memopt/Target/LLVMIR.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <malloc.h>
#include <unistd.h>

using namespace mlir;

/// Each thread has a heap of its own, so what one phase has freed would not all
/// serve the next.
static void releaseFreeMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

namespace {

/// Turns a context's threading off during a pass. The translations run on one
/// thread, and each attribute that they make would pay for locks and caches.
class WithoutThreads {
public:
  explicit WithoutThreads(MLIRContext &context)
      : context(context), hadThreads(context.isMultithreadingEnabled()) {
    setThreading(false);
  }
  WithoutThreads(const WithoutThreads &) = delete;
  ~WithoutThreads() { setThreading(hadThreads); }

private:
  /// No other thread is running, since the pass is on the outermost module.
  void setThreading(bool isOn) {
    context.exitMultiThreadedExecution();
    context.enableMultithreading(isOn);
    context.enterMultiThreadedExecution();
  }

  MLIRContext &context;
  bool hadThreads;
};

struct ImportPass : PassWrapper<ImportPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ImportPass)
  explicit ImportPass(llvm::MemoryBufferRef input) : input(input) {}

  StringRef getName() const override { return "ImportLLVMIR"; }
  StringRef getArgument() const override { return "import-llvm-ir"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<DLTIDialect, LLVM::LLVMDialect>();
  }
  void runOnOperation() override {
    WithoutThreads serial(getContext());
    OwningOpRef<ModuleOp> imported = memopt::importLLVMIR(input, &getContext());
    if (!imported)
      return signalPassFailure();
    ModuleOp module = getOperation();
    module->setAttrs(imported.get()->getAttrDictionary());
    module->setLoc(imported->getLoc());
    module.getBodyRegion().takeBody(imported->getBodyRegion());
    releaseFreeMemory();
  }

  llvm::MemoryBufferRef input;
};

struct ExportPass : PassWrapper<ExportPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExportPass)
  ExportPass(raw_ostream &output, bool asBitcode, bool verifies)
      : output(output), asBitcode(asBitcode), verifies(verifies) {}

  StringRef getName() const override { return "ExportLLVMIR"; }
  StringRef getArgument() const override { return "export-llvm-ir"; }
  void runOnOperation() override {
    if (verifies && failed(verify(getOperation())))
      return signalPassFailure();
    WithoutThreads serial(getContext());
    releaseFreeMemory();
    auto llvmContext = std::make_unique<llvm::LLVMContext>();
    std::unique_ptr<llvm::Module> module =
        memopt::exportLLVMIR(getOperation(), *llvmContext);
    if (!module)
      return signalPassFailure();
    if (asBitcode)
      llvm::WriteBitcodeToFile(*module, output);
    else
      module->print(output, nullptr);
    // MlirOptMain prints what is left, to nowhere. The process is about to end,
    // so nothing is freed. The context owns the module.
    auto ops = std::make_unique<Region>();
    ops->takeBody(getOperation().getBodyRegion());
    getOperation().getBodyRegion().emplaceBlock();
    llvm::BuryPointer(std::move(ops));
    std::ignore = module.release();
    llvm::BuryPointer(std::move(llvmContext));
  }

  raw_ostream &output;
  bool asBitcode;
  /// The pass manager has not verified the input.
  bool verifies;
};

struct NameDomainsPass : PassWrapper<NameDomainsPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(NameDomainsPass)

  StringRef getName() const override { return "NameScopeDomains"; }
  StringRef getArgument() const override { return "name-scope-domains"; }
  void runOnOperation() override {
    memopt::detail::nameScopeDomains(getOperation());
  }
};

} // namespace

/// Fills `pm` with an import of `input`, then the passes on the command line.
static LogicalResult addImportAndPasses(PassManager &pm,
                                        llvm::MemoryBufferRef input,
                                        const MlirOptMainConfig &flags) {
  pm.addPass(std::make_unique<ImportPass>(input));
  if (failed(flags.setupPassPipeline(pm)))
    return failure();
  if (!pm.empty() && pm.begin()->getTypeID() == TypeID::get<ImportPass>())
    return success();

  // --pass-pipeline replaced the contents of `pm`, and nothing can be put in
  // front of them.
  if (pm.getOpName() && pm.getOpName() != ModuleOp::getOperationName())
    return emitError(UnknownLoc::get(pm.getContext()))
           << "a pipeline on LLVM IR must be anchored on 'builtin.module'";
  std::string passes;
  llvm::raw_string_ostream stream(passes);
  llvm::interleave(
      pm.getPasses(), stream,
      [&](Pass &pass) { pass.printAsTextualPipeline(stream); }, ",");
  pm.clear();
  pm.addPass(std::make_unique<ImportPass>(input));
  return parsePassPipeline(passes, pm);
}

/// Whether `pm` imports LLVM IR and runs just `--mem-optimize`, with no word on
/// `--verify-each`. Verifying its passes one by one would take a fifth of the
/// time, and could only show which of them has a bug.
static bool mayVerifyOnce(PassManager &pm) {
  OpPassManager expected(ModuleOp::getOperationName());
  expected.addPass(std::make_unique<ImportPass>(llvm::MemoryBufferRef()));
  memopt::buildMemOptimizePipeline(expected, {});
  return !llvm::cl::getRegisteredOptions()
              .lookup("verify-each")
              ->getNumOccurrences() &&
         llvm::equal(pm.getPasses(), expected.getPasses(),
                     [](Pass &first, Pass &second) {
                       return first.getTypeID() == second.getTypeID();
                     });
}

static int reportError(const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "mem-opt") << message << '\n';
  return EXIT_FAILURE;
}

/// Refuses what MlirOptMain would crash on, or give no clear message for.
static LogicalResult screen(llvm::MemoryBufferRef input,
                            const DialectRegistry &registry,
                            const MlirOptMainConfig &flags) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  // It quotes no line, since that may be megabytes of brackets.
  ScopedDiagnosticHandler print(&context, [&](Diagnostic &diag) {
    std::string place = input.getBufferIdentifier().str();
    if (auto loc = dyn_cast<FileLineColLoc>(diag.getLocation());
        loc && loc.getLine())
      place += llvm::formatv(":{0}:{1}", loc.getLine(), loc.getColumn());
    llvm::WithColor::error(llvm::errs(), place) << diag << '\n';
  });
  if (!isBytecode(input))
    return memopt::detail::screenInput(input, &context);
  // Bytecode can be checked only by reading it, which is fast.
  context.appendDialectRegistry(registry);
  context.allowUnregisteredDialects(flags.shouldAllowUnregisteredDialects() ||
                                    !flags.getIrdlFile().empty());
  if (flags.shouldVerifyOnParsing() && !flags.shouldVerifyDiagnostics())
    return success(bool(memopt::readModule(input, &context)));
  Block block;
  return memopt::detail::readBytecode(input, block, &context);
}

/// Damage that no verifier sees can crash upstream's printers, or corrupt the
/// heap as it is read. From now on, a crash is an error that names `file`.
static void blameCrashesOn(StringRef file) {
  static std::string message;
  message = file.str() + ": error: mem-opt crashed on this bytecode, which is "
                         "probably damaged\n";
  struct sigaction action = {};
  action.sa_flags = SA_ONSTACK;
  action.sa_handler = [](int) {
    std::ignore = write(STDERR_FILENO, message.data(), message.size());
    // This removes the unfinished outputs.
    llvm::sys::RunInterruptHandlers();
    _exit(EXIT_FAILURE);
  };
  for (int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP})
    sigaction(signal, &action, nullptr);
}

static int optimize(StringRef inputPath, StringRef outputPath, bool emitLLVM,
                    DialectRegistry &registry, const MlirOptMainConfig &flags) {
  memopt::detail::RemarkOutput remarks(flags);
  if (llvm::Error error = remarks.checkFilters())
    return reportError(toString(std::move(error)));
  std::string message;
  std::unique_ptr<llvm::MemoryBuffer> input =
      openInputFile(inputPath, &message);
  if (!input)
    return reportError(message);
  std::string name = input->getBufferIdentifier().str();
  bool readsBytecode = isBytecode(*input);
  if (readsBytecode)
    blameCrashesOn(name);
  if (failed(screen(*input, registry, flags)))
    return EXIT_FAILURE;

  std::unique_ptr<llvm::MemoryBuffer> llvmInput;
  if (memopt::isLLVMIR(input->getBuffer())) {
    llvmInput = std::move(input);
    // Under another name, so that diagnostics can quote the real file.
    input = llvm::MemoryBuffer::getMemBuffer("module {}", "<LLVM IR>");
  } else if (input->getBuffer().starts_with("\xEF\xBB\xBF")) {
    input = llvm::MemoryBuffer::getMemBufferCopy(
        input->getBuffer().drop_front(3), name);
  }

  std::string contents;
  llvm::raw_string_ostream output(contents);
  bool asBitcode = outputPath.ends_with(".bc");
  MlirOptMainConfig config = remarks.getOtherFlags();
  config.setPassPipelineSetupFn([&](PassManager &pm) {
    remarks.attach(*pm.getContext());
    if (failed(llvmInput ? addImportAndPasses(pm, *llvmInput, flags)
                         : flags.setupPassPipeline(pm)))
      return failure();
    bool verifiesOnce = emitLLVM && mayVerifyOnce(pm);
    if (verifiesOnce)
      pm.enableVerifier(false);
    if (emitLLVM)
      pm.addPass(std::make_unique<ExportPass>(output, asBitcode, verifiesOnce));
    if (flags.shouldEmitBytecode())
      pm.addPass(std::make_unique<NameDomainsPass>());
    return success();
  });
  memopt::registerLLVMIRTranslations(registry);
  // Only here, since the compilers never meet `omp`, `nvvm` or the like.
  registerAllToLLVMIRTranslations(registry);
  memopt::detail::holdOutputs();
  LogicalResult status = MlirOptMain(emitLLVM ? llvm::nulls() : output,
                                     std::move(input), registry, config);
  if (failed(status)) {
    // Its locations name the files that it was made from.
    if (readsBytecode)
      llvm::WithColor::note(llvm::errs(), name)
          << "the errors above are in this bytecode file\n";
    memopt::detail::discardOutputs();
    // The remarks may tell why a pass failed.
    if (llvm::Error error = remarks.finish(/*mayReplace=*/false))
      reportError(toString(std::move(error)));
    return EXIT_FAILURE;
  }
  llvm::Error error = remarks.finish(/*mayReplace=*/true);
  if (!error)
    error = memopt::detail::writeOutput(outputPath, contents);
  if (!error)
    error = memopt::detail::commitOutputs();
  memopt::detail::discardOutputs();
  return error ? reportError(toString(std::move(error))) : EXIT_SUCCESS;
}

int memopt::optMain(int argc, char **argv, DialectRegistry &registry) {
  static llvm::cl::opt<bool> emitLLVM(
      "emit-llvm",
      llvm::cl::desc("Write LLVM IR: bitcode if -o ends in .bc, else text"));
  auto [inputPath, outputPath] = registerAndParseCLIOptions(
      argc, argv, "mem-opt: optimizer for MLIR and LLVM IR\n", registry);
  const MlirOptMainConfig flags = MlirOptMainConfig::createFromCLOptions();
  if (flags.shouldShowDialects() || flags.shouldListPasses())
    return asMainReturnCode(
        MlirOptMain(argc, argv, inputPath, outputPath, registry));

  llvm::InitLLVM initLLVM(argc, argv);
  if (emitLLVM && flags.shouldEmitBytecode())
    return reportError("--emit-llvm and --emit-bytecode exclude each other");
  // LLVM would take SIGXFSZ for a crash, and it installs its handlers only
  // once. Past `ulimit -f`, a write is then an error like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  detail::deepenNewThreads();
  int status = EXIT_FAILURE;
  detail::runOnDeepStack([&] {
    status = optimize(inputPath, outputPath, emitLLVM, registry, flags);
  });
  return status;
}
