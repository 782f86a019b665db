// The socket is in the abstract namespace, so it leaves nothing behind when
// footfall is killed. It has no permissions there, so each peer's user is
// checked instead.

#include "run/Server.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/RandomNumberGenerator.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

using namespace llvm;

namespace footfall::run {
namespace {

struct Client {
  Descriptor Socket;
  pid_t Pid;
};

std::optional<Client> admit(const Descriptor &Listener) {
  Descriptor Socket(accept4(Listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
  ucred Peer{};
  socklen_t Size = sizeof(Peer);
  if (getsockopt(Socket.get(), SOL_SOCKET, SO_PEERCRED, &Peer, &Size) != 0 ||
      Peer.uid != geteuid())
    return std::nullopt;
  return Client{std::move(Socket), Peer.pid};
}

void terminateTexts(audit::Question &Asked) {
  for (char *Text : {Asked.Path, Asked.Details[0], Asked.Details[1]})
    Text[audit::LongestText - 1] = '\0';
}

void converse(const Client &With, const Server::Handler &Answer) {
  audit::Question Asked{};
  if (recv(With.Socket.get(), &Asked, sizeof(Asked), MSG_DONTWAIT) !=
      sizeof(Asked))
    return;
  terminateTexts(Asked);
  audit::Answer Reply{};
  Answer(Asked, With.Pid, Reply);
  With.Socket.send({reinterpret_cast<const char *>(&Reply), sizeof(Reply)});
}

} // namespace

Error Server::listen(FileId Program) {
  // Few programs need it.
  consumeError(Confined.open());
  uint8_t Random[12];
  if (std::error_code Code = getRandomBytes(Random, sizeof(Random)))
    return createStringError("cannot name a socket: " + Code.message());
  Name = "footfall-run-" + toHex(Random, /*LowerCase=*/true) +
         Confined.address(Program);
  sockaddr_un Address{.sun_family = AF_UNIX};
  Name.copy(Address.sun_path + 1, Name.size());
  Listener = Descriptor(
      socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!Listener ||
      bind(Listener.get(), reinterpret_cast<const sockaddr *>(&Address),
           offsetof(sockaddr_un, sun_path) + 1 + Name.size()) != 0 ||
      ::listen(Listener.get(), SOMAXCONN) != 0)
    return systemError("create a socket");
  return Error::success();
}

void Server::start(Handler Answer) {
  Thread = std::thread([this, Answer = std::move(Answer)] { serve(Answer); });
}

void Server::stop() {
  if (Thread.joinable()) {
    shutdown(Listener.get(), SHUT_RDWR);
    Thread.join();
  }
  Listener.close();
  Confined.close();
}

void Server::serve(const Handler &Answer) {
  // A process can be stopped between connecting and asking, so none is awaited.
  for (std::vector<Client> Clients;;) {
    std::vector<pollfd> Events{{Listener.get(), POLLIN}};
    for (const Client &C : Clients)
      Events.push_back({C.Socket.get(), POLLIN});
    Events.push_back({Confined.bell(), POLLOUT});
    poll(Events.data(), Events.size(), -1);
    if (Events[0].revents & POLLHUP)
      return;
    if (Events.back().revents)
      Confined.answerAll([&](audit::Question &Asked, audit::Answer &Reply) {
        terminateTexts(Asked);
        Answer(Asked, static_cast<pid_t>(Asked.Pid), Reply);
      });
    Events.pop_back();

    auto Ready = find_if(drop_begin(Events),
                         [](const pollfd &E) { return E.revents != 0; });
    if (Ready != Events.end()) {
      auto Asker = Clients.begin() + (Ready - Events.begin() - 1);
      converse(*Asker, Answer);
      Clients.erase(Asker);
    } else if (std::optional<Client> New = admit(Listener)) {
      Clients.push_back(std::move(*New));
    }
  }
}

} // namespace footfall::run
