// Solves with A^2, which is never formed, by giving CG an operator that applies A twice.
#include <iostream>

#include <krylite/krylite.hpp>

namespace kl = krylite;

class squared : public kl::linear_operator<double> {
 public:
  explicit squared(kl::csr_view<double> A) : A_(std::move(A)) {}

  kl::index_t rows() const override { return A_.rows(); }
  kl::index_t cols() const override { return A_.cols(); }
  kl::device location() const override { return A_.location(); }

  void apply(kl::queue& q, kl::block_view<const double> x, kl::block_view<double> y,
             const kl::epilogue<double>& steps) const override {
    kl::scratch frame(q);
    const auto temporary = [&] {
      return kl::block_view(location(), frame.take<double>(y.rows() * y.cols()).data(), y.rows(),
                            y.cols());
    };
    const auto Ax = temporary();
    const auto AAx = temporary();
    kl::multiply(q, A_, x, Ax);
    kl::multiply(q, A_, Ax, AAx);
    kl::apply_epilogue(q, AAx, x, y, steps);
  }

 private:
  kl::csr_view<double> A_;
};

int main() {
  kl::queue q;
  const auto A = kl::generate<double>(q, "poisson3d", 12);
  kl::vector<double> b(q, A.rows(), 1.0), x(q, A.cols(), 0.0);
  const kl::solve_result result = kl::cg(q, squared(A), b, x);
  std::cout << to_string(result.reason) << " after " << result.iterations << " iterations\n";
  return result.converged() ? 0 : 1;
}
