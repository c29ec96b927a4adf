//===- Toolchain.h - Compile, link and run programs -------------*- C++ -*-===//

#ifndef MEMOPT_LIB_TOOLS_FUZZ_TOOLCHAIN_H
#define MEMOPT_LIB_TOOLS_FUZZ_TOOLCHAIN_H

#include "Variant.h"
#include "memopt/Support/ChildRunner.h"

namespace memopt::fuzz {

using memopt::detail::Ending;
using Command = memopt::detail::ChildRunner::Command;

/// A way to optimize a program.
struct Check {
  enum LLVMPasses { None, O2After, O2WithOurs };

  std::string name;
  /// MLIR passes, in their textual form.
  std::string pipeline;
  LLVMPasses llvmPasses = None;
};

/// LLVM IR for the functions that variants call as outside code.
llvm::StringRef getOutsideCode();

class Toolchain : memopt::detail::ChildRunner {
public:
  struct Options {
    std::string clang;
    /// The folder of our plugins, which also has the containers' headers.
    std::string libraries;
    Command flags;
    /// The arguments of the program.
    Command arguments;
    unsigned timeout;
  };

  static llvm::Expected<std::unique_ptr<Toolchain>>
  create(Options options, mlir::MLIRContext &context);

  /// Reads one program from sources, LLVM IR or MLIR.
  llvm::Expected<Program> load(llvm::ArrayRef<std::string> paths);

  /// Adds a source, object or library to every link.
  llvm::Error addOutside(const std::string &path);

  /// Whether the outside files name no definition of `program` but `main`.
  bool isWhole(const Program &program);

  /// Optimizes `program` in a child process, and links it. Returns how the last
  /// of those ended. An error is a fault of the machine, such as a full disk.
  llvm::Expected<Ending> build(const Program &program, const Check &check,
                               bool useFastISel);

  /// Runs the program that was built last.
  llvm::Expected<Ending> run();

  /// Runs a line of the shell, with a file that holds `text` as its last word.
  llvm::Expected<Ending> runOnFile(llvm::StringRef line, llvm::StringRef name,
                                   llvm::StringRef text);

private:
  /// A build may take this many times as long as a run.
  static constexpr unsigned kBuildTimeFactor = 30;

  Toolchain(Options options, mlir::MLIRContext &context, std::string folder);

  llvm::Error compile(const std::string &source, const Command &mode,
                      const std::string &output);
  llvm::Expected<std::unique_ptr<llvm::Module>>
  loadLLVM(const std::string &path, llvm::LLVMContext &llvmContext,
           std::optional<Program> &collProgram);
  llvm::Expected<Ending> link();

  Options options;
  mlir::MLIRContext &context;
  Command outside, linkCommand;
};

/// The body of the child process of `Toolchain::build`. Returns its status.
int buildObject(const Program &program, const Check &check, bool useFastISel,
                mlir::MLIRContext &context, llvm::StringRef path);

/// The status of `buildObject` if it cannot write the file.
inline constexpr int kCannotWrite = 74;

/// Gives a module without a target this machine's.
void setDefaultTarget(llvm::Module &module);

/// Runs passes in the syntax of `opt -passes`, with ours among them if asked.
void runLLVMPasses(llvm::Module &module, llvm::StringRef pipeline,
                   bool withOurs = false);

} // namespace memopt::fuzz

#endif // MEMOPT_LIB_TOOLS_FUZZ_TOOLCHAIN_H
