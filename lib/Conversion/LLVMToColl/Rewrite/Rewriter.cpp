//===- Rewriter.cpp - Replace the uses of pointers to roots ---------------===//
//
// Replaces each use of a pointer into a container with `coll` ops. Beside such
// a pointer travel its *places*: for each of its shapes, the positions, keys
// and cursors that complete the address. Analysis/Plan.h defines roots and
// shapes.
//
//     %p = llvm.call @memopt_impl_element(%v, %type, %i)
//     %x = llvm.load %p           becomes   %x = coll.read %seq[%i]
//
// An op whose pointer has several places, as after `c ? &a[i] : &b[j]`, is
// copied into a branch for each. The pointers themselves stay, and are still
// right where they point to ordinary memory, or to the other members of a
// struct that holds a container.
//
//===----------------------------------------------------------------------===//

#include "Rewriter.h"

#include "Variables.h"
#include "memopt/Utils/Constants.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;

namespace memopt::coll::lift {

namespace {
class UseRewriter {
public:
  UseRewriter(ElementBuilder &builder, const Instance &instance,
              const FieldLayouts &layouts, Program &program,
              DenseMap<Value, Places> places)
      : builder(builder), instance(instance), layouts(layouts),
        program(program), places(std::move(places)) {}

  SmallVector<PlacedCall> run(Region &body, const IRMapping &mapping);

private:
  /// For each operand of an op, the place that has been chosen.
  using Choice = SmallVector<Place>;

  Places getPlaces(Value pointer) {
    auto found = places.find(pointer);
    return found == places.end() ? Places(1) : found->second;
  }
  Value truth(bool holds) {
    return LLVM::ConstantOp::create(builder, builder.getI1Type(), holds);
  }
  Value select(Value condition, Value a, Value b) {
    return a == b ? a : LLVM::SelectOp::create(builder, condition, a, b);
  }
  Place project(ArrayRef<Place> from, const Shape &shape);
  void addArguments(BlockArgument pointer, ArrayRef<Shape> shapes);
  void addOperands(BlockArgument pointer);
  SmallVector<BlockArgument> dropUniformParts();

  void rewriteSelect(LLVM::SelectOp op, ArrayRef<Shape> shapes);
  void rewriteGEP(LLVM::GEPOp op);
  Value compare(Operation *op, const Place &lhs, const Place &rhs);
  void rewriteComparison(Operation *op);
  Value loadKey(Operation *op, Access access);
  void rewriteMember(Operation *op, Access access, const Choice &choice);
  void rewriteChosen(Operation *op, const Choice &choice);
  void dispatch(Operation *op, Choice choice);
  void rewrite(Operation *op);

  ElementBuilder &builder;
  const Instance &instance;
  const FieldLayouts &layouts;
  Program &program;
  DenseMap<Value, Places> places;
  SmallVector<BlockArgument> merges;
  SmallVector<Operation *> comparisons;
  /// Each is a difference of positions, times the size of an entry.
  SmallVector<LLVM::MulOp> distances;
  SmallVector<PlacedCall> calls;

  /// What the plan says of the op that is being rewritten.
  struct Facts {
    ArrayRef<Shape> resultShapes;
    const std::map<std::vector<Shape>, Call> *calls = nullptr;
    /// Its own key, or that of the lookup whose cursor it takes.
    Value key;
    /// The ops that take its cursor.
    SmallVector<Operation *, 1> followers;
  };
  DenseMap<Operation *, Facts> facts;
  Facts current;
};
} // namespace

//===----------------------------------------------------------------------===//
// Places
//===----------------------------------------------------------------------===//

/// Returns the place of `shape` among `from`, always with a guard.
Place UseRewriter::project(ArrayRef<Place> from, const Shape &shape) {
  const auto *found = llvm::find_if(
      from, [&](const Place &each) { return each.shape == shape; });
  if (found != from.end())
    return {shape, found->parts, found->guard ? found->guard : truth(true)};
  Place absent = {shape, {}, truth(false)};
  for (Type type : getPartTypes(instance, shape, layouts))
    absent.parts.push_back(LLVM::ZeroOp::create(builder, type));
  return absent;
}

void UseRewriter::addArguments(BlockArgument pointer, ArrayRef<Shape> shapes) {
  auto add = [&](Type type) {
    return pointer.getOwner()->addArgument(type, pointer.getLoc());
  };
  Places &list = places[pointer];
  for (const Shape &shape : shapes) {
    Place &place = list.emplace_back(Place{shape, {}, {}});
    for (Type type : getPartTypes(instance, shape, layouts))
      place.parts.push_back(add(type));
    if (shapes.size() > 1)
      place.guard = add(builder.getI1Type());
  }
  merges.push_back(pointer);
}

void UseRewriter::addOperands(BlockArgument pointer) {
  for (BlockOperand &edge : pointer.getOwner()->getUses()) {
    builder.setInsertionPoint(edge.getOwner());
    builder.setLoc(edge.getOwner()->getLoc());
    for (const Place &target : getPlaces(pointer)) {
      auto getOperands = [&] {
        return cast<BranchOpInterface>(edge.getOwner())
            .getSuccessorOperands(edge.getOperandNumber());
      };
      Place source = project(getPlaces(getOperands()[pointer.getArgNumber()]),
                             target.shape);
      if (target.guard)
        source.parts.push_back(source.guard);
      getOperands().append(source.parts);
    }
  }
}

/// Replaces each part of a merge that is the same on all edges, as the row is
/// while a pointer steps through it. Returns those block arguments.
SmallVector<BlockArgument> UseRewriter::dropUniformParts() {
  llvm::MapVector<Value, Value> replaced;
  auto dropIfUniform = [&](Value part) {
    SetVector<Value> sources;
    forEachSource(part, [&](Value source) { sources.insert(source); });
    sources.remove(part);
    if (sources.size() != 1 ||
        !replaced.try_emplace(part, sources.front()).second)
      return false;
    builder.replacePart(part, sources.front());
    return true;
  };
  for (bool changed = true; std::exchange(changed, false);)
    for (BlockArgument pointer : merges)
      for (const Place &place : places[pointer])
        for (Value part : place.parts)
          changed |= dropIfUniform(part);
  for (Places &list : llvm::make_second_range(places))
    for (Place &place : list)
      for (Value &part : place.parts)
        while (Value replacement = replaced.lookup(part))
          part = replacement;
  return llvm::map_to_vector(replaced.keys(), llvm::CastTo<BlockArgument>);
}

/// Erases a block argument that has no uses, and what the edges give it.
static void eraseMerge(BlockArgument argument) {
  for (BlockOperand &edge : argument.getOwner()->getUses())
    cast<BranchOpInterface>(edge.getOwner())
        .getSuccessorOperands(edge.getOperandNumber())
        .erase(argument.getArgNumber());
  argument.getOwner()->eraseArgument(argument.getArgNumber());
}

void UseRewriter::rewriteSelect(LLVM::SelectOp op, ArrayRef<Shape> shapes) {
  Places result;
  for (const Shape &shape : shapes) {
    Place a = project(getPlaces(op.getTrueValue()), shape),
          b = project(getPlaces(op.getFalseValue()), shape);
    for (auto [part, other] : llvm::zip_equal(a.parts, b.parts))
      part = select(op.getCondition(), part, other);
    a.guard = shapes.size() > 1 ? select(op.getCondition(), a.guard, b.guard)
                                : Value();
    result.push_back(a);
  }
  places[op] = result;
}

void UseRewriter::rewriteGEP(LLVM::GEPOp op) {
  Displacement step = *getDisplacement(op, program.layout);
  auto addTerm = [&](Value sum, Value index, int64_t factor) -> Value {
    if (index.getType().getIntOrFloatBitWidth() < 64)
      index = LLVM::SExtOp::create(builder, builder.getI64Type(), index);
    index = builder.convert(index, builder.getI64Type());
    if (factor != 1)
      index = LLVM::MulOp::create(builder, index, builder.word(factor));
    return sum && !matchPattern(sum, m_Zero())
               ? LLVM::AddOp::create(builder, sum, index)
               : index;
  };
  Places result;
  for (Place place : getPlaces(op.getBase())) {
    Shape before =
        std::exchange(place.shape, *displace(instance, place.shape, step));
    if (before.isInEntry()) {
      int64_t size = instance.getOwner(before)->entrySize;
      Value &position = place.parts[before.steps.size() - 1];
      if (int64_t whole =
              (before.offset + step.constant - place.shape.offset) / size)
        position = addTerm(position, builder.word(whole), 1);
      if (step.unbounded)
        position = addTerm(position, step.unbounded->index,
                           step.unbounded->stride / size);
      if (place.shape.reach && !before.reach)
        place.parts.emplace_back();
      for (auto [index, stride] : step.bounded)
        if (place.shape.reach)
          place.parts.back() = addTerm(place.parts.back(), index, stride);
    }
    result.push_back(place);
  }
  places[op] = result;
}

/// `op` is a comparison, a subtraction or a call of `kPrecedesFunction`. For
/// the first two, the plan has made sure that the places are alike, or only
/// tested for equality.
Value UseRewriter::compare(Operation *op, const Place &lhs, const Place &rhs) {
  using Predicate = LLVM::ICmpPredicate;
  if (!lhs.shape.isInEntry() && !rhs.shape.isInEntry())
    return builder.clone(*op)->getResult(0);
  auto test = [&](Predicate predicate, Value a, Value b) -> Value {
    return LLVM::ICmpOp::create(builder, predicate, a, b);
  };
  if (isa<LLVM::CallOp>(op))
    return lhs.shape == rhs.shape &&
                   lhs.shape.steps.back() == Shape::Position && !lhs.shape.reach
               ? test(Predicate::slt, lhs.parts.back(), rhs.parts.back())
               : truth(false);
  auto comparison = dyn_cast<LLVM::ICmpOp>(op);
  Predicate predicate = comparison ? comparison.getPredicate() : Predicate::eq;
  if (lhs.shape != rhs.shape)
    return truth(predicate == Predicate::ne);
  // A loop that steps a pointer down may end at position -1.
  if (predicate != Predicate::eq && predicate != Predicate::ne)
    predicate = *LLVM::symbolizeICmpPredicate(
        ("s" + stringifyEnum(predicate).drop_front()).str());
  auto relate = [&](Value a, Value b) -> Value {
    if (comparison)
      return test(predicate, a, b);
    return distances.emplace_back(LLVM::MulOp::create(
        builder,
        matchPattern(b, m_Zero()) ? a : LLVM::SubOp::create(builder, a, b),
        builder.word(instance.getOwner(lhs.shape)->entrySize)));
  };
  // The first part that differs decides, and two rows are far apart.
  Value result = relate(lhs.parts.back(), rhs.parts.back());
  for (auto [a, b] : llvm::drop_begin(
           llvm::zip_equal(llvm::reverse(lhs.parts), llvm::reverse(rhs.parts))))
    if (a != b)
      result =
          select(test(Predicate::eq, a, b), result,
                 comparison ? relate(a, b) : builder.word(int64_t(1) << 62));
  return result;
}

void UseRewriter::rewriteComparison(Operation *op) {
  Value result;
  for (const Place &lhs : getPlaces(op->getOperand(0))) {
    Value row;
    for (const Place &rhs : getPlaces(op->getOperand(1)))
      row = row ? select(rhs.guard, compare(op, lhs, rhs), row)
                : compare(op, lhs, rhs);
    result = result ? select(lhs.guard, row, result) : row;
  }
  op->getResult(0).replaceAllUsesWith(result);
  op->erase();
}

//===----------------------------------------------------------------------===//
// Ops on one choice of places
//===----------------------------------------------------------------------===//

/// The headers store a key just before they pass its address.
Value UseRewriter::loadKey(Operation *op, Access access) {
  Value address = access.getArgument(0);
  Type type = layouts.getKeyType(access.type);
  Operation *before = op->getPrevNode();
  while (before && (isMemoryEffectFree(before) ||
                    isa<LLVM::DbgValueOp, LLVM::DbgDeclareOp>(before)))
    before = before->getPrevNode();
  if (auto store = dyn_cast_if_present<LLVM::StoreOp>(before);
      store && store.getAddr() == address) {
    Type stored = store.getValue().getType();
    if (stored == type ||
        (type.isInteger(64) && isa<LLVM::LLVMPointerType>(stored)))
      return builder.convert(store.getValue(), type);
  }
  return LLVM::LoadOp::create(builder, type, address, /*alignment=*/1);
}

void UseRewriter::rewriteMember(Operation *op, Access access,
                                const Choice &choice) {
  Place self = choice[0];
  int root = instance.findRoot(self.shape, access.type);
  if (root < 0)
    return;
  Value result = builder.apply(access, self, choice.back(), current.key);
  if (Attribute mark = op->getDiscardableAttr(kTraversalAttr))
    result.getDefiningOp()->setDiscardableAttr(kTraversalAttr, mark);
  if (access.member->result == 'e') {
    char step = !access.type->isTable ? Shape::Position
                : current.key         ? Shape::Key
                                      : Shape::Cursor;
    self.parts.push_back(result);
    result = LLVM::PoisonOp::create(builder, op->getResult(0).getType());
    places[result] = {{{root, self.shape.steps + step}, self.parts, {}}};
  }
  if (result)
    op->getResult(0).replaceAllUsesWith(result);
  op->erase();
}

void UseRewriter::rewriteChosen(Operation *op, const Choice &choice) {
  builder.setInsertionPoint(op);
  if (Access access = program.getAccess(op))
    return rewriteMember(op, access, choice);
  if (current.calls) {
    std::vector<Shape> shapes;
    SmallVector<Value> values;
    for (auto [argument, place] : llvm::zip_equal(getArguments(op), choice)) {
      shapes.push_back(place.shape);
      llvm::append_range(values, place.shape.isInEntry() ? ArrayRef(place.parts)
                                                         : ArrayRef(argument));
    }
    if (auto found = current.calls->find(shapes); found != current.calls->end())
      calls.push_back(
          {op, &found->second,
           UnrealizedConversionCastOp::create(builder, TypeRange(), values)});
    return;
  }
  if (auto memset = dyn_cast<LLVM::MemsetOp>(op);
      memset && !choice[0].shape.isOrdinary())
    builder.fill(choice[0], memset.getVal(),
                 getLength(op->getOperand(2)).value_or(0));
  if (llvm::none_of(choice,
                    [](const Place &place) { return place.shape.isInEntry(); }))
    return;
  if (auto load = dyn_cast<LLVM::LoadOp>(op))
    load.replaceAllUsesWith(builder.load(choice[0], load.getType()));
  else if (auto store = dyn_cast<LLVM::StoreOp>(op))
    builder.store(choice[1], store.getValue());
  else if (isa<LLVM::MemcpyOp, LLVM::MemmoveOp>(op))
    builder.copy(choice[0], op->getOperand(0), choice[1], op->getOperand(1),
                 getLength(op->getOperand(2)).value_or(0));
  op->erase();
}

/// Extends `choice` in every way.
void UseRewriter::dispatch(Operation *op, Choice choice) {
  bool isCall = isa<CallOpInterface>(op);
  size_t count = isCall ? getArguments(op).size() : op->getNumOperands();
  Places options;
  while (choice.size() < count) {
    Value pointer = op->getOperand(choice.size());
    // A pointer that is passed twice leads to one place.
    size_t first = llvm::find(op->getOperands(), pointer) - op->operand_begin();
    options =
        first < choice.size() ? Places{choice[first]} : getPlaces(pointer);
    if (options.size() > 1)
      break;
    choice.push_back(options.front());
  }
  if (choice.size() == count)
    return rewriteChosen(op, choice);

  Block *test = op->getBlock();
  Block *join = test->splitBlock(op);
  for (OpResult result : op->getResults())
    result.replaceAllUsesWith(
        join->addArgument(result.getType(), op->getLoc()));
  if (!current.resultShapes.empty())
    addArguments(join->getArgument(0), current.resultShapes);

  SmallVector<Operation *> copies;
  for (const Place &option : options) {
    builder.setInsertionPointToEnd(test);
    if (&option != &options.back()) {
      Block *chosen = builder.createBlock(join),
            *rest = builder.createBlock(join);
      builder.setInsertionPointToEnd(std::exchange(test, rest));
      cf::CondBranchOp::create(builder, option.guard, chosen, rest);
      builder.setInsertionPointToEnd(chosen);
    }
    Operation *copy = copies.emplace_back(builder.clone(*op));
    if (auto invoke = dyn_cast<LLVM::InvokeOp>(copy)) {
      invoke.getNormalDestOperandsMutable().clear();
      invoke.setSuccessor(builder.createBlock(join), 0);
    }
    cf::BranchOp::create(builder, join, copy->getResults());
  }
  builder.setInsertionPoint(op);
  if (auto invoke = dyn_cast<LLVM::InvokeOp>(op))
    cf::BranchOp::create(builder, invoke.getNormalDest(),
                         invoke.getNormalDestOperands());
  op->erase();
  for (auto [option, copy] : llvm::zip_equal(options, copies)) {
    Choice longer = choice;
    longer.push_back(option);
    dispatch(copy, longer);
  }
}

void UseRewriter::rewrite(Operation *op) {
  current = facts.lookup(op);
  builder.setInsertionPoint(op);
  builder.setLoc(op->getLoc());
  if (llvm::none_of(op->getOperands(),
                    [&](Value each) { return places.contains(each); }))
    return;
  if (getCalleeName(op) == kSeedFunction)
    return op->erase();
  if (auto choice = dyn_cast<LLVM::SelectOp>(op))
    return rewriteSelect(choice, current.resultShapes);
  if (auto gep = dyn_cast<LLVM::GEPOp>(op))
    return rewriteGEP(gep);
  // Which parts are equal is only known once the merges are complete.
  if (isa<LLVM::ICmpOp>(op))
    return comparisons.push_back(op);
  if (isa<LLVM::SubOp>(op) || getCalleeName(op) == kPrecedesFunction)
    return rewriteComparison(op);
  if (isAddressCast(op))
    places.try_emplace(op->getResult(0), getPlaces(op->getOperand(0)));

  Access access = program.getAccess(op);
  if (access && access.member->takesKey()) {
    current.key = loadKey(op, access);
    for (Operation *follower : current.followers)
      facts[follower].key = current.key;
  }
  if (access || current.calls ||
      isa<LLVM::LoadOp, LLVM::StoreOp, LLVM::MemcpyOp, LLVM::MemmoveOp,
          LLVM::MemsetOp>(op))
    dispatch(op, {});
}

SmallVector<PlacedCall> UseRewriter::run(Region &body,
                                         const IRMapping &mapping) {
  for (const auto &[op, choices] : instance.calls)
    facts[mapping.lookupOrDefault(op)].calls = &choices;
  for (const auto &[original, shapes] : instance.shapes) {
    Value pointer = mapping.lookupOrDefault(original);
    auto argument = dyn_cast<BlockArgument>(pointer);
    if (argument && !argument.getOwner()->isEntryBlock())
      addArguments(argument, shapes);
    else if (pointer.getDefiningOp<LLVM::AllocaOp>())
      places[pointer] = {{shapes.front(), {}, {}}};
    else if (Operation *op = pointer.getDefiningOp())
      facts[op].resultShapes = shapes;
  }

  // Definitions come before their uses in this order.
  SmallVector<Operation *> ops;
  for (Block *block : llvm::ReversePostOrderTraversal<Block *>(&body.front()))
    llvm::append_range(ops, llvm::make_pointer_range(*block));
  for (Operation *op : ops)
    if (Access access = program.getAccess(op);
        access &&
        llvm::is_contained({Member::Entry, Member::Erase}, access.member->kind))
      if (Operation *lookup = getLookup(access, program))
        facts[lookup].followers.push_back(op);
  for (Operation *op : ops)
    rewrite(op);
  for (BlockArgument pointer : merges)
    addOperands(pointer);
  SmallVector<BlockArgument> unused = dropUniformParts();
  for (Operation *op : comparisons) {
    builder.setInsertionPoint(op);
    builder.setLoc(op->getLoc());
    rewriteComparison(op);
  }
  builder.setInsertionPointToStart(&body.front());
  for (BlockArgument pointer : merges) {
    if (!llvm::all_of(places[pointer], [](const Place &place) {
          return place.shape.isInEntry();
        }))
      continue;
    pointer.replaceAllUsesWith(
        LLVM::PoisonOp::create(builder, pointer.getType()));
    unused.push_back(pointer);
  }
  llvm::for_each(unused, eraseMerge);
  // The difference of two pointers is divided by that size at once.
  for (LLVM::MulOp distance : distances)
    for (Operation *user : llvm::to_vector(distance->getUsers()))
      if (isa<LLVM::SDivOp>(user) && getConstantInt(user->getOperand(1)) ==
                                         getConstantInt(distance.getRhs()))
        builder.replacePart(user->getResult(0), distance.getLhs());
  return std::move(calls);
}

SmallVector<PlacedCall>
rewriteUses(ElementBuilder &builder, const Instance &instance,
            const FieldLayouts &layouts, Program &program, Region &body,
            const IRMapping &mapping, DenseMap<Value, Places> arguments) {
  return UseRewriter(builder, instance, layouts, program, std::move(arguments))
      .run(body, mapping);
}

} // namespace memopt::coll::lift
