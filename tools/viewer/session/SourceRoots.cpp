// The current directory is often the home directory, as it is over ssh. So what
// the user did not name leaves out the likes of .ssh and .netrc.

#include "viewer/session/SourceRoots.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace footfall::viewer {
namespace {

std::error_code addRoot(StringRef Path, std::vector<std::string> &Roots) {
  SmallString<256> Real;
  std::error_code Failure = sys::fs::real_path(Path, Real);
  if (!Failure)
    Roots.push_back(Real.str().rtrim('/').str());
  return Failure;
}

} // namespace

Expected<SourceRoots> SourceRoots::make(ArrayRef<std::string> Roots,
                                        analysis::PathMap Map) {
  SourceRoots Result;
  for (const std::string &Root : Roots)
    if (std::error_code Failure = addRoot(Root, Result.Named))
      return createStringError("--source-root " + Root + ": " +
                               Failure.message());
  // Those that do not exist have nothing to allow.
  for (const std::string &To : make_second_range(Map))
    std::ignore = addRoot(To.empty() ? "." : To, Result.Named);
  for (StringRef Usual : {".", "/usr/include"})
    std::ignore = addRoot(Usual, Result.Implied);
  // Starting in "/" is no way of saying that everything may be read.
  erase(Result.Implied, "");
  Result.Map = std::move(Map);
  return Result;
}

bool SourceRoots::allows(StringRef Path) const {
  auto IsBelow = [&](StringRef Root) {
    return Path == Root || (Path.starts_with(Root) && Path[Root.size()] == '/');
  };
  return any_of(Named, IsBelow) || any_of(Implied, [&](StringRef Root) {
           return IsBelow(Root) && !Path.substr(Root.size()).contains("/.");
         });
}

analysis::Source SourceRoots::find(const analysis::Profile &P,
                                   const profile::File &File) const {
  bool WasRefused = false;
  analysis::Source Found =
      analysis::findSource(P, File, Map, [&](StringRef Path) {
        WasRefused |= !allows(Path);
        return allows(Path);
      });
  if (WasRefused && Found.Is == analysis::Source::State::Missing)
    Found.Warning = File.Path +
                    " is outside the source roots. If you trust this profile, "
                    "allow its directory with --source-root DIR.";
  return Found;
}

} // namespace footfall::viewer
