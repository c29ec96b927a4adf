//===- Library.cpp - Recognize the standard library -----------------------===//

#include "Library.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace memopt::frontend {

bool isLibrary(const Decl *decl) {
  if (const auto *function = dyn_cast<FunctionDecl>(decl)) {
    if (function->getMostRecentDecl()->getTemplateSpecializationKind() ==
        TSK_ExplicitSpecialization)
      decl = function->getMostRecentDecl();
    else if (const FunctionDecl *pattern =
                 function->getTemplateInstantiationPattern(
                     /*ForDefinition=*/false))
      decl = pattern;
  }
  if (const auto *record = dyn_cast<CXXRecordDecl>(decl)) {
    const auto *special = dyn_cast<ClassTemplateSpecializationDecl>(record);
    if (const CXXRecordDecl *pattern =
            record->getTemplateInstantiationPattern())
      decl = pattern;
    else if (special && !special->isExplicitSpecialization())
      decl = special->getSpecializedTemplate();
  }
  // The presumed name is also right in a file that was preprocessed.
  PresumedLoc place = decl->getASTContext().getSourceManager().getPresumedLoc(
      decl->getLocation());
  return place.isValid() && (getLibraryHeader(place.getFilename()) ||
                             place.getFilename() == kModelsFile);
}

StringRef getIdentifier(const NamedDecl *decl) {
  return decl && decl->getIdentifier() ? decl->getName() : "";
}

bool isLibrary(const NamedDecl *decl, std::initializer_list<StringRef> names) {
  return llvm::is_contained(names, getIdentifier(decl)) && isLibrary(decl);
}

SmallVector<QualType> getTypeArguments(const Decl *decl) {
  const TemplateArgumentList *list = nullptr;
  if (const auto *record = dyn_cast<ClassTemplateSpecializationDecl>(decl))
    list = &record->getTemplateArgs();
  else if (const auto *function = dyn_cast<FunctionDecl>(decl))
    list = function->getTemplateSpecializationArgs();
  SmallVector<QualType> types;
  if (!list)
    return types;
  for (const TemplateArgument &argument : list->asArray())
    for (const TemplateArgument &each :
         argument.getKind() == TemplateArgument::Pack ? argument.pack_elements()
                                                      : ArrayRef(argument))
      if (each.getKind() == TemplateArgument::Type)
        types.push_back(each.getAsType());
  return types;
}

std::optional<unsigned> getContainerKind(const CXXRecordDecl *record) {
  using namespace __memopt;
  if (!isa_and_present<ClassTemplateSpecializationDecl>(record) ||
      !record->isInStdNamespace())
    return std::nullopt;
  return llvm::StringSwitch<std::optional<unsigned>>(record->getName())
      .Case("vector", IsVector)
      .Case("deque", IsVector | IsQueue)
      .Case("list", IsVector | IsQueue | IsList)
      .Case("unordered_set", 0)
      .Case("unordered_map", IsMap)
      .Case("set", IsTree)
      .Case("map", IsTree | IsMap)
      .Default(std::nullopt);
}

const CXXRecordDecl *getContainer(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition())
    return nullptr;
  record = record->getDefinition();
  const auto *space = dyn_cast<NamespaceDecl>(record->getDeclContext());
  if (getIdentifier(space) == "memopt" && record->getNumBases() == 1)
    return getContainer(record->bases_begin()->getType());
  return getContainerKind(record) ? record : nullptr;
}

bool isPlainString(const CXXRecordDecl *record) {
  if (!isLibrary(record, {"basic_string"}) || !record->hasDefinition() ||
      getIdentifier(dyn_cast<NamespaceDecl>(record->getDeclContext())) !=
          "__cxx11")
    return false;
  SmallVector<QualType> arguments = getTypeArguments(record);
  return arguments[0] == record->getASTContext().CharTy &&
         isLibrary(arguments[1]->getAsCXXRecordDecl(), {"char_traits"}) &&
         isLibrary(arguments[2]->getAsCXXRecordDecl(), {"allocator"});
}

DeclContext *findNamespace(const ASTContext &context,
                           std::initializer_list<StringRef> path) {
  DeclContext *space = context.getTranslationUnitDecl();
  for (StringRef name : path)
    space = findMember<NamespaceDecl>(space, name);
  return space;
}

QualType getMemberType(const DeclContext *within, StringRef name) {
  auto *found = findMember<TypedefNameDecl>(within, name);
  return found ? found->getUnderlyingType().getCanonicalType() : QualType();
}

static SmallVector<FunctionDecl *> getUsedAmong(const auto &decls) {
  SmallVector<FunctionDecl *> functions;
  for (Decl *decl : decls) {
    if (auto *generic = dyn_cast<FunctionTemplateDecl>(decl))
      llvm::append_range(functions, generic->specializations());
    else if (auto *function = dyn_cast<FunctionDecl>(decl))
      functions.push_back(function);
  }
  llvm::erase_if(functions, [](const FunctionDecl *each) {
    return !each->isUsed() && each->getTemplateSpecializationKind() !=
                                  TSK_ExplicitInstantiationDefinition;
  });
  return functions;
}

SmallVector<FunctionDecl *> getUsedMembers(const CXXRecordDecl *record) {
  return getUsedAmong(record->decls());
}

SmallVector<FunctionDecl *> getUsedFunctions(const DeclContext *space,
                                             DeclarationName name) {
  return space ? getUsedAmong(space->lookup(name))
               : SmallVector<FunctionDecl *>();
}

bool isSpecialized(const CXXRecordDecl *record) {
  return !isLibrary(record) ||
         !llvm::all_of(getUsedMembers(record), [](const FunctionDecl *each) {
           return each->isImplicit() || isLibrary(each);
         });
}

bool isPlainIterator(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (isLibrary(record,
                {"__normal_iterator", "reverse_iterator", "move_iterator"}))
    return isPlainIterator(getTypeArguments(record).front());
  return type->isPointerType() ||
         isLibrary(record, {"_Node_iterator", "_Node_const_iterator",
                            "_Rb_tree_iterator", "_Rb_tree_const_iterator",
                            "_List_iterator", "_List_const_iterator",
                            "_Deque_iterator"});
}

containers::SourcePlace getPlace(const ASTContext &context,
                                 SourceLocation location) {
  PresumedLoc place = context.getSourceManager().getPresumedLoc(location);
  if (place.isInvalid())
    return {};
  return {place.getFilename(), place.getLine(), place.getColumn()};
}

} // namespace memopt::frontend
