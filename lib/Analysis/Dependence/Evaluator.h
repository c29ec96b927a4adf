//===- Evaluator.h - Values and addresses as polynomials --------*- C++ -*-===//

#ifndef MEMOPT_LIB_ANALYSIS_DEPENDENCE_EVALUATOR_H
#define MEMOPT_LIB_ANALYSIS_DEPENDENCE_EVALUATOR_H

#include "Invariants.h"
#include "memopt/Analysis/ControlFlow/InductionVariables.h"
#include "memopt/Support/Poly.h"

namespace memopt::loops {

/// What the parts of the analysis share about one function.
class Function {
public:
  Function(const Program &program, mlir::FunctionOpInterface op)
      : program(program), nest(op.getFunctionBody()), accesses(program) {}

  Invariants &getInvariants(const Loop *scope);
  const InductionVariables &getCounters(const Loop &loop);

  const Program &program;
  const LoopNest nest;
  MemoryAccesses accesses;

private:
  llvm::DenseMap<const Loop *, std::unique_ptr<Invariants>> invariants;
  llvm::DenseMap<const Loop *, std::unique_ptr<InductionVariables>> counters;
};

/// A variable of the polynomials.
struct Atom {
  Polynomial::Variable variable;
  /// The loop whose iterations it counts, or whose main counter it is.
  const Loop *loop;
  bool isInvariant;

  bool isIteration() const {
    return variable.kind == Polynomial::Variable::Kind::Iteration;
  }
  bool isUnsigned() const {
    return variable.kind == Polynomial::Variable::Kind::Unsigned;
  }
  unsigned getWidth() const;
  /// The least value of its type, and one more than the greatest.
  std::pair<Integer, Integer> getRange() const;
};

/// `size` bytes at `offset` from a base.
struct Span {
  /// One of these two is set.
  mlir::Value base;
  mlir::LLVM::GlobalOp global;
  Poly offset, size;
  bool mayWrap = false;

  bool hasSameBase(const Span &other) const {
    return base == other.base && global == other.global;
  }
};

/// Polynomials that are known to be at least zero.
using Facts = llvm::SmallVector<Poly>;

/// Answers for one run of a loop, or of the function if that is null. An atom
/// that is not invariant stands for the latest value that it has taken.
class Evaluator {
public:
  Evaluator(Function &function, const Loop *scope)
      : function(function), scope(scope),
        invariants(function.getInvariants(scope)) {}

  Atom getAtom(unsigned number) const { return atoms[number]; }
  bool isInvariant(const Poly &poly) const;
  /// Exactly what `value` is, read as signed or as unsigned.
  Poly evaluate(mlir::Value value, bool isUnsigned);
  /// The number of iterations of `loop` so far.
  Poly getIteration(const Loop &loop);
  /// The value of `counter` in the first iteration.
  Poly getFirst(const InductionVariable &counter, bool isUnsigned);
  /// The base and the offset of `pointer`, with no size.
  Span locate(mlir::Value pointer);
  /// Nothing if its base is not invariant, or its size is unknown.
  std::optional<Span> getSpan(const MemoryAccess &access);

  /// The indices of `subscript`, with the gaps between them. Nothing if they
  /// are not known.
  std::optional<Span> getSpan(const Address::Subscript &subscript);

  /// Whether the two boxes are in one buffer in all iterations.
  bool haveFixedBase(const Address &first, const Address &second);

  /// What the atom equals but for wrapping, if that says anything.
  std::optional<Poly> getUnwrapped(unsigned number);
  /// What else holds wherever the atom is used.
  Facts getFactsOf(unsigned number);
  /// What holds whenever `block` runs, the most useful first.
  Facts getFactsAt(mlir::Block *block);
  /// What holds whenever control takes `edge`, beside the facts at its source.
  Facts getFactsOn(FlowEdge edge);

  Function &function;
  const Loop *const scope;

private:
  Poly makeAtom(mlir::Value value, Polynomial::Variable::Kind kind,
                const Loop *loop = nullptr);
  std::pair<const Loop *, const InductionVariable *>
  findCounter(mlir::Value value);
  Poly getStep(const InductionVariable &counter);
  /// The results of `map` that are linear.
  llvm::SmallVector<Poly> evaluate(mlir::AffineMap map,
                                   mlir::ValueRange operands);
  std::optional<Poly> open(mlir::Value value, bool isUnsigned);
  Poly evaluateModular(mlir::Value value);
  std::optional<Poly> openModular(mlir::Value value);
  std::optional<Poly> getOffset(mlir::LLVM::GEPOp gep);
  void addFacts(const Guard &guard, Facts &facts);
  void addPointerFacts(const Guard &guard, Facts &facts);
  Facts collectFacts(mlir::Block *block, const Loop *loop);
  std::optional<Poly> getDistanceToLimit(const Loop &loop, mlir::Block *block);

  Invariants &invariants;
  llvm::SmallVector<Atom> atoms;
  llvm::DenseMap<std::pair<mlir::Value, unsigned>, unsigned> numbers;
  llvm::DenseMap<std::pair<mlir::Value, unsigned>, Poly> exact;
  llvm::DenseMap<mlir::Value, Poly> modular;
  llvm::DenseMap<mlir::Block *, Facts> factsAt;
  llvm::DenseMap<const Loop *, bool> startsInRange;
  unsigned depth = 0;
};

} // namespace memopt::loops

#endif // MEMOPT_LIB_ANALYSIS_DEPENDENCE_EVALUATOR_H
