// Keeps the mailbox's files, which have no names, and fills its bell. Any
// process of the run may write to the letters at any time, so each is copied
// before it is read.

#include "run/Mailbox.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

namespace footfall::run {

static uint64_t ownConfinement() {
  auto Status = MemoryBuffer::getFileAsStream(audit::ThreadStatus);
  uint64_t Total = 0;
  for (StringRef Name : audit::SeccompFields)
    if (uint64_t Value = 0;
        Status &&
        !(*Status)->getBuffer().split(Name).second.consumeInteger(10, Value))
      Total += Value;
  return Total;
}

Error Mailbox::SharedFile::create(size_t Size) {
  File =
      Descriptor(memfd_create("footfall-run", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!File || ftruncate(File.get(), Size) != 0 ||
      fcntl(File.get(), F_ADD_SEALS, F_SEAL_SHRINK) != 0)
    return systemError("create shared memory");
  std::error_code Code;
  Memory = {File.get(), sys::fs::mapped_file_region::readwrite, Size, 0, Code};
  return errorCodeToError(Code);
}

Error Mailbox::open() {
  // ftruncate would raise SIGXFSZ.
  if (rlimit Limit{}; getrlimit(RLIMIT_FSIZE, &Limit) != 0 ||
                      Limit.rlim_cur < audit::NumBoxes * sizeof(audit::Letter))
    return createStringError("the limit on the size of files is too low");
  if (Error E = Letters.create(audit::NumBoxes * sizeof(audit::Letter)))
    return E;
  if (Error E = Replies.create(audit::NumBoxes * sizeof(audit::Reply)))
    return E;
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC | O_NONBLOCK) != 0)
    return systemError("create a pipe");
  BellReader = Descriptor(Ends[0]);
  Bell = Descriptor(Ends[1]);
  fcntl(Bell.get(), F_SETPIPE_SZ, audit::BellSize);
  return Error::success();
}

std::string Mailbox::address(FileId Program) const {
  uint64_t Fields[audit::NumNameFields] = {};
  Fields[audit::Confinement] = ownConfinement();
  Fields[audit::ProgramInode] = Program.Inode;
  Fields[audit::SupervisorId] = getpid();
  // Zero, for a mailbox that could not be opened, fails the agent's checks.
  Fields[audit::LettersFile] = std::max(Letters.File.get(), 0);
  Fields[audit::RepliesFile] = std::max(Replies.File.get(), 0);
  Fields[audit::BellFile] = std::max(Bell.get(), 0);
  std::string Text;
  for (uint64_t Field : Fields)
    Text += "." + utostr(Field);
  return Text;
}

void Mailbox::answerAll(
    function_ref<void(audit::Question &, audit::Answer &)> Answer) {
  for (unsigned I = 0; I != audit::NumBoxes; ++I) {
    auto &In = reinterpret_cast<audit::Letter *>(Letters.Memory.data())[I];
    auto &Out = reinterpret_cast<audit::Reply *>(Replies.Memory.data())[I];
    if (!__atomic_exchange_n(&In.IsPosted, false, __ATOMIC_ACQUIRE))
      continue;
    audit::Question Asked = In.Asked;
    audit::Answer Heard{};
    Answer(Asked, Heard);
    __atomic_fetch_add(&Out.Version, 1, __ATOMIC_ACQ_REL);
    Out.File = Asked.File;
    Out.Heard = Heard;
    __atomic_fetch_add(&Out.Version, 1, __ATOMIC_RELEASE);
  }
  static constexpr char Filling[audit::BellSize] = {};
  std::ignore = write(Bell.get(), Filling, sizeof(Filling));
}

} // namespace footfall::run
