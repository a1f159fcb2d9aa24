#!/usr/bin/env bash
# The largest sum of a run of neighbours, in one pass.
read -r _
read -ra numbers
best=${numbers[0]}
ending_here=0
for number in "${numbers[@]}"; do
  ending_here=$((ending_here > 0 ? ending_here + number : number))
  best=$((ending_here > best ? ending_here : best))
done
echo "$best"
