/-- The nim-sum of two naturals. -/
def nimSum (a b : Int) : Int := (a.toNat ^^^ b.toNat : Nat)
---
def nimSum.entry : Operation := .binary (· ^^^ ·)
theorem nimSum.spells (h : Bitwise S A (· % 2)) : Spells S A 3 nimSum.entry.graph :=
  h.spells rfl fun x y => by
    have : (x ^^^ y) / 2 = x / 2 ^^^ y / 2 := Nat.xor_div_two
    have := @Nat.xor_mod_two_eq_one x y
    omega
