// GNAT joins a subprogram's scopes with "__" and writes what the programmer
// named in lower case, so every capital letter is the compiler's own:
//
//   [_ada_] SCOPE {__ SCOPE} [__ OVERLOAD] [X{b|n}] [. NESTED]
//
// A scope is a name or an operator with an optional marker after it, a serial
// name such as "B12b" for something anonymous, or "_role" for a routine that
// the compiler adds. Such routines get an attribute or a word in brackets,
// which no subprogram's name can have.

#include "names/Ada.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace footfall::names {
namespace {

struct Spelling {
  StringLiteral Encoded, Source;
};

constexpr Spelling Operators[] = {
    {"Oabs", "abs"},  {"Oand", "and"},  {"Omod", "mod"},    {"Onot", "not"},
    {"Oor", "or"},    {"Orem", "rem"},  {"Oxor", "xor"},    {"Oeq", "="},
    {"One", "/="},    {"Olt", "<"},     {"Ole", "<="},      {"Ogt", ">"},
    {"Oge", ">="},    {"Oadd", "+"},    {"Osubtract", "-"}, {"Oconcat", "&"},
    {"Odivide", "/"}, {"Oexpon", "**"}, {"Omultiply", "*"},
};

/// What follows a name, less any serial number.
constexpr Spelling Markers[] = {
    // The code that the programmer wrote for a task, an accept statement, an
    // entry, and a protected operation as its callers see it.
    {"TB", ""},
    {"TKB", ""},
    {"TK", ""},
    {"A", ""},
    {"_E", ""},
    {"P", ""},
    {"N", " [inner]"},
    {"_B", " [barrier]"},
    {"F", " [entry index]"},
    {"SR", "'read"},
    {"SW", "'write"},
    {"SI", "'input"},
    {"SO", "'output"},
    {"PI", "'put_image"},
    {"IP", " [init]"},
    {"DI", " [deep initialize]"},
    {"DA", " [deep adjust]"},
    {"DF", " [deep finalize]"},
    {"FD", " [finalize address]"},
    {"EQ", " [equality]"},
    {"SA", " [slice assignment]"},
    {"RP", " [position]"},
    {"D", " [discriminant check]"},
    {"H", " [hash]"},
    {"Predicate", " [predicate]"},
    {"PredicateM", " [predicate]"},
    {"Invariant", " [invariant]"},
    {"Partial_Invariant", " [invariant]"},
    {"DIC", " [default initial condition]"},
    {"Partial_DIC", " [default initial condition]"},
    {"SP", " [class-wide precondition]"},
    {"DP", " [class-wide precondition]"},
    {"ICW", " [indirect call]"},
};

constexpr StringLiteral LibraryLevel = "_ada_";
constexpr StringLiteral Digits = "0123456789";

std::optional<StringRef> meaningOf(StringRef Marker) {
  for (const Spelling &Known : Markers)
    if (Marker == Known.Encoded)
      return Known.Source;
  return std::nullopt;
}

/// Takes "12b" or "12s": a number within a unit's body or its specification.
bool consumeSerial(StringRef &Text) {
  StringRef Rest = Text.ltrim(Digits);
  if (Rest.size() == Text.size() ||
      !(Rest.consume_front("b") || Rest.consume_front("s")))
    return false;
  Text = Rest;
  return true;
}

/// Takes a letter beyond ASCII, which is written as its code in hexadecimal.
bool consumeWideLetter(StringRef &Text, std::string &Out) {
  StringRef Rest = Text;
  size_t Length = Rest.consume_front("WW")  ? 8
                  : Rest.consume_front("W") ? 4
                  : Rest.consume_front("U") ? 2
                                            : 0;
  StringRef Hex = Rest.take_front(Length);
  unsigned Code = 0;
  char Bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT], *End = Bytes;
  constexpr unsigned FirstLetter = 0xaa;
  if (Hex.size() != Length || any_of(Hex, isUpper) ||
      Hex.getAsInteger(16, Code) || Code < FirstLetter ||
      !ConvertCodePointToUTF8(Code, End))
    return false;
  Out.append(Bytes, End);
  Text = Rest.drop_front(Length);
  return true;
}

/// Takes an identifier, and returns it. Empty if there is none.
std::string consumeIdentifier(StringRef &Text) {
  std::string Name;
  while (!Text.empty()) {
    if (consumeWideLetter(Text, Name))
      continue;
    // An underscore stands between two letters or digits.
    StringRef Next = Text.drop_front();
    std::string Wide;
    bool Joins =
        Text[0] == '_' && !Next.empty() &&
        (isLower(Next[0]) || isDigit(Next[0]) || consumeWideLetter(Next, Wide));
    if (!isLower(Text[0]) && (Name.empty() || !(isDigit(Text[0]) || Joins)))
      break;
    Name += Text[0];
    Text = Text.drop_front();
  }
  return Name;
}

std::string consumeOperator(StringRef &Text) {
  for (const Spelling &Operator : Operators)
    if (Text.consume_front(Operator.Encoded))
      return ("\"" + Operator.Source + "\"").str();
  return {};
}

/// Removes all that only keeps symbols apart.
StringRef withoutSerials(StringRef Symbol) {
  if (StringRef Rest = Symbol.rtrim(Digits);
      Rest != Symbol && Rest.consume_back("."))
    Symbol = Rest;
  if (StringRef Rest = Symbol.rtrim("bn"); Rest.consume_back("X"))
    Symbol = Rest;
  auto [Rest, Overload] = Symbol.rsplit("__");
  if (!Overload.empty() && isDigit(Overload[0]) &&
      Overload.ltrim("0123456789_").empty())
    Symbol = Rest;
  return Symbol;
}

class Decoder {
public:
  /// With \p IsAda, a marker that is not known is shown as it is.
  explicit Decoder(bool IsAda) : IsAda(IsAda) {}

  std::optional<std::string> run(StringRef Symbol) {
    SmallVector<StringRef> Scopes;
    Symbol.split(Scopes, "__");
    for (auto [Index, Scope] : enumerate(Scopes))
      if (!addScope(Scope, Index + 1 == Scopes.size()) || Name.empty())
        return std::nullopt;
    return Name;
  }

private:
  bool addScope(StringRef Scope, bool IsLast) {
    if (!Name.empty() && Scope.consume_front("_"))
      return addRole(Scope);
    // A block or a loop without a label.
    if ((Scope.starts_with("B_") || Scope.starts_with("L_")) &&
        Scope.drop_front(2).ltrim(Digits).empty())
      return !IsLast;
    if (StringRef Marker = Scope.substr(1);
        !Name.empty() && consumeSerial(Marker) && isUpper(Scope[0]) &&
        Scope[0] != 'U' && Scope[0] != 'W')
      return addAnonymous(Scope, Marker, IsLast);

    // The base type or the class-wide type that the compiler derives from one.
    bool IsImplicit = !Name.empty() && Scope.consume_front("T");
    std::string Own = consumeOperator(Scope);
    if (Own.empty())
      Own = consumeIdentifier(Scope);
    if (Own.empty())
      return false;
    Name += (Name.empty() ? "" : ".") + Own;
    if (IsImplicit) {
      Scope.consume_front("V");
      if (Scope.consume_front("C"))
        Name += "'class";
      else
        Scope.consume_front("B");
      if (Scope.empty())
        return false;
    }
    return Scope.empty() || addMarker(Scope);
  }

  bool addAnonymous(StringRef Scope, StringRef Marker, bool IsLast) {
    if (!Marker.empty())
      return meaningOf(Marker).value_or("").empty() ? addUnknown(Scope)
                                                    : addMarker(Marker);
    if (IsLast)
      Name += Scope[0] == 'T' ? " [thunk]" : " [generated]";
    return true;
  }

  bool addRole(StringRef Role) {
    if (Role == "elabb" || Role == "elabs") {
      Name += Role == "elabb" ? "'elab_body" : "'elab_spec";
      return true;
    }
    bool IsKnown = Role.starts_with("disp_") ||
                   is_contained<StringLiteral>({"finalizer", "postconditions",
                                                "wrapped_statements", "assign",
                                                "size", "alignment", "clean"},
                                               Role);
    std::string Words = Role.str();
    std::replace(Words.begin(), Words.end(), '_', ' ');
    Name += " [" + Words + "]";
    return IsKnown || (IsAda && !Role.empty());
  }

  bool addMarker(StringRef Whole) {
    StringRef Marker = Whole.rtrim(Digits);
    if (StringRef Serial = Whole.substr(2);
        Whole.starts_with("_") && consumeSerial(Serial) && Serial.empty())
      Marker = Whole.take_front(2);
    std::optional<StringRef> Meaning = meaningOf(Marker);
    if (!Meaning) {
      // The type of a single task or protected object, then its record.
      if (!Marker.consume_front("TK"))
        Marker.consume_front("T");
      Marker.consume_front("V");
      Meaning = meaningOf(Marker);
      if (Meaning.value_or("").empty())
        return addUnknown(Whole);
    }
    Name += *Meaning;
    return true;
  }

  bool addUnknown(StringRef Marker) {
    Name += (" [" + Marker + "]").str();
    return IsAda;
  }

  bool IsAda;
  std::string Name;
};

bool isInStandardLibrary(StringRef Symbol) {
  return is_contained<StringLiteral>({"ada", "system", "gnat", "interfaces"},
                                     Symbol.split("__").first);
}

} // namespace

std::optional<std::string> decodeAda(StringRef Symbol, Language Of) {
  if (Of == Language::Other || Of == Language::Fortran)
    return std::nullopt;
  bool IsLibraryLevel = Symbol.consume_front(LibraryLevel);
  if (Of == Language::Unknown && !IsLibraryLevel &&
      !isInStandardLibrary(Symbol))
    return std::nullopt;
  Symbol = withoutSerials(Symbol);
  // Any other name without a scope was chosen by a pragma Export.
  if ((!IsLibraryLevel && !Symbol.contains("__")) ||
      !all_of(Symbol, [](char C) { return isAlnum(C) || C == '_'; }))
    return std::nullopt;
  return Decoder(Of == Language::Ada).run(Symbol);
}

void AdaUnits::add(StringRef Symbol) {
  // The compiler gives a unit an elaboration counter, and the binder gives its
  // specification and its body a version each. Any of them may be discarded.
  StringRef Root;
  if (languageOfFile(Symbol) == Language::Ada)
    Root = Symbol.take_until([](char C) { return C == '-' || C == '.'; });
  else if (Symbol.consume_front(LibraryLevel) || Symbol.consume_back("_E") ||
           Symbol.consume_back("S") || Symbol.consume_back("B") ||
           Symbol.consume_back("___elabb") || Symbol.consume_back("___elabs"))
    Root = Symbol.split("__").first;
  if (StringRef Rest = Root; !consumeIdentifier(Rest).empty() && Rest.empty())
    Roots.insert(Root);
}

Language AdaUnits::languageOf(StringRef Symbol) const {
  return Roots.contains(Symbol.split("__").first) ? Language::MaybeAda
                                                  : Language::Unknown;
}

} // namespace footfall::names
