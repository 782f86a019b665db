// Remarks are on only while the inliner or the vectoriser runs, because every
// pass is slower for making them. Those that the user asked for still reach the
// user.

#include "plan/Remarks.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using footfall::metadata::Remark;

namespace footfall::pass {

static constexpr StringLiteral Inliner = "inline",
                               Vectoriser = "loop-vectorize";

class Remarks::Listener : public DiagnosticHandler {
public:
  Listener(Remarks &To, std::unique_ptr<DiagnosticHandler> Users)
      : Users(std::move(Users)), To(To) {}

  bool isAnyRemarkEnabled() const override { return true; }
  bool isAnalysisRemarkEnabled(StringRef Pass) const override {
    return Pass == Vectoriser || Users->isAnalysisRemarkEnabled(Pass);
  }
  bool isMissedOptRemarkEnabled(StringRef Pass) const override {
    return Users->isMissedOptRemarkEnabled(Pass);
  }
  bool isPassedOptRemarkEnabled(StringRef Pass) const override {
    return Users->isPassedOptRemarkEnabled(Pass);
  }

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    const auto *R = dyn_cast<DiagnosticInfoIROptimization>(&Info);
    if (!R || Info.getSeverity() != DS_Remark)
      return Users->handleDiagnostics(Info);
    if (R->getPassName() == Inliner)
      hearOfCall(*R);
    else if (R->getPassName() == Vectoriser)
      hearOfLoop(*R);
    return Users->handleDiagnostics(Info) ||
           (R->getPassName() == Vectoriser && isAnalysis(*R) &&
            !Users->isAnalysisRemarkEnabled(Vectoriser));
  }

  std::unique_ptr<DiagnosticHandler> Users;

private:
  /// LLVM's own test leaves out those about arithmetic and aliasing.
  static bool isAnalysis(const DiagnosticInfoIROptimization &R) {
    return !R.isPassed() && !R.isMissed();
  }

  static Key keyOf(const DiagnosticInfoIROptimization &R, StringRef Callee) {
    return {R.getFunction().getName().str(), Callee.str(),
            R.getLocation().getLine(), R.getLocation().getColumn()};
  }

  void hearOfCall(const DiagnosticInfoIROptimization &R) {
    if (R.getRemarkName() != "TooCostly" && R.getRemarkName() != "NeverInline")
      return;
    for (const auto &Argument : R.getArgs())
      if (Argument.Key == "Callee")
        To.All[keyOf(R, Argument.Val)] = {
            Remark::NotInlined,
            StringRef(R.getMsg()).split(" because ").second.str()};
  }

  /// Each of a loop's obstacles has a remark, and then the loop has one.
  void hearOfLoop(const DiagnosticInfoIROptimization &R) {
    if (!isAnalysis(R)) {
      if (R.isMissed() && Obstacle && !IsHopeless)
        To.All[keyOf(R, "")] = *Obstacle;
      Obstacle.reset();
      IsHopeless = false;
      return;
    }
    std::string Text = R.getMsg();
    StringRef Reason = StringRef(Text).split("vectorized: ").second;
    auto Is = StringSwitch<std::optional<Remark::Kind>>(R.getRemarkName())
                  .Case("CantReorderFPOps", Remark::Reordering)
                  .Case("CantIdentifyArrayBounds", Remark::Aliasing)
                  .Case("CantComputeNumberOfIterations", Remark::Aliasing)
                  .Case("UnsupportedUncountableLoop", Remark::Aliasing)
                  .Case("CantReorderMemOps", Remark::Aliasing)
                  .Default(std::nullopt);
    if (Reason.contains("-fno-math-errno"))
      Is = Remark::SetsErrno;
    // A call that sets errno is also reported as any other call is, and what is
    // read again for the next trip as a value that is no sum.
    if (!Is)
      IsHopeless |= (!Obstacle || Obstacle->Is != Remark::SetsErrno) &&
                    R.getRemarkName() != "NonReductionValueUsedOutsideLoop";
    else if (!Obstacle)
      Obstacle = {*Is, Reason.split(". ").first.str()};
  }

  Remarks &To;
  std::optional<Found> Obstacle;
  bool IsHopeless = false;
};

static bool isHeard(StringRef Pass) {
  return Pass == "InlinerPass" || Pass == "LoopVectorizePass";
}

void Remarks::beforePass(StringRef Name) {
  if (Context && isHeard(Name))
    Context->setDiagnosticHandler(
        std::make_unique<Listener>(*this, Context->getDiagnosticHandler()));
}

void Remarks::afterPass(StringRef Name) {
  if (Context && isHeard(Name))
    Context->setDiagnosticHandler(std::move(
        static_cast<Listener &>(*Context->getDiagnosticHandler()).Users));
}

const Remarks::Found *Remarks::find(const Function &F, StringRef Callee,
                                    const DebugLoc &Where) const {
  auto It = Where ? All.find({F.getName().str(), Callee.str(), Where.getLine(),
                              Where.getCol()})
                  : All.end();
  return It == All.end() ? nullptr : &It->second;
}

/// Whether it stores, and so has to read one place again on each trip. Other
/// loops with unknown bounds chase pointers or indices, and have no cure.
static bool rereads(const Loop &L) {
  bool Stores = false, Rereads = false;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      Stores |= isa<StoreInst>(I);
      const auto *Load = dyn_cast<LoadInst>(&I);
      if (!Load)
        continue;
      const bool IsOfOnePlace = L.isLoopInvariant(Load->getPointerOperand());
      Rereads |= IsOfOnePlace && Load->isSimple();
      if (!IsOfOnePlace && any_of(Load->users(), [&](const User *U) {
            return isa<PHINode>(U) && L.contains(cast<PHINode>(U));
          }))
        return false;
    }
  return Stores && Rereads;
}

void Remarks::addTo(FunctionPlan &Plan,
                    FunctionAnalysisManager &Analyses) const {
  for (auto [I, Site] : enumerate(Plan.Sites))
    if (const Found *R = Site.Target.empty() ? nullptr
                                             : find(*Plan.F, Site.Target,
                                                    Site.Call->getDebugLoc()))
      Plan.Remarks.push_back({R->Is, static_cast<uint32_t>(I), R->Reason});
  if (Plan.Edges.empty())
    return;
  const LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(*Plan.F);
  const BasicBlock *Last = nullptr;
  for (auto [I, Edge] : enumerate(Plan.Edges)) {
    if (!Edge.Last || Edge.Last->getParent() == Last)
      continue;
    Last = Edge.Last->getParent();
    const Loop *L = Loops.getLoopFor(Last);
    if (!L || L->getHeader() != Last || !L->isInnermost() ||
        getBooleanLoopAttribute(L, "llvm.loop.isvectorized"))
      continue;
    if (const Found *R = find(*Plan.F, "", L->getStartLoc());
        R && (R->Is != Remark::Aliasing || rereads(*L)))
      Plan.Remarks.push_back({R->Is, static_cast<uint32_t>(I), R->Reason});
  }
}

} // namespace footfall::pass
