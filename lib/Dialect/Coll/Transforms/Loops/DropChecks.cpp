//===- DropChecks.cpp - Drop the checks that cannot fail ------------------===//
//
// Marks an op `coll.unchecked` if each step of its path is known to exist:
//
//     scf.for %i = %c0 to %size ... { coll.read %s[%i] }   // %size is that of
//     %s
//
// A step exists if a loop over its collection, a `has`, or a comparison with
// the size has shown that it does in an earlier value of the collection, and no
// update since then may have taken it away.
//
//===----------------------------------------------------------------------===//

#include "LoopUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLDROPCHECKS
#include "memopt/Dialect/Coll/Transforms/LoopPasses.h.inc"

/// Returns true if the last step of `path` exists in the base of `op`, given
/// that the others do.
static bool exists(PathOpInterface op, PathRef path, const KnownFacts &facts,
                   const LayoutAnalysis &layouts) {
  Step step = path.back();
  PathRef parent = path.drop_back();
  if (step.kind != Step::kIndex)
    return step.isField();
  auto isStep = [&](Value value) {
    return mustBeEqual(stripIndexCasts(value), stripIndexCasts(step.value));
  };
  auto comesFrom = [&](Value base) {
    return findOrigin(
        op.getBase(), layouts, [&](Value each) { return each == base; },
        [&](PathOpInterface update) {
          return keepsShape(update, parent) ||
                 (isa<InsertOp>(*update) &&
                  isSamePath(getRequiredPath(update), parent));
        });
  };

  Type container = op.getTypeAt(parent.size());
  auto array = dyn_cast<ArrayType>(container);
  auto fitsArray = [&](Value value, int64_t slack) {
    APInt number;
    return array && matchPattern(value, m_ConstantInt(&number)) &&
           number.ult(array.getSize() + slack);
  };
  if (fitsArray(step.value, 0))
    return true;
  for (const KnownFacts::Exists &fact : facts.elements)
    if (fact.base.getType() == op.getBase().getType() &&
        fact.path.size() >= path.size() && startsWith(fact.path, parent) &&
        fact.path[parent.size()].kind == Step::kIndex &&
        isStep(fact.path[parent.size()].value) && comesFrom(fact.base))
      return true;
  return !isa<AssocType>(container) &&
         llvm::any_of(facts.orders, [&](const KnownFacts::Less &order) {
           auto size = stripIndexCasts(order.rhs).getDefiningOp<SizeOp>();
           return !order.isSigned && isStep(order.lhs) &&
                  (fitsArray(order.rhs, 1) ||
                   (size &&
                    size.getBase().getType() == op.getBase().getType() &&
                    isSamePath(size.getPath(), parent) &&
                    comesFrom(size.getBase())));
         });
}

namespace {
struct DropChecksPass : LayoutPass<impl::CollDropChecksBase<DropChecksPass>> {
  using Base::Base;

  bool rewrite(LayoutEditor &editor) override {
    const LayoutAnalysis &layouts = editor.getLayouts();
    DominanceInfo dominance;
    SmallVector<Operation *> tests;
    bool changed = false;
    for (FunctionOpInterface function : layouts.getFunctions()) {
      function.walk([&](PathOpInterface op) {
        // The others also check a range, a cursor or a ref.
        if (!isa<ReadOp, GetOp, WriteOp, TakeOp, SizeOp, HasOp, ClearOp,
                 InsertOp>(*op) ||
            op->hasAttr(kUncheckedAttrName))
          return;
        Path path = isa<HasOp>(*op) ? op.getPath() : getRequiredPath(op);
        if (existsWherever(path, {}) ||
            (isa<InsertOp>(*op) && op.getSteps().back() != Step::kEnd &&
             isa<SeqType>(op.getTypeAt(path.size()))))
          return;
        KnownFacts facts(op, dominance);
        for (size_t depth = 1; depth <= path.size(); ++depth)
          if (!exists(op, PathRef(path).take_front(depth), facts, layouts))
            return isa<HasOp>(*op) || !remarks
                       ? void()
                       : reportMissed(op, "nothing shows that step " +
                                              Twine(depth) + " exists");
        if (remarks)
          reportPassed(op, isa<HasOp>(*op) ? "the element is surely there"
                                           : "dropped the check");
        changed = true;
        if (isa<HasOp>(*op))
          tests.push_back(op);
        else
          op->setDiscardableAttr(kUncheckedAttrName,
                                 UnitAttr::get(&getContext()));
      });
    }
    IRRewriter rewriter(&getContext());
    for (Operation *test : tests) {
      rewriter.setInsertionPoint(test);
      rewriter.replaceOpWithNewOp<arith::ConstantIntOp>(test, 1, 1);
    }
    return changed;
  }
};
} // namespace

} // namespace memopt::coll
