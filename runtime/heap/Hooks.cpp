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

#include "footfall/abi/ProbeABI.h"

#include <sys/auxv.h>

using footfall::file::HeapCoverage;

namespace footfall::rt::heap {
namespace {

struct Hook {
  uint64_t Real, Wrapper;
} Hooks[NumFunctions];
bool HasTried;

constexpr uint32_t NumOfC = 0
#define FOOTFALL_HEAP_C(Name, Shape) +1 // NOLINT(bugprone-macro-parentheses)
#define FOOTFALL_HEAP(Name, Shape)
#include "footfall/abi/Heap.def"
    ;

/// The C library's debugging allocator has no default versions.
void *findAny(const Loaded &M, Function Which) {
  return findDefinition(M.Map, nameOf(Which), /*MayBeOld=*/true);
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
    if (findAny(M, Formalloc) || findAny(M, Formmap))
      for (Elf64_Sym &S : exportsOf(M.Map))
        if (S.st_shndx != SHN_UNDEF && ELF64_ST_TYPE(S.st_info) == STT_FUNC)
          overwrite(M.Map, M.Headers, S.st_value,
                    rebind(rt::nameOf(M.Map, S), M.Map.l_addr + S.st_value) -
                        M.Map.l_addr);
    rebindGot(M.Map, M.Headers, rebind, /*WithData=*/true);
    rebindLoader(M);
  });
}

Loaded executable() {
  Loaded First{};
  forEachModule(
      [&](const Loaded &M) { First = First.Headers.First ? First : M; });
  return First;
}

Slice findLinkNote() {
  Loaded M = executable();
  return findNote(M.Headers, M.Map.l_addr, FOOTFALL_RECORD_HEAP, /*Type=*/0);
}

/// Null unless the linker has wrapped the executable's calls.
const abi::HeapLink *findLink() {
  Slice Note = findLinkNote();
  uint64_t At = addressOf(Note.begin());
  int32_t Distance = Note.empty() ? 0 : *pointerTo<int32_t>(At);
  return Distance ? pointerTo<abi::HeapLink>(At + Distance) : nullptr;
}

bool hasProbes(const abi::HeapLink &Link, Function Which) {
  const auto Hash = hashOf(nameOf(Which));
  bool Found = false;
  abi::forEachUnit(Link.UnitsBegin, Link.UnitsEnd, [&](const abi::Unit &U) {
    for (const abi::Function &F :
         Table<const abi::Function>{U.functions(), U.NumFunctions})
      Found |= F.NameHash == Hash;
  });
  return Found;
}

HeapCoverage hook(const abi::HeapLink *Link) {
  if (Link && hasProbes(*Link, Formalloc))
    return HeapCoverage::HasProbes;
  Loaded Allocator{};
  forEachModule([&](const Loaded &M) {
    if (!M.Map.l_ld)
      return;
    bool IsAllocator = !Allocator.Headers.First && findAny(M, Formalloc);
    Allocator = IsAllocator ? M : Allocator;
    // The C library's other functions call its first ones.
    bool HasOthers =
        IsAllocator && !findDefinition(M.Map, "gnu_get_libc_version");
    for (uint32_t I = 0; I != NumFunctions; ++I)
      if (!Hooks[I].Real &&
          (I < NumOfC || HasOthers || (IsAllocator && I == Forpvalloc)))
        Hooks[I].Real = addressOf(findAny(M, Function(I)));
  });
  bool IsWithin = !Allocator.Headers.First ||
                  Allocator.Headers.First == executable().Headers.First;
  if (IsWithin && !Link)
    return HeapCoverage::NotWrapped;
  // An operator new of the program's own takes its memory from malloc.
  const uint64_t NumJumps = !IsWithin ? 0
                            : hasProbes(*Link, For_Znwm)
                                ? NumOfC
                                : Link->End - Link->Begin;
  for (uint32_t I = 0; I != NumJumps; ++I) {
    const abi::HeapLink::Jump &Each = Link->Begin[I];
    if (Each.ChosenWrapper != Each.OwnWrapper)
      return HeapCoverage::NotWrapped;
    Hooks[I].Real = Hooks[I].Real ? Hooks[I].Real : Each.Target;
  }
  beginAccounts(HeapCoverage::All);
  rebindAll();
  for (uint32_t I = 0; I != NumJumps; ++I)
    Link->Begin[I].Target = Hooks[I].Wrapper;
  return HeapCoverage::All;
}

} // namespace

bool isLinkedIn() { return !findLinkNote().empty(); }

void record() {
  if (HasTried)
    return;
  HasTried = true;
  beginAccounts(hook(findLink()));
}

} // namespace footfall::rt::heap
