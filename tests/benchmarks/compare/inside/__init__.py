"""What runs inside the program that is timed, with either side's code on the path."""
