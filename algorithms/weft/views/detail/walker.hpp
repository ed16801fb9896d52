// Indexing into a range without random access, such as a list.
#pragma once

#include <vector>

#include <weft/support/range_access.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Reading in order costs one step per element. Once it has had to jump backwards it saves every `gap`-th
/// iterator, so that reading in any order still takes linear time. Device code has no vector to save them in.
template <class It>
class walker {
 public:
  WEFT_ANYWHERE explicit walker(const It& first) : first_(first), here_(first) {}

  WEFT_ANYWHERE It& at(std::size_t i) {
    if constexpr (keeps_checkpoints) {
      if (i < position_ ? !steps_back || position_ - i > gap : i - position_ > gap && !checkpoints_.empty())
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
  static constexpr bool keeps_checkpoints = multi_pass<It> && !config::device_pass;
  static constexpr std::size_t gap = 8;

  void go_near(std::size_t i) {
    if (checkpoints_.empty()) checkpoints_.push_back(first_);
    while (checkpoints_.size() <= i / gap) checkpoints_.push_back(detail::advanced(checkpoints_.back(), gap));
    here_ = checkpoints_[i / gap];
    position_ = i / gap * gap;
  }

  It first_, here_;
  std::size_t position_ = 0;
  std::conditional_t<keeps_checkpoints, std::vector<It>, type_list<>> checkpoints_;
};

/// A random-access iterator needs no state.
template <random_access It>
class walker<It> {
 public:
  WEFT_ANYWHERE explicit walker(It first) : first_(std::move(first)) {}

  [[nodiscard]] WEFT_ANYWHERE It at(std::size_t i) const { return detail::advanced(first_, i); }

 private:
  It first_;
};

}  // namespace weft::inline WEFT_ABI::detail
