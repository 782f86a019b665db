// It never touches the process, apart from asking /proc what it has mapped.

#include "cli/LiveFile.h"
#include "trace/Reader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace footfall::cli {

Expected<std::string> findLiveFile(unsigned Pid) {
  auto Maps = MemoryBuffer::getFileAsStream("/proc/" + Twine(Pid) + "/maps");
  if (!Maps)
    return createStringError(
        Maps.getError() == std::errc::no_such_file_or_directory
            ? "no process has the id " + utostr(Pid) + "; check it with ps"
            : "cannot look into process " + utostr(Pid) + ": " +
                  Maps.getError().message() + "; run as its owner");
  for (StringRef Line : split((*Maps)->getBuffer(), '\n')) {
    StringRef Path = Line.substr(Line.find('/'));
    if (Line.contains(" rw-s ") && trace::looksLikeProfile(Path))
      return Path.str();
  }
  return createStringError("process " + Twine(Pid) +
                           " is not writing a profile; build its program with "
                           "footfall-cc, or start it with 'footfall run'");
}

} // namespace footfall::cli
