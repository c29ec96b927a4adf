//===- table.hpp - The tables behind the map and the set --------*- C++ -*-===//

#ifndef MEMOPT_DETAIL_TABLE_HPP
#define MEMOPT_DETAIL_TABLE_HPP

#pragma GCC system_header

#include "keys.hpp"

#include <tuple>

namespace memopt::detail {

template <class K, class V, class Hash, class Equal>
struct map_description {
  using entry = std::pair<const K, V>;
  // `offsetof` takes only standard layouts.
  static constexpr std::size_t value_offset =
      (sizeof(K) + alignof(V) - 1) / alignof(V) * alignof(V);
  static constexpr memopt_type type = key_traits<K, Hash, Equal>::describe(
      sizeof(entry), value_offset, sizeof(V), nested_type<V>());
};

template <class K, class Hash, class Equal>
struct set_description {
  using entry = const K;
  static constexpr memopt_type type =
      key_traits<K, Hash, Equal>::describe(sizeof(K), sizeof(K), 0, nullptr);
};

template <class Description, class Entry>
class table_iterator {
public:
  using iterator_category = std::forward_iterator_tag;
  using value_type = std::remove_const_t<Entry>;
  using difference_type = std::ptrdiff_t;
  using pointer = Entry *;
  using reference = Entry &;

  MEMOPT_WRAPPER table_iterator() noexcept : owner_(nullptr), cursor_(-1) {}
  MEMOPT_WRAPPER table_iterator(const memopt_storage *owner,
                                memopt_cursor cursor) noexcept
      : owner_(owner), cursor_(cursor) {}
  template <class U, class = std::enable_if_t<std::is_same_v<const U, Entry> &&
                                              !std::is_const_v<U>>>
  MEMOPT_WRAPPER
  table_iterator(const table_iterator<Description, U> &other) noexcept
      : owner_(other.owner_), cursor_(other.cursor_) {}

  MEMOPT_WRAPPER Entry *operator->() const noexcept {
    return static_cast<Entry *>(
        memopt_impl_entry(owner_, &Description::type, cursor_));
  }
  MEMOPT_WRAPPER Entry &operator*() const noexcept { return *operator->(); }
  MEMOPT_WRAPPER table_iterator &operator++() noexcept {
    cursor_ = memopt_impl_next(owner_, &Description::type, cursor_);
    return *this;
  }
  MEMOPT_WRAPPER table_iterator operator++(int) noexcept {
    table_iterator before = *this;
    ++*this;
    return before;
  }
  MEMOPT_WRAPPER friend bool operator==(table_iterator a,
                                        table_iterator b) noexcept {
    return a.cursor_ == b.cursor_;
  }
  MEMOPT_WRAPPER friend bool operator!=(table_iterator a,
                                        table_iterator b) noexcept {
    return a.cursor_ != b.cursor_;
  }

private:
  template <class, class>
  friend class table_iterator;
  template <class, class, class, class>
  friend class flat_table;

  const memopt_storage *owner_;
  memopt_cursor cursor_;
};

template <class Description, class K, class Hash, class Equal>
class flat_table : public container<Description> {
  using base = container<Description>;
  using entry = typename Description::entry;

public:
  using key_type = K;
  using value_type = std::remove_const_t<entry>;
  using hasher = Hash;
  using key_equal = Equal;
  using reference = value_type &;
  using const_reference = const value_type &;
  using iterator = table_iterator<Description, entry>;
  using const_iterator = table_iterator<Description, const entry>;
  using typename base::size_type;

  MEMOPT_WRAPPER iterator begin() noexcept {
    return {&storage_, memopt_impl_first(&storage_, type())};
  }
  MEMOPT_WRAPPER const_iterator begin() const noexcept {
    return {&storage_, memopt_impl_first(&storage_, type())};
  }
  MEMOPT_WRAPPER iterator end() noexcept { return {&storage_, -1}; }
  MEMOPT_WRAPPER const_iterator end() const noexcept { return {&storage_, -1}; }
  MEMOPT_WRAPPER const_iterator cbegin() const noexcept { return begin(); }
  MEMOPT_WRAPPER const_iterator cend() const noexcept { return end(); }

  MEMOPT_WRAPPER iterator find(const K &key) noexcept { return locate(key); }
  MEMOPT_WRAPPER const_iterator find(const K &key) const noexcept {
    return locate(key);
  }
  MEMOPT_WRAPPER size_type count(const K &key) const noexcept {
    return locate(key).cursor_ != -1;
  }

  MEMOPT_WRAPPER size_type erase(const K &key) noexcept {
    const K copy(key);
    size_type found = count(copy);
    memopt_impl_remove(&storage_, type(), key_slot<K>(copy).data);
    return found;
  }
  MEMOPT_WRAPPER iterator erase(const_iterator where) noexcept {
    memopt_cursor next = memopt_impl_next(&storage_, type(), where.cursor_);
    memopt_impl_erase(&storage_, type(), where.cursor_);
    return {&storage_, next};
  }
  MEMOPT_WRAPPER iterator erase(const_iterator first,
                                const_iterator last) noexcept {
    while (first != last)
      first = erase(first);
    return {&storage_, last.cursor_};
  }

  MEMOPT_WRAPPER void rehash(size_type) noexcept {}
  MEMOPT_WRAPPER void max_load_factor(float) noexcept {}

protected:
  using base::storage_;
  using base::type;

  MEMOPT_WRAPPER flat_table() noexcept {}

  MEMOPT_WRAPPER iterator locate(const K &key) const noexcept {
    return {&storage_,
            memopt_impl_find(&storage_, type(), key_slot<K>(key).data)};
  }
  /// Adds the key with a zero value, unless it is there.
  MEMOPT_WRAPPER iterator claim(const K &key) noexcept {
    return {&storage_,
            memopt_impl_claim(&storage_, type(), key_slot<K>(key).data)};
  }
};

template <class Iterator>
MEMOPT_WRAPPER std::pair<Iterator, bool> insertion(Iterator where,
                                                   bool is_new) noexcept {
  return {where, is_new};
}

template <class K, class V, class Hash, class Equal>
class flat_map
    : public flat_table<map_description<K, V, Hash, Equal>, K, Hash, Equal> {
  using base = flat_table<map_description<K, V, Hash, Equal>, K, Hash, Equal>;

public:
  using mapped_type = V;
  using typename base::const_iterator;
  using typename base::iterator;
  using typename base::size_type;
  using typename base::value_type;

  MEMOPT_WRAPPER flat_map() noexcept {}
  MEMOPT_WRAPPER explicit flat_map(size_type room) { this->reserve(room); }
  MEMOPT_WRAPPER flat_map(size_type room, const Hash &,
                          const Equal & = Equal()) {
    this->reserve(room);
  }
  template <class It, class = if_iterator<It>>
  MEMOPT_WRAPPER flat_map(It first, It last) {
    insert(first, last);
  }
  MEMOPT_WRAPPER flat_map(std::initializer_list<value_type> entries) {
    insert(entries);
  }

  MEMOPT_WRAPPER V &operator[](const K &key) {
    if constexpr (starts_as_zero<V>) {
      return this->claim(key)->second;
    } else {
      const K copy(key);
      try_emplace(copy);
      return this->locate(copy)->second;
    }
  }
  MEMOPT_WRAPPER V &at(const K &key) { return checked(key); }
  MEMOPT_WRAPPER const V &at(const K &key) const { return checked(key); }

  /// The value is made before the table changes, since `args` may be in it.
  template <class... Args>
  MEMOPT_WRAPPER std::pair<iterator, bool> try_emplace(const K &key,
                                                       Args &&...args) {
    const K copy(key);
    bool is_new = !this->count(copy);
    if (is_new) {
      V value = make<V>(static_cast<Args &&>(args)...);
      detail::fill(__builtin_addressof(this->claim(copy)->second), value);
    }
    return insertion(this->locate(copy), is_new);
  }
  template <class M>
  MEMOPT_WRAPPER std::pair<iterator, bool> insert_or_assign(const K &key,
                                                            M &&value) {
    iterator found = this->locate(key);
    if (found == this->end())
      return try_emplace(key, static_cast<M &&>(value));
    found->second = static_cast<M &&>(value);
    return insertion(found, false);
  }

  template <class A, class B>
  MEMOPT_WRAPPER std::pair<iterator, bool> emplace(A &&key, B &&value) {
    return try_emplace(make<K>(static_cast<A &&>(key)),
                       static_cast<B &&>(value));
  }
  template <class... Args>
  MEMOPT_WRAPPER std::pair<iterator, bool> emplace(Args &&...args) {
    return insert(value_type(static_cast<Args &&>(args)...));
  }
  MEMOPT_WRAPPER std::pair<iterator, bool> insert(const value_type &entry) {
    return try_emplace(entry.first, entry.second);
  }
  MEMOPT_WRAPPER std::pair<iterator, bool> insert(value_type &&entry) {
    return try_emplace(entry.first, static_cast<V &&>(entry.second));
  }
  MEMOPT_WRAPPER iterator insert(const_iterator, const value_type &entry) {
    return insert(entry).first;
  }
  template <class It, class = if_iterator<It>>
  MEMOPT_WRAPPER void insert(It first, It last) {
    for (; first != last; ++first)
      insert(*first);
  }
  MEMOPT_WRAPPER void insert(std::initializer_list<value_type> entries) {
    insert(entries.begin(), entries.end());
  }

  MEMOPT_WRAPPER friend bool operator==(const flat_map &a, const flat_map &b) {
    if (a.size() != b.size())
      return false;
    for (const value_type &entry : a)
      if (const_iterator found = b.find(entry.first);
          found == b.end() || !(found->second == entry.second))
        return false;
    return true;
  }
  MEMOPT_WRAPPER friend bool operator!=(const flat_map &a, const flat_map &b) {
    return !(a == b);
  }

private:
  MEMOPT_WRAPPER V &checked(const K &key) const {
    iterator found = this->locate(key);
    if (found == iterator())
      throw_out_of_range("memopt::unordered_map::at: the key is absent");
    return found->second;
  }
};

template <class K, class Hash, class Equal>
class flat_set
    : public flat_table<set_description<K, Hash, Equal>, K, Hash, Equal> {
  using base = flat_table<set_description<K, Hash, Equal>, K, Hash, Equal>;

public:
  using typename base::const_iterator;
  using typename base::iterator;
  using typename base::size_type;

  MEMOPT_WRAPPER flat_set() noexcept {}
  MEMOPT_WRAPPER explicit flat_set(size_type room) { this->reserve(room); }
  MEMOPT_WRAPPER flat_set(size_type room, const Hash &,
                          const Equal & = Equal()) {
    this->reserve(room);
  }
  template <class It, class = if_iterator<It>>
  MEMOPT_WRAPPER flat_set(It first, It last) {
    insert(first, last);
  }
  MEMOPT_WRAPPER flat_set(std::initializer_list<K> keys) { insert(keys); }

  MEMOPT_WRAPPER std::pair<iterator, bool> insert(const K &key) {
    size_type before = this->size();
    iterator where = this->claim(key);
    return insertion(where, this->size() != before);
  }
  template <class... Args>
  MEMOPT_WRAPPER std::pair<iterator, bool> emplace(Args &&...args) {
    return insert(make<K>(static_cast<Args &&>(args)...));
  }
  MEMOPT_WRAPPER iterator insert(const_iterator, const K &key) {
    return insert(key).first;
  }
  template <class It, class = if_iterator<It>>
  MEMOPT_WRAPPER void insert(It first, It last) {
    for (; first != last; ++first)
      emplace(*first);
  }
  MEMOPT_WRAPPER void insert(std::initializer_list<K> keys) {
    insert(keys.begin(), keys.end());
  }

  MEMOPT_WRAPPER friend bool operator==(const flat_set &a, const flat_set &b) {
    if (a.size() != b.size())
      return false;
    for (const K &key : a)
      if (!b.count(key))
        return false;
    return true;
  }
  MEMOPT_WRAPPER friend bool operator!=(const flat_set &a, const flat_set &b) {
    return !(a == b);
  }
};

} // namespace memopt::detail

#endif // MEMOPT_DETAIL_TABLE_HPP
