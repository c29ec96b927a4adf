//===- Checker.cpp - Put the checker into a module ------------------------===//

#include "Checker.h"

#include "memopt/RuntimeLibrary/Bitcode.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace mlir;

namespace memopt::check {

static constexpr StringLiteral kPrefix = "mem.check.";
static constexpr StringLiteral kTables = "mem.check.memCheckTables";

/// Keeps `function` from calling `memcpy` or `memset`, which may be the
/// program's own, and so call the checker.
static void inlineCopies(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    auto *call = dyn_cast<llvm::MemIntrinsic>(&instruction);
    SmallVector<llvm::Type *> types;
    if (!call || isa<llvm::MemMoveInst>(call) ||
        !isa<llvm::ConstantInt>(call->getLength()) ||
        !llvm::Intrinsic::getIntrinsicSignature(call->getCalledFunction(),
                                                types))
      continue;
    call->setCalledFunction(llvm::Intrinsic::getOrInsertDeclaration(
        function.getParent(),
        isa<llvm::MemSetInst>(call) ? llvm::Intrinsic::memset_inline
                                    : llvm::Intrinsic::memcpy_inline,
        types));
  }
}

FailureOr<Runtime> Runtime::load(ModuleOp module) {
  if (module.lookupSymbol(kTables))
    return emitError(module.getLoc(), "the module is instrumented already");
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> source = loadRuntime(kCheckRuntime, context);
  const llvm::Triple &host = source->getTargetTriple();
  if (auto name = module->getAttrOfType<StringAttr>(
          LLVM::LLVMDialect::getTargetTripleAttrName());
      name && !name.empty()) {
    llvm::Triple target(llvm::Triple::normalize(name.getValue()));
    if (target.getArch() != host.getArch() || target.getOS() != host.getOS() ||
        target.isX32())
      return emitError(module.getLoc())
             << "cannot instrument code for '" << name.getValue()
             << "': the checker was built for '" << host.str() << "'";
  }

  llvm::for_each(*source, inlineCopies);
  for (llvm::GlobalObject &object : source->global_objects()) {
    if (!object.isDeclaration() || object.getName().starts_with("memCheck"))
      object.setName(kPrefix + object.getName());
    if (!object.isDeclaration())
      object.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  Runtime runtime;
  runtime.code = importRuntime(std::move(source), module.getContext());
  return runtime;
}

/// Makes `call` indirect, since the program may declare the callee with another
/// type.
static void callByAddress(LLVM::CallOp call) {
  OpBuilder builder(call);
  call->insertOperands(
      0, {LLVM::AddressOfOp::create(builder, call.getLoc(),
                                    builder.getType<LLVM::LLVMPointerType>(),
                                    call.getCalleeAttr())});
  ++call.getProperties().operandSegmentSizes[0];
  call.removeCalleeAttr();
}

static bool isLocal(Operation *symbol) {
  auto linkage = symbol->getAttrOfType<LLVM::LinkageAttr>("linkage");
  return linkage &&
         llvm::is_contained({LLVM::Linkage::Internal, LLVM::Linkage::Private},
                            linkage.getLinkage());
}

void Runtime::moveInto(ModuleOp module, StringRef tables) {
  OpBuilder builder(module.getContext());
  code->walk([&](Operation *op) {
    op->setLoc(builder.getUnknownLoc());
    if (auto call = dyn_cast<LLVM::CallOp>(op);
        call && call.getCallee() && !call.getCallee()->starts_with(kPrefix))
      callByAddress(call);
  });

  SmallVector<Operation *> parts =
      llvm::filter_to_vector(llvm::make_pointer_range(code->getOps()),
                             llvm::IsaPred<LLVM::LLVMFuncOp, LLVM::GlobalOp>);
  SymbolTable symbols(module);
  // A local symbol would hide libc's. Renaming fails only below an op of
  // unknown meaning, which LLVM cannot take.
  for (Operation *part : parts)
    if (Operation *own = symbols.lookup(SymbolTable::getSymbolName(part));
        own && isLocal(own))
      (void)symbols.renameToUnique(own, {});

  for (Operation *op : parts) {
    StringRef name = SymbolTable::getSymbolName(op);
    if (symbols.lookup(name))
      continue;
    op->remove();
    symbols.insert(op);
    if (name == kTables) {
      auto global = cast<LLVM::GlobalOp>(op);
      global.setGlobalType(
          LLVM::LLVMArrayType::get(builder.getI8Type(), tables.size()));
      global.setValueAttr(builder.getStringAttr(tables));
      global.setLinkage(LLVM::Linkage::Internal);
      global.setDsoLocal(true);
    } else if (name.consume_front(kPrefix) && name.consume_front("memCheck")) {
      functions[name] = cast<LLVM::LLVMFuncOp>(op);
    }
  }
}

} // namespace memopt::check
