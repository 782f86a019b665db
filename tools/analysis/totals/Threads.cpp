// A thread appears in every set that its process saved, and gets one row.

#include "analysis/totals/Threads.h"
#include "analysis/totals/UserCode.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

namespace footfall::analysis {

std::vector<ThreadRow> sumThreads(const Profile &P, Column By) {
  using Key = std::tuple<std::string, trace::ProcessId, uint32_t, std::string>;
  std::map<Key, ThreadRow> Rows;
  UserCode Users(P);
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
    if (Row.Start.empty())
      Row.Start = Users.startOf(Root);
    Row.Program = Run.Program;
    Row.Self = Row.Total += P.total(Root);
  }
  std::vector<ThreadRow> Result;
  append_range(Result, make_second_range(Rows));
  sortByRank(Result, [&](const ThreadRow &T) {
    return std::pair(rankOf(T, By), ~T.Tid);
  });
  return Result;
}

static std::string withoutNumbers(StringRef Name) {
  std::string Stem;
  for (; !Name.empty(); Name = Name.drop_while(isDigit)) {
    Stem += Name.take_until(isDigit);
    Name = Name.drop_until(isDigit);
    Stem += Name.empty() ? "" : "*";
  }
  return Stem;
}

std::vector<ThreadGroup> groupThreads(ArrayRef<ThreadRow> Threads, Column By) {
  std::map<std::tuple<StringRef, StringRef, std::string>, size_t> Known;
  std::vector<ThreadGroup> Groups;
  for (auto [I, T] : enumerate(Threads)) {
    auto [It, IsNew] = Known.try_emplace(
        {T.Program, T.Start, withoutNumbers(T.Name)}, Groups.size());
    if (IsNew)
      Groups.push_back({{}, T.Name});
    ThreadGroup &G = Groups[It->second];
    G += T;
    G.Name = G.Name == T.Name ? T.Name : std::get<2>(It->first);
    G.NumThreads += T.NumThreads;
    G.Members.push_back(I);
  }
  sortByRank(Groups, [&](const ThreadGroup &G) { return rankOf(G, By); });
  return Groups;
}

} // namespace footfall::analysis
