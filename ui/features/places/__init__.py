"""What lies in wait on a map: moves that have stopped at a trap, and what a chest holds."""
