// A process that tells footfall two things that it cannot see for itself.
//
// Whether a signal went to the whole process group. Ctrl-C and "kill %1" reach
// the program by themselves, and must not be forwarded as well; "kill PID"
// must. They look the same, but only the first kind also reaches the witness.
//
// Whether the program has been continued while footfall is stopped.

#ifndef FOOTFALL_RUN_GROUPWITNESS_H
#define FOOTFALL_RUN_GROUPWITNESS_H

#include "run/Descriptors.h"

#include <sys/types.h>

namespace footfall::run {

class GroupWitness {
public:
  ~GroupWitness() { stop(); }

  /// Every signal must be blocked, and there must be only one thread.
  llvm::Error start(pid_t Program);
  void stop();
  pid_t pid() const { return Pid; }

  /// Whether it has had \p Signal since it was last asked.
  bool received(int Signal);

  /// Until the next question, it sends SIGCONT whenever the program is not
  /// stopped.
  void watchProgram();
  void stopWatching();

private:
  bool ask(char Question);

  pid_t Pid = 0;
  Descriptor Socket;
};

} // namespace footfall::run

#endif
