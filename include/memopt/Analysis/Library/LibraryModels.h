//===- LibraryModels.h - What libc and the C++ runtime do -------*- C++ -*-===//
//
// LLVM decides which declarations are the library's, and which memory they may
// touch. A model adds what LLVM's attributes cannot say: how pointers flow
// through the call, and how many bytes of each argument it touches.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_ANALYSIS_LIBRARY_LIBRARYMODELS_H
#define MEMOPT_ANALYSIS_LIBRARY_LIBRARYMODELS_H

#include "memopt/Analysis/CallGraph/CallGraph.h"
#include "memopt/Utils/TypeLayout.h"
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
    /// C++ lets any file replace it. Outside a whole program, the model holds
    /// only for a call that C++ allows us to omit, and the call may do all that
    /// unknown code may, except take the block's address from us.
    Replaceable = 1 << 3,
    /// The new object starts as a copy of what the first argument points to.
    CopiesFirst = 1 << 4,
    /// Copies what the second argument points to into the first.
    CopiesSecond = 1 << 5,
    /// May hand a buffer to the functions of a stream made by `fopencookie`.
    UsesStream = 1 << 6,
    /// The new object starts as zeros.
    Zeroes = 1 << 7,
  };
  enum class Result {
    /// No pointer.
    Scalar,
    /// The first argument itself, or null.
    Argument0,
    /// Some address in the object of the first argument, or null.
    WithinArgument0,
    /// A new object.
    Fresh,
    /// Any object that outside code can reach.
    Outside
  };

  /// One letter for each argument. Those after the last letter escape, and so
  /// do the variadic ones, since `register_printf_specifier` can give any
  /// conversion a handler.
  ///   -  a number        r  a pointer that is read through
  ///   w  written to      m  read and written
  ///   x  freed           e  receives a pointer into the first argument
  ///   k  a pointer that the library keeps or owns: it escapes
  ///   n  a count; their product bounds the bytes of each r and w
  ///   t  a string that is read to its end, whatever the counts
  ///   s  a size; their product is the size of the new object
  llvm::StringLiteral arguments;
  Result result = Result::Scalar;
  unsigned traits = 0;

  bool isAllocator() const { return traits & (Allocates | Frees | Allocator); }
  /// Whether it allocates or frees, and leaves the bytes of the object
  /// undefined.
  bool leavesUndefined() const {
    return isAllocator() && !(traits & (Zeroes | CopiesFirst)) &&
           (result == Result::Fresh) != arguments.starts_with("x");
  }
  /// Whether its arguments start with nothing but sizes.
  bool takesOnlySizes() const {
    return arguments.ltrim('s').empty() && result == Result::Fresh;
  }
  /// Whether it ends the life of its first argument's object, and keeps none of
  /// the contents.
  bool discards() const { return arguments == "x"; }
};

/// The row of the table for `name`, or null. This goes by the name alone. It
/// says something of a call only once that is known to run the library's
/// function, as a `mem.alloc` does.
const LibraryModel *findLibraryModel(llvm::StringRef name);

/// For a call of an allocator, the operands whose product is the size of the
/// new object.
llvm::SmallVector<mlir::Value, 2> getSizeFactors(mlir::Operation *call);

/// The bytes of a global, of a stack slot or of what an allocator returns, if
/// that is a constant.
std::optional<uint64_t> getAllocatedSize(mlir::Operation *site,
                                         const Layout &layout);
/// The product of `factors`, if they are constants. It saturates.
std::optional<uint64_t> getConstantProduct(mlir::ValueRange factors);

/// Whether `call` is one of an allocator that returns zeros.
bool allocatesZeros(mlir::Operation *call);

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
  Library(mlir::ModuleOp module, const CallGraph &calls, unsigned indexWidth,
          bool wholeProgram);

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

#endif // MEMOPT_ANALYSIS_LIBRARY_LIBRARYMODELS_H
