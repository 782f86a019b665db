// Things are paired in rounds. Each round gives a key to whatever is still
// single, and pairs those whose key occurs once on each side. The keys run from
// the most to the least telling, so nothing is guessed while it is ambiguous.
//
// A function whose symbol is unique is paired wherever it now lives. Those
// pairs show which file or module was renamed to which, and that in turn tells
// same-named statics apart. Line numbers play no part, so code can move freely.

#include "analysis/diff/Matching.h"
#include "names/MatchingNames.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/xxhash.h"

#include <map>
#include <numeric>

using namespace llvm;

namespace footfall::analysis {
namespace {

/// Zero keeps a thing out of a round.
using Key = uint64_t;
using Bucket = Sides<SmallVector<Index, 2>>;

Key keyOf(StringRef Text) { return xxh3_64bits(Text) | 1; }

Key keyOf(Key Name, Index First, Index Second = None) {
  const uint64_t Words[] = {Name, uint64_t{First} << 32 | Second};
  return keyOf(StringRef(reinterpret_cast<const char *>(Words), sizeof(Words)));
}

/// Sets of things that are known to be the same, each led by one of them.
class Pairing {
public:
  using KeyMaker = function_ref<Key(Side, Index)>;

  explicit Pairing(Sides<size_t> Sizes) {
    for (Side S : BothSides) {
      Leaders[S].resize(Sizes[S]);
      std::iota(Leaders[S].begin(), Leaders[S].end(), 0);
      Partners[S].assign(Sizes[S], None);
    }
  }

  Index leaderOf(Side S, Index Thing) const {
    while (Leaders[S][Thing] != Thing)
      Thing = Leaders[S][Thing];
    return Thing;
  }
  bool isSingle(Side S, Index Thing) const {
    return Leaders[S][Thing] == Thing && Partners[S][Thing] == None;
  }
  Index partnerOf(Side S, Index Thing) const {
    return Partners[S][leaderOf(S, Thing)];
  }

  /// Makes one set of singles of one side. The first leads it.
  void pool(Side S, ArrayRef<Index> Things) {
    for (Index Thing : Things)
      Leaders[S][Thing] = Things.front();
  }

  void pair(Index Old, Index New) {
    Partners.Old[Old] = New;
    Partners.New[New] = Old;
  }

  /// Visits the singles of each key.
  void forEachBucket(KeyMaker KeyFor, function_ref<void(Bucket &)> Visit) {
    std::vector<std::tuple<Key, Side, Index>> Keyed;
    for (Side S : BothSides)
      for (Index I = 0; I != Leaders[S].size(); ++I)
        if (Key K = isSingle(S, I) ? KeyFor(S, I) : 0)
          Keyed.emplace_back(K, S, I);
    sort(Keyed);
    Bucket Same;
    for (auto [I, Each] : enumerate(Keyed)) {
      auto [K, S, Thing] = Each;
      Same[S].push_back(Thing);
      if (I + 1 == Keyed.size() || std::get<Key>(Keyed[I + 1]) != K) {
        Visit(Same);
        Same = {};
      }
    }
  }

  void poolBy(KeyMaker KeyFor) {
    forEachBucket(KeyFor, [&](Bucket &Same) {
      for (Side S : BothSides)
        pool(S, Same[S]);
    });
  }

  void pairBy(KeyMaker KeyFor) {
    // Keys can be costly, and often one side has nothing left.
    for (Side S : BothSides)
      if (none_of(Leaders[S], [&](Index I) { return isSingle(S, I); }))
        return;
    forEachBucket(KeyFor, [&](Bucket &Same) {
      if (Same.Old.size() == 1 && Same.New.size() == 1)
        pair(Same.Old[0], Same.New[0]);
    });
  }

  CommonIds number() const {
    CommonIds Result;
    for (Side S : BothSides)
      Result.Ids[S].assign(Leaders[S].size(), None);
    for (Side S : BothSides)
      for (Index I = 0; I != Leaders[S].size(); ++I) {
        Index Leader = leaderOf(S, I), Partner = Partners[S][Leader];
        if (Result.Ids[S][Leader] == None) {
          Result.Ids[S][Leader] = Result.size();
          if (Partner != None)
            Result.Ids[otherSide(S)][Partner] = Result.size();
          Result.Members.emplace_back()[S] = Leader;
          Result.Members.back()[otherSide(S)] = Partner;
        }
        Result.Ids[S][I] = Result.Ids[S][Leader];
      }
    return Result;
  }

private:
  Sides<std::vector<Index>> Leaders, Partners;
};

/// The last \p Count parts of \p Path, or nothing if it has fewer.
StringRef tailOf(StringRef Path, unsigned Count) {
  size_t At = Path.size();
  while (Count--) {
    if (At == StringRef::npos || At == 0)
      return {};
    At = Path.rfind('/', At);
  }
  return Path.substr(At + 1);
}

class Matcher {
public:
  explicit Matcher(Sides<const Profile *> Profiles)
      : Profiles(Profiles),
        Modules({Profiles.Old->Modules.size(), Profiles.New->Modules.size()}),
        Files({Profiles.Old->Files.size(), Profiles.New->Files.size()}),
        Functions(
            {Profiles.Old->Functions.size(), Profiles.New->Functions.size()}) {}

  Matching run() {
    // One program often runs from several directories.
    auto ByModuleName = [&](Side S, Index I) {
      return keyOf(withoutVersion(Profiles[S]->Modules[I].Name));
    };
    Modules.poolBy(ByModuleName);
    Modules.pairBy(ByModuleName);
    pairFiles();
    poolCopies();

    auto BySymbol = [&](Side S, Index I) { return Symbols[S][I]; };
    Functions.pairBy(BySymbol);
    followFunctions(Modules, [](auto &F) { return F.Module; });
    followFunctions(Files, [](auto &F) { return F.Start.File; });
    ModuleIds = Modules.number();
    Result.Files = Files.number();

    pairByPlace(BySymbol);
    pairByName(Spelling::Whole);
    pairByName(Spelling::NoSignature);
    pairByName(Spelling::NoTemplateArguments);
    Result.Functions = Functions.number();
    return std::move(Result);
  }

private:
  const profile::Function &function(Side S, Index I) const {
    return Profiles[S]->Functions[I];
  }

  void pairFiles() {
    constexpr unsigned LongestTail = 12;
    Files.pairBy(
        [&](Side S, Index I) { return keyOf(Profiles[S]->Files[I].Path); });
    for (unsigned Count = LongestTail; Count; --Count)
      Files.pairBy([&](Side S, Index I) {
        StringRef Tail = tailOf(Profiles[S]->Files[I].Path, Count);
        return Tail.empty() ? 0 : keyOf(Tail);
      });
  }

  void poolCopies() {
    for (Side S : BothSides)
      for (const profile::Function &F : Profiles[S]->Functions) {
        // A group of instantiations has the symbol of whichever came first.
        bool IsGroup = StringRef(F.Name).contains("<...>");
        Stem Of = stemOf(F.Symbol.empty() || IsGroup ? F.Name : F.Symbol);
        Symbols[S].push_back(keyOf(Of.Text));
        Result.IsPiece[S].push_back(Of.IsPiece);
      }
    auto InModule = [&](Side S, Index I) {
      Index Module = function(S, I).Module;
      return keyOf(Symbols[S][I],
                   Module == None ? None : Modules.leaderOf(S, Module));
    };
    Functions.forEachBucket(InModule, [&](Bucket &Same) {
      for (Side S : BothSides)
        if (Same[S].size() > 1)
          poolByFile(S, Same[S]);
    });
  }

  /// A piece can start in inlined code, so its own file says little.
  void poolByFile(Side S, MutableArrayRef<Index> Same) {
    auto IsPiece = [&](Index I) -> bool { return Result.IsPiece[S][I]; };
    sort(Same, [&](Index A, Index B) {
      return std::pair(IsPiece(A), A) < std::pair(IsPiece(B), B);
    });
    std::map<Index, SmallVector<Index>> ByFile;
    for (Index I : Same) {
      bool HasOneHome = IsPiece(I) && ByFile.size() == 1;
      ByFile[HasOneHome ? ByFile.begin()->first : function(S, I).Start.File]
          .push_back(I);
    }
    for (const auto &[File, Copies] : ByFile)
      Functions.pool(S, Copies);
  }

  /// Pairs the single places between which the most functions have moved.
  void followFunctions(Pairing &Places,
                       function_ref<Index(const profile::Function &)> PlaceOf) {
    std::map<std::pair<Index, Index>, size_t> Moves;
    for (auto [I, F] : enumerate(Profiles.Old->Functions)) {
      Index Partner = Functions.partnerOf(Side::Old, I);
      Index From = PlaceOf(F);
      Index To = Partner == None ? None : PlaceOf(function(Side::New, Partner));
      if (From != None && To != None &&
          Places.partnerOf(Side::Old, From) == None)
        ++Moves[{Places.leaderOf(Side::Old, From),
                 Places.leaderOf(Side::New, To)}];
    }
    std::vector<std::pair<size_t, std::pair<Index, Index>>> Ranked;
    Ranked.reserve(Moves.size());
    for (auto [Move, Count] : Moves)
      Ranked.emplace_back(Count, Move);
    sort(Ranked, std::greater());
    for (auto [Count, Move] : Ranked)
      if (Places.isSingle(Side::Old, Move.first) &&
          Places.isSingle(Side::New, Move.second))
        Places.pair(Move.first, Move.second);
  }

  Index fileOf(Side S, Index I) const {
    return Result.Files.idOf(S, function(S, I).Start.File);
  }
  Index moduleOf(Side S, Index I) const {
    return ModuleIds.idOf(S, function(S, I).Module);
  }

  /// Tells apart the functions that have the same \p NameOf.
  void pairByPlace(Pairing::KeyMaker NameOf) {
    auto With = [&](bool File, bool Module) {
      Functions.pairBy([&](Side S, Index I) {
        return keyOf(NameOf(S, I), File ? fileOf(S, I) : 0,
                     Module ? moduleOf(S, I) : 0);
      });
    };
    // Where a side knows of no places, having none is not a likeness.
    bool HasFiles =
        !Profiles.Old->Files.empty() && !Profiles.New->Files.empty();
    bool HasModules =
        !Profiles.Old->Modules.empty() && !Profiles.New->Modules.empty();
    if (HasFiles && HasModules)
      With(/*File=*/true, /*Module=*/true);
    if (HasFiles)
      With(/*File=*/true, /*Module=*/false);
    if (HasModules)
      With(/*File=*/false, /*Module=*/true);
    Functions.pairBy(NameOf);
  }

  /// Whether the profile can tell \p Things from others of their name.
  bool isVague(Side S, ArrayRef<Index> Things, Spelling Kept) const {
    return all_of(Things, [&](Index I) {
      const profile::Function &F = function(S, I);
      // Only a name without a symbol can have lost its parameters.
      bool IsOnlyName = !StringRef(F.Symbol).starts_with("_Z");
      return Kept == Spelling::Whole
                 ? F.Start.File == None
                 : IsOnlyName && !Profiles[S]->Sets.empty() &&
                       !Profiles[S]->Sets[0].Format.empty() &&
                       neutralName(F.Name, Kept) ==
                           neutralName(F.Name, Spelling::Whole);
    });
  }

  void pairByName(Spelling Kept) {
    Sides<DenseMap<Index, Key>> Known;
    auto NameOf = [&](Side S, Index I) {
      Key &Name = Known[S][I];
      return Name ? Name : Name = keyOf(neutralName(function(S, I).Name, Kept));
    };
    // Two instantiations are not one function with a new signature.
    if (Kept != Spelling::NoTemplateArguments)
      pairByPlace(NameOf);
    // What one side cannot tell apart is added up on the other too.
    Functions.forEachBucket(NameOf, [&](Bucket &Same) {
      if (Same.Old.empty() || Same.New.empty() ||
          !(isVague(Side::Old, Same.Old, Kept) ||
            isVague(Side::New, Same.New, Kept)))
        return;
      for (Side S : BothSides)
        Functions.pool(S, Same[S]);
      Functions.pair(Same.Old[0], Same.New[0]);
    });
  }

  Sides<const Profile *> Profiles;
  Pairing Modules, Files, Functions;
  Sides<std::vector<Key>> Symbols;
  CommonIds ModuleIds;
  Matching Result;
};

} // namespace

Matching matchProfiles(Sides<const Profile *> Given) {
  return Matcher(Given).run();
}

} // namespace footfall::analysis
