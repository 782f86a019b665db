// Reads the files one at a time.

#include "profile/Load.h"
#include "profile/Builder.h"
#include "profile/Inputs.h"
#include "trace/Reader.h"

#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace footfall::profile {

bool matchesThread(StringRef Pattern, StringRef Name, uint32_t Tid) {
  if (Pattern == Name || Pattern == std::to_string(Tid))
    return true;
  std::optional<GlobPattern> Glob =
      expectedToOptional(GlobPattern::create(Pattern));
  return Glob && Glob->match(Name);
}

Error noSuchThread(StringRef Pattern) {
  return createStringError("no thread matches '" + Pattern +
                           "'; list them with 'footfall report --view "
                           "threads'");
}

Expected<Profile> load(const Selection &Wanted) {
  Expected<std::vector<std::string>> Files = findInputs(Wanted.Paths);
  if (!Files)
    return Files.takeError();

  Builder Sum(Wanted.KeepsFlows);
  for (const std::string &Path : *Files) {
    Expected<trace::Trace> File = trace::readTrace(Path);
    if (!File)
      return File.takeError();
    Sum.add(*File, Path);
  }
  return Sum.finish();
}

} // namespace footfall::profile
