//===- Cuts.cpp - The ways to make a module smaller -----------------------===//
//
// Each cut first lists the places that its chunk picks, and then changes them.
//
// Invariant: if each use of a token names the latest state of its partition,
// that is still so after a cut. An op that goes hands on the states that it
// received, and the cuts of control flow only take paths away.
//
//===----------------------------------------------------------------------===//

#include "Cuts.h"

#include "StandIns.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Transforms/BlockArguments.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::reduce;

/// The ops or blocks that `isPlace` accepts and `chunk` picks, inner ones
/// first.
template <typename T>
static SmallVector<T> pick(ModuleOp module, Chunk &chunk,
                           function_ref<bool(T)> isPlace) {
  SmallVector<T> picked;
  module.getBodyRegion().walk([&](T each) {
    if (isPlace(each) && chunk.takeNext())
      picked.push_back(each);
  });
  return picked;
}

/// Gives the uses of each result of `op` a stand-in, or changes no use.
static bool replaceResults(Operation *op, StandIns &standIns) {
  SmallVector<std::pair<Value, Value>> replacements;
  for (Value result : op->getResults())
    if (!result.use_empty() &&
        !replacements.emplace_back(result, standIns.getBefore(op, result))
             .second)
      return false;
  for (auto [result, standIn] : replacements)
    result.replaceAllUsesWith(standIn);
  return true;
}

static void eraseUnreachable(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  std::ignore = eraseUnreachableBlocks(rewriter, module->getRegions());
}

//===----------------------------------------------------------------------===//
// Symbols
//===----------------------------------------------------------------------===//

static void cutInitializers(ModuleOp module, Chunk &chunk) {
  auto isDefined = [](LLVM::GlobalOp global) {
    return global.getValueOrNull() || global.getInitializerBlock();
  };
  for (auto global : pick<LLVM::GlobalOp>(module, chunk, isDefined)) {
    global.getInitializerRegion().dropAllReferences();
    global.getInitializerRegion().getBlocks().clear();
    global.removeValueAttr();
    global.removeComdatAttr();
    global.setLinkage(LLVM::Linkage::External);
  }
}

static void cutBodies(ModuleOp module, Chunk &chunk) {
  auto isDefined = [](FunctionOpInterface each) { return !each.isExternal(); };
  for (auto function : pick<FunctionOpInterface>(module, chunk, isDefined)) {
    function.eraseBody();
    auto typed = dyn_cast<LLVM::LLVMFuncOp>(*function);
    if (!typed) {
      SymbolTable::setSymbolVisibility(function,
                                       SymbolTable::Visibility::Private);
      continue;
    }
    typed.setLinkage(LLVM::Linkage::External);
    typed.removeComdatAttr();
    typed.removePersonalityAttr();
  }
}

/// Erases the symbols that nothing names, and the other ops beside them.
static void cutSymbols(ModuleOp module, Chunk &chunk) {
  DenseSet<Attribute> named;
  AttrTypeWalker walker;
  walker.addWalk(
      [&](SymbolRefAttr symbol) { named.insert(symbol.getRootReference()); });
  module.walk([&](Operation *op) { walker.walk(op->getAttrDictionary()); });
  auto isUnused = [&](Operation *op) {
    return op->getParentOp()->hasTrait<OpTrait::SymbolTable>() &&
           op->use_empty() &&
           !named.contains(op->getAttr(SymbolTable::getSymbolAttrName()));
  };
  for (Operation *op : pick<Operation *>(module, chunk, isUnused))
    op->erase();
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

static bool isDeadEnd(Block *block) {
  return llvm::hasSingleElement(*block) &&
         isa<LLVM::UnreachableOp>(block->front());
}

/// Whether an invoke unwinds to `block`, which must then keep its first op.
static bool isUnwoundTo(Block *block) {
  return !block->hasNoPredecessors() && isa<LLVM::LandingpadOp>(block->front());
}

/// Leaves only `llvm.unreachable` in a block. Those that it dominates go.
static void cutBlocks(ModuleOp module, Chunk &chunk) {
  SmallVector<Block *> blocks = pick<Block *>(module, chunk, [](Block *block) {
    return isa<LLVM::LLVMFuncOp>(block->getParentOp()) &&
           !block->isEntryBlock() && !isDeadEnd(block) && !isUnwoundTo(block);
  });
  for (Block *block : blocks) {
    Location loc = block->back().getLoc();
    block->dropAllReferences();
    // All other uses are in blocks that become unreachable.
    for (Operation &op : *block)
      op.dropAllDefinedValueUses();
    block->clear();
    auto builder = OpBuilder::atBlockEnd(block);
    LLVM::UnreachableOp::create(builder, loc);
  }
  eraseUnreachable(module);
}

/// Makes `branch` a jump along its edge `index`.
static void keepOnlyEdge(BranchOpInterface branch, unsigned index,
                         StandIns &standIns) {
  if (branch.getSuccessorOperands(index).getProducedOperandCount() ||
      !replaceResults(branch, standIns))
    return;
  ValueRange passed = branch.getSuccessorOperands(index).getForwardedOperands();
  Block *target = branch->getSuccessor(index);
  OpBuilder builder(branch);
  Location loc = branch.getLoc();
  if (!isa<LLVM::LLVMFuncOp>(branch->getParentOp()))
    cf::BranchOp::create(builder, loc, target, passed);
  else if (llvm::any_of(passed, mem::isToken))
    mem::BrOp::create(builder, loc, passed, nullptr, target);
  else
    LLVM::BrOp::create(builder, loc, passed, target);
  branch.erase();
}

static void cutEdges(ModuleOp module, Chunk &chunk) {
  llvm::MapVector<Operation *, unsigned> kept;
  module.walk([&](BranchOpInterface branch) {
    SuccessorRange targets = branch->getSuccessors();
    bool leadsOn = llvm::any_of(targets, [](Block *target) {
      return !isDeadEnd(target) && !isUnwoundTo(target);
    });
    for (auto [index, target] : llvm::enumerate(targets))
      if (targets.size() > 1 && !isUnwoundTo(target) &&
          !(leadsOn && isDeadEnd(target)) && chunk.takeNext())
        kept.try_emplace(branch, index);
  });
  StandIns standIns;
  for (auto [branch, index] : kept) {
    // A `mem.invoke` cannot stay without its branch.
    Operation *invoke =
        isa<mem::InvokeBrOp>(branch) ? branch->getPrevNode() : nullptr;
    if (invoke && replaceResults(invoke, standIns))
      invoke->erase();
    keepOnlyEdge(cast<BranchOpInterface>(branch), index, standIns);
  }
  eraseUnreachable(module);
}

/// Joins a block to its only predecessor, if that only jumps to it.
static void cutJumps(ModuleOp module, Chunk &chunk) {
  auto isJump = [](Operation *op) {
    return isa<mem::BrOp, LLVM::BrOp, cf::BranchOp>(op) &&
           op->getSuccessor(0)->hasOneUse();
  };
  IRRewriter rewriter(module.getContext());
  for (Operation *jump : pick<Operation *>(module, chunk, isJump)) {
    Block *from = jump->getBlock(), *to = jump->getSuccessor(0);
    SmallVector<Value> passed = jump->getOperands();
    if (from == to)
      continue;
    jump->erase();
    rewriter.mergeBlocks(to, from, passed);
  }
}

/// Replaces an op, such as `scf.if` or `scf.for`, with one run of one of its
/// regions.
static void cutRegionOps(ModuleOp module, Chunk &chunk) {
  auto getYielded = [](Block *block) {
    return block->back().getOperands().take_back(
        block->getParentOp()->getNumResults());
  };
  SmallVector<Block *> blocks = pick<Block *>(module, chunk, [&](Block *block) {
    Operation *op = block->getParentOp();
    return !op->hasTrait<OpTrait::IsIsolatedFromAbove>() &&
           !isa<mem::WrapOp>(op) && !isa<mem::WrapOp>(op->getParentOp()) &&
           block->getParent()->hasOneBlock() && block->mightHaveTerminator() &&
           llvm::equal(getYielded(block).getTypes(), op->getResultTypes());
  });
  // An op keeps one region, and the ops in its others need no cut.
  llvm::MapVector<Operation *, Block *> kept;
  for (Block *block : blocks)
    kept.try_emplace(block->getParentOp(), block);
  SmallVector<Block *> innermostFirst;
  module.walk([&](Operation *op) {
    if (Block *block = kept.lookup(op))
      innermostFirst.push_back(block);
  });

  IRRewriter rewriter(module.getContext());
  StandIns standIns;
  for (Block *block : innermostFirst) {
    Operation *op = block->getParentOp(), *yield = &block->back();
    SmallVector<Value> arguments;
    for (Value argument : block->getArguments())
      arguments.push_back(standIns.getBefore(op, argument));
    if (llvm::is_contained(arguments, Value()))
      continue;
    rewriter.inlineBlockBefore(block, op, arguments);
    rewriter.replaceOp(op, yield->getOperands().take_back(op->getNumResults()));
    yield->erase();
  }
}

/// Erases block arguments. A token goes only if it is unused, or is always one
/// other token.
static void cutArguments(ModuleOp module, Chunk &chunk) {
  llvm::SetVector<Value> picked;
  llvm::SetVector<Region *> regions;
  module.walk([&](Block *block) {
    if (hasEditableArguments(block))
      for (Value argument : block->getArguments())
        if (chunk.takeNext()) {
          picked.insert(argument);
          regions.insert(block->getParent());
        }
  });
  auto isPicked = [&](Value value) { return picked.contains(value); };
  StandIns standIns;
  for (Value argument : picked)
    if (!mem::isToken(argument) && !argument.use_empty())
      if (Value standIn =
              standIns.getAny(argument.getType(), argument.getParentRegion()))
        argument.replaceAllUsesWith(standIn);
  for (Region *region : regions) {
    eraseBlockArguments(*region, [&](Value argument) {
      return isPicked(argument) && argument.use_empty();
    });
    if (auto function = dyn_cast<FunctionOpInterface>(region->getParentOp()))
      removeRedundantArguments(function, isPicked);
  }
}

//===----------------------------------------------------------------------===//
// Ops and attributes
//===----------------------------------------------------------------------===//

static void cutOps(ModuleOp module, Chunk &chunk) {
  // The op in a `mem.wrap` goes with that, and a `mem.element` after its user.
  SmallVector<Operation *> ops =
      pick<Operation *>(module, chunk, [](Operation *op) {
        return !op->hasTrait<OpTrait::IsTerminator>() &&
               !isa<mem::EntryOp, mem::InvokeOp, LLVM::LandingpadOp>(op) &&
               !isa<mem::WrapOp>(op->getParentOp()) &&
               !op->getParentOp()->hasTrait<OpTrait::SymbolTable>();
      });
  // Users go first, so that what only they use needs no stand-in.
  DenseSet<Operation *> picked(llvm::from_range, ops);
  llvm::erase_if(ops, [&](Operation *op) {
    while ((op = op->getParentOp()))
      if (picked.contains(op))
        return true;
    return false;
  });
  StandIns standIns;
  for (Operation *op : llvm::reverse(ops))
    if (isa<mem::ElementOp>(op) ? op->use_empty()
                                : replaceResults(op, standIns))
      op->erase();
}

/// Erases the discardable attributes, and those of an op's own that only give
/// facts or hints.
static void cutAttributes(ModuleOp module, Chunk &chunk) {
  static constexpr StringLiteral kOptional[] = {
      "access_groups",   "alias_scopes", "arg_attrs", "loop_annotation",
      "noalias_scopes",  "passthrough",  "res_attrs", "target_cpu",
      "target_features", "tbaa",         "tune_cpu"};
  module.walk([&](Operation *op) {
    for (NamedAttribute attribute : op->getAttrDictionary())
      if ((llvm::is_contained(kOptional, attribute.getName().getValue()) ||
           op->getDiscardableAttr(attribute.getName())) &&
          chunk.takeNext())
        op->removeAttr(attribute.getName());
  });
}

ArrayRef<Cut> reduce::getCuts() {
  static constexpr Cut kCuts[] = {{"initializers", cutInitializers},
                                  {"bodies", cutBodies},
                                  {"symbols", cutSymbols},
                                  {"blocks", cutBlocks},
                                  {"edges", cutEdges},
                                  {"jumps", cutJumps},
                                  {"ops", cutOps},
                                  {"regions", cutRegionOps},
                                  {"arguments", cutArguments},
                                  {"symbols", cutSymbols},
                                  {"attributes", cutAttributes}};
  return kCuts;
}
