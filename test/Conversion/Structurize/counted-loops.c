// RUN: %front-end %s | mem-opt --convert-llvm-to-mem --mem-structurize | FileCheck %s

void use(long);
int cells[100];

// CHECK-LABEL: func @up(
// CHECK:         scf.for %{{.+}} = %arg0 to %arg1 step
// CHECK-NOT:     mem.spin
void up(int first, int n) {
  for (int i = first; i < n; i += 3)
    use(i);
}

// CHECK-LABEL: func @down(
// CHECK:         scf.for
void down(int n) {
  for (int i = n - 1; i >= 0; i--)
    use(i);
}

// CHECK-LABEL: func @until_equal(
// CHECK:         scf.for unsigned
void until_equal(unsigned n) {
  for (unsigned i = 0; i != n; i++)
    use(i);
}

// CHECK-LABEL: func @inclusive(
// CHECK:         scf.for
void inclusive(int n) {
  for (int i = 0; i <= n; i++)
    cells[i] = 0;
}

// CHECK-LABEL: func @limit_in_memory(
// CHECK:         %[[LIMIT:.+]] = mem.load
// CHECK:         scf.for {{.*}} to %[[LIMIT]]
int limit_in_memory(const int *n) {
  int sum = 0;
  for (int i = 0; i < *n; i++)
    sum += cells[i];
  return sum;
}

// Stock --canonicalize would take this for a loop that never runs.
// CHECK-LABEL: func @wide_span(
// CHECK:         %[[FIRST:.+]] = llvm.freeze
// CHECK-NEXT:    scf.for %{{.+}} = %[[FIRST]] to
void wide_span(void) {
  for (int i = -2000000000; i < 2000000000; i += 1000000)
    use(i);
}

// CHECK-NOT: scf.for

// `use` may leave a loop that runs up to INT_MAX.
void inclusive_and_observed(int n) {
  for (int i = 0; i <= n; i++)
    use(i);
}

void may_wrap(unsigned n) {
  for (unsigned i = 0; i < n; i += 2)
    use(i);
}

void may_start_past_the_limit(unsigned first, unsigned n) {
  for (unsigned i = first; i != n; i++)
    use(i);
}

void limit_changes(const int *n) {
  for (int i = 0; i < *n; i++)
    use(i);
}

void step_may_be_negative(int n, int step) {
  for (int i = 0; i < n; i += step)
    use(i);
}

void grows_the_stack(int n) {
  for (int i = 0; i < n; i++)
    use((long)__builtin_alloca(n));
}

void grows_the_stack_further_in(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      if (j & 1)
        use((long)__builtin_alloca(n));
}

void limit_changes_further_in(int step) {
  for (int i = 0; i < cells[0]; i++)
    for (int j = 0; j < i; j += step)
      if (j & 1)
        cells[0]--;
}
