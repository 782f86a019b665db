// The metadata is compressed here, once, and the runtime copies it into the
// profile as it is.

#include "instrument/metadata/Packer.h"
#include "instrument/metadata/Compress.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace footfall::metadata {
namespace {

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
  for (const abi::Function &F : Parts.Descriptors)
    Header.MostFigures =
        std::max({Header.MostFigures, F.NumSlots, F.NumCounters});
  Header.Hash = xxh3_64bits(Tail);
  Header.NumFunctions = Parts.Descriptors.size();
  Header.NumSites = Parts.SiteWords.size();
  Header.MetadataSize = Metadata.size();
  return (bytesOf<abi::Unit>(Header) + Tail).str();
}

} // namespace footfall::metadata
