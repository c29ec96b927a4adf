//===- StoredPointers.cpp - The contents of objects, by field -------------===//
//
// Says which pointers may be stored in one field of an object. The solution
// keeps only the union over all its fields, so this applies each store
// constraint to the solution once more, and keeps the results apart by offset.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/PointsTo/StoredPointers.h"

#include "memopt/Analysis/PointsTo/ModuleConstraints.h"

#include <map>

using namespace memopt;
using namespace memopt::detail;

std::vector<llvm::SmallVector<StoredPointers, 0>>
memopt::detail::findStoredPointers(const PointsToAnalysis &pointsTo) {
  const PointsToSets &sets = pointsTo.getSets();
  llvm::ArrayRef<Object> objects = pointsTo.getObjects();
  std::map<std::pair<ObjectId, decltype(Offsets().getKey())>, StoredPointers>
      fields;
  for (const Constraints::Transfer &store : sets.problem.constraints.stores) {
    const ObjectSet &targets = *sets.get(store.value).objects;
    if (store.view != Values || targets.empty())
      continue;
    for (PlaceId id : *sets.get(store.pointer).places) {
      Place place = sets.places.get(id);
      if (objects[place.object].escaped)
        continue;
      Offsets starts = place.offsets + store.extent.starts;
      StoredPointers &field = fields[{place.object, starts.getKey()}];
      field.starts = starts;
      field.targets |= targets;
    }
  }

  std::vector<llvm::SmallVector<StoredPointers, 0>> result(objects.size());
  for (auto &[key, field] : fields)
    result[key.first].push_back(std::move(field));
  return result;
}
