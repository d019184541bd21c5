/-- The least power of 2 in the binary form; 0 for 0. -/
def lowbit (n : Int) : Int := go n.natAbs where
  go (n : Nat) : Nat := if n = 0 then 0 else if n % 2 = 1 then 1 else 2 * go (n / 2)
---
def lowbit.entry : Operation := .unary lowbit.go
theorem lowbit.spells (h : Recurs S A (2 : Nat) fun x z => pick (x % 2 = 1) 1 (2 * z)) :
    Spells S A 2 lowbit.entry.graph :=
  h.spells (by rw [lowbit.go]; rfl) (fun x _ => by rw [lowbit.go, pick]; grind) (by decide)
