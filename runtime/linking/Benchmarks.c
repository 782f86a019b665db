// Linked into a program of Google Benchmark's, around the functions of its
// State that start and stop the clock. What is recorded is then the last run of
// a timed loop, with its number of iterations.
//
// The program may also be linked with the flag and have no benchmarks, as a
// build's checks are, so the library's functions are weak.

#include "../include/footfall/footfall.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define WRAPPER(Name)                                                          \
  __attribute__((weak)) void __real__ZN9benchmark5State##Name(int64_t *State); \
  void __wrap__ZN9benchmark5State##Name(int64_t *State)
#define REAL(Name) __real__ZN9benchmark5State##Name(State)

/// Threads that are in the loop. The library's barriers order the accesses.
static int NumThreads;

/// Words of a State, which the library's header reads in line.
enum { Overshoot = 1, Iterations = 2 };

/// A loop that gave up has no iterations.
static int HasFailed;

WRAPPER(16StartKeepRunningEv) {
  // No thread passes the barrier in this call until all have cleared.
  __atomic_add_fetch(&NumThreads, 1, __ATOMIC_RELAXED);
  footfall_start_recording();
  footfall_clear();
  REAL(16StartKeepRunningEv);
}

WRAPPER(17FinishKeepRunningEv) {
  if (!__atomic_load_n(&HasFailed, __ATOMIC_RELAXED))
    footfall_count("iterations", State[Iterations] + State[Overshoot]);
  REAL(17FinishKeepRunningEv);
  footfall_stop_recording();
  __atomic_sub_fetch(&NumThreads, 1, __ATOMIC_RELAXED);
}

#define FAILING(Name)                                                          \
  __attribute__((weak)) void __real__ZN9benchmark5State##Name(void *, void *); \
  void __wrap__ZN9benchmark5State##Name(void *State, void *Message) {          \
    __atomic_store_n(&HasFailed, 1, __ATOMIC_RELAXED);                         \
    __real__ZN9benchmark5State##Name(State, Message);                          \
  }
// Before version 1.8, and since.
FAILING(13SkipWithErrorEPKc)
FAILING(13SkipWithErrorERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE)

WRAPPER(11PauseTimingEv) {
  REAL(11PauseTimingEv);
  // Recording stops for all threads or for none.
  if (__atomic_load_n(&NumThreads, __ATOMIC_RELAXED) == 1)
    footfall_stop_recording();
}

WRAPPER(12ResumeTimingEv) {
  footfall_start_recording();
  REAL(12ResumeTimingEv);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
