// The linker replaces a definition that is not weak, for calls in its own file.
// RUN: %breaks-with-clang -fuse-ld=lld -Wl,--wrap=get_limit

#include "Inputs/verdict.h"
#ifdef OTHER_FILE
int __wrap_get_limit(void) { return 2; }
#else
int get_limit(void) { return 1; }
int main(void) { return report(get_limit() == 2); }
#endif
