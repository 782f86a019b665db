// footfall-clang-scan-deps. CMake asks this which modules each C++20 source
// needs, and finds it by the wrappers' prefix. Clang's own scanner reads the
// compiler's command line itself, so it gets the one that the wrapper would
// run.

#include "Become.h"
#include "Command.h"

using namespace llvm;
using namespace footfall::driver;

int main(int Count, char **Words) {
  const ArrayRef<const char *> Given(Words + 1, Words + Count);
  const auto *Dashes = find(Given, StringRef("--"));
  std::vector<std::string> Arguments(Given.begin(), Dashes);
  if (Given.end() - Dashes >= 2) {
    const bool IsCxx = sys::path::filename(Dashes[1]).contains("++");
    Expected<Command> Clang =
        buildCommand({Dashes + 2, Given.end()}, Installation(Words[0]), IsCxx);
    if (!Clang)
      return fail(FOOTFALL_WRAPPER, toString(Clang.takeError()));
    Arguments.insert(Arguments.end(),
                     {"--", Installation::clang() + (IsCxx ? "++" : "")});
    append_range(Arguments, Clang->Arguments);
  }
  return become(FOOTFALL_WRAPPER, Installation::clang() + "-scan-deps",
                Arguments, "the clang tools");
}
