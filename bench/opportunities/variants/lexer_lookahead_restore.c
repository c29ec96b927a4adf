// Opportunity: a lookahead saves the lexer's position and restores it, but the
// scan changes only the offset.
// Needs: the callee writes no other field; then the stores of the values
// already there go, and their loads too.
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile int vLength = 6000, vReps = 60;

struct lexer {
  const char *text;
  size_t offset;
  int line;
  short depth;
  size_t line_start;
};

static NOINLINE int next_char(struct lexer *lx) {
  const char *p = lx->text + lx->offset;
  while (*p == ' ')
    p++;
  lx->offset = p - lx->text + (*p != 0);
  return *p;
}

static NOINLINE int peek(struct lexer *lx) {
  size_t offset = lx->offset;
#ifndef IDEAL
  size_t line_start = lx->line_start;
  int line = lx->line;
  short depth = lx->depth;
#endif
  int c = next_char(lx);
  lx->offset = offset;
#ifndef IDEAL
  lx->line_start = line_start;
  lx->line = line;
  lx->depth = depth;
#endif
  return c;
}

static NOINLINE unsigned scan(struct lexer *lx) {
  unsigned digest = 0;
  for (int c; (c = next_char(lx));) {
    if (c == '\n') {
      lx->line++;
      lx->line_start = lx->offset;
    } else if (c == '(') {
      lx->depth++;
    } else if (c == ')') {
      lx->depth--;
    } else if (peek(lx) == '=') {
      digest = digest * 31 + c + lx->line + lx->depth +
               (lx->offset - lx->line_start);
    }
  }
  return digest;
}

int main(void) {
  static const char sample[] = "a+=b*(c-d);\nx = y<=z&&p!=q;\n";
  int n = vLength, reps = vReps;
  char *text = malloc(n + 1);
  if (!text)
    abort();
  for (int i = 0; i < n; i++)
    text[i] = sample[i % (sizeof sample - 1)];
  text[n] = 0;
  unsigned sum = 0;
  for (int r = 0; r < reps; r++) {
    struct lexer lx = {.text = text + r % 20, .line = 1};
    sum = sum * 31 + scan(&lx);
  }
  printf("%u\n", sum);
  free(text);
  return 0;
}
