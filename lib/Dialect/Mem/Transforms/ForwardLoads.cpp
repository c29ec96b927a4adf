//===- ForwardLoads.cpp - Replace loads with values that are known --------===//
//
// Idea: go down the dominator tree. Merge each op without effects with an equal
// one above it, so that equal addresses are made of the same values. Ask
// `AvailableValues` about each load, and build the value that it describes.
//
// Each replacement is right on its own, so their order does not matter.
// Replaced loads stay until the end of a round, as shortcuts for later
// searches.
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "AvailableValues.h"
#include "ConstantLoads.h"
#include "memopt/Dialect/Mem/IR/ImportedAttrs.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;
using memopt::detail::kValueFactsAttr;

/// A later round finds what merging the ends of loops has made equal.
static constexpr unsigned kRounds = 3;

namespace {

class Forwarder {
public:
  Forwarder(LLVM::LLVMFuncOp function, const AliasQueries &queries,
            DominanceInfo &dominance)
      : queries(queries), dominance(dominance),
        available(function, queries, dominance) {}

  /// Returns whether an op went.
  bool run(Region &body);

private:
  void visitRegion(Region &region);
  void visitBlock(Block &block);
  void visitLoad(LoadOp load);
  void mergeWithEqual(Operation *op);
  void replace(Operation *op, ValueRange values);
  Value getLatest(Value value) const;
  void keepCommonFacts(Operation *source, LoadOp load);
  Value build(const Source &source, LoadOp load);
  Value build(const Availability &availability, LoadOp load);

  const AliasQueries &queries;
  DominanceInfo &dominance;
  AvailableValues available;
  DenseMap<size_t, Operation *> byHash;
  DenseMap<Value, Value> replacements;
  SmallVector<Operation *> replaced;
  /// For each replaced load, the loads that its value now comes from.
  DenseMap<Operation *, SmallVector<Operation *, 1>> standIns;
};

} // namespace

void Forwarder::replace(Operation *op, ValueRange values) {
  for (auto [from, to] : llvm::zip_equal(op->getResults(), values))
    replacements[from] = to;
  op->replaceAllUsesWith(values);
  replaced.push_back(op);
}

Value Forwarder::getLatest(Value value) const {
  while (Value next = replacements.lookup(value))
    value = next;
  return value;
}

/// The `type` that the bytes of `value` at `offset` make up.
static Value convert(OpBuilder &builder, Location loc, Value value, Type type,
                     uint64_t offset) {
  if (value.getType() == type)
    return value;
  auto bitcast = [&](Value from, Type to) {
    return builder.createOrFold<LLVM::BitcastOp>(loc, to, from);
  };
  unsigned whole = value.getType().getIntOrFloatBitWidth();
  unsigned part = type.getIntOrFloatBitWidth();
  if (whole == part)
    return bitcast(value, type);
  Type integer = builder.getIntegerType(whole);
  value = bitcast(value, integer);
  if (offset)
    value = LLVM::LShrOp::create(
        builder, loc, value,
        LLVM::ConstantOp::create(builder, loc, integer, offset * 8));
  return bitcast(
      LLVM::TruncOp::create(builder, loc, builder.getIntegerType(part), value),
      type);
}

/// A broken promise makes a load's value poison. So the loads that now stand
/// for `load` may promise no more than it did.
void Forwarder::keepCommonFacts(Operation *source, LoadOp load) {
  Attribute facts = load->getDiscardableAttr(kValueFactsAttr);
  for (SmallVector<Operation *> worklist{source}; !worklist.empty();) {
    Operation *op = worklist.pop_back_val();
    // The loads that stand for `op` promise no more than it does.
    Attribute own = op->getDiscardableAttr(kValueFactsAttr);
    if (!own || own == facts)
      continue;
    op->removeDiscardableAttr(kValueFactsAttr);
    worklist.append(standIns.lookup(op));
  }
  standIns[load].push_back(source);
}

Value Forwarder::build(const Source &source, LoadOp load) {
  OpBuilder builder(load.getContext());
  builder.setInsertionPointAfter(source.op);
  Location loc = source.op->getLoc();
  Type type = load.getType();
  if (isa<LoadOp>(source.op)) {
    keepCommonFacts(source.op, load);
    return convert(builder, loc, getLatest(source.op->getResult(0)), type, 0);
  }
  if (auto store = dyn_cast<StoreOp>(source.op))
    return convert(builder, loc, store.getValue(), type, source.offset);

  APInt byte(8, 0);
  auto allocation = dyn_cast<AllocOp>(source.op);
  if (auto fill = dyn_cast<MemsetOp>(source.op))
    byte = *getConstantInt(fill.getVal());
  else if (!allocation || allocation.getCallee() != "calloc")
    return LLVM::UndefOp::create(builder, loc, type);
  unsigned width = type.isIntOrFloat() ? type.getIntOrFloatBitWidth() : 8;
  return buildFromBits(builder, loc, type, APInt::getSplat(width, byte));
}

Value Forwarder::build(const Availability &availability, LoadOp load) {
  if (availability.local.op)
    return build(availability.local, load);

  // A value is named by the op that supplies it, or by the block at whose start
  // it is merged. Most blocks turn out to merge nothing.
  using Name = llvm::PointerUnion<Operation *, Block *>;
  DenseMap<Block *, Name> sameAs;
  auto atStart = [&](Block *block) {
    Name name = block;
    while (Name next =
               isa<Block *>(name) ? sameAs.lookup(cast<Block *>(name)) : Name())
      name = next;
    if (name != Name(block))
      sameAs[block] = name;
    return name;
  };
  auto atEnd = [&](Block *block) -> Name {
    auto found = availability.atEnd.find(block);
    if (found == availability.atEnd.end())
      return {};
    return found->second.op ? Name(found->second.op) : atStart(block);
  };
  for (bool changed = true; std::exchange(changed, false);)
    for (Block *block : llvm::reverse(availability.entered)) {
      if (sameAs.contains(block))
        continue;
      llvm::SmallSetVector<Name, 2> names;
      for (Block *predecessor : block->getPredecessors())
        if (Name name = atEnd(predecessor); name && name != Name(block))
          names.insert(name);
      if (names.size() == 1) {
        sameAs[block] = names.front();
        changed = true;
      }
    }

  DenseMap<Name, Value> values;
  llvm::SetVector<Block *> predecessors;
  for (Block *block : availability.entered)
    if (!sameAs.contains(block)) {
      values[block] = block->addArgument(load.getType(), load.getLoc());
      predecessors.insert_range(block->getPredecessors());
    }
  auto getValue = [&](Name name) {
    Value &value = values[name];
    if (!value)
      value = build(availability.atEnd.at(cast<Operation *>(name)->getBlock()),
                    load);
    return value;
  };
  for (Block *predecessor : predecessors) {
    Value passed;
    if (Name name = atEnd(predecessor)) {
      passed = getValue(name);
    } else {
      // The block is unreachable.
      OpBuilder builder =
          OpBuilder::atBlockBegin(&predecessor->getParent()->front());
      passed = LLVM::PoisonOp::create(builder, load.getLoc(), load.getType());
    }
    editSuccessorOperands(
        cast<BranchOpInterface>(predecessor->back()),
        [&](Block *successor, SmallVectorImpl<Value> &operands) {
          if (values.contains(successor))
            operands.push_back(passed);
        });
  }
  return getValue(atStart(load->getBlock()));
}

void Forwarder::visitLoad(LoadOp load) {
  Access access = *queries.getRead(load);
  Value value = foldConstantLoad(load, access, queries);
  if (!value)
    if (std::optional<Availability> availability = available.find(load, access))
      value = build(*availability, load);
  available.note(load, access.address);
  if (value)
    replace(load, value);
}

void Forwarder::mergeWithEqual(Operation *op) {
  // Lowered memrefs keep their pointers in structs.
  SmallVector<OpFoldResult> folded;
  if (isa<LLVM::ExtractValueOp>(op) && succeeded(op->fold(folded)) &&
      !folded.empty() && isa<Value>(folded[0]))
    return replace(op, cast<Value>(folded[0]));

  using Equivalence = OperationEquivalence;
  size_t hash = Equivalence::computeHash(op, Equivalence::directHashValue,
                                         Equivalence::ignoreHashValue,
                                         Equivalence::IgnoreLocations);
  // An op that no longer dominates is in a subtree that is done. The shift
  // avoids the keys that DenseMap reserves.
  Operation *&equal = byHash[hash >> 1];
  if (equal && dominance.properlyDominates(equal, op) &&
      Equivalence::isEquivalentTo(equal, op, Equivalence::IgnoreLocations))
    return replace(op, equal->getResults());
  equal = op;
}

void Forwarder::visitBlock(Block &block) {
  for (Operation &op : block) {
    if (auto load = dyn_cast<LoadOp>(op))
      visitLoad(load);
    else if (op.getNumRegions() && !op.hasTrait<OpTrait::IsIsolatedFromAbove>())
      llvm::for_each(op.getRegions(),
                     [&](Region &region) { visitRegion(region); });
    else if (op.getNumResults() && !op.getNumRegions() &&
             !op.getNumSuccessors() && !isToken(op.getResults().back()) &&
             isMemoryEffectFree(&op))
      mergeWithEqual(&op);
  }
}

void Forwarder::visitRegion(Region &region) {
  if (region.empty() || region.hasOneBlock()) {
    llvm::for_each(region, [&](Block &block) { visitBlock(block); });
    return;
  }
  // Siblings go in reverse post-order, so that a merge follows its branches.
  DenseMap<Block *, SmallVector<Block *, 2>> children;
  auto &tree = dominance.getDomTree(&region);
  for (Block *block : llvm::post_order(&region.front()))
    if (DominanceInfoNode *parent = tree.getNode(block)->getIDom())
      children[parent->getBlock()].push_back(block);
  for (SmallVector<Block *> stack{&region.front()}; !stack.empty();) {
    Block *block = stack.pop_back_val();
    visitBlock(*block);
    stack.append(children.lookup(block));
  }
}

bool Forwarder::run(Region &body) {
  visitRegion(body);
  for (Operation *op : replaced)
    op->erase();
  return !replaced.empty();
}

void mem::forwardLoads(LLVM::LLVMFuncOp function, const AliasQueries &queries) {
  DominanceInfo dominance;
  for (unsigned round = 0; round < kRounds; ++round) {
    bool changed =
        Forwarder(function, queries, dominance).run(function.getBody());
    if (!removeRedundantArguments(function, [](Value) { return true; }) &&
        !changed)
      break;
  }
}
