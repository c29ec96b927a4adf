//===- AccessNames.cpp - What the source calls a load or store ------------===//
//
// An address is a base plus an offset. The base gets a name and a type from a
// variable of the debug info, or from the load that made it. The offset then
// selects members and elements of that type, until one has the access's size:
//
//     %next = load ptr, ptr %list          ; list->next
//     %p = getelementptr i8, ptr %next, 8
//     store i32 0, ptr %p                  ; list->next->value, or Node::value
//
// After a cast, the variable's type is not the one that is accessed. The TBAA
// tag says which struct that is, and the access is named by its member alone.
//
//===----------------------------------------------------------------------===//

#include "AccessNames.h"

#include "memopt/Analysis/PointsTo/SourceNames.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using memopt::detail::AccessNamer;

/// A name follows at most this many loaded pointers.
static constexpr unsigned kMaxNamedLoads = 3;
/// Malformed debug info may have a type that holds itself.
static constexpr unsigned kMaxTypeDepth = 32;

/// Whether `name` is one of the standard library's internals.
static bool isReservedName(StringRef name) {
  return name.starts_with("__") || name.starts_with("_M_");
}

static bool isPointerOrReference(const DIType *type) {
  return isa_and_present<DIDerivedType>(type) &&
         is_contained({dwarf::DW_TAG_pointer_type, dwarf::DW_TAG_reference_type,
                       dwarf::DW_TAG_rvalue_reference_type},
                      type->getTag());
}

/// Looks through typedefs and qualifiers. `name` gets the innermost name, which
/// for `typedef struct {...} T` is `T`.
static const DIType *stripAliases(const DIType *type,
                                  StringRef *name = nullptr) {
  for (unsigned step = 0; type && step < kMaxTypeDepth; ++step) {
    if (name && !type->getName().empty())
      *name = type->getName();
    if (!isa<DIDerivedType>(type) || isPointerOrReference(type))
      return type;
    type = cast<DIDerivedType>(type)->getBaseType();
  }
  return nullptr;
}

static int64_t getByteSize(const DIType *type) {
  type = stripAliases(type);
  return type ? type->getSizeInBits() / 8 : 0;
}

/// Null unless `type` points to something that has a size.
static const DIType *getPointee(const DIType *type) {
  type = stripAliases(type);
  if (!isPointerOrReference(type))
    return nullptr;
  type = cast<DIDerivedType>(type)->getBaseType();
  return getByteSize(type) ? type : nullptr;
}

static StringRef getTbaaName(const DICompositeType *record) {
  return record->getIdentifier().empty() ? record->getName()
                                         : record->getIdentifier();
}

/// The member of `record` that holds the byte at `offset`, or else the largest
/// base class that does.
static const DIDerivedType *findMember(const DICompositeType *record,
                                       int64_t offset) {
  const DIDerivedType *found = nullptr;
  for (const DINode *element : record->getElements()) {
    const auto *member = dyn_cast_if_present<DIDerivedType>(element);
    bool isBase = member && member->getTag() == dwarf::DW_TAG_inheritance;
    if (!member || member->isStaticMember() || member->isVirtual() ||
        (!isBase && member->getTag() != dwarf::DW_TAG_member))
      continue;
    int64_t start = member->getOffsetInBits() / 8;
    int64_t size = member->isBitField() ? 1 : getByteSize(member);
    // A flexible array has no size, and holds all that follows.
    if (offset < start || (size && offset - start >= size))
      continue;
    if (!found || size >= getByteSize(found) || (!isBase && !size))
      found = member;
  }
  return found;
}

namespace {
/// `constant`, plus each index times its stride.
struct NamedOffset {
  int64_t constant = 0;
  SmallVector<std::pair<StringRef, int64_t>, 2> terms;

  /// Takes out the whole elements of `size` bytes, and returns their subscript.
  /// It is empty if it is neither a constant nor one variable.
  std::string takeSubscript(int64_t size) {
    int64_t index = divideFloorSigned(constant, size);
    constant -= index * size;
    std::optional<std::string> text;
    erase_if(terms, [&](auto term) {
      if (term.second % size)
        return false;
      text = text || index || term.second != size ? "" : term.first.str();
      return true;
    });
    return text.value_or(std::to_string(index));
  }
};
} // namespace

/// A part of an object, which `select` narrows down.
class AccessNamer::Lvalue {
public:
  Lvalue(StringRef name, const DIType *type) : type(type), text(name) {}

  /// Moves to what this pointer points to, at `offset`.
  bool dereference(NamedOffset &offset) {
    const DIType *pointee = getPointee(type);
    if (!pointee)
      return false;
    bool isPointer = stripAliases(type)->getTag() == dwarf::DW_TAG_pointer_type;
    *this = Lvalue(getPostfixOperand(), pointee);
    // Past the end of a struct with a flexible array is only more of that
    // array.
    const auto *record = dyn_cast<DICompositeType>(stripAliases(pointee));
    std::string subscript = record && findMember(record, getByteSize(record))
                                ? "0"
                                : offset.takeSubscript(getByteSize(pointee));
    if (subscript != "0")
      text += "[" + subscript + "]";
    else
      isBehindArrow = isPointer;
    return true;
  }

  /// Moves to the member or element of `size` bytes at `offset`.
  bool select(NamedOffset offset, uint64_t size) {
    for (unsigned step = 0; step < kMaxTypeDepth; ++step) {
      StringRef name;
      const auto *whole =
          dyn_cast_if_present<DICompositeType>(stripAliases(type, &name));
      if (!whole || whole->getTag() == dwarf::DW_TAG_enumeration_type)
        break;
      path.push_back(getTbaaName(whole));
      // Any member of a union could be meant. And clang describes a class only
      // in the file that has its constructor.
      if (whole->getTag() == dwarf::DW_TAG_union_type || whole->isForwardDecl())
        return true;
      if (whole->getTag() == dwarf::DW_TAG_array_type) {
        if (!selectElement(whole, offset))
          return false;
        continue;
      }
      const DIDerivedType *part = findMember(whole, offset.constant);
      if (!part)
        return false;
      // The access spans several members.
      if (getByteSize(part) && size > uint64_t(getByteSize(part)))
        break;
      offset.constant -= part->getOffsetInBits() / 8;
      type = part->getBaseType();
      appendMember(name, part->getName());
    }
    return !offset.constant && offset.terms.empty();
  }

  std::string getExpression() const {
    return isBehindArrow ? "*" + text : text;
  }
  std::string getMember() const { return member.empty() ? internal : member; }
  bool passesThrough(StringRef record) const {
    return is_contained(path, record);
  }

private:
  std::string getPostfixOperand() const {
    return isBehindArrow ? "(*" + text + ")" : text;
  }

  bool selectElement(const DICompositeType *array, NamedOffset &offset) {
    type = array->getBaseType();
    // One array type holds all the dimensions.
    SmallVector<int64_t> strides = {getByteSize(type)};
    DINodeArray dimensions = array->getElements();
    for (unsigned index = dimensions.size(); index > 1; --index) {
      auto *range = dyn_cast_if_present<DISubrange>(dimensions[index - 1]);
      auto *count = range
                        ? dyn_cast_if_present<ConstantInt *>(range->getCount())
                        : nullptr;
      int64_t stride = 0;
      if (!count || MulOverflow(strides.back(), count->getSExtValue(), stride))
        return false;
      strides.push_back(stride);
    }
    for (int64_t stride : reverse(strides)) {
      if (stride <= 0)
        return false;
      text = getPostfixOperand() + "[" + offset.takeSubscript(stride) + "]";
      isBehindArrow = false;
      member += member.empty() ? "" : "[]";
    }
    return true;
  }

  /// The library's own members are left out, so that a load from a vector that
  /// is a member reads `graph.edges[i]`. In the library's code, where
  /// nothing else is known, the innermost one stays.
  void appendMember(StringRef record, StringRef name) {
    if (name.empty())
      return;
    std::string qualified =
        (record + (record.empty() ? "" : "::") + name).str();
    bool hasNoOwner = text.empty() || text == "this" || text == internal;
    if (isReservedName(name)) {
      internal = qualified;
      if (!hasNoOwner)
        return;
    } else {
      member += member.empty() ? qualified : "." + name.str();
    }
    text = hasNoOwner ? qualified
                      : (text + (isBehindArrow ? "->" : ".") + name).str();
    isBehindArrow = false;
  }

  const DIType *type;
  std::string text;
  /// `text` is a pointer to this.
  bool isBehindArrow = false;
  /// The way from the outermost struct, and its last member that was left out.
  std::string member, internal;
  /// The structs on that way, by the names that TBAA uses.
  SmallVector<StringRef, 4> path;
};

AccessNamer::Variable AccessNamer::findVariable(Value *value) {
  if (auto *global = dyn_cast<GlobalVariable>(value)) {
    SmallVector<DIGlobalVariableExpression *, 1> found;
    global->getDebugInfo(found);
    if (found.size() == 1 && !found[0]->getExpression()->getNumElements() &&
        !found[0]->getVariable()->getName().empty())
      return {found[0]->getVariable(), /*isInMemory=*/true};
  }
  if (!isa<Instruction, Argument>(value))
    return {};
  auto [entry, isNew] = variables.try_emplace(value);
  Variable &best = entry->second;
  if (!isNew)
    return best;
  SmallVector<DbgVariableRecord *> users;
  findDbgUsers(value, users);
  auto rank = [](const Variable &each) {
    return std::tuple(each.isInlined, !each.isInMemory, each.info->getLine());
  };
  for (DbgVariableRecord *record : users) {
    bool isAssigned = record->isDbgAssign() && record->getAddress() == value;
    Variable each{record->getVariable(), isAssigned || record->isDbgDeclare(),
                  record->getDebugLoc().getInlinedAt() != nullptr};
    if (record->hasArgList() || record->getExpression()->getNumElements() ||
        (isAssigned && record->getAddressExpression()->getNumElements()) ||
        each.info->getName().empty() || isReservedName(each.info->getName()))
      continue;
    if (!best.info || rank(each) < rank(best))
      best = each;
  }
  return best;
}

std::optional<AccessNamer::Lvalue>
AccessNamer::findLvalue(Value *address, uint64_t size, unsigned depth) {
  const DataLayout &layout = module.getDataLayout();
  unsigned width = layout.getIndexTypeSizeInBits(address->getType());
  SmallMapVector<Value *, APInt, 4> terms;
  APInt constant(width, 0);
  Variable base = findVariable(address);
  auto isPointerVariable = [&] {
    return base.info && !base.isInMemory && getPointee(base.info->getType());
  };
  // The parameter of an inlined function says less than its argument.
  for (unsigned step = 0; !isPointerVariable() || base.isInlined; ++step) {
    auto *gep = dyn_cast<GEPOperator>(address);
    if (!gep)
      break;
    if (step == kMaxTypeDepth ||
        !gep->collectOffset(layout, width, terms, constant))
      return std::nullopt;
    address = gep->getPointerOperand();
    base = findVariable(address);
  }
  if (!constant.isSignedIntN(48))
    return std::nullopt;
  NamedOffset offset{constant.getSExtValue()};
  for (const auto &[index, stride] : terms) {
    Variable variable = findVariable(index);
    if (auto *widened = dyn_cast<CastInst>(index); widened && !variable.info)
      variable = findVariable(widened->getOperand(0));
    offset.terms.emplace_back(variable.info ? variable.info->getName() : "",
                              stride.trySExtValue().value_or(1));
  }

  std::optional<Lvalue> lvalue;
  auto *load = dyn_cast<LoadInst>(address);
  if (base.isInMemory || isPointerVariable())
    lvalue.emplace(base.info->getName(), base.info->getType());
  else if (load && depth < kMaxNamedLoads)
    lvalue = findLvalue(load->getPointerOperand(),
                        layout.getTypeStoreSize(load->getType()), depth + 1);
  if (lvalue && (base.isInMemory || lvalue->dereference(offset)) &&
      lvalue->select(offset, size))
    return lvalue;
  return std::nullopt;
}

const DICompositeType *AccessNamer::findRecord(StringRef name) {
  if (!records) {
    records.emplace();
    DebugInfoFinder finder;
    finder.processModule(module);
    for (const DIType *type : finder.types()) {
      const auto *record = dyn_cast<DICompositeType>(type);
      if (!record || record->isForwardDecl())
        continue;
      const DICompositeType *&known =
          records->try_emplace(getTbaaName(record), record).first->second;
      if (known && (known->getLine() != record->getLine() ||
                    known->getSizeInBits() != record->getSizeInBits()))
        known = nullptr;
    }
  }
  return records->lookup(name);
}

/// The struct that a TBAA tag starts from, if any, and the offset in it.
static std::pair<StringRef, int64_t> readStructTag(const MDNode *tag) {
  if (!tag || tag->getNumOperands() < 3 ||
      tag->getOperand(0) == tag->getOperand(1))
    return {};
  const auto *base = dyn_cast_if_present<MDNode>(tag->getOperand(0));
  const auto *name = base && base->getNumOperands()
                         ? dyn_cast_if_present<MDString>(base->getOperand(0))
                         : nullptr;
  auto *offset = mdconst::dyn_extract_or_null<ConstantInt>(tag->getOperand(2));
  if (!name || !offset)
    return {};
  return {name->getString(), offset->getLimitedValue(INT32_MAX)};
}

void AccessNamer::attach(Instruction &instruction, mlir::Operation *op) {
  Value *address = getLoadStorePointerOperand(&instruction);
  auto loc = dyn_cast<mlir::FusedLocWith<mlir::DictionaryAttr>>(op->getLoc());
  if (!address || !loc || !instruction.getDebugLoc())
    return;
  uint64_t size = module.getDataLayout()
                      .getTypeStoreSize(getLoadStoreType(&instruction))
                      .getKnownMinValue();
  std::optional<Lvalue> lvalue = findLvalue(address, size, /*depth=*/0);
  auto [name, offset] =
      readStructTag(instruction.getMetadata(LLVMContext::MD_tbaa));
  if (!name.empty() && !(lvalue && lvalue->passesThrough(name)))
    if (const DICompositeType *record = findRecord(name))
      if (Lvalue member("", record);
          member.select({offset}, size) && !member.getExpression().empty())
        lvalue = member;
  if (!lvalue)
    return;

  mlir::Builder builder(op->getContext());
  mlir::NamedAttrList keys(loc.getMetadata());
  keys.set(kExpressionKey, builder.getStringAttr(lvalue->getExpression()));
  if (std::string member = lvalue->getMember(); !member.empty())
    keys.set(kMemberKey, builder.getStringAttr(member));
  op->setLoc(builder.getFusedLoc(loc.getLocations(),
                                 keys.getDictionary(op->getContext())));
}
