//===- PointsTo.cpp - What each value may point to ------------------------===//

#include "memopt/Analysis/PointsTo.h"

#include "Constraints.h"
#include "SetPool.h"
#include "Symbols.h"
#include "memopt/Analysis/SourceNames.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::detail;

struct PointsToAnalysis::Sets {
  SetPool pool;
  const ObjectSet *empty = pool.intern({});
  std::vector<const ObjectSet *> ofNode;
  Problem problem;

  const ObjectSet &get(Node node) const {
    return node == kNoNode ? *empty : *ofNode[node];
  }
};

static void crossCheck(const Constraints &constraints, const Solution &fast) {
  Solution plain = solveNaively(constraints);
  bool agree = fast.escaped == plain.escaped;
  for (Node node = 0; node < constraints.numNodes; ++node)
    agree &= fast.get(node) == plain.get(node);
  if (!agree)
    llvm::report_fatal_error("the points-to solvers disagree");
}

PointsToAnalysis::PointsToAnalysis(ModuleOp module, PointsToOptions options)
    : sets(std::make_unique<Sets>()) {
  mem::PhaseTimer timer(module.getContext(), "points-to");
  symbols = std::make_unique<Symbols>(module, options.wholeProgram);
  sets->problem = buildProblem(module, *symbols);
  const Constraints &constraints = sets->problem.constraints;
  Solution solution = solve(constraints);
  if (options.crossCheck)
    crossCheck(constraints, solution);

  sets->ofNode.resize(constraints.numNodes);
  for (auto [node, representative] :
       llvm::enumerate(solution.representatives)) {
    const ObjectSet *&interned = sets->ofNode[representative];
    if (!interned)
      interned = sets->pool.intern(solution.get(node));
    sets->ofNode[node] = interned;
  }
  objects = std::move(sets->problem.objects);
  for (Object &object : objects)
    object.label += describeSite(object.site);
  for (ObjectId object : solution.escaped)
    objects[object].escaped = true;
  markShared();
}

PointsToAnalysis::~PointsToAnalysis() = default;

void PointsToAnalysis::markShared() {
  SmallVector<ObjectId> worklist;
  auto mark = [&](ObjectId object) {
    if (!std::exchange(objects[object].shared, true))
      worklist.push_back(object);
  };
  for (auto [id, object] : llvm::enumerate(objects))
    if (object.escaped || object.kind == mem::ObjectKind::Global)
      mark(id);
  DenseSet<const ObjectSet *> seen;
  while (!worklist.empty()) {
    const ObjectSet &contents = getContents(worklist.pop_back_val());
    if (seen.insert(&contents).second)
      for (ObjectId object : contents)
        mark(object);
  }
}

const ObjectSet &PointsToAnalysis::getPointsTo(Value value) const {
  return sets->get(sets->problem.nodes.lookup_or(value, kNoNode));
}

const ObjectSet &PointsToAnalysis::getContents(ObjectId object) const {
  return sets->get(sets->problem.constraints.cells[object].contents[Values]);
}

ObjectSet PointsToAnalysis::getInterface(LLVM::LLVMFuncOp function) const {
  const Problem &problem = sets->problem;
  const Cell &cell =
      problem.constraints.cells[problem.symbolObjects.at(function)];
  if (!cell.body)
    return sets->get(kOutside);
  ObjectSet result = sets->get(cell.body->result);
  for (Node parameter : cell.body->parameters)
    result |= sets->get(parameter);
  return result;
}

bool PointsToAnalysis::mayOverlap(const ObjectSet &first,
                                  const ObjectSet &second) const {
  auto covers = [&](const ObjectSet &wide, const ObjectSet &other) {
    for (ObjectId all : wide) {
      if (all > kAllShared)
        break;
      for (ObjectId object : other)
        if (all == kAllShared ? objects[object].shared
                              : objects[object].escaped)
          return true;
    }
    return false;
  };
  return first.intersects(second) || covers(first, second) ||
         covers(second, first);
}

void PointsToAnalysis::print(raw_ostream &stream, ObjectId id) const {
  const Object &object = objects[id];
  stream << (object.escaped ? "escaped " : "")
         << mem::stringifyObjectKind(object.kind) << " \"";
  llvm::printEscapedString(object.label, stream);
  stream << '"';
}

void PointsToAnalysis::print(raw_ostream &stream, const ObjectSet &set) const {
  llvm::ListSeparator comma;
  stream << '{';
  for (ObjectId object : set)
    print(stream << comma, object);
  stream << '}';
}
