// Copies of doubles between the host and the GPU, beside cuBLAS's get and set calls.
#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include <fmt/core.h>

#include <krylite/krylite.hpp>

#include "cublas.hpp"
#include "cuda_tools.hpp"
#include "suites.hpp"

namespace krylite::bench {
namespace {

constexpr index_t kilobyte = 1 << 10;
constexpr index_t megabyte = 1 << 20;
constexpr int element = sizeof(double);
constexpr std::array large_sizes{megabyte, 8 * megabyte, 64 * megabyte, 1024 * megabyte};

enum class way { get, set };

std::string size_name(index_t bytes) {
  if (bytes >= megabyte) return fmt::format("{} MB", bytes / megabyte);
  return bytes >= kilobyte ? fmt::format("{} kB", bytes / kilobyte) : fmt::format("{} B", bytes);
}

/// Blocks of one shape on the host and on the GPU.
struct block_pair {
  block_view<double> on_host;
  block_view<double> on_gpu;

  /// One call of cuBLAS: a vector with increments, or a column-major matrix.
  /// With a stream, it is the asynchronous call.
  void by_cublas(way direction, cudaStream_t stream = nullptr) const {
    const bool enqueues = stream != nullptr;
    const bool gets = direction == way::get;
    const auto from = gets ? on_gpu : on_host, to = gets ? on_host : on_gpu;
    const int m = from.rows(), n = from.cols();
    if (n == 1) {
      const auto call = [&](auto routine, auto... rest) {
        check_blas(routine(m, element, from.data(), from.row_stride(), to.data(), to.row_stride(),
                           rest...));
      };
      enqueues ? call(gets ? cublasGetVectorAsync : cublasSetVectorAsync, stream)
               : call(gets ? cublasGetVector : cublasSetVector);
    } else {
      const auto call = [&](auto routine, auto... rest) {
        check_blas(routine(m, n, element, from.data(), from.col_stride(), to.data(),
                           to.col_stride(), rest...));
      };
      enqueues ? call(gets ? cublasGetMatrixAsync : cublasSetMatrixAsync, stream)
               : call(gets ? cublasGetMatrix : cublasSetMatrix);
    }
  }
};

/// Arrays for all the cases of a suite, and the way to time one.
class transfer_cases {
 public:
  transfer_cases(harness& run, std::string suite, index_t most_bytes)
      : run_(run),
        suite_(std::move(suite)),
        pageable_(2 * most_bytes / element + 4096),
        pinned_(q, std::ssize(pageable_), memory::pinned),
        on_gpu_(q, 2 * std::ssize(pageable_)) {}

  /// A vector whose elements are `on_host` and `on_gpu` apart.
  void time_vector(const std::string& name, memory kind, index_t bytes, index_t on_host,
                   index_t on_gpu) {
    const index_t n = bytes / element;
    time_pair(name, bytes,
              {vector_view(device::cpu(), host_array(kind), n, on_host),
               vector_view(q.location(), on_gpu_.data(), n, on_gpu)});
  }

  /// Columns of `rows` elements, with gaps on both sides.
  void time_matrix(const std::string& name, memory kind, index_t bytes, index_t rows) {
    const index_t cols = bytes / element / rows;
    time_pair(name, bytes,
              {{device::cpu(), host_array(kind), rows, cols, 1, rows + rows / 8 + 1},
               {q.location(), on_gpu_.data(), rows, cols, 1, rows + rows / 4}});
  }

  /// A nearly square matrix over four queues on the one GPU. The peer makes a call for each block,
  /// on that block's queue.
  void time_cyclic(const std::string& name, memory kind, index_t bytes, block_cyclic dealing) {
    const index_t m = index_t{1} << std::bit_width<std::size_t>(bytes / element) / 2;
    const index_t n = bytes / element / m, nb = dealing.block_size, count = std::ssize(queues_);
    const bool by_rows = dealing.by == split::rows;
    const block_view A(device::cpu(), host_array(kind), m, n);
    std::vector<block_view<double>> parts;
    for (double* next = on_gpu_.data(); std::ssize(parts) < count;) {
      const index_t share = dealing.local_count(by_rows ? m : n, std::ssize(parts), count);
      parts.emplace_back(q.location(), next, by_rows ? share : m, by_rows ? n : share);
      next += parts.back().rows() * parts.back().cols();
    }
    const auto range = [&](block_view<double> x, index_t block) {
      return by_rows ? x.row_range(block * nb, nb) : x.column_range(block * nb, nb);
    };
    std::vector<block_pair> blocks((by_rows ? m : n) / nb);
    for (index_t b = 0; b < std::ssize(blocks); ++b) {
      blocks[b] = {range(A, b), range(parts[b % count], b / count)};
    }

    for (const way direction : {way::get, way::set}) {
      const work ours = [&] {
        direction == way::get ? gather(queues_, dealing, parts, A)
                              : scatter(queues_, dealing, A, parts);
      };
      const work by_cublas = [&] {
        for (index_t b = 0; b < std::ssize(blocks); ++b) {
          blocks[b].by_cublas(direction, queues_[b % count].stream());
        }
        for (queue& each : queues_) each.wait();
      };
      compare(name, direction, bytes, blocks, ours, {"cuBLAS, a call a block", by_cublas});
    }
  }

  /// The calls that return as soon as a pageable source may be reused.
  void time_small_set(index_t bytes) {
    const block_pair pair{vector_view(device::cpu(), pageable_.data(), bytes / element),
                          vector_view(q.location(), on_gpu_.data(), bytes / element)};
    const work by_cuda = [&] {
      check(cudaMemcpy(on_gpu_.data(), pageable_.data(), bytes, cudaMemcpyHostToDevice));
    };
    compare("pageable without waiting", way::set, bytes, {pair},
            [&] { copy_async(q, pair.on_host, pair.on_gpu); }, {"cudaMemcpy", by_cuda});
  }

 private:
  double* host_array(memory kind) {
    return kind == memory::pinned ? pinned_.data() : pageable_.data();
  }

  void time_pair(const std::string& name, index_t bytes, block_pair pair) {
    for (const way direction : {way::get, way::set}) {
      const work ours = [&] {
        direction == way::get ? copy(q, pair.on_gpu, pair.on_host)
                              : copy(q, pair.on_host, pair.on_gpu);
      };
      // A set call may return before its data has arrived. Both sides are timed until it has.
      const work by_cublas = [&] {
        pair.by_cublas(direction);
        if (direction == way::set) check(cudaStreamSynchronize(nullptr));
      };
      compare(name, direction, bytes, {pair}, ours, {"cuBLAS", by_cublas});
    }
  }

  void compare(const std::string& name, way direction, index_t bytes,
               const std::vector<block_pair>& blocks, const work& ours, const peer& theirs) {
    row label{
        suite_,
        fmt::format("{} {}, {}", direction == way::get ? "get" : "set", name, size_name(bytes)),
        "f64"};
    if (!run_.wants(label)) return;
    label.limit_us = static_cast<double>(bytes) / run_.limit.host_link;

    const auto reset = [&] {
      for (std::size_t b = 0; b < blocks.size(); ++b) {
        fill_random(q, 2 * b, blocks[b].on_gpu);
        fill_random(host_, 2 * b + 1, blocks[b].on_host);
      }
      q.wait();
    };
    const auto check_blocks = [&] {
      return std::ranges::all_of(std::array{std::size_t{0}, blocks.size() - 1}, [&](std::size_t b) {
        const auto [rows, cols] = std::pair(blocks[b].on_host.rows(), blocks[b].on_host.cols());
        const index_t count = std::min<index_t>(rows, 1000);
        const auto end_of = [&](block_view<double> x) {
          return to_host(q, x.column(cols - 1).subvector(rows - count, count));
        };
        return end_of(blocks[b].on_host) == end_of(blocks[b].on_gpu);
      });
    };
    constexpr int rounds = 9;  // the link and the host's memory are shared, so their speed wanders
    run_.compare(label, ours, {theirs}, reset, check_blocks, rounds);
  }

  harness& run_;
  queue& q = run_.q;
  std::string suite_;
  queue host_{device::cpu()};
  std::array<queue, 4> queues_;
  std::vector<double> pageable_;
  buffer<double> pinned_;
  buffer<double> on_gpu_;
};

constexpr memory pageable = memory::local;

}  // namespace

void transfer_suite(harness& run, const std::string& suite) {
  transfer_cases cases(run, suite, large_sizes.back());
  for (const index_t bytes : large_sizes) {
    cases.time_vector("pageable", pageable, bytes, 1, 1);
    cases.time_vector("pageable strided", pageable, bytes, 2, 3);
    cases.time_vector("pinned strided", memory::pinned, bytes, 2, 3);
    cases.time_cyclic("pageable cyclic by columns", pageable, bytes, {split::columns, 32});
    cases.time_cyclic("pageable cyclic by rows", pageable, bytes, {split::rows, 32});
  }
}

void pinned_suite(harness& run, const std::string& suite) {
  transfer_cases cases(run, suite, large_sizes.back() / 2);
  for (const index_t bytes : large_sizes) cases.time_vector("pinned", memory::pinned, bytes, 1, 1);
}

void transfer_more_suite(harness& run, const std::string& suite) {
  transfer_cases cases(run, suite, 128 * megabyte);
  for (const index_t bytes : {index_t{8}, 4 * kilobyte, 64 * kilobyte, 256 * kilobyte}) {
    cases.time_vector("pageable", pageable, bytes, 1, 1);
    cases.time_small_set(bytes);
    cases.time_vector("pinned", memory::pinned, bytes, 1, 1);
    cases.time_vector("pageable strided", pageable, bytes, 2, 3);
  }
  for (const index_t bytes : {2 * megabyte, 128 * megabyte}) {
    for (const memory kind : {pageable, memory::pinned}) {
      const std::string where = kind == pageable ? "pageable" : "pinned";
      cases.time_vector(where + " strided on the GPU", kind, bytes, 1, 3);
      cases.time_matrix(where + " matrix of 10 rows", kind, bytes, 10);
      cases.time_matrix(where + " matrix of 1000 rows", kind, bytes, 1000);
    }
    cases.time_cyclic("pinned cyclic by columns", memory::pinned, bytes, {split::columns, 32});
    cases.time_cyclic("pinned cyclic by rows", memory::pinned, bytes, {split::rows, 32});
  }
}

}  // namespace krylite::bench
