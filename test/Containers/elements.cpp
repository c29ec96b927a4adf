// Elements and ranges with which a lifted container would behave otherwise.
// RUN: %compare -fplugin-arg-memopt-force | FileCheck %s

#include "Inputs/show.h"

#include <list>
#include <ranges>

struct Matrix {
  int cells[4][4];
};

static void indices() {
  // CHECK-DAG: 'flat': container is not lifted: an index may run past an array
  std::vector<Matrix> flat(2);
  for (int i = 0; i < unknown(20); ++i)
    flat[0].cells[0][i] = i + 1;
  SHOW(flat[0].cells[1][1] + flat[1].cells[0][2]);

  // CHECK-DAG: 'square': container is lifted
  std::vector<Matrix> square(2);
  for (int i = 0; i < 4; ++i)
    square[1].cells[i][unknown(i) & 3] = i + 1;
  SHOW(square[1].cells[2][2]);
}

struct Cell {
  long value;
  long *current = &value;
};

static void defaultThatPointsInside() {
  // CHECK-DAG: 'cells': container is not lifted: an element's constructor may keep
  std::list<Cell> cells;
  cells.emplace_back(unknown(10));
  cells.front().value += 5;
  SHOW(*cells.front().current);
}

struct Greedy {
  long number = 0;
  Greedy() = default;
  template <class Other>
  Greedy(Other &other) : number(other.number + 1) {}
};
struct Converted {
  long how = 0;
  Converted() = default;
  explicit Converted(int) noexcept : how(1) {}
  Converted(long) noexcept : how(2) {}
};

static void otherConstructors() {
  std::vector<Greedy> originals(2);
  // CHECK-DAG: 'copies': container is not lifted: its elements are not plain
  std::vector<Greedy> copies(originals.begin(), originals.end());
  SHOW(copies[0].number);

  int numbers[] = {1, 2, 3};
  // CHECK-DAG: 'assigned': container is not lifted: its member 'assign' is used
  std::vector<Converted> assigned(4);
  assigned.assign(numbers, numbers + 3);
  SHOW(assigned[0].how);
}

static int calls;
static bool isEven(short number) { return ++calls, number % 2 == 0; }

static void rangeThatCounts() {
  static short numbers[] = {1, 2, 3, 4, 5, 6};
  auto even = numbers | std::views::filter(isEven);
  // CHECK-DAG: 'kept': container is not lifted: its member 'vector' is used
  std::vector<short> kept(even.begin(), even.end());
  SHOW(kept[1] * 100 + calls);
}

struct Job {
  int number;
  Job(std::list<Job> &jobs, int number) : number(number) {
    if (number)
      jobs.emplace_front(jobs, number - 1);
  }
};

static void constructorThatReenters() {
  // CHECK-DAG: 'jobs': container is not lifted: its member 'emplace_front' is used
  std::list<Job> jobs;
  jobs.emplace_front(jobs, unknown(2));
  for (; !jobs.empty(); jobs.pop_front())
    SHOW(jobs.front().number);
}

int main() {
  indices();
  defaultThatPointsInside();
  otherConstructors();
  rangeThatCounts();
  constructorThatReenters();
}
