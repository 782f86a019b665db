// footfall-link is called in three ways:
//
//   footfall-link a.o -o prog          in place of gcc
//   footfall-link g++ a.o -o prog      before a link driver
//   footfall-link collect2 ...         by "gcc -wrapper", for each subprogram
//
// gnatmake moves the extra words of --LINK= to the end of the line, so the
// driver's name and Quantify's options are looked for there as well.

#include "LinkPlan.h"
#include "BenchmarkOptions.h"
#include "HeapOptions.h"
#include "LinkLine.h"
#include "RetiredInputs.h"
#include "SharedRuntime.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace footfall::driver {
namespace {

/// Allows for a target before the name and a version after it.
bool isNamed(StringRef Program, StringRef Names) {
  return Regex(("^(.*-)?(" + Names + ")(-[0-9.]+)?$").str())
      .match(sys::path::filename(Program));
}

bool isLinker(StringRef Program) {
  return isNamed(Program, "collect2|ld|ld\\.(bfd|gold|lld|mold)|mold");
}

bool isDriver(StringRef Program) {
  return isNamed(Program, "g?cc|[gc]\\+\\+|gfortran|clang|clang\\+\\+");
}

/// Whether the first word of a line is a program to run, and not an input.
bool isProgram(StringRef Word) {
  if (Word.empty() || Word.starts_with("-") || Word.starts_with("@"))
    return false;
  if (isLinker(Word) || isDriver(Word))
    return true;
  // A missing "main.o" is for the linker to complain of.
  if (!sys::fs::is_regular_file(Word))
    return !sys::path::has_extension(Word) ||
           (!Word.contains('/') && sys::findProgramByName(Word));
  // Shared libraries may be executed too, and on some file systems any file.
  return Word.contains('/') && sys::fs::can_execute(Word) &&
         is_contained<StringLiteral>({"", ".sh", ".py"},
                                     sys::path::extension(Word));
}

class Planner {
public:
  Planner(Flags Defaults, const Installation &Home) : Home(Home) {
    Plan.Wanted = std::move(Defaults);
  }

  Expected<LinkPlan> run(ArrayRef<const char *> Given) {
    SmallVector<const char *> Words(Given);
    // The driver will say what is wrong with a response file.
    bool IsReadable = !errorToBool(ResponseFiles.expandResponseFiles(Words));
    // The old file will not do: it may hold our flags, or have been a pipe.
    Plan.NeedsResponseFile = ArrayRef(Words) != Given;
    if (Error E = takeOurWords(Words))
      return E;
    if (Plan.Wanted.Asks == Question::Options)
      return createStringError("'--footfall-print-options' works only with "
                               "footfall-cc and footfall-c++");
    takeProgram(Words);
    append_range(Plan.Arguments, Words);

    bool IsLinker = isLinker(Plan.Program.back());
    // gcc sets this for its subprograms: the compiler proper, the assembler.
    bool IsSubprogram = !IsLinker && !isDriver(Plan.Program.back()) &&
                        sys::Process::GetEnv("COLLECT_GCC_OPTIONS");
    if (!IsReadable || IsSubprogram)
      return Plan;

    LinkLine Line = IsLinker ? readLinkerLine(Words) : readDriverLine(Words);
    if (Line.Does.Links == Link::None)
      return Plan;
    if (!Line.Does.ForeignTarget.empty()) {
      Plan.Warning = Line.Does.foreignTargetWarning("linked");
      return Plan;
    }
    if (Error E = checkCanInstrument(Line))
      return E;
    Plan.Arguments = additions(Line.Does, IsLinker);
    append_range(Plan.Arguments, Line.Unstripped);
    Plan.Output = Line.Does.Output;
    Plan.StripOptions = Line.StripOptions;
    return Plan;
  }

private:
  static bool isOurs(StringRef Word) {
    return Flags::isQuantifyOption(Word) || Flags::claims(Word);
  }

  Error takeOurWords(SmallVectorImpl<const char *> &Words) {
    for (StringRef Word : make_filter_range(Words, isOurs))
      if (Error E = Flags::isQuantifyOption(Word)
                        ? Plan.Wanted.addQuantifyOption(Word)
                        : Plan.Wanted.add(Word))
        return E;
    erase_if(Words, isOurs);
    return Error::success();
  }

  void takeProgram(SmallVectorImpl<const char *> &Words) {
    auto TakeFirst = [&] {
      Plan.Program.emplace_back(Words.front());
      Words.erase(Words.begin());
    };
    auto NamesDriver = [](StringRef Word) {
      return !Word.starts_with("-") && isDriver(Word);
    };
    if (!Words.empty() && isProgram(Words.front())) {
      TakeFirst();
      // The first was a launcher, such as ccache.
      if (!Words.empty() && NamesDriver(Words.front()))
        TakeFirst();
    } else if (endsInOperand(Words) && NamesDriver(Words.back())) {
      Plan.Program.emplace_back(Words.pop_back_val());
    } else {
      Plan.Program.emplace_back("gcc");
    }
  }

  Error checkCanInstrument(const LinkLine &Line) const {
    if (Line.Does.Links == Link::Static)
      return createStringError(
          "cannot instrument '" + Line.Does.Output +
          "', because a static executable cannot load the runtime; link it "
          "without -static (-static-libgcc, -static-libstdc++ and gnatmake's "
          "'-bargs -static' are fine), or build it with footfall-cc");
    if (Line.Does.Links == Link::Freestanding)
      return createStringError(
          "cannot instrument '" + Line.Does.Output +
          "', because the runtime needs the shared C library; add -lc, or "
          "link this program without footfall-link");
    if (Plan.Wanted.Level == Granularity::Light)
      return createStringError(
          "'--footfall-granularity=light' works only with footfall-cc and "
          "footfall-c++; use '--footfall-granularity=function' here");
    if (Plan.Wanted.StaticRuntime)
      return createStringError(
          "'--footfall-runtime=static' works only with footfall-cc and "
          "footfall-c++; use '--footfall-runtime=shared' here");
    return checkInputs(Line.Does);
  }

  std::vector<std::string> additions(const Facts &Line, bool IsLinker) const {
    std::vector<std::string> Added;
    if (Line.CompilesSource)
      Added = {"-idirafter", Home.includeDirectory()};
    std::vector<std::string> ForLinker = sharedRuntimeOptions(Line, Home);
    // The rewriter would give the wrappers probes, as the program's own code.
    if (Plan.Wanted.Heap)
      append_range(ForLinker, heapOptions(Line, Home, /*MayWrap=*/false,
                                          /*HasCxx=*/false));
    if (Plan.Wanted.Benchmarks)
      append_range(ForLinker, benchmarkOptions(Home));
    for (const std::string &Word : ForLinker) {
      if (!IsLinker)
        Added.emplace_back("-Xlinker");
      Added.push_back(Word);
    }
    return Added;
  }

  const Installation &Home;
  LinkPlan Plan;
  BumpPtrAllocator Memory;
  cl::ExpansionContext ResponseFiles{Memory, cl::TokenizeGNUCommandLine};
};

} // namespace

Expected<LinkPlan> planLink(ArrayRef<const char *> Words,
                            const Installation &Home) {
  Expected<Flags> Defaults = Flags::fromEnvironment();
  if (!Defaults)
    return Defaults.takeError();
  return Planner(std::move(*Defaults), Home).run(Words);
}

} // namespace footfall::driver
