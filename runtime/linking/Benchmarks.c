// Linked into a program of Google Benchmark's, around the functions of its
// State that start and stop the clock. What is recorded is then the last run of
// a timed loop, with its number of iterations.
//
// The program may also be linked with the flag and have no benchmarks, as a
// build's checks are, so the library's functions are weak.

#include "footfall/footfall.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define WRAPPER(Name)                                                          \
  __attribute__((weak)) void __real__ZN9benchmark5State##Name(int64_t *State); \
  void __wrap__ZN9benchmark5State##Name(int64_t *State)
#define REAL(Name) __real__ZN9benchmark5State##Name(State)

/// Threads that are in the loop. The library's barriers order the accesses.
static int NumThreads;

WRAPPER(16StartKeepRunningEv) {
  // No thread passes the barrier in this call until all have cleared.
  __atomic_add_fetch(&NumThreads, 1, __ATOMIC_RELAXED);
  footfall_start_recording();
  footfall_clear();
  REAL(16StartKeepRunningEv);
  // The library's header counts this first member down, in line.
  footfall_count("iterations", *State);
}

WRAPPER(17FinishKeepRunningEv) {
  REAL(17FinishKeepRunningEv);
  footfall_stop_recording();
  __atomic_sub_fetch(&NumThreads, 1, __ATOMIC_RELAXED);
}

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
