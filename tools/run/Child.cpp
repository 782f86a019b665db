// The program stays in footfall's process group, so the terminal and the shell
// treat it as they would without footfall. Footfall installs no handler: it
// blocks every signal, takes them one by one, and passes on those that were
// sent to it alone. When the program stops, so does footfall, which is how the
// shell learns of it.

#include "run/Child.h"

#include "llvm/Support/Errno.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace footfall::run {
namespace {

sigset_t everySignal() {
  sigset_t Set;
  sigfillset(&Set);
  return Set;
}

sigset_t only(int Signal) {
  sigset_t Set;
  sigemptyset(&Set);
  sigaddset(&Set, Signal);
  return Set;
}

bool takePending(const sigset_t &Set, siginfo_t *Info = nullptr) {
  timespec AtOnce{};
  return sigtimedwait(&Set, Info, &AtOnce) > 0;
}

std::vector<char *> pointersTo(ArrayRef<std::string> Words) {
  std::vector<char *> Pointers;
  for (const std::string &Word : Words)
    Pointers.push_back(const_cast<char *>(Word.c_str()));
  Pointers.push_back(nullptr);
  return Pointers;
}

} // namespace

Child::Child() {
  // If it were ignored, the kernel would discard the children's statuses.
  struct sigaction Default{};
  sigaction(SIGCHLD, &Default, &ChildAction);
}

void Child::execute(const Descriptor &Link, pid_t Parent,
                    const std::string &Path, ArrayRef<std::string> Arguments,
                    ArrayRef<std::string> Environment) const {
  // SIGKILL is the one fatal signal that footfall cannot pass on.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The witness has to be there before the program can signal its group.
  char Go = 0;
  if (getppid() == Parent && read(Link.get(), &Go, 1) == 1) {
    sigaction(SIGCHLD, &ChildAction, nullptr);
    sigprocmask(SIG_SETMASK, &Mask, nullptr);
    execve(Path.c_str(), pointersTo(Arguments).data(),
           pointersTo(Environment).data());
    Link.send(errno == ENOENT ? "the loader that it names does not exist"
                              : sys::StrError());
  }
  _exit(1);
}

Error Child::start(const std::string &Path, ArrayRef<std::string> Arguments,
                   ArrayRef<std::string> Environment) {
  Expected<Channel> Link = Channel::create();
  if (!Link)
    return Link.takeError();
  sigset_t All = everySignal();
  sigprocmask(SIG_SETMASK, &All, &Mask);
  pid_t Parent = getpid();
  Pid = fork();
  if (Pid < 0)
    return systemError("start a process");
  if (Pid == 0) {
    Link->Parent.close();
    execute(Link->Child, Parent, Path, Arguments, Environment);
  }

  Link->Child.close();
  if (Error E = Witness.start(Pid))
    return E;
  Link->Parent.send("!");
  std::string Failure = Link->Parent.receiveAll();
  if (Failure.empty())
    return Error::success();
  waitpid(Pid, nullptr, 0);
  return createStringError("cannot run " + Path + ": " + Failure);
}

bool Child::wentToGroup(int Signal) {
  if (!Witness.received(Signal))
    return false;
  // Two that came close together are one to the witness, but may be two here.
  while (Signal < SIGRTMIN && takePending(only(Signal)))
    Witness.received(Signal);
  return true;
}

void Child::relay(const siginfo_t &Info) {
  int Signal = Info.si_signo;
  bool IsFromProcess = Info.si_code <= 0;
  if (IsFromProcess ? Info.si_pid == getpid() || Info.si_pid == Witness.pid()
                    : Signal == SIGCHLD)
    return;
  sigaddset(&Spent, Signal);

  pid_t Target = Pid;
  if (wentToGroup(Signal)) {
    // Without footfall, a program that makes itself a group's leader would have
    // been the leader of this one.
    if (getpgrp() != getpid() || getpgid(Pid) != Pid)
      return;
    Target = -Pid;
  } else if (IsFromProcess && Info.si_pid == Pid) {
    // Some servers tell their parent that they are ready.
    Target = getppid();
  }
  if (Info.si_code == SI_QUEUE && Target > 0)
    sigqueue(Target, Signal, Info.si_value);
  else if (Target != 0)
    kill(Target, Signal);
}

void Child::stopLike(int Signal) {
  struct sigaction Default{};
  sigset_t Set = only(Signal);
  Witness.watchProgram();
  sigaction(Signal, &Default, nullptr);
  raise(Signal);
  pthread_sigmask(SIG_UNBLOCK, &Set, nullptr);
  pthread_sigmask(SIG_BLOCK, &Set, nullptr);
  Witness.stopWatching();
}

int Child::wait() {
  // The report must not change how footfall ends, nor stop it in the
  // background.
  Spent = Mask;
  for (int Signal : {SIGPIPE, SIGXFSZ, SIGTTOU})
    sigaddset(&Spent, Signal);

  sigset_t All = everySignal();
  int Status = 0;
  for (siginfo_t Info{};;) {
    while (takePending(All, &Info))
      relay(Info);
    if (waitpid(Pid, &Status, WNOHANG | WUNTRACED) != Pid) {
      if (sigwaitinfo(&All, &Info) > 0)
        relay(Info);
    } else if (WIFSTOPPED(Status)) {
      stopLike(WSTOPSIG(Status));
    } else {
      break;
    }
  }
  Witness.stop();

  // A signal that was meant for the program may still be on its way, or come
  // twice, as timeout's does. Any other can interrupt the report.
  if (WIFSIGNALED(Status))
    sigaddset(&Spent, WTERMSIG(Status));
  for (siginfo_t Info{}; takePending(All, &Info);)
    sigaddset(&Spent, Info.si_signo);
  pthread_sigmask(SIG_SETMASK, &Spent, nullptr);
  return Status;
}

} // namespace footfall::run
