//===- Engine.h - Compile a module, and call it in this process -*- C++ -*-===//

#ifndef MEMOPT_EXECUTIONENGINE_ENGINE_H
#define MEMOPT_EXECUTIONENGINE_ENGINE_H

#include "memopt/ExecutionEngine/Host.h"
#include "memopt/ExecutionEngine/Signature.h"
#include "mlir/IR/BuiltinOps.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace memopt::jit {

struct EngineOptions {
  /// LLVM's optimization level, from 0 to 3.
  unsigned optLevel = 2;
  /// Libraries to search before those of the process.
  std::vector<std::string> sharedLibraries;
};

/// Machine code for one module. Destroying it runs the module's destructors.
class Engine {
public:
  struct Function : Signature {
    /// Null if the signature has an obstacle.
    void (*entry)(const char *arguments) = nullptr;
  };

  /// Compiles a module in the LLVM dialect, `mem` or `coll`, or on memrefs,
  /// which it lowers in place. The engine keeps nothing of the module or its
  /// context. Returns null after an error.
  static std::unique_ptr<Engine> create(mlir::ModuleOp module,
                                        const EngineOptions &options = {});
  ~Engine();

  /// Runs the module's constructors. Do so once, before any call.
  std::optional<Fault> initialize();

  /// All functions that the module defines.
  llvm::ArrayRef<Function> getFunctions() const { return functions; }

  /// Returns the function with this symbol, or else those of C++ that have this
  /// qualified name, with or without its parameters. It prefers callable ones.
  llvm::SmallVector<const Function *> find(llvm::StringRef name) const;

  /// Calls `function` with arguments that are laid out as Signature.h says. Any
  /// number of threads may do so at once.
  Outcome call(const Function &function, const char *arguments) {
    return host.run([&] { function.entry(arguments); });
  }

private:
  Engine();
  mlir::LogicalResult compile(mlir::ModuleOp module,
                              const EngineOptions &options);

  // The host is destroyed first, since it runs code.
  std::vector<std::unique_ptr<void, int (*)(void *)>> libraries;
  std::unique_ptr<llvm::orc::LLJIT> code;
  Host host;
  std::vector<Function> functions;
  void (*start)() = nullptr;
};

/// Returns the qualified name of a C++ function, and any other symbol as it is.
std::string getSourceName(llvm::StringRef symbol);

} // namespace memopt::jit

#endif // MEMOPT_EXECUTIONENGINE_ENGINE_H
