// No format here declares its encoding. A line that is not valid UTF-8 is taken
// for Latin-1, which is what the older tools wrote.

#include "import/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/JSON.h"

#include <charconv>
#include <cmath>

using namespace llvm;

namespace footfall::imports {
namespace {

constexpr StringLiteral Utf8Mark = "\xef\xbb\xbf";
constexpr size_t LongestQuotation = 60;

/// Without a mark, it shows in the zero byte of each ASCII character.
std::optional<endianness> utf16Order(StringRef Bytes) {
  if (Bytes.size() < 4)
    return std::nullopt;
  if (Bytes.starts_with("\xff\xfe") ||
      (Bytes[0] && !Bytes[1] && Bytes[2] && !Bytes[3]))
    return endianness::little;
  if (Bytes.starts_with("\xfe\xff") ||
      (!Bytes[0] && Bytes[1] && !Bytes[2] && Bytes[3]))
    return endianness::big;
  return std::nullopt;
}

std::string fromUtf16(StringRef Bytes, endianness Order) {
  std::vector<UTF16> Units(Bytes.size() / 2);
  for (auto [I, Unit] : enumerate(Units))
    Unit = support::endian::read16(Bytes.data() + 2 * I, Order);
  std::string Text(3 * Units.size(), '\0');
  const UTF16 *From = Units.data();
  auto *Start = reinterpret_cast<UTF8 *>(Text.data()), *To = Start;
  ConvertUTF16toUTF8(&From, From + Units.size(), &To, To + Text.size(),
                     lenientConversion);
  Text.resize(To - Start);
  return Text;
}

void appendLine(StringRef Line, std::string &To) {
  // Files that were joined have one in the middle.
  Line.consume_front(Utf8Mark);
  if (json::isUTF8(Line)) {
    To += Line;
    return;
  }
  for (uint8_t Byte : Line.bytes()) {
    char Encoded[UNI_MAX_UTF8_BYTES_PER_CODE_POINT], *End = Encoded;
    ConvertCodePointToUTF8(Byte, End);
    To.append(Encoded, End);
  }
}

StringRef trimEnd(StringRef Line) {
  while (!Line.empty() && isSpace(Line.back()))
    Line = Line.drop_back();
  return Line;
}

} // namespace

std::string decodeText(StringRef Bytes) {
  std::string Converted, Text;
  if (std::optional<endianness> Order = utf16Order(Bytes))
    Bytes = Converted = fromUtf16(Bytes, *Order);
  // The end-of-file mark of DOS.
  Bytes.consume_back("\x1a");
  Text.reserve(Bytes.size());
  while (!Bytes.empty()) {
    StringRef Line =
        Bytes.take_until([](char C) { return C == '\n' || C == '\r'; });
    appendLine(Line, Text);
    Bytes = Bytes.drop_front(Line.size());
    if (Bytes.empty())
      break;
    Text += '\n';
    if (!Bytes.consume_front("\r\n") && !Bytes.consume_front("\r\r\n"))
      Bytes = Bytes.drop_front();
  }
  return Text;
}

Error readLines(StringRef Text, Draft &To,
                function_ref<Error(StringRef)> Read) {
  for (uint64_t Number = 1; !Text.empty(); ++Number) {
    auto [Line, Rest] = Text.split('\n');
    bool HasEnd = Line.size() != Text.size();
    Text = Rest;
    if (Line = trimEnd(Line); Line.empty())
      continue;
    if (Error E = Read(Line)) {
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
