// Files from other sources, in the folders that KRYLITE_MATRICES names. CONTRIBUTING.md describes
// their INDEX.tsv.
#include <cstdlib>
#include <map>

#include "algebra_reference.hpp"
#include "formats.hpp"

namespace krylite::test {
namespace {

namespace fs = std::filesystem;
using record = std::map<std::string, std::string>;

ON_BOTH_DEVICES(RealMatrices);

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::vector<record> indexed_files() {
  const char* const folders = std::getenv("KRYLITE_MATRICES");
  std::vector<record> records;
  for (const fs::path folder : split(folders != nullptr ? folders : "", ':')) {
    std::ifstream index(folder / "INDEX.tsv");
    std::string line;
    EXPECT_TRUE(std::getline(index, line)) << folder << " has no INDEX.tsv";
    const std::vector<std::string> keys = split(line, '\t');
    while (std::getline(index, line)) {
      record& r = records.emplace_back();
      const std::vector<std::string> values = split(line, '\t');
      for (std::size_t k = 0; k < values.size(); ++k) r[keys.at(k)] = values[k];
      r["path"] = folder / (r.contains("file") ? r["file"] : r["name"] + ".mtx.gz");
    }
  }
  return records;
}

template <class T>
void expect_norms(queue& q, record& r) {
  const csr_matrix<T> A = read_csr<T>(q, r["path"]);
  EXPECT_EQ(A.rows(), std::stol(r["rows"]));
  EXPECT_EQ(A.cols(), std::stol(r["cols"]));
  if (r.contains("nnz")) {
    EXPECT_EQ(A.nnz(), std::stol(r["nnz"]));
  }

  std::vector<T> x(A.cols());
  for (index_t j = 0; j < A.cols(); ++j) x[j] = 1 + static_cast<double>(j % 7) / 8;
  const double frobenius = std::stod(r["norm_frobenius"]), norm = std::stod(r["norm2_Ax"]);
  EXPECT_NEAR(vector_two_norm(q, A.values()), frobenius, 1e-12 * frobenius);
  const csr_matrix<T> mirror = transpose(q, A);
  const auto expect_norm = [&](const linear_operator<T>& B) {
    const std::vector<T> y = product(q, B, x);
    queue host(device::cpu());
    EXPECT_NEAR(vector_two_norm(host, y), norm, 1e-12 * norm);
  };
  for_each_format(q, A, expect_norm);
  for_each_format(q, mirror, [&](const sparse<T>& B) { expect_norm(transposed(B)); });
}

TEST_P(RealMatrices, GiveTheirNormsOrAnError) {
  std::vector<record> records = indexed_files();
  if (records.empty()) GTEST_SKIP() << "KRYLITE_MATRICES is not set";
  for (record& r : records) {
    SCOPED_TRACE(r["path"]);
    if (r["status"] == "invalid") {
      EXPECT_THAT([&] { read_csr<complex128>(q, r["path"]); },
                  testing::ThrowsMessage<file_error>(testing::ContainsRegex("\\.mtx:[0-9]+: .")));
    } else if (matrix_market_file(r["path"]).header().field ==
               matrix_market_header::field_kind::complex) {
      expect_norms<complex128>(q, r);
    } else {
      expect_norms<double>(q, r);
    }
  }
}

TEST_P(RealMatrices, SumsAndProductsMatchTheReference) {
  std::vector<record> records = indexed_files();
  std::erase_if(records, [](record& r) { return r["status"] == "invalid"; });
  if (records.empty()) GTEST_SKIP() << "KRYLITE_MATRICES is not set";
  for (record& r : records) {
    SCOPED_TRACE(r["path"]);
    const auto compare = [&]<class T>(T) {
      const csr_matrix<T> A = read_csr<T>(q, r["path"]);
      const host_matrix<T> a = fetch(q, A), mirror = a.transpose();
      EXPECT_TRUE(product_of(1, a, mirror).matches(q, multiply(q, A, mirror.on(q))));
      if (A.rows() != A.cols()) return;
      EXPECT_TRUE(product_of(1, a, a).matches(q, multiply(q, A, A)));
      EXPECT_TRUE(sum_of(2, a, -3, mirror).matches(q, add(q, 2, A, -3, mirror.on(q))));
    };
    const auto field = matrix_market_file(r["path"]).header().field;
    field == matrix_market_header::field_kind::complex ? compare(complex128{}) : compare(double{});
  }
}

TEST_P(RealMatrices, DefiniteOnesAreSolved) {
  std::vector<record> records = indexed_files();
  std::erase_if(records, [](record& r) { return r["spd"] != "yes"; });
  if (records.empty()) GTEST_SKIP() << "KRYLITE_MATRICES names no definite matrix";
  for (record& r : records) {
    const auto solve = [&]<class T>(T) {
      const csr_matrix<T> A = read_csr<T>(q, r["path"]);
      const vector<T> ones(q, A.cols(), 1);
      vector<T> b(q, A.rows()), x(q, A.cols());
      multiply(q, A, ones, b);
      const double b_norm = vector_two_norm(q, b);
      EXPECT_TRUE(cg(q, A, b, x).converged()) << r["path"];
      multiply(q, A, x, b, {.alpha = -1, .beta = 1});
      EXPECT_LE(vector_two_norm(q, b), 1e-8 * b_norm) << r["path"];
    };
    r["field"] == "complex" ? solve(complex128{}) : solve(double{});
  }
}

}  // namespace
}  // namespace krylite::test
