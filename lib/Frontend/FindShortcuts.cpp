//===- FindShortcuts.cpp - Match library functions with shortcuts ---------===//

#include "FindShortcuts.h"

#include "Elements.h"
#include "Library.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace memopt::frontend {

namespace {
class ShortcutFinder {
public:
  ShortcutFinder(ASTContext &context, Models &models)
      : context(context), models(models) {}

  void addStrings();
  void addLinks();
  void addPartitions();
  void addSearches();

  SmallVector<Shortcut> found;

private:
  SmallVector<FunctionDecl *> getUsed(DeclarationName name) {
    return getUsedFunctions(findNamespace(context, {"std"}), name);
  }
  SmallVector<FunctionDecl *> getUsed(StringRef name) {
    return getUsed(&context.Idents.get(name));
  }
  void add(QualType model, const FunctionDecl *original);
  QualType specializeScan(StringRef name, SmallVector<TemplateArgument> types,
                          FunctionDecl *original);
  FunctionDecl *label(FunctionDecl *function);

  ASTContext &context;
  Models &models;
  unsigned labelCount = 0;
};
} // namespace

void ShortcutFinder::add(QualType model, const FunctionDecl *original) {
  if (FunctionDecl *thunk = models.requireTwin(model, original))
    found.push_back({original, thunk});
}

void ShortcutFinder::addStrings() {
  for (const FunctionDecl *hash : getUsed("_Hash_bytes"))
    add(models.specialize("TextHash", {QualType(context.VoidTy)}), hash);

  QualType string = getMemberType(findNamespace(context, {"std"}), "string");
  const CXXRecordDecl *record =
      string.isNull() ? nullptr : string->getAsCXXRecordDecl();
  if (!isPlainString(record) || isSpecialized(record->getDefinition()) ||
      isSpecialized(getMemberType(record->getDefinition(), "allocator_type")
                        ->getAsCXXRecordDecl()))
    return;
  QualType model = models.specialize("Strings", {string});
  for (const FunctionDecl *member : getUsedMembers(record->getDefinition()))
    add(model, member);
  for (OverloadedOperatorKind kind :
       {OO_Plus, OO_EqualEqual, OO_Less, OO_Greater, OO_Spaceship})
    for (const FunctionDecl *function :
         getUsed(context.DeclarationNames.getCXXOperatorName(kind)))
      add(kind == OO_Spaceship
              ? models.specialize("OrderedStrings",
                                  {string, function->getReturnType()})
              : model,
          function);
}

void ShortcutFinder::addLinks() {
  for (const FunctionDecl *step : getUsed("_Rb_tree_increment"))
    add(models.specialize("TreeLinks", {step->getReturnType()}), step);
  if (const auto *node = findMember<CXXRecordDecl>(
          findNamespace(context, {"std", "__detail"}), "_List_node_base");
      node && node->hasDefinition())
    for (const FunctionDecl *member : getUsedMembers(node->getDefinition()))
      add(models.specialize("ListLinks",
                            {QualType(context.getCanonicalTagType(node))}),
          member);
}

/// If `iterator` is that of a vector or a string, returns the type of the
/// elements.
static QualType getContiguousElement(QualType iterator) {
  const CXXRecordDecl *record = iterator->getAsCXXRecordDecl();
  if (!isLibrary(record, {"__normal_iterator"}))
    return {};
  SmallVector<QualType> types = getTypeArguments(record);
  return types[0]->isPointerType() && isLibrary(types[1]->getAsCXXRecordDecl(),
                                                {"vector", "basic_string"})
             ? types[0]->getPointeeType()
             : QualType();
}

QualType ShortcutFinder::specializeScan(StringRef name,
                                        SmallVector<TemplateArgument> types,
                                        FunctionDecl *original) {
  types.emplace_back(original, context.getPointerType(original->getType()));
  return models.specialize(name, types);
}

/// The code generator numbers the lambdas in a symbol as it meets them. A
/// function that only this file can name gets a symbol that we can know, that
/// of `__memopt::local<N>`.
FunctionDecl *ShortcutFinder::label(FunctionDecl *function) {
  if (function && !function->isExternallyVisible())
    function->addAttr(AsmLabelAttr::CreateImplicit(
        context,
        ("_ZN8__memopt5localILj" + Twine(labelCount++) + "EEEvv").str()));
  return function;
}

void ShortcutFinder::addPartitions() {
  for (FunctionDecl *original : getUsed("__unguarded_partition")) {
    SmallVector<QualType> types = getTypeArguments(original);
    QualType element = types[0]->isPointerType()
                           ? types[0]->getPointeeType()
                           : getContiguousElement(types[0]);
    if (element.isNull() || !swapsQuietly(element, original) ||
        !types[1].isTriviallyCopyConstructibleType(context))
      continue;
    QualType model =
        specializeScan("Partition", {types[0], types[1]}, original);
    if (FunctionDecl *thunk = label(models.requireTwin(model, original)))
      found.push_back({original, thunk, /*callsOriginal=*/true,
                       label(models.require(model, "probe"))});
  }
}

/// Without SSE4, wider ones are no faster in vectors.
static bool isNarrowInteger(QualType type, ASTContext &context) {
  return type->isBuiltinType() && type->isIntegerType() &&
         !type.isVolatileQualified() && context.getTypeSize(type) <= 32;
}

/// The range of two pointers or of a span may be longer than its array, if the
/// value is known to be found. So only a container's is read ahead.
void ShortcutFinder::addSearches() {
  for (FunctionDecl *original : getUsed("__find_if")) {
    SmallVector<QualType> types = getTypeArguments(original);
    QualType element = getContiguousElement(types[0]);
    const CXXRecordDecl *test = types[1]->getAsCXXRecordDecl();
    if (original->getNumParams() != 4 || element.isNull() ||
        !isLibrary(test, {"_Iter_equals_val"}) ||
        !isNarrowInteger(element, context) ||
        !isNarrowInteger(getTypeArguments(test).front(), context))
      continue;
    QualType model = specializeScan(
        "Search", {types[0], types[1], original->getParamDecl(3)->getType()},
        original);
    if (FunctionDecl *thunk = label(models.requireTwin(model, original)))
      found.push_back({original, thunk, /*callsOriginal=*/true});
  }
}

SmallVector<Shortcut> findShortcuts(ASTContext &context, Models &models) {
  ShortcutFinder finder(context, models);
  finder.addStrings();
  finder.addLinks();
  finder.addPartitions();
  finder.addSearches();
  return std::move(finder.found);
}

} // namespace memopt::frontend
