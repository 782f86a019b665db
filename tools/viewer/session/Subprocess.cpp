// The link is a socket and not a pipe, so that writing to a program that has
// gone raises no signal.

#include "viewer/session/Subprocess.h"

#include "llvm/Support/Errno.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace footfall::viewer {
namespace {

/// \p Link becomes its standard input and output.
std::error_code spawn(ArrayRef<std::string> Words, int Link, short Flags,
                      pid_t &Pid) {
  std::vector<char *> Arguments;
  for (const std::string &Word : Words)
    Arguments.push_back(const_cast<char *>(Word.c_str()));
  Arguments.push_back(nullptr);

  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, Link, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, Link, STDOUT_FILENO);
  // The server's sockets would keep its port in use.
  posix_spawn_file_actions_addclosefrom_np(&Actions, STDERR_FILENO + 1);
  // The HTTP library ignores SIGPIPE, and a child would inherit that.
  sigset_t Usual;
  sigemptyset(&Usual);
  sigaddset(&Usual, SIGPIPE);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setsigdefault(&Attributes, &Usual);
  posix_spawnattr_setflags(&Attributes, Flags | POSIX_SPAWN_SETSIGDEF);
  int Failure = posix_spawnp(&Pid, Arguments[0], &Actions, &Attributes,
                             Arguments.data(), environ);
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Actions);
  if (Failure)
    Pid = 0;
  return {Failure, std::generic_category()};
}

} // namespace

Subprocess::~Subprocess() {
  if (Link >= 0)
    close(Link);
  if (Pid) {
    kill(Pid, SIGTERM);
    wait();
  }
}

std::error_code Subprocess::start(ArrayRef<std::string> Words) {
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends))
    return errnoAsErrorCode();
  Link = Ends[0];
  std::error_code Failure = spawn(Words, Ends[1], 0, Pid);
  close(Ends[1]);
  return Failure;
}

void Subprocess::finishInput(StringRef Text) {
  for (ssize_t Sent = 0; Sent >= 0 && !(Text = Text.drop_front(Sent)).empty();)
    Sent = sys::RetryAfterSignal(-1, send, Link, Text.data(), Text.size(),
                                 MSG_NOSIGNAL);
  shutdown(Link, SHUT_WR);
}

std::optional<std::string> Subprocess::readLine(Deadline Until) {
  using namespace std::chrono;
  size_t End;
  while ((End = Unread.find('\n')) == std::string::npos) {
    int64_t Left = ceil<milliseconds>(Until - steady_clock::now()).count();
    pollfd Ready{Link, POLLIN, 0};
    char Bytes[4096];
    if (Left <= 0 ||
        sys::RetryAfterSignal(-1, poll, &Ready, 1,
                              Left > INT_MAX ? -1 : static_cast<int>(Left)) < 1)
      return std::nullopt;
    ssize_t Size =
        sys::RetryAfterSignal(-1, read, Link, &Bytes[0], sizeof(Bytes));
    if (Size < 1)
      return std::nullopt;
    Unread.append(Bytes, Size);
  }
  std::string Line = Unread.substr(0, End);
  Unread.erase(0, End + 1);
  return Line;
}

int Subprocess::wait() {
  constexpr int KilledBySignal = 128;
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, std::exchange(Pid, 0), &Status, 0);
  return WIFEXITED(Status) ? WEXITSTATUS(Status)
                           : KilledBySignal + WTERMSIG(Status);
}

std::error_code launch(ArrayRef<std::string> Words) {
  int Nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
  pid_t Pid;
  // In a session of its own, so that Ctrl-C does not end a browser too.
  std::error_code Failure = spawn(Words, Nowhere, POSIX_SPAWN_SETSID, Pid);
  close(Nowhere);
  if (!Failure)
    std::thread([Pid] { waitpid(Pid, nullptr, 0); }).detach();
  return Failure;
}

} // namespace footfall::viewer
