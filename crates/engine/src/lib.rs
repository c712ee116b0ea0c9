//! Rules, search and solvers for Hexabang, Gomoku, Renju, Connect Four and Othello.
