//===- DeadFields.cpp - Remove the fields that nothing observes -----------===//
//
// Idea: mark and sweep, over scalars and fields together. A field is live once
// a live query reads it. An update inside a field is live only once the field
// is, so a field that only feeds itself stays dead. Moving a whole tuple makes
// no field live, since its source and its target are one part.
//
// The condition of a branch is live only once the branch decides something: it
// encloses a live op, or its arms yield different live values. That catches
// `if (x > r.largest) r.largest = x`. The arms must hold no loop.
//
// Invariant: no live op uses a dead value, and either arm of a branch with a
// dead condition does the same once the dead ops are erased.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Coll/Transforms/LayoutPass.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLDEADFIELDS
#include "memopt/Dialect/Coll/Transforms/Passes.h.inc"

namespace {
using Field = std::pair<Part *, int64_t>;

/// A two-way branch, with all that runs before its arms meet again.
struct Decision {
  Operation *branch;
  SetVector<Operation *> inside;
  SmallVector<Value> merged;
};

class FieldLiveness {
public:
  explicit FieldLiveness(const LayoutAnalysis &layouts);

  bool isLive(Field field) const {
    return field.first->pinnedBy || liveFields.contains(field);
  }

  /// Erases the dead ops, and renumbers the fields in the paths of the others.
  void sweep();

private:
  SmallVector<Field> getFields(Operation *op) const;
  void classify(Operation *op);
  void addDecision(Operation *branch);
  bool decidesNothing(const Decision &decision) const;
  void markOp(Operation *op);
  void markField(Field field);
  void markValue(Value value);
  void propagate();

  const LayoutAnalysis &layouts;
  PostDominanceInfo postDominance;
  /// The ops that go unless they are marked.
  SetVector<Operation *> removable;
  DenseMap<Field, SmallVector<Operation *>> updatesOf;
  SmallVector<Decision> decisions;
  /// Branches whose conditions are not yet known to matter.
  DenseSet<Operation *> undecided;
  DenseSet<Operation *> liveOps;
  DenseSet<Field> liveFields;
  DenseSet<Value> liveValues;
  SmallVector<Value> worklist;
};
} // namespace

/// Returns true if `op` changes a part, and yields nothing of it.
static bool isPlainUpdate(Operation *op) {
  return isa<RefWriteOp>(op) ||
         (asUpdate(op) && !isa<UpdateOp>(op) && op->getNumResults() == 1);
}

SmallVector<Field> FieldLiveness::getFields(Operation *op) const {
  SmallVector<Field> fields;
  if (auto pathOp = dyn_cast<PathOpInterface>(op))
    for (auto [part, kind] :
         llvm::zip(layouts.trace(pathOp), pathOp.getSteps()))
      if (kind >= 0 && !part->pinnedBy)
        fields.emplace_back(part, kind);
  return fields;
}

/// Collects the ops on all paths from `block` to `end`. Fails on a cycle.
static bool collectArm(Block *block, Block *end, Decision &decision,
                       SmallVectorImpl<Block *> &path) {
  constexpr size_t kMostOps = 256;
  if (block == end)
    return true;
  if (llvm::is_contained(path, block) || decision.inside.size() > kMostOps ||
      block->getNumSuccessors() == 0)
    return false;
  if (decision.inside.contains(&block->back()))
    return true;
  block->walk([&](Operation *op) { decision.inside.insert(op); });
  path.push_back(block);
  bool ends = llvm::all_of(block->getSuccessors(), [&](Block *next) {
    return collectArm(next, end, decision, path);
  });
  path.pop_back();
  return ends;
}

void FieldLiveness::addDecision(Operation *branch) {
  Decision decision = {
      branch, {}, llvm::to_vector_of<Value>(branch->getResults())};
  branch->walk([&](Operation *op) { decision.inside.insert(op); });
  if (!isa<scf::IfOp>(branch)) {
    DominanceInfoNode *node = postDominance.getNode(branch->getBlock());
    Block *end =
        node && node->getIDom() ? node->getIDom()->getBlock() : nullptr;
    SmallVector<Block *> path = {branch->getBlock()};
    if (!end || !llvm::all_of(branch->getSuccessors(), [&](Block *next) {
          return collectArm(next, end, decision, path);
        }))
      return;
    llvm::append_range(decision.merged, end->getArguments());
  }
  undecided.insert(branch);
  decisions.push_back(std::move(decision));
}

bool FieldLiveness::decidesNothing(const Decision &decision) const {
  for (Operation *op : decision.inside)
    if (!isa<cf::BranchOp, LLVM::BrOp, scf::YieldOp>(op) &&
        !undecided.contains(op) && liveOps.contains(op))
      return false;
  return llvm::all_of(decision.merged, [&](Value merged) {
    if (!liveValues.contains(merged))
      return true;
    if (!layouts.getPhiWeb(merged))
      return false;
    // Goes back to the values from before the branch.
    SetVector<Value> values;
    auto addInputs = [&](Value value) {
      for (OpOperand *input : layouts.getPhiWeb(value)->inputs)
        if (decision.inside.contains(input->getOwner()))
          values.insert(input->get());
    };
    addInputs(merged);
    unsigned sources = 0;
    for (size_t next = 0; next < values.size(); ++next) {
      Value value = values[next];
      Operation *op = value.getDefiningOp();
      Operation *place = op ? op : &value.getParentBlock()->back();
      if (!decision.inside.contains(place) || (!op && place == decision.branch))
        ++sources;
      else if (op && isPlainUpdate(op))
        values.insert(op->getOperand(0));
      else if (layouts.getPhiWeb(value))
        addInputs(value);
      else
        return false;
    }
    return sources == 1;
  });
}

void FieldLiveness::markValue(Value value) {
  if (liveValues.insert(value).second)
    worklist.push_back(value);
}

void FieldLiveness::markField(Field field) {
  if (!liveFields.insert(field).second)
    return;
  for (Operation *update : updatesOf.lookup(field))
    if (llvm::all_of(getFields(update), [&](Field on) { return isLive(on); }))
      markOp(update);
}

void FieldLiveness::markOp(Operation *op) {
  if (!liveOps.insert(op).second)
    return;
  for (Field field : getFields(op))
    markField(field);
  for (OpOperand &use : op->getOpOperands()) {
    const PhiWeb *web = layouts.getPhiWeb(&use);
    bool isCondition = use.getOperandNumber() == 0 && undecided.contains(op);
    if (!isCondition && (!web || web->function))
      markValue(use.get());
  }
}

void FieldLiveness::propagate() {
  while (!worklist.empty()) {
    Value value = worklist.pop_back_val();
    Operation *op = value.getDefiningOp();
    if (op && !isPlainUpdate(op))
      markOp(op);
    if (const PhiWeb *web = layouts.getPhiWeb(value))
      for (OpOperand *input : web->inputs)
        markValue(input->get());
  }
}

void FieldLiveness::classify(Operation *op) {
  if (isa<scf::IfOp, cf::CondBranchOp, LLVM::CondBrOp>(op))
    addDecision(op);
  if (isPlainUpdate(op)) {
    for (Field field : getFields(op)) {
      updatesOf[field].push_back(op);
      removable.insert(op);
    }
  } else if (op->getNumRegions() == 0 && wouldOpBeTriviallyDead(op)) {
    removable.insert(op);
  }
}

FieldLiveness::FieldLiveness(const LayoutAnalysis &layouts) : layouts(layouts) {
  for (FunctionOpInterface function : layouts.getFunctions())
    function->walk([&](Operation *op) { classify(op); });
  for (FunctionOpInterface function : layouts.getFunctions())
    function->walk([&](Operation *op) {
      if (!removable.contains(op) && !isa<LLVM::DbgValueOp>(op))
        markOp(op);
    });
  for (Part *part : layouts.getParts())
    for (Value value : part->values)
      markValue(value);
  do {
    propagate();
    for (const Decision &decision : decisions)
      if (undecided.contains(decision.branch) && !decidesNothing(decision)) {
        undecided.erase(decision.branch);
        markValue(decision.branch->getOperand(0));
      }
  } while (!worklist.empty());
}

void FieldLiveness::sweep() {
  for (const Decision &decision : decisions) {
    Operation *branch = decision.branch;
    OpBuilder builder(branch);
    if (undecided.contains(branch))
      branch->setOperand(
          0, arith::ConstantIntOp::create(builder, branch->getLoc(), 0, 1));
  }
  for (Operation *op : liveOps) {
    auto pathOp = dyn_cast<PathOpInterface>(op);
    if (!pathOp)
      continue;
    SmallVector<int64_t> steps(pathOp.getSteps());
    for (auto [part, kind] : llvm::zip(layouts.trace(pathOp), steps))
      for (int64_t before = kind - 1; before >= 0; --before)
        kind -= !isLive({part, before});
    pathOp.setSteps(steps);
  }
  removable.remove_if([&](Operation *op) { return liveOps.contains(op); });
  for (Operation *op : removable)
    if (asUpdate(op))
      op->getResult(0).replaceAllUsesWith(op->getOperand(0));
  for (Operation *op : removable)
    op->dropAllReferences();
  for (Operation *op : removable) {
    OpBuilder builder(op);
    // Debug info may be left, and branches to arguments that nothing uses.
    for (Value result : op->getResults())
      if (!result.use_empty())
        result.replaceAllUsesWith(
            ub::PoisonOp::create(builder, op->getLoc(), result.getType()));
    op->erase();
  }
}

namespace {
struct DeadFieldsPass : LayoutPass<impl::CollDeadFieldsBase<DeadFieldsPass>> {
  bool rewrite(LayoutEditor &editor) override {
    const LayoutAnalysis &layouts = editor.getLayouts();
    PartReporter report(getArgument(), "DeadFields");
    auto isRecord = [](Part *part) { return isa<TupleType>(part->type); };
    if (llvm::none_of(layouts.getParts(), isRecord))
      return false;
    FieldLiveness liveness(layouts);
    bool changes = false;
    for (Part *part : llvm::make_filter_range(layouts.getParts(), isRecord)) {
      if (!report.isFree(part))
        continue;
      SmallVector<std::string> dead;
      for (int64_t number : llvm::seq<int64_t>(part->children.size()))
        if (!liveness.isLive({part, number}))
          dead.push_back(std::to_string(number));
      if (dead.empty())
        report.missed(part, "every field is observed");
      else
        report.passed(part, "removed fields " + llvm::join(dead, ", "));
      changes |= !dead.empty();
    }
    if (!changes)
      return false;
    editor.retype([&](Part *part, Type type) -> Type {
      if (!isRecord(part))
        return type;
      SmallVector<Type> kept;
      for (auto [number, field] :
           llvm::enumerate(cast<TupleType>(type).getFieldTypes()))
        if (liveness.isLive({part, number}))
          kept.push_back(field);
      return TupleType::get(&getContext(), kept);
    });
    liveness.sweep();
    return true;
  }
};
} // namespace

} // namespace memopt::coll
