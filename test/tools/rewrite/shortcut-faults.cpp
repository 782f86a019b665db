// An exception from a fault in a shortcut gets as far as it did without probes.
//
// RUN: %program gcc
// BUILD: $CXX $CFLAGS -fnon-call-exceptions $SRC -o prog
// EXPECT: stdout caught
// EXPECT: stdout terminated
// EXPECT: calls lets_through 1
// EXPECT: calls stops 1

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#define NOINLINE __attribute__((noinline))

static int *volatile nowhere;

NOINLINE int lets_through(int *place) { return *place; }
NOINLINE int stops(int *place) noexcept { return *place; }

int main() {
  struct sigaction action = {};
  action.sa_handler = [](int) { throw 1; };
  action.sa_flags = SA_NODEFER;
  sigaction(SIGSEGV, &action, nullptr);
  std::set_terminate([] { std::exit(std::puts("terminated") < 0); });
  try {
    return lets_through(nowhere);
  } catch (int) {
    std::puts("caught");
  }
  try {
    return *nowhere = stops(nowhere);
  } catch (int) {
    return 1;
  }
}
