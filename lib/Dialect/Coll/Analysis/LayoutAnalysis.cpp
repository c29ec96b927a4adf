//===- LayoutAnalysis.cpp - Which values meet, and so share a layout ------===//
//
// Finds which collections must change their layout together. A value of a coll
// type is a tree of *parts*, one for each level of its type: `!coll.assoc<i64,
// !coll.seq<f32>>` has parts for the assoc, its key, the seq and the `f32`. A
// part with a scalar type is a *slot*.
//
// Wherever the verifier needs two types to be equal, as at a branch or a call,
// their trees are unified, as in Steensgaard's analysis. A part is *pinned* if
// something outside our control fixes its type, such as a public signature.
// Scalar values are not unified: the analysis only lists where they enter and
// leave slots, and the phis between.
//
// Invariant: if all members of an unpinned part get one new type, only the ops
// that visit that part, or that make one of its values, need rewriting.
//
// Complexity: almost linear in the number of values times the size of a type.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Coll/Analysis/LayoutAnalysis.h"
#include "llvm/Support/DebugLog.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace memopt::coll {

bool isCollType(Type type) {
  return isa<SeqType, AssocType, TupleType, ArrayType, RefType, OpaqueType>(
      type);
}

bool usesCollections(FunctionOpInterface function) {
  WalkResult search = function->walk([](Block *block) {
    return WalkResult(
        failure(llvm::any_of(block->getArgumentTypes(), isCollType) ||
                llvm::any_of(*block, [](Operation &op) {
                  return llvm::any_of(op.getResultTypes(), isCollType);
                })));
  });
  return search.wasInterrupted();
}

bool hasWordKeys(Type assoc) {
  Type key = getKeyType(assoc);
  return key.isIndex() ||
         (key.isInteger() && key.getIntOrFloatBitWidth() <= 64);
}

Type withImplementation(Type assoc, StringRef name) {
  return AssocType::get(assoc.getContext(), getKeyType(assoc),
                        getElementType(assoc), name);
}

uint64_t estimateBytes(Type type) {
  if (isCollection(type))
    return 8 * getImplementation(type).headerWords;
  if (auto array = dyn_cast<ArrayType>(type))
    return array.getSize() * estimateBytes(array.getElementType());
  if (isa<TupleType, NoneType>(type))
    return llvm::sum_of(llvm::map_range(getChildTypes(type), estimateBytes));
  if (!type.isIntOrFloat())
    return 8;
  return llvm::PowerOf2Ceil(llvm::divideCeil(type.getIntOrFloatBitWidth(), 8));
}

std::optional<uint64_t> getConstantKey(Value value) {
  if (isa_and_present<LLVM::PoisonOp, LLVM::UndefOp, ub::PoisonOp>(
          value.getDefiningOp()))
    return 0;
  // An `llvm.mlir.constant` may hold an attribute of another type than its own.
  IntegerAttr constant;
  if (!value.getType().isIntOrIndex() ||
      !matchPattern(value, m_Constant(&constant)) ||
      constant.getType() != value.getType())
    return std::nullopt;
  return constant.getValue().tryZExtValue();
}

SetVector<Part *> Part::getHolders() {
  SetVector<Part *> holders;
  holders.insert(this);
  for (size_t next = 0; next < holders.size(); ++next)
    holders.insert_range(holders[next]->parents);
  return holders;
}

Operation *Part::getSite() const {
  const Part *part =
      *llvm::find_if(const_cast<Part *>(this)->getHolders(), [](Part *each) {
        return !each->visits.empty() || !each->values.empty();
      });
  if (!part->visits.empty())
    return part->visits.front().op;
  Value value = part->values.front();
  return value.getDefiningOp() ? value.getDefiningOp()
                               : value.getParentBlock()->getParentOp();
}

bool isZero(Operation *op) {
  return isa<RefNullOp>(op) ||
         (isa<NewOp, ub::PoisonOp>(op) && op->getNumOperands() == 0 &&
          isCollType(op->getResult(0).getType()));
}

bool pinsItsTarget(Operation *op) {
  return isa<OrderOpInterface, ReverseOp, FindOp, SliceOp, CursorLowerBoundOp>(
      op);
}

static bool hasKnownRegions(Operation *op) {
  return isa<FoldOp, UpdateOp, scf::ExecuteRegionOp, scf::ForOp, scf::IfOp,
             scf::IndexSwitchOp, scf::WhileOp>(op);
}

Operation *getScope(Operation *op) {
  do
    op = op->getParentOp();
  while (hasKnownRegions(op));
  return op;
}

class LayoutAnalysis::Builder {
public:
  Builder(LayoutAnalysis &layouts, Strings strings)
      : layouts(layouts), strings(strings) {}

  void run(ModuleOp module);

private:
  using Member = PointerUnion<OpOperand *, Value>;

  /// Whether a value of `type` has a part, and does not count as a scalar.
  bool hasPart(Type type) const {
    return isCollType(type) && (strings == Strings::AreSeqs || !isString(type));
  }
  bool entersScalar(Operation *op) const;
  Part *create(Type type, DenseMap<Type, Part *> &named);
  Part *find(Part *part);
  void unify(Part *a, Part *b);
  Part *get(Value value);
  void pin(Value value, Operation *by);

  /// Notes that `value` comes out of `part`, or that `use` goes into it.
  void noteLoad(Part *part, Value value);
  void noteStore(Part *part, OpOperand &use, bool isLookup = false);
  void notePathOp(PathOpInterface op);
  /// Returns false if `op` has no known meaning for its operands and results.
  bool noteCollOp(Operation *op);

  void link(Member a, Member b);
  void linkSignature(func::FuncOp function);
  void linkControlFlow(Operation *op);
  void buildPhiWebs();
  void pinTheUnknown(Operation *op, bool isKnown);
  void finish();

  LayoutAnalysis &layouts;
  Strings strings;
  DenseMap<Part *, Part *> leaders;
  llvm::EquivalenceClasses<void *> linked;
  SetVector<Member> members;
  DenseMap<Member, Operation *> crossings;
  /// Block arguments that also get values in a way that is not known.
  DenseSet<Value> opaque;
  SmallVector<std::pair<Part *, Operation *>> pins;
  SmallVector<PathOpInterface> pathOps;
};

//===----------------------------------------------------------------------===//
// Parts
//===----------------------------------------------------------------------===//

/// A tuple that holds itself is its own descendant.
Part *LayoutAnalysis::Builder::create(Type type,
                                      DenseMap<Type, Part *> &named) {
  if (Part *known = named.lookup(type))
    return known;
  Part *part = &layouts.storage.emplace_back();
  part->type = type;
  if (isNamedTuple(type))
    named[type] = part;
  if (hasPart(type))
    for (Type child : getChildTypes(type))
      part->children.push_back(create(child, named));
  return part;
}

Part *LayoutAnalysis::Builder::find(Part *part) {
  Part *root = part;
  while (Part *next = leaders.lookup(root))
    root = next;
  while (part != root)
    part = std::exchange(leaders[part], root);
  return root;
}

void LayoutAnalysis::Builder::unify(Part *a, Part *b) {
  a = find(a);
  b = find(b);
  if (a == b)
    return;
  leaders[b] = a;
  for (auto [x, y] : llvm::zip_equal(a->children, b->children))
    unify(x, y);
}

Part *LayoutAnalysis::Builder::get(Value value) {
  Part *&part = layouts.partOf[value];
  DenseMap<Type, Part *> named;
  if (!part)
    part = create(value.getType(), named);
  return part;
}

void LayoutAnalysis::Builder::pin(Value value, Operation *by) {
  if (hasPart(value.getType()))
    pins.emplace_back(get(value), by);
}

void LayoutAnalysis::Builder::noteLoad(Part *part, Value value) {
  if (!hasPart(value.getType()))
    part->loads.push_back(value);
  else
    unify(part, layouts.partOf.try_emplace(value, part).first->second);
}

void LayoutAnalysis::Builder::noteStore(Part *part, OpOperand &use,
                                        bool isLookup) {
  if (hasPart(use.get().getType()))
    unify(part, get(use.get()));
  else
    (isLookup ? part->lookups : part->stores).push_back(&use);
}

void LayoutAnalysis::Builder::notePathOp(PathOpInterface op) {
  Part *base = get(op.getBase());
  SmallVector<Part *> parts = layouts.trace(op);
  ArrayRef<int64_t> steps = op.getSteps();
  OpOperand *operand = &op->getOpOperand(0);
  for (auto [depth, kind] : llvm::enumerate(steps)) {
    operand += Step::takesValue(kind);
    if (kind == Step::kIndex && isa<AssocType>(parts[depth]->type))
      noteStore(parts[depth]->getKey(), *operand,
                !isa<InsertOp>(*op) || depth + 1 != steps.size());
  }
  pathOps.push_back(op);

  Part *target = parts.back();
  if (asUpdate(op))
    noteLoad(base, op->getResult(0));
  if (pinsItsTarget(op)) {
    pins.emplace_back(target, op);
    for (OpOperand *extra = operand + 1; extra != op->getOpOperands().end();
         ++extra)
      pin(extra->get(), op);
    for (Value result : op->getResults().drop_front(bool(asUpdate(op))))
      pin(result, op);
  }
  if (op->hasAttr(kCombinerAttrName))
    for (Value value : llvm::concat<Value>(
             ValueRange(op->getResults()),
             ValueRange(cast<FoldOp>(*op).getInits()),
             ValueRange(cast<FoldOp>(*op).getAccumulators()),
             ValueRange(op->getRegion(0).front().back().getOperands()))) {
      pin(value, op);
    }
  if (isa<WriteOp, InsertOp, InsertRangeOp, IntersectOp, SubtractOp,
          RefWriteOp>(*op) &&
      operand != &op->getOpOperands().back())
    noteStore(target, operand[1]);
  if (isa<ReadOp, GetOp, CopyOp, TakeOp, RefReadOp, RefTakeOp>(*op))
    noteLoad(target, op->getResults().back());
  if (isa<CursorKeyOp>(*op))
    noteLoad(parts[steps.size() - 1]->getKey(), op->getResult(0));
  if (isa<KeysOp>(*op))
    unify(target->getKey(), get(op->getResult(0))->getElement());
  if (!isa<FoldOp, UpdateOp>(*op))
    return;
  Block &body = op->getRegion(0).front();
  if (isa<AssocType>(target->type))
    noteLoad(target->getKey(), body.getArgument(0));
  if (!isa<NoneType>(target->getElement()->type))
    noteLoad(target->getElement(), body.getArgument(1));
  if (isa<UpdateOp>(*op))
    noteStore(target->getElement(), body.getTerminator()->getOpOperand(0));
}

/// Whether `op` looks into a string that counts as a scalar.
bool LayoutAnalysis::Builder::entersScalar(Operation *op) const {
  if (strings == Strings::AreSeqs)
    return false;
  if (isa<NewOp>(op) || isZero(op)) {
    Type type = op->getResult(0).getType();
    for (size_t level = 1; level < op->getNumOperands() && !isString(type);
         ++level)
      type = getElementType(type);
    return isString(type);
  }
  auto access = dyn_cast<PathOpInterface>(op);
  if (!access)
    return false;
  size_t steps = access.getSteps().size();
  for (size_t depth = 0; depth < steps; ++depth)
    if (isString(access.getTypeAt(depth)))
      return true;
  return isString(access.getTargetType()) &&
         !isa<GetOp, WriteOp, InsertOp, RemoveOp, TakeOp, HasOp, CursorFindOp,
              CursorKeyOp, RefReadOp, RefWriteOp, RefTakeOp>(op);
}

bool LayoutAnalysis::Builder::noteCollOp(Operation *op) {
  if (entersScalar(op))
    return false;
  if (pinsItsTarget(op) ||
      isa<IntersectOp, SubtractOp, ReadOp, GetOp, SizeOp, HasOp, CopyOp, KeysOp,
          WriteOp, InsertOp, RemoveOp, InsertRangeOp, RemoveRangeOp, ClearOp,
          ReserveOp, TakeOp, FoldOp, UpdateOp, CursorFirstOp, CursorLastOp,
          CursorNextOp, CursorPreviousOp, CursorFindOp, CursorKeyOp, RefReadOp,
          RefWriteOp, RefTakeOp>(op)) {
    notePathOp(cast<PathOpInterface>(op));
  } else if (isa<RefEqualOp>(op)) {
    unify(get(op->getOperand(0)), get(op->getOperand(1)));
  } else if (isa<RefNewOp, NewOp>(op) || isZero(op)) {
    Part *made = get(op->getResult(0));
    if (isa<RefNewOp>(op) && op->getNumOperands())
      noteStore(made->getElement(), op->getOpOperand(0));
  } else {
    return isa<YieldOp, DeleteOp, RefFreeOp>(op);
  }
  return true;
}

//===----------------------------------------------------------------------===//
// Phi webs
//===----------------------------------------------------------------------===//

void LayoutAnalysis::Builder::link(Member a, Member b) {
  members.insert(a);
  members.insert(b);
  linked.unionSets(a.getOpaqueValue(), b.getOpaqueValue());
}

void LayoutAnalysis::Builder::linkSignature(func::FuncOp function) {
  // The first member at each position stands for that position.
  SmallVector<Member> arguments, results, unwound;
  auto add = [&](SmallVector<Member> &firsts, size_t position, Member member) {
    if (position == firsts.size())
      firsts.push_back(member);
    link(firsts[position], member);
    crossings[member] = function;
  };
  auto addValues = [&](SmallVector<Member> &firsts, ValueRange values) {
    for (auto [position, value] : llvm::enumerate(values))
      add(firsts, position, value);
  };
  auto addUses = [&](SmallVector<Member> &firsts,
                     MutableArrayRef<OpOperand> uses) {
    for (auto [position, use] : llvm::enumerate(uses))
      add(firsts, position, &use);
  };

  addValues(arguments, function.getArguments());
  for (Block &block : function.getBody()) {
    if (isa<func::ReturnOp>(block.back()))
      addUses(results, block.back().getOpOperands());
    if (isa<ResumeOp>(block.back()))
      addUses(unwound, block.back().getOpOperands().drop_front());
  }
  bool resumes = !unwound.empty();
  for (Operation *call : layouts.calls.getCallers(function)) {
    addUses(arguments,
            call->getOpOperands().take_front(function.getNumArguments()));
    addValues(results, call->getResults());
    auto invoke = dyn_cast<InvokeOp>(call);
    if (!invoke)
      continue;
    addValues(results, invoke.getNormalDest()->getArguments().take_front(
                           function.getNumResults()));
    // Without a resume these are zeros, whose types each invoke chooses.
    SmallVector<Member> zeros;
    addValues(resumes ? unwound : zeros,
              invoke.getUnwindDest()->getArguments().take_front(
                  invoke.getUnwindTypes().size()));
  }
}

void LayoutAnalysis::Builder::linkControlFlow(Operation *op) {
  if (isa<arith::SelectOp, LLVM::SelectOp>(op)) {
    for (OpOperand &choice : op->getOpOperands().drop_front())
      link(&choice, Value(op->getResult(0)));
  } else if (auto loop = dyn_cast<scf::ForOp>(op)) {
    // All four have one type, however often the loop is known to run.
    for (auto [init, argument, next, result] :
         llvm::zip_equal(loop.getInitArgsMutable(), loop.getRegionIterArgs(),
                         *loop.getYieldedValuesMutable(), loop.getResults()))
      for (Member member : {Member(&init), Member(&next), Member(argument)})
        link(Value(result), member);
  } else if (hasKnownRegions(op) && !op->hasAttr(kCombinerAttrName)) {
    RegionBranchSuccessorMapping mapping;
    cast<RegionBranchOpInterface>(op).getSuccessorOperandInputMapping(mapping);
    auto linkOperands = [&](Operation *from) {
      for (OpOperand &use : from->getOpOperands())
        for (Value value : mapping.lookup(&use))
          link(&use, value);
    };
    linkOperands(op);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        linkOperands(&block.back());
  }

  auto branch = dyn_cast<BranchOpInterface>(op);
  for (auto [number, block] : llvm::enumerate(op->getSuccessors())) {
    if (!branch) {
      opaque.insert_range(block->getArguments());
      continue;
    }
    SuccessorOperands operands = branch.getSuccessorOperands(number);
    for (BlockArgument argument : block->getArguments()) {
      unsigned position = argument.getArgNumber();
      if (!operands.isOperandProduced(position))
        link(&op->getOpOperand(operands.getOperandIndex(position)), argument);
      else if (!layouts.open.contains(layouts.calls.getCallee(op)))
        opaque.insert(argument);
    }
  }
}

void LayoutAnalysis::Builder::buildPhiWebs() {
  llvm::MapVector<void *, SmallVector<Member>> groups;
  for (Member member : members)
    groups[linked.getLeaderValue(member.getOpaqueValue())].push_back(member);
  for (ArrayRef<Member> group : llvm::make_second_range(groups)) {
    PhiWeb web;
    SmallPtrSet<Operation *, 2> crossed;
    SmallVector<Value> values;
    for (Member member : group) {
      if (auto *use = dyn_cast<OpOperand *>(member))
        values.push_back(web.inputs.emplace_back(use)->get());
      else
        values.push_back(web.outputs.emplace_back(cast<Value>(member)));
      if (Operation *function = crossings.lookup(member))
        crossed.insert(web.function = function);
    }
    if (crossed.size() > 1 || llvm::any_of(web.outputs, [&](Value value) {
          return opaque.contains(value);
        }))
      continue;
    if (hasPart(values.front().getType()))
      for (Value value : values)
        noteLoad(get(values.front()), value);
    PhiWeb *kept = &layouts.webs.emplace_back(std::move(web));
    for (OpOperand *use : kept->inputs)
      layouts.webOf[use] = kept;
    for (Value value : kept->outputs)
      layouts.webOf[value.getAsOpaquePointer()] = kept;
  }
}

//===----------------------------------------------------------------------===//
// The whole analysis
//===----------------------------------------------------------------------===//

/// What is neither in a phi web nor explained by a coll op must stay.
void LayoutAnalysis::Builder::pinTheUnknown(Operation *op, bool isKnown) {
  if (!isKnown) {
    for (OpOperand &use : op->getOpOperands())
      if (!layouts.getPhiWeb(&use))
        pin(use.get(), op);
    for (Value result : op->getResults())
      if (!layouts.getPhiWeb(result))
        pin(result, op);
  }
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (Value argument : block.getArguments())
        if (!isKnown && !layouts.getPhiWeb(argument))
          pin(argument, op);
}

void LayoutAnalysis::Builder::finish() {
  for (Part &part : layouts.storage) {
    Part *leader = find(&part);
    if (leader != &part) {
      leader->loads.append(part.loads);
      leader->stores.append(part.stores);
      leader->lookups.append(part.lookups);
      continue;
    }
    layouts.parts.push_back(leader);
    for (Part *&child : part.children) {
      child = find(child);
      child->parents.push_back(leader);
    }
  }
  for (auto &[value, part] : layouts.partOf) {
    part = find(part);
    part->values.push_back(value);
  }
  for (PathOpInterface op : pathOps)
    for (auto [depth, part] : llvm::enumerate(layouts.trace(op)))
      part->visits.push_back({op, unsigned(depth)});

  for (Part *part : layouts.parts) {
    for (Value load : part->loads)
      layouts.slotOf[load] = part;
    // All of a key counts when keys are compared. A named tuple stays whole
    // too.
    if (isa<AssocType>(part->type) && hasPart(part->getKey()->type) &&
        !isa<RefType>(part->getKey()->type))
      pins.emplace_back(part->getKey(), part->getSite());
    if (isNamedTuple(part->type))
      pins.emplace_back(part, part->getSite());
  }
  for (auto [part, by] : pins)
    if (!find(part)->pinnedBy)
      find(part)->pinnedBy = by;
  for (SmallVector<Part *> worklist = layouts.parts; !worklist.empty();) {
    Part *part = worklist.pop_back_val();
    for (Part *child : part->children) {
      auto before =
          std::tuple(child->pinnedBy, child->isInContainer, child->isInObject);
      child->pinnedBy = child->pinnedBy ? child->pinnedBy : part->pinnedBy;
      child->isInContainer |= part->isInContainer || getElementType(part->type);
      child->isInObject |= part->isInObject || isa<RefType>(part->type);
      if (before !=
          std::tuple(child->pinnedBy, child->isInContainer, child->isInObject))
        worklist.push_back(child);
    }
  }
}

void LayoutAnalysis::Builder::run(ModuleOp module) {
  DenseSet<Operation *> scopes;
  for (auto function : module.getOps<FunctionOpInterface>()) {
    if (!usesCollections(function))
      continue;
    layouts.functions.push_back(function);
    if (isa<func::FuncOp, LLVM::LLVMFuncOp>(function))
      scopes.insert(function);
  }
  auto isInKnownScope = [&](Operation *op) {
    return scopes.contains(getScope(op));
  };
  for (FunctionOpInterface function : layouts.functions) {
    if (!layouts.calls.areAllCallersKnown(function) ||
        !llvm::all_of(layouts.calls.getCallers(function), isInKnownScope) ||
        (llvm::none_of(function.getArgumentTypes(), isCollType) &&
         llvm::none_of(function.getResultTypes(), isCollType)))
      continue;
    layouts.open.insert(function);
    linkSignature(cast<func::FuncOp>(function));
  }

  SmallVector<std::pair<Operation *, bool>> ops;
  for (FunctionOpInterface function : layouts.functions) {
    function->walk<WalkOrder::PreOrder>([&](Operation *op) {
      bool isInScope = op != function && isInKnownScope(op);
      if (isInScope)
        linkControlFlow(op);
      ops.emplace_back(op, isInScope && noteCollOp(op));
    });
  }
  buildPhiWebs();
  for (auto [op, isKnown] : ops)
    pinTheUnknown(op, isKnown);
  finish();
}

LayoutAnalysis::LayoutAnalysis(ModuleOp module, Strings strings)
    : calls(module) {
  Builder(*this, strings).run(module);
  LDBG("coll-layouts") << parts.size() << " parts in " << functions.size()
                       << " functions, of which "
                       << llvm::count_if(parts, std::mem_fn(&Part::pinnedBy))
                       << " are pinned";
}

SmallVector<Part *> LayoutAnalysis::trace(PathOpInterface op) const {
  Part *base = getPart(op.getBase());
  SmallVector<Part *> passed = {isa<RefType>(base->type) ? base->getElement()
                                                         : base};
  for (int64_t kind : op.getSteps())
    passed.push_back(passed.back()->children[std::max<int64_t>(kind, 0)]);
  return passed;
}

} // namespace memopt::coll
