// Another program, with a two-way link to its standard input and output.

#ifndef FOOTFALL_VIEWER_SESSION_SUBPROCESS_H
#define FOOTFALL_VIEWER_SESSION_SUBPROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <chrono>
#include <optional>

namespace footfall::viewer {

class Subprocess {
public:
  using Deadline = std::chrono::steady_clock::time_point;

  Subprocess() = default;
  Subprocess(const Subprocess &) = delete;
  /// Ends it if it is still running.
  ~Subprocess();

  /// The first word is looked for in PATH. It shares standard error.
  std::error_code start(llvm::ArrayRef<std::string> Words);

  /// All of its input. It must read that before it writes much.
  void finishInput(llvm::StringRef Text);
  /// Nothing at the end of its output, or once \p Until has passed.
  std::optional<std::string> readLine(Deadline Until = Deadline::max());
  /// Its exit status, or as in a shell, 128 more than the signal that ended it.
  int wait();

private:
  pid_t Pid = 0;
  int Link = -1;
  std::string Unread;
};

/// Starts a program that is to outlive this one, and hears no more of it.
std::error_code launch(llvm::ArrayRef<std::string> Words);

} // namespace footfall::viewer

#endif
