// An optional for the running values of scans. Its flag is a whole word, since a GPU spends instructions on
// packing and unpacking bytes.
#pragma once

#include <optional>

#include <weft/support/words.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class T>
class flagged {
 public:
  WEFT_ANYWHERE explicit operator bool() const { return present_ != 0; }
  WEFT_ANYWHERE T& operator*() { return slot_.value; }
  WEFT_ANYWHERE const T& operator*() const { return slot_.value; }

  template <class X>
  WEFT_ANYWHERE void emplace(X&& x) {
    detail::construct_at(&slot_.value, std::forward<X>(x));
    present_ = 1;
  }

 private:
  uninitialized_slot<T> slot_;
  std::uint32_t present_ = 0;
};

/// A large value gains nothing by the flag, and GCC would warn that its bytes may be uninitialised.
template <class T>
using maybe = std::conditional_t<device_element<T> && sizeof(T) <= 256, flagged<T>, std::optional<T>>;

}  // namespace weft::inline WEFT_ABI::detail
