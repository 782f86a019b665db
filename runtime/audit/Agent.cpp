// The agent of `footfall run`: an auditor, in the sense of rtld-audit(7), that
// swaps a program and its libraries for their instrumented copies as they load.
//
// LD_AUDIT brings it into every process of the run. In any program but the one
// being profiled, it changes no file, and only says where profiles will go.
//
// It needs no C library, of which an auditor would get a second one. It has no
// la_pltenter or la_pltexit, which would send every call through the loader.

#include "Dlmopen.h"
#include "Exec.h"
#include "Files.h"
#include "Libraries.h"
#include "LinkMap.h"
#include "Mailbox.h"
#include "Overlay.h"
#include "StaticTls.h"
#include "Supervisor.h"

using namespace footfall::audit;
using namespace footfall::rt;

namespace {

// The loader's lock guards these, or there is only one thread.
InitialStack Stack;
Segments ProgramHeaders;
bool IsCovered, HasStarted;

/// The loader makes each cookie the address of the module's link map.
link_map &moduleOf(const uintptr_t *Cookie) {
  return *pointerTo<link_map>(*Cookie);
}

uint64_t wrap(const char *Name, uint64_t Definition) {
  return wrapIfDlmopen(Name, wrapIfExec(Name, Definition));
}

/// Does not return if the program has a copy.
bool coverProgram() {
  footfall::FileId File = identify(OwnExecutable);
  // Another program's filter need not allow any more than the loader does.
  if (mailbox::isNeeded()) {
    if (!mailbox::isOfProgram(File))
      return false;
    mailbox::attach();
  }
  const Answer &Heard =
      supervisor::askForCopy(Topic::Program, executablePath(), File);
  bool IsOurs = Heard.IsCovered;
  if (Heard.Copy[0]) {
    const char *Reason = overlayProgram(Stack, Heard.Copy);
    supervisor::reportFailure(executablePath(), Reason);
  }
  return IsOurs;
}

/// glibc passes main's arguments to constructors.
[[gnu::constructor]] void findStack(int, char **Arguments, char **Environment) {
  Stack = {Arguments, Environment};
  ProgramHeaders = Stack.programHeaders();
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

FOOTFALL_EXPORT unsigned la_version(unsigned Version) {
  if (supervisor::setAddress(valueIn(Stack.Environment, SocketVariable)))
    IsCovered = takeOverlayMark(Stack) || coverProgram();
  if (IsCovered) {
    rememberEnvironment(Stack.Environment);
    mailbox::attach();
  }
  return smaller<unsigned>(Version, LAV_CURRENT);
}

FOOTFALL_EXPORT char *la_objsearch(const char *Name, uintptr_t *Requester,
                                   unsigned Stage) {
  return const_cast<char *>(
      IsCovered ? redirectLibrary(Name, moduleOf(Requester), Stage) : Name);
}

FOOTFALL_EXPORT unsigned la_objopen(link_map *Module, Lmid_t Namespace,
                                    uintptr_t *) {
  Slice Path = Module->l_name;
  if (!HasStarted && !Path.empty())
    makeRoomForTls(Stack, Module->l_name);
  if (IsCovered && !Path.empty())
    disguiseLibrary(*Module);

  Slice Name = Slice(Module->l_name).afterLast('/');
  if (Name == "libfootfall_rt.so")
    supervisor::reportRecording(HasStarted ? currentEnvironment()
                                           : Stack.Environment);
  if (Namespace != LM_ID_BASE)
    return 0;
  bool IsCLibrary = Name == "libc.so.6" && !HasStarted;
  if (IsCLibrary)
    noteCLibrary(*Module);
  return !IsCovered ? 0 : IsCLibrary ? LA_FLG_BINDTO : LA_FLG_BINDFROM;
}

FOOTFALL_EXPORT void la_activity(uintptr_t *, unsigned Activity) {
  HasStarted |= Activity == LA_ACT_CONSISTENT;
}

/// la_symbind64 hears only of PLT entries, and code built with -fno-plt has
/// none.
FOOTFALL_EXPORT void la_preinit(uintptr_t *Executable) {
  if (IsCovered)
    rebindGot(moduleOf(Executable), ProgramHeaders, wrap);
}

FOOTFALL_EXPORT uintptr_t la_symbind64(Elf64_Sym *Symbol, unsigned, uintptr_t *,
                                       uintptr_t *, unsigned *,
                                       const char *Name) {
  return wrap(Name, Symbol->st_value);
}
}
// NOLINTEND(readability-identifier-naming)
