// A file's bytes, read a piece at a time. A timeline can be larger than memory.

#ifndef FOOTFALL_TRACE_SOURCE_H
#define FOOTFALL_TRACE_SOURCE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem/UniqueID.h"

#include <memory>

namespace footfall::trace {

class Source {
public:
  /// A pipe is copied to a temporary file. Errors do not name \p Path.
  static llvm::Expected<std::shared_ptr<Source>> open(llvm::StringRef Path);

  /// \p Bytes must outlive it.
  explicit Source(llvm::StringRef Bytes) : Bytes(Bytes), Size(Bytes.size()) {}
  Source(const Source &) = delete;
  ~Source();

  /// When it was opened, or last measured.
  uint64_t size() const { return Size; }
  void measureAgain();

  /// Whether a process was writing to it when it was opened.
  bool isInUse() const { return IsInUse; }

  /// Returns how much of \p To it could fill.
  uint64_t read(uint64_t At, llvm::MutableArrayRef<char> To) const;

  /// As many of those as it has.
  std::string bytesAt(uint64_t At, uint64_t Most) const;

  template <typename T> bool readStruct(uint64_t At, T &To) const {
    return read(At, {reinterpret_cast<char *>(&To), sizeof(T)}) == sizeof(T);
  }

  /// Gives up the descriptor if the file can be opened again for each read. A
  /// run can have more files than a process may have open.
  void rest();

private:
  llvm::Error copyPipe();

  llvm::StringRef Bytes;
  uint64_t Size;
  /// Empty unless the file can be found there again.
  std::string Path;
  llvm::sys::fs::UniqueID Identity{};
  int Fd = -1;
  bool IsInUse = false;
};

} // namespace footfall::trace

#endif
