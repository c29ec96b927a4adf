//===- LibraryModels.h - What libc and the C++ runtime do -------*- C++ -*-===//

#ifndef MEMOPT_LIB_ANALYSIS_LIBRARYMODELS_H
#define MEMOPT_LIB_ANALYSIS_LIBRARYMODELS_H

#include "llvm/ADT/StringRef.h"

namespace memopt::detail {

struct LibraryModel {
  enum Trait : unsigned {
    SetsErrno = 1 << 0,
    /// Reads the library's own state, such as the locale.
    ReadsState = 1 << 1,
    /// May run code that the program supplied, as a stream made by
    /// `fopencookie` or a replaced `operator new` does.
    RunsHooks = 1 << 2,
    /// Only allocates, or only frees: a `mem.alloc` or a `mem.free`.
    Allocates = 1 << 3,
    Frees = 1 << 4,
    /// Another part of the allocator.
    Allocator = 1 << 5,
    /// The new object starts as a copy of what the first argument points to.
    CopiesFirst = 1 << 6,
    /// Copies what the second argument points to into the first.
    CopiesSecond = 1 << 7,
    /// Its format is that of `scanf`.
    Scans = 1 << 8,
  };
  enum class Result {
    Scalar,
    Argument0,
    WithinArgument0,
    Fresh,
    Unknown,
    Errno
  };

  /// One letter for each argument:
  ///   -  a number        r  a pointer that is read through
  ///   w  written to      m  read and written
  ///   x  freed           e  receives a pointer into the first argument
  ///   k  a pointer that the library keeps or owns: it escapes
  ///   f  a format; the variadic arguments follow it
  ///   n  a count; their product bounds the bytes of each r and w
  llvm::StringLiteral arguments;
  Result result;
  unsigned traits;

  bool isAllocator() const { return traits & (Allocates | Frees | Allocator); }
};

/// The model of the function called `name`, or null.
const LibraryModel *findModel(llvm::StringRef name);

} // namespace memopt::detail

#endif // MEMOPT_LIB_ANALYSIS_LIBRARYMODELS_H
