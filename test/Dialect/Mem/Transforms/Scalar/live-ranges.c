// A load stays where its value would have to be kept for long, at a higher
// cost.
// RUN: %front-end %s | mem-opt --mem-optimize --emit-llvm | FileCheck %s

static long seen;
__attribute__((noinline)) static void count(long value) { seen += value; }
long get_seen(void) { return seen; }

// CHECK-LABEL: @across_call(
// CHECK:         load
// CHECK-NOT:     load
// CHECK:         ret
long across_call(const int *from, long n) {
  long sum = 0;
  for (long i = 0; i < n; i++) {
    if (from[i])
      count(i);
    sum += from[i];
  }
  return sum;
}

// CHECK-LABEL: @not_in_crowded_loop(
// CHECK-COUNT-2: load
// CHECK:         ret
long not_in_crowded_loop(const int *from, long n) {
  long a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0;
  long j = 0, k = 0, l = 0, m = 0, o = 0, p = 0;
  for (long i = 0; i < n; i++) {
    if (from[i])
      count(i);
    a += from[i], b += a, c += b, d += c, e += d, f += e, g += f;
    h += g, j += h, k += j, l += k, m += l, o += m, p += o;
  }
  return p;
}

struct text {
  long size, rest[7];
};
void use(struct text *);

// CHECK-LABEL: @not_through_distant_copy(
// CHECK-COUNT-2: load
// CHECK:         ret
long not_through_distant_copy(const struct text *from) {
  if (from->size < 4)
    return 0;
  struct text copy = *from;
  long size = copy.size;
  use(&copy);
  return size;
}
