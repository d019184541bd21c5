/-- The bitwise or of two naturals. -/
def bitOr (a b : Int) : Int := (a.toNat ||| b.toNat : Nat)
---
def bitOr.entry : Operation := .binary (· ||| ·)
theorem bitOr.spells (h : Bitwise S A (fun s => (s + 1) / 2)) : Spells S A 3 bitOr.entry.graph :=
  h.spells rfl fun x y => by
    have : (x ||| y) / 2 = x / 2 ||| y / 2 := Nat.or_div_two
    have := @Nat.or_mod_two_eq_one x y
    omega
