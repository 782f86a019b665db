// The build tree has the same shape as an installed one, so one rule finds the
// runtime in both.

#include "cli/options/Rewriting.h"
#include "instrument/metadata/Patterns.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace footfall::cli {

std::string privateDirectory() {
  std::string Self = sys::fs::getMainExecutable("footfall", nullptr);
  SmallString<256> Directory(
      sys::path::parent_path(sys::path::parent_path(Self)));
  sys::path::append(Directory, "lib", "footfall");
  return Directory.str().str();
}

void ProbeOptions::declare(std::vector<Option> &Options) {
  Options.push_back({"--granularity",
                     "function (default), or block for lines and cycles",
                     &Granularity,
                     "LEVEL",
                     {"function", "block"}});
  Options.push_back(
      {"--mode",
       "profile (default), or timeline for every entry and exit too",
       &Mode,
       "MODE",
       {"profile", "timeline"}});
  Options.push_back(
      {"--untimed-below",
       "Leave loop-free functions of fewer instructions out of the timeline",
       &UntimedBelow, "N"});
  Options.push_back(
      {"--include",
       "Only functions with this name, or in this src:PATH; repeatable",
       &Include, "GLOB"});
  Options.push_back(
      {"--exclude",
       "Not functions with this name, or in this src:PATH; repeatable",
       &Exclude, "GLOB"});
}

Error ProbeOptions::applyTo(rewrite::Options &Wanted) const {
  Wanted.CountBlocks = Granularity == "block";
  Wanted.Timeline = Mode == "timeline";
  Wanted.UntimedBelow = UntimedBelow;
  Wanted.Include = Include;
  Wanted.Exclude = Exclude;
  if (Error E = metadata::Patterns::create(Include, Exclude).takeError())
    return E;

  std::string Directory = privateDirectory();
  if (!sys::fs::exists(Directory + "/libfootfall_rt.so"))
    return createStringError(Directory + "/libfootfall_rt.so is missing; "
                                         "install Footfall again");
  Wanted.RuntimeDirectory = Directory;
  return Error::success();
}

std::string describe(const rewrite::LeftAlone &Function) {
  return "left '" + Function.Name + "' alone: " + Function.Reason;
}

} // namespace footfall::cli
