//===- CallBehavior.cpp - What a call does --------------------------------===//
//
// In order of preference: run the callee's body, if that is what the call will
// run; apply a library model; believe the callee's attributes.
//
//===----------------------------------------------------------------------===//

#include "Behavior.h"
#include "IndexRanges.h"
#include "LibraryModels.h"

using namespace mlir;
using namespace memopt;
using mem::hasLLVMAttribute;
using memopt::detail::Behavior;
using memopt::detail::Flow;
using memopt::detail::getExtentOfType;
using memopt::detail::isPointer;
using memopt::detail::LibraryModel;
using memopt::detail::Symbols;
using enum Behavior::Trait;

static bool hasEntry(ArrayAttr dictionaries, size_t index, StringRef name) {
  return dictionaries && index < dictionaries.size() &&
         cast<DictionaryAttr>(dictionaries[index]).contains(name);
}

static const LibraryModel *findUsableModel(Operation *call,
                                           LLVM::LLVMFuncOp callee,
                                           const Behavior &b,
                                           const Symbols &symbols) {
  const LibraryModel *model = memopt::detail::findModel(callee.getName());
  if (!model || memopt::detail::isSetAside(callee) ||
      (model->isAllocator() && symbols.definesAllocator()))
    return nullptr;
  // libc's headers supply inline copies of some of its functions.
  if (!callee.isExternal() &&
      callee.getLinkage() != LLVM::Linkage::AvailableExternally)
    return nullptr;

  auto caller = call->getParentOfType<LLVM::LLVMFuncOp>();
  if (hasLLVMAttribute(caller, "no-builtins") ||
      hasLLVMAttribute(caller, ("no-builtin-" + callee.getName()).str()))
    return nullptr;
  // C++ may replace operator new with anything. Its result is a new object
  // only where the front end says so.
  bool isFresh = model->result == LibraryModel::Result::Fresh;
  if (!callee.getName().starts_with("_Z")) {
    if (hasLLVMAttribute(callee, "nobuiltin") ||
        call->hasAttr(memopt::detail::kNoBuiltinAttr))
      return nullptr;
  } else if (isFresh && !hasEntry(call->getAttrOfType<ArrayAttr>("res_attrs"),
                                  0, LLVM::LLVMDialect::getNoAliasAttrName())) {
    return nullptr;
  }

  // A function of the same name and another type is not the library's.
  StringRef letters = model->arguments;
  if (letters.ends_with("f") ? b.arguments.size() < letters.size()
                             : b.arguments.size() != letters.size())
    return nullptr;
  for (auto [letter, argument] : llvm::zip(letters, b.arguments))
    if (isPointer(argument) == (letter == '-' || letter == 'n'))
      return nullptr;
  if (model->traits & LibraryModel::Frees && b.result)
    return nullptr;
  bool yieldsPointer = b.result && isPointer(b.result);
  return yieldsPointer == (model->result != LibraryModel::Result::Scalar)
             ? model
             : nullptr;
}

/// Whether `format` is known to have only the given `conversions`.
static bool onlyConverts(Value format, StringRef conversions,
                         const Symbols &symbols) {
  auto address = format.getDefiningOp<LLVM::AddressOfOp>();
  auto global = dyn_cast_if_present<LLVM::GlobalOp>(
      address ? symbols.lookup(address.getGlobalNameAttr().getAttr())
              : nullptr);
  if (!global || !global.getConstant() || symbols.isVisibleOutside(global))
    return false;
  auto text = dyn_cast_if_present<StringAttr>(global.getValueOrNull());
  if (!text)
    return false;
  for (StringRef rest = text; !(rest = rest.split('%').second).empty();
       rest = rest.substr(1)) {
    rest = rest.ltrim("0123456789.*$#+- 'hlLjzt");
    if (rest.empty() || !conversions.contains(rest[0]))
      return false;
  }
  return true;
}

/// Describes a format and the arguments that it converts.
static void applyFormat(Behavior &b, Value format, ValueRange arguments,
                        bool scans, const Symbols &symbols) {
  b.readBytes(format);
  // %p handles an address, and %n stores a count. In `scanf`, %a and %m may
  // allocate.
  bool isPlain = onlyConverts(
      format, scans ? "%cdeEfFgGinosuxX" : "%aAcdeEfFgGiosuxX", symbols);
  for (Value argument : arguments) {
    if (!isPointer(argument))
      continue;
    if (!isPlain)
      b.escape(argument);
    else if (scans)
      b.writeBytes(argument);
    else
      b.readBytes(argument);
  }
  if (!isPlain)
    b.traits |= ReadsEscaped | WritesEscaped | Observable;
}

/// The most that the call touches through an `r` or `w` argument.
static Extent getCountedBytes(const Behavior &b, const LibraryModel &model) {
  std::optional<uint64_t> product;
  for (auto [letter, argument] : llvm::zip(model.arguments, b.arguments)) {
    if (letter != 'n')
      continue;
    Extent count = memopt::detail::getExtentOfLength(argument);
    if (!count.starts.isZero())
      return count;
    product = product.value_or(1) * count.size;
  }
  return Extent::first(product);
}

static void applyArguments(Behavior &b, const LibraryModel &model,
                           const Symbols &symbols) {
  if (model.traits & LibraryModel::CopiesSecond)
    return b.copyBytes(b.arguments[0], b.arguments[1], b.arguments[2]);
  Extent extent = getCountedBytes(b, model);
  for (auto [letter, argument] : llvm::zip(model.arguments, b.arguments)) {
    if (letter == 'r' || letter == 'm')
      b.readBytes(argument, extent);
    if (letter == 'w' || letter == 'm')
      b.writeBytes(argument, extent);
    if (letter == 'x')
      b.writeObject(argument);
    if (letter == 'x' && !(model.traits & LibraryModel::Frees))
      b.reads.push_back({argument, Extent::anywhere()});
    if (letter == 'e') {
      Extent end = getExtentOfType(argument.getType(), symbols.getLayout());
      b.writes.push_back({argument, end});
      b.flows.push_back({Flow::Store, argument, b.arguments[0], end,
                         memopt::detail::Values, Offsets::onward()});
    }
    if (letter == 'k')
      b.escape(argument);
    if (letter == 'f')
      applyFormat(b, argument, b.arguments.drop_front(model.arguments.size()),
                  model.traits & LibraryModel::Scans, symbols);
  }
  if (model.traits & LibraryModel::CopiesFirst)
    b.flows.push_back({Flow::CopyMemory, b.result, b.arguments[0], extent});
}

static void applyModel(Behavior &b, const LibraryModel &model,
                       const Symbols &symbols) {
  applyArguments(b, model, symbols);
  switch (model.result) {
  case LibraryModel::Result::Scalar:
    break;
  case LibraryModel::Result::Argument0:
    b.flows.push_back({Flow::Copy, b.result, b.arguments[0]});
    break;
  case LibraryModel::Result::WithinArgument0:
    b.flows.push_back({.kind = Flow::Copy,
                       .to = b.result,
                       .from = b.arguments[0],
                       .shift = Offsets::onward()});
    break;
  case LibraryModel::Result::Fresh:
    b.allocates = mem::ObjectKind::Heap;
    b.writeObject(b.result);
    // realloc may return the old block, and its contents in any case.
    if (model.arguments.starts_with("x"))
      b.flows.push_back({Flow::Copy, b.result, b.arguments[0]});
    break;
  case LibraryModel::Result::Unknown:
    b.setUnknown(b.result);
    break;
  case LibraryModel::Result::Errno:
    b.traits |= YieldsErrno;
    break;
  }

  constexpr std::pair<unsigned, unsigned> traits[] = {
      {LibraryModel::SetsErrno, WritesErrno},
      {LibraryModel::ReadsState, ReadsEscaped},
      {LibraryModel::RunsHooks,
       ReadsEscaped | WritesEscaped | CallsBack | MayExit | Observable},
      {LibraryModel::Allocates, OnlyAllocates},
      {LibraryModel::Frees, OnlyFrees},
      {LibraryModel::Allocator, Observable}};
  for (auto [given, implied] : traits)
    if (model.traits & given)
      b.traits |= implied;
}

/// What a function that we cannot see may do, going by its attributes.
static void applyAttributes(Behavior &b, LLVM::LLVMFuncOp callee) {
  if (!callee.getNoUnwind() || !callee.getWillReturn())
    b.traits |= MayExit | Observable;
  LLVM::MemoryEffectsAttr effects = callee.getMemoryEffectsAttr();
  if (!effects) {
    b.traits |= Synchronizes;
    return;
  }
  using enum LLVM::ModRefInfo;
  // The arguments have escaped. "Other" memory includes our own statics, which
  // it reaches by calling back.
  if (effects.getOther() != NoModRef)
    b.traits |= effects.getOther() == Ref ? ReadsShared : Synchronizes;
  if (effects.getErrnoMem() != NoModRef)
    b.traits |= ReadsEscaped | (effects.getErrnoMem() == Ref ? 0 : WritesErrno);
  if (effects.getArgMem() != NoModRef)
    b.traits |= ReadsEscaped | (effects.getArgMem() == Ref ? 0 : WritesEscaped);
  for (auto hidden : {effects.getInaccessibleMem(), effects.getTargetMem0(),
                      effects.getTargetMem1()})
    if (hidden != NoModRef)
      b.traits |= hidden == Ref ? ReadsEscaped : WritesEscaped | Observable;
}

Behavior memopt::detail::describeCall(Operation *op, const Symbols &symbols) {
  Behavior b;
  size_t bundled = 0;
  if (auto sizes = op->getAttrOfType<DenseI32ArrayAttr>("op_bundle_sizes"))
    bundled = llvm::sum_of(sizes.asArrayRef());
  OperandRange operands = mem::detail::trailingTokens(op->getOperands());
  operands = op->getOperands().drop_back(operands.size());
  b.arguments = operands.drop_back(bundled);
  if (auto invoke = dyn_cast<LLVM::InvokeOp>(op))
    b.arguments = invoke.getCalleeOperands();
  if (op->getNumResults() && !mem::isToken(op->getResult(0)))
    b.result = op->getResult(0);

  // What a bundle does is up to its tag.
  for (Value operand : operands.take_back(bundled)) {
    b.escape(operand);
    b.traits |= Unknown;
  }

  LLVM::LLVMFuncOp callee;
  auto name = op->getAttrOfType<FlatSymbolRefAttr>("callee");
  if (name) {
    callee =
        dyn_cast_if_present<LLVM::LLVMFuncOp>(symbols.lookup(name.getAttr()));
  } else {
    b.functionPointer = b.arguments.front();
    b.arguments = b.arguments.drop_front();
  }

  // The call copies a `byval` argument, whatever the callee does with the copy.
  auto argumentAttrs = op->getAttrOfType<ArrayAttr>("arg_attrs");
  StringRef byval = LLVM::LLVMDialect::getByValAttrName();
  for (auto [index, argument] : llvm::enumerate(b.arguments))
    if (hasEntry(argumentAttrs, index, byval) ||
        (callee && hasEntry(callee.getArgAttrsAttr(), index, byval)))
      b.reads.push_back({argument, Extent::onward()});

  auto tailKind = op->getAttrOfType<LLVM::TailCallKindAttr>("TailCallKind");
  bool isMustTail =
      tailKind && tailKind.getTailCallKind() == LLVM::TailCallKind::MustTail;
  if (isMustTail || op->hasAttr("convergent") ||
      (callee && callee.getConvergent()))
    b.traits |= Observable;
  if (op->hasAttr(kReturnsTwiceAttr) ||
      (callee && hasLLVMAttribute(callee, "returns_twice")))
    b.traits |= Unknown | ReturnsTwice;

  if (b.functionPointer)
    return b;
  if (callee && symbols.isExact(callee)) {
    b.function = callee;
    return b;
  }
  if (const LibraryModel *model =
          callee ? findUsableModel(op, callee, b, symbols) : nullptr) {
    applyModel(b, *model, symbols);
    return b;
  }
  for (Value argument : b.arguments)
    b.escape(argument);
  if (b.result)
    b.setUnknown(b.result);
  if (callee)
    applyAttributes(b, callee);
  else
    b.traits |= Unknown;
  return b;
}
