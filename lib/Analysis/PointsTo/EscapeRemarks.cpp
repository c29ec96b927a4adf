//===- EscapeRemarks.cpp - Remarks on a points-to solution ----------------===//
//
// The solver keeps no reasons. A search over the solved constraints finds them
// afterwards, from outside code backwards, so each chain is a shortest one.
//
// A store through a pointer to anything escaped is tried last: that pointer may
// only be unknown because of the very escape that is to be explained.
//
//===----------------------------------------------------------------------===//

#include "EscapeRemarks.h"

#include "memopt/Analysis/PointsTo/SourceNames.h"
#include "memopt/Utils/Remarks.h"
#include "mlir/IR/Remarks.h"
#include "llvm/Support/Path.h"

#include <deque>

using namespace mlir;
using namespace memopt;
using namespace memopt::detail;

static constexpr StringLiteral kCategory = "mem-points-to";
/// A longer chain is shown by its first and last steps.
static constexpr unsigned kMaxSteps = 12;

namespace {

/// Why the pointees of a node escape, or why an object does.
struct Step {
  enum Kind {
    None,
    /// `op` hands it to the node `next`, which may be outside code.
    Flows,
    /// `op` stores it in `object`, from where `second` loads it into `next`.
    StoredAndLoaded,
    /// `op` stores it in `object`, which has escaped.
    Stored,
    /// The function `object`, which has escaped, returns it.
    Returned,
  } kind = None;
  Operation *op = nullptr;
  Node next = kOutside;
  ObjectId object = kAllEscaped;
  Operation *second = nullptr;
};

class EscapeChains {
public:
  EscapeChains(const ModuleConstraints &problem, const Solution &solution);
  /// The steps by which `object` escapes; empty if none were found.
  std::string describe(ObjectId object) const;

private:
  void index();
  void reach(Node node, Step step);
  void visitNode(Node node);
  void visitObject(ObjectId object, Step step);
  void search();

  const ModuleConstraints &problem;
  const Constraints &constraints;
  const Solution &solution;
  /// By the node that they lead into.
  std::vector<SmallVector<std::pair<Node, Operation *>, 1>> copies, addresses;
  std::vector<SmallVector<const Constraints::Transfer *, 0>> loads;
  /// By object.
  std::vector<SmallVector<std::pair<const Constraints::Transfer *, Extent>, 0>>
      stores;
  std::vector<Step> ofNode, ofObject;
  std::deque<Node> queue;
};

} // namespace

static std::string getName(const Object &object) {
  return (mem::stringifyObjectKind(object.kind) + " '" + object.label + "'")
      .str();
}

static std::string getPlace(Operation *op) {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  if (place && place.getLine())
    return (" at " + llvm::sys::path::filename(place.getFilename()) + ":" +
            Twine(place.getLine()))
        .str();
  auto symbol = op->getParentOfType<SymbolOpInterface>();
  return symbol && !isa<ModuleOp>(symbol)
             ? (" in '" + symbol.getName() + "'").str()
             : "";
}

EscapeChains::EscapeChains(const ModuleConstraints &problem,
                           const Solution &solution)
    : problem(problem), constraints(problem.constraints), solution(solution),
      copies(constraints.numNodes), addresses(constraints.numNodes),
      loads(constraints.numNodes), stores(problem.objects.size()),
      ofNode(constraints.numNodes), ofObject(problem.objects.size()) {
  index();
  ofObject[kAllEscaped].kind = Step::Flows;
  reach(kOutside, {Step::Flows});
  search();
  for (auto [store, extent] : stores[kAllEscaped])
    reach(store->value, {Step::Stored, store->origin});
  search();
}

void EscapeChains::index() {
  for (auto [to, from, origin] : constraints.copies)
    copies[to].emplace_back(from, origin);
  for (auto [to, from, by, origin] : constraints.shifts)
    copies[to].emplace_back(from, origin);
  for (auto [to, object, origin] : constraints.addresses)
    addresses[to].emplace_back(object, origin);
  for (const Constraints::Transfer &load : constraints.loads)
    loads[load.value].push_back(&load);
  for (const Constraints::Transfer &store : constraints.stores)
    for (PlaceId id : solution.get(store.pointer)) {
      Place place = solution.places.get(id);
      stores[place.object].emplace_back(&store, store.extent + place.offsets);
    }
  for (const IndirectCall &call : constraints.calls)
    for (PlaceId id : solution.get(call.callee)) {
      ObjectId target = solution.places.getObject(id);
      const Cell &cell = constraints.cells[target];
      bool runsBody = !cell.runsOutside && !cell.bodies.empty();
      if (runsBody || solution.escaped.test(target))
        bindCall(call.operands,
                 runsBody ? &cell.bodies[call.getBodyIndex(target)] : nullptr,
                 [&](Node to, Node from) {
                   copies[to].emplace_back(from, call.origin);
                 });
    }
}

void EscapeChains::reach(Node node, Step step) {
  if (ofNode[node].kind != Step::None)
    return;
  ofNode[node] = step;
  queue.push_back(node);
}

void EscapeChains::visitObject(ObjectId object, Step step) {
  if (ofObject[object].kind != Step::None)
    return;
  ofObject[object] = step;
  for (auto [store, extent] : stores[object])
    reach(store->value, {Step::Stored, store->origin, kOutside, object});
  for (const Signature &body : constraints.cells[object].bodies)
    reach(body.result, {Step::Returned, nullptr, kOutside, object});
}

void EscapeChains::visitNode(Node node) {
  for (auto [object, origin] : addresses[node])
    visitObject(object, {Step::Flows, origin, node});
  for (auto [from, origin] : copies[node])
    reach(from, {Step::Flows, origin, node});
  for (const Constraints::Transfer *load : loads[node])
    for (PlaceId id : solution.get(load->pointer)) {
      Place place = solution.places.get(id);
      if (place.object == kAllEscaped)
        continue;
      // A store that has been reached needs no second look.
      llvm::erase_if(stores[place.object], [&](auto entry) {
        auto [store, extent] = entry;
        if (store->view == load->view &&
            extent.overlaps(load->extent + place.offsets))
          reach(store->value, {Step::StoredAndLoaded, store->origin, node,
                               place.object, load->origin});
        return ofNode[store->value].kind != Step::None;
      });
    }
}

void EscapeChains::search() {
  for (; !queue.empty(); queue.pop_front())
    visitNode(queue.front());
}

/// What `op` does with a pointer that it hands on; empty if that is plain.
static std::string describeFlow(Operation *op, bool leaves) {
  if (!op)
    return "is one of over " + std::to_string(kMaxPointees) +
           " that one pointer may hold";
  auto callee = op->getAttrOfType<FlatSymbolRefAttr>("callee");
  if ((isGlobalVariable(op) || isa<FunctionOpInterface>(op)) && leaves)
    return "is visible to outside code";
  if (isa<LLVM::ReturnOp, mem::ReturnOp>(op))
    return "is returned" + getPlace(op);
  if (callee)
    return (leaves ? "is passed to outside code by the call of '"
                   : "goes through the call of '") +
           callee.getValue().str() + "'" + getPlace(op);
  if (mem::isCall(op))
    return (leaves ? "is passed to outside code by an indirect call"
                   : "goes through an indirect call") +
           getPlace(op);
  if (!leaves)
    return "";
  if (isa<LLVM::PtrToIntOp>(op))
    return "becomes a number" + getPlace(op);
  return "is used by '" + op->getName().getStringRef().str() + "'" +
         getPlace(op);
}

std::string EscapeChains::describe(ObjectId object) const {
  SmallVector<std::string> parts;
  auto add = [&](std::string part) {
    if (!part.empty() && (parts.empty() || parts.back() != part))
      parts.push_back(std::move(part));
  };
  // The step of an object only says where its address is taken.
  auto enter = [&](ObjectId id) {
    Step step = ofObject[id];
    if (step.op && step.next == kOutside)
      add(describeFlow(step.op, /*leaves=*/true));
    return step.next;
  };
  for (Node node = enter(object); node != kOutside;) {
    const Step &step = ofNode[node];
    std::string holder = getName(problem.objects[step.object]);
    node = step.next;
    if (step.kind == Step::Flows) {
      add(describeFlow(step.op, node == kOutside));
    } else if (step.kind == Step::StoredAndLoaded) {
      add("is stored in " + holder + getPlace(step.op));
      add((node == kOutside ? "has its bytes read as data" : "is loaded") +
          getPlace(step.second));
    } else if (step.object == kAllEscaped) {
      add("is stored where outside code can read it" + getPlace(step.op));
    } else {
      add(step.kind == Step::Stored
              ? "is stored in " + holder + getPlace(step.op)
              : "is the result of " + holder);
      add(holder + " escapes");
      node = enter(step.object);
    }
  }
  if (parts.size() > kMaxSteps) {
    size_t skipped = parts.size() - kMaxSteps;
    auto *middle = parts.begin() + kMaxSteps / 2;
    parts.insert(parts.erase(middle, middle + skipped),
                 "(" + std::to_string(skipped) + " more)");
  }
  return llvm::join(parts, " -> ");
}

static void remarkOn(Operation *op, StringRef name, Reporter::Message message) {
  Reporter{kCategory}.analysis({op, getSiteLoc(op)}, name, message);
}

void memopt::detail::explain(ModuleOp module, const ModuleConstraints &problem,
                             const Solution &solution, Precision precision) {
  if (precision != Precision::Full)
    remarkOn(
        module, "Budget",
        (precision == Precision::WholeObjects
             ? "the analysis ran out of budget, so it tells neither fields "
               "nor calls of allocator wrappers apart"
             : "the analysis ran out of budget, so all memory counts as "
               "escaped"));
  if (precision == Precision::AllEscaped)
    return;
  for (Operation *call : problem.callsOverBudget)
    remarkOn(call, "Budget",
             "this call shares its objects with others: the "
             "budget for copies of wrappers is spent");

  std::optional<EscapeChains> chains;
  for (auto [id, object] : llvm::enumerate(problem.objects)) {
    auto global = dyn_cast_if_present<LLVM::GlobalOp>(object.site);
    if (!object.site || object.kind == mem::ObjectKind::Function ||
        (global && (global.getConstant() || isImport(global))))
      continue;
    if (precision == Precision::Full && solution.places.isCollapsed(id))
      remarkOn(object.site, "Budget",
               Twine(getName(object)) +
                   " is reached at too many offsets to tell its fields apart");
    if (!solution.escaped.test(id))
      continue;
    remarkOn(object.site, "Escaped", [&] {
      if (!chains)
        chains.emplace(problem, solution);
      std::string chain = chains->describe(id);
      return getName(object) + " escapes" +
             (chain.empty() ? " through other escaped memory"
                            : ": its address " + chain);
    });
  }
}
