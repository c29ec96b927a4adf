//===- CountedLoops.cpp - Make scf.for of loops that count ----------------===//
//
// `scf.for` runs for `first`, `first + step`, ... while that is below a limit,
// and never wraps. A loop is the same if its counter cannot wrap either, or if
// wrapping is undefined.
//
// Undefined behaviour at the end of a loop excuses a wrong number of rounds
// only if the loop is sure to get there unobserved. `i <= INT_MAX` is a fine
// test for a loop that leaves by `exit`.
//
// A counter that falls is replaced by its complement, which rises, and which
// wraps exactly when the counter does.
//
//===----------------------------------------------------------------------===//

#include "Structurize.h"

#include "memopt/Analysis/ControlFlow/InductionVariables.h"
#include "memopt/Utils/Speculation.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace memopt;
using mem::detail::Constants;
using Predicate = LLVM::ICmpPredicate;

namespace {

struct Count {
  BlockArgument counter;
  Value first, limit;
  /// Positive.
  APInt step;
  bool falls = false;
  bool isUnsigned = false;
  /// The counter may equal the limit.
  bool isInclusive = false;
  /// The body comes before the test, so it runs at least once.
  bool testsLast = false;
};

/// What an op and those within it do. It is gathered from the inside out, since
/// a walk for each loop would be quadratic in the depth of a nest.
struct Contents {
  bool allocatesOnStack = false;
  /// Tokens are detached, so a load's operands do not show what is written.
  DenseSet<Type> written;
};

class LoopRaiser {
public:
  LoopRaiser(scf::WhileOp loop, const Contents &contents, Constants &constants)
      : loop(loop), contents(contents), constants(constants), builder(loop) {}
  void run();

private:
  bool isInvariant(Value value) {
    return !loop->isAncestor(value.getParentBlock()->getParentOp()) ||
           hoisted.contains(value.getDefiningOp());
  }
  Value getSource(Value value);
  void findHoisted();
  bool runsUnobserved();
  bool hasOnlyTestBefore(Operation *test);
  std::optional<Count> findCount(Value tested, Value limit,
                                 Predicate predicate);
  bool isExact(Count &count, Predicate predicate, Operation *increment);
  Value orient(const Count &count, Value value);
  Value addOne(Value value);
  scf::ForOp createFor(const Count &count, ValueRange initial);
  void replace(const Count &count);

  scf::WhileOp loop;
  const Contents &contents;
  Constants &constants;
  OpBuilder builder;
  /// The leading ops of the first region that give the same in every round.
  llvm::SetVector<Operation *> hoisted;
};

} // namespace

/// Looks through the arguments of the second region.
Value LoopRaiser::getSource(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || argument.getOwner() != loop.getAfterBody())
    return value;
  return loop.getConditionOp().getArgs()[argument.getArgNumber()];
}

void LoopRaiser::findHoisted() {
  for (Operation &op : loop.getBeforeBody()->without_terminator()) {
    if (isDebugOp(&op))
      continue;
    if (op.getNumRegions() || mem::needsTokens(&op) || !isMemoryEffectFree(&op))
      return;
    if (llvm::all_of(op.getOperands(), [&](Value operand) {
          return isInvariant(operand) &&
                 !contents.written.contains(operand.getType());
        }))
      hoisted.insert(&op);
  }
}

bool LoopRaiser::runsUnobserved() {
  auto isSilent = [&](Operation *op) {
    if (auto threaded = dyn_cast<mem::TokenOpInterface>(op))
      return !threaded.takesIO();
    if (isa<LLVM::LoadOp, LLVM::StoreOp>(op))
      return !op->hasAttr("volatile_") &&
             op->getAttrOfType<LLVM::AtomicOrderingAttr>("ordering")
                     .getValue() == LLVM::AtomicOrdering::not_atomic;
    return !mem::needsTokens(op) && (op == loop || !isa<scf::WhileOp>(op));
  };
  return !loop.walk([&](Operation *op) {
                return WalkResult(success(isSilent(op)));
              })
              .wasInterrupted();
}

bool LoopRaiser::hasOnlyTestBefore(Operation *test) {
  return test->hasOneUse() &&
         llvm::all_of(
             loop.getBeforeBody()->without_terminator(), [&](Operation &op) {
               return &op == test || isDebugOp(&op) || hoisted.contains(&op);
             });
}

/// Completes `count`, and says whether `scf.for` would run the same rounds.
bool LoopRaiser::isExact(Count &count, Predicate predicate,
                         Operation *increment) {
  using enum LLVM::ICmpPredicate;
  auto flags = cast<LLVM::IntegerOverflowFlagsInterface>(increment);
  bool noUnsignedWrap =
      flags.hasNoUnsignedWrap() && count.falls == isa<LLVM::SubOp>(increment);
  auto getRising = [&](Value value) {
    std::optional<APInt> constant = getConstantInt(value);
    return constant && count.falls ? ~*constant : constant;
  };
  std::optional<APInt> first = getRising(count.first),
                       limit = getRising(count.limit);
  auto isAmong = [&](std::initializer_list<Predicate> some) {
    return llvm::is_contained(some, predicate);
  };
  if (predicate != ne && !(count.falls ? isAmong({sgt, sge, ugt, uge})
                                       : isAmong({slt, sle, ult, ule})))
    return false;
  count.isInclusive = isAmong({sle, sge, ule, uge});
  count.isUnsigned = isAmong({ult, ule, ugt, uge});

  if (predicate == ne) {
    // This is `<` if the counter starts on the right side of the limit.
    count.isUnsigned = true;
    if (!count.step.isOne())
      return false;
    if (count.testsLast
            ? first && limit && first->ult(*limit)
            : (first && first->isZero()) || (limit && limit->isAllOnes()) ||
                  (first && limit && first->ule(*limit)))
      return true;
    count.isUnsigned = noUnsignedWrap;
    return (noUnsignedWrap || flags.hasNoSignedWrap()) && runsUnobserved();
  }

  bool mustNotWrap =
      count.isUnsigned ? noUnsignedWrap : flags.hasNoSignedWrap();
  auto fits = [&](const std::optional<APInt> &value, const APInt &more) {
    bool overflows = !value;
    if (value)
      std::ignore = count.isUnsigned ? value->uadd_ov(more, overflows)
                                     : value->sadd_ov(more, overflows);
    return !overflows;
  };
  APInt one(count.step.getBitWidth(), 1);
  bool neverWraps = ((count.step.isOne() && !count.isInclusive) ||
                     fits(limit, count.step - !count.isInclusive)) &&
                    (!count.testsLast || fits(first, count.step));
  bool boundFits = (!count.isInclusive || fits(limit, one)) &&
                   (!count.testsLast || fits(first, one));
  return neverWraps || (mustNotWrap && (boundFits || runsUnobserved()));
}

std::optional<Count> LoopRaiser::findCount(Value tested, Value limit,
                                           Predicate predicate) {
  if (!isInvariant(limit) || !tested.getType().isSignlessInteger())
    return std::nullopt;
  for (auto [counter, yielded] : llvm::zip_equal(
           loop.getBeforeArguments(), loop.getYieldOp().getOperands())) {
    Value next = getSource(yielded);
    std::optional<InductionVariable> variable = matchInductionVariable(counter);
    if ((tested != counter && tested != next) || !variable ||
        variable->next != next)
      continue;
    Operation *increment = next.getDefiningOp();
    std::optional<APInt> step = getConstantInt(variable->step);
    if (!isa<LLVM::AddOp, LLVM::SubOp>(increment) ||
        getSource(increment->getOperand(0)) != counter || !step ||
        (step->isNegative() && variable->subtracts))
      continue;
    Count count{counter, variable->first, limit, step->abs()};
    count.falls = variable->constantStep < 0;
    count.testsLast = tested == next;
    if (isExact(count, predicate, increment))
      return count;
  }
  return std::nullopt;
}

/// Turns a value of the counter into one of the induction variable, or back.
Value LoopRaiser::orient(const Count &count, Value value) {
  if (!count.falls)
    return value;
  if (std::optional<APInt> constant = getConstantInt(value))
    return constants.get(~*constant);
  return LLVM::SubOp::create(
      builder, count.counter.getLoc(),
      constants.get(APInt::getAllOnes(count.step.getBitWidth())), value,
      LLVM::IntegerOverflowFlags::nsw | LLVM::IntegerOverflowFlags::nuw);
}

Value LoopRaiser::addOne(Value value) {
  if (std::optional<APInt> constant = getConstantInt(value))
    return constants.get(*constant + 1);
  return LLVM::AddOp::create(
      builder, value.getLoc(), value,
      constants.get(APInt(value.getType().getIntOrFloatBitWidth(), 1)));
}

static bool mayFold(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value))
    return !isa<LLVM::LLVMFuncOp>(argument.getOwner()->getParentOp());
  Operation *op = value.getDefiningOp();
  return !mem::isCall(op) && !isa<LLVM::AddOp, LLVM::SubOp, LLVM::MulOp,
                                  LLVM::SMaxOp, LLVM::FreezeOp>(op);
}

/// `--canonicalize` erases a signed loop whose bounds are constants that differ
/// by more than the largest signed number. Whether these may come to be such.
static bool maySpanTooMuch(Value lower, Value upper) {
  std::optional<APInt> low = getConstantInt(lower),
                       high = getConstantInt(upper);
  if (low && high)
    return high->sgt(*low) && (*high - *low).isNegative();
  return mayFold(lower) && mayFold(upper) && (!low || low->isNegative()) &&
         (!high || high->isNonNegative());
}

scf::ForOp LoopRaiser::createFor(const Count &count, ValueRange initial) {
  Value lower = orient(count, count.first), upper = orient(count, count.limit);
  // The first round may leave the loop before poison in a bound can matter.
  if (count.testsLast && !runsUnobserved())
    for (Value *bound : {&lower, &upper})
      if (!getConstantInt(*bound))
        *bound = LLVM::FreezeOp::create(builder, bound->getLoc(), *bound);
  if (count.isInclusive)
    upper = addOne(upper);
  if (count.testsLast && count.isUnsigned)
    upper = LLVM::UMaxOp::create(builder, upper.getLoc(), upper, addOne(lower));
  else if (count.testsLast)
    upper = LLVM::SMaxOp::create(builder, upper.getLoc(), upper, addOne(lower));
  if (!count.isUnsigned && maySpanTooMuch(lower, upper)) {
    Value &hidden = getConstantInt(lower) ? lower : upper;
    hidden = LLVM::FreezeOp::create(builder, hidden.getLoc(), hidden);
  }
  auto counted = scf::ForOp::create(
      builder, loop.getLoc(), lower, upper, constants.get(count.step), initial,
      [](OpBuilder &, Location, Value, ValueRange) {}, count.isUnsigned);
  counted->setDiscardableAttrs(loop->getDiscardableAttrDictionary());
  return counted;
}

void LoopRaiser::replace(const Count &count) {
  for (Operation *op : hoisted)
    op->moveBefore(loop);
  scf::ConditionOp condition = loop.getConditionOp();
  for (auto [argument, source] :
       llvm::zip_equal(loop.getAfterArguments(), condition.getArgs()))
    argument.replaceAllUsesWith(source);

  // What each round passes on: the old arguments, but for a counter that is not
  // needed afterwards, and then what the last round leaves behind.
  SmallVector<Value> carried, initial, yielded;
  auto getUsedResults = [&] {
    return llvm::make_filter_range(
        llvm::zip_equal(loop.getResults(), condition.getArgs()),
        [](auto pair) { return !std::get<0>(pair).use_empty(); });
  };
  for (auto [argument, first, next] :
       llvm::zip_equal(loop.getBeforeArguments(), loop.getInits(),
                       loop.getYieldOp().getOperands()))
    if (argument != count.counter ||
        (!count.testsLast && llvm::any_of(getUsedResults(), [&](auto pair) {
          return std::get<1>(pair) == count.counter;
        }))) {
      carried.push_back(argument);
      initial.push_back(first);
      yielded.push_back(next);
    }
  SmallVector<std::pair<Value, size_t>> positions;
  for (auto [result, source] : getUsedResults()) {
    if (isInvariant(source)) {
      result.replaceAllUsesWith(source);
      continue;
    }
    ArrayRef<Value> finals = count.testsLast ? yielded : carried;
    positions.emplace_back(result, llvm::find(finals, source) - finals.begin());
    if (positions.back().second == finals.size()) {
      initial.push_back(constants.getPoison(source.getType()));
      yielded.push_back(source);
    }
  }

  scf::ForOp counted = createFor(count, initial);
  for (auto [result, position] : positions)
    result.replaceAllUsesWith(counted.getResult(position));
  Block *body = counted.getBody();
  builder.setInsertionPointToEnd(body);
  Value counter = orient(count, counted.getInductionVar());
  auto yield =
      scf::YieldOp::create(builder, loop.getYieldOp().getLoc(), yielded);
  Operation *test = condition.getCondition().getDefiningOp();
  Operation *increment = loop.getYieldOp()
                             .getOperand(count.counter.getArgNumber())
                             .getDefiningOp();
  for (Block *part : {loop.getBeforeBody(), loop.getAfterBody()}) {
    part->back().erase();
    body->getOperations().splice(yield->getIterator(), part->getOperations());
  }
  Value(count.counter).replaceAllUsesWith(counter);
  for (auto [from, to] : llvm::zip(carried, counted.getRegionIterArgs()))
    from.replaceAllUsesWith(to);
  for (Operation *op : {test, increment})
    if (op->use_empty())
      op->erase();
  loop.erase();
}

static Predicate swapSides(Predicate predicate) {
  using enum LLVM::ICmpPredicate;
  constexpr Predicate mirrored[] = {slt, sle, ult, ule, uge, ugt, sge, sgt};
  const Predicate *found = llvm::find(mirrored, predicate);
  return found == std::end(mirrored) ? predicate
                                     : mirrored[std::end(mirrored) - found - 1];
}

void LoopRaiser::run() {
  auto test =
      loop.getConditionOp().getCondition().getDefiningOp<LLVM::ICmpOp>();
  if (!test)
    return;
  // `scf.for` frees what a round allocates on the stack.
  if (contents.allocatesOnStack)
    return;
  findHoisted();
  std::optional<Count> count =
      findCount(test.getLhs(), test.getRhs(), test.getPredicate());
  if (!count)
    count =
        findCount(test.getRhs(), test.getLhs(), swapSides(test.getPredicate()));
  if (count && (count->testsLast ? llvm::hasSingleElement(*loop.getAfterBody())
                                 : hasOnlyTestBefore(test)))
    replace(*count);
}

/// Raises the loops in `op`, and then `op`. Adds what they do to `outer`.
static void raiseLoops(Operation *op, Contents &outer, Constants &constants) {
  outer.allocatesOnStack |= isa<LLVM::AllocaOp, mem::AllocaOp>(op);
  if (auto threaded = dyn_cast<mem::TokenOpInterface>(op))
    outer.written.insert_range(threaded.getProducedTokens().getTypes());
  Contents inner;
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (Operation &nested : llvm::make_early_inc_range(block))
        raiseLoops(&nested, inner, constants);
  if (auto loop = dyn_cast<scf::WhileOp>(op))
    LoopRaiser(loop, inner, constants).run();
  outer.allocatesOnStack |= inner.allocatesOnStack;
  outer.written.insert_range(inner.written);
}

void mem::detail::raiseCountedLoops(LLVM::LLVMFuncOp function,
                                    Constants &constants) {
  Contents contents;
  raiseLoops(function, contents, constants);
}
