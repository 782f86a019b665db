// Takes off the suffixes that GCC's optimisers add in every language, and
// chooses the decoder for what is left.
//
// Figures are often added up by name, less the parameters. So a symbol gets a
// function's plain name only if a call of it is a call of that function.

#include "names/SourceNames.h"
#include "instrument/Demangle.h"
#include "names/Ada.h"
#include "names/Fortran.h"
#include "names/Rust.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"

#include <cxxabi.h>

using namespace llvm;

namespace footfall::names {
namespace {

/// The demangler recurses, and a longer name could overflow the stack.
constexpr size_t LongestDemangledSymbol = 16384;

struct Split {
  StringRef Function;
  /// Such as ".part.0". Empty for the whole function.
  std::string Piece;
};

Split splitSuffixes(StringRef Symbol) {
  SmallVector<StringRef> Pieces;
  while (true) {
    auto [Rest, Kind] = Symbol.rsplit('.');
    bool IsNumbered = !Kind.empty() && all_of(Kind, isDigit);
    if (IsNumbered)
      std::tie(Rest, Kind) = Rest.rsplit('.');
    auto IsOneOf = [Kind = Kind](ArrayRef<StringLiteral> Kinds) {
      return is_contained(Kinds, Kind);
    };
    bool IsCopy = Kind == "localalias" ||
                  (IsNumbered && IsOneOf({"isra", "constprop", "lto_priv"}));
    // A numbered ".cold" is LLVM's, and keeps the form that LLVM gives it.
    bool IsPiece = IsNumbered
                       ? IsOneOf({"part", "_omp_fn", "_omp_cpyfn", "_loopfn"})
                       : Kind == "cold";
    if (Rest.empty() || !(IsCopy || IsPiece))
      return {Symbol, join(reverse(Pieces), "")};
    if (IsPiece)
      Pieces.push_back(Symbol.substr(Rest.size()));
    Symbol = Rest;
  }
}

/// GCC makes a coroutine's body a function of its frame, whose type is named
/// "<the coroutine's symbol>.Frame".
Split splitCoroutine(const Split &Symbol) {
  constexpr StringLiteral Frame = ".Frame";
  auto [Rest, Kind] = Symbol.Function.rsplit('.');
  if ((Kind == "actor" || Kind == "destroy") && Rest.consume_back(Frame))
    for (size_t Size = 1; Size < Rest.size(); ++Size)
      if (Rest.take_back(Size).starts_with("_Z") &&
          Rest.drop_back(Size).ends_with(utostr(Size + Frame.size())))
        return {Rest.take_back(Size), "." + Kind.str() + Symbol.Piece};
  return Symbol;
}

std::string decodeCxx(const Split &Symbol) {
  std::string Mangled = Symbol.Function.str(),
              Name = instrument::demangleCxx(Mangled);
  // GCC mangles some expressions in ways that only its own demangler reads.
  if (char *Text =
          Name == Mangled
              ? abi::__cxa_demangle(Mangled.c_str(), nullptr, nullptr, nullptr)
              : nullptr) {
    Name = Text;
    std::free(Text);
  }
  if (Symbol.Piece.empty())
    return Name;
  // After the parameters, the piece would be dropped with them.
  size_t At = Name.size();
  if (ItaniumPartialDemangler Parts; !Parts.partialDemangle(Mangled.c_str()))
    if (char *Parameters = Parts.getFunctionParameters(nullptr, nullptr)) {
      At = std::min(At, Name.rfind(Parameters));
      std::free(Parameters);
    }
  return Name.insert(At, Symbol.Piece);
}

} // namespace

std::string sourceName(StringRef Symbol, Language Of) {
  Split Parts = splitSuffixes(Symbol);
  if (Symbol.size() <= LongestDemangledSymbol && !Symbol.contains('\0')) {
    if (std::optional<std::string> Name = decodeRust(Symbol))
      return *Name;
    if (Symbol.starts_with("_Z"))
      return decodeCxx(splitCoroutine(Parts));
    // GCC names a unit's initialisers after its first public symbol.
    if (size_t At = Symbol.find("__Z");
        Symbol.starts_with("_GLOBAL__") && At != StringRef::npos) {
      const std::string First = decodeCxx({Parts.Function.substr(At + 1)});
      return (Symbol.take_front(At) + " [" + StringRef(First).split('(').first +
              "]" + Parts.Piece)
          .str();
    }
  }
  // In an Ada name, a dot would make the piece look like a nested subprogram.
  if (std::optional<std::string> Name = decodeAda(Parts.Function, Of))
    return Parts.Piece.empty() ? *Name
                               : *Name + " [" + Parts.Piece.substr(1) + "]";
  return decodeFortran(Parts.Function, Of).value_or(Parts.Function.str()) +
         Parts.Piece;
}

StringRef beforeSuffix(StringRef Symbol, StringRef Mark) {
  size_t At = Symbol.find(Mark);
  // In Rust's older mangling, a scope's name follows two dots.
  while (At != StringRef::npos && Symbol.take_front(At).ends_with("."))
    At = Symbol.find(Mark, At + 1);
  return Symbol.take_front(At);
}

Language languageOfFile(StringRef SourcePath) {
  return StringSwitch<Language>(sys::path::extension(SourcePath).lower())
      .Cases(".adb", ".ads", ".ada", Language::Ada)
      .Cases(".f", ".for", ".ftn", ".fpp", ".f77", Language::Fortran)
      .Cases(".f90", ".f95", ".f03", ".f08", Language::Fortran)
      .Cases(".c", ".i", ".h", ".s", ".sx", ".asm", ".m", Language::Other)
      .Cases(".cc", ".cp", ".cpp", ".cxx", ".c++", ".ii", Language::Other)
      .Cases(".hh", ".hpp", ".hxx", ".tcc", ".mm", Language::Other)
      .Default(Language::Unknown);
}

} // namespace footfall::names
