// Moves a padded host matrix to a device and back: whole, a row at a time, and dealt over queues.
#include <iostream>
#include <numeric>
#include <vector>

#include <krylite/krylite.hpp>

namespace kl = krylite;

int main() {
  constexpr int m = 100, n = 70, lda = 128;
  std::vector<double> array(lda * n);
  std::iota(array.begin(), array.end(), 0.0);
  const kl::block_view A(kl::device::cpu(), array.data(), m, n, 1, lda);

  kl::queue q;
  kl::block<double> by_rows(q, m, n, kl::layout::row_major);
  kl::copy(q, A, by_rows);

  kl::vector<double> pinned(kl::buffer<double>(q, n, kl::memory::pinned));
  kl::copy_async(q, by_rows.view().row(5), pinned);
  q.wait();

  std::vector<kl::queue> queues(3);
  const kl::block_cyclic dealing{kl::split::columns, 16};
  std::vector<kl::block<double>> parts;
  parts.reserve(3);
  for (int g = 0; g < 3; ++g) parts.emplace_back(queues[g], m, dealing.local_count(n, g, 3));
  kl::scatter(queues, dealing, A, parts);
  kl::scale(queues[1], -1, parts[1]);  // columns 16 to 31, and 64 to 69
  kl::gather(queues, dealing, parts, A);

  std::cout << "A(5, 64) was " << pinned.data()[64] << " and is " << A(5, 64) << '\n';
  return pinned.data()[64] == 5 + 64 * lda && A(5, 64) == -pinned.data()[64] ? 0 : 1;
}
