// GHOST's column-major block vectors on krylite, for C11 and C++. Link krylite::ghost.
// docs/migration.md lists where they differ from GHOST, of which krylite is independent.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using): this is C

typedef int32_t ghost_lidx;

typedef enum {
  GHOST_SUCCESS,
  GHOST_ERR_INVALID_ARG,
  /// Also for lack of memory.
  GHOST_ERR_CUDA,
  GHOST_ERR_UNKNOWN,
  GHOST_ERR_NOT_IMPLEMENTED,
  GHOST_ERR_DATATYPE
} ghost_error;

const char* ghost_error_string(ghost_error status);
/// The thread's latest failure, with the routine and the values at fault. Empty before the first.
const char* krylite_ghost_last_error(void);

// The queue. Each thread has one, at first on the default stream of GPU 0, or else on the CPU.

struct CUstream_st;
#define KRYLITE_GHOST_CPU (-1)

/// Moves this thread's later calls to a GPU's stream, or to the CPU. A null stream is the default
/// one. The stream must last until the thread ends or sets another. Waits for the old queue.
ghost_error krylite_ghost_set_queue(int device, struct CUstream_st* stream);
/// Waits for the thread's queue.
ghost_error ghost_cu_barrier(void);

/// Plain memory on the queue's device. The copies wait.
ghost_error ghost_cu_malloc(void** mem, size_t bytesize);
ghost_error ghost_cu_free(void* mem);
ghost_error ghost_cu_upload(void* devmem, void* hostmem, size_t bytesize);
ghost_error ghost_cu_download(void* hostmem, void* devmem, size_t bytesize);

// Block vectors.

/// One precision or-ed with one field, such as GHOST_DT_DOUBLE | GHOST_DT_REAL.
typedef int ghost_datatype;
enum { GHOST_DT_FLOAT = 1, GHOST_DT_DOUBLE = 2, GHOST_DT_REAL = 4, GHOST_DT_COMPLEX = 8 };

/// Where values are allocated at first, by default on the device. Transfers and fills add the rest.
typedef int ghost_location;
enum { GHOST_LOCATION_DEFAULT = 0, GHOST_LOCATION_HOST = 1, GHOST_LOCATION_DEVICE = 2 };

/// Row-major storage gives GHOST_ERR_NOT_IMPLEMENTED.
typedef enum {
  GHOST_DENSEMAT_ROWMAJOR,
  GHOST_DENSEMAT_COLMAJOR,
  GHOST_DENSEMAT_STORAGE_DEFAULT
} ghost_densemat_storage;

typedef struct {
  ghost_lidx ncols;
  ghost_densemat_storage storage;
  ghost_datatype datatype;
  ghost_location location;
} ghost_densemat_traits;

static const ghost_densemat_traits GHOST_DENSEMAT_TRAITS_INITIALIZER = {
    1, GHOST_DENSEMAT_STORAGE_DEFAULT, GHOST_DT_DOUBLE | GHOST_DT_REAL, GHOST_LOCATION_DEFAULT};

/// The local rows. Matrices share a map, and the last of them destroys it.
typedef struct {
  ghost_lidx dim;
  int ref_count;
} ghost_map;

/// Null if there is no memory. The communicator is not evaluated.
#define ghost_map_create_light(dim, mpicomm) krylite_ghost_map_create(dim)
ghost_map* krylite_ghost_map_create(ghost_lidx dim);
/// For a map that no matrix has taken.
void ghost_map_destroy(ghost_map* map);

/// Read its fields, but do not write them. Unless it is a scattered view, element (i, j) is number
/// i + j * stride from `val` on the host and from `cu_val` on the device. Each may be null until a
/// routine has used that side of this very matrix.
typedef struct {
  ghost_densemat_traits traits;
  ghost_map* map;
  char* val;
  char* cu_val;
  size_t elSize;
  ghost_lidx stride;
} ghost_densemat;

#define DM_NROWS(dm) ((dm)->map->dim)

/// Allocates no values yet.
ghost_error ghost_densemat_create(ghost_densemat** vec, ghost_map* map,
                                  ghost_densemat_traits traits);
void ghost_densemat_destroy(ghost_densemat* vec);
/// Allocates zeros where the traits ask for values and there are none. needInit, if given, gets 0.
ghost_error ghost_densemat_malloc(ghost_densemat* x, int* needInit);
/// Makes x borrow an array: on the host if it was created with GHOST_LOCATION_HOST, else on the
/// device.
ghost_error ghost_densemat_view_plain(ghost_densemat* x, void* data, ghost_lidx stride);

/// Views share the values of `src`, and may outlive it. A scattered one has its rows and columns in
/// ascending order, however they are listed.
ghost_error ghost_densemat_create_and_view_densemat(ghost_densemat** x, ghost_densemat* src,
                                                    ghost_lidx nr, ghost_lidx roffs, ghost_lidx nc,
                                                    ghost_lidx coffs);
ghost_error ghost_densemat_create_and_view_densemat_scattered(ghost_densemat** x,
                                                              ghost_densemat* src, ghost_lidx nr,
                                                              ghost_lidx* ridx, ghost_lidx nc,
                                                              ghost_lidx* cidx);

/// From `val` to `cu_val`, and back. They allocate the destination if need be, and wait.
ghost_error ghost_densemat_upload(ghost_densemat* vec);
ghost_error ghost_densemat_download(ghost_densemat* vec);

// Operations on the device's values. Scalars are on the host and have the matrix's type; the
// routines with a leading v take one for each column. They do not wait unless they say so.

/// v1 = a v2 + v1
ghost_error ghost_densemat_cu_cm_axpy(ghost_densemat* v1, ghost_densemat* v2, void* a);
ghost_error ghost_densemat_cu_cm_vaxpy(ghost_densemat* v1, ghost_densemat* v2, void* a);
/// v1 = a v2 + b v1
ghost_error ghost_densemat_cu_cm_axpby(ghost_densemat* v1, ghost_densemat* v2, void* a, void* b);
ghost_error ghost_densemat_cu_cm_vaxpby(ghost_densemat* v1, ghost_densemat* v2, void* a, void* b);
/// v1 = a v2 + b v1 + c v3
ghost_error ghost_densemat_cu_cm_axpbypcz(ghost_densemat* v1, ghost_densemat* v2, void* a, void* b,
                                          ghost_densemat* v3, void* c);
ghost_error ghost_densemat_cu_cm_vaxpbypcz(ghost_densemat* v1, ghost_densemat* v2, void* a, void* b,
                                           ghost_densemat* v3, void* c);
/// v = a v
ghost_error ghost_densemat_cu_cm_scale(ghost_densemat* v, void* a);
ghost_error ghost_densemat_cu_cm_vscale(ghost_densemat* v, void* a);
/// v1(i, j) = a v1(i, j) v2(i, j)
ghost_error ghost_densemat_cu_cm_mult(ghost_densemat* v1, ghost_densemat* v2, void* a);
ghost_error ghost_densemat_cu_cm_conj(ghost_densemat* vec);
/// res[j] = (column j of vec)^H (column j of vec2), on the host. Waits.
ghost_error ghost_densemat_cu_cm_dotprod(ghost_densemat* vec, void* res, ghost_densemat* vec2);

/// These two allocate missing values. Random ones are uniform on (-0.5, 0.5], and new in each call.
ghost_error ghost_densemat_cu_cm_fromScalar(ghost_densemat* vec, void* val);
ghost_error ghost_densemat_cu_cm_fromRand(ghost_densemat* vec);
/// Restarts the process's sequence of random fills.
ghost_error ghost_rand_seed(unsigned int seed);

// Halos.

typedef struct ghost_context ghost_context;

/// Peer p needs the dues[p] local rows that duelist[p] names. The lists are on the host, and are
/// copied to the queue's device.
ghost_error krylite_ghost_context_create(ghost_context** ctx, int nranks, const ghost_lidx* dues,
                                         ghost_lidx* const* duelist);
void ghost_context_destroy(ghost_context* ctx);

/// work[dueptr[p] ncols + j dues[p] + i] = vec(perm[duelist[p][i]], j). `dueptr` is on the host and
/// holds the running sums of the dues. `work` is on the device, as is `perm` unless it is null.
/// Waits, so that `work` can be sent at once.
ghost_error ghost_densemat_cu_cm_communicationassembly(void* work, ghost_lidx* dueptr,
                                                       ghost_lidx totaldues, ghost_densemat* vec,
                                                       ghost_context* ctx, ghost_lidx* perm);

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}
#endif
