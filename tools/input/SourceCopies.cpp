// The choice does not depend on the order in which the copies came.

#include "input/SourceCopies.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

using namespace llvm;

namespace footfall::input {

void SourceCopies::add(StringRef Path, StringRef Text) {
  MD5::MD5Result Digest = MD5::hash(arrayRefFromStringRef(Text));
  Copies[Path][toStringRef(Digest).str()] = std::make_shared<std::string>(Text);
}

std::shared_ptr<const std::string>
SourceCopies::bestFor(const profile::File &F) const {
  auto It = Copies.find(F.Path);
  if (It == Copies.end())
    return nullptr;
  for (const auto &[Digest, Text] : It->second)
    if (is_contained(F.Digests, Digest))
      return Text;
  // With digests, findSource will say that it has changed.
  return It->second.size() == 1 || !F.Digests.empty()
             ? It->second.begin()->second
             : nullptr;
}

} // namespace footfall::input
