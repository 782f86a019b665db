// The rewriter runs in a process of its own. Its memory is then given back
// before the program needs it, and if a strange library makes it crash, that
// costs the library its probes and not the user their run.

#include "run/Copies.h"
#include "instrument/metadata/RetiredFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"

#include <csignal>
#include <cstring>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace footfall::run {
namespace {

/// The child's exit status, which says what its message is.
enum Verdict : uint8_t { Notes = 0, Refusal = 2 };

/// Each name and each reason, with a zero byte after it.
std::string encode(ArrayRef<rewrite::LeftAlone> Skipped) {
  std::string Text;
  for (const rewrite::LeftAlone &Function : Skipped)
    Text += Function.Name + '\0' + Function.Reason + '\0';
  return Text;
}

std::vector<rewrite::LeftAlone> decode(StringRef Text) {
  std::vector<rewrite::LeftAlone> Skipped;
  while (!Text.empty()) {
    auto [Name, Rest] = Text.split('\0');
    auto [Reason, Next] = Rest.split('\0');
    Skipped.push_back({Name.str(), Reason.str()});
    Text = Next;
  }
  return Skipped;
}

Expected<std::string> rewriteApart(StringRef Input, StringRef Output,
                                   const rewrite::Options &Wanted) {
  Expected<Channel> Link = Channel::create();
  if (!Link)
    return Link.takeError();
  pid_t Pid = fork();
  if (Pid < 0)
    return systemError("start a process");
  if (Pid == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    Expected<rewrite::Outcome> Done =
        rewrite::instrument(Input, Output, Wanted);
    Verdict Result = Done ? Notes : Refusal;
    Link->Child.send(Done ? encode(Done->Skipped) : toString(Done.takeError()));
    _exit(Result);
  }

  Link->Child.close();
  std::string Message = Link->Parent.receiveAll();
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Pid, &Status, 0);
  if (WIFEXITED(Status) && WEXITSTATUS(Status) == Notes)
    return Message;
  if (WIFEXITED(Status) && WEXITSTATUS(Status) == Refusal)
    return createStringError(Message);
  return createStringError(Input + ": the rewriter died (" +
                           (WIFSIGNALED(Status)
                                ? strsignal(WTERMSIG(Status))
                                : "status " + itostr(WEXITSTATUS(Status))) +
                           ")");
}

} // namespace

Expected<Copy> Copies::get(const std::string &Path) {
  // Times would not do: a plugin can be rebuilt within one tick of their clock.
  Expected<std::string> Contents = hashFile(Path);
  if (!Contents)
    return Contents.takeError();
  auto [It, IsNew] = Known.try_emplace({Path, *Contents});
  if (IsNew) {
    if (Expected<Copy> Made = make(Path, *Contents))
      It->second = std::move(*Made);
    else
      It->second = toString(Made.takeError());
  }
  if (const auto *Message = std::get_if<std::string>(&It->second))
    return createStringError(*Message);
  return std::get<Copy>(It->second);
}

Expected<std::string> Copies::keyFor(const std::string &Contents,
                                     const std::string &DebugFile) {
  std::string Names;
  if (OwnBuild.empty())
    if (Error E = hashFile("/proc/self/exe").moveInto(OwnBuild))
      return E;
  if (!DebugFile.empty())
    if (Error E = hashFile(DebugFile).moveInto(Names))
      return E;
  return hashBytes(join_items('\0', Contents, Names, OwnBuild,
                              Wanted.CountBlocks ? "block" : "function",
                              Wanted.Timeline ? "timeline" : "profile",
                              std::to_string(Wanted.UntimedBelow),
                              Wanted.RuntimeDirectory,
                              std::to_string(Wanted.Include.size()),
                              join(Wanted.Include, StringRef("\0", 1)),
                              join(Wanted.Exclude, StringRef("\0", 1))));
}

Expected<Copy> Copies::make(const std::string &Path,
                            const std::string &Contents) {
  if (Error E = metadata::checkNotRetired(Path))
    return E;
  Expected<rewrite::Inspection> Facts = rewrite::inspect(Path);
  if (!Facts)
    return Facts.takeError();
  if (Facts->Has != rewrite::Probes::None)
    return Copy{};
  Expected<std::string> Key =
      keyFor(Contents + (Facts->HasSharedEntries ? "+" : ""), Facts->DebugFile);
  if (!Key)
    return Key.takeError();
  if (!Store)
    if (Error E = Cache::open().moveInto(Store))
      return E;

  Expected<Cache::Entry> Entry =
      Store->findOrMake(*Key, [&](StringRef Output) -> Expected<std::string> {
        Expected<std::string> Result = rewriteApart(Path, Output, Wanted);
        // Or the cache would hold one file's copy under another's key.
        if (Result && expectedToStdOptional(hashFile(Path)) != Contents)
          return createStringError(Path + ": it changed while it was being "
                                          "instrumented; try again");
        return Result;
      });
  if (!Entry)
    return Entry.takeError();
  return Copy{Entry->Path, decode(Entry->Notes)};
}

} // namespace footfall::run
