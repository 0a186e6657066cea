# Written by `e2e run --record`.
pinned: 1
system:
  pfecef222d7: Be brief.
tools:
  p0282aa32be:
    order: p7e82d75fdc
schemas:
  p7e82d75fdc:
    name: order
