// From the module's program headers, since its segments need not be adjacent.

#include "system/OwnCode.h"
#include "system/LoadedModule.h"

// The linker defines them.
[[gnu::visibility("hidden")]] extern const char
    HelpersBegin[] asm("__start_footfall_helpers"),
    HelpersEnd[] asm("__stop_footfall_helpers");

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

bool isInProbeHelper(uint64_t Address) {
  return Range{addressOf(HelpersBegin), addressOf(HelpersEnd)}.contains(
      Address);
}

} // namespace footfall::rt
