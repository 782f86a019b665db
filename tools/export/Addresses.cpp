// A profile has symbols and no addresses, and gmon.out has addresses and no
// symbols. So the executable's symbol table has to join the two.

#include "export/Addresses.h"
#include "object/DebugFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace footfall::profile;
using footfall::objects::ElfFile;
using footfall::objects::Symbol;

namespace footfall::exports {
namespace {

/// gprof takes other local symbols for labels within the function before.
bool isKnownToGprof(const Symbol &S) {
  if (S.Type != ELF::STT_FUNC || S.IsExported)
    return false;
  StringRef Rest = S.Name.drop_until([](char C) { return C == '.'; });
  while (Rest.consume_front(".clone.") || Rest.consume_front(".constprop.") ||
         Rest.consume_front(".")) {
    if (Rest.empty() || !isDigit(Rest.front()))
      return !S.IsLocal;
    Rest = Rest.drop_while(isDigit);
  }
  return !S.IsLocal || (Rest.empty() && !S.Name.contains('$'));
}

/// Which of the profile's modules \p File is. It can be several: copies of one
/// build under different paths.
Expected<std::vector<bool>> matchModules(const Profile &P,
                                         const ElfFile &File) {
  std::string Id = objects::buildIdOf(File);
  std::vector<bool> Matches;
  bool IsOtherBuild = false;
  for (const Module &M : P.Modules) {
    bool HasId = !M.BuildId.empty();
    bool IsNamed = M.Name == sys::path::filename(File.path()) ||
                   sys::fs::equivalent(M.Path, File.path());
    Matches.push_back(HasId ? M.BuildId == Id : IsNamed);
    IsOtherBuild |= HasId && IsNamed;
  }
  if (P.Modules.empty() || is_contained(Matches, true))
    return Matches;
  return File.error(IsOtherBuild ? "it is not the build that was profiled"
                                 : "it is no part of the profiled program");
}

} // namespace

Expected<Addresses> findAddresses(const Profile &P, StringRef Path) {
  Expected<ElfFile> File = ElfFile::open(Path);
  if (!File)
    return File.takeError();
  Expected<std::vector<bool>> IsHere = matchModules(P, *File);
  if (!IsHere)
    return IsHere.takeError();
  if (!File->findSection(ELF::SHT_SYMTAB))
    return File->error("it is stripped, and gprof needs its symbols");

  struct Candidate {
    const Symbol *Is;
    bool IsTaken = false;
  };
  std::vector<Symbol> Symbols = File->symbols();
  // The rewriter's copy of a function comes after the original.
  sort(Symbols,
       [](const Symbol &A, const Symbol &B) { return A.Value < B.Value; });
  StringMap<SmallVector<Candidate, 1>> ByName;
  Addresses Result;
  for (const Symbol &S : Symbols) {
    if (!isKnownToGprof(S))
      continue;
    ByName[S.Name].push_back({&S});
    // Link-time optimisation numbers the later ones of a name.
    if (auto [Stem, Number] = S.Name.rsplit('.');
        S.File == "ld-temp.o" && !Number.empty() && all_of(Number, isDigit))
      ByName[Stem].push_back({&S});
    if (S.Name == "_start")
      Result.Entry = S.Value;
  }

  // Static functions can share a name. One from a header has a symbol that
  // names another file, so those go in the order of the link.
  for (const Function &F : P.Functions) {
    auto Found = ByName.find(F.Symbol);
    uint64_t &At = Result.OfFunction.emplace_back();
    if (Found == ByName.end() || F.IsInlined ||
        (F.Module != None && !(*IsHere)[F.Module]))
      continue;
    StringRef Source = F.Start.File == None
                           ? ""
                           : sys::path::filename(P.Files[F.Start.File].Path);
    Candidate *Best = min_element(Found->second, [&](auto &A, auto &B) {
      return std::pair(sys::path::filename(A.Is->File) != Source, A.IsTaken) <
             std::pair(sys::path::filename(B.Is->File) != Source, B.IsTaken);
    });
    Best->IsTaken = true;
    At = Best->Is->Value;
  }
  if (none_of(Result.OfFunction, std::identity()))
    return File->error("it has none of the profile's functions");
  return Result;
}

} // namespace footfall::exports
