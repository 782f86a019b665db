// Reads /proc/PID/stat, whose second field is a name that may hold anything.

#include "run/ProcessStatus.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace footfall::run {

ProcessStatus statusOf(pid_t Pid) {
  // Counted from the field after the name.
  constexpr size_t StateField = 0, StartField = 19;
  auto File = MemoryBuffer::getFileAsStream("/proc/" + Twine(Pid) + "/stat");
  SmallVector<StringRef, 64> Fields;
  if (File)
    (*File)->getBuffer().rsplit(") ").second.split(Fields, ' ');
  ProcessStatus Status;
  if (Fields.size() <= StartField ||
      Fields[StartField].getAsInteger(10, Status.StartTicks))
    return {};
  Status.IsStopped = Fields[StateField].equals_insensitive("T");
  return Status;
}

} // namespace footfall::run
