// A linked ELF file, checked once so that nothing later can read outside it.

#ifndef FOOTFALL_OBJECT_ELFFILE_H
#define FOOTFALL_OBJECT_ELFFILE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cstring>

namespace footfall::objects {

/// As in the file, before any load bias.
using Address = uint64_t;
using Section = llvm::ELF::Elf64_Shdr;
using Segment = llvm::ELF::Elf64_Phdr;

/// The whole items in \p Bytes, which need no alignment.
template <typename T> std::vector<T> itemsIn(llvm::StringRef Bytes) {
  std::vector<T> Items(Bytes.size() / sizeof(T));
  if (!Items.empty())
    std::memcpy(Items.data(), Bytes.begin(), Items.size() * sizeof(T));
  return Items;
}

template <typename T> llvm::StringRef bytesOf(const T &Item) {
  return {reinterpret_cast<const char *>(&Item), sizeof(T)};
}
template <typename T> llvm::StringRef bytesOf(const std::vector<T> &Items) {
  return {reinterpret_cast<const char *>(Items.data()),
          Items.size() * sizeof(T)};
}

struct Symbol {
  /// Without its version.
  llvm::StringRef Name;
  Address Value;
  uint64_t Size;
  uint8_t Type;
  bool IsLocal, IsExported;
  /// For a local symbol: its object's source file, and that object's number.
  llvm::StringRef File;
  uint32_t Object;
};

struct Relocation {
  Address Place;
  uint32_t Type;
  llvm::StringRef Symbol;
  Address Addend;
  /// Of its symbol, as all of the system's libraries' have.
  bool HasVersion = false;
};

class ElfFile {
public:
  /// Any x86-64 ELF file with sections, such as a separate debug file.
  static llvm::Expected<ElfFile> open(llvm::StringRef Path);
  static llvm::Expected<ElfFile>
  open(std::unique_ptr<llvm::MemoryBuffer> Bytes);

  /// Only one that the loader can load and that the rewriter can extend.
  static llvm::Expected<ElfFile> openLinked(llvm::StringRef Path);

  llvm::StringRef path() const { return Buffer->getBufferIdentifier(); }
  llvm::MemoryBufferRef buffer() const { return *Buffer; }
  const llvm::ELF::Elf64_Ehdr &header() const { return Header; }
  llvm::ArrayRef<Section> sections() const { return Sections; }
  llvm::ArrayRef<Segment> segments() const { return Segments; }
  bool isPositionIndependent() const {
    return Header.e_type == llvm::ELF::ET_DYN;
  }

  // Each is null if there is none.
  const Section *findSection(llvm::StringRef Name) const;
  const Section *findSection(uint32_t Type) const;
  const Segment *findSegment(uint32_t Type) const;
  /// Only of those that have bytes in the file.
  const Section *sectionAt(Address At) const;

  llvm::StringRef nameOf(const Section &S) const;
  llvm::StringRef contents(const Section &S) const;
  /// From there to the end of its section. Empty outside all sections.
  llvm::StringRef bytesFrom(Address At) const;

  /// Without the terminator.
  llvm::ArrayRef<llvm::ELF::Elf64_Dyn> dynamic() const { return Dynamic; }
  /// Zero if the dynamic section lacks it.
  uint64_t tag(int64_t Tag) const;
  /// For a tag whose value is \p Offset.
  llvm::StringRef dynamicString(uint64_t Offset) const;
  /// What DT_RELA covers, less any of the PLT's relocations.
  llvm::StringRef eagerRelocations() const;
  std::vector<Relocation> relocations() const;

  /// Those that it defines, from both tables.
  std::vector<Symbol> symbols() const;
  /// Empty if the offset is out of range.
  llvm::StringRef stringIn(uint32_t Table, uint64_t Offset) const;

  /// With the path in front.
  llvm::Error error(const llvm::Twine &Message) const;
  llvm::Error malformed(const llvm::Twine &Detail) const;

private:
  llvm::Error checkKind() const;
  llvm::Error readTables();
  llvm::Error checkLoading();
  llvm::Error readDynamic();

  std::unique_ptr<llvm::MemoryBuffer> Buffer;
  llvm::ELF::Elf64_Ehdr Header;
  std::vector<Section> Sections;
  std::vector<Segment> Segments;
  std::vector<llvm::ELF::Elf64_Dyn> Dynamic;
  /// Indices of the sections that sectionAt can find, by address.
  std::vector<uint32_t> Loaded;
};

} // namespace footfall::objects

#endif
