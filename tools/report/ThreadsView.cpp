// One row for each thread, over all the sets that its process saved.

#include "analysis/Threads.h"
#include "report/Units.h"
#include "report/Views.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace footfall::report {

void printThreads(const Page &To, const Profile &P,
                  const ListOptions &Options) {
  Flat Totals = analysis::flatten(P);
  printSummary(To, P, Totals);

  std::vector<std::string> Titles{"pid",     "tid",     "time%", "time",
                                  "running", "waiting", "calls"};
  if (P.HasCycles)
    Titles.emplace_back("cycles");
  Table List(Titles, "thread");
  std::vector<analysis::ThreadRow> Threads =
      analysis::sumThreads(P, Options.By);
  for (const analysis::ThreadRow &T :
       ArrayRef(Threads).take_front(Options.Limit)) {
    const profile::Cost &Sum = T.Total;
    List.add(
        {{utostr(T.Pid), utostr(T.Tid),
          formatShare(Sum.timeNs(), Totals.Total.timeNs()),
          formatSampledTime(Sum.timeNs(), Sum.Samples),
          Sum.RunningNs ? formatTime(Sum.RunningNs) : "-",
          Sum.WaitingNs ? formatTime(Sum.WaitingNs) : "-", formatCount(T.Calls),
          formatRounded(Sum.cycles())},
         T.Name,
         T.NumThreads > 1
             ? "[and " + formatCount(T.NumThreads - 1, "ended thread") + "]"
             : ""});
  }
  List.print(To);
  if (Threads.size() > Options.Limit)
    To.paragraph(formatCount(Threads.size() - Options.Limit, "more thread") +
                     " not shown; use --all.",
                 Ink::Faint);
  printLegend(To, P, &List);
}

} // namespace footfall::report
