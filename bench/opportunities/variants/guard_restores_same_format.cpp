// Opportunity: a scope guard restores a format that nothing has changed.
// Needs: the callees write only other members; then saves and restores go.
#include <cstdio>
#include <vector>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 3000, vReps = 60;

namespace {
struct Layout {
  unsigned radix = 10;
  unsigned long column = 0;
  unsigned short width = 4;
  unsigned long lines = 0;
  unsigned long margin = 72;
  bool show_sign = false;
};

class FormatGuard {
public:
  explicit FormatGuard(Layout &l)
      : layout(l), radix(l.radix), width(l.width), margin(l.margin),
        show_sign(l.show_sign) {}
  ~FormatGuard() {
    layout.radix = radix;
    layout.width = width;
    layout.margin = margin;
    layout.show_sign = show_sign;
  }

private:
  Layout &layout;
  unsigned radix;
  unsigned short width;
  unsigned long margin;
  bool show_sign;
};

NOINLINE void place_number(Layout &l, unsigned value) {
  unsigned digits = 1 + l.show_sign;
  for (; value >= l.radix; value /= l.radix)
    digits++;
  l.column += digits > l.width ? digits : l.width;
}

NOINLINE void place_separator(Layout &l) {
  if (++l.column > l.margin) {
    l.column = 0;
    l.lines++;
  }
}

NOINLINE void place_cell(Layout &l, unsigned value) {
#ifndef IDEAL
  FormatGuard guard(l);
#endif
  place_number(l, value);
  place_separator(l);
}
} // namespace

int main() {
  int n = vN, reps = vReps;
  std::vector<unsigned> cells(n);
  for (int i = 0; i < n; i++)
    cells[i] = (i * 2654435761u) >> (12 + i % 16);
  Layout layout;
  unsigned long sum = 0;
  for (int r = 0; r < reps; r++) {
    layout.radix = r % 2 ? 16 : 10;
    layout.width = 2 + r % 4;
    layout.margin = 60 + r % 20;
    layout.show_sign = r % 3 == 0;
    for (unsigned value : cells)
      place_cell(layout, value);
    sum = sum * 31 + layout.lines + layout.column;
  }
  std::printf("%lu\n", sum);
}
