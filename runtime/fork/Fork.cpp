// _Fork runs no fork handler, and its caller may have no probes to say that it
// has been called.

#include "process/Process.h"
#include "system/Namespaces.h"

#include <unistd.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" FOOTFALL_EXPORT pid_t _Fork() noexcept {
  using namespace footfall::rt;
  pid_t Child = reinterpret_cast<pid_t (*)()>(findInCLibrary("_Fork"))();
  checkForFork();
  return Child;
}
