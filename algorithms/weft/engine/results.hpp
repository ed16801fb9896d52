// Ends a call that makes passes of its own, so that waiting, .async() and .into() work as for any other.
#pragma once

#include <weft/engine/resolved.hpp>
#include <weft/engine/run.hpp>

namespace weft::inline WEFT_ABI {

/// A deferred result that only the host can put in its final form: an iterator, or a std::optional.
template <class T, class Finish>
class deferred_result : public deferred<void> {
 public:
  deferred_result() = default;
  deferred_result(const deferred<T>& raw, Finish finish)
      : deferred<void>(raw), raw_(raw), finish_(std::move(finish)) {}

  /// As deferred<void>::get, and then the result.
  auto get() const { return finish_(raw_.get()); }

  /// The iterator's distance from the start, for kernels that come later in the call's queue. Keep this
  /// object until they have run.
  [[nodiscard]] std::size_t* position_ptr() const
    requires std::same_as<T, std::size_t>
  {
    return raw_.data();
  }

 private:
  deferred<T> raw_;
  Finish finish_{};
};

namespace detail {

/// `finish(raw)`, now or in get().
template <class Raw, class Finish>
WEFT_ANYWHERE auto finished_by(Raw raw, const Finish& finish) {
  if constexpr (instance_of<Raw, deferred>) {
    return deferred_result(raw, finish);
  } else {
    return finish(std::move(raw));
  }
}

/// The range that an iterator form of an algorithm passes to the range form.
template <class It>
WEFT_ANYWHERE subrange<It> range_between(const char* call, It first, It last) {
  if constexpr (random_access<It>) static_cast<void>(length(last - first).checked(call));
  return {first, last};
}

/// What that iterator form returns: the end of the part written, or under .async() the deferred part.
template <class Part>
WEFT_ANYWHERE auto end_unless_deferred(const Part& part) {
  if constexpr (instance_of<Part, subrange>) {
    return part.end();
  } else {
    return part;
  }
}

/// For a form that returns void, except under .async(), where the caller needs something to wait for.
template <class Policy, class Result>
WEFT_ANYWHERE auto only_if_deferred([[maybe_unused]] const Result& result) {
  if constexpr (own_policy<Policy>::is_async) return result;
}

/// Ends a GPU call whose kernels, which `launch(cell)` enqueues, put its result in the cell. A result that is
/// a length is at most `most`.
template <class R, class Engine, class Policy, class Launch>
auto deliver(Engine& engine, const Policy& policy, const Launch& launch,
             [[maybe_unused]] std::size_t most = 0) {
  using into = typename Policy::into_type;
  static_assert(std::is_void_v<into> || std::is_constructible_v<into, R>,
                "weft: the result does not convert to the target of .into()");
  const result_cell<R, true, into> cell{engine.work().template result<R>(), target_of(policy)};
  launch(cell);
  if constexpr (Engine::waits) {
    engine.finish();
    return *cell.own;
  } else {
    const auto pending = engine.work().leave();
    pending->most_written = most;
    return deferred<R>(pending, cell.own, cell.target);
  }
}

/// A single-thread kernel that evaluates `answer` and stores the result in the cell.
template <class Cell, class Answer>
struct put_answer {
  Cell cell;
  box<Answer> answer;
  WEFT_DEVICE_INLINE void operator()() const { cell.put((*answer)(on_device{})); }
};

/// Runs a call that returns one value. `ask(engine)` makes the passes and returns a function of the site,
/// which gives the value once they are done. If `obvious`, the value is `known` without any pass.
template <class R, class Policy, class Ask>
WEFT_ANYWHERE auto run_query(const char* call, const Policy& policy, bool obvious, R known, const Ask& ask) {
  if constexpr (!reporting<Policy>) {
    if (obvious) return known;
  }
  return detail::with_engine(call, policy, [&]<class Engine>(Engine& engine) {
    auto answer = ask(engine);
    using function = decltype(answer);
    if constexpr (Engine::on_gpu) {
      return detail::deliver<R>(engine, policy, [&]<class Cell>(const Cell& cell) {
        engine.work().once(put_answer<Cell, function>{cell, box<function>(answer)});
      });
    } else {
      return R(answer(on_host{}));
    }
  });
}

/// Calls `change(engine)` unless the call is `idle`, and returns `count` as run_copy would.
template <class Policy, class Change>
WEFT_ANYWHERE auto run_change(const char* call, const Policy& policy, bool idle, std::size_t count,
                              const Change& change) {
  if constexpr (!reporting<Policy>) {
    if (idle) return count;
  }
  return detail::with_engine(call, policy, [&]<class Engine>(Engine& engine) {
    if constexpr (Engine::on_gpu && reporting<Policy>) {
      const auto launch = [&]<class Cell>(const Cell& cell) {
        if (!idle) change(engine);
        engine.work().once(put_length<Cell>{cell, count});
      };
      return detail::deliver<std::size_t>(engine, policy, launch, count);
    } else {
      if (!idle) change(engine);
      if constexpr (Engine::on_gpu) engine.finish();
      return count;
    }
  });
}

}  // namespace detail
}  // namespace weft::inline WEFT_ABI
