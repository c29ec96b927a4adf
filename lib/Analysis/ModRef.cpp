//===- ModRef.cpp - What each function and op may read and write ----------===//
//
// Idea: sum up each function's own accesses, then add those of its callees,
// bottom-up over the components of the call graph. Outside code is one more
// function, which calls every function that has escaped.
//
// An object that is not shared can only be reached through pointers. So a
// summary keeps one only if the function's arguments or results lead to it, and
// a call only if its own do. Whatever else the callee touches, it has made
// itself. This is also what keeps the frames of a recursion apart.
//
// A call that may synchronize reads and writes all shared objects, since that
// is all that another thread can reach.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/ModRef.h"

#include "Behavior.h"
#include "Components.h"
#include "SetPool.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::detail;
using enum Behavior::Trait;

namespace {

struct Summary {
  ObjectSet reads, writes;
  /// Of `Behavior::Trait`.
  unsigned traits = 0;

  bool operator==(const Summary &) const = default;
  void add(const Summary &other) {
    reads |= other.reads;
    writes |= other.writes;
    traits |= other.traits;
  }
};

/// An op that touches memory.
struct Site {
  Operation *op;
  Summary own;
  /// Indices of the functions that it may run.
  SmallVector<unsigned, 1> callees;
  /// The private objects that its arguments and results lead to.
  ObjectSet reachable;
};

struct Function {
  LLVM::LLVMFuncOp op;
  std::vector<Site> sites;
  SmallVector<unsigned> callees, callers;
  /// The private objects that its arguments and results lead to.
  ObjectSet reachable;
  Summary summary;
};

} // namespace

/// What a caller inherits from its callee.
static constexpr unsigned kInherited = MayExit | Observable | CallsBack;

struct ModRefAnalysis::Results {
  SetPool pool;
  DenseMap<Operation *, Effects> effects;
  BitVector immutable;
  /// For each function, the private objects that its callers can reach, sorted.
  DenseMap<Operation *, SmallVector<ObjectId, 0>> reachable;
};

class ModRefAnalysis::Builder {
public:
  Builder(const PointsToAnalysis &pointsTo, Results &results)
      : pointsTo(pointsTo), results(results) {}
  void run(ModuleOp module);

private:
  void classifyObjects();
  const ObjectSet &getAccessed(Value pointer) const;
  void closeOverContents();
  ObjectSet findReachable(const ObjectSet &roots) const;
  const ObjectSet &getReachable(Value value);
  void resolve(Site &site, Value functionPointer);
  Site makeSite(Operation *op, const ObjectSet &dynamicSlots);
  void collect(Function &function);

  void simplify(ObjectSet &set) const;
  void narrow(Summary &summary, const ObjectSet &reachable) const;
  Summary summarize(const Site &site) const;
  void solveComponent(ArrayRef<unsigned> members);
  void publish(Operation *op, Summary summary);

  const PointsToAnalysis &pointsTo;
  Results &results;
  ObjectSet unknown, escaped, shared, immutable, written;
  DenseMap<const ObjectSet *, std::unique_ptr<ObjectSet>> reachableFrom;
  std::vector<std::shared_ptr<ObjectSet>> closures;
  /// Function 0 is outside code.
  std::vector<Function> functions{1};
  DenseMap<Operation *, unsigned> indices;
};

void ModRefAnalysis::Builder::classifyObjects() {
  unknown.set(kAllEscaped);
  for (auto [id, object] : llvm::enumerate(pointsTo.getObjects())) {
    if (object.escaped)
      escaped.set(id);
    if (object.shared)
      shared.set(id);
    auto global = dyn_cast_if_present<LLVM::GlobalOp>(object.site);
    // A replacement need not be constant too.
    bool isConstant = global && global.getConstant() &&
                      global.getLinkage() != LLVM::Linkage::Weak &&
                      global.getLinkage() != LLVM::Linkage::Linkonce;
    if (isConstant || object.kind == mem::ObjectKind::Function)
      immutable.set(id);
  }
}

const ObjectSet &ModRefAnalysis::Builder::getAccessed(Value pointer) const {
  // A pointer that leads nowhere is null, or in code that never runs.
  const ObjectSet &objects = pointsTo.getPointsTo(pointer);
  return objects.empty() ? unknown : objects;
}

/// Finds the private objects that each private object leads to.
void ModRefAnalysis::Builder::closeOverContents() {
  // Node i is object i. Each distinct set of contents is a further node, so
  // that objects with equal contents share their edges.
  unsigned numObjects = pointsTo.getObjects().size();
  std::vector<SmallVector<unsigned, 1>> edges(numObjects);
  DenseMap<const ObjectSet *, unsigned> setNodes;
  for (auto [id, object] : llvm::enumerate(pointsTo.getObjects())) {
    if (object.shared)
      continue;
    const ObjectSet &contents = pointsTo.getContents(id);
    auto [node, isNew] = setNodes.try_emplace(&contents, edges.size());
    edges[id].push_back(node->second);
    if (!isNew)
      continue;
    edges.emplace_back();
    for (ObjectId inner : contents - shared)
      edges.back().push_back(inner);
  }

  closures.resize(edges.size());
  forEachComponent(
      edges.size(),
      [&](unsigned node) -> ArrayRef<unsigned> { return edges[node]; },
      [&](ArrayRef<unsigned> members) {
        auto closure = std::make_shared<ObjectSet>();
        for (unsigned member : members) {
          if (member < numObjects)
            closure->set(member);
          for (unsigned next : edges[member])
            if (closures[next])
              *closure |= *closures[next];
        }
        for (unsigned member : members)
          closures[member] = closure;
      });
}

ObjectSet ModRefAnalysis::Builder::findReachable(const ObjectSet &roots) const {
  ObjectSet reached;
  for (ObjectId root : roots - shared)
    if (!reached.test(root))
      reached |= *closures[root];
  return reached;
}

const ObjectSet &ModRefAnalysis::Builder::getReachable(Value value) {
  const ObjectSet &roots = pointsTo.getPointsTo(value);
  std::unique_ptr<ObjectSet> &cached = reachableFrom[&roots];
  if (!cached)
    cached = std::make_unique<ObjectSet>(findReachable(roots));
  return *cached;
}

void ModRefAnalysis::Builder::resolve(Site &site, Value functionPointer) {
  for (ObjectId id : getAccessed(functionPointer)) {
    const Object &object = pointsTo.getObjects()[id];
    auto function = object.kind == mem::ObjectKind::Function
                        ? cast<LLVM::LLVMFuncOp>(object.site)
                        : nullptr;
    if (function && pointsTo.getSymbols().isExact(function))
      site.callees.push_back(indices.at(function));
    else if (object.escaped)
      site.own.traits |= Unknown;
    // A call that does not match its callee's type is imported as indirect.
    if (function && mem::hasLLVMAttribute(function, "returns_twice"))
      site.own.traits |= Unknown | ReturnsTwice;
  }
  if (site.callees.empty())
    site.own.traits |= Unknown;
}

/// The stack slots that a `stackrestore` may free.
static ObjectSet findDynamicSlots(LLVM::LLVMFuncOp function,
                                  const PointsToAnalysis &pointsTo) {
  ObjectSet set;
  function.walk([&](LLVM::AllocaOp alloca) {
    if (alloca->getBlock() != &function.front() || alloca.getInalloca() ||
        !alloca.getArraySize().getDefiningOp<LLVM::ConstantOp>())
      set |= pointsTo.getPointsTo(alloca);
  });
  return set;
}

Site ModRefAnalysis::Builder::makeSite(Operation *op,
                                       const ObjectSet &dynamicSlots) {
  Behavior behavior = describe(op, pointsTo.getSymbols());
  Site site{op};
  Summary &own = site.own;
  own.traits = behavior.traits;
  for (Value pointer : behavior.reads)
    own.reads |= getAccessed(pointer);
  for (Value pointer : behavior.writes) {
    // Null is a valid argument of free and strtol. A write to a constant is
    // undefined, but it should still fault.
    ObjectSet objects = pointsTo.getPointsTo(pointer) - immutable;
    own.writes |=
        objects.empty() && !(own.traits & WritesErrno) ? unknown : objects;
  }

  if (behavior.function)
    site.callees.push_back(indices.at(behavior.function));
  else if (behavior.functionPointer)
    resolve(site, behavior.functionPointer);
  if (!site.callees.empty()) {
    for (Value argument : behavior.arguments)
      site.reachable |= getReachable(argument);
    if (behavior.result)
      site.reachable |= getReachable(behavior.result);
  }
  if (own.traits & CallsBack)
    site.callees.push_back(0);
  if (own.traits & RestoresStack)
    own.writes |= dynamicSlots;

  auto addIf = [&](unsigned trait, ObjectSet &set, ObjectId object) {
    if (own.traits & trait)
      set.set(object);
  };
  addIf(ReadsEscaped, own.reads, kAllEscaped);
  addIf(ReadsShared, own.reads, kAllShared);
  addIf(WritesEscaped, own.writes, kAllEscaped);
  addIf(WritesShared, own.writes, kAllShared);
  addIf(WritesErrno, own.writes, kErrno);
  written |= own.writes;
  return site;
}

void ModRefAnalysis::Builder::collect(Function &function) {
  function.reachable = findReachable(pointsTo.getInterface(function.op));
  if (!findEndlessLoops(function.op).empty())
    function.summary.traits |= Observable;
  ObjectSet dynamicSlots = findDynamicSlots(function.op, pointsTo);
  function.op.getBody().walk([&](Operation *op) {
    if (!hasBehavior(op))
      return;
    Site &site = function.sites.emplace_back(makeSite(op, dynamicSlots));
    function.callees.append(site.callees.begin(), site.callees.end());
    // Two calls that allocate are never the same value.
    if (site.own.traits & (OnlyAllocates | OnlyFrees))
      function.summary.traits |= Observable;
  });
  llvm::sort(function.callees);
  function.callees.erase(llvm::unique(function.callees),
                         function.callees.end());
}

/// Leaves out what cannot change, and what a wider member stands for.
void ModRefAnalysis::Builder::simplify(ObjectSet &set) const {
  set.intersectWithComplement(immutable);
  if (set.test(kAllShared)) {
    set.intersectWithComplement(shared);
    set.set(kAllShared);
  } else if (set.test(kAllEscaped)) {
    set.intersectWithComplement(escaped);
    set.set(kAllEscaped);
  }
}

void ModRefAnalysis::Builder::narrow(Summary &summary,
                                     const ObjectSet &reachable) const {
  for (ObjectSet *set : {&summary.reads, &summary.writes}) {
    simplify(*set);
    set->intersectWithComplement(*set - shared - reachable);
  }
  summary.traits &= kInherited;
}

Summary ModRefAnalysis::Builder::summarize(const Site &site) const {
  Summary summary;
  for (unsigned callee : site.callees)
    summary.add(functions[callee].summary);
  narrow(summary, site.reachable);
  summary.add(site.own);
  return summary;
}

void ModRefAnalysis::Builder::solveComponent(ArrayRef<unsigned> members) {
  DenseSet<unsigned> inComponent(members.begin(), members.end());
  llvm::SetVector<unsigned> worklist(members.rbegin(), members.rend());
  for (unsigned member : members)
    for (unsigned callee : functions[member].callees)
      if (inComponent.contains(callee)) {
        functions[callee].callers.push_back(member);
        // A recursion may never end.
        functions[member].summary.traits |= Observable;
      }

  while (!worklist.empty()) {
    Function &function = functions[worklist.pop_back_val()];
    Summary summary = function.summary;
    for (const Site &site : function.sites)
      summary.add(site.callees.empty() ? site.own : summarize(site));
    // An escaped function may run on another thread. If it uses a stream, that
    // may be how it synchronizes with `main`.
    if (!function.op && summary.traits & CallsBack) {
      summary.reads.set(kAllShared);
      summary.writes.set(kAllShared);
    }
    narrow(summary, function.reachable);
    if (summary == function.summary)
      continue;
    function.summary = std::move(summary);
    worklist.insert_range(function.callers);
  }
}

void ModRefAnalysis::Builder::publish(Operation *op, Summary summary) {
  simplify(summary.reads);
  simplify(summary.writes);
  auto has = [&](unsigned trait) { return (summary.traits & trait) != 0; };
  results.effects[op] = {results.pool.intern(summary.reads),
                         results.pool.intern(summary.writes),
                         has(MayExit),
                         has(Observable),
                         has(ReturnsTwice),
                         has(OnlyAllocates),
                         has(OnlyFrees)};
}

void ModRefAnalysis::Builder::run(ModuleOp module) {
  classifyObjects();
  closeOverContents();
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (!function.isExternal()) {
      indices[function] = functions.size();
      functions.push_back({function});
    }
  for (Function &function : llvm::drop_begin(functions))
    collect(function);

  Function &outside = functions[0];
  for (auto [id, object] : llvm::enumerate(pointsTo.getObjects())) {
    if (object.kind == mem::ObjectKind::Global && !object.escaped &&
        !written.test(id))
      immutable.set(id);
    // No library calls `main` but the one that starts the program.
    if (object.kind == mem::ObjectKind::Function && object.escaped &&
        object.label != "main" && indices.contains(object.site))
      outside.callees.push_back(indices.at(object.site));
  }
  outside.sites.push_back({nullptr, {}, {}});
  outside.sites.back().callees.append(outside.callees);
  // The functions of another dialect are not summarized.
  if (llvm::any_of(module.getOps<FunctionOpInterface>(),
                   [](Operation *op) { return !isa<LLVM::LLVMFuncOp>(op); })) {
    outside.summary.reads.set(kAllShared);
    outside.summary.writes.set(kAllShared);
  }

  forEachComponent(
      functions.size(),
      [&](unsigned index) -> ArrayRef<unsigned> {
        return functions[index].callees;
      },
      [&](ArrayRef<unsigned> members) { solveComponent(members); });

  results.immutable.resize(pointsTo.getObjects().size());
  for (ObjectId object : immutable)
    results.immutable.set(object);
  for (Function &function : llvm::drop_begin(functions)) {
    publish(function.op, function.summary);
    for (const Site &site : function.sites)
      publish(site.op, site.callees.empty() ? site.own : summarize(site));
    for (ObjectId object : function.reachable)
      results.reachable[function.op].push_back(object);
  }
}

ModRefAnalysis::ModRefAnalysis(ModuleOp module,
                               const PointsToAnalysis &pointsTo)
    : pointsTo(pointsTo), results(std::make_unique<Results>()) {
  mem::PhaseTimer timer(module.getContext(), "mod-ref");
  Builder(pointsTo, *results).run(module);
}

ModRefAnalysis::~ModRefAnalysis() = default;

const Effects *ModRefAnalysis::getEffects(Operation *op) const {
  auto found = results->effects.find(op);
  return found == results->effects.end() ? nullptr : &found->second;
}

bool ModRefAnalysis::isImmutable(ObjectId object) const {
  return results->immutable.test(object);
}

bool ModRefAnalysis::outlives(ObjectId object,
                              LLVM::LLVMFuncOp function) const {
  if (pointsTo.getObjects()[object].shared)
    return true;
  auto found = results->reachable.find(function);
  return found != results->reachable.end() &&
         llvm::binary_search(found->second, object);
}
