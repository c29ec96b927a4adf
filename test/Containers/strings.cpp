// The shortcuts for strings give the library's text, capacity, order and hash.
// RUN: %compare
// RUN: %compare -std=c++17 -fsanitize=address -fplugin-arg-memopt-force
// RUN: mem-c++ -std=c++11 -O1 -fno-inline -S -emit-llvm %s -o - | FileCheck %s

// CHECK-DAG: call {{.*}}8__memopt7Strings{{.*}}9construct
// CHECK-DAG: call {{.*}}8__memopt7Strings{{.*}}10assignment
// CHECK-DAG: call {{.*}}8__memopt7Strings{{.*}}4swap
// CHECK-DAG: call {{.*}}8__memopt7Strings{{.*}}4plus
// CHECK-DAG: call {{.*}}8__memopt7Strings{{.*}}8equality
// CHECK-DAG: call {{.*}}8__memopt7Strings{{.*}}4less
// CHECK-DAG: call {{.*}}8__memopt8TextHash

#include "Inputs/show.h"

#include <stdexcept>

using std::string;

static unsigned long sum;

APART static void note(const string &text) {
  for (size_t at = 0; at <= text.size(); ++at)
    sum = sum * 31 + text.c_str()[at];
  sum = sum * 31 + text.capacity() + std::hash<string>()(text);
}

/// Some have a block although they are short, and all have stale bytes.
APART static string make(int size, bool isRoomy) {
  string text(isRoomy ? 70 : size + size % 2, '?');
  text.resize(size);
  for (int at = 0; at < size; ++at)
    text[at] = char(at * 37 + (at + 1 == size ? size % 3 : 0));
  return text;
}

template <class Change>
static void forAllPairs(const char *name, Change change) {
  for (int first = 0; first < 80; ++first) {
    for (int second = 0; second < 80; ++second) {
      string a = make(first / 2, first % 2), b = make(second / 2, second % 2);
      change(a, b);
      note(a);
      note(b);
    }
  }
  std::printf("%s: %lu\n", name, sum);
}
#define TRY(...)                                                               \
  forAllPairs(#__VA_ARGS__, [](string &a, string &b) { __VA_ARGS__; })

/// This runs while `late` is still all zeros.
extern string late;
static int useEarly() {
  string copy = late;
  SHOW((late == copy) + 2 * (late < copy) + 4 * (late + "x" > late));
  late += "short";
  note(late);
  late = copy + "tiny";
  note(late);
  copy.swap(late);
  return unknown(1);
}
static int early = useEarly();
string late;

static void tooLong() {
  string text;
  try {
    note(string(text.max_size() + unknown(1), 'x'));
  } catch (const std::length_error &error) {
    std::puts(error.what());
  }
  try {
    note(text.append("x", text.max_size() + unknown(1)));
  } catch (const std::length_error &error) {
    std::puts(error.what());
  }
}

// NOLINTBEGIN(bugprone-use-after-move): what is left is compared too.
int main() {
  TRY(note(string(a)), note(string(std::move(b))));
  TRY(note(a.substr(a.size() / 3, b.size())), note(string(b.data(), b.size())));
  TRY(note(string(a.size(), 'x')), note("literal"),
      note("a literal that needs a block"));
  TRY(a = b);
  TRY(a = std::move(b));
  TRY(string &same = a; a = same; a.swap(same); b = std::move(same));
  TRY(string &same = a; a = std::move(same));
  TRY(a.swap(b));
  TRY(a += b, b += "tail");
  TRY(a += a, b.append(b.data() + b.size() / 2, b.size() / 2));
  TRY(note(a + b), note(a + b.c_str()), note(a + 'x'), note("head" + b));
  TRY(note(a + " " + b), note("a head that is long" + std::move(b)));
  TRY(note(a + std::move(b)));
  TRY(note(a + std::move(a)), note(std::to_string(b.size() << a.size())));
  TRY(sum = sum * 16 + (a == b) + 2 * (a < b) + 4 * (a > b) + 8 * (a <= b));
  TRY(if (!b.empty()) b[a.size() % b.size()] ^= char(128);
      sum = sum * 8 + (a == b) + 2 * (a < b) + 4 * (b < a));
  TRY(char *end = &a[a.size()]; *end = '!'; note(string(a)); b = a; *end = 0);
  tooLong();
  return !early;
}
// NOLINTEND(bugprone-use-after-move)
