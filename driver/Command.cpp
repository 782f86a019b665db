// The user's words go to clang unchanged and in order, less Footfall's flags.
// The additions go before them, so the user's own options win, and inside
// --start-no-unused-arguments, so clang never warns about one that it does not
// need.

#include "Command.h"
#include "BenchmarkOptions.h"
#include "CompilerCache.h"
#include "ConfigureChecks.h"
#include "Facts.h"
#include "Flags.h"
#include "HeapOptions.h"
#include "ResponseFile.h"
#include "RetiredInputs.h"
#include "SharedRuntime.h"

#include "instrument/metadata/Digest.h"

#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace footfall::driver {
namespace {

using Words = std::vector<std::string>;

Words quietly(Words Options) {
  if (!Options.empty()) {
    Options.insert(Options.begin(), "--start-no-unused-arguments");
    Options.emplace_back("--end-no-unused-arguments");
  }
  return Options;
}

class Additions {
public:
  Additions(const Flags &Wanted, const Facts &Line, const Installation &Home,
            bool IsCxx = false)
      : Wanted(Wanted), Line(Line), Home(Home), IsCxx(IsCxx) {}

  Words compileOptions() {
    addCompileOptions();
    return std::exchange(Added, {});
  }

  /// \p ToCompile is from compileOptions.
  Words before(ArrayRef<std::string> ToCompile) {
    Added = ToCompile;
    if (Line.CompilesSource && Line.Links == Link::None)
      append_range(Added, cacheOptions(Line, Added, Home));
    if (Line.UsesOwnLld && Line.RunsLinker)
      addLinkerPlugin();
    if (Line.Links == Link::Freestanding)
      linker(Home.file("footfall_idle.o"));
    else if (Line.Links == Link::Static ||
             (Line.Links == Link::Dynamic && Wanted.StaticRuntime &&
              !Line.MakesLibrary))
      addStaticRuntime();
    else if (Line.Links == Link::Dynamic)
      for (const std::string &Word : sharedRuntimeOptions(Line, Home))
        linker(Word);
    if (Line.Links != Link::Static && Line.Links != Link::Dynamic)
      return take();
    if (Wanted.Heap)
      for (const std::string &Word :
           heapOptions(Line, Home, /*MayWrap=*/true, IsCxx))
        linker(Word);
    if (Wanted.Benchmarks)
      for (const std::string &Word : benchmarkOptions(Home))
        linker(Word);
    return take();
  }

  /// What has to override the user's words.
  Words after() {
    if (Line.Links == Link::Freestanding) {
      if (!Line.Entry.empty())
        linker("--defsym=__footfall_program_entry=" + Line.Entry);
      linker("--entry=__footfall_idle_entry");
    }
    return take();
  }

private:
  void add(const Twine &Word) { Added.push_back(Word.str()); }
  void frontEnd(const Twine &Word) {
    add("-Xclang");
    add(Word);
  }
  /// Plain -mllvm would also reach the assembler, which has no plugin.
  void pass(const Twine &Option) {
    frontEnd("-mllvm");
    frontEnd("-footfall-" + Option);
  }
  /// Unlike a plain path, this is not taken for source after "-x c".
  void linker(const Twine &Word) {
    add("-Xlinker");
    add(Word);
  }

  Words take() { return quietly(std::exchange(Added, {})); }

  void addCompileOptions() {
    if (Line.CompilesSource) {
      add("-idirafter");
      add(Home.includeDirectory());
    }
    if (!Line.Obstacle.empty())
      return;
    if (Line.CompilesSource || Line.CompilesIR)
      addPlugin();
    if (Line.CompilesSource)
      addFrontEndOptions();
  }

  void addPlugin() {
    // -fplugin loads it early enough for its options to be known.
    add("-fpass-plugin=" + Home.plugin());
    add("-fplugin=" + Home.plugin());
    if (Wanted.Level != Granularity::Function)
      pass(Wanted.Level == Granularity::Block ? "blocks" : "light");
    if (Wanted.Timeline) {
      pass("timeline");
      pass("untimed-below=" + Twine(Wanted.UntimedBelow));
    }
    for (const std::string &Pattern : Wanted.Include)
      pass("include=" + Pattern);
    for (const std::string &Pattern : Wanted.Exclude)
      pass("exclude=" + Pattern);
    if (Line.HasEntryHooks)
      pass("keep-marks");
    if (Line.MayDefer)
      pass("may-defer");
    if (!Line.CodeFlags.empty())
      pass("flags=" + Line.CodeFlags);
  }

  void addLinkerPlugin() {
    linker("--load-pass-plugin=" + Home.plugin());
    // The key of ThinLTO's cache has LLVM's options, but no plugins. This one
    // matters only where IR is printed.
    linker("--mllvm=-filter-print-funcs=footfall-" +
           Twine(sys::toTimeT(metadata::modificationTime(Home.plugin()))));
  }

  void addFrontEndOptions() {
    // Naming a format for optimisation records makes clang track source
    // locations. It writes no record. Unlike -gline-tables-only, this cannot
    // override a -g of the user's, and the pass makes line tables of them.
    if (!Line.TracksLocations) {
      frontEnd("-opt-record-format");
      frontEnd("yaml");
    }
    // For the symbols and discriminators of a profile for the compiler.
    if (Wanted.Level == Granularity::Block)
      frontEnd("-fdebug-info-for-profiling");
    if (Wanted.Level == Granularity::Block && !Line.IsForProfiles) {
      // That flag alone makes the inliner act as it does with a profile.
      frontEnd("-mllvm");
      frontEnd("-enable-npm-pgo-inline-deferral=false");
    }
    if (Line.ForbidsDebugInfo)
      pass("drop-locations");
    // The marks that stand for no_instrument_function; see
    // pass/plan/Selection.cpp. IR from elsewhere has none, and would seem to
    // have opted out.
    if (!Line.HasEntryHooks)
      frontEnd("-finstrument-function-entry-bare");
    if (!Line.CompilesIR)
      pass("marked");
  }

  void addStaticRuntime() {
    linker(Home.file("footfall_rt.o"));
    if (linksConfigureCheck(Line))
      linker(Home.file("footfall_check.o"));
    if (Line.Links == Link::Static)
      linker(Home.file("footfall_static.o"));
    linker("--wrap=__libc_start_main");
    // Instrumented libraries then use this copy, and not their own.
    if (Line.Links == Link::Dynamic)
      for (StringRef Names : {"__footfall_*", "footfall_*", "quantify_*"})
        linker("--export-dynamic-symbol=" + Names);
  }

  const Flags &Wanted;
  const Facts &Line;
  const Installation &Home;
  const bool IsCxx;
  Words Added;
};

} // namespace

Expected<Command> buildCommand(ArrayRef<const char *> Given,
                               const Installation &Home, bool IsCxx) {
  Expected<Flags> Wanted = Flags::fromEnvironment();
  if (!Wanted)
    return Wanted.takeError();

  BumpPtrAllocator Memory;
  cl::ExpansionContext ResponseFiles(Memory, cl::TokenizeGNUCommandLine);
  SmallVector<const char *> Expanded;
  Words Forwarded;
  for (const char *Word : Given) {
    SmallVector<const char *> Inside{Word}, Kept;
    // Clang will say what is wrong with a response file.
    consumeError(ResponseFiles.expandResponseFiles(Inside));
    for (const char *Each : Inside) {
      if (!Flags::claims(Each))
        Kept.push_back(Each);
      else if (Error E = Wanted->add(Each))
        return E;
    }
    append_range(Expanded, Kept);
    // A response file stays one if it can: it may be too long to spell out. A
    // pipe cannot be read twice.
    bool WasPipe = Word[0] == '@' && !sys::fs::is_regular_file(Word + 1);
    if (Kept.size() == Inside.size() && !WasPipe)
      Forwarded.emplace_back(Word);
    else
      append_range(Forwarded, Kept);
  }

  if (Error E = Wanted->checkTogether())
    return E;

  auto ForAnySource = [&] {
    return Additions(*Wanted, {.CompilesSource = true}, Home).compileOptions();
  };
  if (Wanted->Asks == Question::Options)
    return Command{.Answer = responseFileText(quietly(ForAnySource()))};
  if (Wanted->Asks != Question::None)
    return Command{.Answer = Wanted->answer()};

  if (Forwarded == Words{"-v"} && isUnderCcache())
    return Command{
        .Arguments = Forwarded,
        .ForCaches = {.Error = versionFor({}, ForAnySource(), Home)}};

  Facts Line = classify(Expanded);
  if (!Line.Builds)
    return Command{Forwarded, {}};
  if (!Line.ForeignTarget.empty())
    return Command{Forwarded, Line.foreignTargetWarning("built")};
  if (Error E = checkInputs(Line))
    return E;

  // Clang would say that it is unused.
  if (Line.MayDefer && !Line.RunsLinker)
    erase_if(Forwarded,
             [](StringRef Word) { return Word.starts_with("-fuse-ld="); });

  Additions Extra(*Wanted, Line, Home, IsCxx);
  const Words ToCompile = Extra.compileOptions();
  Words Arguments = Extra.before(ToCompile);
  auto EndOfOptions = find(Forwarded, "--");
  Arguments.insert(Arguments.end(), Forwarded.begin(), EndOfOptions);
  append_range(Arguments, Extra.after());
  Arguments.insert(Arguments.end(), EndOfOptions, Forwarded.end());
  if (!Line.Obstacle.empty() && (Line.CompilesSource || Line.CompilesIR))
    return Command{Arguments, "probes do not work with '" + Line.Obstacle +
                                  "', so this is built without them"};
  return Command{.Arguments = Arguments,
                 .ForCaches = cacheText(Line, ToCompile, Forwarded, Home)};
}

} // namespace footfall::driver
