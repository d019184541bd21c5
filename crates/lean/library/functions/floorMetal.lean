/-- `⌊n * β⌋` for a natural `n`, where `β = (t + √(t² + 4)) / 2`. For `t = 1` that is the golden ratio. -/
def floorMetal (t : Nat) (n : Int) : Int := go n.toNat where
  go (n : Nat) : Nat := (t * n + ((t * t + 4) * (n * n)).sqrt) / 2
---
def floorMetal.entry (t : Nat) : Operation := .unary (floorMetal.go t)
/-- `B` accepts `n` and `y` if `y ≤ n * β`, which is the sign of a quadratic form. Euclid's algorithm on `β` flips it. -/
theorem floorMetal.spells {A B : Dfa} (t : Nat)
    (euclid : ∀ n y, 0 ≤ n → 0 ≤ y → (B.Accepts S [n, y] ↔ y ≤ t * n ∨ 0 < n ∧ ¬B.Accepts S [y - t * n, n]))
    (h : ∀ n y, A.Accepts S [n, y] ↔ B.Accepts S [n, y] ∧ ¬B.Accepts S [n, y + 1]) (pos : 0 < t := by decide) :
    Spells S A 2 (floorMetal.entry t).graph := by
  have form (k : Nat) : ∀ n y : Nat, n + y < k →
      (0 < n + y → y * y ≠ t * n * y + n * n) ∧ (B.Accepts S [n, y] ↔ y * y ≤ t * n * y + n * n) := by
    induction k with (intro n y lt)
    | zero => omega
    | succ k ih =>
      rw [euclid n y (by omega) (by omega), ← Int.natCast_mul]
      obtain rfl | positive := n.eq_zero_or_pos
      · simp [Nat.mul_eq_zero]; omega
      have := Nat.mul_pos positive positive
      by_cases c : y ≤ t * n
      · have := Nat.mul_le_mul_right y c; omega
      obtain ⟨m, rfl⟩ := Nat.exists_eq_add_of_le (Nat.le_of_not_le c)
      have := Nat.mul_pos pos positive
      obtain ⟨ne, iff⟩ := ih m n (by omega)
      rw [show ((t * n + m : Nat) : Int) - (t * n : Nat) = m by omega, iff]
      have : (t * n + m) * (t * n + m) = t * n * (t * n + m) + (t * m * n + m * m) := by grind
      omega
  have under (n y : Nat) : B.Accepts S [n, y] ↔ y ≤ floorMetal.go t n := by
    rw [(form _ n y (Nat.lt_succ_self _)).2, floorMetal.go]
    by_cases c : 2 * y ≤ t * n
    · have := Nat.mul_le_mul_right y (show y ≤ t * n by omega); omega
    obtain ⟨m, e⟩ := Nat.exists_eq_add_of_le (Nat.le_of_not_le c)
    have : m * m + 4 * (t * n * y + n * n) = (t * t + 4) * (n * n) + 4 * (y * y) := by grind
    generalize (t * t + 4) * (n * n) = d at *
    have := d.sqrt_le; have := d.lt_succ_sqrt
    have := @Nat.mul_self_le_mul_self m d.sqrt; have := @Nat.mul_self_le_mul_self d.sqrt.succ m
    omega
  refine fun | [n, y], _ => (?_ : A.Accepts S [n, y] ↔ (floorMetal.go t n : Int) = y)
  rw [h, under, ← Int.natCast_succ, under]; omega
