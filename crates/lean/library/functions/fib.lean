def fib : Nat → Nat | 0 => 0 | 1 => 1 | i + 2 => fib (i + 1) + fib i
---
theorem fib.large (i) : 0 < fib (i + 1) ∧ i ≤ fib (i + 1) ∧ i < fib (i + 2) := by
  induction i with
  | zero => decide
  | succ i ih => have : fib (i + 1 + 2) = fib (i + 2) + fib (i + 1) := rfl; grind
/-- The automaton accepts the pairs of neighbours in the sequence. -/
def Neighbours (S : Numeration) (A : Dfa) : Prop :=
  ∀ x y, A.Accepts S [x, y] ↔ x = 0 ∧ y = 1 ∨ 0 < x ∧ A.Accepts S [y - x, x]
theorem Neighbours.at (h : Neighbours S A) (i) : A.Accepts S [fib i, fib (i + 1)] := by
  induction i with
  | zero => exact (h _ _).2 (.inl ⟨rfl, rfl⟩)
  | succ i ih =>
    refine (h _ _).2 (.inr ⟨by have := fib.large i; omega, ?_⟩)
    rwa [show (fib (i + 2) : Int) - fib (i + 1) = fib i by rw [fib]; omega]
