// The standard algorithms on the CPU's threads, with elements that own memory or can only be moved.
#include <atomic>
#include <memory>
#include <span>

#include "../support/policies.hpp"

namespace test {

using owner = std::unique_ptr<u32>;

/// One size for a single thread, and one for several.
constexpr std::array<std::size_t, 2> sizes{77, 20'001};

std::vector<owner> owners_of(const std::vector<u32>& values) {
  return mapped(values, [](u32 v) { return std::make_unique<u32>(v); });
}

template <class R>
std::vector<u32> owned_by(const R& owners) {
  std::vector<u32> values;
  values.reserve(owners.size());
  for (const owner& p : owners) values.push_back(p ? *p : ~0U);
  return values;
}

struct owned_value {
  u32 operator()(const owner& p) const { return *p; }
};

std::string long_text(u32 v) { return std::string(30, '.') + std::to_string(v); }

TEST(host_elements, that_can_only_be_moved) {
  for (const std::size_t n : sizes) {
    auto host = random_values<u32>(n, 9);
    auto x = owners_of(host);
    EXPECT_EQ(weft::max_element(weft::par, x) - x.begin(), std::max_element(x.begin(), x.end()) - x.begin());

    weft::stable_partition(weft::par, x, is_odd{}, owned_value{});
    std::stable_partition(host.begin(), host.end(), is_odd{});
    weft::rotate(weft::par, x, x.begin() + 30);
    std::rotate(host.begin(), host.begin() + 30, host.end());
    weft::shuffle(weft::par, x, 3);
    weft::shuffle(weft::seq, host, 3);
    EXPECT_TRUE(same(owned_by(x), host));

    EXPECT_TRUE(same(owned_by(weft::shift_right(weft::par, x, 5)), {host.begin(), host.end() - 5}));
    x.erase(weft::shift_left(weft::par, x.begin(), x.end(), 5), x.end());
    host.resize(n - 5);
    const auto own_the_same = [](const owner& a, const owner& b) { return *a == *b; };
    x.erase(n < 100 ? weft::unique(weft::par, x, {}, owned_value{}).end()
                    : weft::unique(weft::par, x, own_the_same).end(),
            x.end());
    host.erase(std::unique(host.begin(), host.end()), host.end());
    x.erase(weft::remove(weft::par, x, 4U, owned_value{}).end(), x.end());
    std::erase(host, 4U);

    std::vector<owner> moved(x.size());
    EXPECT_TRUE(same(owned_by(weft::move(weft::par, x, moved)), host));
    EXPECT_EQ(weft::find_if(weft::par, x, std::identity{}), x.end());
  }
}

TEST(host_elements, strings_in_a_zip) {
  for (const std::size_t n : sizes) {
    auto keys = random_values<u32>(n);
    auto texts = mapped(keys, long_text);
    const auto rows = views::zip(keys, texts);
    const auto below = [](u32 limit) {
      return [limit](u32 key, const std::string& /*text*/) { return key < limit; };
    };
    const auto expected = kept(keys, std::not_fn(less_than{300}));
    weft::reverse(weft::par, rows);
    weft::partition(weft::par, rows, below(100));
    const std::size_t left = weft::remove_if(weft::par, rows, below(300)).size();
    keys.resize(left);
    texts.resize(left);
    EXPECT_TRUE(same(keys, {expected.rbegin(), expected.rend()}));
    EXPECT_TRUE(same(texts, mapped(keys, long_text)));
  }
}

TEST(host_elements, strings_are_searched_and_copied) {
  for (const std::size_t n : sizes) {
    const auto texts = mapped(random_values<u32>(n), long_text);
    EXPECT_EQ(weft::minmax_element(weft::par, texts), std::minmax_element(texts.begin(), texts.end()));
    EXPECT_EQ(weft::search_n(weft::par, texts, 1, texts[70]),
              std::find(texts.begin(), texts.end(), texts[70]));
    const auto is_short = [](const std::string& text) { return text.size() < 33; };
    std::vector<std::string> out(n);
    out.erase(weft::partition_copy(weft::par, texts, out, weft::discard, is_short).first.end(), out.end());
    EXPECT_TRUE(same(out, kept(texts, is_short)));
    weft::replace_if(weft::par, out, is_short, "short");
    EXPECT_TRUE(same(out, std::vector<std::string>(out.size(), "short")));
  }
}

TEST(host_elements, neighbouring_bits) {
  std::vector<bool> bits(20'001);
  weft::generate(weft::par, bits, [i = 0]() mutable { return i++ % 3 == 0; });
  weft::reverse(weft::par, bits);
  EXPECT_EQ(weft::find(weft::par, bits, true) - bits.begin(), 2);
  EXPECT_EQ(weft::partition(weft::par, bits, std::identity{}).size(), 6667U);
  EXPECT_TRUE(std::is_sorted(bits.rbegin(), bits.rend()));
}

struct counted {
  static inline std::atomic<int> alive{0};

  explicit counted(u32 value) {
    if (value == 15'000) throw std::runtime_error("unlucky");
    ++alive;
  }
  counted(const counted&) = delete;
  counted& operator=(const counted&) = delete;
  ~counted() { --alive; }
};

TEST(host_elements, a_throwing_constructor_leaves_nothing_alive) {
  std::allocator<counted> heap;
  const std::span raw(heap.allocate(20'000), 20'000);
  const auto made = weft::uninitialized_copy(weft::par, views::iota(0U, 15'000U), raw);
  EXPECT_EQ(counted::alive, 15'000);
  weft::destroy(weft::par, made);
  EXPECT_EQ(counted::alive, 0);
  EXPECT_SAYS(std::runtime_error, "unlucky",
              weft::uninitialized_copy(weft::par, views::iota(0U, 20'000U), raw));
  EXPECT_EQ(counted::alive, 0);
  heap.deallocate(raw.data(), raw.size());
}

struct unassignable {
  unassignable& operator=(int /*value*/) { throw std::runtime_error("unlucky"); }
};

TEST(host_elements, what_an_async_iterator_form_throws_waits_for_get) {
  std::vector<int> x(3);
  const auto refuse = [](int) { throw std::runtime_error("unlucky"); };
  const auto visited = weft::for_each_n(weft::par.async(), x.begin(), 3, refuse);
  EXPECT_SAYS(std::runtime_error, "unlucky", visited.get());
  std::vector<unassignable> slots(3);
  const auto filled = weft::fill(weft::par.async(), slots.begin(), slots.end(), 1);
  EXPECT_SAYS(std::runtime_error, "unlucky", filled.get());
}

TEST(host_elements, moved_into_raw_storage) {
  auto x = owners_of(positions(9001));
  std::allocator<owner> heap;
  const std::span raw(heap.allocate(x.size()), x.size());
  EXPECT_EQ(weft::uninitialized_move_n(weft::par, x.begin(), x.size(), raw.begin()),
            std::make_pair(x.end(), raw.end()));
  EXPECT_TRUE(same(owned_by(raw), positions(9001)));
  weft::destroy(weft::par, raw.begin(), raw.end());
  heap.deallocate(raw.data(), raw.size());
}

}  // namespace test
