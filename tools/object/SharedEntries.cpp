// The section .gnu_debugaltlink has the shared file's path and its build id.
// DWARF 5 has .debug_sup for that, with a version and a flag before the path.

#include "object/SharedEntries.h"
#include "object/DebugFile.h"
#include "object/MappedFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace footfall::objects {

std::optional<ElfFile> openSharedEntries(const ElfFile &File) {
  constexpr size_t BeforePath = 3;
  const Section *Link = File.findSection(".gnu_debugaltlink"),
                *Standard = File.findSection(".debug_sup");
  if (!Link && !Standard)
    return std::nullopt;
  auto [Name, Id] = (Link ? File.contents(*Link)
                          : File.contents(*Standard).substr(BeforePath))
                        .split('\0');
  SmallString<256> Path;
  if (sys::path::is_relative(Name) && !sys::fs::real_path(File.path(), Path))
    sys::path::remove_filename(Path);
  sys::path::append(Path, Name);
  const std::string Hex = toHex(Id, /*LowerCase=*/true);
  for (const std::string &Each : {Path.str().str(), packagedDebugFile(Hex)}) {
    std::optional<ElfFile> Found = openMapped(Each);
    const Section *Own = Found ? Found->findSection(".debug_sup") : nullptr;
    if (Found && (Link ? buildIdOf(*Found) == Hex
                       : Own && Found->contents(*Own).ends_with(Id)))
      return Found;
  }
  return std::nullopt;
}

std::unique_ptr<DWARFContext>
openDwarf(const ElfFile &File, std::unique_ptr<object::ObjectFile> &Object) {
  Object =
      expectedToOptional(object::ObjectFile::createELFObjectFile(File.buffer()))
          .value_or(nullptr);
  return Object ? DWARFContext::create(
                      *Object, DWARFContext::ProcessDebugRelocations::Ignore,
                      nullptr, "", consumeError, consumeError)
                : nullptr;
}

SharedEntries::SharedEntries(const ElfFile &File)
    : Shared(openSharedEntries(File)) {
  if (Shared)
    Context = openDwarf(*Shared, Object);
}

DWARFDie SharedEntries::follow(DWARFDie Die, Attribute Name) const {
  std::optional<DWARFFormValue> Value = Die.find(Name);
  if (!Value)
    return {};
  if (!is_contained({DW_FORM_GNU_ref_alt, DW_FORM_ref_sup4, DW_FORM_ref_sup8},
                    Value->getForm()))
    return Die.getAttributeValueAsReferencedDie(*Value);
  return Context ? Context->getDIEForOffset(Value->getRawUValue()) : DWARFDie();
}

DWARFDie SharedEntries::holderOf(DWARFDie Die, Attribute Name) const {
  // Damage can make a circle.
  constexpr int MostSteps = 16;
  for (int Left = MostSteps; Die && Left; --Left) {
    if (Die.find(Name))
      return Die;
    DWARFDie Origin = follow(Die, DW_AT_abstract_origin);
    Die = Origin ? Origin : follow(Die, DW_AT_specification);
  }
  return {};
}

StringRef SharedEntries::text(DWARFDie Die, Attribute Name) const {
  std::optional<DWARFFormValue> Value = holderOf(Die, Name).find(Name);
  if (!Value ||
      !is_contained({DW_FORM_GNU_strp_alt, DW_FORM_strp_sup}, Value->getForm()))
    return toStringRef(Value);
  uint64_t Offset = Value->getRawUValue();
  return Context ? Context->getStringExtractor().getCStrRef(&Offset) : "";
}

uint64_t SharedEntries::number(DWARFDie Die, Attribute Name) const {
  return toUnsigned(holderOf(Die, Name).find(Name), 0);
}

std::string SharedEntries::declarationFile(DWARFDie Die) const {
  std::optional<DWARFFormValue> Value =
      holderOf(Die, DW_AT_decl_file).find(DW_AT_decl_file);
  return Value
             ? Value
                   ->getAsFile(
                       DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath)
                   .value_or("")
             : "";
}

} // namespace footfall::objects
