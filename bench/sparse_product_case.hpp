// A product of a sparse matrix and random vectors, timed beside peers that must agree with it.
#pragma once

#include "agreement.hpp"
#include "sparse_cases.hpp"

namespace krylite::bench {

template <scalar T>
vector_view<T> elements_of(block<T>& x) {
  return {x.location(), x.data(), x.rows() * x.cols()};
}

template <scalar T>
struct product_operands {
  block<T> x;
  block<T> y;

  product_operands(queue& q, const linear_operator<T>& A, index_t vectors = 1,
                   layout order = layout::column_major)
      : x(q, A.cols(), vectors, order, memory::local),
        y(q, A.rows(), vectors, order, memory::local) {
    fill_random(q, 1, x);
  }

  void compare(harness& run, const row& label, const work& ours, const std::vector<peer>& peers) {
    run.compare(
        label, ours, peers, [&] { fill(run.q, std::numeric_limits<real_t<T>>::quiet_NaN(), y); },
        agreement<T>(run.q, elements_of(y)));
  }
};

inline const char* layout_name(layout order) {
  return order == layout::row_major ? "by rows" : "by columns";
}

/// The formats that the suites time, beside CSR and CSR5.
inline constexpr std::array<std::pair<const char*, padded_format>, 6> padded_formats{
    {{"ELLPACK", padded_format::ellpack()},
     {"ELL", padded_format::ell()},
     {"ELLRT", padded_format::ellrt()},
     {"SELL-C", padded_format::sell_c()},
     {"SELL-P", padded_format::sell_p(8, 4)},
     {"SELL-C-sigma", padded_format::sell_c_sigma()}}};

/// Calls visit(label, B) for CSR5, and each padded format that grows by under 30%. A
/// case is named "matrix`detail`, format".
template <scalar T, class Visit>
void for_each_format(harness& run, const std::string& suite, test_matrix<T>& source,
                     const std::string& detail, Visit visit) {
  const auto label_of = [&](const char* format) -> row {
    return {suite, fmt::format("{}{}, {}", source.name, detail, format), scalar_name<T>()};
  };
  if (run.wants(label_of("CSR5"))) visit(label_of("CSR5"), csr5_matrix<T>(run.q, source.get()));
  for (const auto& [name, format] : padded_formats) {
    if (!run.wants(label_of(name))) continue;
    const csr<T>& A = source.get();
    if (padded_bytes(run.q, A, format) > 2.0 * static_cast<double>(csr_bytes(A))) continue;
    const padded_matrix<T> B(run.q, A, format);
    if (10 * B.size() < 13 * A.nnz()) visit(label_of(name), B);
  }
}

}  // namespace krylite::bench
