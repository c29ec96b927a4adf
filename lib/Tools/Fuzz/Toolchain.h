//===- Toolchain.h - Compile, link and run programs -------------*- C++ -*-===//

#ifndef MEMOPT_LIB_TOOLS_FUZZ_TOOLCHAIN_H
#define MEMOPT_LIB_TOOLS_FUZZ_TOOLCHAIN_H

#include "Variant.h"
#include "llvm/Support/Error.h"

#include <csignal>

namespace memopt::fuzz {

using Command = std::vector<std::string>;

/// How a child process ended, and what it printed.
struct Ending {
  enum Kind { Exited, Killed, TimedOut };

  bool isSuccess() const { return kind == Exited && code == 0; }
  /// Whether both are the same behavior. Standard error is no part of that.
  bool agreesWith(const Ending &other) const {
    return kind == other.kind && code == other.code && output == other.output;
  }
  std::string describe() const;

  Kind kind = Exited;
  /// The exit status, or the signal.
  int code = 0;
  double seconds = 0;
  std::string output, errors;
};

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

/// Owns a temporary folder, which goes even if the process is interrupted.
/// There can be one at a time.
class Toolchain {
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
  ~Toolchain();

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

  std::string getPath(const llvm::Twine &name) const;
  llvm::Expected<Ending> runChild(llvm::function_ref<int()> job,
                                  unsigned timeout);
  llvm::Expected<Ending> runCommand(Command command, unsigned timeout);
  llvm::Error compile(const std::string &source, const Command &mode,
                      const std::string &output);
  llvm::Expected<std::unique_ptr<llvm::Module>>
  loadLLVM(const std::string &path, llvm::LLVMContext &llvmContext,
           std::optional<Program> &collProgram);
  llvm::Expected<Ending> link();

  Options options;
  mlir::MLIRContext &context;
  std::string folder;
  sigset_t awaited, originalMask;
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
