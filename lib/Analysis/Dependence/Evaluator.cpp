//===- Evaluator.cpp - Values and addresses as polynomials ----------------===//
//
// Expresses integers and addresses as polynomials, much as LLVM's scalar
// evolution does. The variables, called atoms, are the SSA values that it does
// not look into. For example, `&a[i * n + j]` with 4-byte elements and `nsw`
// arithmetic is the base `a` plus `4*i*n + 4*j`.
//
// A polynomial is in mathematical integers. So an op is opened, that is,
// replaced by a polynomial of its operands, only if it cannot wrap. Any other
// value is an atom, of which the solver is told that it equals its opened form
// modulo two to the power of its width.
//
//===----------------------------------------------------------------------===//

#include "Evaluator.h"

#include "memopt/Utils/Constants.h"
#include "memopt/Utils/GEPOffset.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::loops;
using VariableKind = Polynomial::Variable::Kind;

/// How many ops deep a value is followed.
static constexpr unsigned kMaxDepth = 32;

Invariants &Function::getInvariants(const Loop *scope) {
  std::unique_ptr<Invariants> &made = invariants[scope];
  if (!made)
    made = std::make_unique<Invariants>(nest, accesses, scope);
  return *made;
}

const InductionVariables &Function::getCounters(const Loop &loop) {
  std::unique_ptr<InductionVariables> &made = counters[&loop];
  if (!made)
    made = std::make_unique<InductionVariables>(
        findInductionVariables(loop, [&](Value value) {
          return getInvariants(&loop).isInvariant(value);
        }));
  return *made;
}

static unsigned getWidth(Value value) {
  return value.getType().isIndex() ? IndexType::kInternalStorageBitWidth
                                   : value.getType().getIntOrFloatBitWidth();
}

unsigned Atom::getWidth() const { return ::getWidth(variable.value); }

std::pair<Integer, Integer> Atom::getRange() const {
  Integer half = powerOfTwo(getWidth() - 1);
  return isUnsigned() ? std::pair(Integer(0), half * 2)
                      : std::pair(-half, half);
}

bool Evaluator::isInvariant(const Poly &poly) const {
  return llvm::all_of(poly.getVariables(), [&](unsigned number) {
    return atoms[number].isInvariant;
  });
}

Poly Evaluator::makeAtom(Value value, VariableKind kind, const Loop *loop) {
  auto [entry, isNew] =
      numbers.try_emplace({value, unsigned(kind)}, atoms.size());
  if (isNew)
    atoms.push_back({{value, kind},
                     loop,
                     loop ? !LoopNest::contains(scope, loop)
                          : invariants.isInvariant(value)});
  return Poly::variable(entry->second);
}

std::pair<const Loop *, const InductionVariable *>
Evaluator::findCounter(Value value) {
  const Loop *loop = function.nest.loops.getLoopFor(value.getParentBlock());
  if (!loop || value.getDefiningOp() ||
      loop->getHeaderBlock() != value.getParentBlock())
    return {};
  return {loop, function.getCounters(*loop).find(value)};
}

Poly Evaluator::getIteration(const Loop &loop) {
  const InductionVariables &counters = function.getCounters(loop);
  if (const InductionVariable *main = counters.getExactMain();
      main && std::abs(main->constantStep) == 1)
    return (evaluate(main->value, counters.isUnsigned) -
            getFirst(*main, counters.isUnsigned)) *
           main->constantStep;
  if (counters.all.empty()) {
    // No polynomial holds it, so it needs no value to be known by.
    atoms.push_back({{nullptr, VariableKind::Iteration}, &loop, false});
    return Poly::variable(atoms.size() - 1);
  }
  return makeAtom(counters.all[0].value, VariableKind::Iteration, &loop);
}

Poly Evaluator::getStep(const InductionVariable &counter) {
  return evaluate(counter.step, /*isUnsigned=*/false) *
         (counter.subtracts ? -1 : 1);
}

Poly Evaluator::getFirst(const InductionVariable &counter, bool isUnsigned) {
  if (counter.first)
    return evaluate(counter.first, isUnsigned);
  affine::AffineForOp loop = affine::getForInductionVarOwner(counter.value);
  return evaluate(loop.getLowerBoundMap(), loop.getLowerBoundOperands())
      .front();
}

SmallVector<Poly> Evaluator::evaluate(AffineMap map, ValueRange operands) {
  SmallVector<Poly> results;
  for (AffineExpr expr : llvm::make_filter_range(map.getResults(), isLinear)) {
    Poly sum;
    int64_t constant =
        forEachTerm(expr, map, operands, [&](Value operand, int64_t scale) {
          sum += evaluate(operand, /*isUnsigned=*/false) * scale;
        });
    results.push_back(sum + constant);
  }
  return results;
}

static Integer toInteger(const APInt &value, bool isUnsigned) {
  APInt wide = isUnsigned ? value.zext(value.getBitWidth() + 1) : value;
  return wide.isSignedIntN(64) ? Integer(wide.getSExtValue()) : Integer(wide);
}

/// Applies `op` to what `get` makes of its operands, if it is a ring operation.
static std::optional<Poly> combine(Operation *op,
                                   function_ref<Poly(Value)> get) {
  auto either = dyn_cast<LLVM::OrOp>(op);
  if (isa<LLVM::TruncOp>(op))
    return get(op->getOperand(0));
  if (!isa<LLVM::AddOp, LLVM::SubOp, LLVM::MulOp, LLVM::ShlOp, arith::AddIOp,
           arith::SubIOp, arith::MulIOp>(op) &&
      !(either && either.getIsDisjoint()))
    return std::nullopt;
  Poly left = get(op->getOperand(0));
  if (isa<LLVM::ShlOp>(op)) {
    std::optional<APInt> shift = getConstantIntOrIndex(op->getOperand(1));
    if (!shift || shift->uge(shift->getBitWidth()))
      return std::nullopt;
    return left * powerOfTwo(shift->getZExtValue());
  }
  Poly right = get(op->getOperand(1));
  if (isa<LLVM::MulOp, arith::MulIOp>(op))
    return left * right;
  return isa<LLVM::SubOp, arith::SubIOp>(op) ? left - right : left + right;
}

static bool extendsSign(Operation *op) {
  auto zeros = dyn_cast<LLVM::ZExtOp>(op);
  return isa<LLVM::SExtOp>(op) || (zeros && zeros.getNonNeg()) ||
         (isa<arith::IndexCastOp>(op) &&
          getWidth(op->getOperand(0)) <= getWidth(op->getResult(0)));
}

std::optional<Poly> Evaluator::open(Value value, bool isUnsigned) {
  if (auto [loop, counter] = findCounter(value); counter) {
    if (!counter->staysIn(isUnsigned))
      return std::nullopt;
    return evaluate(counter->first, isUnsigned) +
           getStep(*counter) * getIteration(*loop);
  }
  Operation *op = value.getDefiningOp();
  if (!op)
    return std::nullopt;
  if (isa<LLVM::ZExtOp>(op) || (extendsSign(op) && !isUnsigned))
    return evaluate(op->getOperand(0), !extendsSign(op));
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op); apply && !isUnsigned)
    if (isLinear(apply.getMap().getResult(0)))
      return evaluate(apply.getMap(), apply.getMapOperands()).front();
  // Arithmetic on an `index` is taken not to overflow, as in the affine
  // dialect.
  if (auto promises = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op);
      promises &&
      !(isUnsigned ? promises.hasNoUnsignedWrap()
                   : promises.hasNoSignedWrap() || value.getType().isIndex()))
    return std::nullopt;
  auto flags = dyn_cast<LLVM::IntegerOverflowFlagsInterface>(op);
  if (flags &&
      !(isUnsigned ? flags.hasNoUnsignedWrap() : flags.hasNoSignedWrap()))
    return std::nullopt;
  return combine(op,
                 [&](Value operand) { return evaluate(operand, isUnsigned); });
}

Poly Evaluator::evaluate(Value value, bool isUnsigned) {
  value = invariants.getCanonical(value);
  if (std::optional<APInt> constant = getConstantIntOrIndex(value))
    return toInteger(*constant, isUnsigned);
  VariableKind kind =
      isUnsigned ? VariableKind::Unsigned : VariableKind::Signed;
  if (auto [loop, counter] = findCounter(value);
      counter && counter == function.getCounters(*loop).getExactMain() &&
      isUnsigned == function.getCounters(*loop).isUnsigned)
    return makeAtom(value, kind, loop);
  if (auto found = exact.find({value, isUnsigned}); found != exact.end())
    return found->second;

  llvm::SaveAndRestore deeper(depth, depth + 1);
  std::optional<Poly> opened;
  if (depth < kMaxDepth)
    opened = open(value, isUnsigned);
  if (!opened || opened->isUnwieldy())
    opened = makeAtom(value, kind);
  return exact[{value, isUnsigned}] = *opened;
}

std::optional<Poly> Evaluator::openModular(Value value) {
  if (auto [loop, counter] = findCounter(value); counter) {
    const InductionVariables &counters = function.getCounters(*loop);
    if (counter == counters.getExactMain())
      return evaluate(value, counters.isUnsigned);
    return evaluateModular(counter->first) +
           getStep(*counter) * getIteration(*loop);
  }
  Operation *op = value.getDefiningOp();
  if (!op)
    return std::nullopt;
  if (isa<LLVM::ZExtOp>(op) || extendsSign(op))
    return evaluate(op->getOperand(0), !extendsSign(op));
  if (isa<LLVM::XOrOp>(op))
    if (std::optional<APInt> mask = getConstantIntOrIndex(op->getOperand(1));
        mask && mask->isAllOnes())
      return Poly(-1) - evaluateModular(op->getOperand(0));
  return combine(op, [&](Value operand) { return evaluateModular(operand); });
}

/// Something that `value` equals modulo its width.
Poly Evaluator::evaluateModular(Value value) {
  value = invariants.getCanonical(value);
  if (std::optional<APInt> constant = getConstantIntOrIndex(value))
    return toInteger(*constant, /*isUnsigned=*/false);
  if (auto found = modular.find(value); found != modular.end())
    return found->second;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  std::optional<Poly> opened;
  if (depth < kMaxDepth)
    opened = openModular(value);
  if (!opened || opened->isUnwieldy())
    opened = makeAtom(value, VariableKind::Signed);
  return modular[value] = *opened;
}

std::optional<Poly> Evaluator::getUnwrapped(unsigned number) {
  Atom atom = atoms[number];
  if (atom.loop)
    return std::nullopt;
  Poly opened = evaluateModular(atom.variable.value);
  if (opened == Poly::variable(number))
    return std::nullopt;
  return opened;
}

std::optional<Poly> Evaluator::getOffset(LLVM::GEPOp gep) {
  const Layout &layout = function.program.queries.getLayout();
  std::optional<GEPOffset> bytes = getGEPOffset(gep, layout);
  if (!bytes)
    return std::nullopt;
  Poly offset = bytes->constant;
  for (const GEPOffset::Term &term : bytes->terms) {
    if (getWidth(term.index) > layout.getIndexWidth())
      return std::nullopt;
    // An index that is never negative can be read either way. A counter is
    // known only in the reading in which it does not wrap.
    Poly index = evaluate(term.index, /*isUnsigned=*/false);
    if (LLVM::bitEnumContainsAll(gep.getNoWrapFlags(),
                                 LLVM::GEPNoWrapFlags::nusw |
                                     LLVM::GEPNoWrapFlags::nuw) &&
        term.stride > 0)
      if (auto [loop, counter] = findCounter(term.index);
          counter && !counter->staysSigned && counter->staysUnsigned)
        index = evaluate(term.index, /*isUnsigned=*/true);
    offset += index * term.stride;
  }
  return offset;
}

Span Evaluator::locate(Value pointer) {
  Span span;
  for (unsigned step = 0;; ++step) {
    pointer = invariants.getCanonical(pointer);
    auto [loop, counter] = findCounter(pointer);
    auto gep = (counter ? counter->next : pointer).getDefiningOp<LLVM::GEPOp>();
    std::optional<Poly> offset;
    if (gep && step < kMaxDepth)
      offset = getOffset(gep);
    if (!offset)
      break;
    span.offset += counter ? *offset * getIteration(*loop) : *offset;
    span.mayWrap |= !LLVM::bitEnumContainsAny(gep.getNoWrapFlags(),
                                              LLVM::GEPNoWrapFlags::nusw);
    pointer = counter ? counter->first : gep.getBase();
  }
  if (!pointer.getDefiningOp<LLVM::GEPOp>())
    span.global = cast_if_present<LLVM::GlobalOp>(
        function.program.queries.decompose(pointer).global);
  if (!span.global)
    span.base = pointer;
  return span;
}

std::optional<Span> Evaluator::getSpan(const MemoryAccess &access) {
  if (!access.size && !access.length && !access.inCallee)
    return std::nullopt;
  Span span =
      access.pointer ? locate(access.pointer) : Span{nullptr, access.global};
  if (span.base && !invariants.isInvariant(span.base))
    return std::nullopt;
  if (access.size)
    span.size = *access.size;
  // No object fills half of a 64-bit address space, so either reading is right.
  if (access.length)
    span.size = evaluate(access.length, getWidth(access.length) < 64);
  if (!access.inCallee)
    return span;

  auto passArguments = [&](const Polynomial &inCallee) {
    Poly sum = inCallee.constant;
    for (const Polynomial::Term &term : inCallee.terms) {
      Poly product = term.coefficient;
      for (auto [value, kind] : term.factors)
        product =
            product * evaluate(access.op->getOperand(
                                   cast<BlockArgument>(value).getArgNumber()),
                               kind == VariableKind::Unsigned);
      sum += product;
    }
    return sum;
  };
  Poly begin = passArguments(access.inCallee->begin);
  span.offset += begin;
  span.size = passArguments(access.inCallee->end) - begin;
  span.mayWrap |= access.inCallee->mayWrap;
  return span;
}

std::optional<Span> Evaluator::getSpan(const Address::Subscript &subscript) {
  if (subscript.rest || (!subscript.count && !subscript.dynamicCount))
    return std::nullopt;
  Span span{.offset = int64_t(subscript.offset)};
  for (auto [index, scale] : subscript.terms)
    span.offset += evaluate(index, /*isUnsigned=*/false) * int64_t(scale);
  Poly count = subscript.count
                   ? Poly(*subscript.count)
                   : evaluate(subscript.dynamicCount, /*isUnsigned=*/false);
  span.size = (count - 1) * subscript.step + 1;
  return span;
}

bool Evaluator::haveFixedBase(const Address &first, const Address &second) {
  if (first.kind != Address::Kind::Box || second.kind != Address::Kind::Box)
    return false;
  if (first.global || second.global)
    return first.global == second.global;
  return invariants.getCanonical(first.base) ==
             invariants.getCanonical(second.base) &&
         invariants.isInvariant(first.base);
}
