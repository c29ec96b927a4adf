// These containers must stay as they are, and still give right results.
// RUN: %check-lifted %s -pthread
// RUN: mem-c++ -std=c++20 -O1 -c %s -o %t.o -Rpass=coll-lift -Rpass-missed=coll-lift -fno-caret-diagnostics 2>%t.remarks
// RUN: FileCheck %s --input-file=%t.remarks

#include "Inputs/containers.hpp"

#include <csetjmp>
#include <cstring>
#include <mutex>
#include <string>
#include <thread>

static int *saved;
static void savedAddress() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: 'values': container is not lifted: an element's address is stored ({{.*}}:[[@LINE+4]]:
  Vec<int> values(3);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: 'neighbor': container is lifted to !coll.seq<i32>
  Vec<int> neighbor(3);
  saved = &values[1];
  *saved = 5;
  SHOW(values[1] + neighbor[1]);
}

static void outsideCode() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} an element's address is passed to '{{.*}}sscanf', whose body is not known
  Vec<int> values(2);
  std::sscanf("12", "%d", &values[1]);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}sscanf
  Vec<int> copy = values;
  SHOW(digest(copy));
}

static void twoThreads() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} its address is stored
  Map<int, int> counts;
  std::mutex mutex;
  auto count = [&] {
    for (int i = 0; i < 1000; ++i) {
      std::lock_guard lock(mutex);
      ++counts[i % 10];
    }
  };
  std::thread other(count);
  count();
  other.join();
  SHOW(digest(counts));
}

APART static Vec<int> &choose(Vec<int> &a, Vec<int> &b) {
  return unknown(1) ? a : b;
}
static void hiddenAlias() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} its address is returned
  Vec<int> values;
  choose(values, values).push_back(1);
  SHOW(values.size());
}

static void keptReferences() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} an element's address is kept while the element moves
  Vec<int> a(2);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} not lifted
  Vec<int> b(2);
  int &first = a[0];
  a.swap(b);
  first = 4;
  SHOW(b[0]);

  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} an element's address is kept while the element moves
  Vec<Vec<int>> rows(3);
  rows[1].push_back(1);
  int &cell = rows[1][0];
  rows.erase(rows.begin());
  cell = 6;
  SHOW(rows[0][0]);
}

static void rawBytes() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} one access spans several elements
  Vec<int> spanned(4, 1);
  std::memset(spanned.data(), 0, 2 * sizeof(int));
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} a range of bytes of unknown length
  Vec<int> ranged(4, 1);
  std::memset(ranged.data(), 0, unknown(8));
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} an element's address is used in arithmetic
  Vec<int> bytes(4, 1);
  reinterpret_cast<char *>(bytes.data())[unknown(5)] = 1;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} an element's address becomes a number
  Vec<int> measured(4);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} accessed as volatile or atomic
  Vec<int> atomic(1);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} its member 'capacity' is used
  Vec<int> roomy(1);
  SHOW(digest(spanned) + digest(ranged) + digest(bytes) +
       std::uintptr_t(&measured[3]) % 4);
  SHOW(__atomic_load_n(&atomic[0], __ATOMIC_RELAXED) + (roomy.capacity() > 0));
}

static void changingClosure() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} its address is stored
  Vec<int> values;
  auto count = [&values, calls = 0L](auto &self, int depth) mutable -> void {
    if (depth)
      self(self, depth - 1);
    values.push_back(int(++calls));
  };
  count(count, unknown(3));
  SHOW(digest(values));
}

struct Stack {
  int before, items[4];
};
static void oddAddresses() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} an element's address is used in arithmetic
  Vec<Stack> stacks(2);
  int *end = &stacks[0].items[unknown(4)];
  end[-1] = 9;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} its keys are floating-point numbers
  Map<double, int> reals;
  reals[0.0] = 1;
  SHOW(stacks[0].items[3] + (&reals.at(-0.0) == &reals.at(unknown(0))));
}

__attribute__((weak)) void replaceable(Vec<int> &values) {
  values.push_back(1);
}
static void (*volatile indirect)(Vec<int> &);
static std::jmp_buf target;
static void unknownCalls() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} is passed to 'replaceable({{.*}})', which the linker may replace
  Vec<int> weak;
  replaceable(weak);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} its address is passed to an unknown function
  Vec<int> passed;
  indirect = replaceable;
  indirect(passed);
  SHOW(weak.size() + passed.size());
}

APART static void jump() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} a call that returns twice
  Vec<int> values(1);
  if (!setjmp(target))
    std::longjmp(target, 1);
  SHOW(values.size());
}

struct Name {
  int id, ignored;
  bool operator==(const Name &other) const { return id == other.id; }
};
template <>
struct std::hash<Name> {
  std::size_t operator()(Name name) const { return name.id; }
};

// CHECK-DAG: remark: {{.*}} it is a global
static Vec<int> global;

static void otherPlaces() {
  global.push_back(1);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} it is not a local variable
  auto *onHeap = new Vec<int>(3);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} not lifted: it is in an array with a variable index
  Vec<int> buckets[10];
  buckets[unknown(4)].push_back(1);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} its keys have an equality of their own
  Set<Name> names;
  names.insert({1, 2});
  names.insert({1, 3});
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}} its keys are not plain bytes
  Map<std::string, Vec<std::string>> words;
  words["key"].push_back("a word that is too long to be stored inline");
  SHOW(global.size() + onHeap->size() + buckets[4].size() + names.size() +
       words.at("key")[0].size());
  delete onHeap;
}

int main() {
  savedAddress();
  outsideCode();
  twoThreads();
  hiddenAlias();
  keptReferences();
  rawBytes();
  changingClosure();
  oddAddresses();
  unknownCalls();
  jump();
  otherPlaces();
}
