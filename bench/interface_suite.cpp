// Calls through the MAGMA, GHOST and LAMA interfaces, beside the native calls that they make.
#include <cmath>

#include <fmt/core.h>

#include <krylite/ghost.h>
#include <krylite/magma.h>
#include <krylite/krylite.hpp>
#include <krylite/lama.hpp>

#include "suites.hpp"

namespace krylite::bench {
namespace {

/// Both sides work on the same arrays and the same stream.
class comparison {
 public:
  static constexpr int vectors = 4;

  comparison(harness& run, std::string suite, std::string size, index_t rows)
      : q(run.q),
        n(static_cast<int>(rows)),
        X(q, n, vectors),
        Y(q, n, vectors),
        run_(run),
        suite_(std::move(suite)),
        size_(std::move(size)) {
    fill_random(q, 1, X);
  }

  /// `result` sums up what a call left behind. By default it is the norm of Y.
  void time(const std::string& name, const work& through, const work& native,
            const std::function<double()>& result = nullptr) {
    const row label{suite_, fmt::format("{}, {}", name, size_), "f64"};
    if (!run_.wants(label)) return;
    const auto outcome = [&] {
      return result ? result()
                    : vector_two_norm(q, vector_view(q.location(), Y.data(), index_t{n} * vectors));
    };
    const auto reset = [&] {
      fill_random(q, 2, Y);
      on_host.assign(n, 0);
      count = 0;
    };
    reset();
    native();
    const double want = outcome();
    run_.compare(
        label, through, {{"native", native}}, reset,
        [&] { return std::abs(outcome() - want) <= 1e-12 * std::abs(want); }, 9);
  }

  std::function<double()> first_on_host() {
    return [this] { return on_host[0]; };
  }

  queue& q;
  const int n;
  block<double> X, Y;
  std::vector<double> on_host;
  double count = 0;

 private:
  harness& run_;
  std::string suite_;
  std::string size_;
};

void time_magma(comparison& c, const csr_matrix<double>& foreign) {
  queue& q = c.q;
  const device where = q.location();
  const int n = c.n;
  constexpr int k = comparison::vectors;
  magma_queue_t handle = nullptr;
  magma_queue_create_from_cuda(where.ordinal(), q.stream(), nullptr, nullptr, &handle);

  magma_d_matrix borrowed{}, csr{}, ell{}, sell{}, csr5{}, dx{}, dy{}, made{}, made_too{};
  sell.blocksize = 32;
  sell.alignment = 1;
  double *const x = c.X.data(), *const y = c.Y.data();
  magma_dcsrset_gpu(n, n, static_cast<int*>(const_cast<void*>(foreign.offsets().data())),
                    const_cast<int*>(foreign.columns().data()),
                    const_cast<double*>(foreign.values().data()), &borrowed, handle);
  magma_dmtransfer(borrowed, &csr, Magma_DEV, Magma_DEV, handle);
  magma_dmconvert(csr, &ell, Magma_CSR, Magma_ELLPACKT, handle);
  magma_dmconvert(csr, &sell, Magma_CSR, Magma_SELLP, handle);
  magma_dmconvert(csr, &csr5, Magma_CSR, Magma_CSR5, handle);
  magma_dvset_dev(n, 1, x, &dx, handle);
  magma_dvset_dev(n, 1, y, &dy, handle);

  const csr_view A(where, n, n, csr.nnz, csr.drow, csr.dcol, csr.dval);
  const auto A_ell = ellpack_view(where, n, n, ell.max_nnz_row, ell.dcol, ell.dval);
  const auto A_sell = sell_view(where, n, n, sell.nnz, 32, sell.drow, sell.dcol, sell.dval);
  const csr5_view A_csr5(
      where, n, n, csr5.nnz, csr5.drow,
      {csr5.csr5_sigma, csr5.dtile_ptr, csr5.dtile_desc, csr5.dtile_desc_offset_ptr,
       csr5.dtile_desc_offset, csr5.csr5_tail_tile_start},
      csr5.dcol, csr5.dval);
  const three_point_stencil<double> stencil(where, n);
  const vector_view<double> u = c.X.view().column(0), v = c.Y.view().column(0);
  const auto times = [&](const linear_operator<double>& B) {
    return [&] { multiply(q, B, u, v); };
  };
  const auto gecsrmv = [&](magma_trans_t op, const magma_d_matrix& B) {
    return [&, op] { magma_dgecsrmv(op, n, n, 1, B.dval, B.drow, B.dcol, x, 0, y, handle); };
  };

  c.time("magma_d_spmv", [&] { magma_d_spmv(1, csr, dx, 0, dy, handle); }, times(A));
  c.time("magma_dgecsrmv", gecsrmv(MagmaNoTrans, csr), times(A));
  c.time("magma_dgecsrmv on foreign arrays", gecsrmv(MagmaNoTrans, borrowed), times(foreign));
  c.time("magma_dgecsrmv transposed", gecsrmv(MagmaTrans, csr),
         [&] { multiply(q, transposed(A), u, v); });
  c.time(
      "magma_dgecsrmv_shift",
      [&] {
        magma_dgecsrmv_shift(MagmaNoTrans, n, n, 1, 2, csr.dval, csr.drow, csr.dcol, x, 0, 0, n,
                             nullptr, y, handle);
      },
      [&] { multiply(q, A, u, v, {.shift = 2}); });
  c.time(
      "magma_dmgecsrmv",
      [&] {
        magma_dmgecsrmv(MagmaNoTrans, n, n, k, 1, csr.dval, csr.drow, csr.dcol, x, 0, y, handle);
      },
      [&] { multiply(q, A, c.X, c.Y); });
  c.time(
      "magma_dgeellmv",
      [&] {
        magma_dgeellmv(MagmaNoTrans, n, n, ell.max_nnz_row, 1, ell.dval, ell.dcol, x, 0, y, handle);
      },
      times(A_ell));
  c.time(
      "magma_dgesellpmv",
      [&] {
        magma_dgesellpmv(MagmaNoTrans, n, n, 32, sell.numblocks, 1, 1, sell.dval, sell.dcol,
                         sell.drow, x, 0, y, handle);
      },
      times(A_sell));
  c.time(
      "magma_dgecsr5mv",
      [&] {
        magma_dgecsr5mv(MagmaNoTrans, n, n, csr5.csr5_p, 1, csr5.csr5_sigma, csr5.csr5_bit_y_offset,
                        csr5.csr5_bit_scansum_offset, csr5.csr5_num_packets, csr5.dtile_ptr,
                        csr5.dtile_desc, csr5.dtile_desc_offset_ptr, csr5.dtile_desc_offset,
                        nullptr, csr5.csr5_tail_tile_start, csr5.dval, csr5.drow, csr5.dcol, x, 0,
                        y, handle);
      },
      times(A_csr5));
  c.time("magma_dge3pt", [&] { magma_dge3pt(n, 1, 1, 0, x, y, handle); }, times(stencil));
  c.time(
      "magma_dgeaxpy", [&] { magma_dgeaxpy(2, dx, 0.5, &dy, handle); },
      [&] { axpby(q, 2, u, 0.5, v); });
  c.time(
      "magma_dmdotc", [&] { magma_dmdotc(n, k, x, x, nullptr, nullptr, y, handle); },
      [&] { inner_products(q, c.X, u, v.subvector(0, k)); });
  c.time(
      "magma_dmdotc4",
      [&] { magma_dmdotc4(n, x, y, x, x, y, y, x, y, nullptr, nullptr, c.on_host.data(), handle); },
      [&] {
        const vector_view<double> dots = c.Y.view().column(1).subvector(0, 4);
        dotc_pairs(q, {{u, v}, {u, u}, {v, v}, {u, v}}, dots);
        copy(q, dots, std::span(c.on_host).first(4));
      },
      c.first_on_host());
  c.time(
      "magma_dgetvector", [&] { magma_dgetvector(n, x, 1, c.on_host.data(), 1, handle); },
      [&] { copy(q, u, c.on_host); }, c.first_on_host());
  c.time(
      "magma_dgetmatrix_1D_col_bcyclic",
      [&] {
        magma_dgetmatrix_1D_col_bcyclic(1, n / 10, 10, 2, &x, n / 10, c.on_host.data(), n / 10,
                                        &handle);
      },
      [&] {
        gather(std::span(&q, 1), {split::columns, 2}, std::array{block_view(where, x, n / 10, 10)},
               block_view(device::cpu(), c.on_host.data(), n / 10, 10));
      },
      c.first_on_host());

  // Each side frees its last result once it has the next.
  csr_matrix<double> C;
  complex_parts<double> parts;
  double one = 1;
  const auto entries = [&] { return c.count; };
  c.time(
      "magma_dcuspmm",
      [&] {
        magma_dcuspmm(csr, csr, &made, handle);
        c.count = made.nnz;
      },
      [&] {
        C = multiply(q, A, A);
        c.count = C.nnz();
      },
      entries);
  c.time(
      "magma_dcuspaxpy",
      [&] {
        magma_dcuspaxpy(&one, csr, &one, csr, &made, handle);
        c.count = made.nnz;
      },
      [&] {
        C = add(q, A, A);
        c.count = C.nnz();
      },
      entries);
  c.time(
      "magma_dgecsrreimsplit",
      [&] {
        magma_dgecsrreimsplit(csr, &made, &made_too, handle);
        c.count = made_too.nnz;
      },
      [&] {
        parts = split_complex(q, A);
        c.count = parts.im.nnz();
      },
      entries);

  for (magma_d_matrix* matrix : {&csr, &ell, &sell, &csr5, &made, &made_too})
    magma_dmfree(matrix, handle);
  magma_queue_destroy(handle);
}

void time_ghost(comparison& c) {
  queue& q = c.q;
  krylite_ghost_set_queue(q.location().ordinal(), q.stream());
  ghost_densemat_traits traits = GHOST_DENSEMAT_TRAITS_INITIALIZER;
  traits.ncols = comparison::vectors;
  ghost_densemat *x = nullptr, *y = nullptr;
  ghost_densemat_create(&x, ghost_map_create_light(c.n, 0), traits);
  ghost_densemat_create(&y, x->map, traits);
  ghost_densemat_view_plain(x, c.X.data(), c.n);
  ghost_densemat_view_plain(y, c.Y.data(), c.n);

  std::vector<double> a{1, 2, 3, 4}, b{0.5, 0.25, 0.5, 0.25};
  c.time(
      "ghost axpy", [&] { ghost_densemat_cu_cm_axpy(y, x, a.data()); },
      [&] { axpy(q, 1, c.X, c.Y); });
  c.time(
      "ghost vaxpbypcz",
      [&] { ghost_densemat_cu_cm_vaxpbypcz(y, x, a.data(), b.data(), x, a.data()); },
      [&] { axpbypcz(q, a, c.X, b, c.Y, a, c.X); });
  c.time(
      "ghost fromScalar", [&] { ghost_densemat_cu_cm_fromScalar(y, b.data()); },
      [&] { fill(q, 0.5, c.Y); });
  vector<double> dots(q, comparison::vectors);
  c.time(
      "ghost dotprod", [&] { ghost_densemat_cu_cm_dotprod(x, c.on_host.data(), y); },
      [&] {
        dotc(q, c.X, c.Y, dots);
        copy(q, dots, std::span(c.on_host).first(dots.size()));
      },
      c.first_on_host());

  std::vector<ghost_lidx> rows;
  for (int i = 0; i < c.n; i += 10) rows.push_back(i);
  const halo_lists lists(q, {rows});
  ghost_context* context = nullptr;
  ghost_lidx dues = lists.size(), dueptr = 0, *const duelist = rows.data();
  krylite_ghost_context_create(&context, 1, &dues, &duelist);
  c.time(
      "ghost communicationassembly",
      [&] {
        ghost_densemat_cu_cm_communicationassembly(c.Y.data(), &dueptr, dues, x, context, nullptr);
      },
      [&] {
        pack_halo(q, lists, c.X, c.Y.view().column(0).subvector(0, dues * traits.ncols));
        q.wait();
      });

  ghost_context_destroy(context);
  ghost_densemat_destroy(x);
  ghost_densemat_destroy(y);
  krylite_ghost_set_queue(KRYLITE_GHOST_CPU, nullptr);
}

void time_lama(comparison& c) {
  using namespace lama;
  queue& q = c.q;
  const device where = q.location();
  setDefaultQueue(where, q.stream());
  CUDAStreamSyncToken token(q);

  // A is X, or else Y, as a square.
  const int n = static_cast<int>(std::sqrt(c.n * comparison::vectors));
  double *const x = c.X.data(), *const y = c.Y.data();
  const block_view A(where, x, n, n);
  const vector_view u(where, x, n), v(where, y, n);
  const auto gemv = [&](SyncToken* on) {
    return [&, on] {
      CUDABLAS2::gemv(CblasColMajor, CblasNoTrans, n, n, 1.0, x, n, x, 1, 0.0, y, 1, on);
    };
  };
  c.time("lama gemv", gemv(&token), [&] { matrix_vector_product(q, A, u, v); });
  c.time("lama gemv with no token", gemv(nullptr), [&] {
    matrix_vector_product(q, A, u, v);
    q.wait();
  });
  c.time(
      "lama tbsv",
      [&] {
        CUDABLAS2::tbsv(CblasColMajor, CblasLower, CblasNoTrans, CblasUnit, c.n, 1, x, 2, y, 1,
                        &token);
      },
      [&] {
        triangular_matrix_vector_solve(q, band_view(where, x, c.n, c.n, {1, 0}, 2), triangle::lower,
                                       diagonal::unit, c.Y.view().column(0));
      });
  c.time(
      "lama spr2",
      [&] { CUDABLAS2::spr2(CblasRowMajor, CblasUpper, n, 1.0, x, 1, x, 1, y, &token); },
      [&] {
        symmetric_matrix_rank_2_update(q, 1, u, u,
                                       packed_view(where, y, n, triangle::upper, layout::row_major),
                                       triangle::upper);
      });
  setDefaultQueue(device::cpu());
}

}  // namespace

void interfaces_suite(harness& run, const std::string& suite) {
  for (const auto& [size, edge] : {std::pair{"small", 10}, {"medium", 50}, {"large", 160}}) {
    const csr_matrix<double> A = generate<double>(run.q, "poisson3d", edge);
    comparison c(run, suite, size, A.rows());
    time_magma(c, A);
    time_ghost(c);
    time_lama(c);
  }
}

}  // namespace krylite::bench
