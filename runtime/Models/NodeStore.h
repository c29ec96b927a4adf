//===- NodeStore.h - Pooled nodes behind a flat index -----------*- C++ -*-===//
//
// This replaces the insides of `unordered_map` and `unordered_set`, and of a
// `map` or `set` that is never traversed. The object keeps its size, elements
// keep their addresses, and the library's iterator classes work on our nodes.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_NODESTORE_H
#define MEMOPT_RUNTIME_MODELS_NODESTORE_H

#include "Index.h"
#include "Keys.h"
#include "Order.h"

namespace __memopt {

/// The bytes of the library's object, as we use them. Zeros are an empty table,
/// which a static initializer may search before the constructor has run.
struct [[gnu::may_alias]] Table {
  Index index;
  Size size;
  /// The size at which the index must grow.
  Size capacity;
  Pool *pool;
  /// The size that the program has announced.
  Size expected;

  Order &getOrder() const { return Order::before(pool); }
};

template <class T>
struct NodeStore {
  using C = typename T::Container;
  using Key = typename C::key_type;
  using Value = typename C::value_type;
  using Parts = PartsOf<typename T::Parts>;
  using Exact =
      __type_pack_element<T::has(IsTree), LibraryOrder<true>, NoOrder>;
  using Added = std::pair<void *, typename Later<bool, T>::Type>;
  static_assert(sizeof(Table) <= sizeof(C), "");

  /// The compiler replaces this body.
  [[gnu::noinline]] static unsigned getMode() noexcept { return 0; }
  [[gnu::always_inline]] static bool is(Mode mode) { return getMode() & mode; }

  //===--------------------------------------------------------------------===//
  // Nodes
  //===--------------------------------------------------------------------===//

  // A node is the links that it needs, the element, and perhaps the result of
  // the program's hash function. It is named by the address of its element.

  static constexpr bool kCachesHash = T::has(CachesHash),
                        kUsesParts = T::has(HasKeyParts) && !kCachesHash;
  static constexpr Size kValueSize = (sizeof(Value) + 7) / 8 * 8;
  /// How far before the element an iterator points.
  static constexpr Size kIteratorOffset = T::has(IsTree) ? 32 : sizeof(Link);
  /// That must be within the element's block.
  static constexpr Size kChunkPadding =
      T::has(IsTree) ? kIteratorOffset - sizeof(Chunk) : 0;

  [[gnu::always_inline]] static Size getPrefix() {
    return (is(IsTraversed) + is(HasBackLinks)) * sizeof(Link);
  }
  [[gnu::always_inline]] static Size getStride() {
    return getPrefix() + kValueSize + kCachesHash * sizeof(Size);
  }
  [[gnu::always_inline]] static Value &at(char *node) {
    return *reinterpret_cast<Value *>(node);
  }
  [[gnu::always_inline]] static Link *getLink(char *node) {
    return reinterpret_cast<Link *>(node) - 1;
  }
  [[gnu::always_inline]] static char *getNode(Link *link) {
    return reinterpret_cast<char *>(link + 1);
  }
  [[gnu::always_inline]] static Table &open(const C &self) {
    return *reinterpret_cast<Table *>(
        const_cast<C *>(__builtin_addressof(self)));
  }

  /// The program's hash of a key, or ours if we know its parts.
  [[gnu::always_inline]] static Word getCode(const Key &key) {
    if constexpr (kUsesParts)
      return Parts::hash(typename T::Parts(), Keys<T>::getBytes(key));
    else
      return Keys<T>::callHash(key);
  }
  [[gnu::always_inline]] static Word getNodeCode(char *node) {
    if constexpr (kCachesHash)
      return Hashing::read<Size>(node + kValueSize);
    else
      return getCode(Keys<T>::of(at(node)));
  }
  [[gnu::always_inline]] static Word spread(Word code) {
    return kUsesParts ? code : Hashing::finish(Hashing::mix(code));
  }
  static Size getLibraryHash(Link *link) {
    if constexpr (T::has(IsTree))
      return 0;
    else if constexpr (kUsesParts)
      return Keys<T>::callHash(Keys<T>::of(at(getNode(link))));
    else
      return getNodeCode(getNode(link));
  }

  [[gnu::always_inline]] static char **locate(const Table &table,
                                              const Key &key, Word code) {
    // With no branch for an empty table, a search always needs the hash, so
    // that can be hoisted.
    static const Word kEmptyGroup[sizeof(Group) / sizeof(Word)] = {};
    Index index = table.index;
    index.groups =
        __builtin_unpredictable(index.groups != nullptr)
            ? index.groups
            : reinterpret_cast<Group *>(const_cast<Word *>(kEmptyGroup));
    return index.find(spread(code), [&](char *node) __attribute__((
                                        always_inline)) {
      const Key &other = Keys<T>::of(at(node));
      if constexpr (kUsesParts)
        return Parts::isEqual(Keys<T>::getBytes(key), Keys<T>::getBytes(other));
      else
        return getNodeCode(node) == code && Keys<T>::callEqual(key, other);
    });
  }

  /// Visits the elements in any order.
  template <class Visit>
  [[gnu::always_inline]] static void forEach(const Table &table, Visit visit) {
    if (table.pool->holes)
      table.index.forEach(visit);
    else
      table.pool->forEach(getStride(), kChunkPadding,
                          [&](char *start) { visit(start + getPrefix()); });
  }

  //===--------------------------------------------------------------------===//
  // Growth
  //===--------------------------------------------------------------------===//

  // An allocation may run a new-handler, which may do anything to the table. So
  // the table is looked at again after each.

  /// The first block holds a group, the order if there is one, the pool, and a
  /// few nodes. Where it holds the order, the group has no more slots than
  /// that, so that a tiny table is no larger than the library's.
  [[gnu::always_inline]] static Size getFirstNodes() {
    return getStride() <= 8    ? Group::kSlots
           : getStride() <= 32 ? 64 / getStride()
                               : 1;
  }
  [[gnu::always_inline]] static Size getFirstSlots() {
    return is(IsTraversed) ? getFirstNodes() : Group::kSlots;
  }
  [[gnu::always_inline]] static Size getHeadSize() {
    return (1 + getFirstSlots()) * sizeof(char *) +
           is(IsTraversed) * sizeof(Order);
  }
  [[gnu::always_inline]] static Size getFirstBytes() {
    return getHeadSize() + sizeof(Pool) + getFirstNodes() * getStride();
  }
  [[gnu::always_inline]] static char *getFirstBlock(Pool *pool) {
    return reinterpret_cast<char *>(pool) - getHeadSize();
  }
  static void releaseIndex(const Table &table) {
    if (reinterpret_cast<char *>(table.index.groups) !=
        getFirstBlock(table.pool))
      table.index.release();
  }
  static void replay(Order *order) {
    Exact::replay(*order, getStride(), getLibraryHash);
  }
  /// Starts the list of a table that is empty.
  [[gnu::always_inline]] static void startOrder(Order &order) {
    order.head.next = nullptr;
    order.tail = is(KeepsOrder) ? nullptr : &order.head;
    if (is(KeepsOrder))
      order.replay =
          isMallocStock() && !order.getPool().holes ? replay : nullptr;
  }
  static void start(Table &table) {
    Size bytes = getFirstNodes() * getStride();
    char *block = static_cast<char *>(::operator new(getFirstBytes()));
    if (table.pool)
      return __memopt::deleteBlock(block, getFirstBytes());
    table.index = {reinterpret_cast<Group *>(block), 0};
    table.index.clear();
    table.capacity = getFirstSlots();
    table.pool = reinterpret_cast<Pool *>(block + getHeadSize());
    table.pool->start(bytes);
    if (!is(IsTraversed))
      return;
    Order &order = table.getOrder() = Order();
    order.bucketCount = 1;
    startOrder(order);
  }

  /// Makes room in the index for `wanted` nodes or more.
  [[gnu::noinline]] static void grow(Table &table, Size wanted) {
    while (!table.pool || wanted > table.capacity) {
      if (!table.pool) {
        start(table);
        continue;
      }
      // An announced size is approached in steps, as it may never be reached.
      Index index =
          Index::allocate(table.expected <= wanted      ? wanted
                          : table.expected / 8 > wanted ? wanted * 8
                                                        : table.expected);
      if (table.pool && Index::getCapacity(index.mask) > table.capacity)
        moveTo(table, index);
      else
        index.release();
    }
  }
  /// Makes room in the pool for one node.
  [[gnu::noinline]] static void growPool(Table &table) {
    for (grow(table, 0); table.pool->isFull(); grow(table, 0)) {
      Size bytes = Pool::getNextBytes(table.size, getStride()),
           all = sizeof(Chunk) + kChunkPadding + bytes;
      auto *chunk = static_cast<Chunk *>(::operator new(all));
      if (table.pool && table.pool->isFull())
        table.pool->extend(chunk, kChunkPadding, bytes);
      else
        __memopt::deleteBlock(chunk, all);
    }
  }
  static void moveTo(Table &table, Index index) {
    Index::Filler filler(index);
    forEach(table,
            [&](char *node) { filler.add(spread(getNodeCode(node)), node); });
    filler.flush();
    releaseIndex(table);
    table.index = index;
    table.capacity = Index::getCapacity(index.mask);
  }

  /// Returns false, and does nothing, if a new-handler has changed the table.
  static bool follow(Table &table, Plan plan) {
    if (plan.buckets) {
      Table before = table;
      Size bytes = plan.buckets * sizeof(Link);
      void *block = ::operator new(bytes);
      if (table.pool != before.pool || table.size != before.size ||
          table.getOrder().replay) {
        __memopt::deleteBlock(block, bytes);
        return false;
      }
      Exact::setBuckets(table.getOrder(), block, plan.buckets, getLibraryHash);
    }
    table.getOrder().nextResize = plan.nextResize;
    return true;
  }

  /// A node that is not in the table yet.
  struct Draft {
    char *node;
    /// The pool in which it is pinned, and what was pinned there before.
    Pool *pool;
    char *outer;
  };
  /// Whether the table has let go of the pool of `draft`, which nothing else
  /// needs.
  static bool isOrphan(Draft draft) {
    return !draft.pool->last && draft.pool->pinned == draft.node;
  }
  static void freePool(Pool *pool) {
    pool->rewind();
    __memopt::deleteBlock(getFirstBlock(pool), getFirstBytes());
  }

  /// Frees a node that has not been added.
  static void discard(Draft draft) {
    Pool *pool = draft.pool;
    bool isLast = isOrphan(draft);
    pool->pinned = draft.outer;
    char *start = draft.node - getPrefix();
    if (isLast)
      freePool(pool);
    else if (!pool->giveBack(start, getStride()) && !is(KeepsOrder))
      pool->recycle(start);
  }

  /// The constructor may throw, and may use the table.
  template <class... Args>
  [[gnu::always_inline]] static Draft build(Table &table, Args &&...args) {
    if (__builtin_expect(!table.pool || table.pool->isFull(), 0))
      growPool(table);
    char *node = table.pool->take(getStride()) + getPrefix();
    Draft draft = {node, table.pool, table.pool->pin(node)};
    if (is(KeepsOrder))
      getLink(node)->next = nullptr;
    auto undo = [&] { discard(draft); };
    OnUnwind<decltype(undo)> guard = {undo, true};
    ::new (static_cast<void *>(node)) Value(static_cast<Args &&>(args)...);
    guard.isArmed = false;
    return draft;
  }
  [[gnu::always_inline]] static void scrap(Draft draft) {
    at(draft.node).~Value();
    discard(draft);
  }

  /// Puts a built node into an index that has room.
  [[gnu::always_inline]] static void enter(Table &table, char *node,
                                           Word code) {
    if constexpr (kCachesHash)
      __builtin_memcpy(node + kValueSize, &code, sizeof code);
    table.index.add(spread(code), node);
    ++table.size;
    --table.pool->holes;
  }
  [[gnu::always_inline]] static void append(Order &order, Link *link) {
    link->next = nullptr;
    if (is(HasBackLinks))
      link[-1].next = order.tail;
    order.tail = order.tail->next = link;
  }

  /// Gets a table that may have been changed in any way ready for `draft`.
  [[gnu::noinline]] static void prepare(Table &table, Draft draft) {
    do {
      while (table.size >= table.capacity)
        grow(table, table.size + 1);
    } while (is(KeepsOrder) &&
             !follow(table, Exact::planGrowth(table.getOrder(), table.size)));
    if (table.pool == draft.pool)
      return;
    if (table.pool->holes < Pool::kManyHoles / 2)
      table.pool->holes += Pool::kManyHoles;
    if (isOrphan(draft))
      return table.pool->absorb(*draft.pool, getFirstBlock(draft.pool));
    // Another table has the pool now. The node stays pinned there for good, and
    // is no part of that history.
    if (is(KeepsOrder) && draft.pool->last)
      Order::before(draft.pool).settle();
  }

  /// Adds a built node whose key is absent.
  [[gnu::always_inline]] static void add(Table &table, Draft draft, Word code) {
    char *node = draft.node;
    auto undo = [&] { scrap(draft); };
    OnUnwind<decltype(undo)> guard = {undo, true};
    if (__builtin_expect(table.size >= table.capacity, 0))
      grow(table, table.size + 1);
    bool isAtHome = table.pool == draft.pool;
    // The pool is the history only while each node is added before the next is
    // built.
    bool isPending = is(KeepsOrder) && isAtHome && table.getOrder().replay &&
                     node - getPrefix() + getStride() == table.pool->cursor &&
                     table.size < Exact::kMostPending;
    if (is(KeepsOrder) ? !isPending : __builtin_expect(!isAtHome, 0)) {
      prepare(table, draft);
      isAtHome = table.pool == draft.pool;
    }
    guard.isArmed = false;
    if (isAtHome)
      draft.pool->pinned = draft.outer;

    enter(table, node, code);
    if (isPending)
      getLink(node)->next = table.getOrder().getMark();
    else if (is(KeepsOrder))
      Exact::add(table.getOrder(), getLink(node), getLibraryHash);
    else if (is(IsTraversed))
      append(table.getOrder(), getLink(node));
  }

  /// This is out of line so that the search before it can be inlined.
  template <class... Args>
  [[gnu::noinline]] static char *addNew(Table &table, Word code,
                                        Args &&...args) {
    Draft draft = build(table, static_cast<Args &&>(args)...);
    add(table, draft, code);
    return draft.node;
  }
  /// Adds a key with a mapped value that is made of `args`.
  template <class K, class... Args>
  [[gnu::noinline]] static char *addMapped(Table &table, Word code, K key,
                                           Args &&...args) {
    Draft draft =
        build(table, typename Later<std::piecewise_construct_t, T>::Type(),
              std::tuple<K &&>(static_cast<K &&>(key)),
              std::tuple<Args &&...>(static_cast<Args &&>(args)...));
    add(table, draft, code);
    return draft.node;
  }

  //===--------------------------------------------------------------------===//
  // Removal
  //===--------------------------------------------------------------------===//

  [[gnu::noinline]] static void shrink(Table &table) {
    // Erasing must neither fail nor run code of the program's.
    if (!isAllocatorStock() || getNewHandler())
      return;
    auto allocate = [](Size bytes) {
      return __builtin_operator_new(bytes,
                                    typename Later<std::nothrow_t, T>::Type());
    };
    if (Index index = Index::allocate(table.size * 2, allocate); index.groups)
      moveTo(table, index);
  }

  /// A table that is erased to nothing frees its chunks, if they have room for
  /// this many nodes.
  static constexpr Size kFewestToFree = Pool::kLargestChunk / kValueSize;

  /// A table that keeps the library's order never gets here.
  [[gnu::always_inline]] static Link *removeSlot(Table &table, char **slot,
                                                 Word code) {
    char *node = *slot;
    Link *next = nullptr;
    if (is(HasBackLinks)) {
      Link *link = getLink(node), *before = link[-1].next;
      before->next = next = link->next;
      (next ? next[-1].next : table.getOrder().tail) = before;
    }
    table.index.remove(spread(code), slot);
    ++table.pool->holes;
    at(node).~Value();
    table.pool->recycle(node - getPrefix());
    if (__builtin_expect(!--table.size && table.pool->holes >= kFewestToFree,
                         0))
      table.pool->rewind();
    // Copying and destroying a tree must cost its size.
    if (T::has(IsTree) && table.size * 64 + 64 < table.capacity)
      shrink(table);
    return next;
  }

  static void destroyElements(Table &table) {
    if (__is_trivially_destructible(Value) || !table.size)
      return;
    if (T::has(DestroysQuietly) || !is(IsTraversed))
      return forEach(table, [](char *node) { at(node).~Value(); });
    for (Link *link = getFirst(table); link;) {
      Link *next = link->next;
      at(getNode(link)).~Value();
      link = next;
    }
  }
  /// Leaves an empty table, since the destructor of a global may still search
  /// one that has been destroyed.
  [[gnu::noinline]] static void release(Table &table) noexcept {
    destroyElements(table);
    if (is(KeepsOrder))
      table.getOrder().dropBuckets();
    releaseIndex(table);
    Pool *pool = table.pool;
    table = Table();
    if (!pool->pinned)
      return freePool(pool);
    pool->rewind();
    pool->last = nullptr;
  }

  [[gnu::always_inline]] static Link *getFirst(const Table &table) {
    if (!table.size)
      return nullptr;
    if (is(KeepsOrder))
      table.getOrder().settle();
    return table.getOrder().head.next;
  }

  //===--------------------------------------------------------------------===//
  // The interface of a store, which TableMembers.h describes
  //===--------------------------------------------------------------------===//

  [[gnu::always_inline]] static void *getPosition(char *node) {
    void *position = node - kIteratorOffset;
    __builtin_assume(position != nullptr);
    return position;
  }
  [[gnu::always_inline]] static Value &get(const void *position) {
    return at(static_cast<char *>(const_cast<void *>(position)) +
              kIteratorOffset);
  }
  /// The end of a tree is within its object, and so differs from a
  /// value-initialized iterator.
  [[gnu::always_inline]] static void *end(const C &self) {
    return T::has(IsTree) ? &open(self).index.mask : nullptr;
  }
  [[gnu::always_inline]] static void *first(const C &self) {
    return getFirst(open(self));
  }
  [[gnu::always_inline]] static void *next(void *position) {
    return Order::step(static_cast<Link *>(position));
  }
  [[gnu::always_inline]] static Size size(const C &self) {
    return open(self).size;
  }
  [[gnu::always_inline]] static void meet(const C &, const C &) {}
  [[gnu::always_inline]] static void init(C &self) { open(self) = Table(); }
  [[gnu::always_inline]] static void destroy(C &self) {
    if (open(self).pool)
      release(open(self));
  }

  static void *find(const C &self, const Key &key) {
    char **slot = locate(open(self), key, getCode(key));
    if (!slot)
      return end(self);
    if (getPosition(*slot) == end(self))
      __builtin_unreachable();
    return getPosition(*slot);
  }
  template <class... Args>
  static Added insert(C &self, const Key &key, Args &&...args) {
    Word code = getCode(key);
    if (char **slot = locate(open(self), key, code))
      return {getPosition(*slot), false};
    return {
        getPosition(addNew(open(self), code, static_cast<Args &&>(args)...)),
        true};
  }
  template <class K, class... Args>
  static Added tryEmplace(C &self, K &&key, Args &&...args) {
    Word code = getCode(key);
    if (char **slot = locate(open(self), key, code))
      return {getPosition(*slot), false};
    // A scalar is passed in a register.
    using Passed = __type_pack_element<__is_scalar(Key), K &&, Key>;
    return {
        getPosition(addMapped<Passed>(open(self), code, static_cast<K &&>(key),
                                      static_cast<Args &&>(args)...)),
        true};
  }
  template <class K>
  [[gnu::always_inline]] static void *claim(C &self, K &&key) {
    return tryEmplace(self, static_cast<K &&>(key)).first;
  }
  template <class... Args>
  static Added emplace(C &self, Args &&...args) {
    Table &table = open(self);
    Draft draft = build(table, static_cast<Args &&>(args)...);
    const Key &key = Keys<T>::of(at(draft.node));
    Word code = getCode(key);
    if (char **slot = locate(table, key, code)) {
      char *found = *slot;
      scrap(draft);
      return {getPosition(found), false};
    }
    add(table, draft, code);
    return {getPosition(draft.node), true};
  }

  static void *erase(C &self, const void *position) {
    char *node = reinterpret_cast<char *>(__builtin_addressof(get(position)));
    Word code = getNodeCode(node);
    Table &table = open(self);
    char **slot = table.index.find(
        spread(code), [&](const char *other) { return other == node; });
    return removeSlot(table, slot, code);
  }
  static Size remove(C &self, const Key &key) {
    Word code = getCode(key);
    char **slot = locate(open(self), key, code);
    if (slot)
      removeSlot(open(self), slot, code);
    return slot != nullptr;
  }

  static void clear(C &self) noexcept {
    Table &table = open(self);
    if (!table.pool)
      return;
    // The library keeps a hash table's buckets, but nothing of a tree.
    if (T::has(IsTree) && table.size * 8 + 64 < table.capacity &&
        !table.pool->pinned)
      return release(table);
    destroyElements(table);
    if (table.size)
      table.index.clear();
    if (is(KeepsOrder))
      Exact::clear(table.getOrder(), table.size);
    table.size = 0;
    table.pool->rewind();
    if (is(IsTraversed))
      startOrder(table.getOrder());
  }

  /// A count of buckets that the library could not allocate throws here too.
  static void expect(Table &table, Size count) {
    if (count > ~Size(0) / 8)
      std::__throw_bad_array_new_length();
    if (count >> 31)
      __memopt::deleteBlock(::operator new(count * 8), count * 8);
    table.expected = count;
    if (is(KeepsOrder))
      grow(table, 0);
  }
  [[gnu::always_inline]] static void takeHint(C &self, Size count) {
    if (!count)
      return;
    expect(open(self), count);
    if (is(KeepsOrder))
      Exact::takeHint(open(self).getOrder(), count);
  }
  static void rehash(C &self, Size count) {
    Table &table = open(self);
    do
      expect(table, count);
    while (
        is(KeepsOrder) &&
        !follow(table, Exact::planRehash(table.getOrder(), table.size, count)));
  }
  /// This is only called if the table keeps the library's order.
  static Size countBuckets(const C &self) {
    return open(self).pool ? Exact::countBuckets(open(self).getOrder()) : 1;
  }
  /// What assigning a list does, after `clear`.
  static void rehashIfBelow(C &self, Size count) {
    Table &table = open(self);
    if (is(KeepsOrder) &&
        count > (table.pool ? table.getOrder().bucketCount : 1))
      rehash(self, count);
  }

  static constexpr bool kAssignsByCopy =
      T::has(DestroysQuietly) && T::has(CopiesQuietly);
  /// `self` is empty, and holds no memory.
  static void copy(C &self, const C &other) {
    Table &table = open(self), &source = open(other);
    if (!source.size && !(is(KeepsOrder) && source.pool))
      return;
    grow(table, source.size);
    auto copyNode = [&](char *original) {
      Draft draft = build(table, const_cast<const Value &>(at(original)));
      draft.pool->pinned = draft.outer;
      enter(table, draft.node, getNodeCode(original));
      return getLink(draft.node);
    };
    if (!is(IsTraversed))
      return forEach(source, copyNode);
    Link *link = getFirst(source);
    if (is(KeepsOrder)) {
      Order &order = table.getOrder();
      order.bucketCount = source.getOrder().bucketCount;
      order.nextResize = source.getOrder().nextResize;
      if (link)
        order.replay = nullptr;
    }
    for (Link *last = &table.getOrder().head; link; link = link->next) {
      Link *copy = copyNode(getNode(link));
      if (is(KeepsOrder))
        last = last->next = copy;
      else
        append(table.getOrder(), copy);
    }
  }
  static void assign(C &self, const C &other) {
    if (__builtin_addressof(self) == __builtin_addressof(other))
      return;
    auto empty = [&] {
      destroy(self);
      init(self);
    };
    empty();
    OnUnwind<decltype(empty)> guard = {empty, true};
    copy(self, other);
    guard.isArmed = false;
  }
  [[gnu::always_inline]] static void move(C &self, C &other) {
    // A tree that is moved to itself ends up empty.
    if (__builtin_addressof(self) == __builtin_addressof(other))
      return T::has(IsTree) ? clear(self) : void();
    destroy(self);
    open(self) = open(other);
    init(other);
  }
  [[gnu::always_inline]] static void swap(C &self, C &other) {
    Table table = open(self);
    open(self) = open(other);
    open(other) = table;
  }
};

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_NODESTORE_H
