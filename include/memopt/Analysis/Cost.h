//===- Cost.h - Rough costs of ops, and register pressure -------*- C++ -*-===//
//
// For weighing one rewrite against another. Nothing may rely on these numbers
// for its correctness, and they may change between releases.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_ANALYSIS_COST_H
#define MEMOPT_ANALYSIS_COST_H

#include "mlir/IR/Operation.h"

namespace memopt {
class Loop;

/// About the cycles that `op` takes on a 64-bit CPU when its data is cached,
/// without the ops in its regions or the body of its callee. An addition is 1,
/// and what leaves no instruction is 0.
unsigned estimateCost(mlir::Operation *op);

/// A number of registers of each class. Vectors count as floating.
struct Registers {
  unsigned integer = 0;
  unsigned floating = 0;

  Registers &operator+=(Registers other) {
    integer += other.integer;
    floating += other.floating;
    return *this;
  }
};

/// The registers that hold a value of `type`. A token takes none.
Registers estimateRegisters(mlir::Type type);

struct RegisterPressure {
  /// For what is live all the way round the loop: the values that it carries,
  /// and those from outside that it uses. A value that only passes by is not
  /// counted, since spilling it costs nothing in each iteration.
  Registers across;
  /// The most that are live at once, temporaries included.
  Registers peak;
  /// What the module's target has, taken to be x86-64 if it names none.
  Registers available;
  /// Those of them that a call leaves alone.
  Registers preserved;
  bool hasCall = false;

  /// Whether one more value of `type` can live through the whole loop without
  /// a spill. It must then survive the loop's calls, unless `ignoreCalls`.
  bool hasRoomFor(mlir::Type type, bool ignoreCalls = false) const;
  /// Accounts for such a value.
  void add(mlir::Type type);
};

/// The pressure in the loop made of `blocks`, which lie in one region, with the
/// header first. It takes time linear in the loop's ops and live ranges.
RegisterPressure estimatePressure(llvm::ArrayRef<mlir::Block *> blocks);
/// The same for an op that holds a loop, such as `scf.for` or `scf.while`.
RegisterPressure estimatePressure(mlir::Operation *loop);
RegisterPressure estimatePressure(const Loop &loop);

} // namespace memopt

#endif // MEMOPT_ANALYSIS_COST_H
