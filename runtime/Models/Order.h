//===- Order.h - The order in which a table is traversed --------*- C++ -*-===//
//
// The library's order is a function of a table's history of insertions and
// rehashes. A table that never erases has that history in its pool, so it does
// no work for the order until a traversal starts. Until then it is *pending*,
// and each node's link is a mark that leads to the table. The first traversal
// replays the history in linear time, and from then on the table is *settled*:
// it links each new node as the library would.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_ORDER_H
#define MEMOPT_RUNTIME_MODELS_ORDER_H

#include "Pool.h"

namespace __memopt {

/// The word before an element. The library's iterators point here.
struct Link {
  Link *next;
};

/// The list of a table that is traversed. It comes right before the pool.
struct Order {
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
  /// What settles a table that is pending, `wait` while that runs, and null
  /// from then on.
  void (*replay)(Order *);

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
  static void wait(Order *self) {
    while (__atomic_load_n(&self->replay, Acquire))
      ;
  }
  [[gnu::noinline]] void settleOnce() noexcept {
    auto *action = __atomic_load_n(&replay, Acquire);
    while (action && !__atomic_compare_exchange_n(&replay, &action, &wait,
                                                  false, Acquire, Acquire))
      ;
    if (!action)
      return;
    action(this);
    __atomic_store_n(&replay, nullptr, Release);
  }

  /// What `++` does to an iterator of any hash table, ours or the library's.
  static Link *step(Link *link) noexcept {
    Link *next = __atomic_load_n(&link->next, Relaxed);
    if (__builtin_expect(!(Size(next) & 1), 1))
      return next;
    reinterpret_cast<Order *>(reinterpret_cast<char *>(next) - 1)->settleOnce();
    return link->next;
  }
};

/// The front end instantiates this to have `Order::step` emitted.
template <class>
struct Stepper {
  static Link *call(Link *link) noexcept { return Order::step(link); }
};

/// The library's hash of the element that follows a link.
using LinkHash = Size (*)(Link *);

/// Keeps the library's order. This is a template only so that it can name the
/// library's policy, which is defined later.
template <bool Unused>
struct LibraryOrder {
  using Policy =
      typename Later<std::__detail::_Prime_rehash_policy, Flag<Unused>>::Type;
  /// The replay numbers the nodes with 32 bits.
  static constexpr Size kMostPending = Size(1) << 30;

  static Policy getPolicy(const Order &order) {
    Policy policy;
    policy._M_reset(order.nextResize);
    return policy;
  }

  /// Brings the policy of a pending table of `count` elements up to date. For
  /// each number of buckets that it has had, calls `visit` with its last size
  /// by then.
  template <class Visit>
  static void advance(Order &order, Size count, Visit visit) {
    Policy policy = getPolicy(order);
    auto skip = [&](Size size) {
      return policy._M_state() > size ? policy._M_state() : size + 1;
    };
    for (Size size = 0; size < count; size = skip(size)) {
      auto growth = policy._M_need_rehash(order.bucketCount, size, 1);
      if (!growth.first)
        continue;
      visit(size);
      order.bucketCount = growth.second;
    }
    visit(count);
    order.nextResize = policy._M_state();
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
    Order last = {};
    last.bucketCount = order.bucketCount;
    last.nextResize = order.nextResize;
    advance(last, count, [](Size) {});
    if (!count)
      return;

    union Entry {
      Size hash;
      Link *link;
    };
    Size scratch = count * sizeof(Entry) +
                   (3 * count + last.bucketCount) * sizeof(unsigned);
    auto *entries = static_cast<Entry *>(::operator new(scratch));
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
    advance(order, count, [&](Size size) {
      if (!size)
        return;
      for (; done < size; ++done)
        list[done] = done;
      __builtin_memset(heads, 0xff, order.bucketCount * sizeof *heads);
      Size used = 0;
      for (Size at = 0; at < size; ++at) {
        unsigned node = list[at];
        Size bucket = entries[node].hash % order.bucketCount;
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
    Link *before = &order.head;
    for (Size at = 0; at <= count; ++at) {
      Link *link = at < count ? entries[list[at]].link : nullptr;
      __atomic_store_n(&before->next, link, Relaxed);
      before = link;
    }
    __memopt::deleteBlock(entries, scratch);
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

  /// Gives a settled table `count` buckets. If it has that many, its order
  /// stays.
  static void makeBuckets(Order &order, Size count, LinkHash getHash) {
    auto *buckets = static_cast<Link **>(::operator new(count * sizeof(Link)));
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

  /// Settles the table, and gets it ready for `add`.
  [[gnu::noinline]] static void makeRoom(Order &order, Size size,
                                         LinkHash getHash) {
    order.settle();
    Policy policy = getPolicy(order);
    auto growth = policy._M_need_rehash(order.bucketCount, size, 1);
    if (growth.first || !order.buckets)
      makeBuckets(order, growth.first ? growth.second : order.bucketCount,
                  getHash);
    order.nextResize = policy._M_state();
  }

  /// The constructor's hint, unlike `rehash`, may leave a single bucket.
  static void takeHint(Order &order, Size count) {
    Policy policy;
    order.bucketCount = policy._M_next_bkt(count);
    order.nextResize = policy._M_state();
  }
  static void rehash(Order &order, Size size, Size count, LinkHash getHash) {
    if (size)
      order.settle();
    Policy policy = getPolicy(order);
    count = policy._M_next_bkt(count > size ? count : size + 1);
    if (count == order.bucketCount)
      return;
    if (!order.replay)
      makeBuckets(order, count, getHash);
    order.bucketCount = count;
    order.nextResize = policy._M_state();
  }

  static Size countBuckets(Order &order) {
    order.settle();
    return order.bucketCount;
  }

  /// As in the library, the number of buckets stays.
  static void clear(Order &order, Size size) {
    if (order.replay)
      advance(order, size, [](Size) {});
    order.dropBuckets();
  }
};

/// What a tree has instead. Its file may lack the library's policy.
struct NoOrder {
  static constexpr Size kMostPending = 0;
  static void replay(Order &, Size, LinkHash) {}
  static void add(Order &, Link *, LinkHash) {}
  static void makeRoom(Order &, Size, LinkHash) {}
  static void rehash(Order &, Size, Size, LinkHash) {}
  static void clear(Order &, Size) {}
};

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_ORDER_H
