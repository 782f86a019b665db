// One source file, and the figures of its lines. The page names a file by its
// key, so it can ask for none but those that the profile has.

#include "analysis/diff/DiffLines.h"
#include "analysis/source/LineCosts.h"
#include "report/format/Summary.h"
#include "viewer/answers/Reply.h"

using namespace llvm;
using footfall::analysis::LineCost;
using footfall::profile::Position;

namespace footfall::viewer {
namespace {

constexpr size_t MostCallees = 8, MostHosts = 64;

analysis::LineCosts listFile(Slice &Of, Index File) {
  return costLines(Of.P, Of.flat(), Of.arcsIn({.File = File}), {File});
}

/// Finds each new line's partner in the old profile, though it has moved.
class OldLines {
public:
  OldLines(Reply &R, const analysis::LineCosts &New) : R(R) {
    SetVector<Index> Hosts;
    for (const LineCost &Line : make_second_range(New))
      Hosts.insert(Line.Hosts.begin(), Line.Hosts.end());
    const SourceRoots &Roots = R.Of.Sources;
    analysis::DiffSources Sources(
        R.Shown.both(), Roots.map(),
        [&](StringRef Path) { return Roots.allows(Path); });
    Partners = pairLines(R.Shown.changes(R.By), Hosts.getArrayRef(), &Sources);
  }

  /// Null for a line that is new.
  const LineCost *find(Position NewLine) {
    auto Partner = Partners.find(NewLine);
    if (Partner == Partners.end() || Partner->second.File == None)
      return nullptr;
    auto [It, IsNew] = Files.try_emplace(Partner->second.File);
    if (IsNew)
      It->second = listFile(*R.Shown.Slices.Old, It->first);
    auto Line = It->second.find(Partner->second);
    return Line == It->second.end() ? nullptr : &Line->second;
  }

private:
  Reply &R;
  std::map<Position, Position> Partners;
  std::map<Index, analysis::LineCosts> Files;
};

void writeCosts(Reply &R, Side S, const LineCost &Line) {
  const Profile &P = R.Shown.profile(S);
  R.Out.attributeObject(fieldFor(S), [&] {
    R.values("self", [&](MetricId Of) {
      // A side whose binary is gone has no time on its lines to compare with.
      bool IsOneSided = any_of(R.Shown.sides(), [&](Side Each) {
        return R.Shown.profile(Each).Metrics[Of].HasLines !=
               P.Metrics[Of].HasLines;
      });
      return Of == metric::Calls                    ? Line.Count
             : IsOneSided && !P.Metrics[Of].IsExact ? std::nullopt
                                                    : Line.self(P, Of).known();
    });
    R.values("total", [&](MetricId Of) { return Line.total(P, Of).known(); });
  });
}

void writeCallees(Reply &R, const LineCost &Line, const LineCost *Old) {
  std::vector<analysis::Arc> Callees = Line.Callees;
  analysis::sortByRank(Callees,
                       [&](const analysis::Arc &A) { return A.rank(R.By); });
  R.objects("callees", ArrayRef(Callees).take_front(MostCallees),
            [&](const analysis::Arc &A) {
              Tallies Both{{{}, A.figures()}};
              for (size_t I = 0; Old && I != Old->Callees.size(); ++I)
                if (Old->Callees[I].Callee == A.Callee)
                  Both.Old = Old->Callees[I].figures();
              R.Out.attribute("id", R.mention(A.Callee));
              R.costs(Both, A.owner());
            });
}

void writeRemarks(Reply &R, Index File, const LineCost &Line) {
  R.flag("partial", Line.IsPartial);
  if (std::optional<double> Each = Line.eachNs(R.Shown.profile()))
    R.Out.attribute("eachNs", *Each);
  R.Out.attributeArray("hosts", [&] {
    for (Index Host : ArrayRef(Line.Hosts).take_front(MostHosts))
      R.Out.value(R.mention(Host));
  });
  if (Line.LoopEntries)
    R.Out.attribute("loop", json::Array{Line.LoopEntries, Line.LoopTrips});
  if (!Line.Count.value_or(0) || Line.Branches.empty())
    return;
  R.Out.attributeArray("branches", [&] {
    for (const std::vector<profile::Way> &Ways : Line.Branches)
      R.Out.array([&] {
        for (auto [To, Count] : Ways)
          R.Out.value(json::Array{To.File == File ? To.Line : 0, Count});
      });
  });
}

struct PairedLine {
  uint32_t Number;
  Sides<const LineCost *> Cost;

  /// Its own code, with its count for its calls, and what it called. A first
  /// line shows its whole function too, but that is not where the cost arose.
  Tallies tallies() const {
    Tallies Both{{}, {.IsWithinFunction = true}};
    for (Side S : analysis::BothSides)
      if (Cost[S]) {
        Both[S] = {Cost[S]->Self, Cost[S]->InCalls};
        Both[S].Self.at(metric::Calls) = Cost[S]->Count.value_or(0);
      }
    return Both;
  }
};

/// The lines that show any of \p Of, or any change in it, the hottest first.
json::Array findHotLines(Reply &R, ArrayRef<PairedLine> Lines, MetricId Of,
                         StringRef Mode) {
  bool IsOwn = any_of(Lines, [&](const PairedLine &L) {
    return Of == metric::Calls
               ? L.Cost.New->Count.has_value()
               : L.Cost.New->self(R.Shown.profile(), Of).isKnown();
  });
  Column By{Of, IsOwn ? Extent::Self : Extent::Total};
  // Where only calls have time, cycles still tell which other lines took it.
  bool TakesCycles = !IsOwn && (Of == metric::Time || Of == metric::Running);
  auto IsHot = [&](const PairedLine &L) {
    Tallies Both = L.tallies();
    for (Side S : R.Shown.sides())
      if (L.Cost[S])
        Both[S].Total = {{Of, L.Cost[S]->total(R.Shown.profile(S), Of).Value}};
    auto Shows = [&](Column C) {
      return Mode == "absolute" ? Both.New[C] != 0
                                : R.changeOf(Both, C).isSignificant();
    };
    return Shows(By) || (TakesCycles && Shows({metric::Cycles}));
  };
  std::vector<PairedLine> Hot;
  copy_if(Lines, std::back_inserter(Hot), IsHot);
  analysis::sortByRank(Hot, [&](const PairedLine &L) {
    Tallies Both = L.tallies();
    return std::tuple(R.rankOf(Both, By, Mode).front(),
                      Mode == "absolute" && TakesCycles && !Both.New[By]
                          ? R.rankOf(Both, {metric::Cycles}, Mode)
                          : R.rankOf(Both, By, Mode),
                      L.Cost.New->Started.Total[Of]);
  });
  return json::Array(map_range(Hot, [](auto &L) { return L.Number; }));
}

} // namespace

Error answerSource(Reply &R) {
  const Profile &P = R.Shown.profile();
  std::optional<Key> Wanted = parseKey(R.Q.text("file"));
  Index File = 0;
  while (File != P.Files.size() && R.Of.Functions.keyOfFile(File) != Wanted)
    ++File;
  if (File == P.Files.size())
    return createStringError("The profile names no such source file.");

  analysis::Source Found = R.Of.Sources.find(P, P.Files[File]);
  R.Out.attribute("file", spell(*Wanted));
  R.text("name", report::describePosition(P, {File}));
  R.text("path", Found.Path.empty() ? P.Files[File].Path : Found.Path);
  if (Found.Is != analysis::Source::State::Missing)
    R.text("text", Found.Text);
  if (!Found.Warning.empty())
    R.text("warning", Found.Warning);

  analysis::LineCosts New = listFile(*R.Shown.Slices.New, File);
  if (none_of(make_second_range(New), std::mem_fn(&LineCost::HasCode)))
    R.text("noLines", analysis::explainMissingLines(P));
  std::optional<OldLines> Old;
  if (R.Shown.compares())
    Old.emplace(R, New);
  std::vector<PairedLine> Lines;
  for (const auto &[Where, Line] : New)
    Lines.push_back({Where.Line, {Old ? Old->find(Where) : nullptr, &Line}});
  R.objects("lines", Lines, [&](const PairedLine &Pair) {
    const LineCost &Line = *Pair.Cost.New, *Before = Pair.Cost.Old;
    R.Out.attribute("line", Pair.Number);
    writeCosts(R, Side::New, Line);
    Tallies Sampled{{{}, {Line.Self, Line.sampled()}},
                    {.IsWithinFunction = true}};
    if (Before) {
      writeCosts(R, Side::Old, *Before);
      Sampled.Old = {Before->Self, Before->sampled()};
    }
    R.noise(Sampled);
    if (!Line.Callees.empty())
      writeCallees(R, Line, Before);
    writeRemarks(R, File, Line);
  });
  R.Out.attributeObject("hot", [&] {
    for (MetricId Of : R.isRecorded() ? R.offered() : std::vector{R.By})
      for (StringRef Mode : R.modes())
        R.Out.attribute((Twine(Of) + " " + Mode).str(),
                        findHotLines(R, Lines, Of, Mode));
  });

  // Of a template's instances, the costliest stands for all.
  R.Out.attributeArray("starts", [&] {
    for (const auto &[Where, Line] : New)
      if (!Line.Starts.empty())
        R.Out.value(json::Array{Where.Line, R.mention(Line.Starts.front())});
  });
  return Error::success();
}

} // namespace footfall::viewer
