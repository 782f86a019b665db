// Lines, words and numbers, from text as people save it.

#ifndef FOOTFALL_IMPORT_TEXT_H
#define FOOTFALL_IMPORT_TEXT_H

#include "import/Draft.h"

namespace footfall::imports {

constexpr double NsPerSecond = 1e9;

constexpr char NotUtf8[] = "it is not UTF-8; convert it with iconv";

/// Gives plain line feeds, from any line endings, and no byte-order mark. It is
/// in \p Bytes, or if anything had to change, in \p Storage, which \p Bytes may
/// refer to.
llvm::StringRef tidyText(llvm::StringRef Bytes, std::string &Storage);

/// Calls \p Read with each line that is not blank, less any space at its end.
/// An error gets the line's number. But in a last line that has no end, it only
/// marks the draft as cut short.
llvm::Error readLines(llvm::StringRef Text, Draft &To,
                      llvm::function_ref<llvm::Error(llvm::StringRef)> Read);

/// The number of the line that \p Part of \p Text is on.
uint64_t lineNumberOf(llvm::StringRef Part, llvm::StringRef Text);

/// The lines are trimmed.
bool anyLine(llvm::StringRef Text,
             llvm::function_ref<bool(llvm::StringRef)> Matches);

/// Quicker than StringRef::trim, which builds a table each time.
llvm::StringRef trimSpace(llvm::StringRef Text);

/// Takes the space after the word too.
llvm::StringRef takeWord(llvm::StringRef &Rest);

/// Whether \p Line starts with \p Words, however they are spaced.
bool startsWithWords(llvm::StringRef Line, llvm::StringRef Words);

bool isDigits(llvm::StringRef Word);

/// Digits on both sides of a point or a comma.
bool isDecimal(llvm::StringRef Word);

/// Reads the fields of a line, and remembers the first that is bad.
class Fields {
public:
  /// \p What is as in "a number of calls".
  uint64_t count(llvm::StringRef Word, llvm::StringRef What);
  /// A number with a point, a comma or neither, times \p Scale and rounded.
  uint64_t decimal(llvm::StringRef Word, double Scale, llvm::StringRef What);
  uint64_t seconds(llvm::StringRef Word) {
    return decimal(Word, NsPerSecond, "a time in seconds");
  }
  llvm::StringRef name(llvm::StringRef Text);

  /// Gives zero.
  uint64_t reject(llvm::StringRef Word, const llvm::Twine &What);
  bool failed() const { return !Fault.empty(); }
  llvm::Error error() const;

private:
  std::string Fault;
};

/// In quotation marks, and shortened if need be.
std::string quote(llvm::StringRef Text);

} // namespace footfall::imports

#endif
