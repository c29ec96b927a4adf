//===- Variables.cpp - Values that are assigned, until SSA ----------------===//
//
// Pruned SSA construction, after Cytron et al. (TOPLAS 1991). Dominance
// frontiers are found once for all variables, as in Cooper, Harvey and Kennedy,
// "A Simple, Fast Dominance Algorithm", so that a short-lived one costs little.
//
//===----------------------------------------------------------------------===//

#include "Variables.h"

#include "memopt/Dialect/Coll/IR/Coll.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;

namespace memopt::coll::lift {

constexpr StringLiteral kMark = "coll.variable";

static UnrealizedConversionCastOp createPlaceholder(OpBuilder &builder,
                                                    Location loc,
                                                    TypeRange results,
                                                    ValueRange operands) {
  auto op = UnrealizedConversionCastOp::create(builder, loc, results, operands);
  op->setDiscardableAttr(kMark, builder.getUnitAttr());
  return op;
}

static bool isPlaceholder(Operation *op, unsigned operands) {
  return isa_and_present<UnrealizedConversionCastOp>(op) &&
         op->getNumOperands() == operands && op->hasAttr(kMark);
}

Value createVariable(Region &region, Type type, Location loc) {
  OpBuilder builder(type.getContext());
  builder.setInsertionPointToStart(&region.front());
  return createPlaceholder(builder, loc, type, {}).getResult(0);
}

Value readVariable(OpBuilder &builder, Location loc, Value variable) {
  return createPlaceholder(builder, loc, variable.getType(), variable)
      .getResult(0);
}

void writeVariable(OpBuilder &builder, Location loc, Value variable,
                   Value value) {
  createPlaceholder(builder, loc, {}, {variable, value});
}

Value getReadVariable(Operation *op) {
  return isPlaceholder(op, 1) ? op->getOperand(0) : Value();
}

Value getWrittenVariable(Operation *op) {
  return isPlaceholder(op, 2) ? op->getOperand(0) : Value();
}

using Tree = llvm::DominatorTreeBase<Block, false>;
using Frontiers = DenseMap<Block *, SmallVector<Block *, 1>>;

static Frontiers findFrontiers(Region &region, const Tree &tree) {
  Frontiers frontiers;
  for (Block &merge : region)
    for (Block *predecessor : merge.getPredecessors())
      for (auto *node = tree.getNode(predecessor);
           node && node != tree.getNode(&merge)->getIDom();
           node = node->getIDom()) {
        auto &frontier = frontiers[node->getBlock()];
        if (!frontier.empty() && frontier.back() == &merge)
          break;
        frontier.push_back(&merge);
      }
  return frontiers;
}

namespace {
class Promotion {
public:
  Promotion(Value variable, const Tree *tree, const Frontiers &frontiers)
      : variable(variable), tree(tree), frontiers(frontiers) {}

  void run();

private:
  void addArguments();
  Value getAtEnd(Block *block);
  Value getAtStart(Block *block);
  Value createZero(Block *block);

  Value variable;
  const Tree *tree;
  const Frontiers &frontiers;
  llvm::MapVector<Block *, SmallVector<Operation *, 2>> accesses;
  DenseMap<Block *, Operation *> lastWrites;
  llvm::MapVector<Block *, Value> arguments;
  /// For a block, the closest dominator that has a write or an argument.
  DenseMap<Block *, Block *> sources;
};
} // namespace

void Promotion::addArguments() {
  SmallPtrSet<Block *, 16> writers(llvm::from_range, lastWrites.keys()), live;
  SmallVector<Block *> pending;
  for (auto &[block, ops] : accesses)
    if (getReadVariable(ops.front()))
      pending.push_back(block);
  while (!pending.empty())
    if (Block *block = pending.pop_back_val(); live.insert(block).second)
      llvm::copy_if(block->getPredecessors(), std::back_inserter(pending),
                    [&](Block *each) { return !writers.contains(each); });

  llvm::copy_if(accesses.keys(), std::back_inserter(pending),
                [&](Block *each) { return writers.contains(each); });
  while (!pending.empty()) {
    auto frontier = frontiers.find(pending.pop_back_val());
    if (frontier == frontiers.end())
      continue;
    for (Block *merge : frontier->second) {
      if (!live.erase(merge))
        continue;
      arguments[merge] =
          merge->addArgument(variable.getType(), variable.getLoc());
      if (!writers.contains(merge))
        pending.push_back(merge);
    }
  }
}

Value Promotion::createZero(Block *block) {
  auto builder = OpBuilder::atBlockBegin(block);
  Type type = variable.getType();
  if (isa<CollDialect>(type.getDialect()))
    return NewOp::create(builder, variable.getLoc(), type, ValueRange());
  if (type.isIndex())
    return arith::ConstantIndexOp::create(builder, variable.getLoc(), 0);
  return LLVM::ZeroOp::create(builder, variable.getLoc(), type);
}

Value Promotion::getAtEnd(Block *block) {
  SmallVector<Block *> passed;
  while (!block->isEntryBlock() && !lastWrites.contains(block) &&
         !arguments.contains(block)) {
    passed.push_back(block);
    Block *source = sources.lookup(block);
    block = source ? source : tree->getNode(block)->getIDom()->getBlock();
  }
  for (Block *each : passed)
    sources[each] = block;
  Operation *write = lastWrites.lookup(block);
  return write ? write->getOperand(1) : getAtStart(block);
}

Value Promotion::getAtStart(Block *block) {
  if (block->isEntryBlock())
    return createZero(block);
  Value argument = arguments.lookup(block);
  return argument ? argument
                  : getAtEnd(tree->getNode(block)->getIDom()->getBlock());
}

void Promotion::run() {
  for (Operation *op : variable.getUsers())
    accesses[op->getBlock()].push_back(op);
  for (auto &[block, ops] : accesses) {
    llvm::sort(
        ops, [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
    for (Operation *op : ops)
      if (getWrittenVariable(op))
        lastWrites[block] = op;
  }
  if (tree)
    addArguments();

  // A written value may itself be a read, so it is taken from the write late.
  for (auto &[block, ops] : accesses) {
    Operation *write = nullptr;
    for (Operation *op : ops) {
      if (getWrittenVariable(op))
        write = op;
      else
        op->getResult(0).replaceAllUsesWith(write ? write->getOperand(1)
                                                  : getAtStart(block));
    }
  }
  for (Block *block : arguments.keys())
    for (BlockOperand &edge : block->getUses())
      cast<BranchOpInterface>(edge.getOwner())
          .getSuccessorOperands(edge.getOperandNumber())
          .append(getAtEnd(edge.getOwner()->getBlock()));
  for (auto &ops : accesses.values())
    for (Operation *op : ops)
      op->erase();
  variable.getDefiningOp()->erase();
}

void promoteVariables(Region &region) {
  SmallVector<Value> variables;
  for (Operation &op : llvm::reverse(region.front()))
    if (isPlaceholder(&op, 0))
      variables.push_back(op.getResult(0));
  DominanceInfo dominance;
  const Tree *tree =
      region.hasOneBlock() ? nullptr : &dominance.getDomTree(&region);
  Frontiers frontiers = tree ? findFrontiers(region, *tree) : Frontiers();
  for (Value variable : variables)
    Promotion(variable, tree, frontiers).run();
}

void joinBlocks(Region &region) {
  IRRewriter rewriter(region.getContext());
  for (Block &block : region) {
    while (auto branch = dyn_cast<cf::BranchOp>(block.back())) {
      Block *next = branch.getDest();
      if (next == &block || !next->hasOneUse())
        break;
      SmallVector<Value> operands = branch.getDestOperands();
      branch.erase();
      rewriter.mergeBlocks(next, &block, operands);
    }
  }
}

} // namespace memopt::coll::lift
