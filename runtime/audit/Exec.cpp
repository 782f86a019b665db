// The C library's exec and spawn functions call each other directly, so each
// one that the program can call has a wrapper. When the file to run is the
// program's own, and the environment lacks the agent's variables, the wrapper
// adds them. Any other program gets the environment that it was meant to have.
//
// The wrappers run after vfork and in signal handlers. They write only to their
// own stack, and leave errno to the real function.

#include "Exec.h"
#include "Files.h"
#include "LinkMap.h"

#include <spawn.h>
#include <stdarg.h>
#include <unistd.h>

using namespace footfall::rt;

namespace footfall::audit {
namespace {

using List = char *const *;

// These are set before the program runs, and only read afterwards.
String<2 * PATH_MAX> AgentSetting, SocketSetting, OptionsSetting;
const link_map *CLibrary;
char ***Environ;

#define REAL(Name) reinterpret_cast<decltype(&::Name)>(findInCLibrary(#Name))

/// The arguments of execveat that say which file to run.
struct Target {
  const char *Path;
  bool IsSearched = false;
  int Directory = AT_FDCWD, Flags = 0;
};

/// Out of line, so that only a search needs this much stack.
[[gnu::noinline]] FileId searchPath(Slice Name) {
  Slice Directories = valueIn(currentEnvironment(), "PATH");
  if (Directories.empty())
    Directories = "/bin:/usr/bin";
  for (String<1024> Candidate;;) {
    Slice Directory = Directories.take(Directories.find(":"));
    Candidate.clear() << (Directory.empty() ? "." : Directory) << '/' << Name;
    if (FileId File = identify(Candidate.chars());
        File != FileId{} &&
        systemCall(SYS_access, Candidate.chars(), X_OK) == 0)
      return File;
    if (Directory.size() == Directories.size())
      return {};
    Directories = Directories.drop(Directory.size() + 1);
  }
}

bool isOwnProgram(Target To) {
  FileId File = To.IsSearched && !Slice(To.Path).contains("/")
                    ? searchPath(To.Path)
                    : identify(To.Path, To.Directory, To.Flags);
  return File != FileId{} && File == identify(OwnExecutable);
}

bool namesAgent(List Environment) {
  for (; Environment && *Environment; ++Environment)
    if (sets(*Environment, "LD_AUDIT") &&
        Slice(*Environment).contains(AgentName))
      return true;
  return false;
}

/// Calls \p Run with the environment that \p To should get.
template <typename Function>
int withAgent(Target To, List Environment, Function Run) {
  bool HasAgent = namesAgent(Environment);
  bool HasSocket = !valueIn(Environment, SocketVariable).empty();
  if ((HasAgent && HasSocket) || !isOwnProgram(To))
    return Run(Environment);

  constexpr uint64_t MostAdded = 3;
  uint64_t Count = countEntries(Environment);
  auto **Longer = static_cast<const char **>(
      __builtin_alloca((Count + MostAdded + 1) * sizeof(char *)));
  for (uint64_t I = 0; I != Count; ++I)
    Longer[I] = Environment[I];
  // The loader heeds every LD_AUDIT, so one of the program's own can stay.
  if (!HasAgent)
    Longer[Count++] = AgentSetting.chars();
  if (!HasSocket)
    Longer[Count++] = SocketSetting.chars();
  if (OptionsSetting.size() && valueIn(Environment, "FOOTFALL_OPTIONS").empty())
    Longer[Count++] = OptionsSetting.chars();
  Longer[Count] = nullptr;
  return Run(const_cast<List>(Longer));
}

int wrapExecve(const char *Path, List Arguments, List Environment) {
  return withAgent({Path}, Environment, [&](List New) {
    return REAL(execve)(Path, Arguments, New);
  });
}

int wrapExecvpe(const char *Name, List Arguments, List Environment) {
  return withAgent({Name, true}, Environment, [&](List New) {
    return REAL(execvpe)(Name, Arguments, New);
  });
}

int wrapExecv(const char *Path, List Arguments) {
  return wrapExecve(Path, Arguments, currentEnvironment());
}

int wrapExecvp(const char *Name, List Arguments) {
  return wrapExecvpe(Name, Arguments, currentEnvironment());
}

int wrapFexecve(int Fd, List Arguments, List Environment) {
  // fexecve refuses a null environment, and must go on doing so.
  if (!Environment)
    return REAL(fexecve)(Fd, Arguments, Environment);
  return withAgent({"", false, Fd, AT_EMPTY_PATH}, Environment,
                   [&](List New) { return REAL(fexecve)(Fd, Arguments, New); });
}

int wrapExecveat(int Directory, const char *Path, List Arguments,
                 List Environment, int Flags) {
  return withAgent({Path, false, Directory, Flags}, Environment, [&](List New) {
    return REAL(execveat)(Directory, Path, Arguments, New, Flags);
  });
}

/// Since glibc 2.39, it can give a descriptor in the place of a process id.
template <bool IsSearched, bool GivesDescriptor>
int wrapSpawn(int *Child, const char *Path,
              const posix_spawn_file_actions_t *Actions,
              const posix_spawnattr_t *Attributes, List Arguments,
              List Environment) {
  const auto Real = reinterpret_cast<decltype(&posix_spawn)>(findInCLibrary(
      GivesDescriptor ? (IsSearched ? "pidfd_spawnp" : "pidfd_spawn")
                      : (IsSearched ? "posix_spawnp" : "posix_spawn")));
  return withAgent({Path, IsSearched}, Environment, [&](List New) {
    return Real(Child, Path, Actions, Attributes, Arguments, New);
  });
}

/// execl, execlp and execle.
template <int (*Run)(const char *, List, List), bool HasEnvironment>
int wrapListed(const char *Path, char *First, ...) {
  va_list Rest;
  uint64_t Count = 0;
  va_start(Rest, First);
  for (char *Word = First; Word; Word = va_arg(Rest, char *))
    ++Count;
  va_end(Rest);

  auto **Arguments =
      static_cast<char **>(__builtin_alloca((Count + 1) * sizeof(char *)));
  Arguments[0] = First;
  va_start(Rest, First);
  for (uint64_t I = 1; I <= Count; ++I)
    Arguments[I] = va_arg(Rest, char *);
  List Environment = HasEnvironment ? va_arg(Rest, List) : currentEnvironment();
  va_end(Rest);
  return Run(Path, Arguments, Environment);
}

uint64_t findWrapper(Slice Name) {
  const struct {
    const char *Name;
    uint64_t Address;
  } Wrappers[] = {{"execve", addressOf(wrapExecve)},
                  {"execvpe", addressOf(wrapExecvpe)},
                  {"execv", addressOf(wrapExecv)},
                  {"execvp", addressOf(wrapExecvp)},
                  {"fexecve", addressOf(wrapFexecve)},
                  {"execveat", addressOf(wrapExecveat)},
                  {"execl", addressOf(&wrapListed<wrapExecve, false>)},
                  {"execle", addressOf(&wrapListed<wrapExecve, true>)},
                  {"execlp", addressOf(&wrapListed<wrapExecvpe, false>)},
                  {"posix_spawn", addressOf(&wrapSpawn<false, false>)},
                  {"posix_spawnp", addressOf(&wrapSpawn<true, false>)},
                  {"pidfd_spawn", addressOf(&wrapSpawn<false, true>)},
                  {"pidfd_spawnp", addressOf(&wrapSpawn<true, true>)}};
  for (const auto &Wrapper : Wrappers)
    if (Name == Wrapper.Name)
      return Wrapper.Address;
  return 0;
}

} // namespace

void rememberEnvironment(char *const *Environment) {
  for (List Entry = Environment; *Entry; ++Entry) {
    if (!sets(*Entry, "LD_AUDIT"))
      continue;
    Slice Auditors = valueIn(Entry, "LD_AUDIT");
    for (Slice Word; !(Word = Auditors.takeWord(":")).empty();)
      if (Word.contains(AgentName))
        AgentSetting.clear() << "LD_AUDIT=" << Word;
  }
  SocketSetting << SocketVariable << '='
                << valueIn(Environment, SocketVariable);
  if (Slice Options = valueIn(Environment, "FOOTFALL_OPTIONS");
      !Options.empty())
    OptionsSetting << "FOOTFALL_OPTIONS=" << Options;
}

void noteCLibrary(link_map &Library) {
  CLibrary = &Library;
  // An executable that uses the variable has the copy that counts.
  void *Variable = findDefinition(firstBeside(Library), "__environ");
  Environ =
      static_cast<char ***>(Variable ? Variable : findInCLibrary("__environ"));
}

void *findInCLibrary(Slice Name) {
  return CLibrary ? findDefinition(*CLibrary, Name) : nullptr;
}

char *const *currentEnvironment() { return Environ ? *Environ : nullptr; }

uint64_t wrapIfExec(const char *Name, uint64_t Definition) {
  uint64_t Wrapper = findWrapper(Name);
  // An old version, or another library's definition, behaves differently.
  return Wrapper && Definition == addressOf(findInCLibrary(Name)) ? Wrapper
                                                                  : Definition;
}

} // namespace footfall::audit
