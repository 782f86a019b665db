// From the module's program headers, since its segments need not be adjacent.

#include "system/OwnCode.h"
#include "system/LoadedModule.h"

namespace footfall::rt {

static Range OwnCode;
static bool IsLibrary;

void findOwnCode() {
  forEachModule([](const Loaded &M) {
    if (!M.contains(addressOf(&OwnCode)))
      return;
    OwnCode = {M.Map.l_addr +
                   M.Headers.find(PT_LOAD)->p_vaddr / PageSize * PageSize,
               M.Map.l_addr + M.Headers.limit()};
    IsLibrary = Slice(M.Map.l_name).endsWith("/libfootfall_rt.so");
  });
}

Range ownCode() { return OwnCode; }
bool isOwnLibrary() { return IsLibrary; }

} // namespace footfall::rt
