// An instruction's line is that of the last row at or before it. Each inlined
// copy of a function gets lines of its own, which point at the line of its
// call, as in the pass's metadata.
//
// Damaged or unknown DWARF only costs lines, so its errors are dropped.

#include "object/Sources.h"
#include "instrument/metadata/Digest.h"
#include "object/SharedEntries.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace footfall::objects {
namespace {

constexpr unsigned DeepestInlining = 1000;
constexpr auto AbsolutePaths =
    DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath;

names::Language languageFor(uint64_t Code) {
  if (is_contained(
          {DW_LANG_Ada83, DW_LANG_Ada95, DW_LANG_Ada2005, DW_LANG_Ada2012},
          Code))
    return names::Language::Ada;
  return isFortran(static_cast<SourceLanguage>(Code)) ? names::Language::Fortran
                                                      : names::Language::Other;
}

/// GCC splits a function's unlikely end off, and may then inline it back.
bool isOwnPiece(DWARFDie Call, const SharedEntries &Shared) {
  DWARFDie Outer = Call.getParent();
  while (Outer && !Outer.isSubroutineDIE())
    Outer = Outer.getParent();
  DWARFDie Origin = Shared.follow(Call, DW_AT_abstract_origin);
  return Outer && Origin &&
         Shared.follow(Outer, DW_AT_abstract_origin) == Origin &&
         toUnsigned(Call.find(DW_AT_call_line), 0) ==
             Shared.number(Call, DW_AT_decl_line);
}

/// The nearest inlined call that holds \p Die, if that comes before a function.
DWARFDie inlinedCallAround(DWARFDie Die, const SharedEntries &Shared) {
  while (Die &&
         (Die.getTag() != DW_TAG_inlined_subroutine || isOwnPiece(Die, Shared)))
    Die = Die.isSubprogramDIE() ? DWARFDie() : Die.getParent();
  return Die;
}

/// A mark is a row with no code, before the row of the instruction there.
bool hasStatementMarks(const DWARFDebugLine::LineTable &Lines) {
  return std::adjacent_find(Lines.Rows.begin(), Lines.Rows.end(),
                            [](const auto &Row, const auto &Next) {
                              return Row.IsStmt && !Next.IsStmt &&
                                     !Row.EndSequence && !Next.EndSequence &&
                                     Row.Address == Next.Address;
                            }) != Lines.Rows.end();
}

} // namespace

class Sources::Reader {
public:
  explicit Reader(const ElfFile &File)
      : Shared(File), Built(metadata::modificationTime(File.path())) {
    if (!File.findSection(".debug_info"))
      return;
    parse([&] {
      if ((Context = openDwarf(File, Object)))
        Context->getDebugAranges();
    });
  }

  void beginFunction(Address Entry) {
    Locations.clear();
    Numbers.clear();
    DWARFUnit *Next =
        Context ? Context->getCompileUnitForCodeAddress(Entry) : nullptr;
    if (Next != std::exchange(Unit, Next) && Unit)
      parse([&] { readUnit(Entry); });
  }

  Origin originOf(Address Entry) {
    beginFunction(Entry);
    if (!Unit)
      return {};
    Origin Result = Common;
    DWARFDie Die = Entries->getSubroutineForAddress(Entry);
    while (Die && !Die.isSubprogramDIE())
      Die = Die.getParent();
    if (Die) {
      // LLVM has joined it to the directory, if it could read that.
      const std::string Name = Shared.declarationFile(Die);
      Result.File = tidy(
          Name, Name.starts_with(Common.Directory) ? "" : Common.Directory);
      Result.Line = Shared.number(Die, DW_AT_decl_line);
      Result.Entry = Entries == Unit ? Die.getOffset() : 0;
      Result.IsBasedOnFrame = toBlock(Die.find(DW_AT_frame_base)) ==
                              ArrayRef<uint8_t>{DW_OP_call_frame_cfa};
    }
    Result.Body = bodyOf(Entry);
    if (uint32_t First = Result.File.empty() ? locationOf(Entry) : 0) {
      while (Locations[First - 1].InlinedAt)
        First = Locations[First - 1].InlinedAt;
      Result.File = Locations[First - 1].File;
      Result.Line = Locations[First - 1].Line;
    }
    return Result;
  }

  uint32_t locationOf(Address At) {
    if (!Unit || !Lines)
      return 0;
    uint32_t Row = Lines->lookupAddress({At});
    if (Row == Lines->UnknownRowIndex)
      return 0;
    if (DWARFDie Die = Entries->getSubroutineForAddress(At); Die != Innermost) {
      Innermost = Die;
      InnermostCall = inlinedCallAround(Die, Shared);
    }
    return numberOf(Lines->Rows[Row].File, Lines->Rows[Row].Line, InnermostCall,
                    0);
  }

  /// It spares reading the unit's entries, which take much longer.
  bool isProbe(Address At) {
    DWARFUnit *Its =
        Context ? Context->getCompileUnitForCodeAddress(At) : nullptr;
    if (!Its)
      return false;
    auto [Table, IsNew] = Tables.try_emplace(Its);
    if (IsNew)
      parse([&, &Found = Table->second] {
        Found = Context->getLineTableForUnit(Its);
      });
    uint32_t Row =
        Table->second ? Table->second->lookupAddress({At}) : UINT32_MAX;
    return Row != UINT32_MAX && !Table->second->Rows[Row].Line &&
           Table->second->Rows[Row].Column == metadata::ProbeColumn;
  }

  ArrayRef<DWARFDebugLine::Row> rowsAt(Address At) const {
    uint32_t Last = Unit && Lines ? Lines->lookupAddress({At}) : UINT32_MAX;
    if (Last == UINT32_MAX)
      return {};
    uint32_t First = Last + 1;
    while (First && Lines->Rows[First - 1].Address.Address == At &&
           !Lines->Rows[First - 1].EndSequence)
      --First;
    return ArrayRef(Lines->Rows).slice(First, Last + 1 - First);
  }

  SmallVector<Line> statementsAt(Address At) {
    SmallVector<Line> All;
    for (const DWARFDebugLine::Row &Row : rowsAt(At))
      if (Row.IsStmt)
        All.emplace_back(fileAt(Row.File), Row.Line);
    return All;
  }

  bool marksStatements() const { return MarksStatements.lookup(Unit); }

  /// GCC states no digests. The file as it is now will do if it is no newer
  /// than the program.
  StringRef digestOf(StringRef Path) {
    if (StringRef Stated = statedDigest(Path); !Stated.empty())
      return Stated;
    auto [It, IsNew] = Hashed.try_emplace(Path);
    if (IsNew)
      It->second = metadata::digestFile(Path, Built);
    return It->second;
  }

  std::vector<metadata::Location> Locations;

private:
  /// LLVM's parsers crash on some damage, such as a form that does not exist.
  /// Then all the DWARF is given up, and is not even fit to be destroyed.
  void parse(function_ref<void()> Step) {
    CrashRecoveryContext::Enable();
    if (!CrashRecoveryContext().RunSafely(Step)) {
      BuryPointer(std::move(Context));
      Unit = nullptr;
    }
    CrashRecoveryContext::Disable();
  }

  void readUnit(Address Entry) {
    Files.clear();
    DWARFDie Whole = Unit->getNonSkeletonUnitDIE(/*ExtractUnitDIEOnly=*/false);
    if (!Whole) {
      Unit = nullptr;
      return;
    }
    Entries = Whole.getDwarfUnit();
    // The first search reads every function's ranges.
    Entries->getSubroutineForAddress(Entry);
    Lines = Context->getLineTableForUnit(Unit);
    auto [Known, IsNew] = MarksStatements.try_emplace(Unit);
    if (IsNew && Lines)
      Known->second = hasStatementMarks(*Lines);
    Common = {.Directory = Shared.text(Unit->getUnitDIE(), DW_AT_comp_dir)};
    Common.Producer = Shared.text(Whole, DW_AT_producer);
    Common.LanguageCode = toUnsigned(Whole.find(DW_AT_language), 0);
    Common.Language = languageFor(Common.LanguageCode);
    Common.MainFile = tidy(Shared.text(Whole, DW_AT_name), Common.Directory);
  }

  StringRef statedDigest(StringRef Path) {
    if (!Unit || !Lines || !Lines->Prologue.ContentTypes.HasMD5)
      return {};
    auto [It, IsNew] = StatedDigests.try_emplace(Unit);
    if (IsNew)
      // Only DWARF 5 has them, and it numbers files from zero.
      for (auto [Number, Entry] : enumerate(Lines->Prologue.FileNames))
        if (StringRef Digest = toStringRef(Entry.Checksum);
            Digest != metadata::Outdated)
          It->second[fileAt(Number)] = Strings.save(Digest);
    return It->second.lookup(Path);
  }

  /// GCC marks the end of a prologue only by starting a second row.
  Address bodyOf(Address Entry) const {
    uint32_t First = Lines ? Lines->lookupAddress({Entry}) : 0;
    if (!Lines || First == Lines->UnknownRowIndex)
      return 0;
    const DWARFDebugLine::Row &Row = Lines->Rows[First];
    return Row.PrologueEnd || First + 1 == Lines->Rows.size()
               ? Entry
               : Lines->Rows[First + 1].Address.Address;
  }

  StringRef tidy(StringRef Name, StringRef Directory = "") {
    if (Name.empty())
      return {};
    SmallString<256> Path(sys::path::is_absolute(Name) ? "" : Directory);
    sys::path::append(Path, Name);
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    return Strings.save(Path.str());
  }

  StringRef fileAt(uint32_t Number) {
    auto [It, IsNew] = Files.try_emplace(Number);
    if (std::string Name;
        IsNew && Lines->getFileNameByIndex(Number, Common.Directory,
                                           AbsolutePaths, Name))
      It->second = tidy(Name);
    return It->second;
  }

  uint32_t numberOf(uint32_t File, uint32_t Line, DWARFDie Call,
                    unsigned Depth) {
    if (!Line && !Call)
      return 0;
    metadata::Location New{fileAt(File), Line};
    std::tuple Key(New.File.data(), Line, Call.getDebugInfoEntry());
    if (uint32_t Known = Numbers.lookup(Key))
      return Known;
    if (Call && Depth != DeepestInlining) {
      uint32_t CallFile = 0, CallLine = 0, Column = 0, Discriminator = 0;
      Call.getCallerFrame(CallFile, CallLine, Column, Discriminator);
      New.IsCalled = Discriminator == metadata::ProbedCall;
      New.InlinedAt =
          numberOf(CallFile, CallLine,
                   inlinedCallAround(Call.getParent(), Shared), Depth + 1);
    }
    if (New.InlinedAt) {
      // The reader demangles, but does not know the language.
      StringRef Name;
      for (Attribute Kind :
           {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name})
        Name = Name.empty() ? Shared.text(Call, Kind) : Name;
      New.InlinedName =
          Name.empty() ? "[inlined code]"
          : Common.Language == names::Language::Other
              ? Name
              : Strings.save(names::sourceName(Name, Common.Language));
    }
    Locations.push_back(New);
    return Numbers[Key] = Locations.size();
  }

  const SharedEntries Shared;
  std::unique_ptr<object::ObjectFile> Object;
  std::unique_ptr<DWARFContext> Context;
  BumpPtrAllocator Memory;
  UniqueStringSaver Strings{Memory};
  DenseMap<DWARFUnit *, bool> MarksStatements;
  DenseMap<DWARFUnit *, const DWARFDebugLine::LineTable *> Tables;
  sys::TimePoint<> Built;
  /// By path.
  DenseMap<DWARFUnit *, StringMap<StringRef>> StatedDigests;
  StringMap<std::string> Hashed;

  // Of the current unit. With split DWARF, its entries are in another.
  DWARFUnit *Unit = nullptr, *Entries = nullptr;
  const DWARFDebugLine::LineTable *Lines = nullptr;
  Origin Common;
  /// Around the last instruction, and likely around the next.
  DWARFDie Innermost, InnermostCall;
  DenseMap<uint64_t, StringRef> Files;
  DenseMap<std::tuple<const char *, uint32_t, const DWARFDebugInfoEntry *>,
           uint32_t>
      Numbers;
};

Sources::Sources(const ElfFile &File) : File(File) {}
Sources::~Sources() = default;

Sources::Reader &Sources::reader() {
  if (!Dwarf)
    Dwarf = std::make_unique<Reader>(File);
  return *Dwarf;
}

Origin Sources::originOf(Address Entry) { return reader().originOf(Entry); }
void Sources::beginFunction(Address Entry) { reader().beginFunction(Entry); }
uint32_t Sources::locationOf(Address At) { return reader().locationOf(At); }
bool Sources::isProbe(Address At) { return reader().isProbe(At); }
bool Sources::startsRow(Address At) { return !reader().rowsAt(At).empty(); }
bool Sources::marksStatements() { return reader().marksStatements(); }
SmallVector<Sources::Line> Sources::statementsAt(Address At) {
  return reader().statementsAt(At);
}
StringRef Sources::digestOf(StringRef Path) { return reader().digestOf(Path); }
const std::vector<metadata::Location> &Sources::locations() {
  return reader().Locations;
}

SmallVector<metadata::Location> Sources::chainOf(uint32_t Location) {
  SmallVector<metadata::Location> Chain;
  for (; Location; Location = Chain.back().InlinedAt)
    Chain.push_back(locations()[Location - 1]);
  return Chain;
}

} // namespace footfall::objects
