// llvm::writeToOutput would put a file in the place of a device or a link, and
// abort on a full disk.

#include "cli/OutputFile.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace footfall::cli {
namespace {

using Writer = function_ref<bool(raw_fd_ostream &)>;

Error writeAll(raw_fd_ostream &Out, Writer Write) {
  bool IsDone = Write(Out);
  Out.flush();
  std::error_code Code = Out.error();
  Out.clear_error();
  return errorCodeToError(
      IsDone ? Code : std::make_error_code(std::errc::operation_canceled));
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

Error tryToWriteOutput(StringRef Path,
                       function_ref<Error(raw_fd_ostream &)> Write) {
  if (Path == "-")
    return Write(outs());
  std::optional<std::string> Fault;
  auto Attempt = [&](raw_fd_ostream &Out) {
    if (Error E = Write(Out))
      Fault = toString(std::move(E));
    return !Fault;
  };
  bool IsSpecial = sys::fs::exists(Path) && !sys::fs::is_regular_file(Path);
  if (Error E = IsSpecial ? writeDirectly(Path, Attempt)
                          : writeAndRename(Path, Attempt))
    return createStringError(Fault.value_or(
        ("cannot write " + Path + ": " + toString(std::move(E))).str()));
  return Error::success();
}

Error writeOutput(StringRef Path, function_ref<void(raw_fd_ostream &)> Write) {
  return tryToWriteOutput(Path, [&](raw_fd_ostream &Out) {
    Write(Out);
    return Error::success();
  });
}

} // namespace footfall::cli
