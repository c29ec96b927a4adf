// Serves generated web requests through two LRU caches, one of sessions by
// token and one of profiles by user id.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <unordered_map>

template <typename Key, typename Value>
class LruCache {
public:
  explicit LruCache(size_t capacity) : capacity_(capacity) {
    if (capacity == 0)
      throw std::invalid_argument("a cache needs room for one entry");
  }

  Value *get(const Key &key) {
    auto found = index_.find(key);
    if (found == index_.end()) {
      ++misses_;
      return nullptr;
    }
    ++hits_;
    entries_.splice(entries_.begin(), entries_, found->second);
    return &found->second->second;
  }

  // The key must be absent.
  Value &put(const Key &key, Value value) {
    if (index_.size() == capacity_) {
      index_.erase(entries_.back().first);
      entries_.pop_back();
      ++evictions_;
    }
    entries_.emplace_front(key, std::move(value));
    index_[key] = entries_.begin();
    return entries_.front().second;
  }

  void remove(const Key &key) {
    auto found = index_.find(key);
    if (found == index_.end())
      return;
    entries_.erase(found->second);
    index_.erase(found);
  }

  void report(const char *name) const {
    std::printf("%s: %zu held, %ld hits, %ld misses, %ld evictions\n", name,
                index_.size(), hits_, misses_, evictions_);
  }

private:
  using Entries = std::list<std::pair<Key, Value>>;
  size_t capacity_;
  Entries entries_;
  std::unordered_map<Key, typename Entries::iterator> index_;
  long hits_ = 0, misses_ = 0, evictions_ = 0;
};

struct Profile {
  uint64_t user;
  int plan;
  int quota;
};

struct Session {
  uint64_t user;
  int requests;
};

class Gateway {
public:
  int serve(const std::string &token, uint64_t user) {
    Session *session = sessions_.get(token);
    if (!session)
      session = &sessions_.put(token, Session{user, 0});
    return ++session->requests + profileOf(session->user)->quota;
  }

  void logOut(const std::string &token) { sessions_.remove(token); }

  void report() const {
    sessions_.report("sessions");
    profiles_.report("profiles");
  }

private:
  std::shared_ptr<Profile> profileOf(uint64_t user) {
    if (auto *cached = profiles_.get(user))
      return *cached;
    int plan = static_cast<int>(user % 3);
    return profiles_.put(
        user, std::make_shared<Profile>(Profile{user, plan, 100 << plan}));
  }

  LruCache<std::string, Session> sessions_{30000};
  LruCache<uint64_t, std::shared_ptr<Profile>> profiles_{10000};
};

int main(int argc, char **argv) {
  long requests = argc > 1 ? std::atol(argv[1]) : 700000;
  std::mt19937 rng(44);
  Gateway gateway;
  long total = 0;
  for (long i = 0; i < requests; ++i) {
    unsigned range = 400000u >> rng() % 8;
    unsigned visitor = rng() % range;
    std::string token = "session-token-" + std::to_string(visitor);
    if (rng() % 50 == 0)
      gateway.logOut(token);
    else
      total += gateway.serve(token, (visitor / 2 + 1) * 2654435761ull);
  }
  gateway.report();
  std::printf("total %ld\n", total);
}
