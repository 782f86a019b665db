// It never touches the process, apart from asking /proc about it.

#include "cli/commands/RunningProfile.h"
#include "trace/Reader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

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

/// After "footfall run -- ./prog &", the id that the shell gives is footfall's.
std::optional<std::string> findSupervisedProfile(const Twine &Pid) {
  ErrorOr<std::string> Name = readAbout(Pid, "comm");
  ErrorOr<std::string> Children = readAbout(Pid, "task/" + Pid + "/children");
  if (!Name || *Name != "footfall\n" || !Children)
    return std::nullopt;
  for (StringRef Child : split(StringRef(*Children).trim(), ' '))
    if (ErrorOr<std::string> Maps = readAbout(Child, "maps"))
      if (std::optional<std::string> Path = findProfileIn(*Maps))
        return Path;
  return std::nullopt;
}

/// It leaves a pipe unread.
std::optional<trace::Process> processIn(StringRef Path) {
  if (trace::kindOf(Path) != trace::FileKind::Single)
    return std::nullopt;
  return expectedToStdOptional(trace::readProcess(Path));
}

/// In the order in which they were saved.
std::vector<std::string> findSetsBeside(StringRef Path,
                                        const trace::Process &Wanted) {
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
        Run->Lineage.front() == Wanted.Lineage.front())
      Sets.emplace_back(Run->SaveNumber, Other);
  }
  sort(Sets);
  std::vector<std::string> Paths;
  append_range(Paths, make_second_range(Sets));
  return Paths;
}

} // namespace

FollowedPaths::FollowedPaths(ArrayRef<std::string> Paths, bool AreLive) {
  for (const std::string &Path : Paths) {
    std::optional<trace::Process> Run = processIn(Path);
    All.push_back(
        {Path, Run && (AreLive || Run->IsRunning) ? Run : std::nullopt});
  }
}

std::vector<std::string> FollowedPaths::list() const {
  std::vector<std::string> Paths;
  for (const Followed &Each : All) {
    std::vector<std::string> Sets;
    if (Each.Running)
      Sets = findSetsBeside(Each.Path, *Each.Running);
    if (Sets.empty())
      Sets.push_back(Each.Path);
    append_range(Paths, Sets);
  }
  return Paths;
}

Expected<std::string> findLiveFile(unsigned Pid) {
  ErrorOr<std::string> Maps = readAbout(Twine(Pid), "maps");
  if (!Maps)
    return createStringError(
        Maps.getError() == std::errc::no_such_file_or_directory
            ? "no process has the id " + utostr(Pid) + "; check it with ps"
            : "cannot look into process " + utostr(Pid) + ": " +
                  Maps.getError().message() + "; run as its owner");
  if (std::optional<std::string> Path = findProfileIn(*Maps))
    return *Path;
  if (std::optional<std::string> Path = findSupervisedProfile(Twine(Pid)))
    return *Path;
  if (StringRef(*Maps).contains("/libfootfall_rt.so"))
    return createStringError(
        "process " + Twine(Pid) +
        " has probes, but no profile that can be read; its file was removed, "
        "or its options or its directory let it write none");
  return createStringError("process " + Twine(Pid) +
                           " is not writing a profile; build its program with "
                           "footfall-cc, or start it with 'footfall run'");
}

} // namespace footfall::cli
