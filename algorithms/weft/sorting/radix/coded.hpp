// What every kernel of a radix sort is given: the records, and the way to their codes.
#pragma once

#include <weft/sorting/radix/canonical.hpp>
#include <weft/support/bisect.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Flags for how neighbouring codes have compared, by which sorted and reversed input is recognised.
struct trend {
  static constexpr std::uint32_t rises = 1, falls = 2, ties = 4, bits = 3;

  template <class Code>
  WEFT_DEVICE_INLINE static std::uint32_t between(Code x, Code next) {
    return x < next ? +rises : x == next ? +ties : +falls;
  }
  WEFT_DEVICE_INLINE static bool mixed(std::uint32_t seen) { return (~seen & (rises | falls)) == 0; }
};

template <class Data, class Coder>
struct coded_records {
  using data_view = Data;
  using record = typename Data::value_type;
  using key = typename Coder::key;
  using code = typename Coder::code;
  static constexpr bool stable = Coder::stable, decodes = Coder::decodes, whole = Coder::whole,
                        keyed = Coder::keyed && instance_of<Data, zip_view>;
  static constexpr int bits = Coder::bits;

  sort_buffers<Data> buffers;
  Coder coder;

  template <class View>
  WEFT_DEVICE_INLINE code code_at(const View& view, std::size_t i) const {
    return coder.masked_code(coder(on_device{}, coder.masked(view.at(on_device{}, i))));
  }

  /// Writes the record that has this code.
  template <class View>
    requires decodes
  WEFT_DEVICE_INLINE void put_code(const View& view, std::size_t i, code c) const {
    detail::put_record(view, i, coder.masked(Coder::record(coder.masked_code(c))));
  }

  /// Fills the positions `part` of the data, given that the records with the code `code_for(k)` start at
  /// `starts[k]`. Only k from `k` up to `count` is considered.
  template <class Start, class CodeFor>
  WEFT_DEVICE_INLINE void fill(bounds part, const Start* starts, unsigned k, unsigned count,
                               const CodeFor& code_for) const {
    for (std::size_t i = part.first + own_thread(); i < part.last;) {
      k += detail::gallop(count - k, [&](unsigned more) { return starts[k + more + 1] <= i; });
      for (const auto end = min<std::size_t>(starts[k + 1], part.last); i < end; i += tuning::sort_threads)
        put_code(buffers.data, i, code_for(k));
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
