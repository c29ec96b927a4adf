// Another file finds a table in memory where placement new has made it.
// RUN: %with-each-compiler 'clang++ -std=c++20 -O2 -DOTHER -c $SRC -o other.o && $CXX -std=c++20 -O2 $SRC other.o && ./a.out'
// CHECK: 14

#include <cstdio>
#include <new>
#include <unordered_map>
struct State {
  std::unordered_map<int, int> m;
};
void *userdata();
int get(int);
#ifdef OTHER
alignas(State) static char room[sizeof(State)];
void *userdata() { return room; }
int get(int k) {
  auto &m = static_cast<State *>(userdata())->m;
  auto it = m.find(k);
  return it == m.end() ? -1 : it->second;
}
#else
int main() {
  State *s = new (userdata()) State;
  for (int i = 0; i < 20; i++)
    s->m[i] = i * 2;
  printf("%d\n", get(7));
}
#endif
