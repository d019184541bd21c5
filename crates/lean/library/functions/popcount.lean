/-- The number of ones in the binary form. -/
def popcount (n : Int) : Int := go n.natAbs where
  go (n : Nat) : Nat := if n = 0 then 0 else go (n / 2) + n % 2
---
def popcount.entry (m : Nat) : Operation := .unary (popcount.go · % m)
theorem popcount.spells (m : Nat) (h : Recurs S A (2 : Nat) fun x z => (z + x % 2) % m) :
    Spells S A 2 (popcount.entry m).graph :=
  h.spells (by rw [popcount.go]; simp) (fun x pos => by rw [popcount.go]; simp [Nat.ne_of_gt pos]) (by decide)
