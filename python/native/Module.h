//===- Module.h - A module that Python owns ---------------------*- C++ -*-===//
//
// A context never frees an attribute, so each module has a context of its own,
// which dies with it. Once Python has seen a module, it never changes. All that
// refers into it shares its ownership, so nothing can go stale.
//
// Our libraries are built without exceptions: never let one pass through them.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_PYTHON_NATIVE_MODULE_H
#define MEMOPT_PYTHON_NATIVE_MODULE_H

#include "memopt/Pipelines/PipelineText.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/JSON.h"

#include <mutex>
#include <nanobind/nanobind.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>

namespace memopt::python {

namespace nb = nanobind;

class Module : public std::enable_shared_from_this<Module> {
public:
  using Reader = llvm::function_ref<mlir::OwningOpRef<mlir::ModuleOp>(
      mlir::MLIRContext *)>;

  /// Makes a context, and has `read` fill it, as a job of `attempt`.
  static std::shared_ptr<Module> create(llvm::StringRef action, Reader read);

  ~Module();

  /// A copy in a new context. The caller may change it, until Python sees it.
  std::shared_ptr<Module> clone();

  /// Runs `job` without the GIL, as the only user of the context. The job must
  /// neither throw nor touch Python. If it fails, crashes or meets a fatal
  /// error of LLVM's, this throws a `memopt.MLIRError` that says "cannot
  /// <action>", with the diagnostics that it emitted.
  void attempt(llvm::StringRef action,
               llvm::function_ref<mlir::LogicalResult()> job);

  /// The same for a job that writes, and returns what it wrote.
  std::string
  capture(llvm::StringRef action,
          llvm::function_ref<mlir::LogicalResult(llvm::raw_ostream &)> job);

  mlir::ModuleOp get() const { return *op; }
  mlir::MLIRContext *getContext() const { return context.get(); }
  /// For a job: the names of values and the aliases in the module's text.
  mlir::AsmState &getNames();

  /// The copy that `pipeline` makes.
  std::shared_ptr<Module> run(llvm::StringRef pipeline);
  /// What was said while the module was made.
  const llvm::json::Array &getDiagnostics() const { return diagnostics; }
  llvm::ArrayRef<detail::Remark> getRemarks() const { return remarks; }

private:
  /// `attempt`, which returns the diagnostics of a job that succeeds.
  llvm::json::Array listenTo(llvm::StringRef action,
                             llvm::function_ref<mlir::LogicalResult()> job);

  std::mutex mutex;
  std::unique_ptr<mlir::MLIRContext> context;
  mlir::OwningOpRef<mlir::ModuleOp> op;
  std::unique_ptr<mlir::AsmState> names;
  llvm::json::Array diagnostics;
  std::vector<detail::Remark> remarks;
  bool hasCrashed = false;
};

/// A part of a module, which keeps the module alive.
template <typename T>
struct Ref {
  std::shared_ptr<Module> owner;
  T item;
};
using OpRef = Ref<mlir::Operation *>;
using ValueRef = Ref<mlir::Value>;

/// A `str`, with U+FFFD for what is not UTF-8.
nb::str toPython(llvm::StringRef text);
/// Lists, dicts, strings, numbers and None.
nb::object fromJSON(const llvm::json::Value &value);
/// `[file, line, column]`, or null.
llvm::json::Value describe(mlir::Location loc);

// Each file adds its own part of `memopt._native`.
void bindJit(nb::module_ &scope);
void bindModule(nb::module_ &scope);
void bindIR(nb::module_ &scope);
void bindAnalysis(nb::module_ &scope);

} // namespace memopt::python

#endif // MEMOPT_PYTHON_NATIVE_MODULE_H
