// A process names a file by a path and by its device and inode. If the path
// means another file here, as it may after chroot, the file is not covered.

#include "run/Coverage.h"
#include "instrument/metadata/RetiredFiles.h"
#include "run/Program.h"
#include "run/SystemLibraries.h"

#include "llvm/Support/FileSystem.h"

#include <cstring>
#include <elf.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace footfall::run {
namespace {

FileId identify(const Twine &Path) {
  sys::fs::UniqueID Id(0, 0);
  if (sys::fs::getUniqueID(Path, Id))
    return {};
  return {Id.getDevice(), Id.getFile()};
}

std::string realPath(const std::string &Path) {
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? Path : Real.str().str();
}

/// The loader also tries files that it will pass over or refuse, such as 32-bit
/// libraries and linker scripts.
bool isForThisMachine(const std::string &Path) {
  Descriptor File(open(Path.c_str(), O_RDONLY | O_CLOEXEC));
  Elf64_Ehdr Header{};
  return read(File.get(), &Header, sizeof(Header)) == sizeof(Header) &&
         std::memcmp(Header.e_ident, ELFMAG, SELFMAG) == 0 &&
         Header.e_ident[EI_CLASS] == ELFCLASS64 &&
         Header.e_machine == EM_X86_64;
}

} // namespace

Coverage::Coverage(const Request &Wanted)
    : Source(Wanted.Probes), CoversSystem(Wanted.CoversSystem) {}

Error Coverage::prepareProgram(const std::string &Path) {
  Program = realPath(Path);
  ProgramFile = Descriptor(open(Path.c_str(), O_PATH | O_CLOEXEC));
  ProgramId = identify(Path);
  if (Error E = metadata::checkNotRetired(Path))
    return E;
  Expected<rewrite::Inspection> Facts = rewrite::inspect(Path);
  if (!Facts)
    return Facts.takeError();
  if (Facts->Has != rewrite::Probes::None)
    return Error::success();
  if (!Facts->IsProgram)
    return createStringError(Path + ": it is a library; name a program that "
                                    "loads it");
  if (Error E = checkUnprivileged(Path))
    return E;
  Expected<Copy> Made = Source.get(Program);
  if (!Made)
    return Made.takeError();
  ProgramCopy = Made->Path;
  Skipped[Program] = std::move(Made->Skipped);
  return Error::success();
}

std::string Coverage::copyOf(const std::string &Path) {
  Expected<Copy> Made = Source.get(Path);
  if (!Made) {
    noteFailure(Path, toString(Made.takeError()));
    return {};
  }
  Skipped[Path] = std::move(Made->Skipped);
  return Made->Path;
}

std::optional<std::string> Coverage::coverProgram(const std::string &Path,
                                                  FileId File) {
  if (File != ProgramId && Path != Program)
    return std::nullopt;
  ProgramHasAsked = true;
  // It may have been rebuilt, or removed, since the run began.
  if (identify(Program) == File)
    return copyOf(Program);
  return File == ProgramId ? std::optional(ProgramCopy) : std::nullopt;
}

std::string Coverage::coverLibrary(const std::string &Path, FileId File,
                                   bool IsOnRunPath) {
  std::string Real = realPath(Path);
  if (isNeverInstrumented(Path) || isNeverInstrumented(Real) ||
      (!CoversSystem && isSystemLibrary(Real, Program, IsOnRunPath)))
    return {};
  if (identify(Real) != File) {
    noteFailure(Path, "only the program's process can reach it by that name");
    return {};
  }
  return isForThisMachine(Real) ? copyOf(Real) : "";
}

void Coverage::noteFailure(const std::string &Path, StringRef Reason) {
  Reason.consume_front(Path + ": ");
  // A path in /proc/self is not for this process to resolve.
  Failures.try_emplace(Path.starts_with("/proc/") ? Path : realPath(Path),
                       Reason);
}

void Coverage::describe(Outcome &Out) const {
  auto AddSkipped = [&](bool OfProgram) {
    for (const auto &[Path, Functions] : Skipped)
      if ((Path == Program) == OfProgram && !Functions.empty())
        Out.Skipped.push_back({Path, Functions});
  };
  AddSkipped(true);
  AddSkipped(false);
  for (const auto &[Path, Reason] : Failures)
    Out.Failures.push_back({Path, Reason, Path == Program});
  if (!ProgramCopy.empty() && !ProgramHasAsked && WIFEXITED(Out.WaitStatus))
    Out.Failures.push_back(
        {Program, "its loader did not start Footfall's agent", true});
}

} // namespace footfall::run
