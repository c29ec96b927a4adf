// Elements and keys of many types, accessed whole, by field and as bytes.
// RUN: %check-lifted %s -fcoll-require-lift

#include "Inputs/containers.hpp"

#include <array>
#include <cstring>
#include <utility>

struct Padded {
  char tag;
  double weight;
  short count;
  const char *name;
};
struct Small {
  float x, y;
};
struct Defaults {
  int level = 3;
  long next = -1;
};
struct Histogram {
  int total;
  unsigned short bins[6];
  Small corners[2][2];
};
struct Bits {
  unsigned low : 3, middle : 9;
  int high : 12;
  bool flag;
};
union Either {
  double real;
  std::uint64_t whole;
  std::uint8_t bytes[8];
};
struct Member {
  int Defaults::*field;
};
enum class Colour : short { Red = -1, Green };

struct Point {
  int x, y;
  bool operator==(const Point &) const = default;
};
template <>
struct std::hash<Point> {
  std::size_t operator()(Point point) const { return point.x * 31 + point.y; }
};
struct PairHash {
  std::size_t operator()(std::pair<long, char> key) const { return key.first; }
};

APART static Small flip(Small small) { return {small.y, small.x}; }
APART static long weigh(Padded padded) { return padded.tag + padded.count++; }

static void records() {
  Vec<Padded> padded(2);
  padded.push_back({'a', 1.5, 7, "name"});
  padded[0] = padded[2];
  Padded copy = padded[0];
  copy.count += 1;
  padded[1] = copy;
  SHOW(padded[1].count + padded[1].weight * 2 + padded[1].name[1] +
       weigh(padded[0]));
  padded[0] = {};
  SHOW(padded[0].name == nullptr);

  Vec<Small> small = {{1, 2}, {3, 4}};
  small[0] = flip(small[1]);
  SHOW(small[0].x * 10 + small[0].y);

  Vec<Defaults> defaults(2);
  defaults.resize(3);
  Map<int, Defaults> byKey;
  byKey[4].level += 1;
  byKey[4].level += 1;
  SHOW(defaults[1].level + defaults[2].next + byKey[4].level + byKey[5].next);

  Vec<Member> members(1);
  SHOW(members[0].field == nullptr);

  Vec<std::pair<int, long>> pairs;
  pairs.emplace_back(1, 2);
  pairs.push_back({3, 4});
  std::swap(pairs[0], pairs[1]);
  for (auto &[first, second] : pairs)
    second += first;
  SHOW(pairs[0].second * 10 + pairs[1].second);
}

static void arrays() {
  Map<int, Histogram> histograms;
  for (int i = 0; i < 100; ++i) {
    Histogram &histogram = histograms[i % 3];
    ++histogram.total;
    histogram.bins[i % 6] += i;
    histogram.corners[i & 1][i >> 1 & 1].y += 0.5F;
  }
  Histogram copy = histograms[1];
  histograms[0] = copy;
  SHOW(histograms[0].bins[4] + copy.bins[unknown(1)] +
       histograms[2].corners[1][0].y);

  Vec<std::array<int, 3>> triples(2);
  triples[1][unknown(2)] = 4;
  triples[0] = triples[1];
  SHOW(triples[0][2]);
}

static void bytes() {
  Vec<Bits> bits(1);
  bits[0].middle = 300;
  bits[0].high = -5;
  bits[0].flag = true;
  SHOW(bits[0].low + bits[0].middle + bits[0].high + bits[0].flag);

  Vec<Either> either(2);
  either[0].real = 1.0;
  std::memset(&either[1], unknown(3), sizeof(Either));
  either[1].bytes[unknown(1)] = 0;
  SHOW(either[0].whole + either[0].bytes[7] + either[1].whole);

  Vec<long double> wide = {1.25L};
  Vec<__int128> huge = {__int128(1) << 100};
  SHOW(wide[0] * 4 + (huge[0] >> 98));
}

static void keys() {
  Map<double, int> reals;
  reals[0.0] = 1;
  reals[-0.0] += 1;
  reals[2.5] = 5;
  SHOW(reals.size() * 10 + reals.at(0.0) + reals.find(2.5)->first * 2);

  static int targets[2];
  Map<const int *, Colour> pointers = {{targets, Colour::Red}};
  Set<Colour> colours = {pointers[targets], pointers[targets + 1]};
  SHOW(pointers.find(targets)->first - targets + colours.size());

  Map<Point, int> points;
  for (int i = 0; i < 50; ++i)
    points[{i % 4, -i % 5}] += i;
  long sum = 0;
  for (const auto &[point, value] : points)
    sum += (point.x * 7 + point.y) * value;
  SHOW(sum + points.size());

  lib::unordered_set<std::pair<long, char>, PairHash> padded;
  for (int i = 0; i < 50; ++i)
    padded.insert({i % 3, char(i % 2)});
  SHOW(padded.size());
}

int main() {
  records();
  arrays();
  bytes();
  keys();
}
