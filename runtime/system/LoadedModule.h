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
void *findDefinition(const link_map &Module, Slice Name);

/// Whether the module has a relocation against \p Name.
bool refersTo(const link_map &Module, Slice Name);

/// Of a word in the module, however its page is protected.
void overwrite(const link_map &Module, Segments Headers, uint64_t &Word,
               uint64_t Value);

/// Passes each entry of the module's GOT through \p Rebind, which takes a
/// symbol's name and address and returns an address. \p WithData adds the
/// variables that start out as a symbol's address.
void rebindGot(const link_map &Module, Segments Headers,
               uint64_t (*Rebind)(const char *, uint64_t),
               bool WithData = false);

} // namespace footfall::rt

#endif
