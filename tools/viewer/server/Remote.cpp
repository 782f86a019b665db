// The server picks its own port, which is known only once it runs. So ssh is
// started as a master, and is then told through its control socket what to
// forward. The user logs in once.
//
// The server's standard input leads back to this process. However this one
// ends, even by SIGKILL, that input ends, then the server, and then ssh.

#include "viewer/server/Remote.h"
#include "report/format/Units.h"
#include "viewer/session/Subprocess.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

#include <netinet/in.h>
#include <unistd.h>

using namespace llvm;

namespace footfall::viewer {
namespace {

constexpr int CommandNotFound = 127, SshFailed = 255;

/// For any shell: sh, csh and fish disagree on backslashes and "!" in quotes.
std::string quote(StringRef Word) {
  std::string Quoted = "'";
  for (char C : Word)
    if (C == '\'' || C == '\\' || C == '!')
      Quoted += {'\'', '\\', C, '\''};
    else
      Quoted += C;
  return Quoted + "'";
}

/// Finds a port, or checks the user's before anyone has to log in.
Expected<unsigned> findFreePort(unsigned Port) {
  int Socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), Yes = 1;
  setsockopt(Socket, SOL_SOCKET, SO_REUSEADDR, &Yes, sizeof(Yes));
  sockaddr_in Address{AF_INET, htons(Port), {htonl(INADDR_LOOPBACK)}};
  auto *Generic = reinterpret_cast<sockaddr *>(&Address);
  socklen_t Size = sizeof(Address);
  bool IsFree =
      !bind(Socket, Generic, Size) && !getsockname(Socket, Generic, &Size);
  std::string Reason = sys::StrError();
  close(Socket);
  if (!IsFree)
    return createStringError("cannot listen on port " + Twine(Port) + ": " +
                             Reason + "; choose another with --port");
  return ntohs(Address.sin_port);
}

/// Where only this user can reach the control socket. TMPDIR may be too long
/// for a socket's name.
class ControlDirectory {
public:
  ControlDirectory() : Exists(mkdtemp(Path.data())) {}
  ~ControlDirectory() {
    if (Exists)
      std::ignore = sys::fs::remove_directories(Path);
  }

  std::string Path = "/tmp/footfall-ssh-XXXXXX";
  const bool Exists;
};

Error describeEnd(const RemoteServer &Wanted, int Status) {
  if (Status == CommandNotFound)
    return createStringError(Wanted.Command.front() + " is not on " +
                             Wanted.Host +
                             "; say where it is with --remote-footfall PATH");
  if (Status == SshFailed)
    return createStringError("ssh could not reach " + Wanted.Host +
                             ", or lost the connection");
  return createStringError("the server on " + Wanted.Host +
                           " ended with status " + Twine(Status));
}

/// Returns the URL for this machine.
Expected<std::string> connect(const RemoteServer &Wanted, Subprocess &Link) {
  if (Error E = findFreePort(Wanted.Port).takeError())
    return E;
  ControlDirectory Control;
  if (!Control.Exists)
    return createStringError("cannot make a directory in /tmp: " +
                             sys::StrError());
  auto Start = [&](Subprocess &Ssh, ArrayRef<std::string> Options) -> Error {
    std::vector<std::string> Words = Wanted.Ssh;
    Words.insert(Words.end(), {"-S", Control.Path + "/socket"});
    append_range(Words, Options);
    if (std::error_code Failure = Ssh.start(Words))
      return createStringError("cannot run " + Words.front() + ": " +
                               Failure.message());
    return Error::success();
  };
  if (Error E = Start(Link, {"-T", "-C", "-o", "ControlMaster=yes", "-o",
                             "ControlPersist=no", "--", Wanted.Host,
                             join(map_range(Wanted.Command, quote), " ")}))
    return E;

  // A shell's start-up files may print something first.
  Regex Url("http://127\\.0\\.0\\.1:([0-9]+)(/[0-9a-f]+/)$");
  SmallVector<StringRef, 3> Parts;
  std::optional<std::string> Line;
  while ((Line = Link.readLine()) && !Url.match(*Line, &Parts))
    errs() << report::printable(*Line) << '\n';
  if (!Line)
    return describeEnd(Wanted, Link.wait());

  Expected<unsigned> Port = findFreePort(Wanted.Port);
  if (!Port)
    return Port.takeError();
  std::string Here = "127.0.0.1:" + utostr(*Port);
  Subprocess Request;
  if (Error E = Start(Request, {"-O", "forward", "-L",
                                Here + ":127.0.0.1:" + Parts[1].str(), "--",
                                Wanted.Host}))
    return E;
  if (Request.wait())
    return createStringError("ssh could not forward port " + Twine(*Port));
  return "http://" + Here + Parts[2].str();
}

} // namespace

std::optional<RemotePath> parseRemotePath(StringRef Word) {
  // An IPv6 address has colons of its own, and is in brackets.
  static const Regex Form("^([^/:@]+@)?(\\[([^]/]+)\\]|([^][/:@]+)):(.*)$");
  SmallVector<StringRef, 6> Parts;
  if (!Form.match(Word, &Parts) || sys::fs::exists(Word))
    return std::nullopt;
  StringRef Path = Parts[5];
  if (Path == "~")
    Path = ".";
  Path.consume_front("~/");
  return RemotePath{(Parts[1] + Parts[3] + Parts[4]).str(), Path.str()};
}

Error serveRemotely(const RemoteServer &Wanted,
                    function_ref<void(StringRef)> Announce) {
  Subprocess Link;
  Expected<std::string> Url = connect(Wanted, Link);
  if (!Url)
    return Url.takeError();
  Announce(*Url);
  while (Link.readLine())
    ;
  return describeEnd(Wanted, Link.wait());
}

} // namespace footfall::viewer
