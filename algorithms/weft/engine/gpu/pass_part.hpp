// The part of a pass that one launch takes. That is all of it, unless its host data goes in chunks.
#pragma once

#include <optional>
#include <tuple>

#include <weft/engine/gpu/tile_states.hpp>
#include <weft/memory/staging.hpp>

namespace weft::inline WEFT_ABI::detail {

class host_columns;

/// How a view is to be resolved. With `columns`, only the host data behind `slots` is copied to the device;
/// without, all of it is. `written` is as in staging::reach.
struct request {
  // Without constexpr, nvcc warns where WEFT_ANYWHERE code converts an intent, and no pragma silences it.
  constexpr request(intent what, host_columns* through = nullptr, window part = window::everything(),
                    const std::size_t* count = nullptr)
      : mode(what), columns(through), slots(part), written(count) {}

  intent mode;
  host_columns* columns;
  window slots;
  const std::size_t* written;
};

struct pass_part {
  std::size_t first = 0, last = unknown_extent;
  std::size_t needed = unknown_extent;  // no slot from here on matters
  /// The tile states live through all the launches, so a chunk's first tile looks back into the chunk before.
  std::tuple<std::optional<basic_tile_states<false>>, std::optional<basic_tile_states<true>>> states{};

  static request output(const std::size_t* count) {
    return {intent::overwrite, nullptr, window::everything(), count};
  }
};

}  // namespace weft::inline WEFT_ABI::detail
