// Writes and reads numbers with their units, in the same way in every locale.

#include "report/format/Units.h"
#include "analysis/diff/Decimal.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace footfall::report {
namespace {

/// Each unit is a thousand of the one before.
std::string scale(uint64_t Amount, ArrayRef<StringLiteral> Units) {
  auto Value = static_cast<double>(Amount);
  size_t Unit = 0;
  for (; Value >= 999.5 && Unit + 1 != Units.size(); ++Unit)
    Value /= 1000;
  int Decimals = Unit == 0 || Value >= 99.95 ? 0 : Value >= 9.995 ? 1 : 2;
  return formatv("{0}{1}", format("%.*f", Decimals, Value), Units[Unit]);
}

} // namespace

std::string formatCount(uint64_t Count) { return formatv("{0:N}", Count); }

std::string formatCount(uint64_t Count, StringRef Noun) {
  return formatv("{0:N} {1}{2}", Count, Noun,
                 Count == 1            ? ""
                 : Noun.ends_with("s") ? "es"
                                       : "s");
}

std::string formatRounded(uint64_t Count) {
  return scale(Count, {"", "k", "M", "G", "T", "P"});
}

std::string formatBytes(uint64_t Bytes) {
  return scale(Bytes, {" B", " kB", " MB", " GB", " TB", " PB"});
}

std::string formatTime(uint64_t Ns) {
  return Ns ? scale(Ns, {" ns", " us", " ms", " s"}) : "0 s";
}

std::string formatInstant(uint64_t Ns) {
  constexpr uint64_t Million = 1000000;
  return utostr(Ns / Million) + "." + utostr(Million + Ns % Million).substr(1) +
         "ms";
}

std::optional<uint64_t> parseTime(StringRef Text) {
  constexpr std::pair<StringLiteral, size_t> Units[] = {
      {"ns", 0}, {"us", 3}, {"\u00b5s", 3}, {"ms", 6}, {"s", 9}};
  if (Text == "0")
    return 0;
  for (auto [Unit, Decimals] : Units)
    if (Text.consume_back(Unit))
      return analysis::parseDecimal(Text, Decimals);
  return std::nullopt;
}

std::string formatSampledTime(uint64_t Ns, uint64_t Samples) {
  if (Samples == 0 || Ns == 0)
    return "-";
  if (Samples >= FewSamples)
    return formatTime(Ns);
  return formatv("({0}) {1,7}", Samples, formatTime(Ns));
}

std::string markEstimate(std::string Figure) {
  size_t At = Figure.find_first_not_of(' ', Figure.find(')') + 1);
  return Figure.insert(At, "~");
}

std::string formatShare(uint64_t Part, uint64_t Whole) {
  if (Part == 0 || Whole == 0)
    return "-";
  return formatv("{0:F1}%",
                 100 * static_cast<double>(Part) / static_cast<double>(Whole));
}

std::string printable(StringRef Text) {
  std::string Result = json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
  for (size_t I = 0; I != Result.size(); ++I) {
    auto Byte = static_cast<uint8_t>(Result[I]);
    // U+0080 to U+009F are control characters too.
    if (Byte == 0xc2 && static_cast<uint8_t>(Result[I + 1]) < 0xa0)
      Result.replace(I, 2, "?");
    // XML has no place for U+FFFE or U+FFFF.
    else if (Byte == 0xef && is_contained({"\xbf\xbe", "\xbf\xbf"},
                                          StringRef(Result).substr(I + 1, 2)))
      Result.replace(I, 3, "?");
    else if (Byte < ' ' || Byte == 0x7f)
      Result[I] = '?';
  }
  return Result;
}

} // namespace footfall::report
