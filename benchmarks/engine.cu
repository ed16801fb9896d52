// The jobs that the fused engine runs. weft is given raw pointers, as its peers are.
#include <weft/weft.hpp>

#include "../samples/text_stats.hpp"
#include "engine_peers.hpp"

namespace bench {
namespace {

namespace views = weft::views;

// Words of about five letters in lines of about sixty bytes.
struct random_text {
  __device__ u8 operator()(std::size_t i) const {
    const u64 r = mix(i) % 60;
    return static_cast<u8>(r == 0 ? '\n' : r < 10 ? ' ' : 'a' + r % 26);
  }
};

struct difference {
  WEFT_FN u32 operator()(u32 peak, u32 now) const { return peak - now; }
};

below keeping(double share) { return {static_cast<u32>(share * 4294967296.0)}; }

/// One size and alignment of the jobs.
struct setting {
  std::size_t n;
  std::size_t skew;
  std::string suffix;
  bool plain_thrust = false;

  template <class T>
  [[nodiscard]] array<T> input() const {
    return {n, skew, random_bits<T>{}};
  }
  template <class T>
  [[nodiscard]] array<T> output() const {
    return array<T>(n, skew);
  }
  [[nodiscard]] bool wants(const std::string& name) const { return wanted(name + suffix); }

  void run(const std::string& name, double bytes_each, region output, const contender& weft,
           const peers& others) const {
    bench::run({.name = name + suffix,
                .bytes = bytes_each * static_cast<double>(n),
                .output = output,
                .weft = weft,
                .thrust = others.thrust,
                .cub = others.cub});
  }
};

void copy(const setting& s) {
  if (!s.wants("copy")) return;
  const auto in = s.input<u32>();
  const auto out = s.output<u32>();
  s.run("copy", 8, out, [=] { return weft::copy(weft::gpu, in, out), 0; }, peer::copy(in, out));
}

void transform(const setting& s) {
  if (!s.wants("transform, 2x + y")) return;
  const auto x = s.input<float>();
  const auto y = s.input<float>();
  const auto out = s.output<float>();
  s.run(
      "transform, 2x + y", 12, out, [=] { return weft::transform(weft::gpu, x, y, out, axpy{}), 0; },
      peer::transform(x, y, out));
}

void reduce(const setting& s) {
  if (!s.wants("reduce")) return;
  const auto in = s.input<u32>();
  s.run(
      "reduce", 4, {}, [=] { return weft::reduce(weft::gpu, in); },
      s.plain_thrust ? peers{peer::plain_reduce(in), {}} : peer::reduce(in));
}

template <class T>
void sum_scan(const setting& s, const std::string& name) {
  if (!s.wants(name)) return;
  const auto in = s.input<T>();
  const auto out = s.output<T>();
  peers others = peer::sum_scan(in, out);
  if constexpr (std::same_as<T, u32>) {
    if (s.plain_thrust) others = {peer::plain_scan(in, out), {}};
  }
  s.run(name, 2 * sizeof(T), out, [=] { return weft::scan(weft::gpu, in, out), 0; }, others);
}

void max_scan(const setting& s) {
  if (!s.wants("scan, user's operator")) return;
  const auto in = s.input<u32>();
  const auto out = s.output<u32>();
  s.run(
      "scan, user's operator", 8, out, [=] { return weft::scan(weft::gpu, in, out, larger{}), 0; },
      peer::max_scan(in, out));
}

void copy_if(const setting& s, int percent) {
  const std::string name = "copy_if, " + std::to_string(percent) + "% kept";
  if (!s.wants(name)) return;
  const auto in = s.input<u32>();
  const auto out = s.output<u32>();
  const below keep = keeping(percent / 100.0);
  s.run(
      name, 4 + 0.04 * percent, out, [=] { return weft::copy_if(weft::gpu, in, out, keep).size(); },
      s.plain_thrust ? peers{peer::plain_copy_if(in, out, keep), {}} : peer::copy_if(in, out, keep));
}

void filter_scan(const setting& s) {
  if (!s.wants("filter, scan, copy")) return;
  const auto in = s.input<u32>();
  const auto out = s.output<u32>();
  const below keep = keeping(0.5);
  const auto fused = [=] {
    return weft::copy(weft::gpu, in | views::filter(keep) | views::scan(), out).size();
  };
  s.run("filter, scan, copy", 6, out, fused, peer::filter_scan(in, out, keep, fused()));
}

void drawdown(const setting& s) {
  if (!s.wants("scan, zip, transform, reduce")) return;
  const auto in = s.input<u32>();
  const auto fused = [=] {
    const auto falls = views::zip(in | views::scan(weft::maximum{}), in) | views::transform(difference{});
    return weft::reduce(weft::gpu, falls, 0U, weft::maximum{});
  };
  s.run("scan, zip, transform, reduce", 4, {}, fused, peer::drawdown(in));
}

void text_stats() {
  if (!wanted("text_stats, 1 GiB")) return;
  const array<u8> text(std::size_t{1} << 30U, 0, random_text{});
  const auto fused = [=] {
    const text::stats found = text::measure(weft::gpu, text);
    return digest(found.lines, found.words, found.longest);
  };
  const peers others = peer::text_stats(text);
  run({.name = "text_stats, 1 GiB",
       .bytes = static_cast<double>(text.size()),
       .weft = fused,
       .thrust = others.thrust,
       .cub = others.cub});
}

void large_jobs(std::size_t skew, const std::string& suffix) {
  const setting s{large, skew, suffix};
  copy(s);
  transform(s);
  reduce(s);
  sum_scan<u32>(s, "scan");
  sum_scan<float>(s, "scan, float");
  sum_scan<u64>({large / 2, skew, suffix}, "scan, 2^27 u64");
  max_scan(s);
  sum_scan<u8>({large * 4, skew, suffix}, "scan, 2^30 u8");
  copy_if(s, 50);
  copy_if(s, 1);
  copy_if(s, 99);
  filter_scan(s);
  drawdown(s);
}

void small_jobs(std::size_t skew, const std::string& suffix, bool plain_thrust) {
  for (const auto& [n, name] : {std::pair<std::size_t, std::string>{1024, ", 1,024"}, {65536, ", 65,536"}}) {
    const setting s{n, skew, name + suffix, plain_thrust};
    reduce(s);
    copy_if(s, 50);
    sum_scan<u32>(s, "scan");
  }
}

const suite engine([] {
  large_jobs(0, "");
  text_stats();
  small_jobs(0, "", false);
  small_jobs(0, ", Thrust allocating", true);
  large_jobs(1, ", misaligned");
  small_jobs(1, ", misaligned", false);
});

}  // namespace
}  // namespace bench
