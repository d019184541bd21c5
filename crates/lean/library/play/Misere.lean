/-- Having no move wins. -/
def Last (p : Pos) : Prop := ¬Offers (fun _ => True) p
theorem last_iff : Position p ∧ Last p ↔ Position p ∧ ¬∃ q, Move p q :=
  and_congr_right fun h => by simp only [Last, offers_iff h, and_true]
theorem P_iff : P p ↔ Position p ∧ ¬Last p ∧ ∀ q, Move p q → N q :=
  ⟨fun ⟨⟨q, m⟩, g⟩ => ⟨m.source, fun l => (last_iff.1 ⟨m.source, l⟩).2 ⟨q, m⟩, g⟩,
    fun ⟨h, l, g⟩ => ⟨Classical.not_not.1 fun n => l (last_iff.2 ⟨h, n⟩).2, g⟩⟩
theorem N_iff : N p ↔ Position p ∧ Last p ∨ ∃ q, Move p q ∧ P q := by
  rw [last_iff]
  exact ⟨fun | .last h g => .inl ⟨h, g⟩ | .intro h g => .inr ⟨_, h, g⟩,
    fun | .inl ⟨h, g⟩ => .last h g | .inr ⟨_, h, g⟩ => .intro h g⟩
theorem leads_iff : Leads g p v ↔ (∃ o, Move p o ∧ worth g o = v) ∨ v = 0 ∧ Position p ∧ Last p := by
  rw [last_iff]; rfl
