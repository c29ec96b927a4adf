//===- Export.cpp - From the LLVM dialect to LLVM IR ----------------------===//

#include "mlir/Target/LLVMIR/Export.h"
#include "Hooks.h"
#include "Notes.h"
#include "Translations.h"
#include "memopt/Target/LLVMIR.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/LLVMTranslationInterface.h"
#include "mlir/Target/LLVMIR/ModuleTranslation.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace memopt::detail;

/// Marks, during an export, the ops whose locations hold notes.
static constexpr StringLiteral kLocatedAttr = "memopt.located";

/// Reports the first op that upstream would crash on, or silently leave out.
static LogicalResult checkExportable(ModuleOp module) {
  SymbolTableCollection symbols;
  WalkResult result = module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isa_and_present<LLVMTranslationDialectInterface>(op->getDialect()) ||
        (isa<ModuleOp>(op) && op != module)) {
      op->emitOpError(
          "has no LLVM IR form; lower it to the LLVM dialect first");
      return WalkResult::interrupt();
    }
    auto address = dyn_cast<LLVM::AddressOfOp>(op);
    auto alias = dyn_cast_if_present<LLVM::AliasOp>(op->getParentOp());
    if (address && alias && address.getIFunc(symbols)) {
      emitError(alias.getLoc())
          << "cannot export '" << alias.getSymName()
          << "': upstream does not support an alias of an ifunc";
      return WalkResult::interrupt();
    }
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

static StringRef getName(ModuleOp module) {
  auto file = module.getLoc()->findInstanceOf<FileLineColLoc>();
  return file ? file.getFilename().getValue() : "module";
}

static std::unique_ptr<llvm::Module>
translate(ModuleOp module, llvm::LLVMContext &llvmContext, Process process) {
  if (failed(checkExportable(module)))
    return nullptr;
  splitRepeatedEdges(module);
  std::unique_ptr<llvm::Module> result;
  (void)guard(module.getLoc(), "export this module", process, [&] {
    result = translateModuleToLLVMIR(module, llvmContext, getName(module),
                                     /*disableVerification=*/true);
    return success(result != nullptr);
  });
  return result;
}

static LogicalResult reportInvalid(Location loc, StringRef faults) {
  return emitError(loc) << "cannot export this module: the result is invalid: "
                        << faults.trim().take_front(1000);
}

LogicalResult memopt::detail::verifyExported(const llvm::Module &module,
                                             Location loc) {
  std::string faults;
  llvm::raw_string_ostream stream(faults);
  return llvm::verifyModule(module, &stream) ? reportInvalid(loc, faults)
                                             : success();
}

/// Marks the ops that `collectLocated` must hear of, and returns them. A
/// terminator stands in for the arguments of its block.
static std::vector<Operation *> markLocated(ModuleOp view) {
  auto isPlain = [](Location loc) { return !isa<FusedLoc, CallSiteLoc>(loc); };
  auto name = StringAttr::get(view.getContext(), kLocatedAttr);
  std::vector<Operation *> marked;
  for (auto function : view.getOps<LLVM::LLVMFuncOp>())
    for (Block &block : function.getBody())
      for (Operation &op : block)
        if (!isPlain(op.getLoc()) ||
            (&op == &block.back() && block.getNumArguments())) {
          op.setDiscardableAttr(name, UnitAttr::get(view.getContext()));
          marked.push_back(&op);
        }
  return marked;
}

static void collectLocated(Operation *op,
                           ArrayRef<llvm::Instruction *> instructions,
                           LLVM::ModuleTranslation &translation,
                           const Remainder &remainder, ExportedView &result) {
  if (isa<LLVM::DbgValueOp, LLVM::DbgDeclareOp>(op)) {
    llvm::BasicBlock *block = translation.lookupBlock(op->getBlock());
    if (llvm::MDNode *note = findNote(op->getLoc(), remainder, kRecordKey))
      result.debugOps.push_back({note, isa<LLVM::DbgDeclareOp>(op),
                                 translation.lookupValue(op->getOperand(0)),
                                 block,
                                 block->empty() ? nullptr : &block->back()});
    return;
  }
  if (llvm::MDNode *note = findNote(op->getLoc(), remainder, kPlaceKey))
    for (llvm::Instruction *instruction : instructions)
      result.notes.emplace_back(instruction, note);
  if (op != &op->getBlock()->back())
    return;
  for (Value argument : op->getBlock()->getArguments())
    if (auto *phi = dyn_cast<llvm::PHINode>(translation.lookupValue(argument)))
      if (llvm::MDNode *note =
              findNote(argument.getLoc(), remainder, kPlaceKey))
        result.notes.emplace_back(phi, note);
}

FailureOr<ExportedView> memopt::detail::exportView(ModuleOp view,
                                                   const Remainder &remainder,
                                                   Process process) {
  ExportedView result;
  auto collect = [&](Operation *op, NamedAttribute attribute,
                     ArrayRef<llvm::Instruction *> instructions,
                     LLVM::ModuleTranslation &translation) {
    if (attribute.getName() == kLocatedAttr)
      collectLocated(op, instructions, translation, remainder, result);
    else if (llvm::MDNode *note = remainder.getNote(attribute.getValue());
             note && !instructions.empty())
      result.notes.emplace_back(instructions.back(), note);
  };
  llvm::SaveAndRestore hook(exportHook, ExportHook(collect));
  std::vector<Operation *> marked = markLocated(view);
  result.module = translate(view, remainder.module.getContext(), process);
  for (Operation *op : marked)
    op->removeDiscardableAttr(kLocatedAttr);
  if (!result.module)
    return failure();

  result.fingerprints = takeFingerprints(view, remainder);
  return result;
}

LogicalResult memopt::detail::verifyBodies(const ExportedView &view,
                                           Location loc) {
  std::string faults;
  llvm::raw_string_ostream stream(faults);
  for (llvm::Function &function : *view.module)
    if (!function.empty() && llvm::verifyFunction(function, &stream))
      return reportInvalid(loc, faults);
  return success();
}

std::unique_ptr<llvm::Module>
memopt::exportLLVMIR(ModuleOp module, llvm::LLVMContext &llvmContext) {
  if (!module->hasAttr(kRemainderAttr)) {
    std::unique_ptr<llvm::Module> result =
        translate(module, llvmContext, Process::Ours);
    if (!result || failed(verifyExported(*result, module.getLoc())))
      return nullptr;
    return result;
  }

  // Edited text can pair ops with a remainder that is not theirs.
  std::unique_ptr<llvm::Module> result;
  auto guarded = [&](function_ref<LogicalResult()> job) {
    return guard(module.getLoc(), "export this module", Process::Ours, job);
  };
  std::optional<Remainder> remainder;
  if (failed(guarded([&] {
        result = Remainder::loadModule(module, llvmContext);
        if (result)
          remainder.emplace(*result).loadTables();
        return success(result != nullptr);
      })))
    return nullptr;
  FailureOr<ExportedView> view = exportView(module, *remainder, Process::Ours);
  if (failed(view) || failed(guarded([&] {
        return mergeView(std::move(*view), *remainder, module.getLoc());
      }))) {
    // It may be too broken to destroy. Its context still owns it.
    std::ignore = result.release();
    return nullptr;
  }
  restoreUnnamed(*result);
  result->setModuleIdentifier(getName(module));
  return result;
}
