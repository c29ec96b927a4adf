//===- Places.h - Numbers for the places that pointers hold -----*- C++ -*-===//

#ifndef MEMOPT_ANALYSIS_POINTSTO_PLACES_H
#define MEMOPT_ANALYSIS_POINTSTO_PLACES_H

#include "memopt/Analysis/PointsTo.h"
#include "llvm/ADT/BitVector.h"

namespace memopt::detail {

using PlaceId = unsigned;
using PlaceSet = ObjectSet;

/// Place `i` is the start of object `i`, or all of it once it is collapsed.
/// The other places come after those.
class Places {
public:
  explicit Places(unsigned numObjects) : others(numObjects), flat(numObjects) {
    for (ObjectId object = 0; object < numObjects; ++object)
      places.push_back({object, {}});
    flat.set(kAllEscaped, kErrno + 1);
  }

  unsigned getNumObjects() const { return others.size(); }
  ObjectId getObject(PlaceId place) const { return places[place].object; }
  Place get(PlaceId place) const {
    ObjectId object = getObject(place);
    return isCollapsed(object) ? Place{object, Offsets::anywhere()}
                               : places[place];
  }
  /// The places in `object` but for its start.
  llvm::ArrayRef<PlaceId> getOthers(ObjectId object) const {
    return others[object];
  }

  /// Whether the offsets in `object` are not told apart.
  bool isCollapsed(ObjectId object) const { return flat.test(object); }
  void collapse(ObjectId object) { flat.set(object); }
  void collapseAll() { flat.set(); }

  PlaceId shift(PlaceId from, const Offsets &by) {
    ObjectId object = getObject(from);
    Offsets offsets = places[from].offsets + by;
    if (isCollapsed(object) || offsets.isZero())
      return object;
    auto [entry, isNew] =
        ids.try_emplace({object, offsets.getKey()}, places.size());
    if (isNew) {
      places.push_back({object, offsets});
      others[object].push_back(entry->second);
    }
    return entry->second;
  }

private:
  std::vector<Place> places;
  std::vector<llvm::SmallVector<PlaceId, 0>> others;
  llvm::DenseMap<std::pair<ObjectId, decltype(Offsets().getKey())>, PlaceId>
      ids;
  llvm::BitVector flat;
};

} // namespace memopt::detail

#endif // MEMOPT_ANALYSIS_POINTSTO_PLACES_H
