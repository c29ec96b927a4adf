// RUN: %check-same-behavior -std=c++20
// RUN: %check-rewrites

// Hazard: a coroutine goes on using its arguments after the call has returned.
#include <coroutine>
#include <stdio.h>
struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};
static Task twice(int *cell) {
  *cell = 1;
  co_await std::suspend_always{};
  *cell *= 2;
}

// Safe: an ordinary function is done with its argument when it returns.
static void once(int *cell) { *cell = 1; }
static int no_coroutine() {
  int cell = 0;
  once(&cell);
  cell += 20;
  puts("resumed");
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return cell;
}

int main() {
  printf("%d\n", no_coroutine());

  int cell = 0;
  Task task = twice(&cell);
  cell += 20;
  task.handle.resume();
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d\n", cell);
  task.handle.destroy();
}
