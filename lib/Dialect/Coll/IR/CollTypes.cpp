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

/// Returns true if `holds` for each field of a tuple, and else for `type`.
static bool holdsForLeaves(Type type, function_ref<bool(Type)> holds) {
  auto tuple = dyn_cast<TupleType>(type);
  if (!tuple)
    return holds(type);
  return llvm::all_of(tuple.getWrittenTypes(),
                      [&](Type field) { return holdsForLeaves(field, holds); });
}

bool isFlat(Type type) { return holdsForLeaves(type, isScalar); }

bool isString(Type type) {
  return isa<SeqType>(type) && getElementType(type).isInteger(8);
}

bool isPlainBytes(Type type) {
  if (auto integer = dyn_cast<IntegerType>(type))
    return integer.getWidth() >= 8 && integer.getWidth() <= 128 &&
           llvm::isPowerOf2_32(integer.getWidth());
  return isa<IndexType, LLVM::LLVMPointerType, RefType>(type);
}

bool isOrdered(Type type) {
  return isa<AssocType>(type) && getImplementation(type).name == "ordered";
}

bool hasEquality(Type type) {
  return holdsForLeaves(type, [](Type leaf) {
    if (auto opaque = dyn_cast<OpaqueType>(leaf))
      return opaque.getEqual() || opaque.getLess();
    return !getElementType(leaf) || hasEquality(getElementType(leaf));
  });
}

bool hasOrder(Type type) {
  return holdsForLeaves(type, [](Type leaf) {
    if (auto opaque = dyn_cast<OpaqueType>(leaf))
      return bool(opaque.getLess());
    return isa<SeqType, ArrayType>(leaf) ? hasOrder(getElementType(leaf))
                                         : isScalar(leaf);
  });
}

static bool hasHash(Type key) {
  return hasEquality(key) && holdsForLeaves(key, [](Type leaf) {
           auto opaque = dyn_cast<OpaqueType>(leaf);
           return !opaque || opaque.getHash();
         });
}

static bool isKeyType(Type type) {
  return holdsForLeaves(type,
                        [](Type leaf) {
                          return isa<OpaqueType>(leaf) ||
                                 isScalar(isa<SeqType>(leaf)
                                              ? getElementType(leaf)
                                              : leaf);
                        }) &&
         (hasHash(type) || hasOrder(type));
}

bool isNamedTuple(Type type) {
  auto tuple = dyn_cast<TupleType>(type);
  return tuple && !tuple.getLabel().empty();
}

bool mayBeDeep(Type type) {
  if (auto tuple = dyn_cast<TupleType>(type))
    return !tuple.getLabel().empty() ||
           llvm::any_of(tuple.getFieldTypes(), mayBeDeep);
  return getElementType(type) && mayBeDeep(getElementType(type));
}

SmallVector<Type> getChildTypes(Type type) {
  return TypeSwitch<Type, SmallVector<Type>>(type)
      .Case<SeqType, ArrayType>(
          [](auto list) { return SmallVector<Type>{list.getElementType()}; })
      .Case([](AssocType assoc) {
        return SmallVector<Type>{assoc.getValueType(), assoc.getKeyType()};
      })
      .Case([](RefType ref) { return SmallVector<Type>{ref.getObjectType()}; })
      .Case([](TupleType tuple) { return to_vector(tuple.getFieldTypes()); })
      .Default(SmallVector<Type>());
}

Type withChildTypes(Type type, ArrayRef<Type> children) {
  MLIRContext *context = type.getContext();
  if (auto seq = dyn_cast<SeqType>(type))
    return SeqType::get(context, children[0], seq.getImplementation());
  if (auto assoc = dyn_cast<AssocType>(type))
    return AssocType::get(context, children[1], children[0],
                          assoc.getImplementation());
  if (auto array = dyn_cast<ArrayType>(type))
    return ArrayType::get(context, array.getSize(), children[0]);
  if (isa<RefType>(type))
    return RefType::get(context, children[0]);
  return isa<TupleType>(type) ? TupleType::get(context, children) : type;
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
  for (Type field : tuple.getWrittenTypes())
    count = llvm::SaturatingAdd(count, countLeaves(field));
  return count;
}

bool isCollection(Type type) { return isa<SeqType, AssocType>(type); }

bool isElementType(Type type) {
  return isScalar(type) ||
         isa<SeqType, AssocType, TupleType, ArrayType, OpaqueType, SelfType>(
             type);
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

bool ownsMemory(Type type) {
  if (auto tuple = dyn_cast<TupleType>(type))
    return llvm::any_of(tuple.getWrittenTypes(), ownsMemory);
  if (auto array = dyn_cast<ArrayType>(type))
    return ownsMemory(array.getElementType());
  return isCollection(type) || isa<OpaqueType>(type);
}

bool isBoxed(Type type) {
  constexpr uint64_t kMostInRegisters = 16;
  if (auto tuple = dyn_cast<TupleType>(type))
    return llvm::any_of(tuple.getWrittenTypes(), isBoxed);
  auto array = dyn_cast<ArrayType>(type);
  return array && (countLeaves(array) > kMostInRegisters ||
                   isBoxed(array.getElementType()));
}

bool hasStorage(Type type) { return ownsMemory(type) || isBoxed(type); }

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
  if (row.keys == Implementation::AnyKey)
    return row.name == "ordered" ? hasOrder(key) : hasHash(key);
  return key.isIndex() ||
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
           << "expected as key a scalar, a ref, a seq of these, an opaque type "
              "with a hash or an order, or a tuple of keys, but found "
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

/// Returns true if `type` has the tuple `label` inline.
static bool holdsInline(Type type, StringRef label) {
  return !holdsForLeaves(type, [&](Type leaf) {
    if (isa<ArrayType>(leaf))
      return !holdsInline(getElementType(leaf), label);
    return leaf != SelfType::get(leaf.getContext(), label);
  });
}

LogicalResult TupleType::verify(EmitError emitError,
                                ArrayRef<Type> writtenTypes, StringRef label) {
  for (Type field : writtenTypes) {
    if (failed(verifyElement(emitError, field)))
      return failure();
    if (!label.empty() && holdsInline(field, label))
      return emitError() << "the tuple '" << label
                         << "' can hold itself only inside a seq, an assoc or "
                            "a ref";
  }
  return success();
}

/// Puts `tuple` in place of its name. An inner tuple may hide that name.
static Type substitute(Type type, TupleType tuple) {
  if (auto self = dyn_cast<SelfType>(type))
    return self.getLabel() == tuple.getLabel() ? tuple : type;
  auto inner = dyn_cast<TupleType>(type);
  if (inner && inner.getLabel() == tuple.getLabel())
    return type;
  SmallVector<Type> children =
      inner ? to_vector(inner.getWrittenTypes()) : getChildTypes(type);
  for (Type &child : children)
    child = substitute(child, tuple);
  return inner ? TupleType::get(type.getContext(), children, inner.getLabel())
               : withChildTypes(type, children);
}

ArrayRef<Type> TupleType::getFieldTypes() const {
  if (getLabel().empty())
    return getWrittenTypes();
  auto &dialect = cast<CollDialect>(getDialect());
  std::scoped_lock lock(dialect.unfoldedMutex);
  Type &unfolded = dialect.unfolded[*this];
  if (!unfolded)
    unfolded = get(getContext(),
                   llvm::map_to_vector(getWrittenTypes(), [&](Type field) {
                     return substitute(field, *this);
                   }));
  return cast<TupleType>(unfolded).getWrittenTypes();
}

/// The names of the tuples that are being parsed.
static SmallVector<StringRef> &getOpenLabels() {
  static thread_local SmallVector<StringRef> labels;
  return labels;
}

Type TupleType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<Type> fields;
  std::string label;
  llvm::SaveAndRestore outer(getOpenLabels());
  if (parser.parseCommaSeparatedList(
          AsmParser::Delimiter::LessGreater, [&]() -> ParseResult {
            if (!fields.empty() || !label.empty() ||
                failed(parser.parseOptionalString(&label)))
              return parsePart(parser, fields.emplace_back());
            if (label.empty())
              return parser.emitError(loc, "a tuple's name cannot be empty");
            getOpenLabels().push_back(label);
            return success();
          }))
    return {};
  return getWithinLimits<TupleType>(parser, loc, fields, ArrayRef(fields),
                                    StringRef(label));
}

void TupleType::print(AsmPrinter &printer) const {
  printer << '<';
  if (!getLabel().empty()) {
    printer.printString(getLabel());
    printer << (getWrittenTypes().empty() ? "" : ", ");
  }
  llvm::interleaveComma(getWrittenTypes(), printer);
  printer << '>';
}

Type SelfType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  std::string label;
  if (parser.parseLess() || parser.parseString(&label) || parser.parseGreater())
    return {};
  if (llvm::is_contained(getOpenLabels(), label))
    return get(parser.getContext(), label);
  parser.emitError(loc, "this is not written inside a tuple with the name '")
      << label << "'";
  return {};
}

void SelfType::print(AsmPrinter &printer) const {
  printer << '<';
  printer.printString(getLabel());
  printer << '>';
}

LogicalResult OpaqueType::verify(EmitError emitError, uint64_t, StringAttr copy,
                                 StringAttr move, StringAttr destroy,
                                 StringAttr hash, StringAttr equal,
                                 StringAttr less) {
  if (llvm::any_of(ArrayRef{copy, move, destroy, hash, equal, less},
                   [](StringAttr name) { return name && name.empty(); }))
    return emitError() << "the name of a function cannot be empty";
  if ((destroy || move) && !copy)
    return emitError()
           << "an opaque type with 'destroy' or 'move' needs 'copy'";
  return success();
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
