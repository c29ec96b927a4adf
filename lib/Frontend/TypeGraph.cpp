//===- TypeGraph.cpp - Which types lead to which --------------------------===//
//
// A table's insides may change only if no code but ours can get hold of one.
// C++ has strict enough types to show that without following pointers: other
// code needs a symbol or a cast, and from there it can only go where the types
// lead.
//
// A class has two nodes. An *object* leads to its fields, its bases, and the
// parameters of its virtual functions. A *pointer* leads to the object, and to
// pointers to the derived classes. A class of the library leads to its template
// arguments, and an iterator to each table with its type of elements.
//
//===----------------------------------------------------------------------===//

#include "TypeGraph.h"

#include "Library.h"

using namespace clang;

namespace memopt::frontend {

namespace {
class TypeGraph {
public:
  enum Kind : unsigned { Object, Pointer, HashIterator, TreeIterator };
  /// For the iterators, the type is that of the elements.
  using Node = std::pair<QualType, unsigned>;
  using Nodes = llvm::SmallSetVector<Node, 4>;

  TypeGraph(ASTContext &context, const Survey &survey,
            ArrayRef<const CXXRecordDecl *> tables);

  /// Adds the nodes that a value of `type` leads to at once.
  void collect(QualType type, Kind kind, Nodes &found);
  Node getNode(const CXXRecordDecl *record, Kind kind) {
    return {context.getCanonicalTagType(record), kind};
  }
  /// Makes the edges from `start` on.
  void explore(const Nodes &start);
  /// Does so for each node with an edge that only this file may know.
  void exploreExtras() { explore(Nodes(llvm::from_range, extras.keys())); }
  /// Returns the nodes that lead to one for which `isGoal` holds.
  llvm::DenseSet<Node> findLeading(llvm::function_ref<bool(Node)> isGoal);

  llvm::MapVector<Node, Nodes> edges;

private:
  void addSuccessors(Node node, Nodes &found);

  ASTContext &context;
  /// The edges that a node's own declaration does not show.
  llvm::MapVector<Node, Nodes> extras;
};
} // namespace

TypeGraph::TypeGraph(ASTContext &context, const Survey &survey,
                     ArrayRef<const CXXRecordDecl *> tables)
    : context(context) {
  for (auto [base, derived] : survey.bases)
    extras[getNode(base, Pointer)].insert(getNode(derived, Pointer));
  for (auto [from, to] : survey.links)
    extras[getNode(from, isLibrary(from) ? Object : Pointer)].insert(
        getNode(to, Pointer));
  for (const CXXRecordDecl *table : tables)
    extras[{getMemberType(table, "value_type"),
            *getContainerKind(table) & __memopt::IsTree ? TreeIterator
                                                        : HashIterator}]
        .insert(getNode(table, Object));
}

void TypeGraph::collect(QualType type, Kind kind, Nodes &found) {
  const Type *bare = type.getCanonicalType()->getBaseElementTypeUnsafe();
  if (const CXXRecordDecl *record = bare->getAsCXXRecordDecl()) {
    found.insert(getNode(record, kind));
  } else if (const auto *function = dyn_cast<FunctionProtoType>(bare)) {
    collect(function->getReturnType(), Object, found);
    for (QualType parameter : function->getParamTypes())
      collect(parameter, Object, found);
  } else if (const auto *atomic = dyn_cast<AtomicType>(bare)) {
    collect(atomic->getValueType(), kind, found);
  } else if (!bare->getPointeeType().isNull()) {
    collect(bare->getPointeeType(), Pointer, found);
  }
}

void TypeGraph::addSuccessors(Node node, Nodes &found) {
  found = extras.lookup(node);
  if (node.second == Pointer)
    found.insert({node.first, Object});
  if (node.second != Object)
    return;
  const CXXRecordDecl *record = node.first->getAsCXXRecordDecl();
  if (isLibrary(record)) {
    if (auto elements = getIteratedElements(record))
      found.insert(
          {elements->first, elements->second ? TreeIterator : HashIterator});
    for (const DeclContext *each = record; each->isRecord();
         each = each->getParent())
      for (QualType argument : getTypeArguments(cast<Decl>(each)))
        collect(argument, Pointer, found);
    return;
  }
  if (!record->hasDefinition())
    return;
  for (const CXXBaseSpecifier &base : record->bases())
    collect(base.getType(), Object, found);
  for (const FieldDecl *field : record->getDefinition()->fields())
    collect(field->getType(), Object, found);
  for (const CXXMethodDecl *method : record->getDefinition()->methods())
    if (method->isVirtual())
      collect(method->getType(), Object, found);
}

void TypeGraph::explore(const Nodes &start) {
  SmallVector<Node> pending(start.getArrayRef());
  while (!pending.empty()) {
    Node node = pending.pop_back_val();
    auto [entry, isNew] = edges.try_emplace(node);
    if (!isNew)
      continue;
    addSuccessors(node, entry->second);
    llvm::append_range(pending, entry->second);
  }
}

llvm::DenseSet<TypeGraph::Node>
TypeGraph::findLeading(llvm::function_ref<bool(Node)> isGoal) {
  llvm::DenseMap<Node, SmallVector<Node, 2>> predecessors;
  SmallVector<Node> pending;
  for (auto &[node, successors] : edges) {
    for (Node successor : successors)
      predecessors[successor].push_back(node);
    if (isGoal(node))
      pending.push_back(node);
  }
  llvm::DenseSet<Node> leading;
  while (!pending.empty())
    if (Node node = pending.pop_back_val(); leading.insert(node).second)
      llvm::append_range(pending, predecessors[node]);
  return leading;
}

/// libc knows none of the program's classes. So it cannot get from one of its
/// own structs, such as a `sigset_t`, to an object that has it as a field.
static bool isLibcFunction(const ValueDecl *decl) {
  const auto *function = dyn_cast<FunctionDecl>(decl);
  if (!function || !function->isExternC() || function->isDefined())
    return false;
  std::string path = getPlace(decl->getASTContext(), decl->getLocation()).file;
  StringRef header = StringRef(path).rsplit("/usr/include/").second;
  return header.contains("-linux-gnu/sys/") ||
         llvm::is_contained({"dirent.h", "pthread.h", "sched.h", "semaphore.h",
                             "signal.h", "spawn.h", "stdio.h", "time.h",
                             "unistd.h"},
                            header);
}
static bool isPointerToLibcStruct(TypeGraph::Node node) {
  const CXXRecordDecl *record = node.first->getAsCXXRecordDecl();
  if (node.second != TypeGraph::Pointer || !record->hasDefinition() ||
      isLibrary(record))
    return false;
  const ASTContext &context = record->getASTContext();
  SourceLocation location = record->getDefinition()->getLocation();
  return context.getSourceManager().isInSystemHeader(location) &&
         record->isCLike() &&
         StringRef(getPlace(context, location).file).contains("/bits/");
}

void summarizeExits(ASTContext &context, const Survey &survey,
                    ArrayRef<const CXXRecordDecl *> tables, Symbols &symbols,
                    containers::Summary &summary) {
  using Node = TypeGraph::Node;
  TypeGraph graph(context, survey, tables);
  // Each exit comes from an escape, a symbol or a class's table of virtual
  // functions.
  struct Source {
    const Survey::Escape *escape;
    const NamedDecl *decl;
    TypeGraph::Nodes nodes;
  };
  std::vector<Source> sources;
  llvm::DenseSet<Node> escaped;
  for (const Survey::Escape &escape : survey.escapes) {
    auto kind = escape.isWhole ? TypeGraph::Object : TypeGraph::Pointer;
    if (escaped.insert({escape.type.getCanonicalType(), kind}).second)
      graph.collect(escape.type, kind,
                    sources.emplace_back(Source{&escape}).nodes);
  }
  for (const ValueDecl *decl : survey.symbols) {
    TypeGraph::Nodes &nodes = sources.emplace_back(Source{{}, decl}).nodes;
    graph.collect(decl->getType(), TypeGraph::Object, nodes);
    if (isLibcFunction(decl))
      nodes.remove_if(isPointerToLibcStruct);
    if (const auto *method = dyn_cast<CXXMethodDecl>(decl);
        method && method->isInstance())
      nodes.insert(graph.getNode(method->getParent(), TypeGraph::Pointer));
  }
  for (const CXXRecordDecl *record : survey.classes) {
    if (record->isDynamicClass() && record->isExternallyVisible())
      sources.emplace_back(Source{{}, record})
          .nodes.insert(graph.getNode(record, TypeGraph::Object));
    // Another file may have an exit for a class that it has only declared.
    if (summary.isForLTO) {
      TypeGraph::Nodes own;
      own.insert(graph.getNode(record, TypeGraph::Pointer));
      graph.explore(own);
    }
  }
  for (const Source &source : sources)
    graph.explore(source.nodes);
  if (summary.isForLTO)
    graph.exploreExtras();

  llvm::DenseSet<Node> leading = graph.findLeading([&](Node node) {
    if (node.second != TypeGraph::Object)
      return summary.isForLTO && node.second != TypeGraph::Pointer;
    const CXXRecordDecl *record = node.first->getAsCXXRecordDecl();
    if (summary.isForLTO)
      return !(getContainerKind(record).value_or(__memopt::IsVector) &
               __memopt::IsVector) ||
             isLibrary(record, {"function"}) || !isLibrary(record);
    return llvm::is_contained(tables, record);
  });
  llvm::DenseMap<Node, std::string> names;
  auto getName = [&](Node node) {
    std::string &name = names[node];
    if (name.empty())
      name = std::array{"", "*", "#", "<"}[node.second] +
             symbols.getTypeName(node.first);
    return name;
  };
  auto getNames = [&](const TypeGraph::Nodes &nodes) {
    std::vector<std::string> kept;
    for (Node node : nodes)
      if (leading.contains(node))
        kept.push_back(getName(node));
    return kept;
  };
  for (auto &[node, successors] : graph.edges)
    if (std::vector<std::string> kept = getNames(successors); !kept.empty())
      summary.graph.push_back({getName(node), kept});

  if (summary.isForLTO)
    for (auto [elements, location] : survey.steps)
      summary.steps.push_back(
          {"",
           "",
           getPlace(context, location),
           {getName({elements.first, elements.second
                                         ? TypeGraph::TreeIterator
                                         : TypeGraph::HashIterator})}});
  for (const Source &source : sources) {
    std::vector<std::string> nodes = getNames(source.nodes);
    if (nodes.empty())
      continue;
    if (source.escape) {
      summary.exits.push_back({"", source.escape->reason.str(),
                               getPlace(context, source.escape->location),
                               nodes});
      continue;
    }
    const auto *record = dyn_cast<CXXRecordDecl>(source.decl);
    for (const std::string &symbol :
         record ? std::vector{symbols.getVTable(record)}
                : symbols.get(cast<ValueDecl>(source.decl)))
      summary.exits.push_back(
          {symbol, "", getPlace(context, source.decl->getLocation()), nodes});
  }
}

} // namespace memopt::frontend
