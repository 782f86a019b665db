// The shared memory in which `footfall run` answers agents that have a seccomp
// filter. AuditProtocol.h has the scheme.

#ifndef FOOTFALL_RUN_MAILBOX_H
#define FOOTFALL_RUN_MAILBOX_H

#include "footfall/abi/AuditProtocol.h"
#include "run/Descriptors.h"

#include "llvm/Support/FileSystem.h"

namespace footfall::run {

class Mailbox {
public:
  llvm::Error open();
  /// What the socket's name has to end in.
  std::string address(FileId Program) const;

  /// Call answerAll whenever this can be written to.
  int bell() const { return Bell.get(); }
  void answerAll(
      llvm::function_ref<void(audit::Question &, audit::Answer &)> Answer);
  /// Sends away those who are waiting.
  void close() { Bell.close(); }

private:
  struct SharedFile {
    llvm::Error create(size_t Size);
    Descriptor File;
    llvm::sys::fs::mapped_file_region Memory;
  };

  SharedFile Letters, Replies;
  /// Without a reader, the pipe would refuse to be filled.
  Descriptor Bell, BellReader;
};

} // namespace footfall::run

#endif
