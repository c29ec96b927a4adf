//===- CallCopies.h - Hand a pointer down a chain of calls ------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_CALLCOPIES_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_CALLCOPIES_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/IRMapping.h"

#include <map>

namespace memopt::mem::detail {

/// An op, and the calls by which one function gets to run it.
struct CallPath {
  struct Step {
    mlir::Operation *call;
    mlir::LLVM::LLVMFuncOp callee;
  };
  llvm::SmallVector<Step, 0> steps;
  mlir::Operation *op;

  bool isDirect() const { return steps.empty(); }
  /// The op in the function at which it starts.
  mlir::Operation *getFirst() const { return isDirect() ? op : steps[0].call; }
};

/// Gives calls their own copies of their callees, with further parameters:
///
///     p = xmalloc(n);      becomes      p = xmalloc.local(n, slot);
class CallCopies {
public:
  explicit CallCopies(mlir::SymbolTable &symbols) : symbols(symbols) {}

  /// Returns the copy of the op that only `path` runs, and the value that
  /// `pointer` has there.
  std::pair<mlir::Operation *, mlir::Value> reach(const CallPath &path,
                                                  mlir::Value pointer);

private:
  struct Copy {
    mlir::LLVM::LLVMFuncOp function;
    mlir::IRMapping mapping;
    /// For each pointer that the call has been given, its parameter.
    llvm::SmallDenseMap<mlir::Value, mlir::Value, 2> parameters;
  };

  mlir::SymbolTable &symbols;
  /// By call.
  std::map<mlir::Operation *, Copy> copies;
};

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_CALLCOPIES_H
