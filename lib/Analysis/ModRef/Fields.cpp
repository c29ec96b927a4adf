//===- Fields.cpp - Cut each object into fields ---------------------------===//
//
// Idea: fields come from the accesses, not from types, which casts and unions
// make untrue. A field starts wherever an access may start, and runs to the
// next. Two spans overlap only if one holds the start of the other, so they
// then share a field.
//
// Where accesses step through an object with gaps, as in an array of structs,
// that part is folded by the greatest common divisor of their strides. One
// field then stands for the same bytes of every element.
//
// Invariant: every byte of an object is in exactly one field, and an access has
// the field of each byte that it may touch.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/ModRef/Fields.h"

#include <numeric>

using namespace llvm;
using namespace memopt;
using namespace memopt::detail;

static constexpr int64_t kEnd = INT64_MAX / 2;
/// Neighbours are merged until an object has at most this many fields.
static constexpr size_t kMaxFields = 128;

/// The first byte of `extent` and the one after its last. Nothing lies below
/// zero, so one that only does may be anywhere, as far as we can tell.
static std::pair<int64_t, int64_t> getBounds(Extent extent) {
  std::optional<int64_t> first = extent.starts.findFrom(1 - extent.size);
  if (!first)
    return {0, kEnd};
  return {*first, extent.starts.max == Offsets::kUnbounded
                      ? kEnd
                      : int64_t(extent.starts.max) + extent.size};
}

static bool hasGaps(Extent extent) {
  auto [begin, end] = getBounds(extent);
  return extent.starts.stride > extent.size && begin >= 0 &&
         end - begin > extent.size &&
         (begin - extent.starts.residue) % extent.starts.stride == 0;
}

SmallVector<Fields::Span, 4> Fields::fold(const Shape &shape, Extent extent) {
  auto [begin, end] = getBounds(extent);
  begin = std::max<int64_t>(begin, 0);
  if (!shape.period || end <= shape.from || begin >= shape.to)
    return {{begin, end}};
  if (hasGaps(extent) && extent.starts.stride % shape.period == 0 &&
      begin >= shape.from && end <= shape.to)
    end = begin + extent.size;

  SmallVector<Span, 4> spans;
  if (begin < shape.from)
    spans.push_back({std::exchange(begin, shape.from), shape.from});
  if (end > shape.to)
    spans.push_back({shape.to, std::exchange(end, shape.to)});
  int64_t length = end - begin, last = shape.from + shape.period;
  begin = shape.from + (begin - shape.from) % shape.period;
  if (length >= shape.period && begin != shape.from)
    std::tie(begin, length) = std::pair(shape.from, shape.period);
  spans.push_back({begin, std::min(begin + length, last)});
  if (length < shape.period && begin + length > last)
    spans.push_back({shape.from, begin + length - shape.period});
  return spans;
}

Fields::Fields(const Places &places, ArrayRef<Footprint> accesses)
    : places(places), shapes(places.getNumObjects() + 1) {
  std::vector<SmallVector<Extent, 0>> extents(places.getNumObjects());
  DenseSet<std::pair<PlaceId, decltype(Extent().getKey())>> seen;
  for (const Footprint &access : accesses)
    for (PlaceId id : *access.places) {
      Place place = places.get(id);
      if (!places.isCollapsed(place.object) &&
          seen.insert({id, access.extent.getKey()}).second)
        extents[place.object].push_back(access.extent + place.offsets);
    }

  for (auto [object, list] : enumerate(extents)) {
    Shape &shape = shapes[object];
    for (Extent extent : make_filter_range(list, hasGaps)) {
      auto [begin, end] = getBounds(extent);
      shape = {std::min(shape.from, begin), std::max(shape.to, end),
               std::gcd(shape.period, extent.starts.stride)};
    }
    SmallVector<int64_t> starts{0};
    for (Extent extent : list)
      for (Span span : fold(shape, extent))
        starts.push_back(span.begin);
    sort(starts);
    starts.erase(unique(starts), starts.end());

    shape.first = fields.size();
    size_t step = divideCeil(starts.size(), kMaxFields);
    for (size_t index = 0; index < starts.size(); index += step) {
      int64_t start = starts[index];
      bool repeats = start >= shape.from && start < shape.to;
      fields.push_back({ObjectId(object), start, repeats ? shape.period : 0});
    }
  }
  shapes.back().first = fields.size();
}

FieldSet Fields::getOf(const ObjectSet &objects) const {
  FieldSet set;
  for (ObjectId object : objects)
    for (FieldId field : getOf(object))
      set.set(field);
  return set;
}

ObjectSet Fields::getObjects(const FieldSet &set) const {
  ObjectSet objects;
  for (FieldId field : set)
    objects.set(fields[field].object);
  return objects;
}

/// Whether each of `starts` is the start of `field` in some element.
static bool alwaysStartsAt(const Offsets &starts, const Field &field) {
  if (!field.stride)
    return starts.getConstant() == field.offset;
  return starts.stride % field.stride == 0 &&
         (starts.residue - field.offset) % field.stride == 0;
}

FieldSet Fields::find(Footprint footprint, FieldSet *inexact) const {
  FieldSet set;
  for (PlaceId id : *footprint.places) {
    Place place = places.get(id);
    const Shape &shape = shapes[place.object];
    Extent extent = footprint.extent + place.offsets;
    ArrayRef<Field> own(&fields[shape.first], getOf(place.object).size());
    SmallVector<Span, 4> spans = fold(shape, extent);
    for (Span span : spans) {
      auto after = [&](int64_t offset) {
        return partition_point(
            own, [&](const Field &field) { return field.offset <= offset; });
      };
      const Field *first = after(span.begin) - 1, *last = after(span.end - 1);
      bool isExact = spans.size() == 1 && last == first + 1 &&
                     first->offset == span.begin &&
                     span.end - span.begin == extent.size &&
                     alwaysStartsAt(extent.starts, *first);
      for (const Field *field = first; field != last; ++field) {
        set.set(field - fields.data());
        if (inexact && !isExact)
          inexact->set(field - fields.data());
      }
    }
  }
  return set;
}
