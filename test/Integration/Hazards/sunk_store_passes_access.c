// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a store seems to be needed only on a rare path, or after its loop,
// but something on the way touches it. It is partly overwritten, its source
// changes, a pointer kept earlier reads it, or a char store lands on it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NI __attribute__((noinline))
#define RARE(c) __builtin_expect(!!(c), 0)
struct note {
  long v[12];
};
struct text {
  unsigned char *data;
  size_t len, cap;
};
static volatile int one = 1, six = 6;
static const long *watched;
static long seen;
NI __attribute__((cold)) static void report(const long *v, int n) {
  for (int i = 0; i < n; i++)
    printf("%ld%c", v[i], i + 1 < n ? ' ' : '\n');
}
NI static void watch(const long *p) { watched = p; }
NI static int check(int i) {
  seen = seen * 10 + *watched;
  return i == 4;
}
NI static void overwritten_on_the_way(void) {
  struct note n = {0};
  n.v[six] = 7;
  if (RARE(one))
    report(n.v, 12);
}
NI static void source_changes(struct note *from) {
  // UNSAFE-NOT: line [[@LINE+1]]: {{Sunk|CopyRemoved}}
  struct note n = *from;
  from->v[six] = -1;
  if (RARE(one))
    report(n.v, 12);
}
NI static void read_through_kept_pointer(void) {
  long slot = 9;
  watch(&slot);
  for (int i = 0; i < six; i++) {
    // UNSAFE-NOT: line [[@LINE+1]]: Sunk
    slot = i;
    if (RARE(check(i)))
      report(&slot, 1);
  }
  report(&seen, 1);
}
// The fill runs once. In the rare branch it would run each time.
NI static void sunk_into_loop(void) {
  struct note n = {0};
  for (int i = 0; i < six; i++)
    if (RARE(i & 1)) {
      n.v[i] = i;
      report(n.v, 6);
    }
}
// The rare branch reads what an earlier iteration stored on the common path.
NI static void read_next_time(void) {
  long last = -1;
  for (int i = 0; i < six; i++) {
    if (RARE(i == 4))
      report(&last, 1);
    last = i * 11;
  }
}
NI static void grow(struct text *t) {
  unsigned char *to = calloc(t->cap = t->len * 2 + 2, 1);
  if (t->len)
    memcpy(to, t->data, t->len);
  free(t->data);
  t->data = to;
}
NI static void append(struct text *t, int n, int first) {
  for (int i = 0; i < n; i++) {
    if (RARE(t->len == t->cap))
      grow(t);
    size_t at = t->len++;
    t->data[at] = first + i;
  }
}
// Safe: nothing touches the note on the way to the rare path.
NI static void only_on_rare_path(int rare) {
  // SAFE-DAG: line [[@LINE+1]]: Sunk
  struct note n = {0};
  if (RARE(rare))
    report(n.v, 12);
}
int main(void) {
  only_on_rare_path(one);
  only_on_rare_path(!one);
  struct note n = {{1, 2, 3, 4, 5, 6, 7, 8}};
  overwritten_on_the_way();
  source_changes(&n);
  read_through_kept_pointer();
  sunk_into_loop();
  read_next_time();
  struct text t = {0};
  append(&t, six * 3, 'a');
  printf("%.*s %zu\n", (int)t.len, t.data, t.cap);
  free(t.data);
  // The bytes are the header's own: the first one changes the length, and the
  // rest land in `spare`.
  struct {
    struct text t;
    unsigned char spare[64];
  } self = {{(unsigned char *)&self, sizeof(void *), sizeof self}};
  append(&self.t, six, 40);
  printf("%zu %d %d\n", self.t.len, self.spare[16], self.spare[20]);
}
