//===- Sort.h - Sorting algorithms ------------------------------*- C++ -*-===//
//
// Each sorts items of `Order::size()` bytes, which move by `memcpy`. None goes
// out of bounds, or loses an item, if the order is not a strict weak one. Where
// a comparison would be mispredicted half the time, it feeds a select instead
// of a branch.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_SORT_H
#define MEMOPT_RUNTIME_COLLECTIONS_SORT_H

#include "Support.h"

namespace memopt::runtime {

/// `Order` has `size()` and `less(a, b)`. For `radixSort` it has `word(a)`.
template <typename Order>
class Sorter {
public:
  COLL_INLINE Sorter(Order order, Site site) : order(order), site(site) {}

  COLL_INLINE bool isSorted(char *items, Word count) const {
    for (Word index = 1; index < count; ++index)
      if (order.less(at(items, index), at(items, index - 1)))
        return false;
    return true;
  }

  /// Stable.
  void mergeSort(char *items, Word count) const {
    if (count <= kFew)
      return insertionSort(items, count);
    char *buffer = allocate(count / 2);
    mergeSort(items, count, buffer);
    collRelease(buffer);
  }

  /// In place, and not stable. It is the quicksort of Orson Peters' pdqsort,
  /// with Lomuto's partition.
  COLL_INLINE void quickSort(char *items, Word count) const {
    quickSort(items, count, nullptr, 2 * highestBit(count | 1));
  }

  /// Stable. It sorts by the highest digit in which the words differ, and then
  /// each bucket in turn.
  void radixSort(char *items, Word count) const {
    if (count <= kFewWords)
      return insertionSort(items, count);
    char *buffer = allocate(count);
    radixSort(items, buffer, count, /*endsInBuffer=*/false);
    collRelease(buffer);
  }

private:
  static constexpr Word kFew = 12, kFewWords = 32, kMostDigitBits = 10;

  COLL_INLINE static char *at(char *items, Word index) {
    return items + index * Order::size();
  }
  COLL_INLINE static void move(char *to, const char *from, Word count = 1) {
    memcpy(to, from, count * Order::size());
  }
  COLL_INLINE static void swap(char *a, char *b) {
    swapBytes(a, b, Order::size());
  }
  COLL_INLINE char *allocate(Word count) const {
    return static_cast<char *>(collAllocate(count * Order::size(), site));
  }

  COLL_INLINE void insertionSort(char *items, Word count) const {
    alignas(16) char held[64];
    for (Word next = 1; next < count; ++next) {
      Word hole = next;
      if (Order::size() > sizeof held) {
        for (; hole && order.less(at(items, hole), at(items, hole - 1)); --hole)
          swap(at(items, hole), at(items, hole - 1));
        continue;
      }
      move(held, at(items, next));
      for (; hole && order.less(held, at(items, hole - 1)); --hole)
        move(at(items, hole), at(items, hole - 1));
      move(at(items, hole), held);
    }
  }

  void mergeSort(char *items, Word count, char *buffer) const {
    if (count <= kFew)
      return insertionSort(items, count);
    Word half = count / 2;
    char *right = at(items, half), *end = at(items, count);
    mergeSort(items, half, buffer);
    mergeSort(right, count - half, buffer);
    if (!order.less(right, at(items, half - 1)))
      return;
    move(buffer, items, half);
    char *left = buffer, *leftEnd = at(buffer, half);
    for (; left != leftEnd && right != end; items = at(items, 1)) {
      Word takesRight = pick(order.less(right, left), 1, 0);
      const char *sides[] = {left, right};
      move(items, sides[takesRight]);
      right = at(right, takesRight);
      left = at(left, 1 - takesRight);
    }
    memcpy(items, left, leftEnd - left);
  }

  COLL_INLINE char *median(char *a, char *b, char *c) const {
    bool first = order.less(a, b);
    if (first != order.less(a, c))
      return a;
    return first != order.less(b, c) ? c : b;
  }

  /// Moves the items for which `goesLeft` holds before the first, which is the
  /// pivot. Returns their number.
  template <typename Predicate>
  COLL_INLINE Word partition(char *items, Word count,
                             Predicate goesLeft) const {
    Word left = 0;
    for (Word index = 1; index < count; ++index) {
      bool goes = goesLeft(at(items, index));
      swap(at(items, left + 1), at(items, index));
      left += goes;
    }
    swap(items, at(items, left));
    return left;
  }

  /// No item is less than `floor`, if there is one.
  void quickSort(char *items, Word count, const char *floor,
                 Word levels) const {
    for (; count > kFew; --levels) {
      if (!levels)
        return mergeSort(items, count);
      Word step = count / 9;
      auto sample = [&](Word first) {
        if (count < 64)
          return at(items, (first + 1) * step);
        return median(at(items, first * step), at(items, (first + 1) * step),
                      at(items, (first + 2) * step));
      };
      swap(items, median(sample(0), sample(3), sample(6)));
      // A pivot that equals the floor is the least: skip all its equals.
      bool isLeast = floor && !order.less(floor, items);
      Word left = 0;
      if (isLeast) {
        left = partition(items, count, [&](const char *item) {
          return !order.less(items, item);
        });
      } else {
        left = partition(items, count, [&](const char *item) {
          return order.less(item, items);
        });
        quickSort(items, left, floor, levels - 1);
      }
      floor = at(items, left);
      items = at(items, left + 1);
      count -= left + 1;
    }
    insertionSort(items, count);
  }

  void radixSort(char *items, char *buffer, Word count,
                 bool endsInBuffer) const {
    Word first = order.word(items), differing = 0;
    for (Word index = 1; index < count; ++index)
      differing |= order.word(at(items, index)) ^ first;
    if (!differing) {
      if (endsInBuffer)
        move(buffer, items, count);
      return;
    }
    // Small buckets are left to insertion, so the last digit should leave about
    // one item in each. The digit before it leaves enough items for that.
    Word bits = highestBit(count) + 1;
    if (bits > kMostDigitBits + 1)
      bits = smaller(kMostDigitBits, larger(bits - kMostDigitBits, 5));
    bits = smaller(bits, highestBit(differing) + 1);
    Word shift = highestBit(differing) + 1 - bits, buckets = Word(1) << bits;
    auto digit = [&](Word index) {
      return order.word(at(items, index)) >> shift & (buckets - 1);
    };

    Word ends[2 << kMostDigitBits], largest = 0;
    memset(ends, 0, buckets * sizeof(Word));
    for (Word index = 0; index < count; ++index)
      ++ends[digit(index)];
    for (Word bucket = 0, start = 0; bucket < buckets; ++bucket) {
      Word size = ends[bucket];
      ends[bucket] = start;
      start += size;
      largest = larger(largest, size);
    }
    for (Word index = 0; index < count; ++index)
      move(at(buffer, ends[digit(index)]++), at(items, index));

    // One sweep of insertion sorts each run of small buckets.
    Word done = 0;
    auto finishUpTo = [&](Word end) {
      if (shift)
        insertionSort(at(buffer, done), end - done);
      if (!endsInBuffer)
        move(at(items, done), at(buffer, done), end - done);
    };
    for (Word bucket = 0, start = 0;
         shift && largest > kFewWords && bucket < buckets;
         start = ends[bucket++]) {
      if (ends[bucket] - start <= kFewWords)
        continue;
      finishUpTo(start);
      radixSort(at(buffer, start), at(items, start), ends[bucket] - start,
                !endsInBuffer);
      done = ends[bucket];
    }
    finishUpTo(count);
  }

  Order order;
  Site site;
};

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_SORT_H
