//===- Ranges.h - Ranges of bytes with symbolic ends ------------*- C++ -*-===//

#ifndef MEMOPT_LIB_ANALYSIS_DEPENDENCE_RANGES_H
#define MEMOPT_LIB_ANALYSIS_DEPENDENCE_RANGES_H

#include "Evaluator.h"

namespace memopt::loops {

/// The offsets from `begin` up to `end`. They count bytes from a pointer, or
/// the elements of a buffer in row-major order.
struct Interval {
  Poly begin, end;
  bool operator==(const Interval &) const = default;
};
using Intervals = llvm::SmallVector<Interval, 1>;

/// A range that holds all that an access touches.
struct AccessRange {
  /// A value, or else a global.
  mlir::Value base;
  mlir::Operation *global;
  Interval range;
  /// The access names each offset in the range.
  bool isDense;
  /// The offsets count modulo the width of an address.
  bool mayWrap;

  bool hasSameBase(const AccessRange &other) const {
    return base == other.base && global == other.global;
  }
};

/// The range of `access`. `op` is the op that makes it, if any.
std::optional<AccessRange> findRange(const Access &access, mlir::Operation *op,
                                     Evaluator &evaluator);

/// Replaces the atom `number` with `value` in each end of `ranges`.
void substitute(Intervals &ranges, unsigned number, const Poly &value);

/// A polynomial that is `first` plus `stride` for each iteration of a loop.
struct Progression {
  Poly first, stride;
};

/// Whether it has one value in all iterations of `loop`.
bool isFixedIn(mlir::Value value, const Loop &loop, Evaluator &evaluator);
bool isFixedIn(const Poly &poly, const Loop &loop, Evaluator &evaluator);

/// Restates `poly` in the iterations of `loop`. The counters of the loops
/// within it count as being in their first iteration if `skipsInner`.
std::optional<Progression> findProgression(Poly poly, const Loop &loop,
                                           Evaluator &evaluator,
                                           bool skipsInner = false);

/// Compares ranges at one place of a function. Each answer is conservative.
class RangeProver {
public:
  /// `budget` is the number of questions that may still go to the solver.
  RangeProver(Evaluator &evaluator, mlir::Block *block, unsigned &budget,
              Facts known = {})
      : evaluator(evaluator), block(block), budget(budget),
        facts(std::move(known)) {}

  bool isAtMost(const Poly &left, const Poly &right);
  bool isEmpty(const Interval &range) {
    return isAtMost(range.end, range.begin);
  }
  bool areDisjoint(const Interval &first, const Interval &second);
  bool contains(const Interval &outer, const Interval &inner);
  /// An upper bound of `size` without its wrapping arithmetic, or else `size`.
  Poly openSize(const Poly &size);
  /// Ranges that hold all of `ranges` that is not in `removed`.
  Intervals subtract(const Intervals &ranges, const Interval &removed);

private:
  Evaluator &evaluator;
  /// Null once its facts have been added.
  mlir::Block *block;
  unsigned &budget;
  Facts facts;
};

} // namespace memopt::loops

#endif // MEMOPT_LIB_ANALYSIS_DEPENDENCE_RANGES_H
