// gfortran writes names in lower case, and marks where they were declared:
//
//   __mod_MOD_proc, __mod.sub_MOD_proc   in a module, or in its submodule
//   proc.3                               contained in another procedure
//   proc_                                external
//
// Only the first can be told from a C name without knowing the language.

#include "names/Fortran.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::names {
namespace {

bool isIdentifier(StringRef Text) {
  return !Text.empty() && isLower(Text[0]) && all_of(Text, [](char C) {
    return isLower(C) || isDigit(C) || C == '_' || C == '$';
  });
}

bool isNumber(StringRef Text) { return !Text.empty() && all_of(Text, isDigit); }

/// The routines that the compiler adds for a type, as in "__copy_mod_Type".
std::optional<std::string> decodeTypeRoutine(StringRef Symbol) {
  if (!Symbol.consume_front("__"))
    return std::nullopt;
  auto [Role, Type] = Symbol.split('_');
  if (!is_contained<StringLiteral>({"copy", "final", "deallocate"}, Role) ||
      Type.empty())
    return std::nullopt;
  // A long name is replaced by its hash, which has no scope before it.
  if (StringRef Own = Type.drop_until(isUpper);
      !Own.empty() && Type.drop_back(Own.size()).ends_with("_"))
    Type = Own;
  return (Type.rtrim('_').lower() + " [" + Role + "]").str();
}

std::optional<std::string> decodeModuleProcedure(StringRef Symbol) {
  auto [Scope, Procedure] = Symbol.split("_MOD_");
  if (!Scope.consume_front("__"))
    return std::nullopt;
  auto [Module, Submodule] = Scope.split('.');
  if (!isIdentifier(Module) || (Module != Scope && !isIdentifier(Submodule)))
    return std::nullopt;
  if (isIdentifier(Procedure))
    return (Module + "::" + Procedure).str();
  if (std::optional<std::string> Routine = decodeTypeRoutine(Procedure))
    return (Module + "::" + *Routine).str();
  return std::nullopt;
}

std::optional<std::string> decodeExternal(StringRef Symbol) {
  if (!isIdentifier(Symbol) || !Symbol.consume_back("_"))
    return std::nullopt;
  // -ff2c and -fsecond-underscore add another to a name that has one.
  if (Symbol.drop_back().contains('_'))
    Symbol.consume_back("_");
  return Symbol.str();
}

} // namespace

std::optional<std::string> decodeFortran(StringRef Symbol, Language Of) {
  if (Of == Language::Other || Of == Language::Ada)
    return std::nullopt;
  if (std::optional<std::string> Name = decodeModuleProcedure(Symbol))
    return Name;
  if (Of != Language::Fortran)
    return std::nullopt;

  // Not "main": that is the C function which calls it.
  if (Symbol == "MAIN__")
    return "main program";
  // The body that a procedure shares with its ENTRY statements.
  if (StringRef Rest = Symbol; Rest.consume_front("master.")) {
    auto [Serial, First] = Rest.split('.');
    if (isNumber(Serial) && isIdentifier(First))
      return decodeExternal(First).value_or(First.str()) + " [entries]";
  }
  auto [Local, Serial] = Symbol.rsplit('.');
  if (isNumber(Serial))
    return isIdentifier(Local) ? Local.str() : decodeTypeRoutine(Local);
  return decodeExternal(Symbol);
}

} // namespace footfall::names
