//===- Symbols.h - What linking may do to each symbol -----------*- C++ -*-===//

#ifndef MEMOPT_ANALYSIS_LIBRARY_SYMBOLS_H
#define MEMOPT_ANALYSIS_LIBRARY_SYMBOLS_H

#include "memopt/Analysis/CallGraph/CallGraph.h"
#include "memopt/Analysis/Library/LibraryModels.h"
#include "memopt/Utils/ImportedAttrs.h"
#include "memopt/Utils/TypeLayout.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringSet.h"

namespace memopt::detail {

/// Whether `global` is only declared here.
inline bool isImport(mlir::LLVM::GlobalOp global) {
  return !global.getValueOrNull() && !global.getInitializerBlock();
}

/// Whether `symbol` is a `memref.global` or an `llvm.mlir.global`.
bool isGlobalVariable(mlir::Operation *symbol);

/// Whether `symbol` is a `memref.global` that is only declared here.
bool isImportedBuffer(mlir::Operation *symbol);

/// Whether `symbol` is a global variable that nothing may write.
bool isConstantGlobal(mlir::Operation *symbol);

/// Whether `module` lets the loader replace any symbol that is not `dso_local`.
bool hasSemanticInterposition(mlir::ModuleOp module);

/// Whether the linker or loader may put an unrelated definition in the place
/// of this one.
bool isInterposable(mlir::LLVM::Linkage linkage, bool isDsoLocal,
                    bool semanticInterposition);

bool mayBeSharedLibrary(mlir::ModuleOp module);

/// Whether `module` is, or will be, optimized together with other files.
bool isCompiledForLTO(mlir::ModuleOp module);

/// Whether a call of `function` may run another definition. A shared library
/// calls its own exported functions by way of the loader, so the program can
/// override them. clang only assumes that they keep the attributes that it has
/// inferred.
bool mayBeOverridden(mlir::LLVM::LLVMFuncOp function, bool isInSharedLibrary);

/// Whether the linker may make `global` a second name for writable memory, as
/// `__environ` is for `environ`, and `__start_NAME` for a section.
bool mayBeAnotherName(mlir::LLVM::GlobalOp global, bool semanticInterposition);

/// Whether `function` is declared in the place of a definition that could not
/// be imported.
inline bool isSetAside(mlir::LLVM::LLVMFuncOp function) {
  return function->hasAttr(kSetAsideAttr);
}

class Symbols {
public:
  /// If there are `entryPoints`, outside code names no other definition.
  Symbols(mlir::ModuleOp module, bool wholeProgram,
          llvm::ArrayRef<std::string> entryPoints = {});

  mlir::Operation *lookup(mlir::StringAttr name) const {
    return calls.getSymbolTable().lookup(name);
  }

  const CallGraph &getCallGraph() const { return calls; }
  const Layout &getLayout() const { return layout; }

  /// Whether outside code can name `symbol`, a function or a global.
  bool isVisibleOutside(mlir::Operation *symbol) const;

  bool mayBeAnotherName(mlir::LLVM::GlobalOp global) const {
    return detail::mayBeAnotherName(global, interposition);
  }
  /// Whether a name that `mayBeAnotherName` could stand for `global`.
  bool mayHaveAnotherName(mlir::LLVM::GlobalOp global) const {
    return mayBeAnotherName(global) || global.getSection() ||
           global.getTargetSpecificAttrs() || named.contains(global);
  }

  /// Whether a call of `function` runs this very body, so that facts about the
  /// body hold for the call.
  bool isExact(mlir::Operation *function) const {
    return exact.contains(function);
  }

  /// The function that `call`, which is not of the LLVM dialect, runs with its
  /// own operands and results. It is null if the analyses cannot follow that.
  mlir::FunctionOpInterface getExactCallee(mlir::CallOpInterface call) const;

  const Library &getLibrary() const { return library; }
  bool isWholeProgram() const { return wholeProgram; }
  /// Whether code in other files of the program may run between two ops of the
  /// module. It could ask a replaced allocator for the blocks that are live.
  bool mayInspectHeap() const { return meetsOtherFiles; }

private:
  void findUnfollowedUses(mlir::ModuleOp module);
  void noteAssembly(llvm::StringRef text);
  bool isFollowedReference(mlir::Operation *op) const;
  bool isNamedOutside(llvm::StringRef name) const;

  CallGraph calls;
  Layout layout;
  Library library;
  bool wholeProgram;
  bool interposition;
  llvm::StringSet<> entryPoints;
  bool meetsOtherFiles = false;
  llvm::DenseSet<mlir::Operation *> exact;
  /// Named in a way that the analysis does not follow.
  llvm::DenseSet<mlir::Operation *> named;
};

} // namespace memopt::detail

#endif // MEMOPT_ANALYSIS_LIBRARY_SYMBOLS_H
