//===- Bisect.h - Let a debug counter turn rewrites off ---------*- C++ -*-===//
//
// `-debug-counter=memopt-rewrite=0-41` allows the first 42 rewrites. Any subset
// must give a correct program. See docs/miscompiles.md.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_SUPPORT_BISECT_H
#define MEMOPT_SUPPORT_BISECT_H

#include "mlir/IR/Operation.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/DebugCounter.h"

namespace memopt::detail {

inline llvm::DebugCounter::CounterInfo
    rewriteCounter("memopt-rewrite", "Controls which rewrites mem-opt makes");

/// If so, a pass must use one thread, to count in the same order each time.
inline bool isBisecting() {
  return llvm::DebugCounter::isCounterSet(rewriteCounter);
}

/// Whether `pass` may make the rewrite of `op` that it has decided on.
inline bool mayRewrite(llvm::StringRef pass, mlir::Operation *op) {
  if (!isBisecting())
    return true;
  int64_t number = llvm::DebugCounter::getCounterState(rewriteCounter).Count;
  if (!llvm::DebugCounter::shouldExecute(rewriteCounter))
    return false;
  llvm::raw_ostream &stream = llvm::errs();
  stream << "memopt-rewrite " << number << ": " << pass << " on "
         << op->getName();
  auto function = mlir::dyn_cast<mlir::FunctionOpInterface>(op);
  if (!function)
    function = op->getParentOfType<mlir::FunctionOpInterface>();
  if (function)
    stream << " in '" << function.getName() << "'";
  auto place = op->getLoc()->findInstanceOf<mlir::FileLineColLoc>();
  if (place && place.getLine())
    stream << " at " << place.getFilename().getValue() << ':' << place.getLine()
           << ':' << place.getColumn();
  stream << '\n';
  return true;
}

} // namespace memopt::detail

#endif // MEMOPT_SUPPORT_BISECT_H
