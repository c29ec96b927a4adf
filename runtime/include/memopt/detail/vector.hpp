//===- vector.hpp - The vector behind memopt::vector ------------*- C++ -*-===//
//
// A value that is to be inserted is first copied, since it may be an element.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_DETAIL_VECTOR_HPP
#define MEMOPT_DETAIL_VECTOR_HPP

#pragma GCC system_header

#include "container.hpp"

namespace memopt::detail {

template <class T>
struct vector_description {
  static constexpr memopt_type type = {
      MEMOPT_COMMON_FLAGS, sizeof(T),        0,       0,
      sizeof(T),           nested_type<T>(), nullptr, nullptr};
};

/// With a `Step` of -1, a reverse iterator. That of the standard library is
/// passed in memory, which would keep the vector from lifting.
template <class T, int Step>
class vector_iterator {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T *;
  using reference = T &;

  vector_iterator() = default;
  MEMOPT_WRAPPER vector_iterator(const memopt_storage *owner,
                                 difference_type position) noexcept
      : owner_(owner), position_(position) {}
  template <class U, class = std::enable_if_t<std::is_same_v<const U, T> &&
                                              !std::is_const_v<U>>>
  MEMOPT_WRAPPER vector_iterator(const vector_iterator<U, Step> &other) noexcept
      : owner_(other.owner_), position_(other.position_) {}

  MEMOPT_WRAPPER T *operator->() const noexcept {
    return static_cast<T *>(memopt_impl_element(
        owner_, &vector_description<value_type>::type, position_));
  }
  MEMOPT_WRAPPER T &operator*() const noexcept { return *operator->(); }
  MEMOPT_WRAPPER T &operator[](difference_type n) const noexcept {
    return *(*this + n);
  }
  template <int S = Step, class = std::enable_if_t<S == -1>>
  MEMOPT_WRAPPER vector_iterator<T, 1> base() const noexcept {
    return {owner_, position_ + 1};
  }

  MEMOPT_WRAPPER vector_iterator &operator+=(difference_type n) noexcept {
    position_ += Step == 1 ? n : -n;
    return *this;
  }
  MEMOPT_WRAPPER vector_iterator &operator-=(difference_type n) noexcept {
    return *this += -n;
  }
  MEMOPT_WRAPPER vector_iterator &operator++() noexcept { return *this += 1; }
  MEMOPT_WRAPPER vector_iterator &operator--() noexcept { return *this += -1; }
  MEMOPT_WRAPPER vector_iterator operator++(int) noexcept {
    return ++*this - 1;
  }
  MEMOPT_WRAPPER vector_iterator operator--(int) noexcept {
    return --*this + 1;
  }

  using self = vector_iterator;
  MEMOPT_WRAPPER friend self operator+(self it, difference_type n) noexcept {
    return it += n;
  }
  MEMOPT_WRAPPER friend self operator+(difference_type n, self it) noexcept {
    return it += n;
  }
  MEMOPT_WRAPPER friend self operator-(self it, difference_type n) noexcept {
    return it -= n;
  }
  MEMOPT_WRAPPER friend difference_type operator-(self a, self b) noexcept {
    return Step == 1 ? a.position_ - b.position_ : b.position_ - a.position_;
  }
  MEMOPT_WRAPPER friend bool operator==(self a, self b) noexcept {
    return a.position_ == b.position_;
  }
  MEMOPT_WRAPPER friend bool operator!=(self a, self b) noexcept {
    return a.position_ != b.position_;
  }
  MEMOPT_WRAPPER friend bool operator<(self a, self b) noexcept {
    return Step == 1 ? a.position_ < b.position_ : b.position_ < a.position_;
  }
  MEMOPT_WRAPPER friend bool operator>(self a, self b) noexcept {
    return b < a;
  }
  MEMOPT_WRAPPER friend bool operator<=(self a, self b) noexcept {
    return !(b < a);
  }
  MEMOPT_WRAPPER friend bool operator>=(self a, self b) noexcept {
    return !(a < b);
  }

private:
  template <class, int>
  friend class vector_iterator;

  const memopt_storage *owner_;
  difference_type position_;
};

template <class T>
inline constexpr bool is_flat_vector = false;
template <class T>
inline constexpr bool is_flat_vector<vector<T>> = is_flat<vector<T>>;

template <class T>
class flat_vector : public container<vector_description<T>> {
  using base = container<vector_description<T>>;
  using base::storage_;
  using base::type;

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using pointer = T *;
  using const_pointer = const T *;
  using iterator = vector_iterator<T, 1>;
  using const_iterator = vector_iterator<const T, 1>;
  using reverse_iterator = vector_iterator<T, -1>;
  using const_reverse_iterator = vector_iterator<const T, -1>;
  using base::size;
  using typename base::difference_type;
  using typename base::size_type;

  MEMOPT_WRAPPER flat_vector() noexcept {}
  MEMOPT_WRAPPER explicit flat_vector(size_type count) {
    if constexpr (starts_as_zero<T>)
      memopt_impl_zeros(&storage_, type(), count);
    else
      resize(count);
  }
  MEMOPT_WRAPPER flat_vector(size_type count, const T &value) {
    memopt_impl_zeros(&storage_, type(), count);
    set_all(0, count, value);
  }
  template <class It, class = if_iterator<It>>
  MEMOPT_WRAPPER flat_vector(It first, It last) {
    append(first, last);
  }
  MEMOPT_WRAPPER flat_vector(std::initializer_list<T> values) {
    append(values.begin(), values.end());
  }

  MEMOPT_WRAPPER void assign(size_type count, const T &value) {
    T copy(value);
    if constexpr (is_flat_vector<T>) {
      // The rows that stay keep their storage.
      resize(count);
      for (size_type each = 0; each < count; ++each)
        (*this)[each].assign(copy.cbegin(), copy.cend());
    } else {
      this->clear();
      grow(count, copy);
    }
  }
  template <class It, class = if_iterator<It>>
  MEMOPT_WRAPPER void assign(It first, It last) {
    this->clear();
    append(first, last);
  }
  MEMOPT_WRAPPER void assign(std::initializer_list<T> values) {
    assign(values.begin(), values.end());
  }

  MEMOPT_WRAPPER T &operator[](size_type position) noexcept {
    return *element(position);
  }
  MEMOPT_WRAPPER const T &operator[](size_type position) const noexcept {
    return *element(position);
  }
  MEMOPT_WRAPPER T &at(size_type position) { return *checked(position); }
  MEMOPT_WRAPPER const T &at(size_type position) const {
    return *checked(position);
  }
  MEMOPT_WRAPPER T &front() noexcept { return *element(0); }
  MEMOPT_WRAPPER const T &front() const noexcept { return *element(0); }
  MEMOPT_WRAPPER T &back() noexcept { return *element(size() - 1); }
  MEMOPT_WRAPPER const T &back() const noexcept { return *element(size() - 1); }
  MEMOPT_WRAPPER T *data() noexcept { return element(0); }
  MEMOPT_WRAPPER const T *data() const noexcept { return element(0); }

  MEMOPT_WRAPPER iterator begin() noexcept { return {&storage_, 0}; }
  MEMOPT_WRAPPER iterator end() noexcept {
    return {&storage_, difference_type(size())};
  }
  MEMOPT_WRAPPER const_iterator begin() const noexcept {
    return {&storage_, 0};
  }
  MEMOPT_WRAPPER const_iterator end() const noexcept {
    return {&storage_, difference_type(size())};
  }
  MEMOPT_WRAPPER const_iterator cbegin() const noexcept { return begin(); }
  MEMOPT_WRAPPER const_iterator cend() const noexcept { return end(); }
  MEMOPT_WRAPPER reverse_iterator rbegin() noexcept {
    return {&storage_, difference_type(size()) - 1};
  }
  MEMOPT_WRAPPER reverse_iterator rend() noexcept { return {&storage_, -1}; }
  MEMOPT_WRAPPER const_reverse_iterator rbegin() const noexcept {
    return {&storage_, difference_type(size()) - 1};
  }
  MEMOPT_WRAPPER const_reverse_iterator rend() const noexcept {
    return {&storage_, -1};
  }
  MEMOPT_WRAPPER const_reverse_iterator crbegin() const noexcept {
    return rbegin();
  }
  MEMOPT_WRAPPER const_reverse_iterator crend() const noexcept {
    return rend();
  }

  MEMOPT_WRAPPER size_type capacity() const noexcept {
    return memopt_impl_capacity(&storage_, type());
  }
  MEMOPT_WRAPPER void shrink_to_fit() noexcept {}

  template <class... Args>
  MEMOPT_WRAPPER T &emplace_back(Args &&...args) {
    T value = make<T>(static_cast<Args &&>(args)...);
    return detail::fill(memopt_impl_append(&storage_, type()), value);
  }
  MEMOPT_WRAPPER void push_back(const T &value) { emplace_back(value); }
  MEMOPT_WRAPPER void push_back(T &&value) {
    emplace_back(static_cast<T &&>(value));
  }
  MEMOPT_WRAPPER void pop_back() noexcept {
    memopt_impl_pop(&storage_, type());
  }

  template <class... Args>
  MEMOPT_WRAPPER iterator emplace(const_iterator where, Args &&...args) {
    T value = make<T>(static_cast<Args &&>(args)...);
    detail::fill(memopt_impl_insert(&storage_, type(), where - cbegin()),
                 value);
    return unconst(where);
  }
  MEMOPT_WRAPPER iterator insert(const_iterator where, const T &value) {
    return emplace(where, value);
  }
  MEMOPT_WRAPPER iterator insert(const_iterator where, T &&value) {
    return emplace(where, static_cast<T &&>(value));
  }
  MEMOPT_WRAPPER iterator insert(const_iterator where, size_type count,
                                 const T &value) {
    T copy(value);
    memopt_impl_insert_zeros(&storage_, type(), where - cbegin(), count);
    set_all(where - cbegin(), count, copy);
    return unconst(where);
  }
  template <class It, class = if_iterator<It>>
  MEMOPT_WRAPPER iterator insert(const_iterator where, It first, It last) {
    size_type position = where - cbegin();
    if (position == size()) {
      append(first, last);
      return unconst(where);
    }
    flat_vector values(first, last);
    size_type count = values.size();
    memopt_impl_insert_zeros(&storage_, type(), position, count);
    for (size_type each = 0; each < count; ++each)
      detail::fill(element(position + each), values[each]);
    return unconst(where);
  }
  MEMOPT_WRAPPER iterator insert(const_iterator where,
                                 std::initializer_list<T> values) {
    return insert(where, values.begin(), values.end());
  }

  MEMOPT_WRAPPER iterator erase(const_iterator first,
                                const_iterator last) noexcept {
    memopt_impl_erase_range(&storage_, type(), first - cbegin(),
                            last - cbegin());
    return unconst(first);
  }
  MEMOPT_WRAPPER iterator erase(const_iterator where) noexcept {
    return erase(where, where + 1);
  }

  MEMOPT_WRAPPER void resize(size_type count) {
    if (count <= size())
      return memopt_impl_truncate(&storage_, type(), count);
    this->reserve(count);
    for (size_type each = size(); each < count; ++each)
      emplace_back();
  }
  MEMOPT_WRAPPER void resize(size_type count, const T &value) {
    if (count <= size())
      return memopt_impl_truncate(&storage_, type(), count);
    T copy(value);
    grow(count, copy);
  }

  MEMOPT_WRAPPER friend bool operator==(const flat_vector &a,
                                        const flat_vector &b) {
    size_type count = a.size();
    if (count != b.size())
      return false;
    for (size_type each = skip_equal(a, b, count); each < count; ++each)
      if (!(a[each] == b[each]))
        return false;
    return true;
  }
  MEMOPT_WRAPPER friend bool operator<(const flat_vector &a,
                                       const flat_vector &b) {
    for (size_type each =
             skip_equal(a, b, a.size() < b.size() ? a.size() : b.size());
         each < b.size(); ++each) {
      if (each == a.size() || a[each] < b[each])
        return true;
      if (b[each] < a[each])
        break;
    }
    return false;
  }
  MEMOPT_WRAPPER friend bool operator!=(const flat_vector &a,
                                        const flat_vector &b) {
    return !(a == b);
  }
  MEMOPT_WRAPPER friend bool operator>(const flat_vector &a,
                                       const flat_vector &b) {
    return b < a;
  }
  MEMOPT_WRAPPER friend bool operator<=(const flat_vector &a,
                                        const flat_vector &b) {
    return !(b < a);
  }
  MEMOPT_WRAPPER friend bool operator>=(const flat_vector &a,
                                        const flat_vector &b) {
    return !(a < b);
  }

private:
  MEMOPT_WRAPPER T *element(size_type position) const noexcept {
    return static_cast<T *>(memopt_impl_element(&storage_, type(), position));
  }
  MEMOPT_WRAPPER T *checked(size_type position) const {
    if (position >= size())
      throw_out_of_range("memopt::vector::at: the position is out of range");
    return element(position);
  }
  MEMOPT_WRAPPER iterator unconst(const_iterator where) noexcept {
    return {&storage_, where - cbegin()};
  }

  /// Returns a position before which the elements are equal. Integers are
  /// compared in runs without an exit, which the compiler can vectorize.
  MEMOPT_WRAPPER static size_type
  skip_equal(const flat_vector &a, const flat_vector &b, size_type count) {
    size_type start = 0;
    if constexpr (std::is_integral_v<T>) {
      for (constexpr size_type run = 256 / sizeof(T); count - start >= run;
           start += run) {
        T differ = 0;
        for (size_type each = 0; each < run; ++each)
          differ |= a[start + each] ^ b[start + each];
        if (differ)
          break;
      }
    }
    return start;
  }
  /// Sets `count` elements that are zero.
  MEMOPT_WRAPPER void set_all(size_type position, size_type count,
                              const T &value) {
    for (size_type each = 0; each < count; ++each) {
      T copy(value);
      detail::fill(element(position + each), copy);
    }
  }
  MEMOPT_WRAPPER void grow(size_type count, const T &value) {
    size_type start = size();
    memopt_impl_insert_zeros(&storage_, type(), start, count - start);
    set_all(start, count - start, value);
  }
  template <class It>
  MEMOPT_WRAPPER void append(It first, It last) {
    // Without a test for room in each step, the loop is a copy of memory.
    if constexpr (is_plain<T> &&
                  (std::is_same_v<It, T *> || std::is_same_v<It, const T *> ||
                   std::is_same_v<It, iterator> ||
                   std::is_same_v<It, const_iterator>) &&
                  std::is_trivially_copy_constructible_v<T>) {
      size_type start = size(), count = last - first;
      memopt_impl_insert_zeros(&storage_, type(), start, count);
      for (size_type each = 0; each < count; ++each)
        ::new (static_cast<void *>(element(start + each))) T(first[each]);
      return;
    }
    if constexpr (std::is_base_of_v<std::random_access_iterator_tag,
                                    if_iterator<It>> &&
                  !std::is_pointer_v<It>)
      this->reserve(size() + size_type(last - first));
    for (; first != last; ++first)
      emplace_back(*first);
  }
};

} // namespace memopt::detail

#endif // MEMOPT_DETAIL_VECTOR_HPP
