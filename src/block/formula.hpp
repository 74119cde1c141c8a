// Element-wise formulas over blocks and coefficients.
#pragma once

#include <tuple>
#include <utility>

#include "runtime/factor.hpp"
#include "runtime/parallel.hpp"

namespace krylite::detail {

/// A function of the elements of its operands. It gets references to those of blocks, so one that
/// it ignores is not read.
template <class Function, class... Operands>
struct formula {
  Function function;
  std::tuple<Operands...> operands;

  explicit formula(Function f, Operands... arguments) : function(f), operands(arguments...) {}

  KRYLITE_DEVICE auto in_column(index_t j) const {
    return bind(j, std::index_sequence_for<Operands...>());
  }

 private:
  template <std::size_t... K>
  KRYLITE_DEVICE auto bind(index_t j, std::index_sequence<K...> /*operands*/) const {
    return [this, columns = std::tuple(column_of(std::get<K>(operands), j)...)](index_t i) {
      return function(std::get<K>(columns)(i)...);
    };
  }
};

}  // namespace krylite::detail
