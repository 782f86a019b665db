// Only flags that are known to matter are kept. Others have paths, versions and
// seeds in them, which differ between any two builds.

#include "instrument/metadata/CodeFlags.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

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
  SmallVector<StringRef> Each;
  for (StringRef Word : Words)
    if (Word.consume_front("-Wp,"))
      append_range(Each, split(Word, ','));
    else
      Each.push_back(Word);
  std::string All = "-O0";
  // By what it sets, since the last word on that holds.
  std::map<std::string, StringRef> Kept;
  for (StringRef Word : Each) {
    StringRef Name = Word.split('=').first;
    if (Word.starts_with("-O")) {
      All = Word == "-O" ? "-O1" : Word;
    } else if (Word.starts_with("-U")) {
      Kept.erase("-D" + Name.substr(2).str());
    } else if (bearsOnCode(Word) && Word != "-m64" && Name != "-flto-jobs") {
      // These have a path, or a value that means nothing.
      if (Name.starts_with("-fprofile") || Name == "-DNDEBUG")
        Word = Name;
      std::string Key(
          Name == "-fsanitize" || Name.starts_with("-mllvm") ? Word : Name);
      if (StringRef(Key).substr(2).starts_with("no-"))
        Key.erase(2, 3);
      Kept[Key] = Word;
    }
  }
  for (StringRef Word : make_second_range(Kept))
    (All += ' ') += Word;
  return All;
}

} // namespace footfall::metadata
