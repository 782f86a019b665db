// Messages with descriptors in them, between processes on one machine.

#ifndef FOOTFALL_RUNTIME_SYSTEM_SOCKETS_H
#define FOOTFALL_RUNTIME_SYSTEM_SOCKETS_H

#include "system/System.h"

#include <sys/socket.h>
#include <sys/un.h>

namespace footfall::rt {

struct SocketName {
  sockaddr_un Address;
  socklen_t Size;
};

/// For datagrams. Both return a negative number on failure. The second gives it
/// an abstract name of the kernel's choice.
long createUnnamedSocket();
long createNamedSocket(SocketName &Name);

/// Never waits. \p Second may be negative. Returns as sendmsg does.
long sendMessage(long Socket, const SocketName *To, const void *Data,
                 uint64_t Size, long First, long Second);

/// What came with the data. It closes its descriptors.
class Message {
public:
  Message() = default;
  Message(const Message &) = delete;
  Message &operator=(const Message &) = delete;
  ~Message();

  /// False if there is none.
  bool receive(long Socket, void *Data, uint64_t Size, int Flags);

  int Files[2] = {-1, -1};
  /// The kernel's word for it, at a named socket.
  int Sender = 0;
};

} // namespace footfall::rt

#endif
