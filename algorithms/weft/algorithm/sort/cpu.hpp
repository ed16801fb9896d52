// The CPU's sorts, both stable: by bytes from the least significant where keys have codes, and else by
// merges.
#pragma once

#include <weft/algorithm/moving.hpp>
#include <weft/algorithm/sort/cpu_parts.hpp>
#include <weft/algorithm/sort/in_place.hpp>
#include <weft/algorithm/sort/ordering.hpp>
#include <weft/views/zip.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Room for a second copy of some records, with the calls of movable_records.
template <class T>
class spare_records {
 public:
  explicit spare_records(std::size_t size) : slots_(size == 0 ? nullptr : new parked<T>[size]) {}

  T& operator[](std::size_t i) const { return slots_[i].held(); }
  T take(std::size_t i) const { return slots_[i].take(); }
  void put(std::size_t i, T&& x) const { slots_[i] = std::move(x); }

 private:
  std::unique_ptr<parked<T>[]> slots_;
};

template <bool Stable, class Engine, class Data, class Comp, class Proj>
class cpu_sorter {
  using value = typename Data::value_type;
  using coder = radix_coder<value, Comp, Proj, Stable>;
  using steps = in_place_steps<movable_records<Data>, ordering<Comp, Proj>>;

 public:
  cpu_sorter(const Engine& engine, steps in_place)
      : engine_(engine),
        steps_(std::move(in_place)),
        spare_(data().view.extent() > steps::short_run ? data().view.extent() : 0) {}

  static std::size_t parts_for(std::size_t size) {
    return Engine::parallel && Data::traits.concurrent ? cpu_parts(size) : 1;
  }

  /// Ranges that do not overlap may be sorted at once, each in one part.
  void sort(bounds range, std::size_t parts) const {
    if (range.size() <= steps::short_run) return steps_.insertion_sort(range);
    if constexpr (coder::exists && device_element<value> && sizeof(value) <= 32) {
      if (range.size() >= 32 * coder::bits / 8 * coder::words) return by_bytes(range, parts);
    }
    by_merges(range, parts);
  }

  void merge_at(std::size_t middle) const {
    const bounds all{0, data().view.extent()};
    if (all.size() <= steps::short_run) return steps_.merge(all, middle);
    merge(data(), spare_, all, middle, parts_for(all.size()));
    copy_back(all, parts_for(all.size()));
  }

 private:
  using cut = merge_cut<std::size_t>;

  const movable_records<Data>& data() const { return steps_.records; }

  // Calls `f(part, its bounds)` for each of the range's parts.
  template <class F>
  void shared_out(bounds range, std::size_t parts, const F& f) const {
    const std::size_t size = ceil_div(range.size(), parts);
    detail::each_part(engine_, parts, [&](std::size_t p) {
      f(p,
        bounds{lesser(range.first + p * size, range.last), lesser(range.first + (p + 1) * size, range.last)});
    });
  }

  template <class F>
  void from(bool in_spare, const F& f) const {
    in_spare ? f(spare_, data()) : f(data(), spare_);
  }

  void copy_back(bounds range, std::size_t parts) const {
    shared_out(range, parts, [&](std::size_t /*p*/, bounds part) {
      for (std::size_t i = part.first; i < part.last; ++i) data().put(i, spare_.take(i));
    });
  }

  void by_bytes(bounds range, std::size_t parts) const {
    std::vector<std::array<std::size_t, 256>> places(parts);
    bool in_spare = false;
    for (coder code{steps_.order}; code.word < coder::words; ++code.word) {
      for (int shift = 0; shift < coder::bits; shift += 8) {
        from(in_spare, [&](const auto& in, const auto& out) {
          const auto digit = [&, code, shift](std::size_t i) {
            return code(on_host{}, in[i]) >> shift & 255U;
          };
          shared_out(range, parts, [&](std::size_t p, bounds part) {
            places[p] = {};
            for (std::size_t i = part.first; i < part.last; ++i) ++places[p][digit(i)];
          });
          std::size_t next = range.first;
          for (std::size_t d = 0; d < 256; ++d) {
            for (auto& of_part : places) of_part[d] = std::exchange(next, next + of_part[d]);
            if (places[0][d] == range.first && next == range.last) return;  // all have this byte
          }
          shared_out(range, parts, [&](std::size_t p, bounds part) {
            for (std::size_t i = part.first; i < part.last; ++i) out.put(places[p][digit(i)]++, in.take(i));
          });
          in_spare = !in_spare;
        });
      }
    }
    if (in_spare) copy_back(range, parts);
  }

  // Each part is sorted by one thread, and then all threads share each merge.
  void by_merges(bounds range, std::size_t parts) const {
    std::size_t run = steps::short_run;
    if (parts == 1) {
      for (std::size_t i = range.first; i < range.last; i += run)
        steps_.insertion_sort({i, lesser(i + run, range.last)});
    } else {
      run = ceil_div(range.size(), parts);
      shared_out(range, parts, [&](std::size_t /*p*/, bounds part) { by_merges(part, 1); });
    }
    bool in_spare = false;
    for (; run < range.size(); run *= 2, in_spare = !in_spare) {
      from(in_spare, [&](const auto& in, const auto& out) {
        for (std::size_t i = range.first; i < range.last; i += 2 * run) {
          const bounds pair{i, lesser(i + 2 * run, range.last)};
          merge(in, out, pair, lesser(i + run, range.last), parts == 1 ? 1 : parts_for(pair.size()));
        }
      });
    }
    if (in_spare) copy_back(range, parts);
  }

  template <class In, class Out>
  void merge(const In& in, const Out& out, bounds pair, std::size_t middle, std::size_t parts) const {
    const auto b_first = [&](std::size_t a, std::size_t b) { return steps_.order(on_host{}, in[b], in[a]); };
    const auto between = [&](cut at, cut end) {
      for (std::size_t k = at.a + at.b - middle; at.a < end.a || at.b < end.b; ++k)
        out.put(k, in.take(at.b < end.b && (at.a == end.a || b_first(at.a, at.b)) ? at.b++ : at.a++));
    };
    if (parts == 1) return between({pair.first, middle}, {middle, pair.last});
    // All cuts are found before any record is moved from.
    const auto a_first = [&](std::size_t a, std::size_t b) { return b_first(b, a); };
    const auto cuts =
        detail::cuts_between<merge_rule>({pair.first, middle}, {middle, pair.last}, parts, a_first, b_first);
    detail::each_part(engine_, parts, [&](std::size_t p) { between(cuts[p], cuts[p + 1]); });
  }

  const Engine& engine_;
  steps steps_;
  spare_records<value> spare_;
};

}  // namespace weft::inline WEFT_ABI::detail
