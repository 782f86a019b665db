// The .eh_frame section: read as the list of a file's functions, and written
// again with the moved ones added.

#ifndef FOOTFALL_REWRITE_UNWIND_CALLFRAMES_H
#define FOOTFALL_REWRITE_UNWIND_CALLFRAMES_H

#include "rewrite/unwind/Pointers.h"

#include <map>

namespace footfall::rewrite {

struct Cie {
  uint64_t Offset;
  uint64_t CodeFactor;
  int64_t DataFactor;
  uint8_t PointerEncoding = llvm::dwarf::DW_EH_PE_absptr;
  uint8_t HandlersEncoding = llvm::dwarf::DW_EH_PE_omit;
  bool HasAugmentationData = false, IsSignalFrame = false;
  llvm::StringRef Program;
};

struct Fde {
  const Cie *Common;
  Address Begin, End;
  /// Of its language-specific data, or zero.
  Address Handlers;
  llvm::StringRef Program;
};

class CallFrames {
public:
  /// Nothing if the section is malformed. It must outlive the result.
  static std::optional<CallFrames> read(llvm::StringRef Bytes, Address Base);

  llvm::ArrayRef<Fde> entries() const { return Entries; }

  struct Tables {
    std::string Frames, Index;
  };
  /// The old entries and \p Added, which use the old CIEs: the contents of
  /// .eh_frame, and of an .eh_frame_hdr that lies at \p IndexAt. An added
  /// entry replaces an old one that starts at the same address.
  Tables write(llvm::ArrayRef<Fde> Added, Address FramesAt,
               Address IndexAt) const;
  uint64_t indexSize(size_t NumAdded) const;

private:
  bool readCie(TableReader &In, uint64_t Start, uint64_t End);
  bool readFde(TableReader &In, const Cie &Common, uint64_t End);
  Address readPointer(TableReader &In, uint8_t Encoding);

  std::map<uint64_t, Cie> Cies;
  std::vector<Fde> Entries;
  std::vector<uint64_t> EntryOffsets;
  /// The section, less its terminator, ready to be placed elsewhere.
  TableWriter Copy;
};

} // namespace footfall::rewrite

#endif
