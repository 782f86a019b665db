// footfall-cc and footfall-c++: rewrite the command line, then become clang.

#include "Command.h"
#include "ResponseFile.h"

#include "llvm/Support/WithColor.h"

#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace footfall::driver;

static constexpr int BadUsage = 2;

/// Returns only on failure, with errno set.
static void become(std::string Program, std::vector<std::string> Words) {
  std::vector<char *> Arguments{Program.data()};
  for (std::string &Word : Words)
    Arguments.push_back(Word.data());
  Arguments.push_back(nullptr);
  execv(Program.c_str(), Arguments.data());
}

/// The file has no name, since nobody would be left to remove it.
static void becomeWithResponseFile(const std::string &Program,
                                   ArrayRef<std::string> Words) {
  int File = memfd_create("arguments", 0);
  if (File < 0)
    return;
  raw_fd_ostream(File, /*shouldClose=*/false) << responseFileText(Words);
  become(Program, {"@/proc/self/fd/" + std::to_string(File)});
}

int main(int Count, char **Words) {
  Expected<Command> Clang = buildCommand(
      ArrayRef<const char *>(Words + 1, Words + Count), Installation(Words[0]),
      /*IsCxx=*/StringRef(FOOTFALL_WRAPPER).ends_with("++"));
  if (!Clang) {
    WithColor::error(errs(), FOOTFALL_WRAPPER)
        << toString(Clang.takeError()) << '\n';
    return BadUsage;
  }
  if (!Clang->Answer.empty()) {
    outs() << Clang->Answer;
    return 0;
  }
  if (!Clang->Warning.empty())
    WithColor::warning(errs(), FOOTFALL_WRAPPER) << Clang->Warning << '\n';

  std::string Compiler = Installation::clang() + FOOTFALL_CLANG_SUFFIX;
  become(Compiler, Clang->Arguments);
  if (errno == E2BIG)
    becomeWithResponseFile(Compiler, Clang->Arguments);
  const char *Reason = std::strerror(errno);
  WithColor::error(errs(), FOOTFALL_WRAPPER)
      << "cannot run " << Compiler << ": " << Reason
      << "; install the clang that Footfall was built with\n";
  return BadUsage;
}
