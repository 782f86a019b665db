// The input's DWARF describes the old code, and stays as it is. New units, of
// version 4, follow it. Each has a line table, and an entry for each function
// that refers to the old one for its name and its types.
//
// Inlined calls are not described. Their code gets the line of the call.

#include "rewrite/describe/DebugEntries.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Object/Decompressor.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace footfall::rewrite {
namespace {

constexpr uint16_t Version = 4;
enum Abbreviation : uint8_t { ForUnit = 1, ForCopy, ForCopyWithGap, ForName };

// clang-format off
constexpr uint8_t AbbreviationTable[] = {
    ForUnit, DW_TAG_compile_unit, DW_CHILDREN_yes,
        DW_AT_name, DW_FORM_string, DW_AT_comp_dir, DW_FORM_string,
        DW_AT_language, DW_FORM_udata, DW_AT_stmt_list, DW_FORM_sec_offset,
        DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_udata, 0, 0,
    ForCopy, DW_TAG_subprogram, DW_CHILDREN_no,
        DW_AT_abstract_origin, DW_FORM_ref_addr,
        DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_udata, 0, 0,
    ForCopyWithGap, DW_TAG_subprogram, DW_CHILDREN_no,
        DW_AT_abstract_origin, DW_FORM_ref_addr,
        DW_AT_frame_base, DW_FORM_exprloc,
        DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_udata, 0, 0,
    ForName, DW_TAG_subprogram, DW_CHILDREN_no,
        DW_AT_name, DW_FORM_string,
        DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_udata, 0, 0,
    0};

/// The sizes of an instruction and of a bundle, that rows are statements, the
/// special opcodes (which go unused), and each standard opcode's operands.
constexpr uint8_t LineParameters[] = {
    1, 1, true, 0, 1, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};

constexpr uint8_t BelowGap[] = {
    3, DW_OP_call_frame_cfa, DW_OP_lit0 + GapSize, DW_OP_minus};
// clang-format on

std::optional<std::string> uncompressed(const ElfFile &In, StringRef Name) {
  const Section *S = In.findSection(Name);
  if (!S || (S->sh_flags & ELF::SHF_ALLOC))
    return std::nullopt;
  if (!(S->sh_flags & ELF::SHF_COMPRESSED))
    return In.contents(*S).str();
  std::optional<object::Decompressor> Reader = expectedToOptional(
      object::Decompressor::create(Name, In.contents(*S), true, true));
  std::string Bytes;
  if (!Reader || !isUInt<31>(Reader->getDecompressedSize()) ||
      errorToBool(Reader->resizeAndDecompress(Bytes)))
    return std::nullopt;
  return Bytes;
}

void addString(TableWriter &Out, StringRef Text) {
  Out.append(Text);
  Out.byte(0);
}

void addRange(TableWriter &Out, Address Begin, Address End) {
  Out.append(bytesOf(Begin));
  Out.number(End - Begin);
}

/// After its length and the version.
void appendUnit(std::string &To, const TableWriter &Body) {
  auto Length = static_cast<uint32_t>(sizeof(Version) + Body.size());
  To.append(bytesOf(Length)).append(bytesOf(Version)) += Body.placedAt(0);
}

} // namespace

DebugEntries::DebugEntries(const ElfFile &In, Sources &Debug) : Debug(Debug) {
  std::optional<std::string> OldInfo = uncompressed(In, ".debug_info"),
                             OldTable = uncompressed(In, ".debug_abbrev"),
                             OldLines = uncompressed(In, ".debug_line");
  if (!(IsWanted = OldInfo && OldTable && OldLines))
    return;
  Info = std::move(*OldInfo);
  Lines = std::move(*OldLines);
  AbbreviationsOffset = OldTable->size();
  Abbreviations = OldTable->append(bytesOf(AbbreviationTable));
}

void DebugEntries::addRow(Address At, const metadata::Location &Where,
                          bool EndsPrologue) {
  uint32_t File = Files.try_emplace(Where.File, Files.size() + 1).first->second;
  if (Where.File.empty() ||
      (File == LastFile && Where.Line == LastLine && !EndsPrologue))
    return;
  if (std::exchange(LastFile, File) != File) {
    Program.byte(DW_LNS_set_file);
    Program.number(File);
  }
  Program.byte(DW_LNS_advance_line);
  Program.signedNumber(int64_t{Where.Line} -
                       std::exchange(LastLine, Where.Line));
  Program.byte(DW_LNS_advance_pc);
  Program.number(At - std::exchange(LastAddress, At));
  if (EndsPrologue)
    Program.byte(DW_LNS_set_prologue_end);
  Program.byte(DW_LNS_copy);
}

void DebugEntries::add(const Function &F, const Origin &From,
                       const MovedFunction &Moved) {
  if (Unit && (!From.LanguageCode || Unit->MainFile != From.MainFile))
    endUnit();
  if (!IsWanted || !From.LanguageCode)
    return;
  if (!Unit) {
    Unit = &From;
    Begin = LastAddress =
        (Moved.Shortcut ? *Moved.Shortcut : Moved.Parts.front()).Begin;
    LastFile = 0;
    LastLine = 1;
    Program.append({"\0\x09\x02", 3}); // DW_LNE_set_address
    Program.append(bytesOf(Begin));
  }
  End = Moved.Parts.back().End;
  auto AddEntry = [&](Address First, Address Last) {
    const Abbreviation Kind = !From.Entry ? ForName
                              : Moved.HasGap && From.IsBasedOnFrame
                                  ? ForCopyWithGap
                                  : ForCopy;
    Functions.byte(Kind);
    From.Entry ? Functions.word(From.Entry) : addString(Functions, F.symbol());
    if (Kind == ForCopyWithGap)
      Functions.append(bytesOf(BelowGap));
    addRange(Functions, First, Last);
  };
  auto AddRows = [&](const MovedPart &P, auto Places) {
    addRow(P.Begin, {From.File, From.Line}, false);
    for (auto [I, At] : Places) {
      uint32_t Number = At ? Debug.locationOf(F.Code[I].At) : 0;
      while (Number && Debug.locations()[Number - 1].InlinedAt)
        Number = Debug.locations()[Number - 1].InlinedAt;
      if (Number)
        addRow(At, Debug.locations()[Number - 1], F.Code[I].At == From.Body);
    }
    // Slow paths belong to no line.
    addRow(P.BodyEnd, {From.File, 0}, false);
  };

  Debug.beginFunction(F.entry());
  if (Moved.Shortcut) {
    AddEntry(Moved.Shortcut->Begin, Moved.Shortcut->End);
    AddRows(*Moved.Shortcut, ArrayRef(Moved.ShortcutPlaces));
  }
  AddEntry(Moved.Parts.front().Begin, End);
  for (const MovedPart &P : Moved.Parts)
    AddRows(P, zip_first(seq(P.Old->First, P.Old->Last),
                         drop_begin(Moved.NewPlaces, P.Old->First)));
}

void DebugEntries::endUnit() {
  TableWriter Entries;
  Entries.word(AbbreviationsOffset);
  Entries.byte(sizeof(Address));
  Entries.byte(ForUnit);
  addString(Entries, Unit->MainFile);
  addString(Entries, Unit->Directory);
  Entries.number(Unit->LanguageCode);
  Entries.word(Lines.size());
  addRange(Entries, Begin, End);
  Entries.append(std::exchange(Functions, {}));
  Entries.byte(0);
  appendUnit(Info, Entries);

  TableWriter Header, Table;
  Header.append(bytesOf(LineParameters));
  // No directories. Each file is a name, a directory, a time and a size.
  Header.byte(0);
  for (auto [Name, Number] : Files.takeVector()) {
    Header.append(Name.empty() ? "?" : Name);
    Header.word(0);
  }
  Header.byte(0);
  Table.word(Header.size());
  Table.append(Header);
  Table.append(std::exchange(Program, {}));
  Table.byte(DW_LNS_advance_pc);
  Table.number(End - LastAddress);
  Table.append({"\0\x01\x01", 3}); // DW_LNE_end_sequence
  appendUnit(Lines, Table);
  Unit = nullptr;
}

void DebugEntries::finish(Output &Out) {
  if (Unit)
    endUnit();
  if (!IsWanted)
    return;
  Out.setUnloaded(".debug_info", ELF::SHT_PROGBITS, std::move(Info));
  Out.setUnloaded(".debug_abbrev", ELF::SHT_PROGBITS, std::move(Abbreviations));
  Out.setUnloaded(".debug_line", ELF::SHT_PROGBITS, std::move(Lines));
  // A debugger would look no further than an index that lacks the new units.
  for (StringRef Name : {".gdb_index", ".debug_names", ".debug_aranges"})
    if (const Section *Index = Out.input().findSection(Name))
      Out.drop(*Index);
}

} // namespace footfall::rewrite
