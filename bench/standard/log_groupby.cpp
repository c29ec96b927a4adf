// Groups generated service logs by pair and tuple keys, and lists the services
// in the order of their hash table.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

struct Event {
  std::string service;
  int host;
  int endpoint;
  int status;
  int minute;
  int latency;
  uint32_t client;
};

struct Stats {
  long count = 0;
  long totalLatency = 0;
  int worstLatency = 0;
  int firstMinute = 0;
  int lastMinute = 0;

  void add(const Event &event) {
    if (count++ == 0)
      firstMinute = event.minute;
    lastMinute = event.minute;
    totalLatency += event.latency;
    worstLatency = std::max(worstLatency, event.latency);
  }
};

struct PairHash {
  template <typename A, typename B>
  size_t operator()(const std::pair<A, B> &key) const {
    return std::hash<A>()(key.first) * 1000003 + std::hash<B>()(key.second);
  }
};

class Aggregator {
public:
  void add(const Event &event) {
    byService_[event.service].add(event);
    byEndpoint_[{event.service, event.endpoint}].add(event);
    byHostAndMinute_[{event.host, event.minute}].add(event);
    clients_[event.endpoint].insert(event.client);
    if (event.status >= 400)
      ++failures_[{event.minute / 60, event.service, event.status}];
  }

  void print() const {
    for (const auto &[service, stats] : byService_)
      std::printf("%s: %ld requests, mean %ld ms, worst %d ms\n",
                  service.c_str(), stats.count,
                  stats.totalLatency / stats.count, stats.worstLatency);

    long slowEndpoints = 0, busyMinutes = 0, visitors = 0;
    for (const auto &[key, stats] : byEndpoint_)
      slowEndpoints += stats.totalLatency > 210 * stats.count;
    for (const auto &[key, stats] : byHostAndMinute_)
      busyMinutes += stats.count > 8;
    for (const auto &[endpoint, clients] : clients_)
      visitors += static_cast<long>(clients.size());
    std::printf("%ld of %zu endpoints slow, %ld of %zu host-minutes busy, %ld "
                "visitors\n",
                slowEndpoints, byEndpoint_.size(), busyMinutes,
                byHostAndMinute_.size(), visitors);

    auto worst = std::max_element(
        failures_.begin(), failures_.end(),
        [](const auto &a, const auto &b) { return a.second < b.second; });
    if (worst != failures_.end()) {
      const auto &[hour, service, status] = worst->first;
      std::printf("most failures: %d of status %d from %s in hour %d\n",
                  worst->second, status, service.c_str(), hour);
    }
  }

private:
  std::unordered_map<std::string, Stats> byService_;
  std::unordered_map<std::pair<std::string, int>, Stats, PairHash> byEndpoint_;
  std::unordered_map<std::pair<int, int>, Stats, PairHash> byHostAndMinute_;
  std::unordered_map<int, std::unordered_set<uint32_t>> clients_;
  std::map<std::tuple<int, std::string, int>, int> failures_;
};

static const std::vector<std::string> kServices = {
    "auth",   "billing", "cart",    "catalog", "checkout", "gateway",
    "images", "mail",    "reviews", "search",  "shipping", "users"};
static const int kStatuses[] = {200, 200, 200, 200, 200,
                                200, 204, 304, 404, 500};

static Event nextEvent(std::mt19937 &rng, int minute) {
  Event event;
  event.service = kServices[rng() % kServices.size()];
  event.host = static_cast<int>(rng() % 150);
  event.endpoint = static_cast<int>(rng() % 400);
  event.status = kStatuses[rng() % 10];
  event.minute = minute;
  event.latency = 5 + static_cast<int>(rng() % 400);
  event.client = 0x0a000001u + static_cast<uint32_t>(rng() % 1000) * 256;
  return event;
}

int main(int argc, char **argv) {
  long events = argc > 1 ? std::atol(argv[1]) : 1000000;
  std::mt19937 rng(88);
  Aggregator aggregator;
  for (long i = 0; i < events; ++i)
    aggregator.add(nextEvent(rng, static_cast<int>(i * 1440 / events)));
  aggregator.print();
}
