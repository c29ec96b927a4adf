//===- CallBehavior.cpp - What a call does --------------------------------===//
//
// Describes what a call does, by the first of these that applies:
//
// - The callee is defined here, and the linker cannot replace it. The analyses
//   then follow its body.
// - LLVM takes the callee for a function of the library. Its row in
//   LibraryModels.cpp then applies, if it has one.
// - Anything else is unknown code. Its pointer arguments escape, and its
//   attributes bound its effects.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/ControlFlow/IntegerRanges.h"
#include "memopt/Analysis/Library/Behavior.h"
#include "memopt/Analysis/Library/LibraryModels.h"

using namespace mlir;
using namespace memopt;
using mem::hasLLVMAttribute;
using memopt::detail::Behavior;
using memopt::detail::getExtentOfType;
using memopt::detail::LibraryFunction;
using memopt::detail::LibraryModel;
using memopt::detail::PointerFlow;
using memopt::detail::Symbols;
using enum Behavior::Trait;

static bool hasEntry(ArrayAttr dictionaries, size_t index, StringRef name) {
  return dictionaries && index < dictionaries.size() &&
         cast<DictionaryAttr>(dictionaries[index]).contains(name);
}

/// What is known of `callee` if LLVM would take `call` for one of the library.
static const LibraryFunction *findLibraryCall(Operation *call,
                                              LLVM::LLVMFuncOp callee,
                                              const Symbols &symbols) {
  const LibraryFunction *known = symbols.getLibrary().find(callee);
  auto caller = known ? call->getParentOfType<FunctionOpInterface>() : nullptr;
  if (!caller || hasLLVMAttribute(caller, "no-builtins") ||
      hasLLVMAttribute(caller, ("no-builtin-" + callee.getName()).str()) ||
      call->hasAttr(memopt::detail::kNoBuiltinAttr))
    return nullptr;
  const LibraryModel *model = known->model;
  if (!model || !(model->traits & LibraryModel::Replaceable))
    return hasLLVMAttribute(callee, "nobuiltin") ? nullptr : known;
  if (!symbols.isWholeProgram() && !call->hasAttr(memopt::detail::kBuiltinAttr))
    return nullptr;
  // The result of operator new is a new object only where the front end says
  // so, which is in a new-expression.
  return model->result != LibraryModel::Result::Fresh ||
                 hasEntry(call->getAttrOfType<ArrayAttr>("res_attrs"), 0,
                          LLVM::LLVMDialect::getNoAliasAttrName())
             ? known
             : nullptr;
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
    if (letter == 't')
      b.readBytes(argument, Extent::first(std::nullopt));
    if (letter == 'x')
      b.writeObject(argument);
    if (letter == 'x' && !(model.traits & LibraryModel::Frees))
      b.reads.push_back({argument, Extent::anywhere()});
    if (letter == 'e') {
      Extent end = getExtentOfType(argument.getType(), symbols.getLayout());
      b.writes.push_back({argument, end});
      b.flows.push_back({PointerFlow::Store, argument, b.arguments[0], end,
                         memopt::detail::Values, Offsets::onward()});
    }
    if (letter == 'k')
      b.escape(argument);
  }
  for (Value argument : b.arguments.drop_front(model.arguments.size()))
    if (!argument.getType().isIntOrFloat())
      b.escape(argument);
  if (model.traits & LibraryModel::CopiesFirst)
    b.flows.push_back(
        {PointerFlow::CopyMemory, b.result, b.arguments[0], extent});
}

static void applyModel(Behavior &b, const LibraryModel &model,
                       const Symbols &symbols) {
  applyArguments(b, model, symbols);
  switch (model.result) {
  case LibraryModel::Result::Scalar:
    break;
  case LibraryModel::Result::Outside:
    if (b.result)
      b.setUnknown(b.result);
    break;
  case LibraryModel::Result::Argument0:
    b.flows.push_back({PointerFlow::Copy, b.result, b.arguments[0]});
    break;
  case LibraryModel::Result::WithinArgument0:
    b.flows.push_back({.kind = PointerFlow::Copy,
                       .to = b.result,
                       .from = b.arguments[0],
                       .shift = Offsets::onward()});
    break;
  case LibraryModel::Result::Fresh:
    b.allocates = mem::ObjectKind::Heap;
    b.writeObject(b.result);
    // realloc may return the old block, and its contents in any case.
    if (model.arguments.starts_with("x"))
      b.flows.push_back({PointerFlow::Copy, b.result, b.arguments[0]});
    break;
  }

  if (model.isAllocator())
    b.traits |= UsesAllocator | WritesErrno;
  if (model.traits & LibraryModel::Allocates)
    b.traits |= OnlyAllocates;
  if (model.traits & LibraryModel::Frees)
    b.traits |= OnlyFrees;
  if (model.traits & LibraryModel::Allocator)
    b.traits |= Observable;
}

/// What a function with a model may do beside that, going by what LLVM assumes.
static unsigned getModelledTraits(const LibraryFunction &function) {
  llvm::ModRefInfo other =
      function.effects.getModRef(llvm::IRMemLocation::Other);
  // It may run a stream's functions, a replaced `malloc` or a signal handler.
  if (isModSet(other) || !function.alwaysReturns)
    return ReadsEscaped | WritesEscaped | CallsBack | MayExit | Observable;
  if (isRefSet(other))
    return ReadsEscaped | WritesErrno;
  return isModSet(function.effects.getModRef(llvm::IRMemLocation::ErrnoMem))
             ? WritesErrno
             : 0;
}

/// The traits of outside code with `effects`, whose arguments have escaped.
static unsigned getTraits(llvm::MemoryEffects effects) {
  unsigned traits = 0;
  for (llvm::IRMemLocation location : llvm::MemoryEffects::locations()) {
    llvm::ModRefInfo info = effects.getModRef(location);
    if (isNoModRef(info))
      continue;
    // "Other" memory includes our own statics, which it reaches by calling
    // back.
    if (location == llvm::IRMemLocation::Other)
      traits |= isModSet(info) ? Synchronizes : ReadsShared;
    else if (location == llvm::IRMemLocation::ErrnoMem)
      traits |= (isRefSet(info) ? ReadsEscaped : 0) |
                (isModSet(info) ? WritesErrno : 0);
    else if (location == llvm::IRMemLocation::ArgMem)
      traits |= ReadsEscaped | (isModSet(info) ? WritesEscaped : 0);
    else
      traits |= isModSet(info) ? WritesEscaped | Observable : ReadsEscaped;
  }
  return traits;
}

static llvm::MemoryEffects getDeclaredEffects(LLVM::LLVMFuncOp callee) {
  llvm::MemoryEffects effects = llvm::MemoryEffects::unknown();
  LLVM::MemoryEffectsAttr declared = callee.getMemoryEffectsAttr();
  if (!declared)
    return effects;
  using enum llvm::IRMemLocation;
  static_assert(int(LLVM::ModRefInfo::Mod) == int(llvm::ModRefInfo::Mod));
  for (auto [location, info] :
       {std::pair(Other, declared.getOther()),
        std::pair(ArgMem, declared.getArgMem()),
        std::pair(InaccessibleMem, declared.getInaccessibleMem()),
        std::pair(ErrnoMem, declared.getErrnoMem()),
        std::pair(TargetMem0, declared.getTargetMem0()),
        std::pair(TargetMem1, declared.getTargetMem1())})
    effects = effects.getWithModRef(location, llvm::ModRefInfo(info));
  return effects;
}

/// What a function that we cannot see may do, going by its own attributes and
/// by those that LLVM gives a library function.
static void applyAttributes(Behavior &b, LLVM::LLVMFuncOp callee,
                            const LibraryFunction *known) {
  llvm::MemoryEffects effects = getDeclaredEffects(callee);
  if (known)
    effects &= known->effects;
  b.traits |= getTraits(effects);
  // That is how LLVM describes `memalign` and `reallocarray`, for example.
  if (isModSet(effects.getModRef(llvm::IRMemLocation::InaccessibleMem)))
    b.traits |= UsesAllocator;
  if (!(callee.getNoUnwind() && callee.getWillReturn()) &&
      !(known && known->alwaysReturns))
    b.traits |= MayExit | Observable;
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
  const LibraryFunction *known =
      callee ? findLibraryCall(op, callee, symbols) : nullptr;
  if (known && known->model) {
    applyModel(b, *known->model, symbols);
    b.traits |= getModelledTraits(*known);
    if (known->model->traits & LibraryModel::Replaceable &&
        !symbols.isWholeProgram())
      b.traits = Unknown;
    return b;
  }
  for (Value argument : b.arguments)
    b.escape(argument);
  if (b.result)
    b.setUnknown(b.result);
  if (callee)
    applyAttributes(b, callee, known);
  else
    b.traits |= Unknown;
  return b;
}

const LibraryModel *memopt::detail::findCallModel(Operation *call,
                                                  const Symbols &symbols) {
  auto callee = dyn_cast_if_present<LLVM::LLVMFuncOp>(
      symbols.getCallGraph().getCallee(call).getOperation());
  const LibraryFunction *known =
      callee ? findLibraryCall(call, callee, symbols) : nullptr;
  return known ? known->model : nullptr;
}

Value memopt::detail::getFreed(Operation *op, const Symbols &symbols) {
  if (mem::isForeign(op)) {
    MemoryModel model = getMemoryModel(op);
    return model.kind == MemoryModel::Kind::Free ? model.uses[0].buffer
                                                 : Value();
  }
  const LibraryModel *model =
      mem::isCall(op) ? findCallModel(op, symbols) : nullptr;
  return model && model->discards() ? op->getOperand(0) : Value();
}

FunctionOpInterface memopt::detail::findPlainCallee(Operation *op,
                                                    const Symbols &symbols) {
  auto call = dyn_cast<CallOpInterface>(op);
  if (!call || !isLLVMOp(op))
    return call ? symbols.getExactCallee(call) : nullptr;
  FunctionOpInterface callee = symbols.getCallGraph().getCallee(op);
  auto bundles = op->getAttrOfType<DenseI32ArrayAttr>("op_bundle_sizes");
  return callee && symbols.isExact(callee) && !mem::getEntry(callee) &&
                 (!bundles || bundles.empty()) &&
                 !op->hasAttr("var_callee_type") &&
                 llvm::equal(call.getArgOperands().getTypes(),
                             callee.getArgumentTypes())
             ? callee
             : nullptr;
}

bool memopt::detail::hasArgumentAttr(Operation *call, unsigned index,
                                     StringRef name, const Symbols &symbols) {
  FunctionOpInterface callee = symbols.getCallGraph().getCallee(call);
  return hasEntry(call->getAttrOfType<ArrayAttr>("arg_attrs"), index, name) ||
         (callee && hasEntry(callee.getArgAttrsAttr(), index, name));
}
