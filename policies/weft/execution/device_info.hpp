// Listing and choosing devices. SYCL's class is called `device`, which here is the policy.
#pragma once

#include <weft/stream/stream_state.hpp>

namespace weft::inline WEFT_ABI {

/// What device_info::get_info can tell.
namespace info::device {
struct name {};
struct max_compute_units {};
struct max_work_group_size {};
struct local_mem_size {};
struct global_mem_size {};
struct sub_group_sizes {};
}  // namespace info::device

/// One of the back end's devices: a GPU, the emulator, or under the cpu back end the CPU.
class device_info {
 public:
  /// Throws std::invalid_argument if the machine has devices but none of this number.
  explicit device_info(int index) : index_(index) {
    const detail::call_scope scope("device_info");
    detail::runtime::current_device();  // throws if the machine has no device
    const int count = detail::runtime::device_count();
    if (index < 0 || index >= count) detail::call_scope::fail("there is no device ", index, " among ", count);
  }

  [[nodiscard]] int index() const { return index_; }
  [[nodiscard]] bool is_gpu() const { return config::has_gpu; }
  [[nodiscard]] bool is_cpu() const { return !is_gpu(); }
  [[nodiscard]] const std::string& name() const { return properties().name; }
  [[nodiscard]] int max_compute_units() const { return properties().compute_units; }
  [[nodiscard]] int sub_group_size() const { return properties().warp_size; }
  /// These three are 0 for the CPU.
  [[nodiscard]] std::size_t max_work_group_size() const { return properties().max_block_threads; }
  [[nodiscard]] std::size_t local_mem_size() const { return properties().shared_bytes; }
  [[nodiscard]] std::size_t global_mem_size() const { return properties().memory_bytes; }

  /// The same as SYCL spells them, with its types.
  template <std::same_as<info::device::name> Key>
  [[nodiscard]] auto get_info() const {
    return name();
  }
  template <std::same_as<info::device::max_compute_units> Key>
  [[nodiscard]] auto get_info() const {
    return static_cast<std::uint32_t>(max_compute_units());
  }
  template <std::same_as<info::device::max_work_group_size> Key>
  [[nodiscard]] auto get_info() const {
    return max_work_group_size();
  }
  template <std::same_as<info::device::local_mem_size> Key>
  [[nodiscard]] auto get_info() const {
    return std::uint64_t{local_mem_size()};
  }
  template <std::same_as<info::device::global_mem_size> Key>
  [[nodiscard]] auto get_info() const {
    return std::uint64_t{global_mem_size()};
  }
  template <std::same_as<info::device::sub_group_sizes> Key>
  [[nodiscard]] auto get_info() const {
    return std::vector{static_cast<std::size_t>(sub_group_size())};
  }

  friend bool operator==(const device_info&, const device_info&) = default;

 private:
  [[nodiscard]] const detail::device_properties& properties() const { return detail::properties_of(index_); }

  int index_;
};

/// All devices; none on a machine without the back end's hardware.
inline std::vector<device_info> get_devices() {
  std::vector<device_info> all;
  all.reserve(static_cast<std::size_t>(detail::runtime::device_count()));
  for (int i = 0; i < detail::runtime::device_count(); ++i) all.emplace_back(i);
  return all;
}

/// Scores a device, as in SYCL: the highest wins, and a negative score rules it out.
template <class Selector>
concept device_selector = std::is_invocable_r_v<int, const Selector&, const device_info&>;

inline int default_selector_v(const device_info& candidate) { return candidate.max_compute_units(); }
inline int gpu_selector_v(const device_info& candidate) {
  return candidate.is_gpu() ? candidate.max_compute_units() : -1;
}

inline int cpu_selector_v(const device_info& candidate) { return candidate.is_cpu() ? 1 : -1; }

/// Throws device_error if the selector rules out every device.
template <device_selector Selector>
device_info select_device(const Selector& score) {
  device_info best(0);
  for (const device_info& candidate : get_devices()) {
    if (score(candidate) > score(best)) best = candidate;
  }
  if (score(best) < 0) throw device_error("weft::select_device: the selector rules out every device");
  return best;
}

}  // namespace weft::inline WEFT_ABI
