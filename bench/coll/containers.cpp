//===- containers.cpp - Time kernels.mlir beside its peers ----------------===//
//
// Prints lines of `operation size container figure`. A time is in nanoseconds
// per element, and the least of several rounds in which the containers take
// turns. Memory is the bytes that malloc has handed out for a full container.
//
//===----------------------------------------------------------------------===//

#include "results.h"

#include <absl/container/flat_hash_map.h>
#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstdlib>
#include <malloc.h>
#include <random>
#include <vector>

extern "C" {
void *mapBuild(const Word *keys, Word count);
Word mapLookUp(void *map, const Word *keys, Word count);
Word mapErase(void *map, const Word *keys, Word count);
Word mapIterate(void *map);
void mapFree(void *map);
void *seqBuild(Word count);
Word seqScan(void *seq);
void seqFree(void *seq);
}

namespace {

struct MapKernels {
  const char *name;
  decltype(&mapBuild) build;
  decltype(&mapLookUp) lookUp;
  decltype(&mapErase) erase;
  decltype(&mapIterate) iterate;
  decltype(&mapFree) free;
};

struct SeqKernels {
  const char *name;
  decltype(&seqBuild) build;
  decltype(&seqScan) scan;
  decltype(&seqFree) free;
};

/// Each kernel works on a local, as those of kernels.mlir do, and has the
/// container's code inlined.
template <typename Map>
struct PeerMap {
  [[gnu::flatten]] static void *build(const Word *keys, Word count) {
    Map map;
    for (Word i = 0; i < count; ++i)
      map[keys[i]] = i;
    return new Map(std::move(map));
  }
  [[gnu::flatten]] static Word lookUp(void *object, const Word *keys,
                                      Word count) {
    const Map &map = *static_cast<Map *>(object);
    Word sum = 0;
    for (Word i = 0; i < count; ++i)
      if (auto found = map.find(keys[i]); found != map.end())
        sum += found->second;
    return sum;
  }
  [[gnu::flatten]] static Word erase(void *object, const Word *keys,
                                     Word count) {
    Map map = std::move(*static_cast<Map *>(object));
    for (Word i = 0; i < count; ++i)
      map.erase(keys[i]);
    return (*static_cast<Map *>(object) = std::move(map)).size();
  }
  [[gnu::flatten]] static Word iterate(void *object) {
    Word sum = 0;
    for (const auto &[key, value] : *static_cast<Map *>(object))
      sum += key ^ value;
    return sum;
  }
  static void free(void *object) { delete static_cast<Map *>(object); }

  static MapKernels kernels(const char *name) {
    return {name, build, lookUp, erase, iterate, free};
  }
};

void *vectorBuild(Word count) {
  Keys vector;
  for (Word i = 0; i < count; ++i)
    vector.push_back(i); // NOLINT(performance-inefficient-vector-operation)
  return new Keys(std::move(vector));
}

Word vectorScan(void *object) {
  Word sum = 0;
  for (Word element : *static_cast<Keys *>(object))
    sum += element;
  return sum;
}

void vectorFree(void *object) { delete static_cast<Keys *>(object); }

double countAllocatedBytes() {
  struct mallinfo2 info = mallinfo2();
  return double(info.uordblks + info.hblkhd);
}

/// Small containers are timed in batches with different keys, or the processor
/// would learn every branch.
struct Workload {
  Word size, batches;
  Keys present, shuffled, absent;

  template <typename Kernel>
  Word sumOverBatches(Kernel kernel) const {
    Word sum = 0;
    for (Word batch = 0; batch < batches; ++batch)
      sum += kernel(batch);
    return sum;
  }
};

/// `makeKey` maps distinct numbers to distinct keys.
template <typename MakeKey>
Workload makeWorkload(Word size, MakeKey makeKey) {
  Workload work = {size, std::max<Word>(1, 20'000 / size), {}, {}, {}};
  Word total = size * work.batches;
  for (Word i = 0; i < total; ++i) {
    work.present.push_back(makeKey(i));
    work.absent.push_back(makeKey(total + i));
  }
  work.shuffled = work.present;
  std::mt19937_64 random(size);
  for (auto at = work.shuffled.begin(); at != work.shuffled.end();
       at += long(size))
    std::shuffle(at, at + long(size), random);
  return work;
}

void timeMap(const MapKernels &map, const char *name, const Workload &work,
             Results &results) {
  std::vector<void *> maps(work.batches);
  Word size = work.size;
  auto time = [&](const char *operation, auto kernel) {
    results.time(operation, name, size * work.batches,
                 [&] { return work.sumOverBatches(kernel); });
  };
  double before = countAllocatedBytes();
  time("insert", [&](Word batch) {
    maps[batch] = map.build(&work.present[batch * size], size);
    return 0;
  });
  results.note("map-memory", name,
               (countAllocatedBytes() - before) / double(size * work.batches));
  time("hit", [&](Word batch) {
    return map.lookUp(maps[batch], &work.shuffled[batch * size], size);
  });
  time("miss", [&](Word batch) {
    return map.lookUp(maps[batch], &work.absent[batch * size], size);
  });
  time("iterate", [&](Word batch) { return map.iterate(maps[batch]); });
  time("erase", [&](Word batch) {
    return map.erase(maps[batch], &work.shuffled[batch * size], size);
  });
  std::ranges::for_each(maps, map.free);
}

void timeSeq(const SeqKernels &seq, const Workload &work, Results &results) {
  std::vector<void *> seqs(work.batches);
  Word elements = work.size * work.batches;
  double before = countAllocatedBytes();
  results.time("append", seq.name, elements, [&] {
    return work.sumOverBatches([&](Word batch) {
      seqs[batch] = seq.build(work.size);
      return 0;
    });
  });
  results.note("seq-memory", seq.name,
               (countAllocatedBytes() - before) / double(elements));
  for (int pass = 0; pass < 3; ++pass)
    results.time("scan", seq.name, elements, [&] {
      return work.sumOverBatches(
          [&](Word batch) { return seq.scan(seqs[batch]); });
    });
  std::ranges::for_each(seqs, seq.free);
}

const MapKernels ours = {"coll",   mapBuild,   mapLookUp,
                         mapErase, mapIterate, mapFree};

int countRounds(Word size) {
  return int(std::clamp<Word>(5'000'000 / size, 3, 300));
}

void compareWithPeers(Word size) {
  const MapKernels maps[] = {
      ours, PeerMap<boost::unordered_flat_map<Word, Word>>::kernels("boost"),
      PeerMap<absl::flat_hash_map<Word, Word>>::kernels("absl")};
  const SeqKernels seqs[] = {{"coll", seqBuild, seqScan, seqFree},
                             {"std", vectorBuild, vectorScan, vectorFree}};
  Workload work = makeWorkload(size, scramble);
  Results results(size);
  for (int round = 0; round < countRounds(size); ++round)
    for (const MapKernels &map : maps)
      timeMap(map, map.name, work, results);
  for (int round = 0; round < countRounds(size); ++round)
    for (const SeqKernels &seq : seqs)
      timeSeq(seq, work, results);
  results.print();
}

/// Here a line names the kind of keys in place of the container.
void compareKeyPatterns(Word size) {
  const std::pair<const char *, Workload> patterns[] = {
      {"sequential", makeWorkload(size, [](Word n) { return n; })},
      {"strided", makeWorkload(size, [](Word n) { return n * 4096; })},
      {"high-bits", makeWorkload(size, [](Word n) { return n << 44; })},
      {"random", makeWorkload(size, scramble)}};
  for (const auto &[name, work] : patterns) {
    Results results(size);
    for (int round = 0; round < countRounds(size); ++round)
      timeMap(ours, name, work, results);
    results.print();
  }
}

} // namespace

int main(int argc, char **argv) {
  for (int argument = 1; argument < argc; ++argument)
    compareWithPeers(strtoull(argv[argument], nullptr, 10));
  compareKeyPatterns(100'000);
}
