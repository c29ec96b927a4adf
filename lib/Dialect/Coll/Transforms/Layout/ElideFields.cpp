//===- ElideFields.cpp - Move the cold fields of a map aside --------------===//
//
// Idea: lookups in a map of large records pay for the fields that they do not
// use. The map becomes a tuple of three: a map to the hot fields and a link, a
// seq of the cold fields that the links point into, and a seq of free links. An
// element gets a cold record when one of its cold fields is first changed.
// MemOIR (McMichen et al., CGO 2024) calls this field elision.
//
// Invariant: unless the map is empty, cold record 0 exists and is zero, so the
// zero link of a new element needs no test when it is read. Each other record
// belongs to one element, or is zero and on the free list.
//
//===----------------------------------------------------------------------===//

#include "Records.h"
#include "memopt/Dialect/Coll/Transforms/LayoutPass.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLELIDEFIELDS
#include "memopt/Dialect/Coll/Transforms/Passes.h.inc"

namespace {
/// The fields of the new tuple. The first two also number the groups.
enum Side { kHot, kCold, kFree };

class Elision : public Regrouping {
public:
  using Regrouping::Regrouping;

private:
  bool appliesTo(Type type) const override { return isa<AssocType>(type); }
  bool choose(Records &records, const PartReporter &report) const override;
  std::string describe(const Records &records) const override {
    return "moved fields " + listFields(records.groups[kCold]) + " aside";
  }
  Type getType(const Records &records, Type old) const override;
  void rewrite(const Records &records) const override;
};

/// Rewrites one op that visits a map whose cold fields have moved.
class LinkRewriter : VisitRewriter {
public:
  using VisitRewriter::VisitRewriter;

  void run();

private:
  using Values = SmallVector<Value, 2>;

  Path at(Side side, PathRef steps = {}) const {
    return join(prefix, fieldStep(side), steps);
  }
  Step getLinkStep() const { return fieldStep(records.groups[kHot].count()); }
  Path getLinkPath() const { return at(kHot, {rest[0], getLinkStep()}); }
  Value index(int64_t value) {
    return arith::ConstantIndexOp::create(*this, value);
  }
  Value isZero(Value value) {
    return arith::CmpIOp::create(*this, arith::CmpIPredicate::eq, value,
                                 index(0));
  }
  Value append(Value base, Side side, ArrayRef<Value> element = {}) {
    return InsertOp::create(*this, base, at(side, Step{Step::kEnd, {}}),
                            element);
  }
  /// Yields what `build` returns if `condition` is `wanted`, else `otherwise`.
  Values when(Value condition, bool wanted, const Values &otherwise,
              function_ref<Values()> build);

  Values allocateRecord(Value base);
  Value releaseRecord(Value base);
  void redirect(PathOpInterface access, Value base, Value link, PathRef steps);
  void rewriteFieldAccess();
  void rewriteLoop();
};
} // namespace

bool Elision::choose(Records &records, const PartReporter &report) const {
  auto decline = [&](const Twine &why) {
    report.missed(records.part, why);
    return false;
  };
  unsigned count = records.getNumFields();
  Fields movable(count, true);
  for (auto &[loop, element] : records.loops) {
    if (!element.isClosed)
      return decline("a loop uses whole elements");
    if (isa<UpdateOp>(loop) || element.written.any())
      movable.reset(element.used);
  }
  if (llvm::any_of(records.part->visits, [](Part::Visit visit) {
        return visit.getRest() == 0 &&
               isa<InsertRangeOp, IntersectOp, SubtractOp>(*visit.op);
      }))
    return decline("it is merged with another");

  auto key = double(estimateBytes(records.part->getKey()->type));
  auto getCost = [&](const Fields &cold) {
    constexpr double kLink = 8, kAllocation = 100;
    double hot =
        key + double(records.getBytes(~cold)) + (cold.any() ? kLink : 0);
    double cost = cold.any() ? records.allocations * kAllocation : 0;
    for (const RecordAccess &access : records.accesses)
      cost +=
          access.weight * getMissCost(hot) +
          access.getWeight(cold) * getMissCost(double(records.getBytes(cold)));
    return cost;
  };
  // Tries the coldest field, the two coldest, and so on.
  auto order = llvm::to_vector(movable.set_bits());
  SmallVector<double> heat(count);
  for (const RecordAccess &access : records.accesses)
    for (unsigned field : order)
      heat[field] += access.fieldWeights[field];
  llvm::sort(order, [&](unsigned a, unsigned b) {
    return std::pair(heat[a], a) < std::pair(heat[b], b);
  });
  Fields cold(count);
  double least = force ? INFINITY : kWorthwhile * getCost(cold);
  for (unsigned field : order) {
    if (double cost = getCost(cold.set(field)); cost < least) {
      least = cost;
      records.groups = {~cold, cold};
    }
  }
  return !records.groups.empty() || decline("too few of its bytes are cold");
}

Type Elision::getType(const Records &records, Type old) const {
  MLIRContext *context = old.getContext();
  Type link = IndexType::get(context);
  auto hot =
      llvm::to_vector(records.select(records.groups[kHot]).getFieldTypes());
  hot.push_back(link);
  return TupleType::get(
      context,
      {AssocType::get(context, getKeyType(old), TupleType::get(context, hot),
                      ""),
       SeqType::get(context, records.select(records.groups[kCold]), ""),
       SeqType::get(context, link, "")});
}

LinkRewriter::Values LinkRewriter::when(Value condition, bool wanted,
                                        const Values &otherwise,
                                        function_ref<Values()> build) {
  auto branch = scf::IfOp::create(*this, TypeRange(ValueRange(otherwise)),
                                  condition, /*withElseRegion=*/true);
  InsertionGuard guard(*this);
  setInsertionPointToEnd(wanted ? branch.thenBlock() : branch.elseBlock());
  scf::YieldOp::create(*this, build());
  setInsertionPointToEnd(wanted ? branch.elseBlock() : branch.thenBlock());
  scf::YieldOp::create(*this, otherwise);
  return Values(branch.getResults());
}

/// Returns the new base, and the link of the element's own cold record.
LinkRewriter::Values LinkRewriter::allocateRecord(Value base) {
  Value link = ReadOp::create(*this, base, getLinkPath());
  return when(isZero(link), true, {base, link}, [&]() -> Values {
    Value stocked = when(isZero(SizeOp::create(*this, base, at(kFree))), true,
                         {base}, [&]() -> Values {
                           Value next = SizeOp::create(*this, base, at(kCold));
                           return {append(append(base, kCold), kFree, next)};
                         })[0];
    Step last = {
        Step::kIndex,
        arith::SubIOp::create(*this, SizeOp::create(*this, stocked, at(kFree)),
                              index(1))};
    Value fresh = ReadOp::create(*this, stocked, at(kFree, last));
    Value taken = RemoveOp::create(*this, stocked, at(kFree, last));
    return {WriteOp::create(*this, taken, getLinkPath(), fresh), fresh};
  });
}

Value LinkRewriter::releaseRecord(Value base) {
  Value exists = HasOp::create(*this, base, at(kHot, rest));
  Value link = when(exists, true, {index(0)}, [&]() -> Values {
    return {ReadOp::create(*this, base, getLinkPath())};
  })[0];
  return when(isZero(link), false, {base}, [&]() -> Values {
    Value zero = NewOp::create(*this, records.select(records.groups[kCold]),
                               ValueRange());
    Value wiped =
        WriteOp::create(*this, base, at(kCold, Step{Step::kIndex, link}), zero);
    return {append(wiped, kFree, link)};
  })[0];
}

/// Makes `access` follow `steps`, which start with a field, in a cold record.
void LinkRewriter::redirect(PathOpInterface access, Value base, Value link,
                            PathRef steps) {
  Step field = fieldStep(getRankIn(records.groups[kCold], steps[0].kind));
  access->setOperand(0, base);
  access.setPath(
      join(at(kCold, {{Step::kIndex, link}, field}), steps.drop_front()));
}

void LinkRewriter::rewriteFieldAccess() {
  const Fields &hot = records.groups[kHot];
  if (hot[rest[1].kind]) {
    op.setPath(
        join(at(kHot, {rest[0], fieldStep(getRankIn(hot, rest[1].kind))}),
             PathRef(rest).drop_front(2)));
    return;
  }
  Values place = {op.getBase()};
  if (asUpdate(op))
    place = allocateRecord(place[0]);
  else
    place.push_back(ReadOp::create(*this, place[0], getLinkPath()));
  redirect(op, place[0], place[1], PathRef(rest).drop_front());
}

void LinkRewriter::rewriteLoop() {
  const LoopElement &element = records.loops.at(op);
  op.setPath(at(kHot));
  for (Value version : element.versions)
    version.setType(getElementType(op.getTargetType()));
  for (PathOpInterface access : element.accesses) {
    if (records.groups[kHot][access.getSteps().front()]) {
      renumberFirstStep(access, records.groups[kHot]);
      continue;
    }
    setInsertionPoint(access);
    redirect(access, op.getBase(),
             ReadOp::create(*this, access.getBase(), getLinkStep()),
             access.getPath());
  }
}

void LinkRewriter::run() {
  if (rest.size() >= 2)
    return rewriteFieldAccess();
  if (isa<FoldOp, UpdateOp>(*op))
    return rewriteLoop();
  if (auto get = dyn_cast<GetOp>(*op))
    return turnIntoRead(get);
  if (isa<WriteOp, TakeOp, CopyOp, RefReadOp, RefWriteOp, RefTakeOp>(*op))
    return;

  Value base = op.getBase();
  if (isa<InsertOp>(*op))
    base = when(isZero(SizeOp::create(*this, base, at(kCold))), true, {base},
                [&]() -> Values { return {append(base, kCold)}; })[0];
  if (isa<RemoveOp>(*op))
    base = releaseRecord(base);
  if (isa<ClearOp>(*op))
    for (Side side : {kCold, kFree})
      base = ClearOp::create(*this, base, at(side));
  op->setOperand(0, base);
  op.setPath(at(kHot, rest));
}

void Elision::rewrite(const Records &records) const {
  for (Part::Visit visit : records.part->visits)
    LinkRewriter(records, visit).run();
}

namespace {
struct ElideFieldsPass
    : LayoutPass<impl::CollElideFieldsBase<ElideFieldsPass>> {
  using Base::Base;

  bool rewrite(LayoutEditor &editor) override {
    return Elision(force).run(editor,
                              PartReporter(getArgument(), "ElideFields"));
  }
};
} // namespace

} // namespace memopt::coll
