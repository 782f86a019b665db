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
  std::unique_ptr<Executable> New(new Executable(std::move(*File)));
  if (!New->File.findSection(ELF::SHT_SYMTAB) && !New->DebugFile)
    return createStringError(
        Path + " is stripped; name the program as it was before strip");
  return New;
}

Executable::Executable(ElfFile Linked) : Program(std::move(Linked)) {
  for (const objects::Section &S : File.sections())
    if (S.sh_flags & ELF::SHF_EXECINSTR)
      TextEnd = std::max(TextEnd, S.sh_addr + S.sh_size);
  for (const Symbol &S : symbols())
    if (S.Name == "__executable_start")
      ImageStart = S.Value;
    else if (S.Name == "etext")
      TextEnd = S.Value;
}

/// Before version 2.26, glibc wrote the addresses at which a
/// position-independent program happened to be loaded.
uint64_t Executable::biasOf(const GmonFile &Gmon) const {
  bool IsAbove = Gmon.NumHistograms == 1 && !functions().empty() &&
                 Gmon.Low >= functions().rbegin()->second.End;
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
    return objects::containing(functions(), A.To - Bias);
  });
  return 2 * NumKnown >= Gmon.Arcs.size();
}

imports::Symbols::Code Executable::describe(const Code &Part, uint64_t Bias) {
  const Symbol &S = *Part.Owner;
  objects::Origin From = Debug.originOf(S.Value);
  return {Part.End + Bias,
          S.Value + Bias,
          S.Name.str(),
          nameOf(Part, From),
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
      if (const auto *Found = objects::containing(functions(), Address - Bias))
        Add(Found->first, Found->second);
  for (GmonFile::Bin Bin : Gmon.Bins) {
    Bin = {Bin.Start - Bias, Bin.End - Bias};
    if (Bin.Start >= Bin.End)
      continue;
    for (const auto &[Start, Part] : imports::overlapping(functions(), Bin)) {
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
