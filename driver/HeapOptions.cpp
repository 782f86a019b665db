// The C++ library's operator new calls malloc. Those of other allocators and of
// the sanitizers do not, so it is wrapped too.

#include "HeapOptions.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace footfall::driver {

std::vector<std::string> heapOptions(const Facts &Line,
                                     const Installation &Home, bool MayWrap,
                                     bool HasCxx) {
  if (!MayWrap || Line.MakesLibrary)
    return {Home.file("footfall_heap.o")};
  bool WrapsCxx = HasCxx || is_contained(Line.Libraries, "stdc++");
  std::vector<std::string> Words{
      Home.file(WrapsCxx ? "footfall_heap_cxx.o" : "footfall_heap_c.o")};
#define FOOTFALL_HEAP_C(Name, Shape) Words.emplace_back("--wrap=" #Name);
#define FOOTFALL_HEAP_CXX(Name, Shape)                                         \
  if (WrapsCxx)                                                                \
    Words.emplace_back("--wrap=" #Name);
#define FOOTFALL_HEAP(Name, Shape)
#include "footfall/abi/Heap.def"
  return Words;
}

} // namespace footfall::driver
