//===- Models.cpp - Instantiate the models --------------------------------===//

#include "Models.h"

#include "Library.h"

using namespace clang;

/// The text of runtime/Models.
extern const char memoptModels[];

namespace memopt::frontend {

namespace {
class Injector : public PPCallbacks {
public:
  explicit Injector(Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  /// The first is for the line markers of a file that was preprocessed. It is
  /// also called on entering a real file, but too early to add tokens.
  void FileChanged(SourceLocation location, FileChangeReason reason,
                   SrcMgr::CharacteristicKind, FileID) override {
    if (reason == EnterFile &&
        preprocessor.getSourceManager().getFileOffset(location))
      enter(location);
  }
  void LexedFileChanged(FileID file, LexedFileChangeReason reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (reason == LexedFileChangeReason::EnterFile)
      enter(preprocessor.getSourceManager().getLocForStartOfFile(file));
  }

private:
  void enter(SourceLocation location);

  Preprocessor &preprocessor;
  std::vector<Token> tokens;
};
} // namespace

void Injector::enter(SourceLocation location) {
  SourceManager &sources = preprocessor.getSourceManager();
  if (!tokens.empty())
    return;
  PresumedLoc place = sources.getPresumedLoc(location);
  if (place.isInvalid() ||
      !llvm::is_contained({"bits/stl_vector.h", "bits/stl_deque.h",
                           "bits/stl_list.h", "bits/hashtable.h",
                           "bits/stl_tree.h", "bits/basic_string.h",
                           "bits/stl_algo.h"},
                          getLibraryHeader(place.getFilename()).value_or("")))
    return;
  // A precompiled header may have them already.
  if (preprocessor.getIdentifierInfo("__memopt")->isFromAST())
    return;

  llvm::MemoryBufferRef text(memoptModels, kModelsFile);
  FileID file = sources.createFileID(text, SrcMgr::C_System);
  // Not even `-Wsystem-headers` warns about text that the user did not include.
  DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
  SourceLocation start = sources.getLocForStartOfFile(file);
  diagnostics.pushMappings(start);
  diagnostics.setSeverityForAll(diag::Flavor::WarningOrError,
                                diag::Severity::Ignored, start);
  diagnostics.popMappings(sources.getLocForEndOfFile(file));

  Lexer lexer(file, text, sources, preprocessor.getLangOpts());
  bool isDirective = false;
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    if (token.isAtStartOfLine())
      isDirective = token.is(tok::hash);
    if (isDirective)
      continue;
    if (token.is(tok::raw_identifier))
      preprocessor.LookUpIdentifierInfo(token);
    tokens.push_back(token);
  }
  preprocessor.EnterTokenStream(tokens, /*DisableMacroExpansion=*/true,
                                /*IsReinject=*/false);
}

void injectModels(Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<Injector>(preprocessor));
}

Models::Models(Sema &sema, bool showsErrors)
    : sema(sema), context(sema.getASTContext()),
      space(findMember<NamespaceDecl>(context.getTranslationUnitDecl(),
                                      "__memopt")),
      tags(findMember<NamespaceDecl>(space, "member")),
      errors(sema.getDiagnostics()),
      wereSuppressed(sema.getDiagnostics().getSuppressAllDiagnostics()) {
  sema.getDiagnostics().setSuppressAllDiagnostics(!showsErrors);
  // The file's scope has been left, but a builtin that an implicit member needs
  // is declared there.
  sema.TUScope = sema.getCurScope();
}

Models::~Models() {
  sema.getDiagnostics().setSuppressAllDiagnostics(wereSuppressed);
  sema.TUScope = nullptr;
}

QualType Models::specialize(DeclContext *within, StringRef name,
                            ArrayRef<TemplateArgument> arguments) {
  SourceLocation location = space->getLocation();
  TemplateArgumentListInfo list(location, location);
  for (const TemplateArgument &argument : arguments) {
    if (argument.getKind() == TemplateArgument::Type &&
        argument.getAsType().isNull())
      return {};
    list.addArgument(
        sema.getTrivialTemplateArgumentLoc(argument, QualType(), location));
  }
  QualType type = sema.CheckTemplateIdType(
      ElaboratedTypeKeyword::None,
      TemplateName(findMember<ClassTemplateDecl>(within, name)), location, list,
      /*Scope=*/nullptr, /*ForNestedNameSpecifier=*/false);
  return type.isNull() ? type : type.getCanonicalType();
}

QualType Models::specialize(StringRef name,
                            ArrayRef<TemplateArgument> arguments) {
  return specialize(space, name, arguments);
}

QualType Models::makeList(ArrayRef<QualType> types) {
  return specialize("List", llvm::to_vector_of<TemplateArgument>(types));
}

TemplateArgument Models::makeNumber(uint64_t number) {
  return {context, context.MakeIntValue(number, context.UnsignedIntTy),
          context.UnsignedIntTy};
}

FunctionDecl *Models::require(QualType type, StringRef name) {
  if (type.isNull() || !sema.isCompleteType(space->getLocation(), type))
    return nullptr;
  auto *function = findMember<FunctionDecl>(type->getAsCXXRecordDecl(), name);
  if (function)
    sema.MarkFunctionReferenced(space->getLocation(), function);
  return function;
}

/// Returns what the models call `function`.
static StringRef getModelName(const FunctionDecl *function) {
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(function))
    return isa<CXXConstructorDecl>(function) ? "construct" : "destroy";
  switch (function->getOverloadedOperator()) {
  case OO_Equal:
    return "assignment";
  case OO_Subscript:
    return "subscript";
  case OO_EqualEqual:
    return "equality";
  case OO_Plus:
    return "plus";
  case OO_Less:
    return "less";
  case OO_Greater:
    return "greater";
  case OO_Spaceship:
    return "spaceship";
  default:
    return getIdentifier(function);
  }
}

/// The first stands for `this`, if the function has one.
static SmallVector<QualType> getParameters(const FunctionDecl *function) {
  SmallVector<QualType> parameters;
  if (const auto *method = dyn_cast<CXXMethodDecl>(function);
      method && method->isInstance())
    parameters.push_back(function->getASTContext().getLValueReferenceType(
        method->getFunctionObjectParameterType()));
  llvm::append_range(
      parameters,
      function->getType()->castAs<FunctionProtoType>()->param_types());
  return parameters;
}

QualType Models::getTag(const FunctionDecl *member) {
  StringRef name = getModelName(member);
  auto *tag = name.empty() ? nullptr : findMember<TypeDecl>(tags, name);
  if (!tag)
    return {};
  QualType type = context.getCanonicalTypeDeclType(tag);
  return member->getPrimaryTemplate() ? specialize(tags, "generic", {type})
                                      : type;
}

FunctionDecl *Models::bind(QualType model, const FunctionDecl *member) {
  if (!isLibrary(member) || member->isVariadic())
    return nullptr;
  return require(
      specialize("Bind", {model, getTag(member), member->getReturnType(),
                          makeList(getParameters(member))}),
      "call");
}

FunctionDecl *Models::requireTwin(QualType model,
                                  const FunctionDecl *original) {
  StringRef name = getModelName(original);
  if (name.empty() || model.isNull() ||
      !sema.isCompleteType(space->getLocation(), model))
    return nullptr;
  auto isSame = [&](QualType a, QualType b) {
    return context.hasSameUnqualifiedType(a, b);
  };
  for (NamedDecl *each :
       model->getAsCXXRecordDecl()->lookup(&context.Idents.get(name))) {
    auto *twin = dyn_cast<FunctionDecl>(each);
    if (twin && isSame(twin->getReturnType(), original->getReturnType()) &&
        llvm::equal(getParameters(twin), getParameters(original), isSame) &&
        isLibrary(original)) {
      sema.MarkFunctionReferenced(space->getLocation(), twin);
      return twin;
    }
  }
  return nullptr;
}

SmallVector<FunctionDecl *> Models::requireAllocator() {
  SmallVector<FunctionDecl *> functions;
  for (StringRef name : {"malloc", "calloc", "realloc", "free", "fault"})
    functions.push_back(findMember<FunctionDecl>(
        space, (containers::kAllocatorPrefix + name).str()));
  return functions;
}

bool Models::instantiate() {
  do
    sema.PerformPendingInstantiations();
  while (sema.DefineUsedVTables());
  return !errors.hasErrorOccurred();
}

} // namespace memopt::frontend
