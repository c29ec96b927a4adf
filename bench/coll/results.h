//===- results.h - Time kernels, and print the figures ----------*- C++ -*-===//

#ifndef MEMOPT_BENCH_COLL_RESULTS_H
#define MEMOPT_BENCH_COLL_RESULTS_H

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

using Word = uint64_t;
using Keys = std::vector<Word>;

inline Word scramble(Word number) {
  number = (number ^ number >> 30) * 0xbf58476d1ce4e5b9;
  number = (number ^ number >> 27) * 0x94d049bb133111eb;
  return number ^ number >> 31;
}

/// The figures for one size.
class Results {
public:
  explicit Results(Word size) : size(size) {}

  /// `work` returns a checksum, which must be the same for every container.
  template <typename Work>
  void time(const std::string &operation, const char *name, Word elements,
            Work work) {
    auto start = std::chrono::steady_clock::now();
    Word checksum = work();
    std::chrono::duration<double, std::nano> took =
        std::chrono::steady_clock::now() - start;
    if (checksums.try_emplace(operation, checksum).first->second != checksum) {
      fprintf(stderr, "%s gives another result for %s\n", name,
              operation.c_str());
      exit(1);
    }
    note(operation, name, took.count() / double(elements));
  }

  void note(const std::string &operation, const char *name, double figure) {
    double &least =
        figures.try_emplace({operation, name}, figure).first->second;
    least = std::min(least, figure);
  }

  /// The next round may have other inputs, and so other checksums.
  void endRound() { checksums.clear(); }

  void print() const {
    for (const auto &[what, figure] : figures)
      printf("%s %lu %s %g\n", what.first.c_str(), size, what.second.c_str(),
             figure);
  }

private:
  Word size;
  std::map<std::string, Word> checksums;
  std::map<std::pair<std::string, std::string>, double> figures;
};

#endif // MEMOPT_BENCH_COLL_RESULTS_H
