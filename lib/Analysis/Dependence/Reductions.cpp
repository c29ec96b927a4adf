//===- Reductions.cpp - Values that a loop only accumulates into ----------===//
//
// Recognizes reductions, such as `sum += a[i]` or `counts[a[i]]++`. The chain
// of an accumulator is the set of values that it flows into within one
// iteration. It is a reduction if each op on the chain is a phi or a select of
// values of the chain, or combines one with another value by the same
// associative and commutative operator, and nothing else uses the chain.
//
//===----------------------------------------------------------------------===//

#include "Reductions.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::loops;
using Kind = Reduction::Kind;

/// How many values may lie between the load and the store of an update.
static constexpr size_t kMaxUpdateLinks = 16;

namespace {

struct Operator {
  Kind kind;
  bool isUnsigned = false;
  bool operator==(const Operator &) const = default;
};

/// The merge that a comparison decides, and what it is on either outcome.
struct Choice {
  Value result, ifTrue, ifFalse;
};

class Chain {
public:
  Chain(Function &function, const Loop &loop, Value start,
        size_t maxLinks = SIZE_MAX);

  bool contains(Value value) const { return members.contains(value); }
  /// Nothing unless it is a reduction, apart from what `ends` do with it.
  std::optional<Reduction> getReduction() const;

  /// The stores of its values, and their uses after the loop.
  SmallVector<OpOperand *> ends;

private:
  bool follow(OpOperand &use);
  bool followComparison(OpOperand &use);
  bool fold(Operation *op, Operator found, Value result);
  bool hasOnlyOwnInputs(Value member) const;

  Function &function;
  const Loop &loop;
  llvm::SetVector<Value> members;
  /// For each minimum or maximum by a comparison, the value that it folds in.
  DenseMap<Value, Value> candidates;
  std::optional<Operator> applied;
  SmallVector<Operation *, 1> updates;
  bool converts = false, isValid = true;
};

} // namespace

/// The operator by which `op` folds something into its operand `index`.
static std::optional<Operator> getOperator(Operation *op, unsigned index) {
  using Found = std::optional<Operator>;
  using namespace LLVM;
  auto is = [](Kind kind, bool isUnsigned = false) {
    return [=](auto) { return Operator{kind, isUnsigned}; };
  };
  auto addsTo = [&](unsigned position) {
    return
        [=](auto) { return index == position ? Found({Kind::Add}) : Found(); };
  };
  return llvm::TypeSwitch<Operation *, Found>(op)
      .Case<AddOp, FAddOp>(is(Kind::Add))
      .Case<SubOp, FSubOp>(addsTo(0))
      .Case<FMulAddOp, FMAOp>(addsTo(2))
      .Case<MulOp, FMulOp>(is(Kind::Multiply))
      .Case<AndOp>(is(Kind::And))
      .Case<OrOp>(is(Kind::Or))
      .Case<XOrOp>(is(Kind::Xor))
      .Case<SMinOp, MinNumOp, MinimumOp>(is(Kind::Minimum))
      .Case<SMaxOp, MaxNumOp, MaximumOp>(is(Kind::Maximum))
      .Case<UMinOp>(is(Kind::Minimum, true))
      .Case<UMaxOp>(is(Kind::Maximum, true))
      .Case<arith::AddIOp, arith::AddFOp>(is(Kind::Add))
      .Case<arith::SubIOp, arith::SubFOp>(addsTo(0))
      .Case<arith::MulIOp, arith::MulFOp>(is(Kind::Multiply))
      .Case<arith::AndIOp>(is(Kind::And))
      .Case<arith::OrIOp>(is(Kind::Or))
      .Case<arith::XOrIOp>(is(Kind::Xor))
      .Case<arith::MinSIOp, arith::MinimumFOp>(is(Kind::Minimum))
      .Case<arith::MaxSIOp, arith::MaximumFOp>(is(Kind::Maximum))
      .Case<arith::MinUIOp>(is(Kind::Minimum, true))
      .Case<arith::MaxUIOp>(is(Kind::Maximum, true))
      .Default(std::nullopt);
}

static bool onlyComputes(Block &block) {
  return llvm::all_of(block.without_terminator(), [](Operation &op) {
    return isArithmetic(&op) || isPlainLoad(&op) || isDebugOp(&op);
  });
}

/// Debug info can keep an `scf.if` whose result has become a select.
static bool doesNothing(Operation *op) {
  return isDebugOp(op) || (isa<scf::IfOp>(op) && !op->getNumResults() &&
                           llvm::all_of(op->getRegions(), [](Region &region) {
                             return region.empty() ||
                                    onlyComputes(region.front());
                           }));
}

/// Follows a branch's edge, through at most one block that only computes.
/// Returns the block that it comes to, and the one value that it brings.
static std::pair<Block *, Value> followEdge(Operation *branch, unsigned index) {
  Block *arm = branch->getSuccessor(index);
  if (arm->getSinglePredecessor() && arm->getNumSuccessors() == 1 &&
      onlyComputes(*arm))
    std::tie(branch, index) = std::pair(&arm->back(), 0);
  auto passed = cast<BranchOpInterface>(branch)
                    .getSuccessorOperands(index)
                    .getForwardedOperands();
  if (passed.empty() || !llvm::all_of(passed.drop_front(), mem::isToken))
    return {};
  return {branch->getSuccessor(index), passed[0]};
}

/// What `op` chooses by its first operand, if that is all that it does.
static std::optional<Choice> getChoice(Operation *op) {
  if (isa<SelectLikeOpInterface>(op))
    return Choice{op->getResult(0), op->getOperand(1), op->getOperand(2)};
  if (auto choice = dyn_cast<scf::IfOp>(op)) {
    if (op->getNumResults() != 1 || !onlyComputes(*choice.thenBlock()) ||
        !onlyComputes(*choice.elseBlock()))
      return std::nullopt;
    return Choice{op->getResult(0), choice.thenYield().getOperand(0),
                  choice.elseYield().getOperand(0)};
  }
  if (!isa<LLVM::CondBrOp, mem::CondBrOp>(op))
    return std::nullopt;
  auto [merge, ifTrue] = followEdge(op, 0);
  auto [other, ifFalse] = followEdge(op, 1);
  if (!merge || merge != other || !llvm::hasNItems(merge->getUses(), 2))
    return std::nullopt;
  return Choice{merge->getArgument(0), ifTrue, ifFalse};
}

/// Whether `op` holds if its left operand is the smaller, or the larger.
static std::optional<Operator> getOrder(Operation *op) {
  StringRef name = isa<arith::CmpIOp>(op)
                       ? stringifyEnum(cast<arith::CmpIOp>(op).getPredicate())
                   : isa<LLVM::ICmpOp>(op)
                       ? stringifyEnum(cast<LLVM::ICmpOp>(op).getPredicate())
                       : stringifyEnum(cast<LLVM::FCmpOp>(op).getPredicate());
  if (name.size() != 3 || (name[1] != 'l' && name[1] != 'g'))
    return std::nullopt;
  return Operator{name[1] == 'l' ? Kind::Minimum : Kind::Maximum,
                  !isa<LLVM::FCmpOp>(op) && name[0] == 'u'};
}

bool Chain::fold(Operation *op, Operator found, Value result) {
  members.insert(result);
  updates.push_back(op);
  if (!applied)
    applied = found;
  return applied == found;
}

bool Chain::followComparison(OpOperand &use) {
  Operation *compare = use.getOwner();
  std::optional<Operator> order = getOrder(compare);
  std::optional<Choice> choice;
  SmallVector<Operation *> users =
      llvm::filter_to_vector(compare->getUsers(), std::not_fn(doesNothing));
  if (order && users.size() == 1 &&
      users[0]->getOperand(0) == compare->getResult(0))
    choice = getChoice(users[0]);
  if (!choice)
    return false;
  Invariants &invariants = function.getInvariants(&loop);
  auto picks = [&](unsigned ifTrue) {
    return invariants.getCanonical(choice->ifTrue) ==
               invariants.getCanonical(compare->getOperand(ifTrue)) &&
           invariants.getCanonical(choice->ifFalse) ==
               invariants.getCanonical(compare->getOperand(1 - ifTrue));
  };
  if (!picks(0) && !picks(1))
    return false;
  if (!picks(0))
    order->kind = order->kind == Kind::Minimum ? Kind::Maximum : Kind::Minimum;
  candidates[choice->result] = compare->getOperand(1 - use.getOperandNumber());
  return fold(compare, *order, choice->result);
}

bool Chain::follow(OpOperand &use) {
  Operation *user = use.getOwner();
  auto isInside = [&](Block *block) { return loop.contains(block); };
  if (isDebugOp(user))
    return true;
  if (!isInside(user->getBlock()) ||
      (isPlainStore(user) && use.getOperandNumber() == 0)) {
    ends.push_back(&use);
    return true;
  }
  if (SmallVector<Value, 2> receivers = getReceivers(use); !receivers.empty()) {
    for (Value receiver : receivers)
      if (isInside(receiver.getParentBlock()))
        members.insert(receiver);
    return true;
  }
  bool isConversion = isa<LLVM::ZExtOp, LLVM::SExtOp, LLVM::TruncOp>(user);
  if (isConversion ||
      (isa<SelectLikeOpInterface>(user) && use.getOperandNumber())) {
    converts |= isConversion;
    members.insert(user->getResult(0));
    return true;
  }
  if (isa<LLVM::ICmpOp, LLVM::FCmpOp, arith::CmpIOp>(user))
    return followComparison(use);
  std::optional<Operator> found = getOperator(user, use.getOperandNumber());
  return found && fold(user, *found, user->getResult(0));
}

bool Chain::hasOnlyOwnInputs(Value member) const {
  if (Value candidate = candidates.lookup(member))
    return !contains(candidate);
  if (SmallVector<OpOperand *> incoming = getIncoming(member);
      !incoming.empty())
    return llvm::all_of(incoming, [&](OpOperand *use) {
      return contains(use->get()) ||
             (member == members[0] &&
              !loop.contains(use->getOwner()->getBlock()));
    });
  Operation *op = member.getDefiningOp();
  if (!op || member == members[0])
    return op != nullptr;
  // Only the low bits count, so they must all be kept.
  if (isa<LLVM::TruncOp>(op) && member.getType() != members[0].getType())
    return false;
  return llvm::count_if(op->getOperands(), [&](Value operand) {
           return contains(operand);
         }) == (isa<SelectLikeOpInterface>(op) ? 2 : 1);
}

Chain::Chain(Function &function, const Loop &loop, Value start, size_t maxLinks)
    : function(function), loop(loop) {
  members.insert(start);
  for (size_t i = 0; isValid && i < members.size(); ++i)
    isValid = llvm::all_of(members[i].getUses(), [&](OpOperand &use) {
      return follow(use) && members.size() <= maxLinks;
    });
}

std::optional<Reduction> Chain::getReduction() const {
  if (!isValid || !applied || (converts && applied->kind >= Kind::Minimum) ||
      !llvm::all_of(members,
                    [&](Value member) { return hasOnlyOwnInputs(member); }))
    return std::nullopt;
  return Reduction{
      applied->kind, isa<FloatType>(getElementTypeOrSelf(members[0])),
      updates[0],    nullptr,
      nullptr,       applied->isUnsigned,
      updates};
}

std::optional<Reduction> loops::matchReduction(Function &function,
                                               const Loop &loop,
                                               const Recurrence &recurrence,
                                               DenseSet<Value> &results) {
  Chain chain(function, loop, recurrence.value);
  if (llvm::any_of(chain.ends, [&](OpOperand *end) {
        return loop.contains(end->getOwner()->getBlock());
      }))
    return std::nullopt;
  std::optional<Reduction> reduction = chain.getReduction();
  if (!reduction)
    return std::nullopt;
  // The result is whole only in the value that the exit finds up to date.
  bool testsLast =
      loop.getExits().size() == 1 &&
      (recurrence.next && recurrence.next.getDefiningOp()
           ? function.nest.dominance.properlyDominates(
                 recurrence.next.getDefiningOp(), loop.getExits()[0].branch)
           : loop.getExits()[0].branch == loop.getAnchor());
  results.insert(testsLast ? recurrence.next : recurrence.value);
  return reduction;
}

std::optional<Reduction> loops::matchUpdate(Function &function,
                                            const Loop &loop, Operation *load) {
  Chain chain(function, loop, load->getResult(0), kMaxUpdateLinks);
  std::optional<Reduction> reduction = chain.getReduction();
  if (!reduction || chain.ends.size() != 1)
    return std::nullopt;
  Operation *store = chain.ends[0]->getOwner();
  Invariants &invariants = function.getInvariants(&loop);
  if (store->getBlock() != load->getBlock() || !load->isBeforeInBlock(store) ||
      store->getOperand(0).getType() != load->getResult(0).getType() ||
      invariants.getCanonical(store->getOperand(1)) !=
          invariants.getCanonical(load->getOperand(0)))
    return std::nullopt;

  // Two updates must be of the same bytes, or of none in common.
  const MemoryAccess &read = function.accesses.get(load).front();
  auto alignment = load->getAttrOfType<IntegerAttr>("alignment");
  if (!read.size || (alignment && alignment.getValue().ult(*read.size)))
    return std::nullopt;
  for (Operation *op = load; op != store; op = op->getNextNode())
    if (op->getNumRegions() ||
        llvm::any_of(
            function.accesses.get(op), [&](const MemoryAccess &access) {
              return access.writes && function.accesses.mayAlias(read, access);
            }))
      return std::nullopt;
  reduction->load = load;
  reduction->store = store;
  return reduction;
}

bool loops::commute(const Reduction &first, const Reduction &second) {
  return first.kind == second.kind &&
         first.load->getResultTypes() == second.load->getResultTypes() &&
         (first.kind < Kind::Minimum || first.update == second.update);
}
