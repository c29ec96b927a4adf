//===- Ranges.cpp - Ranges of bytes with symbolic ends --------------------===//

#include "Ranges.h"

#include "AtomSystem.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::loops;

/// How many ops are looked at to show that a loop does not change a value.
static constexpr unsigned kMaxFixedSteps = 64;
/// The bytes of the widest common load or store.
static constexpr int64_t kMaxSingleAccess = 16;

/// The size of `buffer` in `dimension`, if the function has a value for it.
static std::optional<Poly> findDimension(Value buffer, MemRefType type,
                                         unsigned dimension,
                                         Evaluator &evaluator) {
  if (!type.isDynamicDim(dimension))
    return Poly(type.getDimSize(dimension));
  Operation *maker = buffer.getDefiningOp();
  if (isa_and_present<memref::AllocOp, memref::AllocaOp>(maker))
    return evaluator.evaluate(
        maker->getOperand(type.getDynamicDimIndex(dimension)),
        /*isUnsigned=*/false);
  for (Operation *user : buffer.getUsers())
    if (auto size = dyn_cast<memref::DimOp>(user);
        size && size.getConstantIndex() == dimension)
      return evaluator.evaluate(size, /*isUnsigned=*/false);
  return std::nullopt;
}

static std::optional<AccessRange> findBoxRange(const Address &address,
                                               Evaluator &evaluator) {
  if (address.kind != Address::Kind::Box)
    return std::nullopt;
  auto type = address.global ? cast<memref::GlobalOp>(address.global).getType()
                             : cast<MemRefType>(address.base.getType());
  AccessRange found{address.base, address.global, {0, 1}, true, false};
  Poly stride = 1;
  // Whether the box has all of each dimension so far.
  bool isWhole = true;
  for (unsigned dimension :
       llvm::reverse(llvm::seq(unsigned(type.getRank())))) {
    const Address::Subscript &subscript = address.subscripts[dimension];
    std::optional<Poly> size =
        findDimension(address.base, type, dimension, evaluator);
    std::optional<Span> span = evaluator.getSpan(subscript);
    if (!span && subscript.isWhole && size)
      span = Span{.offset = 0, .size = *size};
    if (!span || (!size && dimension))
      return std::nullopt;
    found.isDense &= span->size == 1 || (isWhole && subscript.step == 1);
    isWhole &= span->size == size;
    found.range.begin += span->offset * stride;
    found.range.end += (span->offset + span->size - 1) * stride;
    stride = stride * size.value_or(0);
  }
  return found;
}

std::optional<AccessRange> loops::findRange(const Access &access, Operation *op,
                                            Evaluator &evaluator) {
  if (access.view)
    return findBoxRange(access.address, evaluator);
  Span span = evaluator.locate(access.pointer);
  if (access.size) {
    span.size = int64_t(*access.size);
  } else if (isa_and_present<LLVM::MemsetOp, LLVM::MemcpyOp, LLVM::MemmoveOp>(
                 op)) {
    // No object fills half of a 64-bit address space.
    Value length = op->getOperand(2);
    span.size = evaluator.evaluate(
        length, /*isUnsigned=*/length.getType().getIntOrFloatBitWidth() < 64);
  } else {
    return std::nullopt;
  }
  return AccessRange{span.base,
                     span.global,
                     {span.offset, span.offset + span.size},
                     /*isDense=*/true,
                     span.mayWrap};
}

void loops::substitute(Intervals &ranges, unsigned number, const Poly &value) {
  for (Interval &range : ranges)
    for (Poly *end : {&range.begin, &range.end})
      *end = end->substitute([&](unsigned each) {
        return each == number ? value : Poly::variable(each);
      });
}

static bool isFixedValue(Value value, const Loop &loop, Function &function,
                         unsigned &steps) {
  // One value stands for all that are computed alike, and may lie anywhere. So
  // only its operands say whether the loop changes it.
  Invariants &whole = function.getInvariants(nullptr);
  value = whole.getCanonical(value);
  Operation *op = value.getDefiningOp();
  if (!op || op->getNumResults() != 1 || !whole.isRepeatable(op))
    return !loop.contains(value) ||
           function.getInvariants(&loop).isInvariant(value);
  ++steps;
  return steps < kMaxFixedSteps &&
         llvm::all_of(
             op->getOperands(),
             [&](Value operand) {
               return isFixedValue(operand, loop, function, steps);
             });
}

bool loops::isFixedIn(Value value, const Loop &loop, Evaluator &evaluator) {
  unsigned steps = 0;
  return isFixedValue(value, loop, evaluator.function, steps);
}

bool loops::isFixedIn(const Poly &poly, const Loop &loop,
                      Evaluator &evaluator) {
  return llvm::all_of(poly.getVariables(), [&](unsigned number) {
    Atom atom = evaluator.getAtom(number);
    return atom.loop ? !loop.contains(atom.loop)
                     : isFixedIn(atom.variable.value, loop, evaluator);
  });
}

/// The atom that counts the iterations of `loop`, and a progression for it.
/// Each other atom of the loop in `poly` is replaced by a sum with that one.
static std::optional<std::pair<unsigned, Progression>>
findCountingAtom(Poly &poly, const Loop &loop, Evaluator &evaluator) {
  if (evaluator.function.getCounters(loop).all.empty())
    return std::nullopt;
  Poly iteration = evaluator.getIteration(loop);
  const InductionVariables &counters = evaluator.function.getCounters(loop);
  const InductionVariable *main = counters.getExactMain();
  if (!main)
    return std::pair(iteration.getVariables()[0], Progression{0, 1});
  unsigned counter =
      evaluator.evaluate(main->value, counters.isUnsigned).getVariables()[0];
  Poly first = evaluator.getFirst(*main, counters.isUnsigned);
  if (std::abs(main->constantStep) == 1)
    return std::pair(counter, Progression{first, main->constantStep});
  poly = poly.substitute([&](unsigned number) {
    return number == counter ? first + iteration * main->constantStep
                             : Poly::variable(number);
  });
  return std::pair(iteration.getVariables()[0], Progression{0, 1});
}

static std::optional<Progression> splitByIteration(Poly poly, const Loop &loop,
                                                   Evaluator &evaluator) {
  auto counting = findCountingAtom(poly, loop, evaluator);
  if (!counting)
    return std::nullopt;
  auto [factor, rest] = poly.divide(counting->first);
  return Progression{rest + factor * counting->second.first,
                     factor * counting->second.stride};
}

std::optional<Progression> loops::findProgression(Poly poly, const Loop &loop,
                                                  Evaluator &evaluator,
                                                  bool skipsInner) {
  for (unsigned round = 0; skipsInner && round < loop.getHeight(); ++round)
    for (unsigned number : poly.getVariables())
      if (const Loop *inner = evaluator.getAtom(number).loop;
          inner != &loop && loop.contains(inner))
        if (auto own = splitByIteration(poly, *inner, evaluator))
          poly = own->first;
  if (isFixedIn(poly, loop, evaluator))
    return Progression{poly, 0};
  std::optional<Progression> found = splitByIteration(poly, loop, evaluator);
  return found && isFixedIn(found->first, loop, evaluator) &&
                 isFixedIn(found->stride, loop, evaluator)
             ? found
             : std::nullopt;
}

bool RangeProver::isAtMost(const Poly &left, const Poly &right) {
  Poly claim = right - left;
  if (std::optional<Integer> constant = claim.getIfConstant())
    return *constant >= 0;
  if (!budget || claim.isUnwieldy())
    return false;
  --budget;
  if (block)
    llvm::append_range(facts,
                       evaluator.getFactsAt(std::exchange(block, nullptr)));
  return proves(evaluator, facts, claim);
}

bool RangeProver::areDisjoint(const Interval &first, const Interval &second) {
  return isAtMost(first.end, second.begin) || isAtMost(second.end, first.begin);
}

bool RangeProver::contains(const Interval &outer, const Interval &inner) {
  return isAtMost(outer.begin, inner.begin) && isAtMost(inner.end, outer.end);
}

Poly RangeProver::openSize(const Poly &size) {
  SmallVector<unsigned> atoms = size.getVariables();
  std::optional<Poly> opened = atoms.size() == 1 &&
                                       size == Poly::variable(atoms[0]) &&
                                       !evaluator.getAtom(atoms[0]).loop
                                   ? evaluator.getUnwrapped(atoms[0])
                                   : std::nullopt;
  if (!opened || isAtMost(size, *opened))
    return opened.value_or(size);
  Poly asUnsigned = opened->substitute([&](unsigned number) {
    Atom atom = evaluator.getAtom(number);
    return atom.loop
               ? Poly::variable(number)
               : evaluator.evaluate(atom.variable.value, /*isUnsigned=*/true);
  });
  return isAtMost(size, asUnsigned) ? asUnsigned : size;
}

Intervals RangeProver::subtract(const Intervals &ranges,
                                const Interval &removed) {
  auto isKnownAtMost = [](const Poly &left, const Poly &right) {
    std::optional<Integer> gap = (right - left).getIfConstant();
    return gap && *gap >= 0;
  };
  // Two single accesses at a variable distance are hardly ever proved to be
  // one, and there are many such pairs.
  auto isSingle = [](const Interval &range) {
    std::optional<Integer> size = (range.end - range.begin).getIfConstant();
    return size && *size <= kMaxSingleAccess;
  };
  Intervals rest;
  for (const Interval &range : ranges) {
    bool startsAlike =
        (removed.begin - range.begin).getIfConstant().has_value();
    bool endsAlike = (removed.end - range.end).getIfConstant().has_value();
    if (isKnownAtMost(range.end, removed.begin) ||
        isKnownAtMost(removed.end, range.begin) ||
        (!startsAlike && !endsAlike &&
         ((isSingle(range) && isSingle(removed)) ||
          !isAtMost(removed.begin, range.begin) ||
          !isAtMost(range.begin, removed.end)))) {
      rest.push_back(range);
      continue;
    }
    if (!isAtMost(removed.begin, range.begin))
      rest.push_back({range.begin, removed.begin});
    if (!isAtMost(range.end, removed.end))
      rest.push_back({removed.end, range.end});
  }
  return rest;
}
