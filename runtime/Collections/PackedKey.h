//===- PackedKey.h - A seq, as a table stores it in a key -------*- C++ -*-===//
//
// A seq in a key takes two words. Up to 15 bytes lie in those words, padded
// with zeros, and the last byte holds their number. A longer seq has its
// address in the first word, and in the second its bytes, with the top bit set.
// So most strings are compared and hashed as two integers, and need no
// allocation.
//
// A key that is looked up is packed too. It then borrows a long seq's elements.
// The words are little-endian. Only Support.cpp includes this file.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_PACKEDKEY_H
#define MEMOPT_RUNTIME_COLLECTIONS_PACKEDKEY_H

#include "Support.h"

namespace memopt::runtime {

struct PackedKey {
  static constexpr Word kLong = Word(1) << 63;

  COLL_INLINE bool isLong() const { return high & kLong; }
  COLL_INLINE Word size() const { return isLong() ? high ^ kLong : high >> 56; }
  COLL_INLINE const char *data() const {
    return isLong() ? __builtin_bit_cast(const char *, low)
                    : reinterpret_cast<const char *>(this);
  }

  Word low, high;
};

template <typename Integer>
COLL_INLINE inline Word loadBytes(const char *data) {
  Integer bits = 0;
  memcpy(&bits, data, sizeof bits);
  return bits;
}

/// Reads up to 8 bytes, with loads that may overlap but never pass the end.
COLL_INLINE inline Word loadFew(const char *data, Word bytes) {
  if (bytes >= 4)
    return loadBytes<uint32_t>(data) | loadBytes<uint32_t>(data + bytes - 4)
                                           << 8 * (bytes - 4);
  if (!bytes)
    return 0;
  auto place = [&](Word at) { return loadBytes<uint8_t>(data + at) << 8 * at; };
  return place(0) | place(bytes / 2) | place(bytes - 1);
}

/// Folds the product of two words. Each is also added, so that a factor of zero
/// loses nothing.
COLL_INLINE inline Word mixPair(Word a, Word b) {
  unsigned __int128 product =
      static_cast<unsigned __int128>(a ^ 0x243f6a8885a308d3) *
      (b ^ 0x13198a2e03707344);
  return (Word(product) ^ Word(product >> 64)) + a + b;
}

COLL_OUTLINE static Word digestLong(const char *data, Word bytes) {
  Word sum = bytes;
  for (Word done = 0; done < bytes; done += 16) {
    const char *run = data + smaller(done, bytes - 16);
    sum = mixPair(loadBytes<Word>(run), loadBytes<Word>(run + 8) ^ mix(sum));
  }
  return sum;
}

// NOLINTBEGIN(misc-definitions-in-headers)
extern "C" {

COLL_INLINE void collPack(PackedKey &key, const char *data, Word bytes) {
  if (bytes <= 8)
    key = {loadFew(data, bytes), bytes << 56};
  else if (bytes < 16)
    key = {loadBytes<Word>(data),
           loadBytes<Word>(data + bytes - 8) >> 8 * (16 - bytes) | bytes << 56};
  else
    key = {__builtin_bit_cast(Word, data), bytes | PackedKey::kLong};
}

COLL_INLINE const char *collPackedData(const PackedKey &key) {
  return key.data();
}

COLL_INLINE Word collPackedBytes(const PackedKey &key) { return key.size(); }

// The next two go by the bytes of the elements.

COLL_INLINE Word collPackedDigest(const PackedKey &key) {
  return key.isLong() ? digestLong(key.data(), key.size())
                      : mixPair(key.low, key.high);
}

COLL_INLINE bool collPackedEqual(const PackedKey &a, const PackedKey &b) {
  return a.high == b.high &&
         (a.low == b.low ||
          (a.isLong() &&
           areSameBytes(__builtin_bit_cast(const char *, a.low),
                        __builtin_bit_cast(const char *, b.low), a.size())));
}

/// Orders two strings.
COLL_INLINE int collPackedOrder(const PackedKey &a, const PackedKey &b) {
  auto compare = [](Word x, Word y) { return (x > y) - (x < y); };
  if (!a.isLong() && !b.isLong()) [[likely]] {
    bool differ = a.low != b.low;
    return compare(__builtin_bswap64(differ ? a.low : a.high),
                   __builtin_bswap64(differ ? b.low : b.high));
  }
  int sign = memcmp(a.data(), b.data(), smaller(a.size(), b.size()));
  return sign ? sign : compare(a.size(), b.size());
}

COLL_INLINE void collPackedClone(PackedKey &key, Site site) {
  if (key.isLong())
    key.low = __builtin_bit_cast(
        Word, duplicateBlock(__builtin_bit_cast(const char *, key.low),
                             key.size(), site));
}

COLL_INLINE void collPackedDrop(PackedKey &key) {
  if (key.isLong())
    collRelease(__builtin_bit_cast(char *, key.low));
}

/// The first 8 bytes of a string, as a number that orders as they do.
COLL_INLINE Word collPrefix(const char *data, Word bytes) {
  return __builtin_bswap64(loadFew(data, smaller(bytes, 8)));
}

} // extern "C"
// NOLINTEND(misc-definitions-in-headers)

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_PACKEDKEY_H
