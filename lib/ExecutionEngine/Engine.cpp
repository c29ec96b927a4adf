//===- Engine.cpp - Compile a module, and call it in this process ---------===//
//
// A module becomes one object file, which ORC only links. ORC's own support for
// constructors and destructors is not used: it runs them inside its frames,
// over which a fault must not jump.
//
//===----------------------------------------------------------------------===//

#include "memopt/ExecutionEngine/Engine.h"

#include "Entries.h"
#include "memopt/Support/LLVMAnalyses.h"
#include "memopt/Target/LLVMIR.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/EHFrameRegistrationPlugin.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <dlfcn.h>
#include <map>

using namespace llvm;

namespace memopt::jit {

constexpr StringLiteral kStartSymbol = "memopt.jit.start";

//===----------------------------------------------------------------------===//
// Preparing LLVM IR
//===----------------------------------------------------------------------===//

static Constant *getAddress(LLVMContext &context, const void *address) {
  return ConstantExpr::getIntToPtr(
      ConstantInt::get(Type::getInt64Ty(context),
                       reinterpret_cast<uintptr_t>(address)),
      PointerType::getUnqual(context));
}

/// Removes a list of constructors or destructors, and returns it by priority.
static SmallVector<Constant *> takeList(Module &module, StringRef name) {
  GlobalVariable *list = module.getNamedGlobal(name);
  if (!list || !list->hasInitializer())
    return {};
  std::multimap<uint64_t, Constant *> rows;
  for (Value *row : list->getInitializer()->operands())
    if (auto *fields = dyn_cast<ConstantStruct>(row);
        fields && !fields->getOperand(1)->isNullValue())
      rows.emplace(cast<ConstantInt>(fields->getOperand(0))->getZExtValue(),
                   fields->getOperand(1));
  list->eraseFromParent();
  return to_vector(make_second_range(rows));
}

/// Adds a function that runs the constructors, and hands to `host` all that
/// would run when the process ends.
static void addStart(Module &module, const Host &host) {
  LLVMContext &context = module.getContext();
  IRBuilder<> builder(context);
  Type *pointer = builder.getPtrTy();
  Constant *handle = getAddress(context, &host);
  if (GlobalVariable *own = module.getNamedGlobal("__dso_handle"))
    own->replaceAllUsesWith(handle);
  auto callAtExit = [&](Value *function) {
    return builder.CreateCall(
        module.getOrInsertFunction("__cxa_atexit", builder.getInt32Ty(),
                                   pointer, pointer, pointer),
        {function, Constant::getNullValue(pointer), handle});
  };
  if (Function *atExit = module.getFunction("atexit");
      atExit && atExit->empty() &&
      atExit->getFunctionType() ==
          FunctionType::get(builder.getInt32Ty(), pointer, false)) {
    atExit->setLinkage(Function::InternalLinkage);
    builder.SetInsertPoint(BasicBlock::Create(context, "", atExit));
    builder.CreateRet(callAtExit(atExit->getArg(0)));
  }

  auto *type = FunctionType::get(builder.getVoidTy(), false);
  builder.SetInsertPoint(BasicBlock::Create(
      context, "",
      Function::Create(type, Function::ExternalLinkage, kStartSymbol, module)));
  for (Constant *destructor : takeList(module, "llvm.global_dtors"))
    callAtExit(destructor);
  for (Constant *constructor : takeList(module, "llvm.global_ctors"))
    builder.CreateCall(type, constructor);
  builder.CreateRetVoid();
}

static void addStackCheck(Function &function) {
  Module &module = *function.getParent();
  BasicBlock &entry = function.getEntryBlock();
  // A fixed slot must stay in the first block.
  BasicBlock::iterator start = entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &instruction :
       make_early_inc_range(make_range(start, entry.end())))
    if (auto *slot = dyn_cast<AllocaInst>(&instruction);
        slot && slot->isStaticAlloca())
      slot->moveBefore(start);

  IRBuilder<> builder(&entry, start);
  Type *word = builder.getInt64Ty();
  LoadInst *window = builder.CreateAlignedLoad(
      word, getAddress(module.getContext(), getStackWindow()), Align(8));
  window->setAtomic(AtomicOrdering::Unordered);
  Value *frame = builder.CreatePtrToInt(
      builder.CreateIntrinsic(Intrinsic::frameaddress, builder.getPtrTy(),
                              builder.getInt32(0)),
      word);
  Value *height = builder.CreateLShr(builder.CreateSub(frame, window), 16);
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      builder.CreateICmpUGE(height, builder.CreateAnd(window, 0xffff)), start,
      /*Unreachable=*/false));
  CallInst *check = builder.CreateCall(
      module.getOrInsertFunction(kCheckStackSymbol, builder.getVoidTy()));
  check->setOnlyAccessesInaccessibleMemory();
  check->setDoesNotThrow();
  check->addFnAttr(Attribute::Cold);
  for (Attribute::AttrKind promise :
       {Attribute::Memory, Attribute::WillReturn, Attribute::Speculatable})
    function.removeFnAttr(promise);
}

/// Checks the stack in each function that may be part of a recursion.
static void addStackChecks(Module &module) {
  SmallVector<Function *> checked;
  {
    CallGraph graph(module);
    for (auto component = scc_begin(&graph); !component.isAtEnd();
         ++component) {
      bool isCycle = component.hasCycle();
      for (CallGraphNode *node : *component) {
        Function *function = node->getFunction();
        if (!function || function->empty() ||
            function->hasFnAttribute(Attribute::Naked))
          continue;
        // As a loop, a runaway recursion would never end.
        if (isCycle)
          function->addFnAttr("disable-tail-calls", "true");
        if (isCycle || (!node->empty() && function->hasAddressTaken()))
          checked.push_back(function);
      }
    }
  }
  for (Function *function : checked)
    addStackCheck(*function);
}

static void adaptToHost(Module &module, const TargetMachine &machine) {
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  module.setPIELevel(PIELevel::Default);
  StripDebugInfo(module);
  // What the process defines may be far from the code.
  for (GlobalValue &global : module.global_values()) {
    if (global.isDeclarationForLinker()) {
      global.setVisibility(GlobalValue::DefaultVisibility);
      global.setDSOLocal(false);
    }
  }
  for (Function &function : module) {
    if (function.empty())
      continue;
    // A large frame must not reach over the end of the stack.
    function.addFnAttr("probe-stack", "inline-asm");
    StringRef cpu = function.getFnAttribute("target-cpu").getValueAsString();
    if (!cpu.empty() && cpu != "x86-64" && cpu != "generic")
      continue;
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("tune-cpu");
    if (Attribute own = function.getFnAttribute("target-features");
        own.isValid())
      function.addFnAttr("target-features", (machine.getTargetFeatureString() +
                                             "," + own.getValueAsString())
                                                .str());
  }
  if (Function *fault = module.getFunction(kFaultSymbol)) {
    fault->setDoesNotReturn();
    fault->addFnAttr(Attribute::Cold);
  }
  for (StringRef name : {"malloc", "calloc", "realloc"})
    if (Function *allocator =
            module.getFunction((kAllocatorPrefix + name).str()))
      allocator->setReturnDoesNotAlias();
  if (Function *allocator = module.getFunction(kAllocateBufferSymbol))
    allocator->setReturnDoesNotAlias();
}

static void optimize(Module &module, TargetMachine &machine, unsigned level) {
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.SLPVectorization = level >= 2;
  PassBuilder builder(&machine, tuning);
  memopt::LLVMAnalyses analyses(builder);
  const OptimizationLevel levels[] = {
      OptimizationLevel::O0, OptimizationLevel::O1, OptimizationLevel::O2,
      OptimizationLevel::O3};
  builder.buildPerModuleDefaultPipeline(levels[level])
      .run(module, analyses.modules);
}

//===----------------------------------------------------------------------===//
// Linking
//===----------------------------------------------------------------------===//

namespace {
/// Supplies the symbols that the module lacks, and notes those that it cannot.
class Resolver : public orc::DefinitionGenerator {
public:
  Error tryToGenerate(orc::LookupState &, orc::LookupKind, orc::JITDylib &dylib,
                      orc::JITDylibLookupFlags,
                      const orc::SymbolLookupSet &wanted) override {
    orc::SymbolMap found;
    for (const auto &[symbol, flags] : wanted) {
      std::string name = (*symbol).str();
      void *address = findHostSymbol(name);
      for (void *library : libraries)
        address = address ? address : dlsym(library, name.c_str());
      if (address)
        found[symbol] = {orc::ExecutorAddr::fromPtr(address),
                         JITSymbolFlags::Exported};
      else if (flags == orc::SymbolLookupFlags::RequiredSymbol)
        missing.push_back(name);
    }
    return found.empty() ? Error::success()
                         : dylib.define(orc::absoluteSymbols(std::move(found)));
  }

  SmallVector<void *> libraries;
  std::vector<std::string> missing;
};

/// Tells the host where the linker puts machine code.
class CodeLocator : public orc::ObjectLinkingLayer::Plugin {
public:
  explicit CodeLocator(Host &host) : host(host) {}

  void modifyPassConfig(orc::MaterializationResponsibility &,
                        jitlink::LinkGraph &,
                        jitlink::PassConfiguration &passes) override {
    passes.PostAllocationPasses.emplace_back([this](jitlink::LinkGraph &graph) {
      for (jitlink::Section &section : graph.sections())
        if (jitlink::SectionRange range(section);
            (section.getMemProt() & orc::MemProt::Exec) != orc::MemProt::None)
          host.addCode(range.getStart().getValue(), range.getEnd().getValue());
      return Error::success();
    });
  }
  Error notifyFailed(orc::MaterializationResponsibility &) override {
    return Error::success();
  }
  Error notifyRemovingResources(orc::JITDylib &, orc::ResourceKey) override {
    return Error::success();
  }
  void notifyTransferringResources(orc::JITDylib &, orc::ResourceKey,
                                   orc::ResourceKey) override {}

private:
  Host &host;
};

/// Turns LLVM's errors into MLIR's. Left alone, one would end the process.
struct ErrorForwarder : DiagnosticHandler {
  explicit ErrorForwarder(mlir::Location loc) : loc(loc) {}

  bool handleDiagnostics(const DiagnosticInfo &info) override {
    std::string text;
    raw_string_ostream stream(text);
    DiagnosticPrinterRawOStream printer(stream);
    if (info.getSeverity() == DS_Error) {
      info.print(printer);
      mlir::emitError(loc, StringRef(text).trim());
    }
    return true;
  }

  mlir::Location loc;
};
} // namespace

static Expected<std::unique_ptr<orc::LLJIT>>
createLinker(const orc::JITTargetMachineBuilder &target, Host &host) {
  auto createLayer = [&](orc::ExecutionSession &session)
      -> Expected<std::unique_ptr<orc::ObjectLayer>> {
    auto frames = orc::EHFrameRegistrationPlugin::Create(session);
    if (!frames)
      return frames.takeError();
    auto layer = std::make_unique<orc::ObjectLinkingLayer>(session);
    layer->addPlugin(std::move(*frames));
    layer->addPlugin(std::make_shared<CodeLocator>(host));
    return layer;
  };
  return orc::LLJITBuilder()
      .setJITTargetMachineBuilder(target)
      .setObjectLinkingLayerCreator(createLayer)
      .setLinkProcessSymbolsByDefault(false)
      .setPlatformSetUp(orc::setUpInactivePlatform)
      .create();
}

/// Reports each symbol at its first use.
static void reportMissing(mlir::ModuleOp module,
                          std::vector<std::string> names) {
  llvm::sort(names);
  for (const std::string &name : names) {
    auto uses = mlir::SymbolTable::getSymbolUses(
        mlir::StringAttr::get(module.getContext(), name), &module.getRegion());
    mlir::emitError(uses && !uses->empty() ? uses->begin()->getUser()->getLoc()
                                           : module.getLoc())
        << "undefined symbol '" << demangle(name) << "'";
  }
}

//===----------------------------------------------------------------------===//
// Engine
//===----------------------------------------------------------------------===//

Engine::Engine() = default;
Engine::~Engine() = default;

LogicalResult Engine::compile(mlir::ModuleOp module,
                              const EngineOptions &options) {
  mlir::Location loc = module.getLoc();
  auto report = [&](Error error) -> LogicalResult {
    return mlir::emitError(loc, toString(std::move(error)));
  };
  if (options.optLevel > 3)
    return mlir::emitError(loc, "the optimization level must be from 0 to 3");
  auto resolver = std::make_unique<Resolver>();
  for (const std::string &path : options.sharedLibraries) {
    void *library = dlopen(path.c_str(), RTLD_NOW);
    if (!library)
      return mlir::emitError(loc, dlerror());
    libraries.emplace_back(library, dlclose);
    resolver->libraries.push_back(library);
  }
  // This takes in the libraries that we link, and so the C++ runtime.
  resolver->libraries.push_back(RTLD_DEFAULT);

  auto target = orc::JITTargetMachineBuilder::detectHost();
  if (!target)
    return report(target.takeError());
  target->setRelocationModel(Reloc::PIC_).setCodeModel(CodeModel::Small);
  // Without optimization LLVM selects with FastISel, which has miscompiles.
  target->setCodeGenOptLevel(
      *CodeGenOpt::getLevel(std::max(options.optLevel, 1u)));
  target->getOptions().TrapUnreachable = true;
  auto machine = target->createTargetMachine();
  if (!machine)
    return report(machine.takeError());

  std::vector<Signature> signatures;
  if (failed(lowerWithEntries(module, host, signatures)))
    return failure();
  LLVMContext context;
  context.setDiagnosticHandler(std::make_unique<ErrorForwarder>(loc));
  std::unique_ptr<Module> exported = exportLLVMIR(module, context);
  if (!exported)
    return failure();
  const Triple &triple = exported->getTargetTriple();
  if (!triple.empty() &&
      (triple.getArch() != target->getTargetTriple().getArch() ||
       !(triple.isOSLinux() || triple.isOSUnknown())))
    return mlir::emitError(loc, "the module is for '")
           << triple.str() << "', not for this machine";
  size_t lowered = signatures.size();
  addNativeEntries(*exported, signatures);
  // A `func.func` named `exp` must not get the calls that LLVM makes of libm's.
  for (const Signature &signature : ArrayRef(signatures).take_front(lowered))
    if (llvm::Function *function = exported->getFunction(signature.symbol);
        function && function->hasLocalLinkage())
      function->setName(signature.symbol + ".local");
  addStackChecks(*exported);
  addStart(*exported, host);
  adaptToHost(*exported, **machine);
  optimize(*exported, **machine, options.optLevel);
  auto object = orc::SimpleCompiler(**machine)(*exported);
  if (!object)
    return report(object.takeError());
  if (context.getDiagHandlerPtr()->HasErrors)
    return failure();

  if (Error error = createLinker(*target, host).moveInto(code))
    return report(std::move(error));
  Resolver &notes = code->getMainJITDylib().addGenerator(std::move(resolver));
  auto errors = std::make_shared<std::string>();
  code->getExecutionSession().setErrorReporter(
      [errors](Error error) { *errors += toString(std::move(error)); });
  if (Error error = code->addObjectFile(std::move(*object)))
    return report(std::move(error));
  auto address = code->lookup(kStartSymbol);
  if (!address) {
    std::string cause = toString(address.takeError());
    if (notes.missing.empty())
      return mlir::emitError(loc, errors->empty() ? cause : *errors);
    reportMissing(module, notes.missing);
    return failure();
  }
  start = address->toPtr<void()>();

  for (Signature &signature : signatures) {
    Function &function = functions.emplace_back(Function{std::move(signature)});
    if (!function.obstacle.empty())
      continue;
    auto entry = code->lookup((kEntryPrefix + function.symbol).str());
    if (!entry)
      return report(entry.takeError());
    function.entry = entry->toPtr<void(const char *)>();
  }
  return success();
}

std::unique_ptr<Engine> Engine::create(mlir::ModuleOp module,
                                       const EngineOptions &options) {
  static std::once_flag once;
  std::call_once(once, [] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    InitializeNativeTargetAsmParser();
  });
  std::unique_ptr<Engine> engine(new Engine);
  return succeeded(engine->compile(module, options)) ? std::move(engine)
                                                     : nullptr;
}

std::optional<Fault> Engine::initialize() { return host.run(start).fault; }

std::string getSourceName(StringRef symbol) {
  std::string mangled = symbol.str();
  ItaniumPartialDemangler demangler;
  if (!symbol.starts_with("_Z") || demangler.partialDemangle(mangled.c_str()) ||
      !demangler.isFunction())
    return mangled;
  std::unique_ptr<char, Outcome::Free> name(
      demangler.getFunctionName(nullptr, nullptr));
  return name.get();
}

SmallVector<const Engine::Function *> Engine::find(StringRef name) const {
  SmallVector<const Function *> callable, others;
  for (const Function &function : functions)
    if (function.symbol == name)
      return {&function};
  for (const Function &function : functions)
    if (getSourceName(function.symbol) == name ||
        demangle(function.symbol) == name)
      (function.entry ? callable : others).push_back(&function);
  others.truncate(std::min<size_t>(others.size(), 1));
  return callable.empty() ? others : callable;
}

} // namespace memopt::jit
