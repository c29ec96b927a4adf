//===- FunctionGraph.cpp - Draw the ops of a function ---------------------===//
//
// An op is a node, and a block is a box that starts with a row of its
// arguments. A value that a branch or a region passes on goes straight to the
// argument or result that receives it, so a token's chain has no detours.
//
// Nodes are made in reverse post-order, so an edge to an earlier one closes a
// cycle.
//
//===----------------------------------------------------------------------===//

#include "Graph.h"
#include "Labels.h"
#include "LoopNumbers.h"
#include "memopt/Analysis/Cost.h"
#include "memopt/Analysis/PointsTo/SourceNames.h"
#include "memopt/Dialect/Coll/IR/Coll.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Demangle/Demangle.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::graphs;

// The kind of an edge says what it carries, and picks its color. That of a
// token is its partition's number, and these follow.
constexpr unsigned kCollection = mem::kIOIndex + 1, kValue = kCollection + 1,
                   kControl = kValue + 1;

static unsigned getKind(Value value) {
  if (mem::isToken(value))
    return mem::getTokenIndex(value);
  return coll::ownsMemory(value.getType()) ? kCollection : kValue;
}

/// Each is dark enough for white text, and none is the red of I/O or the green
/// of collections.
static std::string getPartitionColor(unsigned partition) {
  constexpr unsigned kColors[] = {0x1f6fd0, 0xd97500, 0x9246c8, 0x008c99,
                                  0xd13d96, 0x8c5a2b, 0x7d8500, 0x3d3fa8};
  // When the palette runs out, it repeats with each channel moved a little.
  unsigned round = partition / std::size(kColors);
  unsigned color = kColors[partition % std::size(kColors)] ^
                   (round & 1 ? 0x003020 : 0) ^ (round & 2 ? 0x300030 : 0) ^
                   (round & 4 ? 0x202000 : 0);
  return "#" + llvm::utohexstr(color, /*LowerCase=*/true, /*Width=*/6);
}

static Kind describeKind(unsigned kind, mem::EntryOp entry) {
  if (kind == mem::kIOIndex)
    return {"I/O", "#d22222"};
  if (kind == kCollection)
    return {"collection", "#1a8a3a"};
  if (kind == kValue)
    return {"value", "#9aa0a8", /*isThin=*/true};
  if (kind == kControl)
    return {"control", "#202124", /*isThin=*/true};
  Kind result{"partition " + llvm::utostr(kind), getPartitionColor(kind)};
  if (entry && kind < entry.getPartitions().size())
    for (auto object : cast<ArrayAttr>(entry.getPartitions()[kind])
                           .getAsRange<mem::ObjectAttr>())
      result.objects.push_back(describeObject(
          object.getKind(), object.getLabel(), object.getEscaped()));
  return result;
}

template <typename Map>
static unsigned lookUpOr(const Map &map, typename Map::key_type key,
                         unsigned otherwise) {
  auto found = map.find(key);
  return found == map.end() ? otherwise : found->second;
}

static bool isHidden(Operation *op) {
  return isLiteral(op) ||
         isa<LLVM::DbgValueOp, LLVM::DbgDeclareOp, LLVM::DbgLabelOp>(op);
}

/// When `branch` takes its edge number `index`.
static std::string describeCondition(Operation *branch, unsigned index) {
  if (isa<mem::InvokeBrOp, LLVM::InvokeOp, coll::InvokeOp>(branch))
    return index ? "unwind" : "";
  if (auto cases = branch->getAttrOfType<DenseIntElementsAttr>("case_values"))
    return index && index <= cases.size()
               ? llvm::toString(*(cases.begin() + (index - 1)), 10, true)
               : "default";
  if (branch->getNumSuccessors() == 2 && branch->getNumOperands() &&
      branch->getOperand(0).getType().isInteger(1))
    return index ? "false" : "true";
  return "";
}

/// When `op` enters `region`, or leaves its parent if that is null.
static std::string describeCondition(Operation *op, Region *region) {
  if (isa<scf::ConditionOp>(op))
    return region ? "true" : "false";
  if (isa<scf::IfOp>(op))
    return region == &op->getRegion(0) ? "true" : "false";
  if (!region)
    return "";
  unsigned index = region->getRegionNumber();
  auto cases = op->getAttrOfType<DenseI64ArrayAttr>("cases");
  if (!cases || op->getNumRegions() != cases.size() + 1)
    return "";
  return index ? llvm::itostr(cases[index - 1]) : "default";
}

namespace {

class Drawer {
public:
  Drawer(FunctionOpInterface function, const LoopNumbers &loops,
         const GraphOptions &options)
      : function(function), loops(loops), options(options), speller(function) {}

  Graph run();

private:
  bool shows(Value value) const {
    return options.partition ? getKind(value) == *options.partition
                             : !isLiteral(value.getDefiningOp());
  }
  bool showsAny(ValueRange values) const {
    return llvm::any_of(values, [&](Value value) { return shows(value); });
  }

  unsigned getLoopBox(unsigned loop, unsigned outermost);
  void addItem(Value value, unsigned node, bool hasPort);
  unsigned addRow(std::string text, ValueRange values, unsigned box);
  void addBlock(Block *block, unsigned parent);
  void addOp(Operation *op, unsigned box);
  void addLoop(const Loop &loop);
  unsigned addOpNode(Operation *op, unsigned box);
  std::string describePassedValues(Operation *op, unsigned successor);

  unsigned getItem(Value value);
  void connect(Edge edge);
  void connectOperand(OpOperand &operand, unsigned node);
  void connectControl(Operation *op, unsigned node);
  void connectBorder(const Loop &loop);
  void keepInOrder();

  FunctionOpInterface function;
  const LoopNumbers &loops;
  const GraphOptions &options;
  Speller speller;
  DominanceInfo dominance;
  Graph graph;

  /// The nodes that stand for what comes before and after a single loop.
  unsigned before = kNone, after = kNone;
  DenseMap<unsigned, unsigned> loopBoxes;
  DenseMap<Block *, unsigned> blockBoxes;
  llvm::MapVector<Value, unsigned> items;
  llvm::MapVector<Operation *, unsigned> opNodes;
  /// For an op with regions, the row of its results.
  DenseMap<Operation *, unsigned> tails;
  llvm::MapVector<Block *, unsigned> headers;
  RegionBranchSuccessorMapping forwarded;
  std::map<std::array<unsigned, 4>, unsigned> edgeIndices;
};

} // namespace

//===----------------------------------------------------------------------===//
// Nodes
//===----------------------------------------------------------------------===//

/// Makes the boxes of `loop` and of those round it, inside the box `outermost`.
unsigned Drawer::getLoopBox(unsigned loop, unsigned outermost) {
  SmallVector<unsigned> missing;
  for (; loop != kNone && !loopBoxes.contains(loop);
       loop = loops.getParent(*loops.getAll()[loop]))
    missing.push_back(loop);
  unsigned box = loop == kNone ? outermost : loopBoxes.at(loop);
  for (unsigned each : llvm::reverse(missing))
    box = loopBoxes[each] =
        graph.add(Box{Box::Loop, box, loops.describe(each)});
  return box;
}

void Drawer::addItem(Value value, unsigned node, bool hasPort) {
  if (shows(value))
    items[value] =
        graph.add(Item{speller.getNames(value), getKind(value), node, hasPort});
}

unsigned Drawer::addRow(std::string text, ValueRange values, unsigned box) {
  unsigned node = graph.add(Node{Node::Bare, box, std::move(text)});
  for (Value value : values)
    addItem(value, node, /*hasPort=*/true);
  return node;
}

void Drawer::addBlock(Block *block, unsigned parent) {
  auto *dominated = block->isEntryBlock() ? nullptr : dominance.getNode(block);
  Block *dominator = dominated ? dominated->getIDom()->getBlock() : nullptr;
  unsigned box =
      graph.add(Box{.style = Box::Block,
                    .parent = getLoopBox(loops.find(block), parent),
                    .name = speller.getName(block),
                    .position = speller.getNumber(block),
                    .dominator = blockBoxes.lookup_or(dominator, kNone)});
  blockBoxes[block] = box;
  if (!options.partition || showsAny(block->getArguments()))
    headers[block] = addRow(speller.getName(block), block->getArguments(), box);
  for (Operation &op : *block)
    if (!isHidden(&op))
      addOp(&op, box);
}

void Drawer::addOp(Operation *op, unsigned box) {
  if (!op->getNumRegions()) {
    bool onlyPassesOn = isa<BranchOpInterface>(op) ||
                        (isa<RegionBranchOpInterface>(op->getParentOp()) &&
                         op->hasTrait<OpTrait::IsTerminator>());
    bool isShown = !options.partition || showsAny(op->getResults()) ||
                   (!onlyPassesOn && showsAny(op->getOperands()));
    // An empty block needs no more than its first row.
    bool isIdle = op == &op->getBlock()->front() && onlyPassesOn &&
                  op->getNumSuccessors() == 1 && !op->getNumOperands();
    if (isIdle && isShown)
      opNodes[op] = headers.lookup(op->getBlock());
    else
      opNodes[op] = isShown ? addOpNode(op, box) : kNone;
    return;
  }

  if (auto branch = dyn_cast<RegionBranchOpInterface>(op))
    branch.getSuccessorOperandInputMapping(forwarded);
  unsigned loop = loops.find(op);
  box =
      loop == kNone ? graph.add(Box{Box::Region, box}) : getLoopBox(loop, box);
  bool isShown = !options.partition || showsAny(op->getResults());
  opNodes[op] = isShown ? addOpNode(op, box) : kNone;
  for (Region &region : op->getRegions())
    for (Block *block : orderBlocks(region))
      addBlock(block, box);
  if (isShown)
    tails[op] = addRow("end", op->getResults(), box);
}

/// `(0, %5)` if one of the values that `op` passes is a literal, which no edge
/// shows.
std::string Drawer::describePassedValues(Operation *op, unsigned successor) {
  auto branch = dyn_cast<BranchOpInterface>(op);
  if (!branch)
    return "";
  SmallVector<std::string> names;
  bool hasLiteral = false;
  for (Value value :
       branch.getSuccessorOperands(successor).getForwardedOperands())
    if (!mem::isToken(value)) {
      names.push_back(speller.getName(value));
      hasLiteral |= isLiteral(value.getDefiningOp());
    }
  return hasLiteral ? "(" + llvm::join(names, ", ") + ")" : "";
}

unsigned Drawer::addOpNode(Operation *op, unsigned box) {
  auto isState = [](Value value) { return getKind(value) != kValue; };
  bool isTerminator = op->hasTrait<OpTrait::IsTerminator>();
  bool isStrong = op->getNumRegions() ||
                  isa<mem::TokenOpInterface, mem::EntryOp>(op) ||
                  (!isTerminator && (mem::needsTokens(op) ||
                                     llvm::any_of(op->getOperands(), isState) ||
                                     llvm::any_of(op->getResults(), isState)));
  SmallVector<std::string> results, notes;
  for (Value result : op->getResults())
    if (!isState(result) && !op->getNumRegions()) {
      results.push_back(speller.getName(result));
      notes.push_back(getVariableName(result).str());
    }
  std::string text = results.empty() ? "" : llvm::join(results, ", ") + " = ";
  bool isNameEnough = isa<mem::EntryOp, mem::SpinOp, scf::WhileOp>(op);
  text += isNameEnough ? op->getName().getStringRef().str()
                       : speller.getShortText(op);
  notes.push_back(getAccessExpression(op));
  notes.push_back(describePlace(op->getLoc(), function.getLoc()));
  notes.push_back("cost " + llvm::utostr(estimateCost(op)));

  unsigned node =
      graph.add(Node{isStrong ? Node::Strong : Node::Plain, box, text,
                     joinParts(notes), speller.getFullText(op)});
  // The import gives its function's place to an op that has none.
  if (op->getLoc() != function.getLoc())
    graph.nodes[node].line = getLineIn(op->getLoc(), function.getLoc());
  if (auto callee = op->getAttrOfType<FlatSymbolRefAttr>("callee"))
    graph.nodes[node].callee = getSourceName(callee.getValue());
  if (!op->getNumRegions())
    for (Value result : op->getResults())
      addItem(result, node, isState(result));
  return node;
}

//===----------------------------------------------------------------------===//
// Edges
//===----------------------------------------------------------------------===//

/// A value that has no item yet is made before the loop that is drawn.
unsigned Drawer::getItem(Value value) {
  if (!items.contains(value))
    addItem(value, before, /*hasPort=*/true);
  return items.lookup(value);
}

/// Adds `edge`, or its label to an equal one.
void Drawer::connect(Edge edge) {
  edge.goesBack = edge.to <= edge.from;
  auto [entry, isNew] = edgeIndices.try_emplace(
      {edge.from, edge.to, edge.item, edge.toItem}, graph.edges.size());
  if (isNew)
    graph.edges.push_back(std::move(edge));
  else if (!edge.label.empty())
    graph.edges[entry->second].label += ", " + edge.label;
}

void Drawer::connectOperand(OpOperand &operand, unsigned node) {
  Value value = operand.get();
  if (!shows(value))
    return;
  unsigned item = getItem(value);
  auto connectTo = [&](unsigned to, unsigned toItem) {
    if (to != kNone && toItem != item)
      connect({graph.items[item].node, to, getKind(value), item, toItem});
  };
  auto chainTo = [&](Value next) {
    if (getKind(value) != kValue && items.contains(next))
      graph.items[item].next.push_back(items.lookup(next));
  };

  Operation *op = operand.getOwner();
  SmallVector<Value> receivers = forwarded.lookup(&operand);
  if (BlockArgument argument = getReceivingArgument(operand))
    receivers.push_back(argument);
  bool entersRegion = op->getNumRegions() &&
                      llvm::any_of(receivers, llvm::IsaPred<BlockArgument>);
  for (Value receiver : receivers) {
    chainTo(receiver);
    // The edge that skips a loop of no iterations would only add clutter.
    if (entersRegion && isa<OpResult>(receiver))
      continue;
    unsigned toItem = lookUpOr(items, receiver, kNone);
    if (toItem == kNone || graph.items[toItem].node == before)
      connectTo(after, kNone);
    else
      connectTo(graph.items[toItem].node, toItem);
  }
  if (!receivers.empty())
    return;
  connectTo(node, kNone);
  for (Value result : op->getResults())
    if (getKind(result) == getKind(value))
      chainTo(result);
}

void Drawer::connectControl(Operation *op, unsigned node) {
  auto connectBlock = [&](unsigned from, unsigned to, std::string label) {
    connect(
        {.from = from, .to = to, .kind = kControl, .label = std::move(label)});
  };
  for (auto [index, successor] : llvm::enumerate(op->getSuccessors()))
    connectBlock(node, lookUpOr(headers, successor, after),
                 describeCondition(op, index) +
                     describePassedValues(op, index));

  SmallVector<RegionSuccessor> successors;
  auto terminator = dyn_cast<RegionBranchTerminatorOpInterface>(op);
  Operation *holder = op->getNumRegions() ? op : op->getParentOp();
  auto branch = dyn_cast<RegionBranchOpInterface>(holder);
  if (!tails.contains(holder))
    return;
  if (branch && op == holder) {
    branch.getSuccessorRegions(RegionBranchPoint::parent(), successors);
  } else if (branch && terminator) {
    branch.getSuccessorRegions(terminator, successors);
  } else if (op == holder) {
    for (Region &region : op->getRegions())
      successors.emplace_back(&region);
  } else if (op == &op->getBlock()->back() && !op->getNumSuccessors()) {
    successors.emplace_back(holder, holder->getResults());
  }
  for (RegionSuccessor successor : successors) {
    Region *region = successor.getSuccessor();
    bool leaves = !region || region->empty();
    if (!leaves || op != holder || loops.find(op) == kNone)
      connectBlock(node,
                   leaves ? tails.at(holder) : headers.lookup(&region->front()),
                   describeCondition(op, region));
  }
}

/// Adds invisible edges that keep the ops of each block between its first row
/// and its last op.
void Drawer::keepInOrder() {
  BitVector isHeld(graph.nodes.size()), holds(graph.nodes.size());
  for (const Edge &edge : graph.edges)
    if (!edge.goesBack &&
        graph.nodes[edge.from].box == graph.nodes[edge.to].box) {
      holds.set(edge.from);
      isHeld.set(edge.to);
    }
  for (auto [op, node] : opNodes) {
    if (auto tail = tails.find(op); tail != tails.end())
      connect({tail->second - 1, tail->second});
    unsigned header = lookUpOr(headers, op->getBlock(), node);
    if (header == node)
      continue;
    if (!isHeld[node])
      connect({header, node});
    unsigned end = tails.lookup_or(op, node);
    unsigned last = lookUpOr(opNodes, &op->getBlock()->back(), node);
    if (!holds[end] && last != node)
      connect({end, last});
  }
}

/// Adds the edges into and out of the loop that is drawn.
void Drawer::connectBorder(const Loop &loop) {
  unsigned first = loop.getRegionOp()
                       ? opNodes.lookup(loop.getRegionOp())
                       : lookUpOr(headers, loop.getHeaderBlock(), kNone);
  if (!options.partition)
    connect({before, first, kControl});
  unsigned last = after - 1;
  if (loop.getRegionOp() && !options.partition)
    connect({last, after, kControl});
  else
    connect({last, after});
  if (!loop.getRegionOp())
    for (BlockOperand &edge : loop.getHeaderBlock()->getUses())
      if (!opNodes.contains(edge.getOwner()))
        for (OpOperand &operand : edge.getOwner()->getOpOperands())
          if (BlockArgument argument = getReceivingArgument(operand);
              argument && argument.getOwner() == loop.getHeaderBlock())
            connectOperand(operand, kNone);

  for (auto [value, item] : items) {
    bool isUsedAfter = llvm::any_of(value.getUsers(), [&](Operation *user) {
      return !opNodes.contains(user) && !isHidden(user);
    });
    if (isUsedAfter && graph.items[item].node != before)
      connect({graph.items[item].node, after, getKind(value), item});
  }
}

void Drawer::addLoop(const Loop &loop) {
  before = addRow("before the loop", {}, kNone);
  // The loops round it get no box.
  if (loops.getParent(loop) != kNone)
    loopBoxes[loops.getParent(loop)] = kNone;
  if (loop.getRegionOp()) {
    addOp(loop.getRegionOp(), kNone);
  } else {
    DenseSet<Block *> inside(llvm::from_range, loop.getBlocks());
    for (Block *block : orderBlocks(*loop.getHeaderBlock()->getParent()))
      if (inside.contains(block))
        addBlock(block, kNone);
  }
  after = addRow("after the loop", {}, kNone);
}

Graph Drawer::run() {
  graph.title = llvm::demangle(function.getName());
  const Loop *loop = nullptr;
  if (options.loop) {
    graph.title += ", loop " + llvm::utostr(*options.loop);
    loop = loops.getAll()[*options.loop - 1];
    addLoop(*loop);
  } else {
    for (Block *block : orderBlocks(function.getFunctionBody()))
      addBlock(block, kNone);
  }

  for (auto [op, node] : opNodes) {
    for (OpOperand &operand : op->getOpOperands())
      connectOperand(operand, node);
    if (!options.partition)
      connectControl(op, node);
  }
  if (loop)
    connectBorder(*loop);
  if (options.partition)
    graph.title += ", " + describeKind(*options.partition, {}).name;
  else
    keepInOrder();

  mem::EntryOp entry = mem::getEntry(function);
  auto addKind = [&](unsigned kind) {
    if (kind != kNone && !graph.kinds.contains(kind))
      graph.kinds[kind] = describeKind(kind, entry);
  };
  for (const Item &item : graph.items)
    addKind(item.kind);
  for (const Edge &edge : graph.edges)
    addKind(edge.kind);
  return std::move(graph);
}

Graph graphs::buildFunctionGraph(FunctionOpInterface function,
                                 const LoopNumbers &loops,
                                 const GraphOptions &options) {
  return Drawer(function, loops, options).run();
}
