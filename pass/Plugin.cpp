// The plugin's entry point: its options, and its place in the pipeline.

#include "Instrument.h"
#include "plan/Deferral.h"
#include "plan/Options.h"
#include "plan/Remarks.h"

#include "instrument/compat/LLVMVersions.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include FOOTFALL_PASS_PLUGIN_HEADER

using namespace llvm;
using namespace footfall::pass;

namespace {

cl::opt<bool> CountBlocks("footfall-blocks",
                          cl::desc("Add edge probes to the call probes"));
cl::opt<bool> Light("footfall-light",
                    cl::desc("Count calls, and keep no contexts"));
cl::opt<bool> Timeline("footfall-timeline",
                       cl::desc("Record each call and return with its time"));
cl::opt<unsigned> UntimedBelow(
    "footfall-untimed-below",
    cl::desc(
        "Leave loop-free functions of fewer instructions out of the timeline"));
cl::list<std::string> Include("footfall-include",
                              cl::desc("Instrument only matching functions"));
cl::list<std::string> Exclude("footfall-exclude",
                              cl::desc("Leave matching functions alone"));
cl::opt<bool> Marked("footfall-marked",
                     cl::desc("Skip functions that ask for no entry hook"));
cl::opt<bool> KeepMarks("footfall-keep-marks",
                        cl::desc("Leave requests for entry hooks in place"));

cl::opt<bool> DropLocations("footfall-drop-locations",
                            cl::desc("Remove source locations afterwards, "
                                     "unless they are debug information"));

cl::opt<std::string> CodeFlags("footfall-flags",
                               cl::desc("The compiler's flags, to record"));

cl::opt<bool> MayDefer(
    "footfall-may-defer",
    cl::desc("With link-time optimisation, leave the probes to the linker"));

struct ListeningPass : PassInfoMixin<ListeningPass> {
  std::shared_ptr<Remarks> Heard;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) const {
    Heard->begin(M.getContext());
    return PreservedAnalyses::all();
  }
};

struct SeparatingPass : PassInfoMixin<SeparatingPass> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    keepProbedApart(M);
    return PreservedAnalyses::none();
  }
};

struct FootfallPass : PassInfoMixin<FootfallPass> {
  /// Null in the linker.
  std::shared_ptr<Remarks> Heard;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM) const {
    Options Opts{CountBlocks && !Light,
                 Light,
                 {Include.begin(), Include.end()},
                 {Exclude.begin(), Exclude.end()},
                 Marked,
                 KeepMarks,
                 DropLocations,
                 Timeline && !Light,
                 UntimedBelow,
                 CodeFlags,
                 MayDefer};
    FunctionAnalysisManager &Analyses =
        AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    Heard ? instrumentModule(M, Analyses, Opts, *Heard)
          : instrumentDeferred(M, Analyses);
    return PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }
};

void listen(PassBuilder &Builder, const std::shared_ptr<Remarks> &Heard) {
  PassInstrumentationCallbacks *Hooks =
      Builder.getPassInstrumentationCallbacks();
  if (!Hooks)
    return;
  Builder.registerPipelineStartEPCallback(
      [=](ModulePassManager &Passes, auto...) {
        Passes.addPass(ListeningPass{{}, Heard});
      });
  Hooks->registerBeforeNonSkippedPassCallback(
      [=](StringRef Name, const auto &) { Heard->beforePass(Name); });
  auto After = [=](StringRef Name, const auto &...) { Heard->afterPass(Name); };
  Hooks->registerAfterPassCallback(After);
  Hooks->registerAfterPassInvalidatedCallback(After);
}

void registerPass(PassBuilder &Builder) {
  auto Heard = std::make_shared<Remarks>();
  listen(Builder, Heard);
  // ThinLTO's pipeline has a compiler's other points, but not this one.
  auto IsCompiling = std::make_shared<bool>();
  Builder.registerPipelineStartEPCallback(
      [=](ModulePassManager &, auto...) { *IsCompiling = true; });
  auto Separate = [=](ModulePassManager &Passes, auto...) {
    if (!*IsCompiling)
      Passes.addPass(SeparatingPass());
  };
  Builder.registerPipelineEarlySimplificationEPCallback(Separate);
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(Separate);
  // After optimisation, so that the program measured is the program shipped.
  auto Instrument = [=](ModulePassManager &Passes, auto...) {
    Passes.addPass(FootfallPass{{}, *IsCompiling ? Heard : nullptr});
  };
  Builder.registerOptimizerLastEPCallback(Instrument);
  Builder.registerFullLinkTimeOptimizationLastEPCallback(Instrument);
  Builder.registerPipelineParsingCallback(
      [=](StringRef Name, ModulePassManager &Passes, auto) {
        if (Name != "footfall")
          return false;
        Passes.addPass(FootfallPass{{}, Heard});
        return true;
      });
}

} // namespace

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "footfall", FOOTFALL_VERSION, registerPass};
}
