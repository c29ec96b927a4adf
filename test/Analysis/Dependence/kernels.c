// Each loop's comment gives its verdict, in every form of the function. Then
// the program runs once for each loop, with that one backwards. Its output must
// change exactly if the loop is dependent.

// RUN: %python %S/Inputs/check_verdicts.py %t %s

#include "Inputs/loops.h"

#include <string.h>

// clang-format off
enum { N = 12, M = N * N * N };
int x[M], y[M], z[M], grid[N][N], other[N][N];
unsigned char bytes[M];

void product(int n, int *restrict c, const int *a, const int *b) {
  FOR(int, i, 0, n) // independent
    FOR(int, j, 0, n) // independent
      FOR(int, k, 0, n) // reduction
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void product_by_sums(int n, int c[restrict n][n], int a[n][n], int b[n][n]) {
  FOR(int, i, 0, n) // independent
    FOR(int, j, 0, n) { // independent
      int sum = 0;
      FOR(int, k, 0, n) // reduction
        sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
}

void rows_may_overlap(int n, int stride, int *a) {
  FOR(int, i, 0, n) // dependent
    FOR(int, j, 0, n) // independent
      a[i * stride + j] = i;
}

void cube(int n, int m, int *a) {
  FOR(int, i, 0, n) // independent
    FOR(int, j, 0, m) // independent
      FOR(int, k, 0, n) // independent
        a[(i * m + j) * n + k] += i - j;
}

void jacobi(void) {
  FOR(int, i, 1, N - 1) // independent
    FOR(int, j, 1, N - 1) // independent
      other[i][j] = grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1];
}

void seidel(int n, int *a) {
  FOR(int, i, 1, n - 1) // dependent
    FOR(int, j, 1, n - 1) // dependent
      a[i * n + j] = (a[(i - 1) * n + j] + a[i * n + j - 1] + a[i * n + j + 1]) / 3;
}

void from_the_row_above(int n, int *a) {
  FOR(int, i, 1, n) // dependent
    FOR(int, j, 1, n - 1) // independent
      a[i * n + j] = a[(i - 1) * n + j - 1] ^ a[(i - 1) * n + j + 1];
}

void prefix_sums(int n, int *a, int *restrict b) {
  FOR(int, i, 1, n) // dependent
    a[i] += a[i - 1];
  int sum = 0;
  FOR(int, i, 0, n) // dependent
    b[i] = sum += a[i];
}

void histograms(int n, int *restrict counts, unsigned char *restrict small, const int *keys) {
  FOR(int, i, 0, n) // reduction
    counts[keys[i] & 7]++;
  FOR(int, i, 0, n) // reduction
    small[keys[i] & 7] = small[keys[i] & 7] + 3;
  FOR(int, i, 0, n) // dependent
    counts[keys[i] & 7] = i;
  FOR(int, i, 0, n) { // dependent
    counts[keys[i] & 7] += i;
    counts[i & 7] ^= 5;
  }
}

void transposes(int n, int *a) {
  FOR(int, i, 0, N) // independent
    FOR(int, j, 0, i) { // independent
      int t = grid[i][j]; grid[i][j] = grid[j][i]; grid[j][i] = t;
    }
  FOR(int, i, 0, n) // independent
    FOR(int, j, i + 1, n) { // independent
      int t = a[i * n + j]; a[i * n + j] = a[j * n + i]; a[j * n + i] = t;
    }
  FOR(int, i, 0, N) // dependent
    FOR(int, j, 0, N) // independent
      other[i][j] = other[j][i] + 1;
}

void may_overlap(int n, int *to, const int *from) {
  FOR(int, i, 0, n) // dependent
    to[i] = from[i] + 1;
}

void restricted(int n, int *restrict to, const int *from) {
  FOR(int, i, 0, n) // independent
    to[i] = from[i] + 1;
}

// Only the calls of this one say that its arguments differ.
__attribute__((noinline)) static void called_with_two_arrays(int n, int *to, const int *from) {
  FOR(int, i, 0, n) // independent
    to[i] = from[i] + 1;
}

void one_array(int n, int *a) {
  FOR(int, i, 0, n) // independent
    a[i + n] = a[i];
  FOR(int, i, 0, n) // dependent
    a[100 + i + n - 1] = a[100 + i] + 1;
  FOR(int, i, 0, n) // independent
    a[2 * i] = a[2 * i + 3];
  FOR(int, i, 0, n / 2) { // independent
    int t = a[i]; a[i] = a[n - 1 - i]; a[n - 1 - i] = t;
  }
}

void wrapping(unsigned n, size_t size, int *a) {
  FOR(unsigned, i, 0, n) // independent
    a[i + 1] += i;
  FOR(size_t, i, 0, size) // independent
    a[i] -= i;
  FOR(unsigned, i, 0, n) // dependent
    a[(unsigned char)i] = i;
  FOR(unsigned, i, 0, n) // dependent
    a[i * 0x80000000u * 2 + (i << 31 >> 31)] = i;
  FOR(unsigned, i, 0, 200) // independent
    a[(unsigned char)(i + 100)] += i;
}

struct list { int *items; long count; };
void through_a_struct(struct list *list) {
  FOR(long, i, 0, list->count) // independent
    list->items[i] += i;
}

__attribute__((noinline)) static void fill(int *row, int n, int value) {
  FOR(int, j, 0, n) // independent
    row[j] = value + j;
}

void calls(int n, int *a) {
  FOR(int, i, 0, n) // independent
    fill(a + i * n, n, i);
  FOR(int, i, 0, n) // dependent
    fill(a + 500 + i * n, n + 1, i);
  FOR(int, i, 0, N) // independent
    memcpy(other[i], grid[i], sizeof grid[i]);
  FOR(int, i, 0, n) // independent
    memset(bytes + i * n, i, n);
  FOR(int, i, 0, n) // dependent
    memset(bytes + 500 + 4 * i, i, 5);
  FOR(int, i, 0, n) { // independent
    int own[4];
    fill(own, 4, i);
    a[1000 + i] = own[i & 3];
  }
}

int scalars(int n, const int *a) {
  int most = 0, least = 1000, odd = 0, last = 0, hash = 0, found = 0;
  FOR(int, i, 0, n) // reduction
    if (a[i] > most) most = a[i];
  FOR(int, i, 0, n) // reduction
    least = least < a[i] ? least : a[i];
  FOR(int, i, 0, n) // reduction
    if (a[i] & 1) odd++;
  FOR(int, i, 0, n) // dependent
    last = a[i];
  FOR(int, i, 0, n) // dependent
    hash = hash / 2 + a[i];
  FOR(int, i, 0, n) // dependent
    if (a[i] & 1) { found = i; break; }
  return most + least + odd + last + hash + found;
}

void prints(int n) {
  FOR(int, i, 0, n) // dependent
    printf("%d\n", i);
}
// clang-format on

static void show(void) {
  SHOW(x), SHOW(y), SHOW(z), SHOW(grid), SHOW(other), SHOW(bytes);
  SCRAMBLE(x), SCRAMBLE(y), SCRAMBLE(z), SCRAMBLE(grid), SCRAMBLE(other);
}

int main(int argc, char **argv) {
  choose_loop(argv);
  int n = N + argc - 2;
  static int from[N], to[N];
  show();
  product(n, x, y, z), show();
  product_by_sums(n, (void *)x, grid, other), show();
  rows_may_overlap(n, n - 1, x), show();
  cube(n, n - 1, x), show();
  jacobi(), show();
  seidel(n, x), show();
  from_the_row_above(n, x), show();
  prefix_sums(n, x, y), show();
  histograms(8 * n, x, bytes, y), show();
  transposes(n, x), show();
  may_overlap(n, x + 1, x), show();
  restricted(n, x, y), show();
  from[1] = argc, called_with_two_arrays(n, to, from), z[0] = to[1], show();
  one_array(n, x), show();
  wrapping(30 * n, n, x), show();
  through_a_struct(&(struct list){x, n}), show();
  calls(n, x), show();
  printf("%d\n", scalars(n, x));
  prints(n);
}
