//===- Loops.h - What each loop moves, and what it carries ------*- C++ -*-===//
//
// For natural loops, `scf.for`, `scf.while` and `affine.for`, in functions that
// are encoded or not. docs/loops.md says what the verdicts mean.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_ANALYSIS_LOOPS_H
#define MEMOPT_ANALYSIS_LOOPS_H

#include "memopt/Analysis/ModRef.h"

namespace memopt {
class AliasQueries;
namespace loops {
class Program;
} // namespace loops

/// A sum of products of a program's values, in integers that never wrap.
struct Polynomial {
  struct Variable {
    enum class Kind {
      Signed,
      Unsigned,
      /// The number of iterations so far of the loop that carries `value`.
      Iteration
    };
    mlir::Value value;
    Kind kind;
    bool operator==(const Variable &) const = default;
  };
  struct Term {
    int64_t coefficient;
    llvm::SmallVector<Variable, 2> factors;
    bool operator==(const Term &) const = default;
  };

  llvm::SmallVector<Term, 2> terms;
  int64_t constant = 0;
  bool operator==(const Polynomial &) const = default;
};

/// The bytes from `begin` up to `end`. It is empty unless `end` is greater.
struct ByteRange {
  Polynomial begin, end;
  /// The offsets count modulo the width of an address.
  bool mayWrap = false;
};

/// Holds all the bytes that some ops read, or that they write.
struct Subset {
  /// Null if the analysis was given no mod/ref sets.
  const ObjectSet *objects = nullptr;
  /// What the addresses start from. At most one of the two is set.
  mlir::Value base;
  mlir::LLVM::GlobalOp global;
  /// If absent, the whole of the objects.
  std::optional<ByteRange> range;
};

struct Footprint {
  llvm::SmallVector<Subset, 0> reads, writes;
};

/// Why one iteration may have to wait for an earlier one.
struct Dependence {
  enum class Kind {
    /// A write, then a read.
    Flow,
    /// A read, then a write.
    Anti,
    /// Two writes.
    Output,
    /// An SSA value that is neither a counter nor a reduction.
    Value,
    /// An exit that does not depend on counters alone.
    Control,
    /// An op that can be observed, such as I/O.
    Effect
  };
  Kind kind;
  /// The op in the earlier iteration, and the one that must follow it.
  mlir::Operation *source, *sink;
};

struct Reduction {
  enum class Kind { Add, Multiply, And, Or, Xor, Minimum, Maximum };
  Kind kind;
  /// Reordering it changes the rounding.
  bool isFloat;
  /// An op that folds a value in.
  mlir::Operation *update;
  /// For a reduction in memory, such as a histogram. Otherwise null.
  mlir::Operation *load = nullptr, *store = nullptr;
  /// Whether a minimum or a maximum reads integers as unsigned.
  bool isUnsigned = false;
  /// All the ops that fold a value in.
  llvm::SmallVector<mlir::Operation *, 1> updates = {};
};

enum class Verdict { Independent, Reduction, Dependent };

llvm::StringRef stringify(Dependence::Kind kind);
llvm::StringRef stringify(Reduction::Kind kind);
llvm::StringRef stringify(Verdict verdict);

struct LoopSummary {
  /// The `scf` op, or the branch of a back edge. Its location is the loop's.
  mlir::Operation *op;
  mlir::Block *header;
  /// An index into the function's loops.
  std::optional<unsigned> parent;
  /// Null if the loop has no integer that moves by a constant step.
  mlir::Value counter;
  /// In terms of its counter, and of values that it does not change.
  Footprint eachIteration;
  Footprint allIterations;
  Verdict verdict;
  /// The first few. Empty unless the verdict is `Dependent`.
  llvm::SmallVector<Dependence, 0> dependences;
  llvm::SmallVector<Reduction, 0> reductions;
};

struct FunctionSummary {
  Footprint footprint;
  /// Each comes before the loops in it.
  llvm::SmallVector<LoopSummary, 0> loops;
};

/// An independent loop for which LLVM can be told so.
struct ParallelLoop {
  /// As in `LoopSummary`.
  mlir::Operation *op;
  llvm::SmallVector<mlir::Operation *> accesses;
};

/// An `scf.for` or an `affine.for` whose iterations may run in any order.
struct IndependentLoop {
  mlir::Operation *op;
  /// One for each value that it carries.
  llvm::SmallVector<Reduction, 0> reductions;
};

/// The module must not change while this is in use.
class LoopAnalysis {
public:
  /// Without `modRef`, only tokens and `queries` tell objects apart, and a call
  /// touches the whole of its partitions.
  LoopAnalysis(const AliasQueries &queries, const ModRefAnalysis *modRef);
  ~LoopAnalysis();

  /// `function` must have a body. Keeps what it learns of callees, so it is for
  /// one thread at a time.
  FunctionSummary summarize(mlir::FunctionOpInterface function);

  /// Much cheaper than `summarize`, and safe to call on several threads.
  llvm::SmallVector<ParallelLoop>
  findParallelLoops(mlir::FunctionOpInterface function) const;

  /// Offers the independent counted loops of `function` to `accept`, outermost
  /// first, and skips the loops within one that it takes. Any other counted
  /// loop goes to `reject`, with the first reason.
  void findIndependentLoops(
      mlir::FunctionOpInterface function,
      llvm::function_ref<bool(IndependentLoop)> accept,
      llvm::function_ref<void(mlir::Operation *, const Dependence &)> reject);

private:
  std::unique_ptr<loops::Program> program;
};

} // namespace memopt

#endif // MEMOPT_ANALYSIS_LOOPS_H
