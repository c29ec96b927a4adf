// What the test programs call.

#include <cstdio>
#include <cstdlib>

extern "C" void print(long number) { printf("%ld\n", number); }

extern "C" void throwIfZero(long number) {
  if (number == 0)
    throw number;
}

/// Returns the number in the environment variable CASE, or 0.
extern "C" long getCase() {
  const char *text = getenv("CASE");
  return text ? strtol(text, nullptr, 10) : 0;
}
