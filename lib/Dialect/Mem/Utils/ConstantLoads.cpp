//===- ConstantLoads.cpp - Read what never changes ------------------------===//
//
// A global never changes if it is declared constant, or if the load takes no
// token, which is how the encoding says that nothing writes it. Its initializer
// is an attribute, or a chain of `insertvalue`s; we descend by offset to the
// scalar that the load covers.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Mem/Utils/ConstantLoads.h"

#include "memopt/Dialect/Mem/Utils/Accesses.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace memopt;
namespace constants = memopt::mem::detail;

bool constants::isPlainScalar(Type type) {
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type))
    return pointer.getAddressSpace() == 0;
  return type.isF32() || type.isF64() ||
         (type.isInteger() && type.getIntOrFloatBitWidth() % 8 == 0);
}

bool constants::canBuildFromBits(Type type, const APInt &bits) {
  return isPlainScalar(type) && (type.isIntOrFloat() || bits.isZero());
}

Value constants::buildFromBits(OpBuilder &builder, Location loc, Type type,
                               const APInt &bits) {
  if (auto real = dyn_cast<FloatType>(type))
    return LLVM::ConstantOp::create(builder, loc, type,
                                    APFloat(real.getFloatSemantics(), bits));
  if (type.isInteger())
    return LLVM::ConstantOp::create(builder, loc, type, bits);
  return LLVM::ZeroOp::create(builder, loc, type);
}

namespace {

class InitializerReader {
public:
  InitializerReader(OpBuilder &builder, Location loc, Type wanted,
                    uint64_t size, const AliasQueries &queries)
      : builder(builder), loc(loc), wanted(wanted), size(size),
        queries(queries), layout(queries.getLayout()) {}

  Value read(Value value, uint64_t offset);
  Value read(Attribute value, Type type, uint64_t offset);

private:
  Value build(const APInt &bits);
  /// The index of the member of `type` that holds the bytes at `offset`, which
  /// becomes the offset in that member.
  std::optional<uint64_t> enterMember(Type type, uint64_t &offset) const;

  OpBuilder &builder;
  Location loc;
  Type wanted;
  uint64_t size;
  const AliasQueries &queries;
  const Layout &layout;
};

} // namespace

Value InitializerReader::build(const APInt &bits) {
  if (bits.getBitWidth() != size * 8 ||
      !constants::canBuildFromBits(wanted, bits))
    return {};
  return constants::buildFromBits(builder, loc, wanted, bits);
}

std::optional<uint64_t> InitializerReader::enterMember(Type type,
                                                       uint64_t &offset) const {
  uint64_t index = 0;
  Type member;
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type)) {
    member = array.getElementType();
    uint64_t stride = layout.get(member)->stride;
    index = offset / stride;
    offset %= stride;
  } else if (auto record = dyn_cast<LLVM::LLVMStructType>(type)) {
    ArrayRef<uint64_t> offsets = layout.get(record)->fieldOffsets;
    index = llvm::upper_bound(offsets, offset) - offsets.begin() - 1;
    member = record.getBody()[index];
    offset -= offsets[index];
  }
  if (!member || offset + size > layout.get(member)->storeSize)
    return std::nullopt;
  return index;
}

Value InitializerReader::read(Attribute value, Type type, uint64_t offset) {
  if (auto text = dyn_cast<StringAttr>(value)) {
    if (offset + size > text.size() ||
        (size > 1 && !layout.isKnownLittleEndian()))
      return {};
    APInt bits(size * 8, 0);
    for (uint64_t byte = 0; byte < size; ++byte)
      bits.insertBits(uint8_t(text.getValue()[offset + byte]), byte * 8, 8);
    return build(bits);
  }
  if (auto elements = dyn_cast<DenseElementsAttr>(value)) {
    Type element = elements.getElementType();
    uint64_t count = elements.getNumElements();
    if (!constants::isPlainScalar(element) || offset % size ||
        layout.get(type)->storeSize != count * size)
      return {};
    return read(elements.getValues<Attribute>()[offset / size], element, 0);
  }
  // Export converts an attribute of another type, so it is not the contents.
  if (offset || !isa<TypedAttr>(value) ||
      cast<TypedAttr>(value).getType() != type)
    return {};
  if (auto integer = dyn_cast<IntegerAttr>(value))
    return build(integer.getValue());
  if (auto real = dyn_cast<FloatAttr>(value))
    return build(real.getValue().bitcastToAPInt());
  return {};
}

Value InitializerReader::read(Value value, uint64_t offset) {
  if (value.getDefiningOp<LLVM::InsertValueOp>()) {
    uint64_t inner = offset;
    std::optional<uint64_t> index = enterMember(value.getType(), inner);
    if (!index)
      return {};
    while (auto insert = value.getDefiningOp<LLVM::InsertValueOp>()) {
      ArrayRef<int64_t> position = insert.getPosition();
      if (position.empty() || uint64_t(position[0]) == *index)
        return position.size() == 1 ? read(insert.getValue(), inner) : Value();
      value = insert.getContainer();
    }
  }
  if (value.getDefiningOp<LLVM::ZeroOp>())
    return build(APInt(size * 8, 0));
  if (auto constant = value.getDefiningOp<LLVM::ConstantOp>())
    return read(constant.getValue(), value.getType(), offset);
  auto address = value.getDefiningOp<LLVM::AddressOfOp>();
  if (address && offset == 0 && address.getType() == wanted &&
      !constants::isFunctionAddress(address, queries))
    return LLVM::AddressOfOp::create(builder, loc, wanted,
                                     address.getGlobalNameAttr());
  return {};
}

Value constants::buildInitialValue(OpBuilder &builder, Location loc, Type type,
                                   const Access &access,
                                   const AliasQueries &queries) {
  const Address &address = access.address;
  auto global = cast_if_present<LLVM::GlobalOp>(address.global);
  if (!global || !address.terms.empty() || !isPlainScalar(type) ||
      !queries.hasFinalInitializer(global))
    return {};
  const TypeLayout *whole = queries.getLayout().get(global.getType());
  if (!whole || !access.size || address.offset >= whole->storeSize ||
      address.offset + *access.size > whole->storeSize)
    return {};

  InitializerReader reader(builder, loc, type, *access.size, queries);
  if (Attribute value = global.getValueOrNull())
    return reader.read(value, global.getType(), address.offset);
  return reader.read(global.getInitializerBlock()->back().getOperand(0),
                     address.offset);
}

static bool isInConstant(const Access &access) {
  auto global = dyn_cast_if_present<LLVM::GlobalOp>(access.address.global);
  return global && global.getConstant();
}

/// The element that `load` reads from a `memref.global` that never changes.
static Value foldBufferLoad(mem::LoadOp load, const Address &address) {
  auto global = cast_if_present<memref::GlobalOp>(address.global);
  if (!global || (!global.getConstant() && !load.getTokens().empty()))
    return {};
  auto elements = dyn_cast_if_present<DenseIntOrFPElementsAttr>(
      global.getInitialValueAttr());
  Type type = load.getType();
  if (!elements || elements.empty() || type != elements.getElementType() ||
      !global.getType().getLayout().isIdentity() ||
      !(type.isSignlessIntOrIndex() || isa<FloatType>(type)))
    return {};
  uint64_t position = 0;
  if (!elements.isSplat())
    for (auto [subscript, size] :
         llvm::zip_equal(address.subscripts, global.getType().getShape())) {
      if (!subscript.terms.empty() || subscript.rest ||
          subscript.offset >= uint64_t(size))
        return {};
      position = position * size + subscript.offset;
    }
  OpBuilder builder(load);
  return arith::ConstantOp::create(
      builder, load.getLoc(),
      cast<TypedAttr>(elements.getValues<Attribute>()[position]));
}

Value constants::foldConstantLoad(LoadOp load, const Access &access,
                                  const AliasQueries &queries) {
  if (access.address.isInBuffer())
    return foldBufferLoad(load, access.address);
  if (!isInConstant(access) && !load.getTokens().empty())
    return {};
  OpBuilder builder(load);
  return buildInitialValue(builder, load.getLoc(), load.getType(), access,
                           queries);
}

bool constants::isConstantData(LoadOp load, const Access &access,
                               const AliasQueries &queries) {
  Block scratch;
  OpBuilder builder(load.getContext());
  builder.setInsertionPointToEnd(&scratch);
  return isInConstant(access) &&
         buildInitialValue(builder, load.getLoc(), load.getType(), access,
                           queries);
}
