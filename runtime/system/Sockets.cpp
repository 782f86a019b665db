// See unix(7) and cmsg(3).

#include "system/Sockets.h"

namespace footfall::rt {

long createUnnamedSocket() {
  return systemCall(SYS_socket, AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
}

long createNamedSocket(SocketName &Name) {
  Descriptor Socket(createUnnamedSocket());
  Name = {{AF_UNIX}, sizeof(Name.Address)};
  int Yes = 1;
  return systemCall(SYS_setsockopt, Socket.get(), SOL_SOCKET, SO_PASSCRED, &Yes,
                    sizeof(Yes)) == 0 &&
                 systemCall(SYS_bind, Socket.get(), &Name.Address,
                            sizeof(sa_family_t)) == 0 &&
                 systemCall(SYS_getsockname, Socket.get(), &Name.Address,
                            &Name.Size) == 0
             ? Socket.release()
             : -1;
}

long sendMessage(long Socket, const SocketName *To, const void *Data,
                 uint64_t Size, long First, long Second) {
  const int Files[] = {static_cast<int>(First), static_cast<int>(Second)};
  alignas(cmsghdr) char Extra[CMSG_SPACE(sizeof(Files))];
  *reinterpret_cast<cmsghdr *>(Extra) = {
      CMSG_LEN(Second < 0 ? sizeof(int) : sizeof(Files)), SOL_SOCKET,
      SCM_RIGHTS};
  __builtin_memcpy(Extra + sizeof(cmsghdr), Files, sizeof(Files));
  iovec Body{const_cast<void *>(Data), Size};
  msghdr Whole{.msg_name =
                   To ? const_cast<sockaddr_un *>(&To->Address) : nullptr,
               .msg_namelen = To ? To->Size : 0,
               .msg_iov = &Body,
               .msg_iovlen = 1,
               .msg_control = Extra,
               .msg_controllen = sizeof(Extra)};
  return systemCall(SYS_sendmsg, Socket, &Whole, MSG_DONTWAIT | MSG_NOSIGNAL);
}

Message::~Message() { Descriptor First(Files[0]), Second(Files[1]); }

bool Message::receive(long Socket, void *Data, uint64_t Size, int Flags) {
  alignas(cmsghdr) char
      Extra[CMSG_SPACE(sizeof(ucred)) + CMSG_SPACE(sizeof(Files))];
  iovec Body{Data, Size};
  msghdr Whole{.msg_iov = &Body,
               .msg_iovlen = 1,
               .msg_control = Extra,
               .msg_controllen = sizeof(Extra)};
  long Received =
      systemCall(SYS_recvmsg, Socket, &Whole, Flags | MSG_CMSG_CLOEXEC);
  for (uint64_t At = 0; Received >= 0 && At < Whole.msg_controllen;) {
    const auto *Part = reinterpret_cast<cmsghdr *>(Extra + At);
    if (Part->cmsg_type == SCM_RIGHTS)
      __builtin_memcpy(Files, Part + 1,
                       smaller(Part->cmsg_len - sizeof(*Part), sizeof(Files)));
    else if (Part->cmsg_type == SCM_CREDENTIALS)
      Sender = reinterpret_cast<const ucred *>(Part + 1)->pid;
    At += CMSG_ALIGN(Part->cmsg_len);
  }
  return Received >= 0;
}

} // namespace footfall::rt
