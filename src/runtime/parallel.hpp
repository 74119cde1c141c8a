// The parallel primitives. A file named *_portable.cpp is written over them and compiled once for
// each back end; there, `backend` is the one at hand. Each primitive takes a back end `on` and
// KRYLITE_DEVICE lambdas, runs in queue order, and does not wait:
//
//   once(on, f)                                   f()
//   for_each(on, n, f)                            f(i) for each i < n, in any order
//   transform(on, shape, y, f)                    y(i, j) = f(i, j); f may read y(i, j)
//   reduce<Sum>(on, n, term, finish)              finish(the sum of term(i)), on the device
//   reduce_columns<Sum>(on, shape, term, finish)  finish(j, the sum over i of term(i, j))
//
// transform<N> and reduce_columns<Sum, N> give a thread of a GPU N elements at a time instead of a
// number that suits their size. Their f and term may offer `in_column`: see column_of.hpp.
//
// A term is evaluated once, so it may also write. The order of a sum depends only on the shape and
// the device. sort.hpp has the scan and the sort.
#pragma once

#include <krylite/memory.hpp>

#include "runtime/backend.hpp"
#include "runtime/portable.hpp"
#include "runtime/sums.hpp"

#ifdef __CUDACC__
#include "runtime/parallel_gpu.cuh"
#else
#include "runtime/parallel_cpu.hpp"
#endif

namespace krylite::detail {

template <class Backend, class F>
void once(Backend on, F f) {
  for_each(on, 1, [=] KRYLITE_DEVICE(index_t) { f(); });
}

template <class Sum, class Backend, class Term, class Finish>
void reduce(Backend on, index_t n, Term term, Finish finish) {
  reduce_columns<Sum>(
      on, shape{n, 1, layout::column_major},
      [=] KRYLITE_DEVICE(index_t i, index_t) { return term(i); },
      [=] KRYLITE_DEVICE(index_t, Sum total) { finish(total); });
}

/// The sum of term(i), on the host. Waits.
template <class Sum, class Backend, class Term>
Sum reduce_to_host(Backend on, index_t n, Term term) {
  scratch frame(on.q);
  Sum* const result = frame.take<Sum>(1).data();
  reduce<Sum>(on, n, term, [=] KRYLITE_DEVICE(Sum total) { *result = total; });
  return read_back(on.q, result);
}

/// The lowest i < n for which a condition holds, or -1. Waits.
template <class Backend, class Condition>
index_t find_first(Backend on, index_t n, Condition holds) {
  const auto first = reduce_to_host<first_found>(
      on, n, [=] KRYLITE_DEVICE(index_t i) { return first_found::at(i, holds(i)); });
  return first.found() ? first.position : -1;
}

}  // namespace krylite::detail
