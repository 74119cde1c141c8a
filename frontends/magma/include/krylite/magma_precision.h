// One precision of magma.h, which includes this file four times. In double precision,
// KRYLITE_MAGMA(gecsrmv) is magma_dgecsrmv and KRYLITE_SCALAR is double.
//
// Arrays are on the queue's device and scalars on the host, unless a routine says otherwise. Where
// beta is zero the output is not read. Routines that make a matrix wait. Products only enqueue,
// unless they must read the number of entries from the device: see docs/migration.md.

// NOLINTBEGIN(modernize-use-using): this is C

#define KRYLITE_MATRIX KRYLITE_MAGMA(_matrix)

/// Start one as `magma_d_matrix A = {Magma_CSR}`. An array has one name for the host, and another
/// for the device.
typedef struct KRYLITE_MATRIX {
  magma_storage_t storage_type;
  magma_location_t memory_location;
  magma_int_t num_rows;
  magma_int_t num_cols;
  /// In SELL-P, with the padding.
  magma_int_t nnz;
  magma_int_t true_nnz;
  /// The longest row. It is set for the ELL family alone.
  magma_int_t max_nnz_row;
  /// Whether mfree frees the arrays.
  magma_bool_t ownership;

  union {
    KRYLITE_SCALAR *val, *dval;
  };
  /// The offsets of rows or slices. In ELLRT the rows' lengths, and in CSC the entries' rows.
  union {
    magma_index_t *row, *drow;
  };
  /// The entries' columns. In CSC the offsets of columns.
  union {
    magma_index_t *col, *dcol;
  };

  /// Of SELL-P and ELLRT: the rows of a slice, the slices, and what a row's length is a multiple
  /// of.
  magma_int_t blocksize;
  magma_int_t numblocks;
  magma_int_t alignment;
  /// Set where padding has the column -1, so that a zero in column 0 is an entry.
  magma_bool_t krylite_negative_padding;

  union {
    magma_uindex_t *tile_ptr, *dtile_ptr;
  };
  union {
    magma_uindex_t *tile_desc, *dtile_desc;
  };
  union {
    magma_index_t *tile_desc_offset_ptr, *dtile_desc_offset_ptr;
  };
  union {
    magma_index_t *tile_desc_offset, *dtile_desc_offset;
  };
  /// Never used, and null in the matrices that krylite makes.
  union {
    KRYLITE_SCALAR *calibrator, *dcalibrator;
  };
  magma_int_t csr5_sigma;
  magma_int_t csr5_bit_y_offset;
  magma_int_t csr5_bit_scansum_offset;
  magma_int_t csr5_num_packets;
  magma_index_t csr5_p;
  magma_index_t csr5_num_offsets;
  magma_index_t csr5_tail_tile_start;

  /// A dense matrix has no gaps, so `ld` is set but never read.
  magma_order_t major;
  magma_int_t ld;
} KRYLITE_MATRIX;

// Making matrices. Once a routine has allocated its result, it frees what the output owned before.
// So an output may be the input, but not a copy of its struct. Those that borrow free nothing.

/// Borrows CSR arrays on the host, or on the device.
magma_int_t KRYLITE_MAGMA(csrset)(magma_int_t m, magma_int_t n, magmaIndex_ptr row,
                                  magmaIndex_ptr col, KRYLITE_SCALAR* val, KRYLITE_MATRIX* A,
                                  magma_queue_t queue);
magma_int_t KRYLITE_MAGMA(csrset_gpu)(magma_int_t m, magma_int_t n, magmaIndex_ptr row,
                                      magmaIndex_ptr col, KRYLITE_SCALAR* val, KRYLITE_MATRIX* A,
                                      magma_queue_t queue);
/// Borrows a column-major array on the host, or on the device.
magma_int_t KRYLITE_MAGMA(vset)(magma_int_t m, magma_int_t n, KRYLITE_SCALAR* val,
                                KRYLITE_MATRIX* v, magma_queue_t queue);
magma_int_t KRYLITE_MAGMA(vset_dev)(magma_int_t m, magma_int_t n, KRYLITE_SCALAR* val,
                                    KRYLITE_MATRIX* v, magma_queue_t queue);
/// A column-major matrix of one value.
magma_int_t KRYLITE_MAGMA(vinit)(KRYLITE_MATRIX* x, magma_location_t location, magma_int_t m,
                                 magma_int_t n, KRYLITE_SCALAR value, magma_queue_t queue);
/// Reads a Matrix Market file into CSR on the host.
magma_int_t KRYLITE_MAGMA(_csr_mtx)(KRYLITE_MATRIX* A, const char* filename, magma_queue_t queue);
/// Converts between sparse formats where A is. SELL-P takes `blocksize` and `alignment` from B, and
/// ELLRT `alignment`.
magma_int_t KRYLITE_MAGMA(mconvert)(KRYLITE_MATRIX A, KRYLITE_MATRIX* B, magma_storage_t old_format,
                                    magma_storage_t new_format, magma_queue_t queue);
magma_int_t KRYLITE_MAGMA(mtransfer)(KRYLITE_MATRIX A, KRYLITE_MATRIX* B, magma_location_t src,
                                     magma_location_t dst, magma_queue_t queue);
magma_int_t KRYLITE_MAGMA(mfree)(KRYLITE_MATRIX* A, magma_queue_t queue);

// Column-major matrices whose blocks of nb columns or rows are dealt out over queues. These wait.

void KRYLITE_MAGMA(getmatrix_1D_col_bcyclic)(magma_int_t ngpu, magma_int_t m, magma_int_t n,
                                             magma_int_t nb, const KRYLITE_SCALAR* const* dA,
                                             magma_int_t ldda, KRYLITE_SCALAR* hA, magma_int_t lda,
                                             magma_queue_t queues[]);
void KRYLITE_MAGMA(getmatrix_1D_row_bcyclic)(magma_int_t ngpu, magma_int_t m, magma_int_t n,
                                             magma_int_t nb, const KRYLITE_SCALAR* const* dA,
                                             magma_int_t ldda, KRYLITE_SCALAR* hA, magma_int_t lda,
                                             magma_queue_t queues[]);
void KRYLITE_MAGMA(setmatrix_1D_col_bcyclic)(magma_int_t ngpu, magma_int_t m, magma_int_t n,
                                             magma_int_t nb, const KRYLITE_SCALAR* hA,
                                             magma_int_t lda, KRYLITE_SCALAR* const* dA,
                                             magma_int_t ldda, magma_queue_t queues[]);
void KRYLITE_MAGMA(setmatrix_1D_row_bcyclic)(magma_int_t ngpu, magma_int_t m, magma_int_t n,
                                             magma_int_t nb, const KRYLITE_SCALAR* hA,
                                             magma_int_t lda, KRYLITE_SCALAR* const* dA,
                                             magma_int_t ldda, magma_queue_t queues[]);

// y = alpha op(A) x + beta y, where A is m x n as stored.

/// CSR
magma_int_t KRYLITE_MAGMA(gecsrmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                                   KRYLITE_SCALAR alpha, KRYLITE_SCALAR* dval,
                                   magmaIndex_ptr drowptr, magmaIndex_ptr dcolind,
                                   KRYLITE_SCALAR* dx, KRYLITE_SCALAR beta, KRYLITE_SCALAR* dy,
                                   magma_queue_t queue);
/// ELLPACK
magma_int_t KRYLITE_MAGMA(geellmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                                   magma_int_t nnz_per_row, KRYLITE_SCALAR alpha,
                                   KRYLITE_SCALAR* dval, magmaIndex_ptr dcolind, KRYLITE_SCALAR* dx,
                                   KRYLITE_SCALAR beta, KRYLITE_SCALAR* dy, magma_queue_t queue);
/// ELLRT
magma_int_t KRYLITE_MAGMA(geellrtmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                                     magma_int_t nnz_per_row, KRYLITE_SCALAR alpha,
                                     KRYLITE_SCALAR* dval, magmaIndex_ptr dcolind,
                                     magmaIndex_ptr drowlength, KRYLITE_SCALAR* dx,
                                     KRYLITE_SCALAR beta, KRYLITE_SCALAR* dy, magma_int_t alignment,
                                     magma_int_t blocksize, magma_queue_t queue);
/// SELL-C and SELL-P. Either routine reads either.
magma_int_t KRYLITE_MAGMA(gesellcmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                                     magma_int_t blocksize, magma_int_t slices,
                                     magma_int_t alignment, KRYLITE_SCALAR alpha,
                                     KRYLITE_SCALAR* dval, magmaIndex_ptr dcolind,
                                     magmaIndex_ptr drowptr, KRYLITE_SCALAR* dx,
                                     KRYLITE_SCALAR beta, KRYLITE_SCALAR* dy, magma_queue_t queue);
magma_int_t KRYLITE_MAGMA(gesellpmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                                     magma_int_t blocksize, magma_int_t slices,
                                     magma_int_t alignment, KRYLITE_SCALAR alpha,
                                     KRYLITE_SCALAR* dval, magmaIndex_ptr dcolind,
                                     magmaIndex_ptr drowptr, KRYLITE_SCALAR* dx,
                                     KRYLITE_SCALAR beta, KRYLITE_SCALAR* dy, magma_queue_t queue);
/// CSR5
magma_int_t KRYLITE_MAGMA(gecsr5mv)(
    magma_trans_t transA, magma_int_t m, magma_int_t n, magma_int_t p, KRYLITE_SCALAR alpha,
    magma_int_t sigma, magma_int_t bit_y_offset, magma_int_t bit_scansum_offset,
    magma_int_t num_packet, magmaUIndex_ptr dtile_ptr, magmaUIndex_ptr dtile_desc,
    magmaIndex_ptr dtile_desc_offset_ptr, magmaIndex_ptr dtile_desc_offset,
    KRYLITE_SCALAR* dcalibrator, magma_int_t tail_tile_start, KRYLITE_SCALAR* dval,
    magmaIndex_ptr drowptr, magmaIndex_ptr dcolind, KRYLITE_SCALAR* dx, KRYLITE_SCALAR beta,
    KRYLITE_SCALAR* dy, magma_queue_t queue);
/// Any of those, ELL, CSC, a dense matrix or the custom product, on one vector or several. The
/// operands may all be on the host.
magma_int_t KRYLITE_MAGMA(_spmv)(KRYLITE_SCALAR alpha, KRYLITE_MATRIX A, KRYLITE_MATRIX x,
                                 KRYLITE_SCALAR beta, KRYLITE_MATRIX y, magma_queue_t queue);

// The same on num_vecs vectors, which follow each other.

/// CSR
magma_int_t KRYLITE_MAGMA(mgecsrmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                                    magma_int_t num_vecs, KRYLITE_SCALAR alpha,
                                    KRYLITE_SCALAR* dval, magmaIndex_ptr drowptr,
                                    magmaIndex_ptr dcolind, KRYLITE_SCALAR* dx, KRYLITE_SCALAR beta,
                                    KRYLITE_SCALAR* dy, magma_queue_t queue);
/// ELLPACK
magma_int_t KRYLITE_MAGMA(mgeellmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                                    magma_int_t num_vecs, magma_int_t nnz_per_row,
                                    KRYLITE_SCALAR alpha, KRYLITE_SCALAR* dval,
                                    magmaIndex_ptr dcolind, KRYLITE_SCALAR* dx, KRYLITE_SCALAR beta,
                                    KRYLITE_SCALAR* dy, magma_queue_t queue);
/// ELL
magma_int_t KRYLITE_MAGMA(mgeelltmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                                     magma_int_t num_vecs, magma_int_t nnz_per_row,
                                     KRYLITE_SCALAR alpha, KRYLITE_SCALAR* dval,
                                     magmaIndex_ptr dcolind, KRYLITE_SCALAR* dx,
                                     KRYLITE_SCALAR beta, KRYLITE_SCALAR* dy, magma_queue_t queue);
/// SELL-P. Here alone x is row-major.
magma_int_t KRYLITE_MAGMA(mgesellpmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                                      magma_int_t num_vecs, magma_int_t blocksize,
                                      magma_int_t slices, magma_int_t alignment,
                                      KRYLITE_SCALAR alpha, KRYLITE_SCALAR* dval,
                                      magmaIndex_ptr dcolind, magmaIndex_ptr drowptr,
                                      KRYLITE_SCALAR* dx, KRYLITE_SCALAR beta, KRYLITE_SCALAR* dy,
                                      magma_queue_t queue);

// y[i] = alpha ((A x)[i] - lambda x[s]) + beta y[i], where s is offset + i for the first
// `blocksize` rows and addrows[i - blocksize] after them. transA must be MagmaNoTrans.

/// CSR
magma_int_t KRYLITE_MAGMA(gecsrmv_shift)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                                         KRYLITE_SCALAR alpha, KRYLITE_SCALAR lambda,
                                         KRYLITE_SCALAR* dval, magmaIndex_ptr drowptr,
                                         magmaIndex_ptr dcolind, KRYLITE_SCALAR* dx,
                                         KRYLITE_SCALAR beta, magma_int_t offset,
                                         magma_int_t blocksize, magmaIndex_ptr addrows,
                                         KRYLITE_SCALAR* dy, magma_queue_t queue);
/// ELLPACK
magma_int_t KRYLITE_MAGMA(geellmv_shift)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                                         magma_int_t nnz_per_row, KRYLITE_SCALAR alpha,
                                         KRYLITE_SCALAR lambda, KRYLITE_SCALAR* dval,
                                         magmaIndex_ptr dcolind, KRYLITE_SCALAR* dx,
                                         KRYLITE_SCALAR beta, magma_int_t offset,
                                         magma_int_t blocksize, magmaIndex_ptr addrows,
                                         KRYLITE_SCALAR* dy, magma_queue_t queue);
/// ELL
magma_int_t KRYLITE_MAGMA(geelltmv_shift)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                                          magma_int_t nnz_per_row, KRYLITE_SCALAR alpha,
                                          KRYLITE_SCALAR lambda, KRYLITE_SCALAR* dval,
                                          magmaIndex_ptr dcolind, KRYLITE_SCALAR* dx,
                                          KRYLITE_SCALAR beta, magma_int_t offset,
                                          magma_int_t blocksize, magmaIndex_ptr addrows,
                                          KRYLITE_SCALAR* dy, magma_queue_t queue);
/// Whatever _spmv takes.
magma_int_t KRYLITE_MAGMA(_spmv_shift)(KRYLITE_SCALAR alpha, KRYLITE_MATRIX A,
                                       KRYLITE_SCALAR lambda, KRYLITE_MATRIX x, KRYLITE_SCALAR beta,
                                       magma_int_t offset, magma_int_t blocksize,
                                       magmaIndex_ptr add_rows, KRYLITE_MATRIX y,
                                       magma_queue_t queue);

// y = alpha F(x) + beta y on m x n arrays.

/// F is the second difference of each column.
magma_int_t KRYLITE_MAGMA(ge3pt)(magma_int_t m, magma_int_t n, KRYLITE_SCALAR alpha,
                                 KRYLITE_SCALAR beta, KRYLITE_SCALAR* dx, KRYLITE_SCALAR* dy,
                                 magma_queue_t queue);
/// F is the function that was registered with the queue.
magma_int_t KRYLITE_MAGMA(customspmv)(magma_int_t m, magma_int_t n, KRYLITE_SCALAR alpha,
                                      KRYLITE_SCALAR beta, KRYLITE_SCALAR* x, KRYLITE_SCALAR* y,
                                      magma_queue_t queue);

/// Enqueues y = F(x). Any status but MAGMA_SUCCESS becomes that of the product.
typedef magma_int_t (*KRYLITE_MAGMA(customspmv_t))(magma_int_t m, magma_int_t n,
                                                   const KRYLITE_SCALAR* x, KRYLITE_SCALAR* y,
                                                   void* data, magma_queue_t queue);
/// Not in MAGMA. A queue has one function for each precision, and passes it `data`.
magma_int_t KRYLITE_MAGMA(customspmv_register)(KRYLITE_MAGMA(customspmv_t) F, void* data,
                                               magma_queue_t queue);

// Operations on whole matrices, which may also be on the host.

/// Y = alpha X + beta Y, both dense or both CSR.
magma_int_t KRYLITE_MAGMA(geaxpy)(KRYLITE_SCALAR alpha, KRYLITE_MATRIX X, KRYLITE_SCALAR beta,
                                  KRYLITE_MATRIX* Y, magma_queue_t queue);
/// AB = alpha A + beta B in CSR.
magma_int_t KRYLITE_MAGMA(cuspaxpy)(KRYLITE_SCALAR* alpha, KRYLITE_MATRIX A, KRYLITE_SCALAR* beta,
                                    KRYLITE_MATRIX B, KRYLITE_MATRIX* AB, magma_queue_t queue);
/// AB = A B in CSR.
magma_int_t KRYLITE_MAGMA(cuspmm)(KRYLITE_MATRIX A, KRYLITE_MATRIX B, KRYLITE_MATRIX* AB,
                                  magma_queue_t queue);
/// C = alpha A B in CSR.
magma_int_t KRYLITE_MAGMA(_spmm)(KRYLITE_SCALAR alpha, KRYLITE_MATRIX A, KRYLITE_MATRIX B,
                                 KRYLITE_MATRIX* C, magma_queue_t queue);
/// A = ReA + i ImA. Both have the type of A, and no imaginary parts.
magma_int_t KRYLITE_MAGMA(gecsrreimsplit)(KRYLITE_MATRIX A, KRYLITE_MATRIX* ReA,
                                          KRYLITE_MATRIX* ImA, magma_queue_t queue);
magma_int_t KRYLITE_MAGMA(gedensereimsplit)(KRYLITE_MATRIX A, KRYLITE_MATRIX* ReA,
                                            KRYLITE_MATRIX* ImA, magma_queue_t queue);

// Dots. The workspaces d1 and d2 are not used.

/// skp[j] = (column j of v)^H r, for k columns of length n. Does not wait.
magma_int_t KRYLITE_MAGMA(mdotc)(magma_int_t n, magma_int_t k, KRYLITE_SCALAR* v, KRYLITE_SCALAR* r,
                                 KRYLITE_SCALAR* d1, KRYLITE_SCALAR* d2, KRYLITE_SCALAR* skp,
                                 magma_queue_t queue);
magma_int_t KRYLITE_MAGMA(mdotc_shfl)(magma_int_t n, magma_int_t k, KRYLITE_SCALAR* v,
                                      KRYLITE_SCALAR* r, KRYLITE_SCALAR* d1, KRYLITE_SCALAR* d2,
                                      KRYLITE_SCALAR* skp, magma_queue_t queue);
/// skp[j] = vj^H wj, with skp on the host. Waits.
magma_int_t KRYLITE_MAGMA(mdotc4)(magma_int_t n, KRYLITE_SCALAR* v0, KRYLITE_SCALAR* w0,
                                  KRYLITE_SCALAR* v1, KRYLITE_SCALAR* w1, KRYLITE_SCALAR* v2,
                                  KRYLITE_SCALAR* w2, KRYLITE_SCALAR* v3, KRYLITE_SCALAR* w3,
                                  KRYLITE_SCALAR* d1, KRYLITE_SCALAR* d2, KRYLITE_SCALAR* skp,
                                  magma_queue_t queue);

#undef KRYLITE_MAGMA
#undef KRYLITE_MATRIX
#undef KRYLITE_SCALAR

// NOLINTEND(modernize-use-using)
