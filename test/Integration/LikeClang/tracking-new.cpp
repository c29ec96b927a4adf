// A replaced operator new keeps the addresses of its blocks, and reads them
// later.
// RUN: %with-each-compiler '$CXX -O2 -DPART2 -c $SRC -o b.o && $CXX -O2 $SRC b.o && ./a.out'
// CHECK: 7
// CHECK-NEXT: 8

#include <cstdio>
#include <cstdlib>
struct Node {
  long tag;
  Node *next;
};
void dumpBlocks();
#ifdef PART2
static void *blocks[16];
static int count;
void *operator new(std::size_t size) {
  return blocks[count++] = std::calloc(1, size);
}
void dumpBlocks() {
  for (int i = 0; i < count; i++)
    std::printf("%ld\n", static_cast<Node *>(blocks[i])->tag);
}
#else
static Node *head;
[[gnu::noinline]] static void push(long tag) { head = new Node{tag, head}; }
int main() {
  push(7);
  push(8);
  dumpBlocks();
  return !head->next;
}
#endif
