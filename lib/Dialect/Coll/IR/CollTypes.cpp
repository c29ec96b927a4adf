//===- CollTypes.cpp - The types of the coll dialect ----------------------===//

#include "memopt/Dialect/Coll/IR/Coll.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

#define GET_TYPEDEF_CLASSES
#include "memopt/Dialect/Coll/IR/CollTypes.cpp.inc"

using namespace mlir;

namespace memopt::coll {

using EmitError = function_ref<InFlightDiagnostic()>;

void CollDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "memopt/Dialect/Coll/IR/CollTypes.cpp.inc"
      >();
}

//===----------------------------------------------------------------------===//
// Classification
//===----------------------------------------------------------------------===//

static bool isScalar(Type type) {
  if (auto integer = dyn_cast<IntegerType>(type))
    return integer.isSignless() && integer.getWidth() > 0;
  return isa<IndexType, BFloat16Type, Float16Type, Float32Type, Float64Type,
             Float80Type, Float128Type, LLVM::LLVMPointerType, RefType>(type);
}

static bool isKeyType(Type type) {
  if (auto tuple = dyn_cast<TupleType>(type))
    return llvm::all_of(tuple.getFieldTypes(), isKeyType);
  return isScalar(type);
}

/// Counts the scalars and collections that `type` holds inline.
static uint64_t countLeaves(Type type) {
  if (auto array = dyn_cast<ArrayType>(type))
    return llvm::SaturatingMultiply<uint64_t>(
        array.getSize(), countLeaves(array.getElementType()));
  auto tuple = dyn_cast<TupleType>(type);
  if (!tuple)
    return 1;
  uint64_t count = 0;
  for (Type field : tuple.getFieldTypes())
    count = llvm::SaturatingAdd(count, countLeaves(field));
  return count;
}

bool isCollection(Type type) { return isa<SeqType, AssocType>(type); }

bool isElementType(Type type) {
  return isScalar(type) || isa<SeqType, AssocType, TupleType, ArrayType>(type);
}

Type getElementType(Type container) {
  return TypeSwitch<Type, Type>(container)
      .Case<SeqType, ArrayType>([](auto type) { return type.getElementType(); })
      .Case([](AssocType type) { return type.getValueType(); })
      .Default(Type());
}

Type getKeyType(Type container) {
  if (auto assoc = dyn_cast<AssocType>(container))
    return assoc.getKeyType();
  return IndexType::get(container.getContext());
}

bool holdsCollection(Type type) {
  if (auto tuple = dyn_cast<TupleType>(type))
    return llvm::any_of(tuple.getFieldTypes(), holdsCollection);
  if (auto array = dyn_cast<ArrayType>(type))
    return holdsCollection(array.getElementType());
  return isCollection(type);
}

bool isBoxed(Type type) {
  constexpr uint64_t kMostInRegisters = 16;
  if (auto tuple = dyn_cast<TupleType>(type))
    return llvm::any_of(tuple.getFieldTypes(), isBoxed);
  auto array = dyn_cast<ArrayType>(type);
  return array && (countLeaves(array) > kMostInRegisters ||
                   isBoxed(array.getElementType()));
}

bool hasStorage(Type type) { return holdsCollection(type) || isBoxed(type); }

static LogicalResult verifyElement(EmitError emitError, Type type) {
  if (isElementType(type))
    return success();
  return emitError() << "expected a signless integer, index, LLVM float, "
                        "pointer or coll type, but found "
                     << type;
}

//===----------------------------------------------------------------------===//
// Implementations
//===----------------------------------------------------------------------===//

ArrayRef<Implementation> getImplementations() {
  static constexpr Implementation table[] = {
#define COLL_IMPLEMENTATION(NAME, CLASS, SHAPES, KEYS, WORDS)                  \
  {#NAME, Implementation::SHAPES, Implementation::KEYS, WORDS},
#include "memopt/Dialect/Coll/IR/Implementations.def"
  };
  return table;
}

/// A seq has a null `key`.
static bool canHold(const Implementation &row, Type key, Type value) {
  if (!key || row.shapes == Implementation::Seq)
    return !key && row.shapes == Implementation::Seq;
  if (row.shapes == Implementation::Set && !isa<NoneType>(value))
    return false;
  return row.keys == Implementation::AnyKey || key.isIndex() ||
         (key.isInteger() && key.getIntOrFloatBitWidth() <= 64);
}

static const Implementation *findRow(StringRef name, Type key, Type value) {
  for (const Implementation &row : getImplementations())
    if ((name.empty() || name == row.name) && canHold(row, key, value))
      return &row;
  return nullptr;
}

const Implementation &getImplementation(Type collection) {
  if (auto seq = dyn_cast<SeqType>(collection))
    return *findRow(seq.getImplementation(), {}, seq.getElementType());
  auto assoc = cast<AssocType>(collection);
  return *findRow(assoc.getImplementation(), assoc.getKeyType(),
                  assoc.getValueType());
}

static LogicalResult verifyImplementation(EmitError emitError, StringRef name,
                                          Type key, Type value) {
  if (findRow(name, key, value))
    return success();
  InFlightDiagnostic diag = emitError()
                            << "'" << name << "' does not implement ";
  if (key)
    diag << "an assoc from " << key << " to " << value;
  else
    diag << "a seq";
  diag << "; choose from";
  for (const Implementation &row : getImplementations())
    if (canHold(row, key, value))
      diag << " '" << row.name << "'";
  return diag;
}

/// Parses `(, name)? >`.
static ParseResult parseImplementation(AsmParser &parser, StringRef &name) {
  if (succeeded(parser.parseOptionalComma()) && parser.parseKeyword(&name))
    return failure();
  return parser.parseGreater();
}

static void printImplementation(AsmPrinter &printer, StringRef name) {
  printer << (name.empty() ? "" : ", ") << name << '>';
}

//===----------------------------------------------------------------------===//
// Limits
//===----------------------------------------------------------------------===//

// Passes recurse on types, and visit a part as often as it occurs. With
// aliases, 60 lines can describe a type with 2^60 parts.
static constexpr unsigned kMaxTypeDepth = 100;
static constexpr unsigned kMaxTypeParts = 10000;

static ParseResult reportDepth(AsmParser &parser, SMLoc loc) {
  return parser.emitError(loc, "coll types nest deeper than the limit of ")
         << kMaxTypeDepth;
}

/// Makes the type that was parsed at `loc` from `parts`, if it is within the
/// limits.
template <typename T, typename... Parameters>
static Type getWithinLimits(AsmParser &parser, SMLoc loc, ArrayRef<Type> parts,
                            Parameters... parameters) {
  SmallVector<std::pair<Type, unsigned>> all;
  for (Type part : parts)
    all.emplace_back(part, 1);
  for (size_t i = 0; i < all.size(); ++i) {
    auto [part, depth] = all[i];
    if (depth > kMaxTypeDepth) {
      std::ignore = reportDepth(parser, loc);
      return {};
    }
    if (all.size() > kMaxTypeParts) {
      parser.emitError(loc, "coll types, written out in full, have more parts "
                            "than the limit of ")
          << kMaxTypeParts;
      return {};
    }
    part.walkImmediateSubElements(
        [](Attribute) {},
        [&](Type next) { all.emplace_back(next, depth + 1); });
  }
  return parser.getChecked<T>(loc, parser.getContext(), parameters...);
}

/// Parses a part of a type. It counts the levels on the way down, since the
/// stack might not last until they can be counted on the way up.
static ParseResult parsePart(AsmParser &parser, Type &part) {
  static thread_local unsigned levels = 0;
  llvm::SaveAndRestore deeper(levels, levels + 1);
  if (levels <= kMaxTypeDepth)
    return parser.parseType(part);
  return reportDepth(parser, parser.getCurrentLocation());
}

//===----------------------------------------------------------------------===//
// The types
//===----------------------------------------------------------------------===//

LogicalResult SeqType::verify(EmitError emitError, Type elementType,
                              StringRef implementation) {
  if (failed(verifyElement(emitError, elementType)))
    return failure();
  return verifyImplementation(emitError, implementation, {}, elementType);
}

Type SeqType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  Type element;
  StringRef name;
  if (parser.parseLess() || parsePart(parser, element) ||
      parseImplementation(parser, name))
    return {};
  return getWithinLimits<SeqType>(parser, loc, element, element, name);
}

void SeqType::print(AsmPrinter &printer) const {
  printer << '<' << getElementType();
  printImplementation(printer, getImplementation());
}

LogicalResult AssocType::verify(EmitError emitError, Type keyType,
                                Type valueType, StringRef implementation) {
  if (!isKeyType(keyType))
    return emitError()
           << "expected a scalar, a ref or a tuple of them as key, but found "
           << keyType;
  if (!isa<NoneType>(valueType) && failed(verifyElement(emitError, valueType)))
    return failure();
  return verifyImplementation(emitError, implementation, keyType, valueType);
}

Type AssocType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  Type key, value;
  StringRef name;
  if (parser.parseLess() || parsePart(parser, key) || parser.parseComma() ||
      parsePart(parser, value) || parseImplementation(parser, name))
    return {};
  return getWithinLimits<AssocType>(parser, loc, {key, value}, key, value,
                                    name);
}

void AssocType::print(AsmPrinter &printer) const {
  printer << '<' << getKeyType() << ", " << getValueType();
  printImplementation(printer, getImplementation());
}

LogicalResult TupleType::verify(EmitError emitError,
                                ArrayRef<Type> fieldTypes) {
  return success(llvm::all_of(fieldTypes, [&](Type field) {
    return succeeded(verifyElement(emitError, field));
  }));
}

Type TupleType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<Type> fields;
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::LessGreater, [&] {
        return parsePart(parser, fields.emplace_back());
      }))
    return {};
  return getWithinLimits<TupleType>(parser, loc, fields, ArrayRef(fields));
}

void TupleType::print(AsmPrinter &printer) const {
  printer << '<';
  llvm::interleaveComma(getFieldTypes(), printer);
  printer << '>';
}

LogicalResult ArrayType::verify(EmitError emitError, int64_t size,
                                Type elementType) {
  // The bound keeps every size in bytes far from overflow.
  constexpr uint64_t kMostLeaves = uint64_t(1) << 31;
  if (size < 0 ||
      llvm::SaturatingMultiply<uint64_t>(
          size, std::max<uint64_t>(countLeaves(elementType), 1)) > kMostLeaves)
    return emitError() << "expected an array of 0 to " << kMostLeaves
                       << " scalars, but found " << size << " x "
                       << elementType;
  return verifyElement(emitError, elementType);
}

Type ArrayType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<int64_t, 1> sizes;
  Type element;
  if (parser.parseLess() ||
      parser.parseDimensionList(sizes, /*allowDynamic=*/false) ||
      parsePart(parser, element) || parser.parseGreater())
    return {};
  if (sizes.size() != 1) {
    parser.emitError(loc, "expected one size, as in '!coll.array<4 x i32>'");
    return {};
  }
  return getWithinLimits<ArrayType>(parser, loc, element, sizes[0], element);
}

void ArrayType::print(AsmPrinter &printer) const {
  printer << '<' << getSize() << " x " << getElementType() << '>';
}

LogicalResult RefType::verify(EmitError emitError, Type objectType) {
  return verifyElement(emitError, objectType);
}

Type RefType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  Type object;
  if (parser.parseLess() || parsePart(parser, object) || parser.parseGreater())
    return {};
  return getWithinLimits<RefType>(parser, loc, object, object);
}

void RefType::print(AsmPrinter &printer) const {
  printer << '<' << getObjectType() << '>';
}

} // namespace memopt::coll
