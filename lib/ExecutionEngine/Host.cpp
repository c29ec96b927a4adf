//===- Host.cpp - Run compiled code, and outlive its faults ---------------===//
//
// A fault jumps straight back to `Host::run`, over frames that get no chance to
// clean up. Collections do not leak by that, since each of their blocks is in a
// ring that belongs to the call.
//
// Checks, and stand-ins for `abort` and its like, report most faults. A signal
// handler takes the rest, on threads that are in a call. Recursion has a check
// of its own, since the stack could otherwise end inside `malloc`, which would
// then stay locked.
//
//===----------------------------------------------------------------------===//

#include "memopt/ExecutionEngine/Host.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <cxxabi.h>
#include <exception>
#include <pthread.h>
#include <sys/mman.h>
#include <typeinfo>
#include <ucontext.h>
#include <unistd.h>

namespace memopt::jit {

namespace {
struct Call {
  Host &host;
  Call *outer;
  Link storage;
  Buffers buffers;
  char *results = nullptr;
  uint64_t size = 0, capacity = 0;

  volatile sig_atomic_t isInterrupted = false;
  sigjmp_buf escape;
  // A signal handler sets these, so they must not allocate.
  Fault::Kind kind;
  char message[512], location[1024];
};
} // namespace

static thread_local Call *currentCall;

//===----------------------------------------------------------------------===//
// Faults
//===----------------------------------------------------------------------===//

[[noreturn]] static void stop(Fault::Kind kind, const char *message,
                              const char *location = "") {
  Call *call = currentCall;
  // A thread that the code has started has nobody to report to.
  if (!call) {
    fprintf(stderr, "%s: error: %s\n", location, message);
    abort();
  }
  call->kind = kind;
  snprintf(call->message, sizeof call->message, "%s", message);
  snprintf(call->location, sizeof call->location, "%s", location);
  siglongjmp(call->escape, 1); // NOLINT: compiled frames cannot be unwound.
}

static void onFault(const char *location, const char *message) {
  stop(llvm::StringSwitch<Fault::Kind>(message)
           .Case("position is out of range", Fault::BadPosition)
           .Case("key is absent", Fault::AbsentKey)
           .Case("division by zero", Fault::DivisionByZero)
           .Cases({"out of memory", "size overflows"}, Fault::OutOfMemory)
           .Default(Fault::Other),
       message, location);
}

static void onAbort() { stop(Fault::Other, "the code called abort()"); }

static void onExit(int status) {
  char message[64];
  snprintf(message, sizeof message, "the code called exit(%d)", status);
  stop(Fault::Other, message);
}

static void onAssert(const char *condition, const char *file, unsigned line) {
  char message[sizeof Call::message], location[sizeof Call::location];
  snprintf(message, sizeof message, "assertion failed: %s", condition);
  snprintf(location, sizeof location, "%s:%u:0", file, line);
  stop(Fault::Other, message, location);
}

static void onLibraryAssert(const char *file, int line, const char *,
                            const char *condition) {
  onAssert(condition, file, line);
}

static void onTerminate() {
  if (abi::__cxa_current_exception_type())
    abi::__cxa_end_catch();
  stop(Fault::Other, "the code called std::terminate()");
}

/// Describes the exception that is being handled.
static Fault describeException(const char *what) {
  const char *mangled = abi::__cxa_current_exception_type()->name();
  std::unique_ptr<char, Outcome::Free> name(llvm::itaniumDemangle(mangled));
  std::string message = "the code threw ";
  message += name ? name.get() : mangled;
  return {Fault::Other, what ? message + ": " + what : message};
}

//===----------------------------------------------------------------------===//
// The stack
//===----------------------------------------------------------------------===//

namespace {
/// The stack of one thread, and a spare for handling signals when that is full.
class Stack {
public:
  Stack();
  ~Stack();

  /// The value for `stackWindow` that stands for this stack.
  uint64_t window = 0;
  const bool isOfMainThread = gettid() == getpid();

private:
  static constexpr size_t kSpareSize = 128 << 10;
  std::unique_ptr<char[]> spare;
};
} // namespace

/// Describes the stack of one of the threads that are in a call, or is zero.
static std::atomic<uint64_t> stackWindow;
/// A frame between these is too deep.
static thread_local uintptr_t stackBottom, stackLimit;

Stack::Stack() {
  // What is left for the frames between two checks, and for libraries.
  constexpr size_t kReserve = 256 << 10;
  // A stack without a limit would take all memory.
  constexpr size_t kLargest = 1 << 30;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void *start = nullptr;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &start, &size);
    pthread_attr_destroy(&attributes);
    uintptr_t top = reinterpret_cast<uintptr_t>(start) + size;
    size = std::min(size, kLargest);
    stackBottom = top - size;
    stackLimit = stackBottom + std::min(kReserve, size / 4);
    uint64_t first = llvm::divideCeil(stackLimit, 1 << 16), end = top >> 16;
    if (first + 1 < end)
      window = first << 16 | (end - first - 1);
  }

  stack_t existing;
  if (sigaltstack(nullptr, &existing) == 0 && existing.ss_flags & SS_DISABLE) {
    spare = std::make_unique_for_overwrite<char[]>(kSpareSize);
    stack_t ours = {.ss_sp = spare.get(), .ss_size = kSpareSize};
    sigaltstack(&ours, nullptr);
  }
}

Stack::~Stack() {
  stack_t existing, none = {.ss_flags = SS_DISABLE};
  if (spare && sigaltstack(nullptr, &existing) == 0 &&
      existing.ss_sp == spare.get())
    sigaltstack(&none, nullptr);
}

constexpr const char *kTooDeep = "the stack is full";

static void checkStack() {
  auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (stackBottom <= frame && frame < stackLimit)
    stop(Fault::StackOverflow, kTooDeep);
}

const void *getStackWindow() { return &stackWindow; }

//===----------------------------------------------------------------------===//
// Signals
//===----------------------------------------------------------------------===//

static struct sigaction earlierActions[NSIG];

/// A jump out of a handler leaves its signal blocked.
static void unblock(int number) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, number);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

static bool isFunction(const struct sigaction &action) {
  return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
}

static void passOn(int number, siginfo_t *info, void *context) {
  const struct sigaction &earlier = earlierActions[number];
  if (!isFunction(earlier)) {
    if (earlier.sa_handler == SIG_IGN && info->si_code <= 0)
      return;
    signal(number, SIG_DFL);
    raise(number);
  } else if (earlier.sa_flags & SA_SIGINFO) {
    earlier.sa_sigaction(number, info, context);
  } else {
    earlier.sa_handler(number);
  }
}

static void onSignal(int number, siginfo_t *info, void *context) {
  // The code is positive if an instruction raised the signal. A handler that
  // was installed after this one raises it again to pass it on.
  if (currentCall && (info->si_code > 0 || info->si_code == SI_TKILL)) {
    constexpr uintptr_t kGuard = 1 << 20;
    auto address = reinterpret_cast<uintptr_t>(info->si_addr);
    unblock(number);
    if (number == SIGFPE)
      stop(Fault::DivisionByZero, "division by zero, or one that overflows");
    if (number == SIGILL || number == SIGTRAP)
      stop(Fault::Other, "the code trapped");
    if (address < stackLimit && address + kGuard >= stackBottom)
      stop(Fault::StackOverflow, kTooDeep);
    stop(Fault::Other, "invalid memory access");
  }
  passOn(number, info, context);
}

void handleSignals() {
  static std::atomic_flag isDone;
  if (isDone.test_and_set())
    return;
  struct sigaction action = {};
  action.sa_sigaction = onSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP})
    sigaction(number, &action, &earlierActions[number]);
}

static void stopIfInterrupted() {
  if (currentCall && currentCall->isInterrupted)
    stop(Fault::Interrupt, "interrupted");
}

/// Inside a library, which may hold a lock, the call goes on to its next
/// allocation or interrupt.
static void onInterrupt(int number, siginfo_t *info, void *context) {
  passOn(number, info, context);
  if (!currentCall || gettid() != getpid())
    return;
  currentCall->isInterrupted = true;
#ifdef __x86_64__
  if (currentCall->host.isCode(
          static_cast<ucontext_t *>(context)->uc_mcontext.gregs[REG_RIP])) {
    unblock(number);
    stopIfInterrupted();
  }
#endif
}

namespace {
/// Lets `SIGINT` stop a call, if the program has a handler for it. A notebook
/// sets that anew for each cell, so ours cannot stay installed.
class Interruptible {
public:
  Interruptible() {
    struct sigaction action = {};
    action.sa_sigaction = onInterrupt;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGINT, &action, &earlierActions[SIGINT]);
    if (!isFunction(earlierActions[SIGINT]))
      restore();
  }
  Interruptible(const Interruptible &) = delete;
  ~Interruptible() { restore(); }

private:
  static void restore() { sigaction(SIGINT, &earlierActions[SIGINT], nullptr); }
};
} // namespace

bool Host::isCode(uintptr_t address) const {
  return std::ranges::any_of(code, [&](auto range) {
    return range.first <= address && address < range.second;
  });
}

//===----------------------------------------------------------------------===//
// Storage
//===----------------------------------------------------------------------===//

/// The ring that this thread's blocks go into, locked if it is shared.
class Ring {
public:
  Ring() {
    if (Call *call = currentCall; call && call->host.keepsStorage) {
      lock = std::unique_lock(call->host.mutex);
      head = &call->host.storage;
    } else if (call) {
      head = &call->storage;
    }
  }

  /// Returns the bytes after the header of `block`, which may be null.
  void *add(void *block) {
    if (!block)
      return nullptr;
    Link *link = new (block) Link;
    if (head) {
      *link = {head, head->next};
      head->next = head->next->previous = link;
    }
    return link + 1;
  }

  Link *remove(void *bytes) {
    Link *link = static_cast<Link *>(bytes) - 1;
    link->previous->next = link->next;
    link->next->previous = link->previous;
    return link;
  }

private:
  std::unique_lock<std::mutex> lock;
  Link *head = nullptr;
};

static void freeAll(Link &head) {
  for (Link *link = head.next; link != &head;)
    free(std::exchange(link, link->next));
}

/// Asks for huge pages, as the runtime does when it has libc's allocator.
static void *advise(void *block, uint64_t size) {
  constexpr uint64_t kLarge = 4 << 20, kPage = 4096, kPadding = 16;
  if (block && size >= kLarge) {
    uint64_t offset = reinterpret_cast<uintptr_t>(block) % kPage;
    madvise(static_cast<char *>(block) - offset,
            offset + sizeof(Link) + size + kPadding, MADV_HUGEPAGE);
  }
  return block;
}

// The runtime asks for less than 2^63 bytes, so no sum here overflows.

static void *allocate(uint64_t size) {
  stopIfInterrupted();
  return Ring().add(advise(malloc(sizeof(Link) + size), size));
}

static void *allocateZeros(uint64_t count, uint64_t size) {
  stopIfInterrupted();
  size *= count;
  return Ring().add(advise(calloc(1, sizeof(Link) + size), size));
}

static void *reallocate(void *bytes, uint64_t size) {
  if (!bytes)
    return allocate(size);
  stopIfInterrupted();
  Ring ring;
  Link *old = ring.remove(bytes);
  if (void *block = realloc(old, sizeof(Link) + size))
    return ring.add(advise(block, size));
  ring.add(old);
  return nullptr;
}

static void release(void *bytes) { free(Ring().remove(bytes)); }

static char *addOutput(uint64_t size) {
  Call &call = *currentCall;
  if (size > call.capacity - call.size) {
    call.capacity = std::max(2 * call.capacity, call.size + size);
    void *grown = realloc(call.results, call.capacity);
    if (!grown)
      stop(Fault::OutOfMemory, "out of memory");
    call.results = static_cast<char *>(grown);
  }
  return call.results + std::exchange(call.size, call.size + size);
}

//===----------------------------------------------------------------------===//
// Memrefs
//===----------------------------------------------------------------------===//

Buffers::~Buffers() {
  if (!areKept)
    for (void *block : blocks)
      free(block);
}

static void *allocateBuffer(uint64_t size) {
  stopIfInterrupted();
  void *block = malloc(size);
  if (!block)
    stop(Fault::OutOfMemory, "out of memory");
  if (currentCall)
    currentCall->buffers.add(block);
  return block;
}

static void freeBuffer(void *block) {
  if (currentCall)
    currentCall->buffers.release(block);
  free(block);
}

namespace {
struct UnrankedMemRef {
  /// The fields of a descriptor, before its sizes and strides.
  struct Head {
    char *allocated, *aligned;
    int64_t offset;
  };

  int64_t getSize(int64_t axis) const {
    return reinterpret_cast<const int64_t *>(head + 1)[axis];
  }
  int64_t getStride(int64_t axis) const { return getSize(rank + axis); }

  int64_t rank;
  const Head *head;
};
} // namespace

static void copyAxes(int64_t size, const UnrankedMemRef &source,
                     const UnrankedMemRef &target, int64_t axis, int64_t from,
                     int64_t to) {
  if (axis == source.rank) {
    memmove(target.head->aligned + (to * size),
            source.head->aligned + (from * size), size);
    return;
  }
  for (int64_t i = 0; i < source.getSize(axis); ++i)
    copyAxes(size, source, target, axis + 1,
             from + (i * source.getStride(axis)),
             to + (i * target.getStride(axis)));
}

/// What upstream lowers a `memref.copy` to, unless it is contiguous. Upstream's
/// own is in a library that comes only with the development package.
static void copyMemRef(int64_t elementSize, const UnrankedMemRef *source,
                       const UnrankedMemRef *target) {
  copyAxes(elementSize, *source, *target, 0, source->head->offset,
           target->head->offset);
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

static int addExitHandler(void (*function)(void *), void *argument,
                          void *host) {
  (host ? *static_cast<Host *>(host) : currentCall->host)
      .atExit(function, argument);
  return 0;
}

/// A thread may end after the code is gone.
static int ignoreThreadExitHandler() { return 0; }

void *findHostSymbol(llvm::StringRef name) {
  auto address = [](auto *function) {
    return reinterpret_cast<void *>(function);
  };
  llvm::StringRef rest = name;
  if (!rest.consume_front(kAllocatorPrefix))
    rest = "";
  void *allocator = llvm::StringSwitch<void *>(rest)
                        .Case("malloc", address(allocate))
                        .Case("calloc", address(allocateZeros))
                        .Case("realloc", address(reallocate))
                        .Case("free", address(release))
                        .Default(nullptr);
  return llvm::StringSwitch<void *>(name)
      .Case(kFaultSymbol, address(onFault))
      .Case(kOutputSymbol, address(addOutput))
      .Case(kCheckStackSymbol, address(checkStack))
      .Case(kAllocateBufferSymbol, address(allocateBuffer))
      .Case(kFreeBufferSymbol, address(freeBuffer))
      .Case("memrefCopy", address(copyMemRef))
      .Cases({"abort", "__cxa_pure_virtual"}, address(onAbort))
      .Cases({"exit", "_exit", "_Exit", "quick_exit"}, address(onExit))
      .Case("__assert_fail", address(onAssert))
      .Case("_ZSt21__glibcxx_assert_failPKciS0_S0_", address(onLibraryAssert))
      .Case("_ZSt9terminatev", address(onTerminate))
      .Case("__cxa_atexit", address(addExitHandler))
      .Case("__cxa_thread_atexit", address(ignoreThreadExitHandler))
      .Default(allocator);
}

/// It must not be inlined, so that `call` is no local of a function that
/// returns twice.
[[gnu::noinline]] static std::optional<Fault>
attempt(Call &call, llvm::function_ref<void()> code) {
  if (sigsetjmp(call.escape, 0)) // NOLINT: see `stop`.
    return Fault{call.kind, call.message, call.location};
  try {
    code();
  } catch (const std::exception &exception) {
    return describeException(exception.what());
  } catch (...) {
    // What is not a C++ exception ends the thread, and must go on.
    if (!std::current_exception())
      throw;
    return describeException(nullptr);
  }
  return std::nullopt;
}

Outcome Host::run(llvm::function_ref<void()> job) {
  static thread_local Stack stack;
  uint64_t vacant = 0;
  bool ownsWindow =
      stack.window && stackWindow.compare_exchange_strong(vacant, stack.window);

  std::optional<Interruptible> interruptible;
  if (stack.isOfMainThread && !currentCall)
    interruptible.emplace();

  Call call = {*this, currentCall};
  currentCall = &call;
  Outcome outcome = {attempt(call, job)};
  currentCall = call.outer;

  if (ownsWindow)
    stackWindow = 0;
  freeAll(call.storage);
  outcome.results.reset(call.results);
  outcome.buffers = std::move(call.buffers);
  outcome.buffers.areKept = keepsBuffers;
  fflush(stdout);
  return outcome;
}

void Host::atExit(void (*function)(void *), void *argument) {
  std::scoped_lock lock(mutex);
  exitHandlers.emplace_back(function, argument);
}

Host::~Host() {
  // A handler may add another. If one faults, there is nobody to tell.
  while (!exitHandlers.empty()) {
    auto handler = exitHandlers.back();
    exitHandlers.pop_back();
    run([&] { handler.first(handler.second); });
  }
  freeAll(storage);
}

} // namespace memopt::jit
