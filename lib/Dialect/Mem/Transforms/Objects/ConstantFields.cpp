//===- ConstantFields.cpp - Fields that only ever hold one constant -------===//
//
// Idea: if outside code cannot reach an object, the analysis lists all that
// writes each of its fields. If those all put the same constant there, or leave
// the field undefined, a load of it may as well yield that constant.
//
// A store counts only if it covers exactly the bytes that the load does. What
// `calloc`, `memset`, a copy of a constant or a global's initializer puts there
// is one more value that must agree. So are the zeros with which a replaced
// allocator may fill a block, unless the field is set before it is read.
//
//===----------------------------------------------------------------------===//

#include "Objects.h"

#include "memopt/Dialect/Mem/Utils/Accesses.h"
#include "memopt/Dialect/Mem/Utils/ConstantLoads.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

/// For a load that may start at several offsets in its objects.
static constexpr int64_t kAnyOffset = -1;

namespace {

/// What some bytes hold: nothing yet, one constant, or anything.
struct Contents {
  /// A number, a global, or for a null pointer the unit attribute.
  Attribute value;
  /// From the symbol.
  uint64_t offset = 0;
  bool varies = false;

  static Contents anything() { return {{}, 0, true}; }
  void add(Contents other) {
    if (!value && !varies)
      *this = other;
    else
      varies |=
          other.varies ||
          (other.value && (other.value != value || other.offset != offset));
  }
};

class FieldFolder {
public:
  explicit FieldFolder(const ObjectContext &context);

  Contents findLoaded(LLVM::LoadOp load);

private:
  Contents describe(Value value) const;
  Contents getInitial(Type type, const Address &address) const;
  Contents getCopied(Operation *copy, const Field &field, Type type) const;
  Contents getWritten(FieldAccess access, const Field &field, Type type) const;
  Contents getStoredAt(LLVM::StoreOp store, const Field &part, Type type) const;
  Contents getHeld(FieldId field, Type type, int64_t offset);

  const ObjectContext &context;
  const AliasQueries &queries;
  DenseSet<Operation *> inexact;
  DenseMap<std::tuple<FieldId, Type, int64_t>, Contents> held;
};

} // namespace

FieldFolder::FieldFolder(const ObjectContext &context)
    : context(context), queries(context.queries) {
  for (auto [id, field] : llvm::enumerate(context.modRef.getFields()))
    if (context.isTracked(field.object))
      for (FieldAccess access : context.modRef.getAccesses(id))
        if (!access.isExact && !access.writes)
          inexact.insert(access.op);
}

static Contents getFilled(Type type, const APInt &byte) {
  if (!canBuildFromBits(type, byte))
    return Contents::anything();
  if (!type.isIntOrFloat())
    return {UnitAttr::get(type.getContext())};
  unsigned width = type.getIntOrFloatBitWidth();
  return {IntegerAttr::get(IntegerType::get(type.getContext(), width),
                           APInt::getSplat(width, byte))};
}

Contents FieldFolder::describe(Value value) const {
  MLIRContext *mlirContext = value.getContext();
  if (value.getDefiningOp<LLVM::ZeroOp>())
    return getFilled(value.getType(), APInt(8, 0));
  std::optional<APInt> bits = getConstantInt(value);
  auto constant = value.getDefiningOp<LLVM::ConstantOp>();
  if (auto real = constant ? dyn_cast<FloatAttr>(constant.getValue()) : nullptr;
      real && real.getType() == value.getType())
    bits = real.getValue().bitcastToAPInt();
  if (bits)
    return {IntegerAttr::get(IntegerType::get(mlirContext, bits->getBitWidth()),
                             *bits)};
  if (!isa<LLVM::LLVMPointerType>(value.getType()))
    return Contents::anything();

  Address address = queries.decompose(value);
  auto global = cast_if_present<LLVM::GlobalOp>(address.global);
  if (!global || global.getThreadLocal_() || !address.terms.empty())
    return Contents::anything();
  return {FlatSymbolRefAttr::get(global.getSymNameAttr()), address.offset};
}

Contents FieldFolder::getInitial(Type type, const Address &address) const {
  Access access;
  access.address = address;
  access.size = queries.getLayout().get(type)->storeSize;
  Block scratch;
  OpBuilder builder(type.getContext());
  builder.setInsertionPointToEnd(&scratch);
  Value value = buildInitialValue(builder, builder.getUnknownLoc(), type,
                                  access, queries);
  return value ? describe(value) : Contents::anything();
}

Contents FieldFolder::getCopied(Operation *copy, const Field &field,
                                Type type) const {
  Address source = queries.decompose(copy->getOperand(1));
  auto global = cast_if_present<LLVM::GlobalOp>(source.global);
  std::optional<APInt> length = getConstantInt(copy->getOperand(2));
  if (!global || !global.getConstant() || !length || field.stride)
    return Contents::anything();
  Contents contents;
  for (Place place : context.pointsTo.getPlaces(copy->getOperand(0))) {
    if (place.object != field.object)
      continue;
    std::optional<int64_t> start = place.offsets.getConstant();
    if (!start || *start > field.offset ||
        length->ult(field.offset - *start +
                    queries.getLayout().get(type)->storeSize))
      return Contents::anything();
    Address part = source;
    part.offset += field.offset - *start;
    contents.add(getInitial(type, part));
  }
  return contents.value ? contents : Contents::anything();
}

Contents FieldFolder::getWritten(FieldAccess access, const Field &field,
                                 Type type) const {
  Operation *op = access.op;
  if (auto store = dyn_cast<LLVM::StoreOp>(op))
    return access.isExact && store.getValue().getType() == type
               ? describe(store.getValue())
               : Contents::anything();
  if (auto fill = dyn_cast<LLVM::MemsetOp>(op)) {
    std::optional<APInt> byte = getConstantInt(fill.getVal());
    return byte ? getFilled(type, *byte) : Contents::anything();
  }
  if (isa<LLVM::MemcpyOp, LLVM::MemmoveOp>(op))
    return getCopied(op, field, type);
  const auto *model = memopt::detail::findLibraryModel(getCalleeName(op));
  if (memopt::detail::allocatesZeros(op))
    return getFilled(type, APInt(8, 0));
  bool leavesUndefined =
      isa<LLVM::AllocaOp, LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(op) ||
      (model && model->leavesUndefined());
  return leavesUndefined ? Contents() : Contents::anything();
}

/// Goes by offsets. An array in a struct can make one field of several members.
Contents FieldFolder::getStoredAt(LLVM::StoreOp store, const Field &part,
                                  Type type) const {
  auto getExtent = [&](Type accessed) {
    const TypeLayout *layout = queries.getLayout().get(accessed);
    return layout ? Extent::first(layout->storeSize) : Extent::onward();
  };
  Extent loaded = getExtent(type) + Offsets::exactly(part.offset);
  Type stored = store.getValue().getType();
  Contents contents;
  for (Place place : context.pointsTo.getPlaces(store.getAddr()))
    if (place.object == part.object &&
        loaded.overlaps(getExtent(stored) + place.offsets))
      contents.add(stored == type && place.offsets.getConstant() == part.offset
                       ? describe(store.getValue())
                       : Contents::anything());
  return contents;
}

Contents FieldFolder::getHeld(FieldId id, Type type, int64_t offset) {
  auto [entry, isNew] = held.try_emplace({id, type, offset});
  Contents &contents = entry->second;
  if (!isNew)
    return contents;
  Field field = context.modRef.getFields()[id];
  if (offset != kAnyOffset)
    field = {field.object, offset, 0};
  for (FieldAccess access : context.modRef.getAccesses(id)) {
    if (!access.writes || contents.varies)
      continue;
    auto store = dyn_cast<LLVM::StoreOp>(access.op);
    contents.add(store && offset != kAnyOffset
                     ? getStoredAt(store, field, type)
                     : getWritten(access, field, type));
  }
  Contents zeros = getFilled(type, APInt(8, 0));
  const Object &object = context.pointsTo.getObjects()[field.object];
  if (!contents.varies && contents.value != zeros.value &&
      object.kind == ObjectKind::Heap && isCall(object.site) &&
      !context.pointsTo.isWholeProgram() &&
      (field.stride ||
       !isSetBeforeRead(object.site, id, field.offset,
                        queries.getLayout().get(type)->storeSize, context)))
    contents = Contents::anything();
  return contents;
}

Contents FieldFolder::findLoaded(LLVM::LoadOp load) {
  const Effects *effects = context.modRef.getEffects(load);
  Type type = load.getType();
  if (!effects || !isPlainScalar(type) || !queries.getLayout().get(type))
    return Contents::anything();
  for (FieldId id : *effects->readFields)
    if (!context.isTracked(context.modRef.getFields()[id].object))
      return Contents::anything();
  SmallVector<Place> places = context.pointsTo.getPlaces(load.getAddr());
  int64_t start = kAnyOffset;
  if (!places.empty() && llvm::all_of(places, [&](Place place) {
        return place.offsets == places[0].offsets && place.offsets.min >= 0;
      }))
    start = places[0].offsets.getConstant().value_or(kAnyOffset);
  if (start == kAnyOffset && inexact.contains(load))
    return Contents::anything();

  Contents contents;
  for (FieldId id : *effects->readFields) {
    contents.add(getHeld(id, type, start));
    if (contents.varies)
      return contents;
  }
  // The effects leave out what nothing writes.
  for (Place place : places) {
    Operation *site = context.pointsTo.getObjects()[place.object].site;
    std::optional<int64_t> offset = place.offsets.getConstant();
    if (!context.isTracked(place.object) || isa<LLVM::LLVMFuncOp>(site) ||
        (isa<LLVM::GlobalOp>(site) && !offset))
      return Contents::anything();
    if (isa<LLVM::GlobalOp>(site))
      contents.add(getInitial(type, {{}, site, uint64_t(*offset), {}}));
    if (contents.varies)
      break;
  }
  return contents;
}

static Value build(Contents contents, LLVM::LoadOp load) {
  OpBuilder builder(load);
  Location loc = load.getLoc();
  Type type = load.getType();
  if (auto number = dyn_cast<IntegerAttr>(contents.value))
    return buildFromBits(builder, loc, type, number.getValue());
  auto symbol = dyn_cast<FlatSymbolRefAttr>(contents.value);
  if (!symbol)
    return LLVM::ZeroOp::create(builder, loc, type);
  Value pointer = LLVM::AddressOfOp::create(builder, loc, type, symbol);
  if (!contents.offset)
    return pointer;
  Value offset = LLVM::ConstantOp::create(builder, loc, builder.getI64Type(),
                                          int64_t(contents.offset));
  return LLVM::GEPOp::create(builder, loc, type, builder.getI8Type(), pointer,
                             ValueRange(offset));
}

llvm::SetVector<Operation *>
memopt::mem::detail::foldConstantFields(const ObjectContext &context,
                                        MemoryAnalysis &memory) {
  FieldFolder folder(context);
  SmallVector<std::pair<LLVM::LoadOp, Contents>> found;
  for (Operation *op : context.accesses)
    if (auto load = dyn_cast<LLVM::LoadOp>(op))
      if (Contents contents = folder.findLoaded(load);
          contents.value && !contents.varies &&
          kObjectReporter.mayRewrite(load))
        found.emplace_back(load, contents);

  llvm::SetVector<Operation *> folded;
  for (auto [load, contents] : found) {
    kObjectReporter.passed(load, "Constant", [] {
      return "load removed: its field only ever holds one constant";
    });
    Value constant = build(contents, load);
    memory.notifyReplaced(load, constant);
    load.replaceAllUsesWith(constant);
    folded.insert(load);
  }
  return folded;
}
