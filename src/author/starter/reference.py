"""Tries every run. It is slow, but plainly right."""

count = int(input())
numbers = [int(word) for word in input().split()]
print(max(sum(numbers[start:end]) for end in range(count + 1) for start in range(end)))
