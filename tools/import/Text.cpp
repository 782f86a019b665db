// No format here declares its encoding, so all text is taken for UTF-8.

#include "import/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <charconv>
#include <cmath>

using namespace llvm;

namespace footfall::imports {
namespace {

constexpr StringLiteral Utf8Mark = "\xef\xbb\xbf";
constexpr size_t LongestQuotation = 60;

/// Undoes what copying from a terminal or a web page adds, from \p Start on:
/// colours, and spaces that do not break.
void clean(std::string &Text, size_t Start) {
  size_t End = Start;
  for (StringRef Rest = StringRef(Text).substr(Start); !Rest.empty();) {
    if (Rest.consume_front("\x1b[")) {
      Rest = Rest.drop_until(isAlpha).substr(1);
    } else if (Rest.consume_front("\xc2\xa0")) {
      Text[End++] = ' ';
    } else {
      Text[End++] = Rest.front();
      Rest = Rest.drop_front();
    }
  }
  Text.resize(End);
}

/// Whether it is ASCII that needs no change, as nearly all large files are.
bool isPlain(StringRef Bytes) {
  // With no early exit, the loop is vectorised.
  uint8_t Odd = 0;
  for (uint8_t Byte : Bytes.bytes())
    Odd |= (Byte >= 0x80) | (Byte == '\r') | (Byte == '\x1b');
  return !Odd;
}

StringRef trimEnd(StringRef Line) {
  while (!Line.empty() && isSpace(Line.back()))
    Line = Line.drop_back();
  return Line;
}

/// The kernel cuts a thread's name short, even within a character. perf starts
/// a line with it.
void mendThreadName(std::string &Text, size_t LineStart) {
  constexpr size_t Longest = 15;
  const size_t Start = Text.find_first_not_of(' ', LineStart);
  const StringRef Rest = StringRef(Text).substr(Start);
  if (size_t Valid = 0;
      Rest.size() > Longest && StringRef(" ;-").contains(Rest[Longest]) &&
      !json::isUTF8(Rest.take_front(Longest), &Valid) && Valid &&
      !isASCII(Rest[Valid - 1]) && Valid + 3 >= Longest)
    std::fill_n(&Text[Start + Valid], Longest - Valid, '?');
}

} // namespace

StringRef tidyText(StringRef Bytes, std::string &Storage) {
  std::string Text;
  // Padding, and the end-of-file mark of DOS.
  Bytes = Bytes.rtrim('\0');
  Bytes.consume_back("\x1a");
  if (isPlain(Bytes))
    return Bytes;
  Text.reserve(Bytes.size());
  while (!Bytes.empty()) {
    StringRef Line =
        Bytes.take_until([](char C) { return C == '\n' || C == '\r'; });
    size_t Start = Text.size();
    // Files that were joined have a mark in the middle.
    Text += Line.drop_front(Line.starts_with(Utf8Mark) ? Utf8Mark.size() : 0);
    if (Line.contains('\x1b') || Line.contains('\xa0'))
      clean(Text, Start);
    mendThreadName(Text, Start);
    Bytes = Bytes.drop_front(Line.size());
    if (Bytes.empty())
      break;
    Text += '\n';
    if (!Bytes.consume_front("\r\n") && !Bytes.consume_front("\r\r\n"))
      Bytes = Bytes.drop_front();
  }
  return Storage = std::move(Text);
}

Error readLines(StringRef Text, Draft &To,
                function_ref<Error(StringRef)> Read) {
  for (uint64_t Number = 1; !Text.empty(); ++Number) {
    auto [Line, Rest] = Text.split('\n');
    bool HasEnd = Line.size() != Text.size();
    Text = Rest;
    if (Line = trimEnd(Line); Line.empty())
      continue;
    if (Error E =
            Line.contains('\0')
                ? createStringError("it has a zero byte, so it is damaged")
            : !json::isUTF8(Line) ? createStringError(NotUtf8)
                                  : Read(Line)) {
      std::string Fault =
          "line " + utostr(Number) + ": " + toString(std::move(E));
      if (HasEnd || Number == 1)
        return createStringError(Fault);
      To.noteDamage("it is cut short in " + Fault);
    }
    if (Error E = To.checkSize())
      return E;
  }
  return Error::success();
}

uint64_t lineNumberOf(StringRef Part, StringRef Text) {
  return Text.take_front(Part.data() - Text.data()).count('\n') + 1;
}

bool anyLine(StringRef Text, function_ref<bool(StringRef)> Matches) {
  for (StringRef Line : split(Text, '\n'))
    if (Matches(Line.trim()))
      return true;
  return false;
}

StringRef trimSpace(StringRef Text) {
  return trimEnd(Text.drop_while(isSpace));
}

StringRef takeWord(StringRef &Rest) {
  Rest = Rest.drop_while(isSpace);
  StringRef Word = Rest.take_until(isSpace);
  Rest = Rest.drop_front(Word.size()).drop_while(isSpace);
  return Word;
}

bool startsWithWords(StringRef Line, StringRef Words) {
  while (!Words.empty())
    if (takeWord(Line) != takeWord(Words))
      return false;
  return true;
}

bool isDigits(StringRef Word) { return !Word.empty() && all_of(Word, isDigit); }

bool isDecimal(StringRef Word) {
  StringRef Rest = Word.drop_while(isDigit);
  return Rest.size() != Word.size() &&
         (Rest.consume_front(".") || Rest.consume_front(",")) && isDigits(Rest);
}

uint64_t Fields::count(StringRef Word, StringRef What) {
  uint64_t Value;
  if (!Word.getAsInteger(10, Value) && Value <= LargestFigure)
    return Value;
  return reject(Word,
                What + (isDigits(Word)    ? " below 2^63"
                        : isDecimal(Word) ? ", whole and with no separators"
                                          : ""));
}

uint64_t Fields::decimal(StringRef Word, double Scale, StringRef What) {
  std::string Plain = Word.str();
  std::replace(Plain.begin(), Plain.end(), ',', '.');
  double Value = 0;
  const char *End = Plain.data() + Plain.size();
  auto [Stop, Problem] = std::from_chars(Plain.data(), End, Value);
  Value = std::round(Value * Scale);
  if (Problem == std::errc() && Stop == End && Value >= 0 &&
      Value < static_cast<double>(LargestFigure))
    return static_cast<uint64_t>(Value);
  return reject(Word, What);
}

StringRef Fields::name(StringRef Text) {
  if (Text.empty())
    reject(Text, "a function's name");
  return Text;
}

uint64_t Fields::reject(StringRef Word, const Twine &What) {
  if (!failed())
    Fault = ("expected " + What + ", but found " +
             (Word.empty() ? "nothing" : quote(Word)))
                .str();
  return 0;
}

Error Fields::error() const {
  return failed() ? createStringError(Fault) : Error::success();
}

std::string quote(StringRef Text) {
  if (Text.size() <= LongestQuotation)
    return "'" + Text.str() + "'";
  // Not in the middle of a character.
  StringRef Start = Text.take_front(LongestQuotation);
  size_t Valid = Start.size();
  json::isUTF8(Start, &Valid);
  return "'" + Start.take_front(Valid).str() + "...'";
}

} // namespace footfall::imports
