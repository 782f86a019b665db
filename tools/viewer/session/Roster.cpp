// A diff adds a compiler's copies of a function together. Here each stays a row
// of its own, so that either side's figures are those of its own report.

#include "viewer/session/Roster.h"
#include "analysis/totals/Lookup.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace footfall::viewer {
namespace {

constexpr size_t KeyDigits = 10;
constexpr Key KeyMask = (Key{1} << 4 * KeyDigits) - 1;

} // namespace

Key keyFor(const Twine &Description) {
  SmallString<512> Text;
  return xxh3_64bits(Description.toStringRef(Text)) & KeyMask;
}

std::string spell(Key K) { return utohexstr(K, /*LowerCase=*/true, KeyDigits); }

std::optional<Key> parseKey(StringRef Text) {
  if (Key K; Text.size() == KeyDigits && !Text.getAsInteger(16, K))
    return K;
  return std::nullopt;
}

Roster::Roster(Sides<const Profile *> Profiles)
    : Profiles(Profiles), OldIndices(Profiles.New->Functions.size(), None) {
  if (Profiles.Old)
    match();
  Ids.reserve(OldIndices.size());
  for (Index Id = 0; Id != OldIndices.size(); ++Id) {
    const Profile &P = *Profiles[sideOf(Id)];
    const profile::Function &F = P.Functions[indexOf(sideOf(Id), Id)];
    Key K = keyFor(
        Twine(F.Symbol) + " " +
        (F.Start.File == None ? StringRef() : P.Files[F.Start.File].Name) +
        " " + (F.Module == None ? StringRef() : P.Modules[F.Module].Name));
    if (Ids.contains(K))
      K = keyFor(Twine(K) + " " + Twine(Id));
    while (!Ids.try_emplace(K, Id).second)
      K = (K + 1) & KeyMask;
    Keys.push_back(K);
  }
}

void Roster::match() {
  analysis::Matching Match = analysis::matchProfiles(Profiles);
  for (Index Id : Match.Files.Ids.Old)
    NewFiles.push_back(Match.Files.Members[Id].New);

  const analysis::CommonIds &Functions = Match.Functions;
  OldIds.assign(Profiles.Old->Functions.size(), None);
  auto Pair = [&](Index Old, Index New) {
    if (Old != None && New != None && OldIds[Old] == None &&
        OldIndices[New] == None)
      OldIndices[OldIds[Old] = New] = Old;
  };
  DenseMap<std::pair<Index, StringRef>, Index> Copies;
  for (auto [I, F] : enumerate(Profiles.New->Functions))
    Copies.try_emplace({Functions.Ids.New[I], F.Symbol}, I);
  for (auto [I, F] : enumerate(Profiles.Old->Functions))
    if (auto It = Copies.find({Functions.Ids.Old[I], F.Symbol});
        It != Copies.end())
      Pair(I, It->second);
  for (Sides<Index> Members : Functions.Members)
    Pair(Members.Old, Members.New);
  for (auto [I, Id] : enumerate(OldIds))
    if (Id == None) {
      Id = OldIndices.size();
      OldIndices.push_back(I);
    }
}

Index Roster::indexOf(Side S, Index Id) const {
  if (S == Side::Old)
    return OldIndices[Id];
  return sideOf(Id) == Side::New ? Id : None;
}

Expected<Index> Roster::find(StringRef KeyOrName) const {
  std::optional<Key> K = parseKey(KeyOrName);
  if (auto It = K ? Ids.find(*K) : Ids.end(); It != Ids.end())
    return It->second;
  if (K)
    return createStringError(
        "The function in this link is not in the profile.");
  return analysis::findOneFunction(*Profiles.New,
                                   analysis::flatten(*Profiles.New), KeyOrName);
}

Key Roster::keyOfFile(Index NewFile) const {
  return keyFor(Profiles.New->Files[NewFile].Path);
}

ArrayRef<std::string> Roster::labels(uint32_t Style) {
  return Labels[Style % NumStyles].get([&] {
    analysis::NameStyle Wanted{(Style & 1) != 0, (Style & 2) != 0};
    std::vector<std::string> All = chooseLabels(*Profiles.New, Wanted);
    if (All.size() == size())
      return All;
    std::vector<std::string> Old = chooseLabels(*Profiles.Old, Wanted);
    for (Index Id = All.size(); Id != size(); ++Id)
      All.push_back(std::move(Old[OldIndices[Id]]));
    return All;
  });
}

} // namespace footfall::viewer
