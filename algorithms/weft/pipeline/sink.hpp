// A sink consumes a pipeline's elements. It says what that means for one thread that meets them all in order:
//
//   carry                   what it keeps of the elements so far
//   seed()                  the carry before the first element
//   absorb(site, carry, x)  takes one more element
//   result(site, carry)     what the call gives
//
// That is all that `seq` needs. If the sink also has `join(site, a, b)`, which is associative and has a
// default-constructed carry as its identity, both engines run it in parallel as a reduction. Any other sink
// has a loop in each of engine/cpu and engine/gpu. sink_base has the optional members, with their defaults.
#pragma once

#include <tuple>

#include <weft/pipeline/view.hpp>

namespace weft::inline WEFT_ABI::detail {

struct sink_base {
  using function_type = std::identity;             // the user's callable, which a kernel must be able to run
  static constexpr purpose needs = purpose::read;  // of the last sweep
  static constexpr bool changes = false;           // it changes the elements, so host data is copied back
  static constexpr bool concurrent = true;         // several threads may use it at once
  static constexpr bool builtin = false;           // it runs no code of the user's
  static constexpr bool grouping_matters = false;  // as in view_traits
  static constexpr bool ends = false;              // no later element matters once is_over(carry) holds
  static constexpr bool may_write_host = false;    // it writes a range, which may be host data
};

template <class Sink>
concept reducing = requires(const Sink& sink, const typename Sink::carry& c) { sink.join(on_host{}, c, c); };

/// The sink with each of its outputs replaced by `map(output)`. Dense: those have room for all the elements.
template <bool Dense, class Sink, class Map>
WEFT_ANYWHERE decltype(auto) with_outputs(const Sink& sink, [[maybe_unused]] const Map& map) {
  if constexpr (requires { sink.template with_outputs<Dense>(map); }) {
    return sink.template with_outputs<Dense>(map);
  } else {
    return (sink);
  }
}

/// The result of a sink that has none.
struct no_result {};

/// The result of a write, until finish() has checked that the output had room. `call` names it in the error.
struct written {
  std::size_t count, room;
  const char* call;
};

/// The result of a sink that stands for several.
template <class... Result>
struct results {
  std::tuple<Result...> parts;
};

template <class... Result>
WEFT_ANYWHERE results<Result...> results_of(Result... part) {
  return {std::tuple<Result...>(std::move(part)...)};
}

/// In place of the target of .into(), for a result that is not the call's own.
inline constexpr void* no_target = nullptr;

/// The target of .into() for part I of several results. Only the first has one.
template <std::size_t I, class Into>
WEFT_ANYWHERE auto* target_for([[maybe_unused]] Into* into) {
  if constexpr (I == 0) {
    return into;
  } else {
    return static_cast<void*>(nullptr);
  }
}

}  // namespace weft::inline WEFT_ABI::detail
