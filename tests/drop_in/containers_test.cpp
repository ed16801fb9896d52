// The drop-in's vectors, pointers and references, and element types that are not trivial.
#include <string>

#include <thrust/host_vector.h>

#include "support.hpp"

namespace test {
namespace {

template <class Vector>
void follow_std_vector() {
  std::mt19937 random(1);  // NOLINT(cert-msc*): the same steps each time
  Vector v;
  ints model;
  for (int step = 0; step < 300; ++step) {
    const auto at = static_cast<std::ptrdiff_t>(random() % (model.size() + 1));
    const std::size_t count = random() % 40;
    const ints more = random_ints(count);
    switch (random() % 6) {
      case 0:
        v.push_back(step), model.push_back(step);
        break;
      case 1:
        v.insert(v.begin() + at, count, step), model.insert(model.begin() + at, count, step);
        break;
      case 2:
        v.insert(v.begin() + at, more.begin(), more.end()),
            model.insert(model.begin() + at, more.begin(), more.end());
        break;
      case 3:
        v.erase(v.begin() + at / 2, v.begin() + at), model.erase(model.begin() + at / 2, model.begin() + at);
        break;
      case 4:
        v.resize(count), model.resize(count);
        break;
      default:
        v.shrink_to_fit();
    }
    ASSERT_EQ(fetched(v), model) << "step " << step;
  }
}

TEST(Vectors, DeviceFollowsStdVector) { follow_std_vector<on_device>(); }
TEST(Vectors, HostFollowsStdVector) { follow_std_vector<thrust::host_vector<int>>(); }

TEST(Vectors, CopiesCrossAndConvert) {
  const thrust::device_vector<double> d = ints{1, 2, 3};
  const thrust::host_vector<int> h = d;
  EXPECT_EQ(h, (ints{1, 2, 3}));
  EXPECT_TRUE(d == h);
  on_device backwards(3);
  thrust::copy(h.begin(), h.end(), backwards.rbegin());
  EXPECT_EQ(fetched(backwards), (ints{3, 2, 1}));
  const thrust::device_vector<bool> flags = std::vector<bool>{true, false};
  EXPECT_EQ(fetched(flags), (std::vector<bool>{true, false}));
}

TEST(Vectors, HostHoldsStrings) {
  thrust::host_vector<std::string> words{"pear", "a fig with a name too long to be held in place"};
  words.insert(words.begin(), words[1]);
  thrust::sort(words.begin(), words.end());
  words.erase(thrust::unique(words.begin(), words.end()), words.end());
  EXPECT_EQ(words, (std::vector<std::string>{"a fig with a name too long to be held in place", "pear"}));
}

TEST(Vectors, TooLargeThrowsAndKeepsTheElements) {
  on_device v{1, 2};
  EXPECT_THROW(v.resize(std::size_t{1} << 50U), std::bad_alloc);
  EXPECT_THROW(v.resize(SIZE_MAX), std::length_error);
  EXPECT_EQ(fetched(v), (ints{1, 2}));
}

TEST(References, ReadWriteAndSwap) {
  on_device v{1, 2, 3};
  v[0] += 10;
  v[1] = v[2];
  ++v.back();
  thrust::swap(v[0], v[2]);
  EXPECT_EQ(fetched(v), (ints{4, 3, 11}));
  EXPECT_EQ(thrust::raw_pointer_cast(&v[1]), v.data().get() + 1);
  std::sort(v.begin(), v.end());
  EXPECT_EQ(fetched(v), (ints{3, 4, 11}));
}

/// Counts its living copies, in memory that both sides reach.
class tracked {
 public:
  __host__ __device__ tracked(int value, int* alive) : value_(value), alive_(alive) { count(1); }
  __host__ __device__ tracked(const tracked& other) : tracked(other.value_, other.alive_) {}
  tracked& operator=(const tracked&) = default;
  __host__ __device__ ~tracked() { count(-1); }

  __host__ __device__ int value() const { return value_; }
  __host__ __device__ bool operator<(const tracked& other) const { return value_ < other.value_; }
  __host__ __device__ tracked operator+(const tracked& other) const {
    return {value_ + other.value_, alive_};
  }

 private:
  __host__ __device__ void count(int change) const {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    atomicAdd(alive_, change);
#else
    __atomic_fetch_add(alive_, change, __ATOMIC_RELAXED);
#endif
  }

  int value_;
  int* alive_;
};

struct value_of {
  __host__ __device__ int operator()(const tracked& t) const { return t.value(); }
};
struct has_odd_value {
  __host__ __device__ bool operator()(const tracked& t) const { return t.value() % 2 != 0; }
};

ints values_in(const thrust::device_vector<tracked>& v) {
  return fetched(thrust::make_transform_iterator(v.begin(), value_of()),
                 thrust::make_transform_iterator(v.end(), value_of()));
}

TEST(Elements, AllThatIsConstructedIsDestroyed) {
  thrust::universal_host_pinned_vector<int> alive(1);
  ints model = random_ints(3000);
  {
    std::vector<tracked> made;
    made.reserve(model.size());
    for (const int x : model) made.emplace_back(x, alive.data().get());
    thrust::device_vector<tracked> v = made;
    made.clear();
    EXPECT_EQ(alive[0], 3000);

    thrust::sort(v.begin(), v.end());
    std::sort(model.begin(), model.end());
    v.erase(thrust::remove_if(v.begin(), v.end(), has_odd_value()), v.end());
    std::erase_if(model, is_odd());
    thrust::inclusive_scan(v.begin(), v.end(), v.begin());
    std::inclusive_scan(model.begin(), model.end(), model.begin());
    EXPECT_EQ(values_in(v), model);
    EXPECT_EQ(alive[0], std::ssize(model));
  }
  EXPECT_EQ(alive[0], 0);
}

struct starts_at_seven {
  int value = 7;
};

TEST(Elements, DeviceNewConstructs) {
  const auto p = thrust::device_new<starts_at_seven>(3);
  EXPECT_EQ(static_cast<starts_at_seven>(p[2]).value, 7);
  thrust::device_delete(p, 3);
}

template <class T>
struct marking_allocator : thrust::device_malloc_allocator<T> {
  __host__ __device__ void construct(T* p) const { *p = 13; }
};

TEST(Elements, AnAllocatorMayConstructThem) {
  EXPECT_EQ(fetched(thrust::device_vector<int, marking_allocator<int>>(2)), (ints{13, 13}));
}

}  // namespace
}  // namespace test
