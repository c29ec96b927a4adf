#include <stdio.h>

static int squares[100];
static int total;

int fill(int n) {
  if (n > 100)
    return -1;
  total = 0;
  for (int i = 0; i < n; i++) {
    squares[i] = i * i;
    total += squares[i];
  }
  return total;
}

int main(void) {
  static char buffer[64];
  setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
  fill(10);
  printf("%d %d\n", total, squares[9]);
}
