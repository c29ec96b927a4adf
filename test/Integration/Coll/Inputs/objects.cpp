// An opaque type whose object owns a block, so that the sanitizers see a copy
// or a destruction too many or too few.

#include <cstdio>
#include <memory>
#include <new>

namespace {
using Object = std::unique_ptr<long>;
long copies, moves, destructions;
} // namespace

extern "C" {
Object *objectMake(long number) { return new Object(new long(number)); }
void objectFree(Object *object) { delete object; }
void objectCopy(void *to, const Object &from) {
  ++copies;
  new (to) Object(new long(*from));
}
void objectMove(void *to, Object &from) {
  ++moves;
  new (to) Object(std::move(from));
}
void objectDestroy(Object &object) {
  ++destructions;
  object.~Object();
}
long objectHash(const Object &object) { return *object; }
bool objectEqual(const Object &a, const Object &b) { return *a == *b; }
bool objectLess(const Object &a, const Object &b) { return *a < *b; }
void objectSet(Object &object, long number) { *object = number; }
void objectReport() {
  printf("%ld copies, %ld moves, %ld destructions\n", copies, moves,
         destructions);
  copies = moves = destructions = 0;
}
}
