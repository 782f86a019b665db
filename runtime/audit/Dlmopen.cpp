// Wraps dlmopen, to put a mark before the library's name.
//
// The loader asks an auditor about a name only if it has looked up the caller.
// For a path given to dlmopen, it does that only if there is a '$' in it. Nor
// does it tell the auditor which namespace a library is for.

#include "Dlmopen.h"
#include "Exec.h"

#include <dlfcn.h>

using namespace footfall::rt;

namespace footfall::audit {
namespace {

constexpr Slice Mark = "$FOOTFALL:";

/// Kept for good, since the wrapper has gone by the time that it is read.
struct MarkedName {
  MarkedName *Next;
  char *text() { return reinterpret_cast<char *>(this + 1); }
};
/// Any thread prepends, with release, so that others find the text complete.
MarkedName *Names;

const char *mark(const char *Name) {
  MarkedName *First = __atomic_load_n(&Names, __ATOMIC_ACQUIRE);
  Slice Text = Name;
  for (MarkedName *Known = First; Known; Known = Known->Next)
    if (Text == Known->text() + Mark.size())
      return Known->text();
  auto *New = reinterpret_cast<MarkedName *>(
      mapMemory(sizeof(MarkedName) + Mark.size() + Text.size() + 1));
  if (!New)
    return Name;
  __builtin_memcpy(New->text(), Mark.begin(), Mark.size());
  __builtin_memcpy(New->text() + Mark.size(), Name, Text.size());
  New->Next = First;
  while (!__atomic_compare_exchange_n(&Names, &New->Next, New, true,
                                      __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
  }
  return New->text();
}

void *wrapDlmopen(Lmid_t Namespace, const char *Name, int Mode) {
  auto *Real = reinterpret_cast<decltype(&dlmopen)>(findInCLibrary("dlmopen"));
  Slice Text = Name;
  bool IsNew = Namespace == LM_ID_NEWLM;
  // Any other name may mean something else to this caller.
  bool IsPlainPath = Text.contains("/") && !Text.contains("$");
  if (!Text.empty() && !(Mode & RTLD_NOLOAD) && (IsNew || IsPlainPath)) {
    if (void *Loaded =
            IsNew ? nullptr : Real(Namespace, Name, Mode | RTLD_NOLOAD))
      return Loaded;
    Name = mark(Name);
  }
  // The loader finds the caller by the return address.
  [[clang::musttail]] return Real(Namespace, Name, Mode);
}

} // namespace

uint64_t wrapIfDlmopen(const char *Name, uint64_t Definition) {
  return Slice(Name) == "dlmopen" &&
                 Definition == addressOf(findInCLibrary(Name))
             ? addressOf(wrapDlmopen)
             : Definition;
}

bool takeDlmopenMark(const char *&Name) {
  bool IsMarked = Slice(Name).startsWith(Mark);
  Name += IsMarked ? Mark.size() : 0;
  return IsMarked;
}

} // namespace footfall::audit
