// The saves of one process are one process, and so are its threads in each.

#include "export/Parts.h"
#include "report/format/Summary.h"

#include <map>

using namespace llvm;
using namespace footfall::profile;

namespace footfall::exports {
namespace {

std::string nameOf(const Profile &P, const Thread &T, Split By) {
  const Set &S = P.Sets[T.Set];
  const trace::Process &Run = S.Run;
  if (By == Split::Nothing)
    return "";
  if (By == Split::Host)
    return Run.Host.empty() ? "[no host]" : Run.Host;
  if (By == Split::Rank)
    return Run.Rank ? "rank " + std::to_string(*Run.Rank) : "[no rank]";
  std::string Name = report::programName(S).str();
  if (Run.pid())
    Name += " " + std::to_string(Run.pid());
  if (By == Split::Thread && !T.Name.empty())
    Name += "/" + T.Name;
  if (By == Split::Thread && T.Tid)
    Name += (T.Name.empty() ? "/" : " ") + std::to_string(T.Tid);
  return Run.Host.empty() ? Name : Name + " on " + Run.Host;
}

} // namespace

const Set &leadingSet(const Profile &P) {
  return P.Sets[P.Contexts.empty() ? 0 : P.Threads[P.Contexts[0].Thread].Set];
}

Partition divide(const Profile &P, Split By) {
  Partition Result{{}, std::vector<Index>(P.Threads.size(), None)};
  // Process ids are used again, so the name alone will not do.
  std::map<std::pair<std::string, uint64_t>, Index> Known;
  for (size_t Top = 0; Top != P.Contexts.size(); Top = P.Contexts[Top].End) {
    Index Which = P.Contexts[Top].Thread;
    const Thread &T = P.Threads[Which];
    std::string Name = nameOf(P, T, By);
    uint64_t Start =
        By >= Split::Process ? P.Sets[T.Set].Run.Lineage[0].StartTicks : 0;
    auto [It, IsNew] = Known.try_emplace({Name, Start}, Result.Parts.size());
    if (IsNew)
      Result.Parts.push_back({Name, Which});
    Result.PartOf[Which] = It->second;
  }
  return Result;
}

} // namespace footfall::exports
