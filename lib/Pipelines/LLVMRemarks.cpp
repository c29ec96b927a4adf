//===- LLVMRemarks.cpp - Report MLIR's remarks through LLVM ---------------===//

#include "memopt/Pipelines/LLVMRemarks.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using mlir::remark::RemarkKind;

/// LLVM wants a function for each remark: the one that `loc` names, or any.
static Function *findFunction(Module &module, mlir::Location loc) {
  auto name = dyn_cast<mlir::NameLoc>(loc);
  Function *named = name ? module.getFunction(name.getName()) : nullptr;
  if (named && !named->empty())
    return named;
  auto found = find_if(module, [](Function &each) { return !each.empty(); });
  return found == module.end() ? nullptr : &*found;
}

static DiagnosticLocation convert(mlir::Location loc, Function &function) {
  auto place = loc->findInstanceOf<mlir::FileLineColLoc>();
  DISubprogram *scope = function.getSubprogram();
  if (!place || !place.getLine() || !scope)
    return {};
  LLVMContext &context = function.getContext();
  DIFile *file = DIFile::get(context, place.getFilename().getValue(),
                             scope->getUnit()->getDirectory());
  return DebugLoc(
      DILocation::get(context, place.getLine(), place.getColumn(),
                      DILexicalBlockFile::get(context, scope, file, 0)));
}

void memopt::detail::reportRemark(Module &module, RemarkKind kind,
                                  StringRef pass, StringRef name,
                                  mlir::Location loc, StringRef message) {
  Function *function = findFunction(module, loc);
  if (!function)
    return;
  std::string passName = pass.str();
  auto report = [&]<typename Remark>() {
    Remark remark(passName.c_str(), name, convert(loc, *function),
                  &function->getEntryBlock());
    remark.insert(message);
    module.getContext().diagnose(remark);
  };
  if (kind == RemarkKind::RemarkPassed)
    report.operator()<OptimizationRemark>();
  else if (kind == RemarkKind::RemarkAnalysis)
    report.operator()<OptimizationRemarkAnalysis>();
  else
    report.operator()<OptimizationRemarkMissed>();
}

void memopt::detail::reportError(Module &module, mlir::Location loc,
                                 StringRef message) {
  Function *function = findFunction(module, loc);
  if (function && convert(loc, *function).isValid())
    module.getContext().diagnose(
        DiagnosticInfoUnsupported(*function, message, convert(loc, *function)));
  else
    module.getContext().emitError(message);
}

std::string
memopt::detail::getMessage(const mlir::remark::detail::Remark &remark) {
  std::string message;
  for (const auto &argument : remark.getArgs()) {
    message += message.empty() ? "" : "; ";
    if (argument.key != "Remark" && argument.key != "Reason")
      message += argument.key + ": ";
    message += argument.val;
  }
  return message;
}

namespace {

class Forwarder : public mlir::remark::detail::MLIRRemarkStreamerBase {
public:
  explicit Forwarder(Module &module) : module(module) {}

  void streamOptimizationRemark(
      const mlir::remark::detail::Remark &remark) override {
    remarks::Type type = remark.getRemarkType();
    mlir::Location loc = remark.getLocation();
    memopt::detail::reportRemark(
        module,
        type == remarks::Type::Passed     ? RemarkKind::RemarkPassed
        : type == remarks::Type::Analysis ? RemarkKind::RemarkAnalysis
                                          : RemarkKind::RemarkMissed,
        remark.getCategoryName(), remark.getRemarkName(),
        mlir::NameLoc::get(
            mlir::StringAttr::get(loc.getContext(), remark.getFunction()), loc),
        memopt::detail::getMessage(remark));
  }

private:
  Module &module;
};

} // namespace

void memopt::detail::forwardRemarks(mlir::MLIRContext &context,
                                    Module &module) {
  LLVMContext &host = module.getContext();
  if (!host.getLLVMRemarkStreamer() &&
      !host.getDiagHandlerPtr()->isAnyRemarkEnabled())
    return;
  // The host filters them.
  const char *all = ".*";
  [[maybe_unused]] LogicalResult status =
      mlir::remark::enableOptimizationRemarks(
          context, std::make_unique<Forwarder>(module),
          std::make_unique<mlir::remark::RemarkEmittingPolicyAll>(),
          {all, all, all, all, all});
  assert(succeeded(status) && "the forwarder needs no set-up");
}
