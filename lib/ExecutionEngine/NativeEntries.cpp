//===- NativeEntries.cpp - Entry points for functions of LLVM IR ----------===//
//
// Builds an entry point for each function that came from C or C++, and finds
// its signature. LLVM's types do not say whether an integer is signed, or what
// a pointer points to, and a small struct looks like a number. So the signature
// is read from debug info.
//
//===----------------------------------------------------------------------===//

#include "Entries.h"
#include "memopt/ExecutionEngine/Host.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace memopt::jit {

namespace {
/// A type of the source language, as far as it matters to a caller.
struct SourceType {
  explicit SourceType(DIType *type);

  /// The number itself, or the one that is pointed to.
  DIBasicType *number = nullptr;
  bool isPointer = false, isConst = false;
  /// Whether it is neither a number, nor a pointer, nor `void`.
  bool isOther = false;
};
} // namespace

SourceType::SourceType(DIType *type) {
  // Text can tie a type to itself.
  constexpr int kDeepest = 256;
  for (int depth = 0; type && depth < kDeepest; ++depth) {
    switch (type->getTag()) {
    case dwarf::DW_TAG_base_type:
      number = cast<DIBasicType>(type);
      if (number->getEncoding() != dwarf::DW_ATE_complex_float)
        return;
      number = nullptr;
      isOther = !isPointer;
      return;
    case dwarf::DW_TAG_pointer_type:
    case dwarf::DW_TAG_reference_type:
    case dwarf::DW_TAG_rvalue_reference_type:
      if (std::exchange(isPointer, true))
        return;
      break;
    case dwarf::DW_TAG_const_type:
      isConst |= isPointer;
      break;
    case dwarf::DW_TAG_typedef:
    case dwarf::DW_TAG_volatile_type:
    case dwarf::DW_TAG_restrict_type:
    case dwarf::DW_TAG_atomic_type:
    case dwarf::DW_TAG_enumeration_type:
      break;
    default:
      // The rows of a matrix are passed as one block.
      if (isPointer && type->getTag() == dwarf::DW_TAG_array_type)
        break;
      isOther = !isPointer;
      return;
    }
    if (auto *composite = dyn_cast<DICompositeType>(type))
      type = composite->getBaseType();
    else
      type = cast<DIDerivedType>(type)->getBaseType();
  }
}

static ValueType::Sign getSign(const DIBasicType *number) {
  return number->getSignedness() == DIBasicType::Signedness::Signed
             ? ValueType::Signed
             : ValueType::Unsigned;
}

static std::optional<ValueType> describePointee(const DIBasicType *number) {
  uint64_t width = number->getSizeInBits();
  if (number->getEncoding() == dwarf::DW_ATE_boolean)
    return ValueType::getInteger(1, ValueType::Unsigned);
  if (number->getEncoding() != dwarf::DW_ATE_float)
    // As in C, any bytes will do for `char`.
    return ValueType::getInteger(width, number->getName() == "char"
                                            ? ValueType::Signless
                                            : getSign(number));
  if (width == 32)
    return ValueType::getFloat(APFloat::IEEEsingle());
  if (width == 64)
    return ValueType::getFloat(APFloat::IEEEdouble());
  return std::nullopt;
}

static std::optional<ValueType> describe(Type *type, AttributeSet attributes,
                                         const SourceType &source) {
  if (source.isOther || attributes.hasAttribute(Attribute::ByVal) ||
      attributes.hasAttribute(Attribute::StructRet))
    return std::nullopt;
  if (type->isFloatingPointTy())
    return ValueType::getFloat(type->getFltSemantics());
  if (type->isIntegerTy()) {
    ValueType::Sign sign =
        source.number                              ? getSign(source.number)
        : attributes.hasAttribute(Attribute::SExt) ? ValueType::Signed
        : attributes.hasAttribute(Attribute::ZExt) ? ValueType::Unsigned
                                                   : ValueType::Signless;
    return ValueType::getInteger(type->getIntegerBitWidth(), sign);
  }
  if (type != PointerType::getUnqual(type->getContext()))
    return std::nullopt;
  ValueType pointer = ValueType::getPointer();
  pointer.isConst =
      source.isConst || attributes.hasAttribute(Attribute::ReadOnly);
  if (source.number)
    if (std::optional<ValueType> pointee = describePointee(source.number))
      pointer.parts.push_back(std::move(*pointee));
  return pointer;
}

/// The result's type and then the arguments', or nothing if they are unknown.
static SmallVector<SourceType> getSourceTypes(const Function &function) {
  SmallVector<SourceType> types;
  if (DISubprogram *info = function.getSubprogram(); info && info->getType())
    for (DIType *type : info->getType()->getTypeArray())
      types.emplace_back(type);
  return types;
}

static Signature describe(const Function &function) {
  Signature signature = {function.getName().str()};
  if (function.hasLocalLinkage()) {
    signature.obstacle = "it is private to its file";
    return signature;
  }
  if (function.hasLinkOnceLinkage()) {
    signature.obstacle = "it is an inline function or a template";
    return signature;
  }
  if (function.isVarArg()) {
    signature.obstacle = "it takes a variable number of arguments";
    return signature;
  }

  SmallVector<SourceType> source = getSourceTypes(function);
  bool fits = none_of(source, [](SourceType type) { return type.isOther; });
  if (source.size() != function.arg_size() + 1)
    source.assign(function.arg_size() + 1, SourceType(nullptr));
  auto add = [&](std::vector<ValueType> &list, std::optional<ValueType> type) {
    fits &= type.has_value();
    if (type)
      list.push_back(std::move(*type));
  };
  AttributeList attributes = function.getAttributes();
  for (const Argument &argument : function.args())
    add(signature.arguments,
        describe(argument.getType(),
                 attributes.getParamAttrs(argument.getArgNo()),
                 source[argument.getArgNo() + 1]));
  if (!function.getReturnType()->isVoidTy())
    add(signature.results, describe(function.getReturnType(),
                                    attributes.getRetAttrs(), source.front()));
  if (!fits)
    signature.obstacle =
        "it takes or returns a struct, a vector or a lowered collection by "
        "value";
  return signature;
}

static void addEntry(Function &function, const Signature &signature) {
  Module &module = *function.getParent();
  IRBuilder<> builder(module.getContext());
  Function *entry = Function::Create(
      FunctionType::get(builder.getVoidTy(), builder.getPtrTy(), false),
      Function::ExternalLinkage, kEntryPrefix + signature.symbol, module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", entry));
  auto widen = [&](Type *type, const ValueType &described) {
    return type->isIntegerTy()
               ? builder.getIntNTy(8 * *described.getFixedSize())
               : type;
  };

  SmallVector<Value *> arguments;
  uint64_t offset = 0;
  for (auto [argument, described] :
       zip_equal(function.args(), signature.arguments)) {
    Value *place = builder.CreateConstGEP1_64(builder.getInt8Ty(),
                                              entry->getArg(0), offset);
    Value *value = builder.CreateAlignedLoad(
        widen(argument.getType(), described), place, Align(1));
    arguments.push_back(builder.CreateTrunc(value, argument.getType()));
    offset += *described.getFixedSize();
  }
  CallInst *call = builder.CreateCall(&function, arguments);
  call->setCallingConv(function.getCallingConv());
  call->setAttributes(
      function.getAttributes().removeFnAttributes(module.getContext()));
  // The function stays, so inlining would compile it twice.
  call->setIsNoInline();

  for (const ValueType &described : signature.results) {
    FunctionCallee output = module.getOrInsertFunction(
        kOutputSymbol, builder.getPtrTy(), builder.getInt64Ty());
    builder.CreateAlignedStore(
        builder.CreateZExt(call, widen(call->getType(), described)),
        builder.CreateCall(output, builder.getInt64(*described.getFixedSize())),
        Align(1));
  }
  builder.CreateRetVoid();
}

void addNativeEntries(Module &module, std::vector<Signature> &signatures) {
  StringSet<> known;
  for (const Signature &signature : signatures)
    known.insert(signature.symbol);
  for (Function *function : to_vector(make_pointer_range(module))) {
    StringRef name = function->getName();
    if (function->isDeclarationForLinker() || known.contains(name) ||
        name.empty() || name.starts_with(kEntryPrefix))
      continue;
    const Signature &signature = signatures.emplace_back(describe(*function));
    if (signature.obstacle.empty())
      addEntry(*function, signature);
  }
}

void keepLinesAndSignatures(Module &module) {
  DIBuilder builder(module);
  auto reduce = [&](const SourceType &source) -> Metadata * {
    if (source.isOther)
      return builder.createUnspecifiedType("aggregate");
    DIType *type = source.number;
    if (source.isConst)
      type = builder.createQualifiedType(dwarf::DW_TAG_const_type, type);
    return source.isPointer ? builder.createPointerType(type, 64) : type;
  };
  SmallVector<std::pair<Function *, DISubroutineType *>> types;
  for (Function &function : module)
    if (function.hasExactDefinition() && !function.hasLocalLinkage())
      types.emplace_back(
          &function, builder.createSubroutineType(builder.getOrCreateTypeArray(
                         map_to_vector(getSourceTypes(function), reduce))));
  stripNonLineTableDebugInfo(module);
  for (auto [function, type] : types)
    if (DISubprogram *info = function->getSubprogram())
      info->replaceType(type);
}

} // namespace memopt::jit
