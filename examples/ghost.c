// Makes each column of one block vector orthogonal to that of another, through GHOST's interface.
#include <stdio.h>
#include <stdlib.h>

#include <krylite/ghost.h>

enum { rows = 100000, cols = 4 };

static void check(ghost_error status) {
  if (status == GHOST_SUCCESS) return;
  fprintf(stderr, "%s\n", krylite_ghost_last_error());
  exit(1);
}

int main(void) {
  ghost_densemat_traits traits = GHOST_DENSEMAT_TRAITS_INITIALIZER;
  traits.ncols = cols;
  ghost_densemat *x, *y;
  check(ghost_densemat_create(&x, ghost_map_create_light(rows, MPI_COMM_SELF), traits));
  check(ghost_densemat_create(&y, x->map, traits));
  check(ghost_densemat_cu_cm_fromRand(x));
  check(ghost_densemat_cu_cm_fromRand(y));

  double xx[cols], xy[cols], factors[cols];
  check(ghost_densemat_cu_cm_dotprod(x, xx, x));
  check(ghost_densemat_cu_cm_dotprod(x, xy, y));
  for (int j = 0; j < cols; ++j) factors[j] = -xy[j] / xx[j];
  check(ghost_densemat_cu_cm_vaxpy(y, x, factors));

  check(ghost_densemat_download(x));
  check(ghost_densemat_download(y));
  const double* const last_x = (double*)x->val + (cols - 1) * x->stride;
  const double* const last_y = (double*)y->val + (cols - 1) * y->stride;
  double dot = 0;
  for (int i = 0; i < rows; ++i) dot += last_x[i] * last_y[i];
  printf("the last dot went from %g to %g\n", xy[cols - 1], dot);

  ghost_densemat_destroy(x);
  ghost_densemat_destroy(y);
  return dot > -1e-9 && dot < 1e-9 ? 0 : 1;
}
