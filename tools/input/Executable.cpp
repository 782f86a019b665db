// gmon.out does not say which program wrote it. But glibc's histogram ends
// where the program's code does, and a rebuild that moves any function nearly
// always moves that too.

#include "input/Executable.h"
#include "object/DebugFile.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;
using footfall::imports::GmonFile;
using footfall::objects::ElfFile;
using footfall::objects::Symbol;

namespace footfall::input {
namespace {

/// glibc rounds its bounds to this, and has about one bin for each.
constexpr uint64_t BytesInBin = 4;

} // namespace

Expected<std::unique_ptr<Executable>> Executable::open(StringRef Path) {
  Expected<ElfFile> File = ElfFile::open(Path);
  if (!File) {
    // The reader's own words are about instrumenting.
    std::string Why = toString(File.takeError());
    if (!StringRef(Why).contains("only x86-64"))
      return createStringError(Why);
    return createStringError(Path + " is not for x86-64; save the text that "
                                    "its own gprof prints, and name that");
  }
  Expected<std::optional<ElfFile>> DebugFile =
      objects::openDebugFile(*File, "");
  if (!DebugFile)
    return DebugFile.takeError();
  if (!File->findSection(ELF::SHT_SYMTAB) && !*DebugFile)
    return createStringError(
        Path + " is stripped; name the program as it was before strip");
  return std::unique_ptr<Executable>(
      new Executable(std::move(*File), std::move(*DebugFile)));
}

Executable::Executable(ElfFile Program, std::optional<ElfFile> Separate)
    : File(std::move(Program)), DebugFile(std::move(Separate)),
      Debug(DebugFile ? *DebugFile : File), Symbols(File.symbols()) {
  if (DebugFile && !File.findSection(ELF::SHT_SYMTAB))
    append_range(Symbols, DebugFile->symbols());
  for (const objects::Section &S : File.sections())
    if (S.sh_flags & ELF::SHF_EXECINSTR)
      TextEnd = std::max(TextEnd, S.sh_addr + S.sh_size);
  for (const Symbol &S : Symbols) {
    Ada.add(S.Name);
    Ada.add(S.File);
    if (S.Name == "__executable_start")
      ImageStart = S.Value;
    else if (S.Name == "etext")
      TextEnd = S.Value;
  }
  findFunctions();
  joinColdParts();
}

void Executable::findFunctions() {
  // Of several names for one address, the one that a programmer would use.
  auto Rank = [](const Symbol &S) {
    return std::tuple(!S.Size, S.IsLocal, S.Name.find_first_not_of('_'),
                      S.Name);
  };
  for (const Symbol &S : Symbols) {
    const objects::Section *In = File.sectionAt(S.Value);
    if (!In || (S.Type != ELF::STT_FUNC && S.Type != ELF::STT_GNU_IFUNC))
      continue;
    uint64_t Room = In->sh_addr + In->sh_size - S.Value;
    Code New{S.Value + (S.Size ? std::min(S.Size, Room) : Room), &S, &S};
    if (Code &Known = Functions.try_emplace(S.Value, New).first->second;
        Rank(S) < Rank(*Known.Symbol))
      Known = New;
  }
  for (auto [Own, Next] : zip(Functions, drop_begin(Functions)))
    Own.second.End = std::min(Own.second.End, Next.first);
}

void Executable::joinColdParts() {
  std::map<std::pair<StringRef, uint32_t>, const Symbol *> ByName;
  for (const Symbol &S : Symbols)
    if (auto It = Functions.find(S.Value); It != Functions.end())
      ByName.try_emplace({S.Name, S.Object}, It->second.Symbol);
  for (Code &Part : make_second_range(Functions)) {
    StringRef Name = Part.Symbol->Name;
    if (!Name.consume_back(".cold"))
      continue;
    // The part is local, even where its function is not.
    for (uint32_t Object : {0U, Part.Symbol->Object})
      if (auto It = ByName.find({Name, Object}); It != ByName.end())
        Part.Owner = It->second;
  }
}

/// Before version 2.26, glibc wrote the addresses at which a
/// position-independent program happened to be loaded.
uint64_t Executable::biasOf(const GmonFile &Gmon) const {
  bool IsAbove = Gmon.NumHistograms == 1 && !Functions.empty() &&
                 Gmon.Low >= Functions.rbegin()->second.End;
  return File.isPositionIndependent() && IsAbove ? Gmon.Low - ImageStart : 0;
}

bool Executable::fits(const GmonFile &Gmon, uint64_t Bias) const {
  uint64_t Covered = uint64_t{Gmon.NumBins} * BytesInBin;
  uint64_t Size = Gmon.High - Gmon.Low;
  constexpr uint64_t MostRounding = 16;
  bool IsFromGlibc = Gmon.NumHistograms == 1 && Covered >= Size &&
                     Covered <= Size + MostRounding && Size > 2 * MostRounding;
  if (IsFromGlibc && alignTo(TextEnd, BytesInBin) != Gmon.High - Bias)
    return false;
  size_t NumKnown = count_if(Gmon.Arcs, [&](const GmonFile::Arc &A) {
    return imports::containing(Functions, A.To - Bias);
  });
  return 2 * NumKnown >= Gmon.Arcs.size();
}

imports::Symbols::Code Executable::describe(const Code &Part, uint64_t Bias) {
  const Symbol &S = *Part.Owner;
  objects::Origin From = Debug.originOf(S.Value);
  names::Language Of = From.Language;
  if (Of == names::Language::Unknown)
    Of = names::languageOfFile(S.File);
  if (Of == names::Language::Unknown)
    Of = Ada.languageOf(S.Name);
  return {Part.End + Bias,
          S.Value + Bias,
          S.Name.str(),
          names::sourceName(S.Name, Of),
          {From.File.str(), From.Line}};
}

std::optional<imports::Symbols> Executable::explain(const GmonFile &Gmon) {
  uint64_t Bias = biasOf(Gmon);
  if (!fits(Gmon, Bias))
    return std::nullopt;
  SmallString<256> Path;
  if (sys::fs::real_path(File.path(), Path))
    Path = File.path();
  imports::Symbols Table{Path.str().str(), objects::buildIdOf(File)};
  auto Add = [&](uint64_t Start, const Code &Part) {
    if (!Table.Functions.contains(Start + Bias))
      Table.Functions.emplace(Start + Bias, describe(Part, Bias));
  };

  for (const GmonFile::Arc &A : Gmon.Arcs)
    for (uint64_t Address : {A.From, A.To})
      if (const auto *Found = imports::containing(Functions, Address - Bias))
        Add(Found->first, Found->second);
  for (GmonFile::Bin Bin : Gmon.Bins) {
    Bin = {Bin.Start - Bias, Bin.End - Bias};
    if (Bin.Start >= Bin.End)
      continue;
    for (const auto &[Start, Part] : imports::overlapping(Functions, Bin)) {
      Add(Start, Part);
      uint64_t First = std::max(Start, Bin.Start);
      Debug.beginFunction(Start);
      if (uint32_t Number = Debug.locationOf(First)) {
        const metadata::Location &Where = Debug.locations()[Number - 1];
        Table.Lines[First + Bias] = {Where.File.str(), Where.Line};
      }
    }
  }
  return Table;
}

} // namespace footfall::input
