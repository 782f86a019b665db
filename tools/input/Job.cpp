// Launchers have no common way to name a job, so a file has only its rank. Two
// ranks are taken for one job if they ran at the same time, as those of an MPI
// job must, or if one process started both.

#include "input/Job.h"

#include <map>

using namespace llvm;

namespace footfall::input {
namespace {

bool areSiblings(const trace::Process &A, const trace::Process &B) {
  return A.Host == B.Host && A.Lineage.size() > 1 && B.Lineage.size() > 1 &&
         A.Lineage[1] == B.Lineage[1];
}

bool wasRunningAt(const trace::Process &Run, uint64_t Ns) {
  return Run.IsRunning || Ns - Run.StartNs <= Run.ElapsedNs;
}

} // namespace

std::vector<const RunFiles *> newestJob(ArrayRef<RunFiles> Runs) {
  const trace::Process &Last = Runs.back().Top;
  if (!Last.Rank)
    return {&Runs.back()};

  std::map<uint32_t, const RunFiles *> Ranks{{*Last.Rank, &Runs.back()}};
  // Siblings first, because another job may have run at the same time. Once a
  // rank comes again, the launcher is a shell, and this is its job before.
  for (const RunFiles &Run : drop_begin(reverse(Runs)))
    if (Run.Top.Rank && areSiblings(Run.Top, Last) &&
        !Ranks.try_emplace(*Run.Top.Rank, &Run).second)
      break;
  bool HasSiblings = Ranks.size() > 1;
  for (const RunFiles &Run : reverse(Runs))
    if (Run.Top.Rank && !(HasSiblings && Run.Top.Host == Last.Host) &&
        wasRunningAt(Run.Top, Last.StartNs))
      Ranks.try_emplace(*Run.Top.Rank, &Run);

  auto Found = make_second_range(Ranks);
  return {Found.begin(), Found.end()};
}

} // namespace footfall::input
