/* The baseline: plain toppling on byte cells, in a loop that the compiler vectorises.
 *
 * usage: sandpile pile GRAINS SIDE | identity SIDE | file PATH SIDE
 * Prints the stable square grid, a row on each line.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VECTOR = 64 };
static long side, stride, size;
static uint8_t *cells, *spare, *inside;

#define AT(row, col) (((row) + 1) * stride + (col))

static uint8_t *new_grid(void) { return memset(aligned_alloc(VECTOR, size), 0, size); }

/* One flat loop over aligned rows, so that no row ends in scalar code. */
static int sweep(const uint8_t *restrict from, uint8_t *restrict to,
                 const uint8_t *restrict mask, long first, long last, long down) {
    uint8_t seen = 0;
    for (long i = first; i < last; i++) {
        uint8_t height = (from[i] & 3) + (from[i - 1] >> 2) + (from[i + 1] >> 2) +
                         (from[i - down] >> 2) + (from[i + down] >> 2);
        height &= mask[i];
        to[i] = height;
        seen |= height;
    }
    return seen > 3;
}

/* Topple until stable. No sand may reach the `margin` rows at the top and bottom. */
static void stabilise(long margin) {
    for (int unstable = 1; unstable;) {
        unstable = sweep(cells, spare, inside, AT(margin, 0), AT(side - margin, 0), stride);
        uint8_t *swap = cells;
        cells = spare;
        spare = swap;
    }
}

/* A byte cannot hold the pile, so build it bit by bit: stab(2a + b) = stab(2 stab(a) + b). */
static void pile(long grains) {
    for (int bit = 62; bit >= 0; bit--) {
        long so_far = grains >> bit, reach = 2;
        if (!so_far) continue;
        while (6.5 * (reach - 2) * (reach - 2) < so_far) reach++;
        for (long i = 0; i < size; i++) cells[i] *= 2;
        cells[AT(side / 2, side / 2)] += so_far & 1;
        stabilise(reach < side / 2 ? side / 2 - reach : 0);
    }
}

/* stab(6 - stab(6)) */
static void identity(void) {
    for (int pass = 0; pass < 2; pass++) {
        for (long i = 0; i < size; i++) cells[i] = (6 - cells[i]) & inside[i];
        stabilise(0);
    }
}

static void file(const char *path) {
    FILE *text = fopen(path, "r");
    for (long i = 0; i < side * side; i++)
        if (!text || fscanf(text, "%hhu", &cells[AT(i / side, i % side)]) != 1) exit(2);
    stabilise(0);
}

int main(int argc, char **argv) {
    side = atol(argv[argc - 1]);
    stride = (side / VECTOR + 1) * VECTOR;
    size = (side + 2) * stride;
    cells = new_grid(), spare = new_grid(), inside = new_grid();
    for (long row = 0; row < side; row++) memset(inside + AT(row, 0), 0xff, side);

    if (!strcmp(argv[1], "pile")) pile(atol(argv[2]));
    else if (!strcmp(argv[1], "identity")) identity();
    else file(argv[2]);

    for (long row = 0; row < side; row++)
        for (long col = 0; col < side; col++) {
            putchar('0' + cells[AT(row, col)]);
            putchar(col + 1 < side ? ' ' : '\n');
        }
}
