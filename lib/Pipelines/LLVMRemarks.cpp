//===- LLVMRemarks.cpp - Report MLIR's remarks through LLVM ---------------===//

#include "memopt/Pipelines/LLVMRemarks.h"

#include "memopt/Containers/Reports.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using memopt::containers::SourcePlace;
using mlir::remark::RemarkKind;

/// LLVM wants a function for each remark: the one called `name`, or any. It
/// needs one with debug info to show a line.
static Function *findFunction(Module &module, StringRef name) {
  Function *found = module.getFunction(name);
  if (found && !found->empty())
    return found;
  found = nullptr;
  for (Function &each : module)
    if (!each.empty() &&
        (!found || (each.getSubprogram() && !found->getSubprogram())))
      found = &each;
  return found;
}

static StringRef getNamedFunction(mlir::Location loc) {
  auto name = dyn_cast<mlir::NameLoc>(loc);
  return name ? name.getName().getValue() : "";
}

/// Returns the innermost place of `loc` that is not in the standard library.
static SourcePlace getUserPlace(mlir::Location loc) {
  SourcePlace found;
  loc->walk([&](mlir::Location each) {
    if (auto place = dyn_cast<mlir::FileLineColLoc>(each);
        place &&
        (!found.line || memopt::containers::getLibraryHeader(found.file)))
      found = {place.getFilename().str(), place.getLine(), place.getColumn()};
    return mlir::WalkResult::advance();
  });
  return found;
}

static DiagnosticLocation convert(const SourcePlace &place,
                                  Function &function) {
  DISubprogram *scope = function.getSubprogram();
  if (!place.line || !scope)
    return {};
  LLVMContext &context = function.getContext();
  DIFile *file =
      DIFile::get(context, place.file, scope->getUnit()->getDirectory());
  return DebugLoc(
      DILocation::get(context, place.line, place.column,
                      DILexicalBlockFile::get(context, scope, file, 0)));
}

void memopt::detail::reportRemark(Module &module, RemarkKind kind,
                                  StringRef pass, StringRef name,
                                  mlir::Location loc, StringRef message) {
  SourcePlace place = getUserPlace(loc);
  // Users cannot act on what happens to a container inside the library.
  if (!pass.starts_with("coll-") || !containers::getLibraryHeader(place.file))
    reportRemark(module, kind, pass, name, getNamedFunction(loc), place,
                 message);
}

void memopt::detail::reportRemark(Module &module, RemarkKind kind,
                                  StringRef pass, StringRef name,
                                  StringRef functionName,
                                  const SourcePlace &place, StringRef message) {
  Function *function = findFunction(module, functionName);
  if (!function)
    return;
  std::string passName = pass.str();
  auto report = [&]<typename Remark>() {
    Remark remark(passName.c_str(), name, convert(place, *function),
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
  reportError(module, getUserPlace(loc), message);
}

void memopt::detail::reportError(Module &module, const SourcePlace &place,
                                 StringRef message) {
  Function *function = findFunction(module, "");
  if (function && convert(place, *function).isValid())
    module.getContext().diagnose(DiagnosticInfoUnsupported(
        *function, message, convert(place, *function)));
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
  Forwarder(Module &module, const memopt::containers::Summary *summary)
      : module(module), summary(summary) {}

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
        (summary ? introduce(*summary, getUserPlace(loc)) : "") +
            memopt::detail::getMessage(remark));
  }

private:
  Module &module;
  const memopt::containers::Summary *summary;
};

} // namespace

void memopt::detail::forwardRemarks(mlir::MLIRContext &context, Module &module,
                                    const containers::Summary *summary) {
  LLVMContext &host = module.getContext();
  if (!host.getLLVMRemarkStreamer() &&
      !host.getDiagHandlerPtr()->isAnyRemarkEnabled())
    return;
  // The host filters them.
  const char *all = ".*";
  [[maybe_unused]] LogicalResult status =
      mlir::remark::enableOptimizationRemarks(
          context, std::make_unique<Forwarder>(module, summary),
          std::make_unique<mlir::remark::RemarkEmittingPolicyAll>(),
          {all, all, all, all, all});
  assert(succeeded(status) && "the forwarder needs no set-up");
}
