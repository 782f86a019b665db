// A line's indirect calls went to whatever its direct ones do not name.

#include "analysis/source/Sites.h"

using namespace llvm;

namespace footfall::analysis {

static bool isUsers(const Profile &P, profile::Position Where) {
  if (Where.File == None || !Where.Line)
    return false;
  const StringRef Path = P.Files[Where.File].Path;
  return !Path.contains("/include/c++/") &&
         !(Path.contains("/rustc") && Path.contains("/library/"));
}

profile::Position userLineOf(const Profile &P, profile::CallSite At) {
  for (Index I = At.Inlined; I != None; I = P.InlinedSites[I].Outer)
    if (isUsers(P, P.InlinedSites[I].Where))
      return P.InlinedSites[I].Where;
  return At.Where;
}

profile::Position userLineOf(const Profile &P, const profile::Body &B,
                             const trace::FunctionInfo &Info,
                             uint32_t Location) {
  while (Location && Info.location(Location).InlinedAt &&
         !isUsers(P, B.Places[Location].Where))
    Location = Info.location(Location).InlinedAt;
  return B.Places[Location].Where;
}

StringRef calleeOf(const profile::Body &B, const trace::Site &Site) {
  return Site.Kind == file::SiteKind::Private
             ? B.InUnit->Packed.symbol(Site.Callee)
             : Site.Name;
}

SiteTargets::SiteTargets(const Profile &P) : P(P) {
  for (const profile::Call &C : P.Calls)
    if (C.Count && C.From != None && P.Contexts[C.To].Function != None)
      Calls[{P.Contexts[C.From].Function, C.Site, C.InlinedSite}]
           [P.Contexts[C.To].Function] += C.Count;
}

std::vector<SiteTargets::Target>
SiteTargets::of(Index Caller, const profile::Body &B,
                const trace::FunctionInfo &Info, uint32_t Site) const {
  const profile::CallSite At = B.Gauges[Site].At;
  auto Found = Calls.find({Caller, At.Where, At.Inlined});
  if (Found == Calls.end())
    return {};
  const StringRef Own = calleeOf(B, Info.Sites[Site]);
  SmallVector<StringRef> Named;
  if (Own.empty())
    for (const trace::Site &Other : Info.Sites)
      if (Other.Location == Info.Sites[Site].Location)
        Named.push_back(calleeOf(B, Other));
  std::vector<Target> Targets;
  for (auto [Callee, Count] : Found->second)
    if (StringRef Symbol = P.Functions[Callee].Symbol;
        Own.empty() ? !is_contained(Named, Symbol) : Symbol == Own)
      Targets.push_back({Callee, Count});
  sortByRank(Targets, [](Target Each) { return Each.Calls; });
  return Targets;
}

} // namespace footfall::analysis
