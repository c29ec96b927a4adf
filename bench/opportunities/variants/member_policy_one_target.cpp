// Opportunity: a planner calls its metric virtually, through a member pointer.
// Needs: only one class is ever stored there; then direct calls and inlining.
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 3000, vReps = 80;

struct Point {
  int x, y;
};

struct Metric {
  virtual ~Metric() = default;
  virtual int distance(Point a, Point b) const = 0;
  virtual bool reachable(int distance) const = 0;
};

class CityBlock : public Metric {
public:
  CityBlock(int hill, int range) : hill(hill), range(range) {}
  int distance(Point a, Point b) const override {
    return std::abs(a.x - b.x) + hill * std::abs(a.y - b.y);
  }
  bool reachable(int distance) const override { return distance <= range; }

private:
  int hill, range;
};

namespace {
class Planner {
public:
  NOINLINE Planner(int hill, int range)
      : metric(std::make_unique<CityBlock>(hill, range)) {}

  NOINLINE unsigned cost(Point depot, const std::vector<Point> &stops) const {
    unsigned total = 0;
    for (Point stop : stops) {
#ifdef IDEAL
      auto &only = static_cast<const CityBlock &>(*metric);
      int d = only.CityBlock::distance(depot, stop);
      total += only.CityBlock::reachable(d) ? d : 5000;
#else
      int d = metric->distance(depot, stop);
      total += metric->reachable(d) ? d : 5000;
#endif
    }
    return total;
  }

private:
  std::unique_ptr<Metric> metric;
};
} // namespace

int main() {
  int n = vN, reps = vReps;
  std::vector<Point> stops(n);
  for (int i = 0; i < n; i++) {
    unsigned h = i * 2654435761u;
    stops[i] = {int(h >> 22), int(h >> 8 & 1023)};
  }
  unsigned sum = 0;
  for (int r = 0; r < reps; r++) {
    Planner planner(1 + r % 3, 900 + r);
    sum = sum * 31 + planner.cost(stops[r % n], stops);
  }
  std::printf("%u\n", sum);
}
