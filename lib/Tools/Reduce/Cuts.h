//===- Cuts.h - The ways to make a module smaller ---------------*- C++ -*-===//

#ifndef MEMOPT_LIB_TOOLS_REDUCE_CUTS_H
#define MEMOPT_LIB_TOOLS_REDUCE_CUTS_H

#include "mlir/IR/BuiltinOps.h"

namespace memopt::reduce {

/// Picks a run of the places where a cut applies. They are counted in an order
/// that is the same in each clone of a module.
class Chunk {
public:
  /// By default it picks nothing, and only counts.
  explicit Chunk(size_t first = 0, size_t size = 0)
      : first(first), end(first + size) {}

  /// Counts one more place, and returns whether to cut there.
  bool takeNext() {
    size_t place = count++;
    return place >= first && place < end;
  }
  size_t getCount() const { return count; }

private:
  size_t first, end, count = 0;
};

/// One kind of cut. It makes no token stale, but may leave IR that does not
/// verify, such as a `blockaddress` of a block that is gone.
struct Cut {
  llvm::StringLiteral name;
  void (*apply)(mlir::ModuleOp module, Chunk &chunk);
};

/// The coarsest come first.
llvm::ArrayRef<Cut> getCuts();

} // namespace memopt::reduce

#endif // MEMOPT_LIB_TOOLS_REDUCE_CUTS_H
