// The witness blocks every signal, so they stay pending until it is asked. The
// kernel signals the members of a group from the newest to the oldest, so the
// witness has its signal by the time that footfall has.

#include "run/GroupWitness.h"
#include "run/ProcessStatus.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"

#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace footfall::run {
namespace {

/// Any other question is a signal's number.
enum : char { Watch = -1, Rest = 0 };

constexpr int PatienceMs = 50;

bool becomesReadable(int Socket, int TimeoutMs) {
  pollfd Event{Socket, POLLIN};
  return poll(&Event, 1, TimeoutMs) > 0;
}

/// Or "pkill footfall" would look like a signal to the group.
void changeName() {
  constexpr char Name[] = "group-witness";
  prctl(PR_SET_NAME, Name);
  // This hides /proc/PID/exe, which some versions of pidof go by.
  prctl(PR_SET_DUMPABLE, 0);
  auto Words = MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (size_t Size = Words ? (*Words)->getBufferSize() : 0)
    std::strncpy(program_invocation_name, Name, Size - 1);
}

bool takePending(int Signal, pid_t Parent) {
  sigset_t Set;
  sigemptyset(&Set);
  sigaddset(&Set, Signal);
  siginfo_t Info{};
  timespec AtOnce{};
  return sigtimedwait(&Set, &Info, &AtOnce) == Signal && Info.si_pid != Parent;
}

[[noreturn]] void testify(int Socket, pid_t Parent, pid_t Program) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(Socket, 0);
  closefrom(1);
  changeName();
  for (char Question = Rest;;) {
    if (Question == Watch && !becomesReadable(0, PatienceMs)) {
      if (!statusOf(Program).IsStopped)
        kill(Parent, SIGCONT);
      continue;
    }
    if (sys::RetryAfterSignal(-1, read, 0, &Question, 1) != 1)
      _exit(0);
    bool Answer = Question > 0 && takePending(Question, Parent);
    if (write(0, &Answer, 1) != 1)
      _exit(0);
  }
}

} // namespace

Error GroupWitness::start(pid_t Program) {
  Expected<Channel> Link = Channel::create();
  if (!Link)
    return Link.takeError();
  pid_t Parent = getpid(), Forked = fork();
  if (Forked < 0)
    return systemError("start a process");
  if (Forked == 0)
    testify(Link->Child.get(), Parent, Program);
  Pid = Forked;
  Socket = std::move(Link->Parent);
  // It has let go of the program's descriptors once it answers.
  ask(Rest);
  return Error::success();
}

void GroupWitness::stop() {
  if (!Pid)
    return;
  kill(Pid, SIGKILL);
  sys::RetryAfterSignal(-1, waitpid, std::exchange(Pid, 0), nullptr, 0);
}

bool GroupWitness::ask(char Question) {
  if (!Socket.send({&Question, 1}))
    return false;
  // SIGSTOP may have gone to the group, and SIGCONT only to footfall.
  while (!becomesReadable(Socket.get(), PatienceMs))
    if (statusOf(Pid).IsStopped)
      kill(Pid, SIGCONT);
  bool Answer = false;
  return read(Socket.get(), &Answer, 1) == 1 && Answer;
}

bool GroupWitness::received(int Signal) {
  return ask(static_cast<char>(Signal));
}
void GroupWitness::watchProgram() { ask(Watch); }
void GroupWitness::stopWatching() { ask(Rest); }

} // namespace footfall::run
