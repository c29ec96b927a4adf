//===- Fields.h - Cut each object into fields -------------------*- C++ -*-===//

#ifndef MEMOPT_ANALYSIS_MODREF_FIELDS_H
#define MEMOPT_ANALYSIS_MODREF_FIELDS_H

#include "memopt/Analysis/ModRef.h"
#include "memopt/Analysis/PointsTo/ModuleConstraints.h"

namespace memopt::detail {

/// Some bytes, counted from each of a set of places.
struct Footprint {
  const PlaceSet *places;
  Extent extent;

  Footprint(const PointsToSets &sets, Bytes bytes) {
    Term term = sets.getTerm(bytes.pointer);
    places = sets.get(term, bytes.extent.starts).places;
    extent = bytes.extent + term.offsets;
  }
  using Key = std::pair<const PlaceSet *, decltype(Extent().getKey())>;
  Key getKey() const { return {places, extent.getKey()}; }
};

class Fields {
public:
  /// Makes the fewest fields that keep those of `accesses` apart that share no
  /// byte, within limits.
  Fields(const Places &places, llvm::ArrayRef<Footprint> accesses);

  llvm::ArrayRef<Field> get() const { return fields; }
  llvm::iota_range<FieldId> getOf(ObjectId object) const {
    return llvm::seq(shapes[object].first, shapes[object + 1].first);
  }
  /// Every field of `objects`.
  FieldSet getOf(const ObjectSet &objects) const;
  ObjectSet getObjects(const FieldSet &set) const;

  /// The fields that hold a byte of `footprint`, which may be any. Adds to
  /// `inexact` those that it may enter past their start, or leave.
  FieldSet find(Footprint footprint, FieldSet *inexact = nullptr) const;

  /// Offsets from `from` to `to` repeat with `period`, if that is not zero.
  struct Shape {
    int64_t from = INT64_MAX, to = 0, period = 0;
    FieldId first = 0;
  };
  const Shape &getShape(ObjectId object) const { return shapes[object]; }

private:
  struct Span {
    int64_t begin, end;
  };

  static llvm::SmallVector<Span, 4> fold(const Shape &shape, Extent extent);

  const Places &places;
  /// One for each object, and one to end the last.
  std::vector<Shape> shapes;
  std::vector<Field> fields;
};

} // namespace memopt::detail

#endif // MEMOPT_ANALYSIS_MODREF_FIELDS_H
