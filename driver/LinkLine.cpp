// Clang's option table reads gcc's lines too: it has every option of gcc's that
// bears on a link. The linker's own words are read in one place, whether they
// come after -Wl, after -Xlinker, or from gcc by way of -wrapper.

#include "LinkLine.h"
#include "ClangOptions.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace FOOTFALL_CLANG_OPTIONS::options;

namespace footfall::driver {
namespace {

/// gcc answers these and stops, whatever else is on the line.
bool isQuestion(StringRef Option) {
  StringRef Name = Option.ltrim('-').split('=').first;
  return Name.starts_with("print-") ||
         is_contained<StringLiteral>({"version", "help", "target-help", "###",
                                      "dumpversion", "dumpfullversion",
                                      "dumpmachine", "dumpspecs"},
                                     Name);
}

class LinkerWords {
public:
  /// Returns whether \p Word stays on the line.
  bool read(StringRef Word) {
    if (StringRef Option = std::exchange(Pending, {}); !Option.empty()) {
      (Option == "-m" ? Emulation : Output) = Word;
      return true;
    }
    if (!Word.starts_with("-"))
      return true;
    // The linker takes its long options after one dash or two.
    auto [Name, Value] = Word.ltrim('-').split('=');
    if (Word == "-m" || Word == "-o" || Word == "--output")
      Pending = Word;
    else if (Word.starts_with("--output="))
      Output = Value;
    else if (Word.starts_with("-o"))
      Output = Word.drop_front(2);
    else if (Word.starts_with("-melf"))
      Emulation = Word.drop_front(2);
    NamesLoader |= Name == "dynamic-linker" || Word.starts_with("-I");
    Asks |= Name == "version" || Name == "help" || Name == "target-help";

    StringRef Strip = Name == "s" || Name == "strip-all"     ? "--strip-all"
                      : Name == "S" || Name == "strip-debug" ? "--strip-debug"
                      : Name == "x" || Name == "discard-all" ? "--discard-all"
                                                             : "";
    if (!Strip.empty() && !is_contained(StripOptions, Strip))
      StripOptions.push_back(Strip.str());
    return Strip.empty();
  }

  void applyTo(LinkLine &Line) const {
    // Drivers put their own -o first, and the linker obeys the last.
    if (!Output.empty())
      Line.Does.Output = Output;
    if (!Emulation.empty() && Emulation != "elf_x86_64")
      Line.Does.ForeignTarget = Emulation;
    if (Asks)
      Line.Does.Links = Link::None;
    // strip would obey the last, where the linker obeys the strongest.
    if (is_contained(StripOptions, "--strip-all"))
      Line.StripOptions = {"--strip-all"};
    else
      Line.StripOptions = StripOptions;
  }

  bool namesLoader() const { return NamesLoader; }

private:
  StringRef Pending, Output, Emulation;
  bool NamesLoader = false, Asks = false;
  std::vector<std::string> StripOptions;
};

} // namespace

LinkLine readDriverLine(ArrayRef<const char *> Words) {
  LinkLine Line{classify(Words)};
  ClangOptions Parsed(Words);
  LinkerWords Linker;
  std::vector<std::optional<std::string>> Kept(Words.begin(), Words.end());
  for (const opt::Arg *A : Parsed.Arguments) {
    const opt::Option &Option = A->getOption();
    unsigned At = A->getIndex();
    if (Option.matches(OPT_s)) {
      Linker.read("-s");
      Kept[At].reset();
    } else if (Option.matches(OPT_Xlinker)) {
      if (Linker.read(A->getValue()))
        continue;
      // "--for-linker=-s" is one word.
      if (!StringRef(Words[At]).contains('='))
        Kept[At + 1].reset();
      Kept[At].reset();
    } else if (Option.matches(OPT_Wl_COMMA)) {
      SmallVector<StringRef> Parts, Staying;
      StringRef(Words[At]).split(Parts, ',');
      copy_if(drop_begin(Parts), std::back_inserter(Staying),
              [&](StringRef Part) { return Linker.read(Part); });
      Kept[At] = "-Wl," + join(Staying, ",");
      if (Staying.empty())
        Kept[At].reset();
    } else if (!Option.matches(OPT_INPUT) && isQuestion(Words[At])) {
      Line.Does.Links = Link::None;
    }
  }
  Linker.applyTo(Line);
  for (std::optional<std::string> &Word : Kept)
    if (Word)
      Line.Unstripped.push_back(std::move(*Word));
  return Line;
}

LinkLine readLinkerLine(ArrayRef<const char *> Words) {
  LinkLine Line;
  LinkerWords Linker;
  // This driver line would give the linker the same words, and no others.
  SmallVector<const char *> Equivalent{"-nostdlib"};
  for (const char *Word : Words) {
    Equivalent.append({"-Xlinker", Word});
    if (Linker.read(Word))
      Line.Unstripped.emplace_back(Word);
  }
  // To the linker, -static only says how to find the next libraries.
  if (!Linker.namesLoader())
    Equivalent.push_back("-static");
  Line.Does = classify(Equivalent);
  // Without an object or a library, it is a question such as "ld -v".
  if (all_of(Words, [](StringRef Word) { return Word.starts_with("-"); }))
    Line.Does.Links = Link::None;
  Linker.applyTo(Line);
  return Line;
}

bool endsInOperand(ArrayRef<const char *> Words) {
  ClangOptions Parsed(Words);
  const opt::Arg *Last = Parsed.Arguments.getLastArg(OPT_INPUT);
  return Last && Last->getIndex() + 1 == Words.size();
}

} // namespace footfall::driver
