// The runtime's own thread. It samples the others and does all work on files.

#ifndef FOOTFALL_RUNTIME_KEEPER_H
#define FOOTFALL_RUNTIME_KEEPER_H

namespace footfall::rt::keeper {

/// If no thread can be had, jobs run on their callers and time is not sampled.
void start();

/// Returns once the kernel no longer counts the thread.
void stop();

/// In a forked child, which has not inherited the thread.
void forget();

bool isCurrentThread();

void runExclusively(void (*Job)(void *), void *Argument);

/// Runs \p Job with no other job and no sample under way, and waits for it.
/// Safe in a signal handler, and within another job. A job must not use
/// thread-local storage.
template <typename Callable> void run(Callable Job) {
  runExclusively([](void *Erased) { (*static_cast<Callable *>(Erased))(); },
                 static_cast<void *>(&Job));
}

} // namespace footfall::rt::keeper

#endif
