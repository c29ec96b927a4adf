//===- SSABuilder.cpp - Put values into SSA form --------------------------===//
//
// The algorithm is that of Braun et al., "Simple and Efficient Construction of
// Static Single Assignment Form". A read goes backwards through the graph, with
// a tentative phi at the start of each node that it passes. Then the phis that
// are not needed go:
//
// - A phi that receives only one value, or itself, is that value. But a value
// can
//   leave its region only as a result, so such a phi stays where the value is
//   out of scope.
// - If an existing phi receives the same value on every edge, it is reused. For
//   `br ^join(%a)` and `br ^join(%b)`, a variable that is `%a` on the first
//   edge and `%b` on the second is just the argument of `^join`.
//
// Complexity: about linear in the nodes where each variable is live, but for
// sorting.
//
//===----------------------------------------------------------------------===//

#include "memopt/Transforms/SSABuilder.h"

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Transforms/BlockArguments.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace memopt;

SSABuilder::Variable SSABuilder::addVariable(Type type, Location loc,
                                             Value initial) {
  variables.emplace_back(type, loc, initial);
  return Variable(variables.size() - 1);
}

SSABuilder::Id SSABuilder::addValue(Value value) {
  value = graph.getCurrent(value);
  auto [entry, isNew] = byValue.try_emplace(value, entries.size());
  if (isNew)
    entries.push_back({entry->second, {}, nullptr, value, {}});
  return entry->second;
}

SSABuilder::Id SSABuilder::addPhi(Variable variable, FlowNode *node) {
  entries.push_back({Id(entries.size()), variable, node, {}, {}});
  return entries.size() - 1;
}

SSABuilder::Id SSABuilder::read(Variable variable, FlowNode *node) {
  Value value = get(variable).atEnd.lookup(node);
  return value ? addValue(value) : readAtStart(variable, node);
}

SSABuilder::Id SSABuilder::readAtStart(Variable variable, FlowNode *node) {
  if (node->incoming.empty())
    return addValue(getFiller(variable));
  auto [entry, isNew] = get(variable).atStart.try_emplace(node);
  if (isNew)
    open.push_back(entry->second = addPhi(variable, node));
  return entry->second;
}

SSABuilder::Id SSABuilder::find(Id id) {
  while (entries[id].sameAs != id)
    id = entries[id].sameAs = entries[entries[id].sameAs].sameAs;
  return id;
}

/// The value of `variable` where no assignment reaches.
Value SSABuilder::getFiller(Variable variable) {
  VariableInfo &info = get(variable);
  if (!info.initial) {
    OpBuilder builder = OpBuilder::atBlockBegin(&graph.getBody().front());
    info.initial = buildPoison(builder, info.loc, info.type);
    poisons.push_back(info.initial.getDefiningOp());
  }
  return info.initial;
}

bool SSABuilder::isInScope(Id id, FlowNode *node) const {
  const Entry &entry = entries[id];
  Region *region = entry.node ? entry.node->block->getParent()
                              : graph.getCurrent(entry.value).getParentRegion();
  return region->isAncestor(node->block->getParent());
}

/// Removes from `phis` those that receive only one value, or themselves.
void SSABuilder::skipTrivial(SmallVectorImpl<Id> &phis, bool heedScopes) {
  auto skip = [&](Id phi) {
    Id only = phi;
    bool isTrivial = llvm::all_of(entries[phi].incoming, [&](Id id) {
      id = find(id);
      return id == phi || id == only || std::exchange(only, id) == phi;
    });
    if (isTrivial && (!heedScopes || isInScope(only, entries[phi].node)))
      entries[phi].sameAs = only;
  };
  // Chains resolve forwards, and nests of loops from the inside out.
  for (size_t before = 0, round = 0; round < 2 || before != phis.size();
       ++round) {
    before = phis.size();
    if (round % 2)
      llvm::for_each(llvm::reverse(phis), skip);
    else
      llvm::for_each(phis, skip);
    llvm::erase_if(phis, [&](Id phi) { return entries[phi].sameAs != phi; });
  }
}

/// If the existing phi `input` receives what `phi` would on every edge, gives
/// `phi` and the phis that feed it their values. Poison matches anything.
void SSABuilder::match(Id phi, Value input, unsigned &budget) {
  llvm::SmallMapVector<Id, Value, 4> assumed;
  assumed[phi] = input;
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
              ? getValue(source) != passed && !isPoison(getValue(source))
              : !entries[source].node->isInput(passed) ||
                    assumed.try_emplace(source, passed).first->second != passed)
        return;
    }
  }
  for (auto [id, value] : assumed)
    entries[id].value = value;
}

void SSABuilder::reuseInputs(ArrayRef<Id> phis) {
  unsigned budget = 64 + 8 * entries.size();
  for (Id phi : phis)
    for (Value input : entries[phi].node->getInputs())
      if (input.getType() == get(entries[phi].variable).type &&
          !entries[phi].value)
        match(phi, input, budget);
}

/// One operand of an `scf.yield` or `scf.condition` feeds two phis: an argument
/// of the loop's body, and a result. Where both are needed, they share it.
void SSABuilder::addRegionInputs(ArrayRef<Id> phis) {
  // By node and variable: a phi that came with that of another node.
  DenseMap<std::pair<FlowNode *, Variable>, std::pair<Id, Value>> twins;
  // An edge, a position among its sender's operands, and what goes there.
  SmallVector<std::tuple<FlowEdge, unsigned, Id>> operands;
  auto receives = [&](Id phi, FlowNode *from, Id id) {
    return llvm::any_of(
        llvm::zip(entries[phi].node->incoming, entries[phi].incoming),
        [&](auto pair) {
          return std::get<0>(pair).from == from &&
                 find(std::get<1>(pair)) == find(id);
        });
  };
  for (Id phi : phis) {
    Entry &entry = entries[phi];
    auto [twin, input] = twins.lookup({entry.node, entry.variable});
    if (input && llvm::all_of_zip(entry.node->incoming, entry.incoming,
                                  [&](FlowEdge edge, Id id) {
                                    return receives(twin, edge.from, id);
                                  })) {
      entry.value = input;
      continue;
    }
    std::tie(entry.value, input) =
        graph.addInput(entry.node, getFiller(entry.variable));
    for (auto [edge, id] :
         llvm::zip_equal(entry.node->incoming, entry.incoming))
      operands.emplace_back(edge, edge.getSender()->getNumOperands() - 1, id);
    if (input)
      twins[{graph.findNode(input), entry.variable}] = {phi, input};
  }
  for (auto [edge, position, id] : operands)
    edge.getSender()->setOperand(position, getValue(id));
}

/// Edits each branch once, since that takes time linear in its successors.
void SSABuilder::passOnBranches(ArrayRef<Id> phis) {
  DenseMap<std::pair<Block *, unsigned>, SmallVector<Value, 2>> passed;
  llvm::MapVector<Block *, SmallVector<Variable, 2>> added;
  for (Id phi : phis) {
    FlowNode *node = entries[phi].node;
    added[node->block].push_back(entries[phi].variable);
    for (auto [edge, id] :
         llvm::zip_equal(node->incoming, entries[phi].incoming))
      passed[{edge.from->block, edge.index}].push_back(getValue(id));
  }
  // Whether each branch is to pass a token.
  llvm::MapVector<Block *, bool> predecessors;
  for (auto &[block, itsVariables] : added) {
    bool takesToken = llvm::any_of(block->getArguments(), mem::isToken);
    for (Block *predecessor : block->getPredecessors())
      predecessors[predecessor] |= takesToken;
  }
  for (auto [predecessor, passesToken] : predecessors) {
    if (passesToken)
      graph.allowTokens(predecessor);
    unsigned index = 0;
    editSuccessorOperands(
        cast<BranchOpInterface>(predecessor->back()),
        [&](Block *successor, SmallVectorImpl<Value> &operands) {
          auto found = passed.find({predecessor, index++});
          if (found != passed.end())
            return operands.append(found->second);
          // The branch cannot be reached, or its target has no new phi.
          for (Variable variable : added.lookup(successor))
            operands.push_back(getFiller(variable));
        });
  }
}

void SSABuilder::build() {
  while (!open.empty()) {
    Id phi = open.pop_back_val();
    for (FlowEdge edge : entries[phi].node->incoming) {
      Id id = read(entries[phi].variable, edge.from);
      addIncoming(phi, id);
    }
  }
  SmallVector<Id> all;
  for (auto [id, entry] : llvm::enumerate(entries))
    if (entry.node)
      all.push_back(id);
  auto getKey = [&](Id id) {
    return std::tuple(entries[id].variable, entries[id].node->order, id);
  };
  llvm::sort(
      all, [&](Id first, Id second) { return getKey(first) < getKey(second); });

  // Scopes would hide that a value passes through a loop unchanged.
  SmallVector<Id> phis = all, hidden;
  skipTrivial(phis, /*heedScopes=*/false);
  for (Id phi : all) {
    entries[phi].sameAs = find(phi);
    if (!isInScope(entries[phi].sameAs, entries[phi].node))
      hidden.push_back(phi);
  }
  for (Id phi : hidden)
    entries[phi].sameAs = phi;
  skipTrivial(hidden, /*heedScopes=*/true);
  llvm::erase_if(all, [&](Id id) { return entries[id].sameAs != id; });
  reuseInputs(all);

  SmallVector<Id> atBlocks, atRegions;
  for (Id phi : all)
    if (!entries[phi].value)
      (entries[phi].node->incoming[0].isBranch() ? atBlocks : atRegions)
          .push_back(phi);
  for (Id phi : atBlocks) {
    const VariableInfo &info = get(entries[phi].variable);
    entries[phi].value =
        entries[phi].node->block->addArgument(info.type, info.loc);
  }
  addRegionInputs(atRegions);
  passOnBranches(atBlocks);
  for (Operation *poison : poisons)
    if (poison->use_empty() && !byValue.contains(poison->getResult(0)))
      poison->erase();
}
