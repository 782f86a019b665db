// Each file goes where man, bash and zsh look for it under a prefix.

#include "cli/help/SharedFiles.h"
#include "cli/help/Completion.h"
#include "cli/help/Manual.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace footfall::cli {

Error writeSharedFiles(CommandList All, StringRef Share) {
  auto Write = [&](const Twine &Name, auto Writer, auto &Subject) -> Error {
    std::string Path = (Share + "/" + Name).str();
    if (std::error_code Problem = sys::fs::create_directories(
            sys::path::parent_path(Path), true, sys::fs::all_all))
      return createFileError(Path, Problem);
    return writeToOutput(Path, [&](raw_ostream &Out) {
      Writer(Subject, Out);
      return Error::success();
    });
  };
  for (const std::unique_ptr<Command> &C : All)
    if (Error E = Write("man/man1/footfall-" + C->name() + ".1",
                        writeCommandPage, *C))
      return E;
  if (Error E = Write("man/man1/footfall.1", writeOverviewPage, All))
    return E;
  if (Error E = Write("bash-completion/completions/footfall",
                      writeBashCompletion, All))
    return E;
  return Write("zsh/site-functions/_footfall", writeZshCompletion, All);
}

} // namespace footfall::cli
