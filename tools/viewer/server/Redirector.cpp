// Every user can read the browser's command line. So the browser is sent to a
// port of its own, where the kernel's table of sockets tells whose each
// connection is. The first request of this user's is redirected, and then the
// port closes. The random path keeps a web page from using that up.
//
// A private file with the URL in it would not do: a browser in a snap or a
// flatpak could not open it, and a kill would leave it behind.

#include "viewer/server/Redirector.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/RandomNumberGenerator.h"

#include <netinet/in.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace footfall::viewer {
namespace {

using AddressQuery = int (*)(int, sockaddr *, socklen_t *);

sockaddr_in addressOf(int Socket, AddressQuery Ask) {
  sockaddr_in Address{};
  socklen_t Size = sizeof(Address);
  Ask(Socket, reinterpret_cast<sockaddr *>(&Address), &Size);
  return Address;
}

/// As in /proc/net/tcp. In tcp6, \p Prefix makes it a mapped address.
std::string spell(StringRef Prefix, const sockaddr_in &Address) {
  return formatv("{0}{1:X-8}:{2:X-4}", Prefix, Address.sin_addr.s_addr,
                 ntohs(Address.sin_port));
}

bool isFromThisUser(int Connection) {
  enum { Local = 1, Remote, State, User = 7 };
  // A socket that has been closed is listed as root's.
  constexpr StringLiteral Established = "01";
  for (auto [Path, Prefix] :
       {std::pair("/proc/net/tcp", ""),
        std::pair("/proc/net/tcp6", "0000000000000000FFFF0000")}) {
    auto Table = MemoryBuffer::getFileAsStream(Path);
    if (!Table)
      continue;
    std::string Theirs = spell(Prefix, addressOf(Connection, getpeername));
    std::string Ours = spell(Prefix, addressOf(Connection, getsockname));
    for (StringRef Line : split((*Table)->getBuffer(), '\n')) {
      SmallVector<StringRef, 20> Fields;
      SplitString(Line, Fields);
      if (Fields.size() > User && Fields[Local] == Theirs &&
          Fields[Remote] == Ours && Fields[State] == Established)
        return Fields[User] == utostr(geteuid());
    }
  }
  return false;
}

/// Closing a socket with a request unread would reset the connection.
std::string readRequest(int Connection) {
  constexpr size_t LongestRequest = 1 << 20;
  // A browser opens spare connections, and sends nothing on them.
  timeval Patience{.tv_sec = 2};
  setsockopt(Connection, SOL_SOCKET, SO_RCVTIMEO, &Patience, sizeof(Patience));
  std::string Request;
  while (!StringRef(Request).contains("\r\n\r\n") &&
         Request.size() < LongestRequest) {
    char Bytes[4096];
    ssize_t Size =
        sys::RetryAfterSignal(-1, read, Connection, &Bytes[0], sizeof(Bytes));
    if (Size < 1)
      break;
    Request.append(Bytes, Size);
  }
  return Request;
}

/// Returns whether it gave \p Target away.
bool answer(int Connection, StringRef Path, StringRef Target) {
  bool IsAllowed = isFromThisUser(Connection) &&
                   readRequest(Connection).starts_with(("GET " + Path).str());
  std::string Reply =
      IsAllowed
          ? ("HTTP/1.0 303 See Other\r\nLocation: " + Target + "\r\n\r\n").str()
          : "HTTP/1.0 403 Forbidden\r\nContent-Type: text/plain\r\n\r\n"
            "Open the URL that 'footfall view' printed.\n";
  send(Connection, Reply.data(), Reply.size(), MSG_NOSIGNAL);
  return IsAllowed;
}

void serve(int Listener, const std::string &Path, const std::string &Target) {
  for (bool IsDone = false; !IsDone;) {
    int Connection = accept4(Listener, nullptr, nullptr, SOCK_CLOEXEC);
    if (Connection < 0) {
      IsDone = errno != EINTR && errno != ECONNABORTED;
      continue;
    }
    IsDone = answer(Connection, Path, Target);
    close(Connection);
  }
  close(Listener);
}

} // namespace

Expected<std::string> redirectOnceTo(StringRef Target) {
  uint8_t Random[8];
  if (std::error_code Failure = getRandomBytes(Random, sizeof(Random)))
    return errorCodeToError(Failure);
  std::string Path = "/" + toHex(Random, /*LowerCase=*/true);

  int Listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in Address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  if (bind(Listener, reinterpret_cast<sockaddr *>(&Address), sizeof(Address)) ||
      listen(Listener, SOMAXCONN)) {
    std::error_code Failure = errnoAsErrorCode();
    close(Listener);
    return errorCodeToError(Failure);
  }
  unsigned Port = ntohs(addressOf(Listener, getsockname).sin_port);
  std::thread(serve, Listener, Path, Target.str()).detach();
  return "http://127.0.0.1:" + utostr(Port) + Path;
}

} // namespace footfall::viewer
