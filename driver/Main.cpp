// footfall-cc and footfall-c++: rewrite the command line, then become clang.

#include "Command.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

#include <cstring>
#include <unistd.h>

using namespace llvm;
using namespace footfall::driver;

static constexpr int BadUsage = 2;

int main(int Count, char **Words) {
  // This follows symbolic links, so the wrapper works through one.
  std::string Self = sys::fs::getMainExecutable(Words[0], nullptr);
  StringRef Prefix = sys::path::parent_path(sys::path::parent_path(Self));

  Expected<Command> Clang =
      buildCommand(ArrayRef<const char *>(Words + 1, Words + Count), Prefix);
  if (!Clang) {
    WithColor::error(errs(), FOOTFALL_WRAPPER)
        << toString(Clang.takeError()) << '\n';
    return BadUsage;
  }
  if (!Clang->Warning.empty())
    WithColor::warning(errs(), FOOTFALL_WRAPPER) << Clang->Warning << '\n';

  std::string Compiler = FOOTFALL_COMPILER;
  std::vector<char *> Arguments{Compiler.data()};
  for (std::string &Argument : Clang->Arguments)
    Arguments.push_back(Argument.data());
  Arguments.push_back(nullptr);
  execv(Compiler.c_str(), Arguments.data());
  const char *Reason = std::strerror(errno);
  WithColor::error(errs(), FOOTFALL_WRAPPER)
      << "cannot run " << Compiler << ": " << Reason
      << "; install the clang that Footfall was built with\n";
  return BadUsage;
}
