// Another file finds a table's owner through an object of the library.
// RUN: %with-each-compiler 'clang++ -std=c++20 -O2 -DOTHER -c $SRC -o other.o && $CXX -std=c++20 -O2 $SRC other.o && ./a.out'
// CHECK: 1

#include <cstdio>
#include <memory_resource>
#include <unordered_map>
#include <vector>
struct Tracker : std::pmr::memory_resource {
  std::unordered_map<void *, size_t> live;
  void *do_allocate(size_t n, size_t) override {
    void *p = ::operator new(n);
    live[p] = n;
    return p;
  }
  void do_deallocate(void *p, size_t, size_t) override {
    live.erase(p);
    ::operator delete(p);
  }
  bool do_is_equal(const memory_resource &o) const noexcept override {
    return this == &o;
  }
};
void report(const std::pmr::vector<int> &);
#ifdef OTHER
void report(const std::pmr::vector<int> &v) {
  if (auto *p = dynamic_cast<Tracker *>(v.get_allocator().resource()))
    printf("%zu\n", p->live.size());
}
#else
int main() {
  Tracker t;
  std::pmr::vector<int> v(3, &t);
  report(v);
}
#endif
