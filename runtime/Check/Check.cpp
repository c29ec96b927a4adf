//===- Check.cpp - Compare each access with what was predicted ------------===//
//
// Each instrumented module has its own copy of all this, and knows only the
// memory that it has allocated itself. That is the view of its analysis: all
// other memory is outside.
//
// An access is held against three predictions: the places of its pointer; the
// fields and tokens of its op; and those of each call on the stack that began
// after the memory was allocated.
//
//===----------------------------------------------------------------------===//

#include "Stack.h"

#include <algorithm>
#include <iterator>

using namespace memopt::check;

// The pass defines these.
extern "C" {
extern const uint32_t memCheckTables[];
void memCheckAddGlobals();
void memCheckAddThreadLocals();
}

static uint64_t now = 1;
static bool hasGlobals;
/// The frame that has made the innermost call.
static thread_local Frame *caller;
static thread_local int self;

static uint64_t tick() { return __atomic_add_fetch(&now, 1, __ATOMIC_RELAXED); }

template <typename T>
static const T &get(Ref<T> ref) {
  return *reinterpret_cast<const T *>(
      reinterpret_cast<const char *>(memCheckTables) + ref.at);
}
namespace memopt::check {
template <typename T>
static const T *begin(List<T> list) {
  return &get(list.first);
}
template <typename T>
static const T *end(List<T> list) {
  return begin(list) + list.size;
}
} // namespace memopt::check

/// The first member of `list` whose key is at least `wanted`.
template <typename T, typename Key>
static const T *findFrom(List<T> list, uint64_t wanted, Key key) {
  return std::partition_point(begin(list), end(list), [&](const T &each) {
    return key(each) < wanted;
  });
}

namespace {

enum class Miss { None, Object, Offset, Immutable, Field, Token };

/// One access, as it happens.
struct Event {
  Frame &frame;
  const Access &access;
  uintptr_t address;
  uint64_t size;
  /// A copy of what it hits. Its size is zero for outside memory.
  Block block = {};

  /// For a miss of a field or a token: the partition, and the frame whose call
  /// lacks it, if the access itself does not.
  uint32_t partition = kNoPartition;
  Frame *outer = nullptr;

  uint64_t getOffset() const { return address - block.start; }
};

} // namespace

static uint32_t getPartition(const Function &function, uint32_t field,
                             uint32_t flags) {
  List<Assignment> list = function.partitions;
  const Assignment *found =
      findFrom(list, field, [](Assignment each) { return each.field; });
  if (found != end(list) && found->field == field)
    return found->partition;
  bool listsEscaped = list.size && begin(list)->field == kEscapedField;
  return flags & Escaped && listsEscaped ? begin(list)->partition
                                         : function.rest;
}

/// Checks that `op` may touch `field`, of an object with `flags`.
static Miss checkOp(Event &event, const Op &op, uint32_t field,
                    uint32_t flags) {
  Mode mode = event.access.mode;
  const FieldSet &set = get(op.fields[mode]);
  if (!(set.flags & flags & (Escaped | Shared))) {
    // It is not known which of those objects this is.
    if (set.flags & flags & Untracked)
      return Miss::None;
    if (!std::binary_search(begin(set.members), end(set.members), field))
      return Miss::Field;
  }
  uint32_t index = event.partition =
      getPartition(get(op.function), field, flags);
  return index != kNoPartition && op.tokens[mode][index / 32] >> index % 32 & 1
             ? Miss::None
             : Miss::Token;
}

/// Checks the calls on the stack that have begun since `birth`.
static Miss checkCalls(Event &event, uint32_t field, uint32_t flags,
                       uint64_t birth) {
  uint64_t key = 2 * uint64_t(field) + event.access.mode + 1;
  size_t slot = key % std::size(event.frame.allowed);
  Frame *inner = &event.frame;
  for (; inner->allowed[slot].key != key || inner->allowed[slot].birth > birth;
       inner = inner->parent) {
    Frame *outer = inner->parent;
    if (!isRunning(outer, inner->birth - 1) || !outer->call.at ||
        outer->callTime < birth)
      break;
    // Outside code may have made outside memory during the call.
    const Op &call = get(outer->call);
    if (flags & Untracked && call.mayRunOutsideCode)
      break;
    if (Miss miss = checkOp(event, call, field, flags); miss != Miss::None) {
      event.outer = outer;
      return miss;
    }
  }
  if (key >> 24 == 0)
    for (Frame *each = &event.frame; each && each != inner; each = each->parent)
      each->allowed[slot] = {key, birth};
  return Miss::None;
}

static Miss checkOutside(Event &event) {
  constexpr uint32_t kFlags = Escaped | Shared | Untracked;
  uint32_t predicted = get(event.access.places).flags;
  if (!(predicted & Untracked))
    return Miss::Object;
  // What is read may be a constant, which needs no token.
  Miss miss = predicted & Escaped
                  ? checkOp(event, get(event.access.op), kEscapedField, kFlags)
                  : Miss::None;
  return miss == Miss::None && event.access.mode == Write
             ? checkCalls(event, kEscapedField, kFlags, 0)
             : miss;
}

static Miss checkPlace(const Places &places, const Object &object,
                       uint64_t offset) {
  if (places.flags & object.flags & Escaped)
    return Miss::None;
  Miss miss = Miss::Object;
  for (const Place *place = findFrom(places.members, object.id,
                                     [](Place each) { return each.object; });
       place != end(places.members) && place->object == object.id; ++place) {
    if (offset >= place->min &&
        (place->max == kNoEnd || offset <= place->max) &&
        (place->stride <= 1 || (offset - place->min) % place->stride == 0))
      return Miss::None;
    miss = Miss::Offset;
  }
  return miss;
}

static Miss checkField(Event &event, const Object &object, const Field &field) {
  if (field.isImmutable)
    return event.access.mode == Write ? Miss::Immutable : Miss::None;
  uint32_t id = object.firstField + (&field - begin(object.fields));
  Miss miss = checkOp(event, get(event.access.op), id, object.flags);
  uint64_t birth = object.flags & (OnStack | OnHeap) ? event.block.birth : 0;
  return miss == Miss::None ? checkCalls(event, id, object.flags, birth) : miss;
}

static Miss checkBlock(Event &event) {
  const Object &object = get(event.block.object);
  uint64_t at = event.getOffset();
  const Places &places = get(event.access.places);
  if (Miss miss = checkPlace(places, object, at); miss != Miss::None) {
    // Outside code may have freed it, and a thread's `errno` may be there now.
    bool mayBeGone = object.flags & Escaped && object.flags & OnHeap;
    return mayBeGone && places.flags & Untracked && miss == Miss::Object
               ? Miss::None
               : miss;
  }

  uint64_t stop = at + std::min(event.size, event.block.size - at);
  uint64_t from = object.from, to = object.to == kNoEnd ? stop : object.to;
  uint64_t firstRepeated = std::max(at, from);
  while (at < stop) {
    bool repeats = object.period && at >= from && at < to;
    if (repeats && at - firstRepeated >= object.period) {
      at = to;
      continue;
    }
    uint64_t folded = repeats ? from + (at - from) % object.period : at;
    const Field *next = findFrom(object.fields, folded + 1,
                                 [](Field each) { return each.offset; });
    if (Miss miss = checkField(event, object, next[-1]); miss != Miss::None)
      return miss;
    uint64_t step =
        next == end(object.fields) ? stop - at : next->offset - folded;
    if (repeats)
      step = std::min({step, from + object.period - folded, to - at});
    at += step;
  }
  return Miss::None;
}

/// Whether the miss may come from a record that is out of date, which is then
/// put right.
static bool dropStale(const Event &event) {
  Block *found = findBlock(event.address);
  if ((found ? found->birth : 0) != event.block.birth)
    return true;
  if (!found && relink(event.address))
    return true;
  // A slot may end within the cell, and hide the object around it.
  if (!found)
    found = findBlock(event.address & -kCellBytes);
  if (found && (found->frame || get(found->object).flags & ThreadLocal) &&
      found->frame != &event.frame &&
      (found->thread == self ? found->frame && !unwindsTo(*found->frame)
                             : !isThreadAlive(found->thread))) {
    found->size = 0;
    return true;
  }
  if (!event.outer || hasCalled(*event.outer, event.frame))
    return false;
  for (Frame *each = &event.frame; each; each = each->parent)
    if (each->parent == event.outer)
      each->parent = nullptr;
  return true;
}

[[noreturn]] static void report(const Event &event, Miss miss) {
  const Op &op = get(event.access.op);
  const Object *object = event.block.size ? &get(event.block.object) : nullptr;
  bool writes = event.access.mode == Write;
  printTo(STDERR_FILENO, 0, "%s: error: mem-instrument: %s %s ", &get(op.where),
          &get(op.name), writes ? "writes" : "reads");
  if (object)
    printTo(STDERR_FILENO, 0, "%s at offset %llu", &get(object->name),
            static_cast<unsigned long long>(event.getOffset()));
  else
    printTo(STDERR_FILENO, 0, "memory that is no live object of this module");

  const Op &culprit = event.outer ? get(event.outer->call) : op;
  const char *subject = event.outer ? &get(culprit.name) : "it";
  if (miss == Miss::Object || miss == Miss::Offset)
    printTo(STDERR_FILENO, 0, ", but points-to did not predict that %s\n",
            miss == Miss::Object ? "object" : "offset");
  else if (miss == Miss::Immutable)
    printTo(STDERR_FILENO, 0, ", but that field was taken never to change\n");
  else if (miss == Miss::Field || event.partition == kNoPartition)
    printTo(STDERR_FILENO, 0, ", but %s was not predicted to %s that field\n",
            subject, writes ? "write" : "read");
  else
    printTo(STDERR_FILENO, 0,
            ", but %s does not %s the token of partition %u\n", subject,
            writes ? "consume" : "hold", event.partition);

  if (object)
    printTo(STDERR_FILENO, 0, "%s", &get(object->origin));
  if (event.outer)
    printTo(STDERR_FILENO, 0, "%s: note: the access is within this call\n",
            &get(culprit.where));
  abort();
}

/// Returns if the access is to be checked again.
[[gnu::noinline, gnu::cold]] static void examine(const Event &event,
                                                 Miss miss) {
  int saved = errno;
  if (!dropStale(event))
    report(event, miss);
  errno = saved;
}

/// Where the access, if it overruns its block, comes to another. Otherwise
/// zero.
static uintptr_t findOverrun(const Event &event) {
  // The largest size stands for the rest of the block.
  if (!event.block.size || event.size == UINT64_MAX)
    return 0;
  for (uintptr_t at =
           ((event.block.start + event.block.size - 1) | (kCellBytes - 1)) + 1;
       at - event.address < event.size && getChunk(at, false); at += kCellBytes)
    if (findBlock(at))
      return at;
  return 0;
}

extern "C" {

[[gnu::noinline]] void memCheckAccess(Frame *frame, Ref<Access> ref,
                                      const void *pointer, uint64_t size) {
  const Access &access = get(ref);
  auto address = reinterpret_cast<uintptr_t>(pointer);
  if (!size || (access.mayBeEmpty && !address))
    return;
  while (true) {
    Event event{*frame, access, address, size};
    if (Block *block = findBlock(address))
      event.block = *block;
    Miss miss = event.block.size ? checkBlock(event) : checkOutside(event);
    if (miss == Miss::None) {
      address = findOverrun(event);
      if (!address)
        return;
      size -= address - event.address;
      continue;
    }
    Block *before = access.mayBeEmpty ? findBlock(address - 1) : nullptr;
    if (before && before->start + before->size == address)
      return;
    examine(event, miss);
  }
}

[[gnu::noinline]] Frame *memCheckEnter(void *anchor, void *returnAddress,
                                       Ref<Function> function) {
  if (!self) {
    self = static_cast<int>(callSystem(SYS_gettid));
    if (!__atomic_load_n(&hasGlobals, __ATOMIC_ACQUIRE))
      memCheckAddGlobals();
    __atomic_store_n(&hasGlobals, true, __ATOMIC_RELEASE);
    memCheckAddThreadLocals();
  }
  Frame *parent = caller;
  uint32_t context = 0;
  if (parent && parent->call.at)
    for (const Copy &copy : get(parent->call).copies)
      if (copy.callerContext == parent->context &&
          copy.callee.at == function.at)
        context = copy.context;
  // A frame ends before its `musttail` call.
  if (parent && !parent->birth)
    parent = parent->parent;
  Frame &frame = getFrame(reinterpret_cast<uintptr_t>(anchor));
  frame = {.birth = tick(),
           .parent = parent,
           .call = {},
           .callTime = 0,
           .context = context,
           .returnAddress = returnAddress,
           .lowestSlot = UINTPTR_MAX,
           .allowed = {}};
  return &frame;
}

[[gnu::noinline]] void memCheckCall(Frame *frame, Ref<Op> call) {
  frame->call = call;
  frame->callTime = __atomic_load_n(&now, __ATOMIC_RELAXED);
  caller = frame;
}

[[gnu::noinline]] void memCheckTailCall(Frame *frame) { frame->birth = 0; }

[[gnu::noinline]] void memCheckLeave(Frame *frame) {
  caller = frame->parent;
  frame->birth = 0;
}

[[gnu::noinline]] void memCheckTarget(Ref<Op> call, uint32_t isPredicted) {
  if (isPredicted)
    return;
  printTo(STDERR_FILENO, 0,
          "%s: error: mem-instrument: %s runs a function that points-to did "
          "not predict\n",
          &get(get(call).where), &get(get(call).name));
  abort();
}

[[gnu::noinline]] void memCheckGlobal(Ref<Object> object, const void *pointer,
                                      uint64_t size) {
  if (size)
    addBlock({reinterpret_cast<uintptr_t>(pointer), size, tick(), nullptr,
              object, self});
}

[[gnu::noinline]] void memCheckAllocate(Frame *frame, Ref<Allocation> ref,
                                        const void *pointer, uint64_t size) {
  const Allocation &allocation = get(ref);
  const Instance *instance =
      findFrom(allocation.instances, frame->context,
               [](Instance each) { return each.context; });
  if (instance == end(allocation.instances))
    instance = begin(allocation.instances);
  bool isSlot = get(instance->object).flags & OnStack;
  auto start = reinterpret_cast<uintptr_t>(pointer);
  if (!start || (isSlot && !size))
    return;
  if (isSlot)
    frame->lowestSlot = std::min(frame->lowestSlot, start);
  // What `malloc(0)` gives can still be freed.
  addBlock({start, std::max<uint64_t>(size, 1), tick(),
            isSlot ? frame : nullptr, instance->object, self});
  if (allocation.access.at)
    memCheckAccess(frame, allocation.access, pointer, UINT64_MAX);
}

[[gnu::noinline]] uint64_t memCheckStringSize(const char *text) {
  uint64_t size = 0;
  for (bool goesOn = text; goesOn; ++size)
    goesOn = text[size];
  return size;
}

/// Comes before the call that frees, after which another thread may own the
/// address. Returns the size that it had.
[[gnu::noinline]] uint64_t memCheckFree(const void *pointer) {
  auto start = reinterpret_cast<uintptr_t>(pointer);
  Block *block = findBlock(start);
  if (!block || block->start != start || !(get(block->object).flags & OnHeap))
    return 0;
  uint64_t size = block->size;
  block->size = 0;
  return size;
}

/// A `realloc` that fails has freed nothing.
[[gnu::noinline]] void memCheckReallocated(const void *old, uint64_t oldSize,
                                           const void *result, uint64_t size) {
  if (oldSize && size && !result)
    getCell(reinterpret_cast<uintptr_t>(old)).size = oldSize;
}

/// Ends the slots of `frame` that lie below the stack pointer.
[[gnu::noinline]] void memCheckRestore(Frame *frame, const void *stackPointer) {
  auto top = reinterpret_cast<uintptr_t>(stackPointer);
  for (; frame->lowestSlot < top; frame->lowestSlot += kCellBytes)
    if (Block *block = findBlock(frame->lowestSlot);
        block && block->frame == frame)
      block->size = 0;
}

} // extern "C"
