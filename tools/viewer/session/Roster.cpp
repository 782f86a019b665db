// A function's key is a hash of its symbol, file and module.

#include "viewer/session/Roster.h"
#include "analysis/totals/Labels.h"
#include "analysis/totals/Lookup.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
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

Roster::Roster(const analysis::Comparable &Read) : Read(Read) {
  Ids.reserve(Read.New.Functions.size());
  for (Index Id = 0; Id != Read.New.Functions.size(); ++Id) {
    const Profile &P = *Read.both()[sideOf(Id)];
    const profile::Function &F = P.Functions[Id];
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

Expected<Index> Roster::find(StringRef KeyOrName) const {
  std::optional<Key> K = parseKey(KeyOrName);
  if (auto It = K ? Ids.find(*K) : Ids.end(); It != Ids.end())
    return It->second;
  if (K)
    return createStringError(
        "The function in this link is not in the profile.");
  return analysis::findOneFunction(Read.New, analysis::flatten(Read.New),
                                   KeyOrName);
}

Key Roster::keyOfFile(Index NewFile) const {
  return keyFor(Read.New.Files[NewFile].Path);
}

ArrayRef<std::string> Roster::labels(uint32_t Style) {
  return Labels[Style % NumStyles].get([&] {
    return analysis::chooseLabels(Read.New,
                                  {(Style & 1) != 0, (Style & 2) != 0});
  });
}

} // namespace footfall::viewer
