// Every user can read the browser's command line. So the browser is sent to a
// port of its own, where the kernel's table of sockets tells whose each
// connection is. The first request of this user's is redirected, and no
// other. The random path keeps a web page from using that up.
//
// A private file with the URL in it would not do: a browser in a snap or a
// flatpak could not open it, and a kill would leave it behind.

#include "viewer/server/Redirector.h"
#include "viewer/server/Listening.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

#include <atomic>
#include <netinet/in.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace footfall::viewer {
namespace {

constexpr int SeeOther = 303, Forbidden = 403;

/// As in /proc/net/tcp. In tcp6, \p Prefix makes it a mapped address.
std::string spell(StringRef Prefix, int Port) {
  return formatv("{0}{1:X-8}:{2:X-4}", Prefix, htonl(INADDR_LOOPBACK), Port);
}

bool isFromThisUser(int PeerPort, int OwnPort) {
  enum { Local = 1, Remote, State, User = 7 };
  // A socket that has been closed is listed as root's.
  constexpr StringLiteral Established = "01";
  for (auto [Path, Prefix] :
       {std::pair("/proc/net/tcp", ""),
        std::pair("/proc/net/tcp6", "0000000000000000FFFF0000")}) {
    auto Table = MemoryBuffer::getFileAsStream(Path);
    if (!Table)
      continue;
    std::string Theirs = spell(Prefix, PeerPort);
    std::string Ours = spell(Prefix, OwnPort);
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

void serve(const Listening &Site, const std::string &Target) {
  std::atomic<bool> IsUsed = false;
  Site.Listener->serve([&](const HttpRequest &Request) -> HttpResponse {
    if (Request.Path == "/" + Site.Token + "/" &&
        isFromThisUser(Request.PeerPort, Site.Port) && !IsUsed.exchange(true))
      return {SeeOther, "text/plain", "\n", Target};
    return {Forbidden, "text/plain",
            "Open the URL that 'footfall view' printed.\n"};
  });
}

} // namespace

Expected<std::string> redirectOnceTo(StringRef HttpModule, StringRef Target) {
  Expected<Listening> Site = listenWithToken(HttpModule, 0);
  if (!Site)
    return Site.takeError();
  std::string Url = Site->url();
  std::thread(serve, std::move(*Site), Target.str()).detach();
  return Url;
}

} // namespace footfall::viewer
