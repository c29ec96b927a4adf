//===- ReachableFields.cpp - The memory that pointers lead to -------------===//

#include "ReachableFields.h"

#include "memopt/Support/StronglyConnected.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::detail;

ReachableFields::ReachableFields(const PointsToAnalysis &pointsTo,
                                 const Fields &fields)
    : pointsTo(pointsTo) {
  // Node i is object i. Each distinct set of contents is a further node, so
  // that objects with equal contents share their edges.
  ArrayRef<Object> objects = pointsTo.getObjects();
  std::vector<SmallVector<unsigned, 1>> edges(objects.size());
  DenseMap<const ObjectSet *, unsigned> setNodes;
  for (ObjectId id = 0; id < objects.size(); ++id) {
    const ObjectSet &contents = pointsTo.getContents(id);
    auto [node, isNew] = setNodes.try_emplace(&contents, edges.size());
    edges[id].push_back(node->second);
    if (!isNew)
      continue;
    edges.emplace_back();
    for (ObjectId inner : contents)
      edges.back().push_back(inner);
  }

  closures.resize(edges.size());
  forEachComponent(
      edges.size(),
      [&](unsigned node) -> ArrayRef<unsigned> { return edges[node]; },
      [&](ArrayRef<unsigned> members) {
        auto closure = std::make_shared<FieldSet>();
        for (unsigned member : members) {
          if (member < objects.size() && objects[member].escaped)
            closure->set(kAllEscaped);
          else if (member < objects.size())
            for (FieldId field : fields.getOf(member))
              closure->set(field);
          for (unsigned next : edges[member])
            if (closures[next])
              *closure |= *closures[next];
        }
        for (unsigned member : members)
          closures[member] = closure;
      });
}

FieldSet ReachableFields::find(const ObjectSet &roots) const {
  FieldSet reached;
  SmallPtrSet<const FieldSet *, 8> added;
  for (ObjectId root : roots)
    if (added.insert(closures[root].get()).second)
      reached |= *closures[root];
  return reached;
}

const FieldSet &ReachableFields::get(Value value) {
  const ObjectSet &roots = pointsTo.getPointsTo(value);
  std::unique_ptr<FieldSet> &cached = known[&roots];
  if (!cached)
    cached = std::make_unique<FieldSet>(find(roots));
  return *cached;
}
