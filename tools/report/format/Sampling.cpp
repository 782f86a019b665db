// Many machines refuse perf_event_open, each for a reason that has its own
// cure.

#include "report/format/Summary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace llvm;
using footfall::file::Sampling;

namespace footfall::report {

/// Empty if there is nothing to allow.
static std::string cureFor(file::AddressFacts Facts) {
  switch (Facts.State) {
  case Sampling::Paranoid:
    return "run 'sysctl kernel.perf_event_paranoid=1' to allow perf_event_open";
  case Sampling::Filtered:
    return "seccomp forbids perf_event_open; in Docker, use --cap-add PERFMON";
  case Sampling::NoLockedMemory:
    return "perf_event_open needs locked memory; raise 'ulimit -l'";
  case Sampling::Failed:
    return formatv(
        "perf_event_open failed ({0}); see kernel.perf_event_paranoid",
        strerror(static_cast<int>(Facts.Detail)));
  default:
    return "";
  }
}

std::vector<std::string> describeSampling(const Profile &P) {
  std::vector<std::string> Notes;
  auto Note = [&](const Twine &Text) {
    if (!is_contained(Notes, Text.str()))
      Notes.push_back(Text.str());
  };
  std::optional<MetricId> Kernel = P.Metrics.find(profile::KernelTime);
  for (const profile::Set &S : P.Sets) {
    if (!S.IsSelected || P.IsOfRange)
      continue;
    if (std::string Cure = cureFor(S.Run.Addresses); !Cure.empty())
      Note("No time by line, in libraries or in the kernel: " + Cure + ".");
    if (S.Run.Addresses.State == Sampling::UserOnly && Kernel &&
        (P.Chosen == Kernel ||
         is_contained(analysis::notableMetrics(P), *Kernel)))
      Note("Where the kernel's time went is an estimate; run 'sysctl "
           "kernel.perf_event_paranoid=1' to measure it.");
    if (!S.Run.MissingEvents.empty())
      Note("The machine could not sample " +
           join(split(S.Run.MissingEvents, ','), ", ") + ".");
  }
  return Notes;
}

void printSampling(const Page &To, const Profile &P) {
  for (const std::string &Note : describeSampling(P))
    To.paragraph(Note);
}

} // namespace footfall::report
