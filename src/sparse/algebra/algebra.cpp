#include <krylite/sparse_algebra.hpp>

#include <tuple>
#include <variant>

#include "runtime/portable.hpp"
#include "sparse/algebra/accumulate.hpp"
#include "sparse/algebra/merge.hpp"
#include "sparse/format.hpp"

namespace krylite {
namespace detail {

struct operand_size {
  index_t rows;
  index_t cols;
  index_t nnz;

  bool operator==(const operand_size&) const = default;
};

struct operand_analysis {
  operand_size A;
  operand_size B;
  /// How values are computed: not at all, by accumulating terms, or from a merge.
  std::variant<std::monostate, row_bins, buffer<entry_sources>> method{};
};

namespace {

template <class T>
operand_size size_of(const csr_arrays<T>& A) {
  return {A.rows, A.cols, A.nnz};
}

/// The checks of one call.
template <scalar T>
class operand_checker : public checker {
 public:
  operand_checker(std::string_view call, const queue& q, const csr<T>& A, const csr<T>& B)
      : checker(call, q), A_(A), B_(B) {
    on_device("A", A.location());
    on_device("B", B.location());
  }

  void shapes(bool agree) const {
    require(agree, "A is {}x{} but B is {}x{}", A_.rows(), A_.cols(), B_.rows(), B_.cols());
  }

  /// One number, outside the values of C.
  void number(std::string_view name, const coefficient<T>& a, const csr<T>& C) const {
    require(!a.is_array() || a.values().size() == 1, "{} has {} elements, not one", name,
            a.values().size());
    factor(name, a, {"the result", C.values()});
  }

  void can_update(const csr<T>& C, const operand_analysis* first) const {
    require(first != nullptr, "there is no result to update");
    on_device("the result", C.location());
    const auto same_as_before = [&](std::string_view name, const csr<T>& X, operand_size old) {
      require(size_of(pattern_of(X)) == old, "{} is {}x{} with {} entries, but was {}x{} with {}",
              name, X.rows(), X.cols(), X.nnz(), old.rows, old.cols, old.nnz);
      disjoint({"the result", C.values()}, {name, X.values()});
    };
    same_as_before("A", A_, first->A);
    same_as_before("B", B_, first->B);
  }

 private:
  const csr<T>& A_;
  const csr<T>& B_;
};

/// Makes a result, and notes how its values are computed.
template <scalar T, class Backend>
class result_builder {
 public:
  using number = native_t<T>;

  result_builder(std::string_view call, Backend on, operand_analysis& analysis)
      : call_(call), on_(on), analysis_(analysis) {}

  csr_matrix<T> build(const product_terms<number>& terms) {
    if (terms.A.nnz == 0 || terms.B.nnz == 0) return empty(terms.rows(), terms.cols());
    return accumulated(terms, [&] { refuse_if_hopeless(terms.pattern()); });
  }

  csr_matrix<T> build(const sum_terms<number>& terms) {
    if (terms.A.nnz == 0 && terms.B.nnz == 0) return empty(terms.rows(), terms.cols());
    std::optional<merged_rows> merged = merge_rows(on_, terms.pattern());
    if (!merged) return accumulated(terms, [] {});

    auto [columns, values] = allocate_entries(merged->entries);
    gather_columns(on_, terms.pattern(), merged->sources.data(), columns.view());
    gather_values(on_, terms, merged->sources.data(), native(values.view()));
    analysis_.method = std::move(merged->sources);
    return {terms.rows(), terms.cols(), std::move(merged->offsets), std::move(columns),
            std::move(values)};
  }

 private:
  static double bytes_of(index_t entries) { return static_cast<double>(entries) * (4 + sizeof(T)); }

  /// Asking takes longer than a small product, and a GPU's allocation fails safely by itself.
  bool fits(index_t entries) const {
    const double too_small_to_ask = Backend::is_gpu ? 1e9 : 4e6;
    return bytes_of(entries) < too_small_to_ask ||
           bytes_of(entries) <= static_cast<double>(on_.q.available_memory());
  }

  [[noreturn]] void refuse(std::string_view bound, index_t entries) const {
    fail<out_of_memory>("{}: the result has {}{} entries, which need {}, but {} has {} available",
                        call_, bound, entries, format_bytes(bytes_of(entries)),
                        to_string(on_.q.location()),
                        format_bytes(static_cast<double>(on_.q.available_memory())));
  }

  /// Counting a result that is far too large would take long.
  void refuse_if_hopeless(const product_terms<void>& terms) const {
    const auto all_rows_fit = [&](index_t length) {
      return fits(terms.rows() * std::min(length, terms.cols()));
    };
    if (all_rows_fit(terms.B.nnz) || all_rows_fit(longest_row(on_, terms.B))) return;
    if (fits(least_entries(on_, terms, terms.B.offsets))) return;

    const csr_arrays<void> zero{terms.B.rows, terms.B.cols, 0, nullptr, nullptr, nullptr};
    const counted_rows distinct = count_pass<sum_terms, Backend>::run(on_, {terms.B, zero}, [] {});
    const index_t least = least_entries(on_, terms, pointer_to(distinct.offsets));
    if (!fits(least)) refuse("at least ", least);
  }

  std::pair<buffer<std::int32_t>, buffer<T>> allocate_entries(index_t entries) const {
    if (!fits(entries)) refuse("", entries);
    return {buffer<std::int32_t>(on_.q, entries), buffer<T>(on_.q, entries)};
  }

  template <template <class> class Terms>
  csr_matrix<T> accumulated(const Terms<number>& terms,
                            const std::function<void()>& before_long_rows) {
    auto [offsets, entries, bins] =
        count_pass<Terms, Backend>::run(on_, terms.pattern(), before_long_rows);
    auto [columns, values] = allocate_entries(entries);
    write_pass<T, Terms, Backend>::run(
        on_, terms, bins, {pointer_to(offsets), columns.data(), native(values.data()), true});
    analysis_.method = std::move(bins);
    return {terms.rows(), terms.cols(), std::move(offsets), std::move(columns), std::move(values)};
  }

  csr_matrix<T> empty(index_t rows, index_t cols) const {
    return {rows, cols, offsets_of_empty(on_, rows), {on_.q, 0}, {on_.q, 0}};
  }

  std::string_view call_;
  Backend on_;
  operand_analysis& analysis_;
};

template <scalar T, class Terms>
std::pair<csr_matrix<T>, std::shared_ptr<const operand_analysis>> first_result(
    std::string_view call, queue& q, const Terms& terms) {
  auto analysis =
      std::make_shared<operand_analysis>(operand_analysis{size_of(terms.A), size_of(terms.B)});
  csr_matrix<T> C = dispatch(q, [&]<class Backend>(Backend on) {
    return result_builder<T, Backend>(call, on, *analysis).build(terms);
  });
  q.wait();
  return {std::move(C), std::move(analysis)};
}

template <scalar T, template <class> class Terms>
void update_values(queue& q, const Terms<native_t<T>>& terms, const operand_analysis& analysis,
                   csr_matrix<T>& C) {
  dispatch(q, [&]<class Backend>(Backend on) {
    if (const auto* bins = std::get_if<row_bins>(&analysis.method)) {
      auto* const columns = const_cast<std::int32_t*>(C.columns().data());  // only read
      write_pass<T, Terms, Backend>::run(on, terms, *bins,
                                         {C.offsets(), columns, native(C.values().data()), false});
    } else if constexpr (requires { terms.beta; }) {
      if (const auto* sources = std::get_if<buffer<entry_sources>>(&analysis.method)) {
        gather_values(on, terms, sources->data(), native(C.values()));
      }
    }
  });
}

}  // namespace
}  // namespace detail

using namespace detail;

template <scalar T>
sparse_product<T>::sparse_product(queue& q, const in_coefficient<T>& alpha, const csr<T>& A,
                                  const csr<T>& B) {
  const operand_checker check("multiply", q, A, B);
  check.shapes(A.cols() == B.rows());
  check.number("alpha", alpha, this->matrix_);
  std::tie(this->matrix_, this->analysis_) = first_result<T>(
      "multiply", q, product_terms<native_t<T>>{rows_of(A), rows_of(B), factor_of(alpha, 0)});
}

template <scalar T>
void sparse_product<T>::update(queue& q, const in_coefficient<T>& alpha, const csr<T>& A,
                               const csr<T>& B) {
  const operand_checker check("update", q, A, B);
  check.can_update(this->matrix_, this->analysis_.get());
  check.number("alpha", alpha, this->matrix_);
  update_values<T, product_terms>(q, {rows_of(A), rows_of(B), factor_of(alpha, 0)},
                                  *this->analysis_, this->matrix_);
}

template <scalar T>
sparse_sum<T>::sparse_sum(queue& q, const in_coefficient<T>& alpha, const csr<T>& A,
                          const in_coefficient<T>& beta, const csr<T>& B) {
  const operand_checker check("add", q, A, B);
  check.shapes(A.rows() == B.rows() && A.cols() == B.cols());
  check.number("alpha", alpha, this->matrix_);
  check.number("beta", beta, this->matrix_);
  std::tie(this->matrix_, this->analysis_) = first_result<T>(
      "add", q,
      sum_terms<native_t<T>>{rows_of(A), rows_of(B), factor_of(alpha, 0), factor_of(beta, 0)});
}

template <scalar T>
void sparse_sum<T>::update(queue& q, const in_coefficient<T>& alpha, const csr<T>& A,
                           const in_coefficient<T>& beta, const csr<T>& B) {
  const operand_checker check("update", q, A, B);
  check.can_update(this->matrix_, this->analysis_.get());
  check.number("alpha", alpha, this->matrix_);
  check.number("beta", beta, this->matrix_);
  update_values<T, sum_terms>(q, {rows_of(A), rows_of(B), factor_of(alpha, 0), factor_of(beta, 0)},
                              *this->analysis_, this->matrix_);
}

KRYLITE_INSTANTIATE_CLASS(sparse_product);
KRYLITE_INSTANTIATE_CLASS(sparse_sum);

}  // namespace krylite
