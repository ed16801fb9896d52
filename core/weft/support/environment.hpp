// Settings that come from environment variables.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

#include <weft/config/compiler.hpp>

namespace weft::inline WEFT_ABI::detail {

inline std::uint64_t from_environment(const char* name, std::uint64_t otherwise) {
  const char* set = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): weft never changes the environment
  if (set == nullptr) return otherwise;
  const std::string_view text = set;
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) {
    throw std::invalid_argument(std::string("weft: ") + name + " must be a whole number, not '" + set + "'");
  }
  return value;
}

}  // namespace weft::inline WEFT_ABI::detail
