// Grows a social network, suggests friends and finds its communities.
// SMALL: 600
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <queue>
#include <random>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

using UserId = long;

class Network {
public:
  void join(UserId user) { friends_.try_emplace(user); }

  bool befriend(UserId a, UserId b) {
    if (a == b || !friends_.at(a).insert(b).second)
      return false;
    friends_.at(b).insert(a);
    return true;
  }

  // Strangers come in order of the number of friends they share with the user.
  std::vector<UserId> suggestions(UserId user, size_t limit) const {
    const auto &mine = friends_.at(user);
    std::unordered_map<UserId, int> mutual;
    for (UserId near : mine)
      for (UserId far : friends_.at(near))
        if (far != user && !mine.count(far))
          ++mutual[far];
    std::vector<std::pair<UserId, int>> ranked(mutual.begin(), mutual.end());
    limit = std::min(limit, ranked.size());
    std::partial_sort(ranked.begin(), ranked.begin() + limit, ranked.end(),
                      [](const auto &a, const auto &b) {
                        return a.second != b.second ? a.second > b.second
                                                    : a.first < b.first;
                      });
    std::vector<UserId> result;
    for (size_t i = 0; i < limit; ++i)
      result.push_back(ranked[i].first);
    return result;
  }

  size_t reach(UserId user, int hops) const {
    std::unordered_set<UserId> seen = {user};
    std::queue<std::pair<UserId, int>> frontier;
    frontier.emplace(user, 0);
    while (!frontier.empty() && frontier.front().second < hops) {
      auto [current, depth] = frontier.front();
      frontier.pop();
      for (UserId next : friends_.at(current))
        if (seen.insert(next).second)
          frontier.emplace(next, depth + 1);
    }
    return seen.size();
  }

  // Each user repeatedly adopts the label that most friends have.
  std::unordered_map<UserId, int> communitySizes(int rounds) const {
    std::unordered_map<UserId, UserId> labels;
    for (const auto &entry : friends_)
      labels[entry.first] = entry.first;
    for (int round = 0; round < rounds; ++round) {
      for (const auto &[user, circle] : friends_) {
        std::map<UserId, int> votes = {{labels[user], 1}};
        for (UserId other : circle)
          ++votes[labels[other]];
        auto winner = std::max_element(
            votes.begin(), votes.end(),
            [](const auto &a, const auto &b) { return a.second < b.second; });
        labels[user] = winner->first;
      }
    }
    std::unordered_map<UserId, int> sizes;
    for (const auto &[user, label] : labels)
      ++sizes[label];
    return sizes;
  }

private:
  std::unordered_map<UserId, std::unordered_set<UserId>> friends_;
};

int main(int argc, char **argv) {
  int count = argc > 1 ? std::atoi(argv[1]) : 15000;
  std::mt19937 rng(107);
  Network network;
  std::vector<UserId> users;
  long friendships = 0, reached = 0;
  for (int i = 0; i < count; ++i) {
    users.push_back(1000000 + i * 50L + rng() % 50);
    network.join(users.back());
    for (int j = 0; j < 5; ++j) {
      int window = rng() % 8 == 0 ? i + 1 : std::min(i + 1, 60);
      friendships += network.befriend(users.back(), users[i - rng() % window]);
    }
  }
  for (UserId user : users)
    for (UserId suggested : network.suggestions(user, 4))
      if (rng() % 3 == 0)
        friendships += network.befriend(user, suggested);
  for (int i = 0; i < count / 10; ++i)
    reached += network.reach(users[rng() % users.size()], 3);
  auto sizes = network.communitySizes(4);
  std::printf("%ld friendships, %ld reached, %zu communities\n", friendships,
              reached, sizes.size());
  int shown = 0;
  for (auto it = sizes.begin(); it != sizes.end() && shown < 3; ++it, ++shown)
    std::printf("community %ld has %d members\n", it->first, it->second);
}
