// MAGMA's transfers and sparse BLAS on krylite, for C11 and C++. Link krylite::magma.
// docs/migration.md lists where they differ from MAGMA, of which krylite is independent.
#pragma once

#include <stddef.h>
#include <stdint.h>

#if __has_include(<cuComplex.h>)
#include <cuComplex.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using, bugprone-macro-parentheses): this is C

typedef int magma_int_t;
typedef int32_t magma_index_t;
typedef uint32_t magma_uindex_t;

// The two definitions pass and lie in memory alike.
#if __has_include(<cuComplex.h>)
typedef cuFloatComplex magmaFloatComplex;
typedef cuDoubleComplex magmaDoubleComplex;
#else
typedef struct {
  float x, y;
} magmaFloatComplex;

typedef struct {
  double x, y;
} magmaDoubleComplex;
#endif

typedef void* magma_ptr;
typedef const void* magma_const_ptr;

#define MAGMA_S_MAKE(re, im) ((float)(re))
#define MAGMA_D_MAKE(re, im) ((double)(re))
#define MAGMA_S_REAL(a) (a)
#define MAGMA_D_REAL(a) (a)
#define MAGMA_C_REAL(a) ((a).x)
#define MAGMA_Z_REAL(a) ((a).x)
#define MAGMA_S_IMAG(a) 0.0F
#define MAGMA_D_IMAG(a) 0.0
#define MAGMA_C_IMAG(a) ((a).y)
#define MAGMA_Z_IMAG(a) ((a).y)

static inline magmaFloatComplex MAGMA_C_MAKE(float re, float im) {
  const magmaFloatComplex number = {re, im};
  return number;
}

static inline magmaDoubleComplex MAGMA_Z_MAKE(double re, double im) {
  const magmaDoubleComplex number = {re, im};
  return number;
}

#define MAGMA_S_ZERO MAGMA_S_MAKE(0, 0)
#define MAGMA_D_ZERO MAGMA_D_MAKE(0, 0)
#define MAGMA_C_ZERO MAGMA_C_MAKE(0, 0)
#define MAGMA_Z_ZERO MAGMA_Z_MAKE(0, 0)
#define MAGMA_S_ONE MAGMA_S_MAKE(1, 0)
#define MAGMA_D_ONE MAGMA_D_MAKE(1, 0)
#define MAGMA_C_ONE MAGMA_C_MAKE(1, 0)
#define MAGMA_Z_ONE MAGMA_Z_MAKE(1, 0)
#define MAGMA_S_NEG_ONE MAGMA_S_MAKE(-1, 0)
#define MAGMA_D_NEG_ONE MAGMA_D_MAKE(-1, 0)
#define MAGMA_C_NEG_ONE MAGMA_C_MAKE(-1, 0)
#define MAGMA_Z_NEG_ONE MAGMA_Z_MAKE(-1, 0)

typedef enum { MagmaFalse = 0, MagmaTrue = 1 } magma_bool_t;
typedef enum { MagmaRowMajor = 101, MagmaColMajor = 102 } magma_order_t;
typedef enum { MagmaNoTrans = 111, MagmaTrans = 112, MagmaConjTrans = 113 } magma_trans_t;
typedef enum { Magma_CPU = 571, Magma_DEV = 572 } magma_location_t;

typedef enum {
  Magma_CSR = 611,
  Magma_ELLPACKT = 612,
  Magma_ELL = 613,
  Magma_DENSE = 614,
  Magma_CSC = 616,
  Magma_ELLRT = 619,
  Magma_SPMVFUNCTION = 620,
  Magma_SELLP = 621,
  Magma_CSR5 = 632,
  // These are read as CSR.
  Magma_CSRL = 627,
  Magma_CSRU = 628,
  Magma_CUCSR = 630,
  // These give MAGMA_ERR_NOT_SUPPORTED.
  Magma_BCSR = 615,
  Magma_HYB = 617,
  Magma_COO = 618,
  Magma_ELLD = 622,
  Magma_CSRLIST = 623,
  Magma_CSRD = 624,
  Magma_CSRCOO = 629,
  Magma_COOLIST = 631
} magma_storage_t;

#define MAGMA_CSR5_OMEGA 32
#define MagmaMaxGPUs 8

// Status. A routine that returns none prints its failure to stderr.

#define MAGMA_SUCCESS 0
#define MAGMA_ERR_NOT_SUPPORTED (-103)
#define MAGMA_ERR_ILLEGAL_VALUE (-104)
#define MAGMA_ERR_NOT_FOUND (-105)
#define MAGMA_ERR_HOST_ALLOC (-112)
#define MAGMA_ERR_DEVICE_ALLOC (-113)
#define MAGMA_ERR_CUDASTREAM (-114)
#define MAGMA_ERR_INVALID_PTR (-115)
#define MAGMA_ERR_UNKNOWN (-116)

const char* magma_strerror(magma_int_t status);
/// The thread's latest failure, with the routine and the values at fault. Empty before the first.
const char* krylite_magma_last_error(void);

// Devices and queues.

/// A GPU's number, or KRYLITE_MAGMA_CPU, whose "device memory" is the host's.
typedef int magma_device_t;
#define KRYLITE_MAGMA_CPU (-1)

typedef struct magma_queue* magma_queue_t;
struct CUstream_st;

magma_int_t magma_init(void);
magma_int_t magma_finalize(void);

/// Where this thread's magma_malloc allocates: at first GPU 0 if there is one, else the CPU.
void magma_getdevice(magma_device_t* device);
void magma_setdevice(magma_device_t device);

/// These leave a null queue if they fail. A stream must outlive its queue; the handles are not
/// used.
void magma_queue_create(magma_device_t device, magma_queue_t* queue);
void magma_queue_create_from_cuda(magma_device_t device, struct CUstream_st* stream,
                                  void* cublas_handle, void* cusparse_handle, magma_queue_t* queue);
void magma_queue_destroy(magma_queue_t queue);
void magma_queue_sync(magma_queue_t queue);
struct CUstream_st* magma_queue_get_cuda_stream(magma_queue_t queue);

// Memory.

magma_int_t magma_malloc(magma_ptr* array, size_t bytes);
magma_int_t magma_malloc_cpu(void** array, size_t bytes);
magma_int_t magma_malloc_pinned(void** array, size_t bytes);
magma_int_t magma_free(magma_ptr array);
magma_int_t magma_free_cpu(void* array);
magma_int_t magma_free_pinned(void* array);

// Transfers of n elements, with positive increments. The plain ones wait for the queue.

void magma_getvector(magma_int_t n, magma_int_t elemSize, magma_const_ptr dx_src, magma_int_t incx,
                     void* hy_dst, magma_int_t incy, magma_queue_t queue);
void magma_getvector_async(magma_int_t n, magma_int_t elemSize, magma_const_ptr dx_src,
                           magma_int_t incx, void* hy_dst, magma_int_t incy, magma_queue_t queue);
void magma_setvector(magma_int_t n, magma_int_t elemSize, const void* hx_src, magma_int_t incx,
                     magma_ptr dy_dst, magma_int_t incy, magma_queue_t queue);
void magma_setvector_async(magma_int_t n, magma_int_t elemSize, const void* hx_src,
                           magma_int_t incx, magma_ptr dy_dst, magma_int_t incy,
                           magma_queue_t queue);

// The same with a type: magma_dmalloc, magma_index_getvector, magmaDouble_ptr and so on.

#define KRYLITE_MAGMA_MALLOC(prefix, T, name)                                      \
  static inline magma_int_t magma_##prefix##name(T** array, size_t n) {            \
    void* bytes;                                                                   \
    const magma_int_t status =                                                     \
        magma_##name(&bytes, n > SIZE_MAX / sizeof(T) ? SIZE_MAX : n * sizeof(T)); \
    *array = (T*)bytes;                                                            \
    return status;                                                                 \
  }

#define KRYLITE_MAGMA_COPY(prefix, T, name)                                                  \
  static inline void magma_##prefix##name(magma_int_t n, const T* x, magma_int_t incx, T* y, \
                                          magma_int_t incy, magma_queue_t queue) {           \
    magma_##name(n, sizeof(T), x, incx, y, incy, queue);                                     \
  }

#define KRYLITE_MAGMA_TYPE(prefix, T, Name)      \
  typedef T* magma##Name##_ptr;                  \
  typedef const T* magma##Name##_const_ptr;      \
  KRYLITE_MAGMA_MALLOC(prefix, T, malloc)        \
  KRYLITE_MAGMA_MALLOC(prefix, T, malloc_cpu)    \
  KRYLITE_MAGMA_MALLOC(prefix, T, malloc_pinned) \
  KRYLITE_MAGMA_COPY(prefix, T, getvector)       \
  KRYLITE_MAGMA_COPY(prefix, T, getvector_async) \
  KRYLITE_MAGMA_COPY(prefix, T, setvector)       \
  KRYLITE_MAGMA_COPY(prefix, T, setvector_async)

KRYLITE_MAGMA_TYPE(s, float, Float)
KRYLITE_MAGMA_TYPE(d, double, Double)
KRYLITE_MAGMA_TYPE(c, magmaFloatComplex, FloatComplex)
KRYLITE_MAGMA_TYPE(z, magmaDoubleComplex, DoubleComplex)
KRYLITE_MAGMA_TYPE(i, magma_int_t, Int)
KRYLITE_MAGMA_TYPE(index_, magma_index_t, Index)
KRYLITE_MAGMA_TYPE(uindex_, magma_uindex_t, UIndex)

#undef KRYLITE_MAGMA_MALLOC
#undef KRYLITE_MAGMA_COPY
#undef KRYLITE_MAGMA_TYPE

// Matrices and their routines, in each precision.

#define KRYLITE_MAGMA(name) magma_s##name
#define KRYLITE_SCALAR float
#include <krylite/magma_precision.h>

#define KRYLITE_MAGMA(name) magma_d##name
#define KRYLITE_SCALAR double
#include <krylite/magma_precision.h>

#define KRYLITE_MAGMA(name) magma_c##name
#define KRYLITE_SCALAR magmaFloatComplex
#include <krylite/magma_precision.h>

#define KRYLITE_MAGMA(name) magma_z##name
#define KRYLITE_SCALAR magmaDoubleComplex
#include <krylite/magma_precision.h>

// NOLINTEND(modernize-use-using, bugprone-macro-parentheses)

#ifdef __cplusplus
}
#endif
