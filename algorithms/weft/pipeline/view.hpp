// What every view has, and how the engine talks to one. docs/architecture.md has the whole protocol.
//
// A view describes a pipeline. A slot is a position of the pipeline's source, which yields no element if a
// filter drops it. A cursor is one thread's state while a tile goes through the pipeline, and a sweep is one
// walk over that thread's slots. The engine sweeps once for each level of carries (see carry.hpp), and a last
// time for the sink, which consumes the elements.
#pragma once

#include <ranges>

#include <weft/backend/arguments.hpp>
#include <weft/pipeline/footprint.hpp>
#include <weft/support/bit_reference.hpp>
#include <weft/support/invoke.hpp>
#include <weft/support/iterator_base.hpp>

namespace weft::inline WEFT_ABI::detail {

/// What the engine may do with a view. A plan is a view that makes passes of its own, and a cut is a point
/// where a pipeline's elements are stored in scratch. Resolving a view carries out both.
struct view_traits {
  int depth = 0;                  // levels of carries that must be settled before the elements are known
  int mask_depth = 0;             // ... before it is known which slots hold one
  bool dense = true;              // element i is in slot i, so the size is known
  bool indexable = true;          // has at(site, i) and slice(first, count)
  bool leaf = false;              // has no cursor of its own: the tile loads it by index
  bool in_memory = false;         // reads a contiguous column
  bool on_device = false;         // the type says that it reads device memory
  bool on_host = false;           // the type says that the host can index it
  bool may_read_host = false;     // it may read host data, which a GPU call copies to the device
  bool stores = false;            // resolving it makes passes: it has a plan or a cut
  bool carries = false;           // it has carries, perhaps beneath a plan or a cut
  bool concurrent = true;         // several threads may use it at once
  bool forks = false;             // a branch of a zip has a carry, so its branches may read the same memory
  bool masked = false;            // a cursor keeps a bit for each slot
  bool grouping_matters = false;  // a carry depends on how its operands are grouped, as a float sum does
  bool flushes = false;           // elements may follow the last slot: the groups still open there
  int surplus = 0;                // how many more elements than slots there can be
  int expansions = 0;             // expansions in it, each of which needs a load-balancing search
  bool deferred = false;          // reads the result of a call that has not been waited for
  bool planned = false;           // the extent is unknown until the engine has rebuilt it
  bool device_sized = false;      // extent() is only a bound; a kernel gets the true one from live()
  bool unbounded = false;         // ... and that bound may be unknown_extent
  bool ends = false;              // a cursor can tell that no later slot yields anything: see is_finished()
  bool open_ended = false;        // ... and where that happens depends on the data, as in take_while
  bool tapped = false;            // it is a branch of a fork, which feeds it: see sinks/several.hpp

  /// These traits, for a view whose elements only a cursor can give.
  [[nodiscard]] constexpr view_traits swept() const {
    view_traits t = *this;
    t.indexable = t.leaf = t.on_host = false;
    return t;
  }

  /// These traits, for a view that also reads a view with the traits `other`.
  [[nodiscard]] constexpr view_traits reading(const view_traits& other) const {
    view_traits t = *this;
    t.on_device = on_device || other.on_device;
    t.may_read_host = may_read_host || other.may_read_host;
    t.stores = stores || other.stores;
    t.carries = carries || other.carries;
    t.concurrent = concurrent && other.concurrent;
    t.deferred = deferred || other.deferred;
    t.expansions = expansions + other.expansions;
    return t;
  }
};

template <class... V>
constexpr view_traits traits_of_reading(view_traits t) {
  ((t = t.reading(V::traits)), ...);
  return t;
}

/// The traits of a view that the engine replaces by another, once it has made some passes over the views V.
template <class... V>
constexpr view_traits planned_traits(bool dense) {
  view_traits own;  // nvcc 12.0 would drop some of these from a designated initializer
  own.dense = dense;
  own.indexable = false;
  own.stores = true;
  own.planned = !dense;
  return traits_of_reading<V...>(own);
}

/// The same for a plan in which an element's result depends on the other elements.
template <class... V>
constexpr view_traits carrying_plan_traits(bool dense) {
  view_traits t = planned_traits<V...>(dense);
  t.carries = true;
  return t;
}

inline constexpr std::size_t unknown_extent = PTRDIFF_MAX;

/// The slots that one chunk of a pass over host data reads. No chunk reads more than `most`.
struct window {
  std::size_t first = 0, count = 0, most = 0;

  static constexpr window everything() { return {0, unknown_extent, unknown_extent}; }
  [[nodiscard]] constexpr bool is_everything() const { return most == unknown_extent; }

  /// The part of it that lies below `extent`.
  [[nodiscard]] constexpr window within(std::size_t extent) const {
    const std::size_t start = min(first, extent);
    return {start, min(count, extent - start), most};
  }
  /// The window in a source that has `size` slots for each of these, the first `used` of which are read.
  [[nodiscard]] constexpr window spread(std::size_t size, std::size_t used) const {
    if (most > unknown_extent / size) return everything();
    return {first * size, count == 0 ? 0 : (count - 1) * size + used, most * size};
  }
};

/// The true number of slots. If the view is device-sized, only a kernel may ask.
template <class V>
WEFT_ANYWHERE std::size_t live_extent(const V& view) {
  if constexpr (V::traits.device_sized) {
    return view.live();
  } else {
    return view.extent();
  }
}

template <class V>
WEFT_ANYWHERE std::size_t most_elements(const V& view) {
  if constexpr (V::traits.ends) {
    return view.most_yielded();
  } else {
    return view.extent() == 0 ? 0 : min(view.extent() + V::traits.surplus, unknown_extent);
  }
}

/// After a sweep of V's cursor: whether no later slot can change the result. The pass may then end at any
/// later slot, as if the source ended there.
template <class V, class Cursor>
WEFT_ANYWHERE bool is_finished([[maybe_unused]] const Cursor& cursor) {
  if constexpr (V::traits.ends) {
    return cursor.finished();
  } else {
    return false;
  }
}

/// Whether a call may return at once. An empty deferred range may still have its call's error to report.
template <class V>
WEFT_ANYWHERE bool is_surely_empty(const V& view) {
  return view.extent() == 0 && !V::traits.deferred;
}

/// V's elements are references, through which the originals may be changed.
template <class V>
concept refers = !std::same_as<typename V::reference, typename V::value_type>;

/// A random access: any of the view's elements may be used at any slot.
template <class V>
element_access anywhere_in(const V& view, bool writes = false) {
  return {view.extent() == unknown_extent ? 1 : view.extent(), writes, false};
}

/// Lists the footprints of a view that a pass indexes. A view that must be stored before it can be indexed
/// has none, since the pass reads the stored copy.
template <class V, class F>
void touch_anywhere([[maybe_unused]] const V& view, [[maybe_unused]] F& f) {
  if constexpr (V::traits.indexable || V::traits.planned || V::traits.deferred)
    view.touch(detail::anywhere_in(view), f);
}

/// The host knows V's size, and any part of V is a view too.
template <class V>
concept sliceable = V::traits.indexable && !V::traits.device_sized;

/// A dense plan that can write straight to the output: `write_to(engine, out)` takes a resolved one.
template <class V>
concept self_writing = requires { requires V::writes_itself; };

/// Writes such a plan to scratch, for when it is the source of another view.
template <class Engine, self_writing V>
auto written_to_scratch(const Engine& engine, const V& view, const typename V::value_type& sample) {
  auto room = engine.room_for(view.extent(), sample);
  if (view.extent() != 0) view.write_to(engine, room);
  return room;
}

/// A plan that finds its length as it writes, such as a merge. Once rebuilt it has `launch(work, out, length
/// cell)` for a GPU and `write(engine, out)`, which returns the length, for the CPU. Both stop at out's end.
template <class V>
concept self_counting = requires { requires V::counts_itself; };

/// The slot after the last. Only a cursor whose view flushes is given it.
struct past_end {};

/// A bound on the elements that it yields, which are at most one for each level of carries.
inline constexpr std::size_t most_flushed = 64;

/// What a sweep is for. The last sweep's purposes are bits, since several sinks may share it.
enum class purpose : unsigned {
  carry = 0,    // totals the carries of one level; the others are for the last sweep
  read = 1,     // the sink takes values
  visit = 3,    // the sink may change the elements, so it needs references to the originals
  compact = 5,  // the sink writes over the tile while it sweeps
};

constexpr purpose operator|(purpose a, purpose b) {
  return static_cast<purpose>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

/// One walk over a thread's slots, with the carries below Level known. Site is on_host or on_device.
template <class Site, int Level, purpose Purpose>
struct sweep {
  using site = Site;
  static constexpr int level = Level;
  static constexpr bool last = Purpose != purpose::carry;
  static constexpr bool references = (Purpose | purpose::visit) == Purpose;
  static constexpr bool overwrites = (Purpose | purpose::compact) == Purpose;
};

/// The level of a sweep that does everything at once, because one thread meets all the elements in order.
inline constexpr int only_level = -1;

template <class V, class Tile>
struct own_cursor {
  using type = typename V::template cursor<Tile>;
};
template <class V, class Tile>
  requires(V::traits.leaf)
struct own_cursor<V, Tile> {
  using type = typename Tile::template leaf<V>;
};
/// An engine specialises this where it has a better cursor than the view's own.
template <class V, class Tile>
struct cursor_of : own_cursor<V, Tile> {};
template <class V, class Tile>
using cursor_t = typename cursor_of<V, Tile>::type;

/// What a cursor gives its source as `next`: it calls `cursor.receive(sweep, slot, element, next)`. A
/// lambda's name would spell Next twice, so debug information would double with every view in a pipeline.
template <class Cursor, class Sweep, class Slot, class Next>
struct receiver {
  Cursor* cursor;
  Slot slot;
  Next& next;

  template <class X>
  WEFT_ANYWHERE void operator()(X&& x) const {
    cursor->receive(Sweep{}, slot, std::forward<X>(x), next);
  }
};

template <class Cursor, class Sweep, class Slot, class Next>
WEFT_ANYWHERE receiver<Cursor, Sweep, Slot, Next> received_by(Cursor* cursor, Sweep /*s*/, Slot slot,
                                                              Next& next) {
  return {cursor, slot, next};
}

struct ignore {
  template <class X>
  WEFT_ANYWHERE void operator()(const X& /*x*/) const {}
};

/// How an argument of type X travels inside a tuple: small values are copied, so that an output may overwrite
/// the place they came from.
template <class Sweep, class X>
using carried_t =
    std::conditional_t<std::is_lvalue_reference_v<X> && (Sweep::references || !device_element<owned_t<X>>), X,
                       std::remove_cvref_t<X>>;

template <class R>
using member_reference_t = std::conditional_t<std::is_lvalue_reference_v<R>, R, std::remove_cvref_t<R>>;

struct view_tag : std::ranges::view_base {
  /// Lists no footprints (see footprint.hpp). That is right for a view that reads no memory, or has stored
  /// all that it needs before anything is written.
  template <class F>
  static void touch(const element_access& /*at*/, F& /*f*/) {}
};

/// The base of a range of groups, which is not a view until a per-group view is applied to it.
struct groups_tag {};

template <class G>
concept grouping = std::derived_from<std::remove_cvref_t<G>, groups_tag>;

template <class V>
concept pipeline = std::derived_from<V, view_tag>;

/// Holds its own copy of the view, so it does not dangle when that goes.
template <class V>
class view_iterator : public iterator_base<view_iterator<V>, std::ptrdiff_t> {
 public:
  using value_type = typename V::value_type;
  using reference = typename V::reference;

  view_iterator() = default;
  WEFT_ANYWHERE view_iterator(const V& view, std::size_t index)
      : iterator_base<view_iterator, std::ptrdiff_t>(static_cast<std::ptrdiff_t>(index)), view_(view) {}

  WEFT_ANYWHERE reference operator*() const { return (*view_)[index()]; }

  friend WEFT_ANYWHERE decltype(auto) iter_move(const view_iterator& it)
    requires(instance_of<reference, tuple> && !std::is_reference_v<reference>)
  {
    return detail::as_movable(*it);
  }

  /// The `count` elements from here on, or as many as there are.
  [[nodiscard]] WEFT_ANYWHERE V rest(std::size_t count) const {
    return view_->slice(index(), min(count, view_->extent() - index()));
  }

 private:
  [[nodiscard]] WEFT_ANYWHERE std::size_t index() const { return static_cast<std::size_t>(this->position_); }

  std::optional<V> view_;
};

template <class Derived>
class view_interface : public view_tag {
 public:
  template <class V = Derived>
    requires(V::traits.dense)
  [[nodiscard]] WEFT_ANYWHERE std::size_t size() const {
    return self().extent();
  }
  template <class V = Derived>
    requires(V::traits.dense)
  [[nodiscard]] WEFT_ANYWHERE bool empty() const {
    return self().extent() == 0;
  }

  /// These read the data where they are called: on the host, it must be host data.
  template <class V = Derived>
    requires(V::traits.indexable)
  WEFT_ANYWHERE typename V::reference operator[](std::size_t i) const {
    return self().at(on_host{}, i);
  }
  template <class V = Derived>
    requires(V::traits.indexable)
  [[nodiscard]] WEFT_ANYWHERE view_iterator<V> begin() const {
    return {self(), 0};
  }
  template <class V = Derived>
    requires(V::traits.indexable)
  [[nodiscard]] WEFT_ANYWHERE view_iterator<V> end() const {
    return {self(), self().extent()};
  }

 protected:
  view_interface() = default;

 private:
  [[nodiscard]] WEFT_ANYWHERE const Derived& self() const { return static_cast<const Derived&>(*this); }
};

/// The base of a view that has the slots of one source, V.
template <class Derived, class V>
class step_view : public view_interface<Derived> {
 public:
  using columns = typename V::columns;

  [[nodiscard]] WEFT_ANYWHERE const V& inner() const { return base_; }
  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return base_.extent(); }
  [[nodiscard]] WEFT_ANYWHERE std::size_t live() const { return base_.live(); }
  [[nodiscard]] WEFT_ANYWHERE std::size_t most_yielded() const { return most_elements(base_); }

  template <class F>
  void touch(const element_access& at, F& f) const {
    base_.touch(at.whole(), f);
  }

 protected:
  WEFT_ANYWHERE explicit step_view(V base) : base_(std::move(base)) {}

 private:
  V base_;
};

}  // namespace weft::inline WEFT_ABI::detail

// nvcc 12.0 drops the qualifier from a specialisation that stands outside the namespace.
namespace std::ranges {
template <weft::detail::pipeline V>
inline constexpr bool enable_borrowed_range<V> = V::traits.indexable;
}  // namespace std::ranges
