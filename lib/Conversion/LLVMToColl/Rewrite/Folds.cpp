//===- Folds.cpp - From loops over a root to folds and updates ------------===//
//
// A loop is raised if it counts from 0 to a vector's size, or steps a cursor
// through a table, and holds no invoke. It becomes a fold if it leaves the
// container's root alone, and an update if it touches the root only through the
// current element. The variables that it writes become accumulators, and so do
// the values that it carries or hands out. Any other exit than the end sets
// `until`, and a branch after the fold goes on from there.
//
//===----------------------------------------------------------------------===//

#include "Rewriter.h"
#include "Variables.h"
#include "memopt/Analysis/ControlFlow/Frequencies.h"
#include "memopt/Analysis/ControlFlow/InductionVariables.h"
#include "memopt/Utils/Speculation.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memopt::coll::lift {

namespace {
class LoopRaiser {
public:
  LoopRaiser(Block *header, SetVector<Block *> blocks)
      : header(header), body(*header->getParent()), blocks(std::move(blocks)),
        builder(header->back().getLoc(), header->back().getContext()) {}

  bool match();
  /// Returns the fold or the update.
  Operation *rewrite();

private:
  bool isInside(Operation *op) {
    return blocks.contains(body.findAncestorBlockInRegion(*op->getBlock()));
  }
  bool isCurrentAtEntry(Operation *read);
  bool matchEdges();
  bool matchCounter(LLVM::ICmpOp test);
  bool matchCursor(LLVM::ICmpOp test);
  bool isOnElement(OpOperand &use);
  bool matchAccesses();

  SmallVector<std::pair<Value, Value>> demoteValues();
  void redirectAccesses(Value key, Value element);
  SmallVector<Block *> closeExits(Block *end);
  SmallVector<Block *> moveBlocks(Region &region);
  llvm::MapVector<Value, Value> localizeVariables(Region &region);
  void buildStep(Block *step, Region &region, SmallVector<Value> values,
                 bool mayLeave);

  Block *header;
  Region &body;
  SetVector<Block *> blocks;
  ImplicitLocOpBuilder builder;

  cf::BranchOp enter, repeat;
  Block *first = nullptr, *after = nullptr;
  BlockArgument counter;
  /// The `size` or `cursor.first` that names the container, and its root.
  PathOpInterface source;
  Value root;
  Path path;
  /// The op that steps the counter.
  Operation *advance = nullptr;
  bool updates = false;
  SmallVector<PathOpInterface> accesses;
};
} // namespace

//===----------------------------------------------------------------------===//
// Matching
//===----------------------------------------------------------------------===//

/// A fold has no place for what a pragma asks.
static bool hasPragma(Operation *branch) {
  auto notes =
      branch->getAttrOfType<LLVM::LoopAnnotationAttr>("loop_annotation");
  return notes &&
         (notes.getVectorize() || notes.getInterleave() || notes.getUnroll() ||
          notes.getUnrollAndJam() || notes.getDistribute() ||
          notes.getPipeline() || !notes.getParallelAccesses().empty());
}

bool LoopRaiser::matchEdges() {
  for (Operation *user : header->getUsers()) {
    cf::BranchOp &branch = isInside(user) ? repeat : enter;
    if (branch || !isa<cf::BranchOp>(user))
      return false;
    branch = cast<cf::BranchOp>(user);
  }
  Block *latch = repeat->getBlock()->getSinglePredecessor();
  auto branch = dyn_cast<LLVM::CondBrOp>(header->back());
  if (!branch || hasPragma(repeat) ||
      (latch && hasPragma(latch->getTerminator())))
    return false;
  first = branch.getTrueDest();
  after = branch.getFalseDest();
  if (!blocks.contains(first) || blocks.contains(after))
    return false;
  // The header runs once less in a fold.
  for (Operation &op : header->without_terminator())
    if (!isDebugOp(&op) && (!isMemoryEffectFree(&op) ||
                            getWrittenVariable(&op) || op.getNumRegions() ||
                            !llvm::all_of(op.getUsers(), [&](Operation *user) {
                              return isInside(user);
                            })))
      return false;
  return llvm::all_of(blocks, [](Block *block) {
    return isa<cf::BranchOp, cf::CondBranchOp, cf::SwitchOp, LLVM::CondBrOp,
               LLVM::SwitchOp>(block->back()) &&
           block->getOps<LLVM::AllocaOp>().empty();
  });
}

/// Returns true if `read` gives the value that the root has when the loop
/// starts.
bool LoopRaiser::isCurrentAtEntry(Operation *read) {
  if (read->getBlock() == header)
    return true;
  constexpr unsigned kMostBlocks = 8;
  Block *block = enter->getBlock();
  for (unsigned step = 0; block && step < kMostBlocks;
       ++step, block = block->getSinglePredecessor()) {
    for (Operation &op : llvm::reverse(*block)) {
      if (&op == read)
        return true;
      if (getWrittenVariable(&op) == root)
        return false;
    }
  }
  return false;
}

bool LoopRaiser::matchCounter(LLVM::ICmpOp test) {
  using Predicate = LLVM::ICmpPredicate;
  auto bound = test.getRhs().getDefiningOp<arith::IndexCastUIOp>();
  std::optional<InductionVariable> variable = matchInductionVariable(counter);
  auto size = bound ? bound.getIn().getDefiningOp<SizeOp>() : nullptr;
  if (!size || !isa<SeqType>(size.getTargetType()) || !variable ||
      variable->constantStep != 1 ||
      variable->next.getDefiningOp() != advance ||
      advance->getOperand(0) != counter ||
      !matchPattern(variable->first, m_Zero()) ||
      !llvm::is_contained({Predicate::ne, Predicate::ult, Predicate::slt},
                          test.getPredicate()))
    return false;
  source = size;
  return true;
}

bool LoopRaiser::matchCursor(LLVM::ICmpOp test) {
  auto start =
      enter.getOperand(counter.getArgNumber()).getDefiningOp<CursorFirstOp>();
  auto next = dyn_cast_if_present<CursorNextOp>(advance);
  APInt end;
  if (!start || !next || test.getPredicate() != LLVM::ICmpPredicate::ne ||
      !matchPattern(test.getRhs(), m_ConstantInt(&end)) || !end.isAllOnes() ||
      next.getCursor() != counter ||
      !isSamePath(next.getPath(), start.getPath()) ||
      getReadVariable(next.getBase().getDefiningOp()) !=
          getReadVariable(start.getBase().getDefiningOp()) ||
      !llvm::all_of(
          next->getUsers(),
          [&](Operation *user) { return user == repeat || isDebugOp(user); }) ||
      llvm::count(repeat.getOperands(), next.getResult()) != 1)
    return false;
  source = start;
  return true;
}

/// Returns true if `use` of the root is by an op that works within the current
/// element, or reads its key.
bool LoopRaiser::isOnElement(OpOperand &use) {
  auto op = dyn_cast<PathOpInterface>(use.getOwner());
  Path own = op && use.getOperandNumber() == 0 ? op.getPath() : Path();
  if (own.size() <= path.size() || !startsWith(own, path) ||
      (own.size() == path.size() + 1 &&
       isa<InsertOp, RemoveOp, HasOp, CursorFindOp>(*op)))
    return false;
  Step step = own[path.size()];
  if (isa<CursorFirstOp>(*source))
    return step.kind == Step::kAt && step.value == counter;
  auto position =
      step.value ? step.value.getDefiningOp<arith::IndexCastUIOp>() : nullptr;
  return position && position.getIn() == counter;
}

bool LoopRaiser::matchAccesses() {
  bool hasOthers = false;
  for (Operation *user : root.getUsers()) {
    if (!isInside(user))
      continue;
    if (getWrittenVariable(user)) {
      updates = true;
      PathOpInterface update = asUpdate(user->getOperand(1).getDefiningOp());
      hasOthers |= !update || update->getResult(0) != user->getOperand(1) ||
                   !isInside(update) ||
                   getReadVariable(update.getBase().getDefiningOp()) != root;
      continue;
    }
    for (OpOperand &use : user->getUses()) {
      if (isOnElement(use))
        accesses.push_back(cast<PathOpInterface>(use.getOwner()));
      else
        hasOthers |= use.getOwner() != advance && use.getOwner() != source;
    }
  }
  if ((updates && hasOthers) ||
      !llvm::all_of(advance->getUsers(), [&](Operation *user) {
        return isInside(user) || isDebugOp(user);
      }))
    return false;
  // A fold shows no cursor, and none of the positions after its end.
  return llvm::all_of(counter.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (isDebugOp(user) || user == advance ||
        user == header->back().getOperand(0).getDefiningOp())
      return true;
    if (isa<SizeOp>(*source))
      return isInside(user);
    return llvm::is_contained(accesses, dyn_cast<PathOpInterface>(user)) &&
           llvm::count(user->getOperands(), counter) == 1;
  });
}

bool LoopRaiser::match() {
  auto test = matchEdges()
                  ? header->back().getOperand(0).getDefiningOp<LLVM::ICmpOp>()
                  : nullptr;
  counter = test && test->hasOneUse() ? dyn_cast<BlockArgument>(test.getLhs())
                                      : nullptr;
  if (!counter || counter.getOwner() != header)
    return false;
  advance = repeat.getOperand(counter.getArgNumber()).getDefiningOp();
  if (!matchCounter(test) && !matchCursor(test))
    return false;
  Operation *read = source.getBase().getDefiningOp();
  root = getReadVariable(read);
  path = source.getPath();
  // A fold would copy each element's arrays.
  bool hasArray = getElementType(source.getTargetType())
                      .walk([](Type part) {
                        return isCollection(part)
                                   ? WalkResult::skip()
                                   : WalkResult(failure(isa<ArrayType>(part)));
                      })
                      .wasInterrupted();
  return root && !hasArray && isCurrentAtEntry(read) &&
         llvm::none_of(source.getIndices(),
                       [&](Value index) {
                         return blocks.contains(index.getParentBlock());
                       }) &&
         matchAccesses();
}

//===----------------------------------------------------------------------===//
// Rewriting
//===----------------------------------------------------------------------===//

/// Puts into variables what the loop carries, or defines for later. Returns
/// each value with its variable.
SmallVector<std::pair<Value, Value>> LoopRaiser::demoteValues() {
  SmallVector<std::pair<Value, Value>> demoted;
  auto demote = [&](Value value) {
    return demoted
        .emplace_back(value,
                      createVariable(body, value.getType(), value.getLoc()))
        .second;
  };
  auto demoteIfUsedLater = [&](Value value) {
    if (value.getDefiningOp() == advance ||
        llvm::all_of(value.getUsers(),
                     [&](Operation *user) { return isInside(user); }))
      return;
    builder.setInsertionPointAfterValue(value);
    writeVariable(builder, value.getLoc(), demote(value), value);
  };
  for (BlockArgument argument : header->getArguments()) {
    if (argument == counter)
      continue;
    Value variable = demote(argument);
    for (cf::BranchOp branch : {enter, repeat}) {
      builder.setInsertionPoint(branch);
      writeVariable(builder, branch.getLoc(), variable,
                    branch.getOperand(argument.getArgNumber()));
    }
  }
  for (Block *block : llvm::drop_begin(blocks)) {
    llvm::for_each(block->getArguments(), demoteIfUsedLater);
    for (Operation &op : *block)
      llvm::for_each(op.getResults(), demoteIfUsedLater);
  }
  return demoted;
}

/// Makes the accesses of the current element use the variable `element`.
void LoopRaiser::redirectAccesses(Value key, Value element) {
  for (PathOpInterface op : accesses) {
    Path rest(PathRef(op.getPath()).drop_front(path.size() + 1));
    if (rest.empty() && isa<CursorKeyOp>(*op)) {
      op->getResult(0).replaceAllUsesWith(key);
      op->erase();
      continue;
    }
    builder.setInsertionPoint(op.getBase().getDefiningOp());
    Value current = readVariable(builder, op.getLoc(), element);
    if (asUpdate(op))
      for (Operation *write : op->getResult(0).getUsers())
        write->setOperand(0, element);
    builder.setInsertionPoint(op);
    if (!rest.empty() || !isa<ReadOp, GetOp, WriteOp, TakeOp>(*op)) {
      op->setOperand(0, current);
      op.setPath(rest);
      if (asUpdate(op))
        op->getResult(0).setType(current.getType());
      continue;
    }
    if (auto write = dyn_cast<WriteOp>(*op))
      op->replaceAllUsesWith(ValueRange{write.getValue()});
    else if (isa<TakeOp>(*op))
      op->replaceAllUsesWith(ValueRange{
          NewOp::create(builder, current.getType(), ValueRange()), current});
    else
      op->replaceAllUsesWith(ValueRange{current});
    op->erase();
  }
}

/// Sends each edge that leaves the loop to `end`, with its number from 1 on.
/// Returns their targets.
SmallVector<Block *> LoopRaiser::closeExits(Block *end) {
  SmallVector<Block *> targets;
  auto leave = [&] {
    cf::BranchOp::create(
        builder, end,
        ValueRange{arith::ConstantIntOp::create(builder, targets.size(), 32)});
  };
  builder.setInsertionPoint(repeat);
  leave();
  repeat.erase();
  for (Block *block : llvm::drop_begin(blocks)) {
    for (BlockOperand &edge : block->back().getBlockOperands()) {
      if (edge.get() == end || blocks.contains(edge.get()))
        continue;
      targets.push_back(edge.get());
      edge.set(builder.createBlock(end));
      leave();
    }
  }
  return targets;
}

/// Moves the loop's blocks to `region`, and leaves the header empty. The last
/// block there takes the number of the exit. Returns the exits' targets.
SmallVector<Block *> LoopRaiser::moveBlocks(Region &region) {
  Block *start = builder.createBlock(&region);
  Block *end = builder.createBlock(&region, region.end(), builder.getI32Type(),
                                   builder.getLoc());
  SmallVector<Block *> targets = closeExits(end);
  Operation *test = header->back().getOperand(0).getDefiningOp();
  header->back().erase();
  test->erase();
  start->getOperations().splice(start->end(), header->getOperations());
  builder.setInsertionPointToEnd(start);
  cf::BranchOp::create(builder, first);
  for (Block *block : llvm::drop_begin(blocks))
    block->moveBefore(end);
  return targets;
}

/// Gives `region` its own variables. Those that it only reads are read in the
/// header. Returns the others, each with the one that stands for it.
llvm::MapVector<Value, Value> LoopRaiser::localizeVariables(Region &region) {
  llvm::MapVector<Value, Value> written, values;
  for (Operation &op : region.getOps())
    if (Value variable = getWrittenVariable(&op);
        variable && variable.getParentRegion() == &body)
      written[variable] = {};
  for (auto &[outer, inner] : written)
    inner = createVariable(region, outer.getType(), outer.getLoc());
  builder.setInsertionPointToEnd(header);
  for (Operation *op :
       llvm::to_vector(llvm::make_pointer_range(region.getOps()))) {
    Value variable =
        getReadVariable(op) ? getReadVariable(op) : getWrittenVariable(op);
    if (!variable || variable.getParentRegion() != &body)
      continue;
    if (Value inner = written.lookup(variable)) {
      op->setOperand(0, inner);
      continue;
    }
    Value &value = values[variable];
    value = value ? value : readVariable(builder, op->getLoc(), variable);
    op->getResult(0).replaceAllUsesWith(value);
    op->erase();
  }
  return written;
}

/// Ends `step` with the blocks of `region`, which yield `values` and then the
/// number of the exit.
void LoopRaiser::buildStep(Block *step, Region &region,
                           SmallVector<Value> values, bool mayLeave) {
  builder.setInsertionPointToEnd(&region.back());
  for (Value &value : values)
    value = readVariable(builder, builder.getLoc(), value);
  if (mayLeave)
    values.push_back(region.back().getArgument(0));
  scf::YieldOp::create(builder, values);
  builder.setInsertionPointToEnd(step);
  auto execute =
      scf::ExecuteRegionOp::create(builder, ValueRange(values).getTypes());
  execute.getRegion().takeBody(region);
  Value until;
  if (mayLeave)
    until = arith::CmpIOp::create(builder, arith::CmpIPredicate::ne,
                                  execute.getResults().back(),
                                  arith::ConstantIntOp::create(builder, 0, 32));
  YieldOp::create(builder, execute.getResults(), until);

  promoteVariables(execute.getRegion());
  joinBlocks(execute.getRegion());
  if (!execute.getRegion().hasOneBlock())
    return;
  Block &only = execute.getRegion().front();
  execute.replaceAllUsesWith(only.back().getOperands());
  only.back().erase();
  step->getOperations().splice(Block::iterator(execute), only.getOperations());
  execute.erase();
}

Operation *LoopRaiser::rewrite() {
  Location loc = builder.getLoc();
  Type container = source.getTargetType(),
       elementType = getElementType(container);
  SmallVector<std::pair<Value, Value>> demoted = demoteValues();
  Region region;
  SmallVector<Block *> targets = moveBlocks(region);
  auto isMoved = [&](OpOperand &use) {
    return region.isAncestor(use.getOwner()->getParentRegion());
  };
  for (Value each : {Value(counter), Value(advance->getResult(0))})
    for (OpOperand &use : llvm::make_early_inc_range(each.getUses()))
      if (isDebugOp(use.getOwner()) &&
          (isa<AssocType>(container) || !isMoved(use)))
        use.getOwner()->erase();
  if (advance->use_empty())
    advance->erase();

  auto *step = new Block;
  Value key = step->addArgument(getKeyType(container), loc), element;
  if (!isa<NoneType>(elementType)) {
    step->addArgument(elementType, loc);
    element = createVariable(region, elementType, loc);
  }
  redirectAccesses(key, element);
  builder.setInsertionPointToStart(&region.front());
  if (isa<SeqType>(container))
    counter.replaceAllUsesWith(
        arith::IndexCastUIOp::create(builder, counter.getType(), key));
  for (auto [value, variable] : demoted)
    if (value.getParentBlock() == header)
      value.replaceUsesWithIf(readVariable(builder, loc, variable), isMoved);

  llvm::MapVector<Value, Value> written = localizeVariables(region);
  SmallVector<Value> inits, yielded, finals;
  for (Value outer : written.keys())
    inits.push_back(readVariable(builder, loc, outer));
  builder.setInsertionPointToStart(&region.front());
  if (element)
    writeVariable(builder, loc, element, step->getArgument(1));
  if (updates) {
    yielded.push_back(element);
    finals.push_back(root);
  }
  for (auto [outer, inner] : written) {
    writeVariable(builder, loc, inner, step->addArgument(inner.getType(), loc));
    yielded.push_back(inner);
    finals.push_back(outer);
  }
  builder.setInsertionPointToEnd(header);
  if (!targets.empty()) {
    inits.push_back(arith::ConstantIntOp::create(builder, 0, 32));
    step->addArgument(builder.getI32Type(), loc);
  }

  OperationState state(loc, updates ? UpdateOp::getOperationName()
                                    : FoldOp::getOperationName());
  state.addOperands(readVariable(builder, loc, root));
  state.addOperands(source.getIndices());
  state.addOperands(inits);
  if (updates)
    state.addTypes(root.getType());
  state.addTypes(ValueRange(inits).getTypes());
  state.addAttribute("steps", builder.getDenseI64ArrayAttr(source.getSteps()));
  state.addAttribute(
      "operandSegmentSizes",
      builder.getDenseI32ArrayAttr(
          {1, int32_t(source.getIndices().size()), int32_t(inits.size())}));
  state.addRegion()->push_back(step);
  Operation *loop = builder.create(state);

  for (auto [variable, value] : llvm::zip(finals, loop->getResults()))
    writeVariable(builder, loc, variable, value);
  for (auto [value, variable] : demoted)
    value.replaceUsesWithIf(readVariable(builder, loc, variable),
                            std::not_fn(isMoved));
  if (targets.empty()) {
    cf::BranchOp::create(builder, after);
  } else {
    auto numbers =
        llvm::to_vector(llvm::seq_inclusive<int32_t>(1, targets.size()));
    cf::SwitchOp::create(builder, loop->getResults().back(), after,
                         ValueRange(), numbers, targets,
                         SmallVector<ValueRange>(targets.size()));
  }
  header->eraseArguments(0, header->getNumArguments());
  enter.getDestOperandsMutable().clear();
  buildStep(step, region, yielded, !targets.empty());
  if (Attribute mark = source->removeDiscardableAttr(kTraversalAttr);
      mark && !commutes(loop, targets))
    loop->setDiscardableAttr(kTraversalAttr, mark);
  return loop;
}

void raiseLoops(Region &body) {
  if (body.hasOneBlock())
    return;
  struct Candidate {
    SmallVector<Block *> blocks;
    std::optional<double> tripCount;
  };
  SmallVector<Candidate, 0> innerFirst;
  FlowGraph graph(body);
  LoopInfo loops(graph);
  Frequencies frequencies(loops);
  for (const Loop *loop : llvm::reverse(loops.getLoops()))
    if (loop->getHeaderBlock()->getParent() == &body)
      innerFirst.push_back(
          {loop->getBlocks(), frequencies.getProfiledTripCount(*loop)});

  // A raised loop's header stands for it in the loops around.
  DenseSet<Block *> moved;
  for (const auto &[all, tripCount] : innerFirst) {
    SetVector<Block *> blocks;
    blocks.insert_range(llvm::make_filter_range(
        all, [&](Block *block) { return !moved.contains(block); }));
    LoopRaiser raiser(all.front(), blocks);
    if (!raiser.match())
      continue;
    moved.insert_range(llvm::drop_begin(blocks));
    Operation *fold = raiser.rewrite();
    // The header ran once more than the body does.
    if (tripCount)
      fold->setDiscardableAttr(
          kTripCountAttr,
          Builder(fold).getF64FloatAttr(std::max(*tripCount - 1, 0.0)));
  }
}

} // namespace memopt::coll::lift
