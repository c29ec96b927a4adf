// Another file finds an object, and its table, from a member.
// RUN: %with-each-compiler 'clang++ -std=c++20 -O2 -DOTHER -c $SRC -o other.o && $CXX -std=c++20 -O2 $SRC other.o && ./a.out'
// CHECK: 5 1

#include <cstddef>
#include <cstdio>
#include <unordered_map>
struct Hook {
  Hook *next;
};
struct Job {
  Hook hook;
  std::unordered_map<int, int> m;
};
void run(Hook &);
#ifdef OTHER
void run(Hook &h) {
  Job &j = reinterpret_cast<Job &>(h);
  printf("%zu %zu\n", j.m.size(), j.m.count(3));
}
#else
int main() {
  Job j;
  for (int i = 0; i < 5; i++)
    j.m[i] = i;
  run(j.hook);
}
#endif
