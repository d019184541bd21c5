/-- How often `p` divides `n`; 0 for 0. -/
def valuation (n : Int) (p : Nat) : Int := go n.natAbs where
  go (n : Nat) : Nat := if h : 0 < n ∧ 1 < p ∧ n % p = 0 then go (n / p) + 1 else 0
  decreasing_by exact Nat.div_lt_self h.1 h.2.1
---
def valuation.entry (p m : Nat) : Operation := .unary (valuation.go p · % m)
theorem valuation.spells (p m : Nat) (h : Recurs S A p fun x z => pick (x % p = 0) ((z + 1) % m) 0)
    (large : 1 < p := by decide) : Spells S A 2 (valuation.entry p m).graph :=
  h.spells (by rw [valuation.go]; simp) (fun x pos => by
    rw [valuation.go, pick]
    by_cases c : x % p = 0 <;> simp only [← Int.natCast_emod, Int.natCast_eq_zero, c] <;> simp [pos, large]) large
