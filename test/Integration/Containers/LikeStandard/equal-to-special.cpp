// Specializations of std::equal_to and std::hash for a pointer key are used.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cstdio>
#include <functional>

struct User {
  int id;
};
template <>
struct std::hash<User *> {
  std::size_t operator()(User *u) const { return u->id; }
};
template <>
struct std::equal_to<User *> {
  bool operator()(User *a, User *b) const { return a->id == b->id; }
};
int main() {
  User a{1}, b{1};
  lib::unordered_set<User *> users{&a, &b};
  std::printf("%zu\n", users.size());
}
