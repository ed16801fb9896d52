// An exception as bytes that other ranks can throw again.
#pragma once

#include <array>
#include <cstdio>
#include <tuple>

#include <weft/support/errors.hpp>
#include <weft/support/tuple.hpp>

namespace weft::inline WEFT_ABI::detail {

class remote_error {
 public:
  /// Captures the exception being handled. It allocates nothing, since memory may be what ran out.
  static remote_error current() noexcept {
    remote_error error;
    try {
      throw;
    } catch (const std::exception& e) {
      error.set_message(e.what());
      with_indices<kind_count>([&](auto... i) {
        static_cast<void>(
            ((error.kind_ = i.value, dynamic_cast<const kind<i.value>*>(&e) != nullptr) || ...));
      });
      if (const auto* of_device = dynamic_cast<const device_error*>(&e)) error.status_ = of_device->status();
    } catch (...) {
      error.set_message("something was thrown that is no std::exception");
    }
    return error;
  }

  /// Throws the most derived of `kinds` that the original exception was. `required` is for a capacity_error.
  [[noreturn]] void raise(int rank, std::size_t required) const {
    const std::string message = message_.data() + (", on rank " + std::to_string(rank));
    if (kind_ == 0) throw capacity_error(message, required);
    if (kind_ == 1) throw device_error(message, status_);
    if (kind_ == 2) throw out_of_memory(message);
    with_indices<kind_count - 3>([&](auto... i) { (raise_if<i.value + 3>(message), ...); });
    throw std::runtime_error(message);
  }

 private:
  // The first match wins, so each type is listed before its bases.
  using kinds = std::tuple<capacity_error, device_error, std::bad_alloc, std::invalid_argument,
                           std::domain_error, std::length_error, std::out_of_range, std::logic_error,
                           std::range_error, std::overflow_error, std::underflow_error, std::runtime_error>;
  static constexpr std::size_t kind_count = std::tuple_size_v<kinds>;
  template <std::size_t I>
  using kind = std::tuple_element_t<I, kinds>;

  template <std::size_t I>
  void raise_if(const std::string& message) const {
    if (kind_ == I) throw kind<I>(message);
  }

  void set_message(const char* text) { std::snprintf(message_.data(), message_.size(), "%s", text); }

  std::size_t kind_ = kind_count - 1;
  int status_ = 0;
  std::array<char, 1012> message_{};
};

}  // namespace weft::inline WEFT_ABI::detail
