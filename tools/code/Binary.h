// A file of code that a profiled process ran: its functions, its instructions
// and their lines. It sees through the rewriter's moving.

#ifndef FOOTFALL_CODE_BINARY_H
#define FOOTFALL_CODE_BINARY_H

#include "object/Program.h"
#include "rewrite/decode/Spelling.h"
#include "rewrite/describe/Origins.h"

namespace footfall::code {

using objects::Address;

/// How to know the file again.
struct Build {
  std::string Path;
  /// In hexadecimal. It may be empty.
  std::string Id;
  /// As image::fingerprintOf gives it. Nothing if it is not known.
  std::optional<uint64_t> Fingerprint;
  /// When the run began, since 1970. It serves where there is no id.
  uint64_t StartNs = 0;
};

struct Instruction : rewrite::Spelling {
  Address At;
};

class Binary {
public:
  /// Null if the file has gone, or is of another build.
  static std::unique_ptr<Binary> open(const Build &Wanted);

  bool isRewritten() const { return !Moved.Pieces.empty(); }
  bool hasLines() const;
  /// Whether the linker may have inlined calls that have probes.
  bool wasOptimisedAtLink() const {
    return Code.File.findSection(metadata::LinkTimeSection);
  }
  /// Whether they come from a distribution's package of debug files.
  bool hasOnlyPackagedLines() const;

  /// That of the function which holds \p At. In a rewritten file, it is as the
  /// units have it. Empty if there is none.
  std::string symbolAt(Address At) const;
  /// For the target of a call, a jump or an operand. Empty if there is none.
  std::string labelFor(Address Target);

  bool isProbe(Address At);
  bool isProbe(const Instruction &I);
  /// Its line, and the lines that it was inlined at. Code of no line, as a
  /// probe is, has those of the code that it serves. They last until the next
  /// call.
  llvm::SmallVector<metadata::Location> linesOf(Address At);

  /// Where each part of the functions of that name starts.
  std::vector<Address> partsOf(llvm::StringRef Symbol) const;
  /// All of the part that starts there.
  std::vector<Instruction> disassemble(Address Start);

private:
  Binary(objects::ElfFile File, rewrite::Origins Moved);

  Address endOf(Address Start);
  Address beginFunctionAround(Address At);

  rewrite::Origins Moved;
  objects::Program Code;
  /// From each unwind table's start to its end, and each word of the GOT to its
  /// symbol. Both are empty until they are needed.
  std::map<Address, Address> Tables;
  std::map<Address, llvm::StringRef> Words;
};

} // namespace footfall::code

#endif
