// One rank's state during a call across ranks: its local policy, the call's temporary memory, and the
// transfers between that memory and other ranks.
#pragma once

#include <memory>
#include <optional>

#include <weft/engine/write.hpp>
#include <weft/mpi/communicator.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class T>
constexpr void require_sendable() {
  static_assert(device_element<T>,
                "weft: what goes from rank to rank needs a trivial copy constructor and destructor");
}

/// Local is this rank's policy, with any .into() target removed.
template <class Local>
class joint_call {
 public:
  static constexpr bool on_gpu = Local::where == processor::gpu;

  /// A span of device memory under a GPU policy, and of host memory otherwise.
  template <class T>
  using span = span_view<T, on_gpu ? space::device : space::host>;

  joint_call(const char* call, Local policy, communicator& all)
      : name(call), local(std::move(policy)), ranks(all) {
    if constexpr (on_gpu) {
      work_.emplace(state_of(local));
      direct_ = mpi_is_gpu_aware();
    }
  }

  const char* const name;
  const Local local;
  communicator& ranks;

  /// Keeps `value` alive until the call ends.
  template <class T>
  T& keep(T value) {
    const auto kept = std::make_shared<T>(std::move(value));
    kept_.push_back(kept);
    return *kept;
  }

  template <class T>
  span_view<T, space::host> host_room(std::size_t count) {
    require_sendable<T>();
    return {&keep(std::make_unique_for_overwrite<uninitialized_slot<T>[]>(max(count, 1)))[0].value, count};
  }

  template <class T>
  span<T> room(std::size_t count) {
    if constexpr (on_gpu) {
      require_sendable<T>();
      return {direct_ ? work_->template exported<T>(count) : work_->template scratch<T>(count), count};
    } else {
      return host_room<T>(count);
    }
  }

  /// The sum of `count` over the ranks before this one.
  std::size_t before(std::uint64_t count) { return ranks.sums_before({&count, 1})[0]; }

  /// Replaces each number by its sum over all ranks.
  template <class I>
  void sum(const span<I>& numbers) {
    I* reachable = numbers.data();
    if (!direct_)
      move(reachable = work_->template pinned<I>(numbers.extent()), numbers.data(), numbers.extent());
    wait();
    ranks.sum(std::span(reachable, numbers.extent()));
    if (!direct_) move(numbers.data(), reachable, numbers.extent());
    wait();
  }

  /// Sends each rank its part of `elements`. Returns what all have sent to this one, in rank order.
  template <class T>
  span<T> exchange(const span<T>& elements, std::vector<bounds> parts) {
    std::vector<std::uint64_t> sizes;
    for (bounds& part : parts) {
      part = {part.first * sizeof(T), part.last * sizeof(T)};
      sizes.push_back(part.size());
    }
    std::vector<bounds> places;
    for (const std::size_t size : ranks.transpose(sizes)) places.push_back({0, size});
    places = packed(places);
    const span<T> arrived = room<T>(places.back().last / sizeof(T));
    exchange_bytes(reinterpret_cast<const std::byte*>(elements.data()), parts,
                   reinterpret_cast<std::byte*>(arrived.data()), places);
    return arrived;
  }

 private:
  template <class T>
  void move(T* to, const T* from, std::size_t count) {
    if (count != 0) runtime::copy(to, from, count * sizeof(T), work_->stream().stream);
  }

  void wait() {
    if (work_) work_->wait();
  }

  // The bytes of each part that one round transfers: at most `piece`, after the first `done`.
  static std::vector<bounds> pieces(std::vector<bounds> parts, std::size_t done, std::size_t piece) {
    for (bounds& part : parts)
      part = {min(part.first + done, part.last), min(part.first + done + piece, part.last)};
    return parts;
  }

  static std::vector<bounds> packed(std::vector<bounds> parts) {
    std::size_t end = 0;
    for (bounds& part : parts) {
      part = {end, end + part.size()};
      end = part.last;
    }
    return parts;
  }

  void exchange_bytes(const std::byte* from, const std::vector<bounds>& sent, std::byte* to,
                      const std::vector<bounds>& received) {
    std::size_t piece = most_message_bytes();
    if (!direct_) piece = min(piece, ceil_div(tuning::exchange_pinned_bytes, ranks.size()));
    std::size_t most = 0;
    for (const bounds part : sent) most = max(most, part.size());
    for (const auto& other : ranks.gather(std::pair(piece, most))) {
      piece = min(piece, other.value.first);
      most = max(most, other.value.second);
    }
    std::byte* out = direct_ ? nullptr : pinned_for(pieces(sent, 0, piece));
    std::byte* in = direct_ ? nullptr : pinned_for(pieces(received, 0, piece));
    wait();
    for (std::size_t done = 0; done < most; done += piece) {
      const auto sources = pieces(sent, done, piece);
      const auto targets = pieces(received, done, piece);
      if (direct_) {
        ranks.exchange(from, sources, to, targets);
        continue;
      }
      move_parts(out, packed(sources), from, sources);
      ranks.exchange(out, packed(sources), in, packed(targets));
      move_parts(to, targets, in, packed(targets));
    }
  }

  std::byte* pinned_for(const std::vector<bounds>& parts) {
    return work_->template pinned<std::byte>(packed(parts).back().last);
  }

  void move_parts(std::byte* to, const std::vector<bounds>& targets, const std::byte* from,
                  const std::vector<bounds>& sources) {
    for (std::size_t r = 0; r < sources.size(); ++r)
      move(to + targets[r].first, from + sources[r].first, sources[r].size());
    wait();
  }

  std::optional<workspace> work_;
  std::vector<std::shared_ptr<void>> kept_;
  bool direct_ = true;  // MPI can access the policy's memory, so no pinned copy is needed
};

}  // namespace weft::inline WEFT_ABI::detail
