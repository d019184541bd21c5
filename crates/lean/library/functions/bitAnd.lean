/-- The bitwise and of two naturals. -/
def bitAnd (a b : Int) : Int := (a.toNat &&& b.toNat : Nat)
---
def bitAnd.entry : Operation := .binary (· &&& ·)
theorem bitAnd.spells (h : Bitwise S A (· / 2)) : Spells S A 3 bitAnd.entry.graph :=
  h.spells rfl fun x y => by
    have : (x &&& y) / 2 = x / 2 &&& y / 2 := Nat.and_div_two
    have := @Nat.and_mod_two_eq_one x y
    omega
