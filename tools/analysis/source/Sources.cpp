// Without a digest, a file counts as changed if it is newer than the run. A
// copy or a fresh checkout looks the same, so the warning says "may".

#include "analysis/source/Sources.h"
#include "instrument/metadata/Digest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

using State = Source::State;

constexpr uint64_t LargestSource = uint64_t{256} << 20;

std::vector<std::string> candidatesFor(const profile::File &F,
                                       const PathMap &Map) {
  std::vector<std::string> Paths;
  for (const auto &[From, To] : Map)
    if (StringRef Rest = F.Path;
        Rest.consume_front(StringRef(From).rtrim('/')) &&
        (Rest.empty() || Rest.starts_with("/")))
      Paths.push_back((To.empty() ? "." : To) + Rest.str());
  Paths.push_back(F.Path);
  if (F.Name != F.Path)
    Paths.push_back(F.Name);
  return Paths;
}

bool isNewerThanRun(const Profile &P, const sys::fs::file_status &Status) {
  return any_of(P.Sets, [&](const profile::Set &S) {
    return S.Run.StartNs &&
           Status.getLastModificationTime() >
               sys::TimePoint<>(std::chrono::nanoseconds(S.Run.StartNs));
  });
}

Source check(const profile::File &F, StringRef Path, StringRef Text,
             bool IsNewer) {
  Source Found{State::Changed, Path.str(), Text.str()};
  MD5::MD5Result Digest = MD5::hash(arrayRefFromStringRef(Text));
  if (F.Digests.empty() && !IsNewer)
    Found.Is = State::Unchecked;
  else if (F.Digests.empty())
    Found.Warning =
        "The source is newer than the profile, and may have changed "
        "since the build; figures may be beside the wrong lines.";
  else if (is_contained(F.Digests, metadata::Outdated))
    Found.Warning = "The source was modified after it was compiled, and may "
                    "have changed; figures may be beside the wrong lines.";
  else if (!is_contained(F.Digests, toStringRef(Digest)))
    Found.Warning = "The source has changed since the build, so figures may be "
                    "beside the wrong lines.";
  else if (F.Digests.size() > 1)
    Found.Warning = "The source changed between the builds of this profile's "
                    "code, so some figures may be beside the wrong lines.";
  else
    Found.Is = State::Same;
  return Found;
}

} // namespace

Source findSource(const Profile &P, Index File, const PathMap &Map,
                  function_ref<bool(StringRef)> MayRead) {
  return findSource(P, P.Files[File], Map, MayRead);
}

Source findSource(const Profile &P, const profile::File &F, const PathMap &Map,
                  function_ref<bool(StringRef)> MayRead) {
  Source Best;
  auto Consider = [&](Source Found) {
    if (Best.Is == State::Missing || Found.Is != State::Changed)
      Best = std::move(Found);
    return Best.Is != State::Changed;
  };
  if (F.Text && Consider(check(F, "", *F.Text, /*IsNewer=*/false)))
    return Best;

  for (const std::string &Path : candidatesFor(F, Map)) {
    SmallString<256> Real;
    sys::fs::file_status Status;
    if (sys::fs::real_path(Path, Real) || (MayRead && !MayRead(Real)) ||
        sys::fs::status(Real, Status) || !sys::fs::is_regular_file(Status) ||
        Status.getSize() > LargestSource)
      continue;
    // As much as its size says: some files in /proc never end.
    auto Buffer = MemoryBuffer::getFileSlice(Real, Status.getSize(), 0,
                                             /*IsVolatile=*/true);
    if (Buffer && Consider(check(F, Path, (*Buffer)->getBuffer(),
                                 isNewerThanRun(P, Status))))
      break;
  }
  if (Best.Is == State::Missing)
    Best.Warning = "The source is not at " + F.Path +
                   "; say where it is with --source-map OLD=NEW.";
  return Best;
}

} // namespace footfall::analysis
