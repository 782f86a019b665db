// Only flags that are known to matter are kept. Others have paths, versions and
// seeds in them, which differ between any two builds.

#include "instrument/metadata/CodeFlags.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;

namespace footfall::metadata {

static bool bearsOnCode(StringRef Word) {
  /// After "-f" or "-fno-".
  static constexpr StringLiteral Features[] = {
      "associative-math", "builtin",       "exceptions",
      "fast-math",        "finite-math",   "fp-contract",
      "fp-model",         "inline",        "lto",
      "math-errno",       "profile-arcs",  "profile-generate",
      "profile-instr",    "profile-use",   "profile-sample-use",
      "sanitize=",        "slp-vectorize", "stack-protector",
      "strict-aliasing",  "trapv",         "tree-",
      "trivial-auto-var", "unroll",        "unsafe-math",
      "vectorize",        "wrapv"};
  static constexpr StringLiteral Others[] = {"-m",
                                             "-stdlib=",
                                             "--coverage",
                                             "-DNDEBUG",
                                             "-D_GLIBCXX_DEBUG",
                                             "-D_GLIBCXX_ASSERTIONS",
                                             "-D_FORTIFY_SOURCE"};
  bool IsFeature = Word.consume_front("-fno-") || Word.consume_front("-f");
  return any_of(IsFeature ? ArrayRef(Features) : ArrayRef(Others),
                [&](StringRef Start) { return Word.starts_with(Start); });
}

std::string codeFlags(ArrayRef<std::string> Words) {
  std::string All = "-O0";
  std::set<StringRef> Kept;
  for (StringRef Word : Words)
    if (Word.starts_with("-O"))
      All = Word == "-O" ? "-O1" : Word;
    else if (bearsOnCode(Word))
      Kept.insert(Word.starts_with("-fprofile") ? Word.split('=').first : Word);
  for (StringRef Word : Kept)
    (All += ' ') += Word;
  return All;
}

} // namespace footfall::metadata
