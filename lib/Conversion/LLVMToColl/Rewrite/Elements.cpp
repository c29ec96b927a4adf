//===- Elements.cpp - The coll ops for members, loads and stores ----------===//
//
// Emits the `coll` ops for one access of an element, or for one call of a
// member such as `push_back`. The element's bytes have become the fields of a
// tuple. An access that covers several fields is put together from their bits,
// or taken apart, in little-endian order.
//
//===----------------------------------------------------------------------===//

#include "Rewriter.h"
#include "Variables.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memopt::coll::lift {

SmallVector<Type> getPartTypes(const Instance &instance, const Shape &shape,
                               const FieldLayouts &layouts) {
  SmallVector<Type> types;
  Type word = IntegerType::get(instance.function->getContext(), 64);
  for (auto [depth, step] : llvm::enumerate(shape.steps))
    types.push_back(
        step == Shape::Key
            ? layouts.getKeyType(instance.roots[shape.root].type->at(depth))
            : word);
  if (shape.isInEntry() && shape.reach)
    types.push_back(word);
  return types;
}

ElementBuilder::ElementBuilder(const Instance &instance,
                               const FieldLayouts &layouts, Program &program)
    : ImplicitLocOpBuilder(instance.function->getLoc(),
                           instance.function->getContext()),
      instance(instance), layouts(layouts), program(program) {}

Value ElementBuilder::word(int64_t number) {
  return LLVM::ConstantOp::create(*this, getI64Type(), number);
}

/// Each position is cast once, where it is defined, so equal paths look equal.
Value ElementBuilder::toIndex(Value position) {
  if (auto cast = position.getDefiningOp<arith::IndexCastUIOp>();
      cast && cast.getIn().getType().isIndex())
    return cast.getIn();
  Operation *source = position.getDefiningOp();
  if (source && source->hasTrait<OpTrait::IsTerminator>())
    return arith::IndexCastUIOp::create(*this, getIndexType(), position);
  Value &index = indices[position];
  if (index)
    return index;
  InsertionGuard guard(*this);
  setInsertionPointAfterValue(position);
  if (!source && isa<LLVM::LandingpadOp>(position.getParentBlock()->front()))
    setInsertionPointAfter(&position.getParentBlock()->front());
  APInt bits;
  if (matchPattern(position, m_ConstantInt(&bits)))
    return index = arith::ConstantIndexOp::create(*this, bits.getSExtValue());
  return index = arith::IndexCastUIOp::create(*this, getIndexType(), position);
}

void ElementBuilder::replacePart(Value part, Value replacement) {
  if (Value index = indices.lookup(part)) {
    indices.erase(part);
    InsertionGuard guard(*this);
    setInsertionPoint(index.getDefiningOp());
    index.replaceAllUsesWith(toIndex(replacement));
    index.getDefiningOp()->erase();
  }
  part.replaceAllUsesWith(replacement);
}

static int64_t getWidth(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getNumElements() * vector.getElementTypeBitWidth();
  return type.isIntOrFloat() ? type.getIntOrFloatBitWidth() : 64;
}

static int64_t getSize(Type type) {
  return llvm::divideCeil(getWidth(type), 8);
}

Value ElementBuilder::convert(Value value, Type type) {
  Type from = value.getType();
  if (from == type)
    return value;
  if (!from.isInteger()) {
    Type bits = getIntegerType(getWidth(from));
    return convert(isa<LLVM::LLVMPointerType>(from)
                       ? Value(LLVM::PtrToIntOp::create(*this, bits, value))
                       : Value(LLVM::BitcastOp::create(*this, bits, value)),
                   type);
  }
  if (!type.isInteger()) {
    Value bits = convert(value, getIntegerType(getWidth(type)));
    return isa<LLVM::LLVMPointerType>(type)
               ? Value(LLVM::IntToPtrOp::create(*this, type, bits))
               : Value(LLVM::BitcastOp::create(*this, type, bits));
  }
  if (getWidth(from) < getWidth(type))
    return LLVM::ZExtOp::create(*this, type, value);
  return LLVM::TruncOp::create(*this, type, value);
}

/// Moves the integer `bits` up by `bytes`, or down if that is negative.
static Value shift(ImplicitLocOpBuilder &builder, Value bits, int64_t bytes) {
  if (!bytes)
    return bits;
  Value count =
      LLVM::ConstantOp::create(builder, bits.getType(), std::abs(bytes) * 8);
  if (bytes > 0)
    return LLVM::ShlOp::create(builder, bits, count);
  return LLVM::LShrOp::create(builder, bits, count);
}

//===----------------------------------------------------------------------===//
// Parts of roots
//===----------------------------------------------------------------------===//

ElementBuilder::Part ElementBuilder::Part::operator/(Step step) const {
  Part inner = *this;
  inner.path.push_back(step);
  return inner;
}

ElementBuilder::Part ElementBuilder::getPart(const Place &place, int root) {
  Part part = {variables[root], {}};
  for (auto [step, value] : llvm::zip(place.shape.steps, place.parts))
    part.path.push_back({step == Shape::Cursor ? Step::kAt : Step::kIndex,
                         step == Shape::Position ? toIndex(value) : value});
  return part;
}

template <typename Op>
Value ElementBuilder::query(const Part &part, ArrayRef<Value> extras) {
  return Op::create(*this, readVariable(*this, getLoc(), part.variable),
                    part.path, extras);
}

template <typename Op>
Op ElementBuilder::change(const Part &part, ArrayRef<Value> extras) {
  auto op = Op::create(*this, readVariable(*this, getLoc(), part.variable),
                       part.path, extras);
  writeVariable(*this, getLoc(), part.variable, op->getResult(0));
  return op;
}

Value ElementBuilder::get(const Part &part) {
  Value root = readVariable(*this, getLoc(), part.variable);
  return part.path.empty() ? root
                           : createLoad(*this, getLoc(), root, part.path);
}

void ElementBuilder::set(const Part &part, Value value) {
  if (part.path.empty())
    writeVariable(*this, getLoc(), part.variable, value);
  else
    change<WriteOp>(part, value);
}

Value ElementBuilder::take(const Part &part) {
  if (!part.path.empty())
    return change<TakeOp>(part).getElement();
  Value value = get(part);
  set(part, NewOp::create(*this, value.getType(), ValueRange()));
  return value;
}

//===----------------------------------------------------------------------===//
// Bytes of entries
//===----------------------------------------------------------------------===//

SmallVector<ElementBuilder::Piece> ElementBuilder::getPieces(const Place &place,
                                                             int64_t size) {
  const Shape &shape = place.shape;
  const ContainerType *owner = instance.getOwner(shape);
  Part entry = getPart(place, shape.root);
  SmallVector<Piece> pieces;
  if (shape.offset < owner->keySize && size)
    pieces.push_back({-shape.offset, owner->keySize, layouts.getKeyType(owner),
                      entry, true});

  ArrayRef<Field> fields = layouts.getFields(owner);
  int64_t start = shape.offset - owner->valueOffset;
  for (auto [number, field] : llvm::enumerate(fields)) {
    if (field.end() <= start || field.offset >= start + size || !size)
      continue;
    Part part = fields.size() == 1 ? entry : entry / Step{int64_t(number), {}};
    if (!field.count) {
      pieces.push_back(
          {field.offset - start, field.scalarSize, field.scalar, part, false});
      continue;
    }
    Value skipped = shape.reach
                        ? LLVM::UDivOp::create(*this, place.parts.back(),
                                               word(field.scalarSize))
                        : Value();
    for (int64_t each =
             std::max<int64_t>(start - field.offset, 0) / field.scalarSize;
         each < field.count; ++each) {
      int64_t offset = field.offset + each * field.scalarSize - start;
      if (offset >= size)
        break;
      Value position =
          skipped ? Value(LLVM::AddOp::create(*this, skipped, word(each)))
                  : word(each);
      pieces.push_back({offset, field.scalarSize, field.scalar,
                        part / Step{Step::kIndex, toIndex(position)}, false});
    }
  }
  return pieces;
}

Value ElementBuilder::read(const Piece &piece, const Place &place) {
  if (!piece.isKey)
    return get(piece.part);
  if (place.shape.steps.back() == Shape::Cursor)
    return query<CursorKeyOp>(piece.part);
  Value key = piece.part.path.back().value;
  if (key.getType().isInteger())
    return key;
  // A float is stored in another form than it may be looked up in.
  Part stored = piece.part;
  stored.path.back() = {Step::kAt, query<CursorFindOp>(piece.part)};
  return query<CursorKeyOp>(stored);
}

Value ElementBuilder::readBits(const Place &entry, int64_t offset, int64_t size,
                               Type type) {
  Place place = entry;
  place.shape.offset += offset;
  SmallVector<Piece> pieces = getPieces(place, size);
  if (pieces.size() == 1 && pieces[0].offset == 0 && pieces[0].size == size)
    return convert(read(pieces[0], place), type);
  Type whole = getIntegerType(size * 8);
  Value result;
  for (const Piece &piece : pieces) {
    Value bits = convert(read(piece, place), getIntegerType(piece.size * 8));
    bits =
        convert(shift(*this, bits, std::min<int64_t>(piece.offset, 0)), whole);
    bits = shift(*this, bits, std::max<int64_t>(piece.offset, 0));
    result = result ? LLVM::OrOp::create(*this, result, bits) : bits;
  }
  return convert(result ? result : LLVM::ConstantOp::create(*this, whole, 0),
                 type);
}

Value ElementBuilder::load(const Place &place, Type type) {
  return readBits(place, 0, getSize(type), type);
}

void ElementBuilder::store(const Place &place, Value value) {
  int64_t size = getSize(value.getType());
  for (const Piece &piece : getPieces(place, size)) {
    Value bits = piece.size == size
                     ? value
                     : shift(*this, convert(value, getIntegerType(size * 8)),
                             -piece.offset);
    set(piece.part, convert(bits, piece.type));
  }
}

void ElementBuilder::copy(const Place &to, Value toPointer, const Place &from,
                          Value fromPointer, int64_t size) {
  auto addressOf = [&](Value pointer, int64_t offset) -> Value {
    return offset ? LLVM::GEPOp::create(*this, pointer.getType(), getI8Type(),
                                        pointer, ArrayRef<LLVM::GEPArg>(offset))
                  : pointer;
  };
  if (!to.shape.isInEntry()) {
    for (const Piece &piece : getPieces(from, size)) {
      int64_t start = std::max<int64_t>(piece.offset, 0),
              length = std::min(piece.offset + piece.size, size) - start;
      Value value = length == piece.size ? read(piece, from)
                                         : readBits(from, start, length,
                                                    getIntegerType(length * 8));
      LLVM::StoreOp::create(*this, value, addressOf(toPointer, start),
                            /*alignment=*/1);
    }
    return;
  }
  // The ranges may overlap, so all reads come first.
  SmallVector<Piece> pieces = getPieces(to, size);
  SmallVector<Value> values =
      llvm::map_to_vector(pieces, [&](const Piece &piece) -> Value {
        if (from.shape.isInEntry())
          return readBits(from, piece.offset, piece.size, piece.type);
        return LLVM::LoadOp::create(*this, piece.type,
                                    addressOf(fromPointer, piece.offset),
                                    /*alignment=*/1);
      });
  for (auto [piece, value] : llvm::zip_equal(pieces, values))
    set(piece.part, value);
}

void ElementBuilder::fill(const Place &place, Value byte, int64_t size) {
  if (place.shape.isInEntry()) {
    for (const Piece &piece : getPieces(place, size)) {
      Type bits = getIntegerType(piece.size * 8);
      Value ones = LLVM::ConstantOp::create(
          *this, bits, APInt::getSplat(piece.size * 8, APInt(8, 1)));
      set(piece.part,
          convert(createOrFold<LLVM::MulOp>(convert(byte, bits), ones),
                  piece.type));
    }
    return;
  }
  for (auto [root, variable] : llvm::zip_equal(instance.roots, variables))
    if (root.object == place.shape.root && !place.shape.reach &&
        root.offset >= place.shape.offset &&
        root.offset < place.shape.offset + size)
      set({variable, {}},
          NewOp::create(*this, variable.getType(), ValueRange()));
}

//===----------------------------------------------------------------------===//
// Members
//===----------------------------------------------------------------------===//

/// Returns true if `end` is `start + 1`.
static bool isSuccessor(Value end, Value start) {
  auto sum = end.getDefiningOp<LLVM::AddOp>();
  return (sum && sum.getLhs() == start &&
          matchPattern(sum.getRhs(), m_One())) ||
         (matchPattern(start, m_Zero()) && matchPattern(end, m_One()));
}

Value ElementBuilder::apply(Access access, const Place &self,
                            const Place &other, Value key) {
  auto locate = [&](const Place &place) {
    return getPart(place, instance.findRoot(place.shape, access.type));
  };
  Part part = locate(self);
  auto position = [&](unsigned number) {
    return toIndex(access.getArgument(number));
  };
  auto create = [&](ValueRange sizes) {
    return NewOp::create(*this, layouts.getCollectionType(access.type), sizes);
  };
  auto size = [&]() -> Value {
    return arith::IndexCastUIOp::create(*this, getI64Type(),
                                        query<SizeOp>(part));
  };
  auto entry = [&] {
    return part / (key ? Step{Step::kIndex, key}
                       : Step{Step::kAt, access.getArgument(0)});
  };

  switch (access.member->kind) {
  case Member::Init:
  case Member::Destroy:
    set(part, create({}));
    break;
  case Member::Size:
    return size();
  case Member::Meet:
    break;
  case Member::Clear:
    change<ClearOp>(part);
    break;
  case Member::Reserve:
    change<ReserveOp>(part, position(0));
    break;
  case Member::Copy:
    set(part, get(locate(other)));
    break;
  case Member::Move:
    set(part, take(locate(other)));
    break;
  case Member::Swap: {
    // If both are one, the second is empty, and the first is written last.
    Part partner = locate(other);
    Value first = take(part), second = take(partner);
    set(part, second);
    set(partner, first);
    break;
  }
  case Member::Element:
  case Member::Bound:
    return access.getArgument(0);
  case Member::InsertZeros:
    change<InsertRangeOp>(part,
                          {create(position(1)), Value(), Value(), position(0)});
    break;
  case Member::Zeros:
    set(part, create(position(0)));
    break;
  case Member::Insert:
    change<InsertOp>(part / Step{Step::kIndex, position(0)});
    return access.getArgument(0);
  case Member::Append: {
    Value last = size();
    change<InsertOp>(part / Step{Step::kEnd, {}});
    return last;
  }
  case Member::EraseRange:
    if (isSuccessor(access.getArgument(1), access.getArgument(0)))
      change<RemoveOp>(part / Step{Step::kIndex, position(0)});
    else
      change<RemoveRangeOp>(part, {position(0), position(1)});
    break;
  case Member::Truncate:
    change<RemoveRangeOp>(part, {position(0), Value()});
    break;
  case Member::Pop:
    change<RemoveOp>(part / Step{Step::kIndex, toIndex(LLVM::SubOp::create(
                                                   *this, size(), word(1)))});
    break;
  case Member::Claim:
    change<InsertOp>(entry());
    [[fallthrough]];
  case Member::Find:
    return query<CursorFindOp>(entry());
  case Member::Entry:
    return key ? key : access.getArgument(0);
  case Member::Erase:
  case Member::Remove:
    change<RemoveOp>(entry());
    break;
  case Member::First:
    return query<CursorFirstOp>(part);
  case Member::Next:
    return query<CursorNextOp>(part, access.getArgument(0));
  }
  return {};
}

} // namespace memopt::coll::lift
