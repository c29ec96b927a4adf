//===- RuntimeInstances.cpp - Specialize the runtime for each type --------===//
//
// The build embeds each implementation as bitcode. It is imported when first
// needed, and its functions are cloned on demand for each collection type, with
// the names that runtime/Collections/Export.h leaves open bound to that type.
//
//===----------------------------------------------------------------------===//

#include "RuntimeInstances.h"

#include "Emitter.h"
#include "memopt/Dialect/Coll/IR/Coll.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"

using namespace mlir;

namespace memopt::coll {

static OwningOpRef<ModuleOp> importBitcode(StringRef name,
                                           MLIRContext *context) {
  llvm::LLVMContext llvmContext;
  std::unique_ptr<llvm::Module> source = loadRuntime(name, llvmContext);
  // Code that names a CPU is not inlined into code for another.
  for (llvm::Function &function : *source) {
    for (llvm::Attribute attribute : function.getAttributes().getFnAttrs())
      if (attribute.isStringAttribute())
        function.removeFnAttr(attribute.getKindAsString());
    // Unrolling was turned off only until the layouts are constants.
    for (llvm::BasicBlock &block : function)
      block.getTerminator()->setMetadata(llvm::LLVMContext::MD_loop, nullptr);
  }
  return importRuntime(std::move(source), context);
}

Runtime::Runtime(ModuleOp module, Layouts &layouts,
                 const ConvertCollToLLVMOptions &options, bool isForHost)
    : module(module), symbols(module), layouts(layouts), options(options),
      isForHost(isForHost) {
  for (StringRef name : kLibraryNames)
    moveAside(name);
}

/// Renames a symbol that is local to the module and would hide libc's.
void Runtime::moveAside(StringRef libcName) {
  Operation *symbol = symbols.lookup(libcName);
  auto linkage =
      symbol ? symbol->getAttrOfType<LLVM::LinkageAttr>("linkage") : nullptr;
  if (!linkage || (linkage.getLinkage() != LLVM::Linkage::Internal &&
                   linkage.getLinkage() != LLVM::Linkage::Private))
    return;
  // This fails only below an op of unknown meaning, which LLVM cannot take.
  (void)symbols.renameToUnique(symbol, {});
}

const Order *Runtime::intern(const Order &order) {
  auto found = llvm::find(orders, order);
  return found == orders.end() ? &orders.emplace_back(order) : &*found;
}

void Runtime::insert(Operation *symbol, Subject subject, StringRef name) {
  std::string prefix = "coll.";
  if (subject)
    prefix += std::to_string(
                  numbers.try_emplace(subject, numbers.size()).first->second) +
              ".";
  SymbolTable::setSymbolName(symbol, prefix + name.str());
  symbols.insert(symbol);
  instances[subject][name] = symbol;
}

Operation *Runtime::findOriginal(Subject subject, StringRef name) {
  auto collection = dyn_cast_if_present<Type>(subject);
  std::string library = (collection ? getImplementation(collection).name
                         : subject  ? kOrderRuntime
                                    : kSupportRuntime)
                            .str();
  if (library != kOrderRuntime &&
      (!isForHost || (collection && options.portable)))
    library += "Portable";
  OwningOpRef<ModuleOp> &original = originals[library];
  if (!original)
    original = importBitcode(library, module.getContext());
  return original->lookupSymbol(name);
}

std::optional<uint64_t> Runtime::getLayoutConstant(Subject subject,
                                                   StringRef name) {
  if (!name.starts_with("layout"))
    return std::nullopt;
  using Switch = llvm::StringSwitch<std::optional<uint64_t>>;
  if (const auto *order = dyn_cast<const Order *>(subject)) {
    Type value = getElementType(order->seq);
    SortWord word = order->callee && !order->key
                        ? SortWord()
                        : SortWord(order->key ? order->key : value);
    return Switch(name)
        .Case("layoutValueSize", layouts.getSize(value))
        .Case("layoutOrderHasWord", !word.parts.empty())
        .Case("layoutOrderWordIsExact", word.isExact)
        .Case("layoutOrderIsNatural", !order->callee)
        .Default(std::nullopt);
  }
  Type key = getKeyType(cast<Type>(subject)),
       value = getElementType(cast<Type>(subject));
  Layouts::Slot slot = layouts.getSlot(Layouts::getStoredType(key), value);
  return Switch(name)
      .Case("layoutKeySize", layouts.getSize(Layouts::getStoredType(key)))
      .Case("layoutValueSize", layouts.getSize(value))
      .Case("layoutValueOffset", slot.valueOffset)
      .Case("layoutSlotSize", slot.size)
      .Case("layoutKeyOwns", ownsMemory(key))
      .Case("layoutValueOwns", ownsMemory(value))
      .Case("layoutValueIsBytes", isPlainBytes(value))
      .Default(std::nullopt);
}

Operation *Runtime::declare(StringRef name, LLVM::LLVMFunctionType type) {
  if (Operation *existing = symbols.lookup(name))
    return existing;
  OpBuilder builder(module.getContext());
  auto declaration =
      LLVM::LLVMFuncOp::create(builder, builder.getUnknownLoc(), name, type);
  symbols.insert(declaration);
  return declaration;
}

/// Whether `module` may limit the system calls of its process. Asking for huge
/// pages could then kill it.
static bool mayFilterSystemCalls(ModuleOp module) {
  return llvm::any_of(module.getOps<LLVM::LLVMFuncOp>(), [](auto function) {
    StringRef name = function.getName();
    return name == "prctl" || name == "syscall" || name.contains("seccomp");
  });
}

/// Returns the module's symbol for a function of libc or of the host.
Operation *Runtime::declare(LLVM::LLVMFuncOp original) {
  StringRef name = original.getName();
  if (name == "hostFault" && options.faultHandler.empty())
    return resolve({}, "collReport");
  if (name == "hostPrepare")
    return resolve({}, (options.allocator.empty() || options.hugePages) &&
                               !mayFilterSystemCalls(module)
                           ? "collAdvise"
                           : "collLeave");
  std::string bound = name.str();
  if (name == "hostFault")
    bound = options.faultHandler;
  else if (name.consume_front("host"))
    bound = options.allocator + name.lower();
  if (Operation *existing = symbols.lookup(bound))
    return existing;
  LLVM::LLVMFuncOp declaration = original.clone();
  declaration.setName(bound);
  symbols.insert(declaration);
  return declaration;
}

void Runtime::bindCall(Subject subject, LLVM::CallOp call) {
  OpBuilder builder(call);
  StringRef name = *call.getCallee();
  if (std::optional<uint64_t> constant = getLayoutConstant(subject, name)) {
    call->replaceAllUsesWith(LLVM::ConstantOp::create(
        builder, call.getLoc(), builder.getI64Type(), *constant));
    call.erase();
    return;
  }
  Operation *callee = resolve(subject, name);
  auto function = dyn_cast<LLVM::LLVMFuncOp>(callee);
  if (function && function.getFunctionType() == call.getCalleeFunctionType()) {
    call.setCallee(function.getName());
    return;
  }
  // The program declares the name with another type.
  call.getCalleeOperandsMutable().assign(llvm::to_vector(llvm::concat<Value>(
      SmallVector<Value>{LLVM::AddressOfOp::create(
          builder, call.getLoc(), builder.getType<LLVM::LLVMPointerType>(),
          SymbolTable::getSymbolName(callee))},
      llvm::to_vector(call.getArgOperands()))));
  call.removeCalleeAttr();
}

Operation *Runtime::instantiate(Subject subject, Operation *original) {
  Operation *copy = original->clone();
  copy->setAttr("linkage", LLVM::LinkageAttr::get(module.getContext(),
                                                  LLVM::Linkage::Internal));
  insert(copy, subject, SymbolTable::getSymbolName(original));
  copy->walk([&](Operation *op) {
    op->setLoc(UnknownLoc::get(op->getContext()));
    if (auto call = dyn_cast<LLVM::CallOp>(op); call && call.getCallee())
      bindCall(subject, call);
    else if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
      address.setGlobalName(SymbolTable::getSymbolName(
          resolve(subject, address.getGlobalName())));
  });
  return copy;
}

Operation *Runtime::resolve(Subject subject, StringRef name) {
  if (Operation *instance = instances[subject].lookup(name))
    return instance;
  Operation *original = findOriginal(subject, name);
  assert(original && "the runtime lacks a function");
  auto function = dyn_cast<LLVM::LLVMFuncOp>(original);
  if (auto global = dyn_cast<LLVM::GlobalOp>(original);
      global && global.getLinkage() == LLVM::Linkage::External) {
    if (!symbols.lookup(name))
      symbols.insert(global.clone());
    return symbols.lookup(name);
  }
  // A table is the same for every type.
  if (!function && subject) {
    if (!tables.contains(original))
      tables.try_emplace(original, instantiate(subject, original));
    return tables.at(original);
  }
  if (!function || !function.isExternal())
    return instantiate(subject, original);
  if (name.starts_with("coll"))
    return resolve({}, name);
  if (!name.starts_with("layout"))
    return declare(function);
  return getHelper(subject, name, function.getFunctionType(),
                   [&](LLVM::LLVMFuncOp hook) {
                     hook.setAlwaysInline(true);
                     Emitter(*this, hook).buildHook(subject, name);
                   });
}

LLVM::LLVMFuncOp Runtime::getFunction(Subject subject, StringRef name) {
  return cast<LLVM::LLVMFuncOp>(resolve(subject, name));
}

LLVM::LLVMFuncOp
Runtime::getHelper(Subject subject, StringRef name,
                   LLVM::LLVMFunctionType signature,
                   function_ref<void(LLVM::LLVMFuncOp)> buildBody) {
  if (Operation *instance = instances[subject].lookup(name))
    return cast<LLVM::LLVMFuncOp>(instance);
  OpBuilder builder(module.getContext());
  auto helper = LLVM::LLVMFuncOp::create(builder, builder.getUnknownLoc(), name,
                                         signature, LLVM::Linkage::Internal);
  helper.addEntryBlock(builder);
  insert(helper, subject, name);
  buildBody(helper);
  return helper;
}

ArrayAttr Runtime::getHeaderScopes() {
  Builder builder(module.getContext());
  if (!headerScopes)
    headerScopes = builder.getArrayAttr(LLVM::AliasScopeAttr::get(
        LLVM::AliasScopeDomainAttr::get(module.getContext()),
        builder.getStringAttr("coll.headers")));
  return headerScopes;
}

LLVM::GlobalOp Runtime::getConstant(Attribute value, Type element,
                                    uint64_t size) {
  LLVM::GlobalOp &global = constants[value];
  if (global)
    return global;
  OpBuilder builder(module.getContext());
  Type stored = layouts.getMemoryType(element);
  if (auto numbers = dyn_cast<DenseElementsAttr>(value);
      numbers && stored != element)
    value = numbers.mapValues(stored, [](const APInt &bits) { return bits; });
  global = LLVM::GlobalOp::create(
      builder, builder.getUnknownLoc(), LLVM::LLVMArrayType::get(stored, size),
      /*isConstant=*/true, LLVM::Linkage::Private,
      "coll.constant." + std::to_string(constants.size()), value);
  global.setUnnamedAddr(LLVM::UnnamedAddr::Global);
  symbols.insert(global);
  return global;
}

LLVM::GlobalOp Runtime::getSite(Location loc) {
  std::string text = "unknown location";
  if (auto file = loc->findInstanceOf<FileLineColLoc>())
    text = (file.getFilename().getValue() + ":" + Twine(file.getLine()) + ":" +
            Twine(file.getColumn()))
               .str();
  LLVM::GlobalOp &site = sites[text];
  if (site)
    return site;
  OpBuilder builder(module.getContext());
  text.push_back('\0');
  site = LLVM::GlobalOp::create(
      builder, builder.getUnknownLoc(),
      LLVM::LLVMArrayType::get(builder.getI8Type(), text.size()),
      /*isConstant=*/true, LLVM::Linkage::Private,
      "coll.site." + std::to_string(sites.size()), builder.getStringAttr(text),
      /*alignment=*/1);
  site.setUnnamedAddr(LLVM::UnnamedAddr::Global);
  symbols.insert(site);
  return site;
}

} // namespace memopt::coll
