// The joins: views that look each element's key up in a hash_index. The elements keep their order.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/hash_index.hpp>
#include <weft/hashing/join_plan.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Keys, class Proj, class V>
concept projects_to_key = bool(Keys::template takes<result_t<Proj, typename V::reference&>>);

/// `join(index[, proj])` is a step, and `join(range, index[, proj])` a view. Both borrow the index.
template <join_kind Kind>
struct join_adaptor {
  template <instance_of<hash_index> Index, std::copy_constructible Proj = std::identity>
  auto operator()(Index&& index, Proj proj = {}) const {
    static_assert(std::is_lvalue_reference_v<Index>,
                  "weft: a join borrows its hash_index, and this one is a temporary. Give it a name first");
    require_visible_result<Proj>();
    using find =
        first_position_of<std::remove_cvref_t<decltype(data_of_index(index))>, function_object_t<Proj>>;
    return adaptor(
        step<find>{box<find>({{}, data_of_index(index), detail::as_function_object(std::move(proj))})});
  }

  template <source R, instance_of<hash_index> Index, std::copy_constructible Proj = std::identity>
  auto operator()(R&& range, Index&& index, Proj proj = {}) const {
    return (*this)(std::forward<Index>(index), std::move(proj))(std::forward<R>(range));
  }

 private:
  template <class Find>
  struct step {
    box<Find> find;

    template <class V>
    WEFT_ANYWHERE join_plan<Kind, V, Find> operator()(const V& view) const {
      using keys = decltype(std::declval<Find>().index.table.keys);
      static_assert(
          projects_to_key<keys, decltype(Find::proj), V>,
          "weft: a join's element, or its projection, must be a key of the index or convert to one without "
          "loss");
      return {view, *find};
    }
  };
};

}  // namespace detail

namespace views {

/// `inner_join(index[, proj])`: (element, position) for each position at which the index has `proj(element)`.
WEFT_CONSTANT detail::join_adaptor<detail::join_kind::inner> inner_join{};
/// The same, and (element, -1) for an element that has no match. Positions are std::ptrdiff_t.
WEFT_CONSTANT detail::join_adaptor<detail::join_kind::left> left_join{};
/// The elements that have a match, each once.
WEFT_CONSTANT detail::join_adaptor<detail::join_kind::semi> semi_join{};
/// The elements that have none.
WEFT_CONSTANT detail::join_adaptor<detail::join_kind::anti> anti_join{};

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
