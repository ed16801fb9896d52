// The exceptions. They stand outside the back end's inline namespace, so any file can catch them.
#pragma once

#include <new>
#include <stdexcept>
#include <string>

#include <weft/support/meta.hpp>

namespace weft {

/// The GPU or its runtime failed, or there is none.
class device_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  device_error(const std::string& message, int status) : std::runtime_error(message), status_(status) {}

  /// The cudaError_t or hipError_t, or 0 if the runtime did not report this error.
  [[nodiscard]] int status() const noexcept { return status_; }

 private:
  int status_ = 0;
};

/// Memory for a container or for scratch could not be had. The queue stays usable.
class out_of_memory : public std::bad_alloc {
 public:
  // NOLINTNEXTLINE(bugprone-throw-keyword-missing): only holds the text
  explicit out_of_memory(const std::string& message) : message_(message) {}
  [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // copies without throwing, unlike a string
};

/// An output was too small. Nothing outside it was written, and the queue stays usable.
class capacity_error : public std::length_error {
 public:
  capacity_error(const std::string& message, std::size_t required)
      : std::length_error(message), required_(required) {}

  /// The number of elements that the output needs.
  [[nodiscard]] std::size_t required() const noexcept { return required_; }

 private:
  std::size_t required_;
};

inline namespace WEFT_ABI {
namespace detail {

/// Names the public call in progress on this thread, for the errors raised beneath it.
class call_scope : immovable {
 public:
  explicit call_scope(const char* name) : outer_(std::exchange(current(), name)) {}
  ~call_scope() { current() = outer_; }

  static const char* name() { return current(); }

  /// "weft::reduce: cause", where the cause is given as pieces of text and numbers.
  template <class... Piece>
  [[gnu::cold]] static std::string describe(Piece... cause) {
    std::string text;
    append(text, "weft");
    if (current() != nullptr) append(append(text, "::"), current());
    append(text, ": ");
    (append(text, cause), ...);
    return text;
  }

  template <class Error = std::invalid_argument, class... Piece>
  [[noreturn, gnu::cold]] static void fail(Piece... cause) {
    throw Error(describe(cause...));
  }

 private:
  // Inlined into each message, std::string's code would cost every file that makes a call time to compile.
  [[gnu::noinline]] static std::string& append(std::string& text, std::string_view piece) {
    return text += piece;
  }
  template <class Number>
    requires std::is_convertible_v<Number, double>
  [[gnu::noinline]] static void append(std::string& text, Number number) {
    append(text, std::to_string(number));
  }

  static const char*& current() {
    thread_local const char* name = nullptr;
    return name;
  }

  const char* outer_;
};

[[noreturn]] inline void throw_out_of_memory(std::size_t bytes, const char* kind) {
  call_scope::fail<out_of_memory>("no room for ", bytes, " bytes of ", kind);
}

}  // namespace detail
}  // namespace WEFT_ABI
}  // namespace weft
