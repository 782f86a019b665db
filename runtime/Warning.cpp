// Writes warnings without stdio, and only to the standard error that the
// program started with.

#include "Warning.h"

#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

namespace footfall::rt {
namespace {

struct stat OriginalStream;

enum class Failure : uint8_t { None, Queued, Reported };
/// Set to Queued under the keeper's exclusion, with release, after the text.
Failure FailureState;
String<PATH_MAX + 256> FailureText;

bool canWriteWarning() {
  struct stat Now{};
  // A full pipe would block the program.
  pollfd Stream{STDERR_FILENO, POLLOUT, 0};
  return systemCall(SYS_fstat, STDERR_FILENO, &Now) == 0 &&
         Now.st_dev == OriginalStream.st_dev &&
         Now.st_ino == OriginalStream.st_ino &&
         systemCall(SYS_poll, &Stream, 1, 0) != 0;
}

iovec piece(Slice Text) {
  return {const_cast<char *>(Text.begin()), Text.size()};
}

} // namespace

void rememberStandardError() {
  systemCall(SYS_fstat, STDERR_FILENO, &OriginalStream);
}

void warn(Slice Text) {
  const iovec Line[] = {piece("footfall: "), piece(Text), piece("\n")};
  if (canWriteWarning())
    SignalBlock::discardSignalFor(
        systemCall(SYS_writev, STDERR_FILENO, Line, 3));
}

void noteWriteFailure(Slice File, long Error, Slice Consequence) {
  Failure State;
  __atomic_load(&FailureState, &State, __ATOMIC_RELAXED);
  if (State != Failure::None)
    return;
  FailureText << "cannot write " << File << ": "
              << strerrordesc_np(static_cast<int>(-Error)) << "; "
              << Consequence;
  State = Failure::Queued;
  __atomic_store(&FailureState, &State, __ATOMIC_RELEASE);
}

void flushWriteFailure() {
  Failure Queued = Failure::Queued, Reported = Failure::Reported;
  if (__atomic_compare_exchange(&FailureState, &Queued, &Reported, false,
                                __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
    warn(FailureText.slice());
}

} // namespace footfall::rt
