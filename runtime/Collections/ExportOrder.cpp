//===- ExportOrder.cpp - What generated code calls to order a seq ---------===//
//
// The lowering clones these for each element type and order, as Export.h says.
// They work on the elements of any seq. A `context` holds the values that the
// order's region uses from outside.
//
//===----------------------------------------------------------------------===//

#include "Sort.h"

namespace memopt::runtime {

extern "C" {
[[gnu::const]] Word layoutValueSize();
bool layoutOrderLess(const void *context, const void *a, const void *b);
/// Nonzero if each element has a word, so that a smaller word comes first.
[[gnu::const]] Word layoutOrderHasWord();
/// Nonzero if, besides, elements with one word are equivalent.
[[gnu::const]] Word layoutOrderWordIsExact();
/// Nonzero if the word is had without running a region.
[[gnu::const]] Word layoutOrderIsNatural();
Word layoutOrderWord(const void *context, const void *element);
}

namespace {

struct ByElement {
  COLL_INLINE static Word size() { return layoutValueSize(); }
  COLL_INLINE bool less(const void *a, const void *b) const {
    return layoutOrderLess(context, a, b);
  }
  COLL_INLINE Word word(const void *a) const {
    return layoutOrderWord(context, a);
  }

  const void *context;
};

/// Stands for an element while it is sorted.
struct Tag {
  Word word;
  const char *element;
};

struct ByTagWord {
  COLL_INLINE static Word size() { return sizeof(Tag); }
  COLL_INLINE static Word word(const void *a) {
    return static_cast<const Tag *>(a)->word;
  }
  COLL_INLINE static bool less(const void *a, const void *b) {
    return word(a) < word(b);
  }
};

struct ByTagElement {
  COLL_INLINE static Word size() { return sizeof(Tag); }
  COLL_INLINE bool less(const void *a, const void *b) const {
    return layoutOrderLess(context, static_cast<const Tag *>(a)->element,
                           static_cast<const Tag *>(b)->element);
  }

  const void *context;
};

} // namespace

template <typename Order>
COLL_INLINE static inline void compareSort(Order order, void *items, Word count,
                                           bool isStable, Site site) {
  Sorter sorter(order, site);
  if (isStable)
    sorter.mergeSort(static_cast<char *>(items), count);
  else
    sorter.quickSort(static_cast<char *>(items), count);
}

/// Sorts tags by their words, and those with one word by their elements. Then
/// it moves each element once.
COLL_INLINE static inline void sortByTags(char *elements, Word count,
                                          const void *context, bool isStable,
                                          Site site) {
  Word size = layoutValueSize();
  auto *tags = static_cast<Tag *>(
      collAllocate(countBytes(count, sizeof(Tag), site), site));
  for (Word index = 0; index < count; ++index) {
    const char *element = elements + index * size;
    tags[index] = {layoutOrderHasWord() ? layoutOrderWord(context, element) : 0,
                   element};
  }
  if (layoutOrderHasWord())
    Sorter(ByTagWord(), site).radixSort(reinterpret_cast<char *>(tags), count);
  for (Word from = 0, to = 0; !layoutOrderWordIsExact() && from < count;
       from = to) {
    while (to < count && tags[to].word == tags[from].word)
      ++to;
    if (to - from > 1)
      compareSort(ByTagElement{context}, tags + from, to - from, isStable,
                  site);
  }
  auto *sorted = static_cast<char *>(collAllocate(count * size, site));
  for (Word index = 0; index < count; ++index)
    memcpy(sorted + index * size, tags[index].element, size);
  memcpy(elements, sorted, count * size);
  collRelease(sorted);
  collRelease(tags);
}

/// Each element of a heap has this many children, which share a cache line.
constexpr Word kArity = 4;

extern "C" {

void sort(char *elements, Word count, const void *context, bool isStable,
          Site site) {
  constexpr Word kFewToTag = 64, kLargeElement = 64;
  Word size = layoutValueSize();
  Sorter sorter(ByElement{context}, site);
  if (!size || sorter.isSorted(elements, count))
    return;
  if (layoutOrderWordIsExact() && layoutOrderIsNatural())
    sorter.radixSort(elements, count);
  else if (count > kFewToTag && (layoutOrderHasWord() || size > kLargeElement))
    sortByTags(elements, count, context, isStable, site);
  else
    compareSort(ByElement{context}, elements, count, isStable, site);
}

COLL_INLINE Word lowerBound(const char *elements, Word count,
                            const void *context, const void *value) {
  return countLeading(count, [&](Word index) {
    return layoutOrderLess(context, elements + index * layoutValueSize(),
                           value);
  });
}

/// Moves the unset element at `hole` up a heap, to where `value` belongs.
/// Returns its address.
COLL_INLINE char *raiseHole(char *elements, Word hole, const void *context,
                            const void *value) {
  Word size = layoutValueSize();
  while (hole) {
    Word parent = (hole - 1) / kArity;
    if (!layoutOrderLess(context, value, elements + parent * size))
      break;
    memcpy(elements + hole * size, elements + parent * size, size);
    hole = parent;
  }
  return elements + hole * size;
}

/// The top of a heap of `count` elements is unset. This leaves the last unset
/// instead. As in Floyd's heapsort, the hole first sinks all the way, since the
/// last element most likely belongs near the bottom.
void refill(char *elements, Word count, const void *context) {
  Word size = layoutValueSize(), last = count - 1, hole = 0;
  if (!last)
    return;
  auto lesser = [&](Word a, Word b) {
    bool takesSecond =
        layoutOrderLess(context, elements + b * size, elements + a * size);
    return pick(takesSecond, b, a);
  };
  // The lesser word of each pair stays in a register, so the last comparison
  // need not wait for a load.
  auto leastByWords = [&](Word first) {
    auto word = [&](Word child) {
      return layoutOrderWord(context, elements + (first + child) * size);
    };
    Word a = word(0), b = word(1), c = word(2), d = word(3);
    return first + pick(smaller(c, d) < smaller(a, b), 2 + (d < c), b < a);
  };
  for (Word first = 1; first < last; first = hole * kArity + 1) {
    Word child = first;
    if (first + kArity <= last) {
      for (Word offset = 0; offset < smaller(16 * size, 256); offset += 64)
        __builtin_prefetch(elements + (first * kArity + 1) * size + offset);
      child =
          layoutOrderWordIsExact() && layoutOrderIsNatural()
              ? leastByWords(first)
              : lesser(lesser(first, first + 1), lesser(first + 2, first + 3));
    } else {
      for (Word other = first + 1; other < last; ++other)
        child = lesser(child, other);
    }
    memcpy(elements + hole * size, elements + child * size, size);
    hole = child;
  }
  const char *value = elements + last * size;
  memcpy(raiseHole(elements, hole, context, value), value, size);
}

} // extern "C"
} // namespace memopt::runtime
