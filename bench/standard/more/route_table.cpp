// Applies route updates from several peers and forwards by longest prefix.
// SMALL: 10000
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <tuple>
#include <unordered_map>
#include <vector>

struct Prefix {
  std::uint32_t network;
  int length;
  bool operator==(const Prefix &other) const {
    return network == other.network && length == other.length;
  }
};

template <>
struct std::hash<Prefix> {
  size_t operator()(const Prefix &prefix) const noexcept {
    return std::hash<std::uint64_t>()(std::uint64_t{prefix.network} * 33 +
                                      prefix.length);
  }
};

static Prefix prefixOf(std::uint32_t address, int length) {
  return {length == 0 ? 0 : address & (~0u << (32 - length)), length};
}

struct Route {
  int peer;
  std::vector<int> path;
  bool operator<(const Route &other) const {
    return std::make_tuple(path.size(), peer) <
           std::make_tuple(other.path.size(), other.peer);
  }
};

class Router {
public:
  // A path that already passes through this router is a loop and is refused.
  bool announce(const Prefix &prefix, Route route) {
    if (std::count(route.path.begin(), route.path.end(), kOwnSystem))
      return false;
    withdraw(prefix, route.peer);
    auto [entry, isNew] = routes_.try_emplace(prefix);
    if (isNew)
      ++prefixesByLength_[prefix.length];
    std::vector<Route> &ranked = entry->second;
    auto place = std::upper_bound(ranked.begin(), ranked.end(), route);
    ranked.insert(place, std::move(route));
    return true;
  }

  void withdraw(const Prefix &prefix, int peer) {
    auto entry = routes_.find(prefix);
    if (entry == routes_.end())
      return;
    std::vector<Route> &ranked = entry->second;
    ranked.erase(std::remove_if(ranked.begin(), ranked.end(),
                                [&](const Route &r) { return r.peer == peer; }),
                 ranked.end());
    if (!ranked.empty())
      return;
    routes_.erase(entry);
    if (--prefixesByLength_[prefix.length] == 0)
      prefixesByLength_.erase(prefix.length);
  }

  std::optional<int> nextHop(std::uint32_t address) const {
    for (const auto &[length, count] : prefixesByLength_)
      if (auto entry = routes_.find(prefixOf(address, length));
          entry != routes_.end())
        return entry->second.front().peer;
    return std::nullopt;
  }

  size_t size() const { return routes_.size(); }

private:
  static constexpr int kOwnSystem = 64;
  std::unordered_map<Prefix, std::vector<Route>> routes_;
  std::map<int, int, std::greater<int>> prefixesByLength_;
};

int main(int argc, char **argv) {
  int updates = argc > 1 ? std::atoi(argv[1]) : 280000;
  std::mt19937 rng(108);
  std::vector<Prefix> allocated;
  for (int i = 0; i <= updates / 8; ++i) {
    int length = 16 + rng() % 9;
    allocated.push_back(prefixOf(rng(), length));
  }
  Router router;
  std::map<int, long> bytesByPeer;
  long loops = 0, dropped = 0;
  for (int i = 0; i < updates; ++i) {
    const Prefix &prefix = allocated[rng() % allocated.size()];
    Route route{static_cast<int>(rng() % 4), {}};
    if (rng() % 4 == 0) {
      router.withdraw(prefix, route.peer);
    } else {
      for (int hops = 1 + rng() % 6; hops > 0; --hops)
        route.path.push_back(rng() % 500);
      loops += !router.announce(prefix, std::move(route));
    }
    for (int packet = 0; packet < 5; ++packet) {
      std::uint32_t address = allocated[rng() % allocated.size()].network;
      if (auto peer = router.nextHop(address + rng() % 512))
        bytesByPeer[*peer] += 64 + rng() % 1400;
      else
        ++dropped;
    }
  }
  std::printf("%zu prefixes, %ld loops, %ld dropped\n", router.size(), loops,
              dropped);
  for (const auto &[peer, bytes] : bytesByPeer)
    std::printf("peer %d carried %ld bytes\n", peer, bytes);
}
