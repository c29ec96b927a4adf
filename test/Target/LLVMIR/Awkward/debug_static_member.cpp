// RUN: %check-like-clang -g

struct Counter {
  static int total;
};
int Counter::total = 0;
int main() {
  Counter counter;
  return counter.total;
}
