// It never touches the process, apart from asking /proc about it.

#include "cli/commands/RunningProfile.h"
#include "trace/Reader.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <set>
#include <thread>

using namespace llvm;

namespace footfall::cli {
namespace {

ErrorOr<std::string> readAbout(const Twine &Pid, const Twine &Topic) {
  auto File = MemoryBuffer::getFileAsStream("/proc/" + Pid + "/" + Topic);
  if (!File)
    return File.getError();
  return (*File)->getBuffer().str();
}

std::optional<std::string> findProfileIn(StringRef Maps) {
  for (StringRef Line : split(Maps, '\n')) {
    StringRef Path = Line.substr(Line.find('/'));
    if (Line.contains(" rw-s ") && trace::looksLikeProfile(Path))
      return Path.str();
  }
  return std::nullopt;
}

/// Each thread has its own list of them.
void appendChildren(const std::string &Pid, std::vector<std::string> &To) {
  std::error_code Failure;
  for (sys::fs::directory_iterator It("/proc/" + Pid + "/task", Failure), End;
       It != End && !Failure; It.increment(Failure))
    if (ErrorOr<std::string> Children = readAbout(
            Pid, "task/" + sys::path::filename(It->path()) + "/children"))
      for (StringRef Child : split(StringRef(*Children).trim(), ' '))
        if (!Child.empty())
          To.push_back(Child.str());
}

/// It leaves a pipe unread.
std::optional<trace::Process> processIn(StringRef Path) {
  if (trace::kindOf(Path) != trace::FileKind::Single)
    return std::nullopt;
  return expectedToStdOptional(trace::readProcess(Path));
}

/// In the order in which they were saved.
std::vector<std::string> findSetsBeside(StringRef Path,
                                        const trace::Process &Wanted,
                                        bool WithDescendants) {
  StringRef Directory = sys::path::parent_path(Path);
  std::vector<std::pair<uint32_t, std::string>> Sets;
  std::error_code Failure;
  for (sys::fs::directory_iterator
           It(Directory.empty() ? "." : Directory, Failure),
       End;
       It != End && !Failure; It.increment(Failure)) {
    StringRef Other = sys::path::remove_leading_dotslash(It->path());
    // A set has such a name while it is being written.
    if (sys::path::filename(Other).starts_with(".footfall-"))
      continue;
    if (std::optional<trace::Process> Run = processIn(Other);
        Run && Run->Host == Wanted.Host &&
        is_contained(
            ArrayRef(Run->Lineage).take_front(WithDescendants ? SIZE_MAX : 1),
            Wanted.Lineage.front()))
      Sets.emplace_back(Run->SaveNumber, Other);
  }
  sort(Sets);
  std::vector<std::string> Paths;
  append_range(Paths, make_second_range(Sets));
  return Paths;
}

} // namespace

FollowedPaths::FollowedPaths(ArrayRef<std::string> Paths, bool AreLive)
    : HasDescendants(AreLive) {
  for (const std::string &Path : Paths) {
    std::optional<trace::Process> Run = processIn(Path);
    All.push_back(
        {Path, Run && (AreLive || Run->IsRunning) ? Run : std::nullopt});
  }
}

std::vector<std::string> FollowedPaths::list() const {
  SetVector<std::string, std::vector<std::string>, std::set<std::string>> Paths;
  for (const Followed &Each : All) {
    std::vector<std::string> Sets;
    if (Each.Running)
      Sets = findSetsBeside(Each.Path, *Each.Running, HasDescendants);
    if (Sets.empty())
      Sets.push_back(Each.Path);
    Paths.insert(Sets.begin(), Sets.end());
  }
  return Paths.takeVector();
}

static Expected<std::vector<std::string>> findLiveFiles(unsigned Pid,
                                                        unsigned TriesLeft) {
  ErrorOr<std::string> Maps = readAbout(Twine(Pid), "maps");
  if (!Maps)
    return createStringError(
        Maps.getError() == std::errc::no_such_file_or_directory
            ? "no process has the id " + utostr(Pid) + "; check it with ps"
            : "cannot look into process " + utostr(Pid) + ": " +
                  Maps.getError().message() + "; run as its owner");
  // A keeper, or a child that has only just been forked, has another's file.
  std::vector<std::string> Family{utostr(Pid)}, Paths;
  for (size_t I = 0; I != Family.size(); ++I) {
    ErrorOr<std::string> Its = I ? readAbout(Family[I], "maps") : Maps;
    if (std::optional<std::string> Path =
            Its ? findProfileIn(*Its) : std::nullopt;
        Path && !is_contained(Paths, *Path))
      Paths.push_back(*Path);
    appendChildren(std::string(Family[I]), Family);
  }
  if (!Paths.empty())
    return Paths;
  const bool HasProbes = StringRef(*Maps).contains("/libfootfall_rt.so");
  if (HasProbes && TriesLeft) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return findLiveFiles(Pid, TriesLeft - 1);
  }
  if (HasProbes)
    return createStringError(
        "process " + Twine(Pid) +
        " has probes, but no profile that can be read; its file was removed, "
        "or its options or its directory let it write none");
  return createStringError("process " + Twine(Pid) +
                           " is not writing a profile; build its program with "
                           "footfall-cc, or start it with 'footfall run'");
}

Expected<std::vector<std::string>> findLiveFiles(unsigned Pid) {
  // It may have only just begun.
  constexpr unsigned TriesInASecond = 50;
  return findLiveFiles(Pid, TriesInASecond);
}

} // namespace footfall::cli
