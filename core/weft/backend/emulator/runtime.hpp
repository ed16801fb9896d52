// The runtime's calls, on the emulated machine.
#pragma once

#include <weft/backend/emulator/machine.hpp>

namespace weft::inline WEFT_ABI::detail::runtime {

using stream = emulator::stream*;

inline int device_count() {
  static const auto count = static_cast<int>(emulator::locked_machine()->devices.size());
  return count;
}
inline int current_device() { return emulator::machine::current(); }
inline void set_device(int device) { emulator::machine::current() = device; }
inline std::uint64_t context_id(int device) { return emulator::locked_machine()->at(device).context; }

inline device_properties properties(int /*device*/) {
  return {.name = "emulated GPU, warp width " + std::to_string(config::warp_size),
          .compute_units = 1,
          .warp_size = config::warp_size,
          .threads_per_unit = 2048,
          .max_block_threads = 1024,
          .shared_bytes = std::size_t{64} * 1024,
          .shared_bytes_per_unit = std::size_t{64} * 1024,
          .l2_bytes = std::size_t{1} << 20U,
          .memory_bytes = emulator::settings::get().memory_bytes,
          .has_pools = emulator::settings::get().has_pools,
          .cluster_blocks = emulator::starts_blocks_in_order ? 4 : 1};
}

inline stream legacy_stream() { return nullptr; }
inline stream per_thread_stream() { return emulator::machine::per_thread(); }

inline stream create_stream() { return &emulator::locked_machine()->add_stream(false); }
inline void destroy_stream(stream s) noexcept {
  const emulator::locked_machine machine;
  machine->resolve(s).drain();
  machine->streams.remove_if([s](const auto& other) { return other.get() == s; });
}
inline void wait(stream s) {
  const emulator::locked_machine machine;
  machine->ready(s).wait();
  machine->trim_after_wait();
}

inline bool capturing(stream s) { return emulator::locked_machine()->resolve(s).capture != nullptr; }
struct relaxed_capture_mode {};
inline void keep_with_graph(stream s, std::shared_ptr<const void> held) {
  emulator::locked_machine()->resolve(s).capture->held.push_back(std::move(held));
}

using event = std::shared_ptr<emulator::event>;

inline event record(stream s, bool /*timed*/) {
  const emulator::locked_machine machine;
  emulator::stream& on = machine->ready(s);
  auto m = std::make_shared<emulator::event>(
      emulator::event{on.weak_from_this(), on.device, machine->at(on.device).context});
  on.enqueue([m] {
    m->reached = true;
    m->time = host_nanoseconds();
  });
  return m;
}

inline void require_live(const event& m) noexcept {
  if (emulator::locked_machine()->at(m->device).context != m->context)
    emulator::crash("an event was used after its device was reset");
}
inline void destroy_event(const event& m) noexcept { require_live(m); }

inline void wait(const event& m) {
  const emulator::locked_machine machine;
  require_live(m);
  if (const auto s = m->on.lock()) s->wait(&m->reached);
  machine->trim_after_wait();
}
inline void order_after(stream s, const event& m) {
  require_live(m);
  emulator::locked_machine()->ready(s).enqueue([m] {
    if (const auto other = m->on.lock()) other->wait(&m->reached);
  });
}

// A query also runs the work before the event, since a loop that polls would otherwise never end.
inline bool reached(const event& m) {
  const emulator::locked_machine machine;
  const bool already = m->reached;
  wait(m);
  return already;
}

inline double nanoseconds_between(const event& first, const event& second) {
  require_live(first);
  require_live(second);
  return static_cast<double>(second->time - first->time);
}

inline void* allocate(std::size_t bytes, memory_kind kind) {
  return emulator::locked_machine()->allocate(bytes, kind);
}

// NOLINTNEXTLINE(bugprone-exception-escape): the settings were read when it was allocated
inline void deallocate(void* p, memory_kind /*kind*/) noexcept {
  const emulator::locked_machine machine;
  const auto* held = machine->find(p);
  const bool waits = held != nullptr && held->from == nullptr && emulator::settings::get().free_waits;
  if (waits) machine->drain(held->device);
  machine->free(p, !waits);
}

using pool = emulator::pool*;
inline constexpr bool pools_outlive_reset = true;

inline pool create_pool(int device, std::uint64_t kept) {
  if (!emulator::settings::get().has_pools) call_scope::fail<device_error>("this device has no pools");
  return &emulator::locked_machine()->pools.emplace_back(emulator::pool{device, kept});
}
inline std::size_t reserved_bytes(pool of) {
  const emulator::locked_machine machine;
  return of->reserved;
}
inline void trim(pool of) { emulator::locked_machine()->trim(*of, 0); }
inline void destroy_pool(pool from) noexcept {
  const emulator::locked_machine machine;
  machine->trim(*from, from->kept = 0);
}

inline void* allocate_in_order(std::size_t bytes, stream s, pool from) {
  const emulator::locked_machine machine;
  if (capturing(s)) emulator::crash("a pool's allocation was captured, which would make it the graph's");
  if (from->pending_frees != 0) machine->resolve(s).drain();  // the stream may reuse what it has freed
  return machine->allocate(bytes, memory_kind::device, from);
}

/// From the device's default pool, which keeps nothing.
inline void* allocate_in_order(std::size_t bytes, stream s) {
  const emulator::locked_machine machine;
  static auto& defaults = *new std::map<int, pool>;
  const int device = machine->resolve(s).device;
  if (!defaults.contains(device)) defaults[device] = create_pool(device, 0);
  return machine->allocate(bytes, memory_kind::device, defaults[device]);
}

inline void deallocate_in_order(void* p, stream s) noexcept {
  const emulator::locked_machine machine;
  const auto* held = machine->find(p);
  if (held == nullptr || held->from == nullptr)
    emulator::crash("memory that is not a pool's was freed in order");
  emulator::pool* from = held->from;
  ++from->pending_frees;
  machine->resolve(s).enqueue([p, from] {
    --from->pending_frees;
    emulator::locked_machine()->free(p);
  });
  if (from->kept == 0) machine->resolve(s).drain();  // frees a destroyed vector's memory at once
}

// NOLINTNEXTLINE(bugprone-exception-escape): as for deallocate()
inline void deallocate_unused(void* p, stream /*idle*/) noexcept {
  const emulator::locked_machine machine;
  machine->free(p, !emulator::settings::get().free_waits);
  machine->trim_after_wait();
}

inline bool emulating_kernel() { return emulator::grid::current() != nullptr; }

inline memory_kind locate(const void* p) {
  if (emulating_kernel()) return memory_kind::host;  // a kernel reaches what it is given
  const emulator::locked_machine machine;
  const auto* held = machine->find(p);
  return held != nullptr ? held->kind : memory_kind::host;
}

// Access to a peer does not extend to its pools, as on a GPU.
inline bool out_of_reach(const void* p) {
  const emulator::locked_machine machine;
  const auto* held = machine->find(p);
  return held != nullptr && held->kind == memory_kind::device && held->device != current_device() &&
         (held->from != nullptr || !machine->at(current_device()).peers.contains(held->device));
}

// A copy that touches ordinary host memory is done before it returns, as on a GPU.
inline void copy(void* to, const void* from, std::size_t bytes, stream s) {
  const emulator::locked_machine machine;
  machine->ready(s).enqueue([=] { std::memcpy(to, from, bytes); });
  if (locate(to) == memory_kind::host || locate(from) == memory_kind::host) machine->resolve(s).drain();
}

inline void set_bytes(void* to, int value, std::size_t bytes, stream s) {
  emulator::locked_machine()->ready(s).enqueue([=] { std::memset(to, value, bytes); });
}

inline void prefetch(const void* /*data*/, std::size_t /*bytes*/, int /*device*/, stream /*s*/) {}

inline std::size_t max_blocks(int /*threads*/) { return (std::size_t{1} << 31U) - 1; }

template <int MaxThreads, int MinBlocks, class Body>
std::size_t shared_room(std::size_t limit) {
  return limit;
}

template <int MaxThreads, int MinBlocks, class Body>
void launch(const launch_shape& shape, stream s, const Body& body) {
  const emulator::locked_machine machine;
  if (machine->resolve(s).device != current_device())
    call_scope::fail<device_error>("a kernel was launched on a stream of another device");
  if (shape.blocks == 0 || shape.threads <= 0 || shape.threads > MaxThreads)
    call_scope::fail<device_error>("a GPU refuses a launch of ", shape.blocks, " blocks of ", shape.threads,
                                   " threads");
  const std::uint64_t seed = emulator::settings::get().seed * 1'000'003 + machine->launches++;
  machine->ready(s).enqueue(
      [shape, seed, work = std::function<void()>(body)] { emulator::grid(shape, work, seed).run(); });
}

}  // namespace weft::inline WEFT_ABI::detail::runtime
