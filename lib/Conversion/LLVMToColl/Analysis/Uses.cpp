//===- Uses.cpp - What an instance does with its roots --------------------===//
//
// Checks that every use of a pointer into a container can be expressed in
// `coll`: a call of a member, a load, store, copy or fill within one element, a
// comparison, or a call of a function that can be copied. Any other use refuses
// the container's root, which then stays in memory. Plan.h defines the terms.
//
//===----------------------------------------------------------------------===//

#include "memopt/Conversion/LLVMToColl/Analysis/Plan.h"
#include "memopt/Dialect/Mem/Utils/FunctionCopies.h"

#include "memopt/Analysis/ControlFlow/Phis.h"
#include "memopt/Analysis/Library/Symbols.h"
#include "memopt/Utils/ImportedAttrs.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Demangle/Demangle.h"

using namespace mlir;

namespace memopt::coll::lift {

/// Each field of a copied range takes an op, and a key is one integer.
constexpr int64_t kLongestCopy = 1024, kLongestKey = 128;
/// The most combinations of shapes at one call.
constexpr size_t kMostCalls = 16;

namespace {
class UseChecker {
public:
  UseChecker(Instance &instance, Plan &plan)
      : instance(instance), plan(plan), program(plan.program) {}

  void run();

private:
  void refuse(const Shape &shape, const Twine &reason) {
    instance.refuse(shape, op, reason);
  }
  void refuseEscape(const Shape &shape, const Twine &how) {
    refuse(shape,
           Twine(shape.isInEntry() ? "an element's address " : "its address ") +
               how);
  }
  bool mustLift(const ContainerType *type) const {
    return program.mustLift || type->mustLift;
  }
  void note(int root, bool changes, size_t movesFrom = kNothingMoves);
  void checkBytes(const Shape &shape, std::optional<int64_t> size, Type scalar,
                  bool writes);
  void checkScalar(const Shape &shape, Type type, bool isPlain, bool writes);
  void checkMemset(const Shape &shape, LLVM::MemsetOp memset);
  void noteCursor(Value cursor, const Shape &entry);
  void noteStandard(const Shape &shape, Access access, int root,
                    unsigned operand);
  void checkMember(const Shape &shape, Access access, unsigned operand);
  void checkComparison(const Shape &shape, bool isEquality, Value other);
  void checkUse(OpOperand &use, const Shape &shape);
  void planCalls();

  Instance &instance;
  Plan &plan;
  Program &program;
  Operation *op = nullptr;
};
} // namespace

std::optional<int64_t> getLength(Value length) {
  APInt bits;
  if (matchPattern(length, m_ConstantInt(&bits)) && bits.isIntN(32))
    return bits.getZExtValue();
  return std::nullopt;
}

void UseChecker::note(int root, bool changes, size_t movesFrom) {
  instance.roots[root].isUsed = true;
  instance.roots[root].isChanged |= changes;
  if (movesFrom != kNothingMoves)
    instance.moves.push_back({op, root, movesFrom});
}

void UseChecker::checkBytes(const Shape &shape, std::optional<int64_t> size,
                            Type scalar, bool writes) {
  if (!size)
    return refuse(shape, "a range of bytes of unknown length is copied or set");
  int64_t start = shape.offset, end = start + shape.reach + *size;
  if (!shape.isInEntry()) {
    for (Root &root : instance.roots)
      if (root.object == shape.root && !root.refusal &&
          start < root.offset + root.type->size && root.offset < end)
        root.refusal = {op, shape.reach
                                ? "it is in an array with a variable index"
                                : "it is read or written as bytes"};
    return;
  }
  const ContainerType *owner = instance.getOwner(shape);
  int64_t valueStart = owner->valueOffset,
          valueEnd = valueStart + owner->valueSize;
  if (end > owner->entrySize)
    return refuse(shape, "one access spans several elements");
  if (*size > kLongestCopy)
    return refuse(shape, "a large element is copied");
  if (start < owner->keySize && (writes || shape.reach))
    return refuse(shape, writes ? "a key is written" : "a key is indexed");
  note(shape.root, writes);
  if (end <= valueStart || start >= valueEnd)
    return shape.reach ? refuse(shape, "padding is indexed") : void();
  if (owner->nested)
    return refuse(shape, "a container in it is read or written as bytes");
  if (start >= valueStart && end <= valueEnd)
    return instance.accesses.push_back(
        {owner, start - valueStart, shape.reach, *size, scalar});
  if (shape.reach)
    return refuse(shape, "padding is indexed");
  start = std::max(start, valueStart);
  instance.accesses.push_back(
      {owner, start - valueStart, 0, std::min(end, valueEnd) - start, {}});
}

void UseChecker::checkScalar(const Shape &shape, Type type, bool isPlain,
                             bool writes) {
  std::optional<int64_t> size;
  if (auto integer = dyn_cast<IntegerType>(type))
    size = llvm::divideCeil(integer.getWidth(), 8);
  else if (const TypeLayout *layout = program.layout.get(type))
    size = layout->storeSize;
  auto vector = dyn_cast<VectorType>(type);
  bool isBits = type.isIntOrFloat() || isa<LLVM::LLVMPointerType>(type) ||
                (vector && vector.getElementType().isIntOrFloat());
  if (shape.isInEntry() && !isPlain)
    return refuse(shape, "an element is accessed as volatile or atomic");
  if (!size || (shape.isInEntry() && !isBits))
    return refuse(shape, "it is accessed with a type that is no scalar");
  checkBytes(shape, size, type, writes);
}

/// Setting all of a root's bytes is how C and C++ may start its life.
void UseChecker::checkMemset(const Shape &shape, LLVM::MemsetOp memset) {
  std::optional<int64_t> size = getLength(memset.getLen());
  if (memset.getIsVolatile())
    return refuse(shape, "it is accessed as volatile");
  if (!size || shape.isInEntry() || shape.reach)
    return checkBytes(shape, size, {}, /*writes=*/true);
  for (auto [number, root] : llvm::enumerate(instance.roots)) {
    int64_t start = root.offset - shape.offset, end = start + root.type->size;
    if (root.object != shape.root || end <= 0 || start >= *size)
      continue;
    if (start >= 0 && end <= *size)
      note(number, /*changes=*/true);
    else if (!root.refusal)
      root.refusal = {op, "it is read or written as bytes"};
  }
}

void UseChecker::noteCursor(Value cursor, const Shape &entry) {
  SmallVector<Value> pending = {cursor};
  while (!pending.empty()) {
    Value value = pending.pop_back_val();
    if (llvm::is_contained(instance.cursors[value], entry))
      continue;
    instance.cursors[value].push_back(entry);
    for (OpOperand &use : value.getUses()) {
      llvm::append_range(pending, getReceivers(use));
      if (isa<LLVM::SelectOp>(use.getOwner()))
        pending.push_back(use.getOwner()->getResult(0));
    }
  }
}

/// The library's references and iterators outlive more than those of C do.
void UseChecker::noteStandard(const Shape &shape, Access access, int root,
                              unsigned operand) {
  Member::Kind kind = access.member->kind;
  auto is = [&](auto... kinds) { return ((kind == kinds) || ...); };
  Root &facts = instance.roots[root];
  size_t depth = shape.steps.size();
  unsigned bit = 1U << depth;
  if (!access.type->isTable) {
    if (is(Member::Reserve))
      facts.reserved |= bit;
    if (is(Member::Element, Member::Bound))
      facts.indexed |= bit;
    // Rows may bring their elements along.
    if (is(Member::Copy, Member::Move, Member::Swap))
      facts.grown |= -bit;
    if (is(Member::InsertZeros, Member::Zeros, Member::Insert, Member::Append))
      facts.grown |= bit;
    // In a queue, a change at the front shifts all positions.
    if (access.type->isQueue && is(Member::Insert, Member::EraseRange))
      instance.moves.push_back({op, root, depth + 1});
    return;
  }
  if (is(Member::Claim, Member::Reserve))
    instance.moves.push_back({op, root, kNothingMoves, bit});
  if (is(Member::First, Member::Next))
    facts.traversals.insert(op);
  if (operand || access.member->result != 'i' || is(Member::Size))
    return;
  // The result of a lookup needs no cursor if it is only tested, or followed by
  // its key.
  bool isFollowed = false, isNeeded = !access.member->takesKey();
  for (Operation *user : op->getUsers()) {
    Access next = program.getAccess(user);
    if (next && next.member->kind != Member::Next &&
        getLookup(next, program) == op)
      isFollowed = true;
    else if (!isa<LLVM::ICmpOp>(user) ||
             !matchPattern(user->getOperand(1), m_Constant()))
      isNeeded = true;
  }
  if (isFollowed || isNeeded)
    noteCursor(
        op->getResult(0),
        {root, shape.steps + char(isNeeded ? Shape::Cursor : Shape::Key)});
}

/// Whether `cursor` is cut to less than an `int`. That may hold each cursor of
/// a small table as the header stores it, but those of a dense one are its
/// keys.
static bool isNarrowed(Value cursor) {
  llvm::SmallSetVector<Value, 8> copies;
  copies.insert(cursor);
  for (size_t next = 0; next < copies.size(); ++next) {
    if (copies[next].getType().getIntOrFloatBitWidth() < 32)
      return true;
    for (OpOperand &use : copies[next].getUses()) {
      copies.insert_range(getReceivers(use));
      if (isa<LLVM::SelectOp, LLVM::TruncOp>(use.getOwner()))
        copies.insert(use.getOwner()->getResult(0));
    }
  }
  return false;
}

void UseChecker::checkMember(const Shape &shape, Access access,
                             unsigned operand) {
  const Member &member = *access.member;
  if (operand != 0 && !member.takesContainer())
    return refuseEscape(shape, "is used as that of a key");
  int root = instance.findRoot(shape, access.type);
  if (root < 0 && shape.isInEntry())
    return refuse(shape, "an element is used as a container of another type");
  if (root < 0) {
    checkBytes(shape, access.type->size, {}, /*writes=*/true);
    if (!access.type->isStandard)
      return;
  }
  // A standard container's member has no body to fall back on.
  if (access.type->isStandard &&
      llvm::any_of(instance.getShapes(access.operands[operand]),
                   [&](const Shape &each) {
                     return instance.findRoot(each, access.type) < 0;
                   }))
    return refuse(
        shape, "one pointer leads to it and to a container that is not lifted");
  auto refuseRoot = [&](const char *reason) {
    if (!instance.roots[root].refusal)
      instance.roots[root].refusal = {op, reason};
  };
  if (access.type->keySize > kLongestKey)
    return refuseRoot("its keys are too large");
  if (llvm::is_contained({Member::First, Member::Next}, member.kind) &&
      isNarrowed(op->getResult(0)))
    return refuseRoot("a cursor is kept in a type narrower than 'int'");

  // A reference follows its element into another container, and into whatever
  // position its own vector moves to.
  size_t depth = shape.steps.size(), movesFrom = kNothingMoves;
  if (member.kind == Member::Swap || (member.kind == Member::Move && operand))
    movesFrom = depth + 1;
  else if (llvm::is_contained(
               {Member::Insert, Member::InsertZeros, Member::EraseRange},
               member.kind))
    movesFrom = depth + 2;
  // Programs often read an element that they have just popped.
  if (!access.type->isTable &&
      llvm::is_contained({Member::Pop, Member::Truncate, Member::Clear},
                         member.kind) &&
      (access.type->isStandard || !mustLift(access.type)))
    instance.moves.push_back({op, root, depth + 1});
  if (access.type->isStandard)
    noteStandard(shape, access, root, operand);
  note(root, member.changes && !(member.kind == Member::Copy && operand),
       movesFrom);

  if (!member.takesContainer())
    return;
  for (const Shape &other : instance.getShapes(access.operands[2 - operand])) {
    if (int partner = instance.findRoot(other, access.type); partner >= 0)
      instance.ties.emplace_back(root, partner);
    else
      refuseRoot(
          "it is copied, moved or swapped with a container that is not lifted");
  }
}

void UseChecker::checkComparison(const Shape &shape, bool isEquality,
                                 Value other) {
  // The distance between two objects would lead from one to the other.
  if (!shape.isInEntry())
    return isa<LLVM::SubOp>(op) ? refuseEscape(shape, "becomes a number")
                                : void();
  bool isExact = !shape.reach;
  for (auto [depth, step] : llvm::enumerate(shape.steps))
    isExact &= step != Shape::Key ||
               !instance.roots[shape.root].type->at(depth)->hasFloatKey;
  for (const Shape &each : instance.getShapes(other)) {
    bool isSibling =
        each.root == shape.root && each.steps.size() == shape.steps.size();
    if (isSibling ? each.steps != shape.steps || each.reach || !isExact ||
                        (!isEquality && (each.offset != shape.offset ||
                                         shape.steps.back() != Shape::Position))
                  : !isEquality)
      refuseEscape(shape, "is compared with another");
  }
  if (!isEquality || !instance.getOwner(shape)->isStandard ||
      shape.steps.back() != Shape::Position)
    return;
  auto isNullable = [&](Value pointer) {
    return mayBeNull(pointer, op->getBlock(), instance, program);
  };
  ArrayRef<Shape> others = instance.getShapes(other);
  if ((llvm::any_of(others, std::mem_fn(&Shape::isOrdinary)) ||
       !llvm::is_contained(others, shape)) &&
      isNullable(op->getOperand(op->getOperand(0) == other)) &&
      (llvm::any_of(others, std::mem_fn(&Shape::isOrdinary)) ||
       isNullable(other)))
    refuse(shape,
           "its 'data()' or an iterator is compared with another pointer");
}

void UseChecker::checkUse(OpOperand &use, const Shape &shape) {
  unsigned number = use.getOperandNumber();
  auto branch = dyn_cast<BranchOpInterface>(op);
  if ((branch && branch.getSuccessorBlockArgument(number)) ||
      isa<LLVM::SelectOp, LLVM::DbgValueOp, LLVM::DbgDeclareOp>(op) ||
      (isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(op) &&
       !shape.isInEntry()))
    return;
  StringRef callee = getCalleeName(op);
  if (isAddressCast(op) || callee == kSeedFunction ||
      callee == kPrecedesFunction)
    return;
  if (callee.consume_front(kRefusePrefix))
    return refuse(shape, callee);
  if (isa<LLVM::SubOp>(op))
    return checkComparison(shape, /*isEquality=*/false,
                           op->getOperand(1 - number));
  Access access = program.getAccess(op);
  if (use.get().getType().isInteger() && (access || !isa<CallOpInterface>(op)))
    return refuseEscape(shape, "becomes a number");
  if (access)
    return checkMember(shape, access, number);
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](LLVM::GEPOp gep) {
        std::optional<Displacement> step = getDisplacement(gep, program.layout);
        if (!step || !shape.isInEntry())
          return;
        if (step->mayOverrun && !mustLift(instance.getOwner(shape)))
          return refuse(shape, "an index may run past an array in an element");
        for (Displacement::Term term : step->bounded)
          instance.strides.emplace_back(instance.getOwner(shape), term.stride);
      })
      .Case([&](LLVM::LoadOp load) {
        checkScalar(shape, load.getType(),
                    !load.getVolatile_() &&
                        load.getOrdering() == LLVM::AtomicOrdering::not_atomic,
                    false);
      })
      .Case([&](LLVM::StoreOp store) {
        if (&use == &store.getValueMutable())
          return refuseEscape(shape, "is stored");
        checkScalar(shape, store.getValue().getType(),
                    !store.getVolatile_() &&
                        store.getOrdering() == LLVM::AtomicOrdering::not_atomic,
                    true);
      })
      .Case<LLVM::MemcpyOp, LLVM::MemmoveOp>([&](auto copy) {
        if (copy.getIsVolatile())
          return refuse(shape, "it is accessed as volatile");
        checkBytes(shape, getLength(copy.getLen()), {}, number == 0);
      })
      .Case([&](LLVM::MemsetOp memset) { checkMemset(shape, memset); })
      .Case([&](LLVM::ICmpOp comparison) {
        checkComparison(shape,
                        llvm::is_contained(
                            {LLVM::ICmpPredicate::eq, LLVM::ICmpPredicate::ne},
                            comparison.getPredicate()),
                        op->getOperand(1 - number));
      })
      .Case<LLVM::CallOp, LLVM::InvokeOp>([&](auto call) {
        // Later operands are those of bundles.
        if (!call.getCallee() || number >= getArguments(op).size())
          return refuseEscape(shape, "is passed to an unknown function");
        instance.calls[op];
      })
      .Case([&](LLVM::ReturnOp) { refuseEscape(shape, "is returned"); })
      .Case([&](LLVM::PtrToIntOp) { refuseEscape(shape, "becomes a number"); })
      .Default([&](Operation *) {
        refuseEscape(shape,
                     "is used by '" + op->getName().getStringRef() + "'");
      });
}

/// Returns why no copy of `function` can stand for it, or null.
static const char *findObstacleToCopy(LLVM::LLVMFuncOp function,
                                      const Program &program) {
  using LLVM::Linkage;
  if (!function || function.isExternal() || findMember(function.getName()))
    return "whose body is not known";
  if (!llvm::is_contained({Linkage::LinkonceODR, Linkage::WeakODR,
                           Linkage::AvailableExternally},
                          function.getLinkage()) &&
      memopt::detail::mayBeOverridden(function, program.mayBeSharedLibrary))
    return "which the linker may replace";
  return mem::detail::findObstacleToClone(function);
}

/// Returns true if `function` expects a container on trial as a parameter.
static bool isBound(LLVM::LLVMFuncOp function, size_t parameter) {
  ArrayAttr attributes = function.getPassthroughAttr();
  return attributes &&
         llvm::any_of(attributes.getAsRange<Attribute>(), [&](Attribute each) {
           auto pair = dyn_cast<ArrayAttr>(each);
           return pair && cast<StringAttr>(pair[0]) == kBoundAttribute &&
                  cast<StringAttr>(pair[1])
                      .getValue()
                      .substr(parameter)
                      .starts_with("1");
         });
}

void UseChecker::planCalls() {
  ValueRange arguments = getArguments(op);
  LLVM::LLVMFuncOp callee = program.getCallee(op);
  const char *obstacle = findObstacleToCopy(callee, program);
  std::vector<std::vector<Shape>> choices(1);
  for (auto [number, argument] : llvm::enumerate(arguments)) {
    ArrayRef<Shape> shapes = instance.getShapes(argument);
    if (!obstacle && !llvm::all_of(shapes, std::mem_fn(&Shape::isOrdinary)) &&
        callee.getArgAttr(number, LLVM::LLVMDialect::getByValAttrName()))
      obstacle = "which copies what is there";
    if (!obstacle && shapes.size() > 1 && isBound(callee, number) &&
        llvm::any_of(shapes, std::mem_fn(&Shape::isOrdinary)))
      obstacle = "in the place of a container that is not lifted";
    if (!obstacle && choices.size() * shapes.size() > kMostCalls)
      obstacle = "with too many others";
    if (obstacle)
      break;
    for (const std::vector<Shape> &start : std::exchange(choices, {}))
      for (const Shape &shape : shapes)
        choices.emplace_back(start).push_back(shape);
  }
  for (std::vector<Shape> &choice : choices) {
    if (obstacle)
      break;
    if (llvm::all_of(choice, std::mem_fn(&Shape::isOrdinary))) {
      instance.plainCallees.insert(callee);
      continue;
    }
    Call call = plan.planCall(instance, callee, choice);
    if (call.callee)
      instance.calls[op][choice] = call;
    else
      obstacle = "which has too many copies";
  }
  if (!obstacle)
    return;
  std::string name = llvm::demangle(getCalleeName(op).split('.').first);
  for (Value argument : arguments)
    for (const Shape &shape : instance.getShapes(argument))
      refuseEscape(shape, "is passed to '" + name + "', " + obstacle);
}

/// Returns why `op` keeps its function from holding values, or null.
static const char *findObstacle(Operation *op, Program &program) {
  if (isa<LLVM::IndirectBrOp, LLVM::BlockTagOp>(op))
    return "it is used in a function with a computed goto";
  if (op->getNumRegions() ||
      (op->getNumSuccessors() && !isa<LLVM::LLVMDialect>(op->getDialect())))
    return "it is used in a function with control flow of another dialect";
  if (auto call = dyn_cast<LLVM::CallOp>(op);
      call && call.getTailCallKind() == LLVM::TailCallKind::MustTail)
    return "it is used in a function with a call that must be a tail call";
  LLVM::LLVMFuncOp callee = program.getCallee(op);
  ArrayAttr attributes = callee ? callee.getPassthroughAttr() : nullptr;
  if (op->hasAttr(memopt::detail::kReturnsTwiceAttr) ||
      (attributes &&
       llvm::is_contained(attributes,
                          StringAttr::get(op->getContext(), "returns_twice"))))
    return "it is used in a function with a call that returns twice";
  return nullptr;
}

void UseChecker::run() {
  for (auto &[pointer, shapes] : instance.shapes) {
    for (OpOperand &use : pointer.getUses()) {
      op = use.getOwner();
      for (const Shape &shape : shapes)
        if (!shape.isOrdinary())
          checkUse(use, shape);
    }
  }
  for (Operation &each : instance.function.getOps()) {
    op = &each;
    if (instance.calls.contains(op))
      planCalls();
    else if (LLVM::LLVMFuncOp callee = program.getCallee(op))
      instance.plainCallees.insert(callee);
    if (const char *obstacle =
            instance.roots.empty() ? nullptr : findObstacle(op, program))
      for (const Root &root : instance.roots)
        refuse({root.object}, obstacle);
  }
}

void findUses(Instance &instance, Plan &plan) {
  UseChecker(instance, plan).run();
}

} // namespace memopt::coll::lift
