"""The largest sum of a run of neighbours, in one pass."""

input()
first, *rest = map(int, input().split())
best = ending_here = first
for number in rest:
    ending_here = max(number, ending_here + number)
    best = max(best, ending_here)
print(best)
