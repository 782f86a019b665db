// Where a label is long, the page shows the function and its nearest scope.
// Functions that would then look alike get the first of these that tells them
// all apart: their parameters, the part where their names first differ, their
// places, or a number.

#include "viewer/answers/Captions.h"
#include "names/ShortNames.h"
#include "report/format/Summary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace footfall::viewer {
namespace {

constexpr size_t LeastLetters = 14, MostLetters = 32, ForRecursion = 2,
                 LongestVariant = 44;

std::string shortestOf(StringRef Name) {
  std::string Plain = analysis::plainName(Name);
  size_t Outer = StringRef(Plain).rsplit("::").first.rfind("::");
  return Plain.substr(Outer == StringRef::npos ? 0 : Outer + 2);
}

/// All that is sure to show of a name.
std::string essenceOf(StringRef Name) {
  std::string Short = shortestOf(Name);
  StringRef Base = StringRef(Short).rsplit("::").second;
  return Base.empty() || Short.size() + ForRecursion <= MostLetters
             ? Short
             : Base.str();
}

/// Each parameter's type without its scopes and template arguments.
std::string parametersOf(StringRef Name) {
  std::string Text;
  size_t Depth = 0;
  for (char C : Name.drop_front(analysis::withoutSignature(Name).size())) {
    Depth += C == '<';
    if (!Depth)
      Text += C;
    Depth -= Depth && C == '>';
    if (StringRef Before = Text; Before.consume_back("::"))
      Text.resize(Before.find_last_of("(, ") + 1);
  }
  return Text;
}

/// From the start of the word in which it parts from the most similar other.
std::string differenceOf(StringRef Name, ArrayRef<std::string> All) {
  size_t Same = 0;
  for (StringRef Other : All)
    if (Other != Name)
      Same = std::max<size_t>(Same, std::ranges::mismatch(Name, Other).in1 -
                                        Name.begin());
  size_t Start = Name.take_front(Same).find_last_of("<(,: ") + 1;
  return (Start ? "..." : "") + Name.substr(Start).str();
}

std::vector<std::string> tellApart(Reply &R, ArrayRef<Index> Namesakes) {
  const Profile &P = R.Shown.profile();
  std::vector<std::string> Names;
  for (Index F : Namesakes)
    Names.push_back(
        analysis::tidyName(analysis::withoutReturnType(P.Functions[F].Name)));
  const std::function<std::string(size_t)> Ways[] = {
      [&](size_t I) { return parametersOf(Names[I]); },
      [&](size_t I) { return differenceOf(Names[I], Names); },
      [&](size_t I) {
        return report::describePosition(P, P.Functions[Namesakes[I]].Start);
      },
      [&](size_t I) { return "#" + utostr(I + 1); }};
  std::vector<std::string> Variants(Names.size());
  for (const auto &Describe : Ways) {
    StringSet<> Distinct;
    for (auto [I, Text] : enumerate(Variants)) {
      Text = Describe(I);
      if (Text.size() > LongestVariant)
        Text.replace(LongestVariant - 3, Text.size(), "...");
      Distinct.insert(Text);
    }
    if (Distinct.size() == Variants.size())
      break;
  }
  return Variants;
}

} // namespace

std::vector<Caption> chooseCaptions(Reply &R, ArrayRef<Index> Functions) {
  StringMap<std::vector<Index>> Namesakes;
  for (Index F : Functions)
    Namesakes[essenceOf(R.label(F))].push_back(F);
  DenseMap<Index, std::string> Variants;
  for (const auto &Alike : Namesakes)
    if (Alike.second.size() > 1)
      for (auto [F, Text] : zip_equal(Alike.second, tellApart(R, Alike.second)))
        Variants[F] = Text;

  std::vector<Caption> Captions;
  for (Index F : Functions) {
    size_t Count = R.label(F).size();
    if (Count + ForRecursion > MostLetters)
      Count = shortestOf(R.label(F)).size();
    Captions.push_back(
        {std::clamp(Count + ForRecursion, LeastLetters, MostLetters),
         Variants.lookup(F)});
  }
  return Captions;
}

} // namespace footfall::viewer
