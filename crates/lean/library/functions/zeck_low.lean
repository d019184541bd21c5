/-- The last term, when `n` is written greedily as a sum of Fibonacci numbers; 0 for 0. -/
def zeck_low (n : Int) : Int := go n.natAbs n.natAbs where
  go : Nat → Nat → Nat
    | 0, _ => 0
    | i + 1, n => if n < fib (i + 2) then go i n else if n = fib (i + 2) then n else go i (n - fib (i + 2))
---
def zeck_low.entry : Operation := .unary fun n => zeck_low.go n n
theorem zeck_low.spells {A B : Dfa} (pairs : Neighbours S B) (h : ∀ n z, (n = 0 → (A.Accepts S [n, z] ↔ 0 = z)) ∧
      ∀ x, (∃ y, B.Accepts S [x, y] ∧ n < y) ∧ x ≤ n →
        (A.Accepts S [n, z] ↔ n = x ∧ n = z ∨ x < n ∧ A.Accepts S [n - x, z])) :
    Spells S A 2 zeck_low.entry.graph := .unary fun n z => by
  suffices ∀ i n, n < fib (i + 2) → (A.Accepts S [n, z] ↔ zeck_low.go i n = z) from this n n (fib.large n).2.2
  intro i
  induction i with (intro n lt)
  | zero => exact (h n z).1 (by simp [fib] at lt; omega)
  | succ i ih =>
    rw [zeck_low.go]
    split
    · exact ih n ‹_›
    rw [(h n z).2 _ ⟨⟨_, pairs.at (i + 2), Int.ofNat_lt.2 lt⟩, by omega⟩]
    have : fib (i + 1 + 2) = fib (i + 2) + fib (i + 1) := rfl
    have : fib (i + 2) = fib (i + 1) + fib i := rfl
    have := ih (n - fib (i + 2)) (by omega)
    rw [Int.natCast_sub (by omega)] at this
    grind
