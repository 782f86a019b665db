// The units that tell the runtime and the reports about the moved functions.
// They are of the same form as the pass's.

#ifndef FOOTFALL_REWRITE_DESCRIBE_UNITS_H
#define FOOTFALL_REWRITE_DESCRIBE_UNITS_H

#include "rewrite/analyse/Plan.h"
#include "rewrite/describe/Identities.h"

namespace footfall::rewrite {

class Units {
public:
  Units(const Module &M, const Identities &Known, Sources &Debug,
        llvm::ArrayRef<Plan> Plans);

  /// The zeroed, writable bytes that they need.
  uint64_t stateSize() const { return Starts.size() * sizeof(uint32_t); }
  std::string placedAt(Address Base, Address State) const;
  /// From the start of the first unit.
  uint64_t descriptorOffset(size_t Plan) const { return Descriptors[Plan]; }

private:
  std::string Bytes;
  std::vector<uint64_t> Starts, Descriptors;
};

} // namespace footfall::rewrite

#endif
