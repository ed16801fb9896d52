// Pipelines that parse CSV text, by lines and by fields. The callable is applied to each field's number.
#pragma once

#include <span>

#include "fused.hpp"

namespace bench::field {

/// The number that the digits spell, whatever stands between them.
WEFT_FN inline u32 parse_digits(const char* first, const char* last) {
  u32 number = 0;
  for (; first != last; ++first)
    if (*first >= '0' && *first <= '9') number = 10 * number + static_cast<u32>(*first - '0');
  return number;
}

template <class F>
struct parse_field {
  F f;
  WEFT_FN u32 operator()(std::span<const char> characters) const {
    return f(parse_digits(characters.data(), characters.data() + characters.size()));
  }
};

/// Sums over the line's fields.
template <class F>
struct parse_line {
  F f;

  WEFT_FN u32 operator()(std::span<const char> line) const {
    const char* start = line.data();
    const char* const end = start + line.size();
    u32 sum = 0;
    bool quoted = false;
    for (const char* c = start; c != end; ++c) {
      if (*c == '"') quoted = !quoted;
      if (*c != ',' || quoted) continue;
      sum += f(parse_digits(start, c));
      start = c + 1;
    }
    return sum + f(parse_digits(start, end));
  }
};

/// Parses from one start up to the delimiter before the next.
template <class Parse>
struct between_starts {
  const char* text;
  Parse parse = {};
  WEFT_FN u32 operator()(u32 start, u32 next) const { return parse({text + start, next - 1 - start}); }
};

struct is_quote {
  WEFT_FN bool operator()(char c) const { return c == '"'; }
};

struct ends_line {
  WEFT_FN bool operator()(u32 /*next*/, char c) const { return c == '\n'; }
};

struct ends_field {
  WEFT_FN bool operator()(u32 /*next*/, char c, bool quoted) const {
    return !quoted && (c == ',' || c == '\n');
  }
};

template <class F>
void race_lines(const std::string& callable, const array<char>& text, int lines) {
  const auto n = static_cast<u32>(text.size());
  const auto later_starts =
      views::zip(views::iota(1U, n + 1), text) | views::filter(ends_line{}) | views::keys;
  const auto parse = views::pairwise | views::transform(between_starts<parse_line<F>>{text.data()});
  // After the last newline, split would find one more line, an empty one.
  const auto joined_lines = text.part(0, n - 1);
  const array<u32> starts(lines + 1), out(lines);
  const auto after_first = starts.part(1, lines);
  clear_bytes(starts);

  run({.job = "split | transform, CSV lines, " + callable,
       .elements = static_cast<int>(n),
       .outputs = {out},
       .weft =
           [&] {
             return weft::copy(weft::gpu,
                               joined_lines | views::split('\n') | views::transform(parse_line<F>{}), out)
                 .size();
           },
       .peer =
           [&] {
             const auto found = starts.part(0, 1 + weft::copy(weft::gpu, later_starts, after_first).size());
             return weft::copy(weft::gpu, found | parse, out).size();
           },
       .peer_name = "apart"});
}

/// Both ways skip the text's first field, which no delimiter precedes.
template <class F>
void race_fields(const std::string& callable, const array<char>& text, int fields) {
  const auto n = static_cast<u32>(text.size());
  const auto quoted = text | views::transform(is_quote{}) | views::scan(std::not_equal_to<bool>{});
  const auto later_starts =
      views::zip(views::iota(1U, n + 1), text, quoted) | views::filter(ends_field{}) | views::keys;
  const auto parse = views::pairwise | views::transform(between_starts<parse_field<F>>{text.data()});
  const array<u32> starts(fields), out(fields - 1);

  run({.job = "filter | pairwise | transform, CSV fields, " + callable,
       .elements = static_cast<int>(n),
       .outputs = {out},
       .weft = [&] { return weft::copy(weft::gpu, later_starts | parse, out).size(); },
       .peer =
           [&] {
             const auto found = starts.part(0, weft::copy(weft::gpu, later_starts, starts).size());
             return weft::copy(weft::gpu, found | parse, out).size();
           },
       .peer_name = "apart"});
}

template <class F>
void fused_text(const std::string& callable) {
  const int lines = pipeline_size<F>(2'500'000);  // of about 46 characters
  const auto text = csv_text(lines);
  race_lines<F>(callable, text, lines);
  race_fields<F>(callable, text, lines * csv_columns);
}

}  // namespace bench::field
