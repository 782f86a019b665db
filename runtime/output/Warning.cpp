// Writes warnings without stdio, and only to the standard error that the
// program started with.

#include "output/Warning.h"
#include "keeper/Control.h"

#include <poll.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

namespace footfall::rt {
namespace {

FileId OriginalStream;

bool canWriteWarning() {
  // A full pipe would block the program.
  pollfd Stream{STDERR_FILENO, POLLOUT, 0};
  return OriginalStream && fileOf(STDERR_FILENO) == OriginalStream &&
         systemCall(SYS_poll, &Stream, 1, 0) != 0;
}

iovec piece(Slice Text) {
  return {const_cast<char *>(Text.begin()), Text.size()};
}

} // namespace

void rememberStandardError() { OriginalStream = fileOf(STDERR_FILENO); }

void warn(Slice Text) {
  const iovec Line[] = {piece("footfall: "), piece(Text), piece("\n")};
  if (canWriteWarning())
    SignalBlock::discardSignalFor(
        systemCall(SYS_writev, STDERR_FILENO, Line, 3));
}

void noteWriteFailure(Slice File, long Error, Slice Consequence) {
  WriteFailure &Failure = Shared.Failure;
  if (Failure.State != WriteFailure::None)
    return;
  // Made here, since the process could change a string's size under its writer.
  static WriteFailure Next{};
  Next.Error = static_cast<int>(-Error);
  Next.File.clear() << File;
  Next.Consequence.clear() << Consequence;
  Failure = Next;
  WriteFailure::Stage Queued = WriteFailure::Queued;
  __atomic_store(&Failure.State, &Queued, __ATOMIC_RELEASE);
}

void flushWriteFailure() {
  WriteFailure &Failure = Shared.Failure;
  WriteFailure::Stage Now = WriteFailure::None;
  __atomic_load(&Failure.State, &Now, __ATOMIC_ACQUIRE);
  if (Now != WriteFailure::Queued)
    return;
  Failure.State = WriteFailure::Reported;
  const char *Reason = nullptr;
  keepingVectors([&] { Reason = strerrordesc_np(Failure.Error); });
  static String<PATH_MAX + 256> Line;
  Line.clear() << "cannot write " << Failure.File.slice() << ": " << Reason
               << "; " << Failure.Consequence.slice();
  warn(Line.slice());
}

} // namespace footfall::rt
