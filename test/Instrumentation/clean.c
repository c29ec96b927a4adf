// What makes the checker's own records stale must not make it report a miss.
// RUN: clang -w -O1 -c %S/Inputs/plain.c -o %t.o
// RUN: %front-end %s | mem-opt --mem-instrument --emit-llvm -o %t.ll
// RUN: clang -w %t.ll %t.o -pthread -o %t && %t | FileCheck %s
// RUN: clang -w -O2 -static %t.ll %t.o -pthread -o %t && %t | FileCheck %s
// RUN: mem-cc -fmem-instrument %s %t.o -pthread -o %t && %t | FileCheck %s

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

void jump_out(void);
int catch_then_lend(void (*jumps)(int), int (*fill)(char *, int));
void *swap_block(void *block, size_t size);

static void dive(int depth) {
  volatile int slots[16];
  slots[depth % 16] = depth;
  depth ? dive(depth - 1) : jump_out();
  slots[0] = slots[1];
}
static int fill(char *buffer, int size) {
  for (int i = 0; i < size; i++)
    buffer[i] = 1;
  return buffer[size - 1];
}
static void stay(int depth) {}

static jmp_buf back;
static int variable_arrays(int size) {
  for (int i = 0; i < 2; i++) {
    volatile char gone[size];
    gone[i] = 1;
  }
  int filled = catch_then_lend(stay, fill);
  if (!setjmp(back)) {
    volatile char abandoned[size];
    abandoned[0] = 1;
    longjmp(back, 1);
  }
  return filled + catch_then_lend(stay, fill);
}

static _Thread_local int own[4];
static void *work(void *argument) {
  volatile int slots[64];
  for (int i = 0; i < 2000; i++) {
    int *block = malloc(sizeof(int) * (1 + i % 300));
    slots[i % 64] = block[i % 300] = ++own[i % 4];
    free(block);
  }
  *(int *)argument = own[0] + catch_then_lend(stay, fill) - 1;
  pthread_exit(NULL);
}
static void *count(void *argument) {
  volatile int slots[256];
  for (int i = 0; i < 2000; i++) {
    int *block = malloc(sizeof(int) * (1 + i % 300));
    slots[i % 256] = block[i % 300] = ++own[i % 4];
    free(block);
  }
  *(int *)argument = own[0];
  return NULL;
}
static int threads(void) {
  pthread_t ids[3];
  int results[3], sum = 0;
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < 3; i++)
      pthread_create(&ids[i], NULL, i ? count : work, &results[i]);
    for (int i = 0; i < 3; i++)
      pthread_join(ids[i], NULL), sum += results[i];
  }
  return sum;
}

static volatile sig_atomic_t ticks;
static void on_tick(int number) { ticks = ticks + 1; }
static int spun;
static void spin(void) {
  for (int i = 0; i < 1000; i++)
    spun ^= i;
}
static int signals(void) {
  signal(SIGALRM, on_tick);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
  while (ticks < 20)
    spin();
  setitimer(ITIMER_REAL, &(struct itimerval){}, NULL);
  return spun;
}

static int blocks(void) {
  char *text = strdup("abc");
  volatile size_t huge = SIZE_MAX / 2;
  char *volatile grown = realloc(text, huge);
  int kept = !grown && text[2] == 'c';
  text = realloc(text, 1 << 24);
  text[1 << 23] = text[0];
  kept += memcmp(text + (1 << 24), "", huge > SIZE_MAX / 2) == 0;
  free(text);
  free(malloc(0));
  char *foreign = swap_block(malloc(40), 40);
  foreign[39] = 1;
  free(foreign);
  return kept;
}

static void *allocate(size_t size) { return malloc(size); }
static void *forward(size_t size) {
  __attribute__((musttail)) return allocate(size);
}
static void *direct(size_t size) {
  __attribute__((musttail)) return malloc(size);
}
static int tail_calls(void) {
  int *first = forward(4), *second = forward(4), *third = direct(4);
  *first = 1, *second = 2, *third = 3;
  return *first + *second + *third;
}

// The checker calls the library's function of this name.
static int mmap(int value) { return value + 1; }

int main(void) {
  // CHECK: 1 2
  printf("%d %d\n", catch_then_lend(dive, fill), variable_arrays(3000));
  // CHECK-NEXT: 3000 0
  printf("%d %d\n", threads(), signals());
  // CHECK-NEXT: 2 6 8
  printf("%d %d %d\n", blocks(), tail_calls(), mmap(7));
}
