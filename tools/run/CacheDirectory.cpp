// What is in the cache gets executed. So a directory is used only if it belongs
// to the user, strangers cannot write to it, and its file system allows code.
// The first choice comes from the environment; the others are for batch jobs
// and containers, whose home is often missing or read-only.

#include "run/CacheDirectory.h"
#include "run/Environment.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

using namespace llvm;

namespace footfall::run {
namespace {

/// Empty if there is none.
std::string preferredDirectory() {
  if (std::string Named = variable("FOOTFALL_CACHE"); !Named.empty())
    return Named;
  if (std::string Base = variable("XDG_CACHE_HOME"); Base.starts_with('/'))
    return Base + "/footfall";
  std::string Home = variable("HOME");
  return sys::fs::is_directory(Home) ? Home + "/.cache/footfall" : "";
}

/// \p IsInPublic means that anyone could have made the name first.
std::optional<std::string> prepare(const std::string &Path, bool IsInPublic) {
  if (IsInPublic ? sys::fs::create_directory(Path, true, sys::fs::owner_all)
                 : sys::fs::create_directories(Path, true, sys::fs::owner_all))
    return std::nullopt;
  struct stat Status{};
  struct statvfs Mount{};
  SmallString<256> Real;
  bool IsFit = (IsInPublic ? lstat : stat)(Path.c_str(), &Status) == 0 &&
               S_ISDIR(Status.st_mode) && Status.st_uid == geteuid() &&
               !(Status.st_mode & (IsInPublic ? S_IWGRP | S_IWOTH : S_IWOTH)) &&
               access(Path.c_str(), R_OK | W_OK | X_OK) == 0 &&
               statvfs(Path.c_str(), &Mount) == 0 &&
               !(Mount.f_flag & ST_NOEXEC) && !sys::fs::real_path(Path, Real);
  // The loader would expand a '$' in a library's path.
  if (!IsFit || Real.str().contains('$'))
    return std::nullopt;
  return Real.str().str();
}

} // namespace

Expected<std::string> findCacheDirectory() {
  std::vector<std::string> Tried;
  auto Try = [&](const std::string &Path, bool IsInPublic) {
    Tried.push_back(Path);
    return prepare(Path, IsInPublic);
  };
  if (std::string Preferred = preferredDirectory(); !Preferred.empty())
    if (std::optional<std::string> Found = Try(Preferred, false))
      return *Found;
  for (const std::string &Base :
       {variable("TMPDIR"), std::string("/tmp"), std::string("/var/tmp")})
    if (!Base.empty())
      if (std::optional<std::string> Found =
              Try(Base + "/footfall-cache-" + utostr(geteuid()), true))
        return *Found;
  return createStringError(
      "cannot keep instrumented copies in any of " + join(Tried, ", ") +
      "; set FOOTFALL_CACHE to a directory of your own that is not noexec");
}

} // namespace footfall::run
