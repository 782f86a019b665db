// A caller counts each call that it makes to a name, and a public function
// counts its own entries. Some calls never arrive: --wrap or the loader sends
// them to a stand-in without probes, or the process dies on the way. Those are
// taken off the callers' counts.
//
// The two counts also differ in a set that was saved while its thread ran,
// since they are read at different moments. The next set has the opposite
// difference. So differences are first added up for each call site, which keeps
// the sum of such sets exact.

#include "profile/DivertedCalls.h"

#include <map>

using namespace llvm;

namespace footfall::profile {
namespace {

/// \p Incoming are all the calls that lead to \p Callee.
void takeFrom(MutableArrayRef<Call *> Incoming, const Context &Callee,
              uint64_t Excess) {
  // A stand-in gets the calls from outside, and seldom the recursive ones. But
  // at least one call from outside has arrived.
  auto Blame = [&](const Call *C) {
    bool IsFromOutside =
        Callee.IsCoarse ? C->From != C->To : C->From == Callee.Parent;
    return std::tuple(IsFromOutside && C->Count > Excess, C->Count, C);
  };
  sort(Incoming, [&](Call *A, Call *B) { return Blame(A) > Blame(B); });
  for (Call *C : Incoming) {
    uint64_t Taken = std::min(C->Count, Excess);
    C->Count -= Taken;
    Excess -= Taken;
  }
}

} // namespace

void dropDivertedCalls(Profile &P, const ValueTable &Own) {
  auto Entries = [&](Index Context) { return Own.raw(Context, metric::Calls); };
  std::vector<uint64_t> Made(P.Contexts.size());
  for (const Call &C : P.Calls)
    Made[C.To] += C.Count;
  auto SiteOf = [&](const Context &C) {
    Index Caller = C.Parent == None ? None : P.Contexts[C.Parent].Function;
    return std::tuple(Caller, C.Site, C.Function);
  };

  // The entries that no caller counted.
  std::map<std::tuple<Index, Position, Index>, uint64_t> Surplus;
  for (auto [I, C] : enumerate(P.Contexts)) {
    if (Entries(I) <= Made[I])
      continue;
    Surplus[SiteOf(C)] += Entries(I) - Made[I];
    if (P.setOf(C).Run.IsLight)
      P.Functions[C.Function].HasUnknownCallers = true;
  }
  std::map<Index, SmallVector<Call *, 1>> Overcounted;
  for (Call &C : P.Calls)
    if (Made[C.To] > Entries(C.To))
      Overcounted[C.To].push_back(&C);

  for (auto &[To, Incoming] : Overcounted) {
    const Context &Callee = P.Contexts[To];
    uint64_t Excess = Made[To] - Entries(To);
    uint64_t &Elsewhere = Surplus[SiteOf(Callee)];
    uint64_t Explained = std::min(Excess, Elsewhere);
    Elsewhere -= Explained;
    takeFrom(Incoming, Callee, Excess - Explained);
  }
  if (!Overcounted.empty())
    erase_if(P.Calls, [](const Call &C) { return !C.Count; });
}

} // namespace footfall::profile
