/* The baseline for the sweep: one thread, every candidate, a bitboard step with early exit.
 *
 * usage: life_loop SIDE [EVERY]
 * Counts the legal starts (B378/S235678, 1-10 towers, 8 generations) and sums their bits. With
 * EVERY it takes one part in that many: the boards whose two highest towers fall in that share.
 * Prints: candidates tried, boards found, the sum of their bits modulo 2^64.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef uint64_t board;

static board table, not_first, not_last;
static uint64_t tried, found, sum;

static inline board step(board b, int side) {
    board left = (b << 1) & not_first, right = (b >> 1) & not_last;
    board side0 = left ^ right, side1 = left & right;
    board row0 = side0 ^ b, row1 = side1 | (side0 & b);
    board up0 = row0 << side, up1 = row1 << side, down0 = row0 >> side, down1 = row1 >> side;
    board ones = up0 ^ down0 ^ side0, carry = (up0 & down0) | (side0 & (up0 ^ down0));
    board odd = up1 ^ down1 ^ side1, pair = (up1 & down1) | (side1 & (up1 ^ down1));
    board twos = odd ^ carry, fours = pair ^ (odd & carry), eights = pair & odd & carry;
    return (eights | (twos & ones) | (b & (twos | (fours & ones)))) & table;
}

static inline void try(board start, int towers, int side) {
    board now = start;
    tried++;
    for (int generation = 0; generation < 8; generation++) {
        board next = step(now, side);
        if (__builtin_popcountll(next) != towers || next == now) return;
        now = next;
    }
    found++;
    sum += start;
}

int main(int argc, char **argv) {
    int side = atoi(argv[1]), every = argc > 2 ? atoi(argv[2]) : 1, cells = side * side;
    board first_column = 0;
    for (int row = 0; row < side; row++) first_column |= 1ULL << (row * side);
    table = (1ULL << cells) - 1;
    not_first = table & ~first_column;
    not_last = table & ~(first_column << (side - 1));
    for (int high = 0; high < cells; high++) {
        if (high % every == 0) try(1ULL << high, 1, side);
        for (int next = 0; next < high; next++) {
            if ((high + next) % every) continue;
            board top = 1ULL << high | 1ULL << next;
            try(top, 2, side);
            for (int rest = 1; rest <= 8; rest++)
                for (board b = (1ULL << rest) - 1; b < 1ULL << next;) {
                    try(top | b, rest + 2, side);
                    board filled = b | (b - 1); /* the next board with as many towers */
                    b = (filled + 1) | (((~filled & (filled + 1)) - 1) >> (__builtin_ctzll(b) + 1));
                }
        }
    }
    printf("%llu %llu %llu\n", (unsigned long long)tried, (unsigned long long)found,
           (unsigned long long)sum);
}
