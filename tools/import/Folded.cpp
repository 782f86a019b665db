// Folded stacks, as flame graph tools write them: on each line, names from the
// outermost in with semicolons between them, and then a count.

#include "import/Formats.h"
#include "import/Text.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace footfall::imports {
namespace {

/// More frames than a draft has room for, so the rest need not be looked at.
constexpr size_t DeepestStack = size_t{1} << 24;

struct Stack {
  StringRef Frames, Count;

  explicit Stack(StringRef Line) {
    size_t Start = Line.size();
    while (Start && !isSpace(Line[Start - 1]))
      --Start;
    if (!Start)
      return;
    Frames = trimSpace(Line.take_front(Start));
    Count = Line.drop_front(Start);
  }
  bool hasCount() const { return isDigits(Count) || isDecimal(Count); }
};

/// A function's name can start with that mark too.
bool isComment(StringRef Line) {
  return Line.starts_with("# ") ||
         (Line.starts_with("#") && !Stack(Line).hasCount());
}

class FoldedReader {
public:
  explicit FoldedReader(Draft &To) : To(To), Top(To.addThread()) {}

  Error read(StringRef Line) {
    Stack S(Line);
    bool IsTitle = !NumStacks && !S.hasCount() && !Line.contains(';');
    if (IsTitle || isComment(Line))
      return Error::success();
    Fields In;
    uint64_t Count = readCount(S.Count, In);
    if (In.failed())
      return In.error();
    ++NumStacks;
    HasTwoCounts = HasTwoCounts && Stack(S.Frames).hasCount();
    if (!Count)
      return Error::success();

    To.add(contextOf(S.Frames), {{metric::Samples, Count}});
    return Error::success();
  }

  bool isDifferential() const { return NumStacks > 1 && HasTwoCounts; }

private:
  /// Of a frame's name and all those before it. At 128 bits, no two collide.
  using PathHash = std::pair<uint64_t, uint64_t>;

  struct Frame {
    StringRef Name;
    PathHash Path;
  };

  /// Walking down the tree would miss the cache at every frame. So the stack is
  /// hashed, and looked for from its inner end.
  Index contextOf(StringRef Text) {
    Frames.clear();
    PathHash Path;
    for (StringRef Name : split(Text, ';')) {
      if (Name = trimSpace(Name); Name.empty())
        Name = UnknownFunction;
      Scratch.assign({{reinterpret_cast<char *>(&Path), sizeof(Path)}, Name});
      XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Scratch.str()));
      Frames.push_back({Name, Path = {Hash.low64, Hash.high64}});
      if (Frames.size() == DeepestStack)
        break;
    }
    Index Context = Top;
    size_t NumKnown = Frames.size();
    for (; NumKnown; --NumKnown)
      if (auto It = Known.find(Frames[NumKnown - 1].Path); It != Known.end()) {
        Context = It->second;
        break;
      }
    for (const Frame &F : drop_begin(Frames, NumKnown))
      if (!To.isTooLarge())
        Known[F.Path] = Context =
            To.addContext(Context, To.functionFor(F.Name));
    return Context;
  }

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
  DenseMap<PathHash, Index> Known;
  std::vector<Frame> Frames;
  SmallString<256> Scratch;
  uint64_t NumStacks = 0;
  /// Of every stack so far.
  bool HasTwoCounts = true;
};

} // namespace

bool isFolded(StringRef Start) {
  size_t NumDeep = 0, NumShallow = 0, NumOthers = 0;
  for (StringRef Line : split(Start, '\n')) {
    if (Line = Line.rtrim(); Line.empty() || isComment(Line))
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
  To.claim(metric::Samples);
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
