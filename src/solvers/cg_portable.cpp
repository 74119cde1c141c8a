// Preconditioned conjugate gradients.
//
// The direction p is kept divided by s = sqrt(r^H M r). The iterates are the textbook's, but
// p^H A p stays near the size of an eigenvalue of M A however large or small r is, so it cannot
// overflow. Sums over r are taken relative to b for the same reason.
#include "solvers/cg.hpp"

#include <cmath>
#include <limits>

#include "solvers/judge.hpp"
#include "solvers/monitor.hpp"
#include "solvers/system.hpp"

namespace krylite::detail {

/// Of r and z = M r, each relative to the same of b.
struct residual_sums {
  double rr = 0;
  double zz = 0;
  double rz = 0;

  template <class T>
  static constexpr residual_sums of(T r, double weight, norm_pair per_unit) {
    const auto relative_r = per_unit.plain * widen(r);
    const auto relative_z = per_unit.scaled * (weight * widen(r));
    return {squared_magnitude(relative_r), squared_magnitude(relative_z),
            real(conj(relative_r) * relative_z)};
  }

  friend constexpr residual_sums operator+(residual_sums a, residual_sums b) {
    return {a.rr + b.rr, a.zz + b.zz, a.rz + b.rz};
  }
};

/// The scalars of the recurrence, which stay on the device.
template <class T>
struct cg_scalars {
  using real_type = decltype(real(T{}));

  T curvature;      ///< p^H A p
  real_type s;      ///< sqrt(r^H M r)
  real_type decay;  ///< s over its previous value; zero at a start

  double sign;              ///< of the first curvature
  double length2;           ///< p^H M^-1 p
  double largest_rayleigh;  ///< the largest |curvature| / length2

  /// The distance to go along p, or zero if the curvature rules out a step.
  constexpr real_type step() const {
    const real_type c = real(curvature);
    return c * sign >= 0 && is_finite(s / c) ? s / c : 0;
  }

  constexpr void start(double new_s) { *this = {T{}, static_cast<real_type>(new_s), 0, 0, 1, 0}; }

  constexpr void advance(double new_s, double estimate, monitor& watch) {
    const double c = real(curvature);
    const double rayleigh = magnitude(c) / length2;
    largest_rayleigh = std::max(largest_rayleigh, rayleigh);
    const bool in_null_space =
        rayleigh < std::numeric_limits<real_type>::epsilon() * largest_rayleigh;
    if (step() == 0) {
      const bool wrong_sign = c * sign < 0 || (c == 0 && sign == 0);
      return watch.pause_for(in_null_space ? pause::diverged
                             : wrong_sign  ? pause::indefinite
                                           : pause::breakdown);
    }

    watch.count_iteration(estimate);
    if (in_null_space && estimate > 1000 * watch.lowest) watch.pause_for(pause::diverged);
    sign = c < 0 ? -1 : 1;
    decay = static_cast<real_type>(new_s / s);
    s = static_cast<real_type>(new_s);
    length2 = 1 + widen(decay) * decay * length2;
  }
};

template <scalar T, class Backend>
class cg_recurrence {
 public:
  using number = native_t<T>;

  struct state {
    monitor watch;
    cg_scalars<number> scalars;
  };

  cg_recurrence(const linear_system<T, Backend>& system, vector_view<T> x, norm_pair b_norms)
      : system_(system),
        x_(x),
        per_unit_{1 / b_norms.plain, 1 / b_norms.scaled},
        s_unit_(std::sqrt(b_norms.plain) * std::sqrt(b_norms.scaled)),
        r_(system.on.q, x.size()),
        p_(system.on.q, x.size()),
        state_(system.on.q, 1) {}

  /// Lets the iteration go on under `watch`.
  void resume(const monitor& watch) {
    once(system_.on, [=, now = state_.data()] KRYLITE_DEVICE() { now->watch = watch; });
  }

  /// Forgets the directions so far and takes up a new residual.
  void restart(vector_view<const T> residual) {
    system_.template sum<residual_sums>(
        system_.on,
        [given = native(residual), r = native(r_.data()), p = native(p_.data()),
         M = system_.scaling(), per_unit = per_unit_] KRYLITE_DEVICE(index_t i) {
          r[i] = given[i];
          p[i] = number{};
          return residual_sums::of(r[i], M[i], per_unit);
        },
        [now = state_.data(), unit = s_unit_]
        KRYLITE_DEVICE(residual_sums sums) { now->scalars.start(unit * std::sqrt(sums.rz)); });
  }

  /// Enqueues one iteration, which does nothing once the monitor has paused. Beside the product it
  /// reads 8 vectors and writes 3.
  void iterate(vector_view<T> work) {
    state* const now = state_.data();
    const Backend on = system_.on.unless(&now->watch.paused);
    const auto M = system_.scaling();
    const auto x = native(x_);
    number* const r = native(r_.data());
    number* const p = native(p_.data());
    const number* const Ap = native(work.data());
    const vector_view<T> curvature(on.q.location(), reinterpret_cast<T*>(&now->scalars.curvature),
                                   1);

    for_each(on, x.size(), [=] KRYLITE_DEVICE(index_t i) {
      p[i] = 1 / now->scalars.s * (M[i] * r[i]) + now->scalars.decay * p[i];
    });

    system_.A.apply(on.q, p_.view(), work, {.dot_xy = curvature, .skip = on.skip});

    system_.template sum<residual_sums>(
        on,
        [=, per_unit = per_unit_] KRYLITE_DEVICE(index_t i) {
          const auto step = now->scalars.step();
          const auto weight = M[i];
          const number new_x = x[i] + step * p[i];
          const number new_r = r[i] - step * Ap[i];
          x[i] = new_x;
          r[i] = new_r;
          return residual_sums::of(new_r, weight, per_unit);
        },
        [=, unit = s_unit_] KRYLITE_DEVICE(residual_sums sums) {
          now->scalars.advance(unit * std::sqrt(sums.rz), std::sqrt(std::max(sums.rr, sums.zz)),
                               now->watch);
        });
  }

  /// Waits.
  monitor watch() const { return read_back(system_.on.q, &state_.data()->watch); }

 private:
  const linear_system<T, Backend>& system_;
  vector_view<T> x_;
  norm_pair per_unit_;
  double s_unit_;
  buffer<T> r_;
  buffer<T> p_;
  buffer<state> state_;
};

template <scalar T, class Backend>
solve_result run_cg(Backend on, const linear_operator<T>& A, vector_view<const T> b,
                    vector_view<T> x, const solve_settings& settings) {
  // The GPU gets iterations in batches, so that it seldom waits for the host.
  const int batch = on.q.location().is_gpu() ? 32 : 1;
  buffer<T> work(on.q, b.size());
  buffer<T> best(on.q, b.size());

  linear_system<T, Backend> system(on, A, b);
  if (settings.preconditioner == preconditioner::jacobi) system.use_jacobi(work.view());
  const norm_pair b_norms = system.norms(b);
  if (b_norms.plain == 0) {
    krylite::fill(on.q, T{}, x);
    on.q.wait();
    return {.reason = stop_reason::converged};
  }

  cg_recurrence<T, Backend> recurrence(system, x, b_norms);
  judge referee(std::max(settings.tolerance, settings.absolute_tolerance / b_norms.plain),
                std::numeric_limits<real_t<T>>::epsilon(), settings.max_iterations);
  for (monitor seen = referee.watch();;) {
    const norm_pair r_norms = system.residual(x, work.view());
    const auto [stop, keep, restart] =
        referee.decide(seen, r_norms.plain / b_norms.plain, r_norms.scaled / b_norms.scaled);
    if (stop) {
      if (!keep) krylite::copy(on.q, best.view(), x);
      on.q.wait();
      return referee.result();
    }
    if (keep) krylite::copy(on.q, x, best.view());
    if (restart) recurrence.restart(work.view());

    recurrence.resume(referee.watch());
    do {
      for (int k = 0; k < batch; ++k) recurrence.iterate(work.view());
      seen = recurrence.watch();
      if (settings.progress) settings.progress({seen.iterations, seen.estimate});
    } while (seen.reason == pause::none);
  }
}

KRYLITE_INSTANTIATE(run_cg, backend);

}  // namespace krylite::detail
