// Some code runs before the runtime can, and some languages' runtimes look
// their return addresses up in tables of their own, which the rewriter cannot
// update.

#include "rewrite/Suitability.h"
#include "rewrite/elf/RuntimeLink.h"

#include "footfall/abi/ProbeABI.h"

using namespace llvm;
using namespace llvm::ELF;

namespace footfall::rewrite {

static constexpr struct {
  StringLiteral Language, Section, Symbol;
} ForeignRuntimes[] = {{"Go", ".note.go.buildid", "runtime.pclntab"},
                       {"Go", ".gopclntab", "_cgo_topofstack"},
                       {"OCaml", "", "caml_frametable"},
                       {"Haskell", "", "stg_upd_frame_info"},
                       {"V8", "", "v8_Default_embedded_blob_code_"}};

Probes probesIn(const ElfFile &File) {
  return File.findSection(TextSection)             ? Probes::Rewritten
         : File.findSection(FOOTFALL_UNIT_SECTION) ? Probes::Compiled
                                                   : Probes::None;
}

Error checkSuitability(const ElfFile &File, ArrayRef<Symbol> Symbols) {
  if (probesIn(File) == Probes::Rewritten)
    return File.error(
        "it has been instrumented already; start from the original");
  StringRef Name = File.dynamicString(File.tag(DT_SONAME));
  if (Name == "libc.so.6" || Name.starts_with("ld-linux") ||
      Name == RuntimeName)
    return File.error(
        "Footfall's runtime runs on this library, so it cannot "
        "take probes; calls into it are counted and timed anyway");

  auto Defines = [&](StringRef Wanted) {
    return any_of(Symbols, [&](const Symbol &S) { return S.Name == Wanted; });
  };
  if (Defines(FOOTFALL_ENTER))
    return File.error("it has Footfall's static runtime in it; link it without "
                      "--footfall-runtime=static");
  for (auto [Language, Section, Symbol] : ForeignRuntimes)
    if ((!Section.empty() && File.findSection(Section)) || Defines(Symbol))
      return File.error("it has " + Language +
                        " code, whose garbage collector "
                        "would not know the moved functions");
  return Error::success();
}

} // namespace footfall::rewrite
