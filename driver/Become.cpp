// A line that is too long for the kernel goes in a response file.

#include "Become.h"
#include "ResponseFile.h"

#include "llvm/Support/WithColor.h"

#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace footfall::driver {

/// Returns only on failure, with errno set.
static void execute(std::string Program, std::vector<std::string> Words) {
  std::vector<char *> Arguments{Program.data()};
  for (std::string &Word : Words)
    Arguments.push_back(Word.data());
  Arguments.push_back(nullptr);
  execv(Program.c_str(), Arguments.data());
}

/// The file has no name, since nobody would be left to remove it.
static void executeWithResponseFile(const std::string &Program,
                                    ArrayRef<std::string> Words) {
  int File = memfd_create("arguments", 0);
  if (File < 0)
    return;
  raw_fd_ostream(File, /*shouldClose=*/false) << responseFileText(Words);
  execute(Program, {"@/proc/self/fd/" + std::to_string(File)});
}

int fail(StringRef Wrapper, const Twine &Message) {
  constexpr int BadUsage = 2;
  WithColor::error(errs(), Wrapper) << Message << '\n';
  return BadUsage;
}

int become(StringRef Wrapper, const std::string &Program,
           ArrayRef<std::string> Words, StringRef Package) {
  execute(Program, Words);
  if (errno == E2BIG)
    executeWithResponseFile(Program, Words);
  const char *Reason = std::strerror(errno);
  return fail(Wrapper, "cannot run " + Program + ": " + Reason + "; install " +
                           Package + " that Footfall was built with");
}

} // namespace footfall::driver
