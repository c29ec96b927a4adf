// RUN: %front-end %s -o %t.bc
// RUN: mem-opt %t.bc --mem-print-points-to=cross-check -o /dev/null | FileCheck %s --check-prefix=POINTS
// RUN: mem-opt %t.bc --mem-print-mod-ref -o /dev/null | FileCheck %s

#include <math.h>
#include <stdio.h>
#include <string.h>

struct pair {
  int *first, *second;
};
struct point {
  int x, y, z;
};
struct methods {
  void (*open)(void), (*close)(void);
};

// POINTS-DAG: {{^}}  global "from_field" -> {global "b"}
// POINTS-DAG: {{^}}  global "from_copy" -> {global "a"}
// POINTS-DAG: {{^}}  global "from_element" -> {global "b"}
// POINTS-DAG: {{^}}  global "from_any" -> {global "a", global "b"}
static int a, b, *from_field, *from_copy, *from_element, *from_any;
void pointers(int i) {
  struct pair one = {&a, &b}, copy, many[9];
  from_field = one.second;
  memcpy(&copy, &one, sizeof one);
  from_copy = copy.first;
  for (struct pair *p = many; p != many + 9; p++)
    *p = one;
  from_element = many[i].second;
  from_any = ((int **)&one)[i];
}

// Outside code may pass anything, but this call does not.
// CHECK-LABEL: function @set_y: reads {} writes {escaped external "*", stack "by_argument.0"+4}
// CHECK-LABEL: function @by_argument: reads {} writes {}
// CHECK-NEXT:    call @set_y: reads {} writes {stack "by_argument.0"+4}{{$}}
void set_y(struct point *p) { p->y = 1; }
int by_argument(void) {
  struct point p;
  p.x = p.z = 0;
  set_y(&p);
  return p.x;
}

// CHECK-LABEL: function @behind_argument:
// CHECK-NEXT:    call @set_first: reads {stack "behind_argument.0"+0} writes {global "c"}{{$}}
// CHECK-NEXT:    call @set_first: reads {stack "behind_argument.1"+0} writes {global "d"}{{$}}
static int c, d;
void set_first(struct pair *p) { *p->first = 1; }
void behind_argument(void) {
  struct pair p, q;
  p.first = p.second = &c;
  q.first = q.second = &d;
  set_first(&p);
  set_first(&q);
}

// CHECK-LABEL: function @each_y: reads {global "points"+0} writes {global "points"+4}{{$}}
// CHECK-LABEL: function @each_z: reads {global "points"+4} writes {global "points"+0+8}{{$}}
static struct point points[100];
void each_y(int i) { points[i].y = points[7].x; }
void each_z(int i) { points[i].z = points[i].x = points[i].y; }

// The counter's bound keeps the writes in the array.
// CHECK-LABEL: function @clear: reads {global "stack"+32} writes {global "stack"+0}{{$}}
static struct {
  int items[8], size;
} stack;
void clear(void) {
  for (int i = 0; i < 8; i++)
    stack.items[i] = stack.size;
}
void set_size(int size) { stack.size = size; }

// CHECK-LABEL: function @dispatch:
// CHECK-NEXT:    indirect call: reads {} writes {global "closed"}{{$}}
static int opened, closed;
static void open_it(void) { opened = 1; }
static void close_it(void) { closed = 1; }
static const struct methods table[] = {{open_it, close_it},
                                       {open_it, close_it}};
void dispatch(int i) { table[i].close(); }

// POINTS-DAG: {{^}}  stack "stays_private.0"
// POINTS-DAG: {{^}}  stack "stays_private.1"
int stays_private(const char *text) {
  char buffer[16];
  int number;
  strncpy(buffer, text, sizeof buffer);
  frexp(strlen(buffer), &number);
  return number;
}

// POINTS-DAG: {{^}}  stack "measures.0"
long measures(char c) {
  char text[8] = "abcdefg", *p = text;
  while (*p != c)
    p++;
  return p - text;
}
