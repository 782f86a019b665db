// LLVM's wrapper of zlib reads neither gzip's framing nor data of unknown size.

#include "import/Gzip.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/ScopeExit.h"

#include <vector>

#define ZLIB_CONST
#include <zlib.h>

using namespace llvm;

namespace footfall::imports {
namespace {

/// Gives \p Take each piece until it returns false. Returns whether the data
/// was whole.
bool inflateAll(StringRef Compressed, function_ref<bool(StringRef)> Take) {
  constexpr int WithGzipFraming = MAX_WBITS + 16;
  z_stream Stream{.next_in = Compressed.bytes_begin(),
                  .avail_in = static_cast<uInt>(Compressed.size())};
  if (inflateInit2(&Stream, WithGzipFraming) != Z_OK)
    return false;
  auto End = make_scope_exit([&] { inflateEnd(&Stream); });
  std::vector<char> Piece(size_t{64} << 10);
  for (;;) {
    Stream.next_out = reinterpret_cast<Bytef *>(Piece.data());
    Stream.avail_out = Piece.size();
    int Status = inflate(&Stream, Z_NO_FLUSH);
    if (!Take({Piece.data(), Piece.size() - Stream.avail_out}) ||
        (Status != Z_OK && Status != Z_STREAM_END))
      return false;
    if (Status == Z_OK)
      continue;
    // RFC 1952, 2.2: a file is a series of members.
    if (StringRef Rest = Compressed.take_back(Stream.avail_in); !isGzip(Rest))
      return Rest.ltrim('\0').empty();
    inflateReset(&Stream);
  }
}

} // namespace

Gunzipped gunzip(StringRef Compressed, uint64_t Most) {
  Gunzipped Result;
  Result.IsWhole = inflateAll(Compressed, [&](StringRef Piece) {
    Result.Bytes += Piece;
    return Result.Bytes.size() <= Most;
  });
  return Result;
}

bool gunzippedSizeExceeds(StringRef Compressed, uint64_t Most) {
  constexpr uint64_t BestRatioOfDeflate = 1032;
  uint64_t Size = 0;
  if (Compressed.size() * BestRatioOfDeflate > Most)
    inflateAll(Compressed,
               [&](StringRef Piece) { return (Size += Piece.size()) <= Most; });
  return Size > Most;
}

} // namespace footfall::imports
