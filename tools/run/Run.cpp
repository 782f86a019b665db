// What is executed is the original file, so that everything the kernel says
// about the process is as it would have been. LD_AUDIT brings in an agent (see
// runtime/audit), which asks this process for the instrumented copy of each
// file as it is loaded, and puts that in the original's place.

#include "run/Run.h"
#include "run/Child.h"
#include "run/Coverage.h"
#include "run/Environment.h"
#include "run/Outputs.h"
#include "run/ProcessStatus.h"
#include "run/Program.h"
#include "run/Server.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;
using footfall::audit::Topic;

namespace footfall::run {
namespace {

/// The value for LD_AUDIT.
Expected<std::string> listAuditors(StringRef Directory) {
  std::string Stem = (Directory + "/" + audit::AgentName).str();
  if (!sys::fs::exists(Stem + "x86_64.so"))
    return createStringError(Stem + "x86_64.so is missing; install Footfall "
                                    "again");
  if (Directory.contains(':'))
    return createStringError(Directory +
                             ": the loader cannot use a path with "
                             "':' in it; install Footfall elsewhere");
  // The agent is first, so that the others start only once. An outer run's
  // agent is dropped.
  std::string List = Stem + "${PLATFORM}.so", Others = variable("LD_AUDIT");
  for (StringRef Other : split(Others, ':'))
    if (!Other.empty() && !Other.contains(audit::AgentName))
      List += ':' + Other.str();
  return List;
}

std::vector<std::string> makeEnvironment(StringRef Auditors, StringRef Socket,
                                         bool RecordsHeap) {
  constexpr StringLiteral Options = "FOOTFALL_OPTIONS";
  std::vector<std::string> Entries;
  for (char **Entry = environ; *Entry; ++Entry)
    if (StringRef Name = StringRef(*Entry).split('=').first;
        Name != "LD_AUDIT" && Name != audit::SocketVariable &&
        !(RecordsHeap && Name == Options))
      Entries.emplace_back(*Entry);
  Entries.push_back(("LD_AUDIT=" + Auditors).str());
  Entries.push_back((audit::SocketVariable + ("=" + Socket)).str());
  if (RecordsHeap)
    Entries.push_back((Options + "=" + variable(Options) + " heap").str());
  return Entries;
}

/// Each copy that is in use takes a descriptor.
void raiseDescriptorLimit() {
  rlimit Limit{};
  getrlimit(RLIMIT_NOFILE, &Limit);
  Limit.rlim_cur = Limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &Limit);
}

void answer(const audit::Question &Asked, pid_t Pid, audit::Answer &Reply,
            Coverage &Files, Outputs &Written) {
  std::optional<std::string> Copy;
  switch (Asked.About) {
  case Topic::Program:
    Copy = Files.coverProgram(Asked.Path, Asked.File);
    break;
  case Topic::Library:
  case Topic::LibraryOnRunPath:
    Copy = Files.coverLibrary(Asked.Path, Asked.File,
                              Asked.About == Topic::LibraryOnRunPath);
    break;
  case Topic::Failure:
    Files.noteFailure(Asked.Path, Asked.Details[0]);
    break;
  case Topic::Recording:
    Written.expect({Asked.Pid, statusOf(Pid).StartTicks}, Asked.Path,
                   Asked.Details[0], Asked.Details[1]);
    break;
  }
  Reply.IsCovered = Copy.has_value();
  if (Copy && Copy->size() < sizeof(Reply.Copy))
    Copy->copy(Reply.Copy, Copy->size());
}

/// A static program has no agent to speak for it.
void expectOwnDescendants(Outputs &Written) {
  SmallString<256> Directory;
  if (!sys::fs::real_path(".", Directory))
    Written.expect(
        {static_cast<uint64_t>(getpid()), statusOf(getpid()).StartTicks},
        Directory, variable("QUANTIFYOPTIONS"), variable("FOOTFALL_OPTIONS"));
}

} // namespace

Expected<Outcome> runProgram(const Request &Wanted) {
  reserveStandardStreams();
  Child Process;
  Coverage Files(Wanted);
  std::string Path, Auditors;
  if (Error E = findProgram(Wanted.Words.front()).moveInto(Path))
    return E;
  if (Error E = listAuditors(Wanted.Probes.RuntimeDirectory).moveInto(Auditors))
    return E;
  if (Error E = Files.prepareProgram(Path))
    return E;

  Outputs Written;
  expectOwnDescendants(Written);
  Server Agents;
  if (Error E = Agents.listen(Files.program()))
    return E;
  if (Error E = Process.start(
          Path, Wanted.Words,
          makeEnvironment(Auditors, Agents.name(), Wanted.RecordsHeap)))
    return E;
  closeInherited();
  raiseDescriptorLimit();
  // Files and Written are the server thread's until it has stopped.
  Agents.start(
      [&](const audit::Question &Asked, pid_t Pid, audit::Answer &Reply) {
        answer(Asked, Pid, Reply, Files, Written);
      });
  Outcome Result{static_cast<uint64_t>(Process.pid()), Process.wait()};
  Agents.stop();

  Files.describe(Result);
  if (Wanted.FindsProfiles)
    Result.Profiles = Written.find();
  return Result;
}

} // namespace footfall::run
