// A directory stands for every .footfall file below it, and for the files right
// in it that are profiles under another name. If it has none of those, it
// stands for the files of other tools that are right in it.
//
// A run is a profiled process with no profiled ancestor, and all that descend
// from it. The newest run is the one that started last, together with the other
// ranks of its job. A merged file is no run, and is taken only if there is
// none.

#include "input/Inputs.h"
#include "import/Import.h"
#include "input/Job.h"
#include "instrument/metadata/Digest.h"
#include "trace/Reader.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <map>
#include <set>

using namespace llvm;
using footfall::metadata::modificationTime;

namespace footfall::input {
namespace {

using Files = std::vector<std::string>;

bool isImport(StringRef Path) {
  // perf keeps its previous run under that name.
  if (Path.ends_with(".data.old"))
    return false;
  imports::Likeness Mark = imports::recognise(startOf(Path));
  return Mark == imports::Likeness::Strong ||
         (Mark == imports::Likeness::Weak &&
          (Path.contains(".folded") || Path.contains(".collapsed")));
}

Expected<Files> listDirectory(StringRef Directory, bool Recurse) {
  Files Found, Others;
  std::error_code Code;
  sys::fs::recursive_directory_iterator It(Directory, Code, false), End;
  if (Code)
    return createStringError(Directory + ": " + Code.message() +
                             "; check its permissions");
  // A subdirectory that cannot be read is passed over.
  for (; It != End; It.increment(Code)) {
    StringRef Path = sys::path::remove_leading_dotslash(It->path());
    StringRef Name = sys::path::filename(Path);
    if (!Recurse || Code)
      It.no_push();
    if (Name.ends_with(".footfall")
            ? sys::fs::is_regular_file(Path)
            : It.level() == 0 && !Name.starts_with(".footfall-") &&
                  trace::looksLikeProfile(Path))
      Found.push_back(Path.str());
    else if (It.level() == 0 && Recurse)
      Others.push_back(Path.str());
  }
  if (Found.empty())
    copy_if(Others, std::back_inserter(Found), isImport);
  if (Found.empty())
    return createStringError(
        "no profile in " +
        (Directory == "." ? "the current directory" : Directory) +
        "; run a program built with footfall-cc, use 'footfall run', or name a "
        ".footfall file");
  sort(Found);
  return Found;
}

Expected<Files> findNewestRun() {
  Expected<Files> All = listDirectory(".", /*Recurse=*/false);
  if (!All)
    return All.takeError();

  using Key = std::pair<std::string, trace::ProcessId>;
  std::vector<std::pair<std::string, trace::Process>> Readable;
  std::map<Key, uint64_t> Starts;
  Files Unreadable, Merged;
  for (const std::string &Path : *All) {
    if (trace::kindOf(Path) == trace::FileKind::Merged) {
      Merged.push_back(Path);
      continue;
    }
    Expected<trace::Process> Run = trace::readProcess(Path);
    if (!Run) {
      consumeError(Run.takeError());
      Unreadable.push_back(Path);
      continue;
    }
    auto It =
        Starts.try_emplace({Run->Host, Run->Lineage[0]}, Run->StartNs).first;
    It->second = std::min(It->second, Run->StartNs);
    Readable.emplace_back(Path, std::move(*Run));
  }

  // Each process leads to its nearest profiled ancestor. Lineages are short, so
  // the top of a deep run takes several steps.
  std::map<Key, Key> Parents;
  for (const auto &[Path, Run] : Readable)
    for (trace::ProcessId Ancestor : drop_begin(Run.Lineage))
      if (Starts.contains({Run.Host, Ancestor}))
        Parents.try_emplace({Run.Host, Run.Lineage[0]}, Run.Host, Ancestor);
  std::map<std::pair<uint64_t, Key>, RunFiles> Runs;
  for (const auto &[Path, Run] : Readable) {
    Key Top{Run.Host, Run.Lineage[0]};
    for (size_t Steps = 0; Parents.contains(Top) && Steps != Parents.size();
         ++Steps)
      Top = Parents[Top];
    RunFiles &Whole = Runs[{Starts[Top], Top}];
    Whole.Paths.push_back(Path);
    if (Top.second == Run.Lineage[0]) {
      uint64_t Before = Whole.Top.ElapsedNs;
      Whole.Top = Run;
      Whole.Top.StartNs = Starts[Top];
      Whole.Top.ElapsedNs += Before;
    }
  }
  if (Runs.empty() && Unreadable.empty())
    return Files{*max_element(Merged, [](StringRef A, StringRef B) {
      return modificationTime(A) < modificationTime(B);
    })};
  if (Runs.empty())
    return Unreadable;

  Files Newest;
  uint64_t Start = UINT64_MAX;
  SmallVector<RunFiles, 0> InOrder = to_vector<0>(make_second_range(Runs));
  for (const RunFiles *Rank : newestJob(InOrder)) {
    append_range(Newest, Rank->Paths);
    Start = std::min(Start, Rank->Top.StartNs);
  }
  // A bad file that may be part of that run must be refused, not passed over.
  for (const std::string &Path : Unreadable)
    if (modificationTime(Path) >=
        sys::TimePoint<>(std::chrono::nanoseconds(Start)))
      Newest.push_back(Path);
  return Newest;
}

/// With --separate-threads, callgrind leaves an empty file beside those of the
/// threads.
bool isCallgrindStub(StringRef Path, ArrayRef<std::string> All) {
  uint64_t Size;
  return !sys::fs::file_size(Path, Size) && !Size &&
         is_contained(All, Path.str() + "-01");
}

} // namespace

std::string startOf(StringRef Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !sys::fs::is_regular_file(Status))
    return {};
  auto Start = MemoryBuffer::getFileSlice(
      Path, std::min<uint64_t>(Status.getSize(), imports::TellingBytes), 0,
      /*IsVolatile=*/true);
  return Start ? (*Start)->getBuffer().str() : "";
}

Expected<std::vector<InputFile>> findInputs(ArrayRef<std::string> Paths) {
  std::vector<InputFile> Result;
  std::set<sys::fs::UniqueID> Seen;
  auto Add = [&](Expected<Files> Found, bool IsNamed) -> Error {
    if (!Found)
      return Found.takeError();
    for (const std::string &File : *Found)
      if (sys::fs::UniqueID Id;
          sys::fs::getUniqueID(File, Id) || Seen.insert(Id).second)
        Result.push_back({File, IsNamed});
    return Error::success();
  };
  if (Error E = Paths.empty() ? Add(findNewestRun(), false) : Error::success())
    return E;
  for (const std::string &Path : Paths) {
    if (isCallgrindStub(Path, Paths))
      continue;
    if (Error E = sys::fs::is_directory(Path)
                      ? Add(listDirectory(Path, /*Recurse=*/true), false)
                      : Add(Files{Path == "-" ? "/dev/stdin" : Path}, true))
      return E;
  }
  return Result;
}

Expected<Cases> findCases(StringRef Directory) {
  SmallString<128> Top;
  if (std::error_code Code = sys::fs::real_path(Directory, Top))
    return createStringError(Directory + ": " + Code.message());
  Expected<Files> All = listDirectory(Top, /*Recurse=*/true);
  if (!All)
    return All.takeError();
  Cases Names;
  for (const std::string &Path : *All)
    Names[sys::path::parent_path(Path).substr(Top.size() + 1).str()].push_back(
        Path);
  if (Names.contains(""))
    return createStringError(Directory + " has a profile that is of no case; "
                                         "give each case a directory in it");
  return Names;
}

} // namespace footfall::input
