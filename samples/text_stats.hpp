// Lines, words and the longest line of a text, in one pass: summarise each byte, then fold the summaries in
// order.
#pragma once

#include <cstdint>
#include <limits>

#include <weft/weft.hpp>

namespace text {

struct stats {
  std::uint64_t lines, words, bytes, longest;
  friend bool operator==(const stats&, const stats&) = default;
};

/// All that must be known of a stretch of text to join it to its neighbours.
template <class Count>
struct stretch {
  Count lines, words;
  Count head, tail;  // the bytes before the first newline and after the last; all of them if there is none
  Count longest;     // of the lines that have grown in a join
  bool starts_in_word, ends_in_word;
};

template <class Count>
struct summarise {
  template <std::integral Byte>
  WEFT_FN stretch<Count> operator()(Byte c) const {
    const bool in_word = c != ' ' && (c < '\t' || c > '\r');
    const Count length = c != '\n' ? 1 : 0;
    return {1 - length, in_word ? 1U : 0U, length, length, 0, in_word, in_word};
  }
};

struct join {
  template <class Count>
  WEFT_FN stretch<Count> operator()(const stretch<Count>& a, const stretch<Count>& b) const {
    const weft::maximum<Count> max;
    return {a.lines + b.lines,
            a.words + b.words - (a.ends_in_word && b.starts_in_word ? 1 : 0),
            a.lines != 0 ? a.head : a.head + b.head,
            b.lines != 0 ? b.tail : a.tail + b.tail,
            max(max(a.longest, b.longest), a.tail + b.head),
            a.starts_in_word,
            b.ends_in_word};
  }
};

template <class Count, class Policy, class Bytes>
stats measure_in(const Policy& policy, const Bytes& bytes) {
  const auto all =
      weft::fold(policy, bytes | weft::views::transform(summarise<Count>{}), stretch<Count>{}, join{});
  return {all.lines, all.words, bytes.size(), all.longest};
}

/// A GPU's registers are 32 bits wide, so 64-bit counts are kept for the texts that need them.
template <class Policy, class Bytes>
stats measure(const Policy& policy, const Bytes& bytes) {
  return bytes.size() <= std::numeric_limits<std::uint32_t>::max() ? measure_in<std::uint32_t>(policy, bytes)
                                                                   : measure_in<std::uint64_t>(policy, bytes);
}

}  // namespace text
