// The program must find the runtime wherever it runs from, and must still find
// its own libraries as it would have without it.

#include "SharedRuntime.h"
#include "ConfigureChecks.h"

#include "llvm/Support/Process.h"

using namespace llvm;

namespace footfall::driver {

std::vector<std::string> sharedRuntimeOptions(const Facts &Line,
                                              const Installation &Home) {
  std::vector<std::string> Words{"--push-state",
                                 "--no-as-needed",
                                 "-Bdynamic",
                                 Home.file("libfootfall_rt.so"),
                                 "--pop-state",
                                 "-rpath",
                                 Home.privateDirectory()};
  if (linksConfigureCheck(Line))
    Words.push_back(Home.file("footfall_check.o"));
  if (Line.HasRunPath)
    return Words;
  // Any -rpath hides LD_RUN_PATH from the linker. And a DT_RUNPATH, unlike a
  // DT_RPATH, would stop a library from inheriting the executable's path.
  if (std::optional<std::string> Path = sys::Process::GetEnv("LD_RUN_PATH"))
    Words.insert(Words.end(), {"-rpath", *Path});
  else
    Words.emplace_back("--disable-new-dtags");
  return Words;
}

} // namespace footfall::driver
