// The metadata is compressed here, once, and the runtime copies it into the
// profile as it is.

#include "metadata/Packer.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/xxhash.h"

#include <zstd.h>

using namespace llvm;

namespace footfall::metadata {
namespace {

std::string compress(StringRef Data, int Level) {
  std::string Frame(ZSTD_compressBound(Data.size()), '\0');
  size_t Size = 0;
  if (ZSTD_CCtx *Context = ZSTD_createCCtx()) {
    ZSTD_CCtx_setParameter(Context, ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setParameter(Context, ZSTD_c_compressionLevel, Level);
    Size = ZSTD_compress2(Context, Frame.data(), Frame.size(), Data.data(),
                          Data.size());
    ZSTD_freeCCtx(Context);
  }
  if (!Size || ZSTD_isError(Size))
    report_bad_alloc_error("footfall: cannot compress metadata");
  Frame.resize(Size);
  return Frame;
}

template <typename T> StringRef bytesOf(ArrayRef<T> Items) {
  return {reinterpret_cast<const char *>(Items.data()),
          Items.size() * sizeof(T)};
}

} // namespace

std::string packUnit(const UnitParts &Parts, const UnitInfo &Info, int Level) {
  std::string Metadata = compress(encodeUnit(Info), Level);
  std::string Tail = (bytesOf<abi::Function>(Parts.Descriptors) +
                      bytesOf<uint32_t>(Parts.SiteWords) + Metadata)
                         .str();
  Tail.resize(alignTo(Tail.size(), alignof(abi::Unit)));
  abi::Unit Header{};
  Header.Size = sizeof(Header) + Tail.size();
  Header.Flags = Parts.Flags;
  Header.Hash = xxh3_64bits(Tail);
  Header.NumFunctions = Parts.Descriptors.size();
  Header.NumSites = Parts.SiteWords.size();
  Header.MetadataSize = Metadata.size();
  return (bytesOf<abi::Unit>(Header) + Tail).str();
}

} // namespace footfall::metadata
