//===- Group.h - Compare 16 control bytes at once ---------------*- C++ -*-===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_GROUP_H
#define MEMOPT_RUNTIME_COLLECTIONS_GROUP_H

#include "Support.h"

#if defined(__SSE2__) && !defined(COLL_PORTABLE)
#define COLL_SSE2
#include <emmintrin.h>
#endif

namespace memopt::runtime {

/// Returns a mask in which bit `i` says whether `group[i]` equals the byte that
/// `wanted` holds four times.
COLL_INLINE inline uint32_t matchBytes(const uint8_t *group, uint32_t wanted) {
#ifdef COLL_SSE2
  __m128i bytes = _mm_load_si128(reinterpret_cast<const __m128i *>(group));
  return _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi32(int(wanted))));
#else
  auto matchHalf = [wanted](const uint8_t *half) {
    constexpr Word kLow = 0x7f7f7f7f7f7f7f7f;
    Word bytes = 0;
    memcpy(&bytes, half, sizeof bytes);
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
      bytes = __builtin_bswap64(bytes);
    Word differ = bytes ^ (Word(wanted) << 32 | wanted);
    Word topBits = ~(((differ & kLow) + kLow) | differ | kLow);
    // The product gathers the top bit of each byte in the highest byte.
    return uint32_t(topBits * 0x0002040810204081 >> 56);
  };
  return matchHalf(group) | matchHalf(group + 8) << 8;
#endif
}

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_GROUP_H
