#include <krylite/transfer.hpp>

#include <array>

#include "runtime/check.hpp"
#include "transfer/link.hpp"
#include "transfer/local_copy.hpp"

namespace krylite::detail {

[[gnu::flatten]] void copy(queue& q, const raw_block& from, const raw_block& to, completion mode) {
  const operand source("the source", from);
  const operand target("the destination", to);
  const checker check("copy", q);
  check.require(from.element_size > 0, "the element size is {}", from.element_size);
  check.same_shape(source, target);
  check.on_device_or_host(source);
  check.on_device_or_host(target);
  check.distinct_elements(target);
  check.same_or_disjoint(source, target);
  if (source.empty()) return;

  const copy_nest nest = copy_nest::between(from, to);
  if (source.location() != target.location()) {
    const direction way = target.location().is_gpu() ? direction::to_device : direction::to_host;
    cross_link(std::array{transfer{&q, nest}}, way, mode);
    if (mode == completion::wait) q.wait();
    return;
  }
  if (!source.location().is_gpu()) q.wait();
  if (coincide(source, target)) return;
  if (!source.location().is_gpu()) return local_copy(cpu_backend{q}, nest);
  dispatch(q, [&](auto on) { local_copy(on, nest); });
}

}  // namespace krylite::detail
