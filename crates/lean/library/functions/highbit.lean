/-- The greatest power of 2 in the binary form; 0 for 0. -/
def highbit (n : Int) : Int := go n.natAbs where
  go (n : Nat) : Nat := if n ≤ 1 then n else 2 * go (n / 2)
---
def highbit.entry : Operation := .unary highbit.go
theorem highbit.spells (h : Recurs S A (2 : Nat) fun x z => pick (x = 1) 1 (2 * z)) :
    Spells S A 2 highbit.entry.graph :=
  h.spells (by rw [highbit.go]; rfl) (fun x _ => by rw [highbit.go, pick]; grind) (by decide)
