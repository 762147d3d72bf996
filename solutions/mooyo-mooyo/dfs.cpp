// Mooyo Mooyo by a recursive flood fill.

#include <cstddef>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

namespace {

constexpr int COLUMNS = 10;
constexpr char EMPTY = '0';

using Board = std::vector<std::string>;  // Top row first, as in the input.
using Group = std::vector<std::pair<int, int>>;

// Moves the cell, and all of its colour that is joined to it, from `unseen` to `group`.
void take_group(Board& unseen, int row, int column, char colour, Group& group) {
    const int rows = static_cast<int>(unseen.size());
    if (row < 0 || row >= rows || column < 0 || column >= COLUMNS) return;
    if (unseen[row][column] != colour) return;
    unseen[row][column] = EMPTY;
    group.emplace_back(row, column);
    take_group(unseen, row - 1, column, colour, group);
    take_group(unseen, row + 1, column, colour, group);
    take_group(unseen, row, column - 1, colour, group);
    take_group(unseen, row, column + 1, colour, group);
}

// Empties every group of `k` cells or more, and tells whether there was one.
bool clear_groups(Board& board, std::size_t k) {
    Board unseen = board;
    Group group;
    bool cleared = false;
    for (int row = 0; row < static_cast<int>(board.size()); ++row) {
        for (int column = 0; column < COLUMNS; ++column) {
            if (unseen[row][column] == EMPTY) continue;
            group.clear();
            take_group(unseen, row, column, board[row][column], group);
            if (group.size() < k) continue;
            for (const auto& cell : group) board[cell.first][cell.second] = EMPTY;
            cleared = true;
        }
    }
    return cleared;
}

void fall(Board& board) {
    for (int column = 0; column < COLUMNS; ++column) {
        int floor = static_cast<int>(board.size());
        for (int row = floor - 1; row >= 0; --row) {
            if (board[row][column] != EMPTY) std::swap(board[row][column], board[--floor][column]);
        }
    }
}

}  // namespace

int main() {
    std::size_t n = 0, k = 0;
    std::cin >> n >> k;
    Board board(n);
    for (auto& row : board) std::cin >> row;
    while (clear_groups(board, k)) fall(board);
    for (const auto& row : board) std::cout << row << '\n';
}
