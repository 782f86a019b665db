// A file of another build would give wrong names, so none are given then. perf
// keeps a copy of each by its build id, which outlasts a rebuild.

#include "input/perf/Binaries.h"
#include "names/Addresses.h"
#include "object/DebugFile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <unistd.h>

using namespace llvm;
using footfall::imports::PerfSamples;
using footfall::objects::Address;
using footfall::objects::containing;
using footfall::objects::ElfFile;
using footfall::objects::Vdso;

namespace footfall::input::perf {

/// A linker makes a new file, which may get the old one's inode again.
static bool seemsUnchanged(StringRef Path, const Build &Wanted) {
  if (Path == Vdso)
    return Wanted.IsOfRunningKernel;
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !sys::fs::is_regular_file(Status) ||
      (Wanted.Inode && Status.getUniqueID().getFile() != Wanted.Inode) ||
      (Wanted.Recorded && Status.getLastModificationTime() > *Wanted.Recorded))
    return false;
  // It stays as it is on a file system that has none.
  auto Generation = static_cast<uint32_t>(Wanted.Generation);
  if (int Fd = -1; Generation && !sys::fs::openFileForRead(Path, Fd)) {
    uint64_t Room = Generation;
    ioctl(Fd, FS_IOC_GETVERSION, &Room);
    close(Fd);
    return static_cast<uint32_t>(Room) == Generation;
  }
  return true;
}

static std::optional<ElfFile> findBuild(StringRef Path, const Build &Wanted) {
  StringRef BuildId = Wanted.Id;
  if (BuildId.empty())
    return seemsUnchanged(Path, Wanted) ? objects::openMapped(Path)
                                        : std::nullopt;
  SmallString<256> Copy;
  sys::path::home_directory(Copy);
  sys::path::append(Copy, ".debug/.build-id", BuildId.take_front(2),
                    BuildId.drop_front(2), Path == Vdso ? "vdso" : "elf");
  // Older versions of perf pad a short id with zeroes.
  for (StringRef Each : {Path, Copy.str()})
    if (std::optional<ElfFile> File = objects::openMapped(Each);
        File && StringRef(objects::buildIdOf(*File))
                        .take_front(BuildId.size())
                        .rtrim('0') == BuildId.rtrim('0'))
      return File;
  return std::nullopt;
}

Binary::Binary(StringRef Path, const Build &Wanted) : Path(Path) {
  std::optional<ElfFile> File = findBuild(Path, Wanted);
  if (!File)
    return;
  const ElfFile &In = Code.emplace(std::move(*File)).File;
  if (const objects::Section *S = In.findSection(".eh_frame"))
    Frames = rewrite::CallFrames::read(In.contents(*S), S->sh_addr);
  if (Frames)
    for (const rewrite::Fde &Entry : Frames->entries())
      Entries[Entry.Begin] = {Entry.End, &Entry};
}

std::string Binary::buildId() const {
  return Code ? objects::buildIdOf(Code->File) : "";
}

std::optional<Address> Binary::addressOf(uint64_t Offset) const {
  if (Code)
    for (const objects::Segment &S : Code->File.segments())
      if (S.p_type == ELF::PT_LOAD && Offset - S.p_offset < S.p_filesz)
        return S.p_vaddr + (Offset - S.p_offset);
  return std::nullopt;
}

Rule Binary::ruleAt(uint64_t Offset) {
  std::optional<Address> At = addressOf(Offset);
  auto *Found = At ? containing(Entries, *At) : nullptr;
  if (!At || !Found)
    return {};
  auto &[End, Entry, Rows] = Found->second;
  if (Rows.empty())
    Rows = rowsOf(*Entry);
  return {Rows.empty() ? nullptr : &rowAt(Rows, *At),
          Entry->Common->IsSignalFrame};
}

void Binary::addLines(Address At, PerfSamples::Frame &To) {
  if (!Code)
    return;
  Code->Debug.beginFunction(At);
  for (const metadata::Location &L :
       Code->Debug.chainOf(Code->Debug.locationOf(At))) {
    To.Where = {L.File.str(), L.Line};
    if (L.InlinedAt)
      To.Inlined.insert(To.Inlined.begin(), {L.InlinedName.str(), To.Where});
  }
}

PerfSamples::Frame Binary::describe(uint64_t Offset) {
  PerfSamples::Frame Result{.Symbol = imports::UnknownFunction.str(),
                            .Module = Path};
  std::optional<Address> At = addressOf(Offset);
  if (!At || !Code)
    return Result;
  const objects::Section *In = Code->File.sectionAt(*At);
  // A signal handler returns to a function's start, whose table begins a byte
  // sooner.
  const auto *Table = containing(Entries, *At);
  *At += Table && Table->second.Entry->Common->IsSignalFrame;
  if (const auto *Found = containing(Code->functions(), *At)) {
    const objects::Symbol &Owner = *Found->second.Owner;
    objects::Origin From = Code->Debug.originOf(Owner.Value);
    Result.Symbol = Owner.Name;
    Result.Name = Code->nameOf(Found->second, From);
    Result.Definition = {From.File.str(), From.Line};
  } else if (In && Code->File.nameOf(*In).starts_with(".plt")) {
    Result.Symbol = "[plt]";
  } else if (Table) {
    Result.Symbol = names::nameForAddress(Path, Table->first);
  }
  addLines(*At, Result);
  return Result;
}

} // namespace footfall::input::perf
