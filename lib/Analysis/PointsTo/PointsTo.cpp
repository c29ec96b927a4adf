//===- PointsTo.cpp - What each value may point to ------------------------===//

#include "memopt/Analysis/PointsTo.h"
#include "memopt/Utils/Remarks.h"
#include "llvm/Support/DebugLog.h"

#include "EscapeRemarks.h"
#include "memopt/Analysis/Library/Symbols.h"
#include "memopt/Analysis/PointsTo/ModuleConstraints.h"
#include "memopt/Analysis/PointsTo/SourceNames.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::detail;

/// A smaller problem gets the budget of one with this many constraints.
static constexpr uint64_t kSmallProblem = 20000;

static void crossCheck(const Constraints &constraints, const Solution &fast) {
  Solution plain = solveNaively(constraints, fast.places);
  bool agree = true;
  for (ObjectId object = 0; object < constraints.cells.size(); ++object)
    agree &= fast.escaped.test(object) == plain.escaped.test(object);
  for (Node node = 0; node < constraints.numNodes; ++node)
    agree &= fast.get(node) == plain.get(node);
  if (!agree)
    llvm::report_fatal_error("the points-to solvers disagree");
}

static void addMergeWithOutside(Constraints &constraints, Node node) {
  constraints.copies.push_back({kOutside, node, nullptr});
  constraints.copies.push_back({node, kOutside, nullptr});
}

static std::optional<Solution>
solveAt(Precision precision, ModuleConstraints &problem, unsigned stepsEach) {
  Constraints &constraints = problem.constraints;
  Places places(problem.objects.size());
  if (precision != Precision::Full)
    places.collapseAll();
  if (precision == Precision::AllEscaped) {
    for (auto [id, object] : llvm::enumerate(problem.objects))
      constraints.addresses.push_back({kOutside, ObjectId(id), object.site});
    // Every node is merged with the outside, which takes linear time.
    for (Node node = 1; node < constraints.numNodes; ++node)
      addMergeWithOutside(constraints, node);
    return solve(constraints, std::move(places), UINT64_MAX);
  }
  uint64_t size = constraints.addresses.size() + constraints.copies.size() +
                  constraints.shifts.size() + constraints.loads.size() +
                  constraints.stores.size() + constraints.calls.size();
  std::optional<Solution> solution =
      solve(constraints, std::move(places),
            stepsEach * std::max(size, kSmallProblem));
  if (solution)
    for (Node node : solution->crowded)
      addMergeWithOutside(constraints, node);
  return solution;
}

static std::unique_ptr<PointsToSets> makeSets(ArrayRef<Object> objects,
                                              ModuleConstraints problem,
                                              Solution solution) {
  auto sets = std::make_unique<PointsToSets>(std::move(problem),
                                             std::move(solution.places));
  DenseMap<const PlaceSet *, const ObjectSet *> projections;
  auto intern = [&](const PlaceSet &set) -> PointsToSets::Entry {
    const PlaceSet *places = sets->pool.intern(set);
    const ObjectSet *&known = projections[places];
    if (!known) {
      ObjectSet projected;
      for (PlaceId place : set)
        projected.set(sets->places.getObject(place));
      known = sets->pool.intern(projected);
    }
    return {places, known};
  };
  sets->ofNode.resize(solution.sets.size());
  for (auto [node, representative] :
       llvm::enumerate(solution.representatives)) {
    PointsToSets::Entry &entry = sets->ofNode[representative];
    if (!entry.places)
      entry = intern(solution.get(node));
    sets->ofNode[node] = entry;
  }

  // The solver binds a call to an escaped function, and its arguments do not
  // escape then. So where a set is widened below, it goes on listing functions.
  PlaceSet escapedData;
  for (PlaceId place : solution.escaped)
    if (objects[sets->places.getObject(place)].kind !=
        mem::ObjectKind::Function)
      escapedData.set(place);

  // A value in a wrapper holds what it does in any copy.
  for (auto &[value, nodes] : sets->problem.copiedNodes) {
    Term &term = sets->problem.terms[value];
    PlaceSet all = solution.get(term.node);
    for (Node node : nodes)
      all |= solution.get(node);
    if (holdsAllEscaped(all)) {
      all.intersectWithComplement(escapedData);
      all.set(kAllEscaped);
    }
    term.node = sets->ofNode.size();
    sets->ofNode.push_back(intern(all));
  }

  DenseSet<const PlaceSet *> seen;
  for (PointsToSets::Entry entry : sets->ofNode) {
    if (!seen.insert(entry.places).second || holdsAllEscaped(*entry.places))
      continue;
    PlaceSet escaped = *entry.places & solution.escaped;
    if (escaped.empty())
      continue;
    PlaceSet wide = *entry.places - escapedData;
    wide.set(kAllEscaped);
    bool hasMoved = false;
    for (PlaceId place : escaped)
      hasMoved |= sets->places.get(place).offsets.stride != 0;
    sets->widened[entry.places] = {hasMoved ? intern(wide) : entry,
                                   intern(wide)};
  }
  return sets;
}

PointsToAnalysis::PointsToAnalysis(ModuleOp module,
                                   const PointsToOptions &options) {
  mem::PhaseTimer timer(module.getContext(), "points-to");
  symbols = std::make_unique<Symbols>(module, options.wholeProgram,
                                      options.entryPoints);
  for (Precision precision :
       {Precision::Full, Precision::WholeObjects, Precision::AllEscaped}) {
    ModuleConstraints problem =
        buildConstraints(module, *symbols, precision == Precision::Full);
    std::optional<Solution> solution =
        solveAt(precision, problem, options.budget);
    LDBG("points-to") << problem.objects.size() << " objects and "
                      << problem.constraints.numNodes << " nodes at precision "
                      << int(precision)
                      << (solution ? ": solved" : ": over budget");
    if (!solution)
      continue;
    if (options.crossCheck)
      crossCheck(problem.constraints, *solution);
    for (Object &object : problem.objects)
      object.label += describeSite(object.site);
    if (options.explain && wantsRemarks(module.getContext()))
      explain(module, problem, *solution, precision);
    objects = std::move(problem.objects);
    for (PlaceId place : solution->escaped)
      objects[solution->places.getObject(place)].escaped = true;
    sets = makeSets(objects, std::move(problem), std::move(*solution));
    break;
  }
  markShared();
}

PointsToAnalysis::~PointsToAnalysis() = default;

void PointsToAnalysis::markShared() {
  SmallVector<ObjectId> worklist;
  auto mark = [&](ObjectId object) {
    if (!std::exchange(objects[object].shared, true))
      worklist.push_back(object);
  };
  DenseSet<const ObjectSet *> seen;
  // LLVM takes a block to be private to its function only until its address is
  // stored, so a replaced allocator can list those blocks for its users.
  for (ObjectId holder = 0; holder < objects.size(); ++holder)
    if (symbols->mayInspectHeap() && seen.insert(&getContents(holder)).second)
      for (ObjectId object : getContents(holder))
        objects[object].exposed |=
            objects[object].kind == mem::ObjectKind::Heap;
  seen.clear();
  auto markFrom = [&](function_ref<bool(const Object &)> isRoot) {
    for (auto [id, object] : llvm::enumerate(objects))
      if (isRoot(object))
        mark(id);
    while (!worklist.empty()) {
      const ObjectSet &contents = getContents(worklist.pop_back_val());
      if (seen.insert(&contents).second)
        for (ObjectId object : contents)
          mark(object);
    }
  };
  markFrom([](const Object &object) {
    return object.escaped || object.kind == mem::ObjectKind::Global;
  });
  for (Object &object : objects)
    object.published = object.shared;
  markFrom([](const Object &object) { return object.exposed; });
}

const ObjectSet &PointsToAnalysis::getPointsTo(Value value) const {
  return *sets->get(sets->getTerm(value)).objects;
}

SmallVector<Place> PointsToAnalysis::getPlaces(Value value) const {
  Term term = sets->getTerm(value);
  SmallVector<Place> places;
  for (PlaceId id : *sets->get(term).places) {
    Place place = sets->places.get(id);
    places.push_back({place.object, place.offsets + term.offsets});
  }
  return places;
}

ObjectSet PointsToAnalysis::getObjectsMadeFor(Operation *site,
                                              Operation *call) const {
  ObjectSet made;
  for (ObjectId object : getPointsTo(site->getResult(0)))
    if (unsigned context = sets->problem.contextOfObject[object];
        objects[object].site != site || !context ||
        sets->problem.contexts[context].call == call)
      made.set(object);
  return made;
}

CallTargets PointsToAnalysis::getCallTargets(Value functionPointer) const {
  const ObjectSet &set = getPointsTo(functionPointer);
  CallTargets targets{{}, true};
  for (ObjectId id : set) {
    // Outside code may have made escaped data executable.
    if (objects[id].kind == mem::ObjectKind::Function)
      targets.functions.push_back(cast<FunctionOpInterface>(objects[id].site));
    else if (objects[id].escaped)
      targets.isComplete = false;
  }
  targets.isComplete &= !targets.functions.empty();
  return targets;
}

const ObjectSet &PointsToAnalysis::getContents(ObjectId object) const {
  return *sets->get(sets->problem.constraints.cells[object].contents[Values])
              .objects;
}

ObjectSet PointsToAnalysis::getInterface(FunctionOpInterface function) const {
  auto found = sets->problem.interfaces.find(function);
  if (found == sets->problem.interfaces.end())
    return *sets->get(kOutside).objects;
  ObjectSet result;
  for (Node node : found->second)
    result |= *sets->get(node).objects;
  return result;
}

bool PointsToAnalysis::isExact(FunctionOpInterface function) const {
  return symbols->isExact(function);
}

bool PointsToAnalysis::isWholeProgram() const {
  return symbols->isWholeProgram();
}

const Layout &PointsToAnalysis::getLayout() const {
  return symbols->getLayout();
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

bool PointsToAnalysis::mayShareElements(Value first, Value second) const {
  const ObjectSet &left = getPointsTo(first), &right = getPointsTo(second);
  if (left.empty() || right.empty())
    return true;
  if (!mayOverlap(left, right))
    return false;
  if (holdsAllEscaped(left) || holdsAllEscaped(right))
    return true;
  Extent own = getBufferExtent(first), other = getBufferExtent(second);
  SmallVector<Place> others = getPlaces(second);
  return llvm::any_of(getPlaces(first), [&](const Place &one) {
    return llvm::any_of(others, [&](const Place &two) {
      return one.object == two.object &&
             (own + one.offsets).overlaps(other + two.offsets);
    });
  });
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
