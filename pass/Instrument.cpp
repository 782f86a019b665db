// Runs the phases in order: select functions, plan each one, describe the plans
// in the unit, and insert the probes.

#include "Instrument.h"
#include "plan/CallSites.h"
#include "plan/Entries.h"
#include "plan/Events.h"
#include "plan/FlowGraph.h"
#include "plan/Frequencies.h"
#include "plan/Notifications.h"
#include "plan/Selection.h"
#include "probes/CallProbes.h"
#include "probes/LightProbes.h"
#include "probes/LockProbes.h"
#include "unit/LineTables.h"
#include "unit/Metadata.h"
#include "unit/Unit.h"
#include "x86_64/LibraryStubs.h"
#include "x86_64/SlotParameters.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace footfall::pass {
namespace {

/// Bitcode can come back through the compiler, and must not get probes twice.
constexpr StringLiteral DoneMarker = "footfall.instrumented";

bool isSupported(const Triple &Target) {
  return Target.getArch() == Triple::x86_64 && Target.isOSLinux() &&
         !Target.isX32();
}

void reportTooLarge(const Function &F, StringRef Consequence) {
  F.getContext().diagnose(OptimizationRemarkMissed("footfall", "TooLarge", &F)
                          << F.getName() << " is too large " << Consequence);
}

std::vector<FunctionPlan> planCalls(ArrayRef<Function *> Selected,
                                    bool IsLight) {
  std::vector<FunctionPlan> Plans;
  for (Function *F : Selected) {
    std::vector<CallSite> Sites = findCallSites(*F);
    if (Sites.size() > abi::MaxSlots) {
      reportTooLarge(*F, "to instrument");
      continue;
    }
    Plans.push_back({.F = F, .Sites = std::move(Sites), .IsLight = IsLight});
  }
  return Plans;
}

void planBlocks(FunctionPlan &Plan, FunctionAnalysisManager &Analyses) {
  planEdges(Plan, Analyses);
  if (Plan.NumCounters > abi::MaxCounters) {
    reportTooLarge(*Plan.F, "to count its blocks");
    Plan.Edges.clear();
    Plan.NumCounters = 0;
    for (CallSite &Site : Plan.Sites)
      Site.Work = nullptr;
  }
}

/// With link-time optimisation, more passes will read these promises.
void withdrawPurity(const FunctionPlan &Plan) {
  Plan.F->removeFnAttr(Attribute::Memory);
  Plan.F->removeFnAttr(Attribute::Speculatable);
  for (const CallSite &Site : Plan.Sites)
    if (Function *Callee = Site.Call->getCalledFunction();
        !Callee || !Callee->isDeclaration())
      Site.Call->removeFnAttr(Attribute::Memory);
}

void carryOut(Module &M, MutableArrayRef<FunctionPlan> Plans, StringRef Flags) {
  std::vector<FunctionData> Data = emitUnit(M, Plans, Flags);
  std::optional<LightProbes> Light;
  if (Plans.front().IsLight)
    Light.emplace(Plans);
  else
    addLibraryStubs(M, Plans);
  if (isForLinkTime(M))
    markCallsForLinkTime(M, Plans);
  for (auto [Plan, Its] : zip_equal(Plans, Data)) {
    keepInlinedLoads(*Plan.F);
    // Its contexts come from unwinding.
    if (Light)
      Plan.F->setUWTableKind(UWTableKind::Async);
    if (!Plan.needsNode() && !Plan.TakesSlot)
      continue;
    ProbeMarker Marks(*Plan.F);
    withdrawPurity(Plan);
    if (isForLinkTime(M))
      noteProbes(*Plan.F);
    if (Light)
      Light->insert(Plan, Its);
    else
      insertProbes(Plan, Its.Descriptor);
    for (const CallSite &Site : Plan.Sites) {
      insertNotifications(*Site.Call);
      insertLockNote(*Site.Call);
    }
  }
}

void addProbes(Module &M, ArrayRef<Function *> Selected,
               FunctionAnalysisManager &Analyses, const Options &Opts,
               const Remarks &Heard) {
  // Functions are about to change, and some to be replaced.
  Analyses.clear();
  if (Opts.CountBlocks)
    for (Function *F : Selected)
      keepPricedCallsReturning(*F);
  std::vector<FunctionPlan> Plans = planCalls(Selected, Opts.IsLight);
  planEntries(M, Plans);
  if (!Opts.IsLight)
    addSlotParameters(Plans);
  if (Opts.Timeline)
    planEvents(Plans, Opts.UntimedBelow);
  for (FunctionPlan &Plan : Plans) {
    if (Opts.IsLight)
      keepCallbackReturning(Plan,
                            Analyses.getResult<TargetLibraryAnalysis>(*Plan.F));
    estimateFrequencies(Plan, Analyses);
    if (Opts.CountBlocks)
      planBlocks(Plan, Analyses);
    else
      putCommonSitesFirst(Plan);
    Heard.addTo(Plan, Analyses);
    Analyses.clear(*Plan.F, Plan.F->getName());
  }
  noteRareCallers(Plans);
  if (!Plans.empty())
    carryOut(M, Plans, Opts.CodeFlags);
}

} // namespace

void instrumentModule(Module &M, FunctionAnalysisManager &Analyses,
                      const Options &Opts, const Remarks &Heard) {
  Expected<std::vector<Function *>> Selected = selectFunctions(M, Opts);
  if (!Selected) {
    M.getContext().emitError("footfall: " + toString(Selected.takeError()));
    return;
  }
  if (M.getNamedMetadata(DoneMarker) ||
      !isSupported(Triple(M.getTargetTriple())))
    return;
  M.getOrInsertNamedMetadata(DoneMarker)
      ->addOperand(MDNode::get(M.getContext(), {}));

  if (Opts.MayDefer && isForLinkTime(M) && !Selected->empty()) {
    defer(M, *Selected, Opts);
    recordDigests(M);
  } else {
    addProbes(M, *Selected, Analyses, Opts, Heard);
    announceResolvers(M);
  }
  if (!Selected->empty())
    emitRegistration(M);
  if (!Opts.DropLocations)
    keepLocations(M);
  else if (M.debug_compile_units().empty())
    StripDebugInfo(M);
}

void instrumentDeferred(Module &M, FunctionAnalysisManager &Analyses) {
  const std::optional<std::vector<Deferred>> All = takeDeferred(M);
  if (!All)
    return;
  for (const auto &[Opts, Functions] : *All)
    addProbes(M, Functions, Analyses, Opts, Remarks());
  announceResolvers(M);
}

} // namespace footfall::pass
