"""Who acts when, what a turn's start and end do, and how an unsteered fighter chooses."""
