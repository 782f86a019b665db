// The build tree has the same shape as an installed one, so one rule finds the
// runtime in both.

#include "cli/Rewriting.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace footfall::cli {

Option granularityOption(std::string &Value) {
  return {"--granularity",
          "function (default), or block for lines and cycles",
          &Value,
          "LEVEL",
          {"function", "block"}};
}

Expected<std::string> findRuntimeDirectory() {
  std::string Self = sys::fs::getMainExecutable("footfall", nullptr);
  SmallString<256> Directory(
      sys::path::parent_path(sys::path::parent_path(Self)));
  sys::path::append(Directory, "lib", "footfall");
  if (!sys::fs::exists(Directory + "/libfootfall_rt.so"))
    return createStringError(Directory + "/libfootfall_rt.so is missing; "
                                         "install Footfall again");
  return Directory.str().str();
}

std::string describe(const rewrite::LeftAlone &Function) {
  return "left '" + Function.Name + "' alone: " + Function.Reason;
}

} // namespace footfall::cli
