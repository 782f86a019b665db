// docs/json.md lists the fields.

#include "report/json/ThreadsJson.h"
#include "analysis/threads/Locks.h"
#include "analysis/threads/Parallelism.h"

using namespace llvm;
using footfall::analysis::LockRow;

namespace footfall::report {

static void writeTime(JsonObject &Row, const analysis::LockTime &Time) {
  Row.number("wait_ns", Time.WaitNs);
  Row.number("spin_ns", Time.SpinNs);
}

void writeLocks(JsonObject &Out, const Profile &P) {
  auto WritePath = [&](JsonObject &Row, const analysis::LockPath &Path) {
    Row.number("depth", Path.Depth);
    Row.value("functions", json::Array(map_range(Path.Functions, [&](Index F) {
                return jsonText(P.nameOf(F));
              })));
    writePosition(Row, P, Path.Site);
    writeTime(Row, Path);
  };
  analysis::LockTable Locks = analysis::sumLocks(P);
  Out.list("locks", Locks.Rows, [&](JsonObject &Row, const LockRow &Lock) {
    constexpr StringLiteral Namings[] = {"variable", "made_in", "taken_in"};
    Row.text("name", Lock.Name);
    Row.text("named_by", Namings[Lock.Is]);
    writePosition(Row, P, Lock.Where);
    Row.text("kind", analysis::nameOf(Lock.Kind));
    Row.number("count", Lock.NumLocks, Lock.NumLocks);
    writeTime(Row, Lock);
    Row.list("waiters", Lock.Waiters, WritePath);
    Row.list("holders", Lock.Holders, WritePath);
  });
  Out.list("deadlocks", Locks.Deadlocks, [&](JsonObject &Each, auto &Cycle) {
    Each.number("pid", P.Sets[P.Threads[Cycle[0].Thread].Set].Run.pid());
    Each.list("threads", Cycle,
              [&](JsonObject &Row, const analysis::StuckThread &T) {
                Row.number("tid", P.Threads[T.Thread].Tid);
                Row.text("function", P.nameOf(T.At.Function));
                writePosition(Row, P, T.At.Site);
                Row.number("lock", T.Lock);
                Row.number("held_by", P.Threads[T.HeldBy].Tid);
              });
  });
}

void writeParallelism(JsonObject &Out, const Profile &P) {
  constexpr size_t MostPeriods = 128;
  analysis::Parallelism Run = analysis::measureParallelism(P, MostPeriods);
  auto WritePeriod = [](JsonObject &Row,
                        const analysis::Parallelism::Period &Each) {
    Row.value("running", Each.Running);
    Row.value("runnable", Each.Runnable);
    Row.value("lock_wait", Each.LockWait);
  };
  JsonObject All = Out.object("parallelism");
  All.number("processors", Run.NumProcessors);
  WritePeriod(All, Run.Mean);
  All.number("period_ns", Run.PeriodNs);
  All.list("periods", Run.Periods, WritePeriod);
  All.value("with_threads_ns", json::Array(Run.WithThreadsNs));
}

} // namespace footfall::report
