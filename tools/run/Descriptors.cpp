// An inherited descriptor is one without close-on-exec: it has survived one.

#include "run/Descriptors.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;

namespace footfall::run {

void Descriptor::close() {
  if (Number >= 0)
    ::close(std::exchange(Number, -1));
}

bool Descriptor::send(StringRef Bytes) const {
  while (!Bytes.empty()) {
    ssize_t Sent = sys::RetryAfterSignal(-1, ::send, Number, Bytes.data(),
                                         Bytes.size(), MSG_NOSIGNAL);
    if (Sent <= 0)
      return false;
    Bytes = Bytes.drop_front(Sent);
  }
  return true;
}

std::string Descriptor::receiveAll() const {
  SmallString<0> Bytes;
  consumeError(sys::fs::readNativeFileToEOF(Number, Bytes));
  return Bytes.str().str();
}

Expected<Channel> Channel::create() {
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return systemError("create a socket");
  return Channel{Descriptor(Ends[0]), Descriptor(Ends[1])};
}

Error systemError(const Twine &What) {
  std::string Reason = sys::StrError();
  return createStringError("cannot " + What + ": " + Reason);
}

void reserveStandardStreams() {
  int Number = 0;
  do
    Number = open("/dev/null", O_RDWR | O_CLOEXEC);
  while (Number >= 0 && Number <= STDERR_FILENO);
  if (Number >= 0)
    close(Number);
}

void closeInherited() {
  std::error_code Code;
  for (sys::fs::directory_iterator It("/proc/self/fd", Code, false), End;
       !Code && It != End; It.increment(Code))
    if (int Number = 0;
        !sys::path::filename(It->path()).getAsInteger(10, Number) &&
        Number != STDERR_FILENO && fcntl(Number, F_GETFD) == 0)
      close(Number);
  reserveStandardStreams();
}

} // namespace footfall::run
