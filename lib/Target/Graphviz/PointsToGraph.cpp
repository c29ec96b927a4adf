//===- PointsToGraph.cpp - Draw what pointers may point to ----------------===//

#include "Graph.h"
#include "Labels.h"
#include "memopt/Analysis/PointsTo.h"
#include "memopt/Analysis/PointsTo/SourceNames.h"
#include "memopt/Analysis/PointsTo/StoredPointers.h"
#include "llvm/Demangle/Demangle.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::graphs;

// The kind of an object, and of the edges into it, is its `ObjectKind`.
constexpr unsigned kPointer = mem::getMaxEnumValForObjectKind() + 1;

static Kind describeKind(unsigned kind) {
  if (kind == kPointer)
    return {"pointer", "#9aa0a8", /*isThin=*/true};
  constexpr const char *kColors[] = {"#1f6fd0", "#d97500", "#9246c8",
                                     "#008c99", "#8c5a2b", "#d22222"};
  static_assert(std::size(kColors) == kPointer);
  return {mem::stringifyObjectKind(mem::ObjectKind(kind)).str(), kColors[kind]};
}

static std::string describe(const Offsets &offsets) {
  if (offsets == Offsets::anywhere())
    return "anywhere";
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream << "at " << offsets;
  return text;
}

namespace {

class PointsToDrawer {
public:
  PointsToDrawer(ModuleOp module, const GraphOptions &options)
      : pointsTo(module, {options.wholeProgram}) {}

  void addFunction(FunctionOpInterface function);
  void addGlobals();
  Graph finish();

private:
  unsigned getItem(ObjectId id);
  void addObject(ObjectId id);
  void connect(unsigned item, ObjectId id, std::string label = "");
  void addPointer(unsigned item, Value value);
  void addContents(ObjectId id,
                   ArrayRef<memopt::detail::StoredPointers> fields);

  PointsToAnalysis pointsTo;
  Graph graph;
  DenseMap<ObjectId, unsigned> items;
  /// The objects that are drawn, in the order in which they were found.
  SmallVector<ObjectId> found;
};

} // namespace

unsigned PointsToDrawer::getItem(ObjectId id) {
  if (auto known = items.find(id); known != items.end())
    return known->second;
  const Object &object = pointsTo.getObjects()[id];
  std::string name = describeObject(object.kind, object.label, object.escaped);
  unsigned node = graph.add(
      Node{Node::Strong, kNone, "",
           object.site ? describePlace(getSiteLoc(object.site)) : "", name});
  found.push_back(id);
  return items[id] = graph.add(
             Item{name, unsigned(object.kind), node, /*hasPort=*/true});
}

/// Leaves out a string or a function, until an edge leads to it.
void PointsToDrawer::addObject(ObjectId id) {
  const Object &object = pointsTo.getObjects()[id];
  auto global = dyn_cast_if_present<LLVM::GlobalOp>(object.site);
  bool isConstant =
      object.kind == mem::ObjectKind::Function ||
      (global && global.getConstant() && pointsTo.getContents(id).empty());
  if (!isConstant)
    getItem(id);
}

void PointsToDrawer::connect(unsigned item, ObjectId id, std::string label) {
  unsigned target = getItem(id);
  graph.items[item].next.push_back(target);
  graph.edges.push_back({graph.items[item].node, graph.items[target].node,
                         graph.items[target].kind, item, target,
                         /*goesBack=*/false, std::move(label)});
}

void PointsToDrawer::addPointer(unsigned item, Value value) {
  std::map<ObjectId, SmallVector<std::string>> labels;
  for (Place place : pointsTo.getPlaces(value))
    labels[place.object].push_back(describe(place.offsets));
  for (auto &[id, offsets] : labels) {
    bool isPlain = id == kAllEscaped ||
                   offsets == SmallVector<std::string>{describe(Offsets())};
    connect(item, id, isPlain ? "" : llvm::join(offsets, ", "));
  }
}

/// Gives each field that holds pointers a port, unless that tells nothing or
/// takes too much room.
void PointsToDrawer::addContents(
    ObjectId id, ArrayRef<memopt::detail::StoredPointers> fields) {
  constexpr size_t kMaxFields = 24;
  unsigned whole = items.at(id);
  if (fields.empty() || fields.size() > kMaxFields ||
      (fields.size() == 1 && fields[0].starts.isZero())) {
    for (ObjectId target : pointsTo.getContents(id))
      connect(whole, target);
    return;
  }
  for (const memopt::detail::StoredPointers &field : fields) {
    unsigned item = graph.add(Item{describe(field.starts), kPointer,
                                   graph.items[whole].node, /*hasPort=*/true});
    graph.items[whole].next.push_back(item);
    for (ObjectId target : field.targets)
      connect(item, target);
  }
}

/// Adds the parameters and the variables that are pointers, and the objects
/// that any pointer of `function` leads to.
void PointsToDrawer::addFunction(FunctionOpInterface function) {
  Speller speller(function);
  unsigned box =
      graph.add(Box{Box::Region, kNone, llvm::demangle(function.getName())});
  // A variable is many values, most of which point to the same.
  DenseSet<std::pair<StringRef, const ObjectSet *>> seen;
  auto addValue = [&](Value value, bool isParameter) {
    const ObjectSet &targets = pointsTo.getPointsTo(value);
    if (!isa<LLVM::LLVMPointerType>(value.getType()) || targets.empty())
      return;
    Operation *op = value.getDefiningOp();
    StringRef variable = isa_and_present<LLVM::AllocaOp, mem::AllocaOp>(op)
                             ? ""
                             : getVariableName(value);
    bool isNew = !variable.empty() && seen.insert({variable, &targets}).second;
    if (!isNew && !isParameter) {
      for (ObjectId id : targets)
        addObject(id);
      return;
    }
    std::string name = speller.getNames(value);
    unsigned node =
        graph.add(Node{Node::Plain, box, name, describePlace(value.getLoc()),
                       op ? speller.getFullText(op) : ""});
    addPointer(graph.add(Item{name, kPointer, node}), value);
  };
  function.getFunctionBody().walk<WalkOrder::PreOrder>([&](Block *block) {
    for (Value argument : block->getArguments())
      addValue(argument, block == &function.front());
    for (Operation &op : *block)
      for (Value result : op.getResults())
        addValue(result, /*isParameter=*/false);
  });
}

void PointsToDrawer::addGlobals() {
  for (auto [id, object] : llvm::enumerate(pointsTo.getObjects()))
    if (object.kind == mem::ObjectKind::Global)
      addObject(id);
}

Graph PointsToDrawer::finish() {
  auto fields = memopt::detail::findStoredPointers(pointsTo);
  // `found` grows on the way.
  for (size_t index = 0; index < found.size(); ++index) {
    ObjectId id = found[index];
    mem::ObjectKind kind = pointsTo.getObjects()[id].kind;
    if (kind != mem::ObjectKind::Function && kind != mem::ObjectKind::External)
      addContents(id, fields[id]);
  }
  for (const Item &item : graph.items)
    graph.kinds.try_emplace(item.kind, describeKind(item.kind));
  graph.isHorizontal = true;
  return std::move(graph);
}

Graph graphs::buildPointsToGraph(ModuleOp module,
                                 ArrayRef<FunctionOpInterface> functions,
                                 const GraphOptions &options) {
  PointsToDrawer drawer(module, options);
  for (FunctionOpInterface function : functions)
    drawer.addFunction(function);
  if (options.function.empty())
    drawer.addGlobals();
  Graph graph = drawer.finish();
  graph.title = "points-to";
  if (!options.function.empty())
    graph.title += " from " + llvm::demangle(options.function);
  return graph;
}
