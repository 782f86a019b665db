// Where `footfall run` answers the agents in its processes.

#ifndef FOOTFALL_RUN_SERVER_H
#define FOOTFALL_RUN_SERVER_H

#include "run/Mailbox.h"

#include <functional>
#include <sys/types.h>
#include <thread>

namespace footfall::run {

class Server {
public:
  /// The process, which is waiting for the answer, has the given id here.
  using Handler =
      std::function<void(const audit::Question &, pid_t, audit::Answer &)>;

  ~Server() { stop(); }

  /// From now on, questions queue up.
  llvm::Error listen(FileId Program);
  const std::string &name() const { return Name; }

  /// Answers them one at a time, on a thread with the caller's signal mask.
  void start(Handler Answer);
  /// Finishes the question at hand. Later ones are refused.
  void stop();

private:
  void serve(const Handler &Answer);

  std::string Name;
  Descriptor Listener;
  Mailbox Confined;
  std::thread Thread;
};

} // namespace footfall::run

#endif
