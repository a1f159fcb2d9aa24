"""Prints a random knight-move input for the seed that is its argument."""

import random
import string
import sys

random.seed(int(sys.argv[1]))
white = random.sample(string.ascii_uppercase, random.randint(1, 16))
sides = [white, [letter.lower() for letter in white]]
random.shuffle(sides)
noise = [chr(code) for code in range(32, 127) if chr(code).upper() not in white]

before = [random.choice(random.choice(sides)) if random.random() < 0.3 else "" for _ in range(64)]
origin, target = random.sample(range(64), 2)
before[origin] = random.choice(sides[0])
before[target] = random.choice([random.choice(sides[1]), ""])
after = list(before)
after[origin], after[target] = "", before[origin]

print("".join(white))
for board in (before, after):
    for start in range(0, 64, 8):
        print("".join(piece or random.choice(noise) for piece in board[start : start + 8]))
