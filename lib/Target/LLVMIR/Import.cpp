//===- Import.cpp - From LLVM IR to the LLVM dialect ----------------------===//
//
// Known obstacles are set aside first. If upstream still fails, bisection finds
// the definitions that it fails on, and those are set aside too.
//
//===----------------------------------------------------------------------===//

#include "mlir/Target/LLVMIR/Import.h"
#include "AccessNames.h"
#include "Hooks.h"
#include "LargeZeros.h"
#include "Notes.h"
#include "Translations.h"
#include "View.h"
#include "memopt/Utils/Remarks.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Target/LLVMIR/ModuleImport.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace memopt::detail;

namespace {

/// One try at importing a module.
class Attempt {
public:
  Attempt(Remainder &remainder, MLIRContext *context, Process process)
      : remainder(remainder), context(context), process(process) {}

  /// Returns null after an error.
  OwningOpRef<ModuleOp> run(const SetAside &setAside);

private:
  void annotate(llvm::BasicBlock &block, llvm::BasicBlock &blockCopy,
                LLVM::ModuleImport &import);

  Remainder &remainder;
  MLIRContext *context;
  Process process;
  llvm::ValueToValueMapTy copies;
  MetadataFilter filter;
  AccessNamer namer{remainder.module};
  /// Of the last function that had a debug record.
  std::optional<llvm::DominatorTree> dominators;
};

class Importer {
public:
  Importer(Remainder &remainder, MLIRContext *context, Process process)
      : remainder(remainder), module(remainder.module), context(context),
        process(process), setAside(findObstacles(module)) {}

  OwningOpRef<ModuleOp> run();

private:
  std::string probe(ArrayRef<llvm::GlobalValue *> symbols);
  bool setAsideFailing(ArrayRef<llvm::GlobalValue *> symbols);
  void finish(ModuleOp view);

  Remainder &remainder;
  llvm::Module &module;
  MLIRContext *context;
  Process process;
  SetAside setAside;
};

} // namespace

static Location getFileLocation(llvm::Module &module, MLIRContext *context) {
  return FileLineColLoc::get(context, module.getModuleIdentifier(), 0, 0);
}

static Location getLocation(llvm::GlobalValue &symbol, MLIRContext *context) {
  SmallVector<llvm::DIGlobalVariableExpression *, 1> records;
  if (auto *global = dyn_cast<llvm::GlobalVariable>(&symbol))
    global->getDebugInfo(records);
  if (auto *variable = records.empty() ? nullptr : records[0]->getVariable();
      variable && variable->getLine())
    return FileLineColLoc::get(context, variable->getFilename(),
                               variable->getLine(), 1);
  auto *function = dyn_cast<llvm::Function>(&symbol);
  llvm::DISubprogram *source = function ? function->getSubprogram() : nullptr;
  return source ? FileLineColLoc::get(context, getPath(*source),
                                      source->getLine(), 1)
                : getFileLocation(*symbol.getParent(), context);
}

/// Gives notes to the ops of `block`, whose copy has just been imported.
void Attempt::annotate(llvm::BasicBlock &block, llvm::BasicBlock &blockCopy,
                       LLVM::ModuleImport &import) {
  llvm::Function &function = *block.getParent();
  for (auto [original, copy] : llvm::zip_equal(block, blockCopy)) {
    if (auto *phi = dyn_cast<llvm::PHINode>(&original)) {
      attachNotes(*phi, import.lookupValue(&copy), remainder);
      continue;
    }
    Operation *op = import.lookupOperation(&copy);
    if (!op)
      continue;
    attachNotes(original, op, remainder, filter);
    // Within a compiler, only a remark would show the names.
    if (process == Process::Ours || memopt::wantsRemarks(context))
      namer.attach(original, op);

    // Unlike an op, a record may name a value that does not dominate it.
    auto lookUp = [&, &user = original](llvm::Value *value) {
      if (!dominators || dominators->getRoot()->getParent() != &function)
        dominators.emplace(function);
      return dominators->dominates(value, &user)
                 ? import.lookupValue(copies.lookup(value))
                 : Value();
    };
    for (llvm::DbgRecord &record : original.getDbgRecordRange())
      importDebugRecord(record, op, remainder, lookUp);
  }
}

OwningOpRef<ModuleOp> Attempt::run(const SetAside &setAside) {
  llvm::Module &module = remainder.module;
  llvm::LLVMContext &llvmContext = module.getContext();
  std::unique_ptr<llvm::Module> view = makeView(module, setAside, copies);

  std::vector<std::pair<llvm::BasicBlock *, llvm::BasicBlock *>> blocks;
  unsigned kind = llvmContext.getMDKindID(kHookMetadata);
  for (llvm::Function &function : module)
    if (!function.empty() && !setAside.contains(&function))
      for (auto [block, copy] : llvm::zip_equal(
               function, *cast<llvm::Function>(copies[&function]))) {
        copy.back().setMetadata(
            kind, llvm::MDTuple::get(llvmContext,
                                     toMetadata(llvmContext, blocks.size())));
        blocks.emplace_back(&block, &copy);
      }
  auto onTerminator = [&](llvm::MDNode *node, LLVM::ModuleImport &import) {
    auto [block, copy] = blocks[getNumber(node, 0)];
    annotate(*block, *copy, import);
  };
  llvm::SaveAndRestore hook(importHook, ImportHook(onTerminator));

  OwningOpRef<ModuleOp> result;
  LogicalResult status = guard(
      getFileLocation(module, context), "import this module", process, [&] {
        result = translateLLVMIRToModule(std::move(view), context,
                                         /*emitExpensiveWarnings=*/false,
                                         /*dropDICompositeTypeElements=*/false,
                                         /*loadAllDialects=*/false);
        if (result)
          restoreLargeZeros(*result);
        return success(result && succeeded(verify(*result)));
      });
  return succeeded(status) ? std::move(result) : nullptr;
}

/// Returns why `symbols` cannot go through MLIR and back, or an empty string.
std::string Importer::probe(ArrayRef<llvm::GlobalValue *> symbols) {
  // A table of labels is no use without their function, so those stay together.
  SetAside kept;
  for (llvm::GlobalValue *symbol : symbols)
    kept[symbol];
  closeOverBlockAddresses(module, kept);
  SetAside others = setAside;
  for (llvm::GlobalValue &symbol : module.global_values())
    if (!kept.contains(&symbol))
      others[&symbol];

  std::string reason;
  ScopedDiagnosticHandler listen(context, [&](Diagnostic &diag) {
    if (reason.empty() && diag.getSeverity() == DiagnosticSeverity::Error)
      reason = StringRef(diag.str()).split('\n').first.take_front(200);
  });
  Remainder scratch(module);
  OwningOpRef<ModuleOp> view = Attempt(scratch, context, process).run(others);
  if (view)
    if (FailureOr<ExportedView> exported = exportView(*view, scratch, process);
        succeeded(exported) &&
        succeeded(verifyBodies(*exported, view->getLoc())))
      return "";
  return "upstream fails on it: " + reason;
}

/// Returns whether any of `symbols` had to be set aside.
bool Importer::setAsideFailing(ArrayRef<llvm::GlobalValue *> symbols) {
  std::string reason = symbols.empty() ? "" : probe(symbols);
  if (reason.empty())
    return false;
  if (symbols.size() == 1) {
    setAside.try_emplace(symbols.front(), reason);
    closeOverBlockAddresses(module, setAside);
    return true;
  }
  bool inFirstHalf = setAsideFailing(symbols.take_front(symbols.size() / 2));
  return setAsideFailing(symbols.drop_front(symbols.size() / 2)) || inFirstHalf;
}

void Importer::finish(ModuleOp view) {
  view->setLoc(getFileLocation(module, context));
  for (Operation &op : view.getOps()) {
    auto named = dyn_cast<SymbolOpInterface>(op);
    llvm::GlobalValue *symbol =
        named ? module.getNamedValue(named.getName()) : nullptr;
    // Without debug info, a diagnostic can still name the file.
    Location loc = symbol ? getLocation(*symbol, context) : view.getLoc();
    op.walk([&](Operation *nested) {
      if (!isa<FusedLoc>(nested->getLoc()))
        nested->setLoc(loc);
    });
    if (!symbol)
      continue;
    if (setAside.contains(symbol) && !symbol->isDeclaration())
      op.setDiscardableAttr(kSetAsideAttr, UnitAttr::get(context));
    if (auto *function = dyn_cast<llvm::Function>(symbol)) {
      Remainder::Symbol &entry = remainder.symbols[symbol->getName()];
      entry.writes = countWrites(*function);
      entry.lostAttributes = noteLostAttributes(*function, &op);
    }
  }
  for (const auto &[name, fingerprint] : takeFingerprints(view, remainder))
    remainder.symbols[name].fingerprint = fingerprint;

  for (const auto &[symbol, reason] : setAside) {
    // Such a variable has an entry only if the view declares it.
    if (reason.empty() && !remainder.symbols.contains(symbol->getName()))
      continue;
    remainder.symbols[symbol->getName()].isSetAside = true;
    if (!symbol->isDeclaration())
      emitRemark(NameLoc::get(StringAttr::get(context, symbol->getName()),
                              getLocation(*symbol, context)))
          << "'" << symbol->getName() << "' is left as it is: "
          << (reason.empty() ? "the module has too much data for its code"
                             : reason);
  }
}

OwningOpRef<ModuleOp> Importer::run() {
  OwningOpRef<ModuleOp> view;
  auto attempt = [&](bool reportsErrors) {
    // Upstream's warnings are about what the remainder keeps.
    ScopedDiagnosticHandler filter(context, [&](Diagnostic &diag) {
      return failure(reportsErrors &&
                     diag.getSeverity() == DiagnosticSeverity::Error);
    });
    view = Attempt(remainder, context, process).run(setAside);
  };
  attempt(/*reportsErrors=*/false);

  // Upstream imports any intrinsic, but cannot export them all.
  SmallVector<llvm::GlobalValue *> suspects;
  if (view) {
    for (auto function : view->getOps<LLVM::LLVMFuncOp>())
      if (llvm::any_of(function.getBody().getOps(),
                       llvm::IsaPred<LLVM::CallIntrinsicOp>))
        suspects.push_back(module.getNamedValue(function.getName()));
  } else if (probe({}).empty()) {
    for (llvm::GlobalValue &symbol : module.global_values())
      if (!setAside.contains(&symbol))
        suspects.push_back(&symbol);
  }
  if (setAsideFailing(suspects) || !view)
    attempt(/*reportsErrors=*/true);
  if (view)
    finish(*view);
  return view;
}

OwningOpRef<ModuleOp> memopt::detail::importView(Remainder &remainder,
                                                 MLIRContext *context,
                                                 Process process) {
  context->loadDialect<DLTIDialect, LLVM::LLVMDialect>();
  return Importer(remainder, context, process).run();
}
