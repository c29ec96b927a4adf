//===- Subscripts.cpp - Which elements of a buffer an access names --------===//
//
// An access of a buffer is a box in its base: in each dimension, a linear sum
// of SSA values, a count and a step. Two boxes are disjoint if they are in one
// dimension. That needs no strides, so it works for dynamic shapes too.
//
// An access stays within the view that it names. So the halves of a matrix
//
//     %left = memref.subview %m[0, 0] [4, 2] [1, 1]
//     %right = memref.subview %m[0, 2] [4, 2] [1, 1]
//
// are disjoint whatever their indices are: in the second dimension, one has the
// bounds 0..1 and the other 2..3.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/AliasQueries.h"

#include "memopt/Analysis/ControlFlow/IntegerRanges.h"
#include "memopt/Analysis/Library/Symbols.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace memopt;
using Subscript = Address::Subscript;

/// How many ops deep an index is followed, and how many views are composed.
static constexpr unsigned kSubscriptDepth = 6, kComposedViews = 16;

/// How many buffers among the arguments of a function are compared in pairs.
static constexpr unsigned kComparedArguments = 16;

static void addTerm(Subscript &subscript, Value index, uint64_t scale,
                    unsigned depth = kSubscriptDepth) {
  if (std::optional<APInt> constant = getConstantIntOrIndex(index)) {
    subscript.offset += constant->getSExtValue() * scale;
    return;
  }
  Operation *op = depth ? index.getDefiningOp() : nullptr;
  auto add = [&](Value part, uint64_t factor) {
    addTerm(subscript, part, factor * scale, depth - 1);
  };
  if (isa_and_present<arith::AddIOp, arith::SubIOp>(op)) {
    add(op->getOperand(0), 1);
    return add(op->getOperand(1), isa<arith::AddIOp>(op) ? 1 : -1);
  }
  if (isa_and_present<arith::MulIOp>(op))
    for (unsigned side : {1, 0})
      if (std::optional<APInt> factor =
              getConstantIntOrIndex(op->getOperand(side)))
        return add(op->getOperand(1 - side), factor->getSExtValue());
  if (auto apply = dyn_cast_if_present<affine::AffineApplyOp>(op);
      apply && isLinear(apply.getMap().getResult(0))) {
    uint64_t constant = forEachTerm(apply.getMap().getResult(0), apply.getMap(),
                                    apply.getMapOperands(), add);
    subscript.offset += constant * scale;
    return;
  }
  auto *same = llvm::find_if(
      subscript.terms, [&](Address::Term term) { return term.index == index; });
  if (same == subscript.terms.end())
    subscript.terms.push_back({index, scale});
  else
    same->scale += scale;
}

static void sortTerms(Address &address) {
  for (Subscript &subscript : address.subscripts) {
    llvm::erase_if(subscript.terms,
                   [](Address::Term term) { return !term.scale; });
    llvm::sort(subscript.terms, [](Address::Term first, Address::Term second) {
      return std::less<>()(first.index.getImpl(), second.index.getImpl());
    });
  }
}

/// The values of its first index, going by how that is computed.
static Offsets getStartRange(const Subscript &subscript) {
  Offsets range = Offsets::exactly(int64_t(subscript.offset));
  for (auto [index, scale] : subscript.terms) {
    Offsets part = memopt::detail::getIntegerRange(index) * int64_t(scale);
    // Only a sum of small numbers is sure not to wrap.
    range = range + (part.isBounded() ? part : Offsets::anywhere());
  }
  return subscript.rest ? Offsets::anywhere() : range;
}

static Offsets getIndicesOf(int64_t size) {
  return ShapedType::isStatic(size) ? Offsets::get(0, size - 1)
                                    : Offsets::onward();
}

/// Restates `subscripts` for the source of `view`. Fails if a stride is not a
/// small positive constant.
static bool enterSource(SmallVectorImpl<Subscript> &subscripts,
                        memref::SubViewOp view) {
  if (!llvm::all_of(view.getMixedStrides(), [](OpFoldResult stride) {
        int64_t known = getConstantIntValue(stride).value_or(0);
        return known > 0 && known < 1 << 16;
      }))
    return false;
  llvm::SmallBitVector dropped = view.getDroppedDims();
  SmallVector<Subscript, 0> outer;
  const Subscript *next = subscripts.begin();
  for (auto [dimension, offset, size, mixedStride] :
       llvm::enumerate(view.getMixedOffsets(), view.getMixedSizes(),
                       view.getMixedStrides())) {
    Subscript &own = outer.emplace_back(
        dropped[dimension] ? Subscript{.isWhole = true, .bounds = {}}
                           : *next++);
    int64_t stride = *getConstantIntValue(mixedStride);
    if (!own.count && !own.dynamicCount) {
      own.count = getConstantIntValue(size);
      own.dynamicCount = own.count ? Value() : cast<Value>(size);
    }
    own.offset *= stride;
    for (Address::Term &term :
         llvm::concat<Address::Term>(own.terms, own.restOperands))
      term.scale *= stride;
    if (own.count != 1)
      own.step *= stride;

    Subscript start;
    if (auto dynamic = dyn_cast<Value>(offset)) {
      addTerm(start, dynamic, 1);
      addTerm(own, dynamic, 1);
    } else {
      own.offset += start.offset = *getConstantIntValue(offset);
    }
    own.bounds = own.bounds * stride + getStartRange(start);
    own.isWhole &= stride == 1 && !start.offset && start.terms.empty() &&
                   own.count == view.getSourceType().getDimSize(dimension);
  }
  subscripts = std::move(outer);
  return true;
}

/// Gives `address`, whose subscripts are those of `buffer`, its base.
void AliasQueries::composeViews(Address &address, Value buffer) const {
  for (unsigned step = 0;
       step < kComposedViews && isa<MemRefType>(buffer.getType()); ++step) {
    Operation *op = buffer.getDefiningOp();
    auto view = dyn_cast_if_present<memref::SubViewOp>(op);
    bool keepsIndices =
        isa_and_present<memref::CastOp, memref::AssumeAlignmentOp>(op) &&
        isa<MemRefType>(op->getOperand(0).getType());
    if (!keepsIndices &&
        !(view && !address.keepsView && enterSource(address.subscripts, view)))
      break;
    buffer = op->getOperand(0);
  }
  sortTerms(address);

  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (!type || !hasDistinctElements(type).value_or(!hasOverlappingViews))
    address.kind = Address::Kind::InexactBox;
  if (auto named = buffer.getDefiningOp<memref::GetGlobalOp>())
    address.global = symbols.lookup(named.getNameAttr().getAttr());
  address.base = address.global ? nullptr : buffer;
}

bool AliasQueries::mayMakeOverlappingViews(ModuleOp module) {
  if (!module.getContext()->getLoadedDialect<memref::MemRefDialect>() &&
      !module.getContext()->getLoadedDialect("vector"))
    return false;
  auto isDoubtful = [](Operation *op) {
    if (auto view = dyn_cast<memref::SubViewOp>(op))
      return llvm::any_of(view.getMixedStrides(), [](OpFoldResult stride) {
        return !getConstantIntValue(stride).value_or(0);
      });
    if (auto view = dyn_cast<memref::ReinterpretCastOp>(op))
      return hasDistinctElements(view.getType()) != true;
    // These make a memref out of a descriptor or a pointer.
    if (isa<UnrealizedConversionCastOp>(op) ||
        op->getName().getDialectNamespace() == "ptr")
      return llvm::any_of(op->getResultTypes(), [](Type type) {
        auto ranked = dyn_cast<MemRefType>(type);
        return ranked ? hasDistinctElements(ranked) != true
                      : isa<UnrankedMemRefType>(type);
      });
    auto source = isa<memref::CastOp>(op)
                      ? dyn_cast<MemRefType>(op->getOperand(0).getType())
                      : nullptr;
    return source && hasDistinctElements(source) == false;
  };
  return module
      .walk([&](Operation *op) {
        return isDoubtful(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

/// The subscript of `use`, which names one value, in `dimension`.
static Subscript getStart(const BufferUse &use, unsigned dimension) {
  Subscript subscript;
  if (!use.map) {
    addTerm(subscript, use.indices[dimension], 1);
  } else if (AffineExpr expr = use.map.getResult(dimension); isLinear(expr)) {
    uint64_t constant = forEachTerm(
        expr, use.map, use.indices,
        [&](Value index, int64_t scale) { addTerm(subscript, index, scale); });
    subscript.offset += constant;
  } else {
    subscript.rest = use.map.getSubMap(dimension);
    for (Value index : use.indices)
      subscript.restOperands.push_back({index, 1});
  }
  return subscript;
}

Access AliasQueries::getAccess(const BufferUse &use) const {
  Access access{.size = 1, .view = use.buffer, .type = use.type};
  Address &address = access.address;
  auto type = dyn_cast<MemRefType>(use.buffer.getType());
  bool mayOverrun = use.coverage == BufferUse::Coverage::Beyond;
  bool isExact = type && (use.type || !mayOverrun);

  // The lanes of a vector are elements only if those are whole bytes.
  ArrayRef<int64_t> lanes;
  if (type && use.type && use.type != type.getElementType()) {
    auto vector = dyn_cast<VectorType>(use.type);
    isExact = vector && !vector.isScalable() &&
              vector.getRank() <= type.getRank() &&
              vector.getElementType() == type.getElementType() &&
              (getElementSize(type.getElementType()) ||
               type.getElementType().isIndex());
    if (isExact)
      lanes = vector.getShape();
  }

  for (auto [dimension, size] :
       llvm::enumerate(type ? type.getShape() : ArrayRef<int64_t>())) {
    Subscript &own = address.subscripts.emplace_back();
    Offsets all = getIndicesOf(size);
    if (!use.type) {
      own.count =
          ShapedType::isStatic(size) ? std::optional(size) : std::nullopt;
      own.isWhole = true;
      own.bounds = all;
      continue;
    }
    own = getStart(use, dimension);
    if (size_t fromEnd = type.getRank() - dimension; fromEnd <= lanes.size())
      own.count = lanes[lanes.size() - fromEnd];
    Offsets range = getStartRange(own) + Offsets::get(0, *own.count - 1);
    bool staysInside = range.isBounded() && range.min >= 0 && range.max < size;
    own.bounds = staysInside ? range : all;
    // An access starts within its buffer, so only its further lanes can leave.
    isExact &= !mayOverrun || staysInside || own.count == 1;
  }
  address.kind = isExact ? Address::Kind::Box : Address::Kind::InexactBox;
  address.keepsView = !isExact;
  composeViews(address, use.buffer);
  return access;
}

void AliasQueries::substituteSubscripts(
    Address &address, function_ref<Value(Value)> replace) const {
  for (Subscript &subscript : address.subscripts) {
    for (auto [index, scale] : std::exchange(subscript.terms, {}))
      addTerm(subscript, replace(index), scale);
    for (Address::Term &term : subscript.restOperands)
      term.index = replace(term.index);
    if (subscript.dynamicCount)
      subscript.dynamicCount = replace(subscript.dynamicCount);
  }
  if (address.base)
    composeViews(address, replace(address.base));
  else
    sortTerms(address);
}

/// Its indices, counted from its first one.
static Offsets getSteps(const Subscript &subscript) {
  return (subscript.count ? Offsets::get(0, *subscript.count - 1)
                          : Offsets::onward()) *
         subscript.step;
}

bool AliasQueries::areDisjointBoxes(const Address &first,
                                    const Address &second) {
  if (first.kind != Address::Kind::Box || second.kind != Address::Kind::Box)
    return false;
  return llvm::any_of(
      llvm::zip_equal(first.subscripts, second.subscripts), [](auto pair) {
        const auto &[one, other] = pair;
        if (!Extent{one.bounds}.overlaps({other.bounds}))
          return true;
        Offsets distance = Offsets::exactly(int64_t(other.offset - one.offset));
        return one.hasSameTerms(other) &&
               !Extent{getSteps(one)}.overlaps({getSteps(other) + distance});
      });
}

/// Whether each of `inner` is one of `outer`, which is bounded.
static bool isSubset(const Offsets &inner, const Offsets &outer) {
  return inner.isBounded() && outer.isBounded() && inner.min >= outer.min &&
         inner.max <= outer.max &&
         (!outer.stride || (inner.stride % outer.stride == 0 &&
                            (inner.min - outer.min) % outer.stride == 0));
}

bool AliasQueries::containsBox(const Access &outer, const Access &inner) {
  const Address &large = outer.address, &small = inner.address;
  if (!large.hasSameBase(small))
    return false;
  if (large.kind != Address::Kind::Box || small.kind != Address::Kind::Box)
    return outer.type && outer.type == inner.type && large == small;
  return llvm::all_of_zip(
      large.subscripts, small.subscripts,
      [](const Subscript &wide, const Subscript &narrow) {
        if (wide.isWhole || wide == narrow)
          return true;
        if (!wide.count || *wide.count <= 0)
          return false;
        Offsets start = Offsets::exactly(int64_t(wide.offset));
        if (wide.terms.empty() && !wide.rest && start.isBounded() &&
            isSubset(narrow.bounds, getSteps(wide) + start))
          return true;
        Offsets distance =
            Offsets::exactly(int64_t(narrow.offset - wide.offset));
        return wide.hasSameTerms(narrow) &&
               isSubset(getSteps(narrow) + distance, getSteps(wide));
      });
}

/// The kind of the op that gives `buffer`, even within a `mem.wrap`.
static MemoryModel getModelOfDefinition(Value buffer) {
  Operation *op = buffer.getDefiningOp();
  if (auto wrap = dyn_cast_if_present<mem::WrapOp>(op))
    return wrap.getModel();
  return op && mem::isForeign(op) ? getMemoryModel(op) : MemoryModel();
}

/// The op that promises `buffer` to be apart from its other results, if that
/// runs only once in a call.
static OpResult findDistinctResult(Value buffer) {
  for (unsigned step = 0; buffer && step < kComposedViews; ++step) {
    Operation *op = buffer.getDefiningOp();
    if (op && op->hasTrait<OpTrait::DistinctObjectsTrait>() &&
        op->getBlock()->isEntryBlock() &&
        isa<FunctionOpInterface>(op->getParentOp()))
      return cast<OpResult>(buffer);
    buffer = getViewSource(buffer);
  }
  return {};
}

bool AliasQueries::areDistinctBuffers(const Address &first,
                                      const Address &second) const {
  if (first.global && second.global)
    return !detail::isImportedBuffer(first.global) &&
           !detail::isImportedBuffer(second.global);
  if (OpResult one = findDistinctResult(first.base))
    if (OpResult other = findDistinctResult(second.base);
        other && other != one && other.getOwner() == one.getOwner())
      return true;

  // A new buffer is no other new one, no global, and no argument.
  enum Age { Unknown, Older, New };
  auto classify = [](const Address &address) -> std::pair<Age, Value> {
    if (address.global)
      return {Older, nullptr};
    Value root = getUnderlyingBuffer(address.base);
    if (auto argument = dyn_cast<BlockArgument>(root)) {
      Block *block = argument.getOwner();
      bool isPassed = block->isEntryBlock() &&
                      isa<FunctionOpInterface>(block->getParentOp());
      return {isPassed ? Older : Unknown, root};
    }
    MemoryModel model = getModelOfDefinition(root);
    if (model.kind == MemoryModel::Kind::Address)
      return {Older, root};
    return {model.allocates() && !model.source ? New : Unknown, root};
  };
  auto [age, root] = classify(first);
  auto [otherAge, otherRoot] = classify(second);
  auto one = dyn_cast_if_present<BlockArgument>(root),
       other = dyn_cast_if_present<BlockArgument>(otherRoot);
  if (age == Older && one && other && one.getOwner() == other.getOwner())
    return distinctArguments.contains(
        {one.getOwner()->getParentOp(),
         std::min(one.getArgNumber(), other.getArgNumber()),
         std::max(one.getArgNumber(), other.getArgNumber())});
  return root != otherRoot && age != Unknown && otherAge != Unknown &&
         (age == New || otherAge == New);
}

bool AliasQueries::areInDistinctObjects(Value first, Value second) const {
  return areInDistinctObjects(getAccess({.buffer = first}).address,
                              getAccess({.buffer = second}).address);
}

/// Points-to sets cannot tell that a new buffer is no argument if it escapes
/// later, nor that `f(a, b); f(b, a)` never passes one buffer twice. So each
/// call is asked, callers first.
void AliasQueries::findDistinctArguments(ModuleOp module) {
  auto getBuffers = [](FunctionOpInterface function) {
    SmallVector<unsigned> numbers;
    if (!isLLVMOp(function) && function.isPrivate())
      for (BlockArgument argument : function.getArguments())
        if (isa<MemRefType>(argument.getType()) &&
            numbers.size() < kComparedArguments)
          numbers.push_back(argument.getArgNumber());
    return numbers;
  };
  if (llvm::none_of(module.getOps<FunctionOpInterface>(),
                    [&](FunctionOpInterface function) {
                      return getBuffers(function).size() > 1;
                    }))
    return;

  detail::Symbols known(module, /*wholeProgram=*/false);
  const CallGraph &graph = known.getCallGraph();
  SmallVector<Operation *> order;
  graph.forEachComponent([&](ArrayRef<Operation *> functions, bool) {
    llvm::append_range(order, functions);
  });
  for (Operation *function : llvm::reverse(order)) {
    SmallVector<unsigned> buffers =
        getBuffers(cast<FunctionOpInterface>(function));
    ArrayRef<Operation *> calls = graph.getCallers(function);
    if (buffers.size() < 2 || calls.empty() ||
        known.isVisibleOutside(function) || graph.isAddressTaken(function) ||
        !llvm::all_of(calls, [&](Operation *op) {
          auto call = dyn_cast<CallOpInterface>(op);
          return call && known.getExactCallee(call) == function;
        }))
      continue;
    for (auto [position, second] : llvm::enumerate(buffers))
      for (unsigned first : ArrayRef(buffers).take_front(position))
        if (llvm::all_of(calls, [&](Operation *call) {
              return areInDistinctObjects(call->getOperand(first),
                                          call->getOperand(second));
            }))
          distinctArguments.insert({function, first, second});
  }
}

bool AliasQueries::isAlwaysValidBox(const Access &access) {
  const Address &address = access.address;
  bool isLive =
      address.global
          ? access.view.getDefiningOp<memref::GetGlobalOp>() != nullptr
          : access.view == address.base &&
                getModelOfDefinition(address.base).kind ==
                    MemoryModel::Kind::AllocateOnStack;
  return isLive && address.kind == Address::Kind::Box &&
         llvm::all_of_zip(
             address.subscripts,
             cast<MemRefType>(access.view.getType()).getShape(),
             [](const Subscript &subscript, int64_t size) {
               return subscript.terms.empty() && !subscript.rest && size > 0 &&
                      subscript.offset < uint64_t(size) &&
                      int64_t(subscript.offset) + *subscript.count <= size;
             });
}

bool AliasQueries::mayTouch(const MemoryModel &model, bool writes,
                            const Access &access, bool inAnyIteration) const {
  // The ops in the regions of any other kind may touch more.
  if (!model.onlyAccesses() && !model.allocates() &&
      model.kind != MemoryModel::Kind::Free)
    return true;
  return llvm::any_of(model.uses, [&](const BufferUse &use) {
    if (!(writes ? use.writes : use.reads))
      return false;
    Access own = getAccess(use);
    return inAnyIteration ? !areAlwaysDisjoint(own, access)
                          : !areDisjoint(own, access);
  });
}
