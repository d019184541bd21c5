def ispow (n : Int) (base : Nat) : Prop := ∃ i : Nat, n = (base ^ i : Nat)
---
def ispow.entry (base : Nat) : Relation := .unary (ispow · base) fun ⟨_, e⟩ => e ▸ Int.natCast_nonneg _
theorem ispow.spells {A : Dfa} (base : Nat)
    (h : ∀ x : Int, A.Accepts S [x] ↔ x = 1 ∨ 0 < x ∧ x % base = 0 ∧ A.Accepts S [x / base])
    (large : 1 < base := by decide) : Spells S A 1 (ispow.entry base).holds
  | [x], len => by
    show A.Accepts S [x] ↔ ∃ i : Nat, (x : Int) = (base ^ i : Nat)
    clear len
    induction x using Nat.strongRecOn with | ind x ih =>
    rw [h]
    simp only [← Int.natCast_ediv, ← Int.natCast_emod, Int.natCast_inj, Int.natCast_pos, Int.natCast_eq_zero] at ih ⊢
    constructor
    · rintro (e | ⟨pos, divides, h⟩)
      · exact ⟨0, Int.natCast_inj.1 e⟩
      · obtain ⟨i, e⟩ := (ih _ (Nat.div_lt_self pos large)).1 h
        exact ⟨i + 1, by rw [Nat.pow_succ, ← e, Nat.div_mul_cancel (Nat.dvd_of_mod_eq_zero divides)]⟩
    · rintro ⟨_ | i, e⟩
      · exact .inl (by simp [e])
      · have pos : 0 < x := e ▸ Nat.pow_pos (by omega)
        exact .inr ⟨pos, by simp [e, Nat.pow_succ], (ih _ (Nat.div_lt_self pos large)).2
          ⟨i, by rw [e, Nat.pow_succ, Nat.mul_div_cancel _ (by omega)]⟩⟩
---
instance (n : Int) (base : Nat) [h : NeZero (base - 1)] : Decidable (ispow n base) :=
  decidable_of_iff (∃ i < n.toNat.log2 + 1, n = (base ^ i : Nat)) ⟨fun ⟨i, _, e⟩ => ⟨i, e⟩, fun ⟨i, e⟩ => by
    have : 2 ^ i ≤ base ^ i := Nat.pow_le_pow_left (by have := h.out; omega) i
    have := Nat.two_pow_pos i
    exact ⟨i, Nat.lt_succ_of_le ((Nat.le_log2 (by omega)).2 (by omega)), e⟩⟩
