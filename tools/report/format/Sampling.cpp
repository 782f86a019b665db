// Many machines refuse perf_event_open, each for a reason that has its own
// cure.

#include "names/Addresses.h"
#include "report/format/Summary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>

#include <map>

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

static bool hasMuchUnsampled(const Profile &P) {
  constexpr uint64_t WholeOverMuch = 50, LittleNs = 5'000'000;
  uint64_t Ns = 0;
  for (auto [I, C] : enumerate(P.Contexts))
    if (C.Function != None &&
        P.Functions[C.Function].Symbol == profile::NotSampled)
      Ns += P.self(I)[metric::Running];
  return Ns > std::max(P.whole()[metric::Running] / WholeOverMuch, LittleNs);
}

std::vector<std::string> describeSampling(const Profile &P) {
  std::vector<std::string> Notes;
  auto Note = [&](const Twine &Text) {
    if (!is_contained(Notes, Text.str()))
      Notes.push_back(Text.str());
  };
  std::optional<MetricId> Kernel = P.Metrics.find(profile::KernelTime);
  const bool HasUnsampled = P.isLight() && hasMuchUnsampled(P);
  for (const profile::Set &S : P.Sets) {
    if (!S.IsSelected || P.IsOfRange)
      continue;
    std::string Cure = cureFor(S.Run.Addresses);
    if (!S.Run.hasTime())
      Note("No time, since the light granularity takes that from sampled "
           "stacks: " +
           (Cure.empty() ? "none were sampled, as with sample-addresses=no"
                         : Cure) +
           ".");
    else if (!Cure.empty())
      Note("No time by line, in libraries or in the kernel: " + Cure + ".");
    if (S.Run.IsLight)
      Note(Twine("Light granularity: each function's and call site's calls are "
                 "exact. ") +
           (!P.has(metric::Time) ? "Paths are estimated from those."
            : P.HasSampledPaths
                ? "Time is on sampled paths, whose counts are estimates."
                : "Samples did not show every path, so paths and totals are "
                  "estimates."));
    if (S.Run.IsLight && HasUnsampled)
      Note(Twine(profile::NotSampled) + " is time with no stack: " +
           (S.Run.Addresses.State == Sampling::UserOnly
                ? "in the kernel, until you run 'sysctl "
                  "kernel.perf_event_paranoid=1', and "
                : "") +
           "in threads that were too brief or too many.");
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

std::string describeStripped(const Profile &P, const Flat &Totals) {
  constexpr uint64_t WholeOverNotable = 20;
  if (!P.hasProbes())
    return {};
  const MetricId By = P.mainMetric();
  std::map<StringRef, uint64_t> Nameless;
  for (auto [F, Row] : zip_equal(P.Functions, Totals.Rows))
    if (StringRef Module = names::moduleOfAddress(F.Symbol); !Module.empty())
      Nameless[Module] += Row.Self[By];
  std::vector<StringRef> Modules;
  for (auto [Module, Own] : Nameless)
    if (Own > Totals.Total[By] / WholeOverNotable)
      Modules.push_back(Module);
  if (Modules.empty())
    return {};
  return "Functions of " + join(Modules, ", ") +
         " have addresses for names, as in a stripped file. For names, use a "
         "build that is not stripped or install its debug symbols (a -dbgsym "
         "or -debuginfo package), and record again.";
}

void printSampling(const Page &To, const Profile &P) {
  for (const std::string &Note : describeSampling(P))
    To.paragraph(Note);
}

} // namespace footfall::report
