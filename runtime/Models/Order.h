//===- Order.h - The order in which a table is traversed --------*- C++ -*-===//
//
// The library's order is a function of a table's history of insertions and
// rehashes. A table that never erases has that history in its pool, so it does
// no work for the order until a traversal starts. Until then it is *pending*,
// and each node's link is a mark that leads to the table. The first traversal
// replays the history in linear time, and from then on the table is *settled*:
// it links each new node as the library would. The replay wants memory, so a
// table is settled from the start unless `malloc` is glibc's.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_ORDER_H
#define MEMOPT_RUNTIME_MODELS_ORDER_H

#include "Heap.h"
#include "ReplayInPlace.h"

namespace __memopt {

[[gnu::weakref("__getpid")]] static int getProcess() noexcept;

/// The list of a table that is traversed. It comes right before the pool.
struct [[gnu::visibility("hidden")]] Order {
  Link head;
  union {
    /// The last link, if the order is that of insertion.
    Link *tail;
    /// As in the library, each holds the link before its first node. They are
    /// only made if a node is added to a table that is settled.
    Link **buckets;
  };

  // The rest is for the library's order.

  /// The library's state: when the table was empty if it is pending, and
  /// otherwise now.
  Size bucketCount, nextResize;
  /// What settles a table that is pending, and null from then on.
  void (*replay)(Order *);
  /// The process in which a thread runs `replay`, or zero.
  int settler;

  static Order &before(Pool *pool) {
    return reinterpret_cast<Order *>(pool)[-1];
  }
  Pool &getPool() { return *reinterpret_cast<Pool *>(this + 1); }
  void dropBuckets() {
    __memopt::deleteBlock(buckets, bucketCount * sizeof(Link));
    buckets = nullptr;
  }
  /// What a node has for `next` while the table is pending.
  Link *getMark() {
    return reinterpret_cast<Link *>(reinterpret_cast<char *>(this) + 1);
  }

  /// Makes the links real. Threads that only read the table may race to it.
  [[gnu::always_inline]] void settle() noexcept {
    if (__builtin_expect(__atomic_load_n(&replay, Acquire) != nullptr, 0))
      settleOnce();
  }
  /// The child of a `fork` lacks the thread that was settling the table, and
  /// starts again. So `replay` must be right from any point of an earlier run.
  [[gnu::noinline]] void settleOnce() noexcept {
    if (!isAlone())
      for (int self = getProcess();
           __atomic_exchange_n(&settler, self, Acquire) == self;)
        while (__atomic_load_n(&settler, Relaxed))
          ;
    if (auto *action = __atomic_load_n(&replay, Acquire))
      action(this);
    __atomic_store_n(&replay, nullptr, Release);
    __atomic_store_n(&settler, 0, Release);
  }

  /// What `++` does to an iterator of any hash table, ours or the library's.
  static Link *step(Link *link) noexcept {
    Link *next = __atomic_load_n(&link->next, Relaxed);
    return __builtin_expect(Size(next) & (1 | Link::kBusy), 0)
               ? stepSlowly(link)
               : next;
  }
  [[gnu::noinline]] static Link *stepSlowly(Link *link) noexcept {
    for (;;) {
      Link *next = __atomic_load_n(&link->next, Relaxed);
      if (Size(next) & 1)
        reinterpret_cast<Order *>(reinterpret_cast<char *>(next) - 1)
            ->settleOnce();
      else if (!(Size(next) & Link::kBusy))
        return next;
    }
  }
};

/// The front end instantiates this to have `Order::step` emitted.
template <class>
struct Stepper {
  static Link *call(Link *link) noexcept { return Order::step(link); }
};

/// The buckets that a table needs, if any, and the policy's state with those.
struct Plan {
  Size buckets, nextResize;
};

/// Keeps the library's order. This is a template only so that it can name the
/// library's policy, which is defined later.
template <bool Unused>
struct [[gnu::visibility("hidden")]] LibraryOrder {
  using Policy =
      typename Later<std::__detail::_Prime_rehash_policy, Flag<Unused>>::Type;
  /// The replay numbers the nodes with 32 bits.
  static constexpr Size kMostPending = Size(1) << 30;

  static Policy getPolicy(const Order &order) {
    Policy policy;
    policy._M_reset(order.nextResize);
    return policy;
  }

  /// Follows the policy of a pending table up to `count` elements. For each
  /// number of buckets that it has had, calls `visit` with its last size by
  /// then, and that number. Returns the policy's final state.
  template <class Visit>
  static Size advance(const Order &order, Size count, Visit visit) {
    Policy policy = getPolicy(order);
    Size buckets = order.bucketCount;
    auto skip = [&](Size size) {
      return policy._M_state() > size ? policy._M_state() : size + 1;
    };
    for (Size size = 0; size < count; size = skip(size)) {
      auto growth = policy._M_need_rehash(buckets, size, 1);
      if (!growth.first)
        continue;
      visit(size, buckets);
      buckets = growth.second;
    }
    visit(count, buckets);
    return policy._M_state();
  }
  /// Brings the policy up to date. Doing so again changes nothing.
  static void catchUp(Order &order, Size count) {
    Size last = 0;
    Size state =
        advance(order, count, [&](Size, Size buckets) { last = buckets; });
    __atomic_store_n(&order.bucketCount, last, Release);
    __atomic_store_n(&order.nextResize, state, Release);
  }

  /// Links the `count` nodes that `next` gives. Up to the last link, which
  /// alone is null, the history stays as readable as it was.
  template <class Next>
  [[gnu::always_inline]] static void publish(Order &order, Size count,
                                             Next next) {
    Link *before = &order.head;
    for (Size at = 0; at < count; ++at) {
      Link *link = next();
      __atomic_store_n(&before->next, link, Relaxed);
      before = link;
    }
    __atomic_store_n(&before->next, order.getMark(), Relaxed);
    __atomic_store_n(&order.replay, &resume, Release);
    finish(order, count, before);
  }
  static void finish(Order &order, Size count, Link *last) {
    catchUp(order, count);
    __atomic_store_n(&last->next, nullptr, Release);
  }
  /// What is left of a replay that was cut short after it had linked the nodes.
  static void resume(Order *order) {
    Size count = 0;
    Link *last = &order->head;
    for (; last->next && last->next != order->getMark(); last = last->next)
      ++count;
    finish(*order, count, last);
  }

  [[gnu::noinline, gnu::cold]] static void
  replayInPlace(Order &order, Size count, Size stride, LinkHash getHash) {
    ReplayInPlace list(order.getPool(), stride, getHash);
    advance(order, count,
            [&](Size size, Size buckets) { list.regroup(size, buckets); });
    publish(order, count, [&] { return list.takeNext(); });
  }

  /// Adding a node and moving one in a rehash follow one rule: it goes to the
  /// front of its bucket, or of the whole list if the bucket is empty. So each
  /// number of buckets maps the list before, followed by the nodes added since,
  /// to its buckets in reverse order of first appearance, each reversed too.
  [[gnu::noinline]] static void replay(Order &order, Size stride,
                                       LinkHash getHash) {
    Size bytes = 0;
    order.getPool().forEachChunk(
        0, [&](char *start, char *end) { bytes += end - start; });
    Size count = bytes / stride - order.getPool().holes;
    if (!count)
      return;
    Size mostBuckets = 0;
    advance(order, count, [&](Size, Size buckets) { mostBuckets = buckets; });

    union Entry {
      Size hash;
      Link *link;
    };
    auto *entries = static_cast<Entry *>(glibcMalloc(
        count * sizeof(Entry) + (3 * count + mostBuckets) * sizeof(unsigned)));
    if (!entries)
      return replayInPlace(order, count, stride, getHash);
    auto *list = reinterpret_cast<unsigned *>(entries + count);
    unsigned *spare = list + count, *next = spare + count,
             *heads = next + count;
    auto forEachLink = [&](bool wantsHash) {
      Entry *entry = entries;
      // The link is the first word of a node.
      order.getPool().forEach(stride, 0, [&](char *node) {
        auto *link = reinterpret_cast<Link *>(node);
        if (link->next && wantsHash)
          entry++->hash = getHash(link);
        else if (link->next)
          entry++->link = link;
      });
    };
    forEachLink(true);

    Size done = 0;
    advance(order, count, [&](Size size, Size buckets) {
      if (!size)
        return;
      for (; done < size; ++done)
        list[done] = done;
      __builtin_memset(heads, 0xff, buckets * sizeof *heads);
      Size used = 0;
      for (Size at = 0; at < size; ++at) {
        unsigned node = list[at];
        Size bucket = entries[node].hash % buckets;
        list[used] = node;
        used += (next[node] = heads[bucket]) == ~0U;
        heads[bucket] = node;
        spare[node] = bucket;
      }
      // The list now has the first node of each bucket. Its chain is put at the
      // end of what is left, and read from there.
      for (Size at = 0; at < used; ++at)
        list[at] = heads[spare[list[at]]];
      unsigned *out = spare;
      while (used--)
        for (unsigned node = list[used]; node != ~0U; node = next[node])
          *out++ = node;
      out = list;
      list = spare;
      spare = out;
    });

    forEachLink(false);
    publish(order, count, [&] { return entries[*list++].link; });
    glibcFree(entries);
  }

  static Link *&getBucket(Order &order, Link *link, LinkHash getHash) {
    return order.buckets[getHash(link) % order.bucketCount];
  }
  /// The table must be settled, and have buckets.
  [[gnu::noinline]] static void add(Order &order, Link *link,
                                    LinkHash getHash) {
    Link *&bucket = getBucket(order, link, getHash);
    if (!bucket) {
      if (order.head.next)
        getBucket(order, order.head.next, getHash) = link;
      bucket = &order.head;
    }
    link->next = bucket->next;
    bucket->next = link;
  }

  /// Gives a settled table `count` buckets, in `block`. If it has that many,
  /// its order stays.
  static void setBuckets(Order &order, void *block, Size count,
                         LinkHash getHash) {
    auto *buckets = static_cast<Link **>(block);
    __builtin_memset(buckets, 0, count * sizeof(Link));
    order.dropBuckets();
    order.buckets = buckets;
    if (count == order.bucketCount) {
      for (Link *link = &order.head; link->next; link = link->next)
        if (Link *&bucket = getBucket(order, link->next, getHash); !bucket)
          bucket = link;
      return;
    }
    order.bucketCount = count;
    Link *link = order.head.next;
    for (order.head.next = nullptr; link;) {
      Link *next = link->next;
      add(order, link, getHash);
      link = next;
    }
  }

  /// Settles the table, and returns what it needs before `add`.
  [[gnu::noinline]] static Plan planGrowth(Order &order, Size size) {
    order.settle();
    Policy policy = getPolicy(order);
    auto growth = policy._M_need_rehash(order.bucketCount, size, 1);
    return {growth.first    ? growth.second
            : order.buckets ? 0
                            : order.bucketCount,
            policy._M_state()};
  }
  /// Returns what `rehash(count)` needs. A pending table needs no memory.
  static Plan planRehash(Order &order, Size size, Size count) {
    if (size)
      order.settle();
    Policy policy = getPolicy(order);
    count = policy._M_next_bkt(count > size ? count : size + 1);
    if (count == order.bucketCount)
      return {0, order.nextResize};
    if (order.replay)
      order.bucketCount = count;
    return {order.replay ? 0 : count, policy._M_state()};
  }

  /// The constructor's hint, unlike `rehash`, may leave a single bucket.
  static void takeHint(Order &order, Size count) {
    Policy policy;
    order.bucketCount = policy._M_next_bkt(count);
    order.nextResize = policy._M_state();
  }

  static Size countBuckets(Order &order) {
    order.settle();
    return order.bucketCount;
  }

  /// As in the library, the number of buckets stays.
  static void clear(Order &order, Size size) {
    if (order.replay)
      catchUp(order, size);
    order.dropBuckets();
  }
};

/// What a tree has instead. Its file may lack the library's policy.
struct NoOrder {
  static constexpr Size kMostPending = 0;
  static void replay(Order &, Size, LinkHash) {}
  static void add(Order &, Link *, LinkHash) {}
  static void setBuckets(Order &, void *, Size, LinkHash) {}
  static Plan planGrowth(Order &, Size) { return {}; }
  static Plan planRehash(Order &, Size, Size) { return {}; }
  static void clear(Order &, Size) {}
};

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_ORDER_H
