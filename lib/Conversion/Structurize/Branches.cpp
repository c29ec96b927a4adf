//===- Branches.cpp - Drive upstream's transformCFGToSCF ------------------===//
//
// Upstream does the restructuring of Bahmann et al., "Perfect
// Reconstructability of Control Flow from Demand Dependence Graphs", which
// adds flags and copies no code. This file tells it which ops to make.
//
// After each branch, upstream searches all the blocks that follow it. So in a
// large region, it is first given each part with one way in and one way out.
//
//===----------------------------------------------------------------------===//

#include "Structurize.h"

#include "mlir/Analysis/CFGLoopInfo.h"
#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem::detail;

/// Stock passes lower `scf.index_switch` to a switch of this width.
static constexpr unsigned kSwitchWidth = 32;
/// A region with no more blocks goes to upstream whole.
static constexpr unsigned kFewBlocks = 8;

namespace {

class OpMaker : public ControlFlowToSCFTransformation {
public:
  OpMaker(HintsByHeader &loopHints, Constants &constants)
      : loopHints(loopHints), constants(constants) {}

  FailureOr<Operation *>
  createStructuredBranchRegionOp(OpBuilder &builder, Operation *branch,
                                 TypeRange types,
                                 MutableArrayRef<Region> regions) override;
  FailureOr<Operation *>
  createStructuredDoWhileLoopOp(OpBuilder &builder, Operation *replaced,
                                ValueRange initial, Value condition,
                                ValueRange next, Region &&body) override;
  FailureOr<Operation *> createUnreachableTerminator(Location loc,
                                                     OpBuilder &builder,
                                                     Region &region) override;
  Value getCFGSwitchValue(Location, OpBuilder &, unsigned value) override {
    return constants.get(APInt(kSwitchWidth, value));
  }
  Value getUndefValue(Location, OpBuilder &, Type type) override {
    return constants.getPoison(type);
  }

private:
  Value createEqual(OpBuilder &builder, Location loc, Value value,
                    const APInt &constant) {
    return LLVM::ICmpOp::create(builder, loc, LLVM::ICmpPredicate::eq, value,
                                constants.get(constant));
  }
  Value narrow(OpBuilder &builder, Location loc, Value selector,
               MutableArrayRef<APInt> cases);

  HintsByHeader &loopHints;
  Constants &constants;
};

} // namespace

/// Returns a selector whose high bits are zero, and changes `cases` to match.
Value OpMaker::narrow(OpBuilder &builder, Location loc, Value selector,
                      MutableArrayRef<APInt> cases) {
  APInt largest = *llvm::max_element(
      cases, [](const APInt &a, const APInt &b) { return a.ult(b); });
  if (largest.getBitWidth() <= kSwitchWidth)
    return selector;
  if (largest.isIntN(kSwitchWidth - 1))
    return LLVM::UMinOp::create(builder, loc, selector,
                                constants.get(largest + 1));
  Value number = getCFGSwitchValue(loc, builder, cases.size());
  for (auto [index, value] : llvm::enumerate(cases)) {
    number = LLVM::SelectOp::create(
        builder, loc, createEqual(builder, loc, selector, value),
        getCFGSwitchValue(loc, builder, index), number);
    value = index;
  }
  return number;
}

FailureOr<Operation *>
OpMaker::createStructuredBranchRegionOp(OpBuilder &builder, Operation *branch,
                                        TypeRange types,
                                        MutableArrayRef<Region> regions) {
  Location loc = branch->getLoc();
  Value selector = branch->getOperand(0);
  SmallVector<APInt> cases;
  if (auto values = branch->getAttrOfType<DenseIntElementsAttr>("case_values"))
    llvm::append_range(cases, values.getValues<APInt>());
  NamedAttrList hints(branch->getDiscardableAttrDictionary());
  if (Attribute weights = branch->getAttr(kBranchWeights))
    hints.set(kBranchWeights, weights);

  // In each of these ops, the regions are in the order of the edges.
  Operation *made;
  if (regions.size() == 2) {
    if (!cases.empty())
      selector = LLVM::ICmpOp::create(builder, loc, LLVM::ICmpPredicate::ne,
                                      selector, constants.get(cases[0]));
    made = scf::IfOp::create(builder, loc, types, selector);
  } else {
    selector =
        arith::IndexCastUIOp::create(builder, loc, builder.getIndexType(),
                                     narrow(builder, loc, selector, cases));
    made = scf::IndexSwitchOp::create(
        builder, loc, types, selector,
        llvm::map_to_vector(
            cases,
            [](const APInt &value) -> int64_t { return value.getZExtValue(); }),
        cases.size());
  }
  for (auto [to, from] : llvm::zip_equal(made->getRegions(), regions))
    to.takeBody(from);
  attachHints(made, hints);
  return made;
}

FailureOr<Operation *>
OpMaker::createStructuredDoWhileLoopOp(OpBuilder &builder, Operation *replaced,
                                       ValueRange initial, Value condition,
                                       ValueRange next, Region &&body) {
  // A natural loop has one way in, so upstream keeps its header.
  auto hints = loopHints.find(&body.front());
  FailureOr<Operation *> loop =
      ControlFlowToSCFTransformation::createStructuredDoWhileLoopOp(
          builder, replaced, initial, condition, next, std::move(body));
  if (succeeded(loop) && hints != loopHints.end()) {
    (*loop)->setLoc(hints->second.loc);
    attachHints(*loop, hints->second.attributes);
    loopHints.erase(hints);
  }
  return loop;
}

/// What follows an endless loop must be like the function's exit, or upstream
/// leaves a branch between the two.
FailureOr<Operation *> OpMaker::createUnreachableTerminator(Location loc,
                                                            OpBuilder &builder,
                                                            Region &region) {
  for (Block &block : region) {
    if (block.empty() || !isa<LLVM::ReturnOp>(block.back()))
      continue;
    LLVM::AssumeOp::create(builder, loc, constants.getBool(false));
    Operation *exit = builder.clone(block.back());
    for (OpOperand &use : exit->getOpOperands())
      use.set(constants.getPoison(use.get().getType()));
    return exit;
  }
  return LLVM::UnreachableOp::create(builder, loc).getOperation();
}

namespace {
/// The blocks between the terminator of `start` and `end`. No other edge leads
/// into them, or out.
struct Part {
  Block *start, *end;
  llvm::SetVector<Block *> blocks;
};
} // namespace

/// For each block that branches or enters a loop, the first block that all
/// paths from there come to. Inner ones come first.
static std::vector<Part> proposeParts(Region &region,
                                      DominanceInfo &dominance) {
  PostDominanceInfo postDominance;
  CFGLoopInfo loops(dominance.getDomTree(&region));
  std::vector<Part> parts;
  for (DominanceInfoNode *node :
       llvm::post_order(dominance.getRootNode(&region))) {
    Block *start = node->getBlock();
    DominanceInfoNode *end = postDominance.getNode(start)->getIDom();
    CFGLoop *loop = end ? loops.getLoopFor(end->getBlock()) : nullptr;
    bool entersLoop =
        loop && loop->getHeader() == end->getBlock() && !loop->contains(start);
    while (entersLoop && loop->contains(end->getBlock()))
      end = end->getIDom();
    if (end && end->getBlock() && (entersLoop || start->getNumSuccessors() > 1))
      parts.push_back({start, end->getBlock()});
  }
  return parts;
}

/// Returns false if there is another way in, or back to the start.
static bool findBlocks(Part &part, const DominanceInfo &dominance) {
  auto addSuccessors = [&](Block *block) {
    return llvm::all_of(block->getSuccessors(), [&](Block *next) {
      return next == part.end || !part.blocks.insert(next) ||
             dominance.properlyDominates(part.start, next);
    });
  };
  if (!addSuccessors(part.start))
    return false;
  for (size_t i = 0; i < part.blocks.size(); ++i)
    if (!addSuccessors(part.blocks[i]))
      return false;
  return llvm::all_of(part.blocks, [&](Block *block) {
    return llvm::all_of(block->getPredecessors(), [&](Block *before) {
      return before == part.start || part.blocks.contains(before);
    });
  });
}

/// Joins each block to its predecessor, if neither has another edge.
static void joinChains(Region &region) {
  IRRewriter rewriter(region.getContext());
  for (Block *block :
       llvm::to_vector(llvm::ReversePostOrderTraversal(&region.front()))) {
    Block *before = block->getSinglePredecessor();
    if (!before || before->getNumSuccessors() != 1)
      continue;
    SmallVector<Value> passed(getEdge(&before->back(), 0).operands);
    before->back().erase();
    rewriter.mergeBlocks(block, before, passed);
  }
}

/// Leaves `part.start` with structured ops, and then a branch to `part.end`.
static LogicalResult structurizePart(const Part &part, OpMaker &maker) {
  Operation *branch = &part.start->back();
  Location loc = branch->getLoc();
  OpBuilder builder(branch);
  auto holder = scf::ExecuteRegionOp::create(builder, loc, TypeRange());
  Region &region = holder.getRegion();
  Block *entry = builder.createBlock(&region);
  branch->moveBefore(entry, entry->end());
  Block *exit = createBlockLike(builder, part.end);
  for (Block *block : part.blocks)
    block->moveBefore(&region, region.end());
  exit->moveBefore(&region, region.end());

  // A loop may also define values for the blocks after it.
  SmallVector<Value> results(exit->getArguments());
  SmallVector<std::pair<OpOperand *, unsigned>> usesAfter;
  auto addIfUsedAfter = [&](Value value) {
    size_t known = usesAfter.size();
    for (OpOperand &use : value.getUses())
      if (!region.isAncestor(use.getOwner()->getParentRegion()))
        usesAfter.emplace_back(&use, results.size());
    if (usesAfter.size() > known)
      results.push_back(value);
  };
  for (Block &block : region) {
    llvm::for_each(block.getArguments(), addIfUsedAfter);
    for (Operation &op : block) {
      llvm::for_each(op.getResults(), addIfUsedAfter);
      for (BlockOperand &edge : op.getBlockOperands())
        if (edge.get() == part.end)
          edge.set(exit);
    }
  }
  scf::YieldOp::create(builder, loc, results);
  // Upstream would take those uses for ones in the region. Until it is done,
  // they use stand-ins.
  builder.setInsertionPointAfter(holder);
  auto standIns = UnrealizedConversionCastOp::create(
      builder, loc, ValueRange(results).getTypes(), ValueRange());
  for (auto [use, index] : usesAfter)
    use->set(standIns.getResult(index));
  createBranch(
      builder, loc,
      {part.end, standIns.getResults().take_front(exit->getNumArguments())});

  joinChains(region);
  DominanceInfo dominance;
  if (failed(transformCFGToSCF(region, maker, dominance)))
    return failure();
  assert(region.hasOneBlock() && "a region with one exit keeps no branch");
  Block &body = region.front();
  standIns->replaceAllUsesWith(body.back().getOperands());
  standIns.erase();
  body.back().erase();
  part.start->getOperations().splice(holder->getIterator(),
                                     body.getOperations());
  holder.erase();
  return success();
}

static LogicalResult structurizeParts(Region &region, OpMaker &maker) {
  // Among the blocks that are left, dominance stays as it was.
  DominanceInfo dominance;
  DenseSet<Block *> gone;
  for (Part &proposed : proposeParts(region, dominance)) {
    Part part = std::move(proposed);
    if (gone.contains(part.end) || !findBlocks(part, dominance))
      continue;
    gone.insert_range(part.blocks);
    if (failed(structurizePart(part, maker)))
      return failure();
  }
  joinChains(region);
  return success();
}

LogicalResult mem::detail::structurizeBranches(Region &region,
                                               HintsByHeader &hints,
                                               Constants &constants) {
  OpMaker maker(hints, constants);
  if (llvm::hasNItemsOrMore(region, kFewBlocks + 1) &&
      failed(structurizeParts(region, maker)))
    return failure();
  DominanceInfo dominance;
  return transformCFGToSCF(region, maker, dominance);
}
