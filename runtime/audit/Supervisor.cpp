// No descriptor outlives a question: programs close and reuse the ones that
// they do not know.

#include "Supervisor.h"
#include "Files.h"
#include "InitialStack.h"
#include "Mailbox.h"

#include <stddef.h>
#include <sys/socket.h>
#include <sys/un.h>

using namespace footfall::rt;

namespace footfall::audit::supervisor {
namespace {

sockaddr_un Address;
uint64_t AddressSize;
Question Asked{};
Answer Heard;

/// The program's signal handlers need not have SA_RESTART.
template <typename... Types> long insist(long Number, Types... Values) {
  long Result = -EINTR;
  while (Result == -EINTR)
    Result = systemCall(Number, Values...);
  return Result;
}

/// Anyone can take the name once the supervisor has gone, and an answer names
/// code to run.
bool isSameUser(long Socket) {
  ucred Peer{};
  socklen_t Size = sizeof(Peer);
  return systemCall(SYS_getsockopt, Socket, SOL_SOCKET, SO_PEERCRED, &Peer,
                    &Size) == 0 &&
         Peer.uid == systemCall(SYS_geteuid);
}

void store(char (&Field)[LongestText], Slice Text) {
  Text = Text.take(LongestText - 1);
  __builtin_memcpy(Field, Text.begin(), Text.size());
  Field[Text.size()] = '\0';
}

bool askBySocket() {
  Descriptor Socket(
      systemCall(SYS_socket, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
  return Socket &&
         insist(SYS_connect, Socket.get(), &Address, AddressSize) == 0 &&
         isSameUser(Socket.get()) &&
         insist(SYS_sendto, Socket.get(), &Asked, sizeof(Asked),
                MSG_NOSIGNAL) == sizeof(Asked) &&
         insist(SYS_read, Socket.get(), &Heard, sizeof(Heard)) == sizeof(Heard);
}

const Answer &ask(Topic About, Slice Path, FileId File, Slice First = {},
                  Slice Second = {}) {
  Asked.About = About;
  Asked.Pid = About == Topic::Recording ? processId() : 0;
  Asked.File = File;
  store(Asked.Path, Path);
  store(Asked.Details[0], First);
  store(Asked.Details[1], Second);

  if (!(mailbox::isNeeded() ? mailbox::ask(Asked, Heard) : askBySocket())) {
    Heard.IsCovered = false;
    Heard.Copy[0] = '\0';
  }
  Heard.Copy[LongestText - 1] = '\0';
  return Heard;
}

} // namespace

bool setAddress(Slice SocketName) {
  if (SocketName.empty() || SocketName.size() >= sizeof(Address.sun_path))
    return false;
  Address.sun_family = AF_UNIX;
  __builtin_memcpy(Address.sun_path + 1, SocketName.begin(), SocketName.size());
  AddressSize = offsetof(sockaddr_un, sun_path) + 1 + SocketName.size();
  mailbox::setAddress(SocketName);
  return true;
}

const Answer &askForCopy(Topic About, Slice Path, FileId File) {
  return ask(About, Path, File);
}

void reportFailure(Slice Path, Slice Reason) {
  ask(Topic::Failure, Path, {}, Reason);
}

void reportRecording(char *const *Environment) {
  ask(Topic::Recording, currentDirectory(), {},
      valueIn(Environment, "QUANTIFYOPTIONS"),
      valueIn(Environment, "FOOTFALL_OPTIONS"));
}

} // namespace footfall::audit::supervisor
