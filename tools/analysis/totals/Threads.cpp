// A thread appears in every set that its process saved, and gets one row.

#include "analysis/totals/Threads.h"

#include <map>

using namespace llvm;

namespace footfall::analysis {

std::vector<ThreadRow> sumThreads(const Profile &P, Column By) {
  using Key = std::tuple<std::string, trace::ProcessId, uint32_t, std::string>;
  std::map<Key, ThreadRow> Rows;
  for (Index Root = 0; Root != P.Contexts.size(); Root = P.Contexts[Root].End) {
    const profile::Thread &T = P.Threads[P.Contexts[Root].Thread];
    const trace::Process &Run = P.Sets[T.Set].Run;
    ThreadRow &Row =
        Rows.try_emplace({Run.Host, Run.Lineage.front(), T.Tid, T.Name},
                         ThreadRow{{},
                                   Run.pid(),
                                   T.Tid,
                                   T.NumThreads,
                                   T.Name,
                                   Run.Host,
                                   Run.Rank})
            .first->second;
    Row.Self = Row.Total += P.total(Root);
  }
  std::vector<ThreadRow> Result;
  append_range(Result, make_second_range(Rows));
  sortByRank(Result, [&](const ThreadRow &T) {
    return std::pair(rankOf(T, By), ~T.Tid);
  });
  return Result;
}

} // namespace footfall::analysis
