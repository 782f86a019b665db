// The wording of everything that is not a figure.

#include "report/format/Summary.h"
#include "analysis/threads/Waiting.h"
#include "analysis/timeline/EventTotals.h"
#include "analysis/totals/Stalls.h"
#include "names/ShortNames.h"
#include "report/format/Heap.h"
#include "report/format/Units.h"
#include "report/format/Waits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <cstring>
#include <map>

using namespace llvm;
using footfall::analysis::Activity;
using footfall::file::Ending;

namespace footfall::report {
namespace {

constexpr size_t MostSetsListed = 4;
constexpr size_t LongestCommand = 100;
constexpr StringLiteral Stalled = "[stalled]", Waiting = "[waiting]";

bool isNoticeable(uint64_t Ns, const Values &Beside, uint64_t LeastMs) {
  constexpr uint64_t Millisecond = 1000000;
  return Ns > Beside[metric::Time] / 50 + LeastMs * Millisecond;
}

std::string describeCommand(const trace::Process &Run) {
  std::string Command = commandOf(Run);
  return Command.size() <= LongestCommand
             ? Command
             : Command.substr(0, LongestCommand) + "...";
}

size_t countSets(const Profile &P) {
  return count_if(P.Sets, std::mem_fn(&profile::Set::IsSelected));
}

/// One line for each set, or for each kind of set when there are many.
void printSets(const Page &To, const Profile &P) {
  std::map<std::pair<std::string, std::string>, uint64_t> Kinds;
  bool AreFew = countSets(P) <= MostSetsListed;
  for (const profile::Set &S : P.Sets) {
    if (!S.IsSelected)
      continue;
    std::string Command = describeCommand(S.Run);
    if (!AreFew)
      ++Kinds[{sys::path::filename(S.Run.Program).str(),
               S.Format.empty() ? describeEnding(S.Run)
                                : "imported from " + S.Format}];
    else if (!S.Format.empty())
      To.paragraph(S.Path + ", imported from " + S.Format +
                       (Command.empty() ? "" : ": " + Command),
                   Ink::Bold);
    else
      To.paragraph(formatv("{0} (pid {1}{2}) {3} after {4}", Command,
                           S.Run.pid(),
                           S.Run.Rank ? ", rank " + utostr(*S.Run.Rank) : "",
                           describeEnding(S.Run), formatTime(S.Run.ElapsedNs)),
                   Ink::Bold);
  }
  for (const auto &[Kind, Count] : Kinds)
    To.paragraph(formatCount(Count, "profile") + ": " +
                     StringRef(Kind.first + " " + Kind.second).ltrim(),
                 Ink::Bold);
}

void printWaits(const Page &To, const Profile &P, const Values &Sum) {
  constexpr uint64_t RunningOverMuch = 10;
  std::string Causes = describeWaiting(P, Sum);
  uint64_t ForLocksNs = 0;
  for (const profile::LockUse &U : P.LockUses)
    ForLocksNs += U.As == profile::LockUse::Waiter ? U.Ns : 0;
  if (std::optional<MetricId> Spin = P.Metrics.findOfWaits(profile::LockSpin);
      Spin && Sum[*Spin] > Sum[metric::Running] / RunningOverMuch)
    Causes += " Of the running, " + formatTime(Sum[*Spin]) +
              " was spinning for locks.";
  if (!Causes.empty() && ForLocksNs > Sum[metric::Running] / RunningOverMuch)
    Causes += " 'footfall report --view locks' shows who held them.";
  To.paragraph(StringRef(Causes).ltrim());
  if (analysis::leadsWithWork(P))
    To.paragraph(describeIdleness(P, Sum));
}

void printTotals(const Page &To, const Profile &P, const Flat &Totals) {
  const Values &Sum = Totals.Total;
  std::vector<std::string> Parts;
  std::string Time = P.has(metric::Time) ? formatTime(Sum[metric::Time]) : "";
  Time += describeSplit(P, Sum);
  if (P.has(metric::Samples))
    Time += (Time.empty() ? "" : " in ") +
            formatCount(Sum[metric::Samples], "sample");
  if (!Time.empty())
    Parts.push_back(Time);
  if (P.has(metric::Calls))
    Parts.push_back(formatCount(Sum[metric::Calls], "call"));
  std::vector<MetricId> Others = P.Metrics.others();
  if (P.has(metric::Cycles) && (!P.Metrics[metric::Cycles].IsStandIn ||
                                P.mainMetric() == metric::Cycles))
    Parts.push_back(describeAmount(P, metric::Cycles, Sum[metric::Cycles]));
  if (is_contained(Others, P.mainMetric()) && !analysis::leadsWithWork(P) &&
      !P.Metrics[P.mainMetric()].IsOfHeap)
    Parts.push_back(describeAmount(P, P.mainMetric(), Sum[P.mainMetric()]));
  Others = analysis::notableMetrics(P);
  erase_if(Others, [&](MetricId Of) {
    return Of == P.mainMetric() || P.Metrics[Of].IsOfHeap;
  });
  uint64_t NumThreads = 0;
  for (Index I = 0; I != P.Contexts.size(); I = P.Contexts[I].End)
    NumThreads += P.Threads[P.Contexts[I].Thread].NumThreads;
  if (NumThreads > countSets(P))
    Parts.push_back(formatCount(NumThreads, "thread"));
  To.paragraph(join(Parts, ", "));
  printWaits(To, P, Sum);
  To.paragraph(describeHeap(P, Sum));

  constexpr size_t MostOthers = 16;
  Parts.clear();
  for (MetricId Of : ArrayRef(Others).take_front(MostOthers))
    Parts.push_back(describeAmount(P, Of, Sum[Of]));
  if (Others.size() > MostOthers)
    Parts.push_back(formatCount(Others.size() - MostOthers, "other"));
  if (!Parts.empty())
    To.paragraph("For --metric, it also has " + join(Parts, ", ") + ".");

  To.paragraph(describeExcluded(Totals));
  // Start-up and exit always leave a little.
  if (isNoticeable(Totals.OutsideNs, Sum, /*LeastMs=*/2))
    To.paragraph(formatTime(Totals.OutsideNs) +
                 " more was spent outside any instrumented function.");
}

void printEvents(const Page &To, const Profile &P) {
  analysis::EventTotals Events = analysis::sumEvents(P);
  To.paragraph("The timeline has " + formatCount(Events.Count, "event") +
               (Events.StalledNs
                    ? ". Threads stalled for " + formatTime(Events.StalledNs) +
                          " while they were written."
                    : ", and no thread stalled."));
  To.paragraph(describeKeptEvents(P));
}

} // namespace

std::string describeSplit(const Profile &P, const Values &Sum) {
  if (!analysis::isTimeSplit(P))
    return {};
  return formatv(" ({0} running, {1} waiting)",
                 formatTime(Sum[metric::Running]),
                 formatTime(Sum[metric::Waiting]));
}

std::string describeExcluded(const Flat &Totals) {
  SmallVector<std::string> Sentences;
  if (Totals.ExcludedNs)
    Sentences.push_back(
        formatTime(Totals.ExcludedNs) +
        " more was excluded, in system calls, in loading libraries, or while "
        "the process was stopped.");
  if (Totals.ProbeNs ||
      isNoticeable(Totals.BookkeepingNs, Totals.Total, /*LeastMs=*/20))
    Sentences.push_back("About " +
                        formatTime(Totals.ProbeNs + Totals.BookkeepingNs) +
                        " more was spent in probes, and is left out.");
  return join(Sentences, " ");
}

std::string describeKeptEvents(const Profile &P) {
  if (none_of(P.Sets, [](auto &S) { return S.Run.Time.KeepLast; }))
    return {};
  analysis::EventTotals Events = analysis::sumEvents(P);
  uint64_t First = UINT64_MAX, Last = 0;
  for (auto [S, Sum] : zip_equal(P.Sets, Events.Sets))
    if (S.Run.Time.KeepLast && Sum.Count) {
      First = std::min(First, Sum.FirstBeginNs);
      Last = std::max(Last, Sum.LastBeginNs);
    }
  if (First > Last)
    return {};
  return "A flight recorder kept only the newest events, from " +
         formatInstant(First) + " on" +
         (First == Last
              ? "."
              : "; every thread's from " + formatInstant(Last) + " on.");
}

std::string commandOf(const trace::Process &Run) {
  return Run.CommandLine.empty() ? Run.Program : join(Run.CommandLine, " ");
}

StringRef programName(const profile::Set &S) {
  return sys::path::filename(S.Run.Program.empty() ? S.Path : S.Run.Program);
}

std::string describeSignal(uint32_t Number) {
  const char *Name = sigabbrev_np(static_cast<int>(Number));
  if (!Name)
    return "signal " + utostr(Number);
  return formatv("SIG{0} ({1})", Name, sigdescr_np(static_cast<int>(Number)));
}

std::string describeEnding(const trace::Process &Run) {
  std::string Status = Run.EndingDetail == file::NoStatus
                           ? ""
                           : " with status " + utostr(Run.EndingDetail);
  switch (Run.Ending) {
  case Ending::Unknown:
    return Run.IsRunning ? "is still running"
                         : "was killed without warning (SIGKILL, or a signal "
                           "that Footfall could not see)";
  case Ending::Saved:
    return "saved this set";
  case Ending::Exit:
    return "exited" + Status;
  case Ending::ImmediateExit:
    return "called _exit" + Status;
  case Ending::Exec:
    return "replaced itself with exec";
  case Ending::Signal:
    return "was killed by " + describeSignal(Run.EndingDetail);
  }
  llvm_unreachable("the reader checks the ending");
}

std::vector<std::string> describeLosses(const Profile &P) {
  std::vector<std::string> Notes;
  auto Note = [&](bool Applies, const Twine &Text) {
    if (Applies && !is_contained(Notes, Text.str()))
      Notes.push_back(Text.str());
  };
  for (const profile::Set &S : P.Sets) {
    if (!S.IsSelected)
      continue;
    uint32_t Losses = S.Run.Losses;
    Note(!S.damage().empty(),
         S.Path + ": " + S.damage() + ". Only what is intact is shown.");
    Note(S.Run.IsRunning, "The program is still running.");
    Note(!S.Run.IsRunning && S.wasCutOff(),
         "The program was killed. The counts are those up to that moment.");
    Note(
        Losses & file::CoarseContexts,
        formatv("Rarely entered contexts are coarse, to keep within the memory "
                "budget of {0} KiB. Each function's calls and self figures are "
                "exact. {1} Raise the budget with "
                "FOOTFALL_OPTIONS=memory-budget=SIZE.",
                formatCount(S.Run.Budget / 1024),
                P.HasSampledPaths
                    ? "Time is on its true paths, but other "
                      "totals and coarse paths' counts are estimates."
                    : "Totals and coarse paths are estimates."));
    Note(Losses & file::MixedPaths,
         "The program moved a stack in a way that could not be followed. Calls "
         "and self figures are exact, but some are on the wrong path.");
    Note(Losses & file::DroppedCalls,
         "Some calls were not counted: the profiler had no memory for them, or "
         "lost a forked child's keeper.");
    Note(Losses & file::DroppedAmounts,
         "Some amounts of the program's own metrics could not be recorded.");
    Note(Losses & file::DroppedBlocks,
         "Some allocations or frees could not be recorded, so the heap's "
         "figures are off. Memory ran out, a signal handler made them, or a "
         "pool's blocks overlapped.");
    Note(Losses & file::FileStopped,
         S.Path + " could not grow, and lacks the later contexts.");
    Note(Losses & file::NoSampler,
         "Time could not be sampled for all of the run, so some is missing. "
         "That does not affect the counts.");
    Note(Losses & file::LostChild,
         "A forked child was confined so that it could not get a profile. Its "
         "calls are missing.");
    Note(Losses & file::SharedCounters,
         "A child process could not get counters of its own, and used its "
         "parent's. Counts may be wrong.");
    if (S.Events)
      Note(Losses & file::EventsStopped,
           S.Path + " could take no more events, so they are missing from " +
               formatInstant(S.Events->stoppedNs()) +
               " on. That does not affect the counts.");
    Note(Losses & file::EventsDropped,
         "Some events are missing from the timeline. That does not affect the "
         "counts.");
  }
  return Notes;
}

void printLosses(const Page &To, const Profile &P) {
  for (const std::string &Note : P.Notes)
    To.paragraph(Note);
  for (const std::string &Note : describeLosses(P))
    To.paragraph("Incomplete: " + Note, Ink::Warm);
}

void printOmission(const Page &To, const Profile &P, const Flat &Totals) {
  MetricId Main = P.mainMetric();
  if (P.LeftOut) {
    uint64_t Gone = (*P.LeftOut)[Main];
    To.paragraph(
        "The filters left out " +
        describeShare(P, Gone, Gone + Totals.Total[Main]) +
        (Gone ? " (" + formatFigure(P, Main, Gone) + ")" : "") +
        (P.has(metric::Calls) && Main != metric::Calls
             ? " and " + formatCount((*P.LeftOut)[metric::Calls], "call")
             : "") +
        ".");
  }
  uint64_t NumUnlisted = 0, Unlisted = 0;
  for (auto [F, Row] : zip_equal(P.Functions, Totals.Rows))
    if (Row.Ran && !F.IsListed) {
      ++NumUnlisted;
      Unlisted += Row.Self[Main];
    }
  if (NumUnlisted)
    To.paragraph("The text filter left out " +
                 formatCount(NumUnlisted, "function") + " with " +
                 describeShare(P, Unlisted, Totals.Total[Main]) + ".");
}

void printSummary(const Page &To, const Profile &P, const Flat &Totals) {
  printSets(To, P);
  printTotals(To, P, Totals);
  printOmission(To, P, Totals);
  if (P.hasTimeline())
    printEvents(To, P);
  for (const profile::Set &S : P.Sets)
    if (S.IsSelected)
      for (const std::string &Text : S.Annotations)
        To.paragraph("Note: " + Text);
  printSampling(To, P);
  To.paragraph(describeStripped(P, Totals));
  printLosses(To, P);
  for (const std::vector<std::string> &Lines : describeDeadlocks(P))
    for (const std::string &Line : Lines)
      To.line((&Line == Lines.data() ? "" : "  ") + Line, Ink::Hot);
  To.line();
}

std::string describePosition(const Profile &P, profile::Position Where) {
  if (Where.File == None)
    return {};
  StringRef Name = P.Files[Where.File].Name;
  return ((Name.starts_with("/") ? sys::path::filename(Name) : Name) +
          (Where.Line ? ":" + Twine(Where.Line) : Twine()))
      .str();
}

Table::Row rowFor(const Profile &P, Index Function, bool IsRecursive) {
  const profile::Function &F = P.Functions[Function];
  return {.Name = F.label().str(),
          .Note = F.IsInlined   ? "[inlined]"
                  : IsRecursive ? "[recursive]"
                  : !F.IsInstrumented && P.hasProbes() &&
                          F.Symbol != profile::NotSampled
                      ? "[no probes]"
                      : "",
          .Place = describePosition(P, F.Start),
          .Module =
              F.Module == None ? "" : StringRef(P.Modules[F.Module].Name)};
}

Table::Row rowFor(const Profile &P, Index Function, const Flat &Figures) {
  const analysis::FlatRow &Own = Figures.Rows[Function];
  Table::Row Row = rowFor(P, Function, Own.IsRecursive);
  if (Activity Is = analysis::activityOf(P, Function, Own);
      Is != Activity::Computing)
    Row.Note += (Row.Note.empty() ? "" : " ") +
                (Is == Activity::Stalled ? Stalled : Waiting).str();
  return Row;
}

std::string describeActivity(const Profile &P, Index Function,
                             const analysis::Figures &Own) {
  Activity Is = analysis::activityOf(P, Function, Own);
  if (Is == Activity::Computing)
    return {};
  return formatv("{0} is {1}, not computing: its own {2} is far more than {3} "
                 "cycles need.",
                 analysis::fitName(P.labelOf(Function), LongestCommand),
                 Is == Activity::Stalled ? "stalled" : "waiting",
                 formatTime(Own.Self[metric::Time]),
                 formatRounded(Own.Self[metric::Cycles]));
}

void printLegend(const Page &To, const Profile &P,
                 ArrayRef<const Table *> Shown) {
  auto Explain = [&](auto Uses, const Twine &Text) {
    if (any_of(Shown, [&](const Table *T) { return std::invoke(Uses, *T); }))
      To.paragraph(Text, Ink::Faint);
  };
  Explain(&Table::hasFewSamples,
          Twine("(n): the time rests on only n samples.") +
              (P.has(metric::Calls) && !P.HasEstimatedPaths
                   ? " Counts are exact."
                   : ""));
  Explain(&Table::hasEstimates, "~: an estimate.");
  Explain([](const Table &T) { return T.hasNote(Stalled); },
          Stalled + ": it ran for far longer than its cycles need, held up by "
                    "memory, page faults or the kernel.");
  Explain([](const Table &T) { return T.hasNote(Waiting); },
          Waiting +
              ": its time was mostly spent off the processor, not computing.");
}

} // namespace footfall::report
