// Opportunity: each lookup allocates a std::string for its lower-case key.
// Needs: the buffer dies in its iteration; then one buffer serves them all.
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 800, vReps = 40;

static char lower(char c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }

static NOINLINE unsigned bucket_of(std::string_view key) {
  unsigned first = key.front(), middle = key[key.size() / 2], last = key.back();
  return (first * 961 + middle * 31 + last + key.size()) % 251;
}

static NOINLINE unsigned route(const std::vector<std::string_view> &hosts,
                               unsigned seed) {
  unsigned acc = seed;
#ifdef IDEAL
  std::allocator<char> heap;
  char *buffer = nullptr;
  size_t capacity = 0;
#endif
  for (std::string_view host : hosts) {
#ifdef IDEAL
    if (host.size() >= capacity) {
      if (buffer)
        heap.deallocate(buffer, capacity);
      buffer = heap.allocate(capacity = host.size() + 1);
    }
    buffer[host.copy(buffer, host.size())] = '\0';
    for (size_t i = 0; i < host.size(); i++)
      buffer[i] = lower(buffer[i]);
    std::string_view key(buffer, host.size());
#else
    std::string key(host);
    for (char &c : key)
      c = lower(c);
#endif
    acc = acc * 33 + bucket_of(key);
  }
#ifdef IDEAL
  if (buffer)
    heap.deallocate(buffer, capacity);
#endif
  return acc;
}

int main() {
  int n = vN, reps = vReps;
  std::vector<char> text(n + 64);
  for (size_t i = 0; i < text.size(); i++)
    text[i] = (i % 3 ? 'a' : 'A') + (i * 2654435761u >> 9) % 26;
  std::vector<std::string_view> hosts;
  for (int i = 0; i < n; i++)
    hosts.emplace_back(&text[i], 16 + i * 7 % 19);
  unsigned sum = 0;
  for (int r = 0; r < reps; r++) {
    text[r % n] = 'A' + r % 26;
    sum = route(hosts, sum);
  }
  std::printf("%u\n", sum);
}
