// The end of every call: it waits and gives the result, or gives a deferred one. A result is a value, a
// `written`, a `no_result`, or `results` of those. On a GPU it may still be a cell that a kernel will fill.
#pragma once

#include <weft/memory/deferred.hpp>
#include <weft/pipeline/sink.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Returns `f(result, its target of .into())`, or the results of that for each of several.
template <class Result, class Into, class F>
WEFT_ANYWHERE auto map_results(Result result, Into* into, const F& f) {
  if constexpr (instance_of<Result, results>) {
    return with_indices<std::tuple_size_v<decltype(result.parts)>>([&](auto... i) {
      // The braces keep the order, so the first sink's error is the one thrown.
      return results<decltype(f(std::move(std::get<i.value>(result.parts)), target_for<i.value>(into)))...>{
          {f(std::move(std::get<i.value>(result.parts)), target_for<i.value>(into))...}};
    });
  } else {
    return f(std::move(result), into);
  }
}

/// A result as the caller gets it: a length as a number, and several results as a std::tuple.
struct to_value {
  template <class Result, class Into = void>
  WEFT_ANYWHERE auto operator()(Result result, Into* into = nullptr) const {
    if constexpr (instance_of<Result, results>) {
      return detail::map_results(std::move(result), into, *this).parts;
    } else if constexpr (std::same_as<Result, written>) {
      return result.count;
    } else {
      return result;
    }
  }
};

/// Waits for the call's passes, throws its errors, copies host data back, and returns its result.
template <class Engine, class Result, class Into>
WEFT_ANYWHERE auto completed(const Engine& engine, Result result, Into* into) {
  auto done = detail::map_results(std::move(result), into, [&](auto part, [[maybe_unused]] auto* target) {
    auto known = engine.collect(std::move(part), target);
    if constexpr (std::same_as<decltype(known), written>) {
      if (known.count > known.room) engine.wait();  // throws first if bad input was the cause
      require_room(known.call, known.count, known.room);
    }
    if constexpr (!Engine::on_gpu && !std::is_void_v<std::remove_pointer_t<decltype(target)>> &&
                  !std::same_as<decltype(known), no_result>)
      detail::overwrite(*target, static_cast<std::remove_pointer_t<decltype(target)>>(to_value{}(known)));
    return known;
  });
  engine.complete();
  return done;
}

template <class Engine, class Result, class Into>
WEFT_ANYWHERE auto finish(const Engine& engine, Result result, Into* into) {
  if constexpr (!Engine::waits) {
    const auto cells =
        detail::map_results(result, into, [&](auto part, auto* target) { return engine.post(part, target); });
    const auto pending = engine.work().leave();
    return to_value{}(detail::map_results(cells, into, [&](auto cell, auto* /*target*/) {
      if constexpr (std::same_as<decltype(cell), no_result>) {
        return deferred<void>(pending);
      } else {
        return cell.deferred_in(pending);
      }
    }));
  } else if constexpr (std::same_as<Result, no_result>) {
    engine.complete();
  } else {
    return to_value{}(detail::completed(engine, std::move(result), into));
  }
}

/// The deferred form of a result that the CPU has finished. `result` is null if the call failed.
template <class Result, class Into>
auto deferred_at(const std::shared_ptr<pending_call>& call, [[maybe_unused]] Result* result,
                 [[maybe_unused]] Into* into) {
  if constexpr (instance_of<Result, results>) {
    return with_indices<std::tuple_size_v<decltype(result->parts)>>([&](auto... i) {
      return std::make_tuple(
          detail::deferred_at(call, result != nullptr ? &std::get<i.value>(result->parts) : nullptr,
                              target_for<i.value>(into))...);
    });
  } else if constexpr (std::same_as<Result, written>) {
    static std::size_t none = 0;
    std::size_t* count = result != nullptr ? &result->count : &none;
    return deferred_length{{call, count, into}, *count};
  } else if constexpr (std::same_as<Result, no_result>) {
    return deferred<void>(call);
  } else {
    return deferred<Result>(call, result, into);
  }
}

}  // namespace weft::inline WEFT_ABI::detail
