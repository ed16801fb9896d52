// The emulated device's memory and streams. Work runs only when something waits for it, so a missing wait
// shows as a wrong result.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <mutex>

#include <weft/backend/emulator/grid.hpp>

namespace weft::inline WEFT_ABI::detail {
namespace emulator {

struct graph {
  std::deque<std::function<void()>> tasks;
  std::vector<std::shared_ptr<const void>> held;
};

class stream : public std::enable_shared_from_this<stream> {
 public:
  graph* capture = nullptr;  // takes the work instead, while it is set

  void enqueue(std::function<void()> task) {
    (capture != nullptr ? capture->tasks : tasks_).push_back(std::move(task));
  }

  /// Runs what is enqueued, until `*stop` if that is given. A task's failure is kept for the next wait().
  void drain(const bool* stop = nullptr) noexcept {
    while (!tasks_.empty() && (stop == nullptr || !*stop)) {
      const auto task = std::move(tasks_.front());
      tasks_.pop_front();
      try {
        task();
      } catch (...) {
        if (!error_) error_ = std::current_exception();
      }
    }
  }

  void wait(const bool* stop = nullptr) {
    if (capture != nullptr && stop == nullptr)
      throw device_error(call_scope::describe("a wait during graph capture"));
    drain(stop);
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  std::deque<std::function<void()>> tasks_;
  std::exception_ptr error_;
};

struct marker {
  std::weak_ptr<stream> on;  // a stream is drained before it goes
  bool reached = false;
  std::chrono::steady_clock::time_point time{};
};

struct device {
  struct allocation {
    std::size_t bytes;
    memory_kind kind;
  };

  std::recursive_mutex mutex;
  std::list<std::shared_ptr<stream>> streams{std::make_shared<stream>()};  // the default stream first
  std::map<const char*, allocation, std::greater<>> allocations;
  std::size_t bytes_in_use = 0;
  std::uint64_t launches = 0;

  stream& resolve(stream* s) { return s != nullptr ? *s : *streams.front(); }

  void free(void* p) {
    const auto found = allocations.find(static_cast<const char*>(p));
    if (found->second.kind != memory_kind::pinned) bytes_in_use -= found->second.bytes;
    allocations.erase(found);
    ::operator delete(p, std::align_val_t{allocation_alignment});
  }
};

/// The device, locked until the end of the full expression or of this object's scope.
class locked_device {
 public:
  device* operator->() const { return &instance(); }

 private:
  // Never destroyed: static containers free their memory after main returns.
  static device& instance() {
    static device& only = *new device;
    return only;
  }

  std::scoped_lock<std::recursive_mutex> lock_{instance().mutex};
};

}  // namespace emulator

namespace runtime {

using stream = emulator::stream*;

inline std::string describe(int status) { return "device error " + std::to_string(status); }

inline int device_count() { return 1; }
inline int current_device() { return 0; }
inline void set_device(int /*device*/) {}

inline device_properties properties(int /*device*/) {
  return {"emulated GPU, warp width " + std::to_string(config::warp_size),
          1,
          config::warp_size,
          1024,
          std::size_t{64} * 1024,
          emulator::settings::get().memory_bytes};
}

inline stream create_stream() {
  return emulator::locked_device()->streams.emplace_back(std::make_shared<emulator::stream>()).get();
}
inline void destroy_stream(stream s) noexcept {
  const emulator::locked_device device;
  s->drain();
  device->streams.remove_if([s](const auto& other) { return other.get() == s; });
}
inline void wait(stream s) { emulator::locked_device()->resolve(s).wait(); }

inline bool capturing(stream s) { return s != nullptr && s->capture != nullptr; }
struct beside_capture {};
inline void keep_with_graph(stream s, std::shared_ptr<const void> held) {
  s->capture->held.push_back(std::move(held));
}

using marker = std::shared_ptr<emulator::marker>;

inline marker record(stream s, bool /*timed*/) {
  const emulator::locked_device device;
  auto m = std::make_shared<emulator::marker>(emulator::marker{device->resolve(s).weak_from_this()});
  device->resolve(s).enqueue([m] {
    m->reached = true;
    m->time = std::chrono::steady_clock::now();
  });
  return m;
}
inline void destroy_marker(const marker& /*m*/) noexcept {}

inline void wait(const marker& m) {
  const emulator::locked_device device;
  if (const auto s = m->on.lock()) s->wait(&m->reached);
}
inline void order_after(stream s, const marker& m) {
  emulator::locked_device()->resolve(s).enqueue([m] { wait(m); });
}

// Asking is what makes work run, or a loop that polls would never end.
inline bool reached(const marker& m) {
  const emulator::locked_device device;
  const bool already = m->reached;
  wait(m);
  return already;
}

inline double nanoseconds_between(const marker& first, const marker& second) {
  return std::chrono::duration<double, std::nano>(second->time - first->time).count();
}

inline void* allocate(std::size_t bytes, memory_kind kind) {
  const emulator::locked_device device;
  const std::size_t limit = emulator::settings::get().memory_bytes;
  const std::size_t taken = kind == memory_kind::pinned ? 0 : bytes;  // of the device's own memory
  void* p = taken <= limit && device->bytes_in_use <= limit - taken
                ? ::operator new(bytes, std::align_val_t{allocation_alignment}, std::nothrow)
                : nullptr;
  if (p == nullptr) throw_out_of_memory(bytes, name_of(kind));
  std::memset(p, emulator::junk, bytes);
  device->allocations[static_cast<const char*>(p)] = {bytes, kind};
  device->bytes_in_use += taken;
  return p;
}

// Waits for the whole device, as cudaFree does.
inline void deallocate(void* p, memory_kind /*kind*/) noexcept {
  const emulator::locked_device device;
  for (const auto& s : device->streams) s->drain();
  device->free(p);
}

inline void* allocate_in_order(std::size_t bytes, stream /*s*/) {
  return allocate(bytes, memory_kind::device);
}
inline void deallocate_in_order(void* p, stream s) noexcept {
  const emulator::locked_device device;
  device->resolve(s).drain();
  device->free(p);
}

inline bool emulating_kernel() { return emulator::grid::current() != nullptr; }

inline memory_kind locate(const void* p) {
  if (emulating_kernel()) return memory_kind::host;  // a kernel reaches what it is given
  const emulator::locked_device device;
  const auto* address = static_cast<const char*>(p);
  const auto below = device->allocations.lower_bound(address);
  const bool inside =
      below != device->allocations.end() && std::less<>{}(address, below->first + below->second.bytes);
  return inside ? below->second.kind : memory_kind::host;
}

// A copy that touches ordinary host memory is done before it returns, as on a GPU.
inline void copy(void* to, const void* from, std::size_t bytes, stream s) {
  const emulator::locked_device device;
  device->resolve(s).enqueue([=] { std::memcpy(to, from, bytes); });
  if (locate(to) == memory_kind::host || locate(from) == memory_kind::host) device->resolve(s).drain();
}

inline void set_bytes(void* to, int value, std::size_t bytes, stream s) {
  emulator::locked_device()->resolve(s).enqueue([=] { std::memset(to, value, bytes); });
}

inline std::size_t max_blocks(int /*threads*/) { return (std::size_t{1} << 31U) - 1; }

template <int MaxThreads, int MinBlocks, class Body>
std::size_t shared_room(std::size_t limit) {
  return limit;
}

template <int MaxThreads, int MinBlocks, class Body>
void launch(const launch_shape& shape, stream s, const Body& body) {
  const emulator::locked_device device;
  const std::uint64_t seed = emulator::settings::get().seed * 1'000'003 + device->launches++;
  device->resolve(s).enqueue(
      [shape, seed, work = std::function<void()>(body)] { emulator::grid(shape, work, seed).run(); });
}

}  // namespace runtime
}  // namespace weft::inline WEFT_ABI::detail
