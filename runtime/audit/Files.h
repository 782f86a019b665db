// Which file a path means.

#ifndef FOOTFALL_AUDIT_FILES_H
#define FOOTFALL_AUDIT_FILES_H

#include "footfall/abi/AuditProtocol.h"
#include "system/Strings.h"

#include <sys/stat.h>

namespace footfall::audit {

constexpr char OwnExecutable[] = "/proc/self/exe";

/// By the call that the loader uses, which a seccomp filter is likely to allow.
inline long openFile(const char *Path, int Flags = O_RDONLY) {
  return rt::systemCall(SYS_openat, AT_FDCWD, Path, Flags | O_CLOEXEC);
}

/// All zero unless it is a regular file. The arguments are fstatat's.
inline FileId identify(const char *Path, long Directory = AT_FDCWD,
                       int Flags = 0) {
  struct stat Found{};
  if (rt::systemCall(SYS_newfstatat, Directory, Path, &Found, Flags) != 0 ||
      !S_ISREG(Found.st_mode))
    return {};
  return {Found.st_dev, Found.st_ino};
}

/// As the loader works out $ORIGIN: only the root keeps its last slash.
inline rt::Slice directoryOf(rt::Slice Path) {
  uint64_t WithSlash = Path.size() - Path.afterLast('/').size();
  return Path.take(WithSlash > 1 ? WithSlash - 1 : WithSlash);
}

// These two share a buffer, and need the loader's lock.

/// Zero-terminated; empty if it is not known.
rt::Slice executablePath();
rt::Slice currentDirectory();

} // namespace footfall::audit

#endif
