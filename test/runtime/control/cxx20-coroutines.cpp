// Runs a C++20 coroutine through 200000 symmetric transfers, then finishes it
// on another thread.
//
// RUN: %program pass clang pass+timeline clang+timeline
// BUILD: $CXX $CFLAGS -std=c++20 -pthread $SRC -o prog
// EXPECT: stdout children 100001 phases 2 done 1
// EXPECT: calls child_work 100001
// EXPECT: calls end_phase 2

#include <coroutine>
#include <cstdio>
#include <exception>
#include <thread>
#define NOINLINE extern "C" __attribute__((noinline))

static volatile int children, phases;

NOINLINE void child_work() { children = children + 1; }
NOINLINE void end_phase() { phases = phases + 1; }

struct Task {
  struct promise_type {
    std::coroutine_handle<> next = std::noop_coroutine();
    struct Final : std::suspend_always {
      std::coroutine_handle<>
      await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().next;
      }
    };
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    Final final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
  std::coroutine_handle<promise_type> handle;

  ~Task() { handle.destroy(); }
  bool await_ready() { return false; }
  void await_resume() {}
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) {
    handle.promise().next = caller;
    return handle;
  }
};

Task child() {
  child_work();
  co_return;
}

Task parent() {
  for (int i = 0; i < 100000; i++)
    co_await child();
  end_phase();
  co_await std::suspend_always{};
  co_await child();
  end_phase();
}

int main() {
  Task task = parent();
  task.handle.resume();
  std::thread([&] { task.handle.resume(); }).join();
  std::printf("children %d phases %d done %d\n", children, phases,
              task.handle.done());
}
