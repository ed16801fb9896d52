// A view with a quicker way to write its elements, which suits only some calls. The quicker way is a job:
//
//   extent()               the number of elements
//   serves<Engine>         whether that engine may try it; always<Engine>, whether it then never declines
//   write(engine, out)     writes them to a resolved output and returns true, or declines and returns false
//   touch(access, f)       lists the footprints that it reads while it writes
#pragma once

#include <weft/views/detail/limit.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Whether the job has written its elements.
template <class Engine, class Job, class Out>
bool tries([[maybe_unused]] const Engine& engine, [[maybe_unused]] const Job& job,
           [[maybe_unused]] const Out& out) {
  if constexpr (Job::template serves<Engine>) {
    return job.write(engine, out);
  } else {
    return false;
  }
}

template <class Engine, class Job>
concept never_declines = Job::template serves<Engine> && Job::template always<Engine>;

/// General is a single pass, and stays one under any sink. Only a copy tries the job, whose `then(f)` takes
/// in any transforms that follow.
template <class General, class Job>
class shortcut_view : public step_view<shortcut_view<General, Job>, General> {
 public:
  using value_type = typename General::value_type;
  using reference = typename General::reference;
  static constexpr view_traits traits = General::traits;

  WEFT_ANYWHERE shortcut_view(General general, Job job)
      : shortcut_view::step_view(std::move(general)), job_(std::move(job)) {}

  [[nodiscard]] const Job& job() const { return job_; }
  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    return map(this->inner());
  }

 private:
  Job job_;
};

template <class V>
inline constexpr bool has_shortcut = instance_of<V, shortcut_view>;
template <class V, class F>
inline constexpr bool has_shortcut<transform_view<V, F>> =
    has_shortcut<V> && !reads_tables<F> &&
    std::same_as<typename transform_view<V, F>::value_type, owned_t<result_t<F, typename V::reference>>>;

template <class V>
auto job_of(const V& view) {
  if constexpr (instance_of<V, shortcut_view>) {
    return view.job();
  } else {
    return detail::job_of(view.inner()).then(view.function());
  }
}

/// General makes several passes anyway, so the job is always tried, and writes to scratch if need be.
template <class General, class Job>
class shortcut_plan : public view_interface<shortcut_plan<General, Job>> {
 public:
  using value_type = typename General::value_type;
  using reference = value_type;
  using columns = type_list<>;
  static constexpr view_traits traits = planned_traits<General>(true);
  static constexpr bool writes_itself = true;

  shortcut_plan(General general, Job job) : general_(std::move(general)), job_(std::move(job)) {}

  [[nodiscard]] const General& general() const { return general_; }
  [[nodiscard]] std::size_t extent() const { return job_.extent(); }

  template <class Map>
  auto rebuild(Map& map) const {
    if constexpr (std::is_default_constructible_v<value_type>) {
      return detail::written_to_scratch(map.engine(), *this, value_type());
    } else {
      return detail::limited(map.indexable(general_), known_length{extent()});
    }
  }

  template <class Engine, class Out>
  void write_to(const Engine& engine, const Out& out) const {
    if (detail::tries(engine, job_, out)) return;
    if constexpr (!never_declines<Engine, Job>) engine.write(general_, out);
  }

  template <class F>
  void touch(const element_access& at, F& f) const {
    job_.touch(at, f);
  }

 private:
  General general_;
  Job job_;
};

template <class General, class Job>
WEFT_ANYWHERE auto with_shortcut(const General& general, const Job& job) {
  if constexpr (General::traits.stores) {
    return shortcut_plan<General, Job>(general, job);
  } else {
    return shortcut_view<General, Job>(general, job);
  }
}

/// An engine can index V once it is resolved, and knows its length on the host.
template <class Engine, class V>
concept indexes = sliceable<decltype(std::declval<const Engine&>().indexable(std::declval<const V&>()))>;

}  // namespace weft::inline WEFT_ABI::detail
