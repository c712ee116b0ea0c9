//! One game being played: players, the referee and clocks.
