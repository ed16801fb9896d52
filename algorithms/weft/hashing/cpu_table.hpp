// What a CPU thread keeps an aggregate's records in: a table that merges them, and buckets that only gather
// them.
#pragma once

#include <weft/hashing/aggregation.hpp>

namespace weft::inline WEFT_ABI::detail {

/// One thread's growing table. The records lie together, and a slot holds the number of one, plus 1.
template <class Rule>
class cpu_table {
 public:
  using record = typename Rule::record;

  explicit cpu_table(Rule rule) : rule_(std::move(rule)), slots_(std::size_t{1} << (64 - shift_)) {}

  [[nodiscard]] std::uint64_t hash(const record& r) const {
    return rule_.keys.hash(on_host{}, Rule::key_of(r));
  }
  [[nodiscard]] std::size_t size() const { return records_.size(); }

  /// Returns whether the key is new.
  WEFT_INLINE_HOST bool add(record&& r) {
    std::size_t at = hash(r) >> shift_;
    for (; slots_[at] != 0; at = (at + 1) & (slots_.size() - 1)) {
      record& held = records_[slots_[at] - 1];
      if (rule_.keys.equal(on_host{}, Rule::key_of(held), Rule::key_of(r)))
        return rule_.merge(on_host{}, held, r), false;
    }
    records_.push_back(std::move(r));
    slots_[at] = static_cast<std::uint32_t>(records_.size());
    if (4 * records_.size() > slots_.size()) grow();
    return true;
  }

  /// Calls `take(records)`, which may move from them, and leaves the table empty, with slots for as many
  /// again.
  template <class Take>
  void drain(const Take& take) {
    take(records_);
    shift_ = static_cast<unsigned>(std::countl_zero(std::uint64_t{4 * max(records_.size(), 32)}));
    records_.clear();
    slots_.assign(std::size_t{1} << (64 - shift_), 0);
  }

 private:
  [[gnu::noinline]] void grow() {
    if (records_.size() > UINT32_MAX / 2)
      throw std::length_error("weft: over 2^31 keys have hashes so alike");
    slots_.assign(std::size_t{1} << (64 - --shift_), 0);
    for (std::size_t i = 0; i < records_.size(); ++i) {
      std::size_t at = hash(records_[i]) >> shift_;
      while (slots_[at] != 0) at = (at + 1) & (slots_.size() - 1);
      slots_[at] = static_cast<std::uint32_t>(i + 1);
    }
  }

  Rule rule_;
  unsigned shift_ = 56;
  std::vector<std::uint32_t> slots_;
  std::vector<record> records_;
};

/// A list that grows by chunks, so that no record moves and little room is unused.
template <class Record>
class cpu_bucket {
 public:
  [[nodiscard]] std::size_t size() const { return in_full_ + open_.size(); }

  WEFT_INLINE_HOST void push(Record&& r) {
    if (open_.size() == open_.capacity()) open_chunk();
    // The processor does not follow as many streams as there are buckets.
    __builtin_prefetch(open_.data() + min(open_.size() + ahead, open_.capacity()), 1);
    open_.push_back(std::move(r));
  }

  /// Calls `take(record)` for each, which may move from it, and leaves the bucket empty.
  template <class Take>
  WEFT_INLINE_HOST void drain(const Take& take) {
    for (std::vector<Record>& chunk : full_) {
      for (Record& r : chunk) take(r);
    }
    for (Record& r : open_) take(r);
    full_.clear();
    open_.clear();
    in_full_ = 0;
  }

 private:
  static constexpr std::size_t ahead = ceil_div(2 * simd::line_bytes, sizeof(Record));

  [[gnu::noinline]] void open_chunk() {
    in_full_ += open_.size();
    if (!open_.empty()) full_.push_back(std::exchange(open_, {}));
    open_.reserve(max(min(in_full_, tuning::cpu_chunk_bytes / sizeof(Record)), 16));
  }

  std::vector<Record> open_;
  std::size_t in_full_ = 0;
  std::vector<std::vector<Record>> full_;
};

}  // namespace weft::inline WEFT_ABI::detail
