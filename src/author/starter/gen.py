"""Prints a random input. The seed is its argument, so the same seed gives the same input."""

import random
import sys

random.seed(int(sys.argv[1]))
count = random.randint(1, 8)
print(count)
print(*(random.randint(-9, 9) for _ in range(count)))
