// Takes one GPU pass over large host data a chunk at a time. While a chunk's kernel runs, the next chunk is
// on its way to the device and the last one on its way back, each on a stream of its own. A pass with little
// host data, or none, is one chunk.
#pragma once

#include <optional>

#include <weft/engine/gpu/host_columns.hpp>
#include <weft/engine/gpu/tile_states.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The most bytes in one chunk, all its columns together. Tests lower it.
inline std::size_t& most_chunk_bytes() {
  static std::size_t bytes = tuning::stream_chunk_bytes;
  return bytes;
}

class chunked_pass : public pass_part {
 public:
  chunked_pass(workspace& work, staging& whole)
      : work_(work),
        chunk_bytes_(min(most_chunk_bytes(), work.properties().memory_bytes / 16)),
        inputs_(work, whole, chunk_bytes_ / 8),
        outputs_(work, whole, chunk_bytes_ / 8) {}
  chunked_pass(const chunked_pass&) = delete;
  chunked_pass& operator=(const chunked_pass&) = delete;
  ~chunked_pass() {
    if (!queues_) return;
    for (const queue* copier : {&queues_->up, &queues_->down}) {
      try {  // if an exception is passing, copies may be under way
        state_of(*copier).wait();
      } catch (...) {  // NOLINT(bugprone-empty-catch): that exception tells the cause
      }
    }
  }

  /// The source is first resolved with this, and the outputs with output(). They then measure their host
  /// data, and copy none.
  request measured_input(intent mode) { return {mode, &inputs_, {0, 1, 1}}; }

  /// Then, if it is worth it, the slots are divided into chunks that are multiples of `unit`.
  void divide(std::size_t extent, std::size_t unit) {
    measuring_ = false;
    if (extent == 0 || inputs_.bytes + outputs_.bytes <= host_columns::buffer_count * chunk_bytes_) return;
    extent_ = extent;
    size_ = max(chunk_bytes_ / (inputs_.slot_bytes + outputs_.slot_bytes) / unit, 1) * unit;
    last = min(size_, extent);
    work_.stream().wait();  // earlier work may be writing pinned memory
    queues_.emplace(copy_queues{});
  }

  [[nodiscard]] bool is_divided() const { return queues_.has_value(); }
  [[nodiscard]] bool is_last() const { return !is_divided() || last == extent_ || stopped; }

  /// The request that resolves the next chunk's source, and so starts its upload.
  request next_input(intent mode) {
    if (!is_divided()) return {mode};
    inputs_.open(opened_, queues_->up.native());
    return {mode, &inputs_, window{opened_++ * size_, size_, size_}.within(extent_)};
  }

  /// The request that resolves this chunk's part of an output. `count` is where the kernels leave the number
  /// of elements that it has so far, or null if that is the number of slots.
  request output(const std::size_t* count) {
    if (measuring_) return {intent::overwrite, &outputs_, {0, 1, 1}};
    if (!is_divided()) return pass_part::output(count);
    const std::size_t surplus = count != nullptr ? most_flushed : 0;
    return {intent::overwrite,
            &outputs_,
            {count != nullptr ? *count : first, last - first + surplus, size_ + surplus},
            count};
  }

  /// Comes before a chunk's outputs are resolved, and makes the call's stream wait for its upload.
  void open_chunk() {
    if (!is_divided()) return;
    work_.mark(queues_->up.native())->make_stream_wait(work_.stream().stream);
    if (outputs_.uploads) finish_download();  // windows of an output that is read too may overlap
    outputs_.open(chunk_, work_.stream().stream);
  }

  /// After the launch: starts the download of the chunk's changes, and returns whether another chunk follows.
  bool advance() {
    if (!is_divided()) return false;
    const bool ends = is_last();
    work_.wait();
    for (host_columns* columns : {&inputs_, &outputs_}) columns->download(chunk_, queues_->down.native());
    auto sent = work_.mark(queues_->down.native());
    finish_download();
    downloaded_ = std::move(sent);
    ++chunk_;
    first = last;
    last = min(last + size_, extent_);
    if (ends) finish_download();
    return !ends;
  }

  /// Set by a launch that makes the later chunks needless.
  bool stopped = false;

 private:
  struct copy_queues {
    queue up, down;
  };

  // Finishes the download of the chunk before this one.
  void finish_download() {
    if (!downloaded_) return;
    std::exchange(downloaded_, nullptr)->wait();
    for (host_columns* columns : {&inputs_, &outputs_}) columns->finish_download(chunk_ - 1);
  }

  workspace& work_;
  std::size_t chunk_bytes_;
  host_columns inputs_, outputs_;
  std::optional<copy_queues> queues_;
  std::unique_ptr<const stream_event> downloaded_;
  std::size_t extent_ = 0, size_ = 0, chunk_ = 0, opened_ = 0;
  bool measuring_ = true;
};

}  // namespace weft::inline WEFT_ABI::detail
