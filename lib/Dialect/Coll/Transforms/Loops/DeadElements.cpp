//===- DeadElements.cpp - Store only the elements that are read -----------===//
//
// After the live-range analysis of MemOIR (McMichen et al., CGO 2024). If every
// read of a seq is below a limit, and nothing moves an element down, then those
// from the limit on are dead. The seq becomes a pair: its live elements, and
// its size. It always holds as many elements as the smaller of limit and size,
// so a read faults exactly when it did.
//
// The limit is the largest of some constants and of values that are computed
// once, before all that changes the seq.
//
//===----------------------------------------------------------------------===//

#include "LoopUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLDEADELEMENTS
#include "memopt/Dialect/Coll/Transforms/LoopPasses.h.inc"

namespace {
/// A position is below `value` if there is one, and else below `constant`.
struct Bound {
  Value value;
  bool isSigned = false;
  uint64_t constant = 0;
};

class LivePrefix {
public:
  LivePrefix(Part *seq, const LayoutAnalysis &layouts,
             const OpFrequencies &frequencies)
      : seq(seq), layouts(layouts), frequencies(frequencies) {}

  /// Returns why the seq must stay as it is, or null.
  const char *analyze();
  void rewrite(IRRewriter &rewriter);
  void rewriteSizes(IRRewriter &rewriter);

private:
  bool isAvailable(Value value) const;
  std::optional<Bound> boundBy(Value limit, bool isSigned,
                               unsigned depth = 0) const;
  std::optional<Bound> findBound(Operation *op, Value position) const;
  bool isCovered(Value count) const;
  bool hasDeadElements() const;

  Value buildLimit(ImplicitLocOpBuilder &builder) const;
  void rewriteChange(PathOpInterface op, IRRewriter &rewriter) const;

  Part *seq;
  const LayoutAnalysis &layouts;
  const OpFrequencies &frequencies;
  SmallVector<Operation *> changes;
  SmallVector<PathOpInterface> reads, sizes;
  uint64_t constant = 0;
  SmallVector<Bound> bounds;
};
} // namespace

//===----------------------------------------------------------------------===//
// Analysis
//===----------------------------------------------------------------------===//

/// The seq must also stay in the function, or it could meet another call's
/// value.
bool LivePrefix::isAvailable(Value value) const {
  auto function =
      value.getParentRegion()->getParentOfType<FunctionOpInterface>();
  return !frequencies.getCycle(&value.getParentBlock()->back()) &&
         llvm::all_of(
             seq->values,
             [&](Value each) {
               const PhiWeb *web = layouts.getPhiWeb(each);
               return !(web && web->function) &&
                      each.getParentRegion()
                              ->getParentOfType<FunctionOpInterface>() ==
                          function;
             }) &&
         llvm::all_of(changes, [&](Operation *op) {
           return frequencies.getDominance().properlyDominates(value, op);
         });
}

std::optional<Bound> LivePrefix::boundBy(Value limit, bool isSigned,
                                         unsigned depth) const {
  constexpr unsigned kDeepest = 3;
  APInt bits;
  limit = stripIndexCasts(limit);
  if (matchPattern(limit, m_ConstantInt(&bits)))
    return bits.isNegative() || !bits.isIntN(32)
               ? std::nullopt
               : std::optional(Bound{{}, false, bits.getZExtValue()});
  // A minimum is at most either of its operands.
  Operation *op = limit.getDefiningOp();
  SmallVector<Value, 2> operands;
  if (isSigned ? isa_and_present<arith::MinSIOp, LLVM::SMinOp>(op)
               : isa_and_present<arith::MinUIOp, LLVM::UMinOp>(op))
    operands = op->getOperands();
  if (isa_and_present<arith::SelectOp, LLVM::SelectOp>(op))
    if (Comparison less{Comparison::Kind::Less, op->getOperand(1),
                        op->getOperand(2), !isSigned};
        getComparison({op->getOperand(0), /*holds=*/true}) == less)
      operands = {less.left, less.right};
  for (Value operand : operands)
    if (std::optional<Bound> bound = depth < kDeepest
                                         ? boundBy(operand, isSigned, depth + 1)
                                         : std::nullopt)
      return bound;
  bool fitsIndex = limit.getType().isIndex() ||
                   limit.getType().getIntOrFloatBitWidth() <= 64;
  return fitsIndex && isAvailable(limit) ? std::optional(Bound{limit, isSigned})
                                         : std::nullopt;
}

/// A negative position reaches no element, so it needs no bound.
std::optional<Bound> LivePrefix::findBound(Operation *op,
                                           Value position) const {
  position = stripIndexCasts(position);
  APInt bits;
  if (matchPattern(position, m_ConstantInt(&bits)))
    return bits.isIntN(31)
               ? std::optional(Bound{{}, false, bits.getZExtValue() + 1})
               : std::nullopt;
  Operation *source = position.getDefiningOp();
  bool isZeroExtended =
      isa_and_present<arith::ExtUIOp, LLVM::ZExtOp, arith::IndexCastUIOp>(
          source);
  bool isSignExtended =
      isa_and_present<arith::ExtSIOp, LLVM::SExtOp, arith::IndexCastOp>(source);
  if (isZeroExtended || isSignExtended) {
    position = source->getOperand(0);
    if (position.getType().isIndex() ||
        position.getType().getIntOrFloatBitWidth() > 64)
      return std::nullopt;
    source = position.getDefiningOp();
  }
  if (isa_and_present<arith::RemUIOp, LLVM::URemOp>(source))
    if (std::optional<Bound> bound = boundBy(source->getOperand(1), false))
      return bound;
  for (const KnownFacts::Less &order :
       KnownFacts(op, frequencies.getDominance()).orders)
    if (stripIndexCasts(order.lhs) == position &&
        !(order.isSigned && isZeroExtended))
      if (std::optional<Bound> bound = boundBy(order.rhs, order.isSigned))
        return bound;
  return std::nullopt;
}

/// Guesses whether the limit is at least `count`.
bool LivePrefix::isCovered(Value count) const {
  APInt bits;
  if (matchPattern(stripCasts(count), m_ConstantInt(&bits)))
    return !bounds.empty() || bits.ule(constant);
  SetVector<Value> inputs;
  inputs.insert(count);
  for (size_t next = 0; next < inputs.size() && next < 16; ++next)
    if (Operation *op = inputs[next].getDefiningOp(); op && isPure(op))
      inputs.insert_range(op->getOperands());
  return llvm::any_of(bounds, [&](const Bound &bound) {
    Operation *op = bound.value.getDefiningOp();
    return inputs.contains(bound.value) ||
           (op &&
            isa<arith::MulIOp, LLVM::MulOp, arith::AddIOp, LLVM::AddOp>(op) &&
            llvm::any_of(op->getOperands(), [&](Value each) {
              return inputs.contains(each) && !matchPattern(each, m_Constant());
            }));
  });
}

/// Guesses whether the seq grows beyond the limit. Otherwise the guards only
/// cost.
bool LivePrefix::hasDeadElements() const {
  return llvm::any_of(changes, [&](Operation *op) {
    if (auto fresh = dyn_cast<NewOp>(op))
      return !fresh.getSizes().empty() && !isCovered(fresh.getSizes().front());
    auto insert = dyn_cast<InsertOp>(op);
    if (!insert || insert.getSteps().size() != 1)
      return false;
    const Loop *loop = frequencies.getLoop(op);
    std::optional<UnitCounter> counter =
        isSimple(loop) ? getCounter(*loop) : std::nullopt;
    return counter ? !isCovered(counter->end)
                   : frequencies.repeats(op) && bounds.empty();
  });
}

const char *LivePrefix::analyze() {
  for (Value value : seq->values) {
    Operation *source = value.getDefiningOp();
    if (isa_and_present<NewOp>(source) && source->getNumOperands() <= 1)
      changes.push_back(source);
    else if (!layouts.getPhiWeb(value) &&
             !(asUpdate(source) && source->getResult(0) == value))
      return "it is made from another collection";
    for (OpOperand &use : value.getUses()) {
      if (layouts.getPhiWeb(&use))
        continue;
      auto op = dyn_cast<PathOpInterface>(use.getOwner());
      if (!op || use.getOperandNumber() != 0)
        return "it is used whole";
      ArrayRef<int64_t> steps = op.getSteps();
      if (steps.empty() && isa<SizeOp>(*op))
        sizes.push_back(op);
      else if (steps.empty()
                   ? isa<ClearOp, ReserveOp>(*op)
                   : steps[0] != Step::kAt &&
                         (isa<WriteOp, InsertOp>(*op) ||
                          (steps.size() > 1 && asUpdate(op) &&
                           op->getNumResults() == 1 && !op->getNumRegions())))
        changes.push_back(op);
      else if (!steps.empty() && steps[0] == Step::kIndex && !asUpdate(op))
        reads.push_back(op);
      else
        return asUpdate(op) ? "its elements may move down"
                            : "all its elements may be read";
    }
  }
  for (PathOpInterface read : reads) {
    std::optional<Bound> bound = findBound(read, read.getIndices().front());
    if (!bound)
      return "a read has no known bound";
    constant = std::max(constant, bound->constant);
    if (bound->value && llvm::none_of(bounds, [&](const Bound &each) {
          return each.value == bound->value && each.isSigned == bound->isSigned;
        }))
      bounds.push_back(*bound);
  }
  return hasDeadElements() ? nullptr : "reads seem to reach all its elements";
}

//===----------------------------------------------------------------------===//
// Rewriting
//===----------------------------------------------------------------------===//

constexpr Step kElements = {0, {}}, kSize = {1, {}};

static Path intoElements(Path path) {
  path.insert(path.begin(), kElements);
  return path;
}

Value LivePrefix::buildLimit(ImplicitLocOpBuilder &builder) const {
  Value limit = arith::ConstantIndexOp::create(builder, constant);
  for (const Bound &bound : bounds)
    limit = arith::MaxUIOp::create(
        builder, limit,
        castToIndex(builder, builder.getLoc(), bound.value, bound.isSigned));
  return limit;
}

void LivePrefix::rewriteChange(PathOpInterface op, IRRewriter &rewriter) const {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value base = op.getBase(), result = op->getResult(0);
  Path path = op.getPath();
  op.setPath(intoElements(path));
  auto setSize = [&](Value size) {
    builder.setInsertionPointAfterValue(result);
    auto write = WriteOp::create(builder, result, kSize, ArrayRef(size));
    result.replaceAllUsesExcept(write, write);
  };
  if (isa<ClearOp>(*op) && path.empty())
    return setSize(arith::ConstantIndexOp::create(builder, 0));
  Value limit = buildLimit(builder);
  if (path.empty()) {
    auto reserve = cast<ReserveOp>(*op);
    return reserve.getCountMutable().assign(
        arith::MinUIOp::create(builder, reserve.getCount(), limit));
  }

  bool grows = isa<InsertOp>(*op) && path.size() == 1;
  Value size = grows ? Value(ReadOp::create(builder, base, kSize)) : Value();
  Value larger =
      grows ? arith::AddIOp::create(builder, size,
                                    arith::ConstantIndexOp::create(builder, 1))
            : Value();
  auto isLive = [&](Value position) {
    return arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, position,
                                 limit);
  };
  // Returns `changed` where `condition` holds, and `unchanged` elsewhere.
  auto guard = [&](Value condition, Operation *change, Value unchanged) {
    auto branch = scf::IfOp::create(builder, base.getType(), condition,
                                    /*withElseRegion=*/true);
    change->getResult(0).replaceAllUsesWith(branch.getResult(0));
    change->moveBefore(branch.thenBlock(), branch.thenBlock()->end());
    for (auto [block, value] :
         {std::pair<Block *, Value>(branch.thenBlock(), change->getResult(0)),
          {branch.elseBlock(), unchanged}}) {
      builder.setInsertionPointToEnd(block);
      scf::YieldOp::create(builder, value);
    }
    builder.setInsertionPointAfter(branch);
    return branch.getResult(0);
  };
  result = guard(isLive(path[0].value ? path[0].value : size), op, base);
  if (grows && path[0].value) {
    // The last live element has moved beyond the limit.
    Value isOver = arith::CmpIOp::create(
        builder, arith::CmpIPredicate::ugt,
        SizeOp::create(builder, result, kElements), limit);
    auto remove = RemoveOp::create(builder, result,
                                   intoElements({{Step::kIndex, limit}}));
    result.replaceUsesWithIf(remove, [&](OpOperand &use) {
      return use.getOwner() != remove &&
             use.getOwner() !=
                 isOver.getDefiningOp()->getOperand(0).getDefiningOp();
    });
    result = guard(isOver, remove, result);
  }
  if (grows)
    setSize(larger);
}

/// The values have their new type already.
void LivePrefix::rewrite(IRRewriter &rewriter) {
  for (PathOpInterface read : reads)
    read.setPath(intoElements(read.getPath()));
  for (Operation *op : changes) {
    auto fresh = dyn_cast<NewOp>(op);
    if (!fresh) {
      rewriteChange(cast<PathOpInterface>(op), rewriter);
    } else if (!fresh.getSizes().empty()) {
      ImplicitLocOpBuilder builder(op->getLoc(), op);
      Value size = fresh.getSizes().front(),
            pair = NewOp::create(builder, fresh.getType(), ValueRange());
      Value live = NewOp::create(
          builder, getPartType(pair.getType(), kElements.kind),
          Value(arith::MinUIOp::create(builder, size, buildLimit(builder))));
      pair = WriteOp::create(builder, pair, kElements, ArrayRef(live));
      rewriter.replaceOp(op,
                         WriteOp::create(builder, pair, kSize, ArrayRef(size)));
    }
  }
}

void LivePrefix::rewriteSizes(IRRewriter &rewriter) {
  for (PathOpInterface size : sizes) {
    rewriter.setInsertionPoint(size);
    rewriter.replaceOpWithNewOp<ReadOp>(size, size.getBase(), kSize);
  }
}

namespace {
struct DeadElementsPass
    : LayoutPass<impl::CollDeadElementsBase<DeadElementsPass>> {
  bool rewrite(LayoutEditor &editor) override {
    const LayoutAnalysis &layouts = editor.getLayouts();
    const OpFrequencies &frequencies = editor.getFrequencies();
    PartReporter report(getArgument(), "DeadElements");
    llvm::MapVector<Part *, LivePrefix> ranges;
    for (Part *part : layouts.getParts()) {
      if (!isa<SeqType>(part->type) || !part->parents.empty() ||
          !report.isFree(part))
        continue;
      LivePrefix range(part, layouts, frequencies);
      if (const char *obstacle = range.analyze()) {
        report.missed(part, obstacle);
        continue;
      }
      report.passed(part, "keeps only the elements that are read");
      ranges.try_emplace(part, range);
    }
    if (ranges.empty())
      return false;
    editor.retype([&](Part *part, Type type) -> Type {
      return ranges.contains(part)
                 ? TupleType::get(&getContext(),
                                  {type, IndexType::get(&getContext())})
                 : type;
    });
    IRRewriter rewriter(&getContext());
    for (auto &entry : ranges)
      entry.second.rewrite(rewriter);
    // One seq's size may be another's bound.
    for (auto &entry : ranges)
      entry.second.rewriteSizes(rewriter);
    return true;
  }
};
} // namespace

} // namespace memopt::coll
