//===- Remarks.h - Say what a pass did, or why not --------------*- C++ -*-===//

#ifndef MEMOPT_UTILS_REMARKS_H
#define MEMOPT_UTILS_REMARKS_H

#include "mlir/IR/Operation.h"
#include "mlir/IR/Remarks.h"

#include <concepts>

namespace memopt {

/// Whether remarks or traces are on.
bool wantsRemarks(mlir::MLIRContext *context);

/// Whether a pass must use one thread. MLIR's remark engine has no lock, and
/// the debug counter must count in the same order each time.
bool mustRunInOrder(mlir::MLIRContext *context);

/// Returns `file.c:3:5`, or an empty string if `loc` has no line.
std::string getSourcePosition(mlir::Location loc);

/// Reports the decisions of one pass or analysis, as MLIR remarks of one
/// category and as traces for `--debug-only=CATEGORY`:
///
///     static constexpr Reporter kReporter{"mem-forward-loads"};
///     if (kReporter.mayRewrite(load))
///       kReporter.passed(load, "Forwarded", "load removed");
struct Reporter {
  /// A text, or a function that builds it only if it is shown.
  class Message {
  public:
    Message(const llvm::Twine &text) : text(&text) {}
    Message(const char *text) : literal(text) {}
    template <std::invocable Build>
    Message(Build &&build) : build(build) {}
    std::string str() const {
      return build ? build() : text ? text->str() : literal;
    }

  private:
    llvm::function_ref<std::string()> build;
    const llvm::Twine *text = nullptr;
    const char *literal = nullptr;
  };

  /// An op, and the location to report at if that is not the op's.
  struct Site {
    template <std::convertible_to<mlir::Operation *> OpT>
    Site(OpT at) : op(at), loc(op->getLoc()) {}
    Site(mlir::Operation *op, mlir::Location loc) : op(op), loc(loc) {}

    mlir::Operation *op;
    mlir::Location loc;
  };

  /// A string literal: the name of the pass.
  llvm::StringRef category;

  /// Asks the debug counter, once all else allows the rewrite of `op`.
  /// `-debug-counter=memopt-rewrite=0-41` allows the first 42 rewrites, so any
  /// subset of them must give a correct program.
  bool mayRewrite(mlir::Operation *op) const;

  void passed(Site site, llvm::StringRef name, Message message) const;
  void missed(Site site, llvm::StringRef name, Message message) const;
  void analysis(Site site, llvm::StringRef name, Message message) const;
};

} // namespace memopt

#endif // MEMOPT_UTILS_REMARKS_H
