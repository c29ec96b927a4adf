// Opportunity: a formula's operand stack is a heap object, whose header is
// reloaded and stored around each call.
// Needs: the object stays private across fmod and the cell reader; then its
// header stays in registers except at growth.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#define NOINLINE __attribute__((noinline))
static volatile int vTerms = 200, vReps = 300;

struct Stack {
  double *items;
  size_t size, capacity;
};
static double cells[26];
static unsigned cell_reads;

static NOINLINE Stack *stack_create() {
  auto *s = static_cast<Stack *>(std::calloc(1, sizeof(Stack)));
  if (!s)
    std::abort();
  return s;
}

static NOINLINE void stack_grow(Stack *s) {
  s->capacity = s->capacity * 2 + 4;
  s->items = static_cast<double *>(
      // NOLINTNEXTLINE(bugprone-suspicious-realloc-usage): a failure aborts.
      std::realloc(s->items, s->capacity * sizeof *s->items));
  if (!s->items)
    std::abort();
}

static NOINLINE double read_cell(char name) {
  cell_reads++;
  return cells[name - 'a'];
}

// Evaluates a well-formed postfix formula.
static NOINLINE double evaluate(const char *formula) {
  Stack *heap = stack_create();
#ifdef IDEAL
  Stack header = *heap, *s = &header;
#else
  Stack *s = heap;
#endif
  for (char c; (c = *formula); formula++) {
    if (c >= 'a') {
      if (s->size == s->capacity) {
#ifdef IDEAL
        heap->size = s->size;
#endif
        stack_grow(heap);
#ifdef IDEAL
        s->items = heap->items, s->capacity = heap->capacity;
#endif
      }
      double value = read_cell(c);
      s->items[s->size++] = value;
    } else {
      double b = s->items[--s->size], a = s->items[--s->size];
      double value = c == '+' ? a + b : c == '*' ? a * b : std::fmod(a, b);
      s->items[s->size++] = value;
    }
  }
  double result = s->items[0];
  std::free(s->items);
  std::free(heap);
  return result;
}

int main() {
  int terms = vTerms, reps = vReps;
  std::string formula = "abcdef+*+*+";
  for (int i = 0; i < terms; i++) {
    formula += {char('a' + i % 25), char('a' + i * 7 % 25), '*', '+'};
    if (i % 16 == 15)
      formula += "z%";
  }
  for (int i = 0; i < 25; i++)
    cells[i] = 1 + i * 0.25;
  cells[25] = 997;
  double sum = 0;
  for (int r = 0; r < reps; r++) {
    cells[r % 25] += 0.5;
    sum += evaluate(formula.c_str());
  }
  std::printf("%.4f %u\n", sum, cell_reads);
}
