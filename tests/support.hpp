// What all tests share: a fixture for both back ends, random data, and matchers.
#pragma once

#include <complex>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <limits>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <krylite/krylite.hpp>

namespace krylite::test {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

using exact = std::complex<long double>;
using complex128 = std::complex<double>;

inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double inf = std::numeric_limits<double>::infinity();

template <class T>
constexpr double epsilon = std::numeric_limits<real_t<T>>::epsilon();

/// The parameter is "cpu" or "gpu".
class on_device : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "cpu") return;
    if (gpu_count() == 0) GTEST_SKIP() << "no GPU";
    q = queue(device::gpu());
  }

  template <class T>
  vector<T> on_queue(const std::vector<T>& values) {
    return {q, values};
  }

  queue host{device::cpu()};
  queue q{device::cpu()};
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define ON_BOTH_DEVICES(Suite) WITH_FIXTURE_ON_BOTH_DEVICES(Suite, on_device)
#define WITH_FIXTURE_ON_BOTH_DEVICES(Suite, Fixture)               \
  using Suite = Fixture;                                           \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("cpu", "gpu"), \
                           [](const auto& instance) { return instance.param; })
// NOLINTEND(bugprone-macro-parentheses)

#define EXPECT_ERROR(statement, type, text) \
  EXPECT_THAT([&] { (void)(statement); }, testing::ThrowsMessage<type>(HasSubstr(text)))

template <class Test>
void for_each_scalar(Test test) {
  const auto run = [&](const char* name, auto zero) {
    SCOPED_TRACE(name);
    test(zero);
  };
  run("float", float{});
  run("double", double{});
  run("complex float", std::complex<float>{});
  run("complex double", complex128{});
}

/// A real T drops the imaginary part.
template <class T>
T number(double re, double im = 0) {
  if constexpr (complex_scalar<T>) return T(complex128(re, im));
  return static_cast<real_t<T>>(re);
}

template <class T>
std::vector<T> random_values(index_t n, unsigned seed) {
  std::mt19937 engine(seed);
  std::uniform_real_distribution<double> draw(-1, 1);
  std::vector<T> values(n);
  for (T& value : values) value = number<T>(draw(engine), draw(engine));
  return values;
}

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() &&
         (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

/// A value in extended precision, and the sum of the magnitudes that went into it.
struct expected {
  exact value = 0;
  long double size = 0;

  void add(exact term) {
    value += term;
    size += std::abs(term.real()) + std::abs(term.imag());
  }
};

/// Whether each element is within `roundings` rounding errors of its terms.
template <class T>
testing::AssertionResult near(const std::vector<T>& got, const std::vector<expected>& want,
                              double roundings = 8) {
  if (got.size() != want.size()) return testing::AssertionFailure() << "sizes differ";
  for (std::size_t i = 0; i < got.size(); ++i) {
    const long double bound = roundings * epsilon<T> * want[i].size;
    if (std::norm(exact(got[i]) - want[i].value) <= bound * bound) continue;
    return testing::AssertionFailure()
           << "element " << i << " is " << got[i] << ", not " << want[i].value;
  }
  return testing::AssertionSuccess();
}

/// A folder that is removed with its contents.
class temporary_folder {
 public:
  temporary_folder() { std::filesystem::create_directory(path); }
  temporary_folder(const temporary_folder&) = delete;
  ~temporary_folder() { std::filesystem::remove_all(path); }

  std::filesystem::path write(const std::string& name, const std::string& bytes) const {
    std::ofstream(path / name, std::ios::binary) << bytes;
    return path / name;
  }

  std::string read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(path / name, std::ios::binary).rdbuf();
    return bytes.str();
  }

  const std::filesystem::path path = std::filesystem::temp_directory_path() /
                                     ("krylite-test-" + std::to_string(std::random_device{}()));
};

}  // namespace krylite::test
