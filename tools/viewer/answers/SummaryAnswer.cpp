// What ran and how it ended, the totals, and all that a reader has to be told.

#include "analysis/diff/DiffCaveats.h"
#include "report/format/Summary.h"
#include "report/format/Units.h"
#include "report/json/JsonObject.h"
#include "viewer/answers/Lanes.h"
#include "viewer/answers/Reply.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::viewer {
namespace {

constexpr size_t MostRuns = 6, MostRemarks = 12;

void writeRuns(Reply &R, const Profile &P) {
  std::vector<const profile::Set *> Sets;
  for (const profile::Set &S : P.Sets)
    if (S.IsSelected)
      Sets.push_back(&S);
  R.Out.attribute("numRuns", Sets.size());
  R.objects("runs", ArrayRef(Sets).take_front(MostRuns), [&](const auto *S) {
    const trace::Process &Run = S->Run;
    std::string Command = report::commandOf(Run);
    R.text("command", Command.empty() ? S->Path : Command);
    R.text("ending", S->Format.empty() ? report::describeEnding(Run)
                                       : "imported from " + S->Format);
    R.text("path", Command.empty() ? "" : S->Path);
    R.text("host", Run.Host);
    R.Out.attribute("pid", Run.pid());
    R.Out.attribute("elapsed", Run.ElapsedNs);
  });
}

void writeSum(Reply &R, StringRef Name, Scene &Of) {
  Tallies Both;
  for (Side S : Of.sides()) {
    const analysis::Flat &All = Of.Slices[S]->flat();
    Both[S] = Tally{{All.Calls, All.Total, All.Total}};
  }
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
  if (!Whole.Slices.Old || Whole.figures().empty())
    return Warnings;
  for (const std::string &Loss :
       report::describeLosses(Whole.profile(Side::Old)))
    Warnings.push_back("The old profile: " + Loss);
  for (const analysis::Caveat &C : findCaveats(Whole.changes()))
    Warnings.push_back(C.Text + (C.Examples.empty() ? "." : ": ") +
                       join(C.Examples, ", "));
  return Warnings;
}

std::vector<std::string> findNotes(Reply &R) {
  const Profile &P = R.Shown.profile();
  std::vector<std::string> Notes = P.Notes;
  if (P.HasEstimatedPaths)
    Notes.push_back(
        (P.HasEstimatedTotals ? "The totals, the trees" : "The trees") +
        std::string(" and the flame graph are estimated from a call graph."));
  for (const profile::Set &S : P.Sets)
    for (const std::string &Text : S.Annotations)
      Notes.push_back("Note: " + Text);
  if (R.Of.whole().profile().LeftOut)
    Notes.emplace_back("Filters on the command line left a part of the "
                       "profile out.");
  if (uint64_t Ns = R.Shown.Slices.New->flat().ExcludedNs)
    Notes.push_back(report::formatTime(Ns) +
                    " more was excluded, in system calls, in loading "
                    "libraries, or while the process was stopped.");
  if (R.Shown.IsOfRange)
    Notes.emplace_back("These figures are from the timeline's events in the "
                       "range: times are the clock's, less the probes' cost.");
  if (R.Shown.IsOfRange && R.Shown.Slices.Old)
    Notes.emplace_back("The range does not apply to the old profile.");
  return Notes;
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
  R.Out.attributeArray("figures", [&] {
    for (Figure F : R.Shown.figures())
      R.Out.value(nameOf(F));
  });
  writeSum(R, "sum", R.Shown);
  writeSum(R, "whole", R.Of.whole());

  ArrayRef<analysis::FlatRow> Rows = R.Shown.Slices.New->flat().Rows;
  auto Heat = [&](const analysis::FlatRow &Row) {
    return std::tuple(Row.Ran, valueOf(R.By, Row.Self, Row.Calls), Row.Calls);
  };
  const analysis::FlatRow *Hottest = max_element(
      Rows, [&](const auto &A, const auto &B) { return Heat(A) < Heat(B); });
  if (Hottest != Rows.end() && Hottest->Ran)
    R.Out.attribute("hottest", R.mention(Hottest - Rows.begin()));
  R.Out.attribute("numFunctions",
                  count_if(Rows, [](const auto &Row) { return Row.Ran; }));

  writeRemarks(R, "warnings", findWarnings(R));
  writeRemarks(R, "notes", findNotes(R));
  R.Out.attribute("running", any_of(P.Sets, [](const profile::Set &S) {
                    return S.Run.IsRunning;
                  }));
  R.Out.attribute("estimated", R.Shown.IsOfRange && P.HasEstimatedTotals);
  if (!R.Of.whole().profile().Tracks.empty())
    R.Out.attributeObject("timeline", [&] { writeTimeline(R, P); });
  return Error::success();
}

} // namespace footfall::viewer
