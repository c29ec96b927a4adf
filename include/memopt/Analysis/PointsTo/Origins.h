//===- Origins.h - Where a function has a pointer from ----------*- C++ -*-===//

#ifndef MEMOPT_ANALYSIS_POINTSTO_ORIGINS_H
#define MEMOPT_ANALYSIS_POINTSTO_ORIGINS_H

#include "memopt/Support/Offsets.h"
#include "memopt/Utils/TypeLayout.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace memopt::detail {

struct Origin {
  enum Kind {
    /// One of the function's own stack slots.
    Frame,
    /// `argument`, moved by `offsets`.
    Argument,
    /// Some argument, or a pointer that is loaded from where one leads.
    BehindArguments,
    Other
  } kind = Other;
  unsigned argument = 0;
  Offsets offsets = {};
};

/// Answers for the pointers of one function.
class Origins {
public:
  explicit Origins(const Layout &layout) : layout(layout) {}
  Origin get(mlir::Value pointer);

private:
  Origin trace(mlir::Value base) const;

  const Layout &layout;
  llvm::DenseMap<mlir::Value, Origin> known;
};

} // namespace memopt::detail

#endif // MEMOPT_ANALYSIS_POINTSTO_ORIGINS_H
