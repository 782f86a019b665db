// glibc 2.35 has _dl_find_object for this. It is looked up by name, because a
// reference to its version would keep the runtime from loading on 2.34.
//
// There, dl_iterate_phdr would take a lock that another thread may have held at
// a fork. So the loader's list is walked without it, and read through the
// kernel whenever another thread could be unloading something. A seccomp filter
// may kill for that, so under one each entry is only checked before it is read.
// The list leads to no other namespace.

#include "system/ModuleSearch.h"
#include "system/Seccomp.h"

#include <dlfcn.h>
#include <sys/single_threaded.h>
#include <sys/uio.h>

/// See linking/StaticLibc.c.
extern __attribute__((weak, visibility("hidden"))) int (
        *const FindInStaticProgram)(
    void *, dl_find_object *) asm("__footfall_find_object");

namespace footfall::rt {
namespace {

// These are set before any other thread asks.
ExecutablePlace Program;
int (*AskLoader)(void *, dl_find_object *);
const link_map *FirstMap;
/// Where the private part of a link_map has its module's two ends.
uint64_t RangeOffset;
bool BeganWithFilter;

/// A library starts at its bias, and the words before those point within it.
uint64_t findRangeOffset(const link_map &Library) {
  constexpr uint64_t MostWords = 160, LargestLibrary = uint64_t{1} << 30;
  const auto *Words = reinterpret_cast<const uint64_t *>(&Library);
  for (uint64_t I = 1; I != MostWords; ++I)
    if (Words[I] == Library.l_addr &&
        Words[I + 1] - addressOf(Library.l_ld) < LargestLibrary)
      return I * sizeof(uint64_t);
  return 0;
}

struct MapCopy {
  link_map Public;
  uint64_t Range[2];

  bool readFrom(const link_map *Map) {
    iovec To{this, sizeof(*this)};
    iovec From[] = {
        {const_cast<link_map *>(Map), sizeof(Public)},
        {pointerTo<void>(addressOf(Map) + RangeOffset), sizeof(Range)}};
    if (!__libc_single_threaded) {
      if (long Size = BeganWithFilter
                          ? -EPERM
                          : systemCall(SYS_process_vm_readv, threadId(), &To, 1,
                                       From, 2, 0);
          Size != -EPERM && Size != -ENOSYS)
        return Size == sizeof(*this);
      if (!isReadable(addressOf(Map)) ||
          !isReadable(addressOf(Map) + RangeOffset + sizeof(uint64_t)))
        return false;
    }
    Public = *Map;
    __builtin_memcpy(Range, From[1].iov_base, sizeof(Range));
    return true;
  }
};

bool walkList(uint64_t Address, ModulePlace &Found) {
  // Each further try needs another module to be unloaded just as it is passed.
  constexpr int MostTries = 8;
  const link_map *Last = nullptr;
  for (int Try = 0; Try != MostTries; ++Try) {
    const link_map *Before = nullptr, *At = FirstMap;
    for (MapCopy M; At && M.readFrom(At) && M.Public.l_prev == Before;
         Before = At, At = M.Public.l_next)
      if (Before && M.Range[0] <= Address && Address < M.Range[1]) {
        Found = {M.Range[0], M.Range[1], M.Public.l_addr, M.Public.l_name};
        return true;
      }
    // An entry that has just been freed can look like the last, but only once.
    if (!At && Last == Before)
      break;
    Last = Before;
  }
  return false;
}

} // namespace

void startModuleSearch(const ExecutablePlace &Executable) {
  Program = Executable;
  if (&FindInStaticProgram)
    AskLoader = FindInStaticProgram;
  const link_map *Library = findCLibrary();
  if (!Library)
    return;
  AskLoader = reinterpret_cast<decltype(AskLoader)>(
      findDefinition(*Library, "_dl_find_object"));
  if (AskLoader || !(RangeOffset = findRangeOffset(*Library)))
    return;
  FirstMap = firstNamespace()->base.r_map;
  BeganWithFilter = seccomp::hasFilter();
}

bool isInExecutable(uint64_t Address) {
  auto [Headers, Bias] = Program;
  return Headers.rightsAt(Address - Bias) != PROT_NONE;
}

bool findModuleAt(uint64_t Address, ModulePlace &Found) {
  if (!AskLoader) {
    if (!isInExecutable(Address))
      return walkList(Address, Found);
    auto [Headers, Bias] = Program;
    Found = {Bias + Headers.find(PT_LOAD)->p_vaddr, Bias + Headers.limit(),
             Bias};
    return true;
  }
  dl_find_object Answer;
  if (AskLoader(pointerTo<void>(Address), &Answer))
    return false;
  Found = {addressOf(Answer.dlfo_map_start), addressOf(Answer.dlfo_map_end),
           Answer.dlfo_link_map->l_addr, Answer.dlfo_link_map->l_name};
  return true;
}

} // namespace footfall::rt
