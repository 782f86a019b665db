// Reads the ELF tables of a module that the loader has mapped. None of this
// calls the C library, or needs the module to have been relocated.

#ifndef FOOTFALL_RUNTIME_SYSTEM_LOADEDMODULE_H
#define FOOTFALL_RUNTIME_SYSTEM_LOADEDMODULE_H

#include "system/Strings.h"

#include <link.h>

namespace footfall::rt {

template <typename T> struct Table {
  T *First = nullptr;
  uint64_t Count = 0;

  T *begin() const { return First; }
  T *end() const { return First + Count; }
};

struct Segments : Table<const Elf64_Phdr> {
  /// Null if there is none.
  const Elf64_Phdr *find(uint32_t Type) const;
  /// The end of the last page that is loaded, before any bias.
  uint64_t limit() const;
  /// The PROT flags of the page at \p Offset, once the loader has finished.
  int rightsAt(uint64_t Offset) const;
};

/// A segment's PROT flags.
int rightsOf(const Elf64_Phdr &Segment);

/// The description of the first such note; empty if there is none.
Slice findNote(Segments Headers, uint64_t Bias, Slice Owner, uint32_t Type);

/// The value of an entry in the dynamic section, or zero.
uint64_t findTag(const link_map &Module, int64_t Tag);

/// The symbols that other modules can bind to.
Table<Elf64_Sym> exportsOf(const link_map &Module);
const char *nameOf(const link_map &Module, const Elf64_Sym &Symbol);

/// The default version of a symbol that \p Module defines, or null.
void *findDefinition(const link_map &Module, Slice Name, bool MayBeOld = false);

/// Whether the module has a relocation against \p Name.
bool refersTo(const link_map &Module, Slice Name);

/// Of a word in the module, however its page is protected.
bool overwrite(const link_map &Module, Segments Headers, uint64_t &Word,
               uint64_t Value);

/// Passes each entry of the module's GOT through \p Rebind, which takes a
/// symbol's name and address and returns an address. \p WithData adds the
/// variables that start out as a symbol's address.
void rebindGot(const link_map &Module, Segments Headers,
               uint64_t (*Rebind)(const char *, uint64_t),
               bool WithData = false);

struct Loaded {
  link_map Map;
  Segments Headers;

  bool contains(uint64_t Address) const {
    return Headers.rightsAt(Address - Map.l_addr) != PROT_NONE;
  }
};

/// Those of the caller's namespace: the executable first, and then in the order
/// in which the loader searches.
template <typename Visitor> void forEachModule(Visitor Visit) {
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Erased) {
        Loaded M{{.l_addr = Info->dlpi_addr,
                  .l_name = const_cast<char *>(Info->dlpi_name)},
                 {{Info->dlpi_phdr, Info->dlpi_phnum}}};
        if (const Elf64_Phdr *Dynamic = M.Headers.find(PT_DYNAMIC))
          M.Map.l_ld = pointerTo<Elf64_Dyn>(M.Map.l_addr + Dynamic->p_vaddr);
        (*static_cast<Visitor *>(Erased))(M);
        return 0;
      },
      &Visit);
}

} // namespace footfall::rt

#endif
