// Code edges that follow one another form a block.

#include "profile/Blocks.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace footfall::profile {

std::vector<Block> readBlocks(const trace::FunctionInfo &F,
                              ArrayRef<uint64_t> EdgeCounts) {
  constexpr uint32_t NoBlock = UINT32_MAX;
  std::vector<Block> Blocks;
  // The reader has checked that there are no more vertices than this.
  std::vector<uint32_t> BlockAt(2 * F.Edges.size() + 1, NoBlock);
  uint32_t LastVertex = file::Outside;
  for (auto [I, E, Count] : enumerate(F.Edges, EdgeCounts)) {
    if (E.Kind != file::EdgeKind::Code || E.isLibraryWork())
      continue;
    if (Blocks.empty() || E.From != LastVertex)
      Blocks.emplace_back();
    Blocks.back().Pieces.push_back(
        {atLeastZero(Count), F.costsOf(E), static_cast<uint32_t>(I)});
    BlockAt[E.From] = BlockAt[E.To] = Blocks.size() - 1;
    LastVertex = E.To;
  }
  for (auto [E, Count] : zip_equal(F.Edges, EdgeCounts))
    if (uint32_t From = BlockAt[E.From], To = BlockAt[E.To];
        E.Kind == file::EdgeKind::Jump && From != NoBlock && To != NoBlock) {
      Blocks[From].Jumps.push_back({To, atLeastZero(Count)});
      Blocks[To].Sources.push_back(From);
    }
  return Blocks;
}

std::vector<Piece> readLibraryWork(const trace::FunctionInfo &F,
                                   ArrayRef<uint64_t> EdgeCounts) {
  std::vector<Piece> Work;
  for (auto [E, Count] : zip_equal(F.Edges, EdgeCounts))
    if (E.isLibraryWork())
      Work.push_back({Count, F.costsOf(E)});
  return Work;
}

} // namespace footfall::profile
