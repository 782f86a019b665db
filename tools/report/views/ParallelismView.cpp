// How many threads were running as the run went on, and which code ran alone.

#include "analysis/threads/Parallelism.h"
#include "report/format/Units.h"
#include "report/views/Views.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace footfall::report {
namespace {

constexpr size_t MostPeriods = 20;

void printPeriods(const Page &To, const analysis::Parallelism &Run) {
  constexpr double BarWidth = 32;
  double Most = Run.NumProcessors;
  for (const auto &Each : Run.Periods)
    Most = std::max(Most, Each.Running);
  Table List({"from", "running", "runnable", "lock-wait"}, "threads running");
  auto Format = [](double Threads) { return formatv("{0:F2}", Threads).str(); };
  for (auto [I, Each] : enumerate(Run.Periods))
    List.add(
        {{formatTime(I * Run.PeriodNs), Format(Each.Running),
          Format(Each.Runnable), Format(Each.LockWait)},
         std::string(std::lround(BarWidth * Each.Running / std::max(Most, 1.0)),
                     '#')});
  List.print(To);
}

/// From 5 on, the rows double in width.
void printShares(const Page &To, ArrayRef<uint64_t> WithThreadsNs) {
  uint64_t WholeNs = 0;
  for (uint64_t Ns : WithThreadsNs)
    WholeNs += Ns;
  Table List({"share", "time"}, "of a process's threads, running or runnable");
  for (size_t First = 0, Last = 0; First < WithThreadsNs.size();
       First = Last + 1, Last = First < 5 ? First : 2 * Last) {
    uint64_t Ns = 0;
    for (uint64_t Each : WithThreadsNs.take_front(Last + 1).drop_front(First))
      Ns += Each;
    if (Ns)
      List.add({{formatShare(Ns, WholeNs), formatTime(Ns)},
                First == Last ? formatCount(First)
                              : formatv("{0} to {1}", First, Last).str()});
  }
  List.print(To);
}

} // namespace

void printParallelism(const Page &To, const Profile &P,
                      const ListOptions &Options) {
  Flat Figures = analysis::flatten(P);
  printSummary(To, P, Figures);
  analysis::Parallelism Run = analysis::measureParallelism(P, MostPeriods);
  To.paragraph(formatv(
      "On average {0:F2} threads were running, on {1}.{2}", Run.Mean.Running,
      formatCount(Run.NumProcessors, "processor"),
      P.LeftOut ? " That is of whole processes, whatever the filters." : ""));
  printPeriods(To, Run);
  To.line();
  printShares(To, Run.WithThreadsNs);
  if (P.mainMetric() != P.Metrics.findOfWaits(profile::Serial))
    return;
  To.line();
  To.paragraph("What ran while no other thread of its process could:");
  printFunctions(To, P, Figures, Options);
}

} // namespace footfall::report
