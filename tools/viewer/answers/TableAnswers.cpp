// A page of any table, the hot path, and the list of files.

#include "analysis/tree/TreeTrim.h"
#include "report/format/Summary.h"
#include "viewer/answers/Outline.h"

#include <bit>

using namespace llvm;

namespace footfall::viewer {
namespace {

constexpr uint64_t MostRows = 10'000;
constexpr size_t LongestHotPath = 60, MostFiles = 1000;

constexpr StringLiteral Sorts[] = {"self", "total", "calls", "each"};

/// For an exported page, which has to choose its rows for every order: the
/// greatest share that the row has of any metric.
analysis::Rank notability(const Reply &R, ArrayRef<MetricId> Metrics,
                          const Tallies &Both) {
  constexpr double OwnCostCounts = 20;
  double Best = 0;
  for (Side S : R.Shown.sides())
    for (MetricId Of : Metrics)
      Best = std::max(Best,
                      (OwnCostCounts * Both[S].Self[Of] + Both[S].Total[Of]) /
                          (1.0 + R.Shown.Slices[S]->flat().Total[Of]));
  return {std::bit_cast<uint64_t>(Best)};
}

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
  if (StringRef Text = R.Q.text("text"); Path.empty() && !Text.empty()) {
    analysis::Search For(Text);
    erase_if(Level, [&](const Entry &E) { return !Rows.matches(E, For); });
  }
  StringRef Sort = R.Q.text("sort"), Mode = R.Q.text("mode");
  bool IsByName = Sort == "name", IsRecorded = R.isRecorded();

  std::vector<std::string> Own(IsByName ? Level.size() : 0);
  ArrayRef<std::string> Labels = R.labels();
  std::vector<MetricId> Metrics = R.Shown.usefulMetrics();
  std::vector<std::pair<StringRef, Index>> Named;
  std::vector<std::pair<std::pair<analysis::Rank, analysis::NameOrder>, Index>>
      Ranked;
  for (auto [I, E] : enumerate(Level)) {
    if (IsByName) {
      Named.emplace_back(E.Function != None ? Labels[E.Function]
                                            : (Own[I] = Rows.nameOf(E)),
                         I);
      continue;
    }
    Tallies Both = Rows.talliesOf(E);
    Ranked.push_back(
        {{IsRecorded ? notability(R, Metrics, Both)
                     : R.rankOf(Both, columnFor(Sort, R.By), Mode),
          {E.Function == None ? std::string_view()
                              : R.Shown.profile().Functions[E.Function].Name}},
         static_cast<Index>(I)});
  }

  auto Write = [&](auto &Items) {
    R.Out.attribute("count", Items.size());
    keepPage(Items, !R.Q.text("ascending").empty(),
             R.Q.number("offset", 0, None),
             R.Q.number("limit", MostRows, MostRows));
    // Rows of equal rank keep this order in each of the recorded ones.
    if (IsRecorded)
      analysis::sortByRank(Ranked,
                           [](const auto &Item) { return Item.first.second; });
    R.objects("rows", Items,
              [&](const auto &Item) { Rows.write(Level[Item.second]); });
  };
  IsByName ? Write(Named) : Write(Ranked);
  if (!IsRecorded)
    return;
  std::vector<Tallies> Kept;
  for (Index I : make_second_range(Ranked))
    Kept.push_back(Rows.talliesOf(Level[I]));
  R.orders("orders", Kept, Sorts);
}

} // namespace

Error answerRows(Reply &R) {
  Expected<RowKind> Kind = parseRowKind(R.Q.text("kind"));
  if (!Kind)
    return Kind.takeError();
  if (*Kind == RowKind::Down || *Kind == RowKind::Up)
    if (Error E = R.requireTotals())
      return E;
  Outline Rows(R, *Kind);
  std::vector<StringRef> Paths = R.Q.list("path");
  if (Paths.empty())
    Paths.emplace_back();
  R.objects("levels", Paths,
            [&](StringRef Path) { writeLevel(R, Rows, Path); });
  return Error::success();
}

Error answerHotPath(Reply &R) {
  analysis::CallTree &Tree = R.Shown.tree(/*IsBottomUp=*/false);
  std::vector<Index> Path;
  if (!R.Q.text("fn").empty()) {
    Expected<Index> Id = R.function();
    if (!Id)
      return Id.takeError();
    if ((Path = findPathTo(Tree, *Id, R.By)).empty())
      return createStringError(R.label(*Id) + " is nowhere in the tree.");
  } else if (R.Shown.profile().HasTotals) {
    Path = findHotPath(Tree, R.By, LongestHotPath);
  }
  Outline Rows(R, RowKind::Down);
  R.objects("rows", Path, [&](Index Node) { Rows.write(Rows.entryOf(Node)); });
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
      Files[F.Start.File].first.first += Row.Self[R.By];
      Files[F.Start.File].first.second += Row.calls();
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
