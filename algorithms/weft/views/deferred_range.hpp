// deferred_range: the part of an output that an asynchronous call writes, usable before the call has ended.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/memory/deferred.hpp>
#include <weft/views/detail/limit.hpp>

namespace weft::inline WEFT_ABI {

/// A source for later calls, whose length stays on the device. If Sized, the host already knows the length,
/// so the range also works where a length is needed up front. Copies refer to the same call.
template <class It, bool Sized = false>
class deferred_range : public detail::view_tag {
  using part = decltype(detail::view_at(std::declval<It>(), 0));

 public:
  using value_type = typename part::value_type;
  using reference = typename part::reference;
  using columns = detail::type_list<>;
  static constexpr detail::view_traits traits =
      detail::planned_traits<part>(Sized).reading(detail::view_traits{.deferred = true});

  deferred_range() = default;
  deferred_range(It first, detail::deferred_length length) : first_(first), length_(std::move(length)) {}
  template <bool Known>
    requires(Known && !Sized)
  deferred_range(const deferred_range<It, Known>& other) : deferred_range(other.first_, other.length_) {}

  /// Waits, and throws what the call, or one that it depends on, would have thrown.
  subrange<It> get() const { return {first_, detail::advanced(first_, length_.get())}; }

  /// A pointer to the elements, for later kernels in the call's queue. Keep this object until they have run.
  [[nodiscard]] auto* data() const
    requires detail::is_span<part>
  {
    return detail::view_at(first_, 0).data();
  }
  /// A pointer to the length, on the same conditions. If the output overflowed, the length is its capacity.
  [[nodiscard]] std::size_t* size_ptr() const { return length_.data(); }

  [[nodiscard]] std::size_t extent() const {
    if (!call_of(length_)) throw std::invalid_argument("weft::deferred_range: this is the result of no call");
    return length_.most;
  }

  template <class Map>
  auto rebuild(Map& map) const {
    if constexpr (std::remove_reference_t<decltype(map.engine())>::waits) {
      return map(detail::view_at(first_, length_.get()));
    } else {
      const auto whole = map(detail::view_at(first_, extent()));
      map.engine().depend_on(call_of(length_));
      if constexpr (Sized) {
        return whole;
      } else {
        const auto* length = map.engine().work().record_of(*call_of(length_), record_of(length_));
        return detail::limited(whole, map.engine().length_in(length));
      }
    }
  }

  template <class F>
  void touch(const detail::element_access& at, F& f) const {
    detail::view_at(first_, extent()).touch(Sized ? at : at.first_only(), f);
  }

 private:
  template <class, bool>
  friend class deferred_range;

  It first_{};
  detail::deferred_length length_;
};

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
