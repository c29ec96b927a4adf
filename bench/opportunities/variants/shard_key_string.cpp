// Opportunity: a std::string too long for its inline buffer is built, hashed
// and destroyed for each request.
// Needs: the buffer does not escape, and std::allocator may merge allocations;
// then one buffer serves all iterations.
#include <cstdio>
#include <string>
#include <vector>
#define NOINLINE __attribute__((noinline))
static volatile int vRequests = 500, vReps = 50;

struct Request {
  std::string host, path;
};

static NOINLINE unsigned hash_key(const std::string &key) {
  unsigned h = 2166136261u;
  for (unsigned char c : key)
    h = (h ^ c) * 16777619u;
  return h;
}

static NOINLINE void count_shards(const std::vector<Request> &requests,
                                  unsigned *load, unsigned shards) {
#ifdef IDEAL
  std::string key;
#endif
  for (const Request &request : requests) {
#ifdef IDEAL
    key.clear();
#else
    std::string key;
#endif
    key.reserve(request.host.size() + 1 + request.path.size());
    key += request.host;
    key += '/';
    key += request.path;
    load[hash_key(key) % shards]++;
  }
}

int main() {
  int n = vRequests, reps = vReps;
  std::vector<Request> requests;
  for (int i = 0; i < n; i++) {
    std::string path = "item/" + std::to_string(i * 37);
    if (i % 125 == 60)
      path.append(5 * i, 'q');
    requests.push_back({i % 3 ? "shop.example" : "img.shop.example", path});
  }
  unsigned load[16] = {}, sum = 0;
  for (int r = 0; r < reps; r++)
    count_shards(requests, load, 9 + r % 8);
  for (unsigned count : load)
    sum = sum * 31 + count;
  std::printf("%u\n", sum);
}
