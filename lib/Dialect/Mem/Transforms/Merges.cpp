//===- Merges.cpp - Merge values where paths meet -------------------------===//
//
// A merge that only receives one value, or itself, is that value. But a value
// cannot leave its region but as a result, so such a merge stays where the
// value is out of scope. A merge that an input already does is that input.
//
//===----------------------------------------------------------------------===//

#include "Merges.h"

#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace memopt::mem;
using namespace memopt::mem::detail;

Merges::Id Merges::addValue(Value value) {
  value = graph.getCurrent(value);
  auto [entry, isNew] = byValue.try_emplace(value, entries.size());
  if (isNew)
    entries.push_back({entry->second, nullptr, value, {}});
  return entry->second;
}

Merges::Id Merges::addMerge(Node *node) {
  entries.push_back({Id(entries.size()), node, {}, {}});
  return entries.size() - 1;
}

Merges::Id Merges::find(Id id) {
  while (entries[id].sameAs != id)
    id = entries[id].sameAs = entries[entries[id].sameAs].sameAs;
  return id;
}

bool Merges::isInScope(Id id, Node *node) const {
  const Entry &entry = entries[id];
  Region *region = entry.node ? entry.node->block->getParent()
                              : graph.getCurrent(entry.value).getParentRegion();
  return region->isAncestor(node->block->getParent());
}

void Merges::skipTrivial(ArrayRef<Id> merges, bool heedScopes) {
  for (bool changed = true; std::exchange(changed, false);)
    for (Id merge : merges) {
      if (entries[merge].sameAs != merge)
        continue;
      Id only = merge;
      bool isTrivial = llvm::all_of(entries[merge].incoming, [&](Id id) {
        id = find(id);
        return id == merge || id == only || std::exchange(only, id) == merge;
      });
      if (!isTrivial || only == merge ||
          (heedScopes && !isInScope(only, entries[merge].node)))
        continue;
      entries[merge].sameAs = only;
      changed = true;
    }
}

/// If `input` does what `merge` would, gives it and the merges that feed it
/// their values. Poison may be taken for anything.
void Merges::match(Id merge, Value input, unsigned &budget) {
  llvm::SmallMapVector<Id, Value, 4> assumed;
  assumed[merge] = input;
  for (size_t next = 0; next < assumed.size(); ++next) {
    auto [id, value] = assumed.begin()[next];
    for (auto [edge, incoming] :
         llvm::zip_equal(entries[id].node->incoming, entries[id].incoming)) {
      Value passed = budget ? edge.getPassed(value) : Value();
      if (!passed)
        return;
      --budget;
      Id source = find(incoming);
      if (entries[source].value
              ? get(source) != passed &&
                    !get(source).getDefiningOp<LLVM::PoisonOp>()
              : !entries[source].node->isInput(passed) ||
                    assumed.try_emplace(source, passed).first->second != passed)
        return;
    }
  }
  for (auto [id, value] : assumed)
    entries[id].value = value;
}

void Merges::reuseInputs(ArrayRef<Id> merges) {
  unsigned budget = 64 + 8 * entries.size();
  for (Id merge : merges)
    for (Value input : entries[merge].node->getInputs())
      if (input.getType() == type && !entries[merge].value)
        match(merge, input, budget);
}

void Merges::addRegionInputs(ArrayRef<Id> merges, Value filler,
                             SmallVectorImpl<Operand> &operands) {
  // An input that came with that of another merge, by its node.
  DenseMap<Node *, std::pair<Id, Value>> spare;
  auto receives = [&](Id merge, Node *from, Id id) {
    return llvm::any_of(
        llvm::zip(entries[merge].node->incoming, entries[merge].incoming),
        [&](auto pair) {
          return std::get<0>(pair).from == from &&
                 find(std::get<1>(pair)) == find(id);
        });
  };
  for (Id merge : merges) {
    Entry &entry = entries[merge];
    auto [twin, input] = spare.lookup(entry.node);
    if (input && llvm::all_of_zip(entry.node->incoming, entry.incoming,
                                  [&](Edge edge, Id id) {
                                    return receives(twin, edge.from, id);
                                  })) {
      entry.value = input;
      continue;
    }
    std::tie(entry.value, input) = graph.addInput(entry.node, filler);
    for (auto [edge, id] :
         llvm::zip_equal(entry.node->incoming, entry.incoming))
      operands.emplace_back(edge, edge.getSender()->getNumOperands() - 1, id);
    if (input)
      spare[graph.findNode(input)] = {merge, input};
  }
}

/// Edits each branch once, since that takes time linear in its successors.
void Merges::passOnBranches(ArrayRef<Id> merges, Value filler) {
  DenseMap<std::pair<Block *, unsigned>, SmallVector<Value, 1>> passed;
  llvm::SetVector<Block *> predecessors;
  DenseSet<Block *> targets;
  for (Id merge : merges) {
    Node *node = entries[merge].node;
    targets.insert(node->block);
    predecessors.insert_range(node->block->getPredecessors());
    for (auto [edge, id] :
         llvm::zip_equal(node->incoming, entries[merge].incoming))
      passed[{edge.from->block, edge.index}].push_back(get(id));
  }
  for (Block *predecessor : predecessors) {
    if (isToken(filler))
      graph.allowTokens(predecessor);
    unsigned index = 0;
    editSuccessorOperands(
        cast<BranchOpInterface>(predecessor->back()),
        [&](Block *successor, SmallVectorImpl<Value> &operands) {
          operands.append(passed.lookup({predecessor, index++}));
          // A block that cannot be reached has nothing to pass.
          if (targets.contains(successor))
            operands.resize(successor->getNumArguments(), filler);
        });
  }
}

void Merges::build() {
  SmallVector<Id> merges;
  for (auto [id, entry] : llvm::enumerate(entries))
    if (entry.node)
      merges.push_back(id);
  llvm::sort(merges, [&](Id first, Id second) {
    return std::pair(entries[first].node->order, first) <
           std::pair(entries[second].node->order, second);
  });
  // Scopes would hide that a value passes through a loop unchanged.
  skipTrivial(merges, /*heedScopes=*/false);
  SmallVector<Id> hidden;
  for (Id merge : merges) {
    entries[merge].sameAs = find(merge);
    if (!isInScope(entries[merge].sameAs, entries[merge].node))
      hidden.push_back(merge);
  }
  for (Id merge : hidden)
    entries[merge].sameAs = merge;
  skipTrivial(hidden, /*heedScopes=*/true);
  llvm::erase_if(merges, [&](Id id) { return entries[id].sameAs != id; });
  reuseInputs(merges);
  llvm::erase_if(merges, [&](Id id) { return entries[id].value; });
  if (merges.empty())
    return;

  OpBuilder builder = OpBuilder::atBlockBegin(&graph.getFunction().front());
  Operation *filler =
      UnrealizedConversionCastOp::create(builder, loc, type, ValueRange());
  SmallVector<Id> atBlocks, atRegions;
  for (Id merge : merges)
    (entries[merge].node->incoming[0].isBranch() ? atBlocks : atRegions)
        .push_back(merge);
  for (Id merge : atBlocks)
    entries[merge].value = entries[merge].node->block->addArgument(type, loc);
  SmallVector<Operand> operands;
  addRegionInputs(atRegions, filler->getResult(0), operands);
  for (auto [edge, position, id] : operands)
    edge.getSender()->setOperand(position, get(id));
  passOnBranches(atBlocks, filler->getResult(0));

  if (!filler->use_empty())
    filler->getResult(0).replaceAllUsesWith(
        isToken(filler->getResult(0))
            ? getEntry(graph.getFunction())
                  .getTokens()[getTokenIndex(filler->getResult(0))]
            : Value(LLVM::PoisonOp::create(builder, loc, type)));
  filler->erase();
}

Merges::Id Variable::read(Node *node) {
  Value value = atEnd.lookup(node);
  return value ? merges.addValue(value) : readAtStart(node);
}

Merges::Id Variable::readAtStart(Node *node) {
  auto [entry, isNew] = atStart.try_emplace(node);
  if (isNew) {
    entry->second = merges.addMerge(node);
    open.push_back(node);
  }
  return entry->second;
}

void Variable::build() {
  while (!open.empty()) {
    Node *node = open.pop_back_val();
    for (Edge edge : node->incoming) {
      Merges::Id id = read(edge.from);
      merges.addIncoming(atStart.at(node), id);
    }
  }
  merges.build();
}
