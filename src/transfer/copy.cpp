#include <krylite/transfer.hpp>

#include "runtime/backend.hpp"
#include "runtime/check.hpp"
#include "transfer/local_copy.hpp"

namespace krylite::detail {
namespace {

/// A block's elements column after column with no gaps: the block itself, or a buffer beside it.
class packed {
 public:
  packed(queue& q, const raw_block& original) : block_(original) {
    const auto x = original.first_bytes;
    const index_t size = original.element_size;
    if ((x.rows() == 1 || x.row_stride() == size) &&
        (x.cols() == 1 || x.col_stride() == x.rows() * size)) {
      return;
    }
    storage_ = buffer<std::byte>(q, x.rows() * x.cols() * size);
    block_.first_bytes = {x.location(), storage_.data(), x.rows(), x.cols(), size, x.rows() * size};
  }

  const raw_block& block() const { return block_; }
  void* data() const { return const_cast<std::byte*>(block_.first_bytes.data()); }
  bool is_original() const { return storage_.size() == 0; }

 private:
  raw_block block_;
  buffer<std::byte> storage_;
};

void copy_on(queue& q, const raw_block& from, const raw_block& to) {
  dispatch(q, [&](auto on) { local_copy(on, from, to); });
}

}  // namespace

void copy(queue& q, const raw_block& from, const raw_block& to) {
  const operand source("the source", from);
  const operand target("the destination", to);
  const checker check("copy", q);
  check.same_shape(source, target);
  check.on_device_or_host(source);
  check.on_device_or_host(target);
  check.distinct_elements(target);
  check.same_or_disjoint(source, target);
  if (source.empty()) return;

  if (source.location() == q.location() && target.location() == q.location()) {
    return copy_on(q, from, to);
  }

  queue host(device::cpu());
  queue& sender = source.location().is_gpu() ? q : host;
  queue& receiver = target.location().is_gpu() ? q : host;
  const packed sent(sender, from);
  const packed received(receiver, to);
  if (!sent.is_original()) copy_on(sender, from, sent.block());
  q.context().copy_bytes(sent.data(), received.data(),
                         source.rows() * source.cols() * from.element_size);
  q.wait();
  if (!received.is_original()) copy_on(receiver, received.block(), to);
}

}  // namespace krylite::detail
