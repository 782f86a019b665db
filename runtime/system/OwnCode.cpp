// From the module's program headers, since its segments need not be adjacent.

#include "system/OwnCode.h"
#include "system/LoadedModule.h"

namespace footfall::rt {

static Range OwnCode;
static bool IsLibrary;

void findOwnCode() {
  dl_iterate_phdr(
      [](dl_phdr_info *Module, size_t, void *) -> int {
        Segments Headers{{Module->dlpi_phdr, Module->dlpi_phnum}};
        const Elf64_Phdr *First = Headers.find(PT_LOAD);
        Range All{Module->dlpi_addr +
                      (First ? First->p_vaddr / PageSize * PageSize : 0),
                  Module->dlpi_addr + Headers.limit()};
        if (!All.contains(addressOf(&OwnCode)))
          return 0;
        OwnCode = All;
        IsLibrary = Slice(Module->dlpi_name).endsWith("/libfootfall_rt.so");
        return 1;
      },
      nullptr);
}

Range ownCode() { return OwnCode; }
bool isOwnLibrary() { return IsLibrary; }

} // namespace footfall::rt
