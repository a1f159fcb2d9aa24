// Finds the one move between two boards on which everything but the pieces is noise.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Leaves 0 on every square that holds no piece.
static void read_board(const char *white, char board[64]) {
    char row[32];
    for (int rank = 0; rank < 8 && fgets(row, sizeof row, stdin); rank++) {
        for (int file = 0; file < 8 && row[file]; file++) {
            if (isalpha(row[file]) && strchr(white, toupper(row[file]))) board[rank * 8 + file] = row[file];
        }
    }
}

int main(void) {
    char white[32], before[64] = {0}, after[64] = {0};
    if (!fgets(white, sizeof white, stdin)) return 1;
    read_board(white, before);
    read_board(white, after);
    int from = 0, to = 0;
    for (int square = 0; square < 64; square++) {
        if (before[square] != after[square]) *(after[square] ? &to : &from) = square;
    }
    int area = abs(from / 8 - to / 8) * abs(from % 8 - to % 8);
    printf("%c%d%c%c%d\n", 'a' + from % 8, 8 - from / 8, before[to] ? 'x' : '-', 'a' + to % 8, 8 - to / 8);
    puts(area == 2 ? "Knight" : "Other");
}
