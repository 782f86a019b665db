// From the module's program headers, since its segments need not be adjacent.

#include "OwnCode.h"
#include "Strings.h"

#include <link.h>

namespace footfall::rt {

static Range OwnCode;
static bool IsLibrary;

void findOwnCode() {
  dl_iterate_phdr(
      [](dl_phdr_info *Module, size_t, void *) -> int {
        Range All{UINT64_MAX, 0};
        for (const Elf64_Phdr *S = Module->dlpi_phdr;
             S != Module->dlpi_phdr + Module->dlpi_phnum; ++S)
          if (uint64_t Begin = Module->dlpi_addr + S->p_vaddr;
              S->p_type == PT_LOAD)
            All = {smaller(All.Begin, Begin / PageSize * PageSize),
                   larger(All.End, roundUp(Begin + S->p_memsz, PageSize))};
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
