//===- Addresses.cpp - The shapes of an instance's pointers ---------------===//
//
// A forward data-flow analysis that gives each pointer its shapes, which Plan.h
// defines. It starts at the stack slots of containers and at the arguments, and
// goes through GEPs, phis, selects and the calls that return an element's
// address. Where a pointer cannot be followed, its roots are refused, so the
// lists of shapes are complete for all roots that are lifted.
//
//===----------------------------------------------------------------------===//

#include "memopt/Conversion/LLVMToColl/Analysis/Plan.h"

using namespace mlir;

namespace memopt::coll::lift {

/// Each use of a pointer is emitted once for each of its shapes.
constexpr size_t kMostShapes = 6;

ArrayRef<Shape> Instance::getShapes(Value pointer) const {
  static const Shape ordinary;
  const auto *found = shapes.find(pointer);
  return found == shapes.end() ? ArrayRef(ordinary) : ArrayRef(found->second);
}

int Instance::findRoot(const Shape &shape, const ContainerType *type) const {
  if (shape.isOrdinary() || shape.reach)
    return -1;
  if (shape.isInEntry()) {
    const ContainerType *owner = getOwner(shape);
    return owner->nested == type && shape.offset == owner->valueOffset
               ? shape.root
               : -1;
  }
  for (size_t root = shape.root;
       root < roots.size() && roots[root].object == shape.root; ++root)
    if (roots[root].offset == shape.offset && roots[root].type == type)
      return root;
  return -1;
}

void Instance::refuse(const Shape &shape, Operation *op, const Twine &reason) {
  for (auto [number, root] : llvm::enumerate(roots))
    if (!root.refusal &&
        (shape.isInEntry() ? int(number) : root.object) == shape.root)
      root.refusal = {op, reason.str()};
}

std::optional<Shape> displace(const Instance &instance, Shape shape,
                              const Displacement &step) {
  if (shape.isOrdinary())
    return shape;
  // An index may have led one past its array, which `reach` leaves out.
  if (shape.reach && step.constant < 0)
    return std::nullopt;
  shape.offset += step.constant;
  shape.reach += step.reach;
  if (!shape.isInEntry())
    return step.unbounded ? std::nullopt : std::optional(shape);
  // In a vector, whole entries count towards the position.
  int64_t size = instance.getOwner(shape)->entrySize;
  if (shape.steps.back() == Shape::Position) {
    shape.offset = llvm::mod(shape.offset, size);
    if (step.unbounded && step.unbounded->stride % size)
      return std::nullopt;
  } else if (step.unbounded) {
    return std::nullopt;
  }
  if (shape.offset < 0 || shape.offset + shape.reach > size)
    return std::nullopt;
  return shape;
}

Operation *getLookup(Access entry, Program &program) {
  Operation *source = entry.getArgument(0).getDefiningOp();
  Access lookup = program.getAccess(source);
  return lookup && lookup.member->takesKey() && lookup.type == entry.type &&
                 lookup.getContainer() == entry.getContainer()
             ? source
             : nullptr;
}

namespace {
class AddressFlow {
public:
  AddressFlow(Instance &instance, Program &program)
      : instance(instance), program(program) {}

  void run();

private:
  void add(Value pointer, const Shape &shape, Operation *cause);
  void flow(OpOperand &use, const Shape &shape);
  void drain();

  Instance &instance;
  Program &program;
  SmallVector<std::pair<Value, Shape>> pending;
};
} // namespace

void AddressFlow::add(Value pointer, const Shape &shape, Operation *cause) {
  // A pointer that is only ever ordinary is not listed.
  if (shape.isOrdinary() && !instance.shapes.contains(pointer))
    return;
  Shapes &list = instance.shapes[pointer];
  if (llvm::is_contained(list, shape))
    return;
  if (list.size() >= kMostShapes && !shape.isOrdinary())
    return instance.refuse(
        shape, cause,
        "one pointer leads to too many places in it or in others");
  list.push_back(shape);
  pending.emplace_back(pointer, shape);
}

void AddressFlow::flow(OpOperand &use, const Shape &shape) {
  Operation *user = use.getOwner();
  if (auto branch = dyn_cast<BranchOpInterface>(user))
    if (auto argument =
            branch.getSuccessorBlockArgument(use.getOperandNumber()))
      return add(*argument, shape, user);
  if (isa<LLVM::SelectOp>(user) || isAddressCast(user))
    return add(user->getResult(0), shape, user);
  if (auto gep = dyn_cast<LLVM::GEPOp>(user);
      gep && gep.getBase() == use.get()) {
    std::optional<Displacement> step = getDisplacement(gep, program.layout);
    std::optional<Shape> moved = step && !shape.isOrdinary()
                                     ? displace(instance, shape, *step)
                                     : std::nullopt;
    if (moved || shape.isOrdinary())
      return add(gep, moved.value_or(shape), user);
    return instance.refuse(
        shape, user,
        shape.isInEntry()
            ? "an element's address is used in arithmetic"
            : "it is in an array, or beside one whose bounds are not known");
  }
  Access access = program.getAccess(user);
  if (!access || access.member->result != 'e' || use.getOperandNumber() != 0)
    return;
  Shape entry;
  entry.root = instance.findRoot(shape, access.type);
  if (!entry.isOrdinary())
    entry.steps =
        shape.steps + char(!access.type->isTable        ? Shape::Position
                           : getLookup(access, program) ? Shape::Key
                                                        : Shape::Cursor);
  add(user->getResult(0), entry, user);
}

void AddressFlow::drain() {
  while (!pending.empty()) {
    auto [pointer, shape] = pending.pop_back_val();
    for (OpOperand &use : pointer.getUses())
      flow(use, shape);
  }
}

void AddressFlow::run() {
  Operation *function = instance.function;
  for (auto [number, shape] : llvm::enumerate(instance.arguments))
    add(instance.function.getArgument(number), shape, function);
  for (const Root &root : instance.roots)
    if (root.slot)
      add(root.slot->getResult(0), {root.object}, function);
  drain();

  // Only now is it known which sources are ordinary.
  for (Value pointer : llvm::to_vector(instance.shapes.keys())) {
    Access access = program.getAccess(pointer.getDefiningOp());
    if (access && llvm::any_of(instance.getShapes(access.getContainer()),
                               [&](const Shape &shape) {
                                 return instance.findRoot(shape, access.type) <
                                        0;
                               }))
      add(pointer, {}, function);
    forEachSource(pointer, [&](Value source) {
      if (!instance.shapes.contains(source) &&
          !isa_and_present<LLVM::UndefOp, LLVM::PoisonOp>(
              source.getDefiningOp()))
        add(pointer, {}, function);
    });
  }
  drain();
}

void findAddresses(Instance &instance, Program &program) {
  AddressFlow(instance, program).run();
}

} // namespace memopt::coll::lift
