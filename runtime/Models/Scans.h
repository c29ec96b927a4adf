//===- Scans.h - Shortcuts for sorting and searching ------------*- C++ -*-===//
//
// Each of these does the bulk of a scan without a branch for each element, and
// leaves the rest to `Library`, the function that it stands for. Strings.h says
// what a shortcut is.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_SCANS_H
#define MEMOPT_RUNTIME_MODELS_SCANS_H

#include "Binding.h"

namespace __memopt {

// NOLINTBEGIN(readability-identifier-naming): the library's names.

/// The partition of `std::sort` and `std::nth_element`.
///
/// The library swaps the n-th element from the left that is not below the pivot
/// with the n-th from the right that is not above it, until the two scans meet.
/// This notes the offsets of such elements for a block at a time, as Edelkamp
/// and Weiss's BlockQuicksort does, and then swaps the same pairs. So even
/// elements that compare equal end up where the library puts them.
template <class It, class Compare, It (*Library)(It, It, It, Compare)>
struct [[gnu::visibility("hidden")]] Partition {
  static constexpr long kBlock = 64;

  /// The shortcut compares other pairs than the library does, so it is used
  /// only if this has no effects.
  static bool probe(Compare &isBefore, It a, It b) { return isBefore(a, b); }

  static It __unguarded_partition(It first, It last, It pivot,
                                  Compare isBefore) {
    // Input that is sorted, reversed or all equal needs no more than these
    // loops, which are well predicted.
    while (isBefore(first, pivot))
      ++first;
    while (isBefore(pivot, last - 1))
      --last;
    while (last - first > 1 && !isBefore(first, pivot) &&
           !isBefore(pivot, last - 1))
      __memopt::exchange(*first++, *--last);

    // The elements from `first + left` up to `first + right` are yet to be
    // compared. Each side's block starts at `base`, and its offsets from `next`
    // up to `end` are yet to be swapped.
    unsigned char lows[kBlock], highs[kBlock];
    long left = 0, leftBase = 0, leftNext = 0, leftEnd = 0;
    long right = last - first, rightBase = 0, rightNext = 0, rightEnd = 0;
    while (right - left >= 4) {
      long count = (right - left) / 2 < kBlock ? (right - left) / 2 : kBlock;
      if (leftNext == leftEnd) {
        leftBase = left;
        leftNext = leftEnd = 0;
        for (long offset = 0; offset < count; ++offset) {
          lows[leftEnd] = offset;
          leftEnd += !isBefore(first + left++, pivot);
        }
      }
      if (rightNext == rightEnd) {
        rightBase = right - 1;
        rightNext = rightEnd = 0;
        for (long offset = 0; offset < count; ++offset) {
          highs[rightEnd] = offset;
          rightEnd += !isBefore(pivot, first + --right);
        }
      }
      long pairs = leftEnd - leftNext < rightEnd - rightNext
                       ? leftEnd - leftNext
                       : rightEnd - rightNext;
      while (pairs--)
        __memopt::exchange(first[leftBase + lows[leftNext++]],
                           first[rightBase - highs[rightNext++]]);
    }
    if (leftNext != leftEnd)
      left = leftBase + lows[leftNext];
    if (rightNext != rightEnd)
      right = rightBase - highs[rightNext] + 1;
    return Library(first + left, first + right, pivot, isBefore);
  }
};

/// `std::find` on the integers of a vector or a string. LLVM turns
/// the test of a block into vector instructions.
template <class It, class Test, class Tag, It (*Library)(It, It, Test, Tag)>
struct [[gnu::visibility("hidden")]] Search {
  static constexpr long kBlock = sizeof *__memopt::declare<It>() < 4
                                     ? 32 / sizeof *__memopt::declare<It>()
                                     : 16;

  /// A match among the first few is found sooner one at a time.
  [[gnu::always_inline]] static It __find_if(It first, It last, Test isWanted,
                                             Tag tag) {
    if (last - first >= 2 * kBlock) {
      for (int each = 0; each < 4; ++each, ++first)
        if (isWanted(first))
          return first;
      first = skipBlocks(first, last, isWanted);
    }
    return Library(first, last, isWanted, tag);
  }
  [[gnu::noinline, gnu::pure]] static It skipBlocks(It first, It last,
                                                    Test isWanted) {
    for (int each = 0; each < 8; ++each, ++first)
      if (isWanted(first))
        return first;
    for (; last - first >= kBlock; first += kBlock) {
      bool isFound = false;
      for (long offset = 0; offset < kBlock; ++offset)
        isFound |= isWanted(first + offset);
      if (isFound)
        break;
    }
    return first;
  }
};
// NOLINTEND(readability-identifier-naming)

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_SCANS_H
