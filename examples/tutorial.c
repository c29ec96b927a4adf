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

int main(int argc, char **argv) {
  int n = 10;
  if (argc > 1)
    sscanf(argv[1], "%d", &n);
  int sum = fill(n);
  printf("%d, ", sum);
  printf("up to %d of %d\n", squares[3], n);
}
