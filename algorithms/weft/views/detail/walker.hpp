// Reaches any position of a range whose iterator cannot jump, such as a list.
#pragma once

#include <vector>

#include <weft/support/range_access.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Positions in order cost a step each. Once it is sent back, it notes every few iterators on its way, so
/// that an algorithm that reads in any order still takes linear time. A kernel has no room for such notes.
template <class It>
class walker {
 public:
  WEFT_ANYWHERE explicit walker(const It& first) : first_(first), here_(first) {}

  WEFT_ANYWHERE It& at(std::size_t i) {
    if constexpr (takes_notes) {
      if (i < position_ ? !steps_back || position_ - i > gap : i - position_ > gap && !notes_.empty())
        go_near(i);
    }
    if constexpr (steps_back) {
      for (; position_ > i; --position_) --here_;
    } else if (i < position_) {
      here_ = first_;
      position_ = 0;
    }
    for (; position_ < i; ++position_) ++here_;
    return here_;
  }

 private:
  static constexpr bool steps_back = std::bidirectional_iterator<It>;
  static constexpr bool takes_notes = multi_pass<It> && !config::device_pass;
  static constexpr std::size_t gap = 8;

  void go_near(std::size_t i) {
    if (notes_.empty()) notes_.push_back(first_);
    while (notes_.size() <= i / gap) notes_.push_back(detail::advanced(notes_.back(), gap));
    here_ = notes_[i / gap];
    position_ = i / gap * gap;
  }

  It first_, here_;
  std::size_t position_ = 0;
  std::conditional_t<takes_notes, std::vector<It>, type_list<>> notes_;
};

/// The same for an iterator that can jump.
template <jumps It>
class walker<It> {
 public:
  WEFT_ANYWHERE explicit walker(It first) : first_(std::move(first)) {}

  [[nodiscard]] WEFT_ANYWHERE It at(std::size_t i) const { return detail::advanced(first_, i); }

 private:
  It first_;
};

}  // namespace weft::inline WEFT_ABI::detail
