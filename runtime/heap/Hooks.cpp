// The allocator is whichever module the loader found malloc in, so it may be
// linked or preloaded. Its dynamic symbols are changed to lead to the wrappers,
// which settles every later binding, and the words that are bound already are
// bound again. No library has to come first, and a program that does not ask
// for this pays nothing.
//
// Calls within an executable need no binding. If the allocator is there, only
// the linker can send them to the wrappers.

#include "heap/Hooks.h"
#include "heap/Accounts.h"
#include "heap/Wrappers.h"
#include "system/LoadedModule.h"
#include "system/OwnCode.h"

#include <sys/auxv.h>

using footfall::file::HeapCoverage;

namespace footfall::rt::heap {
namespace {

struct Loaded {
  link_map Map;
  Segments Headers;

  bool contains(uint64_t Address) const {
    return Headers.rightsAt(Address - Map.l_addr) != PROT_NONE;
  }
};

/// The executable first, and then in the order in which the loader searches.
template <typename Visitor> void forEachModule(Visitor Visit) {
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Erased) {
        Loaded M{{.l_addr = Info->dlpi_addr},
                 {{Info->dlpi_phdr, Info->dlpi_phnum}}};
        if (const Elf64_Phdr *Dynamic = M.Headers.find(PT_DYNAMIC))
          M.Map.l_ld = pointerTo<Elf64_Dyn>(M.Map.l_addr + Dynamic->p_vaddr);
        (*static_cast<Visitor *>(Erased))(M);
        return 0;
      },
      &Visit);
}

struct Hook {
  uint64_t Real, Wrapper;
} Hooks[NumFunctions];
bool IsHooked;

bool isOfC(uint32_t Which) {
  constexpr uint32_t Count = 0
#define FOOTFALL_HEAP_C(Name, Shape) +1 // NOLINT(bugprone-macro-parentheses)
#define FOOTFALL_HEAP(Name, Shape)
#include "footfall/abi/Heap.def"
      ;
  return Which < Count;
}

/// Without \p Name, any of the functions will do.
uint64_t rebind(const char *Name, uint64_t Address) {
  for (uint32_t I = 0; Address && I != NumFunctions; ++I)
    if (Hooks[I].Real == Address && (!Name || nameOf(Function(I)) == Name))
      return Hooks[I].Wrapper;
  return Address;
}

/// The loader keeps pointers of its own to malloc and its kin.
void rebindLoader(const Loaded &M) {
  const Elf64_Phdr *Sealed = M.Headers.find(PT_GNU_RELRO);
  if (!Sealed || M.Map.l_addr != getauxval(AT_BASE))
    return;
  for (uint64_t &Word :
       Table<uint64_t>{pointerTo<uint64_t>(M.Map.l_addr + Sealed->p_vaddr),
                       Sealed->p_memsz / sizeof(uint64_t)})
    overwrite(M.Map, M.Headers, Word, rebind(nullptr, Word));
}

void rebindAll() {
  for (uint32_t I = 0; I != NumFunctions; ++I)
    Hooks[I].Wrapper = wrap(Function(I), Hooks[I].Real);
  forEachModule([](const Loaded &M) {
    if (!M.Map.l_ld || (isOwnLibrary() && M.contains(ownCode().Begin)))
      return;
    if (findDefinition(M.Map, "malloc") || findDefinition(M.Map, "mmap"))
      for (Elf64_Sym &S : exportsOf(M.Map))
        if (S.st_shndx != SHN_UNDEF && ELF64_ST_TYPE(S.st_info) == STT_FUNC)
          overwrite(M.Map, M.Headers, S.st_value,
                    rebind(rt::nameOf(M.Map, S), M.Map.l_addr + S.st_value) -
                        M.Map.l_addr);
    rebindGot(M.Map, M.Headers, rebind, /*WithData=*/true);
    rebindLoader(M);
  });
}

bool definesMalloc(const abi::HeapLink &Link) {
  bool Found = false;
  abi::forEachUnit(Link.UnitsBegin, Link.UnitsEnd, [&](const abi::Unit &U) {
    for (const abi::Function &F :
         Table<const abi::Function>{U.functions(), U.NumFunctions})
      Found |= F.NameHash == abi::hashName("malloc", sizeof("malloc") - 1);
  });
  return Found;
}

HeapCoverage hook(const abi::HeapLink *Link) {
  if (Link && definesMalloc(*Link))
    return HeapCoverage::HasProbes;
  Loaded Executable{}, Allocator{};
  __builtin_memset(Hooks, 0, sizeof(Hooks));
  forEachModule([&](const Loaded &M) {
    Executable = Executable.Headers.First ? Executable : M;
    if (!M.Map.l_ld)
      return;
    bool IsAllocator =
        !Allocator.Headers.First && findDefinition(M.Map, "malloc");
    Allocator = IsAllocator ? M : Allocator;
    // The C library's other functions call its first ones.
    bool HasOthers =
        IsAllocator && !findDefinition(M.Map, "gnu_get_libc_version");
    for (uint32_t I = 0; I != NumFunctions; ++I)
      if (!Hooks[I].Real &&
          (isOfC(I) || HasOthers || (IsAllocator && I == Forpvalloc)))
        Hooks[I].Real = addressOf(findDefinition(M.Map, nameOf(Function(I))));
  });
  bool IsWithin = !Allocator.Headers.First ||
                  Allocator.Headers.First == Executable.Headers.First;
  if (IsWithin && !Link)
    return HeapCoverage::NotWrapped;
  const uint64_t NumWords = IsWithin ? Link->End - Link->Begin : 0;
  for (uint32_t I = 0; I != NumWords; ++I)
    Hooks[I].Real = Hooks[I].Real ? Hooks[I].Real : Link->Begin[I];
  beginAccounts(HeapCoverage::All);
  rebindAll();
  for (uint32_t I = 0; I != NumWords; ++I)
    Link->Begin[I] = Hooks[I].Wrapper;
  return HeapCoverage::All;
}

} // namespace

void record(const abi::HeapLink *Link) {
  if (IsHooked)
    return;
  HeapCoverage Covers = hook(Link);
  IsHooked = Covers != HeapCoverage::NotWrapped;
  beginAccounts(Covers);
}

} // namespace footfall::rt::heap
