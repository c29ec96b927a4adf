//===- SafeLoads.cpp - Whether a new load can trap ------------------------===//
//
// Idea: bytes can be read at one place if every path from it accesses them, or
// every path to it has, with nothing in between that may end the program, free
// them or protect them. A cycle with no op on the I/O token ends, since
// otherwise it would hold a `mem.spin`.
//
// Complexity: at most `kSpeculationBudget` steps for each question.
//
//===----------------------------------------------------------------------===//

#include "SafeLoads.h"

#include "memopt/Dialect/Mem/Utils/Accesses.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

static constexpr unsigned kSpeculationBudget = 600;

using Predicate = function_ref<bool(Operation *)>;

/// Whether each path from just after `start`, or else from the start of `node`,
/// gets to a goal while it is in `loop`.
static bool meetsAhead(FlowNode *node, Operation *start, const Loop &loop,
                       Predicate isGoal) {
  llvm::SmallSetVector<std::pair<FlowNode *, Operation *>, 8> places;
  places.insert({node, start});
  unsigned steps = 0;
  bool hasMet = false;
  for (size_t next = 0; next < places.size(); ++next) {
    auto [here, after] = places[next];
    Operation *op = after ? after->getNextNode() : &*here->getOps().begin();
    for (; op != here->end && !isGoal(op); op = op->getNextNode())
      if (++steps > kSpeculationBudget || mayNotReturn(op))
        return false;
    if (op != here->end) {
      hasMet = true;
      continue;
    }
    for (FlowEdge edge : here->outgoing) {
      if (++steps > kSpeculationBudget || !loop.contains(edge.to))
        return false;
      places.insert({edge.to, nullptr});
    }
  }
  return hasMet;
}

/// For an op without the I/O token. Outside code cannot free ordinary memory.
static bool mayFree(Operation *op, bool isOrdinary) {
  if (auto wrap = dyn_cast<WrapOp>(op))
    return !wrap.getModel().onlyAccesses() && getPartitions(op->getResults());
  return isa<FreeOp, LifetimeEndOp>(op) ||
         ((isa<OpaqueOp>(op) || (isa<CallOp>(op) && !isOrdinary)) &&
          getPartitions(op->getResults()));
}

/// Whether each path to just after `start` in `node` comes from a goal, since
/// which none of `values` was defined. With no `start`, that is each path into
/// `loop`.
static bool meetsBehind(FlowNode *node, Operation *start, const Loop &loop,
                        ValueRange values, bool isOrdinary, Predicate isGoal) {
  llvm::SmallSetVector<std::pair<FlowNode *, Operation *>, 8> places;
  if (start)
    places.insert({node, start->getNextNode()});
  else
    for (FlowEdge edge : loop.getEntryEdges())
      places.insert({edge.from, edge.from->end});
  unsigned steps = 0;
  for (size_t next = 0; next < places.size(); ++next) {
    auto [here, before] = places[next];
    Operation *op = before->getPrevNode();
    for (; op != here->after && !isGoal(op); op = op->getPrevNode())
      if (++steps > kSpeculationBudget || mayNotReturn(op) ||
          mayFree(op, isOrdinary) || llvm::any_of(values, [&](Value v) {
            return v.getDefiningOp() == op;
          }))
        return false;
    if (op != here->after)
      continue;
    if (here->incoming.empty() ||
        llvm::any_of(values, [&](Value v) { return here->isInput(v); }))
      return false;
    for (FlowEdge edge : here->incoming) {
      if (++steps > kSpeculationBudget)
        return false;
      places.insert({edge.from, edge.from->end});
    }
  }
  return true;
}

bool memopt::mem::detail::isSureToRun(Operation *op, const Loop &loop) {
  return meetsAhead(loop.getHeader(), nullptr, loop,
                    [&](Operation *other) { return other == op; });
}

/// For bytes that an argument is said to point to: their alignment, or else 0.
static uint64_t getPromisedAlignment(const Access &access,
                                     LLVM::LLVMFuncOp function) {
  const Address &address = access.address;
  auto argument = dyn_cast_if_present<BlockArgument>(address.base);
  if (!argument || !function || argument.getOwner() != &function.front() ||
      address.isInBuffer() || !address.terms.empty())
    return 0;
  auto get = [&](StringRef name) -> uint64_t {
    auto number =
        function.getArgAttrOfType<IntegerAttr>(argument.getArgNumber(), name);
    return number ? number.getInt() : 0;
  };
  uint64_t size = get(LLVM::LLVMDialect::getDereferenceableAttrName());
  if (address.offset >= size || address.offset + *access.size > size)
    return 0;
  return llvm::MinAlign(
      std::max<uint64_t>(get(LLVM::LLVMDialect::getAlignAttrName()), 1),
      address.offset);
}

namespace {

/// Sums up the accesses that show some bytes to be readable.
struct Witnesses {
  const Access &sought;
  const AliasQueries &queries;
  /// The `kOrdinaryAttr` of the load, if it is to count.
  BoolAttr ordinary;
  Safety safety;

  bool operator()(Operation *op);
  bool isNeighbour(const Access &access, Value pointer) const;
};

} // namespace

/// Whether an access with the same base shows the bytes to be in its object.
bool Witnesses::isNeighbour(const Access &access, Value pointer) const {
  if (!ordinary || ordinary.getValue())
    return ordinary != nullptr;
  // All from the base up to the access is then in bounds.
  auto gep = pointer.getDefiningOp<LLVM::GEPOp>();
  auto offset = int64_t(sought.address.offset);
  return gep && gep.getBase() == sought.address.base &&
         bitEnumContainsAll(gep.getNoWrapFlags(),
                            LLVM::GEPNoWrapFlags::inbounds) &&
         sought.address.terms.empty() && offset >= 0 &&
         offset + int64_t(*sought.size) <= int64_t(access.address.offset);
}

bool Witnesses::operator()(Operation *op) {
  if (!isa<LoadOp, StoreOp>(op))
    return false;
  auto load = dyn_cast<LoadOp>(op);
  Access access = load ? *queries.getRead(op) : *queries.getWrite(op);
  if (sought.view)
    return access.view == sought.view && access.type == sought.type &&
           access.address == sought.address;
  std::optional<int64_t> distance =
      queries.getDistance(access.address, sought.address);
  if (!distance)
    return false;
  bool covers = queries.findWithin(access, sought).has_value();
  if (!covers && !isNeighbour(access, op->getOperand(load ? 0 : 1)))
    return false;
  safety.isCertain &= covers;
  for (auto fact : {&Access::tbaa, &Access::scopes, &Access::noaliasScopes})
    safety.isCertain &= !(sought.*fact) || access.*fact == sought.*fact;
  std::optional<uint64_t> alignment =
      load ? load.getAlignment() : cast<StoreOp>(op).getAlignment();
  // Equal types that name no alignment have the same one.
  if (alignment || *distance || access.size != sought.size || safety.alignment)
    safety.alignment =
        std::min(std::max<uint64_t>(safety.alignment, 1),
                 llvm::MinAlign(alignment.value_or(1), *distance));
  return true;
}

std::optional<Safety>
memopt::mem::detail::findSafety(LoadOp load, const Access &access,
                                const Loop &loop, FlowNode *node, Operation *op,
                                const AliasQueries &queries) {
  if (!access.size)
    return std::nullopt;
  uint64_t alignment = load.getAlignment().value_or(0);
  Witnesses exact{access, queries, {}, {alignment, true}};
  if (meetsAhead(node, op, loop, exact))
    return exact.safety;

  auto function = load->getParentOfType<LLVM::LLVMFuncOp>();
  alignment = std::max<uint64_t>(alignment, 1);
  if (queries.isAlwaysValid(access, alignment))
    return Safety{alignment, false};
  // The function may free what an argument points to.
  if (uint64_t promised = getPromisedAlignment(access, function);
      promised && hasLLVMAttribute(function, "nofree"))
    return Safety{std::min(alignment, promised), false};

  auto ordinary = load->getAttrOfType<BoolAttr>(kOrdinaryAttr);
  Witnesses behind{access, queries, ordinary, {alignment, false}};
  Witnesses ahead = behind;
  if (meetsBehind(node, op, loop, access.address.getValues(),
                  ordinary != nullptr, behind))
    return behind.safety;
  if (ordinary && meetsAhead(node, op, loop, ahead))
    return ahead.safety;
  return std::nullopt;
}

void memopt::mem::detail::limitPromises(LoadOp load, Safety safety) {
  if (getElement(load))
    return;
  if (safety.alignment)
    load.setAlignment(safety.alignment);
  if (safety.isCertain)
    return;
  load.removeTbaaAttr();
  load.removeAliasScopesAttr();
  load.removeNoaliasScopesAttr();
}
