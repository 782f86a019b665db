// Looks for the first probe ABI's names. This runs on every input of every
// link, so it reads only the tables of names, never the code or its DWARF.

#include "instrument/metadata/RetiredFiles.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace footfall::metadata {
namespace {

/// Every object that the pass compiled defines this.
constexpr StringLiteral Constructor = "__footfall_constructor_v1";
constexpr StringLiteral UnitSection = "footfall_units_v1";
/// Every rewritten file imports this.
constexpr StringLiteral Loader = "__footfall_load_v1";

Expected<bool> isRetiredElf(StringRef Bytes) {
  Expected<object::ELF64LEFile> File = object::ELF64LEFile::create(Bytes);
  if (!File)
    return File.takeError();
  object::ELF64LE::ShdrRange Sections;
  StringRef Names;
  if (Error E = File->sections().moveInto(Sections))
    return E;
  if (Error E = File->getSectionStringTable(Sections).moveInto(Names))
    return E;
  for (const object::ELF64LE::Shdr &Section : Sections) {
    if (Names.substr(Section.sh_name).starts_with(UnitSection))
      return true;
    if (Section.sh_type != ELF::SHT_DYNSYM)
      continue;
    object::ELF64LE::SymRange Symbols;
    StringRef Strings;
    if (Error E = File->symbols(&Section).moveInto(Symbols))
      return E;
    if (Error E = File->getStringTableForSymtab(Section).moveInto(Strings))
      return E;
    for (const object::ELF64LE::Sym &Symbol : Symbols)
      if (Symbol.isUndefined() &&
          Strings.substr(Symbol.st_name).starts_with(Loader))
        return true;
  }
  return false;
}

/// The first member lists the symbols that the others define. object::Archive
/// would bring all of LLVM's IR into the wrappers.
StringRef indexOf(StringRef Archive) {
  constexpr size_t NameAt = 8, SizeAt = 56, SizeLength = 10, DataAt = 68;
  uint64_t Size = 0;
  if (!Archive.substr(NameAt).starts_with("/") ||
      Archive.substr(SizeAt, SizeLength).rtrim().getAsInteger(10, Size))
    return {};
  return Archive.substr(DataAt, Size);
}

bool isRetired(StringRef Bytes) {
  if (Bytes.starts_with(ELF::ElfMagic))
    return expectedToStdOptional(isRetiredElf(Bytes)).value_or(false);
  file_magic Kind = identify_magic(Bytes);
  return (Kind == file_magic::archive &&
          indexOf(Bytes).contains(Constructor)) ||
         (Kind == file_magic::bitcode && Bytes.contains(Constructor));
}

} // namespace

Error checkNotRetired(StringRef Path) {
  // Reading a pipe would take the input away.
  if (!sys::fs::is_regular_file(Path))
    return Error::success();
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File || !isRetired((*File)->getBuffer()))
    return Error::success();
  return createStringError(Path +
                           " has probes from an older Footfall; rebuild it");
}

} // namespace footfall::metadata
