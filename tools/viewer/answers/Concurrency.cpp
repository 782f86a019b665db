// web/api.ts has the fields.

#include "viewer/answers/Concurrency.h"
#include "analysis/threads/Parallelism.h"
#include "analysis/threads/Waiting.h"
#include "report/format/Summary.h"
#include "report/format/Waits.h"

using namespace llvm;

namespace footfall::viewer {
namespace {

constexpr size_t MostLocks = 50, MostPools = 12, MostPeriods = 96;

void writeTime(Reply &R, const analysis::LockTime &Time) {
  R.Out.attribute("wait", Time.WaitNs);
  R.Out.attribute("spin", Time.SpinNs);
}

void writeLocks(Reply &R, ArrayRef<analysis::LockRow> Locks) {
  const Profile &P = R.Shown.profile();
  auto WritePath = [&](const analysis::LockPath &Path) {
    writeTime(R, Path);
    R.Out.attribute("depth", Path.Depth);
    R.text("place", report::describePosition(P, Path.Site));
    R.Out.attributeArray("ids", [&] {
      for (Index F : Path.Functions)
        R.Out.value(R.mention(F));
    });
  };
  R.Out.attribute("numLocks", Locks.size());
  R.objects("locks", Locks.take_front(MostLocks),
            [&](const analysis::LockRow &Lock) {
              R.text("name", report::describeLock(P, Lock));
              writeTime(R, Lock);
              R.objects("waiters", Lock.Waiters, WritePath);
              R.objects("holders", Lock.Holders, WritePath);
            });
}

void writePools(Reply &R, ArrayRef<analysis::ThreadRow> Threads) {
  std::vector<analysis::ThreadGroup> Groups = groupThreads(Threads, {R.By});
  R.objects("pools", ArrayRef(Groups).take_front(MostPools),
            [&](const analysis::ThreadGroup &G) {
              auto [Idle, Lock, Runnable, Other] =
                  *analysis::splitWaiting(R.Shown.profile(), G.Total);
              R.text("name", G.Name);
              R.text("start", Threads[G.Members.front()].Start);
              R.Out.attribute("count", G.NumThreads);
              R.Out.attribute("times",
                              json::Array{G.Total[profile::metric::Running],
                                          Runnable, Lock, Other, Idle});
            });
}

} // namespace

void writeConcurrency(Reply &R) {
  const Profile &P = R.Shown.profile();
  if (!analysis::splitWaiting(P, {}) ||
      (P.Threads.size() < 2 && P.LockUses.empty()))
    return;
  R.Out.attributeObject("concurrency", [&] {
    writeLocks(R, analysis::sumLocks(P).Rows);
    writePools(R, R.Shown.Slices.New->threads());
    analysis::Parallelism Run = analysis::measureParallelism(P, MostPeriods);
    R.Out.attribute("processors", Run.NumProcessors);
    R.Out.attribute("running", Run.Mean.Running);
    R.Out.attribute("period", Run.PeriodNs);
    R.Out.attributeArray("periods", [&] {
      for (auto [Running, Runnable, LockWait] : Run.Periods)
        R.Out.value(json::Array{Running, Runnable, LockWait});
    });
  });
}

} // namespace footfall::viewer
