//===- Summarize.cpp - Describe the containers of a file ------------------===//

#include "Summarize.h"

#include "Elements.h"
#include "FindShortcuts.h"
#include "Library.h"
#include "Models.h"
#include "TypeGraph.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSet.h"

#include <deque>

using namespace clang;
using namespace __memopt;
using namespace memopt::containers;

namespace memopt::frontend {

/// A pool keeps the memory of an erased element, which may have this many
/// bytes.
static constexpr int64_t kLargestPooled = 1024;

namespace {
/// A container's type, while it is being described.
struct Described {
  const CXXRecordDecl *record;
  unsigned number;
  TypeSummary summary;
  /// Its `__memopt::Type`, and its models. Each may be null.
  QualType type, nodeModel, valueModel, treeModel;
  llvm::DenseSet<const FunctionDecl *> seen;
};

class Summarizer {
public:
  Summarizer(Sema &sema, Summary &summary, bool showsErrors)
      : context(sema.getASTContext()), summary(summary),
        models(sema, showsErrors), symbols(context) {}

  SmallVector<FunctionDecl *> run();

private:
  SmallVector<const CXXRecordDecl *> findContainers();
  std::string keep(FunctionDecl *function);
  bool hasStableName(StringRef mangled);
  const char *findObstacle(const Described &container);
  SmallVector<KeyPart> describeKeys(Described &container);
  const char *findValueObstacle(Described &container, ArrayRef<KeyPart> parts,
                                QualType &nested);
  std::string findTraversal(const Described &container);
  Described &describe(const CXXRecordDecl *record);
  bool usesOurs();
  bool mayBeLifted(QualType type, bool &pays);
  bool paysToLift();
  bool walksForeignRange(const FunctionDecl *member, const TypeSummary &type);
  bool bindMembers(Described &container);
  void addTypes(QualType type, Declaration &declaration);
  bool holdsContainer(QualType type);
  void addDeclarations();
  void addShortcuts();

  ASTContext &context;
  Summary &summary;
  Models models;
  Symbols symbols;
  std::optional<Survey> survey;
  std::deque<Described> described;
  llvm::DenseMap<const CXXRecordDecl *, Described *> byRecord;
  llvm::StringSet<> ambiguousNames;
  SmallVector<FunctionDecl *> kept;
};
} // namespace

SmallVector<const CXXRecordDecl *> Summarizer::findContainers() {
  SmallVector<const CXXRecordDecl *> found;
  DeclContext *space = findNamespace(context, {"std"});
  for (StringRef name : {"vector", "deque", "list", "unordered_map",
                         "unordered_set", "map", "set"})
    if (auto *generic = findMember<ClassTemplateDecl>(space, name))
      for (const CXXRecordDecl *each : generic->specializations())
        if (each->hasDefinition() && !each->isInvalidDecl() &&
            !getUsedMembers(each->getDefinition()).empty())
          found.push_back(each->getDefinition());
  return found;
}

/// Returns the symbol of `function`, and has it emitted.
std::string Summarizer::keep(FunctionDecl *function) {
  return function ? symbols.get(kept.emplace_back(function)).front() : "";
}

/// The code generator numbers unnamed types, and local classes that share a
/// name, in the order in which it meets them. We cannot know those symbols.
bool Summarizer::hasStableName(StringRef mangled) {
  return !mangled.contains("$_") &&
         llvm::none_of(ambiguousNames.keys(),
                       [&](StringRef name) { return mangled.contains(name); });
}

/// Returns why no model fits the container, or null.
const char *Summarizer::findObstacle(const Described &container) {
  const CXXRecordDecl *record = container.record;
  if (isSpecialized(record))
    return "the program has its own specialization of it, or of a member";
  if (!isLibrary(getMemberType(record, "allocator_type")->getAsCXXRecordDecl(),
                 {"allocator"}))
    return "it has an allocator other than std::allocator";
  if (!hasStableName(container.summary.name))
    return "its type names a lambda, an unnamed class, or one of two local "
           "classes with one name";
  if (getMemberType(record, "value_type")->isIncompleteType())
    return "the type of its elements is not complete";
  for (StringRef name : {"hasher", "key_equal", "key_compare"})
    if (QualType type = getMemberType(record, name);
        !type.isNull() && !isStateless(type))
      return "its hash, equality or order has state";
  return nullptr;
}

SmallVector<KeyPart> Summarizer::describeKeys(Described &container) {
  TypeSummary &type = container.summary;
  QualType keys = models.specialize(
      "Keys",
      {models.specialize(
          "Type", {QualType(context.getCanonicalTagType(container.record)),
                   models.makeNumber(type.facts), models.makeList({}),
                   QualType(context.VoidTy)})});
  FunctionDecl *probe = models.require(keys, "probe");
  FunctionDecl *compare =
      models.require(keys, type.has(IsTree) ? "probe" : "callEqual");
  if (!models.instantiate())
    return {};
  // The library's own hashes and comparisons have no effects.
  if (!findOwnCallees(probe).empty())
    type.probe = keep(probe);
  if (!type.has(IsTree) && llvm::any_of(findOwnCallees(probe), namesGlobal))
    type.facts |= CachesHash;
  // `std::less<std::string_view>` does not compare a `const char *` as it is.
  QualType key =
      getMemberType(container.record, "key_type").getUnqualifiedType();
  const CXXRecordDecl *relation =
      getMemberType(container.record,
                    type.has(IsTree) ? "key_compare" : "key_equal")
          ->getAsCXXRecordDecl();
  if (!isLibrary(relation, {"equal_to", "less", "greater"}))
    return {};
  QualType compared = getTypeArguments(relation).front().getUnqualifiedType();
  if (compared != key && !compared->isVoidType())
    return {};
  return findKeyParts(key, compare);
}

/// Returns why the container cannot be lifted, or null. If its values are
/// containers, sets `nested` to their `__memopt::Type`.
const char *Summarizer::findValueObstacle(Described &container,
                                          ArrayRef<KeyPart> parts,
                                          QualType &nested) {
  TypeSummary &type = container.summary;
  QualType element = getMemberType(container.record, "value_type"),
           key = getMemberType(container.record, "key_type");
  if (type.has(IsTree))
    return "it is ordered";
  if (type.has(IsVector) ? element->isBooleanType() && !type.has(IsQueue)
                         : key->isFloatingType()) {
    type.isExempt = true;
    return type.has(IsVector) ? "its elements are bits"
                              : "its keys are floating-point numbers";
  }
  if (!type.has(IsVector) &&
      (!isPlain(key) || llvm::any_of(parts, [](const KeyPart &part) {
        return !part.text.isNull();
      })))
    return "its keys are not plain bytes";
  if (!type.has(IsVector) && parts.empty())
    return "its keys have an equality of their own";
  QualType value = type.has(IsMap)
                       ? getMemberType(container.record, "mapped_type")
                       : element;
  if (startsAsZero(value))
    type.facts |= StartsAsZero;
  if (const CXXRecordDecl *inner = getContainer(value)) {
    Described &rows = describe(inner);
    type.isExempt = rows.summary.isExempt;
    if (rows.valueModel.isNull() || value.hasQualifiers())
      return "the containers in it cannot be lifted";
    rows.summary.isNested = type.hasRows = true;
    type.holdsOrderedRows =
        rows.summary.holdsOrderedRows ||
        (!rows.summary.has(IsVector) && inner == value->getAsCXXRecordDecl());
    nested = rows.type;
    return nullptr;
  }
  return isPlain(value) && context.getTypeAlignInChars(element).getQuantity() <=
                               (type.has(IsVector) ? 16 : 8)
             ? nullptr
             : "its elements are not plain bytes";
}

std::string Summarizer::findTraversal(const Described &container) {
  auto at = [&](SourceLocation location) {
    return getPlace(context, location).inParentheses();
  };
  if (!container.summary.has(DestroysQuietly))
    return "the order in which its elements are destroyed may show";
  if (auto *step =
          survey->steps.find({getMemberType(container.record, "value_type"),
                              container.summary.has(IsTree)});
      step != survey->steps.end())
    return "it is traversed" + at(step->second);
  if (auto erasure = survey->usedErasures.find(container.record);
      erasure != survey->usedErasures.end())
    return "the result of 'erase' is used" + at(erasure->second);
  return "";
}

Described &Summarizer::describe(const CXXRecordDecl *record) {
  if (Described *known = byRecord.lookup(record))
    return *known;
  Described &container =
      described.emplace_back(Described{record, unsigned(described.size())});
  byRecord[record] = &container;
  TypeSummary &type = container.summary;
  QualType self = context.getCanonicalTagType(record);
  type.name = symbols.getTypeName(self);
  type.facts = *getContainerKind(record);
  if (!summary.obstacle.empty())
    return container;
  if (const char *obstacle = findObstacle(container)) {
    type.nodeObstacle = type.valueObstacle = obstacle;
    return container;
  }

  QualType element = getMemberType(record, "value_type");
  type.elementSize = context.getTypeSizeInChars(element).getQuantity();
  SmallVector<KeyPart> parts;
  if (!type.has(IsVector))
    parts = describeKeys(container);
  QualType nested = context.VoidTy;
  if (const char *obstacle = findValueObstacle(container, parts, nested))
    type.valueObstacle = obstacle;
  type.facts |= (parts.empty() ? 0 : HasKeyParts) |
                (destroysQuietly(element) ? DestroysQuietly : 0) |
                (copiesQuietly(element) ? CopiesQuietly : 0) |
                (context.getLangOpts().CPlusPlus17 ? IsCxx17 : 0);
  if (QualType hash = getMemberType(record, "hasher"); !hash.isNull()) {
    QualType key = getMemberType(record, "key_type");
    if (holdsPointer(key)
            ? !key->isPointerType() || !isLibrary(hash->getAsCXXRecordDecl())
            : parts.empty() && !isPlain(key))
      type.facts |= CachesHash;
  }
  // Programs move from a key before they erase it, or change a part of one.
  bool mayChangeKeys =
      !type.has(IsVector) &&
      survey->unconsted.contains(
          getMemberType(record, "key_type").getUnqualifiedType());
  if (mayChangeKeys && !type.has(IsTree))
    type.facts |= CachesHash;
  container.type = models.specialize(
      "Type", {self, models.makeNumber(type.facts),
               models.makeList(llvm::map_to_vector(
                   parts,
                   [&](const KeyPart &part) {
                     TemplateArgument offset = models.makeNumber(part.offset);
                     return part.text.isNull()
                                ? models.specialize(
                                      "Scalar",
                                      {offset, models.makeNumber(part.length)})
                                : models.specialize("Text",
                                                    {offset, part.text});
                   })),
               nested});
  auto getMembers = [&](QualType store) {
    return models.specialize("TableMembers", {container.type, store});
  };
  if (type.valueObstacle.empty())
    container.valueModel =
        type.has(IsVector)
            ? models.specialize(type.has(IsQueue) ? "QueueMembers"
                                                  : "VectorMembers",
                                {container.type})
            : getMembers(models.specialize("ValueStore", {container.type}));
  if (type.has(IsVector))
    return container;

  type.traversal = findTraversal(container);
  QualType key = getMemberType(record, "key_type");
  if (context.getTypeAlignInChars(element).getQuantity() > 8)
    type.nodeObstacle = "its elements need more than 8 bytes of alignment";
  else if (context.getTypeSizeInChars(element).getQuantity() > kLargestPooled)
    type.nodeObstacle = "its elements are large";
  else if (type.has(IsTree) && !key->isPointerType() && holdsPointer(key))
    type.nodeObstacle = "it is ordered, and its keys hold pointers";
  else if (type.has(IsTree) && mayChangeKeys)
    type.nodeObstacle = "the program casts 'const' away from its type of keys";
  else if (type.has(IsTree) && parts.empty())
    type.nodeObstacle = "its keys have an order of their own";
  if (!type.nodeObstacle.empty())
    return container;
  QualType store = models.specialize("NodeStore", {container.type});
  type.modeFunction = keep(models.require(store, "getMode"));
  if (type.has(IsTree)) {
    container.treeModel = models.specialize("TreeIndex", {container.type});
    type.initIndex = keep(models.require(container.treeModel, "init"));
    type.dropIndex = keep(models.require(container.treeModel, "drop"));
  }
  if (!type.has(IsTree) || type.traversal.empty())
    container.nodeModel = getMembers(store);
  return container;
}

static unsigned getRoles(const FunctionDecl *member,
                         const Described &container) {
  const TypeSummary &type = container.summary;
  StringRef name = getIdentifier(member);
  const auto *method = dyn_cast<CXXMethodDecl>(member);
  const auto *constructor = dyn_cast<CXXConstructorDecl>(member);
  bool traverses =
      llvm::is_contained({"begin", "cbegin", "equal_range"}, name) ||
      member->getOverloadedOperator() == OO_EqualEqual ||
      (name == "erase" && member->getNumParams() == 2) ||
      (constructor && constructor->isCopyConstructor() &&
       !type.has(CopiesQuietly));
  bool onlyReads =
      (method && method->isConst()) || name == "at" ||
      (type.has(IsVector) && member->getOverloadedOperator() == OO_Subscript) ||
      name == "find";
  unsigned roles = 0;
  if ((name == "insert" || name == "assign") && member->getPrimaryTemplate() &&
      type.has(IsVector))
    roles |= MemberSummary::CopiesRange;
  if (name == "bucket_count" || name == "load_factor")
    roles |= MemberSummary::CountsBuckets;
  if (method && method->getParent() == container.record && !method->isConst() &&
      !constructor &&
      !llvm::is_contained({"begin", "end", "rbegin", "rend", "find", "at",
                           "lower_bound", "upper_bound", "equal_range"},
                          name))
    roles |= MemberSummary::ChangesSelf;
  for (const ParmVarDecl *parameter : member->parameters()) {
    QualType object = parameter->getType().getNonReferenceType();
    bool isLast = parameter == member->parameters().back();
    if (object->getAsCXXRecordDecl() != container.record)
      continue;
    if (isLast)
      roles |= MemberSummary::TakesContainer;
    if (!object.isConstQualified())
      roles |= isLast && method && method->getParent() == container.record
                   ? MemberSummary::ChangesOther
                   : MemberSummary::ChangesThird;
  }
  return roles | (constructor ? MemberSummary::Constructs : 0) |
         (traverses ? MemberSummary::Traverses : 0) |
         (name == "erase" ? MemberSummary::Erases : 0) |
         (name == "max_load_factor" ? MemberSummary::ChangesOrder : 0) |
         (onlyReads ? 0 : MemberSummary::MayAllocate);
}

/// The library may walk a range more than once, by what a vector's capacity is.
/// A model walks it once, which the program's own iterators could tell.
bool Summarizer::walksForeignRange(const FunctionDecl *member,
                                   const TypeSummary &type) {
  bool constructs = isa<CXXConstructorDecl>(member);
  if (!type.has(IsVector) || !member->getPrimaryTemplate() ||
      (constructs
           ? summary.mustLift
           : !llvm::is_contained({"insert", "assign"}, getIdentifier(member))))
    return false;
  QualType iterator = getTypeArguments(member).front();
  return !isPlainIterator(iterator) &&
         !(constructs &&
           isLibrary(iterator->getAsCXXRecordDecl(), {"istream_iterator"}));
}

/// Returns true if it has met new members.
bool Summarizer::bindMembers(Described &container) {
  bool wantsValues = summary.hasValueThunks && !container.valueModel.isNull();
  if (container.summary.has(IsVector) && !wantsValues)
    return false;
  auto members = llvm::to_vector_of<const FunctionDecl *>(
      getUsedMembers(container.record));
  llvm::append_range(members, survey->intruders.lookup(container.record));
  llvm::erase_if(members, [&](const FunctionDecl *member) {
    return !container.seen.insert(member->getCanonicalDecl()).second;
  });
  for (const FunctionDecl *member : members) {
    MemberSummary bound = {member->getNameAsString(),
                           getRoles(member, container), symbols.get(member)};
    // The code generator calls the destructor of a list's base in its place.
    if (container.summary.has(IsList) && isa<CXXDestructorDecl>(member))
      llvm::append_range(bound.symbols,
                         symbols.get(container.record->bases_begin()
                                         ->getType()
                                         ->getAsCXXRecordDecl()
                                         ->getDestructor()));
    // A member template may be given a lambda that the type does not name.
    if (!hasStableName(bound.symbols.front())) {
      container.summary.nodeObstacle = container.summary.valueObstacle =
          "its member '" + bound.name +
          "' is given a lambda or an unnamed class";
      continue;
    }
    if (!container.nodeModel.isNull())
      bound.nodeThunk = keep(models.bind(container.nodeModel, member));
    if (!container.treeModel.isNull())
      bound.treeThunk = keep(models.bind(container.treeModel, member));
    if (wantsValues && !walksForeignRange(member, container.summary))
      bound.valueThunk = keep(models.bind(container.valueModel, member));
    container.summary.members.push_back(std::move(bound));
  }
  return !members.empty();
}

bool Summarizer::usesOurs() {
  return llvm::any_of(survey->classes, [&](const CXXRecordDecl *each) {
    return getContainer(context.getCanonicalTagType(each));
  });
}

/// Returns false if an object of `type` has a part that points into itself,
/// which keeps the containers beside it in memory. Sets `pays` if one of those
/// would gain from being lifted.
bool Summarizer::mayBeLifted(QualType type, bool &pays) {
  const auto *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !type.isDestructedType())
    return true;
  if (Described *known = byRecord.lookup(record->getDefinition())) {
    pays |= !known->valueModel.isNull() && known->summary.paysToLift();
    return !known->valueModel.isNull() ||
           (known->summary.has(IsVector) && !known->summary.has(IsList));
  }
  return !isLibrary(record, {"basic_string"}) &&
         allSubobjects(record->getDefinition(),
                       [&](QualType each) { return mayBeLifted(each, pays); });
}

/// Returns true if the file has a container for which lifting may be tried.
/// Otherwise the value models are not worth their compile time.
bool Summarizer::paysToLift() {
  return summary.isForced || usesOurs() ||
         llvm::any_of(survey->declarations, [&](const DeclaratorDecl *each) {
           const auto *variable = dyn_cast<VarDecl>(each);
           bool pays = false;
           return variable && variable->hasLocalStorage() &&
                  mayBeLifted(variable->getType(), pays) && pays;
         });
}

void Summarizer::addTypes(QualType type, Declaration &declaration) {
  const auto *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record)
    return;
  if (const CXXRecordDecl *container =
          getContainer(context.getCanonicalTagType(record))) {
    Described *known = byRecord.lookup(container);
    if (known && !llvm::is_contained(declaration.types, known->number))
      declaration.types.push_back(known->number);
    record = container;
  }
  if (record->isInStdNamespace() && getIdentifier(record) != "allocator")
    for (QualType argument : getTypeArguments(record))
      addTypes(argument, declaration);
}

bool Summarizer::holdsContainer(QualType type) {
  const auto *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record && type.isDestructedType() &&
         (getContainerKind(record) ||
          llvm::any_of(record->bases(),
                       [&](const CXXBaseSpecifier &base) {
                         return holdsContainer(base.getType());
                       }) ||
          llvm::any_of(record->fields(), [&](const FieldDecl *field) {
            return holdsContainer(field->getType());
          }));
}

void Summarizer::addDeclarations() {
  for (const DeclaratorDecl *decl : survey->declarations) {
    const auto *variable = dyn_cast<VarDecl>(decl);
    QualType type = context.getBaseElementType(decl->getType());
    const CXXRecordDecl *container = getContainer(type);
    Declaration declaration = {
        decl->getNameAsString(), getPlace(context, decl->getLocation()),
        !variable                      ? Declaration::Field
        : variable->hasGlobalStorage() ? Declaration::Static
                                       : Declaration::Local};
    declaration.isOurs = container && container != type->getAsCXXRecordDecl();
    addTypes(type, declaration);
    if (!context.getSourceManager().isInSystemHeader(decl->getLocation()) &&
        (!declaration.types.empty() || (variable && holdsContainer(type))))
      summary.declarations.push_back(std::move(declaration));
  }
}

void Summarizer::addShortcuts() {
  if (!summary.obstacle.empty() || !models.wereParsed() ||
      summary.wantsOnlyOurs)
    return;
  for (const Shortcut &shortcut : findShortcuts(context, models))
    summary.shortcuts.push_back({shortcut.original->getNameAsString(),
                                 shortcut.callsOriginal
                                     ? std::vector<std::string>()
                                     : symbols.get(shortcut.original),
                                 keep(shortcut.thunk), keep(shortcut.probe)});
}

SmallVector<FunctionDecl *> Summarizer::run() {
  SmallVector<const CXXRecordDecl *> records = findContainers();
  if (!records.empty() && !models.wereParsed() && summary.obstacle.empty())
    summary.obstacle = "the standard library is not libstdc++ 12";
  if (records.empty() && !summary.isForLTO) {
    addShortcuts();
    return models.instantiate() ? kept : SmallVector<FunctionDecl *>();
  }
  survey.emplace(context);
  if (summary.wantsOnlyOurs && !usesOurs())
    return {};
  llvm::StringSet<> localNames;
  for (const CXXRecordDecl *record : survey->classes)
    if (const FunctionDecl *function = record->isLocalClass();
        function && record->getIdentifier() &&
        !localNames
             .insert(llvm::utostr(uintptr_t(function)) +
                     record->getName().str())
             .second)
      ambiguousNames.insert(llvm::utostr(record->getName().size()) +
                            record->getName().str());

  for (const CXXRecordDecl *record : records)
    describe(record);
  if (summary.obstacle.empty() && models.wereParsed()) {
    addShortcuts();
    summary.hasValueThunks = paysToLift();
    if (summary.hasValueThunks)
      llvm::append_range(kept, models.requireAllocator());
    if (summary.hasValueThunks)
      for (const FunctionDecl *function : survey->algorithms)
        if (FunctionDecl *thunk = models.bind(
                models.specialize("Algorithms", {QualType(context.VoidTy)}),
                function))
          summary.algorithms.push_back({function->getNameAsString(), 0,
                                        symbols.get(function), "",
                                        keep(thunk)});
    if (summary.isForLTO || llvm::any_of(described, [](const Described &each) {
          return !each.nodeModel.isNull();
        }))
      summary.stepper = keep(models.require(
          models.specialize("Stepper", {QualType(context.VoidTy)}), "call"));
    // A thunk may use members of the containers in its elements.
    for (bool isNew = true;
         models.instantiate() && std::exchange(isNew, false);)
      for (const CXXRecordDecl *record : findContainers())
        isNew |= bindMembers(describe(record));
    if (!models.instantiate())
      summary.obstacle = "one of its keys or elements cannot be made or "
                         "compared outside the library";
  }

  addDeclarations();
  for (const FunctionDecl *function : survey->exported)
    llvm::append_range(summary.exported, symbols.get(function));
  SmallVector<const CXXRecordDecl *> tables;
  for (Described &each : described) {
    if (!each.summary.has(IsVector))
      tables.push_back(each.record);
    summary.types.push_back(std::move(each.summary));
  }
  if (!summary.obstacle.empty())
    return {};
  if (summary.isForLTO || !tables.empty())
    summarizeExits(context, *survey, tables, symbols, summary);
  return kept;
}

SmallVector<FunctionDecl *> summarize(Sema &sema, Summary &summary,
                                      bool showsErrors) {
  return Summarizer(sema, summary, showsErrors).run();
}

} // namespace memopt::frontend
