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
  check.distinct_elements(source);
  check.distinct_elements(target);
  check.same_or_disjoint(source, target);

  const bool to_gpu = target.location().is_gpu();
  if (source.location().is_gpu() != to_gpu) {
    if (!source.empty()) {
      cross_link(std::array{transfer{&q, copy_nest::between(from, to)}},
                 to_gpu ? direction::to_device : direction::to_host, mode);
    }
    if (mode == completion::wait) q.wait();
    return;
  }
  if (!to_gpu) q.wait();
  if (source.empty() || coincide(source, target)) return;
  const copy_nest nest = copy_nest::between(from, to);
  to_gpu ? dispatch(q, [&](auto on) { local_copy(on, nest); }) : local_copy(cpu_backend{q}, nest);
}

}  // namespace krylite::detail
