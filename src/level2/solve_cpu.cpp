// Substitution on the CPU, by blocks of unknowns. Between blocks, the matrix is read along its
// memory: a block's columns after it is solved, or its rows before.
#include "level2/panel_cpu.hpp"
#include "level2/product.hpp"
#include "level2/solve.hpp"
#include "runtime/parallel.hpp"

namespace krylite::detail {
namespace {

/// A narrower band goes row by row.
constexpr index_t narrowest_for_panels = 8;
/// From this width on, all threads share the products with blocks of this many unknowns.
constexpr index_t narrowest_for_threads = 1024;
constexpr index_t block_size = 256;

/// Works in place, on a contiguous z that starts as the right-hand side.
template <scalar Scalar, class T = native_t<Scalar>>
class substitution {
 public:
  substitution(const triangular_system<T>& system, T* z) : system_(system), A_(system.A), z_(z) {
    A_.elements = conjugation::none;
  }

  void solve(cpu_backend on) const {
    const interval all{0, system_.size()};
    if (A_.diagonals() < narrowest_for_threads) return solve_alone(all);
    by_blocks(
        all, block_size, [&](interval block) { solve_alone(block); },
        [&](interval rows, interval columns) { subtract_in_parallel(on, rows, columns); });
  }

 private:
  template <class Solve, class Subtract>
  void by_blocks(interval whole, index_t size, Solve solve_block, Subtract subtract) const {
    const index_t count = divide_up(whole.size(), size);
    for (index_t k = 0; k < count; ++k) {
      const interval block = whole.piece(system_.is_lower() ? k : count - 1 - k, size);
      const interval before{whole.first, block.first};
      const interval after{block.end, whole.end};
      if (!by_columns_) {
        subtract(block, A_.columns_of(block) & (system_.is_lower() ? before : after));
      }
      solve_block(block);
      if (by_columns_) {
        subtract(A_.rows_of(block) & (system_.is_lower() ? after : before), block);
      }
    }
  }

  void solve_alone(interval whole) const {
    run_tasks(1, [&](index_t) {
      if (A_.diagonals() < narrowest_for_panels) return solve_by_rows(whole);
      by_blocks(
          whole, panel_columns, [&](interval block) { solve_cell(block); },
          [&](interval rows, interval columns) { subtract_panel(rows, columns); });
    });
  }

  /// The latest unknown comes last in each row, so that the next row waits for little.
  void solve_by_rows(interval block) const {
    const auto nth = [&](interval range, index_t k) {
      return system_.is_lower() ? range.first + k : range.end - 1 - k;
    };
    for (index_t k = 0; k < block.size(); ++k) {
      const index_t i = nth(block, k);
      const interval columns = A_.columns_of(interval::at(i)) & block;
      T residual = z_[i];
      for (index_t c = 0; c < columns.size(); ++c) {
        const index_t j = nth(columns, c);
        residual = minus_product(residual, A_.stored(i, j), z_[j]);
      }
      z_[i] = system_.pivot_of(i).divide(residual);
    }
  }

  /// The triangle beside a panel, in registers.
  void solve_cell(interval block) const {
    constexpr int size = panel_columns;
    if (block.size() < size) return solve_by_rows(block);
    const index_t first = system_.is_lower() ? block.first : block.end - 1;
    const index_t step = system_.is_lower() ? 1 : -1;
    std::array<T, size> solved;
#pragma GCC unroll 4
    for (int r = 0; r < size; ++r) {
      const index_t i = first + r * step;
      T residual = z_[i];
#pragma GCC unroll 4
      for (int c = 0; c < r; ++c) {
        residual = minus_product(residual, A_.stored(i, first + c * step), solved[c]);
      }
      z_[i] = solved[r] = system_.pivot_of(i).divide(residual);
    }
  }

  void subtract_panel(interval rows, interval columns) const {
    using panel = column_panel<const T>;
    if (rows.size() == 0 || columns.size() == 0) return;
    panel_operands<T> with{.y = z_, .x = z_};
    const panel next =
        by_columns_ ? panel(A_, rows, columns) : panel(A_.transposed(), columns, rows);
    next.prefetch_ahead(system_.is_lower() ? 1 : -1);
    if (by_columns_) {
      for (index_t c = 0; c < columns.size(); ++c) with.factors[c] = -z_[columns.first + c];
      multiply_panel<true, false>(next, with);
    } else {
      const auto sums = multiply_panel<false, true>(next, with);
      for (index_t r = 0; r < rows.size(); ++r) z_[rows.first + r] -= sums[r];
    }
  }

  void subtract_in_parallel(cpu_backend on, interval rows, interval columns) const {
    if (rows.size() == 0 || columns.size() == 0) return;
    const vector_view<T> z(device::cpu(), z_, system_.size());
    run_product<Scalar>(on, {A_.part(rows, columns),
                             form::general,
                             z.subvector(columns.first, columns.size()),
                             z.subvector(rows.first, rows.size()),
                             {-1, nullptr},
                             {1, nullptr}});
  }

  const triangular_system<T>& system_;
  stored_matrix<const T> A_;
  bool by_columns_ = A_.is_column_major();
  T* z_;
};

}  // namespace

template <scalar T, class Backend>
void run_solve(Backend on, const triangular_system<native_t<T>>& system) {
  using number = native_t<T>;
  const index_t n = system.size();
  scratch frame(on.q);
  const bool is_direct = system.x.stride() == 1;
  const bool is_plain = is_direct && system.A.elements == conjugation::none;
  number* const z = is_direct ? system.x.data() : frame.take<number>(n).data();
  if (!is_plain || z != system.b.data())
    for_each(on, n, [=](index_t i) { z[i] = system.right_side(i); });
  substitution<T>(system, z).solve(on);
  if (!is_plain) for_each(on, n, [=](index_t i) { system.set_solution(i, z[i]); });
}

KRYLITE_INSTANTIATE(run_solve, cpu_backend);

}  // namespace krylite::detail
