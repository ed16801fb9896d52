// Several sinks as one. A fork sweeps its source once, and feeds each element to a branch for each sink. A
// branch is an ordinary pipeline, whose source is a tap. Its levels of carries follow those of the source.
#pragma once

#include <weft/pipeline/sink.hpp>
#include <weft/support/maybe.hpp>
#include <weft/support/short_named.hpp>
#include <weft/views/zip.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The sweep that a branch is given. `(*feed)(next)` calls `next` with the source's elements at the slot.
template <class Sweep, int Level, class Feed = ignore>
struct fed_sweep : Sweep {
  static constexpr int level = Level;

  const Feed* feed = nullptr;
};

/// To its branch, a tap looks like a filtered range. So every step takes the form that goes by carries.
template <class Value, class Reference>
class tap_view : public view_interface<tap_view<Value, Reference>> {
 public:
  using value_type = Value;
  using reference = Reference;
  using columns = type_list<>;
  static constexpr view_traits traits{.dense = false, .indexable = false, .flushes = true, .tapped = true};

  explicit tap_view(std::size_t most) : most_(most) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return most_; }
  template <class Map>
  WEFT_ANYWHERE tap_view rebuild(Map& /*map*/) const {
    return *this;
  }

  template <class Tile>
  class cursor : public branches<> {
   public:
    WEFT_ANYWHERE cursor(const tap_view& view, Tile& tile) : branches<>(view, tile, 0) {}

    template <class Sweep, class Slot, class Next>
    WEFT_ANYWHERE void push(Sweep s, Slot /*slot*/, Next&& next) {
      (*s.feed)([&](auto&& x) {
        if constexpr (Sweep::level == 0 && !Sweep::last) ++fed_;
        next(std::forward<decltype(x)>(x));
      });
    }
    template <class Sweep, class Slot>
    WEFT_ANYWHERE void probe(Sweep s, Slot slot) {
      if constexpr (Sweep::level == 0) push(s, slot, ignore{});
    }

    /// A stage that counts elements asks its source's mask only for that count.
    [[nodiscard]] WEFT_ANYWHERE const cursor& mask() const { return *this; }
    [[nodiscard]] WEFT_ANYWHERE unsigned count() const { return fed_; }

   private:
    unsigned fed_ = 0;
  };

 private:
  std::size_t most_;
};

/// An element of branch I.
template <std::size_t I, class X>
struct for_sink {
  static constexpr std::size_t sink = I;
  X&& x;
};

/// Yields a for_sink for each element of each branch. The branches whose bits are set in Late may change the
/// element, so they get it after the others.
template <class V, std::uint32_t Late, class... Branch>
class fork_view : public step_view<fork_view<V, Late, Branch...>, V> {
  static constexpr int first_level = V::traits.depth;

 public:
  using value_type = typename V::value_type;
  using reference = typename V::reference;
  static constexpr view_traits traits = [] {
    view_traits t = traits_of_reading<Branch...>(V::traits.swept());
    t.depth += std::max({Branch::traits.depth...});
    t.surplus += std::max({Branch::traits.surplus...});
    t.masked = (t.masked || ... || Branch::traits.masked);
    t.grouping_matters = (t.grouping_matters || ... || Branch::traits.grouping_matters);
    t.dense = false;
    t.flushes = true;
    return t;
  }();

  WEFT_ANYWHERE explicit fork_view(V base, Branch... branch)
      : fork_view::step_view(std::move(base)), branches_(std::move(branch)...) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t most_yielded() const {
    return min(most_elements(this->inner()) + traits.surplus, unknown_extent);
  }

  [[nodiscard]] const tuple<Branch...>& branch_views() const { return branches_; }

  /// The same fork over `source`, with each branch replaced by `map(its number, branch)`.
  template <class Source, class Map>
  WEFT_ANYWHERE auto over(const Source& source, const Map& map) const {
    return with_indices<sizeof...(Branch)>([&](auto... i) {
      return fork_view<Source, Late, decltype(map(i, weft::get<i.value>(branches_)))...>(
          source, map(i, weft::get<i.value>(branches_))...);
    });
  }
  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    return over(map(this->inner()), [&](auto /*i*/, const auto& branch) { return map(branch); });
  }

  template <class Tile>
  class cursor : public cursor_t<V, Tile> {
    using base = cursor_t<V, Tile>;
    template <class Sweep, class Feed = ignore>
    using fed = fed_sweep<Sweep, Sweep::level == only_level ? only_level : Sweep::level - first_level, Feed>;

   public:
    WEFT_ANYWHERE cursor(const fork_view& view, Tile& tile)
        : base(view.inner(), tile), branches_(view.branches_, tile) {}

    template <std::size_t I>
    WEFT_ANYWHERE auto& branch() {
      return branches_.template get<I>();
    }
    template <int Level>
    WEFT_ANYWHERE auto carriers() {
      return detail::concat(base::template carriers<Level>(),
                            branches_.template carriers<Level - first_level>());
    }

    template <class Sweep>
    WEFT_ANYWHERE void begin(Sweep s) {
      base::begin(s);
      if constexpr (Sweep::last || Sweep::level >= first_level) branches_.begin(fed<Sweep>{});
    }
    template <class Sweep, class Slot>
    WEFT_ANYWHERE void probe(Sweep s, Slot slot) {
      if constexpr (Sweep::level < first_level) {
        base::probe(s, slot);
      } else {
        with_feed(s, slot, [&](auto with) { branches_.probe(with, slot); });
      }
    }
    template <class Sweep, class Slot, class Next>
    WEFT_ANYWHERE void push(Sweep s, Slot slot, Next&& next) {
      with_feed(s, slot, [&](auto with) {
        with_indices<sizeof...(Branch)>([&](auto... i) {
          (push_branch<i.value, 0>(with, slot, next), ...);
          (push_branch<i.value, 1>(with, slot, next), ...);
        });
      });
    }

   private:
    template <std::size_t I, unsigned Turn, class Fed, class Slot, class Next>
    WEFT_ANYWHERE void push_branch([[maybe_unused]] Fed with, [[maybe_unused]] Slot slot, Next& next) {
      if constexpr ((Late >> I & 1U) == Turn) {
        const auto tag = [&next]<class X>(X&& x) { next(for_sink<I, X>{std::forward<X>(x)}); };
        branch<I>().push(with, slot, detail::short_named(tag));
      }
    }

    // Calls `use(fed sweep)` for the slot's element. A deterministic stage must be told of an empty slot too.
    template <class Sweep, class Slot, class Use>
    WEFT_ANYWHERE void with_feed(Sweep s, Slot slot, const Use& use) {
      [[maybe_unused]] bool empty = true;
      base::push(s, slot, [&]<class X>(X&& x) {
        using passed = std::conditional_t<std::is_lvalue_reference_v<X>, X, std::remove_cvref_t<X>>;
        carried_t<Sweep, X> own = std::forward<X>(x);  // a sink may overwrite the original
        const auto feed = detail::short_named([&own](const auto& next) { next(static_cast<passed>(own)); });
        use(fed<Sweep, decltype(feed)>{{}, &feed});
        empty = false;
      });
      if constexpr (Tile::tree_levels > 0) {
        const ignore nothing;
        if (empty) use(fed<Sweep>{{}, &nothing});
      }
    }

    // A branch flushes as it is pushed, so it must get all that the source flushes in one push.
    template <class Sweep, class Use>
    WEFT_ANYWHERE void with_feed([[maybe_unused]] Sweep s, [[maybe_unused]] past_end slot, const Use& use) {
      std::array<maybe<value_type>, V::traits.flushes ? first_level : 0> flushed{};
      if constexpr (V::traits.flushes) {
        std::size_t count = 0;
        base::push(s, slot, [&](auto&& x) { flushed[count++].emplace(std::forward<decltype(x)>(x)); });
      }
      const auto feed = detail::short_named([&]([[maybe_unused]] const auto& next) {
        if constexpr (V::traits.flushes) {
          for (const auto& x : flushed) {
            if (x) next(value_type(*x));
          }
        }
      });
      use(fed<Sweep, decltype(feed)>{{}, &feed});
    }

    branches<cursor_t<Branch, Tile>...> branches_;
  };

 private:
  tuple<Branch...> branches_;
};

template <class... Sink>
struct several_sink : sink_base {
  using carry = std::tuple<typename Sink::carry...>;
  static constexpr purpose needs = (Sink::needs | ...);
  static constexpr bool changes = needs == purpose::visit;
  static constexpr bool concurrent = (Sink::concurrent && ...);
  static constexpr bool may_write_host = (Sink::may_write_host || ...);

  std::tuple<Sink...> sinks;

  template <bool Dense, class Map>
  auto with_outputs(const Map& map) const {
    return std::apply(
        [&](const auto&... sink) {
          return several_sink<std::decay_t<decltype(detail::with_outputs<false>(sink, map))>...>{
              {}, {detail::with_outputs<false>(sink, map)...}};
        },
        sinks);
  }

  [[nodiscard]] carry seed() const {
    return std::apply([](const auto&... sink) { return carry(sink.seed()...); }, sinks);
  }
  template <std::size_t I, class X>
  void absorb(on_host site, carry& all, const for_sink<I, X>& element) const {
    std::get<I>(sinks).absorb(site, std::get<I>(all), static_cast<X&&>(element.x));
  }
  [[nodiscard]] auto result(on_host site, carry all) const {
    return with_indices<sizeof...(Sink)>([&](auto... i) {
      return detail::results_of(std::get<i.value>(sinks).result(site, std::move(std::get<i.value>(all)))...);
    });
  }
};

}  // namespace weft::inline WEFT_ABI::detail
