//===- ReduceMain.cpp - The body of mem-reduce ----------------------------===//
//
// Upstream's reducer passes are here under their own flags. They erase ops and
// their uses, so in an encoded function hardly a variant of theirs verifies.
// `--test` runs our cuts, which mend the chains of tokens.
//
//===----------------------------------------------------------------------===//

#include "memopt/Tools/Reduce/ReduceMain.h"

#include "Reducer.h"
#include "memopt/Support/DeepStack.h"
#include "memopt/Support/OutputFiles.h"
#include "memopt/Target/Input.h"
#include "memopt/Target/LLVMIR.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Reducer/Passes.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace memopt::reduce;
namespace cl = llvm::cl;

namespace {
struct ReduceFlags {
  cl::OptionCategory category{"mem-reduce options"};
  cl::opt<std::string> input{cl::Positional, cl::desc("<input file>"),
                             cl::init("-"), cl::cat(category)};
  cl::opt<std::string> output{"o", cl::desc("The file for the result"),
                              cl::value_desc("file"), cl::init("-"),
                              cl::cat(category)};
  cl::opt<std::string> test{
      "test", cl::desc("A program that exits with 0 on an interesting file"),
      cl::value_desc("program"), cl::cat(category)};
  cl::list<std::string> testArguments{
      "test-arg", cl::desc("An argument for it, before the file"),
      cl::cat(category)};
  cl::opt<unsigned> timeout{"timeout",
                            cl::desc("The seconds that one test may take"),
                            cl::init(60), cl::cat(category)};
  cl::opt<bool> allowsUnregistered{
      "allow-unregistered-dialect",
      cl::desc("Accept ops of dialects that are not known"), cl::cat(category)};
  PassPipelineCLParser passes{"", "Passes to run first"};
};
} // namespace

static LogicalResult reportReduceError(llvm::Error error) {
  if (!error)
    return success();
  llvm::WithColor::error(llvm::errs(), "mem-reduce")
      << toString(std::move(error)) << '\n';
  return failure();
}

static llvm::Error cutAndWrite(OwningOpRef<ModuleOp> module,
                               const ReduceFlags &flags) {
  if (flags.test.empty()) {
    std::string text;
    llvm::raw_string_ostream(text) << *module << '\n';
    return memopt::detail::writeOutput(flags.output, text);
  }
  using memopt::detail::ChildRunner;
  llvm::Expected<std::string> folder = ChildRunner::makeFolder("mem-reduce");
  if (!folder)
    return folder.takeError();
  ChildRunner runner(std::move(*folder));
  ReducerOptions options{{flags.test}, flags.timeout, flags.output};
  llvm::append_range(options.test, flags.testArguments);
  // As in llvm-reduce, a script in the current folder needs no `./`.
  if (!StringRef(flags.test).contains('/') &&
      llvm::sys::fs::can_execute(flags.test))
    options.test[0].insert(0, "./");
  // Stand-ins and jumps are ops of these.
  module->getContext()
      ->loadDialect<arith::ArithDialect, cf::ControlFlowDialect,
                    LLVM::LLVMDialect>();
  return Reducer(std::move(options), runner).run(std::move(module));
}

static LogicalResult reduceFile(const ReduceFlags &flags,
                                DialectRegistry &registry) {
  if (flags.test.empty() && !flags.passes.hasAnyOccurrences())
    return reportReduceError(
        llvm::createStringError("name a test with --test=PROGRAM"));
  memopt::registerLLVMIRTranslations(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects(flags.allowsUnregistered);
  context.printOpOnDiagnostic(false);
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler print(sources, &context);
  OwningOpRef<ModuleOp> module = memopt::readModuleFile(flags.input, &context);
  if (!module)
    return failure();
  PassManager passes(&context, ModuleOp::getOperationName(),
                     PassManager::Nesting::Implicit);
  auto reportPipelineError = [](const Twine &message) {
    return reportReduceError(llvm::createStringError(message));
  };
  if (failed(flags.passes.addToPipeline(passes, reportPipelineError)) ||
      failed(passes.run(*module)))
    return failure();
  return reportReduceError(cutAndWrite(std::move(module), flags));
}

int memopt::reduceMain(int argc, char **argv, DialectRegistry &registry) {
  llvm::InitLLVM initLLVM(argc, argv);
  // Past `ulimit -f`, a write is then an error like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  registerReducerPasses();
  ReduceFlags flags;
  cl::HideUnrelatedOptions(flags.category);
  cl::ParseCommandLineOptions(
      argc, argv,
      "mem-reduce: makes a module smaller, as long as a test accepts it\n");
  int status = EXIT_FAILURE;
  detail::runOnDeepStack([&] { status = failed(reduceFile(flags, registry)); });
  return status;
}
