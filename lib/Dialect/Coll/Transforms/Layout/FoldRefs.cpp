//===- FoldRefs.cpp - Replace refs as keys with their positions -----------===//
//
// Replaces keys that are refs with their positions in a seq. For
// `weights[nodes[i]]`, the key becomes `i`, which FoldKeys.cpp can then index
// by.
//
// If a seq holds each ref at most once, two of its refs are equal exactly if
// their positions are. All keys must come from one value of that seq, which is
// computed once while the assoc lives, and no key may be read back.
//
//===----------------------------------------------------------------------===//

#include "FoldRefs.h"

#include "memopt/Dialect/Coll/Analysis/OpFrequencies.h"

using namespace mlir;

namespace memopt::coll {

/// Returns the seq that `ref` is an element of, and its position, or nulls.
static std::pair<Value, Value> findElement(Value ref) {
  if (auto read = ref.getDefiningOp<ReadOp>();
      read && isa<SeqType>(read.getBase().getType()) &&
      read.getSteps() == ArrayRef(Step::kIndex))
    return {read.getBase(), read.getIndices().front()};
  auto argument = dyn_cast<BlockArgument>(ref);
  auto fold =
      argument ? dyn_cast<FoldOp>(argument.getOwner()->getParentOp()) : nullptr;
  if (fold && argument.getArgNumber() == 1 &&
      isa<SeqType>(fold.getBase().getType()) && fold.getSteps().empty())
    return {fold.getBase(), fold.getBody()->getArgument(0)};
  return {};
}

/// Returns true if each element of `seq` was made just for its insertion.
static bool holdsDistinctRefs(Value seq, const LayoutAnalysis &layouts) {
  SetVector<Value> values;
  DenseSet<Operation *> objects;
  values.insert(seq);
  for (size_t next = 0; next < values.size(); ++next) {
    Operation *op = values[next].getDefiningOp();
    if (const PhiWeb *web = layouts.getPhiWeb(values[next])) {
      if (web->function || web->inputs.empty())
        return false;
      for (OpOperand *input : web->inputs)
        values.insert(input->get());
      continue;
    }
    if (isa_and_present<NewOp>(op) && op->getNumOperands() == 0)
      continue;
    if (auto insert = dyn_cast_if_present<InsertOp>(op)) {
      auto object = insert.getValue()
                        ? insert.getValue().getDefiningOp<RefNewOp>()
                        : nullptr;
      if (!object || object->getBlock() != op->getBlock() ||
          !objects.insert(object).second)
        return false;
    } else if (!isa_and_present<RemoveOp, RemoveRangeOp, ClearOp, ReserveOp>(
                   op)) {
      return false;
    }
    values.insert(op->getOperand(0));
  }
  return true;
}

static const char *findObstacle(Part *assoc, const LayoutAnalysis &layouts,
                                const OpFrequencies &frequencies) {
  Value seq;
  for (auto [op, depth] : assoc->visits) {
    Path path = op.getPath();
    if (path.size() == depth) {
      if (!isa<SizeOp, ClearOp, ReserveOp>(*op))
        return "it is traversed or copied";
      continue;
    }
    Value source = path[depth].kind == Step::kIndex
                       ? findElement(path[depth].value).first
                       : Value();
    if (!source || (seq && seq != source))
      return "its keys are not known to be the refs of one seq";
    seq = source;
  }
  if (!seq || !holdsDistinctRefs(seq, layouts))
    return "the seq of its keys may hold a ref twice";
  bool leaves = llvm::any_of(assoc->values, [&](Value value) {
    const PhiWeb *web = layouts.getPhiWeb(value);
    return web && web->function;
  });
  if (leaves || !assoc->parents.empty() ||
      frequencies.getCycle(&seq.getParentBlock()->back()))
    return "it may outlive the seq of its keys";
  return nullptr;
}

void foldRefKeys(LayoutEditor &editor, const PartReporter &report) {
  const LayoutAnalysis &layouts = editor.getLayouts();
  SetVector<Part *> chosen;
  for (Part *part : layouts.getParts()) {
    if (!isa<AssocType>(part->type) || !isa<RefType>(getKeyType(part->type)) ||
        !report.isOpen(part))
      continue;
    if (const char *obstacle =
            findObstacle(part, layouts, editor.getFrequencies())) {
      report.missed(part, obstacle);
      continue;
    }
    report.passed(part, "keyed by the positions of its refs");
    chosen.insert(part);
  }
  if (chosen.empty())
    return;
  MLIRContext *context = editor.getModule().getContext();
  editor.retype([&](Part *part, Type type) -> Type {
    return chosen.contains(part)
               ? AssocType::get(context, IndexType::get(context),
                                getElementType(type), "")
               : type;
  });
  for (Part *part : chosen) {
    for (auto [op, depth] : part->visits) {
      Path path = op.getPath();
      if (path.size() == depth)
        continue;
      path[depth].value = findElement(path[depth].value).second;
      op.setPath(path);
    }
  }
  editor.reanalyze();
}

} // namespace memopt::coll
