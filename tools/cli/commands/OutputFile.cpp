// Writes a file that has no name until it is whole, so that not even SIGKILL
// leaves a part behind. It is private, like the profiles whose command lines it
// may hold.
//
// llvm::writeToOutput would put a file in the place of a device or a link, and
// abort on a full disk.

#include "cli/commands/OutputFile.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace footfall::cli {
namespace {

using Writer = function_ref<bool(raw_fd_ostream &)>;

constexpr unsigned Private = 0600;
constexpr StringLiteral PartSuffix = ".part-%%%%%%";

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

/// For a file system that has no nameless files.
Error writeAndRename(StringRef Target, Writer Write) {
  // It is removed on an interrupt, too.
  Expected<sys::fs::TempFile> File =
      sys::fs::TempFile::create(Target + PartSuffix, Private);
  if (!File)
    return File.takeError();
  raw_fd_ostream Out(File->FD, /*shouldClose=*/false);
  if (Error E = writeAll(Out, Write))
    return joinErrors(std::move(E), File->discard());
  return File->keep(Target);
}

std::error_code giveName(const std::string &Nameless, StringRef Target) {
  auto LinkTo = [&](const Twine &Name) {
    return linkat(AT_FDCWD, Nameless.c_str(), AT_FDCWD, Name.str().c_str(),
                  AT_SYMLINK_FOLLOW) == 0
               ? std::error_code()
               : errnoAsErrorCode();
  };
  std::error_code Code = LinkTo(Target);
  if (Code != std::errc::file_exists)
    return Code;
  // Only a rename can replace a file.
  SmallString<16> Suffix;
  do
    sys::fs::createUniquePath(PartSuffix, Suffix, /*MakeAbsolute=*/false);
  while ((Code = LinkTo(Target + Suffix)) == std::errc::file_exists);
  if (!Code && (Code = sys::fs::rename(Target + Suffix, Target)))
    std::ignore = sys::fs::remove(Target + Suffix);
  return Code;
}

Error writeWhole(StringRef Path, Writer Write) {
  SmallString<256> Target;
  if (sys::fs::real_path(Path, Target))
    Target = Path;
  SmallString<256> Directory = sys::path::parent_path(Target);
  sys::path::append(Directory, ".");
  constexpr StringLiteral Descriptors = "/proc/self/fd/";
  int File =
      sys::fs::exists(Descriptors)
          ? open(Directory.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, Private)
          : -1;
  if (File < 0)
    return writeAndRename(Target, Write);
  raw_fd_ostream Out(File, /*shouldClose=*/true);
  if (Error E = writeAll(Out, Write))
    return E;
  return errorCodeToError(giveName((Descriptors + Twine(File)).str(), Target));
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
  if (Error E =
          IsSpecial ? writeDirectly(Path, Attempt) : writeWhole(Path, Attempt))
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
