// The lineage lets the tools find a run's child processes, even past a shell
// that has no probes, without the runtime adding to the environment.

#include "process/ProcessFacts.h"
#include "arena/Arena.h"
#include "output/OutputName.h"
#include "process/Options.h"
#include "system/ProcFs.h"
#include "timeline/Clock.h"
#include "tree/Budget.h"

#include <sys/auxv.h>
#include <sys/utsname.h>

namespace footfall::rt {
namespace {

char Buffer[16 * PageSize];

Slice executablePath() {
  long Size = systemCall(SYS_readlink, "/proc/self/exe", Buffer, PATH_MAX);
  Slice Found(Buffer, larger(Size, 0L));
  // A program can be started by naming it to the loader.
  if (Found.empty() || Found.afterLast('/').startsWith("ld-linux"))
    return pointerTo<const char>(getauxval(AT_EXECFN));
  return Found;
}

uint32_t rankPlusOne() {
  static constexpr const char *Variables[] = {"OMPI_COMM_WORLD_RANK",
                                              "MV2_COMM_WORLD_RANK",
                                              "PMIX_RANK",
                                              "PMI_RANK",
                                              "PMI_ID",
                                              "PALS_RANKID",
                                              "ALPS_APP_PE",
                                              "FLUX_TASK_RANK"};
  for (const char *Variable : Variables)
    if (uint64_t Rank = 0; environmentVariable(Variable).takeNumber(Rank))
      return static_cast<uint32_t>(Rank + 1);
  // Slurm comes last, since the others run within its jobs. It also gives a
  // batch script the number 0, but no step; and an interactive shell a step of
  // its own.
  constexpr uint64_t FirstSpecialStep = 0xfffffff0;
  uint64_t Rank = 0, Step = 0;
  return environmentVariable("SLURM_PROCID").takeNumber(Rank) &&
                 (Rank || environmentVariable("SLURM_JOB_ID").empty() ||
                  (environmentVariable("SLURM_STEP_ID").takeNumber(Step) &&
                   Step < FirstSpecialStep))
             ? static_cast<uint32_t>(Rank + 1)
             : 0;
}

} // namespace

void describeProcess() {
  image::Header &Header = arena::header();
  Header.StartNs = readClock(CLOCK_REALTIME);
  Header.Budget = budget::begin();
  Header.RankPlusOne = rankPlusOne();
  Header.Program = arena::addText(executablePath());
  Header.CommandLine = arena::addText(
      {Buffer, readSmallFile("/proc/self/cmdline", Buffer, sizeof(Buffer))});
  utsname Machine{};
  systemCall(SYS_uname, &Machine);
  Header.Host = arena::addText(Machine.nodename);

  TaskStatus Status = ownStatus();
  Header.Lineage[0] = {static_cast<uint64_t>(processId()), Status.StartTicks};
  for (uint32_t I = 1; I != image::MaxAncestors && Status.Parent; ++I) {
    uint64_t Pid = Status.Parent;
    Status = processStatus(Pid);
    Header.Lineage[I] = {Pid, Status.StartTicks};
  }
  rememberNameFacts(/*IsChild=*/false);
}

void describeForkedChild(int Pid, uint64_t StartTicks) {
  image::Header &Header = arena::header();
  Header.StartNs = readClock(CLOCK_REALTIME);
  Header.Ending = file::Ending::Unknown;
  Header.EndingDetail = Header.Losses = Header.SaveNumber = 0;
  for (uint32_t I = image::MaxAncestors - 1; I != 0; --I)
    Header.Lineage[I] = Header.Lineage[I - 1];
  Header.Lineage[0] = {static_cast<uint64_t>(Pid), StartTicks};
  Header.Addresses = {};
  Header.MissingEvents = 0;
  Header.TailAt = Header.EventsAt = Header.Time.StoppedAt = 0;
  if (clock::isChosen())
    Header.Time.Begin = Header.Time.End = clock::readSteps();
  rememberNameFacts(/*IsChild=*/true);
}

} // namespace footfall::rt
