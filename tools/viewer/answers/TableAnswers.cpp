// A page of any table, the hot path, and the list of files.

#include "report/format/Summary.h"
#include "viewer/answers/Outline.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <numeric>

using namespace llvm;

namespace footfall::viewer {
namespace {

constexpr uint64_t MostRows = 10'000;
constexpr size_t LongestHotPath = 60, MostFiles = 1000;

/// By the parameters "sort" and "mode". Greater is first.
class Ranking {
public:
  explicit Ranking(Reply &R)
      : R(R), By(R.By), Sort(R.Q.text("sort")),
        Mode(R.Shown.Slices.Old ? R.Q.text("mode") : "") {
    if (Sort != "notable")
      return;
    const analysis::Flat &All = R.Shown.Slices.New->flat();
    for (Figure F : R.Shown.figures())
      Wholes.emplace_back(F, 1 + valueOf(F, All.Total, All.Calls));
  }

  /// Most functions have no samples of their own, so ties matter.
  std::array<double, 3> operator()(const Tallies &Both) const {
    Tally New = Both.New.value_or(Tally());
    double Now = measure(New), Old = Both.Old ? measure(*Both.Old) : 0;
    double Change = std::abs(Now - Old);
    bool IsNoise = (Mode == "delta" || Mode == "ratio") &&
                   (Sort == "self" || Sort == "total") &&
                   Change <= R.errorOf(Both, By, Sort == "total");
    // Changes within their error come after all others, but in order.
    if (Mode == "delta")
      Now = IsNoise ? -1 / (1 + Change) : Change;
    else if (Mode == "ratio")
      Now = Now == Old || IsNoise ? 1 : Old != 0 ? Now / Old : HUGE_VAL;
    return {Now, static_cast<double>(New.total(By)),
            static_cast<double>(New.Calls)};
  }

private:
  double measure(const Tally &T) const {
    if (Sort == "self")
      return T.self(By);
    if (Sort == "calls")
      return T.Calls;
    if (Sort == "each")
      return T.Calls ? static_cast<double>(T.total(By)) / T.Calls : 0;
    if (Wholes.empty())
      return T.total(By);
    // For an exported page, which has to choose its rows for every order.
    constexpr double OwnCostCounts = 20;
    double Best = 0;
    for (auto [F, Whole] : Wholes)
      Best = std::max(Best, (OwnCostCounts * T.self(F) + T.total(F)) / Whole);
    return Best;
  }

  const Reply &R;
  Figure By;
  StringRef Sort, Mode;
  std::vector<std::pair<Figure, double>> Wholes;
};

/// Sorts only the part that is wanted.
template <typename Item>
void keepPage(std::vector<std::pair<Item, Index>> &Items, bool IsAscending,
              size_t Offset, size_t Limit) {
  auto Precedes = [&](const auto &A, const auto &B) {
    if (A.first == B.first)
      return A.second < B.second;
    return (A.first < B.first) == IsAscending;
  };
  Offset = std::min(Offset, Items.size());
  auto First = Items.begin() + Offset;
  auto Last = First + std::min(Limit, Items.size() - Offset);
  if (Offset)
    std::nth_element(Items.begin(), First, Items.end(), Precedes);
  std::partial_sort(First, Last, Items.end(), Precedes);
  Items = {First, Last};
}

void writeLevel(Reply &R, Outline &Rows, StringRef Path) {
  std::vector<Entry> Steps = Rows.follow(Path), Level;
  if (Steps.size() == (Path.empty() ? 1 : Path.count('.') + 2))
    Level = Rows.children(Steps.back());
  std::string Text = Path.empty() ? R.Q.text("text").lower() : "";
  bool IsByName = R.Q.text("sort") == "name";

  std::vector<std::string> Own(IsByName || !Text.empty() ? Level.size() : 0);
  ArrayRef<std::string> Labels = R.labels();
  std::vector<std::pair<StringRef, Index>> Named;
  std::vector<std::pair<std::array<double, 3>, Index>> Ranked;
  Ranking Rank(R);
  for (auto [I, E] : enumerate(Level)) {
    StringRef Name;
    if (!Own.empty())
      Name = E.Id != None ? Labels[E.Id] : (Own[I] = Rows.nameOf(E));
    if (!matchesText(Name, Text))
      continue;
    if (IsByName)
      Named.emplace_back(Name, I);
    else
      Ranked.emplace_back(Rank(Rows.talliesOf(E)), I);
  }

  auto Write = [&](auto &Items) {
    R.Out.attribute("count", Items.size());
    keepPage(Items, !R.Q.text("ascending").empty(),
             R.Q.number("offset", 0, None),
             R.Q.number("limit", MostRows, MostRows));
    R.objects("rows", Items,
              [&](const auto &Item) { Rows.write(Level[Item.second]); });
  };
  IsByName ? Write(Named) : Write(Ranked);
}

/// Down the costliest children, until a function costs more itself.
std::vector<Entry> findHotPath(Outline &Tree, Figure By) {
  auto TallyOf = [&](const Entry &E) {
    return Tree.talliesOf(E).New.value_or(Tally());
  };
  std::vector<Entry> Path{Tree.top()};
  while (Path.size() <= LongestHotPath) {
    std::vector<Entry> Level = Tree.children(Path.back());
    auto Best = max_element(Level, [&](const Entry &A, const Entry &B) {
      return TallyOf(A).total(By) < TallyOf(B).total(By);
    });
    if (Best == Level.end() ||
        (Path.size() > 1 &&
         TallyOf(*Best).total(By) <= TallyOf(Path.back()).self(By)))
      break;
    Path.push_back(*Best);
  }
  return Path;
}

/// The keys that lead to the function's costliest context.
Expected<std::string> findPathTo(Reply &R, Index Id) {
  for (Side S : R.Shown.sides()) {
    ArrayRef<profile::Context> Contexts = R.Shown.profile(S).Contexts;
    Index Function = R.Of.Functions.indexOf(S, Id);
    auto Weigh = [&](const profile::Context *C) {
      return std::pair(valueOf(R.By, C->Total, C->Calls), C->Calls);
    };
    const profile::Context *Best = nullptr;
    for (const profile::Context &C : Contexts)
      if (C.Function == Function && Function != None &&
          (!Best || Weigh(&C) > Weigh(Best)))
        Best = &C;
    std::vector<std::string> Keys;
    for (; Best && Best->Function != None; Best = &Contexts[Best->Parent])
      Keys.push_back(
          spell(R.Of.Functions.keyOf(R.Of.Functions.idOf(S, Best->Function))));
    if (!Keys.empty())
      return join(reverse(Keys), ".");
  }
  return createStringError(R.label(Id) + " is nowhere in the tree.");
}

} // namespace

Error answerRows(Reply &R) {
  Expected<RowKind> Kind = parseRowKind(R.Q.text("kind"));
  if (!Kind)
    return Kind.takeError();
  Outline Rows(R, *Kind);
  std::vector<StringRef> Paths = R.Q.list("path");
  if (Paths.empty())
    Paths.emplace_back();
  R.objects("levels", Paths,
            [&](StringRef Path) { writeLevel(R, Rows, Path); });
  return Error::success();
}

Error answerHotPath(Reply &R) {
  Outline Tree(R, RowKind::Down);
  std::vector<Entry> Path;
  if (R.Q.text("fn").empty()) {
    Path = findHotPath(Tree, R.By);
  } else {
    Expected<Index> Id = R.function();
    Expected<std::string> Keys = Id ? findPathTo(R, *Id) : Id.takeError();
    if (!Keys)
      return Keys.takeError();
    Path = Tree.follow(*Keys);
  }
  R.objects("rows", drop_begin(Path), [&](const Entry &E) { Tree.write(E); });
  return Error::success();
}

Error answerFiles(Reply &R) {
  const Profile &P = R.Shown.profile();
  // A header may have nothing but inlined code, and so no function of its own.
  std::vector<std::pair<std::pair<uint64_t, uint64_t>, Index>> Files;
  for (Index I = 0; I != P.Files.size(); ++I)
    Files.push_back({{}, I});
  for (auto [F, Row] : zip_equal(P.Functions, R.Shown.Slices.New->flat().Rows))
    if (F.Start.File != None) {
      Files[F.Start.File].first.first += Tally{Row}.self(R.By);
      Files[F.Start.File].first.second += Row.Calls;
    }
  keepPage(Files, /*IsAscending=*/false, 0, MostFiles);
  R.objects("files", Files, [&](const auto &File) {
    R.Out.attribute("file", spell(R.Of.Functions.keyOfFile(File.second)));
    R.text("name", report::describePosition(P, {File.second}));
    R.Out.attribute("self", File.first.first);
  });
  return Error::success();
}

} // namespace footfall::viewer
