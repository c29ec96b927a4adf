//===- Offsets.cpp - Sets of byte offsets within an object ----------------===//

#include "memopt/Support/Offsets.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <numeric>

using namespace memopt;
using llvm::mod;

static constexpr int64_t kUnbounded = Offsets::kUnbounded;

Offsets Offsets::get(int64_t min, int64_t max, int64_t stride,
                     int64_t residue) {
  if (min >= kUnbounded || max <= -kUnbounded || stride >= kUnbounded)
    return anywhere();
  stride = std::max<int64_t>(stride, 1);
  residue = mod(residue, stride);
  min = min <= -kUnbounded ? -kUnbounded : min + mod(residue - min, stride);
  max = max >= kUnbounded ? kUnbounded : max - mod(max - residue, stride);
  if (min > max || min >= kUnbounded || max <= -kUnbounded)
    return anywhere();
  if (min == max)
    std::tie(stride, residue) = std::pair(0, min);
  return {int32_t(min), int32_t(max), int32_t(stride), int32_t(residue)};
}

std::optional<int64_t> Offsets::findFrom(int64_t bound) const {
  if (min > -kUnbounded && bound <= min)
    return min;
  if (max < kUnbounded && bound > max)
    return std::nullopt;
  return bound + mod(residue - bound, stride);
}

Offsets Offsets::operator+(const Offsets &other) const {
  if (isZero() || other.isZero())
    return isZero() ? other : *this;
  auto add = [](int64_t a, int64_t b, int64_t none) {
    return a == none || b == none ? none : a + b;
  };
  return get(add(min, other.min, -kUnbounded), add(max, other.max, kUnbounded),
             std::gcd(stride, other.stride), int64_t(residue) + other.residue);
}

Offsets Offsets::operator*(int64_t factor) const {
  if (factor <= -kUnbounded || factor >= kUnbounded)
    return anywhere();
  int64_t low = min * factor, high = max * factor;
  return get(std::min(low, high), std::max(low, high),
             std::abs(stride * factor), residue * factor);
}

Offsets Offsets::repeated() const {
  return get(min < 0 ? -kUnbounded : 0, max > 0 ? kUnbounded : 0,
             std::gcd(stride, residue));
}

llvm::raw_ostream &memopt::operator<<(llvm::raw_ostream &stream,
                                      const Offsets &offsets) {
  if (!offsets.stride)
    return stream << offsets.residue;
  // No access starts below zero.
  stream << offsets.findFrom(0).value_or(offsets.max) << "..";
  offsets.max < kUnbounded ? stream << offsets.max : stream << '*';
  return offsets.stride == 1 ? stream : stream << " by " << offsets.stride;
}

Extent Extent::first(std::optional<uint64_t> size) {
  if (!size || *size >= kUnbounded / 2)
    return onward();
  return {{}, std::max(int32_t(*size), 1)};
}

bool Extent::overlaps(const Extent &other) const {
  if (!starts.stride && !other.starts.stride)
    return other.starts.min < starts.min + size &&
           starts.min < other.starts.min + other.size;
  std::optional<int64_t> distance =
      (other.starts + starts * -1).findFrom(1 - other.size);
  return distance && *distance < size;
}
