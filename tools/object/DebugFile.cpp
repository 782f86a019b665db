// The places and the checks are those of GDB's manual, "Debugging Information
// in Separate Files". A file from another build would give wrong names, and
// wrong bounds for functions.

#include "object/DebugFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace footfall::objects {
namespace {

/// A name, padding and a checksum. Empty if there is none.
StringRef debugLinkOf(const ElfFile &File) {
  const Section *Link = File.findSection(".gnu_debuglink");
  return Link && Link->sh_size >= 8 ? File.contents(*Link) : "";
}

bool matches(const ElfFile &Program, const ElfFile &Debug) {
  if (std::string Id = buildIdOf(Program); !Id.empty())
    return Id == buildIdOf(Debug);
  if (StringRef Link = debugLinkOf(Program); !Link.empty())
    return support::endian::read32le(Link.end() - 4) ==
           crc32(arrayRefFromStringRef(Debug.buffer().getBuffer()));
  const Section *Code = Program.findSection(".text"),
                *Described = Debug.findSection(".text");
  return Code && Described && Code->sh_addr == Described->sh_addr &&
         Code->sh_size == Described->sh_size;
}

std::vector<std::string> usualPlaces(const ElfFile &Program) {
  std::vector<std::string> Places;
  if (std::string Path = packagedDebugFile(buildIdOf(Program)); !Path.empty())
    Places.push_back(Path);
  StringRef Name = debugLinkOf(Program).split('\0').first;
  SmallString<256> Real;
  if (Name.empty() || sys::fs::real_path(Program.path(), Real))
    return Places;
  StringRef Directory = sys::path::parent_path(Real);
  Places.push_back((Directory + "/" + Name).str());
  Places.push_back((Directory + "/.debug/" + Name).str());
  Places.push_back((PackagedDebugFiles + Directory + "/" + Name).str());
  return Places;
}

} // namespace

std::string packagedDebugFile(StringRef BuildId) {
  return BuildId.size() <= 2
             ? ""
             : (PackagedDebugFiles + "/.build-id/" + BuildId.substr(0, 2) +
                "/" + BuildId.substr(2) + ".debug")
                   .str();
}

std::string buildIdInNotes(StringRef Notes) {
  DataExtractor In(Notes, /*IsLittleEndian=*/true, sizeof(Address));
  DataExtractor::Cursor At(0);
  StringRef Id;
  while (At && Id.empty()) {
    uint32_t NameSize = In.getU32(At), Size = In.getU32(At),
             Type = In.getU32(At);
    StringRef Name = In.getBytes(At, alignTo(NameSize, 4)).rtrim('\0');
    StringRef Value = In.getBytes(At, Size);
    In.skip(At, alignTo(Size, 4) - Size);
    Id = Name == "GNU" && Type == ELF::NT_GNU_BUILD_ID ? Value : "";
  }
  consumeError(At.takeError());
  return toHex(Id, /*LowerCase=*/true);
}

std::string buildIdOf(const ElfFile &File) {
  for (const Section &S : File.sections())
    if (S.sh_type == ELF::SHT_NOTE)
      if (std::string Id = buildIdInNotes(File.contents(S)); !Id.empty())
        return Id;
  return "";
}

Expected<std::optional<ElfFile>> openDebugFile(const ElfFile &Program,
                                               StringRef Given) {
  if (!Given.empty()) {
    Expected<ElfFile> Debug = ElfFile::open(Given);
    if (Debug && !matches(Program, *Debug))
      return Debug->error("it is not from the same build as " + Program.path());
    return Debug;
  }
  if (Program.findSection(".debug_info"))
    return std::nullopt;
  for (const std::string &Place : usualPlaces(Program))
    if (std::optional<ElfFile> Debug = expectedToOptional(ElfFile::open(Place));
        Debug && matches(Program, *Debug))
      return Debug;
  return std::nullopt;
}

} // namespace footfall::objects
