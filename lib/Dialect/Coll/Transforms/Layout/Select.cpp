//===- Select.cpp - Pick implementations where they are open ------------===//
//
// The cost of an implementation is the sum, over the ops on an assoc, of how
// often each runs times what it costs there. That depends on the keys:
//
// - If they are proved to lie below a bound, the table can be indexed by them,
//   and pays for that bound whenever it is made, cleared or traversed.
// - If they seem to be scattered, by a large multiplier or the like, nothing
//   beats `hash`.
// - Otherwise they may well be small, which `adaptive` finds out as it runs.
//
// A seq becomes a `deque` if an op inserts or removes at its front.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/ControlFlow/IntegerRanges.h"
#include "memopt/Dialect/Coll/Analysis/OpFrequencies.h"
#include "memopt/Dialect/Coll/Transforms/LayoutPass.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLSELECT
#include "memopt/Dialect/Coll/Transforms/Passes.h.inc"

/// The most values that are looked at for one assoc.
constexpr size_t kMostValues = 512;

/// Adds the values of which `value` is a copy. Fails if not all are known.
static bool addOrigins(Value value, const LayoutAnalysis &layouts,
                       SetVector<Value> &values) {
  const PhiWeb *web = layouts.getPhiWeb(value);
  Part *slot = layouts.getSlot(value);
  if (!web && (!slot || slot->pinnedBy))
    return false;
  for (OpOperand *use : web ? ArrayRef(web->inputs) : slot->stores)
    values.insert(use->get());
  return true;
}

static SetVector<Value> getInsertedKeys(Part *assoc) {
  SetVector<Value> keys;
  for (OpOperand *store : assoc->getKey()->stores)
    keys.insert(store->get());
  return keys;
}

static uint64_t getLargestOf(Type type) {
  return llvm::maxUIntN(
      type.isIndex() ? 64 : std::min(64U, type.getIntOrFloatBitWidth()));
}

/// Returns a bound on the keys, as unsigned numbers.
static uint64_t getLargestKey(Part *assoc, const LayoutAnalysis &layouts) {
  uint64_t ofType = getLargestOf(assoc->getKey()->type), largest = 0;
  SetVector<Value> values = getInsertedKeys(assoc);
  for (size_t next = 0; next < values.size(); ++next) {
    if (next == kMostValues || assoc->getKey()->pinnedBy)
      return ofType;
    Value value = values[next];
    Operation *op = value.getDefiningOp();
    uint64_t bound = getLargestOf(value.getType());
    if (isa_and_present<arith::ExtUIOp, arith::IndexCastUIOp, arith::TruncIOp,
                        LLVM::TruncOp, LLVM::ZExtOp>(op)) {
      values.insert(op->getOperand(0));
      continue;
    }
    if (addOrigins(value, layouts, values))
      continue;
    if (Offsets range = memopt::detail::getIntegerRange(value);
        range.min >= 0 && range.isBounded())
      bound = range.max;
    largest = std::max(largest, getConstantKey(value).value_or(bound));
  }
  return std::min(largest, ofType);
}

/// Returns true if `op` seems to spread small numbers over a wide range.
static bool scatters(Operation *op) {
  constexpr unsigned kWideBits = 20;
  if (isa<LLVM::PtrToIntOp, LLVM::BitcastOp, arith::BitcastOp>(op))
    return true;
  return llvm::any_of(op->getOperands(), [&](Value operand) {
    uint64_t constant = getConstantKey(operand).value_or(0);
    if (isa<arith::ShLIOp, LLVM::ShlOp>(op))
      return constant >= kWideBits;
    return isa<arith::MulIOp, arith::XOrIOp, LLVM::MulOp, LLVM::XOrOp>(op) &&
           constant >> kWideBits;
  });
}

/// A guess, which looks through arithmetic and into the functions called.
static bool seemScattered(Part *assoc, const LayoutAnalysis &layouts,
                          const SymbolTable &symbols) {
  SetVector<Value> values = getInsertedKeys(assoc);
  for (size_t next = 0; next < std::min(values.size(), kMostValues); ++next) {
    Operation *op = values[next].getDefiningOp();
    if (addOrigins(values[next], layouts, values) || !op)
      continue;
    if (scatters(op))
      return true;
    if (auto call = dyn_cast<CallOpInterface>(op)) {
      auto name = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
      if (auto callee = name ? symbols.lookup<FunctionOpInterface>(
                                   name.getRootReference())
                             : nullptr)
        for (Block &block : callee.getFunctionBody())
          if (block.back().hasTrait<OpTrait::ReturnLike>())
            values.insert_range(block.back().getOperands());
    } else if (isa<arith::AddIOp, arith::MulIOp, arith::OrIOp, arith::SubIOp,
                   arith::XOrIOp, LLVM::AddOp, LLVM::MulOp, LLVM::OrOp,
                   LLVM::SubOp, LLVM::XOrOp, LLVM::FreezeOp>(op)) {
      values.insert_range(op->getOperands());
    } else {
      values.insert(stripCasts(values[next]));
    }
  }
  return false;
}

/// Returns the implementation that costs least.
static StringRef choose(Part *assoc, const LayoutAnalysis &layouts,
                        const OpFrequencies &frequencies,
                        const SymbolTable &symbols) {
  // In tenths of a lookup in a hash table.
  constexpr double kProbe = 10, kWrongGuess = 11, kGoodGuess = 6, kIndexed = 2;
  constexpr double kBytesPerUnit = 64, kFirstBlock = 256;
  /// An indexed table may cost this much although it holds one key.
  constexpr double kMostBytes = 64 * 1024;

  double probes = 0, sweeps = 0;
  for (Part::Visit visit : assoc->visits)
    if (visit.getRest() > 0)
      probes += frequencies.get(visit.op);
  for (Operation *op : OpFrequencies::getSweeps(assoc))
    sweeps += frequencies.get(op);
  // The runtime allocates for 128 keys at a time.
  double bytes = (std::floor(double(getLargestKey(assoc, layouts)) / 128) + 1) *
                 (16 + 128 * double(estimateBytes(assoc->getElement()->type)));

  std::pair<double, StringRef> costs[] = {
      {probes * kProbe, "hash"},
      {probes *
           (seemScattered(assoc, layouts, symbols) ? kWrongGuess : kGoodGuess),
       "adaptive"},
      {bytes <= (assoc->isInContainer ? kFirstBlock : kMostBytes)
           ? probes * kIndexed + sweeps * bytes / kBytesPerUnit
           : INFINITY,
       getIndexing(assoc->type)}};
  return llvm::min_element(costs, llvm::less_first())->second;
}

static bool changesFront(Part::Visit visit) {
  auto isFirst = [](Value position) {
    return position && getConstantKey(stripCasts(position)) == 0;
  };
  Operation *op = visit.op;
  if (visit.getRest() != 0)
    return visit.getRest() == 1 && isa<InsertOp, RemoveOp>(op) &&
           isFirst(visit.op.getPath().back().value);
  if (auto range = dyn_cast<RemoveRangeOp>(op))
    return range.getTo() && (!range.getFrom() || isFirst(range.getFrom()));
  auto range = dyn_cast<InsertRangeOp>(op);
  return range && isFirst(range.getAt());
}

/// `coll.keys` yields only the default seq.
static bool suitsDeque(Part *seq) {
  return llvm::any_of(seq->visits, changesFront) &&
         llvm::none_of(seq->values, [](Value value) {
           return bool(value.getDefiningOp<KeysOp>());
         });
}

namespace {
struct SelectPass : LayoutPass<impl::CollSelectBase<SelectPass>> {
  bool rewrite(LayoutEditor &editor) override {
    const LayoutAnalysis &layouts = editor.getLayouts();
    const OpFrequencies &frequencies = editor.getFrequencies();
    const SymbolTable &symbols = layouts.getCalls().getSymbolTable();
    PartReporter report(getArgument(), "Select");
    editor.retype([&](Part *part, Type type) -> Type {
      if (isa<SeqType>(type) && suitsDeque(part) && report.isOpen(part)) {
        report.passed(part, "chose 'deque'");
        return SeqType::get(&getContext(), getElementType(type), "deque");
      }
      if (!isa<AssocType>(type) || !report.isOpen(part))
        return type;
      StringRef name = getImplementation(type).name;
      if (hasWordKeys(type))
        name = choose(part, layouts, frequencies, symbols);
      report.passed(part, "chose '" + name + "'");
      return withImplementation(type, name);
    });
    return true;
  }
};
} // namespace

} // namespace memopt::coll
