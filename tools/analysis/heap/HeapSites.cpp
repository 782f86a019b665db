// Every amount of the heap's is in a spot.

#include "analysis/heap/HeapSites.h"
#include "analysis/totals/UserCode.h"

#include "llvm/ADT/StringSet.h"

#include <map>

using namespace llvm;

namespace footfall::analysis {

bool isAllocator(const profile::Function &F) {
  static const StringSet<> Symbols{
#define FOOTFALL_HEAP(Name, Shape) #Name,
#include "footfall/abi/Heap.def"
      "__gnat_malloc", "__gnat_free"};
  return Symbols.contains(F.Symbol) && !StringRef(F.Symbol).starts_with("mmap");
}

std::pair<uint32_t, uint32_t> HeapSite::usualSizes() const {
  constexpr uint64_t AllOverFew = 20;
  uint64_t All = 0;
  for (uint64_t Count : BySize)
    All += Count;
  uint32_t First = 0, Last = BySize.size() - 1;
  for (uint64_t Below = 0;
       First != Last && (Below += BySize[First]) <= All / AllOverFew;)
    ++First;
  for (uint64_t Above = 0;
       First != Last && (Above += BySize[Last]) <= All / AllOverFew;)
    --Last;
  return {First, Last};
}

std::vector<const HeapSite *> HeapSites::sorted(MetricId By) const {
  std::vector<const HeapSite *> Some;
  for (const HeapSite &Each : Rows)
    if (Each.Amounts[By])
      Some.push_back(&Each);
  sortByRank(Some, [&](const HeapSite *Each) { return Each->Amounts[By]; });
  return Some;
}

HeapSites sumHeapSites(const Profile &P) {
  UserCode Users(P);
  HeapSites Result;
  std::map<std::pair<Index, profile::Position>, HeapSite> Rows;
  auto RowFor = [&](UserCode::Caller Inner) -> HeapSite & {
    UserCode::Caller Found = Users.callerOf(Inner);
    Index Function = P.Contexts[Found.Context].Function;
    return Rows
        .try_emplace({Function, Found.Site}, HeapSite{Function, Found.Site})
        .first->second;
  };
  for (const profile::Spot &S : P.Spots) {
    if (!P.Metrics[S.Of].IsOfHeap)
      continue;
    HeapSite &Row = RowFor({S.Context, S.Site});
    Row.Amounts.at(S.Of) += S.Value;
    if (S.SizeClass)
      Row.BySize[*S.SizeClass] += S.Value;
  }
  std::vector<bool> IsAllocator;
  append_range(IsAllocator, map_range(P.Functions, isAllocator));
  for (Index I = 0; I != P.Contexts.size();) {
    const profile::Context &C = P.Contexts[I];
    if (C.Function == None || !IsAllocator[C.Function]) {
      ++I;
      continue;
    }
    uint64_t Ns = P.total(I)[metric::Time];
    Result.TimeNs += Ns;
    if (Ns && P.Contexts[C.Parent].Function != None)
      RowFor({C.Parent, C.Site}).TimeNs += Ns;
    I = C.End;
  }
  for (HeapSite &Row : make_second_range(Rows))
    if (Row.Amounts.any() && P.Functions[Row.Function].IsListed)
      Result.Rows.push_back(std::move(Row));
  return Result;
}

void liftHeapToUsers(Profile &P, MetricId Shown) {
  if (!P.Metrics[Shown].IsOfHeap)
    return;
  UserCode Users(P);
  profile::ValueTable Own = std::move(P.Sums).release();
  for (profile::Spot &S : P.Spots) {
    if (!P.Metrics[S.Of].IsOfHeap)
      continue;
    auto [Context, Site, InlinedSite] =
        Users.callerOf({S.Context, S.Site, S.InlinedSite});
    Own.at(S.Context, S.Of) -= S.Value;
    Own.at(Context, S.Of) += S.Value;
    S = {Context, Site, InlinedSite, S.Of, S.Value, None, S.SizeClass};
  }
  P.Sums = profile::RunningSums(std::move(Own), P.Contexts.size());
}

} // namespace footfall::analysis
