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

constexpr size_t MostCallees = 8;

/// The lines of one side's file.
struct Listing {
  analysis::LineCosts Lines;
  /// Only imported files say how long a line's own code took.
  bool HasTime = false;
};

Listing listFile(Slice &Of, Index File, SetVector<Index> *Hosts = nullptr) {
  Listing Result{costLines(Of.P, Of.arcsInFile(File), {File},
                           [&](Index Host, Index, Position) {
                             if (Hosts)
                               Hosts->insert(Host);
                             return true;
                           })};
  Result.HasTime = any_of(make_second_range(Result.Lines),
                          [](const LineCost &L) { return L.TimeNs != 0; });
  return Result;
}

/// Finds each new line's partner in the old profile, though it has moved.
class OldLines {
public:
  OldLines(Reply &R, Index File, ArrayRef<Index> Hosts) : R(R) {
    const analysis::Diff &Changes = R.Shown.changes();
    SetVector<Index> Ids;
    for (Index F : Hosts)
      Ids.insert(Changes.Match.Functions.idOf(Side::New, F));
    std::vector<Index> Wanted(Ids.begin(), Ids.end());
    sort(Wanted);
    const SourceRoots &Roots = R.Of.Sources;
    analysis::DiffSources Sources(
        Changes.Profiles, Roots.map(),
        [&](StringRef Path) { return Roots.allows(Path); });
    for (const analysis::LineDiff &L : compareLines(Changes, Wanted, &Sources))
      if (L.New.Where.File == File && L.Old.exists())
        Partners.try_emplace(L.New.Where.Line, L.Old.Where);
  }

  /// Null for a line that is new.
  std::pair<const Listing *, const LineCost *> find(uint32_t NewLine) {
    auto Partner = Partners.find(NewLine);
    if (Partner == Partners.end())
      return {};
    auto [It, IsNew] = Files.try_emplace(Partner->second.File);
    if (IsNew)
      It->second = listFile(*R.Shown.Slices.Old, It->first);
    auto Line = It->second.Lines.find(Partner->second);
    return {&It->second,
            Line == It->second.Lines.end() ? nullptr : &Line->second};
  }

private:
  Reply &R;
  std::map<uint32_t, Position> Partners;
  std::map<Index, Listing> Files;
};

void writeCosts(Reply &R, Side S, const Listing &In, const LineCost &Line) {
  const Profile &P = R.Shown.profile(S);
  auto Own = [&](Figure F) -> std::optional<uint64_t> {
    if (!Line.HasCode)
      return std::nullopt;
    if (F == Figure::Time && In.HasTime)
      return Line.TimeNs;
    if (F == Figure::Cycles && P.HasCycles)
      return Line.Cycles;
    if (F == Figure::Calls && P.HasLineCounts)
      return Line.Count;
    return std::nullopt;
  };
  auto Total = [&](Figure F) -> std::optional<uint64_t> {
    if (!hasFigure(P, F))
      return std::nullopt;
    if (F == Figure::Cycles)
      return Line.totalCycles();
    return valueOf(F, Line.InCalls, Line.Calls) +
           (F == Figure::Time ? Line.TimeNs : 0);
  };
  R.Out.attributeObject(fieldFor(S), [&] {
    R.Out.attribute("self", json::Array(map_range(analysis::AllFigures, Own)));
    R.Out.attribute("total",
                    json::Array(map_range(analysis::AllFigures, Total)));
  });
}

void writeRemarks(Reply &R, Index File, const LineCost &Line) {
  R.flag("partial", Line.IsPartial);
  if (!Line.Callees.empty())
    R.objects("callees", ArrayRef(Line.Callees).take_front(MostCallees),
              [&](const analysis::CallsFromLine &Calls) {
                Tallies Own;
                add(Own.New, Calls.Calls, Calls.Total);
                R.Out.attribute("id", R.mention(Calls.Callee));
                R.arcCosts(Own);
              });
  if (Line.LoopEntries)
    R.Out.attribute("loop", json::Array{Line.LoopEntries, Line.LoopTrips});
  if (!Line.Count || Line.Branches.empty())
    return;
  R.Out.attributeArray("branches", [&] {
    for (const std::vector<profile::Way> &Ways : Line.Branches)
      R.Out.array([&] {
        for (auto [To, Count] : Ways)
          R.Out.value(json::Array{To.File == File ? To.Line : 0, Count});
      });
  });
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

  analysis::Source Found = R.Of.Sources.find(P, File);
  R.Out.attribute("file", spell(*Wanted));
  R.text("name", report::describePosition(P, {File}));
  R.text("path", Found.Path.empty() ? P.Files[File].Path : Found.Path);
  if (Found.Is != analysis::Source::State::Missing)
    R.text("text", Found.Text);
  if (!Found.Warning.empty())
    R.text("warning", Found.Warning);

  SetVector<Index> Hosts;
  Listing New = listFile(*R.Shown.Slices.New, File, &Hosts);
  std::optional<OldLines> Old;
  if (R.Shown.Slices.Old)
    Old.emplace(R, File, Hosts.getArrayRef());
  auto HasFigures = [](const auto &Entry) {
    return Entry.second.HasCode || !Entry.second.Callees.empty();
  };
  R.objects("lines", make_filter_range(New.Lines, HasFigures),
            [&](auto &Entry) {
              R.Out.attribute("line", Entry.first.Line);
              writeCosts(R, Side::New, New, Entry.second);
              if (Old) {
                Tallies InCalls;
                add(InCalls.New, 0, Entry.second.InCalls);
                if (auto [In, Line] = Old->find(Entry.first.Line); Line) {
                  writeCosts(R, Side::Old, *In, *Line);
                  add(InCalls.Old, 0, Line->InCalls);
                }
                R.noise(InCalls);
              }
              writeRemarks(R, File, Entry.second);
            });

  // Of a template's instances, the one that was called most stands for all.
  const analysis::Flat &Figures = R.Shown.Slices.New->flat();
  R.Out.attributeArray("starts", [&] {
    for (const auto &[Where, Line] : New.Lines)
      if (!Line.Starts.empty())
        R.Out.value(json::Array{
            Where.Line,
            R.mention(*max_element(Line.Starts, [&](Index A, Index B) {
              return Figures.Rows[A].Calls < Figures.Rows[B].Calls;
            }))});
  });
  return Error::success();
}

} // namespace footfall::viewer
