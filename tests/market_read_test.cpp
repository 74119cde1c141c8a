#include <zlib.h>

#include "host_matrix.hpp"

namespace krylite::test {
namespace {

class MarketRead : public testing::Test {
 protected:
  /// Row by row. Both readers must agree on it.
  template <class T = double>
  std::vector<T> read(const std::string& text) {
    const auto path = folder.write("a.mtx", text);
    const block<T> dense = read_block<T>(q, path);
    std::vector<T> values = to_host(q, dense.view().transposed());
    EXPECT_EQ(fetch(q, read_csr<T>(q, path)).dense(), values);
    return values;
  }

  template <class T = double>
  T value(const std::string& spelling) {
    return read_block<T>(q,
                         folder.write("a.mtx", banner("array real general") + "1 1\n" + spelling))
        .data()[0];
  }

  std::string gzipped(const std::string& text) {
    gzFile file = gzopen((folder.path / "packed").c_str(), "wb");
    gzfwrite(text.data(), 1, text.size(), file);
    gzclose(file);
    return folder.read("packed");
  }

  static std::string banner(const std::string& kind) {
    return "%%MatrixMarket matrix " + kind + "\n";
  }

  /// A diagonal matrix that spans many pieces, with comments among the entries.
  static std::string long_file(int declared, int listed) {
    std::string text =
        banner("coordinate integer general") + "200000 200000 " + std::to_string(declared) + "\n";
    for (int i = 1; i <= listed; ++i) {
      const std::string index = std::to_string(i) + " ";
      text.append(index).append(index).append(index).append(i % 1000 == 0 ? "\n%\n\n" : "\n");
    }
    return text;
  }

  temporary_folder folder;
  queue q{device::cpu()};
  const std::string general = banner("coordinate real general");
};

TEST_F(MarketRead, FormsThatPeopleSave) {
  const std::string body = "2 2 2\n1 2 1.5\n2 1 -3\n";
  for (const std::string& text : {
           general + body,
           "%%matrixmarket MATRIX Coordinate Real GENERAL\n" + body,
           "  %MatrixMarket matrix coordinate float general \n" + body,
           "\xEF\xBB\xBF" + banner("coordinate double general") + body,
           "\n\n" + general + "\n% caf\xE9\n  %\n\n2 2 2\n\n1 2 1.5 % note\n \n%\n2 1 -3\n\n\n",
           std::string(
               "%%MatrixMarket matrix coordinate real general\r\n2 2 2\r\n1 2 1.5\r\n2 1 -3\r\n"),
           general + "\t2\t2\t2\n1\t2\t1.5\t\n  2   1   -3",
           general + "2 2 3\n2 1 -1\n+1 2.0e+00 1.5\n002 1 -2\n",
           gzipped(general + body),
           gzipped(general) + gzipped(body),
       }) {
    EXPECT_THAT(read(text), ElementsAre(0, 1.5, -3, 0)) << text;
  }
}

TEST_F(MarketRead, Numbers) {
  EXPECT_EQ(value("-.25"), -0.25);
  EXPECT_EQ(value("+1.5"), 1.5);
  EXPECT_EQ(value("2.5D-01"), 0.25);
  EXPECT_EQ(value("7."), 7);
  EXPECT_EQ(value("Inf"), inf);
  EXPECT_EQ(value("-infinity"), -inf);
  EXPECT_TRUE(std::isnan(value("NaN")));
  EXPECT_EQ(value("123456789012345678901234567890"), 123456789012345678901234567890.0);
  EXPECT_EQ(value("0.333333333333333333333333333333"), 1.0 / 3);
  EXPECT_EQ(value("5e-324"), 5e-324);
  EXPECT_EQ(value("1e-999"), 0);
  EXPECT_EQ(value<float>("1e-60"), 0);
  EXPECT_ERROR(value("1e999"), file_error, "too large for double");
  EXPECT_ERROR(value<float>("1e60"), file_error, "too large for single");
  for (const char* wrong : {"1.5x", "--1", "+-1", "0x10", "1e", "1.0-100", "."}) {
    EXPECT_ERROR(value(wrong), file_error, "is not a number") << wrong;
  }
}

TEST_F(MarketRead, SymmetriesExpand) {
  using C = complex128;
  EXPECT_THAT(read(banner("coordinate real symmetric") + "2 2 2\n1 1 5\n2 1 7\n"),
              ElementsAre(5, 7, 7, 0));
  EXPECT_THAT(read(banner("coordinate real symmetric") + "3 3 2\n1 2 7\n3 1 4\n"),
              ElementsAre(0, 7, 4, 7, 0, 0, 4, 0, 0));
  EXPECT_THAT(read(banner("coordinate pattern symmetric") + "2 2 2\n2 1\n2 2\n"),
              ElementsAre(0, 1, 1, 1));
  EXPECT_THAT(read(banner("coordinate integer skew-symmetric") + "2 2 2\n2 1 7\n1 1 0\n"),
              ElementsAre(0, -7, 7, 0));
  EXPECT_THAT(read(banner("array real general") + "2 3\n1\n2\n3\n4\n5\n6\n"),
              ElementsAre(1, 3, 5, 2, 4, 6));
  EXPECT_THAT(read(banner("array real symmetric") + "2 2\n1\n2\n3\n"), ElementsAre(1, 2, 2, 3));
  EXPECT_THAT(read(banner("array real skew-symmetric") + "3 3\n1\n2\n3\n"),
              ElementsAre(0, -1, -2, 1, 0, -3, 2, 3, 0));
  EXPECT_THAT(read<C>(banner("array complex hermitian") + "2 2\n1 0\n2 3\n4 0\n"),
              ElementsAre(C(1), C(2, -3), C(2, 3), C(4)));
  EXPECT_THAT(read<C>(banner("coordinate complex hermitian") + "2 2 1\n2 1 2 3\n"),
              ElementsAre(C(), C(2, -3), C(2, 3), C()));
  EXPECT_THAT(read<C>(banner("coordinate complex symmetric") + "2 2 1\n2 1 2 3\n"),
              ElementsAre(C(), C(2, 3), C(2, 3), C()));
}

TEST_F(MarketRead, VectorsAndEmptyMatrices) {
  EXPECT_THAT(read("%%MatrixMarket vector array real general\n2\n4\n5\n"), ElementsAre(4, 5));
  EXPECT_THAT(read("%%MatrixMarket vector coordinate real general\n3 1\n2 5\n"),
              ElementsAre(0, 5, 0));
  EXPECT_THAT(read(general + "1 2 0\n"), ElementsAre(0, 0));
  EXPECT_THAT(read(banner("array real general") + "0 3\n"), ElementsAre());
}

TEST_F(MarketRead, FaultsNameTheFileLineAndCause) {
  const std::string sized = general + "% comment\n2 3 2\n1 1 1\n";
  for (const auto& fault : std::vector<std::pair<std::string, std::string>>{
           {"", "1: the file is empty"},
           {"1 1 1\n", "1: expected the banner"},
           {std::string("\xFF\xFE%\0%\0", 6),
            R"(1: expected the banner "%%MatrixMarket" but found "\xff\xfe%\x00)"},
           {banner("coordinate quaternion general"), "1: the banner's field is \"quaternion\""},
           {banner("coordinate real"), "1: the banner's symmetry is missing"},
           {banner("coordinate pattern hermitian"), "1: a pattern has no values"},
           {banner("array pattern general"), "1: an array file cannot be a pattern"},
           {general + "% only this\n", "2: the file ends before the line with the sizes"},
           {general + "2 2\n", "2: the number of entries is missing"},
           {general + "-2 2 0\n", "2: the number of rows is negative"},
           {general + "2147483648 1 0\n", "2: the matrix is 2147483648x1"},
           {general + "1 1 99999999999999999999\n",
            "2: the number of entries \"99999999999999999999\" is too large"},
           {banner("array real general") + "1 1 1\n", "2: unexpected \"1\" after the sizes"},
           {banner("array real symmetric") + "2 3\n", "2: a symmetric matrix must be square"},
           {sized, "4: too few entries: the file ends after 1 of the 2"},
           {sized + "1 2 1\n\n2 2 1\n", "7: too many entries"},
           {sized + "3 1 1\n", "5: the row index 3 is not between 1 and 2"},
           {sized + "1 0 1\n", "5: the column index 0 is not between 1 and 3"},
           {sized + "1.5 1 1\n", "5: the row index \"1.5\" is not a whole number"},
           {sized + "1 2 1,5\n", "5: the value \"1,5\" has a comma"},
           {sized + "1 2", "5: the value is missing"},
           {sized + "1 2 3 4\n", "5: unexpected \"4\" after an entry of this real file"},
           {sized + std::string(3 << 20, '1'), "5: the line is longer than"},
           {banner("coordinate real skew-symmetric") + "1 1 1\n1 1 2\n",
            "3: the diagonal of a skew-symmetric"},
           {banner("coordinate real symmetric") + "2 2 2\n1 2 1\n2 1 1\n",
            "4: both (2, 1) and (1, 2) are listed"},
       }) {
    EXPECT_ERROR(read_csr<double>(q, folder.write("a.mtx", fault.first)), file_error,
                 "a.mtx:" + fault.second);
  }
  EXPECT_ERROR(read(banner("array complex general") + "1 1\n1 2\n"), file_error, "complex");
  EXPECT_ERROR(read_csr<double>(q, folder.path / "absent"), file_error,
               "absent: cannot open: No such file");
  EXPECT_ERROR(read_csr<double>(q, folder.path), file_error, "Is a directory");
}

TEST_F(MarketRead, LongFilesKeepOrderAndLineNumbers) {
  const auto A =
      fetch(q, read_csr<double>(q, folder.write("a.mtx", gzipped(long_file(200'000, 200'000)))));
  std::vector<double> counting(200'000);
  std::iota(counting.begin(), counting.end(), 1);
  EXPECT_EQ(A.values, counting);

  const auto read_text = [&](const std::string& text) {
    return read_csr<double>(q, folder.write("a.mtx", text));
  };
  EXPECT_ERROR(read_text(long_file(150'500, 200'000)), file_error, ":150803: too many");
  EXPECT_ERROR(read_text(long_file(200'000, 150'500) + "x\n" + long_file(1, 90'000)), file_error,
               ":150803: the row index");

  std::string packed = gzipped(long_file(200'000, 200'000));
  EXPECT_ERROR(read_text(packed.substr(0, packed.size() - 4)), file_error,
               "gzip data is cut short");
  packed[packed.size() - 6] ^= 1;
  EXPECT_ERROR(read_text(packed), file_error, "gzip data is damaged");
}

TEST_F(MarketRead, ClaimsThatCannotFitAreRefusedAtOnce) {
  EXPECT_ERROR(read_csr<double>(q, folder.write("a.mtx", general + "9 9 1000000000000000\n")),
               out_of_memory, "9x9 matrix with 1000000000000000 listed entries needs 52 PB");
  EXPECT_ERROR(read(general + "2000000000 2000000000 0\n"), out_of_memory, "needs 32 EB");
}

TEST_F(MarketRead, EntriesAreReadOnce) {
  matrix_market_file file(
      folder.write("a.mtx", banner("array integer symmetric") + "2 2\n1\n0\n3\n"));
  EXPECT_EQ(file.header().entries, 3);
  EXPECT_EQ(to_string(file.header().field), "integer");
  EXPECT_EQ(file.read_csr<float>(q).nnz(), 2);
  EXPECT_ERROR(file.read_csr<float>(q), invalid_argument, "already been read");
}

}  // namespace
}  // namespace krylite::test
