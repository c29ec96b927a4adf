//===- Plugin.cpp - The plugin for clang's front end ----------------------===//
//
// Leaves a summary of the standard containers in the module, and the thunks
// that may stand in for their members. It changes no code itself. Each of these
// is an argument, as in `-fplugin-arg-memopt-force`:
//
// - `any-order` is what `-fcoll-any-order` passes on.
// - `whole-program` says that no other file of the program is linked.
// - `only-ours` leaves a file alone unless it uses <memopt/collections.hpp>.
// - `force` is for tests. It makes every rewrite that is proved, even if it
//   does not pay, or a sanitizer or coverage is in use.
// - `show-errors` reports the errors that instantiating a model gives.
//
//===----------------------------------------------------------------------===//

#include "Models.h"
#include "Summarize.h"
#include "memopt/Containers/ModuleSummary.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;
using memopt::containers::Summary;

namespace memopt::frontend {

namespace {
class Consumer : public SemaConsumer {
public:
  Consumer(CompilerInstance &compiler, Summary summary, bool showsErrors)
      : compiler(compiler), summary(std::move(summary)),
        showsErrors(showsErrors) {}

  void HandleTranslationUnit(ASTContext &context) override;

private:
  const char *findObstacle();
  void emit(Decl *decl);

  CompilerInstance &compiler;
  Summary summary;
  bool showsErrors;
};

class Action : public PluginASTAction {
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &arguments) override {
    flags = arguments;
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef) override;

  std::vector<std::string> flags;
};
} // namespace

/// If the compile adds instrumentation that should see the program as it was
/// written, says which. Otherwise returns null.
static const char *findInstrumentation(const CompilerInstance &compiler) {
  if (!compiler.getLangOpts().Sanitize.empty())
    return "a sanitizer is in use";
  const CodeGenOptions &options = compiler.getCodeGenOpts();
  if (options.CoverageMapping || !options.CoverageNotesFile.empty() ||
      !options.CoverageDataFile.empty())
    return "coverage is being measured";
  return nullptr;
}

/// Returns why no container of the file may change, or null. A user who
/// requires lifting wants a sanitizer to check the lifted code, and not an
/// error.
const char *Consumer::findObstacle() {
  Preprocessor &preprocessor = compiler.getPreprocessor();
  if (const char *instrumentation = findInstrumentation(compiler);
      instrumentation && !summary.isForced && !summary.mustLift)
    return instrumentation;
  if (!preprocessor.getHeaderSearchInfo().getModuleMap().modules().empty())
    return "the file uses modules";
  for (StringRef macro : {"_GLIBCXX_DEBUG", "_GLIBCXX_PARALLEL"})
    if (preprocessor.isMacroDefined(macro))
      return "the library is in a debug or parallel mode";
  return nullptr;
}

/// Has the code generator emit `decl`, although nothing refers to it.
void Consumer::emit(Decl *decl) {
  decl->addAttr(UsedAttr::CreateImplicit(decl->getASTContext()));
  compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(decl));
}

void Consumer::HandleTranslationUnit(ASTContext &context) {
  if (compiler.getDiagnostics().hasErrorOccurred())
    return;
  Preprocessor &preprocessor = compiler.getPreprocessor();
  summary.mustLift =
      preprocessor.isMacroDefined("MEMOPT_REQUIRE_LIFT") ||
      llvm::is_contained(
          llvm::make_first_range(compiler.getPreprocessorOpts().Macros),
          "MEMOPT_REQUIRE_LIFT");
  if (const char *obstacle = findObstacle())
    summary.obstacle = obstacle;
  for (FunctionDecl *function :
       summarize(compiler.getSema(), summary, showsErrors))
    emit(function);
  // A lifted container would not check what these assertions check.
  if (preprocessor.isMacroDefined("_GLIBCXX_ASSERTIONS") && !summary.mustLift)
    for (containers::TypeSummary &type : summary.types)
      type.valueObstacle = "the library's assertions are on";
  // A sanitizer could not tell a pooled node that is free from one in use, nor
  // a shortcut's read of a whole block from a mistake. Coverage would miss the
  // calls that they save.
  if (const char *instrumentation = findInstrumentation(compiler);
      instrumentation && !summary.isForced) {
    for (containers::TypeSummary &type : summary.types)
      type.nodeObstacle = instrumentation;
    for (containers::ShortcutSummary &shortcut : summary.shortcuts)
      shortcut.thunk.clear();
  }
  if (summary.types.empty() && summary.shortcuts.empty() && !summary.isForLTO)
    return;

  std::string text = containers::printSummary(summary);
  QualType type =
      context.getStringLiteralArrayType(context.CharTy, text.size());
  SourceManager &sources = context.getSourceManager();
  SourceLocation location = sources.getLocForEndOfFile(sources.getMainFileID());
  auto *variable =
      VarDecl::Create(context, context.getTranslationUnitDecl(), location,
                      location, &context.Idents.get(containers::kSummaryName),
                      type, context.getTrivialTypeSourceInfo(type), SC_Static);
  variable->setInit(StringLiteral::Create(context, text,
                                          StringLiteralKind::Ordinary,
                                          /*Pascal=*/false, type, location));
  variable->addAttr(SectionAttr::CreateImplicit(context, "llvm.metadata"));
  variable->addAttr(NoDebugAttr::CreateImplicit(context));
  emit(variable);
}

std::unique_ptr<ASTConsumer>
Action::CreateASTConsumer(CompilerInstance &compiler, StringRef) {
  const LangOptions &language = compiler.getLangOpts();
  const llvm::Triple &target = compiler.getTarget().getTriple();
  clang::frontend::ActionKind action = compiler.getFrontendOpts().ProgramAction;
  bool makesCode = llvm::is_contained(
      {clang::frontend::EmitAssembly, clang::frontend::EmitBC,
       clang::frontend::EmitLLVM, clang::frontend::EmitObj},
      action);
  // A module's interface would hold the models once more for each importer.
  if (!language.CPlusPlus11 || language.ObjC || language.CUDA ||
      language.OpenCL || language.isCompilingModule() ||
      language.OpenMPIsTargetDevice || !target.isOSBinFormatELF() ||
      !target.isArch64Bit() || !target.isLittleEndian() || target.isX32() ||
      !compiler.getCodeGenOpts().OptimizationLevel ||
      (!makesCode && action != clang::frontend::GeneratePCH))
    return std::make_unique<ASTConsumer>();
  injectModels(compiler.getPreprocessor());
  if (!makesCode)
    return std::make_unique<ASTConsumer>();

  const CodeGenOptions &options = compiler.getCodeGenOpts();
  Summary summary;
  summary.isWholeProgram = llvm::is_contained(flags, "whole-program");
  summary.isForLTO = options.PrepareForLTO && !options.PrepareForThinLTO &&
                     !options.FatLTO && !summary.isWholeProgram;
  summary.hasExceptions = language.CXXExceptions;
  summary.allowsAnyOrder = llvm::is_contained(flags, "any-order");
  summary.wantsOnlyOurs = llvm::is_contained(flags, "only-ours");
  summary.isForced = llvm::is_contained(flags, "force");
  return std::make_unique<Consumer>(compiler, std::move(summary),
                                    llvm::is_contained(flags, "show-errors"));
}

static FrontendPluginRegistry::Add<Action>
    registration("memopt", "Describe the standard containers for mem-opt");

} // namespace memopt::frontend
