//===- Offsets.h - Sets of byte offsets within an object --------*- C++ -*-===//

#ifndef MEMOPT_SUPPORT_OFFSETS_H
#define MEMOPT_SUPPORT_OFFSETS_H

#include <cstdint>
#include <optional>
#include <tuple>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace memopt {

/// The numbers from `min` to `max` that leave `residue` when divided by
/// `stride`. Never empty. Arithmetic gives a set that holds the true one.
struct Offsets {
  /// As `max`, or negated as `min`: there is no bound.
  static constexpr int32_t kUnbounded = 1 << 30;

  /// Members, unless unbounded.
  int32_t min = 0, max = 0;
  /// Zero if there is one member, which is then `residue`.
  int32_t stride = 0, residue = 0;

  static Offsets get(int64_t min, int64_t max, int64_t stride = 1,
                     int64_t residue = 0);
  static Offsets exactly(int64_t offset) {
    return get(offset, offset, 1, offset);
  }
  static Offsets onward() { return {0, kUnbounded, 1, 0}; }
  static Offsets anywhere() { return {-kUnbounded, kUnbounded, 1, 0}; }

  bool operator==(const Offsets &) const = default;
  bool isZero() const { return !stride && !residue; }
  bool isBounded() const { return min > -kUnbounded && max < kUnbounded; }
  std::optional<int64_t> getConstant() const {
    return stride ? std::nullopt : std::optional<int64_t>(residue);
  }
  /// The least member that is at least `bound`.
  std::optional<int64_t> findFrom(int64_t bound) const;

  Offsets operator+(const Offsets &other) const;
  Offsets operator*(int64_t factor) const;
  /// The sums of any number of members, zero included.
  Offsets repeated() const;

  /// For hash tables.
  auto getKey() const { return std::tuple(min, max, stride, residue); }
};

/// Prints `8`, or `4..* by 12`.
llvm::raw_ostream &operator<<(llvm::raw_ostream &stream,
                              const Offsets &offsets);

/// The `size` bytes from each of `starts`.
struct Extent {
  Offsets starts;
  int32_t size = 1;

  static Extent onward() { return {Offsets::onward()}; }
  static Extent anywhere() { return {Offsets::anywhere()}; }
  /// The first `size` bytes; all of them, if that is unknown.
  static Extent first(std::optional<uint64_t> size);

  bool operator==(const Extent &) const = default;
  Extent operator+(const Offsets &by) const { return {starts + by, size}; }
  bool overlaps(const Extent &other) const;
  auto getKey() const {
    return std::tuple_cat(starts.getKey(), std::tuple(size));
  }
};

} // namespace memopt

#endif // MEMOPT_SUPPORT_OFFSETS_H
