//===- Symbols.cpp - What linking may do to each symbol -------------------===//

#include "memopt/Analysis/Library/Symbols.h"

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace memopt;
using LLVM::Linkage;
using mem::hasLLVMAttribute;
using memopt::detail::Symbols;

static bool isLocal(Linkage linkage) {
  return linkage == Linkage::Private || linkage == Linkage::Internal;
}

static bool hasModuleFlag(ModuleOp module, StringRef key) {
  for (auto flags : module.getOps<LLVM::ModuleFlagsOp>())
    for (auto flag : flags.getFlags().getAsRange<LLVM::ModuleFlagAttr>())
      if (flag.getKey() == key)
        return true;
  return false;
}

bool memopt::detail::hasSemanticInterposition(ModuleOp module) {
  return hasModuleFlag(module, "SemanticInterposition");
}

bool memopt::detail::isInterposable(Linkage linkage, bool isDsoLocal,
                                    bool semanticInterposition) {
  switch (linkage) {
  case Linkage::Weak:
  case Linkage::Linkonce:
  case Linkage::Common:
  case Linkage::ExternWeak:
  case Linkage::Appending:
    return true;
  default:
    return !isLocal(linkage) && !isDsoLocal && semanticInterposition;
  }
}

// clang sets this flag in each module that it compiles with `-flto`.
bool memopt::detail::isCompiledForLTO(ModuleOp module) {
  return hasModuleFlag(module, "EnableSplitLTOUnit");
}

// A linked module has the flags of all its parts, so `PIE Level` proves
// nothing. But the definitions of an executable are all `dso_local`.
bool memopt::detail::mayBeSharedLibrary(ModuleOp module) {
  return hasModuleFlag(module, "PIC Level");
}

bool memopt::detail::mayBeOverridden(LLVM::LLVMFuncOp function,
                                     bool isInSharedLibrary) {
  return isInterposable(function.getLinkage(),
                        function.getDsoLocal() || function.getVisibility_() !=
                                                      LLVM::Visibility::Default,
                        isInSharedLibrary);
}

bool memopt::detail::mayBeAnotherName(LLVM::GlobalOp global,
                                      bool semanticInterposition) {
  Linkage linkage = global.getLinkage();
  if (isImport(global))
    return !global.getConstant();
  return linkage != Linkage::Appending &&
         isInterposable(linkage, global.getDsoLocal(), semanticInterposition);
}

bool memopt::detail::isGlobalVariable(Operation *symbol) {
  return isa<LLVM::GlobalOp, memref::GlobalOp>(symbol);
}

bool memopt::detail::isImportedBuffer(Operation *symbol) {
  auto global = dyn_cast_if_present<memref::GlobalOp>(symbol);
  return global && global.isExternal();
}

bool memopt::detail::isConstantGlobal(Operation *symbol) {
  if (auto buffer = dyn_cast_if_present<memref::GlobalOp>(symbol))
    return buffer.getConstant();
  // A replacement need not be constant too.
  auto global = dyn_cast_if_present<LLVM::GlobalOp>(symbol);
  return global && global.getConstant() &&
         global.getLinkage() != Linkage::Weak &&
         global.getLinkage() != Linkage::Linkonce;
}

/// Whether `function`, of any dialect, takes just its arguments and returns
/// just its results. One that does not, such as an `async.func`, may go on
/// after its call has returned.
static bool isPlainFunction(FunctionOpInterface function) {
  if (function.isExternal() || function->hasAttr("llvm.linkage") ||
      function->getNumRegions() != 1 ||
      !llvm::equal(function.front().getArgumentTypes(),
                   function.getArgumentTypes()))
    return false;
  return llvm::all_of(function.getFunctionBody(), [&](Block &block) {
    Operation *end = block.empty() ? nullptr : &block.back();
    return end &&
           (end->getNumSuccessors() || isa<LLVM::UnreachableOp>(end) ||
            (end->hasTrait<OpTrait::ReturnLike>() &&
             llvm::equal(end->getOperandTypes(), function.getResultTypes())));
  });
}

Symbols::Symbols(ModuleOp module, bool wholeProgram,
                 ArrayRef<std::string> entryPoints)
    : calls(module), layout(module),
      library(module, calls, layout.getIndexWidth(), wholeProgram),
      wholeProgram(wholeProgram),
      interposition(hasSemanticInterposition(module)) {
  this->entryPoints.insert_range(entryPoints);
  for (auto function : module.getOps<FunctionOpInterface>())
    if (!isLLVMOp(function) && isPlainFunction(function))
      exact.insert(function);

  bool isShared =
      interposition || (!wholeProgram && mayBeSharedLibrary(module));
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    StringRef name = function.getName();
    const LibraryFunction *known = library.find(function);
    bool isLibrary = known ? !known->model || !(known->model->traits &
                                                LibraryModel::Replaceable)
                           : name.starts_with("__");
    meetsOtherFiles |=
        !wholeProgram &&
        (function.isExternal()
             ? !isLibrary
             : !isLocal(function.getLinkage()) && name != "main");
    if (function.isExternal())
      continue;

    // The linker may pick another file's copy of an ODR function, which another
    // optimizer has made to touch other memory. A whole program has no other.
    Linkage linkage = function.getLinkage();
    bool isOdr = linkage == Linkage::LinkonceODR || linkage == Linkage::WeakODR;
    if (linkage == Linkage::AvailableExternally || (isOdr && !wholeProgram) ||
        mayBeOverridden(function, isShared))
      continue;
    // A naked body takes its arguments unseen. A coroutine's goes on after the
    // call has returned.
    if (!hasLLVMAttribute(function, "naked") &&
        !hasLLVMAttribute(function, "presplitcoroutine"))
      exact.insert(function);
  }
  findUnfollowedUses(module);
}

void Symbols::noteAssembly(StringRef text) {
  auto isNameChar = [](char c) {
    return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$' ||
           !llvm::isASCII(c);
  };
  while (!(text = text.drop_until(isNameChar)).empty()) {
    StringRef word = text.take_while(isNameChar);
    text = text.drop_front(word.size());
    // An immediate starts with `$`, and some targets prefix symbols with `_`.
    // A name that starts with \01 is passed to the assembler as it is.
    StringRef bare = word.ltrim('$');
    for (StringRef name : {word, bare, bare.substr(bare.starts_with("_"))})
      for (const std::string &spelling : {name.str(), ("\01" + name).str()})
        if (Operation *symbol = calls.getSymbolTable().lookup(spelling))
          named.insert(symbol);
  }
}

FunctionOpInterface Symbols::getExactCallee(CallOpInterface call) const {
  FunctionOpInterface callee = calls.getCallee(call);
  bool matches =
      callee && isExact(callee) && !call->getNumRegions() &&
      !call->getNumSuccessors() &&
      llvm::equal(call->getOperandTypes(), callee.getArgumentTypes()) &&
      llvm::equal(call->getResultTypes(), callee.getResultTypes());
  return matches ? callee : nullptr;
}

/// Whether the analyses know what `op`, which is foreign, does with the symbol
/// that it names.
bool Symbols::isFollowedReference(Operation *op) const {
  if (op->getNumRegions() || !op->getRawDictionaryAttrs().empty())
    return false;
  if (auto call = dyn_cast<CallOpInterface>(op))
    return getExactCallee(call) != nullptr;
  return getMemoryModel(op).kind == MemoryModel::Kind::Address;
}

void Symbols::findUnfollowedUses(ModuleOp module) {
  AttrTypeWalker noteAll;
  noteAll.addWalk([&](SymbolRefAttr reference) {
    if (Operation *symbol =
            calls.getSymbolTable().lookup(reference.getRootReference()))
      named.insert(symbol);
  });
  AttrTypeWalker noteText;
  noteText.addWalk([&](StringAttr text) { noteAssembly(text); });
  if (Attribute text =
          module->getAttr(LLVM::LLVMDialect::getModuleLevelAsmAttrName()))
    noteText.walk(text);

  for (Operation &top : module.getOps()) {
    auto function = dyn_cast<LLVM::LLVMFuncOp>(top);
    auto global = dyn_cast<LLVM::GlobalOp>(top);
    if (function && function.getPersonalityAttr())
      noteAll.walk(function.getPersonalityAttr());
    if (global &&
        isa_and_present<ArrayAttr, SymbolRefAttr>(global.getValueAttr()))
      noteAll.walk(global.getValueAttr());

    top.walk([&](Operation *op) {
      if (auto assembly = dyn_cast<LLVM::InlineAsmOp>(op))
        noteAssembly(assembly.getAsmString());
      auto opaque = dyn_cast<mem::OpaqueOp>(op);
      if (opaque && opaque.getOpPropertiesAttr() &&
          opaque.getOpName() == LLVM::InlineAsmOp::getOperationName())
        noteText.walk(opaque.getOpPropertiesAttr());

      // Aliases and constructor lists count as outside code.
      bool isFollowed = global || isa<FunctionOpInterface>(top);
      if (mem::isForeign(op) &&
          (namesNoSymbol(op) || (isFollowed && isFollowedReference(op))))
        return;
      if (auto constant = dyn_cast<LLVM::ConstantOp>(op))
        isFollowed &= !isa<ArrayAttr, SymbolRefAttr>(constant.getValue());
      if (!isFollowed || opaque || isa<LLVM::DSOLocalEquivalentOp>(op) ||
          !isa_and_present<LLVM::LLVMDialect, mem::MemDialect>(
              op->getDialect()))
        noteAll.walk(op->getAttrDictionary());
    });
  }
}

bool Symbols::isNamedOutside(StringRef name) const {
  if (!entryPoints.empty())
    return entryPoints.contains(name);
  return !wholeProgram || name == "main";
}

bool Symbols::isVisibleOutside(Operation *symbol) const {
  StringRef name = SymbolTable::getSymbolName(symbol);
  if (named.contains(symbol) || entryPoints.contains(name))
    return true;
  if (!isLLVMOp(symbol)) {
    if (isa<FunctionOpInterface>(symbol) ? !isExact(symbol)
                                         : isImportedBuffer(symbol))
      return true;
    // The lowering gives such a function a public wrapper.
    bool isPublic = symbol->hasAttr("llvm.emit_c_interface") ||
                    SymbolTable::getSymbolVisibility(symbol) !=
                        SymbolTable::Visibility::Private;
    return isPublic && isNamedOutside(name);
  }
  Linkage linkage;
  if (auto function = dyn_cast<LLVM::LLVMFuncOp>(symbol)) {
    if (!isExact(function) || function.getSection())
      return true;
    linkage = function.getLinkage();
  } else {
    auto global = cast<LLVM::GlobalOp>(symbol);
    // `#pragma clang section` leaves its sections in the target's attributes.
    if (global.getSection() || global.getTargetSpecificAttrs() ||
        global.getExternallyInitialized())
      return true;
    linkage = global.getLinkage();
    if (isInterposable(linkage, global.getDsoLocal(), interposition))
      return true;
    if (isImport(global))
      return true;
  }
  if (isLocal(linkage))
    return false;
  // The libraries call into even a whole program where it replaces a part of
  // them, or defines one of their hooks.
  return isNamedOutside(name) || linkage != Linkage::External ||
         name.starts_with("__") || library.isReplaced(name);
}
