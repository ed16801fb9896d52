// views::transform: a function of each element.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/adaptor.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// An internal function that indexes other views, which are rebuilt with the pipeline (lookup.hpp).
template <class F>
concept reads_tables = wrapper<F> && requires { F::table_traits; };

/// An internal function whose result is passed on as it is, since any references in it outlive the argument.
template <class F>
concept keeps_references = wrapper<F> && requires { requires F::keeps_references; };

/// An internal function that lists which parts of its source V, and of other memory, it accesses.
template <class F, class V, class Visit>
concept knows_footprints = wrapper<F> && requires(F& f, const V& view, const element_access& at,
                                                  Visit& visit) { f.touch(view, at, visit); };

/// F is known to cost no more than fetching its result would.
template <class F>
concept trivial_function =
    (wrapper<F> && !requires { requires F::may_be_costly; }) || std::is_member_pointer_v<F> ||
    instance_of<F, std::negate> || instance_of<F, std::logical_not> || requires { requires F::is_trivial; };

/// Whether F is a pointer to a data member, applied to elements of V that are lvalues.
template <class F, class V>
inline constexpr bool projects_member = false;
template <class Member, class V>
inline constexpr bool projects_member<member_pointer<Member, typename V::value_type>, V> =
    std::is_lvalue_reference_v<typename V::reference>;

/// Restricts an access to the bytes of `member`, so that different members do not count as overlapping.
template <class Member, class Class>
element_access only_member(element_access at, const member_pointer<Member, Class>& member) {
  alignas(Class) std::byte room[sizeof(Class)]{};
  const auto* part = std::addressof(reinterpret_cast<const Class*>(room)->*member.pointer);
  at.member_offset += reinterpret_cast<std::uintptr_t>(part) - reinterpret_cast<std::uintptr_t>(room);
  if (at.member_bytes == 0) at.member_bytes = sizeof(Member);
  return at;
}

/// The value type of F's result for an element of V. F can name it as `value_for`, if its result is a proxy.
template <class F, class V>
struct mapped_value {
  using type = owned_t<result_t<F, typename V::reference>>;
};
template <wrapper F, class V>
  requires requires { typename F::template value_for<V>; }
struct mapped_value<F, V> {
  using type = typename F::template value_for<V>;
};

template <class V, class F>
class transform_view : public step_view<transform_view<V, F>, V> {
  using result = result_t<F, typename V::reference>;

  // Whether F is applied while the tile loads, when neighbouring threads take neighbouring elements. A
  // function that reads no column probably indexes memory itself, and those reads then coalesce. A member
  // pointer applied later would force the element out of registers. Many columns would leave a thread few
  // slots.
  static constexpr bool loaded =
      V::traits.indexable && (!V::traits.in_memory || instance_of<F, member_pointer> ||
                              std::is_member_pointer_v<F> || reads_tables<F> || (V::columns::size > 4));

 public:
  using value_type = typename mapped_value<F, V>::type;
  using reference = std::conditional_t<keeps_references<F> || std::same_as<result, bit_reference> ||
                                           (std::is_lvalue_reference_v<result> &&
                                            std::is_lvalue_reference_v<typename V::reference>),
                                       result, value_type>;
  using columns = std::conditional_t<loaded, type_list<value_type>, typename V::columns>;
  using function_type = F;
  static constexpr view_traits traits = [] {
    view_traits t = V::traits;
    t.leaf = loaded;
    t.on_host = false;  // the function may read device memory
    t.in_memory = t.in_memory && !loaded;
    t.concurrent = t.concurrent && !refers_to_bits<result>;
    if constexpr (reads_tables<F>) t = t.reading(F::table_traits);
    return t;
  }();

  WEFT_ANYWHERE transform_view(V base, F f) : transform_view::step_view(std::move(base)), f_(std::move(f)) {}

  [[nodiscard]] WEFT_ANYWHERE F& function() const { return *f_; }
  template <class Site>
  WEFT_ANYWHERE reference at(Site site, std::size_t i) const {
    return detail::invoke(site, *f_, this->inner().at(site, i));
  }
  [[nodiscard]] WEFT_ANYWHERE transform_view slice(std::size_t first, std::size_t count) const {
    return {this->inner().slice(first, count), *f_};
  }
  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    if constexpr (reads_tables<F> && requires { map.engine(); }) {
      return transform_view<decltype(map(this->inner())), decltype((*f_).rebuild(map, this->inner()))>{
          map(this->inner()), (*f_).rebuild(map, this->inner())};
    } else {
      return transform_view<decltype(map(this->inner())), F>(map(this->inner()), *f_);
    }
  }

  template <class Visit>
  void touch(const element_access& at, Visit& visit) const {
    if constexpr (knows_footprints<F, V, Visit>) {
      (*f_).touch(this->inner(), at, visit);
    } else if constexpr (projects_member<F, V>) {
      this->inner().touch(detail::only_member(at, *f_), visit);
    } else if (!at.writes) {  // the addresses that the function returns are unknown until the pass
      this->inner().touch(at.whole(), visit);
    }
  }

  template <class Tile>
  class cursor : public cursor_t<V, Tile> {
    using base = cursor_t<V, Tile>;

   public:
    WEFT_ANYWHERE cursor(const transform_view& view, Tile& tile) : base(view.inner(), tile), f_(&*view.f_) {}

    template <class Sweep, class Slot, class Next>
    WEFT_ANYWHERE void push(Sweep s, Slot slot, Next&& next) {
      base::push(s, slot, detail::received_by(this, s, slot, next));
    }
    template <class Sweep, class Slot, class X, class Next>
    WEFT_ANYWHERE void receive(Sweep /*s*/, Slot /*slot*/, X&& x, Next& next) {
      next(detail::invoke(typename Sweep::site{}, *f_, std::forward<X>(x)));
    }

   private:
    F* f_;
  };

 private:
  box<F> f_;
};

}  // namespace detail

namespace views {

/// `f(element)` for each element. `f` must be pure: it may not run if nothing needs its result, and
/// docs/views.md says where it runs more than once. The view is writable where `f` returns a reference, as a
/// pointer to a data member does.
template <source R, callable<detail::reference_t<R>> F>
WEFT_ANYWHERE auto transform(R&& range, F f) {
  detail::require_visible_result<F>();
  auto base = views::all(std::forward<R>(range));
  if constexpr (std::same_as<F, std::identity>) {
    return base;
  } else {
    return detail::transform_view<decltype(base), detail::function_object_t<F>>(
        std::move(base), detail::as_function_object(std::move(f)));
  }
}

template <source R>
auto transform(R&& /*range*/, detail::any_argument /*f*/) {
  static_assert(
      detail::never<R>,
      "weft: the function of a transform must take one element, or the members of one that is a tuple");
}

template <std::copy_constructible F>
WEFT_ANYWHERE auto transform(F f) {
  return detail::adaptor([f](const auto& view) { return views::transform(view, f); });
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
