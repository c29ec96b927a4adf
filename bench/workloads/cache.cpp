// A cache with second-chance eviction, on keys that keep coming and going.
#include "containers.hpp"

struct Slot {
  u64 key, value, loadedAt, hits;
  bool wasUsed;
};

class Cache {
public:
  explicit Cache(u64 capacity) : capacity(capacity) {}

  u64 get(u64 key, u64 now) {
    if (auto found = positions.find(key); found != positions.end()) {
      Slot &slot = slots[found->second];
      slot.wasUsed = true;
      slot.hits += 1;
      return slot.value;
    }
    Slot fresh = {key, key % 1000 + now, now, 0, false};
    if (slots.size() < capacity) {
      positions[key] = slots.size();
      slots.push_back(fresh);
      return fresh.value;
    }
    for (; slots[hand].wasUsed; hand = (hand + 1) % capacity)
      slots[hand].wasUsed = false;
    positions.erase(slots[hand].key);
    positions[key] = hand;
    slots[hand] = fresh;
    hand = (hand + 1) % capacity;
    return fresh.value;
  }

private:
  u64 capacity, hand = 0;
  Vec<Slot> slots;
  Map<u64, u64> positions;
};

int main(int argc, char **argv) {
  u64 capacity = problemSize(argc, argv, 200000), sum = 0;
  Random random;
  Cache cache(capacity);
  // The popular keys drift, so that every key is evicted in the end.
  for (u64 now = 0; now < capacity * 30; ++now)
    sum += cache.get(
        sparseId(now / 8 + random.below(1 + random.below(capacity * 2))), now);
  printResult(sum);
}
