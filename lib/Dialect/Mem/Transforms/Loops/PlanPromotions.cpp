//===- PlanPromotions.cpp - Which locations to keep in registers ----------===//
//
// A location is the loads and stores of one type at one address that does not
// change in the loop. Any other op that may touch it gets a write-back before
// it, and one that may write it a reload after it. So does each exit.
//
// Two problems of data flow decide which of those are needed: forwards, whether
// the register is ahead of memory; backwards, whether its value will be used.
// The location is promoted if what is left runs much less often than the
// accesses that go, and the registers can be spared.
//
//===----------------------------------------------------------------------===//

#include "Promotion.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;
using Event = Promotion::Event;

/// Of each loop, only the busiest locations are looked at.
static constexpr unsigned kMaxLocations = 32;
/// The accesses that must be saved in each iteration, at a guess.
static constexpr double kLeastGain = 0.2;
/// The same in an innermost loop with no call, where a register is seldom dear.
static constexpr double kLeastGainInLeaf = 0.04;
/// What setting or testing a flag costs, where an access costs 1.
static constexpr double kFlagCost = 0.5;

namespace {

/// The loads and stores of one location.
struct LocationAccesses {
  SmallVector<const Effect *> members;
  double frequency = 0;
};

class Planner {
public:
  Planner(const EditableFlowGraph &graph, const Frequencies &frequencies,
          const Loop &loop, const AliasQueries &queries)
      : graph(graph), frequencies(frequencies), loop(loop), queries(queries),
        effects(loop, queries), exits(loop.getExitEdges()),
        leastGain(loop.getHeight() == 1 && !effects.hasCall() ? kLeastGainInLeaf
                                                              : kLeastGain) {}

  SmallVector<Promotion, 0> run();

private:
  using EventsByNode = DenseMap<FlowNode *, MutableArrayRef<Event>>;

  SmallVector<LocationAccesses> findLocations();
  Promotion describe(const LocationAccesses &location);
  void findDirtyPlaces(Promotion &plan, const EventsByNode &events) const;
  bool isLive(const EventsByNode &events,
              function_ref<bool(FlowNode *)> isUsedAfter,
              function_ref<bool(const Event &)> isUse,
              function_ref<void(Event &)> visitLive = nullptr) const;
  bool placeLoads(Promotion &plan, const EventsByNode &events) const;
  bool isProfitable(const Promotion &plan, double saved) const;
  bool takeRegisters(const Promotion &plan, const EventsByNode &events);
  std::string complete(Promotion &plan, double saved);

  const EditableFlowGraph &graph;
  const Frequencies &frequencies;
  const Loop &loop;
  const AliasQueries &queries;
  LoopEffects effects;
  SmallVector<FlowEdge> exits;
  double leastGain;
  std::optional<RegisterPressure> pressure;
};

} // namespace

static const Access &getAccess(const Effect &effect) {
  return effect.read ? *effect.read : *effect.write;
}

/// What a load yields, or a store takes.
static Type getType(Operation *op) {
  return (isa<LoadOp>(op) ? op->getResult(0) : op->getOperand(0)).getType();
}

static bool isMember(const Event &event) {
  return event.kind == Event::Load || event.kind == Event::Store;
}

SmallVector<LocationAccesses> Planner::findLocations() {
  llvm::MapVector<std::pair<size_t, Type>, LocationAccesses> locations;
  for (const Effect &effect : effects.get()) {
    if (!isa<LoadOp, StoreOp>(effect.op) || !effect.touched ||
        effect.op->hasAttr("nontemporal"))
      continue;
    const Access &access = getAccess(effect);
    Type type = getType(effect.op);
    if (!access.size || isa<LLVM::LLVMStructType, LLVM::LLVMArrayType>(type) ||
        !(access.view ? graph.canHoist(getElement(effect.op).getResult(), loop)
                      : graph.canHoist(access.address.getValues(), loop)))
      continue;
    // An index is in bounds only for the view that it is used with.
    auto &members = locations[{hash_value(access.address), type}].members;
    if (members.empty() || (getAccess(*members[0]).address == access.address &&
                            getAccess(*members[0]).view == access.view))
      members.push_back(&effect);
  }
  SmallVector<LocationAccesses> found(llvm::make_second_range(locations));
  for (LocationAccesses &location : found)
    for (const Effect *member : location.members)
      location.frequency += frequencies.getPerIteration(member->node, loop);
  llvm::erase_if(found, [&](const LocationAccesses &location) {
    return location.frequency < leastGain;
  });
  llvm::sort(found,
             [](const LocationAccesses &first, const LocationAccesses &second) {
               return std::pair(first.frequency, second.members[0]) >
                      std::pair(second.frequency, first.members[0]);
             });
  found.truncate(std::min<size_t>(found.size(), kMaxLocations));
  return found;
}

Promotion Planner::describe(const LocationAccesses &location) {
  Promotion plan;
  plan.access = getAccess(*location.members[0]);
  plan.type = getType(location.members[0]->op);
  plan.scopesHold = !effects.declaresScopes();
  for (const Effect *member : location.members) {
    const Access &own = getAccess(*member);
    for (auto fact : {&Access::tbaa, &Access::scopes, &Access::noaliasScopes})
      if (plan.access.*fact != own.*fact)
        plan.access.*fact = nullptr;
    plan.touched |= member->touched;
    plan.written |= member->written;
    auto store = dyn_cast<StoreOp>(member->op);
    if (!store) {
      plan.load = cast<LoadOp>(member->op);
      continue;
    }
    if (!std::exchange(plan.store, store))
      plan.storeAlignment = store.getAlignment();
    else if (plan.storeAlignment != store.getAlignment())
      plan.storeAlignment = std::min(plan.storeAlignment.value_or(1),
                                     store.getAlignment().value_or(1));
  }

  const auto *member = location.members.begin();
  for (const Effect &effect : effects.get()) {
    auto add = [&](Event::Kind kind) {
      plan.events.push_back({kind, effect.op, effect.node, Dirty::Never, {}});
    };
    if (member != location.members.end() && *member == &effect) {
      add(effect.read ? Event::Load : Event::Store);
      ++member;
    } else if (effects.mayWrite(effect, plan.access, plan.touched)) {
      add(Event::MayWrite);
    } else if (plan.store &&
               (effects.mayRead(effect, plan.access, plan.touched) ||
                effects.mayRetype(effect, plan.access, plan.touched))) {
      add(Event::MayRead);
    }
  }
  return plan;
}

void Planner::findDirtyPlaces(Promotion &plan,
                              const EventsByNode &events) const {
  for (bool changed = true; std::exchange(changed, false);)
    for (FlowNode *node : loop.getNodes()) {
      unsigned met = node == loop.getHeader() ? unsigned(Dirty::Never) : 0;
      for (FlowEdge edge : node->incoming)
        met |= unsigned(plan.dirtyAtEnd.lookup(edge.from));
      auto dirty = Dirty(met);
      for (Event &event : events.lookup(node)) {
        event.dirty = dirty;
        if (event.kind != Event::Load)
          dirty = event.kind == Event::Store ? Dirty::Always : Dirty::Never;
      }
      changed |= std::exchange(plan.dirtyAtEnd[node], dirty) != dirty;
    }
  for (const Event &event : plan.events)
    plan.needsFlag |= !isMember(event) && event.dirty == Dirty::Sometimes;
  for (FlowEdge exit : exits)
    plan.needsFlag |= plan.dirtyAtEnd.at(exit.from) == Dirty::Sometimes;
}

/// Whether the register's value at the start of the loop can reach a use. Also
/// visits each event after which its value can.
bool Planner::isLive(const EventsByNode &events,
                     function_ref<bool(FlowNode *)> isUsedAfter,
                     function_ref<bool(const Event &)> isUse,
                     function_ref<void(Event &)> visitLive) const {
  DenseSet<FlowNode *> liveAtStart;
  for (bool changed = true; std::exchange(changed, false);)
    for (FlowNode *node : llvm::reverse(loop.getNodes())) {
      bool live = llvm::any_of(node->outgoing, [&](FlowEdge edge) {
        return loop.contains(edge.to) ? liveAtStart.contains(edge.to)
                                      : isUsedAfter(node);
      });
      MutableArrayRef<Event> own = events.lookup(node);
      for (Event &event : llvm::reverse(own)) {
        if (live && visitLive)
          visitLive(event);
        live = isUse(event) || (live && event.kind != Event::Store &&
                                event.kind != Event::MayWrite);
      }
      changed |= live && liveAtStart.insert(node).second;
    }
  return liveAtStart.contains(loop.getHeader());
}

/// Fails if a load is needed where it may trap.
bool Planner::placeLoads(Promotion &plan, const EventsByNode &events) const {
  llvm::SetVector<Event *> reloads;
  bool isNeeded = isLive(
      events, [](FlowNode *) { return false; },
      [](const Event &event) { return event.kind == Event::Load; },
      [&](Event &event) {
        if (event.kind == Event::MayWrite)
          reloads.insert(&event);
      });
  auto findAt = [&](FlowNode *node, Operation *op) {
    return findSafety(plan.load, plan.access, loop, node, op, queries);
  };
  if (isNeeded)
    plan.initialLoad = findAt(loop.getHeader(), nullptr);
  if (isNeeded && !plan.initialLoad)
    return false;
  return llvm::all_of(reloads, [&](Event *event) {
    if (!isa<InvokeOp>(event->op))
      event->reload = findAt(event->node, event->op);
    return event->reload.has_value();
  });
}

bool Planner::isProfitable(const Promotion &plan, double saved) const {
  double cost = 0;
  size_t added = 0, removed = 0;
  for (const Event &event : plan.events) {
    double frequency = frequencies.getPerIteration(event.node, loop);
    if (isMember(event)) {
      ++removed;
      if (event.kind == Event::Store && plan.needsFlag)
        cost += frequency * kFlagCost;
      continue;
    }
    unsigned accesses = (event.dirty != Dirty::Never) + bool(event.reload);
    added += accesses;
    cost += frequency *
            (accesses + (event.dirty == Dirty::Sometimes ? kFlagCost : 0));
  }
  for (FlowEdge exit : exits)
    added += plan.dirtyAtEnd.at(exit.from) != Dirty::Never;
  return saved - cost >= leastGain && cost <= 0.7 * saved &&
         added <= 2 * removed + 2;
}

bool Planner::takeRegisters(const Promotion &plan, const EventsByNode &events) {
  if (!pressure)
    pressure = estimatePressure(loop);
  bool isCarried = isLive(
      events,
      [&](FlowNode *node) { return plan.dirtyAtEnd.at(node) != Dirty::Never; },
      [](const Event &event) {
        return event.kind == Event::Load ||
               (!isMember(event) && event.dirty != Dirty::Never);
      });
  SmallVector<Type, 2> types(isCarried, plan.type);
  if (plan.needsFlag)
    types.push_back(IntegerType::get(plan.type.getContext(), 1));
  // A spill then costs what the accesses did, and the loop may be vectorized.
  bool isAccumulator =
      plan.store && plan.initialLoad && llvm::all_of(plan.events, isMember);
  bool isSimple = loop.getHeight() == 1 &&
                  (!pressure->hasCall || isAccumulator) && !plan.needsFlag &&
                  (!plan.initialLoad || plan.initialLoad->isCertain);
  RegisterPressure after = *pressure;
  for (Type type : types) {
    if (!isSimple && !after.hasRoomFor(type, !effects.hasHotCall(frequencies)))
      return false;
    after.add(type);
  }
  pressure = after;
  return true;
}

/// Returns why the location cannot be promoted, or nothing.
std::string Planner::complete(Promotion &plan, double saved) {
  // The busiest op in the way.
  const Event *obstacle = nullptr;
  for (const Event &event : plan.events)
    if (!isMember(event) &&
        (!obstacle || frequencies.getPerIteration(event.node, loop) >
                          frequencies.getPerIteration(obstacle->node, loop)))
      obstacle = &event;
  auto blame = [&]() -> std::string {
    return obstacle && wantsRemarks(plan.type.getContext())
               ? describeOp(obstacle->op) + " may touch it too often"
               : "too little would be saved";
  };
  if (obstacle && frequencies.getPerIteration(obstacle->node, loop) > saved)
    return blame();

  EventsByNode events;
  for (Event &event : plan.events) {
    MutableArrayRef<Event> &own = events[event.node];
    own = {own.empty() ? &event : own.data(), own.size() + 1};
  }
  findDirtyPlaces(plan, events);
  if (!isProfitable(plan, saved))
    return blame();
  for (FlowEdge exit : exits)
    if (plan.dirtyAtEnd.at(exit.from) != Dirty::Never &&
        exit.to->incoming.size() > 1 && !EditableFlowGraph::canSplit(exit))
      return "an exit has no place for a store";
  if (!placeLoads(plan, events))
    return "a new load may trap";
  if (!isProfitable(plan, saved))
    return blame();
  return takeRegisters(plan, events) ? "" : "no register is free";
}

SmallVector<Promotion, 0> Planner::run() {
  SmallVector<Promotion, 0> plans;
  // The ops that a plan removes, and those that it needs to stay.
  DenseSet<Operation *> removed, kept;
  for (const LocationAccesses &location : findLocations()) {
    Promotion plan = describe(location);
    // What nothing writes is left to hoisting.
    if ((!plan.store && llvm::all_of(plan.events, isMember)) ||
        llvm::any_of(plan.events, [&](const Event &event) {
          return (isMember(event) ? kept : removed).contains(event.op);
        }))
      continue;
    std::string reason = complete(plan, location.frequency);
    if (!reason.empty()) {
      if (plan.store)
        kPromotionReporter.missed(plan.store, "NotPromoted", [&] {
          return "location stays in memory through its loop: " + reason;
        });
      continue;
    }
    if (!kPromotionReporter.mayRewrite(location.members[0]->op))
      continue;
    for (const Event &event : plan.events)
      (isMember(event) ? removed : kept).insert(event.op);
    plans.push_back(std::move(plan));
  }
  return plans;
}

SmallVector<Promotion, 0> memopt::mem::detail::planPromotions(
    const EditableFlowGraph &graph, const Frequencies &frequencies,
    const Loop &loop, const AliasQueries &queries) {
  return Planner(graph, frequencies, loop, queries).run();
}
