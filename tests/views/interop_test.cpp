// Other libraries' views and device data as operands, under every policy.
#include <complex>
#include <span>

#include "../support/dlpack.hpp"
#include "../support/other_views.hpp"
#include "../support/sorting.hpp"

#if defined(HAS_RANGE_V3)
#include <range/v3/view/chunk.hpp>
#include <range/v3/view/concat.hpp>
#include <range/v3/view/drop.hpp>
#include <range/v3/view/enumerate.hpp>
#include <range/v3/view/filter.hpp>
#include <range/v3/view/indices.hpp>
#include <range/v3/view/join.hpp>
#include <range/v3/view/map.hpp>
#include <range/v3/view/reverse.hpp>
#include <range/v3/view/stride.hpp>
#include <range/v3/view/take.hpp>
#include <range/v3/view/transform.hpp>
#include <range/v3/view/zip.hpp>
#endif

namespace test {

POLICY_SUITE(interop);

/// Enough for several CPU threads.
constexpr std::size_t many = 70'001;

template <class R>
std::vector<u32> walked(R&& range) {
  std::vector<u32> elements;
  for (auto&& x : range) elements.push_back(static_cast<u32>(x));
  return elements;
}

template <class Policy, class R>
void expect_source(R range) {
  const auto expected = scanned(walked(range));
  std::vector<u32> found(expected.size());
  weft::scan(Policy{}, std::move(range), found);
  EXPECT_TRUE(same(found, expected));
}

template <class Policy, class R>
void expect_output(R range) {
  expect_source<Policy>(range);
  const auto values = random_values<u32>(walked(range).size(), 1000, 1);
  EXPECT_EQ(weft::copy(Policy{}, values, range).size(), values.size());
  EXPECT_TRUE(same(walked(range), values));
}

template <class Policy, class R>
void expect_sortable(R range) {
  expect_output<Policy>(range);
  const auto expected = in_order(walked(range));
  weft::sort(Policy{}, range);
  EXPECT_TRUE(same(walked(range), expected));
}

struct product {
  template <class A, class B>
  WEFT_FN u32 operator()(A a, B b) const {
    return static_cast<u32>(a) * static_cast<u32>(b);
  }
};

#if defined(HAS_STD_VIEWS)
TYPED_TEST(interop, standard_views) {
  namespace sv = std::views;
  auto x = random_values<u32>(many);
  std::vector<std::pair<u32, u32>> pairs(many, {1, 2});
  std::vector<std::vector<u32>> rows{{}, {1, 2}, {}, x};
  expect_sortable<TypeParam>(x | sv::reverse | sv::drop(3) | sv::take(many - 9));
  expect_sortable<TypeParam>(pairs | sv::values);
  EXPECT_TRUE(same(walked(pairs | sv::keys), std::vector<u32>(many, 1)));
  expect_output<TypeParam>(rows | sv::join);
  expect_source<TypeParam>(x | sv::filter(is_odd{}));                       // has no const begin()
  expect_source<TypeParam>(sv::iota(5U) | sv::take_while(less_than{999}));  // ends in a sentinel
  expect_source<TypeParam>(std::vector<u32>(x) | sv::transform(times{3}));  // owns, and cannot be copied
}
#endif

#if defined(HAS_RANGE_V3)
namespace rv = ranges::views;

static_assert(weft::detail::endless<decltype(rv::iota(0))> &&
              !weft::detail::endless<decltype(rv::iota(0, 9))>);

TYPED_TEST(interop, range_v3_views) {
  auto x = random_values<u32>(many);
  auto y = random_values<u32>(77);
  std::vector<std::vector<u32>> rows{{}, {1, 2}, {}, x};
  expect_sortable<TypeParam>(rv::concat(x | rv::stride(3) | rv::reverse, y | rv::drop(1) | rv::take(50)));
  expect_output<TypeParam>(rows | rv::join);
  expect_output<TypeParam>(rv::zip(x, y) | rv::values);
  expect_source<TypeParam>(x | rv::filter(is_odd{}));
  expect_source<TypeParam>(x | rv::chunk(7) | rv::transform([](auto group) { return group.back(); }));
  expect_source<TypeParam>(rv::iota(3U) | rv::take(many));
  EXPECT_EQ(weft::reduce(TypeParam{}, rv::indices(many)), many * (many - 1) / 2);
  EXPECT_TRUE(same(evaluate(TypeParam{}, rv::enumerate(x) | views::transform(product{})),
                   mapped(positions(many), [&](u32 i) { return i * x[i]; })));
}

TYPED_TEST(interop, range_v3_zips_and_their_proxies) {
  const auto input = random_values<u32>(many);
  std::vector<std::pair<u32, u32>> pairs(many);
  auto x = input;
  auto from = positions(many);
  weft::copy(TypeParam{}, rv::zip(x, from), pairs);
  weft::sort(TypeParam{}, rv::zip(x, from) | views::reverse, std::greater<>{});
  EXPECT_TRUE(same(x, in_order(input)));
  EXPECT_TRUE(same(from, ranking(input)));
  weft::copy(TypeParam{}, pairs, rv::zip(from, x));
  EXPECT_TRUE(same(from, input));
  EXPECT_TRUE(same(x, positions(many)));
}

#if defined(WEFT_BACKEND_CPU)
TEST(interop_on_the_cpu, a_range_v3_zip_is_sorted_by_moves) {
  auto x = random_values<u32>(99);
  auto owners = mapped(x, [](u32 v) { return std::make_unique<u32>(v); });
  const auto expected = in_order(x);
  weft::stable_sort(weft::par, rv::zip(x, owners), {}, [](const auto& row) { return row.first; });
  EXPECT_TRUE(same(mapped(owners, [](const auto& p) { return *p; }), expected));
}
#endif
#endif

TEST(device_data, pointers_spans_and_tensors_are_not_copied) {
  const auto host = random_values<u32>(many);
  auto x = put(host);
  weft::device_vector<u32> y(many);
  const tensor_of tensor(x.data(), {many});
  weft::queue q;
  // An async call refuses whatever it would have to stage.
  const auto expect_in_place = [&](const auto& source) {
    EXPECT_EQ(views::all(source).data(), x.data());
    weft::fill(weft::device, y, 0U);
    weft::scan(weft::device.on(q).async(), source, std::span(y.data(), many)).get();
    EXPECT_TRUE(same(fetch(y), scanned(host)));
  };
  expect_in_place(weft::subrange(x.data(), x.data() + many));
  expect_in_place(std::span(x.data(), many));
  expect_in_place(weft::from_dlpack<u32>(tensor.tensor));
}

TYPED_TEST(interop, a_tensor_is_writable_from_its_offset) {
  auto x = put(positions(30));
  tensor_of t(x.data(), {2, 1, 3, 4}, {kDLUInt, 32, 1}, {12, 99, 4, 1});
  t.tensor.byte_offset = 8;
  DLManagedTensor managed{};
  managed.dl_tensor = t.tensor;
  weft::fill(TypeParam{}, weft::from_dlpack<u32>(&managed), 7U);
  auto expected = positions(30);
  std::fill_n(expected.begin() + 2, 24, 7U);
  EXPECT_TRUE(same(fetch(x), expected));
}

TYPED_TEST(interop, strided_tensors) {
  auto x = put(positions(12));
  const auto view = [&](std::size_t first, std::vector<std::int64_t> shape,
                        std::vector<std::int64_t> strides) {
    const tensor_of t(x.data() + first, std::move(shape), {kDLUInt, 32, 1}, std::move(strides));
    return weft::from_dlpack<u32>(t.tensor, weft::strided);
  };
  EXPECT_TRUE(same(evaluate(TypeParam{}, view(0, {3, 2}, {1, 3})), {0, 3, 1, 4, 2, 5}));
  EXPECT_TRUE(same(evaluate(TypeParam{}, view(9, {2, 2, 2}, {-8, 0, 2})), {9, 11, 9, 11, 1, 3, 1, 3}));
  EXPECT_TRUE(same(evaluate(TypeParam{}, view(5, {2, 3}, {-3, -1})), {5, 4, 3, 2, 1, 0}));
  EXPECT_TRUE(same(evaluate(TypeParam{}, view(4, {}, {})), {4}));
  EXPECT_TRUE(view(0, {3, 0}, {1, 3}).empty());
  weft::fill(TypeParam{}, view(1, {2, 2}, {6, 2}), 0U);
  EXPECT_TRUE(same(fetch(x), {0, 0, 2, 0, 4, 5, 6, 0, 8, 0, 10, 11}));
}

TEST(dlpack, errors_name_their_cause) {
  weft::device_vector<u32> x(12);
  const auto expect_refused = [&](const char* cause, auto spoil) {
    tensor_of t(x.data(), {3, 4}, {kDLUInt, 32, 1}, {4, 1});
    spoil(t.tensor);
    EXPECT_SAYS(std::invalid_argument, cause, weft::from_dlpack<u32>(t.tensor));
  };
  expect_refused("from_dlpack: the tensor holds float32, not uint32",
                 [](auto& t) { t.dtype.code = kDLFloat; });
  expect_refused("holds uint64, not uint32", [](auto& t) { t.dtype.bits = 64; });
  expect_refused("lanes (4)", [](auto& t) { t.dtype.lanes = 4; });
  expect_refused("type of device (4)", [](auto& t) { t.device.device_type = kDLOpenCL; });
  expect_refused("weft::strided", [](auto& t) { t.strides[0] = 5; });
  expect_refused("dimension is negative (-3)", [](auto& t) { t.shape[0] = -3; });
  expect_refused("more than 2^63", [](auto& t) { t.shape[0] = INT64_MAX / 2; });
  expect_refused("not aligned", [](auto& t) { t.byte_offset = 2; });
  expect_refused("data is null", [](auto& t) { t.data = nullptr; });
  if (!weft::config::has_gpu) expect_refused("nvcc", [](auto& t) { t.device.device_type = kDLCUDA; });
  EXPECT_SAYS(std::invalid_argument, "is null", weft::from_dlpack<u32>(static_cast<DLTensor*>(nullptr)));

  const tensor_of t(x.data(), {12});
  EXPECT_SAYS(std::invalid_argument, "not complex64", weft::from_dlpack<std::complex<float>>(t.tensor));
  DLManagedTensorVersioned versioned{};
  versioned.dl_tensor = t.tensor;
  versioned.version.major = 2;
  EXPECT_SAYS(std::invalid_argument, "version is not 1 (2)", weft::from_dlpack<u32>(versioned));
  versioned.version.major = 1;
  versioned.flags = 1;
  EXPECT_SAYS(std::invalid_argument, "read-only", weft::from_dlpack<u32>(versioned));
  EXPECT_EQ(weft::from_dlpack<const u32>(&versioned).size(), 12U);
}

}  // namespace test
