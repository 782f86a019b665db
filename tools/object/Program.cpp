// Functions are known from the symbol tables. One with no size reaches as far
// as the next.

#include "object/Program.h"
#include "object/DebugFile.h"

using namespace llvm;

namespace footfall::objects {

static std::optional<ElfFile> findDebugFile(const ElfFile &Of, StringRef Hint) {
  if (!Hint.empty())
    if (auto Given = expectedToOptional(openDebugFile(Of, Hint)))
      return std::move(*Given);
  return cantFail(openDebugFile(Of, ""));
}

Program::Program(ElfFile Linked, StringRef DebugPath)
    : File(std::move(Linked)), DebugFile(findDebugFile(File, DebugPath)),
      Debug(DebugFile ? *DebugFile : File), Symbols(File.symbols()) {
  if (DebugFile && !File.findSection(ELF::SHT_SYMTAB))
    append_range(Symbols, DebugFile->symbols());
  for (const Symbol &S : Symbols) {
    Ada.add(S.Name);
    Ada.add(S.File);
  }
  findFunctions();
  joinColdParts();
}

void Program::findFunctions() {
  // Of several names for one address, the one that a programmer would use.
  auto Rank = [](const Symbol &S) {
    return std::tuple(!S.Size, S.IsLocal, S.Name.find_first_not_of('_'),
                      S.Name.size(), S.Name);
  };
  for (const Symbol &S : Symbols) {
    const Section *In = File.sectionAt(S.Value);
    if (!In || (S.Type != ELF::STT_FUNC && S.Type != ELF::STT_GNU_IFUNC))
      continue;
    uint64_t Room = In->sh_addr + In->sh_size - S.Value;
    Code New{S.Value + (S.Size ? std::min(S.Size, Room) : Room), &S, &S};
    if (Code &Known = Functions.try_emplace(S.Value, New).first->second;
        Rank(S) < Rank(*Known.Own))
      Known = New;
  }
  for (auto [Each, Next] :
       zip(Functions, drop_begin(Functions, !Functions.empty())))
    Each.second.End = std::min(Each.second.End, Next.first);
}

void Program::joinColdParts() {
  std::map<std::pair<StringRef, uint32_t>, const Symbol *> ByName;
  for (const Symbol &S : Symbols)
    if (auto It = Functions.find(S.Value); It != Functions.end())
      ByName.try_emplace({S.Name, S.Object}, It->second.Own);
  for (Code &Part : make_second_range(Functions)) {
    StringRef Name = Part.Own->Name;
    if (!Name.consume_back(".cold"))
      continue;
    // The part is local, even where its function is not.
    for (uint32_t Object : {0U, Part.Own->Object})
      if (auto It = ByName.find({Name, Object}); It != ByName.end())
        Part.Owner = It->second;
  }
}

std::string Program::nameOf(const Code &Part, const Origin &From) const {
  const Symbol &S = *Part.Owner;
  names::Language Of = From.Language;
  if (Of == names::Language::Unknown)
    Of = names::languageOfFile(S.File);
  if (Of == names::Language::Unknown)
    Of = Ada.languageOf(S.Name);
  return names::sourceName(S.Name, Of);
}

} // namespace footfall::objects
