// Brings the coefficients of all columns within a kernel's reach.
#pragma once

#include <algorithm>
#include <array>

#include <krylite/coefficient.hpp>

#include "runtime/factor.hpp"
#include "runtime/parallel.hpp"

namespace krylite::detail {

/// The values travel as a kernel's arguments. Unlike a copy, that never waits, and a captured graph
/// keeps them.
template <class Backend, class T>
void upload(Backend on, vector_view<const T> values, T* destination) {
  constexpr index_t batch = 64;
  for (index_t first = 0; first < values.size(); first += batch) {
    const index_t count = std::min(batch, values.size() - first);
    std::array<T, batch> carried{};
    for (index_t k = 0; k < count; ++k) carried[k] = values[first + k];
    for_each(on, count, [=] KRYLITE_DEVICE(index_t k) { destination[first + k] = carried[k]; });
  }
}

template <class Backend, scalar T>
column_factors<native_t<T>> factors_of(Backend on, scratch& frame, const coefficient<T>& a) {
  if (!a.is_array() || a.values().size() == 1) {
    const auto [value, address] = factor_of(a, 0);
    return {value, address};
  }
  const auto values = native(a.values());
  if (values.location() == on.q.location()) return {{}, values.data(), values.stride()};
  native_t<T>* const uploaded = frame.take<native_t<T>>(values.size()).data();
  upload(on, values, uploaded);
  return {{}, uploaded, 1};
}

}  // namespace krylite::detail
