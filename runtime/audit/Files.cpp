// The buffer is static because dlopen may be called on a very small stack.

#include "Files.h"

using namespace footfall::rt;

namespace footfall::audit {

static char Buffer[PATH_MAX];

Slice executablePath() {
  long Size = systemCall(SYS_readlink, OwnExecutable, Buffer, PATH_MAX - 1);
  Buffer[larger(Size, 0L)] = '\0';
  return Buffer;
}

Slice currentDirectory() {
  return systemCall(SYS_getcwd, Buffer, PATH_MAX) > 0 ? Buffer : "";
}

} // namespace footfall::audit
