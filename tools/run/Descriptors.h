// File descriptors: footfall's own, and those that it only hands on.

#ifndef FOOTFALL_RUN_DESCRIPTORS_H
#define FOOTFALL_RUN_DESCRIPTORS_H

#include "llvm/Support/Error.h"

#include <utility>

namespace footfall::run {

/// Closes itself. Footfall opens every descriptor with close-on-exec.
class Descriptor {
public:
  explicit Descriptor(int Number = -1) : Number(Number) {}
  Descriptor(Descriptor &&Other) noexcept
      : Number(std::exchange(Other.Number, -1)) {}
  Descriptor &operator=(Descriptor &&Other) noexcept {
    std::swap(Number, Other.Number);
    return *this;
  }
  ~Descriptor() { close(); }

  explicit operator bool() const { return Number >= 0; }
  int get() const { return Number; }
  void close();

  /// For a socket. It never raises SIGPIPE.
  bool send(llvm::StringRef Bytes) const;
  /// Up to the end of a socket or a file.
  std::string receiveAll() const;

private:
  int Number;
};

/// A connection between a process and the child that it is about to fork.
struct Channel {
  Descriptor Parent, Child;
  static llvm::Expected<Channel> create();
};

/// "cannot WHAT: " and the meaning of errno.
llvm::Error systemError(const llvm::Twine &What);

/// Fills the numbers of standard streams that are closed, so that a message
/// cannot end up in some other file. The program still finds them closed.
void reserveStandardStreams();

/// Lets go of all that footfall inherited, apart from standard error. The other
/// end of a pipe then sees the program close it.
void closeInherited();

} // namespace footfall::run

#endif
