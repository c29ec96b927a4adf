// Plans routes for a warehouse robot with A* on a generated floor that has
// walls and slow zones.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <optional>
#include <queue>
#include <random>
#include <stdexcept>
#include <tuple>
#include <utility>
#include <vector>

struct Cell {
  int x, y;
  bool operator==(const Cell &other) const {
    return x == other.x && y == other.y;
  }
};

class Floor {
public:
  Floor(int side, std::mt19937 &rng)
      : side_(side), walls_(side * side), delays_(side * side, 1) {
    for (int i = 0; i < side * side / 5; ++i)
      walls_[indexOf(randomCell(rng))] = true;
    for (int i = 0; i < side * side / 4; ++i) {
      Cell cell = randomCell(rng);
      delays_[indexOf(cell)] = static_cast<char>(2 + rng() % 6);
    }
  }

  Cell randomCell(std::mt19937 &rng) const {
    return {static_cast<int>(rng() % side_), static_cast<int>(rng() % side_)};
  }

  int area() const { return side_ * side_; }
  int indexOf(const Cell &cell) const { return cell.x * side_ + cell.y; }
  int costOf(const Cell &cell) const { return delays_[indexOf(cell)]; }

  bool isFree(const Cell &cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < side_ && cell.y < side_ &&
           !walls_[indexOf(cell)];
  }

private:
  int side_;
  std::vector<char> walls_, delays_;
};

struct Route {
  std::vector<Cell> cells;
  int cost;
};

struct Candidate {
  int estimate;
  Cell cell;
  bool operator>(const Candidate &other) const {
    return std::tie(estimate, cell.x, cell.y) >
           std::tie(other.estimate, other.cell.x, other.cell.y);
  }
};

static long expanded = 0;

static int distance(const Cell &a, const Cell &b) {
  return std::abs(a.x - b.x) + std::abs(a.y - b.y);
}

static std::optional<Route> plan(const Floor &floor, Cell start, Cell goal) {
  if (!floor.isFree(start) || !floor.isFree(goal))
    throw std::invalid_argument("the route starts or ends in a wall");
  std::priority_queue<Candidate, std::vector<Candidate>,
                      std::greater<Candidate>>
      open;
  std::vector<int> costs(floor.area(), 1 << 30);
  std::vector<Cell> cameFrom(floor.area());
  std::vector<char> closed(floor.area());
  costs[floor.indexOf(start)] = 0;
  open.push({distance(start, goal), start});
  while (!open.empty()) {
    Cell cell = open.top().cell;
    open.pop();
    if (std::exchange(closed[floor.indexOf(cell)], true))
      continue;
    ++expanded;
    int cost = costs[floor.indexOf(cell)];
    if (cell == goal) {
      Route route{{goal}, cost};
      while (!(route.cells.back() == start))
        route.cells.push_back(cameFrom[floor.indexOf(route.cells.back())]);
      std::reverse(route.cells.begin(), route.cells.end());
      return route;
    }
    for (Cell step : {Cell{1, 0}, Cell{-1, 0}, Cell{0, 1}, Cell{0, -1}}) {
      Cell next{cell.x + step.x, cell.y + step.y};
      if (!floor.isFree(next))
        continue;
      int through = cost + floor.costOf(next);
      if (costs[floor.indexOf(next)] <= through)
        continue;
      costs[floor.indexOf(next)] = through;
      cameFrom[floor.indexOf(next)] = cell;
      open.push({through + distance(next, goal), next});
    }
  }
  return std::nullopt;
}

int main(int argc, char **argv) {
  int trips = argc > 1 ? std::atoi(argv[1]) : 100;
  std::mt19937 rng(66);
  Floor floor(300, rng);
  long cost = 0, steps = 0, unreachable = 0, refused = 0;
  for (int i = 0; i < trips; ++i) {
    Cell start = floor.randomCell(rng), goal = floor.randomCell(rng);
    try {
      if (auto route = plan(floor, start, goal)) {
        cost += route->cost;
        steps += static_cast<long>(route->cells.size());
      } else {
        ++unreachable;
      }
    } catch (const std::invalid_argument &) {
      ++refused;
    }
  }
  std::printf(
      "cost %ld, %ld steps, %ld expanded, %ld unreachable, %ld refused\n", cost,
      steps, expanded, unreachable, refused);
}
