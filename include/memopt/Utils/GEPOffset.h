//===- GEPOffset.h - The bytes that a getelementptr adds --------*- C++ -*-===//

#ifndef MEMOPT_UTILS_GEPOFFSET_H
#define MEMOPT_UTILS_GEPOFFSET_H

#include "memopt/Utils/TypeLayout.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace memopt {

/// `constant`, plus the product of each term's index and stride. For example,
/// `&p[i].cells[j]` with `struct { long size; int cells[6]; } *p` is
/// `8 + i * 32 + j * 4`.
struct GEPOffset {
  struct Term {
    /// It is sign-extended or truncated to the width of an address.
    mlir::Value index;
    int64_t stride;
    /// The array that it selects an element of. It is null for the first index.
    /// LLVM lets an index run past its array.
    mlir::LLVM::LLVMArrayType array;
  };

  int64_t constant = 0;
  llvm::SmallVector<Term, 2> terms;
};

/// Returns nothing for a vector of pointers, another address space, a type
/// whose size is not fixed, or a constant that overflows.
std::optional<GEPOffset> getGEPOffset(mlir::LLVM::GEPOp gep,
                                      const Layout &layout);

} // namespace memopt

#endif // MEMOPT_UTILS_GEPOFFSET_H
