//===- LibraryModels.h - What libc and the C++ runtime do -------*- C++ -*-===//
//
// LLVM decides which declarations are the library's, and which memory they may
// touch. A model adds what LLVM's attributes cannot say: how pointers flow
// through the call, and how many bytes of each argument it touches.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_ANALYSIS_LIBRARYMODELS_H
#define MEMOPT_LIB_ANALYSIS_LIBRARYMODELS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/ModRef.h"

namespace memopt::detail {

struct LibraryModel {
  enum Trait : unsigned {
    /// Only allocates, or only frees: a `mem.alloc` or a `mem.free`.
    Allocates = 1 << 0,
    Frees = 1 << 1,
    /// Another part of the allocator.
    Allocator = 1 << 2,
    /// C++ lets any file replace it with one that keeps the block's address, so
    /// the model holds only in a whole program.
    Replaceable = 1 << 3,
    /// The new object starts as a copy of what the first argument points to.
    CopiesFirst = 1 << 4,
    /// Copies what the second argument points to into the first.
    CopiesSecond = 1 << 5,
    /// May hand a buffer to the functions of a stream made by `fopencookie`.
    UsesStream = 1 << 6,
  };
  enum class Result { Scalar, Argument0, WithinArgument0, Fresh, Outside };

  /// One letter for each argument. Those after the last letter escape, and so
  /// do the variadic ones, since `register_printf_specifier` can give any
  /// conversion a handler.
  ///   -  a number        r  a pointer that is read through
  ///   w  written to      m  read and written
  ///   x  freed           e  receives a pointer into the first argument
  ///   k  a pointer that the library keeps or owns: it escapes
  ///   n  a count; their product bounds the bytes of each r and w
  llvm::StringLiteral arguments;
  Result result = Result::Scalar;
  unsigned traits = 0;

  bool isAllocator() const { return traits & (Allocates | Frees | Allocator); }
};

/// A declaration that LLVM's `TargetLibraryInfo` takes for the library's.
struct LibraryFunction {
  /// What LLVM assumes of it.
  llvm::MemoryEffects effects;
  bool alwaysReturns;
  /// Null if it has none.
  const LibraryModel *model;
};

/// The library functions of one module.
class Library {
public:
  Library(mlir::ModuleOp module, unsigned indexWidth, bool wholeProgram);

  /// Null unless `function` is the library's. A call of it may still be marked
  /// `nobuiltin`.
  const LibraryFunction *find(mlir::LLVM::LLVMFuncOp function) const {
    auto found = functions.find(function);
    return found == functions.end() ? nullptr : &found->second;
  }
  /// Whether the module defines `name` in the library's place.
  bool isReplaced(llvm::StringRef name) const {
    return replaced.contains(name);
  }

private:
  llvm::DenseMap<mlir::Operation *, LibraryFunction> functions;
  llvm::StringSet<> replaced;
};

} // namespace memopt::detail

#endif // MEMOPT_LIB_ANALYSIS_LIBRARYMODELS_H
