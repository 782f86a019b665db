// The search is execvp's. LLVM's own passes over an empty entry of PATH, which
// means the current directory, and has no default for an unset one.

#include "run/Program.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

using namespace llvm;

namespace footfall::run {
namespace {

/// Zero, or why exec would fail.
int obstacleTo(const std::string &Path) {
  struct stat Status{};
  if (stat(Path.c_str(), &Status) != 0 || access(Path.c_str(), X_OK) != 0)
    return errno;
  return S_ISREG(Status.st_mode)   ? 0
         : S_ISDIR(Status.st_mode) ? EISDIR
                                   : EACCES;
}

Error cannotRun(StringRef Path, int Obstacle) {
  return createStringError(Path + ": " + sys::StrError(Obstacle) +
                           (Obstacle == EACCES ? "; check that it is executable"
                                               : "; check the path"));
}

/// Null if it gains nothing.
const char *describePrivilege(const std::string &Path) {
  struct stat Status{};
  struct statvfs Mount{};
  if (stat(Path.c_str(), &Status) != 0 ||
      (statvfs(Path.c_str(), &Mount) == 0 && (Mount.f_flag & ST_NOSUID)) ||
      prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1)
    return nullptr;
  if ((Status.st_mode & S_ISUID) && Status.st_uid != getuid())
    return "is set-user-ID";
  if ((Status.st_mode & S_ISGID) && (Status.st_mode & S_IXGRP) &&
      Status.st_gid != getgid())
    return "is set-group-ID";
  if (getuid() != 0 &&
      getxattr(Path.c_str(), "security.capability", nullptr, 0) > 0)
    return "has file capabilities";
  return nullptr;
}

} // namespace

Expected<std::string> findProgram(StringRef Name) {
  if (Name.contains('/')) {
    if (int Obstacle = obstacleTo(Name.str()))
      return cannotRun(Name, Obstacle);
    return Name.str();
  }

  std::string Directories =
      sys::Process::GetEnv("PATH").value_or("/bin:/usr/bin");
  SmallVector<StringRef> Entries;
  StringRef(Directories).split(Entries, ':');
  std::string Refused;
  for (StringRef Directory : Entries) {
    std::string Path =
        ((Directory.empty() ? "." : Directory) + "/" + Name).str();
    int Obstacle = obstacleTo(Path);
    if (!Obstacle)
      return Path;
    if (Refused.empty() && sys::fs::is_regular_file(Path))
      Refused = Path;
  }
  if (!Refused.empty())
    return cannotRun(Refused, EACCES);
  return createStringError("no program named '" + Name + "' in PATH; " +
                           (sys::fs::is_regular_file(Name)
                                ? "did you mean './" + Name.str() + "'?"
                                : "give its path"));
}

Error checkUnprivileged(const std::string &Path) {
  const char *Privilege = describePrivilege(Path);
  if (!Privilege)
    return Error::success();
  return createStringError(
      Path + ": it " + Privilege +
      ", so the loader would not let Footfall in; run a "
      "plain copy, or make one with 'footfall instrument'");
}

} // namespace footfall::run
