// hash_index: the positions of each key of a range, for the joins to look up.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/hashing/index.hpp>

namespace weft::inline WEFT_ABI {

/// An index never changes, so any number of threads and queues may use it at once, and copies share its
/// memory. That lies where the policy that built it runs. HashAndEqual is empty, or the types of the user's
/// two.
template <class Key, class... HashAndEqual>
  requires(sizeof...(HashAndEqual) == 0 || sizeof...(HashAndEqual) == 2)
class hash_index {
  using keys_type = decltype(detail::keys_of<Key>(std::declval<HashAndEqual>()...));

 public:
  using key_type = Key;

  /// Indexes `keys`, which may repeat, and may be a pipeline. It waits, and does not refer to them
  /// afterwards. Keys other than numbers, enumerations and tuples of them need a hash and an equality.
  template <execution_policy Policy, source In>
    requires std::same_as<detail::value_t<In>, Key>
  hash_index(const Policy& policy, In&& keys, HashAndEqual... own)
      : memory_(std::make_shared<detail::index_memory>()),
        data_(detail::build_index(waiting(policy), views::all(keys), detail::keys_of<Key>(std::move(own)...),
                                  *memory_)) {}

  // There is no move, which would leave an index without its memory.
  hash_index(const hash_index&) = default;
  hash_index& operator=(const hash_index&) = default;

  /// The number of positions, which counts a repeated key each time.
  [[nodiscard]] std::size_t size() const { return data_.size; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  /// Whether no key repeats.
  [[nodiscard]] bool is_unique() const { return data_.runs == nullptr; }

  friend const detail::index_data<keys_type>& data_of_index(const hash_index& index) { return index.data_; }

 private:
  template <class Policy>
  static detail::own_policy<Policy> waiting([[maybe_unused]] const Policy& policy) {
    static_assert(!detail::reporting<Policy> && !detail::joining<Policy>,
                  "weft: building a hash_index waits, and has no result. Leave out .async() and .into()");
    if constexpr (std::same_as<Policy, detail::own_policy<Policy>>) {
      return policy;
    } else {
      return {};
    }
  }

  std::shared_ptr<detail::index_memory> memory_;
  detail::index_data<keys_type> data_;
};

template <execution_policy Policy, source In, class... HashAndEqual>
hash_index(const Policy&, In&&, HashAndEqual...) -> hash_index<detail::value_t<In>, HashAndEqual...>;

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
