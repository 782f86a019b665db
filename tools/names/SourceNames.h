// From a linker's symbol to the name that its programmer wrote.

#ifndef FOOTFALL_NAMES_SOURCENAMES_H
#define FOOTFALL_NAMES_SOURCENAMES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSet.h"

#include <string>

namespace footfall::names {

enum class Language : uint8_t {
  /// Only encodings that cannot be mistaken are decoded.
  Unknown,
  /// C, C++, and anything else that is neither Ada nor Fortran.
  Other,
  Ada,
  Fortran,
  /// Not known, but the module has Ada in it. Whatever GNAT could have written
  /// is decoded, so ask AdaUnits first where there is a symbol table.
  MaybeAda,
};

/// The symbol itself, if there is nothing to decode. A copy that GCC calls in
/// place of a function, such as "f.isra.0", gets the function's name. A piece
/// of one, or a routine that the compiler made, never does.
std::string sourceName(llvm::StringRef Symbol, Language Of = Language::Unknown);

/// \p Symbol up to a suffix that starts with \p Mark, such as ".cold".
llvm::StringRef beforeSuffix(llvm::StringRef Symbol, llvm::StringRef Mark);

/// Link-time optimisation adds this and a number to a local symbol that it
/// exports.
constexpr llvm::StringLiteral ExportMark = ".llvm.";

/// By the extension. Unknown if that is not a source file's.
Language languageOfFile(llvm::StringRef SourcePath);

/// The Ada units of one module. Nothing in the symbol itself tells C's
/// "uv__read" from Ada's "ledger__post", but only one of them starts with a
/// unit's name.
class AdaUnits {
public:
  /// Give it every name in the symbol table: data, imports and files too.
  void add(llvm::StringRef Symbol);

  /// For a symbol whose language is not recorded: MaybeAda or Unknown.
  Language languageOf(llvm::StringRef Symbol) const;

private:
  llvm::StringSet<> Roots;
};

} // namespace footfall::names

#endif
