// What the shared runtime has, and the static one has not.

#include "Process.h"

#include <dlfcn.h>
#include <unistd.h>

/// Found beforehand, since _Fork may be called in a signal handler.
static pid_t (*LibraryFork)();

[[gnu::constructor]] static void findLibraryFork() {
  LibraryFork = reinterpret_cast<pid_t (*)()>(dlsym(RTLD_NEXT, "_Fork"));
}

/// It runs no fork handler, and its caller may have no probes to say so.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" FOOTFALL_EXPORT pid_t _Fork() noexcept {
  if (!LibraryFork)
    findLibraryFork();
  pid_t Child = LibraryFork();
  footfall::rt::checkForFork();
  return Child;
}
