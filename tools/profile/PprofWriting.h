// Messages of numbers, for what writes pprof's format.

#ifndef FOOTFALL_PROFILE_PPROFWRITING_H
#define FOOTFALL_PROFILE_PPROFWRITING_H

#include <protozero/pbf_writer.hpp>

#include <initializer_list>
#include <utility>

namespace footfall::profile::pprof {

using Fields = std::initializer_list<std::pair<uint32_t, uint64_t>>;

/// A reader takes a missing number for zero.
inline void addNumbers(protozero::pbf_writer &To, Fields Numbers) {
  for (auto [Field, Value] : Numbers)
    if (Value)
      To.add_uint64(Field, Value);
}

inline void addMessage(protozero::pbf_writer &To, uint32_t Field,
                       Fields Numbers) {
  protozero::pbf_writer Message(To, Field);
  addNumbers(Message, Numbers);
}

} // namespace footfall::profile::pprof

#endif
