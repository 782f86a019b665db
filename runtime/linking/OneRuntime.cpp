// Keeps a process to one runtime, however many copies of this library it loads.
//
// dlmopen loads a copy into each namespace. An executable with the static
// runtime gets one with its first instrumented library, which binds to that
// copy if a version script hides the executable's, or under RTLD_DEEPBIND.
//
// The loader relocates a library before the modules that need it, and runs its
// ifunc resolvers as it does. That is when a copy looks for an earlier one. If
// there is one, it edits its own dynamic symbols to lead there. So the loader
// itself binds everything to the first copy, whether at once, lazily or for
// dlsym, before any probe runs. The later copy never starts, and is unloaded
// with its last user.
//
// The first copy has to outlast its users, and pins itself. -z nodelete would
// pin the later ones too, each with a namespace and a C library.

#include "linking/Interface.h"
#include "linking/RetiredProbes.h"
#include "system/Namespaces.h"

#include <dlfcn.h>
#include <unistd.h>

// The linker defines it.
[[gnu::visibility("hidden")]] extern const Elf64_Ehdr
    OwnHeader asm("__ehdr_start");

namespace footfall::rt {
namespace {

using Locator = decltype(&locate);
using Constructor = void (*)();

// The linker puts this section last, so it rounds up the size of this library's
// thread-local storage. The loader has little room for that. If it has had to
// leave a gap between a namespace's blocks, dlclose does not give them back. So
// nothing in it may ask for more alignment than the C library's has.
asm(R"(
  .pushsection .tcommon, "awT", @nobits
  .balign 8
footfallStorageEnd:
  .popsection
)");

link_map ownModule() {
  return {.l_addr = addressOf(&OwnHeader), .l_ld = _DYNAMIC};
}

Segments ownHeaders() {
  return {{pointerTo<Elf64_Phdr>(addressOf(&OwnHeader) + OwnHeader.e_phoff),
           OwnHeader.e_phnum}};
}

bool isOwn(const link_map &Module) { return Module.l_ld == _DYNAMIC; }

/// From the thread pointer to this library's thread-local storage.
uint64_t ownStorageOffset() {
  uint64_t Offset = 0;
  asm("movq footfallStorageEnd@GOTTPOFF(%%rip), %0\n"
      "subq $footfallStorageEnd@DTPOFF, %0"
      : "=r"(Offset));
  return Offset;
}

/// Null if this copy is the first. Any other will do, since the symbols of a
/// later one lead to the first.
Locator findFirstCopy() {
  auto [Headers, Bias] = findExecutable();
  if (Slice Note =
          findNote(Headers, Bias, FOOTFALL_NOTE_OWNER, FOOTFALL_NOTE_TYPE);
      Note.size() == sizeof(int32_t)) {
    uint64_t At = addressOf(Note.begin());
    return pointerTo<decltype(locate)>(At + *pointerTo<int32_t>(At));
  }
  void *Found = nullptr;
  findModule([&](const link_map &M) {
    return !isOwn(M) && (Found = findDefinition(M, FOOTFALL_LOCATE));
  });
  return reinterpret_cast<Locator>(Found);
}

bool forwardTo(Locator Locate) {
  link_map Own = ownModule();
  for (Elf64_Sym &S : exportsOf(Own))
    if (uint64_t Place = Locate(nameOf(Own, S));
        Place && !overwrite(Own, ownHeaders(), S.st_value,
                            Place - (ELF64_ST_TYPE(S.st_info) == STT_TLS
                                         ? ownStorageOffset()
                                         : Own.l_addr)))
      return false;
  FirstCopysConfine = pointerTo<decltype(confine)>(Locate(FOOTFALL_CONFINE));
  return true;
}

/// Exits, forks and threads are the business of the program's own C library.
/// The one in another namespace never hears of them.
uint64_t bindToProgram(const char *Name, uint64_t Address) {
  constexpr Slice Hooks = "on_exit __cxa_at_quick_exit __cxa_finalize "
                          "fcloseall __register_atfork pthread_key_create "
                          "pthread_key_delete pthread_setspecific";
  for (Slice Rest = Hooks; !Rest.empty();)
    if (void *Definition =
            Rest.takeWord() == Name ? findInCLibrary(Name) : nullptr)
      return addressOf(Definition);
  return Address;
}

void stayForGood() {
  link_map Own = ownModule();
  if (!findModuleIn(firstNamespace(), isOwn))
    rebindGot(Own, ownHeaders(), bindToProgram);
  // dlopen looks in its caller's namespace, so this must be no tail call.
  if (void *Handle =
          dlopen("libfootfall_rt.so", RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
    dlclose(Handle);
}

/// Such a library is never unloaded, and must not pin itself: dlopen would call
/// the program's malloc before its constructors. The C library's constructor
/// sets both variables, and a program can clear either.
bool isLoadedWithProgram() {
  return findModuleIn(firstNamespace(), isOwn) && !environ &&
         Slice(program_invocation_name).empty();
}

} // namespace

extern "C" Constructor footfallChooseConstructor() {
  refuseRetiredRuntime();
  Locator First = findFirstCopy();
  if ((First && forwardTo(First)) || isLoadedWithProgram())
    return [] {};
  return stayForGood;
}

[[gnu::ifunc("footfallChooseConstructor")]] static void construct();
[[gnu::section(".init_array"), gnu::used]] static Constructor Entry = construct;

} // namespace footfall::rt
