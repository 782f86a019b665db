// A stream that compresses what it is given, in gzip's format.

#ifndef FOOTFALL_EXPORT_GZIPSTREAM_H
#define FOOTFALL_EXPORT_GZIPSTREAM_H

#include "llvm/Support/raw_ostream.h"

#include <zlib.h>

namespace footfall::exports {

/// The data is complete once this is destroyed.
class GzipStream final : public llvm::raw_ostream {
public:
  explicit GzipStream(llvm::raw_ostream &Out);
  ~GzipStream() override;

private:
  void write_impl(const char *Bytes, size_t Size) override;
  uint64_t current_pos() const override { return State.total_in; }
  void compress(llvm::StringRef Bytes, int Flush);

  llvm::raw_ostream &Out;
  z_stream State{};
};

} // namespace footfall::exports

#endif
