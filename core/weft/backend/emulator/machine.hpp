// The emulated devices' memory and streams. Work runs only when something waits for it, so a missing wait
// shows as a wrong result.
#pragma once

#include <cstdio>
#include <deque>
#include <list>
#include <mutex>
#include <set>

#include <weft/backend/emulator/grid.hpp>
#include <weft/support/environment.hpp>

namespace weft::inline WEFT_ABI::detail::emulator {

/// What can be changed about the emulated devices.
struct settings {
  std::uint64_t seed = from_environment("WEFT_EMULATOR_SEED", 1);
  std::uint64_t memory_bytes =
      from_environment("WEFT_EMULATOR_MEMORY", std::uint64_t{8} << 30U);  // of each device
  // These two are read once, at the first call.
  std::uint64_t devices = from_environment("WEFT_EMULATOR_DEVICES", 1);
  bool has_pools = from_environment("WEFT_EMULATOR_POOLS", 1) != 0;
  bool free_waits = true;  // cudaFree usually waits for the device, but does not promise to

  static settings& get() {
    static settings instance;
    return instance;
  }
};

/// Aborts on what would be undefined behaviour on a GPU. It does not throw, since destructors may call it.
[[noreturn]] inline void crash(const char* cause) {
  std::fprintf(stderr, "weft's emulator: %s\n", cause);
  std::abort();
}

struct graph {
  std::deque<std::function<void()>> tasks;
  std::vector<std::shared_ptr<const void>> held;
};

class stream : public std::enable_shared_from_this<stream> {
 public:
  stream(int on, bool waits_for_legacy) : device(on), blocking(waits_for_legacy) {}

  const int device;
  const bool blocking;       // it and the legacy stream wait for each other
  graph* capture = nullptr;  // while this is set, work goes into the graph instead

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
    if (capture != nullptr && stop == nullptr) call_scope::fail<device_error>("a wait during graph capture");
    drain(stop);
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  std::deque<std::function<void()>> tasks_;
  std::exception_ptr error_;
};

struct event {
  std::weak_ptr<stream> on;  // expires only after the stream has run all its work
  int device;
  std::uint64_t context;
  bool reached = false;
  std::int64_t time = 0;
};

/// A pool only counts bytes. Each allocation comes from the heap, so that a sanitizer knows its bounds.
struct pool {
  int device;
  std::size_t kept;
  std::size_t used = 0, reserved = 0;
  std::size_t pending_frees = 0;
};

struct device {
  std::uint64_t context = 0;
  std::size_t bytes_in_use = 0;
  std::shared_ptr<stream> legacy;
  std::set<int> peers;  // whose memory its kernels can reach
};

class machine {
 public:
  struct allocation {
    std::size_t bytes;
    memory_kind kind;
    int device;
    pool* from;  // null for a plain one
  };

  std::recursive_mutex mutex;
  std::vector<device> devices{static_cast<std::size_t>(max(settings::get().devices, 1))};
  std::list<std::shared_ptr<stream>> streams;
  std::list<pool> pools;
  std::map<const char*, allocation, std::greater<>> allocations;
  std::uint64_t launches = 0;

  static int& current() {
    thread_local int index = 0;
    return index;
  }
  device& at(int index) { return devices[static_cast<std::size_t>(index)]; }

  /// The handle that stands for the calling thread's own default stream.
  static stream* per_thread() {
    static stream& handle = *new stream(-1, true);
    return &handle;
  }

  stream& add_stream(bool blocking) {
    return *streams.emplace_back(std::make_shared<stream>(current(), blocking));
  }

  stream& resolve(stream* s) {
    if (s == nullptr) {
      if (!at(current()).legacy) at(current()).legacy = add_stream(false).shared_from_this();
      return *at(current()).legacy;
    }
    if (s == per_thread()) {
      thread_local std::map<std::pair<int, std::uint64_t>, stream*> own;
      stream*& mine = own[{current(), at(current()).context}];
      return *(mine != nullptr ? mine : mine = &add_stream(true));
    }
    if (std::none_of(streams.begin(), streams.end(), [s](const auto& live) { return live.get() == s; }))
      crash("a stream was used after it, or its device's context, was destroyed");
    return *s;
  }

  /// As resolve(), but first runs the work of the streams that this one implicitly synchronises with.
  stream& ready(stream* s) {
    stream& target = resolve(s);
    const auto& legacy = at(target.device).legacy;
    if (target.blocking && legacy) legacy->drain();
    if (&target != legacy.get()) return target;
    for (const auto& other : streams) {
      if (!other->blocking || other->device != target.device) continue;
      if (other->capture != nullptr)
        call_scope::fail<device_error>("the legacy stream was used while a blocking one is captured");
      other->drain();
    }
    return target;
  }

  void drain(int index) {
    for (const auto& s : streams) {
      if (s->device == index) s->drain();
    }
  }

  const allocation* find(const void* p) const {
    const auto* address = static_cast<const char*>(p);
    const auto below = allocations.lower_bound(address);
    const bool inside =
        below != allocations.end() && std::less<>{}(address, below->first + below->second.bytes);
    return inside ? &below->second : nullptr;
  }

  /// As a GPU's driver does, it takes back the pools' idle memory before it fails.
  void* allocate(std::size_t bytes, memory_kind kind, pool* from = nullptr) {
    const int index = from != nullptr ? from->device : current();
    const auto growth = [&] {
      if (kind == memory_kind::pinned) return std::size_t{0};
      return from != nullptr ? bytes - min(bytes, from->reserved - from->used) : bytes;
    };
    const auto fits = [&] {
      const std::size_t limit = settings::get().memory_bytes;
      return growth() <= limit - min(at(index).bytes_in_use, limit);
    };
    for (pool& idle : pools) {
      if (!fits()) trim(idle, 0);
    }
    void* p = fits() ? ::operator new(bytes, std::align_val_t{allocation_alignment}, std::nothrow) : nullptr;
    if (p == nullptr) throw_out_of_memory(bytes, name_of(kind));
    std::memset(p, junk, bytes);
    allocations[static_cast<const char*>(p)] = {bytes, kind, index, from};
    at(index).bytes_in_use += growth();
    if (from != nullptr) {
      from->reserved += growth();
      from->used += bytes;
    }
    return p;
  }

  /// With `with_work_pending`, enqueued work then reads junk from the memory, and aborts if it writes there.
  void free(void* p, bool with_work_pending = false) {
    const auto found = allocations.find(static_cast<const char*>(p));
    if (found == allocations.end()) crash("memory was freed twice, or after its device was reset");
    const auto [bytes, kind, index, from] = found->second;
    allocations.erase(found);
    if (from != nullptr) {
      from->used -= bytes;
    } else if (kind != memory_kind::pinned) {
      at(index).bytes_in_use -= bytes;
    }
    if (with_work_pending) {
      std::memset(p, junk, bytes);
      drain(index);
      const auto* first = static_cast<const unsigned char*>(p);
      if (std::any_of(first, first + bytes, [](unsigned char byte) { return byte != junk; }))
        crash("memory was written after it was freed");
    }
    ::operator delete(p, std::align_val_t{allocation_alignment});
  }

  void trim(pool& of, std::size_t kept) {
    const std::size_t left = max(of.used, min(of.reserved, kept));
    at(of.device).bytes_in_use -= std::exchange(of.reserved, left) - left;
  }
  void trim_after_wait() {
    for (pool& each : pools) trim(each, each.kept);
  }

  /// As cudaDeviceReset(): ends the current device's streams, events and allocations, but not its pools'.
  void reset() {
    drain(current());
    for (auto s = streams.begin(); s != streams.end();) {
      const auto here = s++;
      if ((*here)->device == current()) ended_.splice(ended_.end(), streams, here);
    }
    for (auto a = allocations.begin(); a != allocations.end();) {
      const auto [p, held] = *a++;
      if (held.device == current() && held.from == nullptr) free(const_cast<char*>(p));
    }
    device& own = at(current());
    own = {own.context + 1, own.bytes_in_use, nullptr, {}};
  }

 private:
  std::list<std::shared_ptr<stream>> ended_;  // kept, so that no new stream reuses an address
};

/// The machine, locked until the end of the full expression or of this object's scope.
class locked_machine {
 public:
  machine* operator->() const { return &instance(); }

 private:
  // Never destroyed: static containers free their memory after main returns.
  static machine& instance() {
    static machine& only = *new machine;
    return only;
  }

  std::scoped_lock<std::recursive_mutex> lock_{instance().mutex};
};

}  // namespace weft::inline WEFT_ABI::detail::emulator
