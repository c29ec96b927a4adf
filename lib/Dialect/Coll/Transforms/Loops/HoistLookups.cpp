//===- HoistLookups.cpp - Look a key up before the loop -------------------===//
//
// Looks a loop-invariant key up once, before the loop:
//
//     %at = coll.cursor.find %rates[%key]       // new
//     scf.for ... { coll.read %rates[at %at] }  // was %rates[%key]
//
// Only the lookup moves, and it cannot fault. The access stays where it is,
// with a cursor for its key, and faults there if the key was absent. The cursor
// holds while the loop inserts and removes no key of that assoc.
//
//===----------------------------------------------------------------------===//

#include "LoopUtils.h"
#include "memopt/Dialect/Coll/Transforms/Utils.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLHOISTLOOKUPS
#include "memopt/Dialect/Coll/Transforms/LoopPasses.h.inc"

namespace {
struct HoistedLookup {
  PathOpInterface op;
  /// The number of steps up to and with the key.
  size_t depth;
  const Loop *loop;
  Value origin;
};

struct HoistLookupsPass
    : LayoutPass<impl::CollHoistLookupsBase<HoistLookupsPass>> {
  std::optional<HoistedLookup> plan(PathOpInterface op,
                                    const LayoutAnalysis &layouts,
                                    const OpFrequencies &frequencies);

  bool rewrite(LayoutEditor &editor) override {
    const LayoutAnalysis &layouts = editor.getLayouts();
    const OpFrequencies &frequencies = editor.getFrequencies();
    SmallVector<HoistedLookup> hoistings;
    for (FunctionOpInterface function : layouts.getFunctions())
      function.walk([&](PathOpInterface op) {
        if (std::optional<HoistedLookup> found = plan(op, layouts, frequencies))
          hoistings.push_back(*found);
      });

    // Keys may come from the ops that go, so those go last.
    IRRewriter rewriter(&getContext());
    DenseMap<std::pair<Operation *, Value>, Value> keys;
    SmallVector<Value> cursors =
        llvm::map_to_vector(hoistings, [&](HoistedLookup &each) -> Value {
          Path path(PathRef(each.op.getPath()).take_front(each.depth));
          rewriter.setInsertionPoint(each.loop->getEntryOp());
          // Equal lookups can be merged only if they have one frozen key.
          Value &key = keys[{each.loop->getEntryOp(), path.back().value}];
          if (!key)
            key = freeze(rewriter, each.op.getLoc(),
                         hoist(*each.loop, rewriter, path.back().value));
          path.back().value = key;
          return CursorFindOp::create(rewriter, each.op.getLoc(), each.origin,
                                      path);
        });
    for (auto [each, cursor] : llvm::zip_equal(hoistings, cursors)) {
      Path path = each.op.getPath();
      rewriter.setInsertionPoint(each.op);
      if (path.size() > each.depth || !isa<HasOp, CursorFindOp>(*each.op)) {
        path[each.depth - 1] = {Step::kFound, cursor};
        each.op.setPath(path);
      } else if (isa<HasOp>(*each.op)) {
        rewriter.replaceOpWithNewOp<arith::CmpIOp>(
            each.op, arith::CmpIPredicate::ne, cursor,
            arith::ConstantIntOp::create(rewriter, cursor.getLoc(), -1, 64));
      } else {
        rewriter.replaceOp(each.op, cursor);
      }
    }
    return !hoistings.empty();
  }
};
} // namespace

std::optional<HoistedLookup>
HoistLookupsPass::plan(PathOpInterface op, const LayoutAnalysis &layouts,
                       const OpFrequencies &frequencies) {
  Path path = op.getPath();
  size_t fields =
      llvm::find_if_not(path, std::mem_fn(&Step::isField)) - path.begin();
  if (fields == path.size() || path[fields].kind != Step::kIndex ||
      !isa<AssocType>(op.getTypeAt(fields)) ||
      isa<RefType>(op.getBase().getType()))
    return std::nullopt;

  std::optional<HoistedLookup> best;
  const char *obstacle = nullptr;
  for (const Loop *loop = frequencies.getLoop(op);
       isSimple(loop) && isInvariant(*loop, path[fields].value);
       loop = loop->getParent()) {
    Value origin = findOrigin(
        op.getBase(), layouts,
        [&](Value each) { return !loop->contains(each); },
        [&](PathOpInterface update) {
          return keepsShape(update, PathRef(path).take_front(fields));
        });
    if (!origin ||
        (path.size() == fields + 1 && isa<InsertOp, RemoveOp, ClaimOp>(*op)) ||
        !frequencies.getDominance().properlyDominates(origin,
                                                      loop->getEntryOp()))
      obstacle = "the loop may change the keys";
    // The loop may be short, and the lookup in it may hardly ever run.
    else if (frequencies.get(op) < frequencies.get(loop->getEntryOp()))
      obstacle = "it seems to run less often than the loop starts";
    if (obstacle)
      break;
    best = {op, fields + 1, loop, origin};
  }
  if (best)
    reportPassed(op, "moved the lookup before the loop");
  else if (obstacle)
    reportMissed(op, obstacle);
  return best;
}

} // namespace memopt::coll
