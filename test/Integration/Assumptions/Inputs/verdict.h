#define NOINLINE __attribute__((noinline))
int puts(const char *);
static int report(int works) { return puts(works ? "works" : "breaks") < 0; }
