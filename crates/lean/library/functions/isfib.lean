def isfib (n : Int) : Prop := ∃ i, n = fib i
---
def isfib.entry : Relation := .unary isfib fun ⟨_, e⟩ => e ▸ Int.natCast_nonneg _
theorem isfib.spells {A B : Dfa} (pairs : Neighbours S B) (h : ∀ x, A.Accepts S [x] ↔ ∃ y, B.Accepts S [x, y]) :
    Spells S A 1 isfib.entry.holds := by
  have only (n : Nat) : ∀ x y : Int, x + y < n → B.Accepts S [x, y] → ∃ i, x = fib i ∧ y = fib (i + 1) := by
    induction n with (intro x y lt acc)
    | zero => have ⟨_, l, _⟩ := acc; simp at l; omega
    | succ n ih =>
      obtain e | ⟨_, acc⟩ := (pairs x y).1 acc
      · exact ⟨0, e⟩
      · obtain ⟨i, _, e⟩ := ih _ _ (by omega) acc
        exact ⟨i + 1, e, by rw [fib]; omega⟩
  exact fun | [x], _ => (h x).trans ⟨fun ⟨y, acc⟩ => (only ((x + y).toNat + 1) x y (by omega) acc).imp fun _ e => e.1,
    fun ⟨i, (e : (x : Int) = fib i)⟩ => ⟨_, e ▸ pairs.at i⟩⟩
---
instance (n : Int) : Decidable (isfib n) :=
  decidable_of_iff (∃ i < 2 * n.toNat.log2 + 4, n = fib i) ⟨fun ⟨i, _, e⟩ => ⟨i, e⟩, fun ⟨i, e⟩ => ⟨i, by
    have grows k : ∀ j, 2 ^ k ≤ fib (j + 2 * k + 1) := by
      induction k with (intro j)
      | zero => induction j with | zero => decide | succ j ih => exact Nat.le_add_right_of_le ih
      | succ k ih =>
        have := ih j; have := ih (j + 1)
        rw [show j + 2 * (k + 1) + 1 = j + 2 * k + 1 + 2 by omega, fib]; grind
    refine Nat.lt_of_not_le fun le => ?_
    have := grows (n.toNat.log2 + 1) (i - (2 * n.toNat.log2 + 3))
    rw [show i - _ + _ + 1 = i by omega] at this
    have := @Nat.lt_log2_self n.toNat
    omega, e⟩⟩
