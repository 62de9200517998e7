/* Matrices of three rows and three columns. */
#ifndef VF_BASE_MATRIX_H
#define VF_BASE_MATRIX_H

typedef struct {
    double at[3][3];
} vf_matrix;

#define VF_IDENTITY_MATRIX ((vf_matrix){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

vf_matrix vf_matrix_product(vf_matrix a, vf_matrix b);
vf_matrix vf_matrix_transposed(vf_matrix a);
/* The inverse of a singular matrix is not finite. */
vf_matrix vf_matrix_inverse(vf_matrix a);

/* Finds the eigenvalues of a symmetric matrix, the largest first. It returns their unit vectors as
 * rows, each with its largest component positive. */
vf_matrix vf_matrix_diagonalise(vf_matrix symmetric, double values[3]);

#endif
