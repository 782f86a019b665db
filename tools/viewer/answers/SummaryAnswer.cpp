// What ran and how it ended, the totals, and all that a reader has to be told.

#include "analysis/diff/DiffCaveats.h"
#include "analysis/totals/Lookup.h"
#include "report/format/Summary.h"
#include "report/format/Waits.h"
#include "report/json/JsonObject.h"
#include "viewer/answers/Concurrency.h"
#include "viewer/answers/HeapSummary.h"
#include "viewer/answers/Lanes.h"
#include "viewer/answers/Reply.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::viewer {
namespace {

constexpr size_t MostRuns = 6, MostRemarks = 12;

/// All the sets that one process saved.
struct Run {
  const profile::Set *Last;
  uint64_t ElapsedNs = 0;
  size_t NumSets = 0;
};

std::vector<Run> findRuns(const Profile &P) {
  std::vector<Run> Runs;
  std::map<std::tuple<StringRef, trace::ProcessId, StringRef>, size_t> Known;
  for (const profile::Set &S : P.Sets) {
    if (!S.IsSelected)
      continue;
    size_t At = Runs.size();
    if (S.Format.empty())
      At = Known
               .try_emplace({S.Run.Host, S.Run.Lineage.front(), S.Run.Program},
                            At)
               .first->second;
    Run &Own = At == Runs.size() ? Runs.emplace_back(Run{&S}) : Runs[At];
    if (S.Run.SaveNumber > Own.Last->Run.SaveNumber)
      Own.Last = &S;
    Own.ElapsedNs += S.Run.ElapsedNs;
    ++Own.NumSets;
  }
  return Runs;
}

void writeRuns(Reply &R, const Profile &P) {
  std::vector<Run> Runs = findRuns(P);
  R.Out.attribute("numRuns", Runs.size());
  R.objects("runs", ArrayRef(Runs).take_front(MostRuns), [&](const Run &Each) {
    const profile::Set &S = *Each.Last;
    std::string Command = report::commandOf(S.Run);
    R.text("command", Command.empty() ? S.Path : Command);
    R.text("ending", S.Format.empty() ? report::describeEnding(S.Run)
                                      : "imported from " + S.Format);
    R.text("path", Command.empty() ? "" : S.Path);
    R.text("host", S.Run.Host);
    R.Out.attribute("pid", S.Run.pid());
    R.Out.attribute("elapsed", Each.ElapsedNs);
    R.Out.attribute("numSets", Each.NumSets);
  });
}

void writeSum(Reply &R, StringRef Name, Scene &Of) {
  Tallies Both;
  for (Side S : R.Shown.sides())
    Both[S] = Of.Slices[S]->flat().whole();
  R.Out.attributeObject(Name, [&] { R.costs(Both); });
}

void writeRemarks(Reply &R, StringRef Name, ArrayRef<std::string> Remarks) {
  R.Out.attributeArray(Name, [&] {
    for (const std::string &Text : Remarks.take_front(MostRemarks))
      R.Out.value(report::jsonText(Text));
    if (Remarks.size() > MostRemarks)
      R.Out.value("There are " + utostr(Remarks.size() - MostRemarks) +
                  " more, which 'footfall report' lists.");
  });
}

std::vector<std::string> findWarnings(Reply &R) {
  Scene &Whole = R.Of.whole();
  std::vector<std::string> Warnings = report::describeLosses(Whole.profile());
  for (ArrayRef<std::string> Lines : report::describeDeadlocks(Whole.profile()))
    Warnings.push_back(join(Lines, "\n  "));
  if (!R.Shown.compares())
    return Warnings;
  for (const std::string &Loss :
       report::describeLosses(Whole.profile(Side::Old)))
    Warnings.push_back("The old profile: " + Loss);
  for (const analysis::Caveat &C : findCaveats(R.Shown.changes(R.By)))
    Warnings.push_back(C.Text + (C.Examples.empty() ? "." : ": ") +
                       join(C.Examples, ", "));
  return Warnings;
}

std::vector<std::string> findNotes(Reply &R) {
  const Profile &P = R.Shown.profile();
  std::vector<std::string> Notes = P.Notes;
  if (std::string Idle = R.By == P.Metrics.findOfWaits(profile::Active)
                             ? report::describeIdleness(P, P.whole())
                             : "";
      !Idle.empty())
    Notes.push_back(Idle);
  append_range(Notes, report::describeSampling(P));
  if (std::string Note =
          report::describeStripped(P, R.Shown.Slices.New->flat());
      !Note.empty())
    Notes.push_back(Note);
  // Coarse contexts have a warning of their own.
  if (P.HasEstimatedPaths && !P.hasProbes())
    Notes.push_back(
        (P.HasEstimatedTotals ? "The totals, the trees" : "The trees") +
        std::string(" and the flame graph are estimated from a call graph."));
  for (const profile::Set &S : P.Sets)
    if (S.IsSelected)
      for (const std::string &Text : S.Annotations)
        Notes.push_back("Note: " + Text);
  if (std::string Kept = report::describeKeptEvents(P); !Kept.empty())
    Notes.push_back(Kept);
  if (std::string Note = report::describeExcluded(R.Shown.Slices.New->flat());
      !Note.empty())
    Notes.push_back(Note);
  if (R.offered().size() < R.Shown.usefulMetrics().size())
    Notes.emplace_back("This file has only some of the profile's metrics. For "
                       "another, export it with --metric.");
  if (!R.Shown.compares() && R.Of.whole().compares())
    Notes.emplace_back(
        "A range is of the new profile's timeline, so nothing is "
        "compared while one is set.");
  return Notes;
}

void writeMetrics(Reply &R) {
  const Profile &P = R.Shown.profile();
  R.objects("metrics", P.Metrics, [&](const profile::Metric &M) {
    R.text("name", M.Name);
    R.text("unit", M.Unit);
  });
  R.Out.attributeArray("figures", [&] {
    for (MetricId Of : R.offered())
      R.Out.value(P.Metrics[Of].Name);
  });
  R.text("figure", P.Metrics[R.By].Name);
  R.Out.attribute("hasTotals", !errorToBool(R.requireTotals()));

  StringRef Wanted = R.Q.text("figure");
  if (Wanted.empty())
    Wanted = R.Of.From.Metric;
  if (Wanted.empty() || Wanted == P.Metrics[R.By].Name)
    return;
  for (Side S : R.Shown.sides())
    if (Error E = analysis::findMetric(R.Shown.profile(S), Wanted).takeError())
      return R.text("noFigure", "The page shows " + P.Metrics[R.By].Name +
                                    ", since " +
                                    (S == Side::Old ? "on the old side " : "") +
                                    toString(std::move(E)) + ".");
}

void writeFilters(Reply &R) {
  R.objects("given", R.Selected.Given, [&](const Selection::Chip &C) {
    R.text("flag", C.Flag);
    R.text("pattern", C.Pattern);
    if (R.Of.From.Read.Applied.isEmpty())
      R.Out.attribute("drop", "drop:" + utostr(C.Number));
  });
  R.Out.attributeArray("command", [&] {
    for (const std::string &Word : spellCommand(
             R.Of.From, R.Selected.All, R.Shown.profile().Metrics[R.By].Name))
      R.Out.value(report::jsonText(Word));
  });
}

void writeTimeline(Reply &R, const Profile &P) {
  uint64_t Begin = UINT64_MAX, End = 0;
  for (const profile::Track &T : R.Of.whole().profile().Tracks) {
    Begin = std::min(Begin, T.beginNs());
    End = std::max(End, T.Of->timeNs(T.End));
  }
  R.Out.attribute("begin", Begin);
  R.Out.attribute("end", End);
  R.Out.attribute("events", analysis::sumEvents(P).Count);
  R.objects("lanes", findLanes(P), [&](const Lane &L) {
    R.text("name", L.Name);
    R.Out.attribute("tid", L.Tid);
  });
}

} // namespace

Error answerSummary(Reply &R) {
  const Profile &P = R.Shown.profile();
  R.text("title", P.Sets.empty() ? "profile" : report::programName(P.Sets[0]));
  writeRuns(R, P);
  if (R.Shown.Slices.Old)
    R.Out.attributeObject("old",
                          [&] { writeRuns(R, R.Shown.profile(Side::Old)); });
  writeMetrics(R);
  writeFilters(R);
  writeSum(R, "sum", R.Shown);
  writeSum(R, "whole", R.Of.whole());

  const analysis::Flat &Figures = R.Shown.Slices.New->flat();
  std::vector<Index> Order = Figures.sorted(P, {R.By});
  if (!Order.empty())
    R.Out.attribute("hottest", R.mention(Order.front()));
  R.Out.attribute("numFunctions", Order.size());

  writeConcurrency(R);
  writeHeap(R);
  if (!R.Of.From.GrowthJson.empty()) {
    R.Out.attributeBegin("growth");
    R.Out.rawValue(R.Of.From.GrowthJson);
    R.Out.attributeEnd();
  }
  writeRemarks(R, "warnings", findWarnings(R));
  writeRemarks(R, "notes", findNotes(R));
  R.Out.attribute("running", R.Of.From.IsBehind ||
                                 any_of(P.Sets, [](const profile::Set &S) {
                                   return S.Run.IsRunning;
                                 }));
  R.Out.attribute("estimated", P.IsOfRange && P.HasEstimatedTotals);
  if (is_contained(P.Notes, analysis::PartIsOverwritten))
    R.text("overwritten", analysis::PartIsOverwritten);
  if (!R.Of.whole().profile().Tracks.empty())
    R.Out.attributeObject("timeline", [&] { writeTimeline(R, P); });
  return Error::success();
}

} // namespace footfall::viewer
