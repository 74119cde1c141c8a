#include <csignal>

#include <sys/resource.h>

#include "host_matrix.hpp"

namespace krylite::test {
namespace {

namespace fs = std::filesystem;
using enum matrix_market_header::symmetry_kind;
using field = matrix_market_header::field_kind;

ON_BOTH_DEVICES(MarketWrite);

TEST_P(MarketWrite, ValuesReadBackExactly) {
  const temporary_folder folder;
  for_each_scalar([&]<class T>(T) {
    using limits = std::numeric_limits<real_t<T>>;
    const csr_matrix<T> A = generate<T>(q, "circuit", 5000);
    std::vector<T> values = random_values<T>(20, 1);
    values.insert(values.end(),
                  {limits::max(), -limits::denorm_min(), limits::infinity(), -real_t<T>{0}});
    const block<T> X(q, block_view(device::cpu(), values.data(), 8, 3), layout::row_major);

    for (const char* name : {"a.mtx", "a.mtx.gz"}) {
      write_matrix_market(q, A, folder.path / name);
      EXPECT_TRUE(fetch(q, read_csr<T>(q, folder.path / name)) == fetch(q, A));
      write_matrix_market(q, X, folder.path / name);
      EXPECT_TRUE(same_bits(to_host(q, read_block<T>(q, folder.path / name)), values));
    }
  });
  EXPECT_TRUE(folder.read("a.mtx.gz").starts_with("\x1f\x8b"));
}

TEST_P(MarketWrite, EveryFieldAndSymmetry) {
  const temporary_folder folder;
  const auto text = [&](const auto& A, const write_options& options) {
    write_matrix_market(q, A, folder.path / "a", options);
    return folder.read("a").substr(std::strlen("%%MatrixMarket matrix "));
  };
  const csr_matrix<double> A = second_difference<double>(2).on(q);
  EXPECT_EQ(text(A, {}), "coordinate real general\n2 2 4\n1 1 2\n1 2 -1\n2 1 -1\n2 2 2\n");
  EXPECT_EQ(text(A, {symmetric, field::integer}),
            "coordinate integer symmetric\n2 2 3\n1 1 2\n2 1 -1\n2 2 2\n");
  EXPECT_EQ(text(A, {symmetric, field::pattern}),
            "coordinate pattern symmetric\n2 2 3\n1 1\n2 1\n2 2\n");

  const std::vector<complex128> h{1, {2, 3}, {2, -3}, 4}, s{0, 0.5, -0.5, 0};
  const block_view H(device::cpu(), h.data(), 2, 2), S(device::cpu(), s.data(), 2, 2);
  EXPECT_EQ(text(H, {hermitian}), "array complex hermitian\n2 2\n1 0\n2 3\n4 0\n");
  EXPECT_EQ(text(S, {skew_symmetric}), "array complex skew-symmetric\n2 2\n0.5 0\n");

  EXPECT_ERROR(text(H, {symmetric}), invalid_argument, "not symmetric");
  EXPECT_ERROR(text(A, {skew_symmetric}), invalid_argument, "not skew-symmetric");
  EXPECT_ERROR(text(generate<double>(q, "convection3d", 2), {symmetric}), invalid_argument,
               "see row 0");
  EXPECT_ERROR(text(S, {general, field::integer}), invalid_argument, "whole numbers");
  EXPECT_ERROR(text(S, {general, field::pattern}), invalid_argument, "cannot be a pattern");
}

TEST(MarketOutput, FailedWriteKeepsTheOldFile) {
  const temporary_folder folder;
  queue q(device::cpu());
  const fs::path path = folder.write("a.mtx", "precious");
  const std::vector<double> x = random_values<double>(100'000, 1);

  rlimit original{};
  getrlimit(RLIMIT_FSIZE, &original);
  const rlimit small{4096, original.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_ERROR(write_matrix_market(q, x, path), file_error, "a.mtx: cannot write: File too large");
  setrlimit(RLIMIT_FSIZE, &original);

  EXPECT_EQ(folder.read("a.mtx"), "precious");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path), {}), 1);
  EXPECT_ERROR(write_matrix_market(q, x, folder.path / "absent" / "a"), file_error, "No such file");
  EXPECT_ERROR(write_matrix_market(q, x, folder.path), file_error, "Is a directory");
}

TEST(MarketOutput, KeepsLinksAndPermissions) {
  const temporary_folder folder;
  queue q(device::cpu());
  const auto private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.write("target", "old"), private_file);
  fs::create_symlink("target", folder.path / "link");
  const std::vector<float> x{0.1F};
  write_matrix_market(q, x, folder.path / "link");
  EXPECT_TRUE(fs::is_symlink(folder.path / "link"));
  EXPECT_EQ(folder.read("target"), "%%MatrixMarket matrix array real general\n1 1\n0.1\n");
  EXPECT_EQ(fs::status(folder.path / "target").permissions(), private_file);
}

}  // namespace
}  // namespace krylite::test
