// Folded stacks, as flame graph tools write them: on each line, names from the
// outermost in with semicolons between them, and then a count.

#include "import/Formats.h"
#include "import/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::imports {
namespace {

struct Stack {
  StringRef Frames, Count;

  explicit Stack(StringRef Line) {
    size_t Space = Line.find_last_of(" \t");
    if (Space == StringRef::npos)
      return;
    Frames = Line.take_front(Space).trim();
    Count = Line.drop_front(Space + 1);
  }
  bool hasCount() const { return isDigits(Count) || isDecimal(Count); }
};

/// A command can end in a number, as a stack does.
bool isPrompt(StringRef Line) {
  Line = Line.ltrim();
  if (Line.starts_with("PS ") || Line.substr(1).starts_with(":\\"))
    return Line.contains('>');
  size_t End = std::min({Line.find("$ "), Line.find("# "), Line.find("% "),
                         Line.starts_with("> ") ? 0 : StringRef::npos});
  StringRef Lead = Line.take_front(End);
  return End != StringRef::npos && !Lead.contains(';') &&
         (Lead.empty() || Lead.contains('@') || Lead.starts_with("bash-") ||
          Lead.starts_with("sh-") || Lead.starts_with("~"));
}

/// A prompt or a comment.
bool isRemark(StringRef Line) {
  return Line == "$" || isPrompt(Line) || isPrompt((Line + " ").str()) ||
         (Line.starts_with("#") && !Stack(Line).hasCount());
}

class FoldedReader {
public:
  explicit FoldedReader(Draft &To) : To(To), Top(To.addThread()) {}

  Error read(StringRef Line) {
    Stack S(Line);
    bool IsTitle = !NumStacks && !S.hasCount() && !Line.contains(';');
    if (IsTitle || ((!NumStacks || !S.hasCount() || Line.starts_with("# ")) &&
                    isRemark(Line)))
      return Error::success();
    Fields In;
    uint64_t Count = readCount(S.Count, In);
    if (In.failed())
      return In.error();
    ++NumStacks;
    NumWithTwoCounts += Stack(S.Frames).hasCount();
    if (!Count)
      return Error::success();

    Index Context = Top;
    for (StringRef Frame : split(S.Frames, ';')) {
      Frame = Frame.trim();
      Context = To.contextFor(
          Context, To.functionFor(Frame.empty() ? "[unknown]" : Frame));
      if (Error E = To.checkSize())
        return E;
    }
    addTo(To.Out.Contexts[Context].Self.Samples, Count);
    return Error::success();
  }

  bool isDifferential() const {
    return NumStacks > 1 && NumWithTwoCounts == NumStacks;
  }

private:
  uint64_t readCount(StringRef Word, Fields &In) {
    constexpr StringLiteral What = "a count at the end of the stack";
    if (!isDecimal(Word))
      return In.count(Word, What);
    StringRef Fraction = Word.drop_while(isDigit).drop_front();
    if (Fraction.size() == 3 && Word.contains(','))
      return In.reject(Word, "a count with no comma, which could mark either "
                             "thousands or decimals");
    if (!Fraction.ltrim('0').empty())
      To.note("Counts with fractions were rounded to whole samples.");
    return In.decimal(Word, 1, What);
  }

  Draft &To;
  Index Top;
  uint64_t NumStacks = 0, NumWithTwoCounts = 0;
};

} // namespace

bool isFolded(StringRef Start) {
  size_t NumDeep = 0, NumShallow = 0, NumOthers = 0;
  for (StringRef Line : split(Start, '\n')) {
    if (Line = Line.rtrim(); Line.empty() || isRemark(Line))
      continue;
    bool IsDeep = Line.contains(';');
    // One stack can be longer than all that is looked at.
    bool IsCut = Line.end() == Start.end() && Line.size() > TellingBytes / 4;
    ++(!Stack(Line).hasCount() && !(IsCut && IsDeep) ? NumOthers
       : IsDeep                                      ? NumDeep
                                                     : NumShallow);
  }
  constexpr size_t MostTitles = 3;
  return NumDeep ? NumDeep + NumShallow + MostTitles > NumOthers
                 : NumShallow > 4 * NumOthers;
}

Error readFolded(StringRef Text, const Hints &, Draft &To) {
  To.Out.HasSamples = true;
  FoldedReader Reader(To);
  if (Error E =
          readLines(Text, To, [&](StringRef L) { return Reader.read(L); }))
    return E;
  if (Reader.isDifferential())
    return createStringError("every stack has two counts, as in a difference; "
                             "give the two profiles to 'footfall diff'");
  return Error::success();
}

} // namespace footfall::imports
