// Parses the --footfall-* flags. A mistake stops the build, because a build
// that quietly profiles something else wastes more time.

#include "Flags.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace footfall::driver {
namespace {

Error choose(StringRef Value, StringRef Off, StringRef On, bool &Out) {
  if (Value != Off && Value != On)
    return createStringError("use '" + Off + "' or '" + On + "'");
  Out = Value == On;
  return Error::success();
}

Error addPattern(StringRef Value, std::vector<std::string> &Out) {
  StringRef Glob = Value;
  Glob.consume_front("src:");
  if (Glob.empty())
    return createStringError(
        "give a pattern, such as 'parse_*' or 'src:lib/*'");
  if (Error E = GlobPattern::create(Glob).takeError())
    return createStringError(toString(std::move(E)) +
                             "; put a backslash before a literal '['");
  Out.push_back(Value.str());
  return Error::success();
}

template <Question Which> Error ask(StringRef, Flags &Out) {
  Out.Asks = Which;
  return Error::success();
}

struct Flag {
  StringLiteral Name;
  /// Empty if it takes none.
  StringLiteral Value;
  StringLiteral Help;
  Error (*Parse)(StringRef Value, Flags &Out);
};

constexpr Flag Table[] = {
    {"--footfall-granularity", "light|function|block",
     "light only counts calls, and samples stacks; block adds every line's "
     "count",
     [](StringRef Value, Flags &Out) -> Error {
       if (Value != "light" && Value != "function" && Value != "block")
         return createStringError("use 'light', 'function' or 'block'");
       Out.Level = Value == "light"   ? Granularity::Light
                   : Value == "block" ? Granularity::Block
                                      : Granularity::Function;
       return Error::success();
     }},
    {"--footfall-mode", "profile|timeline",
     "timeline also records each entry and exit with its time",
     [](StringRef Value, Flags &Out) {
       return choose(Value, "profile", "timeline", Out.Timeline);
     }},
    {"--footfall-untimed-below", "N",
     "Leave loop-free functions of fewer instructions out of the timeline",
     [](StringRef Value, Flags &Out) {
       return Value.getAsInteger(10, Out.UntimedBelow)
                  ? createStringError(
                        "give a number of instructions, such as 100")
                  : Error::success();
     }},
    {"--footfall-heap", "",
     "At the link: also record allocations, the peak and leaks",
     [](StringRef, Flags &Out) -> Error {
       Out.Heap = true;
       return Error::success();
     }},
    {"--footfall-benchmarks", "",
     "At the link: record only the timed loop of a Google Benchmark",
     [](StringRef, Flags &Out) -> Error {
       Out.Benchmarks = true;
       return Error::success();
     }},
    {"--footfall-include", "GLOB",
     "Probe only functions that match, or files with src:GLOB; repeatable",
     [](StringRef Value, Flags &Out) {
       return addPattern(Value, Out.Include);
     }},
    {"--footfall-exclude", "GLOB",
     "Do not probe functions that match, or files with src:GLOB; repeatable",
     [](StringRef Value, Flags &Out) {
       return addPattern(Value, Out.Exclude);
     }},
    {"--footfall-runtime", "shared|static",
     "static puts the runtime into the executable; not for footfall-link",
     [](StringRef Value, Flags &Out) {
       return choose(Value, "shared", "static", Out.StaticRuntime);
     }},
    {"--footfall-print-options", "",
     "Print a response file that gives plain clang probes; not for "
     "footfall-link",
     ask<Question::Options>},
    {"--footfall-version", "",
     "Print Footfall's version, and which clang it runs",
     ask<Question::Version>},
    {"--footfall-help", "", "Print these flags", ask<Question::Help>},
};

const Flag &nearestFlag(StringRef Name) {
  return *min_element(Table, [&](const Flag &A, const Flag &B) {
    return Name.edit_distance(A.Name) < Name.edit_distance(B.Name);
  });
}

std::vector<std::string> wordsOf(StringRef Variable) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(sys::Process::GetEnv(Variable).value_or(""), Saver,
                             Words);
  return {Words.begin(), Words.end()};
}

/// Case, dashes and underscores make no difference in Quantify's options.
std::pair<std::string, std::string> splitQuantifyOption(StringRef Word) {
  std::string Folded = Word.ltrim('-').lower();
  std::replace(Folded.begin(), Folded.end(), '_', '-');
  auto [Name, Value] = StringRef(Folded).split('=');
  return {Name.str(), Value.str()};
}

constexpr StringLiteral QuantifyGranularity = "collection-granularity";

/// These worked round limits that Footfall does not have.
constexpr StringLiteral NeedlessQuantifyOptions[] = {
    "max-threads",   "force-dlopen-rtld-now",
    "force-rebuild", "optimize-basic-block-insertion",
    "windows",       "verify-basic-block-updates",
    "cache-dir"};

constexpr StringLiteral RunTimeQuantifyOptions[] = {
    "record-data",         "record-child-process-data",
    "record-system-calls", "record-dynamic-library-data",
    "api-handler-signals", "avoid-recording-system-calls",
    "filename-prefix"};

/// The other words of QUANTIFYOPTIONS are the runtime's to check.
Error readQuantifyOptions(Flags &Out) {
  for (StringRef Word : wordsOf("QUANTIFYOPTIONS"))
    if (splitQuantifyOption(Word).first == QuantifyGranularity)
      if (Error E = Out.addQuantifyOption(Word))
        return createStringError("QUANTIFYOPTIONS: " + toString(std::move(E)));
  return Error::success();
}

} // namespace

bool Flags::claims(StringRef Word) {
  constexpr unsigned MostTypos = 3;
  StringRef Name = Word.split('=').first;
  return Name.starts_with("--footfall") ||
         ((Name.starts_with("--") || Name.starts_with("-f")) &&
          Name.edit_distance(nearestFlag(Name).Name) <= MostTypos);
}

Error Flags::add(StringRef Word) {
  auto [Name, Value] = Word.split('=');
  const Flag &Nearest = nearestFlag(Name);
  if (Name != Nearest.Name)
    return createStringError("unknown flag '" + Name + "'; did you mean '" +
                             Nearest.Name + "'?");
  if (Nearest.Value.empty() && Word.contains('='))
    return createStringError("'" + Name + "' takes no value");
  if (!Nearest.Value.empty() && !Word.contains('='))
    return createStringError("'" + Name + "' needs a value: write '" + Name +
                             "=VALUE'");
  if (Error E = Nearest.Parse(Value, *this))
    return createStringError("bad value in '" + Word +
                             "': " + toString(std::move(E)));
  return Error::success();
}

Error Flags::checkTogether() const {
  if (Level == Granularity::Light && Timeline)
    return createStringError(
        "a timeline needs contexts, which "
        "'--footfall-granularity=light' does not keep; use "
        "'--footfall-granularity=function' with it");
  return Error::success();
}

std::string Flags::answer() const {
  if (Asks == Question::Version)
    return "footfall " FOOTFALL_VERSION " for " FOOTFALL_CLANG "\n";
  std::string Text;
  for (const Flag &F : Table)
    Text += (F.Name + (F.Value.empty() ? "" : "=") + F.Value + "\n    " +
             F.Help + "\n")
                .str();
  return Text;
}

bool Flags::isQuantifyOption(StringRef Word) {
  std::string Name = splitQuantifyOption(Word).first;
  return Word.starts_with("-") &&
         (Name == QuantifyGranularity ||
          is_contained(NeedlessQuantifyOptions, Name) ||
          is_contained(RunTimeQuantifyOptions, Name));
}

Error Flags::addQuantifyOption(StringRef Word) {
  auto [Name, Value] = splitQuantifyOption(Word);
  if (is_contained(RunTimeQuantifyOptions, Name))
    return createStringError("'" + Word +
                             "' is read when the program runs; put it in "
                             "QUANTIFYOPTIONS then");
  if (Name != QuantifyGranularity)
    return Error::success();
  if (Value != "function" && Value != "basic-block" && Value != "line")
    return createStringError("bad value in '" + Word +
                             "': use 'function', 'basic-block' or 'line'");
  Level = Value == "function" ? Granularity::Function : Granularity::Block;
  return Error::success();
}

Expected<Flags> Flags::fromEnvironment() {
  Flags Result;
  if (Error E = readQuantifyOptions(Result))
    return E;
  for (StringRef Word : wordsOf("FOOTFALL_FLAGS"))
    if (Error E = Result.add(Word))
      return createStringError("FOOTFALL_FLAGS: " + toString(std::move(E)));
  return Result;
}

} // namespace footfall::driver
