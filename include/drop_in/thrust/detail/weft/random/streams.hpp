// The text form of engines and distributions: their state in decimal, with spaces between.
#pragma once

#include <concepts>
#include <iostream>

namespace thrust::detail {

/// Gives a stream fixed flags for as long as it lives.
class scoped_flags {
 public:
  scoped_flags(std::ios_base& stream, std::ios_base::fmtflags flags)
      : stream_(stream), saved_(stream.flags(flags)) {}
  scoped_flags(const scoped_flags&) = delete;
  scoped_flags& operator=(const scoped_flags&) = delete;
  ~scoped_flags() { stream_.flags(saved_); }

 private:
  std::ios_base& stream_;
  std::ios_base::fmtflags saved_;
};

// Streams would treat a byte as a character.
template <class T>
concept byte_number = std::integral<T> && (sizeof(T) == 1);

template <class Stream, class T>
void write_field(Stream& out, const T& field) {
  if constexpr (byte_number<T>) {
    out << +field;
  } else {
    out << field;
  }
}

template <class Stream, class T>
void read_field(Stream& in, T& field) {
  if constexpr (byte_number<T>) {
    if (int wide = 0; in >> wide) field = static_cast<T>(wide);
  } else {
    in >> field;
  }
}

template <class Stream, class First, class... Rest>
Stream& write_state(Stream& out, const First& first, const Rest&... rest) {
  const scoped_flags flags(out, std::ios_base::dec | std::ios_base::fixed | std::ios_base::left);
  out.width(0);
  detail::write_field(out, first);
  (detail::write_field(out << ' ', rest), ...);
  return out;
}

template <class Stream, class... Fields>
Stream& read_state(Stream& in, Fields&... fields) {
  const scoped_flags flags(in, std::ios_base::dec | std::ios_base::skipws);
  (detail::read_field(in, fields), ...);
  return in;
}

}  // namespace thrust::detail
