/* Matrices of three rows and three columns. */
#include "base/matrix.h"

#include <math.h>

/* Jacobi's method converges quadratically, so this many rotations leave only rounding. */
enum { ROTATIONS = 24 };

vf_matrix vf_matrix_product(vf_matrix a, vf_matrix b)
{
    vf_matrix product = {0};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            for (int k = 0; k < 3; k++)
                product.at[i][j] += a.at[i][k] * b.at[k][j];
    return product;
}

vf_matrix vf_matrix_transposed(vf_matrix a)
{
    vf_matrix turned;
    for (int i = 0; i < 9; i++)
        turned.at[i / 3][i % 3] = a.at[i % 3][i / 3];
    return turned;
}

static double cofactor(const vf_matrix *a, int i, int j)
{
    const double *next = a->at[(i + 1) % 3], *last = a->at[(i + 2) % 3];
    return next[(j + 1) % 3] * last[(j + 2) % 3] - next[(j + 2) % 3] * last[(j + 1) % 3];
}

vf_matrix vf_matrix_inverse(vf_matrix a)
{
    double determinant = 0;
    for (int j = 0; j < 3; j++)
        determinant += a.at[0][j] * cofactor(&a, 0, j);
    vf_matrix inverse;
    for (int i = 0; i < 9; i++)
        inverse.at[i / 3][i % 3] = cofactor(&a, i % 3, i / 3) / determinant;
    return inverse;
}

vf_matrix vf_matrix_diagonalise(vf_matrix symmetric, double values[3])
{
    vf_matrix a = symmetric, vectors = VF_IDENTITY_MATRIX, sorted;
    for (int turn = 0; turn < ROTATIONS; turn++) {
        const int p = turn % 3, q = (turn + 1) % 3;
        if (a.at[p][q] == 0)
            continue;
        const double angle = atan(2 * a.at[p][q] / (a.at[p][p] - a.at[q][q])) / 2;
        vf_matrix rotation = VF_IDENTITY_MATRIX;
        rotation.at[p][p] = rotation.at[q][q] = cos(angle);
        rotation.at[p][q] = sin(angle);
        rotation.at[q][p] = -sin(angle);
        a = vf_matrix_product(vf_matrix_product(rotation, a), vf_matrix_transposed(rotation));
        vectors = vf_matrix_product(rotation, vectors);
    }
    for (int i = 0; i < 3; i++) {
        int place = 0, largest = 0;
        for (int j = 0; j < 3; j++) {
            place += a.at[j][j] > a.at[i][i] || (a.at[j][j] == a.at[i][i] && j < i);
            largest = fabs(vectors.at[i][j]) > fabs(vectors.at[i][largest]) ? j : largest;
        }
        values[place] = a.at[i][i];
        for (int j = 0; j < 3; j++)
            sorted.at[place][j] = vectors.at[i][j] * copysign(1, vectors.at[i][largest]) + 0.0;
    }
    return sorted;
}
