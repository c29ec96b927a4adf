//===- cliffs.cpp - Uses of containers that flat ones can lose at ---------===//
//
// Usage: cliffs NAME SIZE. Each program does work in proportion to its size on
// the standard containers, which -DUSE_STD selects.
//
//===----------------------------------------------------------------------===//

#ifdef USE_STD
#include <unordered_map>
#include <unordered_set>
#include <vector>
namespace lib = std;
#else
#include <memopt/collections.hpp>
namespace lib = memopt;
#endif

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

using Word = unsigned long;
using Map = lib::unordered_map<Word, Word>;
using Set = lib::unordered_set<Word>;

struct Wide {
  Word fields[40];
};

Word scatter(Word number) {
  number *= 0x9e3779b97f4a7c15;
  return number ^ number >> 29;
}

Word addUp(const Wide &record) {
  Word sum = 0;
  for (Word field : record.fields)
    sum += field;
  return sum;
}

/// A worklist takes whichever element comes first.
Word drainFromBegin(Word size) {
  Set work;
  for (Word i = 0; i < size; ++i)
    work.insert(scatter(i));
  Word sum = 0;
  for (; !work.empty(); work.erase(work.begin()))
    sum += *work.begin();
  return sum;
}

Word walkAfterErase(Word size) {
  Map map;
  for (Word i = 0; i < size; ++i)
    map[scatter(i)] = i;
  for (Word i = 20; i < size; ++i)
    map.erase(scatter(i));
  Word sum = 0;
  for (Word round = 0; round < size / 8; ++round)
    for (const auto &[key, value] : map)
      sum += value ^ round;
  return sum;
}

Word copyAfterShrinking(Word size) {
  Map map;
  for (Word i = 0; i < size; ++i)
    map[scatter(i)] = i;
  for (Word i = 20; i < size; ++i)
    map.erase(scatter(i));
  map[1] = 1;
  Word sum = 0;
  for (Word round = 0; round < size / 4000; ++round) {
    Map copy = map;
    copy[round] = 1;
    sum += copy.size() + map.size();
  }
  return sum;
}

Word oneLargeRound(Word size) {
  Word sum = 0;
  for (Word round = 0; round < size; ++round) {
    Set seen;
    for (Word i = 0; i < (round ? 3 : size); ++i)
      seen.insert(round ? scatter(round + i) % size : i);
    sum += seen.size();
  }
  return sum;
}

Word windowSlidesDown(Word size) {
  Map recent;
  Word sum = 0, top = Word(1) << 40;
  for (Word i = 0; i < size; ++i) {
    recent[top - i] = i;
    if (i >= size / 10)
      sum += recent.erase(top - i + size / 10);
  }
  return sum;
}

Word growsBothWays(Word size) {
  Map map;
  Word sum = 0, middle = Word(1) << 32;
  for (Word i = 0; i < size; ++i)
    map[i % 2 ? middle + i / 2 : middle - i / 2] = i;
  for (const auto &[key, value] : map)
    sum += key ^ value;
  return sum;
}

Word denseWithOutliers(Word size) {
  Map map;
  Word sum = 0;
  for (Word i = 0; i < size; ++i)
    map[i % 1000 ? i : i * size * size] = i;
  for (Word i = 0; i < size; ++i)
    sum += map.count(i);
  return sum;
}

Word reservedRows(Word size) {
  lib::vector<lib::vector<Word>> rows(size / 5000 + 1);
  for (auto &row : rows) {
    row.reserve(1 << 20);
    for (Word i = 0; i < 5000; ++i)
      row.push_back(scatter(i));
  }
  Word sum = 0;
  for (const auto &row : rows)
    for (Word each : row)
      sum += each;
  return sum;
}

Word truncatedRows(Word size) {
  lib::vector<lib::vector<Word>> rows(size / 5000 + 1);
  for (auto &row : rows) {
    for (Word i = 0; i < 5000; ++i)
      row.push_back(scatter(i));
    row.resize(5);
    row.shrink_to_fit();
  }
  Word sum = 0;
  for (const auto &row : rows)
    sum += row.back();
  return sum;
}

Word largeValues(Word size) {
  lib::unordered_map<Word, Wide> map;
  for (Word i = 0; i < size; ++i)
    map[scatter(i)].fields[i % 40] = i;
  Word sum = 0;
  for (const auto &[key, record] : map)
    sum += addUp(record);
  return sum;
}

Word manyTinyMaps(Word size) {
  lib::vector<Map> maps(size);
  for (Word i = 0; i < 2 * size; ++i)
    maps[i / 2][scatter(i)] = i;
  Word sum = 0;
  for (const Map &map : maps)
    for (const auto &[key, value] : map)
      sum += value;
  return sum;
}

Word queueInVector(Word size) {
  lib::vector<Word> queue(100, 1);
  Word sum = 0;
  for (Word i = 0; i < size; ++i) {
    queue.push_back(sum += queue.front());
    queue.erase(queue.begin());
  }
  return sum;
}

Word refillAndCompare(Word size) {
  lib::vector<int> a, b(4000, 7);
  Word sum = 0;
  for (Word round = 0; round < size / 10; ++round) {
    a.assign(4000, 7);
    a[3999 - round % 3] += int(round % 2);
    sum += a == b;
  }
  return sum;
}

} // namespace

int main(int, char **argv) {
  Word size = strtoul(argv[2], nullptr, 10);
  // The second argument is the size at which run.py times the program.
#define CLIFF(name, timed)                                                     \
  if (!strcmp(argv[1], #name))                                                 \
    printf("%lu\n", name(size));
  CLIFF(drainFromBegin, 2000000)
  CLIFF(walkAfterErase, 1000000)
  CLIFF(copyAfterShrinking, 1000000)
  CLIFF(oneLargeRound, 2000000)
  CLIFF(windowSlidesDown, 10000000)
  CLIFF(growsBothWays, 4000000)
  CLIFF(denseWithOutliers, 4000000)
  CLIFF(reservedRows, 5000000)
  CLIFF(truncatedRows, 50000000)
  CLIFF(largeValues, 500000)
  CLIFF(manyTinyMaps, 1000000)
  CLIFF(queueInVector, 10000000)
  CLIFF(refillAndCompare, 2000000)
}
