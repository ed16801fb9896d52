// What the sample programs share: their arguments, their check, and how they fail.
#pragma once

#include <charconv>
#include <iostream>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>

namespace sample {

/// The whole of `text` as a T, if it is one.
template <class T>
std::optional<T> parse(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

inline std::size_t number_argument(std::string_view text, const char* meaning, std::size_t least,
                                   std::size_t most) {
  const auto value = parse<std::size_t>(text);
  if (value && *value >= least && *value <= most) return *value;
  throw std::invalid_argument(std::string(meaning) + " must be a whole number from " + std::to_string(least) +
                              " to " + std::to_string(most) + ", not '" + std::string(text) + "'");
}

inline void require_agreement(bool agrees) {
  if (!agrees) throw std::logic_error("the result differs from a plain loop's");
  std::cout << "a plain loop agrees\n";
}

/// Calls `job(arguments)`, of which there are at most `most`, and returns the exit status.
template <class Job>
int run(const char* name, const char* usage, std::span<char*> command, std::size_t most, Job job) try {
  const auto arguments = command.subspan(1);
  if (arguments.size() > most || (!arguments.empty() && arguments[0][0] == '-'))
    throw std::invalid_argument(std::string("usage: ") + name + ' ' + usage);
  job(arguments);
  return 0;
} catch (const std::exception& error) {
  std::cerr << name << ": " << error.what() << '\n';
  return 1;
}

}  // namespace sample
