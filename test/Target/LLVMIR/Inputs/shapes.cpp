// A program to look at in a debugger. The tests name its lines.
// clang-format off
enum class Color : char { Red = 3, Green };

template <typename T> struct Shape {
  static int made;
  T width;
  unsigned sides : 5;
  Color color;
  T twice() const { return 2 * width; }
};
template <typename T> int Shape<T>::made = 1;

volatile int sink;

// NOLINTBEGIN(clang-diagnostic-unused-variable)
[[gnu::noinline]] int measure(Shape<int> *shape, int scale) {
  int unused = scale + shape->width;
again:
  sink = shape->twice();
  if (sink < -shape->sides - int(shape->color))
    goto again;
  return scale * shape->width;
}
// NOLINTEND(clang-diagnostic-unused-variable)

int main(int count, char **) {
  Shape<int> shape = {count + 4, 4, Color::Green};
  return measure(&shape, count + 2) - 15 + Shape<int>::made - 1;
}
