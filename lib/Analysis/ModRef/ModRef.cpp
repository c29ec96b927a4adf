//===- ModRef.cpp - What each function and op may read and write ----------===//
//
// Idea: sum up each function's own accesses, then add those of its callees,
// bottom-up over the components of the call graph. Outside code is one more
// function, which calls every function that has escaped.
//
// Points-to merges all calls of a function. A summary tells them apart again,
// by where the function has each address from:
//
// - From its own frame: no caller sees the access.
// - From one argument: each call puts in what it passes.
// - By loads that start at the arguments: a call keeps what its own lead to.
// - From anywhere else. Even then, an object that is not shared can only be
//   reached through pointers, so a call keeps it only if its arguments or
//   result lead to it. Whatever else the callee touches, it has made itself.
//   This also keeps the frames of a recursion apart.
//
// A call that may synchronize reads and writes all shared objects, since that
// is all that another thread can reach.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/ModRef.h"
#include "memopt/Analysis/ControlFlow/EndlessLoops.h"
#include "llvm/Support/DebugLog.h"

#include "AsyncAccesses.h"
#include "ModRefResults.h"
#include "ReachableFields.h"
#include "memopt/Analysis/PointsTo/Origins.h"

#include <deque>

using namespace mlir;
using namespace memopt;
using namespace memopt::detail;
using enum Behavior::Trait;

/// What a caller inherits from its callee.
static constexpr unsigned kInherited = MayExit | Observable | CallsBack;
/// Further accesses through an argument count as being behind it.
static constexpr unsigned kMaxRelative = 32;
/// A summary with more shared fields says that it has all of them. Otherwise
/// the summaries along a chain of calls would take quadratic space.
static constexpr unsigned kMaxSharedFields = 512;

namespace {

enum Mode : unsigned { Read, Write };
/// The fields that are read, and those that are written.
using Touched = std::array<FieldSet, 2>;

struct RelativeAccess {
  unsigned argument;
  Mode mode;
  Extent extent;
  bool operator==(const RelativeAccess &) const = default;
};

struct Summary {
  Touched anywhere, behindArguments;
  SmallVector<RelativeAccess, 0> relative;
  /// Of `Behavior::Trait`.
  unsigned traits = 0;
  bool operator==(const Summary &) const = default;
};

struct Call {
  /// Indices of the functions that it may run.
  SmallVector<unsigned, 1> callees;
  SmallVector<std::pair<Value, Origin>, 0> arguments;
  /// What its arguments lead to: those that the caller has from its own, and
  /// the others. Then what all of them and its result do.
  FieldSet passedOn, passedAnew, reachable;
};

/// An op that touches memory.
struct Site {
  Operation *op;
  /// Of `Behavior::Trait`, for the op alone.
  unsigned traits;
  /// Its part of `Function::accesses`.
  unsigned firstAccess, numAccesses;
  std::unique_ptr<Call> call;
};

/// The fields of a footprint.
struct Found {
  Touched fields;
  bool isShared;
};

struct OwnAccess {
  Bytes bytes;
  Mode mode;
  Origin origin;
  /// Is set once there are fields.
  const Found *found = nullptr;

  const FieldSet &getFields() const { return found->fields[mode]; }
};

struct Function {
  FunctionOpInterface op;
  std::vector<Site> sites;
  std::vector<OwnAccess> accesses;
  DenseSet<Operation *> pollingLoads;
  SmallVector<unsigned> callees, callers;
  /// What its arguments and results lead to.
  FieldSet reachable;
  Summary summary;
};

} // namespace

class ModRefAnalysis::Builder {
public:
  Builder(const PointsToAnalysis &pointsTo, Results &results)
      : pointsTo(pointsTo), results(results) {}
  void run(ModuleOp module);

private:
  void resolve(Site &site, Value functionPointer);
  void collect(Function &function);
  void makeFields();
  const Found &find(const Footprint &footprint);
  const Found &find(Bytes bytes) { return find({pointsTo.getSets(), bytes}); }
  void connect(Function &function, ReachableFields &reach);
  bool mayBeCalledBack(const Object &object) const;
  Touched findNamedFields(ArrayRef<unsigned> roots);
  void pinAsyncAccesses(ModuleOp module);
  void connectAllocator();
  void connectOutside();

  void simplify(FieldSet &set) const;
  void dropUnreachable(FieldSet &set, const FieldSet &reachable) const;
  FieldSet intersect(const FieldSet &set, const FieldSet &reachable) const;
  void addAccess(Summary &summary, const OwnAccess &access);
  Touched getAbsolute(const Function &function);
  void addCall(Summary &summary, const Call &call, bool keepOrigins);
  void solveComponent(ArrayRef<unsigned> members);
  void publish(Operation *op, Touched touched, unsigned traits);
  void publish(const Function &function);

  const PointsToAnalysis &pointsTo;
  Results &results;
  FieldSet unknown, escaped, shared, constant, immutable, written;
  DenseMap<Footprint::Key, std::unique_ptr<Found>> found;
  DenseMap<const FieldSet *, const ObjectSet *> projections;
  /// Function 0 is outside code.
  std::deque<Function> functions{1};
  DenseMap<Operation *, unsigned> indices;
  /// The names of the symbols whose addresses the functions take.
  DenseSet<Attribute> addressed;
  bool usesFloatEnvironment = false;
};

void ModRefAnalysis::Builder::resolve(Site &site, Value functionPointer) {
  CallTargets targets = pointsTo.getCallTargets(functionPointer);
  if (!targets.isComplete)
    site.traits |= Unknown;
  for (FunctionOpInterface function : targets.functions) {
    if (pointsTo.getSymbols().isExact(function))
      site.call->callees.push_back(indices.at(function));
    else
      site.traits |= Unknown;
    // A call that does not match its callee's type is imported as indirect.
    if (mem::hasLLVMAttribute(function, "returns_twice"))
      site.traits |= Unknown | ReturnsTwice;
  }
}

/// The stack slots that a `stackrestore` may free.
static SmallVector<Value> findDynamicSlots(FunctionOpInterface function) {
  SmallVector<Value> slots;
  function.walk([&](LLVM::AllocaOp alloca) {
    if (alloca->getBlock() != &function.front() || alloca.getInalloca() ||
        !alloca.getArraySize().getDefiningOp<LLVM::ConstantOp>())
      slots.push_back(alloca);
  });
  return slots;
}

/// Takes from the ops of `function` all that the later steps need. In a large
/// module, each further visit would find them gone from the cache.
void ModRefAnalysis::Builder::collect(Function &function) {
  // A function that is not to be optimized is also not to be left uncalled.
  if (!mem::mayOptimize(function.op) || !findEndlessLoops(function.op).empty())
    function.summary.traits |= Observable;
  if (auto typed = dyn_cast<LLVM::LLVMFuncOp>(*function.op))
    function.pollingLoads = findPollingLoads(typed);
  std::optional<SmallVector<Value>> dynamicSlots;
  Origins origins(pointsTo.getSymbols().getLayout());
  function.op.getFunctionBody().walk([&](Operation *op) {
    // Programs often change the rounding mode without `FENV_ACCESS`, and rely
    // on their calls staying where they are.
    if (usesFloatEnvironment && isa<LLVM::FastmathFlagsInterface>(op) &&
        !mem::isCall(op) && !isa<LLVM::SelectOp>(op))
      function.summary.traits |= Observable;
    if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
      addressed.insert(address.getGlobalNameAttr().getAttr());
    if (!hasBehavior(op))
      return;
    Behavior behavior = describe(op, pointsTo.getSymbols());
    if (behavior.traits & RestoresStack) {
      if (!dynamicSlots)
        dynamicSlots = findDynamicSlots(function.op);
      for (Value slot : *dynamicSlots)
        behavior.writeObject(slot);
    }
    unsigned first = function.accesses.size();
    auto add = [&](Bytes bytes, Mode mode) {
      function.accesses.push_back({bytes, mode, origins.get(bytes.pointer)});
      results.ownAccesses.push_back(
          {op, Footprint(pointsTo.getSets(), bytes), mode == Write});
    };
    for (Bytes bytes : behavior.reads)
      add(bytes, Read);
    // Null is a valid argument of free and strtol.
    for (Bytes bytes : behavior.writes)
      if (!(behavior.traits & WritesErrno) ||
          !pointsTo.getPointsTo(bytes.pointer).empty())
        add(bytes, Write);
    Site &site = function.sites.emplace_back(op, behavior.traits, first,
                                             function.accesses.size() - first);
    // Two calls that allocate are never the same value.
    if (site.traits & (OnlyAllocates | OnlyFrees))
      function.summary.traits |= Observable;
    if (!behavior.function && !behavior.functionPointer &&
        !(site.traits & CallsBack))
      return;

    site.call = std::make_unique<Call>();
    if (behavior.function)
      site.call->callees.push_back(indices.at(behavior.function));
    else if (behavior.functionPointer)
      resolve(site, behavior.functionPointer);
    if (!site.call->callees.empty())
      for (Value argument : behavior.arguments)
        site.call->arguments.emplace_back(argument, origins.get(argument));
    if (site.traits & CallsBack)
      site.call->callees.push_back(0);
    function.callees.append(site.call->callees.begin(),
                            site.call->callees.end());
  });
  llvm::sort(function.callees);
  function.callees.erase(llvm::unique(function.callees),
                         function.callees.end());
}

void ModRefAnalysis::Builder::makeFields() {
  std::vector<Footprint> footprints;
  DenseSet<Footprint::Key> seen;
  for (const Results::OwnAccess &access : results.ownAccesses)
    if (seen.insert(access.footprint.getKey()).second)
      footprints.push_back(access.footprint);
  results.fields.emplace(pointsTo.getSets().places, footprints);

  unknown.set(kAllEscaped);
  for (auto [id, field] : llvm::enumerate(results.fields->get())) {
    const Object &object = pointsTo.getObjects()[field.object];
    if (object.escaped)
      escaped.set(id);
    if (object.shared)
      shared.set(id);
    if (isConstantGlobal(object.site) ||
        object.kind == mem::ObjectKind::Function)
      constant.set(id);
  }
  // The two lists have the same order.
  auto next = results.ownAccesses.begin();
  for (Function &function : functions)
    for (OwnAccess &access : function.accesses)
      access.found = &find(next++->footprint);
}

const Found &ModRefAnalysis::Builder::find(const Footprint &footprint) {
  std::unique_ptr<Found> &entry = found[footprint.getKey()];
  if (entry)
    return *entry;
  // A pointer that leads nowhere is null, or in code that never runs. A write
  // to a constant is undefined. Both should still fault.
  FieldSet all = results.fields->find(footprint), writable = all - constant;
  entry =
      std::make_unique<Found>(Touched{all.empty() ? unknown : all,
                                      writable.empty() ? unknown : writable},
                              (all - shared).empty());
  return *entry;
}

/// Adds what `traits` say that an op touches, beside its accesses.
static void addImplied(Touched &touched, unsigned traits) {
  auto addIf = [&](unsigned trait, Mode mode, FieldId field) {
    if (traits & trait)
      touched[mode].set(field);
  };
  addIf(ReadsEscaped, Read, kAllEscaped);
  addIf(ReadsShared, Read, kAllShared);
  addIf(WritesEscaped, Write, kAllEscaped);
  addIf(WritesShared, Write, kAllShared);
  addIf(WritesErrno, Write, kErrno);
}

/// Sums up the function's own accesses, and sees what its calls pass.
void ModRefAnalysis::Builder::connect(Function &function,
                                      ReachableFields &reach) {
  function.reachable = reach.find(pointsTo.getInterface(function.op));
  for (const Site &site : function.sites) {
    addImplied(function.summary.anywhere, site.traits);
    function.summary.traits |= site.traits & kInherited;
    if (!site.call || site.call->callees.empty())
      continue;
    Call &call = *site.call;
    for (const auto &[value, origin] : call.arguments) {
      bool isPassedOn = origin.kind == Origin::Argument ||
                        origin.kind == Origin::BehindArguments;
      (isPassedOn ? call.passedOn : call.passedAnew) |= reach.get(value);
    }
    call.reachable = call.passedOn | call.passedAnew;
    for (Value result : site.op->getResults())
      call.reachable |= reach.get(result);
  }
  for (const OwnAccess &access : function.accesses) {
    addAccess(function.summary, access);
    if (access.mode == Write)
      written |= access.getFields();
  }
}

/// Whether `object` is a function that outside code may call while the program
/// runs. Only another file of a C program can call `main` again.
bool ModRefAnalysis::Builder::mayBeCalledBack(const Object &object) const {
  if (object.kind != mem::ObjectKind::Function || !object.escaped ||
      !indices.contains(object.site))
    return false;
  auto function = cast<FunctionOpInterface>(object.site);
  return function.getName() != "main" ||
         (!pointsTo.isWholeProgram() &&
          !mem::hasLLVMAttribute(function, "norecurse"));
}

/// The shared fields that `roots` and the functions that they call name.
Touched ModRefAnalysis::Builder::findNamedFields(ArrayRef<unsigned> roots) {
  llvm::SetVector<unsigned> reached(roots.begin(), roots.end());
  Touched touched;
  for (size_t next = 0; next < reached.size(); ++next) {
    const Function &function = functions[reached[next]];
    reached.insert_range(function.callees);
    for (const OwnAccess &access : function.accesses)
      touched[access.mode] |= access.getFields();
  }
  for (FieldSet &set : touched) {
    set &= shared;
    set.intersectWithComplement(constant);
    set.reset(kAllEscaped);
  }
  return touched;
}

/// Makes the plain accesses observable by which a program may talk to a signal
/// handler or poll another thread. See AsyncAccesses.h.
void ModRefAnalysis::Builder::pinAsyncAccesses(ModuleOp module) {
  DenseSet<Operation *> handlers =
      findSignalHandlers(module, std::move(addressed));
  SmallVector<unsigned> ofSignals, ofOutside;
  for (const Object &object : pointsTo.getObjects()) {
    if (!mayBeCalledBack(object) ||
        cast<FunctionOpInterface>(object.site).getName() == "main")
      continue;
    ofOutside.push_back(indices.at(object.site));
    if (handlers.contains(object.site))
      ofSignals.push_back(ofOutside.back());
  }
  Touched byHandlers = findNamedFields(ofSignals);
  FieldSet flags = findNamedFields(ofOutside)[Write] | (escaped - constant);

  for (Function &function : llvm::drop_begin(functions)) {
    if (!isa<LLVM::LLVMFuncOp>(*function.op))
      continue;
    for (Site &site : function.sites)
      for (const OwnAccess &access :
           ArrayRef(function.accesses)
               .slice(site.firstAccess, site.numAccesses)) {
        const FieldSet &fields = access.getFields();
        if ((fields.intersects(byHandlers[Write]) ||
             (access.mode == Write && fields.intersects(byHandlers[Read])) ||
             (function.pollingLoads.contains(site.op) &&
              fields.intersects(flags))) &&
            !mem::isCall(site.op) && access.bytes.extent != Extent::anywhere())
          site.traits |= Observable;
      }
  }
}

/// A replaced allocator may count its calls, run a hook, or end the process.
/// LLVM ignores that at the call itself, but seldom in the callers' callers.
void ModRefAnalysis::Builder::connectAllocator() {
  bool isWhole = pointsTo.isWholeProgram();
  SmallVector<unsigned> hooks;
  for (const Object &object : pointsTo.getObjects()) {
    if (!mayBeCalledBack(object))
      continue;
    StringRef name = cast<FunctionOpInterface>(object.site).getName();
    if (isWhole ? pointsTo.getSymbols().getLibrary().isReplaced(name)
                : name != "main")
      hooks.push_back(indices.at(object.site));
  }
  Touched touched = findNamedFields(hooks);
  if (!isWhole || !hooks.empty())
    addImplied(touched, ReadsEscaped | WritesEscaped);
  for (Function &function : functions)
    if (llvm::any_of(function.sites, [](const Site &site) {
          return site.traits & UsesAllocator;
        }))
      for (Mode mode : {Read, Write})
        function.summary.anywhere[mode] |= touched[mode];
}

void ModRefAnalysis::Builder::connectOutside() {
  Function &outside = functions[0];
  for (const Object &object : pointsTo.getObjects())
    if (mayBeCalledBack(object))
      outside.callees.push_back(indices.at(object.site));
  outside.sites.push_back({nullptr, 0, 0, 0, std::make_unique<Call>()});
  outside.sites.back().call->callees.append(outside.callees);
}

/// Leaves out what cannot change, and what a wider member stands for.
void ModRefAnalysis::Builder::simplify(FieldSet &set) const {
  set.intersectWithComplement(immutable);
  if (set.test(kAllShared)) {
    set.intersectWithComplement(shared);
    set.set(kAllShared);
  } else if (set.test(kAllEscaped)) {
    set.intersectWithComplement(escaped);
    set.set(kAllEscaped);
  }
}

void ModRefAnalysis::Builder::dropUnreachable(FieldSet &set,
                                              const FieldSet &reachable) const {
  set.intersectWithComplement(set - shared - reachable);
}

FieldSet ModRefAnalysis::Builder::intersect(const FieldSet &set,
                                            const FieldSet &reachable) const {
  FieldSet both = set & reachable;
  if (holdsAllEscaped(reachable))
    both |= set & escaped;
  return both;
}

void ModRefAnalysis::Builder::addAccess(Summary &summary,
                                        const OwnAccess &access) {
  const auto &[bytes, mode, origin, known] = access;
  if (origin.kind == Origin::Frame)
    return;
  const Found &touched = known ? *known : find(bytes);
  if (touched.isShared && summary.anywhere[mode].test(kAllShared))
    return;
  if (origin.kind == Origin::Argument) {
    RelativeAccess relative{origin.argument, mode,
                            bytes.extent + origin.offsets};
    if (llvm::is_contained(summary.relative, relative))
      return;
    if (summary.relative.size() < kMaxRelative)
      return summary.relative.push_back(relative);
  }
  (origin.kind == Origin::Other ? summary.anywhere
                                : summary.behindArguments)[mode] |=
      touched.fields[mode];
}

/// What `function` touches in all of its calls.
Touched ModRefAnalysis::Builder::getAbsolute(const Function &function) {
  const Summary &summary = function.summary;
  Touched touched;
  for (Mode mode : {Read, Write})
    touched[mode] = summary.anywhere[mode] | summary.behindArguments[mode];
  FunctionOpInterface op = function.op;
  for (auto [argument, mode, extent] : summary.relative)
    touched[mode] |= find({op.getArgument(argument), extent}).fields[mode];
  return touched;
}

/// Whether `call` passes a pointer wherever `callee` expects one.
static bool passesPointers(const Call &call, FunctionOpInterface callee) {
  if (!callee || call.arguments.size() < callee.getArguments().size())
    return false;
  return llvm::all_of(callee.getArguments(), [&](BlockArgument expected) {
    return !isPointerOrBuffer(expected) ||
           call.arguments[expected.getArgNumber()].first.getType() ==
               expected.getType();
  });
}

void ModRefAnalysis::Builder::addCall(Summary &summary, const Call &call,
                                      bool keepOrigins) {
  for (unsigned index : call.callees) {
    const Function &callee = functions[index];
    summary.traits |= callee.summary.traits;
    bool matches = passesPointers(call, callee.op);
    Touched touched = matches ? callee.summary.anywhere : getAbsolute(callee);
    for (Mode mode : {Read, Write}) {
      dropUnreachable(touched[mode], call.reachable);
      summary.anywhere[mode] |= touched[mode];
      const FieldSet &behind = callee.summary.behindArguments[mode];
      if (!matches || behind.empty())
        continue;
      summary.anywhere[mode] |= intersect(behind, call.passedAnew);
      (keepOrigins ? summary.behindArguments : summary.anywhere)[mode] |=
          intersect(behind, call.passedOn);
    }
    if (!matches)
      continue;
    for (auto [argument, mode, extent] : callee.summary.relative) {
      auto [pointer, origin] = call.arguments[argument];
      if (!pointer.getDefiningOp<LLVM::ZeroOp>() ||
          !pointsTo.getPointsTo(pointer).empty())
        addAccess(summary,
                  {{pointer, extent}, mode, keepOrigins ? origin : Origin()});
    }
  }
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
      if (site.call)
        addCall(summary, *site.call, /*keepOrigins=*/true);
    // An escaped function may run on another thread. If it uses a stream, that
    // may be how it synchronizes with `main`.
    if (!function.op && summary.traits & CallsBack)
      addImplied(summary.anywhere, ReadsShared | WritesShared);
    for (Mode mode : {Read, Write}) {
      simplify(summary.anywhere[mode]);
      simplify(summary.behindArguments[mode]);
      dropUnreachable(summary.anywhere[mode], function.reachable);
      if ((summary.anywhere[mode] & shared).count() > kMaxSharedFields) {
        summary.anywhere[mode].set(kAllShared);
        simplify(summary.anywhere[mode]);
      }
    }
    if (summary == function.summary)
      continue;
    function.summary = std::move(summary);
    worklist.insert_range(function.callers);
  }
}

void ModRefAnalysis::Builder::publish(Operation *op, Touched touched,
                                      unsigned traits) {
  std::array<const FieldSet *, 2> fields;
  std::array<const ObjectSet *, 2> objects;
  for (Mode mode : {Read, Write}) {
    simplify(touched[mode]);
    fields[mode] = results.pool.intern(touched[mode]);
    const ObjectSet *&projected = projections[fields[mode]];
    if (!projected)
      projected =
          results.pool.intern(results.fields->getObjects(touched[mode]));
    objects[mode] = projected;
  }
  auto has = [&](unsigned trait) { return (traits & trait) != 0; };
  results.effects[op] = {objects[Read],   objects[Write],    has(MayExit),
                         has(Observable), has(ReturnsTwice), has(OnlyAllocates),
                         has(OnlyFrees),  fields[Read],      fields[Write]};
}

void ModRefAnalysis::Builder::publish(const Function &function) {
  const Summary &whole = function.summary;
  publish(function.op, getAbsolute(function), whole.traits);
  LDBG("mod-ref") << FunctionOpInterface(function.op).getName() << " reads "
                  << results.effects[function.op].readFields->count()
                  << " fields and writes "
                  << results.effects[function.op].writtenFields->count();
  if (whole.anywhere[Write].empty() && whole.behindArguments[Write].empty())
    results.writingOnlyArguments.insert(function.op);
  for (const Site &site : function.sites) {
    Summary summary;
    summary.traits = site.traits;
    if (site.traits & ReturnsTwice)
      results.resuming.insert(function.op);
    addImplied(summary.anywhere, site.traits);
    for (const OwnAccess &access :
         ArrayRef(function.accesses).slice(site.firstAccess, site.numAccesses))
      summary.anywhere[access.mode] |= access.getFields();
    if (site.call)
      addCall(summary, *site.call, /*keepOrigins=*/false);
    publish(site.op, std::move(summary.anywhere), summary.traits);
  }
  SmallVector<ObjectId, 0> &reachable = results.reachable[function.op];
  for (ObjectId object :
       results.fields->getObjects(function.reachable - shared))
    reachable.push_back(object);
}

void ModRefAnalysis::Builder::run(ModuleOp module) {
  for (auto function : module.getOps<FunctionOpInterface>())
    if (!function.isExternal()) {
      indices[function] = functions.size();
      functions.push_back({function});
    } else {
      usesFloatEnvironment |=
          llvm::is_contained({"fesetround", "fesetenv", "fesetmode",
                              "feupdateenv", "fetestexcept", "feenableexcept"},
                             function.getName());
    }
  for (Function &function : llvm::drop_begin(functions))
    collect(function);
  makeFields();
  pinAsyncAccesses(module);
  ReachableFields reach(pointsTo, *results.fields);
  for (Function &function : llvm::drop_begin(functions))
    connect(function, reach);
  connectAllocator();
  connectOutside();

  immutable = constant;
  for (auto [id, field] : llvm::enumerate(results.fields->get())) {
    const Object &object = pointsTo.getObjects()[field.object];
    if (object.kind == mem::ObjectKind::Global && !object.escaped &&
        !written.test(id))
      immutable.set(id);
  }
  results.immutable.resize(results.fields->get().size());
  for (FieldId field : immutable)
    results.immutable.set(field);

  indices[nullptr] = 0;
  pointsTo.getSymbols().getCallGraph().forEachComponent(
      [&](ArrayRef<Operation *> members, bool) {
        if (indices.contains(members[0]))
          solveComponent(llvm::map_to_vector(
              members, [&](Operation *op) { return indices.at(op); }));
      },
      [&](Operation *caller, SmallVectorImpl<Operation *> &callees) {
        if (indices.contains(caller))
          for (unsigned callee : functions[indices.at(caller)].callees)
            callees.push_back(functions[callee].op);
      });
  size_t numSites = 0;
  for (const Function &function : functions)
    numSites += function.sites.size();
  results.effects.reserve(numSites + functions.size());
  for (const Function &function : llvm::drop_begin(functions))
    publish(function);
}

ModRefAnalysis::ModRefAnalysis(ModuleOp module,
                               const PointsToAnalysis &pointsTo)
    : pointsTo(pointsTo), results(std::make_unique<Results>()) {
  mem::PhaseTimer timer(module.getContext(), "mod-ref");
  Builder(pointsTo, *results).run(module);
}
