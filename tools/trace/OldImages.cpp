// Before version 5, a slot held its child's address, and four fields of a node
// were in another order. Version 4 also has gaps: a forked child kept a few of
// its parent's records at their old offsets, and its file left out the pages
// between them.

#include "trace/OldImages.h"

#include "footfall/format/ImageView.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace footfall::trace {
namespace {

constexpr uint32_t VersionWithGaps = 4, VersionWithDistances = 5;
/// A record with no body. Only the first block has any.
constexpr image::Kind GapRecord{13};
constexpr uint64_t PageSize = 4096;

struct Range {
  uint64_t Begin, End;
  uint64_t size() const { return End - Begin; }
};

/// What the file leaves out of each gap: its whole pages, after its header. It
/// goes as far as the first block makes sense, and the encoder finds any fault
/// again. Each gap becomes a void record.
std::vector<Range> takeGaps(const image::Header &Facts,
                            MutableArrayRef<char> Stored) {
  auto HeaderAt = [&](uint64_t Offset) {
    return Offset + sizeof(image::RecordHeader) <= Stored.size()
               ? reinterpret_cast<image::RecordHeader *>(&Stored[Offset])
               : nullptr;
  };
  std::vector<Range> Gaps;
  const image::RecordHeader *Block = HeaderAt(image::FirstBlock);
  uint64_t End = std::min<uint64_t>(
      Facts.Size, Block ? uint64_t{image::FirstBlock} + Block->Size : 0);
  uint64_t LeftOut = 0;
  for (uint64_t Next = image::FirstBlock + image::Alignment; Next < End;) {
    image::RecordHeader *Header = HeaderAt(Next - LeftOut);
    if (!Header || !Header->Size || Header->Size % image::Alignment ||
        Header->Size > End - Next)
      break;
    if (Header->Type == GapRecord) {
      uint64_t Begin = alignTo(Next + 1, PageSize);
      if (Begin - LeftOut > Stored.size())
        break;
      Gaps.push_back(
          {Begin, std::max(Begin, alignDown(Next + Header->Size, PageSize))});
      LeftOut += Gaps.back().size();
      Header->Type = image::Kind::Void;
    }
    Next += Header->Size;
  }
  return Gaps;
}

bool restoreGaps(const image::Header &Facts, LiveImage &Live) {
  std::vector<Range> Gaps = takeGaps(Facts, Live.Stored);
  uint64_t Size = Live.Stored.size();
  for (Range Gap : Gaps)
    Size += Gap.size();
  std::error_code Failure;
  Live.Spread = sys::OwningMemoryBlock(sys::Memory::allocateMappedMemory(
      Size, nullptr, sys::Memory::MF_READ | sys::Memory::MF_WRITE, Failure));
  if (Failure)
    return false;
  char *To = static_cast<char *>(Live.Spread.base());
  const char *From = Live.Stored.data();
  uint64_t Done = 0;
  Gaps.push_back({Size, Size});
  for (Range Gap : Gaps) {
    std::copy_n(From, Gap.Begin - Done, To + Done);
    From += Gap.Begin - Done;
    Done = Gap.End;
  }
  Live.Bytes = {To, std::min<uint64_t>(Size, UINT32_MAX)};
  return true;
}

/// \p Address is the one that it had in the program.
void migrateNode(image::Node &N, uint64_t Address) {
  // They were Parent, ParentSlot, Owner and Index.
  std::tie(N.Parent, N.ParentSlot, N.Owner, N.Index) =
      std::tuple(N.Index, N.Owner, N.Parent, N.ParentSlot);
  for (uint32_t I = 0; I != N.NumSlots; ++I)
    N.slots()[I].Child += abi::NodeKeyOffset - (Address + abi::slotOffset(I));
}

} // namespace

bool migrateImage(const image::Header &Facts, LiveImage &Live) {
  if (Facts.File.Version >= VersionWithDistances ||
      Live.Bytes.size() < image::FirstBlock)
    return true;
  bool IsWhole =
      Facts.File.Version != VersionWithGaps || restoreGaps(Facts, Live);
  image::View(Live.Bytes.data(), Live.Bytes.size())
      .forEachRecord([&](image::Ref R, image::RecordHeader Header) {
        uint64_t Body = uint64_t{R} + Header.bodyOffset();
        uint64_t End = uint64_t{R} + Header.Size;
        if (Header.Type != image::Kind::Node ||
            Body + sizeof(image::Node) > End)
          return;
        auto &N = reinterpret_cast<image::Node &>(Live.Bytes[Body]);
        if (Body + abi::slotOffset(N.NumSlots) <= End)
          migrateNode(N, Facts.Base + Body);
      });
  return IsWhole;
}

} // namespace footfall::trace
