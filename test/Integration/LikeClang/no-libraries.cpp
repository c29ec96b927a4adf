// The program is linked with no library, and supplies all that its containers
// call.
// RUN: %with-each-compiler '$CXX -O2 -fno-exceptions -DPART2 -c $SRC -o b.o && $CXX -O2 -fno-exceptions -nostdlib -static $SRC b.o && ./a.out && echo done'
// CHECK: done

#ifdef PART2
#include <vector>
alignas(16) static char pool[1 << 20];
static unsigned long at;
void *operator new(unsigned long n) {
  void *p = pool + at;
  at += (n + 15) & ~15ul;
  return p;
}
void operator delete(void *) noexcept {}
void operator delete(void *, unsigned long) noexcept {}
extern "C" {
void *memmove(void *d, const void *s, unsigned long n) {
  volatile char *p = (char *)d;
  for (unsigned long i = 0; i < n; i++)
    p[i] = ((char *)s)[i];
  return d;
}
void *memcpy(void *d, const void *s, unsigned long n) {
  return memmove(d, s, n);
}
void *memset(void *d, int c, unsigned long n) {
  volatile char *p = (char *)d;
  while (n--)
    p[n] = c;
  return d;
}
}
namespace std {
void __throw_length_error(const char *) { __builtin_trap(); }
void __throw_bad_alloc() { __builtin_trap(); }
void __throw_bad_array_new_length() { __builtin_trap(); }
} // namespace std
int work(int, char **) asm("main");
extern "C" __attribute__((force_align_arg_pointer)) void _start() {
  asm volatile("syscall" ::"a"(60), "D"(work(1, 0)));
}
#include <unordered_map>
std::pair<bool, std::size_t>
std::__detail::_Prime_rehash_policy::_M_need_rehash(std::size_t b,
                                                    std::size_t e,
                                                    std::size_t i) const {
  return {e + i > b, 2 * b + 1};
}
#else
#include <unordered_map>
#include <vector>
int main(int c, char **) {
  std::unordered_map<int, int> u;
  std::vector<int> v;
  for (int i = 0; i < 100 * c; i++) {
    u[i * 7] += i;
    v.push_back(i);
  }
  return u[7] + v[c] - 2;
}
#endif
