// Refuses, before any work, an output that a pass would write while other threads have yet to read it.
#pragma once

#include <weft/views/zip.hpp>

namespace weft::inline WEFT_ABI::detail {

enum class overlap {
  none,
  in_step,  // a slot's output replaces only its own input, which every pass has read by then
  unknown,  // the addresses do not tell, as behind another library's iterator
  conflict,
};

inline overlap overlap_between(const footprint& read, const footprint& written) {
  if (read.is_opaque() || written.is_opaque()) return overlap::unknown;
  if (read.lowest() >= written.end() || written.lowest() >= read.end()) return overlap::none;
  if (detail::keep_in_step(read, written)) return overlap::in_step;
  // Two sets of indices may have none in common, and a function of a record may not read the member written.
  if ((!read.in_order && !written.in_order) || (written.is_member && !read.is_member))
    return overlap::unknown;
  return detail::share_bytes(read, written) ? overlap::conflict : overlap::none;
}

template <class View, class Out>
overlap overlap_of(const View& view, const Out& out, const element_access& written, bool in_order = true) {
  overlap worst = overlap::none;
  const auto against_view = [&](const footprint& part) {
    const auto note = [&](const footprint& read) { worst = max(worst, detail::overlap_between(read, part)); };
    view.touch(in_order ? element_access{view.extent()} : detail::anywhere_in(view), note);
  };
  out.touch(written, against_view);
  return worst;
}

/// The part of `out` that a view is written to. An output iterator's end is unknown, so a filter's bound may
/// reach past it into another array.
template <class View, class Out>
element_access room_used(const View& view, const Out& out) {
  const element_access all{min(most_elements(view), out.extent()), true};
  return View::traits.dense || out.extent() != unknown_extent ? all : all.first_only();
}

/// Flattened, so that the strides of plain arrays fold away: every small write pays for this.
template <class View, class Out>
[[gnu::flatten]] bool conflicts(const View& view, const Out& out) {
  return detail::overlap_of(view, out, detail::room_used(view, out)) == overlap::conflict;
}

/// Whether a container's `room` can take the elements of `source`, which is `view` resolved. It cannot if the
/// view may read that room other than element for element.
template <class View, class Source, class Room>
bool may_reuse(const View& view, const Source& source, const Room& room) {
  return most_elements(source) <= room.extent() &&
         detail::overlap_of(view, room, {most_elements(source), true}) <= overlap::in_step;
}

/// Nothing has been written when this is thrown, so the call may be made again with other outputs.
struct overlap_error : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

[[noreturn]] inline void throw_overlap(const char* call) {
  throw_invalid<overlap_error>(
      call, "an output overlaps an input, other than element for element. Write to another range");
}

/// Throws if two ranges that one call writes overlap. Only their first `count` elements are surely written.
template <class A, class B>
WEFT_ANYWHERE void require_distinct([[maybe_unused]] const char* call, [[maybe_unused]] const A& a,
                                    [[maybe_unused]] const B& b, [[maybe_unused]] std::size_t count,
                                    [[maybe_unused]] overlap allowed = overlap::none) {
  if constexpr (!config::device_pass) {
    const std::size_t both = min(count, min(a.extent(), b.extent()));
    bool shared = false;
    const auto against_b = [&](const footprint& of_a) {
      const auto note = [&](const footprint& of_b) {
        const overlap found = detail::overlap_between(of_a, of_b);
        shared = shared || found == overlap::conflict ||
                 (found == overlap::in_step && found != allowed && detail::share_bytes(of_a, of_b));
      };
      b.touch({both, true}, note);
    };
    a.touch({both, true}, against_b);
    if (shared) throw_invalid<overlap_error>(call, "two of the ranges that it writes overlap");
  }
}

/// The same for the branches of a zip, each with those after it.
template <std::size_t First = 0, class Out>
WEFT_ANYWHERE void require_distinct_branches([[maybe_unused]] const char* call,
                                             [[maybe_unused]] const Out& out,
                                             [[maybe_unused]] std::size_t count,
                                             [[maybe_unused]] overlap allowed = overlap::none) {
  if constexpr (requires { out.template branch<0>(); } && !config::device_pass) {
    constexpr std::size_t branches = std::tuple_size_v<typename Out::value_type>;
    if constexpr (First + 1 < branches) {
      with_indices<branches - First - 1>([&](auto... i) {
        (detail::require_distinct(call, out.template branch<First>(),
                                  out.template branch<First + 1 + i.value>(), count, allowed),
         ...);
      });
      detail::require_distinct_branches<First + 1>(call, out, count, allowed);
    }
  }
}

/// Throws if writing the view to the start of `out` may overwrite unread input, or if out's branches overlap.
template <class View, class Out>
WEFT_ANYWHERE void require_apart([[maybe_unused]] const char* call, [[maybe_unused]] const View& view,
                                 [[maybe_unused]] const Out& out) {
  if constexpr (!config::device_pass) {
    if (std::is_constant_evaluated()) return;
    if (detail::conflicts(view, out)) throw_overlap(call);
    const element_access written = detail::room_used(view, out);
    detail::require_distinct_branches(call, out, (View::traits.dense ? written : written.first_only()).count);
  }
}

/// Throws if the first `count` elements of `out` share any byte with what the view reads.
template <class View, class Out>
void require_disjoint(const char* call, const View& view, const Out& out, std::size_t count) {
  if (detail::overlap_of(view, out, {min(count, out.extent()), true}, false) == overlap::conflict)
    throw_overlap(call);
}

/// Throws if `view`, which a pass goes through in order, overlaps `table`, which it indexes at random. Either
/// may be the one written: the table in a scatter, the view in a gather.
template <class View, class Table>
WEFT_ANYWHERE void require_apart_from_all([[maybe_unused]] const char* call,
                                          [[maybe_unused]] const View& view,
                                          [[maybe_unused]] const Table& table) {
  if constexpr (!config::device_pass && Table::traits.indexable) {
    if (detail::overlap_of(view, table, detail::anywhere_in(table, true)) == overlap::conflict)
      throw_overlap(call);
  }
}

}  // namespace weft::inline WEFT_ABI::detail
