// By the compiler's estimate, a rare site is seldom reached, and all of a
// function's rare sites together make a small part of its calls. The first rule
// alone would take in every case of an interpreter's large switch, and the
// second all that is outside a loop.

#include "plan/Frequencies.h"

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;

namespace footfall::pass {
namespace {

constexpr double RareShare = 0.1;
/// Frequencies for each entry into the function.
constexpr double RareSite = 0.2, RareBlock = 0.04;
/// Equal estimates can be rounded apart.
constexpr double Nearly = 0.99;

} // namespace

void estimateFrequencies(FunctionPlan &Plan,
                         FunctionAnalysisManager &Analyses) {
  Function &F = *Plan.F;
  if (Plan.Sites.empty() || F.hasOptNone())
    return;
  const LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  const BlockFrequencyInfo &Estimates =
      Analyses.getResult<BlockFrequencyAnalysis>(F);
  bool IsCold = F.hasFnAttribute(Attribute::Cold) || F.doesNotReturn();
  auto FrequencyOf = [&](const BasicBlock *Block) {
    if (IsCold && Loops.empty())
      return 0.0;
    return static_cast<double>(Estimates.getBlockFreq(Block).getFrequency()) /
           static_cast<double>(Estimates.getEntryFreq().getFrequency());
  };
  for (const BasicBlock &Block : F)
    if (FrequencyOf(&Block) < RareBlock)
      Plan.Rare.insert(&Block);

  std::vector<double> Frequencies;
  // An entry costs about as much as a call does.
  double Total = 1;
  for (const CallSite &Site : Plan.Sites)
    Total += Frequencies.emplace_back(FrequencyOf(Site.Call->getParent()));
  sort(Frequencies);
  double Left = Total * RareShare;
  double LeastCommon = RareSite;
  for (double Each : Frequencies)
    if ((Left -= Each) < 0)
      LeastCommon = std::min(LeastCommon, Each * Nearly);
  for (CallSite &Site : Plan.Sites) {
    const BasicBlock *Block = Site.Call->getParent();
    Site.IsRare = FrequencyOf(Block) < LeastCommon;
    Site.IsInLoop = Loops.getLoopFor(Block);
  }
}

void noteRareCallers(MutableArrayRef<FunctionPlan> Plans) {
  SmallPtrSet<const Value *, 32> Callees;
  for (const FunctionPlan &Plan : Plans)
    for (const CallSite &Site : Plan.Sites)
      if (Site.IsRare)
        Callees.insert(Site.Call->getCalledOperand());
  for (FunctionPlan &Plan : Plans)
    Plan.HasRareCaller = Callees.contains(Plan.F);
}

void putCommonSitesFirst(FunctionPlan &Plan) {
  auto IsRare = std::mem_fn(&CallSite::IsRare);
  std::vector<CallSite> Rare;
  copy_if(Plan.Sites, std::back_inserter(Rare), IsRare);
  erase_if(Plan.Sites, IsRare);
  append_range(Plan.Sites, Rare);
}

} // namespace footfall::pass
