// The program's process, for which footfall stands in towards its own parent.

#ifndef FOOTFALL_RUN_CHILD_H
#define FOOTFALL_RUN_CHILD_H

#include "run/GroupWitness.h"

#include <csignal>

namespace footfall::run {

class Child {
public:
  /// Make it before any other process is started: it takes over SIGCHLD.
  Child();

  /// There must be only one thread. Leaves every signal blocked.
  llvm::Error start(const std::string &Path,
                    llvm::ArrayRef<std::string> Arguments,
                    llvm::ArrayRef<std::string> Environment);

  /// Passes on signals and stops until it ends, and returns its wait status.
  int wait();
  pid_t pid() const { return Pid; }

private:
  [[noreturn]] void execute(const Descriptor &Link, pid_t Parent,
                            const std::string &Path,
                            llvm::ArrayRef<std::string> Arguments,
                            llvm::ArrayRef<std::string> Environment) const;
  void relay(const siginfo_t &Info);
  bool wentToGroup(int Signal);
  void stopLike(int Signal);

  /// As footfall inherited them.
  struct sigaction ChildAction{};
  sigset_t Mask{};
  /// Those that are to stay blocked once the program has ended.
  sigset_t Spent{};
  pid_t Pid = 0;
  GroupWitness Witness;
};

} // namespace footfall::run

#endif
