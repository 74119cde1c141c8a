// The ghost_densemat_cu_cm_ routines, and the lists that halo packing needs.
#include <atomic>

#include <krylite/elementwise.hpp>
#include <krylite/halo.hpp>
#include <krylite/reductions.hpp>

#include "ghost/densemat.hpp"

using namespace krylite;
using namespace krylite::ghost;

struct ghost_context {
  halo_lists lists;
  std::vector<ghost_lidx> dueptr;
};

namespace {

/// Reads the untyped arguments of a routine, given its first matrix.
template <class T>
struct arguments {
  const ghost_densemat& first;

  selected_view<T> operator()(ghost_densemat* x) const {
    densemat& matrix = densemat::of(x);
    if (matrix.traits.datatype == first.traits.datatype) return matrix.view<T>();
    throw frontend::status_error(GHOST_ERR_DATATYPE,
                                 fmt::format("the operands have the datatypes {} and {}",
                                             first.traits.datatype, matrix.traits.datatype));
  }

  T one(void* number) const { return *static_cast<T*>(non_null(number, "a scalar's address")); }

  /// A number for each column, on the host.
  vector_view<T> each(void* numbers) const {
    return {device::cpu(), static_cast<T*>(numbers), first.traits.ncols};
  }
};

template <class Work>
ghost_error operate(const char* call, ghost_densemat* first, Work work) {
  return run(call, [&](queue& q) {
    with_scalar(densemat::of(first).traits.datatype,
                [&]<class T>(T) { work(q, arguments<T>{*first}); });
  });
}

void allocate_for_fill(queue& q, ghost_densemat* x) {
  densemat::of(x).allocate(q);
  densemat::of(x).allocate(q, on_device);
}

/// The user's seed in the upper half, and a count of the fills since in the lower.
std::atomic<std::uint64_t> next_seed = 0;

}  // namespace

ghost_error ghost_densemat_cu_cm_axpy(ghost_densemat* v1, ghost_densemat* v2, void* a) {
  return operate(__func__, v1, [&](queue& q, auto in) { axpy(q, in.one(a), in(v2), in(v1)); });
}

ghost_error ghost_densemat_cu_cm_vaxpy(ghost_densemat* v1, ghost_densemat* v2, void* a) {
  return operate(__func__, v1, [&](queue& q, auto in) { axpy(q, in.each(a), in(v2), in(v1)); });
}

ghost_error ghost_densemat_cu_cm_axpby(ghost_densemat* v1, ghost_densemat* v2, void* a, void* b) {
  return operate(__func__, v1,
                 [&](queue& q, auto in) { axpby(q, in.one(a), in(v2), in.one(b), in(v1)); });
}

ghost_error ghost_densemat_cu_cm_vaxpby(ghost_densemat* v1, ghost_densemat* v2, void* a, void* b) {
  return operate(__func__, v1,
                 [&](queue& q, auto in) { axpby(q, in.each(a), in(v2), in.each(b), in(v1)); });
}

ghost_error ghost_densemat_cu_cm_axpbypcz(ghost_densemat* v1, ghost_densemat* v2, void* a, void* b,
                                          ghost_densemat* v3, void* c) {
  return operate(__func__, v1, [&](queue& q, auto in) {
    axpbypcz(q, in.one(a), in(v2), in.one(b), in(v1), in.one(c), in(v3));
  });
}

ghost_error ghost_densemat_cu_cm_vaxpbypcz(ghost_densemat* v1, ghost_densemat* v2, void* a, void* b,
                                           ghost_densemat* v3, void* c) {
  return operate(__func__, v1, [&](queue& q, auto in) {
    axpbypcz(q, in.each(a), in(v2), in.each(b), in(v1), in.each(c), in(v3));
  });
}

ghost_error ghost_densemat_cu_cm_scale(ghost_densemat* v, void* a) {
  return operate(__func__, v, [&](queue& q, auto in) { scale(q, in.one(a), in(v)); });
}

ghost_error ghost_densemat_cu_cm_vscale(ghost_densemat* v, void* a) {
  return operate(__func__, v, [&](queue& q, auto in) { scale(q, in.each(a), in(v)); });
}

ghost_error ghost_densemat_cu_cm_mult(ghost_densemat* v1, ghost_densemat* v2, void* a) {
  return operate(__func__, v1, [&](queue& q, auto in) {
    multiply_elements(q, in.one(a), in(v1), in(v2), in(v1));
  });
}

ghost_error ghost_densemat_cu_cm_conj(ghost_densemat* vec) {
  return operate(__func__, vec, [&](queue& q, auto in) { conjugate(q, in(vec)); });
}

ghost_error ghost_densemat_cu_cm_dotprod(ghost_densemat* vec, void* res, ghost_densemat* vec2) {
  return operate(__func__, vec, [&]<class T>(queue& q, arguments<T> in) {
    scratch frame(q);
    const vector_view<T> dots = frame.take<T>(vec->traits.ncols);
    dotc(q, in(vec), in(vec2), dots);
    copy(q, dots, in.each(res));
  });
}

ghost_error ghost_densemat_cu_cm_fromScalar(ghost_densemat* vec, void* val) {
  return operate(__func__, vec, [&](queue& q, auto in) {
    const auto value = in.one(val);
    allocate_for_fill(q, vec);
    fill(q, value, in(vec));
  });
}

ghost_error ghost_densemat_cu_cm_fromRand(ghost_densemat* vec) {
  return operate(__func__, vec, [&](queue& q, auto in) {
    allocate_for_fill(q, vec);
    fill_random(q, next_seed++, in(vec));
  });
}

ghost_error ghost_rand_seed(unsigned int seed) {
  next_seed = std::uint64_t{seed} << 32;
  return GHOST_SUCCESS;
}

ghost_error krylite_ghost_context_create(ghost_context** ctx, int nranks, const ghost_lidx* dues,
                                         ghost_lidx* const* duelist) {
  return create(__func__, ctx, [&](queue& q) {
    require(nranks >= 0, "nranks is {}", nranks);
    std::vector<std::vector<std::int32_t>> rows;
    std::vector<ghost_lidx> dueptr;
    index_t total = 0;
    for (int p = 0; p < nranks; ++p) {
      const index_t count = non_null(dues, "dues")[p];
      require(total + count <= INT32_MAX, "the dues add up to more than {}", INT32_MAX);
      rows.push_back(listed("row", non_null(duelist, "duelist")[p], count));
      dueptr.push_back(std::exchange(total, total + count));
    }
    return new ghost_context{halo_lists(q, rows), std::move(dueptr)};
  });
}

void ghost_context_destroy(ghost_context* ctx) { delete ctx; }

ghost_error ghost_densemat_cu_cm_communicationassembly(void* work, ghost_lidx* dueptr,
                                                       ghost_lidx totaldues, ghost_densemat* vec,
                                                       ghost_context* ctx, ghost_lidx* perm) {
  return operate(__func__, vec, [&]<class T>(queue& q, arguments<T> in) {
    const halo_lists& lists = non_null(ctx, "ctx")->lists;
    require(totaldues == lists.size(), "totaldues is {} but the context has {}", totaldues,
            lists.size());
    require(lists.peers() == 0 ||
                std::equal(ctx->dueptr.begin(), ctx->dueptr.end(), non_null(dueptr, "dueptr")),
            "dueptr does not hold the running sums of the context's dues");
    pack_halo(q, lists, in(vec),
              {q.location(), static_cast<T*>(work), lists.size() * vec->traits.ncols},
              {q.location(), perm, perm != nullptr ? DM_NROWS(vec) : 0});
    q.wait();
  });
}
