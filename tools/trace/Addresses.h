// A file's sampled addresses, and what their binaries say about them.

#ifndef FOOTFALL_TRACE_ADDRESSES_H
#define FOOTFALL_TRACE_ADDRESSES_H

#include "llvm/ADT/StringRef.h"

#include <map>
#include <optional>
#include <set>
#include <vector>

namespace footfall::trace {

/// Unique within a file, and rising from record to record. Zero is none.
using Id = uint32_t;

// These are the records of format/Addresses.h.

struct SampledEvent {
  Id Self;
  std::string Name;
};

struct Binary {
  Id Self;
  std::string Path, BuildId;
  Id Module;
  uint64_t Fingerprint;
};

struct Routine {
  Id Self, Binary;
  uint64_t Offset;
  std::string Name;
  bool IsImport;
};

struct Address {
  Id Self, Routine;
  /// From the routine's start.
  uint64_t Offset;
  Id Callee;
};

struct Caller {
  Id Self, Address, Outer;
};

struct Hit {
  Id Thread, Event, Address, Caller, Node;
  uint32_t Slot;
  bool IsInKernel;
  uint64_t Count, Amount;
  Id Self = 0;
};

struct SampledAddresses {
  std::vector<SampledEvent> Events;
  std::vector<Binary> Binaries;
  std::vector<Routine> Routines;
  std::vector<Address> Addresses;
  std::vector<Caller> Callers;
  std::vector<Hit> Hits;

  /// Innermost first. It ends where a record is missing.
  std::vector<const Address *> stackOf(const Hit &H) const {
    return stackOf(H.Address, H.Caller);
  }
  /// The same, from a Caller.
  std::vector<const Address *> stackFrom(Id Frame) const;

private:
  std::vector<const Address *> stackOf(Id Innermost, Id Outer) const;
};

/// A line, and the function that it was inlined from, if it was.
struct SourceFrame {
  std::string File;
  uint32_t Line;
  std::string InlinedName;
  /// As in metadata::Location.
  bool IsCalled;
};

/// All that takes more than the profile to know. A merged file keeps it.
struct CodeFacts {
  struct Instruction {
    /// In its binary.
    uint64_t Offset = 0;
    /// Its time is then on no line.
    bool IsProbe = false;
    /// Innermost first. Empty if it has no line.
    std::vector<SourceFrame> Frames;
  };

  /// Of Routines that had none, and of Addresses in generated code.
  std::map<Id, std::string> Names;
  /// By Address.
  std::map<Id, Instruction> Instructions;
  /// By Address: the instruction before, where that is what took the time.
  std::map<Id, Instruction> Stalls;
  /// The Addresses whose lines tell contexts apart. They are the same whether
  /// or not all lines were read, and so are the contexts' figures.
  std::set<Id> Telling;
  /// The Binaries all of whose sampled lines were read.
  std::set<Id> WithLines;
  /// The sampled Addresses whose time is a probe's. Only a large program has
  /// any.
  std::set<Id> InProbes;
  /// They would have been looked for, but a binary has changed or gone.
  bool HasLostProbes = false;
  /// Whether lines were wanted. It is not encoded.
  bool HasInstructions = false;
  /// On the lines that could not be read.
  std::vector<std::string> Notes;

  std::string encode() const;
  static std::optional<CodeFacts> decode(llvm::StringRef Bytes);
};

} // namespace footfall::trace

#endif
