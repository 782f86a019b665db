// Lines are aligned a stretch at a time: a function's own lines, or those of
// one function that it inlined. Functions can then move, or change places in a
// file, without disturbing each other.

#include "analysis/diff/DiffLines.h"
#include "analysis/diff/DiffAlignment.h"
#include "analysis/source/Lines.h"
#include "names/MatchingNames.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using footfall::profile::Position;

namespace footfall::analysis {
namespace {

struct Stretch {
  Index Function;
  /// Hashes the name of what was inlined, or is zero.
  uint64_t Inlined;
  /// One more than the file's id, or zero for the function's own file.
  Index File;
  auto operator<=>(const Stretch &) const = default;
};

/// A line's code, or its calls to one function.
struct Record {
  Stretch In;
  LineTally Figures;
  Index Callee = None;

  auto key() const { return std::tie(In, Figures.Where.Line, Callee); }
};

class LineComparer {
public:
  LineComparer(const Diff &D, ArrayRef<Index> Wanted, DiffSources *Sources)
      : D(D), Sources(Sources), Columns(lineColumns(D)),
        IsWanted(D.numFunctions()), Wanted(Wanted) {
    for (Index Id : Wanted)
      IsWanted[Id] = true;
  }

  std::vector<LineDiff> run() {
    Sides<std::vector<Record>> Records{collect(Side::Old), collect(Side::New)};
    Sides<ArrayRef<Record>> Rest{Records.Old, Records.New};
    while (!Rest.Old.empty() || !Rest.New.empty()) {
      Stretch Next = Rest.Old.empty() ? Rest.New[0].In
                     : Rest.New.empty()
                         ? Rest.Old[0].In
                         : std::min(Rest.Old[0].In, Rest.New[0].In);
      for (Side S : BothSides)
        take(S, Next, Rest[S]);
      align(Next);
    }
    return std::move(Result);
  }

private:
  Stretch stretchOf(Side S, Index Id, Position Where, uint64_t Inlined) const {
    bool IsOwn = !Inlined && Where.File == D.function(S, Id)->Start.File;
    // Inlined code is followed by its name, since it can move to another file.
    return {Id, Inlined,
            IsOwn || Inlined ? 0 : D.Files.idOf(S, Where.File) + 1};
  }

  std::vector<Record> collect(Side S) const {
    std::vector<Record> Records;
    if (Columns.Metrics.size() > Columns.has(metric::Calls))
      addCode(S, Records);
    if (Columns.has(metric::Calls))
      addCalls(S, Records);
    sort(Records,
         [](const Record &A, const Record &B) { return A.key() < B.key(); });
    return Records;
  }

  void addCode(Side S, std::vector<Record> &Records) const {
    const Profile &P = *D.Both[S];
    DenseMap<Index, uint64_t> InlinedKeys;
    forEachLine(
        P, {.Functions = Wanted, .HasBranches = false},
        [&](const profile::Line &L) {
          uint64_t Inlined = 0;
          if (L.InlinedFrom != None && !(Inlined = InlinedKeys[L.InlinedFrom]))
            Inlined = InlinedKeys[L.InlinedFrom] =
                1 | xxh3_64bits(neutralName(P.InlinedNames[L.InlinedFrom],
                                            Spelling::Whole));
          LineTally Part{L.Where, Columns.Count ? L.Count.value_or(0) : 0};
          for (MetricId Of : Columns.Metrics)
            Part.Self.at(Of) = L.Self[Of];
          Records.push_back({stretchOf(S, L.Function, L.Where, Inlined), Part});
        });
  }

  void addCalls(Side S, std::vector<Record> &Records) const {
    const Profile &P = *D.Both[S];
    auto IdAt = [&](Index Context) { return P.Contexts[Context].Function; };
    for (const profile::Call &C : P.Calls)
      if (Index Id = IdAt(C.From); Id != None && IsWanted[Id] && C.Count &&
                                   C.Site.File != None && C.Site.Line)
        Records.push_back(
            {stretchOf(S, Id, C.Site, 0),
             {.Where = C.Site, .Self = {{metric::Calls, C.Count}}},
             IdAt(C.To)});
  }

  /// Adds up each line of \p Next, from the front of \p Rest.
  void take(Side S, Stretch Next, ArrayRef<Record> &Rest) {
    Tallied[S].clear();
    Sketches[S].clear();
    Index LastCallee = None;
    for (; !Rest.empty() && Rest[0].In == Next; Rest = Rest.drop_front()) {
      const LineTally &Part = Rest[0].Figures;
      if (Tallied[S].empty() ||
          Tallied[S].back().Where.Line != Part.Where.Line) {
        Tallied[S].push_back({Part.Where});
        std::optional<StringRef> Text =
            Sources ? Sources->line(S, Part.Where) : std::nullopt;
        Sketches[S].push_back({.Line = Part.Where.Line,
                               .Text = Text ? xxh3_64bits(*Text) | 1 : 0});
        LastCallee = None;
      }
      LineTally &Sum = Tallied[S].back();
      LineSketch &Sketch = Sketches[S].back();
      Sketch.Count = Sum.Count += Part.Count;
      Sketch.Cycles = (Sum.Self += Part.Self)[metric::Cycles];
      constexpr uint64_t Multiplier = 0x9e3779b97f4a7c15;
      if (Index Callee = Rest[0].Callee;
          std::exchange(LastCallee, Callee) != Callee && Callee != None)
        Sketch.Callees = (Sketch.Callees + Callee + 1) * Multiplier;
    }
  }

  int64_t likelyShift(Stretch Of) const {
    if (Tallied.Old.empty() || Tallied.New.empty())
      return 0;
    Sides<int64_t> Starts;
    for (Side S : BothSides)
      Starts[S] = D.function(S, Of.Function)->Start.Line;
    if (Of.Inlined || Of.File || !Starts.Old || !Starts.New)
      Starts = {Tallied.Old[0].Where.Line, Tallied.New[0].Where.Line};
    return Starts.New - Starts.Old;
  }

  void align(Stretch Of) {
    for (Sides<Index> Pair :
         alignLines({Sketches.Old, Sketches.New}, likelyShift(Of))) {
      Result.push_back({{}, Of.Function, Of.Inlined != 0});
      for (Side S : BothSides)
        if (Pair[S] != None)
          Result.back()[S] = Tallied[S][Pair[S]];
      Result.back().Is = markOf(Result.back());
    }
  }

  Mark markOf(const LineDiff &L) const {
    bool IsCertain =
        L.Old.Count != L.New.Count || any_of(Columns.Metrics, [&](MetricId Of) {
          return D.Both.New->Metrics[Of].IsExact &&
                 L.Old.Self[Of] != L.New.Self[Of];
        });
    if (IsCertain)
      return !L.Old.exists()   ? Mark::New
             : !L.New.exists() ? Mark::Gone
                               : Mark::Changed;
    // A line that no sample fell on is not a line that has gone.
    Change Sampled = Columns.has(D.Of) ? L.change(D, D.Of) : Change();
    return Sampled.isSignificant() ? Mark::Changed
           : Sampled.size()        ? Mark::WithinError
                                   : Mark::Same;
  }

  const Diff &D;
  DiffSources *Sources;
  const LineColumns Columns;
  std::vector<bool> IsWanted;
  ArrayRef<Index> Wanted;
  /// Of the stretch in hand.
  Sides<std::vector<LineTally>> Tallied;
  Sides<std::vector<LineSketch>> Sketches;
  std::vector<LineDiff> Result;
};

} // namespace

std::optional<StringRef> DiffSources::line(Side S, Position Where) {
  if (Where.File == None)
    return std::nullopt;
  auto [It, IsNew] = Files[S].try_emplace(Where.File);
  Text &File = It->second;
  if (IsNew) {
    Source Found = findSource(*Both[S], Where.File, Map, [&](StringRef Path) {
      return !MayRead || MayRead(Path);
    });
    if (Found.Is == Source::State::Same ||
        Found.Is == Source::State::Unchecked) {
      File.Whole = std::move(Found.Text);
      StringRef(File.Whole).split(File.Lines, '\n');
    }
  }
  if (!Where.Line || Where.Line > File.Lines.size())
    return std::nullopt;
  return File.Lines[Where.Line - 1].trim();
}

LineColumns lineColumns(const Diff &D) {
  LineColumns Columns{D.Both.Old->Graphs && D.Both.New->Graphs &&
                      D.has(metric::Cycles)};
  for (MetricId Of : D.Both.New->Metrics.present())
    if (D.has(Of) && all_of(BothSides, [&](Side S) {
          return Of == metric::Calls ? hasCallsTo(*D.Both[S], None)
                                     : D.Both[S]->Metrics[Of].HasLines;
        }))
      Columns.Metrics.push_back(Of);
  return Columns;
}

std::map<Position, Position> pairLines(const Diff &D, ArrayRef<Index> Wanted,
                                       DiffSources *Sources) {
  std::map<Position, Position> Pairs;
  for (const LineDiff &L : compareLines(D, Wanted, Sources))
    if (L.New.exists() && L.Old.exists())
      Pairs.try_emplace(L.New.Where, L.Old.Where);
  // At function granularity, a first line has no figures to be aligned by.
  for (Index F : Wanted)
    if (D.function(Side::Old, F) && D.function(Side::New, F))
      Pairs.try_emplace(D.function(Side::New, F)->Start,
                        D.function(Side::Old, F)->Start);
  return Pairs;
}

std::vector<LineDiff> compareLines(const Diff &D, ArrayRef<Index> Wanted,
                                   DiffSources *Sources) {
  if (Wanted.empty())
    return {};
  return LineComparer(D, Wanted, Sources).run();
}

} // namespace footfall::analysis
