// Richardson's iteration through MAGMA's interface, on a matrix in SELL-P.
#include <stdio.h>
#include <stdlib.h>

#include <krylite/magma.h>

enum { n = 1000 };

static void check(magma_int_t status) {
  if (status == MAGMA_SUCCESS) return;
  fprintf(stderr, "%s\n", krylite_magma_last_error());
  exit(1);
}

int main(void) {
  magma_device_t device;
  magma_queue_t queue;
  check(magma_init());
  magma_getdevice(&device);
  magma_queue_create(device, &queue);

  static magma_index_t row[n + 1], col[3 * n];
  static double val[3 * n];
  for (int i = 0, k = 0; i < n; row[++i] = k) {
    for (int j = i - 1; j <= i + 1; ++j) {
      if (j < 0 || j == n) continue;
      col[k] = j;
      val[k++] = i == j ? 4 : -1;
    }
  }

  magma_d_matrix A = {.storage_type = Magma_CSR}, dA = A, x = A, b = A, r = A;
  magma_d_matrix sell = {.blocksize = 32, .alignment = 1};
  check(magma_dcsrset(n, n, row, col, val, &A, queue));
  check(magma_dmconvert(A, &sell, Magma_CSR, Magma_SELLP, queue));
  check(magma_dmtransfer(sell, &dA, Magma_CPU, Magma_DEV, queue));
  check(magma_dvinit(&x, Magma_DEV, n, 1, 0, queue));
  check(magma_dvinit(&b, Magma_DEV, n, 1, 1, queue));
  check(magma_dvinit(&r, Magma_DEV, n, 1, 0, queue));

  for (int step = 0; step < 60; ++step) {
    check(magma_d_spmv(-1, dA, x, 0, r, queue));
    check(magma_dgeaxpy(1, b, 1, &r, queue));
    check(magma_dgeaxpy(0.25, r, 1, &x, queue));
  }

  // Far from the ends, 2 x = 1.
  double middle = 0;
  magma_dgetvector(1, x.dval + n / 2, 1, &middle, 1, queue);
  printf("x[%d] = %g on device %d\n", n / 2, middle, device);

  magma_d_matrix* const all[] = {&sell, &dA, &x, &b, &r};
  for (int k = 0; k < 5; ++k) check(magma_dmfree(all[k], queue));
  magma_queue_destroy(queue);
  check(magma_finalize());
  return middle > 0.5 - 1e-12 && middle < 0.5 + 1e-12 ? 0 : 1;
}
