//===- IndexRanges.cpp - The offsets that a GEP may add -------------------===//
//
// The types in a GEP only scale its indices: LLVM lets an index run past its
// array, into the next field. So bounds come from how the index was computed,
// and from flags.
//
//===----------------------------------------------------------------------===//

#include "IndexRanges.h"

#include "memopt/Dialect/Mem/IR/Tokens.h"

using namespace mlir;
using namespace memopt;

/// How many ops deep an index is followed.
static constexpr unsigned kIndexDepth = 6;
/// How many blocks a search for a loop's test looks at.
static constexpr unsigned kMaxBlocks = 24;

static std::optional<int64_t> getSmallConstant(Value value) {
  std::optional<APInt> constant = mem::getConstantInt(value);
  if (!constant || !constant->isSignedIntN(30))
    return std::nullopt;
  return constant->getSExtValue();
}

static Offsets dropNegative(const Offsets &range) {
  return range.min >= 0
             ? range
             : Offsets::get(0, range.max, range.stride, range.residue);
}

/// The last value that `next` can have when it is passed along `edge`, going by
/// the branch's condition. It starts at `first` and rises by `step`.
static int64_t findLastValue(BlockOperand &edge, Value next, int64_t first,
                             int64_t step) {
  if (!isa<LLVM::CondBrOp, mem::CondBrOp>(edge.getOwner()))
    return Offsets::kUnbounded;
  auto test = edge.getOwner()->getOperand(0).getDefiningOp<LLVM::ICmpOp>();
  std::optional<int64_t> limit = test && test.getLhs() == next
                                     ? getSmallConstant(test.getRhs())
                                     : std::nullopt;
  if (!limit || *limit <= first)
    return Offsets::kUnbounded;
  using enum LLVM::ICmpPredicate;
  auto holds = [&](LLVM::ICmpPredicate ifTrue, LLVM::ICmpPredicate ifFalse) {
    return test.getPredicate() == (edge.getOperandNumber() ? ifFalse : ifTrue);
  };
  bool staysBelow = holds(slt, sge) || holds(ult, uge) ||
                    (holds(ne, eq) && (*limit - first) % step == 0);
  return staysBelow ? *limit - 1 : Offsets::kUnbounded;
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
      !isa<LLVM::CondBrOp, mem::CondBrOp>(branch))
    return Offsets::kUnbounded;
  auto test = branch->getOperand(0).getDefiningOp<LLVM::ICmpOp>();
  if (!test || test.getLhs() != counter)
    return Offsets::kUnbounded;
  using enum LLVM::ICmpPredicate;
  std::optional<int64_t> limit = getSmallConstant(test.getRhs());
  if (!limit || *limit <= 0 ||
      !llvm::is_contained({slt, ult, sle, ule}, test.getPredicate()) ||
      !isBehindTest(block, counter.getOwner()))
    return Offsets::kUnbounded;
  return *limit - llvm::is_contained({slt, ult}, test.getPredicate());
}

/// The values of a counter that starts at a constant and rises by another, in
/// the block `at` if that is not null.
static std::optional<Offsets> getCounterRange(BlockArgument counter,
                                              Block *at) {
  Block *header = counter.getOwner();
  if (header->isEntryBlock() || !llvm::hasNItems(header->getUses(), 2))
    return std::nullopt;
  std::optional<int64_t> first, step;
  BlockOperand *back = nullptr;
  LLVM::AddOp next;
  for (BlockOperand &edge : header->getUses()) {
    Value incoming = mem::getIncomingValue(edge, counter);
    auto add = incoming ? incoming.getDefiningOp<LLVM::AddOp>() : nullptr;
    if (add && add.getLhs() == counter && add.hasNoSignedWrap())
      std::tie(back, next, step) =
          std::tuple(&edge, add, getSmallConstant(add.getRhs()));
    else if (incoming)
      first = getSmallConstant(incoming);
  }
  if (!first || !step || *first < 0 || *step <= 0)
    return std::nullopt;
  int64_t last = std::min({findLastValue(*back, next, *first, *step),
                           findTestedBound(counter, next->getBlock()) + *step,
                           findTestedBound(counter, at)});
  return Offsets::get(*first, std::max(*first, last), *step, *first);
}

static Offsets getRange(Value number, Block *at = nullptr,
                        unsigned depth = kIndexDepth) {
  auto type = dyn_cast<IntegerType>(number.getType());
  if (!type || !type.getWidth())
    return Offsets::anywhere();
  if (std::optional<int64_t> constant = getSmallConstant(number))
    return Offsets::exactly(*constant);
  int64_t half = int64_t(1) << (std::min(type.getWidth(), 40u) - 1);
  Offsets any = Offsets::get(-half, half - 1);
  Operation *op = number.getDefiningOp();
  if (!op)
    return getCounterRange(cast<BlockArgument>(number), at).value_or(any);
  if (!depth)
    return any;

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
  auto flags = dyn_cast<LLVM::IntegerOverflowFlagsInterface>(op);
  bool cannotWrap = flags && flags.hasNoSignedWrap();
  auto bitwise = dyn_cast<LLVM::OrOp>(op);
  if ((isa<LLVM::AddOp>(op) && cannotWrap) ||
      (bitwise && bitwise.getIsDisjoint()))
    return operand(0) + operand(1);

  int64_t right = op->getNumOperands() == 2
                      ? getSmallConstant(op->getOperand(1)).value_or(0)
                      : 0;
  if (right <= 0)
    return any;
  if (isa<LLVM::AndOp, LLVM::URemOp>(op))
    return Offsets::get(0, right - isa<LLVM::URemOp>(op));
  if (isa<LLVM::LShrOp>(op) && right < type.getWidth())
    return Offsets::get(
        0, llvm::maxUIntN(std::min<int64_t>(type.getWidth() - right, 40)));
  if (isa<LLVM::MulOp>(op) && cannotWrap)
    return operand(0) * right;
  if (isa<LLVM::ShlOp>(op) && cannotWrap && right < 30)
    return operand(0) * (int64_t(1) << right);
  return any;
}

Offsets memopt::detail::getValues(Value number) { return getRange(number); }

Offsets memopt::detail::getOffsets(LLVM::GEPOp gep, const Layout &layout) {
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(gep.getType());
  if (!pointer || pointer.getAddressSpace() || layout.getIndexWidth() < 32)
    return Offsets::anywhere();
  bool cannotWrap =
      bitEnumContainsAll(gep.getNoWrapFlags(), LLVM::GEPNoWrapFlags::nusw);
  bool goesForward =
      cannotWrap &&
      bitEnumContainsAll(gep.getNoWrapFlags(), LLVM::GEPNoWrapFlags::nuw);

  Offsets sum;
  Type type = gep.getElemType();
  auto dynamic = gep.getDynamicIndices().begin();
  for (auto [position, constant] :
       llvm::enumerate(gep.getRawConstantIndices())) {
    auto record = dyn_cast<LLVM::LLVMStructType>(type);
    if (position && record) {
      const TypeLayout *fields = layout.get(record);
      if (!fields)
        return Offsets::anywhere();
      sum = sum + Offsets::exactly(int64_t(fields->fieldOffsets[constant]));
      type = record.getBody()[constant];
      continue;
    }
    if (position) {
      auto array = dyn_cast<LLVM::LLVMArrayType>(type);
      if (!array)
        return Offsets::anywhere();
      type = array.getElementType();
    }
    if (constant == 0)
      continue;
    const TypeLayout *element = layout.get(type);
    if (!element)
      return Offsets::anywhere();
    Offsets index = constant == LLVM::GEPOp::kDynamicIndex
                        ? getRange(*dynamic++, gep->getBlock())
                        : Offsets::exactly(constant);
    sum = sum + (goesForward ? dropNegative(index) : index) *
                    int64_t(element->stride);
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
