//===- CallGraph.h - Which functions of a module call which -----*- C++ -*-===//
//
// MLIR's own call graph has no call sites, knows nothing of addresses that are
// taken, and cannot be told the targets of an indirect call.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_ANALYSIS_CALLGRAPH_CALLGRAPH_H
#define MEMOPT_ANALYSIS_CALLGRAPH_CALLGRAPH_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace memopt {

/// The name of the function that `op` calls directly. It is empty for any other
/// op.
llvm::StringRef getCalleeName(mlir::Operation *op);

/// Whether `op` is sure to name no symbol. It is cheaper to ask this than to
/// make a dictionary of the op's attributes, and is false for any op of the
/// LLVM dialect.
bool namesNoSymbol(mlir::Operation *op);

class CallGraph {
public:
  /// If `isFollowed` is given, a call that it rejects is no edge, and counts as
  /// taking the address of its callee.
  explicit CallGraph(mlir::ModuleOp module,
                     bool (*isFollowed)(mlir::Operation *) = nullptr);

  const mlir::SymbolTable &getSymbolTable() const { return symbols; }

  /// The function that `op` calls directly, or null.
  mlir::FunctionOpInterface getCallee(mlir::Operation *op) const;
  /// The direct calls of `function`, in the order of the module.
  llvm::ArrayRef<mlir::Operation *> getCallers(mlir::Operation *function) const;
  /// Whether something other than a direct call refers to `function`.
  bool isAddressTaken(mlir::Operation *function) const {
    return addressTaken.contains(function);
  }

  /// Lists what a function may call. Null stands for all code outside the
  /// module, both as the caller and as a callee.
  using ListCallees = llvm::function_ref<void(
      mlir::Operation *function,
      llvm::SmallVectorImpl<mlir::Operation *> &callees)>;
  using VisitComponent = llvm::function_ref<void(
      llvm::ArrayRef<mlir::Operation *> functions, bool isRecursive)>;

  /// Visits the strongly connected components of the functions that have a
  /// body, each after all that it calls. The edges are the direct calls. A
  /// client that knows more, such as the targets of indirect calls, passes
  /// `listCallees`, and is then shown outside code too.
  void forEachComponent(VisitComponent visit,
                        ListCallees listCallees = nullptr) const;

private:
  mlir::SymbolTable symbols;
  bool (*isFollowed)(mlir::Operation *);
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<mlir::Operation *, 2>>
      callers, callees;
  llvm::DenseSet<mlir::Operation *> addressTaken;
};

} // namespace memopt

#endif // MEMOPT_ANALYSIS_CALLGRAPH_CALLGRAPH_H
