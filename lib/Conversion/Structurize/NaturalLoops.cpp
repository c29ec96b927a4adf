//===- NaturalLoops.cpp - Make scf.while of loops with one exit -----------===//
//
// Upstream makes every loop a do-while with flags. A loop with one exit, which
// each iteration passes, needs none: the blocks up to the exit are the first
// region of an `scf.while`, and the others are the second.
//
// Complexity: linear in the size of the function times its depth of loops.
//
//===----------------------------------------------------------------------===//

#include "Structurize.h"

#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "mlir/Analysis/CFGLoopInfo.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem::detail;

HintsByHeader mem::detail::takeLoopHints(Region &body) {
  DominanceInfo dominance;
  HintsByHeader found;
  DenseSet<Block *> finished;
  for (Block *block : llvm::post_order(&body.front())) {
    Operation *branch = &block->back();
    NamedAttrList own(branch->getDiscardableAttrDictionary());
    if (Attribute annotation = branch->removeAttr(kLoopAnnotation))
      own.set(kLoopAnnotation, annotation);
    for (Block *next : block->getSuccessors()) {
      if (finished.contains(next))
        continue;
      // These may hold LLVM's own form of the annotation.
      branch->setDiscardableAttrs(ArrayRef<NamedAttribute>());
      if (!dominance.dominates(next, block))
        continue;
      // As in LLVM, a hint holds only if all the back edges agree on it.
      NamedAttrList &agreed =
          found.try_emplace(next, LoopHints{branch->getLoc(), own})
              .first->second.attributes;
      agreed = NamedAttrList(
          llvm::filter_to_vector(agreed, [&](NamedAttribute attribute) {
            return own.get(attribute.getName()) == attribute.getValue();
          }));
    }
    finished.insert(block);
  }
  return found;
}

/// Makes each header's only way in an unconditional branch. Returns the block
/// of that branch.
static DenseMap<Block *, Block *> addPreheaders(Region &body,
                                                const HintsByHeader &hints) {
  DominanceInfo dominance;
  SmallVector<std::pair<Block *, SmallVector<BlockOperand *>>> entries;
  for (Block &header : body) {
    if (!hints.contains(&header))
      continue;
    entries.push_back({&header, {}});
    for (BlockOperand &edge : header.getUses())
      if (!dominance.dominates(&header, edge.getOwner()->getBlock()))
        entries.back().second.push_back(&edge);
  }
  OpBuilder builder(body.getContext());
  DenseMap<Block *, Block *> preheaders;
  for (auto &[header, edges] : entries) {
    Operation *first = edges[0]->getOwner();
    Block *&preheader = preheaders[header] = first->getBlock();
    if (edges.size() == 1 && first->getNumSuccessors() == 1)
      continue;
    preheader = createBlockLike(builder, header);
    createBranch(
        builder, first->getLoc(),
        {header, llvm::to_vector_of<Value>(preheader->getArguments())});
    for (BlockOperand *edge : edges)
      edge->set(preheader);
  }
  return preheaders;
}

namespace {
/// A loop, cut in two at its exit.
struct Halves {
  llvm::SetVector<Block *> before, after;
  BlockOperand *exit = nullptr;
};
} // namespace

/// The blocks of inner loops that are structured by now are not reached.
static std::optional<Halves> cutAtExit(CFGLoop &loop) {
  Block *header = loop.getHeader();
  Halves halves;
  for (Block *block : loop.blocks())
    if (block->getParent() == header->getParent())
      for (BlockOperand &edge : block->back().getBlockOperands())
        if (!loop.contains(edge.get()) && std::exchange(halves.exit, &edge))
          return std::nullopt;
  if (!halves.exit || !isConditionalBranch(halves.exit->getOwner()))
    return std::nullopt;

  Block *test = halves.exit->getOwner()->getBlock();
  halves.before.insert(header);
  for (size_t i = 0; i < halves.before.size(); ++i) {
    Block *block = halves.before[i];
    if (block == test)
      continue;
    if (llvm::is_contained(block->getSuccessors(), header))
      return std::nullopt;
    halves.before.insert_range(block->getSuccessors());
  }
  SmallVector<Block *> worklist{
      test->getSuccessor(1 - halves.exit->getOperandNumber())};
  while (!worklist.empty()) {
    Block *block = worklist.pop_back_val();
    if (block == header)
      continue;
    if (halves.before.contains(block))
      return std::nullopt;
    if (halves.after.insert(block))
      llvm::append_range(worklist, block->getSuccessors());
  }
  return halves;
}

/// Returns the opposite of `condition`, for the use of its only branch.
static Value negate(OpBuilder &builder, Value condition, Constants &constants) {
  auto compare = condition.getDefiningOp<LLVM::ICmpOp>();
  if (!compare || !condition.hasOneUse())
    return LLVM::XOrOp::create(builder, condition.getLoc(), condition,
                               constants.getBool(true));
  using enum LLVM::ICmpPredicate;
  for (auto [one, other] :
       {std::pair(eq, ne), std::pair(slt, sge), std::pair(sle, sgt),
        std::pair(ult, uge), std::pair(ule, ugt)})
    if (LLVM::ICmpPredicate old = compare.getPredicate();
        old == one || old == other)
      compare.setPredicate(old == one ? other : one);
  return condition;
}

/// Passes each value of the first region that is used outside it through the
/// condition. That changes the results of `loop`, so it is replaced.
static scf::WhileOp forwardValues(scf::WhileOp loop, Operation *condition) {
  SmallVector<Value> defined, forwarded;
  for (Block &block : loop.getBefore()) {
    llvm::append_range(defined, block.getArguments());
    for (Operation &op : block)
      llvm::append_range(defined, op.getResults());
  }
  auto isIn = [](Region &region, Operation *user) {
    return region.isAncestor(user->getParentRegion());
  };
  for (Value value : defined)
    if (llvm::any_of(value.getUsers(), [&](Operation *user) {
          return !isIn(loop.getBefore(), user);
        }))
      forwarded.push_back(value);

  OpBuilder builder(loop);
  auto wider = cast<scf::WhileOp>(
      moveToNewOp(builder, loop, ValueRange(forwarded).getTypes()));
  loop.erase();
  for (auto [value, result] : llvm::zip_equal(forwarded, wider.getResults())) {
    Value argument =
        wider.getAfter().addArgument(value.getType(), value.getLoc());
    for (OpOperand &use : llvm::make_early_inc_range(value.getUses()))
      if (!isIn(wider.getBefore(), use.getOwner()))
        use.set(isIn(wider.getAfter(), use.getOwner()) ? argument
                                                       : Value(result));
  }
  condition->insertOperands(1, forwarded);
  return wider;
}

static scf::WhileOp makeWhile(Block *preheader, const Halves &halves,
                              LoopHints hints, Constants &constants) {
  Block *header = halves.before.front();
  Operation *enter = &preheader->back(), *test = halves.exit->getOwner();
  unsigned exitIndex = halves.exit->getOperandNumber();
  OpBuilder builder(enter);
  auto loop = scf::WhileOp::create(builder, hints.loc, TypeRange(),
                                   getEdge(enter, 0).operands);
  createBranch(builder, test->getLoc(), getEdge(test, exitIndex));
  enter->erase();

  Block *latch = createBlockLike(builder, header);
  scf::YieldOp::create(builder, hints.loc, latch->getArguments());
  header->replaceAllUsesWith(latch);
  builder.createBlock(&loop.getAfter());
  createBranch(builder, test->getLoc(), getEdge(test, 1 - exitIndex));
  for (Block *block : halves.before)
    block->moveBefore(&loop.getBefore(), loop.getBefore().end());
  for (Block *block : halves.after)
    block->moveBefore(&loop.getAfter(), loop.getAfter().end());
  latch->moveBefore(&loop.getAfter(), loop.getAfter().end());

  builder.setInsertionPoint(test);
  Value goesOn = test->getOperand(0);
  if (exitIndex == 0)
    goesOn = negate(builder, goesOn, constants);
  auto condition =
      scf::ConditionOp::create(builder, test->getLoc(), goesOn, ValueRange());
  if (auto weights = test->getAttrOfType<DenseI32ArrayAttr>(kBranchWeights);
      weights && weights.size() == 2)
    hints.attributes.set(kBranchWeights,
                         builder.getDenseI32ArrayAttr(
                             {weights[1 - exitIndex], weights[exitIndex]}));
  test->erase();
  loop = forwardValues(loop, condition);
  attachHints(loop, hints.attributes);
  return loop;
}

SmallVector<Region *>
mem::detail::structurizeSimpleLoops(Region &body, HintsByHeader &hints,
                                    Constants &constants) {
  DenseMap<Block *, Block *> preheaders = addPreheaders(body, hints);
  DominanceInfo dominance;
  CFGLoopInfo loops(dominance.getDomTree(&body));
  SmallVector<Region *> regions;
  SmallVector<CFGLoop *> outerFirst = loops.getLoopsInPreorder();
  for (CFGLoop *loop : llvm::reverse(outerFirst)) {
    Block *header = loop->getHeader();
    std::optional<Halves> halves = cutAtExit(*loop);
    if (!halves)
      continue;
    scf::WhileOp made =
        makeWhile(preheaders.at(header), *halves, hints.at(header), constants);
    hints.erase(header);
    regions.append({&made.getBefore(), &made.getAfter()});
  }
  return regions;
}
