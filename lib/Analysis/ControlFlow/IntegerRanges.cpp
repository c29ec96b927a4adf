//===- IntegerRanges.cpp - The values that an integer may have ------------===//
//
// The types in a GEP only scale its indices: LLVM lets an index run past its
// array, into the next field. So bounds come from how the index was computed,
// and from flags.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/ControlFlow/IntegerRanges.h"

#include "memopt/Analysis/ControlFlow/InductionVariables.h"
#include "memopt/Utils/Constants.h"
#include "memopt/Utils/GEPOffset.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt;

/// How many ops deep an index is followed.
static constexpr unsigned kIndexDepth = 6;
/// How many blocks a search for a loop's test looks at.
static constexpr unsigned kMaxBlocks = 24;
/// How many branches before a block are asked what they have tested.
static constexpr unsigned kMaxTests = 3;

static std::optional<int64_t> getSmallConstant(Value value) {
  std::optional<APInt> constant = getConstantIntOrIndex(value);
  if (!constant || !constant->isSignedIntN(30))
    return std::nullopt;
  return constant->getSExtValue();
}

static Offsets dropNegative(const Offsets &range) {
  return range.min >= 0
             ? range
             : Offsets::get(0, range.max, range.stride, range.residue);
}

/// The greatest value that `tested` has where `guard` holds.
static int64_t getUpperBound(Guard guard, Value tested) {
  std::optional<Comparison> test = getComparison(guard);
  bool isStrict = test && test->kind == Comparison::Kind::Less;
  if (!test || test->left != tested ||
      (!isStrict && test->kind != Comparison::Kind::LessOrEqual))
    return Offsets::kUnbounded;
  int64_t limit = getSmallConstant(test->right).value_or(0);
  return limit > 0 ? limit - isStrict : Offsets::kUnbounded;
}

/// The last value that `counter`, which starts at `first`, can receive along
/// its back edge `edge`, going by the condition of that branch.
static int64_t findLastValue(BlockOperand &edge, BlockArgument phi,
                             const InductionVariable &counter, int64_t first) {
  int64_t last = Offsets::kUnbounded, step = counter.constantStep;
  if (!isConditionalBranch(edge.getOwner()))
    return last;
  for (Guard guard : splitGuard(
           {edge.getOwner()->getOperand(0), edge.getOperandNumber() == 0})) {
    last = std::min({last, getUpperBound(guard, counter.next),
                     getUpperBound(guard, phi) + step});
    std::optional<Comparison> test = getComparison(guard);
    if (!test || test->kind != Comparison::Kind::Unequal ||
        test->left != counter.next)
      continue;
    if (int64_t limit = getSmallConstant(test->right).value_or(0);
        limit > first && (limit - first) % step == 0)
      last = std::min(last, limit - 1);
  }
  return last;
}

/// Whether every path from `header` to `block` leaves by the first edge.
static bool isBehindTest(Block *block, Block *header) {
  Block *body = header->getSuccessor(0);
  if (!body->hasOneUse())
    return false;
  llvm::SmallSetVector<Block *, 8> blocks;
  blocks.insert(block);
  for (size_t next = 0; next < blocks.size(); ++next) {
    if (blocks[next] == body)
      continue;
    for (Block *before : blocks[next]->getPredecessors()) {
      blocks.insert(before);
      if (before == header || blocks.size() > kMaxBlocks)
        return false;
    }
  }
  return block != header;
}

/// The greatest value that `counter` has in `block`, if its own block compares
/// it with a constant before it goes there.
static int64_t findTestedBound(BlockArgument counter, Block *block) {
  Operation *branch = &counter.getOwner()->back();
  if (!block || block->getParent() != counter.getParentRegion() ||
      !isConditionalBranch(branch))
    return Offsets::kUnbounded;
  int64_t bound =
      getUpperBound({branch->getOperand(0), /*holds=*/true}, counter);
  return bound != Offsets::kUnbounded && isBehindTest(block, counter.getOwner())
             ? bound
             : Offsets::kUnbounded;
}

/// The values of the `index` that a counted loop with constant bounds counts.
static std::optional<Offsets> getLoopIndexRange(BlockArgument index) {
  Operation *op = index.getOwner()->getParentOp();
  if (!index.getType().isIndex() || index.getArgNumber() || !isCountedLoop(op))
    return std::nullopt;
  int64_t first = -1, end = -1, step = -1;
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    first = getSmallConstant(loop.getLowerBound()).value_or(-1);
    end = getSmallConstant(loop.getUpperBound()).value_or(-1);
    step = getSmallConstant(loop.getStep()).value_or(-1);
  } else if (auto loop = cast<affine::AffineForOp>(op);
             loop.hasConstantBounds()) {
    first = loop.getConstantLowerBound();
    end = loop.getConstantUpperBound();
    step = loop.getStepAsInt();
  }
  if (first < 0 || step <= 0 || end <= first)
    return std::nullopt;
  return Offsets::get(first, end - 1, step, first);
}

/// The values of an induction variable that starts at a constant and rises by
/// another, in the block `at` if that is not null.
static std::optional<Offsets> getCounterRange(BlockArgument phi, Block *at) {
  Block *header = phi.getOwner();
  if (header->isEntryBlock())
    return getLoopIndexRange(phi);
  if (!llvm::hasNItems(header->getUses(), 2))
    return std::nullopt;
  std::optional<InductionVariable> counter = matchInductionVariable(phi);
  int64_t first = counter ? getSmallConstant(counter->first).value_or(-1) : -1;
  if (first < 0 || !counter->staysSigned || counter->constantStep <= 0 ||
      !llvm::isInt<30>(counter->constantStep))
    return std::nullopt;
  int64_t step = counter->constantStep;
  int64_t last =
      std::min(findTestedBound(phi, counter->next.getParentBlock()) + step,
               findTestedBound(phi, at));
  for (BlockOperand &edge : header->getUses())
    if (getIncomingValue(edge, phi) == counter->next)
      last = std::min(last, findLastValue(edge, phi, *counter, first));
  return Offsets::get(first, std::max(first, last), step, first);
}

static Offsets getRange(Value number, Block *at = nullptr,
                        unsigned depth = kIndexDepth);

/// Narrows `range` by what `guard` says of `number` and a constant.
static Offsets narrow(Offsets range, Value number, Guard guard) {
  std::optional<Comparison> test = getComparison(guard);
  if (!test || (test->kind != Comparison::Kind::Less &&
                test->kind != Comparison::Kind::LessOrEqual))
    return range;
  int64_t gap = test->kind == Comparison::Kind::Less;
  int64_t min = range.min, max = range.max;
  if (std::optional<int64_t> limit = getSmallConstant(test->right);
      limit && test->left == number && (*limit >= 0 || !test->isUnsigned)) {
    max = std::min(max, *limit - gap);
    min = test->isUnsigned ? std::max<int64_t>(min, 0) : min;
  } else if (limit = getSmallConstant(test->left);
             limit && test->right == number && !test->isUnsigned) {
    min = std::max(min, *limit + gap);
  }
  return range.findFrom(min).value_or(max + 1) > max
             ? range
             : Offsets::get(min, max, range.stride, range.residue);
}

/// Narrows `range` by the tests on the only way into `block`, as in
/// `if (top < 16) stack[top] = x`.
static Offsets narrowAt(Offsets range, Value number, Block *block) {
  for (unsigned step = 0; block && range.stride && step < kMaxTests; ++step) {
    Block *before = block == number.getParentBlock()
                        ? nullptr
                        : block->getSinglePredecessor();
    if (before && isConditionalBranch(&before->back()))
      for (Guard part : splitGuard({before->back().getOperand(0),
                                    before->getSuccessor(0) == block}))
        range = narrow(range, number, part);
    block = before;
  }
  return range;
}

/// The values of an argument in which two bounded ones meet, such as the result
/// of a search that may be skipped.
static std::optional<Offsets> getMergedRange(BlockArgument phi,
                                             unsigned depth) {
  Block *block = phi.getOwner();
  if (!llvm::hasNItems(block->getUses(), 2))
    return std::nullopt;
  int32_t min = Offsets::kUnbounded, max = -Offsets::kUnbounded;
  for (BlockOperand &edge : block->getUses()) {
    Value incoming = getIncomingValue(edge, phi);
    if (!incoming)
      return std::nullopt;
    Offsets range = getRange(incoming, edge.getOwner()->getBlock(), depth);
    if (!range.isBounded())
      return std::nullopt;
    min = std::min(min, range.min);
    max = std::max(max, range.max);
  }
  return Offsets::get(min, max);
}

/// The values of `number`, going by how it is computed.
static Offsets getComputedRange(Value number, Block *at, unsigned depth) {
  auto type = number.getType().isIndex()
                  ? IntegerType::get(number.getContext(),
                                     IndexType::kInternalStorageBitWidth)
                  : dyn_cast<IntegerType>(number.getType());
  if (!type || !type.getWidth())
    return Offsets::anywhere();
  if (std::optional<int64_t> constant = getSmallConstant(number))
    return Offsets::exactly(*constant);
  int64_t half = int64_t(1) << (std::min(type.getWidth(), 40u) - 1);
  Offsets any = Offsets::get(-half, half - 1);
  Operation *op = number.getDefiningOp();
  auto phi = dyn_cast<BlockArgument>(number);
  if (std::optional<Offsets> counted =
          phi ? getCounterRange(phi, at) : std::nullopt)
    return *counted;
  if (!depth)
    return any;
  if (phi)
    return getMergedRange(phi, depth - 1).value_or(any);

  auto operand = [&](unsigned index) {
    return getRange(op->getOperand(index), op->getBlock(), depth - 1);
  };
  if (isa<LLVM::SExtOp>(op))
    return operand(0);
  if (auto extension = dyn_cast<LLVM::ZExtOp>(op)) {
    Offsets narrow = operand(0);
    if (narrow.min >= 0 || extension.getNonNeg())
      return dropNegative(narrow);
    unsigned width = extension.getArg().getType().getIntOrFloatBitWidth();
    return Offsets::get(0, llvm::maxUIntN(std::min(width, 40u)));
  }
  if (isa<LLVM::SelectOp>(op)) {
    auto side = [&](unsigned index) {
      return narrow(operand(index), op->getOperand(index),
                    {op->getOperand(0), index == 1});
    };
    Offsets first = side(1), second = side(2);
    return Offsets::get(std::min(first.min, second.min),
                        std::max(first.max, second.max));
  }
  if (isa<LLVM::SMinOp, LLVM::SMaxOp, LLVM::UMinOp>(op)) {
    Offsets first = operand(0), second = operand(1);
    if (isa<LLVM::SMaxOp>(op))
      return Offsets::get(std::max(first.min, second.min),
                          std::max(first.max, second.max));
    if (isa<LLVM::SMinOp>(op))
      return Offsets::get(std::min(first.min, second.min),
                          std::min(first.max, second.max));
    return second.min >= 0 && second.isBounded() ? Offsets::get(0, second.max)
                                                 : any;
  }
  auto flags = dyn_cast<LLVM::IntegerOverflowFlagsInterface>(op);
  bool cannotWrap = flags && flags.hasNoSignedWrap();
  auto bitwise = dyn_cast<LLVM::OrOp>(op);
  if ((isa<LLVM::AddOp>(op) && cannotWrap) ||
      (bitwise && bitwise.getIsDisjoint()))
    return operand(0) + operand(1);

  std::optional<APInt> constant = op->getNumOperands() == 2
                                      ? getConstantIntOrIndex(op->getOperand(1))
                                      : std::nullopt;
  if (!constant || !constant->isStrictlyPositive())
    return any;
  auto right = int64_t(constant->getLimitedValue(Offsets::kUnbounded + 1));
  if (isa<LLVM::AndOp, arith::AndIOp>(op))
    return Offsets::get(0, right);
  if (isa<LLVM::URemOp, arith::RemUIOp>(op))
    return Offsets::get(0, right - 1);
  if (!constant->isSignedIntN(30))
    return any;
  if (isa<LLVM::LShrOp>(op) && right < type.getWidth())
    return Offsets::get(
        0, llvm::maxUIntN(std::min<int64_t>(type.getWidth() - right, 40)));
  if (isa<LLVM::MulOp>(op) && cannotWrap)
    return operand(0) * right;
  if (isa<LLVM::ShlOp>(op) && cannotWrap && right < 30)
    return operand(0) * (int64_t(1) << right);
  return any;
}

static Offsets getRange(Value number, Block *at, unsigned depth) {
  return narrowAt(getComputedRange(number, at, depth), number, at);
}

Offsets memopt::detail::getIntegerRange(Value number, Block *at) {
  return getRange(number, at);
}

Offsets memopt::detail::getOffsets(LLVM::GEPOp gep, const Layout &layout) {
  std::optional<GEPOffset> offset = getGEPOffset(gep, layout);
  if (!offset || layout.getIndexWidth() < 32)
    return Offsets::anywhere();
  bool cannotWrap =
      bitEnumContainsAll(gep.getNoWrapFlags(), LLVM::GEPNoWrapFlags::nusw);
  bool goesForward =
      cannotWrap &&
      bitEnumContainsAll(gep.getNoWrapFlags(), LLVM::GEPNoWrapFlags::nuw);

  Offsets sum = Offsets::exactly(offset->constant);
  for (const GEPOffset::Term &term : offset->terms) {
    Offsets index = getRange(term.index, gep->getBlock());
    sum = sum + (goesForward ? dropNegative(index) : index) * term.stride;
  }
  if (cannotWrap || sum.isBounded())
    return sum;
  // Only a power of two survives wrapping.
  return Offsets::get(-Offsets::kUnbounded, Offsets::kUnbounded,
                      sum.stride & -sum.stride, sum.residue);
}

Extent memopt::detail::getExtentOfLength(Value length) {
  Offsets range = getRange(length);
  return range.min >= 0 && range.isBounded() ? Extent::first(range.max)
                                             : Extent::onward();
}

Extent memopt::detail::getExtentOfType(Type type, const Layout &layout) {
  if (type.isIntOrFloat())
    return Extent::first(llvm::divideCeil(type.getIntOrFloatBitWidth(), 8));
  const TypeLayout *known = layout.get(type);
  return known ? Extent::first(known->storeSize) : Extent::onward();
}
