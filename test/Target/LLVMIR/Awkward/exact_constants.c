// RUN: %check-like-clang

#include <stdio.h>
#include <string.h>
float f[2] = {__builtin_nansf("0x12"), -0.0f};
long double l = 1.1L;
double z[3] = {-0.0, -0.0, -0.0};
struct {
  double a;
} s = {-0.0};
int main(void) {
  unsigned u[2];
  memcpy(u, f, 8);
  printf("%x %x %La %g %g\n", u[0], u[1], l, z[1], s.a);
}
