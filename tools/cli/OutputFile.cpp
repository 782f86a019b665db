// llvm::writeToOutput would put a file in the place of a device or a link, and
// abort on a full disk.

#include "cli/OutputFile.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace footfall::cli {
namespace {

using Writer = function_ref<void(raw_fd_ostream &)>;

Error writeAll(raw_fd_ostream &Out, Writer Write) {
  Write(Out);
  Out.flush();
  std::error_code Code = Out.error();
  Out.clear_error();
  return errorCodeToError(Code);
}

Error writeDirectly(StringRef Path, Writer Write) {
  std::error_code Code;
  raw_fd_ostream Out(Path, Code);
  return Code ? errorCodeToError(Code) : writeAll(Out, Write);
}

Error writeAndRename(StringRef Path, Writer Write) {
  SmallString<256> Target;
  if (sys::fs::real_path(Path, Target))
    Target = Path;
  // It is removed on an interrupt, too.
  Expected<sys::fs::TempFile> File =
      sys::fs::TempFile::create(Target + ".part-%%%%%%");
  if (!File)
    return File.takeError();
  raw_fd_ostream Out(File->FD, /*shouldClose=*/false);
  if (Error E = writeAll(Out, Write))
    return joinErrors(std::move(E), File->discard());
  return File->keep(Target);
}

} // namespace

Error writeOutput(StringRef Path, Writer Write) {
  if (Path == "-") {
    Write(outs());
    return Error::success();
  }
  bool IsSpecial = sys::fs::exists(Path) && !sys::fs::is_regular_file(Path);
  if (Error E =
          IsSpecial ? writeDirectly(Path, Write) : writeAndRename(Path, Write))
    return createStringError("cannot write " + Path + ": " +
                             toString(std::move(E)));
  return Error::success();
}

} // namespace footfall::cli
