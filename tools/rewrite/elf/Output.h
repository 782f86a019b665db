// The file that is written: the input with every address kept, and new segments
// above it.

#ifndef FOOTFALL_REWRITE_ELF_OUTPUT_H
#define FOOTFALL_REWRITE_ELF_OUTPUT_H

#include "rewrite/Input.h"

#include <deque>
#include <map>

namespace footfall::rewrite {

class Output {
public:
  struct Entry {
    Section Header;
    std::string Name;
    /// Unless it has the input's.
    std::optional<std::string> Bytes;
    /// For links in headers. A symbol needs finalIndex.
    uint32_t Index;

    Address address() const { return Header.sh_addr; }
  };

  /// The segments that will be added, the last for what makeRoom displaces.
  static constexpr unsigned NumNewSegments = 4;

  explicit Output(const ElfFile &In);
  const ElfFile &input() const { return In; }

  /// Loaded sections go at the end of the newest segment, and cannot grow.
  void startSegment(uint32_t Flags);
  Address nextAddress(uint64_t Alignment) const;
  Entry &add(llvm::StringRef Name, std::string Bytes, uint64_t Alignment);
  /// Gives a section new contents at a new address, and frees its old place.
  Entry &move(const Section &Old, std::string Bytes);
  /// The same, but what was there stays, under another name.
  Entry &supersede(const Section &Old, std::string Bytes);
  /// The new address of a section that started at \p Old.
  Address follow(Address Old) const;

  /// Replaces or adds a section that is not loaded.
  Entry &setUnloaded(llvm::StringRef Name, uint32_t Type, std::string Bytes);
  /// Leaves its header, so that no index changes.
  void drop(const Section &Old);

  Entry &entryFor(const Section &Old) {
    return Entries[&Old - In.sections().data()];
  }
  /// For a section that is not loaded, it is right only after makeRoom.
  uint32_t finalIndex(uint32_t Index) const;
  /// Overwrites loaded bytes of the input.
  void patch(Address At, llvm::StringRef Bytes);
  /// The loaded bytes from there on, with their patches.
  llvm::StringRef patchedFrom(Address At) const {
    return llvm::StringRef(Image).substr(offsetOf(At));
  }
  void setEntryPoint(Address At) { EntryPoint = At; }

  /// Whether the longer table of program headers will need its place.
  bool isInTheWay(const Section &S) const { return S.sh_offset < tableEnd(); }
  /// Clears the way for a longer table of program headers. It comes after the
  /// last loaded section has been added.
  llvm::Error makeRoom();

  void write(llvm::raw_ostream &To);

private:
  struct Span {
    Address Begin, End;
  };

  uint64_t tableEnd() const;
  Address reserve(uint64_t Size, uint64_t Alignment);
  void relocate(Entry &E, Address To);
  uint64_t offsetOf(Address At) const;
  std::optional<Span> movableSpan(const Section &S) const;
  std::vector<Segment> segments() const;

  const ElfFile &In;
  /// The input, as far as it is loaded.
  std::string Image;
  /// What follows the ELF file proper, such as an archive that the program
  /// finds from the end of its own file.
  llvm::StringRef Appended;
  std::deque<Entry> Entries;
  std::vector<Segment> Added;
  std::map<Address, Address> Moves;
  std::vector<Span> Vacated;
  Address EntryPoint;
  /// The input's sections up to its last loaded one, and the new loaded ones.
  uint32_t NumKept = 0, NumInserted = 0;
};

} // namespace footfall::rewrite

#endif
