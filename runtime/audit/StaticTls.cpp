// The loader normally sizes the static TLS block once it has seen the libraries
// that a program needs. With an auditor it does so first, and the libraries
// have to fit in the spare room that is meant for dlopen. jemalloc and the
// sanitizers do not, and the program dies with "cannot allocate memory in
// static TLS block".
//
// A tunable enlarges the spare room. It comes out of every thread's stack, so
// it is set only when needed, and to no more than is needed. None of the
// program's code has run yet, so executing it again does no harm.

#include "StaticTls.h"
#include "ElfFile.h"
#include "Files.h"

using namespace footfall::rt;

namespace footfall::audit {
namespace {

constexpr Slice Variable = "GLIBC_TUNABLES";
constexpr Slice Tunable = "glibc.rtld.optional_static_tls=";
constexpr uint64_t DefaultRoom = 512;

uint64_t Needed;

uint64_t sizeOfTls(const char *Library) {
  ElfFile File(Library);
  const Elf64_Phdr *Tls = File.segments().find(PT_TLS);
  return Tls ? Tls->p_memsz + Tls->p_align : 0;
}

/// The last setting counts.
uint64_t roomIn(Slice Tunables) {
  uint64_t Room = DefaultRoom;
  for (Slice Word; !(Word = Tunables.takeWord(":")).empty();) {
    Slice Value = Word.drop(Tunable.size());
    if (uint64_t Number = 0;
        Word.startsWith(Tunable) && Value.takeNumber(Number))
      Room = Number;
  }
  return Room;
}

void executeAgain(const InitialStack &Stack, Slice Tunables, uint64_t Room) {
  static String<2 * PATH_MAX> Setting;
  Setting.clear() << Variable << '=' << Tunables
                  << (Tunables.empty() ? "" : ":") << Tunable << Room;
  if (Setting.overflowed())
    return;
  auto **Environment = static_cast<const char **>(
      __builtin_alloca((countEntries(Stack.Environment) + 2) * sizeof(char *)));
  const char **Next = Environment;
  for (char **Entry = Stack.Environment; *Entry; ++Entry)
    if (!sets(*Entry, Variable))
      *Next++ = *Entry;
  *Next++ = Setting.chars();
  *Next = nullptr;

  // For a script, the arguments are already the interpreter's.
  const char *Program = pointerTo<char>(Stack.auxiliary(AT_EXECFN));
  FileId Own = identify(OwnExecutable);
  if (identify(Program) != Own)
    Program = executablePath().begin();
  if (identify(Program) != Own)
    Program = OwnExecutable;
  systemCall(SYS_execve, Program, Stack.Arguments, Environment);
}

} // namespace

void makeRoomForTls(const InitialStack &Stack, const char *Library) {
  Needed += sizeOfTls(Library);
  Slice Tunables = valueIn(Stack.Environment, Variable);
  // A loader that was run as a command has dropped its own arguments.
  if (Needed > larger(roomIn(Tunables), DefaultRoom) &&
      Stack.auxiliary(AT_BASE))
    executeAgain(Stack, Tunables, Needed + 2 * DefaultRoom);
}

} // namespace footfall::audit
