// Opportunity: a planner asks an abstract terrain about each step, but the
// program has only one kind of terrain.
// Needs: the interface is local to this file and has one implementation; then
// the virtual calls become direct and inline.
#include <cstdio>
#include <memory>
#include <vector>
#define NOINLINE __attribute__((noinline))
static volatile int vSteps = 3000, vReps = 80;

namespace {
class Terrain {
public:
  virtual ~Terrain() = default;
  virtual bool contains(int x, int y) const = 0;
  virtual unsigned cost(int x, int y) const = 0;
};

class TileMap : public Terrain {
  int width, height;
  std::vector<unsigned char> tiles;

public:
  TileMap(int width, int height)
      : width(width), height(height), tiles(width * height) {
    for (size_t i = 0; i < tiles.size(); i++)
      tiles[i] = 1 + i * i % 23;
  }
  bool contains(int x, int y) const override {
    return x >= 0 && x < width && y >= 0 && y < height;
  }
  unsigned cost(int x, int y) const override { return tiles[y * width + x]; }
};

struct Step {
  int x, y;
};

class Planner {
  std::unique_ptr<Terrain> terrain;

public:
  NOINLINE void load(int width, int height) {
    terrain = std::make_unique<TileMap>(width, height);
  }
  NOINLINE unsigned route_cost(const std::vector<Step> &route) const {
    unsigned total = 0;
    for (Step s : route) {
#ifdef IDEAL
      const TileMap *map = static_cast<const TileMap *>(terrain.get());
      total +=
          map->TileMap::contains(s.x, s.y) ? map->TileMap::cost(s.x, s.y) : 100;
#else
      total += terrain->contains(s.x, s.y) ? terrain->cost(s.x, s.y) : 100;
#endif
    }
    return total;
  }
};
} // namespace

int main() {
  int n = vSteps, reps = vReps;
  std::vector<Step> route;
  for (int i = 0; i < n; i++)
    route.push_back({i * 7 % 67 - 1, i * 3 % 50});
  Planner planner;
  unsigned sum = 0;
  for (int r = 0; r < reps; r++) {
    if (r % 10 == 0)
      planner.load(60 + r / 10, 48);
    route[r % n].x++;
    sum = sum * 31 + planner.route_cost(route);
  }
  std::printf("%u\n", sum);
}
