// LLVM reads the newer one. In the older, a symbol is a nested name of C++'s,
// whose last part is "h" and a hash. Within a part, ".." stands for "::", and
// other punctuation has a code between dollars.

#include "names/Rust.h"
#include "names/SourceNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace footfall::names {

static constexpr size_t EndSize = sizeof("17h0123456789abcdefE") - 1;

bool isRustSymbol(StringRef Symbol) {
  if (Symbol.starts_with("_RN") || Symbol.starts_with("_RI"))
    return true;
  if (!Symbol.consume_front("_ZN"))
    return false;
  Symbol = beforeSuffix(Symbol, ExportMark);
  StringRef End = Symbol.take_back(EndSize);
  return Symbol.size() > EndSize && End.consume_front("17h") &&
         End.consume_back("E") && all_of(End, isHexDigit);
}

/// Empty if it is no code.
static std::string decodeEscape(StringRef Code) {
  char Bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT], *End = Bytes;
  if (unsigned Point = 0; Code.starts_with("u") &&
                          !Code.substr(1).getAsInteger(16, Point) &&
                          Point >= ' ' && ConvertCodePointToUTF8(Point, End))
    return {Bytes, End};
  return StringSwitch<std::string>(Code)
      .Case("SP", "@")
      .Case("BP", "*")
      .Case("RF", "&")
      .Case("LT", "<")
      .Case("GT", ">")
      .Case("LP", "(")
      .Case("RP", ")")
      .Case("C", ",")
      .Default("");
}

static void decodePart(StringRef Part, std::string &Name) {
  // A part cannot start with a dollar.
  if (Part.starts_with("_$"))
    Part = Part.drop_front();
  while (!Part.empty()) {
    const size_t Close = Part[0] == '$' ? Part.find('$', 1) : StringRef::npos;
    const std::string Text =
        Close == StringRef::npos ? "" : decodeEscape(Part.slice(1, Close));
    if (!Text.empty()) {
      Name += Text;
      Part = Part.substr(Close + 1);
    } else if (Part.consume_front("..")) {
      Name += "::";
    } else {
      Name += Part[0];
      Part = Part.drop_front();
    }
  }
}

static std::optional<std::string> decodeLegacy(StringRef Symbol) {
  Symbol.consume_front("_ZN");
  std::string Name;
  for (Symbol = Symbol.drop_back(EndSize); !Symbol.empty();) {
    size_t Size = 0;
    if (Symbol.consumeInteger(10, Size) || Size > Symbol.size())
      return std::nullopt;
    Name += Name.empty() ? "" : "::";
    decodePart(Symbol.take_front(Size), Name);
    Symbol = Symbol.drop_front(Size);
  }
  return Name;
}

std::optional<std::string> decodeRust(StringRef Symbol) {
  if (!isRustSymbol(Symbol))
    return std::nullopt;
  Symbol = beforeSuffix(Symbol, ExportMark);
  if (Symbol.starts_with("_ZN"))
    return decodeLegacy(Symbol);
  // As in a type, so that a name can be typed without its arguments.
  std::string Name = join(split(demangle(Symbol), "::<"), "<");
  // "<Type>::f" is "Type::f", as in the older mangling.
  if (Name.size() < 2 || Name[0] != '<' || !isAlpha(Name[1]))
    return Name;
  size_t At = 0;
  for (int Depth = 0; At != Name.size(); ++At) {
    Depth += (Name[At] == '<') - (Name[At] == '>' && Name[At - 1] != '-');
    if (Depth == 1 && Name[At] == ' ')
      return Name;
    if (!Depth)
      return Name.erase(At, 1).substr(1);
  }
  return Name;
}

} // namespace footfall::names
