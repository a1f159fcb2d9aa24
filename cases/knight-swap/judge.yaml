time_limit: 2s
solution:
  - builtin:knight-swap
  - solutions/can_reach.py
  - solutions/main.rs
