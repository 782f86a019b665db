// The well-known tools give their checks well-known names. A script written by
// hand can choose any, so there the script's own name decides.
//
// A check still gets its probes and the runtime: it has to fail wherever the
// real build would, and it may use instrumented libraries.

#include "ConfigureChecks.h"
#include "Ancestors.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace footfall::driver {
namespace {

constexpr StringLiteral CheckPaths = "/conftest(\\.[^/]*)?$"        // Autoconf
                                     "|/cmTC_[0-9a-f]+$"            // CMake
                                     "|/meson-private/"             // Meson
                                     "|/\\.sconf_temp/"             // SCons
                                     "|/\\.?conf_check_[0-9a-f]+/"; // Waf

bool runsConfigureScript(const Ancestor &Process) {
  auto Script = find_if(Process.Arguments,
                        [](StringRef Word) { return !Word.starts_with("-"); });
  return Script != Process.Arguments.end() &&
         Regex("/((ba|da|k|mk|z)?sh|busybox|perl[0-9.]*|python[0-9.]*)$")
             .match(Process.Program) &&
         Regex("(^|/)[Cc]onfigure(\\.sh|\\.pl)?$").match(*Script);
}

} // namespace

bool linksConfigureCheck(const Facts &Line) {
  // libtool copies the objects of a trial "-shared -v" into every C++ link.
  if (Line.MakesLibrary)
    return false;
  SmallString<256> Path(Line.Output);
  return (!sys::fs::make_absolute(Path) && Regex(CheckPaths).match(Path)) ||
         any_of(findAncestors(), runsConfigureScript);
}

} // namespace footfall::driver
