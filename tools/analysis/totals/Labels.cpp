// Functions start with the shortest form of their names. Those that then look
// alike get the next longer form, until each differs from the rest. Functions
// whose whole names are equal, such as statics, are told apart by their places.

#include "analysis/totals/Labels.h"
#include "names/ShortNames.h"
#include "profile/Parallel.h"

#include "llvm/ADT/DenseMap.h"

#include <numeric>

using namespace llvm;

namespace footfall::analysis {
namespace {

constexpr unsigned AnyDepth = UINT32_MAX;

struct Form {
  bool HasParameters;
  /// Of the templates whose arguments are shown.
  unsigned Depth;
};

constexpr Form Forms[] = {{false, 0},        {true, 0},       {false, 1},
                          {true, 1},         {false, 2},      {true, 2},
                          {false, AnyDepth}, {true, AnyDepth}};

std::string spell(StringRef Name, Form As) {
  if (!Name.contains('(') && !Name.contains('<'))
    return Name.str();
  return abbreviateTemplates(tidyName(As.HasParameters
                                          ? withoutReturnType(Name)
                                          : withoutSignature(Name)),
                             As.Depth);
}

std::vector<std::string> shorten(ArrayRef<StringRef> Names, NameStyle Style) {
  std::vector<std::string> Labels(Names.size());
  std::vector<Index> Alike(Names.size());
  std::iota(Alike.begin(), Alike.end(), 0);
  for (Form Next : Forms) {
    if ((!Next.HasParameters && !Style.HidesParameters) ||
        (Next.Depth != AnyDepth && !Style.AbbreviatesTemplates))
      continue;
    // A function with each label, or None if different names have it.
    DenseMap<StringRef, Index> Owners(Alike.size());
    profile::forEachIndex(Alike.size(), profile::ManyNames, [&](size_t At) {
      Labels[Alike[At]] = spell(Names[Alike[At]], Next);
    });
    for (Index I : Alike) {
      Index &Owner = Owners.try_emplace(Labels[I], I).first->second;
      if (Owner != None && Names[Owner] != Names[I])
        Owner = None;
    }
    erase_if(Alike, [&](Index I) { return Owners.lookup(Labels[I]) != None; });
  }
  for (Index I : Alike)
    Labels[I] = Names[I];
  return Labels;
}

} // namespace

std::vector<std::string> chooseLabels(const Profile &P, NameStyle Style) {
  std::vector<StringRef> Names;
  Names.reserve(P.Functions.size());
  for (const profile::Function &F : P.Functions)
    Names.emplace_back(Style.IsMangled ? F.Symbol : F.Name);
  if (Style.IsMangled || !(Style.HidesParameters || Style.AbbreviatesTemplates))
    return {Names.begin(), Names.end()};
  return shorten(Names, Style);
}

std::vector<Index> findLabelled(const Profile &P, StringRef Label) {
  // A name gets a longer form only because of others with the same plain name.
  std::string Word = longestWord(plainName(Label)).str();
  std::vector<Index> Rivals;
  std::vector<StringRef> Names;
  for (auto [I, F] : enumerate(P.Functions))
    if (StringRef(F.Name).contains(Word)) {
      Rivals.push_back(I);
      Names.emplace_back(F.Name);
    }
  std::vector<Index> Found;
  for (auto [I, Own] : zip_equal(Rivals, shorten(Names, {})))
    if (Own == Label)
      Found.push_back(I);
  return Found;
}

void applyLabels(Profile &P, NameStyle Style) {
  for (auto [F, Label] : zip_equal(P.Functions, chooseLabels(P, Style)))
    F.Label = std::move(Label);
}

} // namespace footfall::analysis
