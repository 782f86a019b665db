// The wording of everything that is not a figure.

#include "report/Summary.h"
#include "analysis/EventTotals.h"
#include "report/Units.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <cstring>
#include <map>

using namespace llvm;
using footfall::file::Ending;

namespace footfall::report {
namespace {

constexpr size_t MostSetsListed = 4;
constexpr size_t LongestCommand = 100;

std::string describeSignal(uint32_t Number) {
  const char *Name = sigabbrev_np(static_cast<int>(Number));
  if (!Name)
    return "signal " + utostr(Number);
  return formatv("SIG{0} ({1})", Name, sigdescr_np(static_cast<int>(Number)));
}

std::string describeCommand(const trace::Process &Run) {
  std::string Command =
      Run.CommandLine.empty() ? Run.Program : join(Run.CommandLine, " ");
  return Command.size() <= LongestCommand
             ? Command
             : Command.substr(0, LongestCommand) + "...";
}

/// One line for each set, or for each kind of set when there are many.
void printSets(const Page &To, const Profile &P) {
  if (P.Sets.size() <= MostSetsListed) {
    for (const profile::Set &S : P.Sets)
      To.paragraph(formatv("{0} (pid {1}) {2} after {3}",
                           describeCommand(S.Run), S.Run.pid(),
                           describeEnding(S.Run), formatTime(S.Run.ElapsedNs)),
                   Ink::Bold);
    return;
  }
  std::map<std::pair<std::string, std::string>, uint64_t> Kinds;
  for (const profile::Set &S : P.Sets)
    ++Kinds[{sys::path::filename(S.Run.Program).str(), describeEnding(S.Run)}];
  for (const auto &[Kind, Count] : Kinds)
    To.paragraph(formatv("{0}: {1} {2}", formatCount(Count, "profile"),
                         Kind.first, Kind.second),
                 Ink::Bold);
}

void printTotals(const Page &To, const Profile &P, const Flat &Totals) {
  const profile::Cost &Sum = Totals.Total;
  std::vector<std::string> Parts;
  if (P.HasTime)
    Parts.push_back(formatv("{0} ({1} running, {2} waiting) in {3}",
                            formatTime(Sum.timeNs()), formatTime(Sum.RunningNs),
                            formatTime(Sum.WaitingNs),
                            formatCount(Sum.Samples, "sample")));
  Parts.push_back(formatCount(Totals.Calls, "call"));
  if (P.HasCycles)
    Parts.push_back(formatRounded(Sum.cycles()) + " cycles");
  uint64_t NumThreads = 0;
  for (const profile::Context &C : P.Contexts)
    if (C.Parent == None)
      NumThreads += P.Threads[C.Thread].NumThreads;
  if (NumThreads > P.Sets.size())
    Parts.push_back(formatCount(NumThreads, "thread"));
  To.paragraph(join(Parts, ", "));

  if (Totals.ExcludedNs)
    To.paragraph(
        formatTime(Totals.ExcludedNs) +
        " more was excluded, in system calls or in loading libraries.");
  // Start-up and exit always leave a little.
  constexpr uint64_t Millisecond = 1000000;
  if (Totals.OutsideNs > Sum.timeNs() / 50 + 2 * Millisecond)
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
  uint64_t First = UINT64_MAX, Last = 0;
  for (auto [S, Sum] : zip_equal(P.Sets, Events.Sets))
    if (S.Run.Time.KeepLast && Sum.Count) {
      First = std::min(First, Sum.FirstBeginNs);
      Last = std::max(Last, Sum.LastBeginNs);
    }
  if (First <= Last)
    To.paragraph("A flight recorder kept only the newest events, from " +
                 formatInstant(First) + " on" +
                 (First == Last ? "."
                                : "; every thread's from " +
                                      formatInstant(Last) + " on."));
}

} // namespace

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
    uint32_t Losses = S.Run.Losses;
    Note(!S.damage().empty(),
         S.Path + ": " + S.damage() + ". Only what is intact is shown.");
    Note(S.Run.IsRunning, "The program is still running.");
    Note(!S.Run.IsRunning && S.wasCutOff(),
         "The program was killed. The counts are those up to that moment.");
    Note(Losses & file::CoarseContexts,
         formatv("The memory budget of {0} KiB was reached, so later contexts "
                 "are coarse. Calls and self figures are exact, but totals "
                 "may be too low. Raise it with "
                 "FOOTFALL_OPTIONS=memory-budget=SIZE.",
                 formatCount(S.Run.Budget / 1024)));
    Note(Losses & file::DroppedCalls,
         "The profiler ran out of memory, and some calls were not counted.");
    Note(Losses & file::FileStopped,
         S.Path + " could not grow, and lacks the later contexts.");
    Note(Losses & file::NoSampler,
         "The sampling thread could not be started, so time is missing.");
    if (S.Events)
      Note(Losses & file::EventsStopped,
           S.Path + " had no room for more events, so they are missing from " +
               formatInstant(S.Events->stoppedNs()) +
               " on. That does not affect the counts.");
    Note(Losses & file::EventsDropped,
         "Some events are missing from the timeline. That does not affect the "
         "counts.");
  }
  return Notes;
}

void printLosses(const Page &To, const Profile &P) {
  for (const std::string &Note : describeLosses(P))
    To.paragraph("Incomplete: " + Note, Ink::Warm);
}

void printSummary(const Page &To, const Profile &P, const Flat &Totals) {
  printSets(To, P);
  printTotals(To, P, Totals);
  if (P.hasTimeline())
    printEvents(To, P);
  for (const profile::Set &S : P.Sets)
    for (const std::string &Text : S.Annotations)
      To.paragraph("Note: " + Text);
  printLosses(To, P);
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
  return {{},
          F.Name,
          !F.IsInstrumented ? "[no probes]"
          : IsRecursive     ? "[recursive]"
                            : "",
          describePosition(P, F.Start)};
}

std::string formatCycles(const profile::Function &F, const profile::Cost &C) {
  return F.HasCycles || C.cycles() ? formatRounded(C.cycles()) : "-";
}

void printLegend(const Page &To, const Profile &P,
                 ArrayRef<const Table *> Shown) {
  if (P.HasTime &&
      any_of(Shown, [](const Table *T) { return T->hasFewSamples(); }))
    To.paragraph("(n): the time rests on only n samples. Counts are exact.",
                 Ink::Faint);
}

} // namespace footfall::report
