//===- Build.cpp - From a program to an object file, in one process -------===//

#include "Toolchain.h"
#include "memopt/Pipelines/LLVMPasses.h"
#include "memopt/Support/LLVMAnalyses.h"
#include "memopt/Support/OutputFiles.h"
#include "memopt/Target/Input.h"
#include "memopt/Target/LLVMIR.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace memopt;
using namespace memopt::fuzz;

StringRef fuzz::getOutsideCode() {
  return R"(; What the variants of mem-fuzz call as outside code.
@memfuzz.zero = global i64 0
@held = internal thread_local global ptr null
@ticks = internal global [256 x i64] zeroinitializer

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.trap()

define i64 @memfuzz.get_zero() {
  ret i64 0
}

define ptr @memfuzz.identity(ptr %pointer) {
  ret ptr %pointer
}

define ptr @memfuzz.swap(ptr %pointer) {
  %old = load ptr, ptr @held
  store ptr %pointer, ptr @held
  ret ptr %old
}

define ptr @memfuzz.apply(ptr %function, ptr %argument) {
  %result = call ptr %function(ptr %argument)
  ret ptr %result
}

define void @memfuzz.apply_to_held(ptr %function, ptr %next) {
  %argument = call ptr @memfuzz.swap(ptr %next)
  call ptr %function(ptr %argument)
  ret void
}

define void @memfuzz.copy(ptr %to, ptr %from, i64 %size) {
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %size, i1 false)
  ret void
}

define i64 @memfuzz.tick(i64 %step) {
  %index = and i64 %step, 255
  %counter = getelementptr i64, ptr @ticks, i64 %index
  %old = atomicrmw add ptr %counter, i64 1 monotonic
  ret i64 %old
}

define i64 @memfuzz.expect_equal(i64 %left, i64 %right) {
  %equal = icmp eq i64 %left, %right
  br i1 %equal, label %fine, label %wrong
fine:
  ret i64 0
wrong:
  call void @llvm.trap()
  unreachable
}
)";
}

static std::unique_ptr<TargetMachine> createMachine(CodeGenOptLevel level) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  Triple triple(sys::getDefaultTargetTriple());
  std::string message;
  const Target *target = TargetRegistry::lookupTarget(triple, message);
  if (!target)
    reportFatalUsageError(StringRef(message));
  TargetOptions options;
  options.UseInitArray = true;
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, "", "", options, Reloc::PIC_, std::nullopt, level));
}

void fuzz::setDefaultTarget(Module &module) {
  std::unique_ptr<TargetMachine> machine = createMachine(CodeGenOptLevel::None);
  if (module.getTargetTriple().empty())
    module.setTargetTriple(machine->getTargetTriple());
  if (module.getDataLayoutStr().empty())
    module.setDataLayout(machine->createDataLayout());
}

void fuzz::runLLVMPasses(Module &module, StringRef pipeline, bool withOurs) {
  std::unique_ptr<TargetMachine> machine =
      createMachine(CodeGenOptLevel::Default);
  PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  PassBuilder builder(machine.get(), tuning);
  if (withOurs)
    registerLLVMPasses(builder);
  LLVMAnalyses analyses(builder);
  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, analyses.modules);
}

/// Does what `mem-opt --pass-pipeline --emit-llvm` does.
static std::unique_ptr<Module> runOurPasses(const Program &program,
                                            StringRef pipeline,
                                            mlir::MLIRContext &context,
                                            LLVMContext &llvmContext) {
  MemoryBufferRef input(program.bytes, "variant");
  if (!program.isColl && pipeline.empty())
    return cantFail(parseBitcodeFile(input, llvmContext));
  // The process ends before it would pay to free the module.
  mlir::ModuleOp module = readModule(input, &context).release();
  auto passes = mlir::PassManager::on<mlir::ModuleOp>(&context);
  if (!module || failed(mlir::parsePassPipeline(pipeline, passes)) ||
      failed(passes.run(module)))
    return nullptr;
  return exportLLVMIR(module, llvmContext);
}

int fuzz::buildObject(const Program &program, const Check &check,
                      bool useFastISel, mlir::MLIRContext &context,
                      StringRef path) {
  // Within LLVM's pipeline, a failure of ours is only a warning.
  LLVMContext llvmContext;
  bool hasFailed = false;
  llvmContext.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *info, void *hasFailed) {
        if (info->getSeverity() != DS_Error &&
            (info->getSeverity() != DS_Warning ||
             info->getKind() != DK_Generic))
          return;
        DiagnosticPrinterRawOStream printer(errs());
        info->print(printer);
        errs() << '\n';
        *static_cast<bool *>(hasFailed) = true;
      },
      &hasFailed);

  std::unique_ptr<Module> module =
      runOurPasses(program, check.pipeline, context, llvmContext);
  if (!module)
    return EXIT_FAILURE;
  setDefaultTarget(*module);
  bool isOptimized = check.llvmPasses != Check::None;
  runLLVMPasses(*module, isOptimized ? "default<O2>" : "default<O0>",
                check.llvmPasses == Check::O2WithOurs);
  if (hasFailed || verifyModule(*module, &errs()))
    return EXIT_FAILURE;

  // Only this option turns it off at -O0.
  if (!useFastISel)
    cl::getRegisteredOptions()["fast-isel"]->addOccurrence(0, "fast-isel", "0");
  std::unique_ptr<TargetMachine> machine = createMachine(
      isOptimized ? CodeGenOptLevel::Default : CodeGenOptLevel::None);
  SmallString<0> object;
  raw_svector_ostream stream(object);
  legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, stream, nullptr,
                                   CodeGenFileType::ObjectFile))
    return EXIT_FAILURE;
  passes.run(*module);
  if (Error error = memopt::detail::writeOutput(path, object)) {
    errs() << toString(std::move(error));
    return kCannotWrite;
  }
  return hasFailed ? EXIT_FAILURE : EXIT_SUCCESS;
}
