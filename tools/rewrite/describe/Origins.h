// Which old instruction each piece of the new code stands for. A rewritten file
// has this in a section, so that a sample there can be given its line.

#ifndef FOOTFALL_REWRITE_DESCRIBE_ORIGINS_H
#define FOOTFALL_REWRITE_DESCRIBE_ORIGINS_H

#include "rewrite/Input.h"

namespace footfall::rewrite {

constexpr llvm::StringLiteral OriginsSection = ".footfall.origins";

/// It holds up to the next one.
struct Piece {
  enum Kind : uint8_t {
    /// The old instructions from there on, at the same distances.
    Moved,
    /// Probes for the old instruction there.
    Probe,
    /// A part of the copy of the function there begins, perhaps with probes.
    Start,
  };

  Address New, Old;
  Kind Is;
};

class OriginsWriter {
public:
  /// \p DebugPath is empty unless the input has a separate debug file.
  OriginsWriter(llvm::StringRef InputPath, llvm::StringRef DebugPath);

  /// In the order of the new code.
  void add(llvm::ArrayRef<Piece> More);
  std::string finish(Address End);

private:
  std::string Bytes;
  Piece Last{};
};

struct Origins {
  /// The input's name, and the path of its separate debug file if it had one.
  std::string InputName, DebugPath;
  /// In order. The last only marks the end.
  std::vector<Piece> Pieces;

  /// It has no pieces unless \p File has been rewritten.
  static Origins read(const ElfFile &File);

  /// The piece that holds \p At, as if it began there. Nothing for code that
  /// was not moved.
  std::optional<Piece> find(Address At) const;
  /// The old entry of the function whose copy holds \p At, or zero.
  Address entryOf(Address At) const;
};

} // namespace footfall::rewrite

#endif
